"""The search box, drop-down lists and charts that filter the clusters. All show one `Filter`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from samewise.gui.bar_chart import Bar, BarChart
from samewise.gui.icons import icon
from samewise.gui.levels import STATUS_NAMES
from samewise.gui.preferences import preferences
from samewise.gui.widgets import Card, Choice, Label, boxed, button, column, named, row
from samewise.rules.plan import NO_MATCH
from samewise.workspace.browsing import SIZE_BANDS, Filter, Flag, Listing, Overlap, SizeBand

_MOST_BARS = 4
_FLAG_MEANINGS = (
    "<b>Ambiguous</b>: it matches two clusters that must stay apart, so it joined neither.<br>"
    "<b>Manual</b>: a reviewer joined some of its records.<br>"
    "<b>No key</b>: the record holds too little to be compared with any other."
)


def size_name(band: SizeBand) -> str:
    if band.most is None:
        return f"{band.fewest} or more"
    return f"{band.fewest} records" if band.most == band.fewest else f"{band.fewest} to {band.most}"


def overlap_name(overlap: Overlap) -> str:
    if len(overlap.sources) > 1:
        return " and ".join(overlap.sources)
    return f"{'Only' if overlap.only else 'With'} {overlap.sources[0]}"


class Filters(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.wanted = Filter()
        self.search = named(QLineEdit(), "Search the clusters")
        self.search.setPlaceholderText("Search any column, or #cluster")
        self.search.setClearButtonEnabled(True)
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.search.textChanged.connect(partial(self._set, "text"))
        # By the field of `Filter` that each sets.
        self._choices = {
            "level": Choice("Level", [(None, "Any level"), *enumerate(STATUS_NAMES)]),
            "size": Choice("Size", [(None, "Any size"), *((band, size_name(band)) for band in SIZE_BANDS)]),
            "overlap": Choice("Source"),
            "flag": Choice("Flag", [(None, "Any flag"), *((flag, str(flag)) for flag in Flag)]),
        }
        self._choices["overlap"].setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._choices["overlap"].setMinimumContentsLength(14)
        self._charts: dict[str, BarChart] = {}
        self._charted: dict[str, list[Any]] = {}
        self._cards: dict[str, Card] = {}
        for field, title in zip(self._choices, ("Levels", "Sizes", "Overlap of sources", "Flags"), strict=True):
            self._choices[field].activated.connect(partial(self._take_choice, field))
            self._charts[field] = chart = BarChart(title)
            chart.clicked.connect(partial(self._take_bar, field))
            self._cards[field] = card = Card("", column(Label(title, "muted"), chart, None, gap=2))
            card.body.setContentsMargins(10, 7, 10, 6)
        for widget in (self._cards["flag"], self._choices["flag"]):
            widget.setToolTip(_FLAG_MEANINGS)
        self._chart_row = boxed(row(*self._cards.values()))
        self._clear = button("Clear", self.clear, "link")
        self._toggle = button("Charts", self._toggle_charts, icon_name="chart")
        self._toggle.setCheckable(True)
        self._toggle.setChecked(preferences().value("layout/charts", "shown") == "shown")
        controls = row(self.search, *self._choices.values(), self._clear, self._toggle, gap=8)
        controls.setStretch(0, 1)
        self.setLayout(column(controls, self._chart_row))
        self._chart_row.setVisible(self._toggle.isChecked())

    def clear(self) -> None:
        self.wanted = Filter()
        self.search.clear()
        self.changed.emit()

    def offer_overlaps(self, overlaps: Sequence[Overlap]) -> None:
        self._choices["overlap"].set_options([(None, "Any source"), *((one, overlap_name(one)) for one in overlaps)])
        if self.wanted.overlap not in overlaps:
            self.wanted = replace(self.wanted, overlap=None)
        for widget in (self._choices["overlap"], self._cards["overlap"]):
            widget.setVisible(bool(overlaps))
        for field, choice in self._choices.items():
            choice.set_value(getattr(self.wanted, field))
        self._clear.setEnabled(self.wanted != Filter())

    def show_counts(self, listing: Listing) -> None:
        distinct = {one: count for one, count in listing.by_overlap.items() if one.only or len(one.sources) > 1}
        pairs = [one for one in distinct if not one.only]
        largest = sorted(distinct, key=lambda one: (one.only, -distinct[one]))[:_MOST_BARS]
        bars: dict[str, dict[Any, Bar]] = {
            "level": {level: Bar(STATUS_NAMES[level], listing.by_level[level], level) for level in range(NO_MATCH)},
            "size": {band: Bar(size_name(band), count) for band, count in listing.by_size.items()},
            "overlap": {one: Bar("In both" if pairs == [one] else overlap_name(one), distinct[one]) for one in largest},
            "flag": {flag: Bar(str(flag), count) for flag, count in listing.by_flag.items()},
        }
        for field, chart in self._charts.items():
            self._charted[field] = values = list(bars[field])
            chosen = getattr(self.wanted, field)
            chart.set_bars(list(bars[field].values()), values.index(chosen) if chosen in values else None)

    def _take_choice(self, field: str, _place: int) -> None:
        self._set(field, self._choices[field].value())

    def _take_bar(self, field: str, place: int) -> None:
        value = self._charted[field][place]
        self._set(field, None if value == getattr(self.wanted, field) else value)

    def _set(self, field: str, value: Any) -> None:
        self.wanted = replace(self.wanted, **{field: value})
        self.changed.emit()

    def _toggle_charts(self) -> None:
        self._chart_row.setVisible(self._toggle.isChecked())
        preferences().setValue("layout/charts", "shown" if self._toggle.isChecked() else "hidden")
