"""Applying an export's choices of tidying to the columns that it offers."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.naming import unused_name
from samewise.core.records import Records, Source
from samewise.core.tags import ADDRESS_TAGS, Tag, TaggedColumn
from samewise.export.lining_up import Field, Layout, Unit
from samewise.export.merged_rows import MergedRows
from samewise.export.sheets import OfferedColumns
from samewise.export.spec import Export, Tidy
from samewise.export.tidying import details, parts
from samewise.export.tidying.casing import STYLE_OF_TAG, Style, proper_case
from samewise.matching.prepared import Context, Prepared
from samewise.standardise.elements import Elements
from samewise.standardise.names.classifying import listed_words
from samewise.standardise.texts import rewrite, to_bools
from samewise.standardise.vocabulary import Element


@dataclass(frozen=True)
class NewColumns:
    """The columns that are made by splitting or joining a name or an address."""

    unit: Unit
    columns: dict[str, pa.StringArray]


class Tidier:
    """Tidies some rows of a layout. Their `elements`, if they are at hand, save parsing them."""

    def __init__(
        self,
        export: Export,
        layout: Layout,
        rows: MergedRows,
        context: Context,
        elements: Elements | None = None,
    ) -> None:
        self._wanted = export.tidying
        self._beside = export.tidy_beside
        self._layout = layout
        self._rows = rows
        self._context = context
        self._given_elements = elements

    def lined_up(self, offered: OfferedColumns, prefix: str = "") -> OfferedColumns:
        """Tidy columns that are named after the layout's fields, perhaps after a prefix."""
        tidied = {prefix + name: texts for name, texts in self._tidied.items()}
        return self._offer(offered, tidied, lambda field: [prefix + field.name], prefix)

    def as_input(self, offered: OfferedColumns, table: pa.Table) -> OfferedColumns:
        """Tidy the columns of a table in which each source keeps its own names for them."""
        records = self._layout.records
        source_of_row = records.source_of(self._rows.kept)
        tidied: dict[str, pa.StringArray] = {}
        for name, texts in self._tidied.items():
            columns = self._layout.field(name).columns
            for index, source in enumerate(records.sources):
                column = columns.get(source.name)
                if column is not None:
                    others = tidied.get(column, table[column].combine_chunks())
                    tidied[column] = pc.if_else(source_of_row == index, texts, others)
        return self._offer(offered, tidied, lambda field: list(field.columns.values()), "")

    def _offer(
        self,
        offered: OfferedColumns,
        tidied: dict[str, pa.StringArray],
        names_of: Callable[[Field], list[str]],
        prefix: str,
    ) -> OfferedColumns:
        """Put the tidied and the new columns beside the originals, or in their place."""
        by_name = dict(offered.by_name)

        # Each usual column has a list of those that are written where it stood.
        standing = {name: [name] for name in offered.usual}
        for name, texts in tidied.items():
            heading = name
            if self._beside:
                heading = unused_name(f"{name}_tidied", by_name)
                standing[name].append(heading)
            by_name[heading] = partial(_given, texts)

        for new in self._new_columns:
            originals = [name for field in new.unit.fields for name in names_of(field)]
            if not self._beside:
                standing |= {name: [] for name in originals}
            for name, texts in new.columns.items():
                heading = _free_heading(prefix + name, chain(*standing.values()))
                standing[max(originals, key=offered.usual.index)].append(heading)
                by_name[heading] = partial(_given, texts)
        return replace(offered, by_name=by_name, usual=tuple(chain(*standing.values())))

    @cached_property
    def _cells(self) -> dict[str, pa.StringArray]:
        table = self._rows.table
        return {name: table[name].combine_chunks() for name in table.column_names}

    @cached_property
    def _tidied(self) -> dict[str, pa.StringArray]:
        """The new values of each field to which one of the choices applies."""
        tidied = {}
        for field in self._layout.fields:
            texts = self._tidy(field, self._cells[field.name])
            if texts is not None:
                tidied[field.name] = texts
        return tidied

    def _tidy(self, field: Field, cells: pa.StringArray) -> pa.StringArray | None:
        if Tidy.CASE in self._wanted and field.tag in STYLE_OF_TAG:
            return cased(cells, field.tag, self._context.country)
        if Tidy.POSTCODES in self._wanted and field.tag is Tag.POSTCODE:
            parsed = self._elements.column(Element.POSTCODE, group=field.group)
            return details.tidy_postcodes(cells, parsed, self._elements.countries)
        if Tidy.PHONES in self._wanted and field.tag is Tag.PHONE:
            return details.tidy_phones(cells, self._elements.countries)
        if Tidy.DATES in self._wanted and field in self._layout.date_fields:
            return self._tidy_dates(field, cells)
        return None

    def _tidy_dates(self, field: Field, cells: pa.StringArray) -> pa.StringArray:
        """Read each date in the order of the source that it came from."""
        records = self._layout.records
        origins = self._rows.origins(field.name)
        source_of_row = records.source_of(np.where(origins >= 0, origins, self._rows.kept))
        for index, source in enumerate(records.sources):
            if source.name not in field.columns:
                continue
            whole_column = source.table[field.columns[source.name]]
            day_first = details.is_day_first(whole_column, self._context.country)
            tidy = partial(
                details.tidy_dates, day_first=day_first, are_births=field.tag is Tag.DATE
            )
            cells = rewrite(cells, source_of_row == index, tidy)
        return cells

    @cached_property
    def _new_columns(self) -> list[NewColumns]:
        cells = self._cells | self._tidied
        new_columns = []
        for unit in self._layout.units:
            columns: dict[str, pa.StringArray] = {}
            if unit.is_name and Tidy.SPLIT_NAMES in self._wanted:
                columns |= parts.name_parts(cells, unit, self._context)
            if unit.is_name and Tidy.JOIN_NAMES in self._wanted:
                columns["full_name"] = parts.whole_name(cells, unit)
            if unit.is_address and Tidy.SPLIT_ADDRESSES in self._wanted:
                columns |= parts.address_parts(cells, unit, self._elements)
            if unit.is_address and Tidy.JOIN_ADDRESSES in self._wanted:
                columns["full_address"] = parts.whole_address(cells, unit)

            # A second name or address, such as a spouse's, is told from the first by its group.
            group = unit.fields[0].group
            if group:
                columns = {f"{group}_{name}": texts for name, texts in columns.items()}
            if columns:
                new_columns.append(NewColumns(unit, columns))
        return new_columns

    @cached_property
    def _elements(self) -> Elements:
        """The rows' addresses and countries, parsed as they will be written."""
        if self._given_elements is not None:
            return self._given_elements
        fields = [field for field in self._layout.fields if field.tag in {*ADDRESS_TAGS, Tag.PHONE}]
        tags = [TaggedColumn(field.name, field.tag, field.group) for field in fields if field.tag]
        source = Source("", self._rows.table).tagged(tags)
        return Prepared.within(self._context, Records((source,))).elements


def _given(texts: pa.StringArray) -> pa.StringArray:
    return texts


def _free_heading(wanted: str, headings: Iterable[str]) -> str:
    """Return the wanted heading or, if it is taken, one such as "surname_tidied"."""
    taken = list(headings)
    if unused_name(wanted, taken) == wanted:
        return wanted
    return unused_name(f"{wanted}_tidied", taken)


def cased(cells: pa.StringArray, tag: Tag, country: str) -> pa.StringArray:
    """Return the cells of a column with this tag in proper case."""
    texts = proper_case(cells, STYLE_OF_TAG[tag], country)
    if tag is not Tag.NAME:
        return texts

    # A column of names may hold firms, whose abbreviations a person's name would not have.
    is_changed = to_bools(pc.not_equal(texts, cells))
    firm_words = rf"(?i)\b(?:{'|'.join(sorted(listed_words('organisations')))})\b"
    is_firm = is_changed.copy()
    is_firm[is_changed] = to_bools(pc.match_substring_regex(cells.filter(is_changed), firm_words))
    return rewrite(
        texts, is_firm, lambda _: proper_case(cells.filter(is_firm), Style.FIRM, country)
    )
