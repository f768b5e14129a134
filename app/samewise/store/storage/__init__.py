"""How a store keeps its tables in a DuckDB file, plain or encrypted."""
