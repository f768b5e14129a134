"""The window. Each page has a folder, and no other package imports Qt."""
