"""Previewing the refresh of a store, and reporting it in words and tables."""
