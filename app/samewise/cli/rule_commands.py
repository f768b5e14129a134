"""`samewise check`."""

from __future__ import annotations

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import options as shared
from samewise.cli.store_access import open_store
from samewise.cli.terminal import printable, say, terminal_progress
from samewise.errors import SamewiseError

if TYPE_CHECKING:
    from samewise.matching.prepared import Context
    from samewise.matching.settings import Settings
    from samewise.progress import Progress
    from samewise.standardise.elements import Supplied
    from samewise.workspace.documents import Document
    from samewise.workspace.examples import Example
    from samewise.workspace.library import Library
    from samewise.workspace.trials import Trials
    from samewise.workspace.trying import Checked


def add_commands(commands: shared.Commands) -> None:
    parser = shared.add_command(commands, "check", check)
    chosen = parser.add_mutually_exclusive_group(required=True)
    chosen.add_argument("settings", nargs="?", metavar="SETTINGS", help="a name in the library, or a settings file")
    chosen.add_argument("--preset", metavar="NAME", help="a preset")
    chosen.add_argument("--rules", type=Path, metavar="FILE", help="a ruleset")
    parser.add_argument("--keys", type=Path, metavar="FILE", help="blocking keys, if not those beside the ruleset")
    parser.add_argument(
        "--workspace", type=Path, metavar="FOLDER", help="by default, the one last opened in the window"
    )
    parser.add_argument("--data", nargs="+", type=Path, metavar="FILE", help="try the settings on these records")
    parser.add_argument("--truth", metavar="COLUMN", help="a column that is equal for true duplicates")
    parser.add_argument("--against", metavar="SETTINGS", help="print what changes from these settings")
    parser.add_argument("--store", type=Path, metavar="FILE", help="also run the examples that are kept in this store")
    shared.add_country_option(parser)
    shared.add_input_options(parser)


def check(options: Namespace) -> int:
    """Check rules and keys, run their examples, and try them on records."""
    from samewise.cli.inputs import read_records, users_library
    from samewise.jobs.steps import prepare, settle_country
    from samewise.sources.records import Records
    from samewise.workspace.library import Library
    from samewise.workspace.trials import Trials
    from samewise.workspace.trying import blank_context, run_examples

    if (options.truth or options.against) and not options.data:
        raise SamewiseError("--truth and --against need records. Add --data FILE.")
    library = Library(options.workspace) if options.workspace else users_library()
    document = _named_document(options, library)
    settings, lexicon = document.settings(), library.lexicon()
    print(printable(f"{document.name} has no errors."))
    kept = _kept_in(options.store) if options.store else None
    with terminal_progress() as progress:
        supplied = None
        if options.data:
            records = read_records(options.data, options, progress)
            trials = Trials(prepare(records, settle_country(records, options.country, settings), lexicon, progress))
            settings, supplied = trials.fitted(settings, progress), trials.prepared.elements.supplied
            _try_on_records(trials, settings, options, library, progress)
        _warn(settings, supplied)
        context = blank_context(settle_country(Records(()), options.country, settings), lexicon)
        checked = run_examples(document.parsed_examples(), settings, context, progress)
        if kept:
            checked += run_examples(kept[0], settings, kept[1], progress)
    return 0 if _examples_pass(checked) else 1


def _kept_in(path: Path) -> tuple[list[Example], Context]:
    from samewise.workspace.store_examples import store_examples

    with open_store(path) as store:
        return [kept.example for kept in store_examples(store)], store.context


def _named_document(options: Namespace, library: Library) -> Document:
    from samewise.rules.key_files import parse_keys
    from samewise.workspace.documents import RULES, read_document
    from samewise.workspace.text_files import read_text

    if options.rules:
        document = read_document(options.rules, RULES)
    else:
        document = _document(options.settings or options.preset, library)
    if options.keys:
        parse_keys(keys := read_text(options.keys), name=options.keys.name)
        return replace(document, keys=keys)
    if document.kind == RULES and not document.keys:
        raise SamewiseError(f"There are no keys in {document.name}.json beside the rules. Name them with --keys FILE.")
    return document


def _document(name: str, library: Library) -> Document:
    from samewise.workspace.documents import KINDS, read_document

    is_file = Path(name).suffix.lower().removeprefix(".") in KINDS or (Path(name).is_file() and not library.find(name))
    return read_document(Path(name)) if is_file else library.read(name)


def _try_on_records(
    trials: Trials, settings: Settings, options: Namespace, library: Library, progress: Progress
) -> None:
    from samewise.wording import counted
    from samewise.workspace.accuracy import against_truth, truth_labels
    from samewise.workspace.impact import impact

    labels = truth_labels(trials.prepared.records, options.truth) if options.truth else None
    current = _document(options.against, library).settings() if options.against else settings
    found = impact(trials, current, settings, progress)
    print(f"{counted(len(trials.prepared.records), 'record')}, {counted(found.after.cluster_count, 'cluster')}")
    if options.against:
        for change, effect in found.effects.items():
            print(f"  {change:<26}{effect.total:>12,}")
    if labels is not None:
        print(against_truth(labels, found.after.clusters))
    for warning in found.after.judge.warnings:
        say(f"Warning: {warning}")


def _warn(settings: Settings, supplied: Supplied | None) -> None:
    from samewise.workspace.key_coverage import gaps_in

    for gap in gaps_in(settings, supplied):
        if gap.serious:
            say(f"Warning: {gap}")


def _examples_pass(checked: list[Checked]) -> bool:
    from samewise.wording import counted
    from samewise.workspace.examples import EXPECTATIONS

    for number, one in enumerate(checked, 1):
        if not one.passed:
            note = f" ({one.example.note})" if one.example.note else ""
            print(
                printable(f"Example {number}{note} should be {EXPECTATIONS[one.example.level]}. {one.tried.sentence}")
            )
    passed = sum(one.passed for one in checked)
    print(f"{passed:,} of {counted(len(checked), 'example')} passed." if checked else "There are no examples.")
    return passed == len(checked)
