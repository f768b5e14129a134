"""The command `samewise explain`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from samewise.cli.common_options import CountryOption
from samewise.cli.input_options import InputOptions
from samewise.cli.parameters import argument, flag, path_argument
from samewise.cli.passphrases import open_store
from samewise.cli.settings_options import SettingsOptions
from samewise.cli.terminal import print_result
from samewise.core.errors import SamewiseError

if TYPE_CHECKING:
    from samewise.core.records import Records
    from samewise.explain.explanation import Explanation
    from samewise.jobs.model import Job
    from samewise.jobs.runner import Given
    from samewise.matching.engine import Matched


def explain(
    files: Annotated[list[Path], path_argument("FILE...", "One store, or the files to match.")],
    unique_ids: Annotated[
        tuple[str, str],
        argument("ID ID", "Two unique IDs. Write SOURCE:ID where several sources have the ID."),
    ],
    settings_options: SettingsOptions,
    input_options: InputOptions,
    country: CountryOption = "",
    tree: Annotated[
        bool, flag("--tree", "Print the whole rule tree, not only what decided.")
    ] = False,
) -> None:
    """Say why two records are in one cluster, or why not."""
    from samewise.jobs.model import STORE_SUFFIX
    from samewise.jobs.runner import Given

    if any(path.suffix.lower() == STORE_SUFFIX for path in files):
        if len(files) > 1:
            raise SamewiseError("Give one store by itself, or else the files to match.")
        _refuse_settings(settings_options, input_options, country)
        matched, explanation = _explain_in_store(files[0], unique_ids)
    else:
        job = replace(input_options.job(files, country), find=settings_options.find or "")
        given = Given(tags=input_options.tags, settings=settings_options.load())
        matched, explanation = _explain_in_files(job, given, unique_ids)

    for line in _explanation_lines(matched, explanation, whole_tree=tree):
        # A record's value may hold line breaks.
        print_result(" ".join(line.splitlines()))


def _refuse_settings(
    settings_options: SettingsOptions, input_options: InputOptions, country: str
) -> None:
    """Refuse the options that mean nothing for a store."""
    needless = settings_options.given()
    if country:
        needless.append("--country")
    if input_options.tags:
        needless.append("--map")
    if needless:
        raise SamewiseError(f"A store has its own settings. Leave out {needless[0]}.")


def _explain_in_store(path: Path, unique_ids: tuple[str, str]) -> tuple[Matched, Explanation]:
    from samewise.explain import explanation
    from samewise.review.decisions import decisions_about

    with open_store(path) as store:
        snapshot = store.snapshot()
        left, right = _find_rows(snapshot.records, unique_ids)
        decisions = decisions_about(store, snapshot, left)
        return snapshot, explanation.explain(snapshot, left, right, decisions)


def _explain_in_files(
    job: Job, given: Given, unique_ids: tuple[str, str]
) -> tuple[Matched, Explanation]:
    from samewise.cli.front_end import terminal_front_end
    from samewise.explain import explanation
    from samewise.jobs.runner import Runner

    with terminal_front_end() as front_end:
        runner = Runner(job, given=given, front_end=front_end)
        # A mistyped ID is refused before the long work of matching.
        left, right = _find_rows(runner.read(), unique_ids)
        matched = runner.run().matched
    return matched, explanation.explain(matched, left, right)


def _find_rows(records: Records, unique_ids: tuple[str, str]) -> tuple[int, int]:
    from samewise.explain.wording import find_record

    left = find_record(records, unique_ids[0])
    right = find_record(records, unique_ids[1])
    if left == right:
        raise SamewiseError(
            "That is one record twice. Give the unique IDs of two different records."
        )
    return left, right


def _explanation_lines(
    matched: Matched, explanation: Explanation, *, whole_tree: bool
) -> list[str]:
    """Return the two records, then the reason in words, then the rules that decided."""
    import numpy as np

    from samewise.explain.rule_tree import rule_tree, tree_lines
    from samewise.explain.wording import account, record_label, record_texts

    lines = []
    rows = [explanation.left, explanation.right]
    for row, text in zip(rows, record_texts(matched.records, np.array(rows)), strict=True):
        label = record_label(matched.records, row)
        lines.append(f"{label} (cluster {matched.clusters.ids[row]}): {text}")

    reason = account(explanation, matched.records)
    lines += ["", reason.headline]
    lines += [f"  {detail}" for detail in reason.details]

    lines.append("")
    lines += tree_lines(rule_tree(explanation), whole=whole_tree)
    return lines
