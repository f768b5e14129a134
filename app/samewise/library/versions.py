"""The history of some settings: each version that was saved, kept in a file beside them."""

from __future__ import annotations

import difflib
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from samewise.core.errors import SamewiseError
from samewise.evaluate.accuracy import Accuracy
from samewise.io.text_files import LARGEST_FILE, json_text, parse_json, read_text, write_text
from samewise.library.documents import Document, read_document, write_document

MOST_VERSIONS = 100
_SUFFIX = ".history"
_LINES_OF_CONTEXT = 2


@dataclass(frozen=True)
class Version:
    """The texts of some settings at one time, and their accuracy when it was last measured."""

    number: int
    # In ISO 8601 form, with its time zone.
    saved_at: str
    note: str
    kind: str
    text: str
    keys: str
    accuracy: Accuracy | None = None

    def holds(self, document: Document) -> bool:
        """Return whether a document has this version's texts."""
        return (self.kind, self.text, self.keys) == (document.kind, document.text, document.keys)

    def restored_in(self, document: Document) -> Document:
        """Return a document with this version's texts, and its own name and examples."""
        return replace(document, kind=self.kind, text=self.text, keys=self.keys)


def history_file(path: Path) -> Path:
    """Return the file that holds the history of the settings whose main file this is."""
    return path.with_suffix(_SUFFIX)


def read_versions(path: Path) -> list[Version]:
    """Return the versions of the settings in a main file, the oldest first."""
    file = history_file(path)
    if not file.is_file():
        return []
    try:
        return [_version_from_json(saved) for saved in parse_json(read_text(file), file.name)]
    except (TypeError, KeyError, ValueError):
        raise SamewiseError(f"{file} is damaged. Delete it to start a new history.") from None


def save_as_version(document: Document, path: Path) -> list[Path]:
    """Write a document's files, keep it as a version, and return the paths that were written.

    What the files held is kept first, in case another program wrote it. A history that cannot be
    read or written does not stop the saving.
    """
    with suppress(SamewiseError):
        if path.is_file():
            earlier = read_document(path)
            if not any(version.holds(earlier) for version in read_versions(path)):
                record_version(path, earlier, "Found in the file")
    written = write_document(document, path)
    with suppress(SamewiseError):
        record_version(path, document, "Saved")
    return written


def record_version(path: Path, document: Document, note: str) -> None:
    """Add a document to the history of a main file, unless it is the latest version already."""
    versions = read_versions(path)
    if versions and versions[-1].holds(document):
        return
    number = versions[-1].number + 1 if versions else 1
    now = datetime.now(UTC).isoformat(timespec="seconds")
    version = Version(number, now, note, document.kind, document.text, document.keys)
    _write_versions(path, [*versions, version])


def record_accuracy(path: Path, document: Document, accuracy: Accuracy) -> None:
    """Note the accuracy of each version that has a document's texts."""
    versions = read_versions(path)
    measured = [
        replace(version, accuracy=accuracy) if version.holds(document) else version
        for version in versions
    ]
    if measured != versions:
        _write_versions(path, measured)


def move_history(old_path: Path, new_path: Path) -> None:
    """Give a history to settings that are renamed or moved."""
    if not history_file(old_path).is_file():
        return
    try:
        shutil.move(history_file(old_path), history_file(new_path))
    except OSError as error:
        raise SamewiseError(f"{old_path.stem} could not be renamed: {error.strerror}.") from error


def text_diff(old: Document, new: Document) -> list[str]:
    """Return the lines of a unified diff of the rules and then of the keys, each under a title."""
    lines = []
    for title, old_text, new_text in (("Rules", old.text, new.text), ("Keys", old.keys, new.keys)):
        diff = difflib.unified_diff(
            old_text.splitlines(), new_text.splitlines(), n=_LINES_OF_CONTEXT, lineterm=""
        )
        # The first two lines of a diff only name its files.
        changes = list(diff)[2:]
        if changes:
            lines += [title, *changes]
    return lines


def _version_from_json(saved: dict[str, object]) -> Version:
    figures = saved["accuracy"]
    return Version(
        number=int(str(saved["number"])),
        saved_at=datetime.fromisoformat(str(saved["saved_at"])).isoformat(),
        note=str(saved["note"]),
        kind=str(saved["kind"]),
        text=str(saved["text"]),
        keys=str(saved["keys"]),
        accuracy=Accuracy(**figures) if isinstance(figures, dict) else None,
    )


def _write_versions(path: Path, versions: list[Version]) -> None:
    """Write a history, without its oldest versions if it would be too long to read back."""
    versions = versions[-MOST_VERSIONS:]
    text = json_text([asdict(version) for version in versions])
    while versions and len(text.encode(errors="replace")) > LARGEST_FILE:
        versions = versions[1:]
        text = json_text([asdict(version) for version in versions])
    write_text(history_file(path), text.encode(errors="replace").decode())
