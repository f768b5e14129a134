"""A comparator compares two values, as `Levenshtein` does in `Surname.Levenshtein[2]`.

Each comparator, or small family of them, has a module that holds all that is known of it. To add
one, write such a module around a subclass of `base.Comparator`, and list it in `registry`.
"""
