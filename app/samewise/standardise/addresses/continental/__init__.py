"""Addresses as continental Europe and Latin America write them.

They differ from English ones in most things: the house number may follow the street, the type comes
first (Rue Haute) or is joined to the name (Hauptstraße), floors and doors follow the number with no
label, and the postcode comes before the town. So they have their own classes and rules, which all
their languages share. A language is only a word list, in resources/addresses/continental.

`splitting` makes tokens and `classifying` gives each a class. The rules in `endings`, `streets` and
`doors` give each a role, and `spelling` gives the standard forms. `parser` runs these steps.
"""
