import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import samewise
from samewise.core.records import Records
from samewise.core.shipped import RESOURCES
from samewise.explain.explanation import examine
from samewise.io.detect.tags import guess_tags
from samewise.io.files import read_file
from samewise.jobs.steps import find_duplicates
from samewise.library.presets import load_preset
from samewise.rules.language.plan import NO_MATCH


def at_one_address(*names, **more):
    place = {"Address": ["12 High Street"] * len(names), "Postcode": ["GL50 3BB"] * len(names)}
    return pa.table({"Name": names, **place, **more})


def matched_ids(table, other):
    return samewise.link(table, other).table["matched_id"].to_pylist()


def test_the_strictest_match_wins_and_copies_share_it():
    table = at_one_address("Andrew Fisher", "Joan Clarke", "Andrew Fisher")
    other = at_one_address("A Fisher", "Andrew Fisher", "Andrew Fisher")
    assert matched_ids(table, other) == [2, None, 2]


def test_duplicates_within_the_first_table_are_no_match():
    table = at_one_address("Andrew Fisher", "Andrew Fisher")
    assert matched_ids(table, at_one_address("Joan Clarke")) == [None, None]


def test_a_row_that_fits_two_different_people_matches_neither():
    table = at_one_address("J Fisher")
    assert matched_ids(table, at_one_address("Mr John Fisher")) == [1]
    assert matched_ids(table, at_one_address("Mr John Fisher", "Mrs Jane Fisher")) == [None]


def test_brought_columns_keep_their_types_and_take_free_names(tmp_path):
    table = at_one_address("Andrew Fisher", "Joan Clarke")
    other = pa.table(pl.from_arrow(at_one_address("Andy Fisher", ID=[70], Spend=[1.5])))
    linked = samewise.link(table, other, bring=["Name", "Spend"])
    added = {"matched_id": [70, None], "Name_2": ["Andy Fisher", None], "Spend": [1.5, None]}
    assert linked.table.select(list(added)).to_pydict() == added

    linked.write(tmp_path / "linked.parquet")
    assert pq.read_table(tmp_path / "linked.parquet")["matched_id"].to_pylist() == [70, None]
    with pytest.raises(samewise.SamewiseError, match='no column "Total"'):
        samewise.link(table, other, bring="Total")


def test_it_agrees_with_judging_each_pair_of_a_cluster():
    sample = read_file(RESOURCES / "sample.csv")
    sample = sample.tagged(guess_tags(sample))
    generator = np.random.default_rng(1)
    own, other = (sample.take(np.sort(generator.choice(300, 150))) for _ in range(2))
    preset = "GBR_Contact_Default"
    tags = {tagged.column: f"{tagged.tag}:{tagged.group}" for tagged in sample.tags}
    linked = samewise.link(own.table, other.table, settings=preset, tags=tags, other_tags=tags)

    matched = find_duplicates(Records((own, other)), load_preset(preset))
    cluster_ids = matched.clusters.ids
    other_ids = other.unique_ids().to_pylist()
    for row, answer in enumerate(linked.table.to_pylist()):
        levels = {None: NO_MATCH}
        for other_row in range(150, 300):
            if cluster_ids[row] == cluster_ids[other_row]:
                pair = examine(matched, row, other_row)
                if pair.shared_keys:
                    levels[other_ids[other_row - 150]] = pair.level
        assert answer["match_status"] == min(levels.values()) == levels[answer["matched_id"]]
    assert 0 < linked.table["matched_id"].null_count < 150
