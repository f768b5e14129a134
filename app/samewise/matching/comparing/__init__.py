"""Evaluating rules for pairs of records."""
