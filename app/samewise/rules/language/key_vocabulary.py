"""These names are shared by blocking keys and the rule language."""

from __future__ import annotations

from enum import StrEnum

# In a list of groups, this stands for every group that the records have.
ALL_GROUPS = "*"


class Algorithm(StrEnum):
    """An algorithm encodes a value as one part of a blocking key."""

    SIMPLIFIED_STRING = "SIMPLIFIED_STRING"
    DOUBLE_METAPHONE = "DOUBLE_METAPHONE"
    DOUBLE_METAPHONE_FIRST_WORD = "DOUBLE_METAPHONE_FIRST_WORD"
    SOUNDEX = "SOUNDEX"
    NYSIIS = "NYSIIS"
    COLOGNE = "COLOGNE"
    DAITCH_MOKOTOFF = "DAITCH_MOKOTOFF"
    CONSONANT = "CONSONANT"
    INITIAL = "INITIAL"
    START_SUBSTRING = "START_SUBSTRING"
    MIDDLE_SUBSTRING = "MIDDLE_SUBSTRING"
    END_SUBSTRING = "END_SUBSTRING"
    NO_CHANGE = "NO_CHANGE"
