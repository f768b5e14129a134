"""The automated approach on organisations, and on files that mix them with people."""

import json
import random
from collections import Counter

import numpy as np
import pytest

from making import grouping, prepared, records
from samewise.approaches.automated.organisations.names import NameLevel, compare_names
from samewise.approaches.automated.settings import Automated
from samewise.core.progress import Progress
from samewise.jobs.steps import find_duplicates
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.engine import match
from samewise.matching.frequencies import Frequencies
from samewise.matching.tallies import COMPANIES_BY_WORD, DOORS_BY_COMPANY

TAGS = "COMPANY ADDRESS PHONE"
KINDS = ["Bakery", "Garage", "Florist", "Dental", "Roofing", "Joinery", "Travel", "Brewing"]
PAVILION = "4 Mill Lane, Otley, LS21 3AB"


def word(chance):
    return "".join(chance.choice("bcdfgklmnprstv") + chance.choice("aeiou") for _ in range(4))


def firms(count, seed=1):
    chance = random.Random(seed)
    for _ in range(count):
        postcode = f"LS{chance.randint(1, 29)} {chance.randint(1, 9)}{chance.choice('ABDE')}X"
        address = f"{chance.randint(1, 200)} {word(chance)} Road, Leeds, {postcode}"
        phone = f"0113 2{chance.randint(100000, 999999)}"
        yield [f"{word(chance)} {chance.choice(KINDS)} Ltd", address, phone]


def two_registers(count=600, renamed=0.0):
    """Return firms that are each listed twice, some under another name the second time."""
    chance = random.Random(2)
    rows = []
    for name, address, phone in firms(count):
        new_name = f"{word(chance)} {name.split()[1]}" if chance.random() < renamed else name
        rows += [[name, address, phone], [new_name.upper(), address, ""]]
    return rows


def clusters(rows, tags=TAGS, entity="business"):
    return find_duplicates(records(tags, rows), Automated(entity), "GBR").clusters.ids.tolist()


@pytest.mark.parametrize(
    ("left", "right", "level"),
    [
        ("Harbour & Reef Marine Pty Ltd", "HARBOUR AND REEF MARINE", NameLevel.SAME),
        ("Gist Brocades NV", "Gistbrocades", NameLevel.SAME),
        ("Koninklijke Verhoef Pompen", "Koninklike Verhoef Pompen", NameLevel.SLIP),
        ("Granite Valley Medical Center", "GVMC", NameLevel.MOSTLY_WITHIN),
        ("Reavis", "Reavis William Claude Infants", NameLevel.WITHIN),
        ("Orrell Holdings", "Orrell Trading", NameLevel.OTHER_KIND),
        ("Thornby Cricket Club", "Thornby Tennis Club", NameLevel.MOST_WORDS),
        ("Orrell Medical Centre", "Kessling Medical Centre", NameLevel.COMMON_WORDS),
        ("Orrell Freight", "Kessling Foods", NameLevel.DIFFERENT),
        ("Bargain Store 12", "Bargain Store 13", NameLevel.RELATED_BODY),
        ("Friends of Thornby Library", "Thornby Library", NameLevel.RELATED_BODY),
    ],
)
def test_names_are_compared_word_by_word(left, right, level):
    comparer = prepared("COMPANY", [[left], [right]]).comparer
    both_ways = Pairs(comparer, np.array([0, 1]), np.array([1, 0]))
    assert compare_names(both_ways, "").levels.tolist() == [level, level]


def test_a_word_counts_by_its_rarity_in_the_file():
    pair = [["Orrell Brewing"], ["Kessling Brewing"]]
    breweries = [[f"{word(random.Random(seed))} Brewing"] for seed in range(300)]

    def level(rows):
        pairs = Pairs(prepared("COMPANY", rows).comparer, np.array([0]), np.array([1]))
        return compare_names(pairs, "").levels[0]

    assert level(pair) == NameLevel.RARE_WORD
    assert level(pair + breweries) == NameLevel.COMMON_WORDS


@pytest.mark.parametrize("others", [[], two_registers()], ids=["alone", "among others"])
def test_a_shorter_name_does_not_join_two_clubs_that_share_a_pavilion(others):
    names = ["Thornby Cricket Club", "Thornby Tennis Club", "Thornby Club"]
    found = clusters([[name, PAVILION, "01943 462001"] for name in names] + others)
    assert found[0] != found[1]


def test_a_numberless_record_does_not_join_two_branches():
    doors = ["12 High Street", "48 High Street", "High Street"]
    found = clusters([["Orrell Bakery", f"{door}, Otley, LS21 3AB", ""] for door in doors])
    assert found[0] != found[1]


def test_the_clients_of_one_agent_stay_apart():
    chance = random.Random(3)
    clients = [[f"{word(chance)} Holdings Ltd", PAVILION, "01943 462001"] for _ in range(30)]
    clients += [[f"{word(chance)} Brewing Ltd", PAVILION, "01943 462001"] for _ in range(30)]
    repeat = [clients[0][0].upper().replace("LTD", "Limited"), PAVILION, ""]
    found = clusters([*clients, repeat, *two_registers(renamed=0.1)])
    assert found[60] == found[0]
    assert len(set(found[:60])) == 60


def test_other_names_at_one_door_join_only_where_the_file_shows_that_firms_are_renamed():
    rows = two_registers(renamed=0.2)
    found = clusters(rows)
    assert sum(found[row] == found[row + 1] for row in range(0, len(rows), 2)) > 590

    # Here each second firm at a door has a duplicate of its own, as any other firm has.
    chance = random.Random(4)
    tenants = [[f"{word(chance)} {name.split()[1]}", door, ""] for name, door, _ in firms(120)]
    rows = two_registers() + tenants + tenants
    assert max(Counter(clusters(rows)).values()) == 2


def test_a_record_with_no_number_does_not_part_two_names_that_share_one():
    rows = [
        ["Orrell Freight Ltd", PAVILION, "04819273"],
        ["Kessling Logistics Ltd", PAVILION, "04819273"],
        ["Kessling Logistics", PAVILION, ""],
    ]
    assert clusters(rows, "COMPANY ADDRESS IDENTIFIER") == [1, 1, 1]


def test_a_company_number_joins_a_renamed_firm_and_parts_two_namesakes():
    rows = [
        ["Orrell Freight Ltd", PAVILION, "04819273"],
        ["Kessling Logistics Ltd", PAVILION, "04819273"],
        ["Bixby Print Ltd", "9 Wharf Street, Leeds, LS2 7EQ", "07730145"],
        ["Bixby Print Ltd", "9 Wharf Street, Leeds, LS2 7EQ", "11928306"],
    ]
    assert clusters(rows, "COMPANY ADDRESS IDENTIFIER") == [1, 1, 3, 4]


def test_a_list_of_names_alone_joins_spellings_and_not_firms_of_one_trade():
    names = ["Verhoef Pompen B.V.", "VERHOEF POMPEN BV", "Verhof Pompen", "Brink Pompen B.V."]
    assert clusters([[name] for name in names], "COMPANY") == [1, 1, 1, 4]


def test_each_row_of_a_mixed_file_is_matched_as_what_it_is():
    door = "9 Wharf Street, Leeds, LS2 7EQ"
    rows = [
        ["Larkmoor Quenby Ltd", PAVILION],
        ["Larkmoor Quenby", PAVILION],
        ["The Fenwold Foundation", door],
        ["Fenwold Foundation", door],
        ["Mr William Hart", door],
        ["Bill Hart", door],
        ["Jane Orrell", PAVILION],
        ["Jane Orrell Ltd", PAVILION],
    ]
    assert clusters(rows, "NAME ADDRESS", "person") == [1, 1, 3, 3, 5, 5, 7, 8]


def test_a_firm_with_two_contacts_is_one_organisation_and_two_people():
    rows = [
        ["Orrell Freight Ltd", "Mr John Hart", PAVILION],
        ["Orrell Freight", "Mrs Ann Lee", PAVILION],
        ["", "William Keel", "9 Wharf Street, Leeds, LS2 7EQ"],
        ["", "Bill Keel", "9 Wharf St, Leeds, LS2 7EQ"],
    ]
    assert clusters(rows, "COMPANY NAME ADDRESS", "business") == [1, 1, 3, 3]
    assert clusters(rows, "COMPANY NAME ADDRESS", "person") == [1, 2, 3, 3]


def test_the_order_of_the_rows_changes_nothing():
    rows = two_registers(300, renamed=0.2)
    order = random.Random(5).sample(range(len(rows)), len(rows))
    shuffled = clusters([rows[row] for row in order])
    assert grouping([shuffled[order.index(row)] for row in range(len(rows))]) == grouping(
        clusters(rows)
    )


def test_a_saved_model_holds_no_values_and_its_evidence_adds_up_to_the_score():
    rows = two_registers(300, renamed=0.2)
    data = prepared(TAGS, rows)
    settings = Automated("business").fitted(data, Progress())
    saved = json.dumps(settings.to_json())
    assert rows[0][0].split()[0].upper() not in saved.upper()
    loaded = Automated.from_json(json.loads(saved))
    assert loaded == settings

    for row in range(0, 40, 2):
        evidence = loaded.evidence(data, row, row + 1)
        bits = evidence.prior + sum(clue.weight for clue in evidence.clues)
        assert evidence.score == pytest.approx(100 / (1 + 2**-bits), abs=0.06)


def test_saved_word_counts_forget_an_erased_firm():
    data = prepared("COMPANY", [["Orrell Freight"], ["Orrell Foods"], ["Kessling Foods"]])
    assert data.context.frequencies.tally(COMPANIES_BY_WORD).records.tolist() == [2, 2]
    loaded = Frequencies.from_bytes(data.context.frequencies.to_bytes())
    remaining = loaded.limited_to(data.elements.take(np.array([1, 2])))
    assert remaining.tally(COMPANIES_BY_WORD).records.tolist() == [2]


def test_answers_teach_it_about_like_pairs_that_nobody_decided():
    chance = random.Random(6)
    rows = []
    for name, address, _ in firms(40):
        rows += [[name, address, ""], [f"{name.split()[0]} {word(chance)}", address, ""]]
    data = prepared(TAGS, rows)
    assert len(set(match(data, Automated("business"), Progress()).clusters.ids)) == 80

    decisions = Decisions(same=np.arange(20).reshape(10, 2))
    taught = Automated("business").retrained(data, decisions, Progress())
    assert len(set(match(data, taught, Progress()).clusters.ids)) < 45


def test_a_list_with_only_towns_is_matched_to_a_list_with_addresses():
    chance = random.Random(7)
    rows = []
    for number, (name, address, _) in enumerate(firms(400)):
        town = word(chance)
        longer = name.replace("Ltd", "Independent") if number % 5 == 0 else name
        rows += [[longer, address.split(",")[0], town], [name, "", town]]
    assert len(set(clusters(rows, "COMPANY ADDRESS LOCALITY"))) == 400


def test_a_name_in_many_towns_is_common_even_without_streets():
    rows = [["Sacred Heart College", word(random.Random(seed))] for seed in range(8)]
    data = prepared("COMPANY LOCALITY", rows)
    assert data.context.frequencies.tally(DOORS_BY_COMPANY).records.tolist() == [8]
