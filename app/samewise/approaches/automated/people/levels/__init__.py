"""The comparison levels of each kind of field, with their prior probabilities."""
