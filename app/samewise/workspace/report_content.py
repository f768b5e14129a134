"""What the report says, in parts that HTML and PDF both know how to draw."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import TypeAlias

import numpy as np
import pyarrow.compute as pc

from samewise.arrays import distinct
from samewise.matching.engine import Matched
from samewise.rules.plan import LEVEL_NAMES, NO_MATCH
from samewise.sources.records import Source, take_rows
from samewise.standardise.texts import joined
from samewise.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.wording import counted
from samewise.workspace.export_spec import Level
from samewise.workspace.lining_up import Layout
from samewise.workspace.summary import Summary

INK, MUTED, RULE, PANEL, ACCENT = "#1c2330", "#5b6577", "#d9dee7", "#f3f5f9", "#2f62d6"
_LEVEL_COLOURS = ("#1b7f4d", "#1479a3", "#a86a00", "#bb4430")
_LEVEL_MEANINGS = (
    "the same once spelling and layout are set aside",
    "small differences, such as a nickname or a typing slip",
    "something is missing or shortened, such as an initial",
    "little in common; worth a look before merging",
)
_SIZE_BANDS = {"2 records": 2, "3 records": 3, "4 records": 4, "5 to 9": 5, "10 or more": 10}
_DETAILS = {
    "Name": NAME_TAGS - {Tag.TITLE},
    "Company": {Tag.COMPANY},
    "Address": ADDRESS_TAGS - {Tag.COUNTRY},
    "Postcode": {Tag.POSTCODE},
    "Email": {Tag.EMAIL},
    "Phone": {Tag.PHONE},
    "Date": {Tag.DATE},
}
_SAMPLES_A_LEVEL, _ROWS_A_SAMPLE, _LONGEST_CELL = 3, 6, 120


@dataclass(frozen=True)
class Figures:
    """Each is a figure and its caption."""

    figures: tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Bar:
    label: str
    share: float
    figure: str
    colour: str = ACCENT


@dataclass(frozen=True)
class Chart:
    bars: tuple[Bar, ...]


@dataclass(frozen=True)
class Grid:
    """Columns after the first hold `numbers`, or else text."""

    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numbers: bool = False


Part: TypeAlias = str | Figures | Chart | Grid


@dataclass(frozen=True)
class Section:
    heading: str
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class Content:
    title: str
    subtitle: str
    sections: tuple[Section, ...]
    footer: str


def report_content(matched: Matched, level: Level, *, samples: bool) -> Content:
    summary = Summary.of(matched)
    sections = [_outcome(matched, summary, level)]
    if summary.clusters:
        sections += [_levels(summary), _sizes(matched)]
    sections += [_sources(matched), _fill(matched), _caveats(matched, summary)]
    if samples and summary.clusters:
        sections.append(Section("Sample clusters", tuple(_samples(matched))))
    today = date.today()
    subtitle = f"{today.day} {today:%B %Y} · matched with {matched.settings.name}"
    footer = "This report holds personal data." if samples else "This report holds no personal data."
    return Content("Duplicates report", subtitle, tuple(section for section in sections if section.parts), footer)


def _outcome(matched: Matched, summary: Summary, level: Level) -> Section:
    left = int(np.count_nonzero(matched.clusters.up_to(level.number) == np.arange(summary.records)))
    figures = (
        (f"{summary.records:,}", "records checked"),
        (f"{summary.duplicates:,}", "duplicates found"),
        (_percent(summary.duplicates, summary.records), "of all records"),
        (f"{left:,}", "left after merging"),
    )
    if not summary.duplicates:
        return Section("", (Figures(figures), "No duplicates were found."))
    text = (
        f"A cluster is a set of records that describe the same party, and each record beyond its first is a duplicate. "
        f"There {'is' if summary.clusters == 1 else 'are'} {counted(summary.clusters, 'cluster')}. Merging the matches "
        f"that are {LEVEL_NAMES[level.number]} or better removes {counted(summary.records - left, 'record')}."
    )
    if waiting := summary.duplicates - (summary.records - left):
        text += f" That leaves {counted(waiting, 'weaker match', 'weaker matches')} for someone to review."
    return Section("", (Figures(figures), text))


def _levels(summary: Summary) -> Section:
    counts = dict(zip(LEVEL_NAMES, summary.clusters_by_level, strict=True))
    meanings = " ".join(f"{name}: {meaning}." for name, meaning in zip(LEVEL_NAMES, _LEVEL_MEANINGS, strict=True))
    return Section("How sure the clusters are", (_counts_chart(counts, _LEVEL_COLOURS), meanings))


def _sizes(matched: Matched) -> Section:
    sizes = np.bincount(matched.clusters.ids)
    bands = np.histogram(sizes, [*_SIZE_BANDS.values(), np.inf])[0].tolist()
    chart = _counts_chart(dict(zip(_SIZE_BANDS, bands, strict=True)), (ACCENT,) * len(bands))
    return Section("How large the clusters are", (chart, f"The largest has {counted(int(sizes.max()), 'record')}."))


def _counts_chart(counts: dict[str, int], colours: tuple[str, ...]) -> Chart:
    most, total = max(counts.values()), sum(counts.values())
    return Chart(
        tuple(
            Bar(label, count / most, f"{count:,} ({_percent(count, total)})", colour)
            for (label, count), colour in zip(counts.items(), colours, strict=True)
        )
    )


def _sources(matched: Matched) -> Section:
    records, ids = matched.records, matched.clusters.ids
    own_ids = [ids[start:end] for start, end in zip(records.starts, records.starts[1:], strict=False)]
    present = [distinct(own) for own in own_ids]
    sources_in = np.bincount(np.concatenate([ids[:0], *present]))
    headings = ("Source", "Records", "Duplicates within it", "Also in another source", "Unreadable rows")
    rows = []
    for source, own, clusters in zip(records.sources, own_ids, present, strict=True):
        counts = len(own), len(own) - len(clusters), np.count_nonzero(sources_in[own] > 1), len(source.rejected)
        rows.append((source.name, *(f"{count:,}" for count in counts)))
    shown = [place for place in range(len(headings)) if place != 3 or len(rows) > 1]
    headings_shown, *rows = (tuple(row[place] for place in shown) for row in (headings, *rows))
    return Section("Sources", (Grid(headings_shown, tuple(rows), numbers=True),))


def _fill(matched: Matched) -> Section:
    """By tag, because a file without a header has a record for its column names."""

    def filled(source: Source, columns: list[str]) -> int:
        cells = [pc.not_equal(pc.utf8_trim_whitespace(source.table[name]), "").to_numpy() for name in columns]
        return int(np.count_nonzero(np.any(cells, axis=0)))

    bars, records = [], matched.records
    for detail, tags in _DETAILS.items():
        columns = [[one.column for one in source.tags if one.tag in tags] for source in records.sources]
        if any(columns) and len(records):
            count = sum(map(filled, records.sources, columns))
            bars.append(Bar(detail, count / len(records), _percent(count, len(records))))
    return Section("How many records have each detail", (Chart(tuple(bars)),) if bars else ())


def _caveats(matched: Matched, summary: Summary) -> Section:
    notes = []
    if summary.ambiguous:
        notes.append(f"{counted(summary.ambiguous, 'cluster')} matched two that conflict, and joined neither.")
    if manual := len(distinct(matched.clusters.ids[matched.clusters.manual])):
        notes.append(f"A reviewer joined records in {counted(manual, 'cluster')}.")
    if len(matched.keyless):
        notes.append(f"{counted(len(matched.keyless), 'record')} held too little to be compared with any other.")
    if skipped := sum(key.skipped_blocks for key in matched.key_statistics):
        notes.append(
            f"{counted(skipped, 'very large set')} of similar records could not be compared in full, "
            "so a few duplicates may remain."
        )
    return Section("Worth knowing", tuple(notes))


def _samples(matched: Matched) -> Iterator[Part]:
    clusters, layout = matched.clusters, Layout(matched.records)
    details = {
        detail: fields
        for detail, tags in {**_DETAILS, "Name": NAME_TAGS, "Postcode": set()}.items()
        if (fields := [one.name for one in layout.fields if one.tag in tags])
    }
    for level in range(NO_MATCH):
        ids = distinct(clusters.ids[clusters.status == level])
        for cluster in ids[:: max(len(ids) // _SAMPLES_A_LEVEL, 1)][:_SAMPLES_A_LEVEL] if details else ():
            rows = np.flatnonzero(clusters.ids == cluster)
            table = take_rows(layout.table, rows[:_ROWS_A_SAMPLE])
            columns = [joined(*(table[name].combine_chunks() for name in names)) for names in details.values()]
            cells = [pc.utf8_slice_codeunits(column, 0, _LONGEST_CELL).to_pylist() for column in columns]
            yield f"Cluster {cluster}: {LEVEL_NAMES[level]}, {counted(len(rows), 'record')}"
            yield Grid(tuple(details), tuple(zip(*cells, strict=True)))


def _percent(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.1%}"
