"""The columns of a name or an address are read in their usual order, whatever the file's is."""

import pyarrow as pa
import pytest

from samewise.core.tags import Tag
from samewise.standardise.column_order import Column, in_reading_order


@pytest.mark.parametrize(
    ("tag", "cells", "expected"),
    [
        (Tag.FORENAMES, {"Middle name": "Mary", "First name": "Alice"}, ["Alice", "Mary"]),
        (Tag.SURNAME, {"Achternaam": "Berg", "Tussenvoegsel": "van den"}, ["van den", "Berg"]),
        (
            Tag.ADDRESS,
            {"House No": "4", "Flat": "2", "Street": "Mill Lane"},
            ["flat 2", "4", "Mill Lane"],
        ),
        (Tag.ADDRESS, {"Street": "Mill Lane", "House Number": "4"}, ["4", "Mill Lane"]),
        (Tag.ADDRESS, {"Straat": "Dijk", "Huisnummer": "3", "Toevoeging": "A"}, ["Dijk 3 A"]),
        (Tag.ADDRESS, {"Straße": "Am Anger", "Nr.": "3"}, ["Am Anger 3"]),
        (Tag.ADDRESS, {"Address": "8 Elm St", "Unit": "Rear"}, ["8 Elm St", "Rear"]),
        (Tag.ADDRESS, {"B": "Rose Cottage", "A": "Mill Lane"}, ["Rose Cottage", "Mill Lane"]),
    ],
)
def test_reading_order(tag, cells, expected):
    columns = [Column(header, pa.array([cell])) for header, cell in cells.items()]
    assert [lines[0].as_py() for lines in in_reading_order(tag, columns)] == expected
