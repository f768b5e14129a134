from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exporting import BY_KEY, cells, exporter, keyed, sheets, source
from samewise.core.errors import SamewiseError
from samewise.export.merged_rows import COMBINED, OPTED_OUT, OVERRIDDEN
from samewise.export.merging.amounts import sums
from samewise.export.merging.overrides import Override
from samewise.export.spec import Export, ExportKind, Pick, Rule


def golden(of, **choices):
    return sheets(of, ExportKind.GOLDEN, **choices)["Golden records"]


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        (Rule(Pick.MOST_COMPLETE), "£1,000.50"),
        (Rule(Pick.MOST_FREQUENT), "£2"),
        (Rule(Pick.NEWEST, "updated"), "£0.10"),
        (Rule(Pick.FIRST), "£2"),
        (Rule(Pick.SUM), "£1004.60"),
        (Rule(Pick.ALL_VALUES), "£2; £1,000.50; £0.10"),
    ],
)
def test_each_rule_picks_its_value_and_never_a_placeholder(rule, expected):
    rows = [
        "not available | 01/01/2026",
        "£2 | 13/01/2020",
        "£1,000.50 | 12/02/2021",
        "£2 | soon",
        "£0.10 | 1/3/2021",
    ]
    assert cells(
        golden(keyed("spend | updated", *rows), rules={"spend": rule}, keep=Rule(Pick.FIRST)),
        "spend",
    ) == [expected]


def test_the_newest_goes_by_the_time_of_day_too():
    of = keyed(
        "v | at",
        "a | 2024-05-01 11:59 AM",
        "b | 2024-05-01 1:05 PM",
        "c | 2024-05-01T12:30:00",
        "d | 9999-12-31",
    )
    assert cells(golden(of, rules={"v": Rule(Pick.NEWEST, "at")}), "v") == ["b"]


@pytest.mark.parametrize(
    ("amounts", "total"),
    [
        (["0.1", "0.2"], "0.3"),
        (["$1,200", "(200.50)"], "$999.50"),
        (["1.234,50 €", "0,50 €"], "1235,00 €"),
        (["-£5", "2"], "-£3"),
        (["12345678901234567890123456789012.5", "1"], "12345678901234567890123456789013.5"),
        (["£5", "$5"], None),
        (["5", "five"], None),
        (["5", "1.2.2020"], None),
        (["5", "."], None),
    ],
)
def test_sums_are_exact_or_not_made(amounts, total):
    assert sums(pa.array(amounts), np.array([0]), np.zeros(2, int), [""]).totals == [total]


def test_amounts_that_cannot_be_added_are_listed():
    assert cells(golden(keyed("v", "£5", "$6"), rules={"v": Rule(Pick.SUM)}), "v") == ["£5; $6"]


def test_an_address_and_a_name_each_come_whole_from_one_record():
    header = "first=FORENAMES | last=SURNAME | line=ADDRESS | town=LOCALITY | code=POSTCODE"
    of = keyed(
        header, "Ann | Lee | The Old Rectory, Long Lane | Whitby |", "A | Lee | 4 Elm Rd | | M1 1AE"
    )
    assert cells(golden(of), "first", "last", "line", "town", "code") == [
        ("Ann", "Lee", "4 Elm Rd", "", "M1 1AE")
    ]
    with pytest.raises(SamewiseError, match="taken whole"):
        golden(of, rules={"town": Rule(Pick.ALL_VALUES)})


@pytest.mark.parametrize(
    ("header", "values", "best"),
    [
        ("v=NAME", ["ANDREW PHILLISP", "ANDREW PHILLIPS", "Andrew Phillips"], "Andrew Phillips"),
        ("v=NAME", ["Andreww Phillips", "ANDREW PHILLIPS", "ANDREW PHILLIPS"], "ANDREW PHILLIPS"),
        ("v=NAME", ["J Smith", "J Smith", "Mr J. Smith", "JOHN SMITH"], "JOHN SMITH"),
        ("v=NAME", ["Rene Roux", "Rene Roux", "René Roux"], "René Roux"),
        ("v=NAME", ["RenÃ© Roux", "RenÃ© Roux", "Rene Roux"], "Rene Roux"),
        ("v=NAME", ["Ren\ufffde Roux", "Ren\ufffde Roux", "Renée Roux"], "Renée Roux"),
        ("v=NAME", ["ann lee", "Ann Lee", "Mrs Ann Lee"], "Mrs Ann Lee"),
        (
            "v=COMPANY",
            ["Acme Tools Ltdd", "ACME TOOLS LTD", "Acme Tools Limited"],
            "Acme Tools Limited",
        ),
        ("v=EMAIL", ["old@b.example", "AL@B.EXAMPLE", "al@b.example"], "al@b.example"),
        ("v=PHONE", ["020 7946 0001", "7700900123", "7700900123", "07700 900123"], "07700 900123"),
        ("v=PHONE", ["4.477E+11", "4.477E+11", "+447700900123"], "+447700900123"),
        ("v=DATE", ["29345", "29345", "04/05/1980"], "04/05/1980"),
        ("v=POSTCODE", ["ls1 4ab", "LS1 4AB"], "LS1 4AB"),
        ("v=ADDRESS", ["9 Old Dock Road", "12 HIGH ST", "12 High Street"], "12 High Street"),
        ("v", ["55", "1234", "1234.0", "001234"], "001234"),
        ("v", ["4.477E+11", "4.477E+11", "447712345678"], "447712345678"),
        ("v", ["Silver", "GOLD", "Gold"], "Gold"),
        ("v", ["SILVER", "Gold"], "SILVER"),
        ("v", ["#REF!", "#REF!", "Gold"], "Gold"),
        ("v", ["Caf?s", "Caf?s", "Cafés"], "Cafés"),
        ("v", ["Gold  Card", "Gold  Card", "Gold Card"], "Gold Card"),
    ],
)
def test_the_commonest_value_wins_in_its_best_written_form(header, values, best):
    assert cells(golden(keyed(header, *values), keep=Rule(Pick.FIRST)), "v") == [best]


def test_placeholders_lose_to_real_values_of_every_kind():
    header = "n=NAME | e=EMAIL | p=PHONE | d=DATE"
    real = ("Al Li", "a@b.example", "020 7946 0001", "2/3/1970")
    of = keyed(
        header, "Unknown Unknown | none@none.com | 0000 000 0000 | 01/01/1900", " | ".join(real)
    )
    assert cells(golden(of, keep=Rule(Pick.FIRST)), "n", "e", "p", "d") == [real]


def test_layouts_line_up_and_names_are_joined_and_split():
    one = source(
        "one",
        "id=UNIQUE_ID | k=GENERIC_STRING | Name=NAME | Tel=PHONE | Mobile=PHONE"
        " | Total Spend | seen",
        "1 | a | Dr. Mary-Jo van der Berg | 020 7946 0001 | | 1 | x",
        "2 | b | O'Brien, Seán | | | 2 |",
        "3 | d | Mr Al Smith-Jones Jr | | | 2 |",
    )
    two = source(
        "two",
        "ref=UNIQUE_ID | key=GENERIC_STRING | t=TITLE | f=FORENAMES | s=SURNAME"
        " | mobile=PHONE | total_spend | when",
        "1 | a | | M | Berg | 07700 900123 | 2 |",
        "2 | c | Ms | Ada | Okafor | | 3 | y",
    )
    rows = golden(
        exporter(one, two, settings=BY_KEY),
        rules={"total_spend": Rule(Pick.SUM)},
        line_up={"when": "seen"},
    )
    assert cells(rows, "id", "Name", "t", "f", "s", "Mobile", "Total Spend", "seen") == [
        (
            "1",
            "Dr. Mary-Jo van der Berg",
            "Dr.",
            "Mary-Jo",
            "van der Berg",
            "07700 900123",
            "3",
            "x",
        ),
        ("2", "O'Brien, Seán", "", "Seán", "O'Brien", "", "2", ""),
        ("3", "Mr Al Smith-Jones Jr", "Mr", "Al", "Smith-Jones Jr", "", "2", ""),
        ("2", "Ms Ada Okafor", "Ms", "Ada", "Okafor", "", "3", "y"),
    ]


def test_a_preferred_source_gives_the_id_and_the_values_that_it_has():
    one = source("one", "id=UNIQUE_ID | k=GENERIC_STRING | a | b", "x | a | long value | b1")
    two = source("two", "id=UNIQUE_ID | k=GENERIC_STRING | a | b", "y | a | v |")
    out = sheets(
        exporter(one, two, settings=BY_KEY), ExportKind.GOLDEN, keep=Rule(Pick.SOURCE, "two")
    )
    assert cells(out["Golden records"], "id", "a", "b", "source", "records_merged") == [
        ("y", "v", "b1", "two", 2)
    ]
    assert cells(out["IDs"], "source", "old_id", "surviving_source", "surviving_id") == [
        ("one", "x", "two", "y"),
        ("two", "y", "two", "y"),
    ]


def test_overrides_come_last_but_for_opt_outs_and_every_origin_is_known():
    of = keyed("id=UNIQUE_ID | a | b | c | Do not mail", "7 | a1 | | 1 | N", "7 | | b2 | 2 | Y")
    typed = [Override.at(of.matched.records, 1, column, "typed") for column in ("a", "Do not mail")]
    of.overrides = (replace(typed[0], value="earlier"), *typed)
    assert set(of.override_rows().values()) == {1}
    export = Export(ExportKind.GOLDEN, rules={"c": Rule(Pick.SUM)}, keep=Rule(Pick.FIRST))
    rows, merged = of.golden_record(export, 1)
    assert rows.tolist() == [0, 1]
    assert merged.table.to_pylist() == [
        {"k": "a", "id": "7", "a": "typed", "b": "b2", "c": "3", "Do not mail": "Y"}
    ]
    assert [merged.origins(name)[0] for name in merged.table.column_names] == [
        0,
        0,
        OVERRIDDEN,
        1,
        COMBINED,
        OPTED_OUT,
    ]


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from("abc"), st.sampled_from(["", "N/A", "1", "22", "3"])),
        min_size=1,
        max_size=9,
    )
)
def test_golden_records_agree_with_a_plain_loop_and_with_the_view_of_one_cluster(rows):
    of = exporter(
        source("s", "k=GENERIC_STRING | w | x | y", *(f"{k}|{v}|{v}|{v}" for k, v in rows)),
        settings=BY_KEY,
    )
    rules = {"w": Rule(Pick.MOST_FREQUENT), "x": Rule(Pick.MOST_COMPLETE), "y": Rule(Pick.SUM)}
    export = Export(ExportKind.GOLDEN, rules=rules, keep=Rule(Pick.FIRST))
    for record in of.tables(export).sheets["Golden records"].to_pylist():
        values = [value for k, value in rows if k == record["k"]]
        if real := [value for value in values if value.isdigit()]:
            assert real.count(record["w"]) == max(map(real.count, real))
            assert len(record["x"]) == max(map(len, real))
            assert record["y"] == str(sum(map(int, real)))
        else:
            assert record["w"] == record["x"] == record["y"] == values[0]
        alone = of.golden_record(export, [k for k, _ in rows].index(record["k"]))[
            1
        ].table.to_pylist()[0]
        assert alone.items() <= record.items()


def test_a_sex_or_a_website_is_voted_on_by_its_meaning():
    rows = ["U | acme.org", "U | acme.org", "F | www.acme.com", "U | acme.com/", "U | ACME.COM"]
    merged = golden(keyed("sex=SEX | site=WEBSITE", *rows))
    assert cells(merged, "sex") == ["F"]
    assert "acme.com" in cells(merged, "site")[0]


def test_the_parts_of_a_date_come_from_one_row():
    header = "day=DATE_DAY | month=DATE_MONTH | year=DATE_YEAR"
    merged = golden(
        keyed(header, "3 | 5 | 1980", "3 | 5 | 1980", "5 | 3 | 1980", "5 | | 1980", "5 | 4 | 1980")
    )
    assert cells(merged, "day") + cells(merged, "month") == ["3", "5"]
