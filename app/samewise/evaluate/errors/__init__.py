"""The pairs that settings get wrong, grouped by cause."""
