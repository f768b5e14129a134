"""The form that adds or edits a record, and warns of likely duplicates first."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.gui.data.preview import TAG_NAMES
from samewise.gui.search.changes import ChangeDialog
from samewise.gui.search.results import RecordTable, by_cluster
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import (
    Choice,
    Label,
    Notice,
    boxed,
    column,
    named,
    plain_tip,
    row,
    scrolling,
)
from samewise.gui.widgets.messages import confirm
from samewise.gui.widgets.work_dialog import WorkDialog
from samewise.store.results import Answer, Change, Layout, Record

_LONGEST_NAME = 24
_LONGEST_VALUE = 1 << 24


class RecordDialog(WorkDialog):
    """Edits `record`. With none it adds one, which starts with the values that `start` gives for its source."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        record: Record | None,
        start: Callable[[Layout], Mapping[str, str]] = lambda _: {},
    ) -> None:
        details = StoreLink.of(session).details
        assert session.store and details
        self._store, self._record, self._start = session.store, record, start
        self._checking = Latest(session.tasks)
        self._warned_of: set[int] = set()
        self._edits: dict[str, QLineEdit] = {}
        self._at_first: dict[str, str] = {}
        sources = [one for one in details.sources if record is None or one.name == record.source]
        self._source = Choice("Source", ((one, one.name) for one in sources))
        self._fields = QFormLayout()
        self._fields.setContentsMargins(0, 0, 8, 0)
        self._fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._verdict, self._likely = Notice(), RecordTable("Likely duplicates")
        which = boxed(row(Label("Add it to"), self._source, None))
        body = row(
            column(which, scrolling(self._fields)), column(self._verdict, self._likely), gap=14
        )
        body.setStretch(0, 4)
        body.setStretch(1, 6)
        self._verb = "Save" if record else "Add"
        super().__init__(
            parent,
            session,
            "Edit the record" if record else "Add a record",
            body,
            action=self._verb,
        )
        which.setVisible(len(sources) > 1)
        self.resize(1060, 580)
        self._source.activated.connect(self._show_fields)
        self.finished.connect(self._checking.cancel)
        self._show_fields()

    @property
    def _layout(self) -> Layout:
        layout = self._source.value()
        assert isinstance(layout, Layout)
        return layout

    def _show_fields(self) -> None:
        layout = self._layout
        values = self._record.values if self._record else {**self._start(layout), **self._changed()}
        while self._fields.rowCount():
            self._fields.removeRow(0)
        self._edits = {name: named(QLineEdit(), name) for name in layout.columns}
        tags = {one.column: one.tag for one in layout.tags}
        for name, edit in self._edits.items():
            edit.setMaxLength(_LONGEST_VALUE)
            edit.setText(values.get(name, ""))
            edit.setCursorPosition(0)
            edit.setToolTip(plain_tip(f"{name}: {TAG_NAMES[tags.get(name)]}"))
            edit.textEdited.connect(self._check)
            self._fields.addRow(
                Label(name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}…"), edit
            )
        unique_id = self._edits[layout.id_column]
        unique_id.setEnabled(self._record is None and not layout.numbered)
        unique_id.setPlaceholderText(
            "Given when it is added" if layout.numbered else "Needed, and unlike any other"
        )
        self._at_first = self._values()
        next((edit for edit in self._edits.values() if edit.isEnabled()), self).setFocus()
        self._check()

    def _values(self) -> dict[str, str]:
        return {name: edit.text() for name, edit in self._edits.items()}

    def _changed(self) -> dict[str, str]:
        return {name: text for name, text in self._values().items() if text != self._at_first[name]}

    def _likely_duplicates(self, values: dict[str, str], source: str) -> Answer:
        """Those of an edited record's own cluster are no news. For a worker thread."""
        answer, own = (
            self._store.search.like(values, source),
            self._record.cluster_id if self._record else 0,
        )
        return Answer(
            tuple(hit for hit in answer.hits if hit.record.cluster_id != own), answer.incomplete
        )

    def _check(self) -> None:
        values, source = self._values(), self._layout.name
        self._checking.start(
            lambda _: self._likely_duplicates(values, source), self._warn, failed=self.show_failure
        )

    def _warn(self, answer: Answer) -> None:
        self._warned_of = {hit.record.internal_id for hit in answer.hits}
        self._likely.show_records(by_cluster(answer.hits))
        self.main_button.setText(f"{self._verb} anyway" if answer.hits else self._verb)
        where = "in other clusters" if self._record else "already in the store"
        if answer.hits:
            self._verdict.say(
                f"This looks like a duplicate of {counted(len(answer.hits), 'record')} {where}.",
                "warning",
            )
        elif answer.incomplete:
            self._verdict.say(
                "Too many records share these details to check them all. Fill in more.", "warning"
            )
        else:
            self._verdict.say(
                f"No likely duplicate {where}. Any will be listed here as you type.", "info"
            )

    def submit(self) -> None:
        store, layout, values, warned_of = (
            self._store,
            self._layout,
            self._values(),
            self._warned_of,
        )
        editing, unique_id = self._record is not None, values[layout.id_column]
        # Only what was changed is sent, so that another's change to the other columns stays.
        sent = {**self._changed(), layout.id_column: unique_id} if editing else values
        if editing and not self._changed():
            self.accept()
            return

        def save(_: Progress) -> Change | Answer:
            if editing:
                store.records.get(unique_id, layout.name)
            else:
                if not any(
                    text.strip() for name, text in values.items() if name != layout.id_column
                ):
                    raise SamewiseError("The record is empty. Fill in some of its fields.")
                with suppress(NotFoundError):
                    store.records.get(unique_id, layout.name)
                    raise SamewiseError(
                        f"There is a record “{unique_id}” already. Give this one another ID."
                    )
            answer = self._likely_duplicates(values, layout.name)
            unheard_of = any(hit.record.internal_id not in warned_of for hit in answer.hits)
            return answer if unheard_of else store.records.put(sent, layout.name)

        self._checking.cancel()
        self.work(save, self._saved, "Saving the record", stoppable=False)

    def _saved(self, outcome: Change | Answer) -> None:
        if isinstance(outcome, Answer):
            self._warn(outcome)
            self.notice.say("Not saved yet: look at the likely duplicates first.", "warning")
        else:
            self.accept()
            ChangeDialog(self.parentWidget(), self.session, outcome).open()

    def reject(self) -> None:
        if self._changed() and not self.working:
            confirm(self, "Close without saving what you typed?", "Discard it", super().reject)
        else:
            super().reject()
