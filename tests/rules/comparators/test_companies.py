"""Comparing the names of organisations word by word."""

import numpy as np
import pyarrow as pa
import pytest

from samewise.rules.comparators.companies import ACRONYM, COMPANY_COMPARE
from samewise.rules.comparators.values import Values
from samewise.standardise.folding import fold
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.names.companies import plain_companies, standard_companies

WITHIN = "WordsContained WordsIncluded"
SAME = f"SameWords {WITHIN}"
CASES = [
    ("Müller & Söhne GmbH", "Mueller und Soehne", SAME),
    ("Wal-Mart", "Walmart Inc", SAME),
    ("University of Leeds", "Leeds University", SAME),
    ("Larkmoor Fund II, L.P.", "Larkmoor Fund 2", SAME),
    ("1st Baptist Church", "First Baptist Church", SAME),
    ("山田 電機", "株式会社山田電機", SAME),
    ("Oaks Hospital", "Oaks Medical Center", WITHIN),
    ("Wal Mart Supercenter", "Walmart", WITHIN),
    ("Thornby Crickett Club", "Thornby Cricket", "WordsContained"),
    ("Thornby Police Department", "Thornby Police", WITHIN),
    ("Walgreens 4417", "Walgreens", WITHIN),
    ("青空珈琲 渋谷店", "青空珈琲", WITHIN),
    ("ร้านมะลิกาแฟ", "มะลิกาแฟ", WITHIN),
    ("GVMC", "Granite Valley Medical Center", "Acronym"),
    ("G.V. Medical Center", "Granite Valley Medical Center", "Acronym"),
    ("BBC", "British Broadcasting Corporation", "Acronym"),
    ("BOA", "Bank of Arden", "Acronym"),
    ("GVMC", "Granite Hill Medical Center", "DifferentWords"),
    ("Thornby Cricket Club", "Thornby Tennis Club", "DifferentWords"),
    ("ABC Plumbing", "ABD Plumbing", "DifferentWords"),
    ("Thornby North Dental", "Thornby South Dental", "DifferentWords"),
    ("Kansas Horse Society", "Arkansas Horse Society", "DifferentWords"),
    ("Thornby Hospital", "Thornby School", "DifferentWords"),
    ("Ohio Department of Health", "Ohio Department of Labor", "DifferentWords"),
    ("山田歯科", "山田内科", "DifferentWords"),
    ("Larkmoor Fund VII", "Larkmoor Fund VIII", "DifferentWords RelatedBody"),
    ("Larkmoor Fund", "Larkmoor Fund II", f"{WITHIN} RelatedBody"),
    ("Oaks Hospital", "Oaks Hospital Foundation", f"{WITHIN} RelatedBody"),
    ("Oaks Library", "Friends of the Oaks Library", f"{WITHIN} RelatedBody"),
    ("Goetheschule", "Förderverein der Goetheschule e.V.", f"{WITHIN} RelatedBody"),
    ("Arden University", "Arden University Dept of Physics", f"{WITHIN} RelatedBody"),
]


@pytest.mark.parametrize(("first", "second", "expected"), CASES)
def test_outcomes(first, second, expected):
    texts = standard_companies(plain_companies(fold(pa.array(["", first, second]))))
    values = Values(texts, Lexicon())
    # Both orders are tried, and a pair of blanks, whose answer means nothing, stands between.
    left = np.array([1, 0, 2])
    right = np.array([2, 0, 1])
    for place in (0, 2):
        holding = {
            outcome.name
            for outcome in COMPANY_COMPARE.own_outcomes
            if COMPANY_COMPARE.holds(outcome, values, left, right)[place]
        }
        assert holding == set(expected.split())


def test_an_acronym_is_found_among_names_of_one_word_that_start_alike():
    texts = ["", "GVMC", "GRANITE VALLEY MEDICAL CENTRE", "GALE", "GORSE", "GLEN", "GRAY", "GULL"]
    values = Values(pa.array(texts), Lexicon())
    holds = COMPANY_COMPARE.holds(ACRONYM, values, np.array([1, 7]), np.array([2, 2]))
    assert holds.tolist() == [True, False]
