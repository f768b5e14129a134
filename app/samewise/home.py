"""The user's own folder: preferences, the settings library and logs."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """It may be missing or read-only, as it is for many service accounts."""
    try:
        folder = Path(os.environ.get("SAMEWISE_HOME") or user_data_path("Samewise", appauthor=False))
    except RuntimeError:
        # The account has no home at all. Nothing can be kept here, whereas others could plant files in /tmp.
        return Path(os.devnull, "Samewise")
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder
