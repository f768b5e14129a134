"""Sums follow each source's decimal mark, and name what they cannot add."""

import random
from decimal import Decimal

import pytest

from exporting import BY_KEY, exporter, source
from samewise.export.spec import Export, ExportKind, Pick, Rule


def summed(*sources):
    """Each source is its amounts in the cluster, then those elsewhere in its column."""
    made = []
    for place, (own, others) in enumerate(sources):
        rows = [f"a | {amount}" for amount in own] + [
            f"b{place}x{n} | {amount}" for n, amount in enumerate(others)
        ]
        made.append(source(f"s{place}", "k=GENERIC_STRING | Spend", *rows))
    export = Export(ExportKind.GOLDEN, keep=Rule(Pick.FIRST), rules={"Spend": Rule(Pick.SUM)})
    tables = exporter(*made, settings=BY_KEY).tables(export)
    return tables.sheets["Golden records"]["Spend"][0].as_py(), " ".join(tables.notes)


@pytest.mark.parametrize(
    ("own", "others", "total"),
    [
        (["1.234", "10"], ["5,50"], "1244"),
        (["1.234", "10"], ["5.50"], "11.234"),
        (["1,234", "10"], ["5,50"], "11,234"),
        (["1,234", "10"], ["5.50"], "1244"),
        (["1.234,56", "1 234,56", "1\u202f000"], [], "3469,12"),
        (["1.000 €", "(250,00 €)"], [], "750,00 €"),
        (["£(20.00)", "GBP 1,020.50"], [], "£1000.50"),
        (["£1,200", "£300"], [], "£1500"),
        (["CHF 1'200.50", "CHF 10.-"], [], "CHF 1210.50"),
        (["1,00,000.50", "25-"], [], "99975.50"),
        (["1.125", "2.250"], [], "3.375"),
        (["1e-7", "2"], [], "2.0000001"),
        (["9999", "999", "N/A"], [], "10998"),
    ],
)
def test_a_sum_follows_its_columns_decimal_mark(own, others, total):
    assert summed((own, others)) == (total, "")


def test_each_source_has_its_own_mark():
    assert summed((["1.500"], ["2,50"]), (["1.500"], ["2.50"])) == ("1501,500", "")


@pytest.mark.parametrize(
    ("own", "value", "words"),
    [
        (["5", "five"], "5; five", "could not be read"),
        (["5", "(7"], "5; (7", "could not be read"),
        (["5", "4.477E+11"], "5; 4.477E+11", "could not be read"),
        (["£5", "$6"], "£5; $6", "another currency"),
        (["5", "1.234"], "5; 1.234", "thousands or decimals"),
        (["5", "1,234"], "1239", "counted as thousands"),
    ],
)
def test_a_doubtful_amount_is_named_with_its_column_and_row(own, value, words):
    total, notes = summed((own, []))
    assert total == value
    assert words in notes
    assert '"Spend"' in notes
    assert f'"{own[1]}" in row 2 of s0' in notes


@pytest.mark.parametrize(
    ("group", "mark"), [(",", "."), (".", ","), (" ", ","), ("'", "."), ("", ",")]
)
def test_random_amounts_add_up_in_every_style(group, mark):
    chance = random.Random(1)
    numbers = [
        Decimal(chance.randrange(-(10**7), 10**7)).scaleb(-chance.choice([0, 2, 3]))
        for _ in range(60)
    ]
    numbers += [
        Decimal(chance.randrange(1000, 99999)).scaleb(-chance.choice([0, 3])) for _ in range(20)
    ]
    texts = [f"{number:,}".translate({ord(","): group, ord("."): mark}) for number in numbers]
    assert summed((texts, [])) == (str(sum(numbers)).replace(".", mark), "")
