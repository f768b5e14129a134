"""Linking: the best match in another file, or in a store, for each row of a list."""
