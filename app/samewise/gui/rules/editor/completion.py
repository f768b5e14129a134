"""The pop-up list of what can be typed at the cursor."""

from __future__ import annotations

from PySide6.QtCore import QModelIndex, QRect, Qt
from PySide6.QtGui import QColor, QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QTreeView

from samewise.gui.rules.editor.code import ENTER_KEYS, CodeEditor
from samewise.gui.widgets.basic import plain_tip
from samewise.gui.widgets.theme import colours
from samewise.rules.editing.completion import Completion, Completions
from samewise.rules.language.diagnostics import Span

_WIDTH = 560
_MAX_VISIBLE_ITEMS = 9
_TEXT_INSET = 6  # From the pop-up's left edge to the text of its items.
_GAP_BELOW_CURSOR = 2
_NAME_COLUMN = 0
_POPUP_KEYS = (*ENTER_KEYS, Qt.Key.Key_Tab, Qt.Key.Key_Escape)


class CompletionPopup(QCompleter):
    """The pop-up lists each name beside its help, and puts the chosen one into the editor."""

    def __init__(self, editor: CodeEditor) -> None:
        super().__init__(editor)
        self._editor = editor
        self._replaced_span = Span()
        self._model = QStandardItemModel(self)

        self._view = QTreeView()
        self._view.setHeaderHidden(True)
        self._view.setRootIsDecorated(False)
        self._view.setAccessibleName("Completions")
        self._view.setStyleSheet("QTreeView::item { padding: 2px 4px; }")

        self.setModel(self._model)
        self.setPopup(self._view)
        self.setWidget(editor)
        self.setMaxVisibleItems(_MAX_VISIBLE_ITEMS)
        self.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.activated[QModelIndex].connect(self._insert)  # type: ignore[index]

    @property
    def is_open(self) -> bool:
        """Return whether the list is on the screen."""
        return self._view.isVisible()

    def handles(self, event: QKeyEvent) -> bool:
        """Return whether a key is for the pop-up. The editor sees it first, and must ignore it."""
        return self.is_open and event.key() in _POPUP_KEYS

    def close(self) -> None:
        """Hide the list."""
        self._view.hide()

    def show_completions(self, completions: Completions) -> None:
        """List the completions. Once a whole name is typed it closes, so Enter starts a line."""
        self._replaced_span = completions.span
        typed = completions.span.of(self._editor.text())
        if not completions.items or any(item.text == typed for item in completions.items):
            self.close()
            return

        self._model.clear()
        for completion in completions.items:
            self._model.appendRow([QStandardItem(completion.text), _help_item(completion)])
        self._view.resizeColumnToContents(_NAME_COLUMN)
        self.complete(self._anchor(typed))
        self._view.setCurrentIndex(self.completionModel().index(0, _NAME_COLUMN))

    def _anchor(self, typed: str) -> QRect:
        """Return the area under which the list opens, so its names line up with the typed text."""
        anchor = self._editor.cursorRect().translated(self._editor.viewport().pos())
        typed_width = self._editor.fontMetrics().horizontalAdvance(typed)
        anchor.translate(-typed_width - _TEXT_INSET, _GAP_BELOW_CURSOR)
        anchor.setWidth(_WIDTH)
        return anchor

    def _insert(self, index: QModelIndex) -> None:
        self._editor.select(self._replaced_span)
        self._editor.insertPlainText(index.siblingAtColumn(_NAME_COLUMN).data())


def _help_item(completion: Completion) -> QStandardItem:
    item = QStandardItem(completion.help or completion.kind.capitalize())
    item.setForeground(QColor(colours().muted))
    item.setToolTip(plain_tip(completion.help))
    return item
