"""Tidied columns: proper case, one form for each detail, and names and addresses split or joined.

`tidier` applies an export's choices to a table, with the help of `casing`, `details` and `parts`.
`spelling` gives parsed elements back the accents and capitals that they were written with.
"""
