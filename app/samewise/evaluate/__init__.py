"""Trying settings on pairs and on whole files, and measuring what they do."""
