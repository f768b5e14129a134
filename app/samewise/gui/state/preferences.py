"""The settings that the window remembers between runs. They never hold record values."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QSettings

from samewise.core.home import home

_MAX_RECENT_PATHS = 8


def preferences() -> QSettings:
    """Return the window's settings, which are kept in a file in the user's Samewise folder."""
    return QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)


def chosen_theme() -> str:
    """Return the user's theme, as a key of `theme.THEMES`."""
    return str(preferences().value("theme", "system"))


def recent_paths() -> list[Path]:
    """Return the recently opened files, stores and workspaces that still exist, newest first."""
    lines = str(preferences().value("recent", "")).splitlines()
    paths = [Path(line) for line in lines]
    return [path for path in paths if path.exists()]


def remember_recent(path: Path) -> None:
    """Put a path at the top of the list of recent paths."""
    # A dictionary drops repeats and keeps the order.
    paths = list(dict.fromkeys([path.absolute(), *recent_paths()]))
    lines = [str(recent) for recent in paths[:_MAX_RECENT_PATHS]]
    preferences().setValue("recent", "\n".join(lines))


def forget_recent() -> None:
    """Empty the list of recent paths."""
    preferences().remove("recent")
