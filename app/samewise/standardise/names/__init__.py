"""The names of people and of organisations.

`parsing` is the way in. `splitting` splits personal names into words, after `rewriting` and
`ordering` have put the rarer forms into usual ones. `classifying` gives each word a class, and
`roles` works out from a name's classes which word is which part. The shapes of name that it looks
for are in `patterns`. `forms`, `forenames`, `surnames`, `notes` and `companies` give the parts
their standard forms.
"""
