"""Columns whose values are plain are used, or reported, under headers that no list has."""

from datetime import date

import pytest

from samewise.core.records import Source
from samewise.io.detect.tags import guess_columns, guess_tags, record_kind

PEOPLE = ["Isabela Costa Lima", "Gabriela Costa Lima", "Pedro Alves Gomes"]
MOTHERS = ["Ana Rodrigues Costa", "Ana Rodrigues Costa", "Marcia Alves"]
FIRMS = ["Nordvik Pumps AB", "Lombardi Valvole Srl", "Brandli Maschinenbau GmbH"]
BIRTHS = ["14/07/1950", "23/01/1988", "02/11/1971"]
CHILDRENS_BIRTHS = [f"15/01/{date.today().year - age}" for age in (4, 9, 12)]


def source_of(columns):
    return Source.of_rows("list", list(columns), list(zip(*columns.values(), strict=True)))


def tags_of(columns):
    return {tag.column: str(tag).rsplit("=")[-1] for tag in guess_tags(source_of(columns))}


def guess_for(column, columns):
    return next(guess for guess in guess_columns(source_of(columns)) if guess.column == column)


@pytest.mark.parametrize("relative", ["Nome da Mãe", "Father's Name", "Next of Kin Name"])
@pytest.mark.parametrize("header", ["Paciente", "Utente", "Camper"])
def test_a_relative_is_not_the_rows_own_person(header, relative):
    for columns in ({header: PEOPLE, relative: MOTHERS}, {relative: MOTHERS, header: PEOPLE}):
        tags = tags_of(columns)
        assert tags[header] == "NAME"
        assert tags[relative].startswith("NAME:")


def test_unknown_names_are_found_by_the_surname_of_a_relative():
    children = ["Tevuk Orsangi", "Malbeth Quorin", "Sivrane Dholpa"]
    fathers = ["Brannik Orsangi", "Ulvar Quorin", "Kestum Dholpa"]
    assert tags_of({"Father Name": fathers, "Murid": children})["Murid"] == "NAME"


def test_unused_names_beside_a_relative_stop_the_run():
    guess = guess_for("Booking Subject", {"Booking Subject": PEOPLE, "Mother Name": MOTHERS})
    assert guess.needed_as == "NAME"


@pytest.mark.parametrize("person", ["Ansprechpartner", "Name"])
def test_firms_beside_a_person_are_the_company(person):
    source = source_of({"Standhalter": FIRMS, person: PEOPLE})
    assert tags_of({"Standhalter": FIRMS, person: PEOPLE})["Standhalter"] == "COMPANY"
    assert record_kind(source.tagged(guess_tags(source))) == "organisations"


@pytest.mark.parametrize("header", ["F. Nac.", "Tgl Lahir", "Date"])
def test_old_dates_are_births(header):
    assert tags_of({"Name": PEOPLE, header: BIRTHS})[header] == "DATE"


@pytest.mark.parametrize("header", ["Member Since", "Date of Death", "Order Date", "Spouse Date"])
def test_the_dates_of_events_are_not_births(header):
    guess = guess_for(header, {"Name": PEOPLE, header: BIRTHS})
    assert (guess.tagged, guess.is_doubtful) == (None, False)


@pytest.mark.parametrize("dates", [CHILDRENS_BIRTHS, ["14/07/50", "23/01/88", "02/11/71"]])
def test_dates_that_could_be_births_are_reported(dates):
    guess = guess_for("Tgl Lahir", {"Name": PEOPLE, "Tgl Lahir": dates})
    assert guess.is_doubtful
    assert "tag it DATE" in guess.reason


def test_a_short_header_is_enough_for_the_births_of_children():
    assert tags_of({"Nome": PEOPLE, "Dt Nasc": CHILDRENS_BIRTHS})["Dt Nasc"] == "DATE"


@pytest.mark.parametrize("header", ["UID", "Kennzahl", "Tax Status"])
def test_official_numbers_are_identifiers(header):
    numbers = ["CHE-101.234.567", "CHE-101.234.567 MWST", "CHE-109.876.111"]
    assert tags_of({"Firma": FIRMS, header: numbers})[header] == "IDENTIFIER:UID"


def test_brazilian_numbers_are_known_by_their_check_digits():
    numbers = ["11144477735", "123.456.789-09", "52998224725", "39053344705"]
    columns = {"Nome": [*PEOPLE, "Ana Lima"], "Doc": numbers}
    assert tags_of(columns)["Doc"] == "IDENTIFIER:National ID"


def test_compound_forenames_beside_surnames_are_forenames():
    columns = {"Nombre": ["María del Carmen", "Mª Carmen"], "Apellidos": ["García Olmedo"] * 2}
    assert tags_of(columns)["Nombre"] == "FORENAMES"


def test_a_header_that_the_values_contradict_is_explained():
    guess = guess_for("Parishioner / Business", {"Parishioner / Business": PEOPLE})
    assert "suggests COMPANY" in guess.reason
    assert "tag it COMPANY" in guess.reason
