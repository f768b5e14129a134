"""The small widgets and layout helpers that every page is made of.

All text that is given to them is drawn as plain text.
"""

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

from samewise.gui.widgets.icons import icon

Widget = TypeVar("Widget", bound=QWidget)
Tone: TypeAlias = Literal["info", "success", "warning", "error"]
# A part is one item in a row or a column. None stands for a space that stretches.
Part: TypeAlias = QWidget | QLayout | None

_DEFAULT_GAP = 10
_MAX_TOOLTIP_CHARACTERS = 1000
_ICON_COLOUR_BY_BUTTON_ROLE = {"primary": "white", "link": "accent", "danger": "error"}


def with_role(widget: Widget, role: str) -> Widget:
    """Give a widget one of the looks in resources/window.qss, and return it."""
    previous_role = widget.property("role")
    widget.setProperty("role", role)
    if previous_role not in (None, role):
        # Qt does not apply the style sheet again when a property changes, unless it is made to.
        widget.style().unpolish(widget)
        widget.style().polish(widget)
    return widget


def named(widget: Widget, name: str) -> Widget:
    """Give a widget the name by which screen readers and tests know it, and return it."""
    widget.setAccessibleName(name)
    return widget


def selectable(label: Label) -> Label:
    """Let the user select and copy a label's text, and return the label."""
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label


def plain_tip(text: str) -> str:
    """Return text escaped for a tooltip, where Qt would otherwise treat markup in it as HTML."""
    if not text:
        return ""
    escaped = html.escape(text[:_MAX_TOOLTIP_CHARACTERS])
    return f'<p style="white-space: pre-wrap">{escaped}</p>'


def plain_caption(text: str) -> str:
    """Return text escaped for a button, tab or menu, where "&" would otherwise mark a shortcut."""
    return text.replace("&", "&&")


def row(*parts: Part, gap: int = _DEFAULT_GAP) -> QHBoxLayout:
    """Return a layout with the parts side by side. None adds a space that stretches."""
    layout = QHBoxLayout()
    _fill_layout(layout, parts, gap)
    return layout


def column(*parts: Part, gap: int = _DEFAULT_GAP) -> QVBoxLayout:
    """Return a layout with the parts one above another. None adds a space that stretches."""
    layout = QVBoxLayout()
    _fill_layout(layout, parts, gap)
    return layout


def _fill_layout(layout: QBoxLayout, parts: Iterable[Part], gap: int) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def boxed(layout: QLayout) -> QWidget:
    """Return a plain widget that holds a layout, for places that take only widgets."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    """Return a scroll area that holds a layout."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(boxed(layout))
    return area


def empty_out(layout: QLayout) -> None:
    """Delete all that a layout holds, including the contents of the layouts within it."""
    while item := layout.takeAt(0):
        widget = item.widget()
        inner_layout = item.layout()
        if widget:
            widget.hide()
            widget.deleteLater()
        elif inner_layout:
            empty_out(inner_layout)


def button(
    text: str, clicked: Callable[[], object], role: str = "", icon_name: str = ""
) -> QPushButton:
    """Return a button that calls `clicked`.

    The role may be "link", "danger" or "primary". A view should have only one primary button.
    """
    push_button = with_role(QPushButton(plain_caption(text)), role)
    if icon_name:
        icon_colour = _ICON_COLOUR_BY_BUTTON_ROLE.get(role, "muted")
        push_button.setIcon(icon(icon_name, icon_colour))
    push_button.setAutoDefault(False)
    # The lambda keeps Qt from passing its `checked` argument to the callback.
    push_button.clicked.connect(lambda: clicked())
    return push_button


class Choice(QComboBox):
    """This drop-down list has a Python value behind each caption.

    Connect to `activated`, which is emitted only when the user makes a choice.
    """

    def __init__(self, name: str, options: Iterable[tuple[object, str]] = ()) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMaxVisibleItems(20)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.set_options(options)

    def set_options(self, options: Iterable[tuple[object, str]]) -> None:
        """Replace the options. Each is a pair of a value and its caption."""
        self._options = list(options)
        self.clear()
        self.addItems([caption for _value, caption in self._options])

    def value(self) -> object:
        """Return the value of the chosen option, or None if no option is chosen."""
        if self.currentIndex() < 0:
            return None
        value, _caption = self._options[self.currentIndex()]
        return value

    def set_value(self, wanted: object) -> None:
        """Choose the option that has this value, or choose nothing if there is none."""
        for index, (value, _caption) in enumerate(self._options):
            if value == wanted:
                self.setCurrentIndex(index)
                return
        self.setCurrentIndex(-1)

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Ignore the mouse wheel, so that scrolling past the list does not change the choice."""
        event.ignore()


class Label(QLabel):
    """This label shows plain text. Use it in place of QLabel, which guesses whether text is HTML.

    The role may be "title", "heading", "muted" or "error".
    """

    def __init__(self, text: str = "", role: str = "", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setWordWrap(wrap)
        with_role(self, role)


class ElidedLabel(Label):
    """This label has one line, which ends in "…" rather than make the window wider."""

    def minimumSizeHint(self) -> QSize:
        """Ask for the height of a line, but for no width."""
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw as much of the text as fits."""
        area = self.contentsRect()
        line = " ".join(self.text().split())
        elided = self.fontMetrics().elidedText(line, Qt.TextElideMode.ElideRight, area.width())
        with QPainter(self) as painter:
            painter.drawText(area, self.alignment(), elided)


class IconLabel(QWidget):
    """This shows the icon `picture` in a square whose `side` is given in pixels."""

    def __init__(self, picture: QIcon, side: int) -> None:
        super().__init__()
        self.picture = picture
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the icon afresh, so that it follows the theme."""
        with QPainter(self) as painter:
            self.picture.paint(painter, self.rect())


class PageHeader(QWidget):
    """A header has a title over a subtitle, with the page's main controls on the right."""

    def __init__(self, title: str, subtitle: str = "", *controls: QWidget) -> None:
        super().__init__()
        self.title = ElidedLabel(title, "title")
        self.subtitle = ElidedLabel(subtitle, "muted")
        self.controls = row(*controls, gap=8)

        layout = row(column(self.title, self.subtitle, gap=2), self.controls)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)


class Card(QFrame):
    """A card is a raised panel with an optional heading. More can be added to its `body`."""

    def __init__(self, title: str = "", *parts: Part) -> None:
        super().__init__()
        with_role(self, "card")
        self.body = column(*parts, gap=8)
        if title:
            self.body.insertWidget(0, Label(title, "heading"))
        self.body.setContentsMargins(14, 12, 14, 12)
        self.setLayout(self.body)


class EmptyState(QWidget):
    """This stands where there is nothing to show yet, and says what to do next."""

    def __init__(self, icon_name: str, title: str, advice: str, *buttons: QPushButton) -> None:
        super().__init__()
        self.title = Label(title, "heading", wrap=True)
        self.title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.advice = Label(advice, "muted", wrap=True)
        self.advice.setAlignment(Qt.AlignmentFlag.AlignCenter)

        centred_icon = row(None, IconLabel(icon(icon_name, "faint"), 44), None)
        centred_buttons = row(None, *buttons, None)
        layout = column(None, centred_icon, self.title, self.advice, centred_buttons, None)
        layout.setContentsMargins(24, 12, 24, 12)
        self.setLayout(layout)


class Notice(QFrame):
    """A notice is a banner with an icon for its tone. It is hidden while it has no text."""

    def __init__(self, text: str = "", tone: Tone = "info", *buttons: QPushButton) -> None:
        super().__init__()
        self._icon_label = IconLabel(QIcon(), 18)
        self.label = selectable(Label(wrap=True))

        layout = row(self._icon_label, self.label, *buttons, gap=8)
        layout.setContentsMargins(10, 6, 10, 6)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.say(text, tone)

    def say(self, text: str, tone: Tone | None = None) -> None:
        """Show this text, or hide the banner if it is blank. With no `tone`, keep the last one."""
        self.label.setText(text)
        if tone:
            icon_colour = "accent" if tone == "info" else tone
            self._icon_label.picture = icon(tone, icon_colour)
            with_role(self, f"notice-{tone}")

        if not text:
            self.hide()
        elif self.parentWidget():
            # Without a parent, the banner would open as a window of its own.
            self.show()
