"""Measure the automated approach on labelled folders: its accuracy, and who it keeps apart.

A folder holds records.csv, truth.csv (each ID with its entity) and about.json (the country, the
kind of entity and the tags). The peer file gives another program's "as_set_up" and "best" F1 for
each folder's name.
"""

import argparse
import json
import tomllib
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from score import labels, score

from samewise.approaches.automated.settings import Automated
from samewise.core.records import Records, Source
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag, TaggedColumn
from samewise.io.files import read_file
from samewise.jobs.steps import find_duplicates

CASES = Path(__file__).parent.parent / "matching" / "cases.toml"
ENTITY_OF_PRESET = {"Individual": "person", "Contact": "person", "Business": "business"}
HOST_ROWS = 10_000
BANDS = 5
BAND_WIDTH = 100 // BANDS


@dataclass(frozen=True)
class LabelledSet:
    """A folder's records. `truth` has the number of each row's entity."""

    name: str
    source: Source
    truth: np.ndarray
    country: str
    entity: str

    @staticmethod
    def read(folder):
        about = json.loads((folder / "about.json").read_text())
        tags = [tagged(column, tag) for column, tag in about["tags"].items()]
        source = read_file(folder / "records.csv").tagged(tags)
        entity_of_id = labels(folder / "truth.csv", None)
        ids = Records((source,)).unique_ids().to_pylist()
        _, truth = np.unique([entity_of_id[unique_id] for unique_id in ids], return_inverse=True)
        return LabelledSet(folder.name, source, truth, about["country"], about["entity"])

    def take(self, rows):
        source = replace(self.source, table=self.source.table.take(rows))
        return replace(self, source=source, truth=self.truth[rows])

    def without_duplicates(self):
        _, first_rows = np.unique(self.truth, return_index=True)
        return self.take(first_rows)

    def with_only(self, wanted_tags):
        tags = [column for column in self.source.tags if column.tag in wanted_tags]
        return replace(self, source=self.source.tagged(tags))

    def without(self, left_out):
        tags = [column for column in self.source.tags if column != left_out]
        return replace(self, source=self.source.tagged(tags))

    def f1(self):
        found = dict(enumerate(self.clusters().ids.tolist()))
        return score(found, dict(enumerate(self.truth.tolist())))[2]

    def clusters(self, *other_sources):
        """Match the records, after those of any other sources."""
        records = Records((*other_sources, self.source))
        return find_duplicates(records, Automated(self.entity), self.country).clusters


def tagged(column, tag_and_group):
    tag, _, group = tag_and_group.partition(":")
    return TaggedColumn(column, Tag(tag), group)


def report_accuracy(sets, peer):
    """Print each set's F1, and then how often the pairs in each band of scores are true."""
    errors = 0.0
    # The rows are the number of pairs, the sum of their scores, and the number that are true.
    bands = np.zeros((3, BANDS))
    for labelled in sets:
        clusters = labelled.clusters()
        found = dict(enumerate(clusters.ids.tolist()))
        precision, recall, f1 = score(found, dict(enumerate(labelled.truth.tolist())))
        errors += 1 - f1
        line = f"{labelled.name:26} precision {precision:.4f} recall {recall:.4f} F1 {f1:.4f}"
        if labelled.name in peer:
            line += " peer {as_set_up:.4f}, at best {best:.4f}".format(**peer[labelled.name])
        print(line)

        links = clusters.links
        band = np.minimum(links.score // BAND_WIDTH, BANDS - 1).astype(int)
        is_true = labelled.truth[links.left] == labelled.truth[links.right]
        bands += [np.bincount(band, weights, BANDS) for weights in (None, links.score, is_true)]

    print(f"Sum of 1 - F1: {errors:.4f}")
    for band, (pairs, scores, true_pairs) in enumerate(bands.T):
        if pairs:
            print(
                f"Scores {band * BAND_WIDTH} to {(band + 1) * BAND_WIDTH}: {pairs:,.0f} pairs, "
                f"mean score {scores / pairs:.1f}, true {true_pairs / pairs:.1%}"
            )


def report_each_tag(sets):
    """Print how much each tag adds to F1, by leaving it out. A correct tag should cost nothing."""
    for labelled in sets:
        with_all = labelled.f1()
        gains = []
        for left_out in labelled.source.tags:
            if left_out.tag is not Tag.UNIQUE_ID:
                gains.append(f"{left_out.column} {with_all - labelled.without(left_out).f1():+.4f}")
        print(f"{labelled.name:26} F1 {with_all:.4f}: {', '.join(gains)}", flush=True)


def report_no_duplicates(sets):
    """Print how many records are joined when each entity has only one."""
    for labelled in sets:
        distinct = labelled.without_duplicates()
        size = len(distinct.truth)
        joined = size - len(np.unique(distinct.clusters().ids))
        print(f"{labelled.name:26} joins {joined} of {size:,} records that have no duplicate")


def report_stay_apart(sets):
    """Hide each match case among a set's rows, and print those whose entities are joined."""
    cases = tomllib.loads(CASES.read_text(encoding="utf-8"))["case"]
    for labelled in sets:
        host = labelled.take(np.argsort(labelled.truth, kind="stable")[:HOST_ROWS])
        trials = [trial for case in cases for trial in try_case(case, host)]
        failed = [name for name, stays_apart in trials if not stays_apart]
        print(f"{labelled.name:26} keeps apart {len(trials) - len(failed)} of {len(trials)}")
        for name in failed:
            print(f"    joins: {name}")


def try_case(case, host):
    """Yield the name of each trial of a case, and whether its entities stay apart.

    The host keeps all its columns in one trial, and only the case's kinds in the other.
    """
    country, kind, _ = case.get("preset", "__").split("_")
    rows = [[cell.strip() for cell in line.split("|")] for line in case["rows"].splitlines()]
    entities = [row[0] for row in rows]
    if ENTITY_OF_PRESET.get(kind) != host.entity or len(set(entities)) < 2:
        return

    tag_names = [*case["tags"].split(), "COUNTRY"]
    tags = [tagged(f"c{place}", tag) for place, tag in enumerate(tag_names)]
    cells = [[*row[1:], country] for row in rows]
    hidden = Source.of_rows("case", [column.column for column in tags], cells).tagged(tags)

    own_tags = {column.tag for column in tags} | ADDRESS_TAGS
    if host.entity == "person":
        own_tags |= NAME_TAGS
    for columns, others in (("all", host), ("its own", host.with_only(own_tags))):
        found = others.clusters(hidden).ids[: len(rows)].tolist()
        # If no cluster holds two entities, there are as many distinct pairs as clusters.
        stays_apart = len(set(zip(found, entities, strict=True))) == len(set(found))
        yield f"{case['name']} ({columns} columns)", stays_apart


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--no-duplicates", action="store_true", help="keep one row of each entity")
    parser.add_argument("--stay-apart", action="store_true", help="hide each case among the rows")
    parser.add_argument("--each-tag", action="store_true", help="leave out each tag in turn")
    options = parser.parse_args()

    sets = [LabelledSet.read(folder) for folder in options.folders]
    if options.no_duplicates:
        report_no_duplicates(sets)
    elif options.each_tag:
        report_each_tag(sets)
    elif options.stay_apart:
        report_stay_apart(sets)
    else:
        peer = json.loads(options.peer.read_text()) if options.peer else {}
        report_accuracy(sets, peer)


if __name__ == "__main__":
    main()
