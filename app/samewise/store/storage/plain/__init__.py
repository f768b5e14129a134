"""Tables as ordinary DuckDB tables, for a store that has no passphrase."""
