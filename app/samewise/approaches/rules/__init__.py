"""The approach in which the user writes the match rules and the blocking keys."""
