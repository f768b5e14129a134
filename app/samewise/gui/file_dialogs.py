"""The system's dialogs for choosing files, which start in the folder last used."""

from __future__ import annotations

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from samewise.gui.preferences import preferences


def ask_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    """`kinds` is a Qt filter, such as "Stores (*.samewise)"."""
    return _chosen(QFileDialog.getOpenFileName(parent, title, str(_folder()), kinds)[0])


def ask_open_many(parent: QWidget, title: str, kinds: str) -> list[Path]:
    return [
        path
        for name in QFileDialog.getOpenFileNames(parent, title, str(_folder()), kinds)[0]
        if (path := _chosen(name))
    ]


def ask_save(parent: QWidget, title: str, suggested_name: str, kinds: str) -> Path | None:
    return _chosen(QFileDialog.getSaveFileName(parent, title, str(_folder() / suggested_name), kinds)[0])


def ask_folder(parent: QWidget, title: str) -> Path | None:
    return _chosen(QFileDialog.getExistingDirectory(parent, title, str(_folder())))


def _folder() -> Path:
    return Path(str(preferences().value("folder", str(Path.home()))))


def _chosen(name: str) -> Path | None:
    if not name:
        return None
    preferences().setValue("folder", str(Path(name).parent))
    return Path(name)
