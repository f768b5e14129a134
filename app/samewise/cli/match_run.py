"""What `samewise match` does."""

from __future__ import annotations

import time
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from samewise.cli.inputs import named_settings, read_records, show_what_was_settled, users_lexicon
from samewise.cli.job_commands import check_destinations, hand_over, merging_choices
from samewise.cli.store_access import new_passphrase, open_store, show
from samewise.cli.summaries import print_summary
from samewise.cli.terminal import say, terminal_progress
from samewise.errors import SamewiseError
from samewise.matching.engine import Matched, match
from samewise.matching.prepared import Context, Prepared
from samewise.matching.settings import RuleSettings, Settings
from samewise.progress import Progress
from samewise.sources.guessing import id_problems
from samewise.sources.records import Records
from samewise.wording import counted
from samewise.workspace.export_spec import Export, Kind
from samewise.workspace.exporter import Exporter
from samewise.workspace.kept_choices import KeptChoices
from samewise.workspace.match_and_group import MATCH_AND_GROUP
from samewise.workspace.runs import choose_preset, prepare, settle_country

_ROWS_NAMED = 5


def run_match(options: Namespace) -> None:
    started = time.perf_counter()
    check_destinations(options, options.files)
    settings, learned = _with_what_was_learned(named_settings(options), options)
    passphrase = _check_store(options)
    choices = merging_choices(options)
    with terminal_progress() as progress, ThreadPoolExecutor(1) as aside:
        records = read_records(options.files, options, progress)
        id_notices = aside.submit(_id_notices, records, kept=not options.store)
        country = settle_country(records, options.country, settings)
        if not settings:
            settings = choose_preset(records, country)
            say(f"Preset chosen: {settings.name}")
        prepared = prepare(settings.tagging(records), country, users_lexicon(), progress, learned)
        show_what_was_settled(prepared.context)
        matched = _stored(prepared, settings, passphrase, options, progress) if options.store else None
        matched = matched or match(prepared, settings, progress)
        scored = not isinstance(settings, RuleSettings)
        reusable = (scored or Kind(options.kind).drops_rows) and len(matched.records) == len(records)
        exporter = Exporter(matched, elements=prepared.elements if reusable else None)
        del prepared
        lines = hand_over(exporter, options, options.files, progress, MATCH_AND_GROUP if scored else ())
        if options.store and choices != KeptChoices():
            _keep_choices(choices, exporter, options.store, passphrase)
    print_summary(matched, time.perf_counter() - started)
    if options.statistics:
        _print_statistics(matched, progress.stage_seconds)
    lines += [f"Stored in {options.store}"] if options.store else []
    for line in [*id_notices.result(), *(lines or ["Nothing was saved. Add --output FILE or --store NAME.samewise."])]:
        say(line)


def _with_what_was_learned(settings: Settings | None, options: Namespace) -> tuple[Settings | None, Context | None]:
    """The automated approach's model is among the things that a store has learned."""
    if not options.learned_from:
        return settings, None
    with open_store(options.learned_from) as store:
        models = [one.settings for one in store.details().rulesets if settings and one.name == settings.name]
        return models[0] if options.auto and models else settings, store.context


def _check_store(options: Namespace) -> str | None:
    """Refuses a bad store before any work is done, and gives the passphrase of one that is to be encrypted."""
    if options.store:
        from samewise.store.building import check_new_store

        check_new_store(options.store)
    elif options.encrypt:
        raise SamewiseError("--encrypt goes with --store NAME.samewise.")
    return new_passphrase() if options.encrypt else None


def _stored(
    prepared: Prepared, settings: Settings, passphrase: str | None, options: Namespace, progress: Progress
) -> Matched:
    from samewise.store.building import build_store
    from samewise.store.errors import RejectedRowsError

    try:
        return build_store(
            options.store,
            prepared,
            settings,
            passphrase=passphrase,
            skip_rejected=options.skip_rejected,
            progress=progress,
        )
    except RejectedRowsError as error:
        raise SamewiseError(f"{error}\nAdd --skip-rejected to leave those rows out.") from None


def _keep_choices(choices: KeptChoices, exporter: Exporter, path: Path, passphrase: str | None) -> None:
    """Save the rules for merging in the new store, once a trial has shown that they fit its records."""
    from samewise.store.store import Store

    exporter.tables(choices.under(Export(Kind.GOLDEN)), limit=0)
    with Store.open(path, passphrase) as store:
        choices.save(store)


def _id_notices(records: Records, *, kept: bool) -> list[str]:
    notices = []
    for source in records.sources:
        problems = id_problems(source)
        for rows, fault in ((problems.blank, "a blank"), (problems.repeated, "an earlier row's")):
            if len(rows):
                named = ", ".join(str(row + 1) for row in rows[:_ROWS_NAMED]) + ", …" * (len(rows) > _ROWS_NAMED)
                fate = "Kept" if kept else "Left out"
                notices.append(f"{fate}: {counted(len(rows), 'row')} of {source.name} with {fault} ID ({named}).")
    return notices


def _print_statistics(matched: Matched, stage_seconds: dict[str, float]) -> None:
    show(f"\n{'Key':<28}{'Blocks':>12}{'Largest':>10}{'Over limit':>12}{'Pairs':>14}{'Only its matches':>18}")
    for key in matched.key_statistics:
        sizes = key.including_skipped
        figures = f"{sizes.blocks:>12,}{sizes.maximum:>10,}{key.oversized_blocks:>12,}{key.pairs:>14,}"
        show(f"{key.key.description:<28}{figures}{key.matches_only_here:>18,}")
    show("\n" + ", ".join(f"{stage} {seconds:.2f} s" for stage, seconds in stage_seconds.items()))
