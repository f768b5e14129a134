"""The user's own folder: preferences, the settings library and logs."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def home_location() -> Path:
    """Return where the user's Samewise folder belongs, whether or not it has been made."""
    try:
        return Path(os.environ.get("SAMEWISE_HOME") or user_data_path("Samewise", appauthor=False))
    except RuntimeError:
        # The account has no home at all. A path under the null device can hold nothing, which is
        # safer than a temporary folder in which others could plant files.
        return Path(os.devnull, "Samewise")


def home() -> Path:
    """Return the user's Samewise folder, and make it if that is possible.

    It may still be missing or read-only, as it is for many service accounts.
    """
    folder = home_location()
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder
