"""Unsaved edits, which are kept in the user's folder so that closing the window loses none.

A draft's subject says what is being edited. It is the path of the file, or any name if there is
no file.
"""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from samewise.core.home import home
from samewise.io.text_files import write_text
from samewise.library.documents import Document

_FILE_NAME_LENGTH = 20


def keep_draft(subject: str, document: Document) -> None:
    """Save a document's text, keys and examples as the subject's draft."""
    draft = {"text": document.text, "keys": document.keys, "examples": document.examples}
    write_text(_draft_path(subject), json.dumps(draft))


def read_draft(subject: str, saved: Document) -> Document | None:
    """Return the saved document with the draft's edits, or None if no draft can be read."""
    try:
        draft = json.loads(_draft_path(subject).read_bytes())
        return replace(
            saved, text=str(draft["text"]), keys=str(draft["keys"]), examples=str(draft["examples"])
        )
    except (OSError, ValueError, KeyError, TypeError):
        return None


def has_draft(subject: str) -> bool:
    """Return whether the subject has unsaved edits."""
    return _draft_path(subject).is_file()


def drop_draft(subject: str) -> None:
    """Delete the subject's draft, if it has one."""
    with suppress(OSError):
        _draft_path(subject).unlink()


def _draft_path(subject: str) -> Path:
    digest = hashlib.sha256(subject.encode(errors="replace")).hexdigest()
    return home() / "drafts" / f"{digest[:_FILE_NAME_LENGTH]}.json"
