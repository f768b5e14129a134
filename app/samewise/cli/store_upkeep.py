"""`samewise store ...`: a store's upkeep."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from samewise.cli import options as shared
from samewise.cli.store_access import NEW_PASSPHRASE, new_passphrase, open_store, passphrase_if_known, show, show_change
from samewise.cli.terminal import say, terminal_progress
from samewise.errors import SamewiseError

if TYPE_CHECKING:
    from samewise.store.results import Event
    from samewise.store.store import Store
    from samewise.tags import TaggedColumn


def add_commands(commands: shared.Commands) -> None:
    about = "Look after a store: records, decisions, rulesets, backups."
    parser = commands.add_parser("store", help=about, description=about)
    upkeep = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    add_store_command(upkeep, "info", info)

    parser = add_store_command(upkeep, "put", put)
    parser.add_argument("values", nargs="+", type=assignment, metavar="COLUMN=VALUE")
    add_source_option(parser)

    parser = add_store_command(upkeep, "delete", delete)
    parser.add_argument("id", metavar="UNIQUE_ID")
    add_source_option(parser)

    parser = add_store_command(upkeep, "erase", erase)
    parser.add_argument("ids", nargs="*", metavar="UNIQUE_ID", help="with none, it clears out records deleted earlier")
    parser.add_argument("--remove-backups", action="store_true", help="also remove the backups beside the store")
    add_source_option(parser)

    parser = add_store_command(upkeep, "decide", decide)
    parser.add_argument("verdict", choices=("same", "different", "withdraw", "confirm"))
    parser.add_argument("ids", nargs=2, metavar="UNIQUE_ID")
    add_source_option(parser)
    parser.add_argument("--other-source", metavar="NAME", help="the second record's source, if it is another")
    parser.add_argument("--note", default="", metavar="TEXT")
    parser.add_argument("--replace", action="store_true", help="withdraw the decisions that this contradicts")

    add_store_command(upkeep, "decisions", decisions)
    add_store_command(upkeep, "history", history).add_argument("--last", type=int, default=20, metavar="N")

    parser = add_store_command(upkeep, "rules", rules)
    shared.add_settings_options(parser)
    parser.add_argument("--search-only", action="store_true", help="add the ruleset for searches, not for clustering")
    parser.add_argument(
        "--map",
        action="append",
        default=[],
        type=shared.tagged_column,
        metavar="COLUMN=TAG[:GROUP]",
        help="give a column this tag; the other columns keep theirs",
    )
    parser.add_argument("--untag", action="append", default=[], metavar="COLUMN", help="stop matching on a column")
    parser.add_argument("--source", metavar="NAME", help="change tags in this source only")
    parser.add_argument("--remove", metavar="NAME", help="remove this ruleset")
    parser.add_argument("--cluster-management", choices=("on", "off"), help="whether decisions can be made")

    add_store_command(upkeep, "learn", learn)
    add_store_command(upkeep, "backup", backup).add_argument("--to", type=Path, metavar="FILE")
    add_store_command(upkeep, "restore", restore).add_argument("backup", type=Path, metavar="BACKUP")
    add_store_command(upkeep, "passphrase", passphrase)


def add_store_command(commands: shared.Commands, name: str, run: shared.Run) -> ArgumentParser:
    parser = shared.add_command(commands, name, run)
    parser.add_argument("store", type=Path, metavar="STORE")
    return parser


def add_source_option(parser: ArgumentParser) -> None:
    parser.add_argument("--source", metavar="NAME", help="which source, if the store has several")


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f'"{text}" needs a name and = before it')
    return name, value


def suggest_learning(store: Store) -> None:
    if store.details().suggests_learning:
        say("The store has grown by half since it learned from its records. Consider: samewise store learn")


def info(options: Namespace) -> None:
    """Show a store's sources, rulesets and blocks."""
    from samewise.wording import counted

    with open_store(options.store) as store:
        details = store.details()
        kind = f"{'encrypted' if details.encrypted else 'not encrypted'}, format {details.format}"
        show(f"{details.name}: {counted(details.record_count, 'record')}, {details.country}, {kind}")
        for layout, count in zip(details.sources, details.record_counts, strict=True):
            tags = (f"{one.column}={one.tag}{':' * bool(one.group)}{one.group}" for one in layout.tags)
            show(f"Source {layout.name} ({count:,}): {', '.join(tags)}")
        _show_rulesets(store)
        show(f"{'Key':<28}{'Blocks':>12}{'Largest':>10}{'Limit':>10}{'Over limit':>12}")
        for key in store.blocking_statistics():
            sizes = key.including_skipped
            figures = f"{sizes.blocks:>12,}{sizes.maximum:>10,}{key.key.max_block_size:>10,}"
            figures += f"{key.oversized_blocks:>12,}"
            show(f"{key.key.description:<28}{figures}")
        for path in store.backups():
            show(f"Backup {path.name}")
        suggest_learning(store)


def put(options: Namespace) -> None:
    """Add a record, or update the one with its unique ID."""
    with open_store(options.store) as store:
        show_change(store.put(dict(options.values), options.source))


def delete(options: Namespace) -> None:
    """Delete a record."""
    with open_store(options.store) as store:
        show_change(store.delete(options.id, options.source))


def erase(options: Namespace) -> None:
    """Delete records so that no trace of them is left in the store."""
    with open_store(options.store) as store:
        with terminal_progress() as progress:
            change = store.erase([store.record(one, options.source).internal_id for one in options.ids], progress)
        show_change(change)
        say("A refresh adds a record again if its source still holds it, so remove them there too.")
        if options.remove_backups:
            for path in store.remove_backups():
                say(f"Removed {path.name}")
        elif store.backups():
            say("Backups may still hold them. To remove those: samewise store erase STORE --remove-backups")


def decide(options: Namespace) -> None:
    """Decide that two records are the same or different, or withdraw or confirm that."""
    with open_store(options.store) as store:
        sources = options.source, options.other_source or options.source
        one, other = (store.record(*named).internal_id for named in zip(options.ids, sources, strict=True))
        if options.verdict == "withdraw":
            change = store.withdraw(one, other)
        elif options.verdict == "confirm":
            change = store.confirm(one, other, replacing=options.replace)
        else:
            change = store.decide(one, other, options.verdict == "same", note=options.note, replacing=options.replace)
    show_change(change)


def decisions(options: Namespace) -> None:
    """List the decisions."""
    with open_store(options.store) as store:
        for one in store.decisions():
            show(f"{one.time}  {one.user}  {one}{' (suspended)' * one.suspended}  {one.note}".rstrip())


def history(options: Namespace) -> None:
    """List the latest changes."""
    with open_store(options.store) as store:
        for event in store.history(options.last):
            show(_event_line(event))


def _event_line(event: Event) -> str:
    parts = [f"{event.number:>6}", event.time, event.user, event.action, event.outcome]
    if event.outcome == "unchanged":
        # Earlier versions logged this bare word for any change that left the clusters alone.
        parts.pop()
    if event.records:
        parts.append(f"records {', '.join(map(str, event.records))}")
    if event.clusters:
        parts.append(f"clusters {', '.join(map(str, event.clusters))}")
    return "  ".join(filter(None, parts))


def rules(options: Namespace) -> None:
    """List the rulesets, add, replace or remove one, or change tags. Cluster IDs and decisions are kept."""
    from samewise.cli.inputs import named_settings

    settings = named_settings(options)
    if options.search_only and not settings:
        raise SamewiseError("--search-only needs the settings to add, such as a --preset.")
    with open_store(options.store) as store, terminal_progress() as progress:
        tags = _changed_tags(store, options)
        if settings:
            show_change(store.set_ruleset(settings, clustering=not options.search_only, tags=tags, progress=progress))
        elif tags:
            show_change(store.configure(tags=tags, progress=progress))
        if options.remove:
            show_change(store.remove_ruleset(options.remove, progress))
        if options.cluster_management:
            store.set_cluster_management(options.cluster_management == "on")
        _show_rulesets(store)


def _changed_tags(store: Store, options: Namespace) -> dict[str, list[TaggedColumn]]:
    """All the tags of each source that has a column which --map or --untag names."""
    layouts = [one for one in store.details().sources if options.source in (None, one.name)]
    if not layouts:
        raise SamewiseError(f'The store has no source "{options.source}". It has: {", ".join(store.source_names)}.')
    named = [*(one.column for one in options.map), *options.untag]
    columns = dict.fromkeys(column for layout in layouts for column in layout.columns)
    if unknown := [column for column in named if column not in columns]:
        raise SamewiseError(f'There is no column "{unknown[0]}". The columns are: {", ".join(columns)}.')
    return {
        layout.name: [
            *(one for one in layout.tags if one.column not in named),
            *(one for one in options.map if one.column in layout.columns),
        ]
        for layout in layouts
        if set(named) & set(layout.columns)
    }


def learn(options: Namespace) -> None:
    """Learn again from the records that the store now holds."""
    with open_store(options.store) as store, terminal_progress() as progress:
        show_change(store.configure(learn=True, progress=progress))


def backup(options: Namespace) -> None:
    """Make a backup, beside the store unless told where."""
    from samewise.store.store import Store

    with Store.open(options.store) as store:
        show(str(store.backup(options.to)))


def restore(options: Namespace) -> None:
    """Put a backup in the place of a store. What was there is kept as another backup."""
    from samewise.store import backups

    kept = backups.restore(options.backup, options.store, passphrase_if_known)
    show(f"Restored {options.store}." + (f" What was there is now {kept.name}." if kept else ""))


def passphrase(options: Namespace) -> None:
    """Change the passphrase, or encrypt a plain store."""
    with open_store(options.store) as store:
        chosen = new_passphrase(NEW_PASSPHRASE)
        with terminal_progress() as progress:
            store.change_passphrase(chosen, progress)
        say(f"{store.name} has its new passphrase." + " Its backups are as they were." * bool(store.backups()))


def _show_rulesets(store: Store) -> None:
    details = store.details()
    clustering = f"clustering, with cluster management {'on' if details.cluster_management else 'off'}"
    for ruleset in details.rulesets:
        show(f"Ruleset {ruleset.name}: {clustering if ruleset.clustering else 'search only'}")
