"""The editor of each approach, and the list of them."""
