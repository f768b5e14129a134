import contextlib
import random

import numpy as np
import pytest

from making import grouping
from samewise.approaches.registry import settings_from_json
from samewise.core.progress import Progress
from samewise.jobs.steps import find_duplicates
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import match
from samewise.matching.prepared import Prepared
from samewise.matching.tallies import VALUES_BY_WORD
from samewise.standardise.vocabulary import Element, Modifier
from samewise.store.errors import ContradictionError
from samewise.store.store import Store
from scenario_samples import CUSTOM, ENTITY, sample_records

SMALL_BLOCKS = CUSTOM | {"scenarios": [CUSTOM["scenarios"][0] | {"maxBlockSize": 4}]}
BY_WORDS = {
    "kind": "custom",
    "scenarios": [
        {
            "key": {"field": "Surname", "algorithm": "DAITCH_MOKOTOFF", "length": 4},
            "match": [
                {"field": "Forenames", "algorithm": ["NicknameCompare", "JaroWinkler"]},
                {"field": "MinorStreet_Description", "algorithm": "WeightedWords"},
            ],
        }
    ],
    "never": {"field": "Date", "algorithm": "DateCompare", "threshold": 70},
}
APPROACHES = {
    "words": BY_WORDS,
    "entity": ENTITY,
    "custom": SMALL_BLOCKS,
    "automated": {"kind": "automated", "entity": "person"},
}


@pytest.fixture(params=APPROACHES)
def store(request, tmp_path):
    settings, records = settings_from_json(APPROACHES[request.param]), sample_records()
    matched = find_duplicates(
        records if request.param == "automated" else settings.tagging(records), settings
    )
    with Store.save(tmp_path / "people.samewise", matched) as opened:
        assert opened.rulesets.default_settings == matched.settings
        yield opened


def assert_equals_a_rebuild(store):
    kept = store.snapshot()
    in_force = [one for one in store.decisions.all() if not one.suspended]
    ends = (
        [[one.one.internal_id, one.other.internal_id] for one in in_force if one.same == same]
        for same in (1, 0)
    )
    decisions = Decisions(*(kept.rows_of(np.ravel(ids)).reshape(-1, 2) for ids in ends))
    fresh = match(
        Prepared.within(store.context, kept.records),
        store.rulesets.default_settings,
        Progress(),
        decisions,
    ).clusters
    assert grouping(kept.clusters.ids) == grouping(fresh.ids)
    assert kept.clusters.status.tolist() == fresh.status.tolist()
    scores = (one.links.matches().best_by_record().score.tolist() for one in (kept.clusters, fresh))
    assert next(scores) == next(scores)


def test_maintenance_equals_a_rebuild(store):
    chance = random.Random(6)
    rows = sample_records().sources[0].table.to_pylist()[:25]
    present = [row["Customer ID"] for row in rows]
    for step in range(24):
        action = chance.choice(["add", "add", "update", "update", "delete", "decide"])
        values = dict(chance.choice(rows[:6]))
        name = values["Name"]
        values["Name"] = chance.choice(
            [name, name[:-1], f"{name.split()[-2][0]} {name.split()[-1]}"]
        )
        values |= {
            column: chance.choice(rows)[column]
            for column in chance.sample(["Email", "Address 1", "Phone"], 1)
        }
        if action == "delete":
            store.records.delete(present.pop(chance.randrange(len(present))))
        elif action == "decide":
            one, other = (
                store.records.get(unique_id).internal_id for unique_id in chance.sample(present, 2)
            )
            with contextlib.suppress(ContradictionError):
                store.decisions.add(one, other, chance.random() < 0.5)
        else:
            present += [f"N{step}"] * (action == "add")
            store.records.put(
                values | {"Customer ID": present[-1] if action == "add" else chance.choice(present)}
            )
        if step % 4 == 3:
            assert_equals_a_rebuild(store)


def test_a_search_finds_a_stored_record(store):
    row = sample_records().sources[0].table.to_pylist()[0]
    answer = store.search.like(row | {"Name": row["Name"][:-1]})
    assert row["Customer ID"] in [hit.record.unique_id for hit in answer.hits]


@pytest.mark.parametrize("first", [BY_WORDS, ENTITY])
def test_a_store_keeps_the_counts_of_words_whenever_they_are_first_needed(first, tmp_path):
    path = tmp_path / "people.samewise"
    settings = settings_from_json(first)
    with Store.save(path, find_duplicates(settings.tagging(sample_records()), settings)) as store:
        store.rulesets.put(settings_from_json(BY_WORDS), clustering=True)
        streets = VALUES_BY_WORD[Element.MINORSTREET_DESCRIPTION, Modifier.STANDARD_SPELLING]
        assert store.context.frequencies.tally(streets).populated
