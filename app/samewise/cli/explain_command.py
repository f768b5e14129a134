"""`samewise explain`."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import options as shared
from samewise.cli.store_access import open_store, show
from samewise.cli.terminal import say, terminal_progress
from samewise.errors import SamewiseError

if TYPE_CHECKING:
    from samewise.matching.engine import Matched
    from samewise.matching.explanation import Explanation
    from samewise.sources.records import Records

_SETTINGS_OPTIONS = ("preset", "rules", "keys", "auto", "scenarios", "country", "map")


def add_commands(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "explain", explain)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="one store, or the files to match")
    parser.add_argument("ids", nargs=2, metavar="ID", help="a unique ID; SOURCE:ID where several sources have it")
    shared.add_settings_options(parser)
    shared.add_country_option(parser)
    shared.add_input_options(parser)
    parser.add_argument("--tree", action="store_true", help="print the whole rule tree, not only what decided")


def explain(options: Namespace) -> None:
    """Say why two records are in one cluster, or why not."""
    from samewise.store.schema import SUFFIX
    from samewise.workspace.explaining import account
    from samewise.workspace.explaining_tree import rule_tree, tree_lines

    in_store = any(path.suffix.lower() == SUFFIX for path in options.files)
    matched, found = _from_store(options) if in_store else _from_files(options)
    said = account(found, matched.records)
    lines = [*_record_lines(matched, (found.left, found.right)), "", said.headline]
    lines += [f"  {detail}" for detail in said.details]
    for line in (*lines, "", *tree_lines(rule_tree(found), whole=options.tree)):
        show(" ".join(line.splitlines()))


def _from_store(options: Namespace) -> tuple[Matched, Explanation]:
    from samewise.matching import explanation
    from samewise.workspace.review import decisions_about

    if len(options.files) > 1:
        raise SamewiseError("Give one store by itself, or else the files to match.")
    if given := [name for name in _SETTINGS_OPTIONS if getattr(options, name)]:
        raise SamewiseError(f"A store has its own settings. Leave out --{given[0]}.")
    with open_store(options.files[0]) as store:
        snapshot = store.snapshot()
        left, right = _two_rows(snapshot.records, options.ids)
        return snapshot, explanation.explain(snapshot, left, right, decisions_about(store, snapshot, left))


def _from_files(options: Namespace) -> tuple[Matched, Explanation]:
    from samewise.cli.inputs import named_settings, read_records, users_lexicon
    from samewise.jobs.steps import choose_preset, find_duplicates, settle_country
    from samewise.matching import explanation

    with terminal_progress() as progress:
        settings = named_settings(options)
        records = read_records(options.files, options, progress)
        rows = _two_rows(records, options.ids)
        country = settle_country(records, options.country, settings)
        if not settings:
            settings = choose_preset(records, country)
            say(f"Preset chosen: {settings.name}")
        matched = find_duplicates(records, settings, country, users_lexicon(), progress)
    return matched, explanation.explain(matched, *rows)


def _two_rows(records: Records, ids: list[str]) -> tuple[int, int]:
    from samewise.workspace.explaining import find_record

    left, right = (find_record(records, one) for one in ids)
    if left == right:
        raise SamewiseError("That is one record twice. Give the unique IDs of two different records.")
    return left, right


def _record_lines(matched: Matched, rows: tuple[int, int]) -> list[str]:
    import numpy as np

    from samewise.workspace.explaining import record_label, record_texts

    texts = record_texts(matched.records, np.array(rows))
    return [
        f"{record_label(matched.records, row)} (cluster {matched.clusters.ids[row]}): {text}"
        for row, text in zip(rows, texts, strict=True)
    ]
