"""Showing an export's flags for confirmation, and the dialog that corrects them."""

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
from samewise.export.flags.settings import KIND_TITLES, FlagSettings, spelt
from samewise.export.previews import Preview
from samewise.export.spec import ANY_DATE, ANYTHING, FlagKind
from samewise.gui.export.choices import ExportChoices
from samewise.gui.widgets.basic import Choice, Label, button, column, named, row
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.tables import one_line

_VALUE, _ROWS, _MEANS = range(3)
_FLAGS_NAMED = 4
_UNANSWERED = "unanswered"
_MEANINGS = {
    None: "Not a flag",
    FlagKind.OPT_OUT: "Opted out",
    FlagKind.DECEASED: "Deceased",
    FlagKind.GONE_AWAY: "Gone away",
}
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
        return "No opt-out, deceased or gone-away column was found. If there is one, say which, so that none is lost."

    lines = ["Check these flags, which pass to the row that is kept."]
    for kind, title in KIND_TITLES.items():
        flags = [
            one_line(f"{flag.column} = {spelt(flag.values)}") + f" ({counted(count, 'row')})"
            for flag, count in preview.flagged.items()
            if flag.kind is kind
        ]
        if len(flags) > _FLAGS_NAMED:
            flags[_FLAGS_NAMED:] = [f"and {len(flags) - _FLAGS_NAMED} more"]
        if flags:
            lines.append(f"{title}: {'; '.join(flags)}")
    return "\n".join(lines)


class FlagDialog(Dialog):
    """Lists every column, those that cannot be read first, and asks what each value means."""

    def __init__(
        self, parent: QWidget, choices: ExportChoices, records: Records, settings: FlagSettings
    ) -> None:
        self._choices = choices
        self._names_sources = len(records.sources) > 1
        self._editors = _editors(records, settings)
        self._meanings: dict[str, Choice] = {}

        self._columns = named(QListWidget(), "Column")
        self._columns.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        for editor in self._editors:
            item = QListWidgetItem(self._caption(editor), self._columns)
            item.setSizeHint(QSize(0, parent.fontMetrics().height() + 12))
        self._values = named(QTreeWidget(), "Values")
        self._values.setHeaderLabels(["Value", "Rows", "Means"])
        self._values.setRootIsDecorated(False)
        self._values.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self._values.header().setStretchLastSection(False)
        self._values.header().setSectionResizeMode(_VALUE, QHeaderView.ResizeMode.Stretch)
        self._values.setColumnWidth(_ROWS, 84)
        self._values.setColumnWidth(_MEANS, 150)

        no_flags = button("This column holds no flags", self._clear, "link")
        lists = row(self._columns, column(self._values, row(no_flags, None), gap=4))
        lists.setStretch(0, 2)
        lists.setStretch(1, 3)
        super().__init__(parent, "Flags", Label(_ADVICE, wrap=True), lists, action="Confirm")
        self._columns.currentRowChanged.connect(self._list_values)
        self._columns.setCurrentRow(0)
        self.resize(780, 480)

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
                stated = [
                    flag for flag in stated if (flag.source, flag.column) != place
                ] + editor.statements()
        self._choices.change(opt_outs=tuple(stated))
        self.accept()

    @property
    def _editor(self) -> ColumnEditor:
        return self._editors[self._columns.currentRow()]

    def _caption(self, editor: ColumnEditor) -> str:
        name = f"{editor.column} ({editor.source.name})" if self._names_sources else editor.column
        if editor.unanswered:
            return f"{one_line(name)}: not clear"
        kinds = [_MEANINGS[flag.kind].lower() for flag in editor.flags()]
        return f"{one_line(name)}: {', '.join(kinds)}" if kinds else one_line(name)

    def _list_values(self) -> None:
        self._values.clear()
        self._meanings = {}
        for value, count in self._editor.counts.items():
            caption = one_line(value)
            if value in ("", ANY_DATE, ANYTHING):
                caption = f"({capital(spelt([value]))})"
            item = QTreeWidgetItem(self._values, [caption, "" if count is None else f"{count:,}"])
            item.setSizeHint(_VALUE, QSize(0, self.fontMetrics().height() + 20))
            choice = Choice(f"Meaning of {caption}")
            choice.activated.connect(partial(self._choose, value))
            self._values.setItemWidget(item, _MEANS, choice)
            self._meanings[value] = choice
        self._show_meanings()

    def _show_meanings(self) -> None:
        for value, kind in self._editor.meanings().items():
            choice = self._meanings[value]
            if value in self._editor.unanswered:
                choice.set_options([(_UNANSWERED, "Choose…"), *_MEANINGS.items()])
            else:
                choice.set_options(_MEANINGS.items())
                choice.set_value(kind)
        self._columns.currentItem().setText(self._caption(self._editor))

    def _choose(self, value: str, _index: int) -> None:
        chosen = self._meanings[value].value()
        if chosen == _UNANSWERED:
            return
        kind = chosen if isinstance(chosen, FlagKind) else None
        self._editor.choose(value, kind)
        self._show_meanings()
        if self._meanings[value].value() is kind:
            self.notice.say("")
        else:
            self.notice.say(
                f"“{one_line(value)}” is still a flag, because another line covers it.", "info"
            )

    def _clear(self) -> None:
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
