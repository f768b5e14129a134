"""The light and dark themes: their named colours, the Qt palette and the style sheet.

A widget gets its look from its "role" property, which `widgets.with_role` sets. Code that paints
calls `colours()` each time it paints, so that it follows a change of theme.
"""

from __future__ import annotations

from dataclasses import asdict, dataclass
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication

from samewise.core.shipped import RESOURCES

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}

# Titles and headings are this many times the size of ordinary text.
_TITLE_SCALE = 1.6
_HEADING_SCALE = 1.12
_TEXT_ROLES = (
    QPalette.ColorRole.WindowText,
    QPalette.ColorRole.Text,
    QPalette.ColorRole.ButtonText,
    QPalette.ColorRole.ToolTipText,
    QPalette.ColorRole.HighlightedText,
)


@dataclass(frozen=True)
class Colours:
    """These are the named colours of one theme.

    Each `_soft` colour is a background on which both `text` and the colour of the same name can
    be read. `levels` has a colour for each match level, strictest first, and then for "Unique".
    """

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
    window="#f3f5f9",
    surface="#ffffff",
    hover="#edf0f6",
    border="#dde2ea",
    outline="#c2cad7",
    text="#1b2433",
    muted="#5a6577",
    faint="#98a2b3",
    accent="#2556c7",
    accent_soft="#e2ebfd",
    primary="#2f62d9",
    primary_hover="#2451bb",
    rail="#18233a",
    success="#17703f",
    success_soft="#e0f4e8",
    warning="#8a5600",
    warning_soft="#fdf2d7",
    error="#b42323",
    error_soft="#fde7e7",
    different="#9a4a00",
    different_soft="#ffefd2",
    levels=("#17703f", "#0b6a94", "#8a5a00", "#a8326e", "#5a6577"),
)
DARK = Colours(
    window="#14181f",
    surface="#1d232d",
    hover="#28303d",
    border="#2f3846",
    outline="#475264",
    text="#e5e9f0",
    muted="#a0abbc",
    faint="#687386",
    accent="#86acff",
    accent_soft="#25375c",
    primary="#3868db",
    primary_hover="#4877e6",
    rail="#0d1016",
    success="#66d195",
    success_soft="#183526",
    warning="#efbf5c",
    warning_soft="#3a2f16",
    error="#ff9090",
    error_soft="#422022",
    different="#ffc477",
    different_soft="#40321b",
    levels=("#66d195", "#62c3ef", "#efbf5c", "#f592c3", "#a0abbc"),
)


def colours() -> Colours:
    """Return the colours of the theme that is in use."""
    background = QGuiApplication.palette().window().color()
    return DARK if background.lightnessF() < 0.5 else LIGHT


def tint(colour: str, opacity: float) -> QColor:
    """Return a colour with an opacity from 0, which is invisible, to 1, which is solid."""
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


def apply_theme(theme: str) -> None:
    """Give the whole application one of `THEMES`."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    theme_colours = _colours_for(theme)
    style_sheet = _style_sheet(theme_colours, application.font().pointSizeF())
    if style_sheet == application.styleSheet():
        return

    is_first_theme = not application.styleSheet()
    if is_first_theme:
        application.setStyle("Fusion")
    application.setPalette(_palette(theme_colours))
    application.setStyleSheet(style_sheet)


def _colours_for(theme: str) -> Colours:
    """Return the colours of the light or dark theme, or else those that match the system's."""
    if theme == "light":
        return LIGHT
    if theme == "dark":
        return DARK
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if system_is_dark else LIGHT


def _style_sheet(theme_colours: Colours, font_points: float) -> str:
    """Return resources/window.qss with its colours, icon folder and font sizes filled in."""
    template = Template((RESOURCES / "window.qss").read_text(encoding="utf-8"))
    return template.substitute(
        asdict(theme_colours),
        icons=(RESOURCES / "icons").as_posix(),
        title_size=f"{font_points * _TITLE_SCALE:.1f}pt",
        heading_size=f"{font_points * _HEADING_SCALE:.1f}pt",
    )


def _palette(theme_colours: Colours) -> QPalette:
    """Return the Qt palette, which colours whatever the style sheet does not."""
    palette = QPalette(QColor(theme_colours.surface), QColor(theme_colours.window))
    for role in _TEXT_ROLES:
        palette.setColor(role, QColor(theme_colours.text))
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(theme_colours.faint))

    other_colours = {
        QPalette.ColorRole.Base: theme_colours.surface,
        QPalette.ColorRole.ToolTipBase: theme_colours.surface,
        QPalette.ColorRole.AlternateBase: theme_colours.window,
        QPalette.ColorRole.Highlight: theme_colours.accent_soft,
        QPalette.ColorRole.Link: theme_colours.accent,
        QPalette.ColorRole.LinkVisited: theme_colours.accent,
        QPalette.ColorRole.Accent: theme_colours.accent,
        QPalette.ColorRole.PlaceholderText: theme_colours.faint,
    }
    for role, colour in other_colours.items():
        palette.setColor(role, QColor(colour))
    return palette
