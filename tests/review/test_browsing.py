from collections import defaultdict
from dataclasses import replace
from functools import cache

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from samewise.jobs.steps import find_duplicates, named_apart
from samewise.library.presets import load_preset
from samewise.review.browsing import (
    SIZE_BANDS,
    Browser,
    Filter,
    Mark,
    Members,
    Order,
    Overlap,
    record_names,
)
from samewise.standardise.folding import fold_text
from scenario_samples import sample_records

OVERLAPS = [Overlap(("a", "c")), Overlap(("b",)), Overlap(("b",), only=True)]


@cache
def result():
    (sample,) = sample_records().sources
    parts = (
        replace(sample.take(np.arange(place, len(sample), 3)), name=name)
        for place, name in enumerate("abc")
    )
    matched = find_duplicates(named_apart(parts), load_preset("GBR_Contact_Default"))
    records = []
    for source in matched.records.sources:
        records += [(source.name, row) for row in source.table.to_pylist()]
    members = defaultdict(list)
    for row, cluster in enumerate(matched.clusters.ids.tolist()):
        members[cluster].append(row)
    return (
        matched,
        records,
        [fold_text(" ".join(values.values())) for _, values in records],
        members,
    )


def passes(cluster, wanted):
    matched, records, lines, members = result()
    rows = members[cluster]
    clusters = matched.clusters
    sources = {records[row][0] for row in rows}
    marks = {
        Mark.AMBIGUOUS: clusters.ambiguous[rows[0]],
        Mark.CHECKED: False,
        Mark.UNCHECKED: True,
        Mark.MANUAL: clusters.manual[rows[0]],
        Mark.CHECKED: False,
        Mark.UNCHECKED: True,
        Mark.NO_KEY: set(rows) & set(matched.keyless.tolist()),
    }
    lone_marks = (Mark.AMBIGUOUS, Mark.NO_KEY)
    has_words = any(
        all(word in lines[row] for word in fold_text(wanted.text).split()) for row in rows
    )
    return (
        (len(rows) > 1 or wanted.text or wanted.level == 4 or wanted.mark in lone_marks)
        and (has_words or wanted.text.removeprefix("#") == str(cluster))
        and wanted.level in (None, clusters.status[rows[0]])
        and (not wanted.size or wanted.size.fewest <= len(rows) <= (wanted.size.most or len(rows)))
        and (not wanted.overlap or set(wanted.overlap.sources) <= sources)
        and (not (wanted.overlap and wanted.overlap.only) or len(sources) == 1)
        and (not wanted.mark or marks[wanted.mark])
    )


def optional(values):
    return st.none() | st.sampled_from(list(values))


texts = st.sampled_from(["", "", "", "london mrs", "SIÂN", "e.", "(", "#2", "17"])
filters = st.builds(
    Filter,
    texts,
    optional(range(5)),
    optional(SIZE_BANDS),
    optional(OVERLAPS),
    optional([None, *Mark]),
)


@given(filters, st.sampled_from(Order), st.booleans())
def test_a_listing_equals_a_look_at_each_cluster(wanted, order, descending):
    matched, _, _, members = result()
    keys = {
        Order.ID: lambda cluster: cluster,
        Order.SIZE: lambda cluster: len(members[cluster]),
        Order.LEVEL: lambda cluster: matched.clusters.status[members[cluster][0]],
        Order.NAME: lambda cluster: (
            record_names(matched.records, np.array(members[cluster][:1]))[0].as_py().lower()
        ),
    }
    expected = sorted(
        (cluster for cluster in sorted(members) if passes(cluster, wanted)),
        key=keys[order],
        reverse=descending,
    )
    listing = Browser(matched).listing(wanted, order, descending)
    assert listing.ids.tolist() == expected
    assert listing.sizes.tolist() == [len(members[cluster]) for cluster in expected]
    assert listing.by_level[1] == sum(
        bool(passes(cluster, replace(wanted, level=1))) for cluster in members
    )


def test_records_are_named_in_the_order_asked():
    matched, records, _, _ = result()
    rows = [250, 3, 120, 4]
    assert record_names(matched.records, np.array(rows)).to_pylist() == [
        records[row][1]["Name"] for row in rows
    ]


def test_the_links_of_a_cluster_reach_all_its_members():
    matched, _, _, members = result()
    for cluster, rows in members.items():
        found = Members.of(matched, cluster)
        assert found.rows.tolist() == rows
        assert {*found.links.left.tolist(), *found.links.right.tolist()} == (
            set(range(len(rows))) if rows[1:] else set()
        )
