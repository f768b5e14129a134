"""The records and settings that a command's options name."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from samewise.cli.terminal import say
from samewise.errors import SamewiseError
from samewise.jobs.steps import named_apart
from samewise.matching.prepared import Context
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.sources.files import ReadOptions, read_whole
from samewise.sources.guessing import guess_tags
from samewise.sources.records import Records, Source
from samewise.standardise.lexicon import Lexicon
from samewise.tags import TaggedColumn
from samewise.wording import counted
from samewise.workspace.folders import Workspace
from samewise.workspace.library import Library
from samewise.workspace.presets import load_preset, load_rule_files
from samewise.workspace.text_files import read_text

REJECTED_ROWS_SHOWN = 20


def read_records(paths: Sequence[Path], options: Namespace, progress: Progress) -> Records:
    reading = ReadOptions(options.sheet, options.separator, options.encoding, options.header_row)
    with progress.stage("Reading"):
        sources = [_read(path, reading, progress) for path in paths]
    known = {name for source in sources for name in source.table.column_names}
    records = named_apart(source.tagged(_tags(source, options.map, known)) for source in sources)
    for source in records.sources:
        if not options.map:
            tags = (f"{one.column}={one.tag}{':' * bool(one.group)}{one.group}" for one in source.tags)
            say(f"Tags guessed for {source.name}: {', '.join(tags) or 'none'}")
        _show_rejected(source)
    if (rejected := sum(len(source.rejected) for source in records.sources)) and not options.skip_rejected:
        raise SamewiseError(f"{counted(rejected, 'row')} could not be read. Mend the file, or add --skip-rejected.")
    return records


def _read(path: Path, wanted: ReadOptions, progress: Progress) -> Source:
    """Says what was passed over, since it may hold records."""
    whole = read_whole(path, wanted, progress)
    sheet, header_row = whole.options.sheet, whole.options.header_row
    if wanted.sheet is None and (others := [name for name in whole.sheets if name != sheet]):
        say(f'{path.name}: read the sheet "{sheet}" only. --sheet chooses another: {", ".join(others)}.')
    if wanted.header_row is None and header_row not in (None, 1):
        found = f"the header is row {header_row}" if header_row else "found no header"
        say(f"{path.name}: {found}. --header-row corrects that.")
    for note in whole.source.notes:
        say(note)
    return whole.source


def _tags(source: Source, mapped: Sequence[TaggedColumn], known: set[str]) -> Sequence[TaggedColumn]:
    """A tag goes to every file that has its column. One that no file has is kept, to be refused by name."""
    if not mapped:
        return guess_tags(source)
    return [one for one in mapped if one.column in source.table.column_names or one.column not in known]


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


def users_library() -> Library:
    """With no workspace if the default one cannot be made, as in a home folder that is missing or read-only."""
    try:
        return Library(Workspace.current().folder)
    except OSError:
        return Library()


def users_lexicon() -> Lexicon:
    """The nicknames and placeholders as they were last edited in the window."""
    try:
        lexicon = users_library().lexicon()
    except PermissionError:
        return Lexicon()
    if lexicon != Lexicon():
        say("Using your own nickname and placeholder tables.")
    return lexicon


def show_what_was_settled(context: Context) -> None:
    say(f"Records that state no country are taken as {context.country}.")
    for order in context.learned.date_orders:
        why = "its values show" if order.from_values else "is usual in the country"
        say(f"{order.source}: {order.column} is read {'day' if order.day_first else 'month'} first, as {why}.")


def _show_rejected(source: Source) -> None:
    for row in source.rejected[:REJECTED_ROWS_SHOWN]:
        say(f"{source.name}, line {row.line}: {row.cause}")
    if (more := len(source.rejected) - REJECTED_ROWS_SHOWN) > 0:
        say(f"{source.name}: and {counted(more, 'more row')}.")
