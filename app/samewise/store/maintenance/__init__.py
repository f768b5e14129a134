"""Building a store, and keeping its clusters correct as its records and decisions change.

Each change is worked out in a transaction, which the caller commits. These words are used
throughout the package:

- A record's *metadata* is its row in the table of that name: its group, set, cluster and status.
- A *group* is a group of copies: records that are equal once standardised. It is known by their
  fingerprint, which is stored as the field "form". Keys and matches are stored once for each group.
- A *set* is a connected component of the records under matches and decisions of "same". Every
  cluster lies within one set.
- A *slot* is the number of a blocking key among the keys of all the store's rulesets.
"""
