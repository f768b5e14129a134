"""The Export page, where the user chooses what to write, and writes it."""
