"""The commands `samewise store rules` and `samewise store versions`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal

from samewise.cli.common_options import StoreArgument
from samewise.cli.parameters import flag, option
from samewise.cli.parsers import parse_tagged_column
from samewise.cli.passphrases import open_store
from samewise.cli.settings_options import SettingsOptions
from samewise.cli.store_printing import print_change, print_rulesets
from samewise.cli.terminal import print_message, print_result, terminal_progress
from samewise.core.errors import SamewiseError
from samewise.core.tags import TaggedColumn

if TYPE_CHECKING:
    from samewise.store.results import Layout
    from samewise.store.store import Store

_TAGS = "Changing tags"


@dataclass(frozen=True)
class RetagOptions:
    """The changes to make to the tags of a store's columns."""

    tags: Annotated[
        tuple[TaggedColumn, ...],
        option(
            "--map",
            "COLUMN=TAG[:GROUP]",
            "Give a column this tag. The other columns keep theirs.",
            parser=parse_tagged_column,
            section=_TAGS,
        ),
    ] = ()
    untagged: Annotated[
        tuple[str, ...], option("--untag", "COLUMN", "Stop matching on a column.", section=_TAGS)
    ] = ()
    source: Annotated[
        str | None, option("--source", "NAME", "Change tags in this source only.", section=_TAGS)
    ] = None

    def new_tags(self, store: Store) -> dict[str, list[TaggedColumn]]:
        """Return all the tags of each source that has a column which --map or --untag names."""
        layouts = self._layouts(store)
        changed_columns = [tag.column for tag in self.tags] + list(self.untagged)
        _refuse_unknown_columns(changed_columns, layouts)

        tags_by_source = {}
        for layout in layouts:
            if any(column in layout.columns for column in changed_columns):
                kept = [tag for tag in layout.tags if tag.column not in changed_columns]
                added = [tag for tag in self.tags if tag.column in layout.columns]
                tags_by_source[layout.name] = kept + added
        return tags_by_source

    def _layouts(self, store: Store) -> list[Layout]:
        """Return the layout of the source that --source names, or else those of all sources."""
        layouts = list(store.details().sources)
        if self.source is None:
            return layouts
        if self.source not in store.source_names:
            raise SamewiseError(
                f'The store has no source "{self.source}". It has: {", ".join(store.source_names)}.'
            )
        return [layout for layout in layouts if layout.name == self.source]


def rules(
    store_path: StoreArgument,
    settings_options: SettingsOptions,
    retag_options: RetagOptions,
    search_only: Annotated[
        bool, flag("--search-only", "Add the ruleset for searches, not for clustering.")
    ] = False,
    remove: Annotated[str | None, option("--remove", "NAME", "Remove this ruleset.")] = None,
    cluster_management: Annotated[
        Literal["on", "off"] | None,
        option("--cluster-management", "on|off", "Whether decisions can be made."),
    ] = None,
) -> None:
    """List, add, replace or remove rulesets, or change tags. Cluster IDs and decisions are kept."""
    from samewise.library.targets import Target

    settings = settings_options.load()
    if search_only and not (settings or settings_options.find):
        raise SamewiseError("--search-only needs the settings to add, such as a --preset.")

    with open_store(store_path) as store, terminal_progress() as progress:
        tags = retag_options.new_tags(store)
        if settings_options.find:
            settings = Target(settings_options.find).settings(store.context.country)
        if settings:
            clustering = not search_only
            change = store.rulesets.put(
                settings, clustering=clustering, tags=tags, progress=progress
            )
            print_change(store, change)
        elif tags:
            print_change(store, store.rulesets.configure(tags=tags, progress=progress))

        if remove:
            print_change(store, store.rulesets.remove(remove, progress))
        if cluster_management:
            store.clusters.set_management(cluster_management == "on")
        print_rulesets(store)


def versions(
    store_path: StoreArgument,
    restore: Annotated[int | None, option("--restore", "N", "Apply version N again.")] = None,
) -> None:
    """List every ruleset that has been applied, or go back to one."""
    with open_store(store_path) as store:
        if restore is not None:
            with terminal_progress() as progress:
                print_change(store, store.rulesets.restore(restore, progress))
            print_message(
                "The rules are restored, but not the cluster IDs of that time: "
                "an ID that a merger retired is never issued again."
            )

        for version in store.rulesets.versions():
            line = f"{version.number:>4}  {version.time}  {version.user}  {version.ruleset.name}"
            if not version.ruleset.clustering:
                line += ", search only"
            if version.remark:
                line += f", {version.remark}"
            if version.in_use:
                line += " (in use)"
            print_result(line)


def _refuse_unknown_columns(columns: list[str], layouts: list[Layout]) -> None:
    known: list[str] = []
    for layout in layouts:
        known += [column for column in layout.columns if column not in known]
    for column in columns:
        if column not in known:
            raise SamewiseError(
                f'There is no column "{column}". The columns are: {", ".join(known)}.'
            )
