"""The duplicate store: one DuckDB file that is searched and maintained record by record."""
