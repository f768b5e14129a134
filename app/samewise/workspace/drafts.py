"""Edits that have not been saved, kept in the user's folder so that closing the window loses none."""

from __future__ import annotations

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from samewise.home import home
from samewise.workspace.documents import Document
from samewise.workspace.text_files import write_text


def keep_draft(subject: str, document: Document) -> None:
    """`subject` tells apart what is edited: the path of its file, or any name for what has none."""
    write_text(
        _path(subject), json.dumps({"text": document.text, "keys": document.keys, "examples": document.examples})
    )


def read_draft(subject: str, saved: Document) -> Document | None:
    with suppress(OSError, ValueError, KeyError, TypeError):
        kept = json.loads(_path(subject).read_bytes())
        return replace(saved, text=str(kept["text"]), keys=str(kept["keys"]), examples=str(kept["examples"]))
    return None


def has_draft(subject: str) -> bool:
    return _path(subject).is_file()


def drop_draft(subject: str) -> None:
    with suppress(OSError):
        _path(subject).unlink()


def _path(subject: str) -> Path:
    return home() / "drafts" / f"{hashlib.sha256(subject.encode(errors='replace')).hexdigest()[:20]}.json"
