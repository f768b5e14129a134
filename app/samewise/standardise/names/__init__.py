"""The names of people and of organisations.

`parsing` splits personal names into words, `classifying` gives each word a class, and `roles`
works out from a name's classes which word is which part. The shapes of name that it looks for are
in `patterns`. `forms`, `forenames` and `companies` give the parts their standard forms.
"""
