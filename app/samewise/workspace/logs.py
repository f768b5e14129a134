"""The log file, with a level for each component. It never holds record values."""

from __future__ import annotations

import logging
import os
import re
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from samewise.errors import SamewiseError
from samewise.home import home

COMPONENTS = ("sources", "standardise", "rules", "matching", "store", "workspace", "api", "gui")
_LEVELS = ("debug", "info", "warning", "error")
_STAGES = {
    "sources": r"Reading|Guessing|Writing$",
    "standardise": r"Standardising",
    "matching": r"Finding copies|Blocking|Comparing|Clustering|Learning|Looking for near misses",
    "store": r"Saving|Finding changes|Forgetting|Loading the store",
}
_LARGEST_FILE = 2 << 20
_EARLIER_FILES = 4
_NOTABLE_SECONDS = 0.05


def log_file() -> Path:
    return home() / "logs" / "samewise.log"


def configure_logging() -> None:
    """Levels come from log-levels.txt in the user's folder, then from SAMEWISE_LOG: "warning, matching=debug"."""
    levels = {"": "info", **_levels(_saved_levels()), **_levels(os.environ.get("SAMEWISE_LOG", ""))}
    product, stages = logging.getLogger("samewise"), logging.getLogger("samewise.progress")
    product.setLevel(levels[""].upper())
    for component in COMPONENTS:
        product.getChild(component).setLevel(levels.get(component, "notset").upper())
    for earlier in [handler for handler in product.handlers if isinstance(handler, _LogFile)]:
        product.removeHandler(earlier)
        earlier.close()
    with suppress(OSError):
        log_file().parent.mkdir(exist_ok=True)
        handler = _LogFile(log_file(), "a", _LARGEST_FILE, _EARLIER_FILES, "utf-8", delay=True)
        handler.setFormatter(_WithoutErrorMessages("%(asctime)s %(levelname)-7s %(name)s: %(message)s"))
        product.addHandler(handler)
    stages.setLevel(logging.DEBUG)
    stages.addFilter(_credit_stage_to_component)


def fault_trace(error: BaseException) -> str:
    """An error's type and stack, without its message, which may quote a record."""
    frames = traceback.extract_tb(error.__traceback__)
    return "\n".join([type(error).__qualname__, *(f"  {Path(f.filename).name}:{f.lineno} {f.name}" for f in frames)])


class _LogFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk, or a second Samewise that holds the file, is no reason to disturb the work."""


class _WithoutErrorMessages(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        return fault_trace(ei[1]) if ei[1] else ""


def _credit_stage_to_component(record: logging.LogRecord) -> bool:
    match record.args:
        case (str(stage), float(seconds)):
            component = next((name for name, stages in _STAGES.items() if re.match(stages, stage)), "workspace")
            level = logging.INFO if seconds >= _NOTABLE_SECONDS else logging.DEBUG
            logging.getLogger(f"samewise.{component}").log(level, record.getMessage())
    return False


def _saved_levels() -> str:
    with suppress(OSError):
        return (home() / "log-levels.txt").read_text("utf-8-sig", "replace")
    return ""


def _levels(text: str) -> dict[str, str]:
    levels = {}
    for entry in re.findall(r"[^\s,;]+", re.sub(r" *= *", "=", text.lower())):
        component, _, level = entry.rpartition("=")
        if component not in ("", *COMPONENTS) or level not in _LEVELS:
            raise SamewiseError(
                f'"{entry}" in SAMEWISE_LOG or log-levels.txt is no log level. Write one of {", ".join(_LEVELS)}, '
                f"alone or after a component and =. The components are {', '.join(COMPONENTS)}."
            )
        levels[component] = level
    return levels
