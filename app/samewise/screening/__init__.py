"""Screening: which rows of a list are ruled out by the entries of a do-not-contact list.

`engine.screen` serves files and stores alike. An entry removes a row only by matching it directly,
never through a third record.
"""
