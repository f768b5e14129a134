"""What the report says about a result, section by section."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints, distinct
from samewise.core.records import Source, take_rows
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.core.wording import counted
from samewise.evaluate.precision import AccuracyCheck, estimate_sentence, whole_percent
from samewise.export.lining_up import Layout
from samewise.export.spec import Level
from samewise.matching.engine import Matched
from samewise.reports.activity import Activity
from samewise.reports.parts import (
    ACCENT_COLOUR,
    Bar,
    Chart,
    Content,
    Figures,
    Grid,
    Part,
    Section,
)
from samewise.reports.summary import Summary
from samewise.rules.language.plan import LEVEL_NAMES, NO_MATCH

_LEVEL_COLOURS = ("#1b7f4d", "#1479a3", "#a86a00", "#bb4430")
_LEVEL_MEANINGS = (
    "the same once spelling and layout are set aside",
    "small differences, such as a nickname or a typing slip",
    "something is missing or shortened, such as an initial",
    "little in common; worth a look before merging",
)
_SCORED_LEVEL_MEANINGS = (
    _LEVEL_MEANINGS[0],
    "a score of 99 or more out of 100",
    "a score of 90 or more",
    "a lower score; worth a look before merging",
)
# Each band of cluster sizes, with the smallest size in it.
_SIZE_BANDS = {"2 records": 2, "3 records": 3, "4 records": 4, "5 to 9": 5, "10 or more": 10}
# A record has a detail if a column with one of these tags is filled.
_TAGS_BY_DETAIL = {
    "Name": NAME_TAGS - {Tag.TITLE},
    "Company": {Tag.COMPANY},
    "Address": ADDRESS_TAGS - {Tag.COUNTRY},
    "Postcode": {Tag.POSTCODE},
    "Email": {Tag.EMAIL},
    "Phone": {Tag.PHONE},
    "Date": {Tag.DATE, Tag.DATE_YEAR},
    "Website": {Tag.WEBSITE},
    "Identifier": {Tag.IDENTIFIER},
}
# A sample cluster shows the title with the name, and the postcode only within the address.
_TAGS_BY_SAMPLE_COLUMN = {**_TAGS_BY_DETAIL, "Name": NAME_TAGS, "Postcode": set()}
_SAMPLES_PER_LEVEL = 3
_ROWS_PER_SAMPLE = 6
_LONGEST_VALUE = 120
# The columns under these headings are parts of one value. Under the others, each has its own line.
_HEADINGS_OF_PARTS = ("Name", "Address")


def report_content(
    matched: Matched,
    level: Level,
    *,
    samples: bool,
    accuracy: AccuracyCheck | None = None,
    activity: Activity | None = None,
) -> Content:
    """Return the report on a result. It holds record values only if `samples` are asked for."""
    summary = Summary.of(matched)
    sections = [_headline_section(matched, summary, level)]
    sections.append(_accuracy_section(matched, summary, accuracy))
    if activity:
        sections += activity.sections()
    if summary.clusters:
        sections.append(_levels_section(matched, summary))
        sections.append(_sizes_section(matched))
    sections.append(_sources_section(matched))
    sections.append(_completeness_section(matched))
    sections.append(_caveats_section(matched, summary))
    if samples and summary.clusters:
        sections.append(Section("Sample clusters", tuple(_sample_clusters(matched))))

    today = date.today()
    footer = (
        "This report holds personal data." if samples else "This report holds no personal data."
    )
    return Content(
        title="Duplicates report",
        subtitle=f"{today.day} {today:%B %Y} · matched with {matched.settings.name}",
        sections=tuple(section for section in sections if section.parts),
        footer=footer,
    )


def _headline_section(matched: Matched, summary: Summary, level: Level) -> Section:
    # A merged group is labelled with its first row, so each group has one row that is its label.
    labels = matched.clusters.up_to(level.number)
    remaining = int(np.count_nonzero(labels == np.arange(summary.records)))
    figures = Figures(
        (
            (f"{summary.records:,}", "records checked"),
            (f"{summary.duplicates:,}", "duplicates found"),
            (_percent(summary.duplicates, summary.records), "of all records"),
            (f"{remaining:,}", "left after merging"),
        )
    )
    if not summary.duplicates:
        return Section("", (figures, "No duplicates were found."))

    removed = summary.records - remaining
    verb = "is" if summary.clusters == 1 else "are"
    text = (
        "A cluster is a set of records that describe the same party, "
        "and each record beyond its first is a duplicate. "
        f"There {verb} {counted(summary.clusters, 'cluster')}. "
        f"Merging the matches that are {LEVEL_NAMES[level.number]} or better "
        f"removes {counted(removed, 'record')}."
    )
    if summary.duplicates > removed:
        weaker = counted(summary.duplicates - removed, "weaker match", "weaker matches")
        text += f" That leaves {weaker} for someone to review."
    return Section("", (figures, text))


def _accuracy_section(matched: Matched, summary: Summary, check: AccuracyCheck | None) -> Section:
    """Return the precision that a reviewer measured, or else the settings' own estimate, if any."""
    heading = "How many of the matches are right"
    if check is None or not check.answered:
        false_share = matched.settings.false_share
        if false_share is None or not summary.clusters:
            return Section(heading, ())
        advice = "Nobody has measured this. To do so, choose Check the accuracy in Review."
        return Section(heading, (f"{estimate_sentence(false_share)} {advice}",))

    figures = [(whole_percent(check.precision), "measured precision")]
    if check.interval:
        low, high = check.interval
        figures.append((f"{low * 100:.0f}–{high:.0%}", "95% interval"))
    figures.append((f"{check.answered}", "pairs checked"))
    if check.false_share is not None:
        figures.append((whole_percent(1 - check.false_share), "the model's estimate"))
    return Section(heading, (Figures(tuple(figures)), " ".join(check.sentences())))


def _levels_section(matched: Matched, summary: Summary) -> Section:
    counts = dict(zip(LEVEL_NAMES, summary.clusters_by_level, strict=True))
    wording = _SCORED_LEVEL_MEANINGS if matched.judge.gives_scores else _LEVEL_MEANINGS
    meanings = zip(LEVEL_NAMES, wording, strict=True)
    legend = " ".join(f"{name}: {meaning}." for name, meaning in meanings)
    return Section("How sure the clusters are", (_counts_chart(counts, _LEVEL_COLOURS), legend))


def _sizes_section(matched: Matched) -> Section:
    sizes = np.bincount(matched.clusters.ids)
    histogram, _ = np.histogram(sizes, [*_SIZE_BANDS.values(), np.inf])
    counts = dict(zip(_SIZE_BANDS, histogram.tolist(), strict=True))
    chart = _counts_chart(counts, [ACCENT_COLOUR] * len(counts))
    largest = f"The largest has {counted(int(sizes.max()), 'record')}."
    return Section("How large the clusters are", (chart, largest))


def _counts_chart(counts: dict[str, int], colours: Sequence[str]) -> Chart:
    largest = max(counts.values())
    total = sum(counts.values())
    bars = []
    for (label, count), colour in zip(counts.items(), colours, strict=True):
        bars.append(Bar(label, count / largest, f"{count:,} ({_percent(count, total)})", colour))
    return Chart(tuple(bars))


def _sources_section(matched: Matched) -> Section:
    sources = matched.records.sources
    ids_by_source = np.split(matched.clusters.ids, matched.records.starts[1:-1])
    # For each cluster ID, the number of sources that have a record in that cluster.
    sources_per_cluster = np.bincount(np.concatenate([distinct(ids) for ids in ids_by_source]))

    rows = []
    for source, ids in zip(sources, ids_by_source, strict=True):
        counts = {"Records": len(ids), "Duplicates within it": len(ids) - len(distinct(ids))}
        if len(sources) > 1:
            counts["Also in another source"] = int(np.count_nonzero(sources_per_cluster[ids] > 1))
        counts["Unreadable rows"] = len(source.rejected)
        rows.append((source.name, *(f"{count:,}" for count in counts.values())))
    return Section("Sources", (Grid(("Source", *counts), tuple(rows), numbers=True),))


def _completeness_section(matched: Matched) -> Section:
    """Return a chart of how many records have a name, an address and so on.

    The bars are not labelled with column names. In a file whose header was misjudged, those are
    the values of a record.
    """
    records = matched.records
    bars = []
    for detail, tags in _TAGS_BY_DETAIL.items():
        columns_by_source = [
            [tagged.column for tagged in source.tags if tagged.tag in tags]
            for source in records.sources
        ]
        if any(columns_by_source) and len(records):
            count = sum(map(_count_filled_rows, records.sources, columns_by_source))
            bars.append(Bar(detail, count / len(records), _percent(count, len(records))))
    parts = (Chart(tuple(bars)),) if bars else ()
    return Section("How many records have each detail", parts)


def _count_filled_rows(source: Source, columns: list[str]) -> int:
    """Return the number of rows that have a value in any of the columns."""
    filled = np.zeros(len(source), bool)
    for name in columns:
        filled |= pc.not_equal(pc.utf8_trim_whitespace(source.table[name]), "").to_numpy()
    return int(np.count_nonzero(filled))


def _caveats_section(matched: Matched, summary: Summary) -> Section:
    notes = []
    if summary.ambiguous:
        clusters = counted(summary.ambiguous, "cluster")
        notes.append(f"{clusters} matched two that conflict, and joined neither.")

    manual_ids = distinct(matched.clusters.ids[matched.clusters.manual])
    if len(manual_ids):
        notes.append(f"A reviewer joined records in {counted(len(manual_ids), 'cluster')}.")

    if len(matched.keyless):
        records = counted(len(matched.keyless), "record")
        notes.append(f"{records} held too little to be compared with any other.")

    skipped_blocks = sum(key.skipped_blocks for key in matched.key_statistics)
    if skipped_blocks:
        notes.append(
            f"{counted(skipped_blocks, 'very large set')} of similar records "
            "could not be compared in full, so a few duplicates may remain."
        )
    return Section("Worth knowing", tuple(notes))


def _sample_clusters(matched: Matched) -> Iterator[Part]:
    """Yield a caption and a table for a few clusters of each level."""
    clusters = matched.clusters
    layout = Layout(matched.records)
    columns_by_heading = {}
    for heading, tags in _TAGS_BY_SAMPLE_COLUMN.items():
        columns = [field.name for field in layout.fields if field.tag in tags]
        if columns:
            columns_by_heading[heading] = columns
    if not columns_by_heading:
        return

    for level in range(NO_MATCH):
        for cluster_id in _evenly_spaced(distinct(clusters.ids[clusters.status == level])):
            rows = np.flatnonzero(clusters.ids == cluster_id)
            caption = f"Cluster {cluster_id}: {LEVEL_NAMES[level]}, {counted(len(rows), 'record')}"
            if clusters.manual[rows[0]]:
                caption += ", joined by a reviewer"
            yield caption
            yield _sample_grid(take_rows(layout.table, rows[:_ROWS_PER_SAMPLE]), columns_by_heading)


def _evenly_spaced(cluster_ids: Ints) -> Ints:
    step = max(len(cluster_ids) // _SAMPLES_PER_LEVEL, 1)
    return cluster_ids[::step][:_SAMPLES_PER_LEVEL]


def _sample_grid(table: pa.Table, columns_by_heading: dict[str, list[str]]) -> Grid:
    """Return the rows as a table in which the columns under each heading are joined into one."""
    rows = []
    for record in table.to_pylist():
        cells = []
        for heading, names in columns_by_heading.items():
            values = [" ".join(record[name].split())[:_LONGEST_VALUE] for name in names]
            separator = " " if heading in _HEADINGS_OF_PARTS else "\n"
            cells.append(separator.join(filter(None, values)))
        rows.append(tuple(cells))
    return Grid(tuple(columns_by_heading), tuple(rows))


def _percent(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.1%}"
