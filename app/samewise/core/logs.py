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

from samewise.core.errors import SamewiseError
from samewise.core.home import home
from samewise.core.progress import STAGE_LOGGER

COMPONENTS = ("sources", "standardise", "rules", "matching", "store", "workspace", "api", "gui")
_LEVELS = ("debug", "info", "warning", "error")
# The component under which the time of a stage is logged. Any other stage goes under "workspace".
_STAGES = {
    "sources": r"Reading|Guessing|Writing$",
    "standardise": r"Standardising",
    "matching": r"Finding copies|Blocking|Comparing|Clustering|Learning|Looking for near misses",
    "store": r"Saving|Finding changes|Forgetting|Loading the store",
}
_LARGEST_FILE = 2 << 20
_EARLIER_FILES = 4
_NOTABLE_SECONDS = 0.05


def component_logger(component: str) -> logging.Logger:
    """Return the logger of one of COMPONENTS. Users set levels by these names."""
    return logging.getLogger(f"samewise.{component}")


def log_file() -> Path:
    """Return the path of the current log file."""
    return home() / "logs" / "samewise.log"


def configure_logging() -> None:
    """Start writing the log file.

    Levels are written like "warning, matching=debug". They come from log-levels.txt in the user's
    folder and from the variable SAMEWISE_LOG, which wins.
    """
    levels = {"": "info"}
    levels.update(_parse_levels(_saved_levels()))
    levels.update(_parse_levels(os.environ.get("SAMEWISE_LOG", "")))
    product = logging.getLogger("samewise")
    product.setLevel(levels[""].upper())
    for component in COMPONENTS:
        component_logger(component).setLevel(levels.get(component, "notset").upper())

    for earlier in [handler for handler in product.handlers if isinstance(handler, _LogFile)]:
        product.removeHandler(earlier)
        earlier.close()
    with suppress(OSError):
        log_file().parent.mkdir(exist_ok=True)
        handler = _LogFile(log_file(), "a", _LARGEST_FILE, _EARLIER_FILES, "utf-8", delay=True)
        handler.setFormatter(
            _WithoutErrorMessages("%(asctime)s %(levelname)-7s %(name)s: %(message)s")
        )
        product.addHandler(handler)

    stages = logging.getLogger(STAGE_LOGGER)
    stages.setLevel(logging.DEBUG)
    stages.addFilter(_credit_stage_to_component)


def fault_trace(error: BaseException) -> str:
    """Return an error's type and stack, without its message, which may quote a record."""
    lines = [type(error).__qualname__]
    for frame in traceback.extract_tb(error.__traceback__):
        # The folder is given too, because many packages have modules of the same name.
        module = "/".join(Path(frame.filename).parts[-2:])
        lines.append(f"  {module}:{frame.lineno} {frame.name}")
    return "\n".join(lines)


class _LogFile(RotatingFileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """Ignore a failure to write. A full disk or a locked log must not disturb the work."""


class _WithoutErrorMessages(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        return fault_trace(ei[1]) if ei[1] else ""


def _credit_stage_to_component(record: logging.LogRecord) -> bool:
    """Log the time of a stage under the stage's component, and drop the original record."""
    match record.args:
        case (str(stage), float(seconds)):
            level = logging.INFO if seconds >= _NOTABLE_SECONDS else logging.DEBUG
            component_logger(_component_of(stage)).log(level, record.getMessage())
    return False


def _component_of(stage: str) -> str:
    for component, pattern in _STAGES.items():
        if re.match(pattern, stage):
            return component
    return "workspace"


def _saved_levels() -> str:
    with suppress(OSError):
        return (home() / "log-levels.txt").read_text("utf-8-sig", "replace")
    return ""


def _parse_levels(text: str) -> dict[str, str]:
    """Return the level of each component that the text names. The default has the name ""."""
    levels = {}
    for entry in re.findall(r"[^\s,;]+", re.sub(r" *= *", "=", text.lower())):
        component, _, level = entry.rpartition("=")
        if component not in ("", *COMPONENTS) or level not in _LEVELS:
            raise SamewiseError(
                f'"{entry}" in SAMEWISE_LOG or log-levels.txt is no log level. '
                f"Write one of {', '.join(_LEVELS)}, alone or after a component and =. "
                f"The components are {', '.join(COMPONENTS)}."
            )
        levels[component] = level
    return levels
