"""Blocking, which uses keys to choose the pairs of records that are worth comparing."""
