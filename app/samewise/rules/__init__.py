"""What a match is: the rule language, key specifications and scenarios."""
