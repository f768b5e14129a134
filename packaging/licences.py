"""The licences of everything that the frozen program holds, as one text."""

import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

RULE = "=" * 100
INTRODUCTION = """Samewise includes the software below, each under its own licence.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3. They are separate, unmodified shared
libraries in the PySide6 and shiboken6 folders of this installation, and you may replace them with your own builds of
the same major version. Their source code is at https://download.qt.io/official_releases/.
"""
_NAMES = ("LICEN", "COPYING", "NOTICE")


def shipped_distributions():
    found, waiting = {}, ["samewise"]
    while waiting:
        if (name := canonicalize_name(waiting.pop())) not in found:
            found[name] = metadata.distribution(name)
            needs = map(Requirement, found[name].requires or ())
            waiting += [
                need.name
                for need in needs
                if not need.marker or need.marker.evaluate({"extra": ""})
            ]
    return [found[name] for name in sorted(found) if name != "samewise"]


def licence_text():
    sections = [INTRODUCTION]
    python = [
        Path(sysconfig.get_path("stdlib")) / "LICENSE.txt",
        Path(sys.base_prefix) / "LICENSE.txt",
    ]
    sections.append(
        _section(f"Python {sysconfig.get_python_version()}", "PSF-2.0", filter(Path.exists, python))
    )
    for distribution in [*shipped_distributions(), metadata.distribution("pyinstaller")]:
        about = distribution.metadata
        classed = [
            one.split(" :: ")[-1]
            for one in about.get_all("Classifier", [])
            if one.startswith("License")
        ]
        stated = about.get_all("License-Expression") or about.get_all("License") or classed
        files = [
            file.locate()
            for file in distribution.files or ()
            if file.name.upper().startswith(_NAMES)
        ]
        texts = [file for file in files if file.suffix not in (".py", ".pyc")]
        sections.append(
            _section(f"{distribution.name} {distribution.version}", ", ".join(stated), texts)
        )
    sections.append(
        _section(
            "Qt", "LGPL-3.0, which builds on GPL-3.0", sorted(Path(__file__).parent.glob("qt/*"))
        )
    )
    return "\n".join(sections)


def _section(title, stated, files):
    return "\n\n".join(
        [
            f"{RULE}\n{title}\n{stated}\n{RULE}",
            *(file.read_text("utf-8", "replace") for file in files),
        ]
    )
