"""The manual, which the window shows as its Help."""
