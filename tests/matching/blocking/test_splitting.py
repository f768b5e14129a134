"""Blocks over their limit, under keys that split them."""

import random
from collections import defaultdict
from itertools import combinations

import numpy as np
import pytest

from making import grouping, key, prepared, records, rule_settings
from samewise.approaches.automated.settings import Automated
from samewise.approaches.registry import settings_from_json
from samewise.core.progress import Progress
from samewise.evaluate.pair_trials import try_rows
from samewise.explain.explanation import Finding, explain
from samewise.explain.wording import account
from samewise.jobs.steps import find_duplicates
from samewise.library.presets import KINDS, PRESET_NAMES, load_preset
from samewise.matching.blocking import blocks as blocking
from samewise.matching.blocking import splitting
from samewise.matching.engine import block, match
from samewise.reports.summary import Summary
from samewise.rules.keys.files import dump_keys, parse_keys
from samewise.rules.language.diagnostics import RuleError

TAGS = "NAME COMPANY ADDRESS EMAIL"
HOME = "12 High Street, Leeds, LS1 4AB"
PERSON_AT_ADDRESS = {
    "kind": "entity",
    "scenarios": [{"name": "Resident", "match": [{"entity": "person"}, {"entity": "address"}]}],
}
SAME_SURNAME = (
    "Match.L0={Surname[ExactMatch] & Forenames[ExactMatch,NoMatch] & Phone[NonePopulated]}"
)


def with_many_emails(count, name="Robert Yarwood"):
    return [
        [name, "Larkmoor Dairy", HOME, f"{name.split()[0]}{number}@post.example"]
        for number in range(count)
    ]


def built_in_settings():
    presets = [load_preset(f"GBR_{kind}_Default") for kind in KINDS]
    return [*presets, settings_from_json(PERSON_AT_ADDRESS), Automated("person")]


@pytest.mark.parametrize("count", [201, 1500])
@pytest.mark.parametrize("settings", built_in_settings(), ids=lambda settings: settings.name)
def test_one_person_with_many_emails_is_one_cluster(settings, count):
    matched = find_duplicates(records(TAGS, with_many_emails(count)), settings)
    assert set(matched.clusters.ids.tolist()) == {1}
    for statistics in matched.key_statistics:
        assert not statistics.skipped_blocks
        if statistics.oversized_blocks:
            assert statistics.pairs <= splitting.MOST_HUBS * count


def test_variants_join_a_crowd_and_relatives_stay_apart():
    rows = with_many_emails(300) + with_many_emails(300, "Jane Yarwood")
    rows += (
        with_many_emails(1, "Bob Yarwood")
        + with_many_emails(1, "Jane Yarwod")
        + with_many_emails(2, "Tom Yarwood")
    )
    matched = find_duplicates(records(TAGS, rows), load_preset("GBR_Contact_Default"))
    assert grouping(matched.clusters.ids) == grouping("R" * 300 + "J" * 300 + "RJTT")


def test_the_flats_of_a_tower_stay_apart():
    rows = []
    for flat in range(1, 301):
        rows += [["Ann Lee", f"Flat {flat}, {HOME}"], ["Tom Ray", f"Flat {flat}, {HOME}"]]
    matched = find_duplicates(records("NAME ADDRESS", rows), load_preset("GBR_Location_Default"))
    assert grouping(matched.clusters.ids) == grouping(address for _, address in rows)


def test_a_key_skips_unless_it_asks_for_splitting():
    data = prepared(TAGS, with_many_emails(201))
    skipped = match(data, rule_settings(SAME_SURNAME, key("SURNAME")), Progress())
    assert len(set(skipped.clusters.ids.tolist())) == 201
    assert "skipped 1 block" in " ".join(Summary.of(skipped).notices)

    split = match(
        data, rule_settings(SAME_SURNAME, key("SURNAME", splitLargeBlocks=True)), Progress()
    )
    assert set(split.clusters.ids.tolist()) == {1}
    assert "1 very large block had to be split" in " ".join(Summary.of(split).notices)


def test_the_choice_is_written_and_read_back():
    keys = (key("SURNAME", splitLargeBlocks=True), key("PHONE"))
    assert parse_keys(dump_keys(keys)) == keys
    for name in PRESET_NAMES:
        assert all(preset_key.split_large_blocks for preset_key in load_preset(name).keys)
    with pytest.raises(RuleError, match="true or false"):
        key("SURNAME", splitLargeBlocks="no")


def slowly_paired(members, values, limit, may_be_hubs):
    """`members` are in order of fingerprint. `values[step][member]` is what a step splits by."""
    if len(members) <= limit:
        return set(map(frozenset, combinations(members, 2)))
    hubs = [member for member in members if member in may_be_hubs][:2]
    pairs = {frozenset((hub, other)) for hub in hubs for other in members if other != hub}
    parts = defaultdict(list)
    for member in members if values else ():
        parts[values[0][member]].append(member)
    for part in parts.values():
        pairs |= slowly_paired(part, values[1:], limit, may_be_hubs)
    return pairs


def random_crowd(rng):
    """Return rows of surname, forename, two keyed texts and a text that is not compared."""
    choices = (
        ["Voss", "Voss", "Okell"],
        ["Ann", "Ann", "Tom", "Ida"],
        ["", "P", "P", "Q"],
        ["", "P", "R"],
        "WXYZ",
    )
    return [[rng.choice(values) for values in choices] for _ in range(rng.randint(5, 60))]


CROWD_TAGS = "SURNAME FORENAMES GENERIC_STRING:A GENERIC_STRING:B GENERIC_STRING:C"


def crowd_settings(limit):
    part = {"elementType": "GENERIC_STRING", "elementGroups": ["A", "B"]}
    rules = (
        "Match.L0={Surname[ExactMatch] & Forenames[ExactMatch,NoMatch]"
        " & !#[A].Generic_String[NoMatch]}"
    )
    return rule_settings(rules, key(part, maxBlockSize=limit, splitLargeBlocks=True))


@pytest.mark.parametrize("seed", range(25))
def test_pairs_equal_a_slow_split(seed, monkeypatch):
    rng = random.Random(seed)
    monkeypatch.setattr(blocking, "_PAIRS_PER_BATCH", 7)
    monkeypatch.setattr(splitting, "MOST_HUBS", 2)
    rows = random_crowd(rng)
    limit = rng.randint(2, 8)
    settings = crowd_settings(limit)
    data = prepared(CROWD_TAGS, rows)
    judge = settings.judge(data.elements.supplied)
    copy_groups = data.copy_groups(judge)

    ordered = sorted(copy_groups.rows.tolist(), key=lambda row: copy_groups.fingerprints[row])
    values = list(zip(*rows, strict=True))[:3]
    wanted = set()
    for text in "PQR":
        members = [row for row in ordered if text in rows[row][2:4]]
        names = [rows[row][:2] for row in members]
        wanted |= slowly_paired(
            members, values, limit, {row for row in members if names.count(rows[row][:2]) >= 2}
        )

    blocks = block(data, judge, copy_groups, Progress())
    found = []
    for batch in blocks.batches():
        pairs = blocks.pairs(batch)
        found += zip(pairs.left.tolist(), pairs.right.tolist(), strict=True)
    assert found == sorted(tuple(sorted(pair)) for pair in wanted)
    assert blocks.statistics[0].pairs >= len(found)

    for left, right in rng.choices(list(combinations(ordered, 2)), k=5):
        assert bool(try_rows(data, left, right, settings).proposed_by) == (
            frozenset((left, right)) in wanted
        )


@pytest.mark.parametrize("seed", range(10))
def test_row_order_changes_nothing(seed):
    rng = random.Random(seed)
    rows = random_crowd(rng)
    settings = crowd_settings(rng.randint(2, 4))
    order = rng.sample(range(len(rows)), len(rows))
    first = match(prepared(CROWD_TAGS, rows), settings, Progress())
    second = match(prepared(CROWD_TAGS, [rows[row] for row in order]), settings, Progress())
    assert grouping(first.clusters.ids[order]) == grouping(second.clusters.ids)
    assert first.key_statistics[0].pairs == second.key_statistics[0].pairs


def test_explanations_tell_who_was_compared():
    data = prepared(TAGS, with_many_emails(201))
    matched = match(data, load_preset("GBR_Individual_Default"), Progress())
    hub, *_, left, right = np.argsort(data.copy_groups().fingerprints).tolist()
    assert explain(matched, hub, left).finding is Finding.MATCHED
    headline = account(explain(matched, left, right), data.records).headline
    assert headline == "They were never compared, but are joined through other records."


def test_a_pair_that_splitting_parted_is_explained():
    rows = [["Voss", "Ann", str(number)] for number in range(8)]
    data = prepared("SURNAME FORENAMES GENERIC_STRING", rows)
    *_, left, right = np.argsort(data.copy_groups().fingerprints).tolist()
    rules = "Match.L0={Generic_String[NoMatch] & Phone[ExactMatch]}"
    settings = rule_settings(rules, key("SURNAME", maxBlockSize=2, splitLargeBlocks=True))
    matched = match(data, settings, Progress())
    assert account(explain(matched, left, right), data.records).headline == "They do not match."

    # Each text matches one other, so the hubs cannot lead every pair together.
    rows = [["Voss", f"{letter * 4}{digit}"] for letter in "ABCD" for digit in "12"]
    data = prepared("SURNAME GENERIC_STRING", rows)
    settings = rule_settings("Match.L0={Generic_String.Levenshtein[1]}", *settings.keys)
    matched = match(data, settings, Progress())
    parted = next(
        row for row in range(0, 8, 2) if matched.clusters.ids[row] != matched.clusters.ids[row + 1]
    )
    found = explain(matched, parted, parted + 1)
    assert found.finding is Finding.BLOCK_SKIPPED
    assert "fell into different parts" in account(found, data.records).details[0]
