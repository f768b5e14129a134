"""Pairs of names from many languages, each pair at an address of its own."""

import tomllib
from pathlib import Path

import pytest

from making import records
from samewise.jobs.steps import find_duplicates
from samewise.library.presets import load_preset

PAIRS = tomllib.loads(Path(__file__).with_name("name_pairs.toml").read_text(encoding="utf-8"))
TAGS = "NAME TITLE FORENAMES SURNAME ADDRESS"


def row_of(name, house):
    cells = ["", *name.split("|")] if "|" in name else [name, "", "", ""]
    return [*cells, f"{house} Bryn Road, Bangor, LL57 2AB"]


def clusters_of(pairs, preset):
    rows = []
    for house, pair in enumerate(pairs, 1):
        rows += [row_of(name, house) for name in pair.split(" = ")]
    return find_duplicates(records(TAGS, rows), load_preset(f"GBR_{preset}_Default")).clusters


def joined_pairs(pairs, preset):
    ids = clusters_of(pairs, preset).ids
    return [pair for index, pair in enumerate(pairs) if ids[2 * index] == ids[2 * index + 1]]


@pytest.mark.parametrize("preset", ["Individual", "Contact", "Household"])
@pytest.mark.parametrize("kind", PAIRS["one_person"])
def test_one_person(kind, preset):
    pairs = PAIRS["one_person"][kind].splitlines()
    assert joined_pairs(pairs, preset) == pairs


@pytest.mark.parametrize("preset", ["Individual", "Contact"])
@pytest.mark.parametrize("kind", PAIRS["two_people"])
def test_two_people(kind, preset):
    assert joined_pairs(PAIRS["two_people"][kind].splitlines(), preset) == []


@pytest.mark.parametrize("kind", PAIRS["one_household"])
def test_one_household(kind):
    pairs = PAIRS["one_household"][kind].splitlines()
    assert joined_pairs(pairs, "Household") == pairs


@pytest.mark.parametrize("kind", PAIRS["two_households"])
def test_two_households(kind):
    assert joined_pairs(PAIRS["two_households"][kind].splitlines(), "Household") == []


@pytest.mark.parametrize("preset", ["Individual", "Contact", "Household"])
@pytest.mark.parametrize(
    ("pair", "status"),
    [
        ("Ada Müller = Ada Mueller", 1),
        ("Ada Okell = Ada Okel", 1),
        ("Ada Okell = Ada Ojell", 1),
        ("Ada Smith = Ada Smyth", 1),
        ("Ada Okell = Ada Odell", 2),
        ("Ada Lindqvist = Ada Lindquist", 1),
        ("Ada Mann = Ada Cann", 2),
    ],
)
def test_how_far_a_letter_counts(pair, status, preset):
    assert clusters_of([pair], preset).status.tolist() == [status, status]


@pytest.mark.parametrize("preset", ["Individual", "Contact"])
def test_an_unlikely_slip_in_a_forename_is_only_probable(preset):
    assert clusters_of(["Kendra Voss = Tendra Voss"], preset).status.tolist() == [2, 2]


@pytest.mark.parametrize("preset", ["Individual", "Contact"])
def test_a_name_without_a_note_does_not_join_two_with_notes(preset):
    ids = clusters_of(["Owen Platt (father) = Owen Platt = Owen Platt (uncle)"], preset).ids
    assert ids[0] != ids[2]
