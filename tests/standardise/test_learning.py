"""What standardising learns from the data: date orders, placeholders and towns."""

import random
from datetime import date, timedelta

import pytest

from samewise.core.errors import SamewiseError
from samewise.core.records import Records
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Lexicon, PlaceholderKind
from samewise.standardise.pipeline import forgetting, standardise
from samewise.standardise.placeholders import Placeholder
from standardising import filled, records_of, source_of, standardised

SHARERS = [f"Ann Name{n}|shop@mail.example|01904 551872|05/05/1955" for n in range(30)]
CONTACT = "NAME EMAIL PHONE DATE"


def learn(tags, rows, lexicon=None):
    return standardise(records_of(tags, rows), "GBR", lexicon or Lexicon())[1]


def test_date_order_is_settled_for_each_column():
    rows = standardised(
        "DATE:A DATE:B DATE:C",
        ["03/04/1980|03/04/1980|03/04/1980", "12/25/1980|25/12/1980|"],
        "USA",
    )
    assert [rows[0][f"DATE:{group}"] for group in "ABC"] == [
        "1980-03-04",
        "1980-04-03",
        "1980-03-04",
    ]


def test_a_new_source_takes_the_order_learned_for_its_group():
    learned = learn("DATE", ["12/25/1980"])
    search = Records((source_of("DATE DATE:Other", ["03/04/1980|03/04/1980"], "search"),))
    row = filled(standardise(search, "GBR", Lexicon(), learned)[0])[0]
    assert (row["DATE"], row["DATE:Other"]) == ("1980-03-04", "1980-04-03")


def test_what_many_different_people_share_is_blank_and_listed():
    assert not {"EMAIL", "PHONE", "DATE"} & standardised(CONTACT, SHARERS)[0].keys()
    assert learn(CONTACT, [*SHARERS, "N/A|||"]).placeholders == (
        Placeholder(PlaceholderKind.DATE, "1955-05-05", 30, shared=True),
        Placeholder(PlaceholderKind.EMAIL, "SHOP@MAIL.EXAMPLE", 30, shared=True),
        Placeholder(PlaceholderKind.PHONE, "+441904551872", 30, shared=True),
        Placeholder(PlaceholderKind.NAME, "N/A", 1),
    )


def test_copies_families_and_switchboards_are_not_placeholders():
    copies = [
        f"Olwen Prydderch{n if n < 40 else ''}|op@mail.example|07712 900318|01/02/1960"
        for n in range(1200)
    ]
    family = [f"Child{n} Larch|home@mail.example|01904 551872|" for n in range(12)]
    assert learn(CONTACT, copies + family).placeholders == ()
    assert (
        learn(
            "NAME COMPANY PHONE", [f"Ann Name{n}|Acme|01904 551872" for n in range(30)]
        ).placeholders
        == ()
    )


def test_a_school_year_s_birthdays_are_not_placeholders():
    rng = random.Random(1)
    rows = [f"Ann Name{n}|{date(2015, 1, 1) + timedelta(rng.randrange(365))}" for n in range(8000)]
    assert learn("NAME DATE", rows).placeholders == ()


def test_the_user_overrules_and_adds_placeholders_in_any_spelling():
    overruled = Lexicon(
        not_placeholders=("01904 551872", "5 May 1955", "01/01/1900", "Null", "none@none.com")
    )
    rows = standardised(CONTACT, [*SHARERS, "Null|none@none.com||1900-01-01"], lexicon=overruled)
    assert (rows[0].get("EMAIL"), rows[0]["PHONE"], rows[0]["DATE"]) == (
        None,
        "01904551872",
        "1955-05-05",
    )
    assert (rows[-1]["SURNAME"], rows[-1]["EMAIL"], rows[-1]["DATE"]) == (
        "NULL",
        "NONE@NONE.COM",
        "1900-01-01",
    )
    added = Lexicon(placeholders=("Walk In", "07712 900318", "2/3/1944"))
    assert standardised(CONTACT, ["walk in||+44 7712 900318|1944-03-02"], lexicon=added)[
        0
    ].keys() == {"HASH"}


def test_a_missing_town_is_the_one_that_most_records_with_its_postcode_give():
    rows = ["Bangor|LL57 2AB", "Bangor|LL572AB", "Abangor|LL57 2AB", "|ll57 2ab", "|YO1 9PZ"]
    towns = [row.get("LOCALITY.DERIVED") for row in standardised("LOCALITY POSTCODE", rows)]
    assert towns == ["BANGOR", "BANGOR", "ABANGOR", "BANGOR", None]
    zips = standardised("LOCALITY POSTCODE", ["Dayton|45402-1234", "|45402"], "USA")
    assert zips[1]["LOCALITY.DERIVED"] == "DAYTON"


def test_learning_survives_saving_and_ignores_row_order():
    tags = f"{CONTACT} LOCALITY POSTCODE"
    rows = [f"{row}|Town{chr(65 + n % 4)}|YO1 {n % 3}PZ" for n, row in enumerate(SHARERS)]
    saved = Learned.from_bytes(learn(tags, rows).to_bytes())
    assert saved.to_bytes() == learn(tags, rows[::-1]).to_bytes()
    row = standardised(tags, ["Al Ek|shop@mail.example||||YO1 0PZ"], learned=saved)[0]
    assert (row["LOCALITY.DERIVED"], row.get("EMAIL")) == ("TOWNA", None)
    assert Learned.from_bytes(Learned().to_bytes()).placeholders == ()
    with pytest.raises(SamewiseError, match="damaged"):
        Learned.from_bytes(saved.to_bytes()[:-40])


def test_forgetting_drops_what_only_the_erased_records_gave():
    tags = f"{CONTACT} LOCALITY POSTCODE"
    erased = [f"{row}|Bangor|LL57 2AB" for row in SHARERS] + ["Al Ek||ask olwen||York|YO1 9PZ"]
    remaining = ["Jo Ek|shop@mail.example|||York|YO1 9PZ"]
    learned = learn(tags, [*erased, *remaining, "Al Ek||||Truro|TR1 2LL"])
    left = forgetting(learned, records_of(tags, remaining), "GBR", Lexicon())
    assert [found.value for found in left.placeholders] == ["SHOP@MAIL.EXAMPLE"]
    assert left.towns.towns.to_list() == ["YORK"]
    assert not any(text in left.to_bytes() for text in (b"BANGOR", b"OLWEN", b"551872"))
