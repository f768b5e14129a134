"""Each comparator's results, as predicates over two arrays of codes that are not blank."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA, DamerauLevenshtein, JaroWinkler, Levenshtein

from samewise.arrays import Bools, Floats, Ints
from samewise.matching import encodings
from samewise.matching import values as facts
from samewise.matching.values import Values
from samewise.rules.comparisons import AtLeast, AtMost, Comparator, Outcome, Result

Predicate: TypeAlias = Callable[[Values, Ints, Ints], Bools]

# Similarity costs the product of two lengths, so longer values than this are alike only when equal.
LONGEST_FUZZY = 1000
# These say that nothing agrees, so every pairing of two names' roots must give them.
DISAGREEMENTS = frozenset({Outcome.NO_MATCH, Outcome.DIFFERENT_NAMES})
_ROUNDING = 1e-9
_SOUNDS = {
    Comparator.SOUNDEX: encodings.soundexes,
    Comparator.NYSIIS: encodings.nysiis_codes,
    Comparator.DOUBLE_METAPHONE: encodings.metaphones,
}
_GRADED: dict[Comparator, tuple[Any, int]] = {
    Comparator.LEVENSHTEIN: (Levenshtein.normalized_similarity, 100),
    Comparator.DAMERAU_LEVENSHTEIN: (DamerauLevenshtein.normalized_similarity, 100),
    Comparator.JARO_WINKLER: (JaroWinkler.similarity, 100),
    Comparator.TOKEN_SET: (fuzz.token_set_ratio, 1),
}


def holds(comparator: Comparator, result: Result, values: Values, left: Ints, right: Ints) -> Bools:
    match result:
        case Outcome.EXACT_MATCH | Outcome.MATCH:
            return _same(comparator, values, left, right)
        case Outcome.NO_MATCH:
            return ~_same(comparator, values, left, right)
        case Outcome():
            return _PREDICATES[result](values, left, right)
        case AtMost(days) if comparator is Comparator.DATE_COMPARE:
            dates = values.fact(facts.dates)
            near = abs(dates.days[left] - dates.days[right]) <= days
            return (left == right) | near & dates.whole[left] & dates.whole[right]
    alike = left == right
    differing = np.flatnonzero(~alike)
    if len(differing):
        alike[differing] = _similar(comparator, result, values, left.take(differing), right.take(differing))
    return alike


def similarities(comparator: Comparator, values: Values, left: Ints, right: Ints) -> Floats:
    """The highest `[p%]` that holds. A comparator that takes no percentage gives 0 or 100."""
    found = _same(comparator, values, left, right) * 100.0
    if comparator in _GRADED:
        lengths = values.fact(facts.lengths)
        tried = np.flatnonzero((left != right) & (np.maximum(lengths.take(left), lengths.take(right)) <= LONGEST_FUZZY))
        if len(tried):
            scorer, scale = _GRADED[comparator]
            found[tried] = _scores(scorer, values, left[tried], right[tried], dtype=np.float64) * scale
    return found


def any_by_pair(pair: Ints, found: Bools, pairs: int) -> Bools:
    result = np.zeros(pairs, bool)
    result[pair[found]] = True
    return result


def _same(comparator: Comparator, values: Values, left: Ints, right: Ints) -> Bools:
    if comparator not in _SOUNDS:
        return left == right
    return (left == right) | _agree(values.fact(facts.encoded, _SOUNDS[comparator]), left, right)


def _agree(part: Ints, left: Ints, right: Ints) -> Bools:
    """Both have this part of a value, and it is equal."""
    mine = part.take(left)
    return (mine == part.take(right)) & (mine != 0)


def _similar(comparator: Comparator, result: AtMost | AtLeast, values: Values, left: Ints, right: Ints) -> Bools:
    if comparator in (Comparator.JARO_WINKLER, Comparator.TOKEN_SET):
        assert isinstance(result, AtLeast)
        return similarities(comparator, values, left, right) >= result.percent - _ROUNDING
    lengths = values.fact(facts.lengths)
    mine, theirs = lengths.take(left), lengths.take(right)
    longer = np.maximum(mine, theirs)
    possible = longer <= LONGEST_FUZZY
    if isinstance(result, AtMost):
        allowed = np.minimum(longer, min(result.count, LONGEST_FUZZY))
    else:
        allowed = (longer * (100 - result.percent) / 100 + _ROUNDING).astype(np.int32)
    sets = values.fact(facts.character_sets)
    possible &= (abs(mine - theirs) <= allowed) & (np.bitwise_count(sets.take(left) ^ sets.take(right)) <= 2 * allowed)
    if len(tried := np.flatnonzero(possible)):
        most = int(allowed[tried].max())
        # Up to one edit, the quicker restricted distance agrees with the true one.
        damerau = DamerauLevenshtein if most > 1 else OSA
        distance = (Levenshtein if comparator is Comparator.LEVENSHTEIN else damerau).distance
        possible[tried] = _scores(distance, values, left[tried], right[tried], score_cutoff=most) <= allowed[tried]
    return possible


def _scores(scorer: Any, values: Values, left: Ints, right: Ints, **options: Any) -> Floats:
    return process.cpdist(values.strings(left), values.strings(right), scorer=scorer, **options)


def _first_name_match(values: Values, left: Ints, right: Ints) -> Bools:
    return _agree(values.fact(facts.words).first, left, right)


def _initial_vs_full_name(values: Values, left: Ints, right: Ints) -> Bools:
    words = values.fact(facts.words)
    mine, theirs = words.first.take(left), words.first.take(right)
    return _agree(words.initials, mine, theirs) & ((words.lengths.take(mine) == 1) != (words.lengths.take(theirs) == 1))


def _inverted_name_match(values: Values, left: Ints, right: Ints) -> Bools:
    words = values.fact(facts.words)
    return (words.first[left] == words.second[right]) & (words.second[left] == words.first[right])


def _any_name_match(values: Values, left: Ints, right: Ints) -> Bools:
    words = values.fact(facts.words)
    lengths = values.fact(facts.lengths)
    tried = np.flatnonzero(np.maximum(lengths[left], lengths[right]) <= LONGEST_FUZZY)
    pair, mine, theirs = words.all.pairings(left[tried], right[tried])
    return any_by_pair(tried[pair], (mine == theirs) & (words.lengths[mine] > 1), len(left))


def _different_names(values: Values, left: Ints, right: Ints) -> Bools:
    first, names = values.fact(facts.words).first, values.fact(facts.forenames)
    mine, theirs = first.take(left), first.take(right)
    different = (mine != theirs) & names.known.take(mine) & names.known.take(theirs)
    tried = np.flatnonzero(different)
    pair, my_root, their_root = names.roots.pairings(names.root_codes[mine[tried]], names.root_codes[theirs[tried]])
    different[tried[pair[my_root == their_root]]] = False
    return different


def _lettered(both: bool) -> Predicate:
    def predicate(values: Values, left: Ints, right: Ints) -> Bools:
        low, high, letters = values.fact(facts.premises)
        number, mine, theirs = low.take(left), letters.take(left), letters.take(right)
        one_number = (number >= 0) & (number == low[right]) & (number == high[left]) & (number == high[right])
        return one_number & (mine != theirs) & (((mine != 0) & (theirs != 0)) == both)

    return predicate


def _ranged(relation: Callable[[Ints, Ints, Ints, Ints], Bools]) -> Predicate:
    def predicate(values: Values, left: Ints, right: Ints) -> Bools:
        lows, highs, _ = values.fact(facts.premises)
        low, high, other_low, other_high = lows[left], highs[left], lows[right], highs[right]
        has_range = (low >= 0) & (other_low >= 0) & ((low < high) | (other_low < other_high))
        return has_range & relation(low, high, other_low, other_high)

    return predicate


def _postcode_part(place: int) -> Predicate:
    return lambda values, left, right: _agree(values.fact(facts.postcode_parts)[place], left, right)


def _postcode_compatible(values: Values, left: Ints, right: Ints) -> Bools:
    first, second = values.fact(facts.postcode_parts)
    return _agree(first, left, right) & ((second.take(left) == 0) | (second.take(right) == 0))


def _date_parts(*parts: str) -> Predicate:
    def predicate(values: Values, left: Ints, right: Ints) -> Bools:
        dates = values.fact(facts.dates)
        return np.logical_and.reduce([_agree(getattr(dates, part), left, right) for part in parts])

    return predicate


def _day_month_reversed(values: Values, left: Ints, right: Ints) -> Bools:
    dates = values.fact(facts.dates)
    day, month = dates.day[left], dates.month[left]
    reversed_ = (day == dates.month[right]) & (month == dates.day[right]) & (day != 0) & (month != 0)
    return reversed_ & _agree(dates.year, left, right)


_PREDICATES: dict[Outcome, Predicate] = {
    Outcome.FIRST_NAME_MATCH: _first_name_match,
    Outcome.INITIAL_VS_FULL_NAME: _initial_vs_full_name,
    Outcome.INVERTED_NAME_MATCH: _inverted_name_match,
    Outcome.ANY_NAME_MATCH: _any_name_match,
    Outcome.DIFFERENT_NAMES: _different_names,
    Outcome.NUMBER_MATCH_WITH_TRAILING_ALPHA: _lettered(both=False),
    Outcome.NUMBER_MATCH_WITH_DIFFERING_ALPHA: _lettered(both=True),
    Outcome.START_MATCH: _ranged(lambda a, b, c, d: a == c),
    Outcome.END_MATCH: _ranged(lambda a, b, c, d: b == d),
    Outcome.ENCAPSULATED: _ranged(lambda a, b, c, d: (a <= c) & (d <= b) | (c <= a) & (b <= d)),
    Outcome.OVERLAPPED: _ranged(lambda a, b, c, d: (a <= d) & (c <= b)),
    Outcome.PART1_MATCH: _postcode_part(0),
    Outcome.PART2_MATCH: _postcode_part(1),
    Outcome.POSTCODE_COMPATIBLE: _postcode_compatible,
    Outcome.DAY_MONTH_REVERSED: _day_month_reversed,
    Outcome.DAY_MONTH_MATCH: _date_parts("day", "month"),
    Outcome.MONTH_YEAR_MATCH: _date_parts("month", "year"),
    Outcome.DAY_YEAR_MATCH: _date_parts("day", "year"),
    Outcome.YEAR_MATCH: _date_parts("year"),
}
