"""Turning a result into the tables and files that the user takes away."""
