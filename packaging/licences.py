"""Gather the licences of everything in the frozen program into one text."""

import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_RULE = "=" * 100
_INTRODUCTION = """Samewise includes the software below, each under its own licence.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3. They are separate,
unmodified shared libraries in the PySide6 and shiboken6 folders of this installation, and you may
replace them with your own builds of the same major version. Their source code is at
https://download.qt.io/official_releases/.
"""
_LICENCE_FILE_PREFIXES = ("LICEN", "COPYING", "NOTICE")


def licence_text() -> str:
    """Return the licences of Python, every shipped library, PyInstaller and Qt."""
    python = f"Python {sysconfig.get_python_version()}"
    sections = [_INTRODUCTION, _section(python, "PSF-2.0", _python_licence_files())]

    for distribution in [*shipped_distributions(), metadata.distribution("pyinstaller")]:
        title = f"{distribution.name} {distribution.version}"
        sections.append(_section(title, _licence_names(distribution), _licence_files(distribution)))

    qt_files = sorted(Path(__file__).parent.glob("qt/*"))
    sections.append(_section("Qt", "LGPL-3.0, which builds on GPL-3.0", qt_files))
    return "\n".join(sections)


def shipped_distributions() -> list[metadata.Distribution]:
    """Return all that Samewise depends on, directly or not, leaving out optional extras."""
    found: dict[str, metadata.Distribution] = {}
    waiting = ["samewise"]
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name in found:
            continue
        found[name] = metadata.distribution(name)
        for requirement in map(Requirement, found[name].requires or ()):
            if not requirement.marker or requirement.marker.evaluate({"extra": ""}):
                waiting.append(requirement.name)
    return [found[name] for name in sorted(found) if name != "samewise"]


def _python_licence_files() -> list[Path]:
    # Windows keeps the file at the top of the installation, and other systems in the library.
    folders = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)]
    files = [folder / "LICENSE.txt" for folder in folders]
    return [file for file in files if file.exists()]


def _licence_names(distribution: metadata.Distribution) -> str:
    """Return the licences that a distribution states, in whichever field it states them."""
    fields = distribution.metadata
    names = fields.get_all("License-Expression") or fields.get_all("License")
    if not names:
        classifiers = fields.get_all("Classifier", [])
        names = [text.split(" :: ")[-1] for text in classifiers if text.startswith("License")]
    return ", ".join(names)


def _licence_files(distribution: metadata.Distribution) -> list[Path]:
    files = []
    for file in distribution.files or ():
        is_code = file.suffix in (".py", ".pyc")
        if file.name.upper().startswith(_LICENCE_FILE_PREFIXES) and not is_code:
            files.append(Path(file.locate()))
    return files


def _section(title: str, licence_names: str, files: list[Path]) -> str:
    heading = f"{_RULE}\n{title}\n{licence_names}\n{_RULE}"
    texts = [file.read_text("utf-8", "replace") for file in files]
    return "\n\n".join([heading, *texts])
