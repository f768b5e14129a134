"""The state that all pages share, and the background tasks that change it."""
