"""Light and dark looks: named colours, the palette and the style sheet.

A widget asks for a look by its "role" property (`widgets.with_role`), and a painter by `colours()`, read as it paints.
"""

from __future__ import annotations

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from samewise.shipped import RESOURCES

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}


@dataclass(frozen=True)
class Colours:
    """Each `_soft` colour is a background on which its namesake and `text` can be read. `levels` go from 0 to 4."""

    window: str
    surface: str
    hover: str
    border: str
    outline: str
    text: str
    muted: str
    faint: str
    accent: str
    accent_soft: str
    primary: str
    primary_hover: str
    rail: str
    success: str
    success_soft: str
    warning: str
    warning_soft: str
    error: str
    error_soft: str
    different: str
    different_soft: str
    levels: tuple[str, str, str, str, str]


LIGHT = Colours(
    window="#f3f5f9", surface="#ffffff", hover="#edf0f6", border="#dde2ea", outline="#c2cad7",
    text="#1b2433", muted="#5a6577", faint="#98a2b3",
    accent="#2556c7", accent_soft="#e2ebfd", primary="#2f62d9", primary_hover="#2451bb", rail="#18233a",
    success="#17703f", success_soft="#e0f4e8", warning="#8a5600", warning_soft="#fdf2d7",
    error="#b42323", error_soft="#fde7e7", different="#9a4a00", different_soft="#ffefd2",
    levels=("#17703f", "#0b6a94", "#8a5a00", "#a8326e", "#5a6577"),
)  # fmt: skip
DARK = Colours(
    window="#14181f", surface="#1d232d", hover="#28303d", border="#2f3846", outline="#475264",
    text="#e5e9f0", muted="#a0abbc", faint="#687386",
    accent="#86acff", accent_soft="#25375c", primary="#3868db", primary_hover="#4877e6", rail="#0d1016",
    success="#66d195", success_soft="#183526", warning="#efbf5c", warning_soft="#3a2f16",
    error="#ff9090", error_soft="#422022", different="#ffc477", different_soft="#40321b",
    levels=("#66d195", "#62c3ef", "#efbf5c", "#f592c3", "#a0abbc"),
)  # fmt: skip


def colours() -> Colours:
    return DARK if QGuiApplication.palette().window().color().lightnessF() < 0.5 else LIGHT


def tint(colour: str, opacity: float) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def apply_theme(theme: str) -> None:
    """Give the whole application one of `THEMES`."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    system_is_dark = application.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if theme == "dark" or (theme != "light" and system_is_dark) else LIGHT
    template = Template((RESOURCES / "window.qss").read_text(encoding="utf-8"))
    points = application.font().pointSizeF()
    sizes = {"title_size": f"{points * 1.6:.1f}pt", "heading_size": f"{points * 1.12:.1f}pt"}
    sheet = template.substitute(asdict(chosen), icons=(RESOURCES / "icons").as_posix(), **sizes)
    if sheet != application.styleSheet():
        if not application.styleSheet():
            application.setStyle("Fusion")
        application.setPalette(_palette(chosen))
        application.setStyleSheet(sheet)


def _palette(chosen: Colours) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.surface), QColor(chosen.window))
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)
    for colour, roles in (
        (chosen.text, texts),
        (chosen.surface, (role.Base, role.ToolTipBase)),
        (chosen.window, (role.AlternateBase,)),
        (chosen.accent_soft, (role.Highlight,)),
        (chosen.accent, (role.Link, role.LinkVisited, role.Accent)),
        (chosen.faint, (role.PlaceholderText,)),
    ):
        for one in roles:
            palette.setColor(one, QColor(colour))
    for one in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, one, QColor(chosen.faint))
    return palette
