"""The file to load back: for each source, the records to merge and the values to change."""
