"""The summary of an export's flags, and the dialog that corrects them."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QHeaderView,
    QListWidget,
    QListWidgetItem,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from samewise.core.records import Records
from samewise.core.wording import capital, counted
from samewise.export.flags.editing import ColumnEditor
from samewise.export.flags.settings import KIND_TITLES, FlagSettings, describe_values
from samewise.export.previews import Preview
from samewise.export.spec import ANY_DATE, ANYTHING, ExportKind, FlagKind
from samewise.gui.export.choices import ExportChoices
from samewise.gui.widgets.basic import Choice, Label, button, column, named, row
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.tables import one_line

_VALUE, _ROWS, _MEANS = range(3)
_MAX_FLAGS_NAMED = 4
# This is the value of the option that stands until the user says what a value means.
_UNANSWERED = "unanswered"
_MEANINGS = {
    None: "Not a flag",
    FlagKind.OPT_OUT: "Opted out",
    FlagKind.DECEASED: "Deceased",
    FlagKind.GONE_AWAY: "Gone away",
}
_NO_FLAGS_FOUND = (
    "No opt-out, deceased or gone-away column was found. "
    "If there is one, say which, so that none is lost."
)
_ADVICE = (
    "Pick a column, and say what its values mean. The row that is kept gets an opt-out from any "
    "row of its cluster, a death only from the same person, and “gone away” only from the same "
    "person at the same address."
)


def flag_summary(preview: Preview) -> str:
    """Return what to tell the user of an export's flags, or "" if it drops no rows."""
    if not preview.export.kind.drops_rows:
        return ""
    if preview.flags.unread:
        return f"{preview.flags.unread[0].problem()} Say what they mean before you export."
    if not preview.flagged:
        return "\n".join([_NO_FLAGS_FOUND, *preview.flags.others_deaths_lines()])

    lines = ["Check these flags, which pass to the row that is kept."]
    if preview.export.kind is ExportKind.MAILING:
        lines = ["Check these flags. A death, a move or an opt-out from post stops a letter."]
    for kind, title in KIND_TITLES.items():
        descriptions = _describe_flags(preview, kind)
        if descriptions:
            lines.append(f"{title}: {'; '.join(descriptions)}")
    return "\n".join(lines + preview.flags.others_deaths_lines())


def _describe_flags(preview: Preview, kind: FlagKind) -> list[str]:
    """Return the column, values and number of rows of the first few flags of one kind."""
    descriptions = []
    for flag, row_count in preview.flagged.items():
        if flag.kind is kind:
            condition = one_line(f"{flag.column} = {describe_values(flag.values)}")
            descriptions.append(f"{condition} ({counted(row_count, 'row')})")

    left_out = len(descriptions) - _MAX_FLAGS_NAMED
    if left_out > 0:
        return [*descriptions[:_MAX_FLAGS_NAMED], f"and {left_out} more"]
    return descriptions


class FlagDialog(Dialog):
    """Lists every column, those that cannot be read first, and asks what each value means."""

    def __init__(
        self, parent: QWidget, choices: ExportChoices, records: Records, settings: FlagSettings
    ) -> None:
        self._choices = choices
        self._has_several_sources = len(records.sources) > 1
        self._editors = _editors(records, settings)
        self._choices_by_value: dict[str, Choice] = {}

        self._build_column_list(parent.fontMetrics().height())
        self._build_value_list()
        no_flags_button = button("This column holds no flags", self._clear_column, "link")
        values = column(self._values, row(no_flags_button, None), gap=4)
        lists = row(self._columns, values)
        lists.setStretchFactor(self._columns, 2)
        lists.setStretchFactor(values, 3)
        super().__init__(parent, "Flags", Label(_ADVICE, wrap=True), lists, action="Confirm")

        self._columns.currentRowChanged.connect(self._list_values)
        self._columns.setCurrentRow(0)
        self.resize(780, 480)

    def _build_column_list(self, text_height: int) -> None:
        self._columns = named(QListWidget(), "Column")
        self._columns.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for editor in self._editors:
            item = QListWidgetItem(self._caption(editor), self._columns)
            item.setSizeHint(QSize(0, text_height + 12))

    def _build_value_list(self) -> None:
        self._values = named(QTreeWidget(), "Values")
        self._values.setHeaderLabels(["Value", "Rows", "Means"])
        self._values.setRootIsDecorated(False)
        self._values.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self._values.header().setStretchLastSection(False)
        self._values.header().setSectionResizeMode(_VALUE, QHeaderView.ResizeMode.Stretch)
        self._values.setColumnWidth(_ROWS, 84)
        self._values.setColumnWidth(_MEANS, 150)

    def submit(self) -> None:
        """Keep the changes, unless a value that could not be read still has no meaning."""
        for line, editor in enumerate(self._editors):
            if editor.unanswered:
                self._columns.setCurrentRow(line)
                value = one_line(editor.unanswered[0])
                self.notice.say(f"Say what “{value}” means in “{editor.column}”.", "warning")
                return

        stated = list(self._choices.export.opt_outs)
        for editor in self._editors:
            if editor.changed:
                place = (editor.source.name, editor.column)
                stated = [flag for flag in stated if (flag.source, flag.column) != place]
                stated += editor.statements()
        self._choices.change(opt_outs=tuple(stated))
        self.accept()

    @property
    def _editor(self) -> ColumnEditor:
        return self._editors[self._columns.currentRow()]

    def _caption(self, editor: ColumnEditor) -> str:
        """Return a column's name, followed by what its values mean."""
        name = one_line(editor.column)
        if self._has_several_sources:
            name += f" ({one_line(editor.source.name)})"
        if editor.unanswered:
            return f"{name}: not clear"
        kinds = [_MEANINGS[flag.kind].lower() for flag in editor.flags()]
        return f"{name}: {', '.join(kinds)}" if kinds else name

    def _list_values(self) -> None:
        self._values.clear()
        self._choices_by_value = {}
        for value, count in self._editor.counts.items():
            caption = one_line(value)
            if value in ("", ANY_DATE, ANYTHING):
                caption = f"({capital(describe_values([value]))})"
            item = QTreeWidgetItem(self._values, [caption, "" if count is None else f"{count:,}"])
            item.setSizeHint(_VALUE, QSize(0, self.fontMetrics().height() + 20))
            choice = Choice(f"Meaning of {caption}")
            choice.activated.connect(partial(self._choose, value))
            self._values.setItemWidget(item, _MEANS, choice)
            self._choices_by_value[value] = choice
        self._show_meanings()

    def _show_meanings(self) -> None:
        for value, kind in self._editor.meanings().items():
            choice = self._choices_by_value[value]
            if value in self._editor.unanswered:
                choice.set_options([(_UNANSWERED, "Choose…"), *_MEANINGS.items()])
            else:
                choice.set_options(_MEANINGS.items())
                choice.set_value(kind)
        self._columns.currentItem().setText(self._caption(self._editor))

    def _choose(self, value: str, _index: int) -> None:
        chosen = self._choices_by_value[value].value()
        if chosen == _UNANSWERED:
            return
        kind = chosen if isinstance(chosen, FlagKind) else None
        self._editor.choose(value, kind)
        self._show_meanings()
        if self._choices_by_value[value].value() is kind:
            self.notice.say("")
        else:
            reason = f"“{one_line(value)}” is still a flag, because another line covers it."
            self.notice.say(reason, "info")

    def _clear_column(self) -> None:
        self._editor.clear()
        self._show_meanings()
        self.notice.say("")


def _editors(records: Records, settings: FlagSettings) -> list[ColumnEditor]:
    """Return an editor for each column: those that are unread, then the flags, then the rest."""
    sources = {source.name: source for source in records.sources}
    places = [(unread.source, unread.column) for unread in settings.unread]
    places += [(flag.source, flag.column) for flag in settings.flags]
    for source in records.sources:
        places += [(source.name, name) for name in source.table.column_names]
    return [ColumnEditor(sources[source], name, settings) for source, name in dict.fromkeys(places)]
