"""The Data page, where the user opens files and checks their tags."""
