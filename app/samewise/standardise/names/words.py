"""The words of one name, while their roles are worked out."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeAlias

from samewise.standardise.names.classes import Role, WordClass, class_set

# Some of a name's words, by their positions in it.
Words: TypeAlias = list[int]

NAME_WORDS = class_set("name_word")


class Name:
    """The class of each word of a name, and the role that it has been given so far."""

    def __init__(self, classes: str) -> None:
        self.classes = classes
        self.roles = [Role.NONE] * len(classes)

    def classes_of(self, words: Words) -> str:
        """Return the classes of the words, as a string that a pattern can search."""
        return "".join([self.classes[word] for word in words])

    def count_names(self, words: Words) -> int:
        """Return how many of the words could be a forename, an initial or part of a surname."""
        return sum(self.classes[word] in NAME_WORDS for word in words)

    def without(self, words: Words, classes: str) -> Words:
        """Return the words that have none of these classes."""
        return [word for word in words if self.classes[word] not in classes]

    def split(self, words: Words, separator: WordClass) -> list[Words]:
        """Return the runs of words between separators. A run may be empty."""
        runs: list[Words] = [[]]
        for word in words:
            if self.classes[word] == separator:
                runs.append([])
            else:
                runs[-1].append(word)
        return runs

    def assign(self, words: Words, role: Role) -> None:
        """Give the words a role, in place of any that they had."""
        for word in words:
            self.roles[word] = role


def flattened(runs: Iterable[Words]) -> Words:
    """Return the words of several runs as one run."""
    words = []
    for run in runs:
        words += run
    return words
