"""What the window remembers between runs, in a file in the user's folder. It never holds record values."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtCore import QSettings

from samewise.home import home

MOST_RECENT = 8


def preferences() -> QSettings:
    return QSettings(str(home() / "window.ini"), QSettings.Format.IniFormat)


def chosen_theme() -> str:
    return str(preferences().value("theme", "system"))


def recent_paths() -> list[Path]:
    """The files, stores and workspaces last opened that are still there, newest first."""
    return [path for path in map(Path, str(preferences().value("recent", "")).splitlines()) if path.exists()]


def remember_recent(path: Path) -> None:
    paths = dict.fromkeys([path.absolute(), *recent_paths()])
    preferences().setValue("recent", "\n".join(map(str, list(paths)[:MOST_RECENT])))


def forget_recent() -> None:
    preferences().remove("recent")
