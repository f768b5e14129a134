"""Detecting how a file is encoded and laid out, and what its columns hold."""
