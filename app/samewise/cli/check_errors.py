"""What `samewise check` prints when it has labels: the errors by cause, and suggested edits."""

from __future__ import annotations

from pathlib import Path

from samewise.approaches.rules.settings import RuleSettings
from samewise.cli.terminal import print_message, print_result
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.wording import counted
from samewise.evaluate.accuracy import measure
from samewise.evaluate.errors.report import ErrorGroup, find_errors
from samewise.evaluate.label_files import read_label_file
from samewise.evaluate.labels import Labels
from samewise.evaluate.suggestions.search import NO_SUGGESTIONS, Suggestion, suggest_edits
from samewise.evaluate.trials import Trial, Trials
from samewise.explain.wording import record_label
from samewise.library.documents import Document
from samewise.library.settings import export
from samewise.matching.settings import Settings

_GROUPS_PRINTED = 8
_MOST_EDITS_TAKEN = 5


def read_labels(records: Records, column: str | None, path: Path | None) -> Labels | None:
    """Return the labels in a column or in a file, or None if neither is given."""
    if column:
        return Labels.of_column(records, column)
    if path is None:
        return None
    label_file = read_label_file(path, records)
    if label_file.warning:
        print_message(f"Warning: {label_file.warning}")
    return label_file.labels


def print_errors(trial: Trial, labels: Labels, progress: Progress) -> None:
    """Print the accuracy, and the commonest causes of wrong and of missed pairs."""
    report = find_errors(trial, labels, progress)
    print_result(str(report.accuracy))
    _print_groups("Wrongly joined", report.wrong, trial.prepared.records)
    _print_groups("Missed", report.missed, trial.prepared.records)


def print_suggestions(
    trials: Trials, settings: Settings, labels: Labels, progress: Progress
) -> None:
    """Print the edits that would gain most, if the settings are rules."""
    if not isinstance(settings, RuleSettings):
        return
    suggestions = suggest_edits(trials, settings, labels, progress)
    if not suggestions:
        print_result(NO_SUGGESTIONS)
        return
    print_result("Suggested edits, each measured by itself on a held-out third of the labels:")
    for number, suggestion in enumerate(suggestions, start=1):
        _print_suggestion(number, suggestion)


def tune(
    trials: Trials, settings: Settings, labels: Labels, path: Path, progress: Progress
) -> None:
    """Take the top suggestion a few times over, and write the resulting rules and keys."""
    if not isinstance(settings, RuleSettings):
        raise SamewiseError("--tune edits rules and keys, and these settings have none.")
    print_result("Edits taken, each measured on a held-out third of the labels:")
    for number in range(1, _MOST_EDITS_TAKEN + 1):
        suggestions = suggest_edits(trials, settings, labels, progress)
        if not suggestions:
            print_result(f"  {NO_SUGGESTIONS}")
            break
        _print_suggestion(number, suggestions[0])
        settings = suggestions[0].edit.applied_to(settings)

    (trial,) = trials.run(settings, progress=progress)
    print_result(str(measure(labels, trial.clusters)))
    written = export(Document.of(settings, path.stem), path)
    print_result(f"Written: {', '.join(sorted(file.name for file in written))}")


def _print_suggestion(number: int, suggestion: Suggestion) -> None:
    print_result(f"  {number}. {suggestion.edit.sentence}")
    print_result(f"     {suggestion.effect}")


def _print_groups(title: str, groups: list[ErrorGroup], records: Records) -> None:
    if not groups:
        return
    print_result(f"{title}:")
    for group in groups[:_GROUPS_PRINTED]:
        left = record_label(records, int(group.pairs.left[0]))
        right = record_label(records, int(group.pairs.right[0]))
        print_result(f"{group.count_text:>12}  {group.cause}. Example: {left} and {right}.")

    others = groups[_GROUPS_PRINTED:]
    if others:
        total = sum(group.count for group in others)
        print_result(f"{total:>12,}  {counted(len(others), 'other cause')}.")
