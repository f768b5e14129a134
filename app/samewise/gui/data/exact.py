"""The dialog in which the user chooses the columns on which to find exact duplicates."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from samewise.approaches.exact.settings import ExactDuplicates
from samewise.gui.data.menu import find_duplicates
from samewise.gui.state.session import Session
from samewise.gui.widgets.basic import Label, button, named, row
from samewise.gui.widgets.messages import Dialog

_ADVICE = (
    "Rows match if they are equal in every ticked column. "
    "Capitals, accents and extra spaces do not count."
)


class ExactDialog(Dialog):
    """It lists the columns that all the sources have. At first all but the ID are ticked."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Exact duplicates", action="Find exact duplicates")
        self._session = session
        self.columns = named(QListWidget(), "Columns to compare")
        self._list_columns()

        tick_all = button("Tick all", lambda: self._set_all(Qt.CheckState.Checked), "link")
        tick_none = button("Tick none", lambda: self._set_all(Qt.CheckState.Unchecked), "link")
        self.body.addWidget(Label(_ADVICE, wrap=True))
        self.body.addWidget(self.columns, 1)
        self.body.addLayout(row(tick_all, tick_none, None))
        self.resize(460, 480)

        self.columns.itemChanged.connect(self._enable_main_button)
        self._enable_main_button()

    def _list_columns(self) -> None:
        records = self._session.records
        assert records
        choice = self._session.choice
        settings = choice if isinstance(choice, ExactDuplicates) else ExactDuplicates()
        ticked = settings.columns_of(records)

        for name in records.sources[0].table.column_names:
            if all(name in source.table.column_names for source in records.sources):
                state = Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked
                QListWidgetItem(name, self.columns).setCheckState(state)
        if not self.columns.count():
            self.notice.say("The open files have no column of the same name.", "warning")

    def _items(self) -> list[QListWidgetItem]:
        return [self.columns.item(index) for index in range(self.columns.count())]

    def _ticked(self) -> tuple[str, ...]:
        ticked = [item for item in self._items() if item.checkState() == Qt.CheckState.Checked]
        return tuple(item.text() for item in ticked)

    def _set_all(self, state: Qt.CheckState) -> None:
        for item in self._items():
            item.setCheckState(state)

    def _enable_main_button(self) -> None:
        self.main_button.setEnabled(bool(self._ticked()))

    def submit(self) -> None:
        """Choose the ticked columns as the settings, and find the duplicates."""
        self._session.choose(ExactDuplicates(self._ticked()))
        find_duplicates(self._session)
        self.accept()
