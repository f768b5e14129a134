"""The editor of blocking keys."""
