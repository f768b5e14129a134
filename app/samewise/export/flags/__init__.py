"""Flags: the columns that say that someone has opted out, died or gone away.

`headers` and `values` know the vocabulary, `guessing` applies it to the records, and `settings`
adds the user's corrections. `columns` reads cells under those settings, and `passing` gives the
flags of a cluster to the row that is kept, with the help of `speakers` and `receiving`.
"""
