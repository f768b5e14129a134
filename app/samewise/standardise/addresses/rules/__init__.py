"""The rules that profiles choose from, written in the notation of `standardise.notation`.

`terms` defines the words that the patterns use, beside the classes and roles of `classes`.
"""
