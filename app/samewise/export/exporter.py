"""Working out the tables of any export from one result."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, TypeAlias, assert_never

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.export.drafts import Drafts
from samewise.export.kept_choices import KeptChoices
from samewise.export.lining_up import Layout
from samewise.export.match_and_group import MATCH_AND_GROUP
from samewise.export.merged_rows import MergedRows
from samewise.export.merging.overrides import Override, TypedValue, override_rows
from samewise.export.sheets import Draft, Tables
from samewise.export.spec import Export, ExportKind, Flag, Level
from samewise.matching.engine import Matched
from samewise.rules.language.plan import NO_MATCH
from samewise.standardise.elements import Elements

# Merging, flags and screening are slow to import, so only the exports that use them import them.
if TYPE_CHECKING:
    from samewise.export.do_not_contact import Why
    from samewise.export.flags.passing import Flags
    from samewise.export.flags.settings import FlagSettings
    from samewise.export.mailing.cache import MailingCache
    from samewise.export.merging.merge import Merge
    from samewise.export.screened_lists import ScreenedList

# The items of `Export.line_up`, in a form that can be the key of a cache.
_LineUp: TypeAlias = tuple[tuple[str, str], ...]
_CACHE_SIZE = 2


class Exporter:
    """Works out exports, and caches the costly steps so that a preview can follow the user.

    The `elements` of all the records, if they are at hand, save standardising them again.
    """

    def __init__(
        self, matched: Matched, overrides: Sequence[Override] = (), elements: Elements | None = None
    ) -> None:
        self.matched = matched
        self.overrides = tuple(overrides)
        self.kept_choices = KeptChoices()
        self._elements = elements
        self._drafts = Drafts(matched, elements)

        # None of these caches refers to `self`, so all are freed as soon as the exporter is.
        @lru_cache(_CACHE_SIZE)
        def layout(line_up: _LineUp) -> Layout:
            return Layout(matched.records, dict(line_up))

        @lru_cache(_CACHE_SIZE)
        def merge(line_up: _LineUp, level: Level) -> Merge:
            from samewise.export.merging.merge import Merge

            return Merge(matched, layout(line_up), level, elements)

        @lru_cache(_CACHE_SIZE)
        def flags(layout: Layout, in_force: tuple[Flag, ...]) -> Flags:
            from samewise.export.flags.passing import Flags

            return Flags(layout, in_force)

        self._cached_layout = layout
        self._cached_merge = merge
        self._cached_flags = flags
        self._cached_override_rows = lru_cache(1)(partial(override_rows, matched.records))
        self._last_screened: ScreenedList | None = None
        self._last_load_back: tuple[object, Tables] | None = None

    def tables(
        self, export: Export, limit: int | None = None, progress: Progress | None = None
    ) -> Tables:
        """Return the export's sheets, or with a limit only the first rows of each."""
        export = self.kept_choices.applied_to(export)
        if export.leave_out and export.kind is not ExportKind.MAILING:
            raise SamewiseError("Only a mailing list can leave rows out by a column's value.")
        if export.kind.drops_rows and limit is None:
            self.flag_settings(export).check_readable()
        if export.kind is ExportKind.LOAD_BACK:
            return self._load_back(export, limit)

        also = export.also
        is_plain = export.kind in (ExportKind.PAIRS, ExportKind.MAILING)
        if self.matched.settings.adds_match_and_group and not is_plain:
            also = (*MATCH_AND_GROUP, *also)
        return self._draft(export, slice(limit), progress or Progress()).finish(export, also)

    def golden_record(self, export: Export, row: int) -> tuple[Ints, MergedRows]:
        """Return the rows of one row's group, and their golden record."""
        export = self.kept_choices.applied_to(export)
        merge = self.merge(export)
        flags = self._flags(export)

        rows = np.array([row])
        kept = rows
        members = merge.members_with(rows)
        if len(members.rows):
            rows = members.rows
            kept = rows[members.ranking(export.keep, flags).kept]
        return rows, merge.golden(kept, export.keep, export.rules, self._typed_values(), flags)

    def counts(self, export: Export) -> dict[ExportKind, int]:
        """Return the number of rows that each kind would write, but for those that screen."""
        clusters = self.matched.clusters
        group_count = self.merge(export).group_count
        return {
            ExportKind.ALL_ROWS: len(clusters),
            ExportKind.ID_TABLE: len(clusters),
            ExportKind.ONE_A_CLUSTER: group_count,
            ExportKind.GOLDEN: group_count,
            ExportKind.DUPLICATES: int(np.count_nonzero(clusters.status < NO_MATCH)),
            ExportKind.PAIRS: len(self._drafts.pair_links),
        }

    def layout(self, export: Export) -> Layout:
        """Return the sources, lined up as the export asks."""
        return self._cached_layout(self._line_up(export))

    def merge(self, export: Export) -> Merge:
        """Return the result, merged up to the export's level."""
        return self._cached_merge(self._line_up(export), export.level)

    def flag_settings(self, export: Export) -> FlagSettings:
        """Return the guessed flags as the export corrects them.

        The kinds that screen leave out the flags of their do-not-contact sources.
        """
        left_out: Collection[str] = ()
        if export.kind.screens:
            left_out = self.do_not_contact(export)
        return self._guessed_flags.corrected(export.opt_outs, left_out)

    def do_not_contact(self, export: Export) -> dict[str, Why]:
        """Return the sources to screen against, whether chosen or guessed, each with the reason."""
        from samewise.export.do_not_contact import do_not_contact_sources

        flags = self._guessed_flags.corrected(export.opt_outs).flags
        needed = export.kind is not ExportKind.MAILING
        records = self.matched.records
        return do_not_contact_sources(records, export.against_names, flags, needed=needed)

    def override_rows(self) -> dict[Override, int]:
        """Return the row of each override whose record is still there."""
        return self._cached_override_rows(self.overrides)

    def _draft(self, export: Export, shown: slice, progress: Progress) -> Draft:
        drafts = self._drafts
        match export.kind:
            case ExportKind.ALL_ROWS:
                return drafts.all_rows(export, shown)
            case ExportKind.DUPLICATES:
                return drafts.duplicates(export, shown)
            case ExportKind.PAIRS:
                return drafts.pairs(export, self.layout(export), shown)
            case ExportKind.ONE_A_CLUSTER:
                return drafts.one_a_cluster(export, self.merge(export), self._flags(export), shown)
            case ExportKind.ID_TABLE:
                return drafts.id_table(export, self.merge(export), self._flags(export), shown)
            case ExportKind.GOLDEN:
                typed = self._typed_values()
                return drafts.golden(export, self.merge(export), self._flags(export), typed, shown)
            case ExportKind.SCREENED:
                screened = self._screened_list(export, progress)
                flags = self._cached_flags(screened.layout, self.flag_settings(export).flags)
                kept = screened.kept_rows(flags, export.level, progress)
                return drafts.screened(export, screened, kept, flags, shown)
            case ExportKind.MAILING:
                flags_of_all = self._guessed_flags.corrected(export.opt_outs).flags
                sources = self.do_not_contact(export)
                mailing = self._mailings.mailing_list(export, sources, flags_of_all, progress)
                return mailing.draft(export, shown)
            case ExportKind.LOAD_BACK:
                raise ValueError("A file to load back has no draft, as its columns are not chosen.")
        assert_never(export.kind)

    def _load_back(self, export: Export, limit: int | None) -> Tables:
        """Return the file to load back. Only the whole of it shows which columns it has."""
        from samewise.export.load_back.sheets import load_back_tables

        key = (replace(export, file="", exact=False), self.overrides)
        if self._last_load_back is None or self._last_load_back[0] != key:
            typed = self._typed_values()
            tables = load_back_tables(export, self.merge(export), self._flags(export), typed)
            self._last_load_back = (key, tables)

        tables = self._last_load_back[1]
        sheets = {name: sheet[:limit] for name, sheet in tables.sheets.items()}
        return replace(tables, sheets=sheets)

    def _line_up(self, export: Export) -> _LineUp:
        return tuple(self.kept_choices.applied_to(export).line_up.items())

    def _flags(self, export: Export) -> Flags:
        return self._cached_flags(self.layout(export), self.flag_settings(export).flags)

    def _typed_values(self) -> list[TypedValue]:
        return [
            TypedValue(row, override.column, override.value)
            for override, row in self.override_rows().items()
        ]

    def _screened_list(self, export: Export, progress: Progress) -> ScreenedList:
        from samewise.export.screened_lists import ScreenedList

        sources = self.do_not_contact(export)
        if self._last_screened is None or self._last_screened.do_not_contact.keys() != set(sources):
            self._last_screened = ScreenedList.of(self.matched, sources, progress)
        return replace(self._last_screened, do_not_contact=sources)

    @cached_property
    def _mailings(self) -> MailingCache:
        from samewise.export.mailing.cache import MailingCache

        return MailingCache(self.matched, self._elements)

    @cached_property
    def _guessed_flags(self) -> FlagSettings:
        from samewise.export.flags.guessing import guess_flags

        return guess_flags(self.matched.records, self.matched.clusters.ids)
