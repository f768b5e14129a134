"""The system's dialogs for choosing files, which start in the folder that was last used.

In each function, `kinds` is a Qt name filter, such as "Stores (*.samewise)".
"""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from samewise.gui.state.preferences import preferences


def ask_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    """Ask for a file to open, and return None if the user cancels."""
    name, _filter = QFileDialog.getOpenFileName(parent, title, str(_last_folder()), kinds)
    return _accept_answer(name)


def ask_open_many(parent: QWidget, title: str, kinds: str) -> list[Path]:
    """Ask for files to open, and return an empty list if the user cancels."""
    names, _filter = QFileDialog.getOpenFileNames(parent, title, str(_last_folder()), kinds)
    paths = [Path(name) for name in names if name]
    if paths:
        _remember_folder_of(paths[-1])
    return paths


def ask_save(parent: QWidget, title: str, suggested_name: str, kinds: str) -> Path | None:
    """Ask where to save a file, and return None if the user cancels."""
    suggested_path = _last_folder() / suggested_name
    name, _filter = QFileDialog.getSaveFileName(parent, title, str(suggested_path), kinds)
    return _accept_answer(name)


def ask_folder(parent: QWidget, title: str) -> Path | None:
    """Ask for a folder, and return None if the user cancels."""
    name = QFileDialog.getExistingDirectory(parent, title, str(_last_folder()))
    return _accept_answer(name)


def _accept_answer(name: str) -> Path | None:
    """Return a dialog's answer as a path and remember its folder, or return None if it is blank."""
    if not name:
        return None
    path = Path(name)
    _remember_folder_of(path)
    return path


def _last_folder() -> Path:
    folder = preferences().value("folder", str(Path.home()))
    return Path(str(folder))


def _remember_folder_of(path: Path) -> None:
    preferences().setValue("folder", str(path.parent))
