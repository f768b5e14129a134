"""The tab that shows the parts which the standardiser finds in one row."""

from __future__ import annotations

import re
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QSpinBox

from samewise.core.progress import Progress
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import Label, Notice, column, named, row
from samewise.gui.widgets.messages import report_in
from samewise.gui.widgets.page import Panel
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.jobs.preparation import Preparation
from samewise.matching.prepared import Prepared
from samewise.standardise.elements import ColumnName
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR, Element, Modifier

_HEADERS = ("Part", "As parsed", "Also compared as")
# This matches an underscore, or the point between two words in CamelCase.
_WORD_BREAK = re.compile(r"_|(?<=[a-z])(?=[A-Z])")


class ParsedTab(Panel):
    """Lists the parts of one row, such as its surname and street, with their other forms."""

    # It gives the row whose number the user typed, counted from 0.
    row_chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._source_name = ""
        self._row = 0
        self._parse_task = Latest(session.tasks)

        self._row_number = named(QSpinBox(), "Row")
        self._row_number.setKeyboardTracking(False)
        self._row_number.setMinimumWidth(100)
        self._row_number.valueChanged.connect(lambda number: self.row_chosen.emit(number - 1))
        self._notice = Notice()
        self._table_model = LazyModel.of_rows(_HEADERS, [])
        self._table = TableView("Parsed row", self._table_model)
        self._table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)

        left = column(Label("Row", "muted"), self._row_number, None, gap=4)
        right = column(self._notice, self._table)
        self.setLayout(row(left, right))

        self.follow(session.inputs_changed)
        # A hidden tab is not refreshed, but it must not keep the values of closed records.
        session.inputs_changed.connect(self._clear)

    def show_row(self, source_name: str, row: int) -> None:
        """Show the parts of this row of this source, counted from 0."""
        if source_name != self._source_name or row != self._row:
            self._source_name = source_name
            self._row = row
            self.refresh_soon()

    def refresh(self) -> None:
        """Parse the row on another thread, and then list its parts."""
        self._clear()
        preparation = self.session.preparation
        sources = [open_input.source for open_input in self.session.inputs]
        row_counts = {source.name: len(source) for source in sources}
        row_count = row_counts.get(self._source_name, 0)
        if preparation is None or self._row >= row_count:
            return

        with QSignalBlocker(self._row_number):
            self._row_number.setRange(1, row_count)
            self._row_number.setValue(self._row + 1)
        self._notice.say("" if preparation.ready else "Standardising the records…", "info")

        # The records of all the sources are numbered in one sequence.
        source_index = list(row_counts).index(self._source_name)
        record_row = int(preparation.records.starts[source_index]) + self._row
        work = partial(_parse_record, preparation, record_row)
        self._parse_task.start(work, self._show_parts, failed=partial(report_in, self._notice))

    def _clear(self) -> None:
        self._parse_task.cancel()
        self._table_model.set_rows(_HEADERS, [])

    def _show_parts(self, parts: list[Row]) -> None:
        self._notice.say("")
        self._table_model.set_rows(_HEADERS, parts)
        self._table.fit_columns()


def _parse_record(preparation: Preparation, record_row: int, progress: Progress) -> list[Row]:
    """Return the name, the parsed value and the other forms of each part that a record has."""
    context = preparation.get(progress).context
    record = preparation.records.take(np.array([record_row]))
    elements = Prepared.within(context, record).elements

    parts: list[Row] = []
    for element in Element:
        if element is Element.HASH:
            continue
        for group in elements.supplied.get(element, ()):
            value_count = 1 + len(elements.further(element, Modifier.DEFAULT, group))
            for position in range(value_count):
                names = [ColumnName(element, modifier, group, position) for modifier in Modifier]
                # The first modifier leaves the value as it was parsed.
                parsed, *modified = [elements.own(name)[0] for name in names]
                other_forms = _other_forms(parsed, modified)
                if parsed or other_forms:
                    parts.append((_part_name(element, group), parsed, ", ".join(other_forms)))
    return parts


def _other_forms(parsed: str, modified: list[str]) -> list[str]:
    """Return each distinct form among the modified values that is not blank or the parsed one."""
    forms: list[str] = []
    for text in modified:
        for form in text.split(ALTERNATIVE_SEPARATOR):
            if form and form != parsed and form not in forms:
                forms.append(form)
    return forms


def _part_name(element: Element, group: str) -> str:
    """Return an element's name in plain words, such as "Street type (Billing)"."""
    name = _WORD_BREAK.sub(" ", element.replace("MinorStreet", "Street")).capitalize()
    name = name.replace("Po box", "PO box").replace("Sub building", "Flat or unit")
    return f"{name} ({group})" if group else name
