"""Files and databases in, results out; guessing tags."""
