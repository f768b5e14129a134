"""Icons, word lists and the sample file."""
