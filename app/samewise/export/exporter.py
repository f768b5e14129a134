"""The tables of each kind of export. What is costly is kept, so that a preview can follow the user's choices."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import TypeAlias

import numpy as np
import pyarrow as pa

from samewise.core.arrays import Ints, starts_run
from samewise.core.errors import SamewiseError
from samewise.core.naming import no_such_column, unused_name
from samewise.core.progress import Progress
from samewise.core.records import Records, take_rows
from samewise.core.wording import counted
from samewise.export.flags.guessing import guess_flags
from samewise.export.flags.passing import Flags
from samewise.export.flags.settings import FlagSettings
from samewise.export.input_types import InputTypes, typed_table
from samewise.export.kept_choices import KeptChoices
from samewise.export.lining_up import Layout
from samewise.export.match_and_group import MATCH_AND_GROUP, MatchAndGroup
from samewise.export.merging.merge import Merge
from samewise.export.merging.merged_rows import MergedRows
from samewise.export.merging.overrides import Override, override_rows
from samewise.export.screened_lists import (
    ScreenedList,
    do_not_contact_sources,
    named_do_not_contact,
)
from samewise.export.spec import SECOND_SHEETS, Column, Export, ExportKind
from samewise.export.tables import input_table
from samewise.matching.clustering.links import MANUAL, Links
from samewise.matching.engine import Matched
from samewise.rules.language.plan import NO_MATCH
from samewise.standardise.elements import Elements

SOURCE_COLUMN = "source"
_Lazy: TypeAlias = Callable[[], object]
_ABOUT_A_RECORD = (
    "cluster_id",
    "match_status",
    SOURCE_COLUMN,
    "best_level",
    "ambiguous",
    "manual",
    *MATCH_AND_GROUP,
)


@dataclass(frozen=True)
class Tables:
    """`sizes` counts each sheet's rows in full. Of the `offered` columns, the `usual` are written unless others are
    chosen."""

    sheets: dict[str, pa.Table]
    sizes: dict[str, int]
    offered: tuple[str, ...]
    usual: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Draft:
    """A first sheet's columns, none yet worked out, and how to make a second sheet from the chosen ones."""

    name: str
    size: int
    columns: dict[str, _Lazy]
    usual: tuple[str, ...]
    second: Callable[[Sequence[Column]], tuple[int, pa.Table]] | None = None
    flag_columns: Sequence[str] = ()
    notes: tuple[str, ...] = ()
    renamed: dict[str, str] = field(default_factory=dict)
    """What an optional column is called where the input has one of its name."""


class Exporter:
    """Given the `elements` of all the records, it need not standardise them again."""

    def __init__(
        self, matched: Matched, overrides: Sequence[Override] = (), elements: Elements | None = None
    ) -> None:
        self.matched, self.overrides = matched, tuple(overrides)
        self.kept_choices = KeptChoices()
        self._match_and_group = MatchAndGroup(matched, elements)
        self._layout = layout = lru_cache(2)(lambda line_up: Layout(matched.records, dict(line_up)))
        self._merge = lru_cache(2)(
            lambda line_up, level: Merge(matched, layout(line_up), level, elements)
        )
        self._flags = lru_cache(2)(Flags)
        self._types = InputTypes(matched.records)
        self._override_rows = lru_cache(1)(partial(override_rows, matched.records))
        self._screened_lists: dict[str, ScreenedList] = {}

    def flag_settings(self, export: Export) -> FlagSettings:
        """Return the guessed flags as the export corrects them, less those of do-not-contact sources."""
        left_out: Collection[str] = ()
        if export.kind is ExportKind.SCREENED:
            left_out = do_not_contact_sources(self.matched.records, self.against(export))
        return self._guessed_flags.corrected(export.opt_outs, left_out)

    def against(self, export: Export) -> str:
        return (
            export.against
            or named_do_not_contact(self.matched.records)
            or self.matched.records.sources[-1].name
        )

    def counts(self, export: Export) -> dict[ExportKind, int]:
        """The rows that each kind but screening would write."""
        clusters, groups = self.matched.clusters, self.merge(export).group_count
        return {
            **dict.fromkeys((ExportKind.ALL_ROWS, ExportKind.ID_TABLE), len(clusters)),
            **dict.fromkeys((ExportKind.ONE_A_CLUSTER, ExportKind.GOLDEN), groups),
            ExportKind.DUPLICATES: int(np.count_nonzero(clusters.status < NO_MATCH)),
            ExportKind.PAIRS: len(self._pair_links),
        }

    def layout(self, export: Export) -> Layout:
        return self._layout(tuple(self.kept_choices.applied_to(export).line_up.items()))

    def merge(self, export: Export) -> Merge:
        return self._merge(
            tuple(self.kept_choices.applied_to(export).line_up.items()), export.level
        )

    def override_rows(self) -> dict[Override, int]:
        return self._override_rows(self.overrides)

    def tables(
        self, export: Export, limit: int | None = None, progress: Progress | None = None
    ) -> Tables:
        """With a limit, only the first rows of each sheet."""
        export = self.kept_choices.applied_to(export)
        if export.kind.drops_rows and limit is None:
            self.flag_settings(export).check_readable()
        drafting: dict[ExportKind, Callable[[Export, slice], _Draft]] = {
            ExportKind.ALL_ROWS: self._every_row,
            ExportKind.DUPLICATES: self._every_row,
            ExportKind.ONE_A_CLUSTER: self._merged,
            ExportKind.GOLDEN: self._merged,
            ExportKind.ID_TABLE: self._id_table,
            ExportKind.PAIRS: self._pairs,
            ExportKind.SCREENED: partial(self._screened, progress=progress or Progress()),
        }
        draft = drafting[export.kind](export, slice(limit))
        also = export.also
        if self.matched.settings.gives_scores and export.kind is not ExportKind.PAIRS:
            also = (*MATCH_AND_GROUP, *also)
        usual = tuple(
            dict.fromkeys([*draft.usual, *(draft.renamed.get(name, name) for name in also)])
        )
        chosen = list(export.columns or map(Column, usual))
        if unknown := [column.name for column in chosen if column.name not in draft.columns]:
            raise no_such_column(unknown[0], draft.columns)
        restored = [
            name for name in draft.flag_columns if all(column.name != name for column in chosen)
        ]
        chosen += map(Column, restored)
        notes = [
            f'The column "{name}" is written too, because it holds flags.' for name in restored
        ]
        sheets, sizes = {draft.name: _assembled(draft.columns, chosen)}, {draft.name: draft.size}
        if draft.second and export.second_sheet:
            name = SECOND_SHEETS[export.kind]
            sizes[name], sheets[name] = draft.second(chosen)
        return Tables(sheets, sizes, tuple(draft.columns), usual, (*draft.notes, *notes))

    def golden_record(self, export: Export, row: int) -> tuple[Ints, MergedRows]:
        """The rows that are merged with this one, and their golden record."""
        export = self.kept_choices.applied_to(export)
        members = self.merge(export).members_with(np.array([row]))
        if not len(members.rows):
            return np.array([row]), self._golden(export, np.array([row]))
        kept = members.ranking(export.keep, self._confirmed(export)).kept
        return members.rows, self._golden(export, members.rows[kept])

    def _every_row(self, export: Export, shown: slice) -> _Draft:
        clusters = self.matched.clusters
        name, rows = "Records", np.arange(len(clusters))
        if export.kind is ExportKind.DUPLICATES:
            name, rows = "Duplicates", np.flatnonzero(clusters.status < NO_MATCH)
            rows = rows[np.argsort(clusters.ids[rows], kind="stable")]
        table = (
            self._input[shown]
            if export.kind is ExportKind.ALL_ROWS
            else take_rows(self._input, rows[shown])
        )
        return self._rows_draft(name, len(rows), table, rows[shown])

    def _merged(self, export: Export, shown: slice) -> _Draft:
        merge = self.merge(export)
        flags = self._confirmed(export)
        survivors = merge.survivors(export.keep, flags, shown.stop)
        kept = np.flatnonzero(survivors == np.arange(len(survivors)))
        golden = export.kind is ExportKind.GOLDEN
        merged = (
            self._golden(export, kept[shown])
            if golden
            else merge.kept_rows(kept[shown], export.keep, flags)
        )
        sizes = {"records_merged": lambda: merge.sizes[merge.labels[merged.kept]]}
        name = "Golden records" if golden else "Kept"
        draft = self._rows_draft(
            name, merge.group_count, merged.table, merged.kept, sizes, usually=golden
        )

        def removed(chosen: Sequence[Column]) -> tuple[int, pa.Table]:
            rows = np.flatnonzero(survivors != np.arange(len(survivors)))
            table = merge.whole_rows(rows[shown]).table
            ones = {"records_merged": lambda: np.zeros(len(table), np.int64)}
            columns = self._rows_draft("", 0, table, rows[shown], ones).columns
            size = len(merge.labels) - merge.group_count
            return size, _assembled(
                columns, chosen, self._naming("surviving", survivors[rows[shown]])
            )

        def ids(_: Sequence[Column]) -> tuple[int, pa.Table]:
            table = self._id_table(export, shown)
            return table.size, _assembled(table.columns, map(Column, table.usual))

        weaker = merge.group_count - int(np.count_nonzero(np.bincount(self.matched.clusters.ids)))
        notes = list(dict.fromkeys([*merge.keep_notes(export.keep, flags), *merged.notes]))
        if weaker:
            notes.append(f"{counted(weaker, 'row')} with only a weaker match stayed apart.")
        if listed := named_do_not_contact(self.matched.records):
            notes.append(
                f"The rows of {listed} are merged in too. To take those people out instead, screen the list."
            )
        return replace(
            draft, second=ids if golden else removed, flag_columns=flags.columns, notes=tuple(notes)
        )

    def _golden(self, export: Export, kept: Ints) -> MergedRows:
        overrides = [(row, one.column, one.value) for one, row in self.override_rows().items()]
        return self.merge(export).golden(
            kept, export.keep, export.rules, overrides, self._confirmed(export)
        )

    def _id_table(self, export: Export, shown: slice) -> _Draft:
        merge = self.merge(export)
        flags = self._confirmed(export)
        survivors = merge.survivors(export.keep, flags, shown.stop)
        rows = np.arange(len(survivors))[shown]
        columns: dict[str, _Lazy] = {
            SOURCE_COLUMN: partial(self._about, SOURCE_COLUMN, rows),
            "old_id": partial(self._types.ids, rows),
            "surviving_source": partial(self._about, SOURCE_COLUMN, survivors[shown]),
            "surviving_id": partial(self._types.ids, survivors[shown]),
        }
        columns |= {name: partial(self._about, name, rows) for name in _ABOUT_A_RECORD}
        notes = tuple(merge.keep_notes(export.keep, flags))
        return _Draft("IDs", len(merge.labels), columns, tuple(columns)[:5], notes=notes)

    def _pairs(self, export: Export, shown: slice) -> _Draft:
        clusters, table = self.matched.clusters, self.layout(export).table
        links = self._pair_links.take(np.arange(len(self._pair_links))[shown])
        keys = pa.array(["Manual", *(key.description for key in self.matched.judge.keys)])
        columns: dict[str, _Lazy] = {
            "cluster_id": lambda: clusters.ids[links.left],
            "match_level": lambda: links.level,
            "match_score": lambda: np.floor(links.score).astype(np.int64),
            "key": lambda: keys.take(links.key - MANUAL),
        }
        columns |= self._naming("left", links.left) | self._naming("right", links.right)
        sides = {"left": take_rows(table, links.left), "right": take_rows(table, links.right)}
        ids = {source.id_column for source in self.matched.records.sources}
        for name in (name for name in table.column_names if name not in ids):
            for side, values in sides.items():
                columns[unused_name(f"{side}_{name}", columns)] = partial(
                    self._types.column, values, name, getattr(links, side)
                )
        return _Draft("Pairs", len(self._pair_links), columns, tuple(columns))

    def _screened(self, export: Export, shown: slice, progress: Progress) -> _Draft:
        against = self.against(export)
        screened = self._screened_lists.get(against) or ScreenedList.of(
            self.matched, against, progress
        )
        self._screened_lists = {against: screened}
        own = screened.rows
        layout = screened.layout
        merged = MergedRows(screened.kept[shown], take_rows(layout.table, screened.kept[shown]))
        flags = self._flags(layout, self.flag_settings(export).flags)
        flagged = own[flags.deceased | flags.gone_away]
        flags.pass_on(
            merged, *(labels[own] for labels in self.merge(export).labels_around(flagged))
        )
        draft = self._rows_draft(
            "Kept", len(screened.kept), merged.table, own[merged.kept], records=layout.records
        )

        def removed(chosen: Sequence[Column]) -> tuple[int, pa.Table]:
            places = screened.removed[shown]
            columns = self._rows_draft("", 0, take_rows(layout.table, places), own[places]).columns
            why: dict[str, _Lazy] = {
                name: partial(pa.array, values) for name, values in screened.why(places).items()
            }
            return len(screened.removed), _assembled(columns, chosen, why)

        return replace(draft, second=removed, flag_columns=flags.columns, notes=screened.notes)

    def _rows_draft(
        self,
        name: str,
        size: int,
        table: pa.Table,
        rows: Ints,
        more: Mapping[str, _Lazy] | None = None,
        *,
        usually: bool = False,
        records: Records | None = None,
    ) -> _Draft:
        """The table's columns, then what is known of each row. `usually` says if `more` are among the usual."""
        columns: dict[str, _Lazy] = {
            column: partial(self._types.column, table, column, rows)
            for column in table.column_names
        }
        usual = list(columns)
        wanted = {"cluster_id", "match_status", *(more or () if usually else ())}
        if len((records or self.matched.records).sources) > 1:
            wanted.add(SOURCE_COLUMN)
        about: dict[str, _Lazy] = {
            column: partial(self._about, column, rows) for column in _ABOUT_A_RECORD
        }
        renamed = {}
        for column, values in {**about, **(more or {})}.items():
            renamed[column] = unused_name(column, columns)
            columns[renamed[column]] = values
        usual += [free for column, free in renamed.items() if column in wanted]
        return _Draft(name, size, columns, tuple(usual), renamed=renamed)

    def _about(self, name: str, rows: Ints) -> object:
        clusters, records = self.matched.clusters, self.matched.records
        if name == SOURCE_COLUMN:
            return pa.array([source.name for source in records.sources]).take(
                records.source_of(rows)
            )
        if name in MATCH_AND_GROUP:
            return self._match_and_group.column(name, rows)
        if name in ("ambiguous", "manual"):
            return pa.array(["false", "true"]).take(getattr(clusters, name)[rows].astype(np.int8))
        numbers = {
            "cluster_id": clusters.ids,
            "match_status": clusters.status,
            "best_level": clusters.best_level,
        }
        return numbers[name][rows]

    def _naming(self, role: str, rows: Ints) -> dict[str, _Lazy]:
        """The columns that name another record."""
        source = {f"{role}_source": partial(self._about, SOURCE_COLUMN, rows)}
        return {
            **(source if len(self.matched.records.sources) > 1 else {}),
            f"{role}_id": partial(self._types.ids, rows),
        }

    def _confirmed(self, export: Export) -> Flags:
        return self._flags(self.layout(export), self.flag_settings(export).flags)

    @cached_property
    def _guessed_flags(self) -> FlagSettings:
        return guess_flags(self.matched.records)

    @cached_property
    def _pair_links(self) -> Links:
        """Cluster by cluster, each pair once."""
        ids = self.matched.clusters.ids
        links = self.matched.clusters.links.within(ids)
        links = links.between(
            np.minimum(links.left, links.right), np.maximum(links.left, links.right)
        )
        links = links.take(np.lexsort((links.level, links.right, links.left, ids[links.left])))
        return links.take(starts_run(links.left) | starts_run(links.right))

    @cached_property
    def _input(self) -> pa.Table:
        return input_table(self.matched.records)


def _assembled(
    columns: Mapping[str, _Lazy], chosen: Iterable[Column], more: Mapping[str, _Lazy] | None = None
) -> pa.Table:
    table: dict[str, object] = {}
    for column in chosen:
        if (heading := column.heading or column.name) in table:
            raise SamewiseError(f'Two columns would be called "{heading}". Rename one of them.')
        table[heading] = columns[column.name]()
    for name, values in (more or {}).items():
        table[unused_name(name, table)] = values()
    return typed_table(table)
