"""The command `samewise check`."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samewise.cli.common_options import CountryOption, WorkspaceOption
from samewise.cli.failures import EXIT_FAILED
from samewise.cli.input_options import InputOptions
from samewise.cli.parameters import (
    WrongOptionsError,
    argument,
    option,
    path_option,
    refuse_together,
)
from samewise.cli.passphrases import open_store
from samewise.cli.terminal import print_message, print_result
from samewise.core.errors import SamewiseError
from samewise.core.wording import counted

if TYPE_CHECKING:
    from samewise.core.progress import Progress
    from samewise.evaluate.examples import Example
    from samewise.evaluate.pair_trials import CheckedExample
    from samewise.library.documents import Document
    from samewise.library.settings import Library
    from samewise.matching.prepared import Context, Prepared
    from samewise.matching.settings import Settings
    from samewise.standardise.elements import Supplied

_TRIAL = "Trying the settings on records"


@dataclass(frozen=True)
class DocumentOptions:
    """The settings to check, named in exactly one of three ways."""

    name: Annotated[
        str | None, argument("SETTINGS", "A name in the library, or a settings file.")
    ] = None
    preset: Annotated[str | None, option("--preset", "NAME", "A preset to check.")] = None
    rules: Annotated[Path | None, path_option("--rules", "FILE", "A ruleset to check.")] = None
    keys: Annotated[
        Path | None,
        path_option("--keys", "FILE", "Blocking keys, if not those beside the ruleset."),
    ] = None

    def __post_init__(self) -> None:
        refuse_together({"SETTINGS": self.name, "--preset": self.preset, "--rules": self.rules})
        if not (self.name or self.preset or self.rules):
            raise WrongOptionsError("Say what to check: SETTINGS, --preset or --rules.")

    def read(self, library: Library) -> Document:
        """Return the settings as they are written, with their keys and examples."""
        from samewise.io.text_files import read_text
        from samewise.library.documents import RULES, read_document
        from samewise.rules.keys.files import parse_keys

        if self.rules:
            document = read_document(self.rules, RULES)
        else:
            document = _find_document(self.name or self.preset or "", library)

        if self.keys:
            keys_text = read_text(self.keys)
            # They are parsed here so that an error names their own file.
            parse_keys(keys_text, name=self.keys.name)
            return replace(document, keys=keys_text)
        if document.kind == RULES and not document.keys:
            raise SamewiseError(
                f"There are no keys in {document.name}.json beside the rules. "
                "Name them with --keys FILE."
            )
        return document


@dataclass(frozen=True)
class TrialOptions:
    """The records on which the settings are tried, and what the result is compared with."""

    data: Annotated[
        tuple[Path, ...],
        path_option("--data", "FILE...", "The files that hold the records.", section=_TRIAL),
    ] = ()
    truth: Annotated[
        str | None,
        option("--truth", "COLUMN", "A column that is equal for true duplicates.", section=_TRIAL),
    ] = None
    labels: Annotated[
        Path | None,
        path_option("--labels", "FILE", "A file of true clusters or pairs.", section=_TRIAL),
    ] = None
    against: Annotated[
        str | None,
        option("--against", "SETTINGS", "Print what changes from these settings.", section=_TRIAL),
    ] = None
    tuned: Annotated[
        Path | None,
        path_option(
            "--tune", "FILE", "Take the top suggestions, and write the rules here.", section=_TRIAL
        ),
    ] = None

    def __post_init__(self) -> None:
        refuse_together({"--truth": self.truth, "--labels": self.labels})
        if self.tuned and not (self.truth or self.labels):
            raise SamewiseError("--tune needs labels. Add --truth COLUMN or --labels FILE.")
        if self.tuned and self.tuned.suffix.lower() != ".rules":
            raise SamewiseError("The file for --tune must end in .rules.")
        if (self.truth or self.labels or self.against) and not self.data:
            raise SamewiseError("--truth, --labels and --against need records. Add --data FILE.")


def check(
    document_options: DocumentOptions,
    trial_options: TrialOptions,
    input_options: InputOptions,
    country: CountryOption = "",
    workspace_folder: WorkspaceOption = None,
    store_path: Annotated[
        Path | None,
        path_option("--store", "FILE", "Also run the examples that are kept in this store."),
    ] = None,
) -> None:
    """Check rules and keys, run their examples, and try them on records."""
    from samewise.cli.front_end import terminal_front_end
    from samewise.evaluate.pair_trials import blank_context, run_examples
    from samewise.jobs.model import Job
    from samewise.jobs.runner import Given, Runner

    library = _open_library(workspace_folder)
    document = document_options.read(library)
    settings = document.settings()
    lexicon = library.lexicon()
    print_result(f"{document.name} has no errors.")

    given = Given(tags=input_options.tags, settings=settings, lexicon=lexicon)
    stored = _read_stored_examples(store_path) if store_path else None
    with terminal_front_end() as front_end:
        progress = front_end.progress
        supplied = None
        if trial_options.data:
            job = input_options.job(trial_options.data, country)
            prepared = Runner(job, given=given, front_end=front_end).prepare()
            settings = _try_on_records(settings, prepared, trial_options, library, progress)
            supplied = prepared.elements.supplied
        _warn_of_gaps_in_keys(settings, supplied)

        # The job has no sources, so that an example fares the same whatever --data holds.
        context = blank_context(Runner(Job(country=country), given=given).country, lexicon)
        results = run_examples(document.parsed_examples(), settings, context, progress)
        if stored:
            stored_examples, store_context = stored
            results += run_examples(stored_examples, settings, store_context, progress)

    _print_example_results(results)
    if not all(result.passed for result in results):
        raise typer.Exit(EXIT_FAILED)


def _open_library(workspace_folder: Path | None) -> Library:
    """Return the workspace's library, or the presets alone if no default workspace can be made."""
    from samewise.library.settings import Library
    from samewise.library.workspace import Workspace

    if workspace_folder:
        return Library(workspace_folder)
    try:
        return Library(Workspace.current().folder)
    except OSError:
        return Library()


def _find_document(name: str, library: Library) -> Document:
    """Return the settings in the file of this name, or else those in the library."""
    from samewise.library.documents import KINDS, read_document

    path = Path(name)
    has_settings_suffix = path.suffix.lower().removeprefix(".") in KINDS
    if has_settings_suffix or (path.is_file() and not library.find(name)):
        return read_document(path)
    return library.read(name)


def _read_stored_examples(store_path: Path) -> tuple[list[Example], Context]:
    """Return the examples that a store keeps, and the learned tables with which they are run."""
    from samewise.evaluate.store_examples import store_examples

    with open_store(store_path) as store:
        return [kept.example for kept in store_examples(store)], store.context


def _try_on_records(
    settings: Settings,
    prepared: Prepared,
    options: TrialOptions,
    library: Library,
    progress: Progress,
) -> Settings:
    """Print what the settings find. Return them with any model that they learned from the data."""
    from samewise.cli.check_errors import print_errors, print_suggestions, read_labels, tune
    from samewise.evaluate.impact import impact
    from samewise.evaluate.trials import Trials

    trials = Trials(prepared)
    settings = trials.fitted(settings, progress)
    labels = read_labels(prepared.records, options.truth, options.labels)
    baseline = settings
    if options.against:
        baseline = _find_document(options.against, library).settings()
    comparison = impact(trials, baseline, settings, progress)

    records = counted(len(prepared.records), "record")
    print_result(f"{records}, {counted(comparison.after.cluster_count, 'cluster')}")
    if options.against:
        for change, effect in comparison.effects.items():
            print_result(f"  {change:<26}{effect.total:>12,}")
    if labels is not None:
        print_errors(comparison.after, labels, progress)
        if options.tuned:
            tune(trials, settings, labels, options.tuned, progress)
        else:
            print_suggestions(trials, settings, labels, progress)
    for warning in comparison.after.judge.warnings:
        print_message(f"Warning: {warning}")
    return settings


def _warn_of_gaps_in_keys(settings: Settings, supplied: Supplied | None) -> None:
    """Warn of matches that the rules allow but that no blocking key would find."""
    from samewise.evaluate.key_coverage import gaps_in

    for gap in gaps_in(settings, supplied):
        if gap.serious:
            print_message(f"Warning: {gap}")


def _print_example_results(results: list[CheckedExample]) -> None:
    from samewise.evaluate.examples import EXPECTATIONS

    if not results:
        print_result("There are no examples.")
        return

    for number, result in enumerate(results, start=1):
        if result.passed:
            continue
        name = f"Example {number}"
        if result.example.note:
            name += f" ({result.example.note})"
        expected = EXPECTATIONS[result.example.level]
        print_result(f"{name} should be {expected}. {result.tried.sentence}")

    passed = sum(result.passed for result in results)
    print_result(f"{passed:,} of {counted(len(results), 'example')} passed.")
