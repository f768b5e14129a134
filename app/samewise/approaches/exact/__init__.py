"""The approach that finds exact duplicates on the columns that the user chooses."""
