"""The dialog that links a list to another file or to a store."""
