"""Keying, blocking, comparing, clustering, the learned model and explanation."""
