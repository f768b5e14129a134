"""Measure `samewise link` with no options on labelled folders, split in two by their sides.csv.

A link is right if its two records have the same entity in truth.csv. Recall is out of the rows
that could be linked: one to one, as many for each entity as its smaller side has.
"""

import argparse
import csv
import tempfile
from collections import Counter
from pathlib import Path

import samewise


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def split(folder, scratch):
    """Write each side's records to a file. Return the two files, and each side's entities."""
    header, *records = read_rows(folder / "records.csv")
    side_of = dict(read_rows(folder / "sides.csv")[1:])
    entity_of = dict(read_rows(folder / "truth.csv")[1:])
    paths = []
    entities = []
    for side in sorted(set(side_of.values())):
        rows = [row for row in records if side_of[row[0]] == side]
        paths.append(scratch / f"{side}.csv")
        with paths[-1].open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([header, *rows])
        entities.append({row[0]: entity_of[row[0]] for row in rows})
    return paths, entities


def measure(paths, entities, one_to_one):
    """Return the precision, the recall and the F1."""
    list_entities, other_entities = entities
    matched_ids = samewise.link(*paths, one_to_one=one_to_one).table["matched_id"].to_pylist()
    links = 0
    right = 0
    for entity, matched_id in zip(list_entities.values(), matched_ids, strict=True):
        if matched_id is not None:
            links += 1
            right += other_entities[str(matched_id)] == entity

    other_counts = Counter(other_entities.values())
    if one_to_one:
        possible = (Counter(list_entities.values()) & other_counts).total()
    else:
        possible = sum(entity in other_counts for entity in list_entities.values())
    return right / max(links, 1), right / possible, 2 * right / (links + possible)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="Those with no sides are skipped.")
    print(f"{'Set':<22}{'Linking':<12}{'Precision':>10}{'Recall':>8}{'F1':>8}")
    for folder in parser.parse_args().folders:
        if not (folder / "sides.csv").exists():
            continue
        with tempfile.TemporaryDirectory() as scratch:
            paths, entities = split(folder, Path(scratch))
            for name, one_to_one in (("one to one", True), ("best match", False)):
                precision, recall, f1 = measure(paths, entities, one_to_one)
                print(f"{folder.name:<22}{name:<12}{precision:>10.4f}{recall:>8.4f}{f1:>8.4f}")


if __name__ == "__main__":
    main()
