"""Japanese, Chinese, Korean and Thai addresses, which need have no spaces between their words.

Each part is marked by a sign or a word that ends or starts it, such as 市 for a city. So these
addresses are read by regular expressions, once for each distinct address, and not by a grammar.
"""
