"""This module tells whether one name is the initials of another."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn, share_values
from samewise.rules.comparators.values import Values
from samewise.standardise.names.companies import WordRole, word_roles
from samewise.standardise.tokens import Tokens

_FEWEST_INITIALS = 2
_FOREIGN_JOINING_WORDS = (
    r" (?:(?:UND|FUR|FUER|DER|DES|VON|ET|DE|DU|LA|LE|LES|EN|VAN|VOOR|DI|DEL|DELLA|DA|DO|OCH|OG"
    r"|A|E|I|Y) )+"
)


class _Initials(NamedTuple):
    """These are ways of writing each value in initials, as codes of one list of texts."""

    # The first word is taken to be initials already, so GV MEDICAL CENTRE gives GVMC.
    as_acronym: Ints
    # These are the initials with and without joining words.
    of_words: list[Ints]
    # These end with the C of a dropped COMPANY.
    with_company: Ints
    last_words: Ints


def _initials(values: Values) -> _Initials:
    tokens = Tokens.split(values.texts)
    is_word = word_roles(tokens) != ord(WordRole.CONNECTIVE)
    first_letters = TextColumn.encode(pc.utf8_slice_codeunits(tokens.words, 0, 1))
    letters = Tokens(first_letters.values, first_letters.codes.take(tokens.codes), tokens.offsets)

    def initials_of(wanted: Bools) -> pa.StringArray:
        return pc.replace_substring(letters.gather(wanted).decode(), " ", "")

    is_first = np.zeros(len(tokens.codes), bool)
    is_first[tokens.offsets[:-1][tokens.counts > 0]] = True
    first_words = tokens.gather(is_first)
    acronyms = pc.binary_join_element_wise(
        first_words.decode(), initials_of(is_word & ~is_first), ""
    )
    is_long_enough = first_words.lengths()[first_words.codes] >= _FEWEST_INITIALS

    without_joins = initials_of(is_word)
    ways = [
        without_joins,
        initials_of(np.ones(len(is_word), bool)),
        pc.binary_join_element_wise(without_joins, "C", ""),
    ]
    columns = [TextColumn.encode(acronyms).keep(is_long_enough)]
    columns += [TextColumn.encode(way).keep(tokens.counts >= _FEWEST_INITIALS) for way in ways]
    as_acronym, *of_words, with_company = (column.codes for column in share_values(columns))

    is_last = np.zeros(len(tokens.codes), bool)
    is_last[tokens.offsets[1:][tokens.counts > 1] - 1] = True
    return _Initials(as_acronym, of_words, with_company, tokens.gather(is_last).codes)


def is_acronym(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether either company of each pair is the other in initials, wholly or in part."""
    initials = values.fact(_initials)
    return _spells(initials, [*initials.of_words, initials.with_company], left, right)


def is_acronym_of_text(values: Values, left: Ints, right: Ints) -> Bools:
    """Return the same for any text, which may have full stops and has lost no legal form."""
    holds = np.zeros(len(left), bool)
    for spelling in values.fact(_spellings):
        initials = spelling.fact(_initials)
        holds |= _spells(initials, initials.of_words, left, right)
    return holds


def _spellings(values: Values) -> list[Values]:
    """Return the values without full stops, then without other languages' joining words too."""
    # P.G.E. and P. G. E. both become PGE.
    texts = pc.replace_substring_regex(values.texts, r"\b(\pL)\. ?(\pL)\. ?(\pL)\b", r"\1.\2.\3")
    texts = pc.replace_substring(texts, ".", "")
    without_joins = pc.replace_substring_regex(texts, _FOREIGN_JOINING_WORDS, " ")
    return [Values(texts, values.lexicon), Values(without_joins, values.lexicon)]


def _spells(initials: _Initials, ways: list[Ints], left: Ints, right: Ints) -> Bools:
    """Return whether either value of each pair is the other's initials in one of these ways."""
    holds = np.zeros(len(left), bool)
    for short, long in ((left, right), (right, left)):
        acronym = initials.as_acronym[short]
        # If the short name goes on after its initials, both must end alike.
        last_word = initials.last_words[short]
        may_hold = (acronym != 0) & ((last_word == 0) | (last_word == initials.last_words[long]))
        for way in ways:
            holds |= may_hold & (acronym == way[long])
    return holds
