"""Flags are the columns that say that someone has opted out, died or gone away.

Vocabulary: `words`, `phrases`, `subjects`, `header_rules`, `headers`, `values`, `dates`, `names`.
Finding flags: `guessing` tries each column, with `meanings`, `permissions` and `parties`.
Correcting them: `settings` applies the user's statements, and `editing` collects them.
Using them: `columns` reads cells as `bits`, with the help of `email_lists`. `passing` gives the
flags of a cluster to the kept row, with the help of `donors`, `receiving` and `co_parties`.
"""
