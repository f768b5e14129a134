"""The user's own folder: preferences, the settings library and logs."""

from __future__ import annotations

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    folder = Path(os.environ.get("SAMEWISE_HOME") or user_data_path("Samewise", appauthor=False))
    folder.mkdir(parents=True, exist_ok=True)
    return folder
