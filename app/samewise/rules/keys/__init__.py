"""Blocking keys, and the JSON files that hold them."""
