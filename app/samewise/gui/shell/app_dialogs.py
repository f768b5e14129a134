"""The Preferences dialog and the About dialog."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from importlib import metadata

from PySide6.QtWidgets import QFormLayout, QWidget

from samewise import __version__
from samewise.gui.state.preferences import chosen_theme, preferences
from samewise.gui.widgets.basic import Choice, IconLabel, Label, column, row
from samewise.gui.widgets.icons import app_icon
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.tables import LazyModel, TableView
from samewise.gui.widgets.theme import THEMES, apply_theme

_PURPOSE = "Finds duplicate people, households, addresses and businesses, and keeps them resolved."
_CREDITS = "It is built on these libraries. Qt is used under the LGPL, and can be replaced."


class PreferencesDialog(Dialog):
    """This dialog sets the theme, and whatever other parts of the window add to it."""

    def __init__(
        self, parent: QWidget, more_rows: Iterable[Callable[[QFormLayout], object]]
    ) -> None:
        """Build the form. Each function in `more_rows` adds its own rows to it."""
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
    """This dialog gives the version of Samewise, and its libraries with their licences."""

    def __init__(self, parent: QWidget) -> None:
        name = column(Label("Samewise", "title"), Label(f"Version {__version__}", "muted"), gap=2)
        model = LazyModel.of_rows(("Library", "Version", "Licence"), _installed_libraries())
        libraries = TableView("Libraries", model)
        libraries.fit_columns()
        super().__init__(
            parent,
            "About Samewise",
            row(IconLabel(app_icon(), 56), name, None, gap=14),
            Label(_PURPOSE, wrap=True),
            Label(_CREDITS, "muted", wrap=True),
            libraries,
        )
        self.resize(620, 520)


def _installed_libraries() -> list[tuple[str, str, str]]:
    """Return the name, version and licence of each installed library that Samewise requires."""
    libraries = []
    for requirement in metadata.requires("samewise") or ():
        is_optional = "extra ==" in requirement
        if is_optional:
            continue
        # A requirement is a name and then its conditions, as in "numpy>=2".
        name = re.split(r"[^\w.-]", requirement)[0]
        distributions = list(metadata.distributions(name=name))
        if distributions:
            package = distributions[0].metadata
            libraries.append((package["Name"], package["Version"], _licence_name(package)))
    return libraries


def _licence_name(package: metadata.PackageMetadata) -> str:
    """Return the name of a package's licence, or "" if the package gives none."""
    candidates = [*package.get_all("License-Expression", []), *package.get_all("License", [])]
    for classifier in package.get_all("Classifier", []):
        if classifier.startswith("License"):
            candidates.append(classifier.split(" :: ")[-1])

    for candidate in candidates:
        # Some packages give the whole text of the licence in place of its name.
        if "\n" not in candidate:
            return candidate
    return ""
