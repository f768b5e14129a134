"""The automated approach on labelled folders: accuracy, calibration, and who must stay apart.

    python tests/benchmarks/automated_accuracy.py FOLDER... [--peer FILE] [--no-duplicates] [--stay-apart]

A folder holds records.csv, truth.csv (an ID and its entity) and about.json (country, entity and tags).
The peer file gives another program's "as_set_up" and "best" F1 for each folder's name.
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


@dataclass(frozen=True)
class Labelled:
    name: str
    source: Source
    truth: np.ndarray
    country: str
    entity: str

    @staticmethod
    def read(folder):
        about = json.loads((folder / "about.json").read_text())
        source = read_file(folder / "records.csv").tagged(
            tagged(*pair) for pair in about["tags"].items()
        )
        entities = labels(folder / "truth.csv", None)
        truth = np.unique(
            [entities[one] for one in Records((source,)).unique_ids().to_pylist()],
            return_inverse=True,
        )
        return Labelled(folder.name, source, truth[1], about["country"], about["entity"])

    def take(self, rows):
        return replace(
            self,
            source=replace(self.source, table=self.source.table.take(rows)),
            truth=self.truth[rows],
        )

    def without_duplicates(self):
        return self.take(np.unique(self.truth, return_index=True)[1])

    def clusters(self, *others):
        return find_duplicates(
            Records((*others, self.source)), Automated(self.entity), self.country
        ).clusters


def tagged(column, tag):
    return TaggedColumn(column, Tag(tag.partition(":")[0]), tag.partition(":")[2])


def report_accuracy(sets, peer):
    errors, bands = 0.0, np.zeros((3, BANDS))
    for one in sets:
        clusters = one.clusters()
        precision, recall, f1 = score(
            *(dict(enumerate(each.tolist())) for each in (clusters.ids, one.truth))
        )
        errors += 1 - f1
        against = (
            " peer {as_set_up:.4f}, at best {best:.4f}".format(**peer[one.name])
            if one.name in peer
            else ""
        )
        print(f"{one.name:26} precision {precision:.4f} recall {recall:.4f} F1 {f1:.4f}{against}")
        links = clusters.links
        band = np.minimum(links.score * BANDS // 100, BANDS - 1).astype(int)
        true = 100.0 * (one.truth[links.left] == one.truth[links.right])
        bands += [np.bincount(band, weights, BANDS) for weights in (None, links.score, true)]
    print(f"Sum of 1 - F1: {errors:.4f}")
    for band, (count, scores, true) in enumerate(bands.T):
        if count:
            span = f"{band * 100 // BANDS} to {(band + 1) * 100 // BANDS}"
            print(
                f"Scores {span}: {count:,.0f} pairs, mean score {scores / count:.1f}, true {true / count:.1f}%"
            )


def report_no_duplicates(sets):
    for one in map(Labelled.without_duplicates, sets):
        joined = len(one.truth) - len(np.unique(one.clusters().ids))
        print(f"{one.name:26} joins {joined} of {len(one.truth):,} records that have no duplicate")


def report_stay_apart(sets):
    """Each case among rows of each folder: with all their columns, and with only the kinds that the case has."""
    cases = tomllib.loads(CASES.read_text(encoding="utf-8"))["case"]
    for one in sets:
        host = one.take(np.argsort(one.truth, kind="stable")[:HOST_ROWS])
        faults, tried = [], 0
        for case in cases:
            country, kind, _ = case.get("preset", "__").split("_")
            rows = [
                [cell.strip() for cell in line.split("|")] for line in case["rows"].splitlines()
            ]
            if ENTITY_OF_PRESET.get(kind) != host.entity or len({row[0] for row in rows}) < 2:
                continue
            tags = [
                tagged(f"c{place}", tag)
                for place, tag in enumerate(f"{case['tags']} COUNTRY".split())
            ]
            hidden = Source.of_rows(
                "case", [tag.column for tag in tags], [[*row[1:], country] for row in rows]
            )
            wanted = (
                {tag.tag for tag in tags}
                | ADDRESS_TAGS
                | (NAME_TAGS if host.entity == "person" else set())
            )
            narrow = replace(
                host,
                source=host.source.tagged(tag for tag in host.source.tags if tag.tag in wanted),
            )
            for columns, others in (("all", host), ("its own", narrow)):
                found = others.clusters(hidden.tagged(tags)).ids[: len(rows)].tolist()
                tried += 1
                if len(set(zip(found, (row[0] for row in rows), strict=True))) > len(set(found)):
                    faults.append(f"{case['name']} ({columns} columns)")
        print(
            f"{one.name:26} keeps apart {tried - len(faults)} of {tried}",
            *faults,
            sep="\n    joins: ",
        )


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--peer", type=Path)
    parser.add_argument(
        "--no-duplicates", action="store_true", help="keep one record of each entity"
    )
    parser.add_argument(
        "--stay-apart", action="store_true", help="hide each match case among 10,000 rows"
    )
    options = parser.parse_args()
    sets = [Labelled.read(folder) for folder in options.folders]
    if options.no_duplicates:
        report_no_duplicates(sets)
    elif options.stay_apart:
        report_stay_apart(sets)
    else:
        report_accuracy(sets, json.loads(options.peer.read_text()) if options.peer else {})


if __name__ == "__main__":
    main()
