"""The parts that the standardiser finds in one row."""

from __future__ import annotations

import re
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QSpinBox

from samewise.gui.messages import report_in
from samewise.gui.page import Panel
from samewise.gui.session import Preparation, Session
from samewise.gui.tables import LazyModel, Row, TableView
from samewise.gui.tasks import Latest
from samewise.gui.widgets import Label, Notice, column, named, row
from samewise.matching.prepared import Prepared
from samewise.progress import Progress
from samewise.standardise.elements import ColumnName
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR, Element, Modifier

_HEADERS = ("Part", "As parsed", "Also compared as")


class ParsedTab(Panel):
    """`row_chosen` gives the row that the user typed, counted from 0."""

    row_chosen = Signal(int)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._source_name, self._row = "", 0
        self._parsing = Latest(session.tasks)
        self._number = named(QSpinBox(), "Row")
        self._number.setKeyboardTracking(False)
        self._number.setMinimumWidth(100)
        self._number.valueChanged.connect(lambda number: self.row_chosen.emit(number - 1))
        self._model = LazyModel.of_rows(_HEADERS, [])
        self._table, self._notice = TableView("Parsed row", self._model), Notice()
        self._table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.setLayout(row(column(Label("Row", "muted"), self._number, None, gap=4), column(self._notice, self._table)))
        self.follow(session.inputs_changed)
        session.inputs_changed.connect(self._let_go)

    def _let_go(self) -> None:
        self._parsing.cancel()
        self._model.set_rows(_HEADERS, [])

    def show_row(self, source_name: str, row: int) -> None:
        if (source_name, row) != (self._source_name, self._row):
            self._source_name, self._row = source_name, row
            self.refresh_soon()

    def refresh(self) -> None:
        preparation = self.session.preparation
        sizes = {one.source.name: len(one.source) for one in self.session.inputs}
        self._let_go()
        if preparation is None or self._row >= sizes.get(self._source_name, 0):
            return
        with QSignalBlocker(self._number):
            self._number.setRange(1, sizes[self._source_name])
            self._number.setValue(self._row + 1)
        self._notice.say("" if preparation.ready else "Standardising the records…", "info")
        start = preparation.records.starts[list(sizes).index(self._source_name)]
        work = partial(_parts, preparation, int(start) + self._row)
        self._parsing.start(work, self._show_parts, failed=partial(report_in, self._notice))

    def _show_parts(self, parts: list[Row]) -> None:
        self._notice.say("")
        self._model.set_rows(_HEADERS, parts)
        self._table.fit_columns()


def _parts(preparation: Preparation, row: int, progress: Progress) -> list[Row]:
    context = preparation.get(progress).context
    elements = Prepared.within(context, preparation.records.take(np.array([row]))).elements
    parts: list[Row] = []
    for element in Element:
        for group in elements.supplied.get(element, ()) if element is not Element.HASH else ():
            plain, *others = (elements.own(ColumnName(element, modifier, group))[0] for modifier in Modifier)
            forms = dict.fromkeys(form for text in others for form in text.split(ALTERNATIVE_SEPARATOR))
            if (also := ", ".join(form for form in forms if form and form != plain)) or plain:
                parts.append((_in_words(element) + (f" ({group})" if group else ""), plain, also))
    return parts


def _in_words(element: Element) -> str:
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", element.replace("MinorStreet", "Street")).capitalize()
    return words.replace("Po box", "PO box").replace("Sub building", "Flat or unit")
