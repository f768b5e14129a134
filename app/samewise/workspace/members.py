"""The records of the clusters that are being merged, and how good each is as a source of values."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools, Ints, run_lengths, starts_run
from samewise.columns import TextColumn
from samewise.errors import SamewiseError
from samewise.matching.memo import Memo
from samewise.matching.prepared import Context, Prepared
from samewise.progress import Done, Item, Progress
from samewise.sources.records import take_rows
from samewise.standardise.dates import date_texts, day_first_by_values, day_first_in, iso_date
from samewise.standardise.elements import Elements
from samewise.standardise.folding import fold
from samewise.standardise.lexicon import Kind
from samewise.standardise.placeholders import Screen, among
from samewise.standardise.texts import blanked, joined, to_bools
from samewise.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.workspace.doors import label_doors
from samewise.workspace.export_spec import KEEP_PICKS, Pick, Rule
from samewise.workspace.lining_up import Field, Layout, Unit
from samewise.workspace.people import label_people

_KINDS: dict[Tag | None, Kind] = {
    **dict.fromkeys(NAME_TAGS, Kind.NAME),
    **dict.fromkeys(ADDRESS_TAGS, Kind.ADDRESS),
    Tag.COMPANY: Kind.COMPANY,
    Tag.EMAIL: Kind.EMAIL,
    Tag.PHONE: Kind.PHONE,
    Tag.DATE: Kind.DATE,
}
_STARTS_WITH_INITIAL = r"^(?:(?:MRS?|MS|MISS|MX|DR|PROF|REV)\.? )?[A-Z](?:[. ]|$)"
_TIME = r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?(?:\.\d+)? ?(?P<half>[AP]M)?"
_ROWS_THAT_SETTLE_DATE_ORDER = 10_000
_LAST_PHONE_DIGITS = 9
_WORTH_THREADS = 20_000


@dataclass(frozen=True, eq=False)
class Ranking:
    """Places among the members, group after group, each group's kept row first. Groups ascend by their kept row."""

    order: Ints
    starts: Ints

    @cached_property
    def sizes(self) -> Ints:
        return run_lengths(self.starts, len(self.order))

    def best(self, score: Ints) -> Ints:
        """For each group, the member with the highest score. A tie goes to the one nearer the kept row."""
        ordered = score[self.order]
        top = np.flatnonzero(ordered == np.maximum.reduceat(ordered, self.starts).repeat(self.sizes))
        return self.order[top[np.searchsorted(top, self.starts)]]


class Members:
    """`rows` ascend and hold whole groups; `groups` labels each."""

    def __init__(self, layout: Layout, context: Context, rows: Ints, groups: Ints) -> None:
        self.layout, self.rows, self.groups = layout, rows, groups
        self.table = take_rows(layout.table, rows).combine_chunks()
        self._context = context
        self._real: Memo[Field, pa.StringArray] = Memo(self._without_placeholders)
        self._texts: Memo[Unit, pa.StringArray] = Memo(self._unit_text)
        self._moments: Memo[Field, Ints] = Memo(self._read_moments)
        self._rankings: Memo[Rule, Ranking] = Memo(self._rank)

    def each(self, work: Callable[[Item], Done], items: Sequence[Item]) -> list[Done]:
        """On every core, if there are enough members to make that pay."""
        return Progress().map(work, items, threads=len(self.rows) > _WORTH_THREADS)

    @cached_property
    def elements(self) -> Elements:
        """The members, standardised."""
        return Prepared.within(self._context, self.layout.records.take(self.rows)).elements

    @cached_property
    def people(self) -> Ints:
        """For each member, the place of the first member of its group that is the same person."""
        return label_people(self.elements, self.groups, self._context.lexicon)

    @cached_property
    def doors(self) -> Ints:
        """For each member, the place of the first member of its group at the same main address."""
        tag_groups = [unit.fields[0].group for unit in self.layout.units if unit.is_address]
        return label_doors(self.elements, self.groups, tag_groups[0] if tag_groups else "")

    def cells(self, one: Field) -> pa.StringArray:
        return self.table[one.name].combine_chunks()

    def text(self, unit: Unit) -> pa.StringArray:
        """Folded, and blank where the unit holds nothing but placeholders."""
        return self._texts[unit]

    def has(self, unit: Unit) -> Bools:
        """A title alone is no name, and a country alone no address."""
        telling = [one for one in unit.fields if one.tag not in (Tag.TITLE, Tag.COUNTRY)] or unit.fields
        return np.any([_lengths(self._real[one]) > 0 for one in telling], axis=0)

    def ranking(self, keep: Rule) -> Ranking:
        return self._rankings[keep]

    def score(self, unit: Unit, rule: Rule) -> Ints:
        """Higher for the member whose value the rule prefers, and lowest where there is no value."""
        if rule.pick is Pick.MOST_COMPLETE:
            score = self._essentials(unit) << 32 | _lengths(self.text(unit))
        elif rule.pick is Pick.MOST_FREQUENT:
            text = self.text(unit)
            if unit.is_name or unit.is_address:
                text = pc.replace_substring_regex(text, r"[ .,]+", "")
            pairs = self.groups.astype(np.int64) << 32 | TextColumn.encode(text).codes
            _, places, counts = np.unique(pairs, return_inverse=True, return_counts=True)
            score = counts[places]
        else:
            score = self._record_score(rule)
        return np.where(self.has(unit), score, -1)

    @cached_property
    def completeness(self) -> Ints:
        """What makes a name and an address usable counts first, then tagged cells, then all cells, then length."""
        essentials, tagged, cells, length = np.zeros((4, len(self.rows)), np.int64)
        self.each(self._real.__getitem__, [one for one in self.layout.fields if one.tag is not Tag.UNIQUE_ID])
        for unit in self.layout.units:
            essentials += self._essentials(unit)
            for one in (one for one in unit.fields if one.tag is not Tag.UNIQUE_ID):
                lengths = _lengths(self._real[one])
                cells += lengths > 0
                if one.tag:
                    tagged += lengths > 0
                    length += lengths
        return essentials << 52 | tagged << 36 | cells << 20 | np.minimum(length, (1 << 20) - 1)

    def _rank(self, keep: Rule) -> Ranking:
        if keep.pick not in KEEP_PICKS:
            raise SamewiseError(f'"{keep.pick}" cannot choose the row to keep. Use one of: {", ".join(KEEP_PICKS)}.')
        order = np.lexsort((-self.completeness, -self._record_score(keep), self.groups))
        starts = np.flatnonzero(starts_run(self.groups[order]))
        kept = order[starts].repeat(run_lengths(starts, len(order)))
        by_kept = np.argsort(kept, kind="stable")
        return Ranking(order[by_kept], np.flatnonzero(starts_run(kept[by_kept])))

    def _record_score(self, rule: Rule) -> Ints:
        records = self.layout.records
        if rule.pick is Pick.NEWEST:
            return self._moments[self.layout.field(rule.by)]
        if rule.pick is Pick.SOURCE:
            names = [source.name for source in records.sources]
            if rule.by not in names:
                raise SamewiseError(f'There is no source "{rule.by}" to prefer. The sources are: {", ".join(names)}.')
            return (records.source_of(self.rows) == names.index(rule.by)).astype(np.int64)
        if rule.pick is Pick.FIRST:
            return len(records) - self.rows.astype(np.int64)
        return np.zeros(len(self.rows), np.int64)

    def _essentials(self, unit: Unit) -> Ints:
        """A name, and more than an initial; an address, its house number and its postcode."""
        score = np.zeros(len(self.rows), np.int64)
        if unit.is_name:
            score += self.has(unit) * (2 - to_bools(pc.match_substring_regex(self.text(unit), _STARTS_WITH_INITIAL)))
        elif unit.is_address:
            score += self.has(unit)
            for tags in ((Tag.POSTCODE,), (Tag.ADDRESS, Tag.PREMISE_AND_STREET)):
                texts = [self._real[one] for one in unit.fields if one.tag in tags]
                score += np.any([to_bools(pc.match_substring_regex(text, r"\d")) for text in texts], axis=0)
        return score

    def _unit_text(self, unit: Unit) -> pa.StringArray:
        order = list(Tag)
        fields = sorted(unit.fields, key=lambda one: -1 if one.tag in (None, Tag.TITLE) else order.index(one.tag))
        return joined(*(self._real[one] for one in fields))

    def _without_placeholders(self, one: Field) -> pa.StringArray:
        kind, context = _KINDS.get(one.tag, Kind.TEXT), self._context
        texts = self._iso_dates(one) if kind is Kind.DATE else fold(self.cells(one))
        shared = tuple(v for v in context.learned.shared_values(kind) if v not in context.lexicon.not_placeholders)
        compared = texts
        if kind is Kind.PHONE:
            for mark in " -()":
                texts = pc.replace_substring(texts, mark, "")
            compared = pc.utf8_slice_codeunits(texts, -_LAST_PHONE_DIGITS)
            shared = tuple(value[-_LAST_PHONE_DIGITS:] for value in shared)
        texts = blanked(texts, among(compared, shared)) if shared else texts
        return Screen(context.lexicon).folded(texts, kind)

    def _iso_dates(self, one: Field) -> pa.StringArray:
        """Day and month are in the order that the start of each source's column shows, else as the job has it."""
        records, learned, country = self.layout.records, self._context.learned, self._context.country
        cuts = np.searchsorted(self.rows, records.starts)
        parts = []
        for source, start, end in zip(records.sources, cuts[:-1], cuts[1:], strict=True):
            day_first = day_first_in(country)
            if (column := one.columns.get(source.name)) and one.tag is Tag.DATE:
                day_first = learned.day_first(source.name, column, one.group, country)
            elif column and end > start:
                shown = day_first_by_values(date_texts(source.table[column][:_ROWS_THAT_SETTLE_DATE_ORDER]).values)
                day_first = day_first if shown is None else shown
            texts = date_texts(self.table[one.name][start:end])
            dates = [iso_date(text, day_first, learned.today) for text in texts.values.to_pylist()]
            parts.append(pa.array(dates, pa.string()).take(texts.codes))
        return pa.concat_arrays(parts)

    def _read_moments(self, one: Field) -> Ints:
        """Numbers in the order of time, and 0 for what is no date."""
        dates = Screen(self._context.lexicon).folded(self._iso_dates(one), Kind.DATE)
        year, month, day = map(_numbers, _groups(dates, r"^(?P<y>\d{4})(?:-(?P<m>\d\d))?(?:-(?P<d>\d\d))?$"))
        *clock, half = _groups(pc.ascii_upper(self.cells(one)), _TIME)
        hour, minute, second = map(_numbers, clock)
        hour = np.where(_lengths(half) > 0, hour % 12 + 12 * to_bools(pc.equal(half, "PM")), hour)
        return (year > 0) * (((year * 100 + month) * 100 + day) * 1_000_000 + (hour * 100 + minute) * 100 + second)


def _lengths(texts: pa.StringArray) -> Ints:
    return pc.binary_length(texts).to_numpy()


def _groups(texts: pa.StringArray, pattern: str) -> list[pa.StringArray]:
    return [group.fill_null("") for group in pc.extract_regex(texts, pattern).flatten()]


def _numbers(digits: pa.StringArray) -> Ints:
    return pc.ascii_lpad(digits, 1, "0").cast(pa.int64()).to_numpy()
