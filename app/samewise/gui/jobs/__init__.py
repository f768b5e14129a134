"""Saving, opening and running jobs from the window."""
