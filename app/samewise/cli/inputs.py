"""The records and settings that a command's options name."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from samewise.cli.terminal import say
from samewise.errors import SamewiseError
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.sources.records import Records, Source
from samewise.standardise.lexicon import Lexicon
from samewise.workspace.folders import Workspace
from samewise.workspace.library import Library
from samewise.workspace.presets import load_preset, load_rule_files, read_text
from samewise.workspace.runs import load_records
from samewise.workspace.summary import counted

REJECTED_ROWS_SHOWN = 20


def read_records(paths: Sequence[Path], options: Namespace, progress: Progress) -> Records:
    records = load_records(paths, options.map, progress)
    for source in records.sources:
        if not options.map:
            tags = (f"{one.column}={one.tag}{':' * bool(one.group)}{one.group}" for one in source.tags)
            say(f"Tags guessed for {source.name}: {', '.join(tags) or 'none'}")
        _show_rejected(source)
    if (rejected := sum(len(source.rejected) for source in records.sources)) and not options.skip_rejected:
        raise SamewiseError(f"{counted(rejected, 'row')} could not be read. Mend the file, or add --skip-rejected.")
    return records


def named_settings(options: Namespace) -> Settings | None:
    if bool(options.rules) != bool(options.keys):
        raise SamewiseError("--rules and --keys go together. Give both, or a --preset.")
    if options.rules:
        return load_rule_files(options.rules, options.keys)
    if options.auto:
        from samewise.matching.automated import Automated

        return Automated(options.auto)
    if options.scenarios:
        from samewise.matching.scenarios import parse_scenarios

        return parse_scenarios(read_text(options.scenarios), name=options.scenarios.name)
    return load_preset(options.preset) if options.preset else None


def users_lexicon() -> Lexicon:
    """The nicknames and placeholders as they were last edited in the window."""
    lexicon = Library(Workspace.current().folder).lexicon()
    if lexicon != Lexicon():
        say("Using your own nickname and placeholder tables.")
    return lexicon


def _show_rejected(source: Source) -> None:
    for row in source.rejected[:REJECTED_ROWS_SHOWN]:
        say(f"{source.name}, line {row.line}: {row.cause}")
    if (more := len(source.rejected) - REJECTED_ROWS_SHOWN) > 0:
        say(f"{source.name}: and {counted(more, 'more row')}.")
