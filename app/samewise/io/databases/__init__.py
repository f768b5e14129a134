"""Reading and writing database tables."""
