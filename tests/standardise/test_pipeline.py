"""Standardising whole records."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samewise.core.errors import CancelledError
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.tags import Tag
from samewise.standardise import parsing
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.pipeline import element_table, standardise
from samewise.standardise.vocabulary import Element
from standardising import filled, records_of, source_of, standardised

NAME_WORDS = (
    'Mr Mrs & , Bill Ma van Smith Jr J.R. M.D. "Jo" ( Ltd Søren 王 unknown - O Brien c/o Ms'
)
WORDS = {
    **dict.fromkeys(
        ["NAME", "TITLE", "FORENAMES", "SURNAME", "COMPANY", "GENERIC_STRING"], NAME_WORDS
    ),
    "ADDRESS": "Flat 4 12 , High St Bangor LL57 2AB N/A UK",
    "LOCALITY": "Bangor York n/a",
    "POSTCODE": "LL572AB YO19PZ 2139",
    "COUNTRY": "US Australia France Narnia",
    "EMAIL": "a.b+c@gmail.com none@none.com <x@y.org> @ .",
    "PHONE": "+44 (0) 07712 900318 x2 0000000000 . 00",
    "DATE": "03/04/1980 12/25/80 25/12/1980 1/1/1900 July 10:30",
}
EVERY_TAG = " ".join(tag for tag in Tag)


@st.composite
def tables(draw):
    """Draw some tags, and a few rows of likely words for them."""
    tags = draw(st.lists(st.sampled_from(list(WORDS)), min_size=1, max_size=6))
    cells = [
        st.lists(st.sampled_from(WORDS[tag].split()), max_size=4).map(" ".join) for tag in tags
    ]
    return " ".join(tags), draw(st.lists(st.tuples(*cells), min_size=1, max_size=5))


@settings(max_examples=60)
@given(st.lists(tables(), min_size=1, max_size=2))
def test_a_row_alone_gives_what_it_gave_among_the_others(layouts):
    records = Records(
        tuple(source_of(tags, rows, f"s{n}") for n, (tags, rows) in enumerate(layouts))
    )
    elements, learned = standardise(records, "GBR", Lexicon())
    saved = Learned.from_bytes(learned.to_bytes())
    alone = []
    for source in records.sources:
        for row in range(len(source)):
            one_record = Records((source.take(np.array([row])),))
            row_elements, _ = standardise(one_record, "GBR", Lexicon(), saved)
            alone += filled(row_elements)
    assert alone == filled(elements)


@settings(max_examples=60)
@given(tables(), st.sampled_from(list(WORDS)))
def test_a_blank_column_equals_an_absent_one(table, extra):
    tags, rows = table
    wider = standardised(f"{tags} {extra}", [[*row, ""] for row in rows])
    narrow = standardised(tags, rows)
    for row in wider + narrow:
        row.pop("COUNTRY.DERIVED", None)
    assert wider == narrow


def test_many_rows_in_many_chunks_equal_a_few_in_one(monkeypatch):
    tags = "NAME ADDRESS POSTCODE COUNTRY EMAIL PHONE DATE COMPANY"
    rows = [
        "Mr Bill Smith|12 High St, Bangor|LL57 2AB||a.b@gmail.com|07712 900318|21/07/1968|Acme Ltd",
        "Unknown|\u00a0n/a|-|none|noemail@x.com|0000000000|01/01/1900|",
        "Ma, Tobias| Not  Known|2139|US|no|212 555 0142 x3||?",
    ]
    expected = standardised(tags, rows)
    monkeypatch.setattr(parsing, "ROWS_AT_ONCE", 250)
    assert standardised(tags, rows * 200) == expected * 200


@settings(max_examples=60)
@given(
    st.lists(st.text() | st.text("0123456789/-:.+() ,&\"'@ETJMRAN"), min_size=1, max_size=6),
    st.booleans(),
)
def test_no_text_stops_a_run(texts, one_field):
    tags = "NAME" if one_field else EVERY_TAG
    assert len(standardised(tags, [[text] * len(tags.split()) for text in texts])) == len(texts)


@pytest.mark.parametrize("piece", ["a", "1", "Mr a, ", "(1.@"])
def test_a_megabyte_cell(piece):
    cell = piece * (2**20 // len(piece))
    assert "HASH" in standardised(EVERY_TAG, [[cell] * len(Tag)])[0]


def test_no_rows():
    elements, learned = standardise(records_of(EVERY_TAG, []), "GBR", Lexicon())
    assert element_table(elements, modifiers=True).num_rows == 0
    assert Learned.from_bytes(learned.to_bytes()).placeholders == ()


def test_tags_say_what_is_supplied_and_name_the_table_s_columns():
    elements, _ = standardise(
        records_of("UNIQUE_ID PHONE:Work NAME PHONE", ["1|||"]), "GBR", Lexicon()
    )
    assert elements.supplied[Element.PHONE] == ("Work", "")
    assert elements.supplied[Element.GENDER] == elements.supplied[Element.HASH] == ("",)
    assert Element.POSTCODE not in elements.supplied
    assert element_table(elements).column_names == [
        *(element.name for element in Element),
        "PHONE:Work",
    ]


def test_a_record_s_country_is_its_own_or_else_the_default():
    elements, _ = standardise(
        records_of("COUNTRY", ["United States", "Narnia", ""]), "AUS", Lexicon()
    )
    assert elements.countries.to_list() == ["USA", "AUS", "AUS"]
    assert elements.column(Element.COUNTRY).to_list() == ["USA", "NARNIA", ""]


def test_the_hash_covers_every_tagged_column_but_the_id():
    rows = ["1|Al|Ek|x", "2|AL| ek|X", "3|Al|Ek|y", "4|Ek|Al|x"]
    hashes = [
        row["HASH"] for row in standardised("UNIQUE_ID FORENAMES SURNAME GENERIC_STRING", rows)
    ]
    assert hashes[0] == hashes[1]
    assert len(set(hashes)) == 3


def test_cancel():
    progress = Progress()
    progress.cancel()
    with pytest.raises(CancelledError):
        standardise(records_of("NAME", ["Al Ek"]), "GBR", Lexicon(), progress=progress)
