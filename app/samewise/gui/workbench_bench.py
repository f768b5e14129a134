"""What the parts of the Rules page share: the document being edited, and the records that it is tried on."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from samewise.errors import SamewiseError
from samewise.gui.editor_document import LONG_TEXT, delayed
from samewise.gui.preferences import preferences
from samewise.gui.session import Session
from samewise.gui.tasks import Latest
from samewise.gui.workbench_ground import Ground, ground_of
from samewise.matching.settings import RuleSettings, Settings
from samewise.rules.key_files import parse_keys
from samewise.rules.keys import Key
from samewise.rules.problems import RuleError
from samewise.workspace import drafts
from samewise.workspace.documents import RULES, Document, read_document, write_document
from samewise.workspace.folders import Workspace
from samewise.workspace.library import Entry, Level, Library

PAUSE_MS = 300
_LAST_OPENED = "rules/last"


class _Reading(NamedTuple):
    document: Document
    settings: Settings | None
    keys: tuple[Key, ...] | None
    problem: str


class Bench(QObject):
    """`entry` is None for settings that are in no library. `settings` and `keys` are as of the last `settled`, and are
    None while they have the `problem`."""

    opened = Signal()
    # The document, or whether it is saved.
    edited = Signal()
    # The document alone. `settled` follows.
    changed = Signal()
    # After a pause in editing, and when another document or other records are open.
    settled = Signal()
    ground_changed = Signal()
    copy_requested = Signal()
    # Two rows of the ground's records, or an example.
    pair_requested = Signal(object)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.entry: Entry | None = None
        self.saved = self.document = Document("", RULES, "")
        self.settings: Settings | None = None
        self.keys: tuple[Key, ...] | None = None
        self.problem = ""
        self.ground: Ground | None = None
        self._subject, self._incomplete = "", False
        self._parsed: Document | None = None
        self._kept: object = None
        self._pause, self._reading = delayed(self, PAUSE_MS, self._settle_unfelt), Latest(session.tasks)

    @property
    def library(self) -> Library:
        return Library(Workspace.current().folder)

    @property
    def read_only(self) -> bool:
        return self.entry is not None and self.entry.level is Level.BUILT_IN

    @property
    def unsaved(self) -> bool:
        return self.document != self.saved

    def open(self, entry: Entry) -> None:
        self._open(entry, read_document(entry.path), str(entry.path))

    def open_unfiled(self, document: Document) -> None:
        self._open(None, document, f"{document.name}.{document.kind}")

    def open_settings(self, settings: Settings) -> None:
        """The library's document if that says the same, and otherwise one of their own."""
        entry = self.library.find(settings.name)
        if entry and _says(entry, settings):
            return self.settle() if entry == self.entry else self.open(entry)
        is_preset = entry is not None and entry.level is Level.BUILT_IN
        return self.open_unfiled(Document.of(settings, f"{settings.name} changed" if is_preset else ""))

    def bookmark(self) -> Callable[[], None]:
        """Opens this document again."""
        return partial(self.open, self.entry) if self.entry else partial(self._open, None, self.saved, self._subject)

    def in_use(self) -> Settings | None:
        return self.session.snapshot.settings if self.session.snapshot else self.session.settings()

    def is_in_use(self) -> bool:
        in_use = self.in_use()
        return bool(in_use and self.settings and not self._unsettled and _alike(self.settings, in_use))

    def reopen_unsaved(self) -> bool:
        """Open what was being edited when the window last closed, if it was left unsaved."""
        subject = str(preferences().value(_LAST_OPENED, ""))
        if drafts.has_draft(subject):
            if entry := next((entry for entry in self.library.entries() if str(entry.path) == subject), None):
                self.open(entry)
            else:
                name, _, kind = subject.replace("\\", "/").rpartition("/")[2].rpartition(".")
                self._open(None, Document(name, kind, ""), subject)
        return self.unsaved

    def change(self, **fields: Any) -> None:
        if (document := replace(self.document, **fields)) != self.document:
            self.document = document
            self._settle_soon()

    def mark_incomplete(self, incomplete: bool) -> None:
        """For an editor whose form cannot be written down as it stands."""
        if incomplete != self._incomplete:
            self._incomplete, self._parsed = incomplete, None
            self._settle_soon()

    def may_edit(self) -> bool:
        """Asks for a copy if not."""
        if self.read_only:
            self.copy_requested.emit()
        return not self.read_only

    def changed_on_disk(self) -> bool:
        with suppress(SamewiseError):
            if self.entry:
                return replace(read_document(self.entry.path), description=self.saved.description) != self.saved
        return False

    def save(self) -> None:
        assert self.entry
        write_document(self.document, self.entry.path)
        self.saved = self.document
        self.keep_draft()
        self.edited.emit()

    def forget_changes(self) -> None:
        self.document = self.saved
        self.keep_draft()

    def revert(self) -> None:
        self.forget_changes()
        self._open(self.entry, self.saved, self._subject)

    def keep_draft(self) -> None:
        if (draft := (self._subject, self.document, self.unsaved)) == self._kept:
            return
        if self.unsaved:
            drafts.keep_draft(self._subject, self.document)
            preferences().setValue(_LAST_OPENED, self._subject)
        else:
            drafts.drop_draft(self._subject)
        self._kept = draft

    def catch_up(self) -> None:
        if self._unsettled:
            self.settle()

    def end_pause(self) -> None:
        """As `catch_up`, but a long text is read on another thread."""
        if self._pause.isActive():
            self._settle_unfelt()

    def look_at_records(self) -> None:
        if (ground := ground_of(self.session, self.ground)) is not self.ground:
            self.ground = ground
            self.ground_changed.emit()

    def forget_records(self) -> None:
        self.ground = None
        self.ground_changed.emit()
        self.settle()

    def settle(self) -> None:
        self._pause.stop()
        self._reading.cancel()
        self._take(None if self._meaning == self._parsed else _read(self._meaning, self._incomplete))

    @property
    def _unsettled(self) -> bool:
        return self._pause.isActive() or self._reading.running

    @property
    def _meaning(self) -> Document:
        return replace(self.document, examples="", description="")

    def _settle_unfelt(self) -> None:
        if len(self.document.text) <= LONG_TEXT or self._meaning == self._parsed:
            self.settle()
        else:
            self._pause.stop()
            given = self._meaning, self._incomplete
            self._reading.start(lambda _: _read(*given), self._take)

    def _take(self, reading: _Reading | None) -> None:
        if reading:
            self._parsed, self.settings, self.keys, self.problem = reading
        self.settled.emit()
        self.keep_draft()

    def _settle_soon(self) -> None:
        self._reading.cancel()
        self._pause.start()
        self.changed.emit()
        self.edited.emit()

    def _open(self, entry: Entry | None, saved: Document, subject: str) -> None:
        self.keep_draft()
        self.entry, self.saved, self._subject = entry, saved, subject
        self.document = drafts.read_draft(subject, saved) or saved
        self._incomplete, self._parsed = False, None
        self.opened.emit()
        self.settle()


def _read(document: Document, incomplete: bool) -> _Reading:
    if incomplete or not (document.text or document.kind == RULES):
        return _Reading(document, None, None, "Complete them in the editor.")
    try:
        settings = document.settings()
    except SamewiseError as error:
        keys = None
        with suppress(RuleError):
            keys = parse_keys(document.keys) if document.kind == RULES else None
        return _Reading(document, None, keys, str(error).partition("\n")[0])
    return _Reading(document, settings, settings.keys if isinstance(settings, RuleSettings) else None, "")


def _says(entry: Entry, settings: Settings) -> bool:
    """As it is saved, or with its unsaved changes."""
    with suppress(SamewiseError):
        saved = read_document(entry.path)
        if _alike(saved.settings(), settings):
            return True
        return _alike((drafts.read_draft(str(entry.path), saved) or saved).settings(), settings)
    return False


def _alike(one: Settings, other: Settings) -> bool:
    return one.to_json() | {"name": ""} == other.to_json() | {"name": ""}
