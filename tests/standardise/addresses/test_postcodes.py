"""Splitting postcodes into their two parts."""

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewise.standardise.addresses.postcodes import split_postcodes


def split(values):
    first, second = split_postcodes(pa.array(["cut off", *values], pa.string())[1:])
    first.validate(full=True)
    second.validate(full=True)
    return list(zip(first.to_pylist(), second.to_pylist(), strict=True))


@pytest.mark.parametrize(
    ("spellings", "parts"),
    [
        (["NG1 1AS", "NG11AS"], ("NG1", "1AS")),
        (["EC2A 4RH", "EC2A4RH"], ("EC2A", "4RH")),
        (["M1 1AA", "M11AA"], ("M1", "1AA")),
        (["GL50"], ("GL50", "")),
        (["EC2A"], ("EC2A", "")),
        (["60614-2210", "606142210"], ("60614", "2210")),
        (["60614"], ("60614", "")),
        (["3006"], ("3006", "")),
        (["V8V 2G9", "V8V2G9"], ("V8V", "2G9")),
        (["1015 CJ", "1015CJ"], ("1015", "CJ")),
        ([""], ("", "")),
    ],
)
def test_plain_and_standard_spellings_split_alike(spellings, parts):
    assert split(spellings) == [parts] * len(spellings)


@given(st.lists(st.text("AB019 -é王", max_size=40), max_size=8))
def test_the_parts_hold_the_whole_postcode(values):
    for value, (first, second) in zip(values, split(values), strict=True):
        assert value in (first + second, f"{first} {second}", f"{first}-{second}")
