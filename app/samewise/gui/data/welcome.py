"""What the window shows before anything is open."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from samewise.gui.data.inputs import SAMPLE
from samewise.gui.data.opening import choose_database, choose_files
from samewise.gui.state.preferences import recent_paths
from samewise.gui.state.session import Session
from samewise.gui.widgets.basic import (
    ElidedLabel,
    IconLabel,
    Label,
    boxed,
    button,
    column,
    empty_out,
    row,
    with_role,
)
from samewise.gui.widgets.icons import icon
from samewise.io.formats.registry import format_names

_WIDTH = 680
_MAX_RECENT_PATHS = 5
_PURPOSE = (
    "Find the duplicate people, households, addresses and businesses. "
    "Your data stays on this computer."
)


class Welcome(QWidget):
    """Invites the user to drop or open a file, and lists their recent work."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._open_button = button(
            "Open a file…", partial(choose_files, self, session), "primary", "open"
        )
        self._recent = column(gap=2)

        title = _centred_label("Welcome to Samewise", "title")
        titles = column(title, _centred_label(_PURPOSE, "muted"), gap=6)
        middle = boxed(column(None, titles, self._build_drop_zone(), self._recent, None, gap=22))
        middle.setFixedWidth(_WIDTH)
        self.setLayout(row(None, middle, None))
        self.setFocusProxy(self._open_button)

    def _build_drop_zone(self) -> QFrame:
        open_database = partial(choose_database, self, self._session)
        open_sample = partial(self._session.open_paths, [SAMPLE])
        buttons = row(
            None,
            self._open_button,
            button("From a database…", open_database, icon_name="database"),
            button("Try the sample", open_sample, icon_name="run"),
            None,
        )
        buttons.setContentsMargins(0, 12, 0, 0)

        layout = column(
            row(None, IconLabel(icon("drop", "accent"), 44), None),
            _centred_label("Drop your contact files here", "heading"),
            _centred_label(f"{format_names()}, one file or several", "muted"),
            buttons,
            gap=8,
        )
        layout.setContentsMargins(24, 36, 24, 36)
        drop_zone = with_role(QFrame(), "drop")
        drop_zone.setLayout(layout)
        return drop_zone

    def showEvent(self, event: QShowEvent) -> None:
        """List the recent work afresh each time that the welcome is shown."""
        empty_out(self._recent)
        paths = recent_paths()[:_MAX_RECENT_PATHS]
        if paths:
            self._recent.addWidget(Label("Recent work", "heading"))
        for path in paths:
            self._recent.addLayout(self._recent_row(path))

    def _recent_row(self, path: Path) -> QLayout:
        """Return a link that opens the path, with the name of its folder beside it."""
        name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, _WIDTH // 2)
        link = button(name, partial(self._session.open_paths, [path]), "link", _icon_name(path))
        layout = row(link)
        layout.addWidget(ElidedLabel(str(path.parent), "muted"), stretch=1)
        return layout


def _icon_name(path: Path) -> str:
    if path.is_dir():
        return "open"
    if path.suffix == ".samewise":
        return "database"
    return "file"


def _centred_label(text: str, role: str) -> Label:
    label = Label(text, role, wrap=True)
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return label
