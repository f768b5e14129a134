"""Guessing the tags and the kind of record of whole files, with and without their headers."""

import random
from pathlib import Path

import pytest

from invented_files import LANGUAGES, invented_source
from samewise.core.records import Source
from samewise.io.detect.tags import Confidence, guess_columns, guess_tags, record_kind
from samewise.io.files import read_file


def read_layouts():
    """Yield each layout's language, kind of record, and columns as (header, kind of value, tag)."""
    text = Path(__file__).with_name("layouts.txt").read_text(encoding="utf-8")
    for block in text.split("\n== ")[1:]:
        title, *lines = block.strip().splitlines()
        name, language, kind = title.split(" / ")
        columns = []
        for entry in "; ".join(lines).split("; "):
            header, description = entry.split(" ~")
            values, _, tag = description.partition(" ")
            columns.append((header, values, tag))
        yield pytest.param(language, kind, columns, id=name)


def tags_by_column(source):
    return {tagged.column: str(tagged).rsplit("=")[-1] for tagged in guess_tags(source)}


def tags_without_headers(language, kinds):
    headers = [f"Column {number + 1}" for number in range(len(kinds))]
    tags = tags_by_column(invented_source(language, headers, kinds))
    return [tags.get(header, "-") for header in headers]


@pytest.mark.parametrize(("language", "kind", "columns"), list(read_layouts()))
def test_a_layout_gets_its_tags_and_its_kind(language, kind, columns):
    headers, kinds, _ = zip(*columns, strict=True)
    source = invented_source(language, headers, kinds)
    assert tags_by_column(source) == {header: tag for header, _, tag in columns if tag}
    assert record_kind(source.tagged(guess_tags(source))) == kind
    assert not [guess.column for guess in guess_columns(source) if guess.needed_as]


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("kinds", "tags"),
    [
        (
            "id first last line postcode town email birth recent amount",
            "UNIQUE_ID FORENAMES SURNAME ADDRESS POSTCODE LOCALITY EMAIL DATE - -",
        ),
        (
            "last first sex street house town postcode phone",
            "SURNAME FORENAMES SEX ADDRESS ADDRESS LOCALITY POSTCODE PHONE",
        ),
        ("staff firm line town site", "- COMPANY ADDRESS LOCALITY WEBSITE"),
        ("reversed whole staff flag", "NAME ADDRESS - -"),
    ],
)
def test_values_alone_are_enough(language, kinds, tags):
    assert tags_without_headers(language, kinds.split()) == tags.split()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("seed", range(4))
def test_columns_in_any_order_are_found_without_headers(language, seed):
    expected = {
        "first": "FORENAMES",
        "last": "SURNAME",
        "line": "ADDRESS",
        "town": "LOCALITY",
        "postcode": "POSTCODE",
        "email": "EMAIL",
        "birth": "DATE",
    }
    kinds = random.Random(seed).sample(list(expected), len(expected))
    assert dict(zip(kinds, tags_without_headers(language, kinds), strict=True)) == expected


@pytest.mark.parametrize(
    ("values", "tag"),
    [
        (["518-44-2071", "603-19-8852"], "IDENTIFIER:SSN"),
        (["943 476 5919", "401 023 2137", "987 654 3210", "450 557 7104"], "IDENTIFIER:NHS"),
        (["AB 12 34 56 C", "JG103759A"], "IDENTIFIER:National Insurance"),
        (["12345678Z", "00000000T", "11111111H", "22222222J"], "IDENTIFIER:National ID"),
        (["NL123456789B01", "DE123456789"], "IDENTIFIER:VAT"),
        (["4111 1111 1111 1111", "5500-0000-0000-0004"], None),
        (["208 342 7719", "775 329 4081", "309 674 2210", "813 839 6652"], "PHONE"),
    ],
)
def test_official_numbers_and_cards_are_not_phones(values, tag):
    source = Source.of_rows("list", ["Name", "Column 2"], [["Ann Lee", cell] for cell in values])
    assert tags_by_column(source).get("Column 2") == tag


def test_confidence_follows_how_much_agrees():
    source = invented_source("en", ["Email", "X1", "X2", "X3"], ["email", "name", "birth", "flag"])
    email, name, birth, _ = guess_columns(source)
    assert (email.confidence, name.confidence) == (Confidence.SURE, Confidence.LIKELY)
    assert birth.is_doubtful
    assert birth.reason == "Its dates are old enough for births."


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_first_row_of_data_is_not_taken_for_a_header(language, tmp_path):
    kinds = ["last", "first", "line", "town"]
    rows = invented_source(language, kinds, kinds).table.to_pylist()
    path = tmp_path / "bare.csv"
    path.write_text("\n".join(";".join(row.values()) for row in rows), encoding="utf-8")
    assert len(read_file(path)) == len(rows)


def test_names_in_another_script_are_people_though_their_forenames_repeat():
    forenames = ["Александр", "Мария", "Дмитрий", "Ольга", "Сергей"]
    surnames = ["Коваленко", "Шевченко", "Бондарь", "Ткач", "Мельник"]
    rows = [[f"{forename} {surname}"] for forename in forenames for surname in surnames]
    assert tags_by_column(Source.of_rows("list", ["Name"], rows)) == {"Name": "NAME"}
