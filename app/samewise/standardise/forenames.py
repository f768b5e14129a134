"""What is known about forenames: spellings, short forms and usual gender."""

from __future__ import annotations

from collections import defaultdict
from functools import cache, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise import word_lists
from samewise.arrays import spread
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.texts import SPACE, joined, rewrite, to_bools
from samewise.standardise.tokens import places_in
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR

_SEPARATOR = pa.scalar(ALTERNATIVE_SEPARATOR)


@cache
def forename_genders() -> dict[str, str]:
    """Every built-in forename with M, F, or a blank if both sexes bear it."""
    genders: dict[str, str] = {}
    for sex in ("male", "female"):
        letter = sex[0].upper()
        for file in ("forenames", "nicknames", "spellings"):
            for name in word_lists.words(f"names/{file}", sex):
                name = name.rstrip(",")
                genders[name] = letter if genders.get(name, letter) == letter else ""
    return genders | dict.fromkeys(word_lists.words("names/forenames", "either"), "")


@lru_cache(8)
def known_forenames(lexicon: Lexicon) -> pa.StringArray:
    """Real forenames, their short forms, and the surnames that could pass as slips for each other. Each comes once."""
    added = {word for pair in lexicon.nicknames for name in pair for word in name.split()}
    added.update(word_lists.words("names/words", "lookalike_surnames"))
    return pa.array(sorted(added.union(forename_genders())), pa.string())


def usual_gender(values: pa.StringArray) -> pa.StringArray:
    """M or F by each value's first forename; blank if that is unknown, or borne by both sexes."""
    names, genders = _gender_table()
    first = pc.list_element(pc.split_pattern(pc.replace_substring(values, "-", " "), " ", max_splits=1), 0)
    return genders.take(places_in(first, names) + 1)


def standard_forenames(values: pa.StringArray) -> pa.StringArray:
    """Each word in the usual spelling of its name, with a space for a hyphen and no apostrophes."""
    plain = pc.replace_substring(pc.replace_substring(values, "-", " "), "'", "")
    lists = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(plain))
    variants, usual = _spelling_table()
    places = places_in(lists.values, variants)
    words = rewrite(lists.values, places >= 0, lambda _: usual.take(places[places >= 0]))
    return pc.binary_join(pa.ListArray.from_arrays(lists.offsets, words), SPACE)


def root_names(values: pa.StringArray, lexicon: Lexicon) -> pa.StringArray:
    """Each value, then its standard spelling, then that with each formal name that its first word is short for."""
    standard = standard_forenames(values)
    respelt = to_bools(pc.not_equal(standard, values))
    mask = pa.array(respelt)
    roots = rewrite(values, respelt, lambda own: pc.binary_join_element_wise(own, standard.filter(mask), _SEPARATOR))
    parts = pc.split_pattern(pc.binary_join_element_wise(standard, pa.scalar(""), SPACE), " ", max_splits=1)
    shorts, formals = _root_table(lexicon)
    places = places_in(pc.list_element(parts, 0), shorts)
    rows = np.flatnonzero(places >= 0)

    def with_formal_names(short: pa.StringArray) -> pa.StringArray:
        bounds = formals.offsets.to_numpy()
        starts = bounds[places[rows]]
        counts = bounds[places[rows] + 1] - starts
        names = joined(formals.values.take(spread(starts, counts)), parts.values.take(2 * rows.repeat(counts) + 1))
        lists = pa.ListArray.from_arrays(np.append(0, counts.cumsum()).astype(np.int32), names)
        return pc.binary_join_element_wise(short, pc.binary_join(lists, _SEPARATOR), _SEPARATOR)

    return rewrite(roots, places >= 0, with_formal_names)


@cache
def _spellings() -> dict[str, str]:
    forms = word_lists.standard_forms("names/spellings", "male") | word_lists.standard_forms(
        "names/spellings", "female"
    )
    return {variant: usual for variant, usual in forms.items() if variant != usual}


@cache
def _spelling_table() -> tuple[pa.StringArray, pa.StringArray]:
    return pa.array(list(_spellings())), pa.array(list(_spellings().values()))


@cache
def _gender_table() -> tuple[pa.StringArray, pa.StringArray]:
    return pa.array(list(forename_genders())), pa.array(["", *forename_genders().values()])


@lru_cache(8)
def _root_table(lexicon: Lexicon) -> tuple[pa.StringArray, pa.ListArray]:
    """Short forms in their usual spelling, and for each its formal names, as listed and as usually spelt."""
    usual = _spellings()
    roots: defaultdict[str, set[str]] = defaultdict(set)
    for formal, shorts in lexicon.nickname_table().items():
        for short in shorts:
            roots[usual.get(short, short)].update((formal, usual.get(formal, formal)))
    table = {short: sorted(formals - {short}) for short, formals in roots.items() if formals != {short}}
    return pa.array(list(table), pa.string()), pa.array(list(table.values()), pa.list_(pa.string()))
