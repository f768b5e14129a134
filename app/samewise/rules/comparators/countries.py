"""This comparator lets a rule ask what a postcode proves in the records' own country."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.results import Outcome
from samewise.rules.comparators.values import Values
from samewise.standardise.countries.registry import COUNTRIES
from samewise.standardise.vocabulary import Element

POSTCODE_SPANS_TOWNS = Outcome(
    "PostcodeSpansTowns",
    "have postcodes that several towns share",
    "In both countries, as in Australia or France, one postcode may have two High Streets.",
)


def _have_wide_postcodes(values: Values) -> Bools:
    codes = {country.code for country in COUNTRIES if country.postcode_spans_towns}
    return np.array([code in codes for code in values.texts.to_pylist()])


def _both_have_wide_postcodes(values: Values, left: Ints, right: Ints) -> Bools:
    is_wide = values.fact(_have_wide_postcodes)
    return is_wide.take(left) & is_wide.take(right)


COUNTRY_COMPARE = Comparator(
    "CountryCompare",
    "facts about a country",
    "Tests how the records' country uses postcodes. Use it on Country.Derived.",
    own_outcomes={POSTCODE_SPANS_TOWNS: _both_have_wide_postcodes},
    elements=(Element.COUNTRY,),
)
