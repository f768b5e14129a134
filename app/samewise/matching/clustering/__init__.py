"""Clustering, which joins the records that match and keeps conflicting ones apart."""
