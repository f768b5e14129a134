"""Sexes, websites, identifiers and dates in parts."""

import numpy as np
import pytest

from making import records
from samewise.core.progress import Progress
from samewise.matching.copies import fingerprints
from samewise.standardise.elements import ColumnName
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.pipeline import element_table, standardise
from samewise.standardise.vocabulary import Element, Modifier


def values(tags, rows, element, modifier=Modifier.DEFAULT, learned=None):
    elements, _ = standardise(records(tags, rows), "GBR", Lexicon(), learned)
    return elements.column(element, modifier).to_list()


@pytest.mark.parametrize(
    "column",
    [
        "M F U",
        "male Female unknown",
        "Herr Frau divers",
        "m w d",
        "H F X",
        "H M ?",
        "M V O",
        "1 2 0",
        "1.0 2.0 9",
        "U D N/A",
        "F N -",
        "männlich weiblich -",
        "муж. жен. -",
        "男 女 不明",
    ],
)
def test_sexes_are_read_by_the_codes_of_their_column(column):
    assert values("SEX", column.split(), Element.SEX) == ["M", "F", ""]


@pytest.mark.parametrize("codes", ["V M", "M V", "0 1", "1 0", "2 1"])
def test_names_settle_codes_that_are_used_both_ways(codes):
    male, female = codes.split()
    rows = [f"Mr John Platt | {male}", f"Mrs Mary Platt | {female}"]
    assert values("NAME SEX", rows, Element.SEX) == ["M", "F"]


def test_a_later_record_is_read_by_the_saved_codes():
    _, learned = standardise(records("SEX", ["H", "M"]), "GBR", Lexicon())
    saved = Learned.from_bytes(learned.to_bytes())
    assert values("SEX", ["M"], Element.SEX, learned=saved) == ["F"]


def test_gender_is_the_stated_sex_or_else_that_of_the_title():
    rows = ["Dr Jo Platt | F", "Mr Jo Platt | U", "Jo Platt |"]
    assert values("NAME SEX", rows, Element.GENDER) == ["F", "M", ""]


@pytest.mark.parametrize(
    ("cell", "website", "host"),
    [
        ("https://www.Acme.co.uk/", "ACME.CO.UK", "ACME.CO.UK"),
        ("http//acme.com:80/index.html#top", "ACME.COM", "ACME.COM"),
        ("acme.com/leeds/?utm_source=x&gclid=1", "ACME.COM/LEEDS", "ACME.COM"),
        ("acme.com/shop?id=4&utm_medium=a", "ACME.COM/SHOP?ID=4", "ACME.COM"),
        ("see www.acme.com; www.other.com", "ACME.COM", "ACME.COM"),
        ("https://en-gb.facebook.com/Acme/about/", "FACEBOOK.COM/ACME/ABOUT", "FACEBOOK.COM/ACME"),
        ("m.facebook.com/profile.php?id=7", *["FACEBOOK.COM/PROFILE.PHP?ID=7"] * 2),
        ("acme.tumblr.com", "ACME.TUMBLR.COM", "ACME.TUMBLR.COM"),
        ("https://www.facebook.com/", "", ""),
        ("jo.platt@acme.com", "", ""),
        ("http://", "", ""),
        ("n/a", "", ""),
    ],
)
def test_websites(cell, website, host):
    assert values("WEBSITE", [cell], Element.WEBSITE) == [website]
    assert values("WEBSITE", [cell], Element.WEBSITE_HOST) == [host]


@pytest.mark.parametrize(
    "cells",
    [
        ["023-45-6781", "023456781", "23456781", "23456781.0"],
        ["GB 432 1098 76", "432109876"],
        ["00000167434", "IT00000167434", "167434"],
        ["IE 6388047V", "6388047V"],
        ["CHE-101.234.567", "CHE-101.234.567 MWST", "101234567"],
        ["jk 10.22.33/a", "JK102233A"],
    ],
)
def test_spellings_of_an_identifier_agree(cells):
    (standard,) = set(values("IDENTIFIER", cells, Element.IDENTIFIER, Modifier.STANDARD_SPELLING))
    assert standard


@pytest.mark.parametrize(
    "cell",
    ["000-00-0000", "123-45-6789", "999999999", "XXX-XX-1234", "***-**-1234", "4.3E+11", "pending"],
)
def test_placeholder_identifiers_are_blank(cell):
    assert values("IDENTIFIER", [cell], Element.IDENTIFIER) == [""]


def test_an_identifier_that_many_people_share_is_blank():
    surnames = "Platt Jones Patel Khan Evans Wood Hall Green Clark Lewis"
    rows = [f"Jo {surname} | 555-01-2345" for surname in surnames.split()]
    assert set(values("NAME IDENTIFIER", rows, Element.IDENTIFIER)) == {""}


@pytest.mark.parametrize(
    ("row", "date"),
    [
        ("3 | 5 | 1980", "1980-05-03"),
        ("3.0 | März | 80", "1980-03-03"),
        (" | 5 | 1980", "1980-05"),
        ("3 | 99 | 1980", "1980"),
        ("3 | 5 | ", ""),
        ("1 | 1 | 1900", ""),
    ],
)
def test_a_date_in_three_columns(row, date):
    assert values("DATE_DAY DATE_MONTH DATE_YEAR", [row], Element.DATE) == [date]


def test_partial_and_foreign_dates():
    cells = ["1980", "1980.0", "05/1980", "3 de mayo de 1980", "1er août 1980"]
    expected = ["1980", "1980", "1980-05", "1980-05-03", "1980-08-01"]
    assert values("DATE", cells, Element.DATE) == expected


def test_a_year_that_many_people_share_is_no_placeholder():
    rows = [f"Jo {first}{second}ley | 1980" for first in "BCDF" for second in "aeiou"]
    assert values("NAME DATE", [*rows, "Jo Platt | 1900"], Element.DATE) == ["1980"] * 20 + [""]


def test_the_table_of_elements_has_every_value_of_a_cell():
    rows = ["a@x.org; B <b@y.org> | 0113 496 0111 / 0113 496 0222", "c@z.org | 0113 496 0333 x12"]
    elements, _ = standardise(records("EMAIL PHONE", rows), "GBR", Lexicon())
    table = element_table(elements).to_pydict()
    assert (table["EMAIL"], table["EMAIL_2"]) == (["A@X.ORG", "C@Z.ORG"], ["B@Y.ORG", ""])
    assert table["PHONE_2"] == ["01134960222", ""]


def test_a_fingerprint_is_the_same_whether_or_not_its_details_were_encoded():
    rows = ["Ann@Orrell.org | 0113 496 0321", "noemail@none.com | ", " | 07700 900321"]
    elements, _ = standardise(records("EMAIL PHONE", rows), "GBR", Lexicon(), None)
    assert elements.unencoded(ColumnName(Element.EMAIL))
    from_texts = fingerprints(elements, Progress())
    encoded = elements.take(np.arange(len(rows)))
    assert from_texts.tolist() == fingerprints(encoded, Progress()).tolist()
