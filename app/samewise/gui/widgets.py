"""The small widgets that every page is made of. All text given to them is drawn as plain text."""

from __future__ import annotations

import html
from collections.abc import Callable, Iterable
from typing import Literal, TypeAlias, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from samewise.gui.icons import icon

Widget = TypeVar("Widget", bound=QWidget)
Box = TypeVar("Box", bound=QBoxLayout)
Tone: TypeAlias = Literal["info", "success", "warning", "error"]
Part: TypeAlias = QWidget | QLayout | None
GAP = 10
LONGEST_TIP = 1000


def with_role(widget: Widget, role: str) -> Widget:
    """Give a widget one of the looks in resources/window.qss."""
    earlier = widget.property("role")
    widget.setProperty("role", role)
    if earlier not in (None, role):
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    return widget


def named(widget: Widget, name: str) -> Widget:
    """Give a widget the name by which screen readers, and tests, know it."""
    widget.setAccessibleName(name)
    return widget


def selectable(label: Label) -> Label:
    """Let the user copy its text."""
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def plain_tip(text: str) -> str:
    """For `setToolTip` and ToolTipRole, which would otherwise take markup in a record for their own."""
    return f'<p style="white-space: pre-wrap">{html.escape(text[:LONGEST_TIP])}</p>' if text else ""


def plain_caption(text: str) -> str:
    """For buttons, tabs and menus, which would otherwise take "&" for a shortcut."""
    return text.replace("&", "&&")


def row(*parts: Part, gap: int = GAP) -> QHBoxLayout:
    """Side by side. None is a gap that stretches."""
    return _filled(QHBoxLayout(), parts, gap)


def column(*parts: Part, gap: int = GAP) -> QVBoxLayout:
    """One above another. None is a gap that stretches."""
    return _filled(QVBoxLayout(), parts, gap)


def _filled(box: Box, parts: Iterable[Part], gap: int) -> Box:
    box.setContentsMargins(0, 0, 0, 0)
    box.setSpacing(gap)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)
    return box


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(boxed(layout))
    return area


def empty_out(layout: QLayout) -> None:
    """Delete all that a layout holds."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty_out(inner)


def button(text: str, clicked: Callable[[], object], role: str = "", icon_name: str = "") -> QPushButton:
    """Roles: "primary" (one to a view), "link" and "danger"."""
    made = with_role(QPushButton(plain_caption(text)), role)
    if icon_name:
        made.setIcon(icon(icon_name, {"primary": "white", "link": "accent", "danger": "error"}.get(role, "muted")))
    made.setAutoDefault(False)
    made.clicked.connect(lambda: clicked())
    return made


class Choice(QComboBox):
    """A drop-down list of Python values. Connect to `activated`, which only the user sets off."""

    def __init__(self, name: str, options: Iterable[tuple[object, str]] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMaxVisibleItems(20)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.set_options(options)

    def set_options(self, options: Iterable[tuple[object, str]]) -> None:
        """Each is a value and its caption."""
        self._options = list(options)
        self.clear()
        self.addItems([caption for _, caption in self._options])

    def value(self) -> object:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None

    def set_value(self, wanted: object) -> None:
        self.setCurrentIndex(next((place for place, (value, _) in enumerate(self._options) if value == wanted), -1))

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past it changes nothing."""
        event.ignore()


class Label(QLabel):
    """Use it in place of QLabel, which guesses at markup. Roles: "title", "heading", "muted" and "error"."""

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        with_role(self, role)


class ElidedLabel(Label):
    """One line that ends in "…" rather than widen the window."""

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        area = self.contentsRect()
        text = self.fontMetrics().elidedText(" ".join(self.text().split()), Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), text)


class IconLabel(QWidget):
    def __init__(self, picture: QIcon, side: int) -> None:
        super().__init__()
        self.picture = picture
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.picture.paint(painter, self.rect())


class PageHeader(QWidget):
    """A title over one line of `subtitle`, with the page's main controls on the right."""

    def __init__(self, title: str, subtitle: str = "", *controls: QWidget) -> None:
        super().__init__()
        self.title, self.subtitle = ElidedLabel(title, "title"), ElidedLabel(subtitle, "muted")
        self.controls = row(*controls, gap=8)
        layout = row(column(self.title, self.subtitle, gap=2), self.controls)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)


class Card(QFrame):
    """A raised panel with an optional heading. More can be added to its `body`."""

    def __init__(self, title: str = "", *parts: Part) -> None:
        super().__init__()
        with_role(self, "card")
        self.body = column(*([Label(title, "heading")] if title else []), *parts, gap=8)
        self.body.setContentsMargins(14, 12, 14, 12)
        self.setLayout(self.body)


class EmptyState(QWidget):
    """Stands where there is nothing to show yet, and says what to do next."""

    def __init__(self, icon_name: str, title: str, advice: str, *buttons: QPushButton) -> None:
        super().__init__()
        self.title, self.advice = Label(title, "heading", wrap=True), Label(advice, "muted", wrap=True)
        for label in (self.title, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        picture = row(None, IconLabel(icon(icon_name, "faint"), 44), None)
        layout = column(None, picture, self.title, self.advice, row(None, *buttons, None), None)
        layout.setContentsMargins(24, 12, 24, 12)
        self.setLayout(layout)


class Notice(QFrame):
    """A banner, with an icon for its tone. It is hidden while it has nothing to say."""

    def __init__(self, text: str = "", tone: Tone = "info", *buttons: QPushButton) -> None:
        super().__init__()
        self._picture, self.label = IconLabel(QIcon(), 18), Label(wrap=True)
        selectable(self.label)
        layout = row(self._picture, self.label, *buttons, gap=8)
        layout.setContentsMargins(10, 6, 10, 6)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.say(text, tone)

    def say(self, text: str, tone: Tone | None = None) -> None:
        self.label.setText(text)
        if tone:
            self._picture.picture = icon(tone, "accent" if tone == "info" else tone)
            with_role(self, f"notice-{tone}")
        if not text or self.parentWidget():
            self.setVisible(bool(text))
