"""This package defines what a match is: the rule language, keys and scenarios."""
