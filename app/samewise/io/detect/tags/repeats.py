"""Leaves out the columns that only say again what other columns say."""

from __future__ import annotations

from dataclasses import replace

from samewise.core.tags import Tag
from samewise.io.detect.tags import shapes
from samewise.io.detect.tags.headers import Meaning, Part
from samewise.io.detect.tags.samples import Samples
from samewise.io.detect.tags.shapes import share


def drop_repeated_columns(meanings: dict[str, Meaning], samples: Samples) -> None:
    """Remove from `meanings` each column such as a full name that stands beside its parts.

    A "Name" of single words beside a surname is no repeat, and becomes the forenames.
    """
    for column, meaning in list(meanings.items()):
        owners_parts = {other.part for other in meanings.values() if other.owner == meaning.owner}
        lacks_forenames = Part.LAST in owners_parts and Part.FIRST not in owners_parts
        if meaning.tag is Tag.NAME and lacks_forenames and _are_single_words(samples[column]):
            meanings[column] = replace(meaning, tag=Tag.FORENAMES, part=Part.FIRST)
        elif _is_repeat(column, owners_parts, meanings, samples):
            del meanings[column]


def _are_single_words(values: list[str]) -> bool:
    return share(lambda value: " " in value, values) < 0.5


def _is_repeat(
    column: str, owners_parts: set[str], meanings: dict[str, Meaning], samples: Samples
) -> bool:
    meaning = meanings[column]
    if meaning.tag is Tag.NAME:
        has_both_parts = Part.FIRST in owners_parts and Part.LAST in owners_parts
        return has_both_parts and _contains_part(column, Part.LAST, meanings, samples)
    if meaning.part is Part.ADDRESS:
        return (
            bool(samples[column])
            and _contains_part(column, Part.ADDRESS, meanings, samples)
            and _contains_part(column, Part.POSTCODE, meanings, samples)
        )
    if meaning.tag is Tag.TITLE:
        return list(meanings.values()).count(meaning) > 1
    if meaning.tag is Tag.POSTCODE and meaning.number == "4":
        # "Zip+4" goes with its ZIP, unless it is the fourth of several postcodes.
        numbers = {other.number for other in meanings.values() if other.tag is Tag.POSTCODE}
        return len(numbers) > 1 and "3" not in numbers
    return meaning.part is Part.INITIALS and Part.FIRST in owners_parts


def _contains_part(column: str, part: Part, meanings: dict[str, Meaning], samples: Samples) -> bool:
    """Return whether a column is empty, or its values contain those of its owner's given part."""
    values = samples[column]
    if not values:
        return True

    part_values = []
    for other_column, other in meanings.items():
        if other_column != column and other.part is part and other.owner == meanings[column].owner:
            part_values += samples[other_column]
    if part is Part.ADDRESS:
        part_values = list(filter(shapes.is_street, part_values))
    pieces = {value.casefold() for value in part_values}

    def contains_a_piece(value: str) -> bool:
        folded = value.casefold()
        return any(piece in folded for piece in pieces)

    return share(contains_a_piece, values) > 0.95
