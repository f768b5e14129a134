"""The command `samewise match`."""

from __future__ import annotations

import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from samewise.cli.common_options import CountryOption
from samewise.cli.export_options import ExportOptions
from samewise.cli.input_options import InputOptions
from samewise.cli.parameters import flag, option, path_argument, path_option
from samewise.cli.passphrases import open_store
from samewise.cli.settings_options import SettingsOptions
from samewise.cli.terminal import print_message, print_result
from samewise.core.errors import SamewiseError

if TYPE_CHECKING:
    from samewise.jobs.outcome import Outcome
    from samewise.jobs.runner import Given
    from samewise.matching.engine import Matched


def match(
    files: Annotated[list[Path], path_argument("FILE...", "The files that hold the records.")],
    export_options: ExportOptions,
    settings_options: SettingsOptions,
    input_options: InputOptions,
    country: CountryOption = "",
    threshold: Annotated[
        str | None,
        option(
            "--threshold",
            "LEVEL|SCORE",
            "Match more strictly or loosely: exact, close, probable, possible, or 0 to 100.",
        ),
    ] = None,
    store: Annotated[
        Path | None,
        path_option("--store", "NAME.samewise", "Keep the result in a new duplicate store."),
    ] = None,
    encrypt: Annotated[bool, flag("--encrypt", "Encrypt that store with a passphrase.")] = False,
    learned_from: Annotated[
        Path | None,
        path_option("--learned-from", "NAME.samewise", "Reuse a store's learned tables."),
    ] = None,
    statistics: Annotated[
        bool, flag("--statistics", "Print figures for each key, scenario and stage.")
    ] = False,
) -> None:
    """Find the duplicates in one file or several."""
    from samewise.cli.front_end import print_summary, stage_times, terminal_front_end
    from samewise.jobs.runner import Given, Runner
    from samewise.jobs.settings import parse_threshold
    from samewise.store.errors import RejectedRowsError

    started = time.perf_counter()
    if encrypt and not store:
        raise SamewiseError("--encrypt goes with --store NAME.samewise.")

    job = replace(
        input_options.job(files, country),
        find=settings_options.find or "",
        threshold=parse_threshold(threshold),
        store=str(store or ""),
        encrypt=encrypt,
        exports=export_options.exports(),
        reports=export_options.reports(),
    )
    given = Given(
        tags=input_options.tags,
        settings=settings_options.load(),
        kept_choices=export_options.merging_choices(),
        report_level=export_options.merge_up_to,
    )
    if learned_from:
        given = _with_learned_tables(given, learned_from)

    try:
        with terminal_front_end() as front_end:
            outcome = Runner(job, given=given, front_end=front_end).run()
    except RejectedRowsError as error:
        raise SamewiseError(f"{error}\nAdd --skip-rejected to leave those rows out.") from None

    print_summary(outcome.summary, time.perf_counter() - started)
    if statistics:
        _print_key_statistics(outcome.matched)
        _print_scenario_counts(outcome.matched)
        print_result(f"\n{stage_times(front_end.progress)}")
    _print_what_was_saved(outcome, store)


def _with_learned_tables(given: Given, store_path: Path) -> Given:
    """Add a store's learned tables, and its settings, of which one may hold a learned model."""
    with open_store(store_path) as store:
        stored = tuple(ruleset.settings for ruleset in store.details().rulesets)
        return replace(given, learned=store.context, learned_settings=stored)


def _print_key_statistics(matched: Matched) -> None:
    print_result(
        f"\n{'Key':<28}{'Blocks':>12}{'Largest':>10}{'Over limit':>12}"
        f"{'Pairs':>14}{'Only its matches':>18}"
    )
    for statistics in matched.key_statistics:
        sizes = statistics.including_skipped
        print_result(
            f"{statistics.key.description:<28}{sizes.blocks:>12,}{sizes.maximum:>10,}"
            f"{statistics.oversized_blocks:>12,}{statistics.pairs:>14,}"
            f"{statistics.matches_only_here:>18,}"
        )


def _print_scenario_counts(matched: Matched) -> None:
    from samewise.approaches.scenarios.counts import records_by_scenario

    if not matched.judge.scenario_names:
        return
    counts = records_by_scenario(matched.judge, matched.clusters.links, matched.clusters.ids)
    print_result(f"\n{'Scenario':<28}{'Records':>12}")
    for name, count in counts.items():
        print_result(f"{name:<28}{count:>12,}")


def _print_what_was_saved(outcome: Outcome, store: Path | None) -> None:
    lines = [*outcome.flag_lines, *outcome.output_lines()]
    if store:
        lines.append(f"Stored in {store}")
    if not lines:
        lines.append("Nothing was saved. Add --output FILE or --store NAME.samewise.")
    for line in lines:
        print_message(line)
