"""Samewise finds duplicates in contact data and keeps them resolved."""

__version__ = "1.0.0"
