"""The Help window, which shows the manual from the Markdown files that ship with the program."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from samewise.core.shipped import MANUAL
from samewise.gui.widgets.basic import named, row
from samewise.gui.widgets.theme import colours, tint

# The pages in reading order: those for analysts, then rule authors, programmers and developers.
CONTENTS = """
    tutorial five-jobs data files presets matching-options
    clusters reviewing exporting golden-records flags
    screening mailing tidying linking loading-back jobs searching stores glossary installing
    match-and-group automated rule-workbench tuning rules rule-editors standardising rule-reference
    from-experian command-line python api store-queries
    architecture store-format automated-method benchmarks
""".split()

_PICTURE_WIDTH = 680
_SHADE_OPACITY = 0.1
# In the text of a Qt document, this character stands where each picture is.
_PICTURE_CHARACTER = "\N{OBJECT REPLACEMENT CHARACTER}"


class ManualWindow(QDialog):
    """This window lists the manual's pages in order, beside the page that is open."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Samewise Help")
        self._files = [MANUAL / f"{name}.md" for name in CONTENTS]
        self._file_names = [path.name for path in self._files]

        self._contents = named(QListWidget(), "Contents")
        self._contents.addItems([_read_title(path) for path in self._files])
        self._contents.setFixedWidth(230)
        self._contents.setWordWrap(True)
        self._contents.currentRowChanged.connect(self._load_page)

        self.browser = named(QTextBrowser(), "Manual")
        self.browser.setOpenLinks(False)
        self.browser.setSearchPaths([str(MANUAL)])
        self.browser.anchorClicked.connect(self._follow_link)

        layout = row(self._contents, self.browser)
        layout.setContentsMargins(12, 12, 12, 12)
        self.setLayout(layout)
        self.resize(1020, 660)

    def show_file(self, name: str) -> None:
        """Bring the window to the front at this file, or at the first page if there is none."""
        index = self._file_names.index(name) if name in self._file_names else 0
        self._contents.setCurrentRow(index)
        self.show()
        self.raise_()
        self.activateWindow()

    def _load_page(self, index: int) -> None:
        self.browser.setMarkdown(self._files[index].read_text(encoding="utf-8"))
        _format_document(self.browser.document(), self.devicePixelRatioF())

    def _follow_link(self, link: QUrl) -> None:
        """Open a web link in the user's browser, and any other link in this window."""
        if link.scheme() in ("http", "https"):
            QDesktopServices.openUrl(link)
            return
        if link.fileName() in self._file_names:
            self.show_file(link.fileName())
        self._scroll_to_heading(link.fragment())

    def _scroll_to_heading(self, anchor: str) -> None:
        document = self.browser.document()
        for block in _blocks_of(document):
            if block.blockFormat().headingLevel() and _anchor_of(block.text()) == anchor:
                top = document.documentLayout().blockBoundingRect(block).top()
                self.browser.verticalScrollBar().setValue(int(top))
                return


def _read_title(path: Path) -> str:
    """Return the main heading of a Markdown file, or the file's name if it has none."""
    heading = re.search(r"^# (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return heading[1] if heading else path.stem


def _anchor_of(heading: str) -> str:
    """Return the name by which a link refers to a heading, such as "saving-a-store"."""
    hyphenated = heading.lower().replace(" ", "-")
    return re.sub(r"[^\w-]", "", hyphenated)


def _blocks_of(document: QTextDocument) -> Iterator[QTextBlock]:
    """Yield the paragraphs, headings and lines of code of a document, in order."""
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def _format_document(document: QTextDocument, pixel_ratio: float) -> None:
    """Add spacing and shading by hand, since Qt applies no style sheet to Markdown."""
    document.setDocumentMargin(20)
    # Within an edit block, Qt lays the document out once rather than after each change.
    cursor = QTextCursor(document)
    cursor.beginEditBlock()
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _format_table(frame)
    for block in _blocks_of(document):
        _format_block(block)
    _resize_pictures(document, pixel_ratio)
    cursor.endEditBlock()


def _format_table(table: QTextTable) -> None:
    """Pad a table's cells and shade every other row."""
    table_format = table.format()
    table_format.setCellPadding(5)
    table_format.setCellSpacing(0)
    table_format.setTopMargin(8)
    table.setFormat(table_format)

    for row_index in range(0, table.rows(), 2):
        for column_index in range(table.columns()):
            cell = table.cellAt(row_index, column_index)
            cell_format = cell.format()
            cell_format.setBackground(tint(colours().muted, _SHADE_OPACITY))
            cell.setFormat(cell_format)


def _format_block(block: QTextBlock) -> None:
    """Put space round a heading, or shade a line of code."""
    block_format = block.blockFormat()
    is_code = block_format.nonBreakableLines()
    if block_format.headingLevel():
        is_first = block.position() == 0
        block_format.setTopMargin(0 if is_first else 18)
        block_format.setBottomMargin(8)
    elif is_code:
        block_format.setBackground(tint(colours().muted, _SHADE_OPACITY))
    QTextCursor(block).setBlockFormat(block_format)


def _resize_pictures(document: QTextDocument, pixel_ratio: float) -> None:
    """Shrink each picture that is too wide. Qt's own scaling would make its text unreadable."""
    cursor = document.find(_PICTURE_CHARACTER)
    while not cursor.isNull():
        picture_format = cursor.charFormat().toImageFormat()
        picture = QImage(str(MANUAL / picture_format.name()))
        if picture.width() > _PICTURE_WIDTH:
            pixels = round(_PICTURE_WIDTH * pixel_ratio)
            smaller = picture.scaledToWidth(pixels, Qt.TransformationMode.SmoothTransformation)
            resource_type = QTextDocument.ResourceType.ImageResource
            document.addResource(resource_type, QUrl(picture_format.name()), smaller)
            picture_format.setWidth(_PICTURE_WIDTH)
            cursor.setCharFormat(picture_format)
        cursor = document.find(_PICTURE_CHARACTER, cursor)
