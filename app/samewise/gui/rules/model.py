"""The state of the Rules page: the document being edited, and the records that it is tried on."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from samewise.core.errors import SamewiseError
from samewise.gui.rules.editor.document import LONG_TEXT, delayed
from samewise.gui.rules.trial_data import TrialData, current_trial_data
from samewise.gui.state.preferences import preferences
from samewise.gui.state.session import Session
from samewise.gui.state.tasks import Latest
from samewise.library import drafts
from samewise.library.documents import RULES, Document, read_document
from samewise.library.settings import Entry, Library, Scope
from samewise.library.versions import Version, record_version, save_as_version
from samewise.library.workspace import Workspace
from samewise.matching.settings import Settings
from samewise.rules.keys.files import parse_keys
from samewise.rules.keys.model import Key
from samewise.rules.language.diagnostics import RuleError

_DEBOUNCE_MS = 300
_LAST_DRAFT_PREFERENCE = "rules/last"
_DRAFTED_FOR_PREFERENCE = "rules/last_records"


class _ParseResult(NamedTuple):
    """What a document was parsed into. The keys may be valid even when the settings are not."""

    document: Document
    settings: Settings | None
    keys: tuple[Key, ...] | None
    problem: str


class RulesEditorModel(QObject):
    """The model that all the editors and panels of the Rules page share.

    `document` is the settings as they are being edited, and `saved` is the same before the edits.
    `entry` is their place in the library, or None if they are not in it.

    The document is parsed after each pause in editing. `settings` and `keys` are the result of the
    last parse. If it failed, `settings` is None and `problem` says why.
    """

    # Another document was opened.
    opened = Signal()
    # The document changed, or was saved.
    edited = Signal()
    # The document changed. `parsed` follows after a pause.
    changed = Signal()
    # `settings`, `keys` and `problem` are up to date. It is also sent when other records are open.
    parsed = Signal()
    # Other records, or none, are open to try the settings on.
    trial_data_changed = Signal()
    # The user tried to edit a preset, and should be offered a copy of it.
    copy_requested = Signal()
    # The user wants to try a pair, which is given as two row numbers or as an example.
    pair_requested = Signal(object)
    # The user wants to see a part of the rules, which is given as its address.
    rule_requested = Signal(object)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.entry: Entry | None = None
        self.saved = Document("", RULES, "")
        self.document = self.saved
        self.settings: Settings | None = None
        self.keys: tuple[Key, ...] | None = None
        self.problem = ""
        self.trial_data: TrialData | None = None

        # The draft's ID is the document's path, or "name.kind" if it has no file.
        self._draft_id = ""
        self._last_draft_state: tuple[str, Document, bool] | None = None
        self._incomplete = False
        self._last_parsed: Document | None = None
        self._debounce = delayed(self, _DEBOUNCE_MS, self._parse_without_blocking)
        self._parse_task = Latest(session.tasks)

    @property
    def library(self) -> Library:
        """The settings library of the current workspace."""
        return Library(Workspace.current().folder)

    @property
    def read_only(self) -> bool:
        """Whether the document is a preset, which cannot be edited."""
        return self.entry is not None and self.entry.level is Scope.BUILT_IN

    @property
    def unsaved(self) -> bool:
        """Whether the document has been edited since it was last saved."""
        return self.document != self.saved

    # Opening a document

    def open(self, entry: Entry) -> None:
        """Open a document of the library, with its unsaved changes if it has any."""
        self._open(entry, read_document(entry.path), str(entry.path))

    def open_unfiled(self, document: Document) -> None:
        """Open a document that is not in the library."""
        self._open(None, document, f"{document.name}.{document.kind}")

    def open_settings(self, settings: Settings) -> None:
        """Open the library's document that holds these settings, or else a new one that does."""
        entry = self.library.find(settings.name)
        if entry and _holds_settings(entry, settings):
            if entry == self.entry:
                self.parse_now()
            else:
                self.open(entry)
            return

        has_name_of_preset = entry is not None and entry.level is Scope.BUILT_IN
        new_name = f"{settings.name} changed" if has_name_of_preset else ""
        self.open_unfiled(Document.of(settings, new_name))

    def bookmark(self) -> Callable[[], None]:
        """Return a function that opens the current document again."""
        if self.entry:
            return partial(self.open, self.entry)
        return partial(self._open, None, self.saved, self._draft_id)

    def reopen_unsaved(self) -> bool:
        """Open any work that was left unsaved on these records. Return whether there was any."""
        draft_id = str(preferences().value(_LAST_DRAFT_PREFERENCE, ""))
        if drafts.has_draft(draft_id) and not self._was_drafted_for_other_records():
            self._open_draft(draft_id)
        return self.unsaved

    @property
    def has_draft_for_other_records(self) -> bool:
        """Whether the document is in the library, with unsaved changes made for other records."""
        return self.entry is not None and self.unsaved and self._was_drafted_for_other_records()

    def _was_drafted_for_other_records(self) -> bool:
        """Return whether the last unsaved work was done while other records were open."""
        drafted_for = str(preferences().value(_DRAFTED_FOR_PREFERENCE, ""))
        open_now = self._records_digest()
        return bool(drafted_for and open_now and drafted_for != open_now)

    def _records_digest(self) -> str:
        """Return a digest of the names of the open sources, or "" if none is open."""
        if self.trial_data is None:
            return ""
        names = sorted(source.name for source in self.trial_data.records.sources)
        return hashlib.sha256(repr(names).encode()).hexdigest()

    def _open_draft(self, draft_id: str) -> None:
        for entry in self.library.entries():
            if str(entry.path) == draft_id:
                self.open(entry)
                return

        # The draft has no file in the library, so its ID is all that tells its name and kind.
        file_name = draft_id.replace("\\", "/").rpartition("/")[2]
        name, _, kind = file_name.rpartition(".")
        self._open(None, Document(name, kind, ""), draft_id)

    def _open(self, entry: Entry | None, saved: Document, draft_id: str) -> None:
        self.save_draft()

        self.entry = entry
        self.saved = saved
        self.document = drafts.read_draft(draft_id, saved) or saved
        self._draft_id = draft_id
        self._incomplete = False
        self._last_parsed = None
        self.opened.emit()
        self.parse_now()

    # The settings in use

    def settings_in_use(self) -> Settings | None:
        """Return the open store's settings, or else those chosen for the open files."""
        if self.session.store and self.session.matched:
            return self.session.matched.settings
        return self.session.settings()

    def is_in_use(self) -> bool:
        """Return whether the document, as it stands, is the same as the settings in use."""
        in_use = self.settings_in_use()
        if not in_use or not self.settings or self._parse_is_pending:
            return False
        return _equal_but_for_name(self.settings, in_use)

    # Editing and saving

    def change(self, **fields: Any) -> None:
        """Replace these fields of the document."""
        document = replace(self.document, **fields)
        if document != self.document:
            self.document = document
            self._announce_change()

    def mark_incomplete(self, incomplete: bool) -> None:
        """Record whether the editor holds a form that cannot be written down as settings."""
        if incomplete != self._incomplete:
            self._incomplete = incomplete
            self._last_parsed = None
            self._announce_change()

    def _announce_change(self) -> None:
        """Send the signals of a change, and parse the document after the next pause."""
        self._parse_task.cancel()
        self._debounce.start()
        self.changed.emit()
        self.edited.emit()

    def may_edit(self) -> bool:
        """Return whether the document can be edited. If it cannot, offer the user a copy."""
        if self.read_only:
            self.copy_requested.emit()
        return not self.read_only

    def changed_on_disk(self) -> bool:
        """Return whether another program has changed the file in more than its description."""
        if not self.entry:
            return False
        try:
            on_disk = read_document(self.entry.path)
        except SamewiseError:
            return False
        return replace(on_disk, description=self.saved.description) != self.saved

    def save(self) -> None:
        """Write the document to its file in the library."""
        assert self.entry
        save_as_version(self.document, self.entry.path)
        self.saved = self.document
        self.save_draft()
        self.edited.emit()

    def keep_version(self, note: str) -> None:
        """Add the document as it stands to its history, if it is the user's own in the library."""
        if self.entry and not self.read_only:
            record_version(self.entry.path, self.document, note if self.unsaved else "Saved")

    def go_back_to(self, version: Version) -> None:
        """Show an earlier version in the editors, as an unsaved change."""
        self.document = version.restored_in(self.document)
        self.keep_version(f"Went back to version {version.number}")
        self.save_draft()
        self._open(self.entry, self.saved, self._draft_id)

    def forget_changes(self) -> None:
        """Drop the unsaved changes and their draft, without telling the editors."""
        self.document = self.saved
        self.save_draft()

    def revert(self) -> None:
        """Drop the unsaved changes, and show the saved document in the editors."""
        self.forget_changes()
        self._open(self.entry, self.saved, self._draft_id)

    def save_draft(self) -> None:
        """Write the unsaved changes to a draft, or delete the draft if there are none."""
        state = (self._draft_id, self.document, self.unsaved)
        if state == self._last_draft_state:
            return
        if self.unsaved:
            drafts.keep_draft(self._draft_id, self.document)
            preferences().setValue(_LAST_DRAFT_PREFERENCE, self._draft_id)
            preferences().setValue(_DRAFTED_FOR_PREFERENCE, self._records_digest())
        else:
            drafts.drop_draft(self._draft_id)
        self._last_draft_state = state

    # The records that the settings are tried on

    def update_records(self) -> bool:
        """Take up the records that are open in the session, and return whether they are others."""
        trial_data = current_trial_data(self.session, self.trial_data)
        if trial_data is self.trial_data:
            return False
        self.trial_data = trial_data
        self.trial_data_changed.emit()
        return True

    def forget_records(self) -> None:
        """Let go of the records, and make every panel stop showing them."""
        self.trial_data = None
        self.trial_data_changed.emit()
        self.parse_now()

    # Parsing

    def parse_now(self) -> None:
        """Bring the settings up to date on this thread, and send `parsed`."""
        self._debounce.stop()
        self._parse_task.cancel()
        document = self._document_to_parse()
        if document == self._last_parsed:
            self._announce_parsed()
        else:
            self._take_parse_result(_parse(document, self._incomplete))

    def parse_pending_edits(self) -> None:
        """Parse the document at once, if it has edits that have not been parsed."""
        if self._parse_is_pending:
            self.parse_now()

    def skip_debounce(self) -> None:
        """Start the parse that is waiting for a pause in editing, if there is one."""
        if self._debounce.isActive():
            self._parse_without_blocking()

    @property
    def _parse_is_pending(self) -> bool:
        return self._debounce.isActive() or self._parse_task.running

    def _document_to_parse(self) -> Document:
        """Return the document without the fields that have no effect on the settings."""
        return replace(self.document, examples="", description="")

    def _parse_without_blocking(self) -> None:
        """Parse a short text at once, and a long one on another thread."""
        document = self._document_to_parse()
        if len(document.text) <= LONG_TEXT or document == self._last_parsed:
            self.parse_now()
            return
        self._debounce.stop()
        incomplete = self._incomplete
        self._parse_task.start(lambda _: _parse(document, incomplete), self._take_parse_result)

    def _take_parse_result(self, result: _ParseResult) -> None:
        self._last_parsed = result.document
        self.settings = result.settings
        self.keys = result.keys
        self.problem = result.problem
        self._announce_parsed()

    def _announce_parsed(self) -> None:
        self.parsed.emit()
        self.save_draft()


def _parse(document: Document, incomplete: bool) -> _ParseResult:
    is_empty_form = document.kind != RULES and not document.text
    if incomplete or is_empty_form:
        return _ParseResult(document, None, None, "Complete them in the editor.")

    try:
        settings = document.settings()
    except SamewiseError as error:
        first_line = str(error).partition("\n")[0]
        return _ParseResult(document, None, _parse_keys_alone(document), first_line)

    keys = None if settings.derives_keys else settings.written_keys
    return _ParseResult(document, settings, keys, "")


def _parse_keys_alone(document: Document) -> tuple[Key, ...] | None:
    """Return the document's keys whatever its rules say, or None if it has no valid keys."""
    if document.kind != RULES:
        return None
    try:
        return parse_keys(document.keys)
    except RuleError:
        return None


def _holds_settings(entry: Entry, settings: Settings) -> bool:
    """Return whether the entry has these settings, either as saved or with its unsaved changes."""
    with suppress(SamewiseError):
        saved = read_document(entry.path)
        if _equal_but_for_name(saved.settings(), settings):
            return True
        draft = drafts.read_draft(str(entry.path), saved) or saved
        return _equal_but_for_name(draft.settings(), settings)
    return False


def _equal_but_for_name(first: Settings, second: Settings) -> bool:
    no_name = {"name": ""}
    return first.to_json() | no_name == second.to_json() | no_name
