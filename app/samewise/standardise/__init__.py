"""Turns the text of records into elements: names, addresses and contact details.

`pipeline.standardise` is the way in.
"""
