"""What the window shows before anything is open."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from samewise.gui.data_menu import SAMPLE, choose_database, choose_files
from samewise.gui.icons import icon
from samewise.gui.preferences import recent_paths
from samewise.gui.session import Session
from samewise.gui.widgets import ElidedLabel, IconLabel, Label, boxed, button, column, empty_out, row, with_role

_WIDTH = 680
_MOST_RECENT_SHOWN = 5


class Welcome(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        open_file = button("Open a file…", partial(choose_files, self, session), "primary", "open")
        buttons = row(
            None,
            open_file,
            button("From a database…", partial(choose_database, self, session), icon_name="database"),
            button("Try the sample", partial(session.open_paths, [SAMPLE]), icon_name="run"),
            None,
        )
        buttons.setContentsMargins(0, 12, 0, 0)
        inside = column(
            row(None, IconLabel(icon("drop", "accent"), 44), None),
            _centred("Drop your contact files here", "heading"),
            _centred("CSV, Excel, Parquet or JSON Lines, one file or several", "muted"),
            buttons,
            gap=8,
        )
        inside.setContentsMargins(24, 36, 24, 36)
        drop_zone = with_role(QFrame(), "drop")
        drop_zone.setLayout(inside)
        self._recent = column(gap=2)
        purpose = "Find the duplicate people, households, addresses and businesses. Your data stays on this computer."
        titles = column(_centred("Welcome to Samewise", "title"), _centred(purpose, "muted"), gap=6)
        middle = boxed(column(None, titles, drop_zone, self._recent, None, gap=22))
        middle.setFixedWidth(_WIDTH)
        self.setLayout(row(None, middle, None))
        self.setFocusProxy(open_file)

    def showEvent(self, event: QShowEvent) -> None:
        empty_out(self._recent)
        if paths := recent_paths()[:_MOST_RECENT_SHOWN]:
            self._recent.addWidget(Label("Recent work", "heading"))
        for path in paths:
            kind = "open" if path.is_dir() else "database" if path.suffix == ".samewise" else "file"
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, _WIDTH // 2)
            line = row(button(name, partial(self._session.open_paths, [path]), "link", kind))
            line.addWidget(ElidedLabel(str(path.parent), "muted"), 1)
            self._recent.addLayout(line)


def _centred(text: str, role: str) -> Label:
    label = Label(text, role, wrap=True)
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return label
