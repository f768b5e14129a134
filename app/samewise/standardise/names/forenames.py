"""What is known about forenames: their spellings, their short forms and their usual gender."""

from __future__ import annotations

from collections import defaultdict
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core import word_lists
from samewise.core.arrays import spread
from samewise.core.caches import personal_cache
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.names.romanising import romanised
from samewise.standardise.texts import BLANK, SPACE, joined, rewrite, to_bools
from samewise.standardise.tokens import places_in, replace_listed
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR

_SEPARATOR = pa.scalar(ALTERNATIVE_SEPARATOR)
_GENDER_OF_LIST = {"male": "M", "female": "F"}

PATRONYMIC_ENDINGS = ("OVICH", "EVICH", "OVYCH", "OVNA", "EVNA", "IVNA", "ICHNA", "ILICH")
_WOMANS_WORD = r"\b(?:THI|KAUR|BEGUM|BIBI|DEVI|KUMARI)\b| \w+(?:[OEI]VNA|ICHNA)$"
_MANS_WORD = r"^VAN | \w+[OE]V[IY]CH$"

# Forenames of several words: a pattern for each kind, and its standard form.
_COMPOUNDS = (
    (r" (?:(?:DE|DEL|DA|DAS|DO|DOS|DI|LA|LAS|LOS|EL|AL|UL|UR|UD) )+(\S\S)", r" \1"),
    # ABDULRAHMAN, ABDUR RAHMAN and ABD AL RAHMAN are ABDUL RAHMAN. ABDULLAH is one word.
    (r"\bABD(?:[UEO]|OU)L ?([^L ]\S\S|LATIF)", r"ABDUL \1"),
    (r"\bABD(?:[UE][RSZN])? ?([RSZN]\S\S)", r"ABDUL \1"),
    (r"\bABD (\S\S\S)", r"ABDUL \1"),
    # A Vietnamese person is called by the last name, so THI KIM OANH is OANH KIM THI.
    (r"^(THI|VAN) (.+) (\S\S+)$", r"\3 \2 \1"),
    (r"^(THI|VAN) (\S\S+)$", r"\2 \1"),
    (r"^(\S+) THI (\S+)$", r"\1 \2 THI"),
)
_ANY_COMPOUND = "|".join(pattern for pattern, _ in _COMPOUNDS)


@cache
def forename_genders() -> dict[str, str]:
    """Return every built-in forename with M or F, or with "" if both sexes bear it."""
    return _genders_in("names/common") | curated_forenames()


@cache
def curated_forenames() -> dict[str, str]:
    """Return, as `forename_genders` does, the forenames whose other spellings are listed too."""
    genders = _genders_in("names/forenames", "names/nicknames", "names/spellings")
    return genders | dict.fromkeys(word_lists.words("names/forenames", "either"), "")


@personal_cache(8)
def known_forenames(lexicon: Lexicon) -> pa.StringArray:
    """Return, once each, the names that must not be taken for a slip for another name.

    They are the forenames, their short forms, and surnames that differ by only a letter or two.
    """
    names = set(curated_forenames())
    names.update(word_lists.words("names/words", "lookalike_surnames"))
    for formal, short in lexicon.nicknames:
        names.update(formal.split(), short.split())
    return pa.array(sorted(names), pa.string())


def listed_forenames() -> pa.StringArray:
    """Return, once each, the names that `forename_genders` has."""
    names, _ = _gender_table()
    return names


def usual_gender(values: pa.StringArray) -> pa.StringArray:
    """Return M or F by each value's first forename, or "" if it is unknown or borne by both.

    Where that does not tell, a later word may: THI, KAUR or a patronymic.
    """
    names, genders = _gender_table()
    values = romanised(values)
    words = pc.split_pattern(pc.replace_substring(values, "-", " "), " ", max_splits=1)
    # Adding one takes an unknown name, at -1, to the blank that `genders` starts with.
    found = genders.take(places_in(pc.list_element(words, 0), names) + 1)

    is_untold = to_bools(pc.equal(found, BLANK)) & (pc.list_value_length(words).to_numpy() > 1)
    return rewrite(found, is_untold, lambda _: _gender_of_later_words(values.filter(is_untold)))


def standard_forenames(values: pa.StringArray) -> pa.StringArray:
    """Return each of the `forename_parts` in its usual spelling."""
    lists = pc.ascii_split_whitespace(forename_parts(values))
    words = replace_listed(lists.values, *_spelling_table())
    return pc.binary_join(pa.ListArray.from_arrays(lists.offsets, words), SPACE)


def forename_parts(values: pa.StringArray) -> pa.StringArray:
    """Return the forenames in Latin letters, with a space for a hyphen and no apostrophes.

    Particles between two names go, as in MARIA DEL CARMEN. A Vietnamese THI or VAN goes last.
    """
    plain = pc.replace_substring(pc.replace_substring(romanised(values), "-", " "), "'", "")
    is_compound = to_bools(pc.match_substring_regex(plain, _ANY_COMPOUND))
    return pc.ascii_trim_whitespace(rewrite(plain, is_compound, _standard_compounds))


def root_names(values: pa.StringArray, lexicon: Lexicon) -> pa.StringArray:
    """Return the alternatives for each value, with `ALTERNATIVE_SEPARATOR` between them.

    They are the value, its standard spelling, and that spelling with its first word replaced by
    each formal name that the word is short for. BILL J gives BILL J and WILLIAM J.
    """
    standard = standard_forenames(values)
    is_respelt = to_bools(pc.not_equal(standard, values))

    def add_standard(written: pa.StringArray) -> pa.StringArray:
        respelt = standard.filter(pa.array(is_respelt))
        return pc.binary_join_element_wise(written, respelt, _SEPARATOR)

    roots = rewrite(values, is_respelt, add_standard)

    # With a space added, each value splits into exactly two pieces: its first word and the rest.
    pieces = pc.split_pattern(
        pc.binary_join_element_wise(standard, BLANK, SPACE), " ", max_splits=1
    )
    short_forms, formal_names = _nickname_table(lexicon)
    entries = places_in(pc.list_element(pieces, 0), short_forms)
    is_short = entries >= 0

    def add_formal_names(alternatives: pa.StringArray) -> pa.StringArray:
        rows = np.flatnonzero(is_short)
        bounds = formal_names.offsets.to_numpy()
        starts = bounds[entries[rows]]
        counts = bounds[entries[rows] + 1] - starts
        first_words = formal_names.values.take(spread(starts, counts))
        other_words = pieces.values.take(2 * rows.repeat(counts) + 1)
        offsets = np.append(0, counts.cumsum()).astype(np.int32)
        lists = pa.ListArray.from_arrays(offsets, joined(first_words, other_words))
        formal = pc.binary_join(lists, _SEPARATOR)
        return pc.binary_join_element_wise(alternatives, formal, _SEPARATOR)

    return rewrite(roots, is_short, add_formal_names)


def _standard_compounds(values: pa.StringArray) -> pa.StringArray:
    for pattern, replacement in _COMPOUNDS:
        values = pc.replace_substring_regex(values, pattern, replacement)
    return values


def _gender_of_later_words(values: pa.StringArray) -> pa.StringArray:
    is_female = pc.match_substring_regex(values, _WOMANS_WORD)
    is_male = pc.match_substring_regex(values, _MANS_WORD)
    return pc.if_else(is_female, "F", pc.if_else(is_male, "M", ""))


def _genders_in(*files: str) -> dict[str, str]:
    """Return the forenames of some files with M or F, or with "" if they are listed as both."""
    genders: dict[str, str] = {}
    for list_name, gender in _GENDER_OF_LIST.items():
        for file in files:
            for word in word_lists.words(file, list_name):
                name = word.rstrip(",")
                if genders.setdefault(name, gender) != gender:
                    genders[name] = ""
    return genders


@cache
def _usual_spellings() -> dict[str, str]:
    """Return the usual spelling of each forename that is listed as a variant."""
    male = word_lists.standard_forms("names/spellings", "male")
    female = word_lists.standard_forms("names/spellings", "female")
    return {variant: usual for variant, usual in (male | female).items() if variant != usual}


@cache
def _spelling_table() -> tuple[pa.StringArray, pa.StringArray]:
    spellings = _usual_spellings()
    return pa.array(list(spellings)), pa.array(list(spellings.values()))


@cache
def _gender_table() -> tuple[pa.StringArray, pa.StringArray]:
    genders = forename_genders()
    return pa.array(list(genders)), pa.array(["", *genders.values()])


@personal_cache(8)
def _nickname_table(lexicon: Lexicon) -> tuple[pa.StringArray, pa.ListArray]:
    """Return the usual short forms, and their formal names as listed and as usually spelt."""
    usual = _usual_spellings()
    formal_names: defaultdict[str, set[str]] = defaultdict(set)
    for formal, short_forms in lexicon.nickname_table().items():
        for short in short_forms:
            formal_names[usual.get(short, short)].update((formal, usual.get(formal, formal)))

    table = {}
    for short, names in formal_names.items():
        if names != {short}:
            table[short] = sorted(names - {short})
    lists = pa.array(list(table.values()), pa.list_(pa.string()))
    return pa.array(list(table), pa.string()), lists
