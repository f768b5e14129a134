"""The search box, drop-down lists and charts that filter the list of clusters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from samewise.gui.state.preferences import preferences
from samewise.gui.widgets.bar_chart import Bar, BarChart
from samewise.gui.widgets.basic import Card, Choice, Label, boxed, button, column, named, row
from samewise.gui.widgets.icons import icon
from samewise.review.browsing import SIZE_BANDS, Filter, Listing, Mark, Overlap, SizeBand
from samewise.rules.language.plan import NO_MATCH, STATUS_NAMES

_MAX_OVERLAP_BARS = 4
_CHARTS_KEY = "layout/charts"
# Each of these fields of `Filter` has a drop-down list and a chart.
_PAGE_HEIGHT_FOR_CHARTS = 600
_CHART_TITLES = {
    "level": "Levels",
    "size": "Sizes",
    "overlap": "Overlap of sources",
    "mark": "Marks",
}
_MARK_MEANINGS = (
    "<b>Ambiguous</b>: it matches two clusters that must stay apart, so it joined neither.<br>"
    "<b>Manual</b>: a reviewer joined some of its records.<br>"
    "<b>No key</b>: the record holds too little to be compared with any other.<br>"
    "<b>Checked</b>: a reviewer ticked it, and it has had the same records since."
)


class Filters(QWidget):
    """These controls all show and edit one `Filter`, which is `current`.

    The widget emits `changed` when the user changes the filter.
    """

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.current = Filter()

        self.search = named(QLineEdit(), "Search the clusters")
        self.search.setPlaceholderText("Search any column, or #cluster")
        self.search.setClearButtonEnabled(True)
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(partial(self._set_field, "text"))

        # These four dictionaries are keyed by the name of a field of `Filter`.
        self._choices = _make_choices()
        self._charts: dict[str, BarChart] = {}
        self._cards: dict[str, Card] = {}
        self._bar_values: dict[str, list[Any]] = {}
        for field, title in _CHART_TITLES.items():
            self._choices[field].activated.connect(partial(self._filter_by_choice, field))
            self._add_chart(field, title)
        self._choices["mark"].setToolTip(_MARK_MEANINGS)
        self._cards["mark"].setToolTip(_MARK_MEANINGS)
        self._chart_row = boxed(row(*self._cards.values()))

        self._clear_button = button("Clear", self.clear, "link")
        self._charts_button = button("Charts", self._toggle_charts, icon_name="chart")
        self._charts_button.setCheckable(True)
        self._charts_button.setChecked(preferences().value(_CHARTS_KEY) == "shown")

        choices = self._choices.values()
        controls = row(self.search, *choices, self._clear_button, self._charts_button, gap=8)
        controls.setStretch(0, 1)
        self.setLayout(column(controls, self._chart_row))
        self._chart_row.setVisible(self._charts_button.isChecked())

    def _add_chart(self, field: str, title: str) -> None:
        chart = BarChart(title)
        chart.clicked.connect(partial(self._filter_by_bar, field))
        card = Card("", column(Label(title, "muted"), chart, None, gap=2))
        card.body.setContentsMargins(10, 7, 10, 6)
        self._charts[field] = chart
        self._cards[field] = card

    def clear(self) -> None:
        """Remove every filter."""
        self.current = Filter()
        self.search.clear()
        self.changed.emit()

    def update_controls(self, overlaps: Sequence[Overlap]) -> None:
        """Offer these ways to filter by source, and make the controls show the current filter."""
        options = [(overlap, _overlap_name(overlap)) for overlap in overlaps]
        self._choices["overlap"].set_options([(None, "Any source"), *options])
        self._choices["overlap"].setVisible(bool(overlaps))
        self._cards["overlap"].setVisible(bool(overlaps))
        if self.current.overlap not in overlaps:
            self.current = replace(self.current, overlap=None)

        for field, choice in self._choices.items():
            choice.set_value(getattr(self.current, field))
        self._clear_button.setEnabled(self.current != Filter())

    def show_counts(self, listing: Listing) -> None:
        """Draw the counts of a listing in the charts."""
        level_bars = {
            level: Bar(STATUS_NAMES[level], listing.by_level[level], level)
            for level in range(NO_MATCH)
        }
        size_bars = {band: Bar(_size_name(band), count) for band, count in listing.by_size.items()}
        mark_bars = {mark: Bar(str(mark), count) for mark, count in listing.by_mark.items()}
        # This count would dwarf the others.
        del mark_bars[Mark.UNCHECKED]

        self._show_bars("level", level_bars)
        self._show_bars("size", size_bars)
        self._show_bars("overlap", _overlap_bars(listing.by_overlap))
        self._show_bars("mark", mark_bars)

    def _show_bars(self, field: str, bars_by_value: Mapping[Any, Bar]) -> None:
        """Fill a field's chart, and highlight the bar for the filter's value if there is one."""
        values = list(bars_by_value)
        self._bar_values[field] = values
        current_value = getattr(self.current, field)
        chosen_index = values.index(current_value) if current_value in values else None
        self._charts[field].set_bars(list(bars_by_value.values()), chosen_index)

    def _filter_by_choice(self, field: str, _index: int) -> None:
        self._set_field(field, self._choices[field].value())

    def _filter_by_bar(self, field: str, index: int) -> None:
        """Filter by the value of the clicked bar, or stop doing so if it was already chosen."""
        value = self._bar_values[field][index]
        if value == getattr(self.current, field):
            value = None
        self._set_field(field, value)

    def _set_field(self, field: str, value: Any) -> None:
        self.current = replace(self.current, **{field: value})
        self.changed.emit()

    def fit_charts(self, page_height: int) -> None:
        """Show the charts if the page is tall enough, unless the user has shown or hidden them."""
        if not preferences().contains(_CHARTS_KEY):
            has_room = page_height >= _PAGE_HEIGHT_FOR_CHARTS
            self._charts_button.setChecked(has_room)
            self._chart_row.setVisible(has_room)

    def _toggle_charts(self) -> None:
        shown = self._charts_button.isChecked()
        self._chart_row.setVisible(shown)
        preferences().setValue(_CHARTS_KEY, "shown" if shown else "hidden")


def _make_choices() -> dict[str, Choice]:
    """Return the drop-down lists, keyed by the field of `Filter` that each one sets."""
    sizes = [(band, _size_name(band)) for band in SIZE_BANDS]
    marks = [(mark, str(mark)) for mark in Mark]

    # Long names of sources must not widen the row.
    sources = Choice("Source")
    sources.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    sources.setMinimumContentsLength(14)

    return {
        "level": Choice("Level", [(None, "Any level"), *enumerate(STATUS_NAMES)]),
        "size": Choice("Size", [(None, "Any size"), *sizes]),
        "overlap": sources,
        "mark": Choice("Mark", [(None, "Any mark"), *marks]),
    }


def _overlap_bars(counts: Mapping[Overlap, int]) -> dict[Overlap, Bar]:
    """Return the few bars that fit: for pairs of sources, then for lone sources, largest first."""
    pairs = [overlap for overlap in counts if not overlap.only and len(overlap.sources) > 1]
    pairs.sort(key=lambda overlap: counts[overlap], reverse=True)
    lone_sources = [overlap for overlap in counts if overlap.only]
    lone_sources.sort(key=lambda overlap: counts[overlap], reverse=True)

    bars = {}
    for overlap in (pairs + lone_sources)[:_MAX_OVERLAP_BARS]:
        is_the_only_pair = pairs == [overlap]
        label = "In both" if is_the_only_pair else _overlap_name(overlap)
        bars[overlap] = Bar(label, counts[overlap])
    return bars


def _size_name(band: SizeBand) -> str:
    """Return the caption for a range of cluster sizes, such as "4 to 9"."""
    if band.most is None:
        return f"{band.fewest} or more"
    if band.most == band.fewest:
        return f"{band.fewest} records"
    return f"{band.fewest} to {band.most}"


def _overlap_name(overlap: Overlap) -> str:
    """Return the caption for a filter by source, such as "Only customers"."""
    if len(overlap.sources) > 1:
        return " and ".join(overlap.sources)
    if overlap.only:
        return f"Only {overlap.sources[0]}"
    return f"With {overlap.sources[0]}"
