"""Merging the rows of a cluster into one: which row is kept, and which values it holds."""
