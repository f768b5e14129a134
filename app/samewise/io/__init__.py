"""Reading records from files and databases, and writing results to them."""
