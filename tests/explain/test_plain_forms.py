"""Which values count as the same, written another way."""

import pytest

from samewise.core.tags import Tag
from samewise.explain.plain_forms import plain_form


@pytest.mark.parametrize(
    ("tag", "first", "second"),
    [
        (Tag.ADDRESS, "3 Quay Lane", "3 QUAY LN"),
        (Tag.ADDRESS, "Apartment 2, 10 North Main Street", "Apt. 2 10 N Main St"),
        (Tag.PREMISE_AND_STREET, "Hauptstraße 5", "Hauptstr. 5"),
        (Tag.ADDRESS, "12 boulevard Carnot", "12 bd Carnot"),
        (Tag.LOCALITY, "Saint Albans", "St. Albans"),
        (Tag.PROVINCE, "New York", "NY"),
        (Tag.POSTCODE, "LS1 4AB", "ls14ab"),
        (Tag.NAME, "José O'Neil", "JOSE ONEIL"),
        (Tag.COMPANY, "Acme Limited", "ACME LTD."),
        (Tag.PHONE, "+44 (0)7700 900220", "07700 900220"),
        (Tag.DATE, "25/04/1980", "1980-04-25"),
    ],
)
def test_one_value_written_in_two_ways(tag, first, second):
    assert plain_form(first, tag) == plain_form(second, tag)


@pytest.mark.parametrize(
    ("tag", "first", "second"),
    [
        (Tag.ADDRESS, "3 Quay Lane", "3 Quay Road"),
        (Tag.ADDRESS, "1/2 High Street", "12 High Street"),
        (Tag.NAME, "Ann Lane", "Ann Ln"),
        (Tag.COMPANY, "Acme Ltd", "Acme PLC"),
        (Tag.PHONE, "212 555 0100", "312 555 0100"),
        (Tag.DATE, "03/04/1980", "1980-04-03"),
        (None, "2.50", "250"),
    ],
)
def test_values_that_may_really_differ(tag, first, second):
    assert plain_form(first, tag) != plain_form(second, tag)
