"""The folders that ship with the program, found alike in a checkout, a wheel and a frozen app."""

from __future__ import annotations

from importlib.resources import files
from pathlib import Path

MANUAL = Path(str(files("samewise.docs")))
RESOURCES = Path(str(files("samewise.resources")))
RULESETS = Path(str(files("samewise.rulesets")))
