"""The manual, read offline from the Markdown files that ship with the program."""

from __future__ import annotations

import re
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from samewise.gui.theme import colours, tint
from samewise.gui.widgets import named, row
from samewise.shipped import MANUAL

_WIDEST_PICTURE = 680


class ManualWindow(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Samewise Help")
        titles = {path: _title(path) for path in MANUAL.glob("*.md")}
        self._files = sorted(titles, key=titles.__getitem__)
        self._contents = named(QListWidget(), "Contents")
        self._contents.addItems([titles[path] for path in self._files])
        self._contents.setFixedWidth(230)
        self._contents.setWordWrap(True)
        self._contents.currentRowChanged.connect(self._load)
        self.browser = named(QTextBrowser(), "Manual")
        self.browser.setOpenLinks(False)
        self.browser.setSearchPaths([str(MANUAL)])
        self.browser.anchorClicked.connect(self._follow)
        layout = row(self._contents, self.browser)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.resize(1020, 660)

    def show_file(self, name: str) -> None:
        self._contents.setCurrentRow(next((i for i, path in enumerate(self._files) if path.name == name), 0))
        self.show()
        self.raise_()
        self.activateWindow()

    def _load(self, place: int) -> None:
        self.browser.setMarkdown(self._files[place].read_text(encoding="utf-8"))
        _space_out(self.browser.document())

    def _follow(self, link: QUrl) -> None:
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
            return
        if any(path.name == link.fileName() for path in self._files):
            self.show_file(link.fileName())
        block = self.browser.document().begin()
        while block.isValid() and not (block.blockFormat().headingLevel() and _anchor(block.text()) == link.fragment()):
            block = block.next()
        if block.isValid():
            top = self.browser.document().documentLayout().blockBoundingRect(block).top()
            self.browser.verticalScrollBar().setValue(int(top))


def _title(path: Path) -> str:
    heading = re.search(r"^# (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return heading[1] if heading else path.stem


def _anchor(heading: str) -> str:
    return re.sub(r"[^\w-]", "", heading.lower().replace(" ", "-"))


def _space_out(document: QTextDocument) -> None:
    """Qt's Markdown takes no style sheet, and comes cramped."""
    document.setDocumentMargin(20)
    cursor = QTextCursor(document)
    cursor.beginEditBlock()
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            look = frame.format()
            look.setCellPadding(5)
            look.setCellSpacing(0)
            look.setTopMargin(8)
            frame.setFormat(look)
            for cell in (frame.cellAt(r, c) for r in range(0, frame.rows(), 2) for c in range(frame.columns())):
                shade = cell.format()
                shade.setBackground(tint(colours().muted, 0.1))
                cell.setFormat(shade)
    block = document.begin()
    while block.isValid():
        spacing = block.blockFormat()
        if spacing.headingLevel():
            spacing.setTopMargin(18 if block.position() else 0)
            spacing.setBottomMargin(8)
        elif spacing.nonBreakableLines():
            spacing.setBackground(tint(colours().muted, 0.1))
        QTextCursor(block).setBlockFormat(spacing)
        block = block.next()
    while not (cursor := document.find("\ufffc", cursor)).isNull():
        picture = cursor.charFormat().toImageFormat()
        picture.setWidth(_WIDEST_PICTURE)
        cursor.setCharFormat(picture)
    QTextCursor(document).endEditBlock()
