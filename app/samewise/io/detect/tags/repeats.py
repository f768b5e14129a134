"""Works out how the columns of one name or address fit together, and leaves out the repeats."""

from __future__ import annotations

from samewise.core.headers import Meaning, Part
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.io.detect.tags import name_lists, shapes
from samewise.io.detect.tags.by_values import is_nameless
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.shapes import has_share

_REPEAT = "It says again what other columns say."
# A whole name is that of its parts if it has them in this share of the rows. Others have slips.
_SAME_NAME = 0.6
_SURNAMES = (Part.LAST, Part.ONE_SURNAME)
_LINES = (Part.ADDRESS, Part.STREET)


def fit_names_together(draft: Draft) -> None:
    """Decide what each vague "Name" is: a forename, a surname, a whole name or a company.

    German, French and Dutch lists call the surname "Name", and Spanish ones the forename.
    """
    for column in draft.with_parts(Part.NAME):
        pair = [column, *_siblings(draft, column, Part.NAME)]
        are_halves = len(pair) > 1 and not any(_are_whole_names(draft, name) for name in pair)
        if are_halves and has_share(shapes.is_forename, draft.sample.values[column], 0.45):
            draft.change_part(column, Part.FIRST)

    for column in draft.with_parts(Part.NAME):
        forenames = _siblings(draft, column, Part.FIRST, Part.INITIALS)
        surnames = _siblings(draft, column, *_SURNAMES)
        halves = forenames[:1] + surnames[:1]
        if len(halves) == 1 and _is_other_half(draft, column, halves[0]):
            draft.change_part(column, Part.LAST if forenames else Part.FIRST)
        elif len(halves) == 1 and draft.sample.containment(halves[0], column) > 0.8:
            draft.leave_out(halves[0], _REPEAT)
        elif _names_places_or_firms(draft, column):
            draft.change_part(column, Part.COMPANY)
            draft.doubts[column] = "Few of its names look like people's."


def _are_whole_names(draft: Draft, column: str) -> bool:
    values = draft.sample.values[column]
    are_forenames = has_share(shapes.are_all_forenames, values, 0.8)
    return has_share(shapes.is_full_name, values, 0.4) and not are_forenames


def _siblings(draft: Draft, column: str, *parts: Part) -> list[str]:
    """Return the other columns of the same owner that hold any of these parts."""
    meanings = draft.meanings
    owner = meanings[column].owner
    found = draft.with_parts(*parts)
    return [other for other in found if other != column and meanings[other].owner == owner]


def _is_other_half(draft: Draft, column: str, half: str) -> bool:
    """Return whether a column is filled in the same rows as half a name, and does not repeat it."""
    sample = draft.sample
    if not sample.values[column] or not sample.values[half]:
        return True
    pairs = sample.pairs(half, column)
    if len(pairs) < 0.5 * len(sample.values[half]):
        return False
    # "María del Carmen" is laid out as a whole name is, but ends in no surname.
    may_be_forenames = draft.tag_of(half) is Tag.SURNAME and not has_share(
        shapes.is_surname, sample.values[column], 0.4
    )
    if _are_whole_names(draft, column) and not may_be_forenames:
        return False
    repeats = sum(f" {piece} " in f" {text.replace(',', ' ')} " for piece, text in pairs)
    return repeats < 0.5 * len(pairs)


def _names_places_or_firms(draft: Draft, column: str) -> bool:
    """Return whether names with few known forenames have other signs of being organisations'."""
    values = draft.sample.values[column]
    if not values or draft.with_tags([Tag.SEX, Tag.DATE, Tag.DATE_YEAR, Tag.TITLE]):
        return False
    if draft.meanings[column].owner or draft.with_tags([Tag.COMPANY]):
        return False
    if draft.with_parts(Part.WEBSITE) and name_lists.share_of_people(values) < 0.1:
        return True
    return name_lists.are_unlike_people(values)


def drop_repeated_columns(draft: Draft) -> None:
    """Leave out each column such as a full name that stands beside its parts."""
    for column in draft.with_tags(NAME_TAGS):
        has_other_names = len(draft.with_tags(NAME_TAGS)) > 1
        if has_other_names and has_share(shapes.is_household, draft.sample.values[column], 0.6):
            draft.leave_out(column, "It names the household.")

    if draft.with_tags(ADDRESS_TAGS) == draft.with_parts(
        Part.FLAT, Part.HOUSE_NUMBER, Part.HOUSE_LETTER
    ):
        # With no street or town, a "Unit" is more likely one of measure.
        for column in draft.with_tags(ADDRESS_TAGS):
            draft.forget(column)

    for column in draft.with_parts(Part.COUNTY):
        if _is_american_county(draft, column):
            draft.assign(column, Meaning(Part.TRAIT, draft.meanings[column].owner, kind="County"))

    for column in draft.with_tags([Tag.NAME]):
        _drop_sparse_parts(draft, column)
    for column in draft.with_parts(Part.MIDDLE):
        if _are_whole_names(draft, column) and _siblings(draft, column, Part.NAME):
            draft.leave_out(column, "It holds whole names, and not middle ones.")

    # Of two columns that say the same, the later is met first, and goes.
    for column in reversed(draft.meanings):
        if _is_repeat(draft, column):
            draft.leave_out(column, _REPEAT)


def _drop_sparse_parts(draft: Draft, whole: str) -> None:
    """Leave out the parts of a whole name, if many rows have only the whole."""
    sample = draft.sample
    halves = _siblings(draft, whole, Part.FIRST, *_SURNAMES)
    repeated = [half for half in halves if sample.containment(half, whole) > _SAME_NAME]
    if not repeated:
        return
    parts = _siblings(draft, whole, Part.FIRST, Part.MIDDLE, Part.PARTICLE, Part.SUFFIX, *_SURNAMES)
    is_whole_full = sample.fill(whole) >= 0.98 * max(map(sample.fill, parts))
    is_sparse = min(map(sample.fill, halves[:2])) < 0.9 * sample.fill(whole)
    if is_sparse and is_whole_full:
        for column in parts:
            draft.leave_out(column, _REPEAT)


def _is_repeat(draft: Draft, column: str) -> bool:
    meaning = draft.meanings[column]
    if meaning.tag is Tag.NAME:
        has_forenames = bool(_siblings(draft, column, Part.FIRST, Part.INITIALS))
        return has_forenames and _contains_part(draft, column, *_SURNAMES, least=_SAME_NAME)
    if meaning.part in _LINES:
        return _repeats_address(draft, column) or _repeats_earlier_line(draft, column)
    if meaning.tag is Tag.TITLE:
        return _is_spare_title(draft, column)
    if meaning.part in (Part.FIRST, Part.LAST, Part.TOWN, Part.PROVINCE, Part.COUNTRY):
        return _has_earlier_twin(draft, column)
    if meaning.tag is Tag.POSTCODE and meaning.number == "4":
        # "Zip+4" goes with its ZIP, unless it is the fourth of several postcodes.
        numbers = {draft.meanings[other].number for other in draft.with_tags([Tag.POSTCODE])}
        return len(numbers) > 1 and "3" not in numbers
    if meaning.part is Part.INITIALS:
        fills = map(draft.sample.fill, _siblings(draft, column, Part.FIRST))
        return any(fill >= 0.5 * draft.sample.fill(column) for fill in fills)
    return False


def _is_american_county(draft: Draft, column: str) -> bool:
    """Return whether a county stands beside a state, and so is no part of the address."""
    states = _siblings(draft, column, Part.PROVINCE, Part.REGION)
    if not draft.meanings[column].owner:
        states += draft.with_parts(Part.PROVINCE)
    return any(has_share(shapes.is_state, draft.sample.values[name], 0.5) for name in states)


def _twins(draft: Draft, column: str) -> list[str]:
    """Return the other columns that have just the same meaning."""
    meanings = draft.meanings
    meaning: Meaning = meanings[column]
    return [other for other in meanings if other != column and meanings[other] == meaning]


def _is_spare_title(draft: Draft, column: str) -> bool:
    """Return whether a column is one of two titles, and not the one that is called Title."""
    twins = _twins(draft, column)
    return any(column.casefold() != "title" or twin.casefold() == "title" for twin in twins)


def _has_earlier_twin(draft: Draft, column: str) -> bool:
    """Return whether an earlier column gives the same part, as "State" and "State Code" do."""
    sample = draft.sample
    for twin in _twins(draft, column):
        is_earlier = sample.columns.index(twin) < sample.columns.index(column)
        if not is_earlier or sample.fill(twin) < 0.9 * sample.fill(column):
            continue
        is_coded = draft.meanings[column].part in (Part.PROVINCE, Part.COUNTRY)
        if (is_coded and not is_nameless(column)) or sample.containment(twin, column) > 0.8:
            return True
    return False


def _repeats_address(draft: Draft, column: str) -> bool:
    """Return whether a line holds the street and the postcode or house number of other columns."""
    if not draft.sample.values[column] or not _contains_part(draft, column, *_LINES):
        return False
    return _contains_part(draft, column, Part.POSTCODE) or _contains_part(
        draft, column, Part.HOUSE_NUMBER
    )


def _repeats_earlier_line(draft: Draft, column: str) -> bool:
    """Return whether a line is inside an earlier one in nearly every row, and mostly all of it."""
    sample = draft.sample
    for line in _siblings(draft, column, *_LINES):
        is_earlier = sample.columns.index(line) < sample.columns.index(column)
        if is_earlier and sample.fill(line) >= sample.fill(column) > 0.5:
            is_inside = sample.containment(column, line) > 0.95
            if is_inside and sample.containment(line, column) > 0.5:
                return True
    return False


def _contains_part(draft: Draft, column: str, *parts: Part, least: float = 0.9) -> bool:
    """Return whether nearly every value of a column contains its row's value of the given part."""
    sample = draft.sample
    siblings = _siblings(draft, column, *parts)
    if not sample.values[column]:
        return bool(siblings)
    for sibling in siblings:
        coverage = len(sample.pairs(sibling, column)) / len(sample.values[column])
        if coverage * sample.containment(sibling, column) > least:
            return True
    return False
