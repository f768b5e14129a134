"""What the rule editors do to rule text. Nothing here needs Qt."""
