"""The library of named settings: the built-in ones, the workspace's and the user's own."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.home import home_location
from samewise.core.naming import as_file_name, file_name_advice, is_file_name, unused_name
from samewise.core.shipped import RULESETS
from samewise.core.wording import did_you_mean, shown
from samewise.io.text_files import read_text, write_text
from samewise.library import versions
from samewise.library.documents import (
    KINDS,
    RULES,
    Document,
    files_of,
    read_description,
    read_document,
    write_document,
)
from samewise.library.presets import PRESET_NAMES, find_preset
from samewise.matching.settings import Settings
from samewise.rules.language.includes import RuleFiles
from samewise.standardise.lexicon import Lexicon

FOLDER = "settings"
LONGEST_NAME = 80
# A name that is taken gets a space and a number, which need this many characters.
_ROOM_FOR_NUMBER = 4
_LEXICON_FILE = "words.lexicon"


class Scope(StrEnum):
    """These are the places where settings are kept, in the order in which they are searched."""

    BUILT_IN = "built-in"
    WORKSPACE = "workspace"
    USER = "user"


@dataclass(frozen=True)
class Entry:
    """An entry says where the settings of one name are kept. `path` is their main file."""

    name: str
    level: Scope
    kind: str
    path: Path

    @property
    def description(self) -> str:
        """Return the description of the settings, or "" if it cannot be read."""
        try:
            return read_description(self.path)
        except SamewiseError:
            return ""


class Library:
    """A library finds, saves, renames and deletes settings by name.

    Letter case does not matter in a name. If no level is given, a name is looked for at every
    level, and new settings go to the workspace if there is one.
    """

    def __init__(self, workspace_folder: Path | None = None) -> None:
        self.folders: dict[Scope, Path] = {}
        if workspace_folder:
            self.folders[Scope.WORKSPACE] = workspace_folder / FOLDER
        self.folders[Scope.USER] = home_location() / FOLDER
        self.usual_level = Scope.WORKSPACE if workspace_folder else Scope.USER

    def entries(self) -> list[Entry]:
        """Return every entry, level by level."""
        entries = [_preset_entry(name) for name in PRESET_NAMES]
        for level, folder in self.folders.items():
            entries += _entries_in_folder(folder, level)
        return entries

    def find(self, name: str, level: Scope | None = None) -> Entry | None:
        """Return the first entry with this name, or None if there is none."""
        preset = find_preset(name)
        may_be_preset = level in (None, Scope.BUILT_IN)
        if preset and may_be_preset and not preset.is_borrowed:
            return _preset_entry(preset.name)

        # Settings that were saved under the name of a borrowed preset keep that name.
        for entry in self._entries_at(level):
            if entry.name.casefold() == name.casefold() and entry.level is not Scope.BUILT_IN:
                return entry

        if preset and may_be_preset:
            return _preset_entry(preset.name)
        return None

    def entry(self, name: str, level: Scope | None = None) -> Entry:
        """Return the first entry with this name, or raise NotFoundError."""
        found = self.find(name, level)
        if found:
            return found
        hint = did_you_mean(name, (entry.name for entry in self._entries_at(level)))
        raise NotFoundError(f"There are no settings named {shown(name)}.{hint}")

    def read(self, name: str, level: Scope | None = None) -> Document:
        """Return the named settings as they were written, without checking them."""
        return read_document(self.entry(name, level).path)

    def load(self, name: str, level: Scope | None = None) -> Settings:
        """Return the named settings, checked and ready to match with."""
        return self.read(name, level).settings()

    def save(self, document: Document, level: Scope | None = None) -> Entry:
        """Save a document, even one with errors, in place of any settings of its name."""
        earlier = self.find(document.name, level)
        if earlier is None or earlier.level is Scope.BUILT_IN:
            _check_name(document.name)
        if document.kind not in KINDS:
            raise SamewiseError(
                f"{shown(document.kind)} is not a kind of settings. "
                f"The kinds are {', '.join(KINDS)}."
            )

        if earlier:
            entry = self._new_entry(earlier.name, earlier.level, document.kind)
        else:
            entry = self._new_entry(document.name, level or self.usual_level, document.kind)
        written = versions.save_as_version(document, entry.path)

        # Earlier settings of another kind have files that were not overwritten.
        if earlier:
            _remove_files(file for file in files_of(earlier.path).values() if file not in written)
        return entry

    def save_settings(self, name: str, settings: Settings, level: Scope | None = None) -> Entry:
        """Save settings under a name, keeping the description and examples that it has."""
        document = Document.of(settings, name)
        if self.find(name, level):
            earlier = self.read(name, level)
            document = replace(document, description=earlier.description, examples=earlier.examples)
        return self.save(document, level)

    def add(self, document: Document, level: Scope | None = None) -> Entry:
        """Save a document under a name that is not yet taken.

        A preset becomes one text, so that every rule in it can be edited. If other settings
        include files from another folder, those files are written into them.
        """
        level = level or self.usual_level
        self._check_name_is_free(document.name)
        if document.folder == RULESETS:
            document = document.from_the_top()
        if document.folder != self.folders.get(level):
            document = document.portable()
        return self.save(document, level)

    def copy(self, name: str, new_name: str, level: Scope | None = None) -> Entry:
        """Add a copy of the named settings at `level`, under a new name."""
        return self.add(replace(self.read(name), name=new_name), level)

    def free_name(self, wanted: str) -> str:
        """Return a valid name that is like the wanted one and is not taken."""
        name = as_file_name(wanted.removesuffix("_Default"), LONGEST_NAME - _ROOM_FOR_NUMBER)
        taken = (entry.name for entry in self.entries())
        return unused_name(name or "Settings", taken, " ")

    def rename(self, entry: Entry, name: str, level: Scope | None = None) -> Entry:
        """Give settings another name, and move them to `level` if one is given."""
        self._check_removable(entry)
        _check_name(name)
        self._check_name_is_free(name, ignoring=entry)

        document = replace(read_document(entry.path), name=name)
        renamed = self._new_entry(name, level or entry.level, entry.kind)
        versions.move_history(entry.path, renamed.path)
        if renamed.level is entry.level:
            _rename_files(entry, renamed)
        else:
            write_document(document.portable(), renamed.path)
            _remove_files(files_of(entry.path).values())
        return renamed

    def describe(self, entry: Entry, description: str) -> None:
        """Replace the description of some settings."""
        document = replace(read_document(entry.path), description=description)
        self.save(document, entry.level)

    def delete(self, entry: Entry) -> None:
        """Delete the files of some settings, unless they are built in or others include them."""
        self._check_removable(entry)
        _remove_files([*files_of(entry.path).values(), versions.history_file(entry.path)])

    def import_file(self, path: Path, level: Scope | None = None) -> Entry:
        """Add a settings file and those that go beside it. A name that is taken gets a number."""
        if path.suffix.lower() == ".json":
            raise SamewiseError(
                "Choose the .rules file. Its keys are read from the .json file of the same name."
            )
        document = read_document(path)
        return self.add(replace(document, name=self.free_name(document.name)), level)

    def lexicon(self) -> Lexicon:
        """Return the workspace's nicknames and placeholders, else the user's, else the built-in."""
        level = self.lexicon_level()
        if level is None:
            return Lexicon()
        return Lexicon.from_json(read_text(self.folders[level] / _LEXICON_FILE))

    def lexicon_level(self) -> Scope | None:
        """Return the first level that has a saved lexicon, or None if none has."""
        for level, folder in self.folders.items():
            if (folder / _LEXICON_FILE).is_file():
                return level
        return None

    def save_lexicon(self, lexicon: Lexicon) -> None:
        """Save a lexicon in place of the one in use, or at the usual level if there is none."""
        folder = self._make_folder(self.lexicon_level() or self.usual_level)
        write_text(folder / _LEXICON_FILE, lexicon.to_json())

    def _entries_at(self, level: Scope | None) -> list[Entry]:
        """Return the entries at one level, or all of them if `level` is None."""
        return [entry for entry in self.entries() if level is None or entry.level == level]

    def _new_entry(self, name: str, level: Scope, kind: str) -> Entry:
        """Return the entry that settings will have once they are written, and make its folder."""
        return Entry(name, level, kind, self._make_folder(level) / f"{name}.{kind}")

    def _make_folder(self, level: Scope) -> Path:
        """Return the folder of a level that can be written to, making it if it is missing."""
        if level is Scope.BUILT_IN:
            raise SamewiseError("Presets cannot be changed. Save a copy under another name.")
        if level not in self.folders:
            raise SamewiseError("No workspace is open.")

        folder = self.folders[level]
        try:
            folder.mkdir(parents=level is Scope.USER, exist_ok=True)
        except OSError as error:
            raise SamewiseError(f"The folder {folder} cannot be made: {error.strerror}.") from error
        return folder

    def _check_name_is_free(self, name: str, ignoring: Entry | None = None) -> None:
        for entry in self.entries():
            if entry != ignoring and entry.name.casefold() == name.casefold():
                raise SamewiseError(
                    f"There are settings named {shown(name)} already. Choose another name."
                )

    def _check_removable(self, entry: Entry) -> None:
        """Raise an error if the settings are built in, or if other rules include them."""
        if entry.level is Scope.BUILT_IN:
            raise SamewiseError(
                f"{entry.name} is built in, and cannot be changed. Make a copy of it."
            )
        for other in self._entries_at(entry.level):
            if other != entry and _includes(other, entry.path):
                raise SamewiseError(
                    f"{other.name} includes {entry.path.name}. Remove that @include first."
                )


def export(document: Document, path: Path, *, flat: bool = False) -> list[Path]:
    """Write a document's main file and those that go beside it, and return their paths.

    Built-in files stay as @include lines, unless `flat` asks for them to be written in.
    """
    suffix = f".{document.kind}"
    if path.suffix.lower() == suffix:
        # Someone who names an existing file means to replace it, and the files beside it.
        may_replace = path.exists()
    else:
        path = path.with_name(path.name + suffix)
        may_replace = False

    if not may_replace:
        for file in files_of(path).values():
            if file.exists():
                raise SamewiseError(
                    f"{file.name} is there already, and would be overwritten. Choose another name."
                )
    return write_document(document.flat() if flat else document.portable(), path)


def _entries_in_folder(folder: Path, level: Scope) -> list[Entry]:
    """Return an entry for each main file in a folder, sorted by name."""
    entries = []
    for kind in KINDS:
        for path in folder.glob(f"*.{kind}"):
            if path.is_file():
                entries.append(Entry(path.stem, level, kind, path))
    return sorted(entries, key=lambda entry: entry.name.casefold())


def _includes(entry: Entry, path: Path) -> bool:
    """Return whether an entry's rules include a file. Rules that cannot be read include none."""
    if entry.kind != RULES:
        return False
    try:
        files = RuleFiles(read_text(entry.path), entry.path.parent, entry.name).files
    except SamewiseError:
        return False
    return any(file.path == path.resolve() for file in files)


def _preset_entry(name: str) -> Entry:
    return Entry(name, Scope.BUILT_IN, RULES, RULESETS / f"{name}.{RULES}")


def _check_name(name: str) -> None:
    """Raise an error unless settings may be saved under this name."""
    if not is_file_name(name, LONGEST_NAME):
        raise SamewiseError(f"{shown(name)} cannot be a name. {file_name_advice(LONGEST_NAME)}")
    # The keys of "X.examples" would be written to the file that holds the examples of "X".
    if name.casefold().endswith(".examples"):
        raise SamewiseError(f"{shown(name)} is reserved. Choose another name.")
    if find_preset(name):
        raise SamewiseError(
            f"{name} is a preset, and cannot be changed. Save a copy under another name."
        )


def _rename_files(old: Entry, new: Entry) -> None:
    old_files = files_of(old.path).values()
    new_files = files_of(new.path).values()
    try:
        for old_file, new_file in zip(old_files, new_files, strict=True):
            if old_file.exists():
                old_file.replace(new_file)
    except OSError as error:
        raise SamewiseError(f"{old.name} could not be renamed: {error.strerror}.") from error


def _remove_files(files: Iterable[Path]) -> None:
    for file in files:
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            raise SamewiseError(f"{file.name} could not be removed: {error.strerror}.") from error
