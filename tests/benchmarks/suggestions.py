#!/usr/bin/env python3
"""Measure what taking the top suggested edit gains: suggestions.py KIND FOLDER...

KIND is the preset to start from, such as Business or Contact. Half of a folder's entities are
labelled, and the top suggestion is taken up to five times. F1 is given for the other half, which
the suggestions never saw, and for the whole file. The seconds are CPU seconds.
"""

import csv
import json
import sys
import time
import zlib
from pathlib import Path

import numpy as np

from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.tags import Tag, TaggedColumn
from samewise.evaluate.accuracy import f1_score, measure
from samewise.evaluate.errors.report import find_errors
from samewise.evaluate.labels import Labels
from samewise.evaluate.suggestions.search import suggest_edits
from samewise.evaluate.trials import Trials
from samewise.io.files import read_file
from samewise.jobs.steps import prepare
from samewise.library.presets import preset_name
from samewise.library.settings import Library
from samewise.standardise.lexicon import Lexicon

MOST_EDITS = 5


def load(folder):
    """Return a folder's standardised records, and its country."""
    about = json.loads((folder / "about.json").read_text())
    tags = []
    for column, written in about["tags"].items():
        tag, _, group = written.partition(":")
        tags.append(TaggedColumn(column, Tag(tag), group))
    records = Records((read_file(folder / "records.csv").tagged(tags),))
    return prepare(records, about["country"], Lexicon(), Progress()), about["country"]


def halves(folder, records):
    """Return the labels of half of the entities, of the other half, and of them all."""
    with (folder / "truth.csv").open(encoding="utf-8", newline="") as stream:
        entity_of = {row[0]: row[1] for row in csv.reader(stream)}
    names = [entity_of.get(unique_id, "") for unique_id in records.unique_ids().to_pylist()]
    numbers = {"": 0}
    entities = np.array([numbers.setdefault(name, len(numbers)) for name in names])
    is_given = np.array([zlib.crc32(name.encode()) % 2 == 0 for name in names])
    given = np.where(is_given, entities, 0)
    return Labels(given), Labels(entities - given), Labels(entities)


def f1(labels, clusters):
    accuracy = measure(labels, clusters)
    return f1_score(accuracy.right, accuracy.wrong, accuracy.missed)


def tune(kind, folder):
    prepared, country = load(folder)
    given, unseen, whole = halves(folder, prepared.records)
    settings = Library().load(preset_name(country, kind))
    trials = Trials(prepared)
    progress = Progress()
    print(f"{folder.name}, from {settings.name}")

    for edit_count in range(MOST_EDITS + 1):
        started = time.process_time()
        (trial,) = trials.run(settings, progress=progress)
        find_errors(trial, given, progress)
        print(
            f"  F1 {f1(unseen, trial.clusters):.4f} on the other half, "
            f"{f1(whole, trial.clusters):.4f} on all; "
            f"errors in {time.process_time() - started:.2f} s"
        )
        if edit_count == MOST_EDITS:
            return

        started = time.process_time()
        suggestions = suggest_edits(trials, settings, given, progress)
        print(f"  {len(suggestions)} suggestions in {time.process_time() - started:.1f} s")
        if not suggestions:
            return
        print(f"  > {suggestions[0].edit.sentence} {suggestions[0].effect}")
        settings = suggestions[0].edit.applied_to(settings)


if __name__ == "__main__":
    for name in sys.argv[2:]:
        tune(sys.argv[1], Path(name))
