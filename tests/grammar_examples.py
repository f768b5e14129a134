"""Reads the examples that address rules and name patterns carry, such as "[NUMBER: 12] High St"."""

import re

MARKED_PART = re.compile(r"\[([A-Z_]+): ([^\]]+)\]")


def cells_of(example):
    """Return the text of each column of an example, without its marks."""
    return [cell.strip() for cell in MARKED_PART.sub(r"\2", example).split("|")]


def marked_words(example):
    """Return each marked word in capitals, with the name of its role."""
    words = []
    for role, part in MARKED_PART.findall(example):
        words += [(word, role) for word in part.upper().split()]
    return words
