"""Finds the firms in a column of names that have no telling word, but only a legal form.

B.V. is also somebody's initials, and 株式会社 is part of a word, so no list of words will do.
"""

from __future__ import annotations

import re

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Bools
from samewise.standardise.names.classifying import listed_words
from samewise.standardise.names.forenames import forename_genders
from samewise.standardise.names.legal_forms import have_foreign_form
from samewise.standardise.texts import LAST_ASCII, bytes_of, rows_holding

# Two words or more, and then a form that could be initials.
_ENDS_IN_SHORT_FORM = re.compile(
    r"(?P<first>[^ ,]{2,}) [^,]*[^ ,.]{3},? "
    r"(?:[BN]\.?V|AG|KG|OY|S\.[AL]|E\.V|A/S|S\.?A\.? DE C\.?V)\.?"
)


def are_firms(folded: pa.StringArray) -> Bools:
    """Mark the names that a legal form shows to be those of organisations."""
    offsets, data = bytes_of(folded)
    is_firm = np.zeros(len(folded), bool)
    if not len(data):
        return is_firm

    foreign = np.flatnonzero(rows_holding(offsets, data > LAST_ASCII))
    if len(foreign):
        is_firm[foreign] = have_foreign_form(folded.take(foreign))

    # Every short form has a space, a stop or a slash among its last three characters.
    last_bytes = data.take(offsets[1:] - np.array([[1], [2], [3]]), mode="clip")
    suspects = np.flatnonzero((last_bytes <= ord("/")).any(axis=0))
    encoded = folded.take(suspects).dictionary_encode()
    answers = np.array([_has_short_form(name) for name in encoded.dictionary.to_pylist()], bool)
    is_firm[suspects] |= answers[encoded.indices.to_numpy()]
    return is_firm


def _has_short_form(name: str) -> bool:
    """Return whether a name ends in such a form, and does not start as a person's would."""
    found = _ENDS_IN_SHORT_FORM.fullmatch(name)
    if not found:
        return False
    first = found["first"].rstrip(".")
    personal = listed_words("titles", "particles", "particles_or_forenames")
    return first not in personal and first not in forename_genders()
