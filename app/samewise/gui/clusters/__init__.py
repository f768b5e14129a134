"""The Clusters page, where the user reads what was found."""
