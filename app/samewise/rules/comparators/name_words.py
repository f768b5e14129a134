"""This module judges pairs of single words of names, for the comparators of names.

Each function takes `Values` whose texts are single words in Latin letters, or in a script that is
not romanised.
"""

from __future__ import annotations

import string
from collections.abc import Callable
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints, spread
from samewise.core.columns import TextColumn
from samewise.rules.comparators.results import AtLeast, AtMost, Outcome
from samewise.rules.comparators.similarity import DAMERAU_LEVENSHTEIN
from samewise.rules.comparators.values import Values, ask_only, lengths, share_part
from samewise.standardise.alternatives import Alternatives
from samewise.standardise.names.forenames import (
    known_forenames,
    listed_forenames,
    root_names,
    usual_gender,
)
from samewise.standardise.names.romanising import (
    in_other_script,
    romanised,
    rough_keys,
    spelling_keys,
)
from samewise.standardise.names.syllables import chinese_or_korean_syllables, syllables
from samewise.standardise.texts import bytes_of, to_bools
from samewise.standardise.tokens import places_in

DIFFERENT_NAMES = Outcome(
    "DifferentNames",
    "are known to be different names",
    "They are two names, and not a slip, a short form or a spelling of one: "
    "Daniel and Danielle, Tavion and Davion, or the surnames Wang and Yang.",
    denial="could be the same name",
    is_disagreement=True,
)
SPELLING_VARIANT = Outcome(
    "SpellingVariant",
    "are spellings of one name",
    "They differ only in script, in spacing or in how a sound is spelt: Yevgeny and Евгений.",
    is_rare=True,
)
UNLIKELY_SLIP = Outcome(
    "UnlikelySlip",
    "may be two names",
    "They differ in one consonant that neither sounds like the other nor is next to it on a "
    "keyboard, as Okell and Odell do, or they are common surnames with different initials.",
    denial="could be the same name",
    is_disagreement=True,
)

# Shorter names with one key, such as JAN and IAN, are often two names.
_SHORTEST_VARIANT = 4
_SHORTEST_RHYME = 5
# Two names that are less alike than this percentage are not one name with slips in it.
_LEAST_ALIKE = 66

# The ends of the men's names that have a female form in A. HENRY and HANS have none.
_TAKES_AN_A = "(?:O|[AEIOU][SZ]|[^AEIOUYSZH]|[^A]H)$"

_KEYBOARD_ROWS = ("QWERTYUIOP", "ASDFGHJKL", "ZXCVBNM")
_LIKE_SOUNDS = ("BPVF", "VW", "CKQG", "CSZX", "GJH", "DT", "MN", "LR")
_VOWELS = "AEIOUY"
_FIRST_SOUND = f"^(?:[CKSZ]H|[^{_VOWELS}0-9])"

_SYLLABLE = r"(?:[ZCS]H|[B-DF-HJ-NP-TW-Z])?[AEIOU]{1,3}(?:NG?)?"
_KOREAN_SYLLABLE = r"(?:CH|[BDGHJKMNRSTW])?[YW]?(?:EO|EU|OO|EE|AE|OU|[AEIOU])(?:NG|[NKLM])?"
# A short word of such syllables is Chinese or Korean if it has a spelling that English lacks.
_ASIAN_NAME = f"^(?:{_SYLLABLE}|{_KOREAN_SYLLABLE}){{1,2}}$"
_ASIAN_SPELLING = r"^X[IU]|ZH|Q[I]|IAO|[AEOU]NG|[HK]Y[EU]|EON|EUN|[HJSW]OON?$|^[^AEIOU]+ING$|HEE"


class _Traits(NamedTuple):
    """Each array has an entry for each word. Those of codes have 0 where they do not apply."""

    # Whether it is sure to be a name, of which any other spelling is listed.
    is_known: Bools
    is_listed: Bools
    is_male: Bools
    is_female: Bools
    is_asian_shaped: Bools
    is_asian_spelt: Bools
    # Codes for the word without its first sound, without its digits, and without a last A or O.
    rhymes: Ints
    undigited: Ints
    female_stems: Ints
    male_stems: Ints


class _Roots(NamedTuple):
    """This holds, for each word, the code in `names` of the names that it can stand for."""

    codes: Ints
    names: Alternatives
    initials: Ints
    has_others: Bools


def share_a_key(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether the values of each pair have the same spelling key."""
    codes, _ = values.fact(_keys)
    return share_part(codes, left, right)


def may_share_a_key(values: Values, left: Ints, right: Ints) -> Bools:
    """Rule out most of the pairs for which `share_a_key` is false, at little cost."""
    sums = values.fact(_rough_keys)
    return sums.take(left) == sums.take(right)


def differ_in_script(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether just one value of each pair is in Latin letters."""
    is_foreign = values.fact(_in_other_script)
    if not is_foreign.any():
        return np.zeros(len(left), bool)
    return is_foreign.take(left) != is_foreign.take(right)


def have_near_keys(values: Values, left: Ints, right: Ints) -> Bools:
    """Return whether the keys of each pair are as near as two romanisations of one name are."""
    codes, keys = values.fact(_keys)
    return DAMERAU_LEVENSHTEIN.holds(AtLeast(_LEAST_ALIKE), keys, codes[left], codes[right])


def _first_letters(words: Values) -> Ints:
    """Return the first byte of each text, or 0 for the blank."""
    offsets, data = bytes_of(words.texts)
    # The added zero is for a blank that comes last.
    letters = np.append(data, np.uint8(0)).take(offsets[:-1])
    return np.where(offsets[1:] > offsets[:-1], letters, 0)


def share_a_first_letter(words: Values, left: Ints, right: Ints) -> Bools:
    """Return whether the words of each pair start with the same letter."""
    return share_part(words.fact(_first_letters), left, right)


def are_known_as_two(words: Values, left: Ints, right: Ints) -> Bools:
    """Return whether the words of each pair are both known names, and share no formal name."""
    is_known = words.fact(_known)
    different = (left != right) & is_known.take(left) & is_known.take(right)
    return different & ~ask_only(different, share_a_root, words, left, right)


def are_two_forenames(words: Values, left: Ints, right: Ints) -> Bools:
    """Return whether the words of each pair are two forenames, and not two ways to write one."""
    unequal = left != right
    if not unequal.any():
        return unequal

    is_known = words.fact(_known)
    different = unequal & is_known.take(left) & is_known.take(right)
    doubtful = np.flatnonzero(unequal & ~different)
    if len(doubtful):
        different[doubtful] = _look_like_two_forenames(words, left[doubtful], right[doubtful])

    tried = np.flatnonzero(different)
    if len(tried):
        different[tried] = ~_are_forms_of_one_name(words, left[tried], right[tried])
    return different


def _are_forms_of_one_name(words: Values, left: Ints, right: Ints) -> Bools:
    """Return whether the words of each pair are spellings of one name, or share a formal name."""
    is_variant = share_a_key(words, left, right)
    word_lengths = words.fact(lengths)
    is_variant &= np.minimum(word_lengths.take(left), word_lengths.take(right)) >= _SHORTEST_VARIANT
    if is_variant.any():
        is_variant &= ~_are_of_two_sexes(words.fact(_traits), left, right)
    return is_variant | share_a_root(words, left, right)


def are_syllables(words: Values, left: Ints, right: Ints) -> Bools:
    """Return whether both of each pair are syllables of Chinese, Korean or Vietnamese names."""
    is_syllable = words.fact(_among, syllables)
    return is_syllable.take(left) & is_syllable.take(right)


def are_chinese_or_korean(words: Values, left: Ints, right: Ints) -> Bools:
    """Return whether both of each pair are syllables of Chinese or Korean names."""
    is_syllable = words.fact(_among, chinese_or_korean_syllables)
    return is_syllable.take(left) & is_syllable.take(right)


def are_unlike(words: Values, left: Ints, right: Ints) -> Bools:
    """Return whether the words of each pair are too far apart to be slips or spellings of one."""
    alike = DAMERAU_LEVENSHTEIN.holds(AtLeast(_LEAST_ALIKE), words, left, right)
    return ~(alike | ask_only(~alike, share_a_key, words, left, right))


def share_a_root(words: Values, left: Ints, right: Ints) -> Bools:
    """Return whether the words of each pair can stand for one formal name."""
    roots = words.fact(_roots)
    pairs, left_roots, right_roots = roots.names.pairings(roots.codes[left], roots.codes[right])
    shared = np.zeros(len(left), bool)
    shared[pairs[(left_roots == right_roots) & (left_roots != 0)]] = True
    return shared


def share_an_initial(words: Values, left: Ints, right: Ints) -> Bools:
    """Return whether the words of each pair, or names that they stand for, start alike."""
    roots = words.fact(_roots)
    return (roots.initials.take(left) & roots.initials.take(right)) != 0


def differ_by_unlikely_letter(words: Values, left: Ints, right: Ints) -> Bools:
    """Return whether one consonant is all that differs, and neither ear nor finger explains it."""
    offsets, data = bytes_of(words.texts)
    sizes = np.diff(offsets)
    tried = np.flatnonzero(sizes.take(left) == sizes.take(right))
    size = sizes.take(left[tried])

    # The bytes of all the pairs are laid end to end, and compared at once.
    left_bytes = data[spread(offsets[left[tried]], size)]
    right_bytes = data[spread(offsets[right[tried]], size)]
    pairs = tried.repeat(size)
    changes = np.bincount(pairs[left_bytes != right_bytes], minlength=len(left))
    unlikely = np.bincount(pairs[_IS_UNLIKELY[left_bytes, right_bytes]], minlength=len(left))
    return (changes == 1) & (unlikely == 1)


def _look_like_two_forenames(words: Values, left: Ints, right: Ints) -> Bools:
    """Judge pairs of unequal words, of which at least one is not known for sure."""
    traits = words.fact(_traits)

    sizes = words.fact(lengths)

    # Twins are often given names that rhyme.
    different = share_part(traits.rhymes, left, right)
    # SAFIQUL is only SHAFIQUL with a letter dropped.
    uneven = np.flatnonzero(different & (sizes.take(left) != sizes.take(right)))
    different[uneven] = ~DAMERAU_LEVENSHTEIN.holds(AtMost(1), words, left[uneven], right[uneven])
    different |= are_syllables(words, left, right)
    different |= share_part(traits.undigited, left, right)
    for first, second in ((left, right), (right, left)):
        different |= traits.is_asian_spelt.take(first) & traits.is_asian_shaped.take(second)
        stems = traits.male_stems.take(first)
        is_female_form = (stems != 0) & (stems == traits.female_stems.take(second))
        # SANDR is more likely to be the listed SANDRA cut short than to be a man.
        is_cut_short = traits.is_listed.take(second) & (sizes.take(first) < sizes.take(second))
        different |= is_female_form & ~is_cut_short

    # The lists of common names hold many spellings of each, often one letter apart, and formal
    # names whose short forms are not listed.
    listed = np.flatnonzero(traits.is_listed.take(left) & traits.is_listed.take(right))
    if not len(listed):
        return different
    left = left[listed]
    right = right[listed]
    are_near = DAMERAU_LEVENSHTEIN.holds(AtMost(1), words, left, right)
    has_roots = words.fact(_roots).has_others
    are_near |= has_roots.take(left) | has_roots.take(right)
    are_near &= share_an_initial(words, left, right)
    different[listed] |= ~are_near | _are_of_two_sexes(traits, left, right)
    return different


def _are_of_two_sexes(traits: _Traits, left: Ints, right: Ints) -> Bools:
    man_and_woman = traits.is_male.take(left) & traits.is_female.take(right)
    return man_and_woman | (traits.is_female.take(left) & traits.is_male.take(right))


def _keys(values: Values) -> tuple[Ints, Values]:
    column = TextColumn.encode(spelling_keys(romanised(values.texts)))
    return column.codes, Values(column.values, values.lexicon)


def _rough_keys(values: Values) -> Ints:
    """Return a number for each value that is quick to find, and equal wherever the keys are."""
    return rough_keys(romanised(values.texts))


def _in_other_script(values: Values) -> Bools:
    return in_other_script(values.texts)


def _known(words: Values) -> Bools:
    """Mark the known names. Every word in Chinese characters or the like is one."""
    is_known = places_in(words.texts, known_forenames(words.lexicon)) >= 0
    is_ideographic = in_other_script(words.texts)
    if is_ideographic.any():
        pattern = r"\p{Han}|\p{Hangul}|\p{Hiragana}|\p{Katakana}"
        is_known |= to_bools(pc.match_substring_regex(words.texts, pattern))
    return is_known


def _among(words: Values, listed: Callable[[], frozenset[str]]) -> Bools:
    return places_in(words.texts, _table_of(listed)) >= 0


@cache
def _table_of(listed: Callable[[], frozenset[str]]) -> pa.StringArray:
    return pa.array(list(listed()))


def _traits(words: Values) -> _Traits:
    texts = words.texts

    def matching(pattern: str) -> Bools:
        return to_bools(pc.match_substring_regex(texts, pattern))

    def codes_where(wanted: Bools, parts: pa.StringArray) -> Ints:
        return np.where(wanted, TextColumn.encode(parts).codes, 0)

    is_known = words.fact(_known)
    is_listed = is_known | (places_in(texts, listed_forenames()) >= 0)
    genders = usual_gender(texts)
    is_male = to_bools(pc.equal(genders, "M"))
    is_female = to_bools(pc.equal(genders, "F"))

    may_rhyme = matching(f"{_FIRST_SOUND}[{_VOWELS}]") & (words.fact(lengths) >= _SHORTEST_RHYME)
    endings = pc.replace_substring_regex(texts, _FIRST_SOUND, "", max_replacements=1)
    # Beside a listed name, a word that rhymes with it is more often a slip.
    rhymes = codes_where(may_rhyme & ~is_listed, endings)
    undigited = codes_where(matching(r"\d"), pc.ascii_trim(texts, string.digits))

    # KARIMA and FAUSTA are the female forms of KARIM and FAUSTO.
    stems = TextColumn.encode(pc.replace_substring_regex(texts, "(...)(?:O|US|AH?)$", r"\1")).codes
    ends_in_a = matching("...AH?$")
    female_stems = np.where(ends_in_a & ~is_male, stems, 0)
    male_stems = np.where(matching(_TAKES_AN_A) & (is_male | ~is_listed), stems, 0)

    is_asian_shaped = matching(_ASIAN_NAME) & ~is_known
    is_asian_spelt = is_asian_shaped & matching(_ASIAN_SPELLING)
    return _Traits(
        is_known,
        is_listed,
        is_male,
        is_female,
        is_asian_shaped,
        is_asian_spelt,
        rhymes,
        undigited,
        female_stems,
        male_stems,
    )


def _roots(words: Values) -> _Roots:
    is_known = places_in(words.texts, known_forenames(words.lexicon)) >= 0
    lists = TextColumn.encode(root_names(pc.if_else(is_known, words.texts, ""), words.lexicon))
    names = Alternatives.split(lists.values)

    # A set of initials is held as bits: one for the word's own, and one for each root's.
    root_letters = _first_letters(Values(names.texts.values, words.lexicon))
    root_bits = _INITIAL_BITS[root_letters].take(names.texts.codes)
    initials = np.bitwise_or.reduceat(root_bits, names.starts).take(lists.codes)
    initials |= _INITIAL_BITS[words.fact(_first_letters)]
    return _Roots(lists.codes, names, initials, (names.counts > 1).take(lists.codes))


def _letter_table(pairs: list[tuple[str, str]]) -> Bools:
    """Return a table, indexed by two bytes, that marks these pairs of letters in either order."""
    table = np.zeros((256, 256), bool)
    for first, second in pairs:
        table[ord(first), ord(second)] = table[ord(second), ord(first)] = True
    return table


def _neighbouring_keys() -> list[tuple[str, str]]:
    pairs = [pair for row in _KEYBOARD_ROWS for pair in pairwise(row)]
    for upper, lower in pairwise(_KEYBOARD_ROWS):
        pairs += zip(upper, lower, strict=False)
        pairs += zip(upper[1:], lower, strict=False)
    return pairs


_CONSONANTS = sorted(set(string.ascii_uppercase) - set(_VOWELS))
_ARE_NEIGHBOURS = _letter_table(_neighbouring_keys())
_SOUND_ALIKE = _letter_table([pair for group in _LIKE_SOUNDS for pair in combinations(group, 2)])
_IS_UNLIKELY = _letter_table(list(combinations(_CONSONANTS, 2))) & ~_ARE_NEIGHBOURS & ~_SOUND_ALIKE
# Bytes 64 apart share a bit, which leaves the capitals and digits with one each. A blank has none.
_INITIAL_BITS = np.uint64(1) << (np.arange(256, dtype=np.uint64) % np.uint64(64))
_INITIAL_BITS[0] = 0
