"""Telling the people, and the addresses, of one merged group apart."""

import numpy as np
import pytest

from exporting import keyed
from samewise.export.spec import Export


def merged(header, rows):
    return keyed(header, *rows).merge(Export()).labels_around(np.arange(len(rows)))


@pytest.mark.parametrize(
    ("rows", "people"),
    [
        (
            ["John Smith||", "Jhon Smith||", "JOHN SMIHT||", "Mr J Smith||", "Mr Smith||"],
            [0, 0, 0, 0, 0],
        ),
        (["William Hale||", "Bill Hale||", "Mary Hale||", "Mark Hale||"], [0, 0, 2, 3]),
        (["John Smith||", "Jane Smith||", "J Smith||"], [0, 1, 2]),
        (["John Smith||", "Jane Smith||", "Mrs J Smith||"], [0, 1, 1]),
        (["Krisdy Ray||", "Kristy Ray||"], [0, 0]),
        (["Isaac Ray||", "Iwaac Ray||", "Isaak Ray||", "Isacc Ray||"], [0, 0, 0, 0]),
        (["Anjali Rao|raos@mail.example|", "Anjana Rao|raos@mail.example|"], [0, 1]),
        (["Ottavio Neri||", "Ottavia Neri||"], [0, 1]),
        (["Mr Smith||", "Mrs Smith||"], [0, 1]),
        (["Mr Sam Lee||", "Mrs Sam Lee||"], [0, 1]),
        (["Paul Ray||", "Paula Ray||"], [0, 1]),
        (["John A Ray||", "John B Ray||"], [0, 1]),
        (["Al Ray Jr||", "Al Ray Sr||"], [0, 1]),
        (["Tom Ray||2/3/1950", "Tom Ray||9/8/1981", "Tom Ray||"], [0, 1, 2]),
        (["Tom Ray||2/3/1950", "Tom Ray||3/2/1950", "Tom Ray||"], [0, 0, 0]),
        (["Tom Ray|rays@mail.example|", "Sue Ray|rays@mail.example|"], [0, 1]),
        (["Tom Ray||2/3/2001", "Tim Ray||2/3/2001"], [0, 1]),
        (["Jane Ray|j@mail.example|", "Jane Fox|j@mail.example|", "Jane Fox||"], [0, 0, 0]),
        (["Jane Ray||", "Jane Fox||"], [0, 1]),
        (["Mr & Mrs John & Sue Fox||", "John Fox||"], [0, 1]),
        (["Tom Ray|t@mail.example|", "|t@mail.example|", "|ida@mail.example|2/3/2012"], [0, 0, 2]),
    ],
)
def test_rows_are_one_person_only_where_the_records_show_it(rows, people):
    assert merged("n=NAME | e=EMAIL | d=DATE", rows).people.tolist() == people


def test_a_large_group_is_divided_too():
    rows = [f"{name} Ray | {name}{n}@mail.example" for n in range(60) for name in ("Tom", "Sue")]
    assert merged("n=NAME | e=EMAIL", rows).people.tolist() == [0, 1] * 60


@pytest.mark.parametrize(
    ("rows", "addresses"),
    [
        (["4 Elm Road|Leeds|LS1 4AB", "4 ELM RD||ls14ab", "4 Elm Road|Leeds|"], [0, 0, 0]),
        (
            ["4 Elm Road|Leeds|LS1 4AB", "6 Elm Road|Leeds|LS1 4AB", "Elm Road|Leeds|LS1 4AB"],
            [0, 1, 2],
        ),
        (["Flat 1, 4 Elm Road|Leeds|LS1 4AB", "Flat 2, 4 Elm Road|Leeds|LS1 4AB"], [0, 1]),
        (["4 High Street|Leeds|LS1 4AB", "4 High Street|Bath|BA1 5AL", "||"], [0, 1, 2]),
    ],
)
def test_rows_are_at_one_address_only_where_the_records_show_it(rows, addresses):
    assert merged("a=ADDRESS | t=LOCALITY | p=POSTCODE", rows).addresses.tolist() == addresses
