"""Postal addresses: from lines and columns to elements, by a country's `Profile`.

`classifying` splits the lines into tokens and gives each a class. Two passes of rules then give
each token a role: the ending rules find the country, postcode, province and town, and the street
rules the rest. `grammar` applies the rules, which are in `rules`. `parser` runs these steps.

Nothing here names a profile: each is in its country's module, in `standardise.countries`.
"""
