"""Preferences and About."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from importlib import metadata

from PySide6.QtWidgets import QFormLayout, QWidget

from samewise import __version__
from samewise.gui.icons import app_icon
from samewise.gui.messages import Dialog
from samewise.gui.preferences import chosen_theme, preferences
from samewise.gui.tables import LazyModel, TableView
from samewise.gui.theme import THEMES, apply_theme
from samewise.gui.widgets import Choice, IconLabel, Label, column, row


class PreferencesDialog(Dialog):
    def __init__(self, parent: QWidget, more_rows: Iterable[Callable[[QFormLayout], object]]) -> None:
        self._theme = Choice("Theme", THEMES.items())
        self._theme.set_value(chosen_theme())
        self._theme.activated.connect(self._change_theme)
        form = QFormLayout()
        form.addRow("&Theme", self._theme)
        for add_rows in more_rows:
            add_rows(form)
        super().__init__(parent, "Preferences", form)

    def _change_theme(self) -> None:
        preferences().setValue("theme", self._theme.value())
        apply_theme(chosen_theme())


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        name = column(Label("Samewise", "title"), Label(f"Version {__version__}", "muted"), gap=2)
        libraries = TableView("Libraries", LazyModel.of_rows(("Library", "Version", "Licence"), list(_libraries())))
        libraries.fit_columns()
        super().__init__(
            parent,
            "About Samewise",
            row(IconLabel(app_icon(), 56), name, None, gap=14),
            Label("Finds duplicate people, households, addresses and businesses, and keeps them resolved.", wrap=True),
            Label(
                "It is built on these libraries. Qt is used under the LGPL, and can be replaced.", "muted", wrap=True
            ),
            libraries,
        )
        self.resize(620, 520)


def _name_in(requirement: str) -> str:
    return re.split(r"[^\w.-]", requirement)[0]


def _libraries() -> Iterator[tuple[str, str, str]]:
    for requirement in metadata.requires("samewise") or ():
        if "extra ==" not in requirement and (found := list(metadata.distributions(name=_name_in(requirement)))):
            about = found[0].metadata
            classed = (one.split(" :: ")[-1] for one in about.get_all("Classifier", []) if one.startswith("License"))
            stated = [*about.get_all("License-Expression", []), *about.get_all("License", []), *classed]
            yield about["Name"], about["Version"], next((one for one in stated if "\n" not in one), "")
