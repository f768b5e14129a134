"""The pop-up list of what can be typed at the cursor."""

from __future__ import annotations

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor, QKeyEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QCompleter, QTreeView

from samewise.gui.editor_code import CodeEditor
from samewise.gui.theme import colours
from samewise.gui.widgets import plain_tip
from samewise.rules.completion import Completions
from samewise.rules.problems import Span

_WIDTH = 560
_TAKING_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab)


class CompletionList(QCompleter):
    def __init__(self, editor: CodeEditor) -> None:
        super().__init__(editor)
        self._editor, self._span = editor, Span()
        self._items = QStandardItemModel(self)
        self._view = QTreeView()
        self._view.setHeaderHidden(True)
        self._view.setRootIsDecorated(False)
        self._view.setAccessibleName("Completions")
        self._view.setStyleSheet("QTreeView::item { padding: 2px 4px; }")
        self.setModel(self._items)
        self.setPopup(self._view)
        self.setWidget(editor)
        self.setMaxVisibleItems(9)
        self.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.activated[QModelIndex].connect(self._take)  # type: ignore[index]

    @property
    def is_open(self) -> bool:
        return self._view.isVisible()

    def wants(self, event: QKeyEvent) -> bool:
        """The editor sees each key first, and must ignore these."""
        return self.is_open and event.key() in (*_TAKING_KEYS, Qt.Key.Key_Escape)

    def close(self) -> None:
        self._view.hide()

    def offer(self, completions: Completions) -> None:
        """Nothing is offered once a whole name is typed, so that Enter then starts a line."""
        self._span = completions.span
        typed = self._span.of(self._editor.text())
        if not completions.items or any(item.text == typed for item in completions.items):
            self.close()
            return
        self._items.clear()
        for item in completions.items:
            about = QStandardItem(item.help or item.kind.capitalize())
            about.setForeground(QColor(colours().muted))
            about.setToolTip(plain_tip(item.help))
            self._items.appendRow([QStandardItem(item.text), about])
        self._view.resizeColumnToContents(0)
        place = self._editor.cursorRect().translated(self._editor.viewport().pos())
        place.translate(-self._editor.fontMetrics().horizontalAdvance(typed) - 6, 2)
        place.setWidth(_WIDTH)
        self.complete(place)
        self._view.setCurrentIndex(self.completionModel().index(0, 0))

    def _take(self, index: QModelIndex) -> None:
        self._editor.select(self._span)
        self._editor.insertPlainText(index.siblingAtColumn(0).data())
