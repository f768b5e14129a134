"""Small edits to rules and keys that would mend the most errors.

Thousands of edits are estimated on a table of labelled pairs, and the best few are then run in
full. `search.py` is the way in.
"""
