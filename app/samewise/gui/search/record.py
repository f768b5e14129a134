"""The form that adds or edits a record, and first warns of its likely duplicates."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.gui.data.preview import TAG_NAMES
from samewise.gui.search.changes import ChangeDialog
from samewise.gui.search.lookups import grouped_by_cluster
from samewise.gui.search.results import RecordTable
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
from samewise.store.store import Store

_MAX_CAPTION_CHARACTERS = 24
# Qt's own limit of 32,767 characters would silently cut a long value short.
_MAX_VALUE_CHARACTERS = 2**24


class RecordDialog(WorkDialog):
    """This dialog has a field for each column, beside a list of the record's likely duplicates."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        record: Record | None,
        suggest_values: Callable[[Layout], Mapping[str, str]] = lambda _source: {},
    ) -> None:
        """Edit `record`, or with None add one. `suggest_values` fills in a new record's fields."""
        details = StoreLink.of(session).details
        assert session.store and details
        self._store = session.store
        self._record = record
        self._suggest_values = suggest_values
        self._check_task = Latest(session.tasks)
        # These are the internal IDs of the likely duplicates that the user has been shown.
        self._shown_duplicates: set[int] = set()
        self._edits: dict[str, QLineEdit] = {}
        self._initial_values: dict[str, str] = {}

        if record:
            title = "Edit the record"
            self._verb = "Save"
            sources = [source for source in details.sources if source.name == record.source]
        else:
            title = "Add a record"
            self._verb = "Add"
            sources = list(details.sources)
        self._source_choice = Choice("Source", ((source, source.name) for source in sources))
        source_row = boxed(row(Label("Add it to"), self._source_choice, None))
        super().__init__(parent, session, title, self._build_body(source_row), action=self._verb)
        source_row.setVisible(len(sources) > 1)
        self.resize(1060, 580)

        self._source_choice.activated.connect(self._show_fields)
        self.finished.connect(self._check_task.cancel)
        self._show_fields()

    def _build_body(self, source_row: QWidget) -> QWidget:
        self._fields = QFormLayout()
        self._fields.setContentsMargins(0, 0, 8, 0)
        self._fields.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._verdict = Notice()
        self._duplicates = RecordTable("Likely duplicates")

        left_side = column(source_row, scrolling(self._fields))
        right_side = column(self._verdict, self._duplicates)
        body = row(left_side, right_side, gap=14)
        body.setStretchFactor(left_side, 2)
        body.setStretchFactor(right_side, 3)
        return boxed(body)

    @property
    def _source(self) -> Layout:
        source = self._source_choice.value()
        assert isinstance(source, Layout)
        return source

    def _show_fields(self) -> None:
        """Show a field for each column of the chosen source. What was typed is carried over."""
        source = self._source
        if self._record:
            values = self._record.values
        else:
            values = {**self._suggest_values(source), **self._changed_values()}

        while self._fields.rowCount():
            self._fields.removeRow(0)
        self._edits = {}
        tags = {tagged.column: tagged.tag for tagged in source.tags}
        for name in source.columns:
            self._add_field(name, values.get(name, ""), TAG_NAMES[tags.get(name)])
        self._initial_values = self._values()

        id_edit = self._edits[source.id_column]
        id_edit.setEnabled(self._record is None and not source.numbered)
        if source.numbered:
            id_edit.setPlaceholderText("Given when it is added")
        else:
            id_edit.setPlaceholderText("Needed, and unlike any other")

        enabled_edits = [edit for edit in self._edits.values() if edit.isEnabled()]
        if enabled_edits:
            enabled_edits[0].setFocus()
        self._check_for_duplicates()

    def _add_field(self, name: str, value: str, tag_name: str) -> None:
        edit = named(QLineEdit(), name)
        edit.setMaxLength(_MAX_VALUE_CHARACTERS)
        edit.setText(value)
        edit.setCursorPosition(0)
        edit.setToolTip(plain_tip(f"{name}: {tag_name}"))
        edit.textEdited.connect(self._check_for_duplicates)
        self._edits[name] = edit

        caption = name
        if len(name) > _MAX_CAPTION_CHARACTERS:
            caption = f"{name[:_MAX_CAPTION_CHARACTERS]}…"
        label = Label(caption)
        # A form would otherwise put the caption higher than the field's text.
        label.setMinimumHeight(edit.sizeHint().height())
        self._fields.addRow(label, edit)

    def _values(self) -> dict[str, str]:
        return {name: edit.text() for name, edit in self._edits.items()}

    def _changed_values(self) -> dict[str, str]:
        initial = self._initial_values
        return {name: text for name, text in self._values().items() if text != initial[name]}

    def _find_duplicates(self, values: dict[str, str], source: Layout) -> Answer:
        """Return the likely duplicates outside the record's cluster, on a worker thread."""
        answer = self._store.search.like(values, source.name)
        if self._record is None:
            return answer
        hits = [hit for hit in answer.hits if hit.record.cluster_id != self._record.cluster_id]
        return Answer(tuple(hits), answer.incomplete)

    def _check_for_duplicates(self) -> None:
        values = self._values()
        source = self._source
        self._check_task.start(
            lambda _: self._find_duplicates(values, source),
            self._show_duplicates,
            failed=self.show_failure,
        )

    def _show_duplicates(self, answer: Answer) -> None:
        self._shown_duplicates = {hit.record.internal_id for hit in answer.hits}
        self._duplicates.show_records(grouped_by_cluster(answer.hits))
        self.main_button.setText(f"{self._verb} anyway" if answer.hits else self._verb)

        where = "in other clusters" if self._record else "already in the store"
        if answer.hits:
            records = counted(len(answer.hits), "record")
            self._verdict.say(f"This looks like a duplicate of {records} {where}.", "warning")
        elif answer.incomplete:
            warning = "Too many records share these details to check them all. Fill in more."
            self._verdict.say(warning, "warning")
        else:
            advice = f"No likely duplicate {where}. Any will be listed here as you type."
            self._verdict.say(advice, "info")

    def submit(self) -> None:
        """Save the record, unless it has a likely duplicate that the user has not yet seen."""
        is_edit = self._record is not None
        if is_edit and not self._changed_values():
            self.accept()
            return

        store = self._store
        source = self._source
        shown_duplicates = self._shown_duplicates
        values = self._values()
        unique_id = values[source.id_column]
        values_to_save = values
        if is_edit:
            # Saving only what was changed keeps anyone else's changes to the other columns.
            values_to_save = {**self._changed_values(), source.id_column: unique_id}

        def save(_progress: Progress) -> Change | Answer:
            if is_edit:
                # This raises an error if the record has been deleted since the form opened.
                store.records.get(unique_id, source.name)
            else:
                _check_new_record(store, source, values)

            answer = self._find_duplicates(values, source)
            if any(hit.record.internal_id not in shown_duplicates for hit in answer.hits):
                return answer
            return store.records.put(values_to_save, source.name)

        self._check_task.cancel()
        self.work(save, self._show_outcome, "Saving the record", stoppable=False)

    def _show_outcome(self, outcome: Change | Answer) -> None:
        if isinstance(outcome, Answer):
            self._show_duplicates(outcome)
            self.notice.say("Not saved yet: look at the likely duplicates first.", "warning")
        else:
            self.accept()
            ChangeDialog(self.parentWidget(), self.session, outcome).open()

    def reject(self) -> None:
        """Close the dialog, but ask first if that would lose what was typed."""
        if self._changed_values() and not self.working:
            confirm(self, "Close without saving what you typed?", "Discard it", super().reject)
        else:
            super().reject()


def _check_new_record(store: Store, source: Layout, values: Mapping[str, str]) -> None:
    """Refuse a record that is empty, or whose ID would make it replace another."""
    if not any(text.strip() for name, text in values.items() if name != source.id_column):
        raise SamewiseError("The record is empty. Fill in some of its fields.")

    unique_id = values[source.id_column]
    try:
        store.records.get(unique_id, source.name)
    except NotFoundError:
        return
    raise SamewiseError(f"There is a record “{unique_id}” already. Give this one another ID.")
