"""Browsing the clusters of a result, and asking a reviewer about the doubtful pairs."""
