"""The approach that learns its keys, weights and threshold from the records, without labels."""
