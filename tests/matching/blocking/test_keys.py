import random
import statistics
from collections import defaultdict
from itertools import combinations

import numpy as np
import pyarrow as pa
import pytest

from making import key, prepared, rule_settings
from samewise.core.errors import SamewiseError, TooLargeError
from samewise.core.hash_sorting import hash_order
from samewise.core.hashing import hash_texts
from samewise.core.progress import Progress
from samewise.matching.blocking import blocks as blocking
from samewise.matching.blocking.blocks import Blocking
from samewise.matching.blocking.keying import Keyer, key_salt
from samewise.matching.engine import match


def part(element, algorithm=None, modifiers=(), groups=(), least=None, most=None, **properties):
    fields = {
        "elementType": element,
        "algorithm": algorithm and {"name": algorithm, "properties": properties},
        "elementModifiers": list(modifiers),
        "elementGroups": list(groups),
        "includeFromNChars": least,
        "truncateToNChars": most,
    }
    return {name: value for name, value in fields.items() if value}


def keys_of(definition, tags, row, country="GBR"):
    return set(
        Keyer(prepared(tags, [row], country).elements)
        .texts(definition, np.array([0]))[1]
        .to_pylist()
    )


NAME_AND_NUMBER = key(
    part("FORENAMES", "DOUBLE_METAPHONE_FIRST_WORD", ["ROOTNAME"], least=1, most=10),
    part("SURNAME", "DOUBLE_METAPHONE", least=1, most=10),
    part("MINORSTREET_NUMBER", least=1, most=5),
)


def test_a_key_is_made_for_each_root():
    assert {"FLJNS45", "FLRJNS45"} <= keys_of(
        NAME_AND_NUMBER, "NAME ADDRESS", "Mrs Val Jones|45 Main Road, London, E1 2AS"
    )


def test_parts_are_cut_after_encoding():
    row = "Mr Johnny Anderson-Thompson|123456 High Street, Brighton, BN1 3SX"
    assert "JN0NANTR12345" in keys_of(NAME_AND_NUMBER, "NAME ADDRESS", row)


def test_a_missing_part_means_no_key():
    assert not keys_of(
        NAME_AND_NUMBER, "NAME ADDRESS", "Paul Smith|Hancock Building, Grace Avenue, Nottingham"
    )


@pytest.mark.parametrize(
    ("zip_code", "keys"),
    [("90210-8560", {"902108560"}), ("90210-08560", {"902100856"}), ("90210", set())],
)
def test_a_short_part_means_no_key(zip_code, keys):
    assert (
        keys_of(
            key(part("POSTCODE", modifiers=["STANDARDSPELLING"], least=9)),
            "POSTCODE",
            zip_code,
            "USA",
        )
        == keys
    )


@pytest.mark.parametrize("groups", [["Home", "billing"], ["*"]])
def test_a_record_gets_one_key_a_group(groups):
    definition = key(
        part("SURNAME", "INITIAL"),
        part("MINORSTREET_NUMBER", groups=groups),
        part("LOCALITY", modifiers=["STANDARDSPELLING", "DERIVED"], groups=groups, least=2),
    )
    tags = "NAME ADDRESS:Home LOCALITY:Home ADDRESS:Billing LOCALITY:Billing"
    assert keys_of(definition, tags, "Jo Smith|1 Mill Lane|London|48 Sea Road|Brighton") == {
        "S1LONDON",
        "S48BRIGHTON",
    }


@pytest.mark.parametrize(
    ("algorithm", "properties", "text", "wanted"),
    [
        (None, {}, "o'Hara-7 b", "OHARA7B"),
        ("NO_CHANGE", {}, "o'Hara-7 b", "O'HARA-7 B"),
        ("DOUBLE_METAPHONE", {}, "Smith", "SM0"),
        ("DOUBLE_METAPHONE", {}, "王小明", "王小明"),
        ("DOUBLE_METAPHONE_FIRST_WORD", {}, "Paul Smith", "PL"),
        ("SOUNDEX", {}, "Ashcraft", "A261"),
        ("SOUNDEX", {}, "'O Brien", "O165"),
        ("NYSIIS", {}, "Knight", "NAGT"),
        ("CONSONANT", {}, "Anderson", "NDRSN"),
        ("INITIAL", {}, "'t Hooft", "T"),
        ("START_SUBSTRING", {"length": 3}, "Anderson", "AND"),
        ("END_SUBSTRING", {"length": 3}, "Anderson", "SON"),
        ("MIDDLE_SUBSTRING", {"start": 2, "end": 6}, "Anderson", "NDERS"),
    ],
)
def test_algorithms(algorithm, properties, text, wanted):
    assert keys_of(
        key(part("GENERIC_STRING", algorithm, **properties)), "GENERIC_STRING", [text]
    ) == {wanted}


def test_valid_countries_filter_records():
    definition = key("SURNAME", validCountries=["GBR", "IRL"])
    assert keys_of(definition, "SURNAME COUNTRY", "Voss|Ireland") == {"VOSS"}
    assert not keys_of(definition, "SURNAME COUNTRY", "Voss|France")


def test_an_unknown_group_is_named_with_the_nearest():
    with pytest.raises(SamewiseError, match=r'"Biling".*"Billing"'):
        keys_of(key(part("POSTCODE", groups=["Biling"])), "POSTCODE:Billing", "N1 1AA")


def test_steps_show_why_there_is_no_key():
    keyer = Keyer(prepared("NAME ADDRESS", ["Paul Smith|Grace Avenue"]).elements)
    steps = next(keyer.steps(NAME_AND_NUMBER, 0))
    assert [(step.plain, step.kept) for step in steps] == [
        ("PAUL", "PL"),
        ("SMITH", "SM0"),
        ("", ""),
    ]


def test_hashes_that_stores_hold_never_change():
    assert hash_texts(pa.array(["", "a", "abcdefghijk"])).tolist() == [
        0,
        4887326771206753150,
        7189611720801915998,
    ]
    assert key_salt(NAME_AND_NUMBER) == 188174480801237381


def test_hash_order_tells_apart_hashes_that_differ_only_in_low_bits():
    hashes = np.random.default_rng(0).integers(0, 50, 1000).astype(np.uint64)
    assert hash_order(hashes).tolist() == np.argsort(hashes, kind="stable").tolist()


@pytest.mark.parametrize("seed", range(25))
def test_pairs_and_statistics_equal_a_count_by_hand(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(blocking, "_PAIRS_PER_BATCH", 7)
    rows = [[rng.choice(["", *"ABCDEFG"]) for _ in range(3)] for _ in range(40)]
    data = prepared("GENERIC_STRING:A GENERIC_STRING:B GENERIC_STRING:C", rows)
    plans = [("A", 5), ("BC", 9), ("C", 200)]
    keys = [
        key(part("GENERIC_STRING", groups=groups), maxBlockSize=limit) for groups, limit in plans
    ]
    found = Blocking(data.elements, keys, np.arange(len(rows)), Progress())
    proposers = defaultdict(list)
    for place, (groups, limit) in enumerate(plans):
        blocks = [
            [i for i, row in enumerate(rows) if v in [row["ABC".index(g)] for g in groups]]
            for v in "ABCDEFG"
        ]
        sizes = [len(block) for block in blocks if block]
        for pair in {
            pair for block in blocks if len(block) <= limit for pair in combinations(block, 2)
        }:
            proposers[pair].append(place)
        counted = found.statistics[place]
        assert counted.skipped_blocks == sum(size > limit for size in sizes)
        assert counted.pairs == sum(size * (size - 1) // 2 for size in sizes if size <= limit)
        assert counted.without_key == len(rows) - len({row for block in blocks for row in block})
        assert counted.including_skipped.median == statistics.median(sizes)
        assert counted.including_skipped.standard_deviation == pytest.approx(
            statistics.pstdev(sizes)
        )
        assert counted.excluding_skipped.maximum == max(
            [size for size in sizes if size <= limit], default=0
        )
    pairs = [
        pair
        for batch in found.batches()
        for pair in zip(*(a.tolist() for a in found.pairs(batch)), strict=True)
    ]
    assert pairs == sorted(
        (*pair, places[0], len(places) == 1) for pair, places in proposers.items()
    )


def test_keyless_records_and_each_keys_own_matches_are_counted():
    settings = rule_settings(
        "Match.L0={Surname[ExactMatch,OnePopulated]}", key("SURNAME"), key("GENERIC_STRING")
    )
    rows = ["Voss|1", "Voss|2", "|2", "|", "|"]
    matched = match(prepared("SURNAME GENERIC_STRING", rows), settings, Progress())
    assert matched.keyless.tolist() == [3, 4]
    assert [counted.matches_only_here for counted in matched.key_statistics] == [1, 1]


def test_a_key_that_would_propose_billions_of_pairs_is_stopped_and_named():
    data = prepared("SURNAME GENERIC_STRING", [["Voss", f"K{number}"] for number in range(50_000)])
    settings = rule_settings(
        "Match.L0={Surname[ExactMatch]}", key("SURNAME", description="Wide", maxBlockSize=99_999)
    )
    with pytest.raises(TooLargeError, match=r'1,249,975,000 pairs.*"Wide"'):
        match(data, settings, Progress())
