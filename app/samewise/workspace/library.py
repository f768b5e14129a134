"""Named settings: the built-in ones, the user's own and the workspace's."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from samewise.errors import NotFoundError, SamewiseError
from samewise.home import home
from samewise.matching.settings import Settings
from samewise.rules.includes import RuleFiles
from samewise.shipped import RULESETS
from samewise.standardise.lexicon import Lexicon
from samewise.wording import did_you_mean, shown
from samewise.workspace.documents import (
    KINDS,
    RULES,
    Document,
    files_of,
    read_description,
    read_document,
    write_document,
)
from samewise.workspace.names import as_file_name, file_name_advice, is_file_name, unused_name
from samewise.workspace.presets import PRESET_NAMES
from samewise.workspace.text_files import read_text, write_text

FOLDER = "settings"
LONGEST_NAME = 80
_LEXICON = "words.lexicon"


class Level(StrEnum):
    """In the order in which a name is looked for."""

    BUILT_IN = "built-in"
    WORKSPACE = "workspace"
    USER = "user"


@dataclass(frozen=True)
class Entry:
    name: str
    level: Level
    kind: str
    path: Path

    @property
    def description(self) -> str:
        with suppress(SamewiseError):
            return read_description(self.path)
        return ""


class Library:
    """Names are in any letter case. Where no level is given, a name is looked for at all, and new settings go to the
    workspace if there is one."""

    def __init__(self, workspace_folder: Path | None = None) -> None:
        self.folders = {Level.USER: home() / FOLDER}
        if workspace_folder:
            self.folders = {Level.WORKSPACE: workspace_folder / FOLDER} | self.folders
        self.usual_level = next(iter(self.folders))

    def entries(self) -> list[Entry]:
        found = [Entry(name, Level.BUILT_IN, RULES, RULESETS / f"{name}.{RULES}") for name in PRESET_NAMES]
        for level, folder in self.folders.items():
            own = [Entry(path.stem, level, kind, path) for kind in KINDS for path in folder.glob(f"*.{kind}")]
            found += sorted((entry for entry in own if entry.path.is_file()), key=lambda entry: entry.name.casefold())
        return found

    def find(self, name: str, level: Level | None = None) -> Entry | None:
        named = (entry for entry in self.entries() if entry.name.casefold() == name.casefold())
        return next((entry for entry in named if level in (None, entry.level)), None)

    def entry(self, name: str, level: Level | None = None) -> Entry:
        if found := self.find(name, level):
            return found
        hint = did_you_mean(name, (entry.name for entry in self.entries() if level in (None, entry.level)))
        raise NotFoundError(f"There are no settings named {shown(name)}.{hint}")

    def read(self, name: str, level: Level | None = None) -> Document:
        return read_document(self.entry(name, level).path)

    def load(self, name: str, level: Level | None = None) -> Settings:
        return self.read(name, level).settings()

    def save(self, document: Document, level: Level | None = None) -> Entry:
        """Whatever the text, sound or not. It replaces the settings of that name."""
        _check_name(document.name)
        if document.kind not in KINDS:
            raise SamewiseError(f"{shown(document.kind)} is not a kind of settings. The kinds are {', '.join(KINDS)}.")
        earlier = self.find(document.name, level)
        level = earlier.level if earlier else level or self.usual_level
        name = earlier.name if earlier else document.name
        entry = Entry(name, level, document.kind, self._folder(level) / f"{name}.{document.kind}")
        written = write_document(document, entry.path)
        if earlier:
            _remove([file for file in files_of(earlier.path).values() if file not in written])
        return entry

    def save_settings(self, name: str, settings: Settings, level: Level | None = None) -> Entry:
        """The description and the examples that go by this name are kept."""
        document = Document.of(settings, name)
        if self.find(name, level):
            earlier = self.read(name, level)
            document = replace(document, description=earlier.description, examples=earlier.examples)
        return self.save(document, level)

    def add(self, document: Document, level: Level | None = None) -> Entry:
        """As `save`, but it replaces nothing. A preset becomes one text, so that every rule in it can be edited, and
        files that other settings include from another folder are written into them."""
        level = level or self.usual_level
        self._check_free(document.name)
        document = document.from_the_top() if document.folder == RULESETS else document
        return self.save(document if document.folder == self.folders.get(level) else document.portable(), level)

    def copy(self, name: str, new_name: str, level: Level | None = None) -> Entry:
        return self.add(replace(self.read(name), name=new_name), level)

    def free_name(self, wanted: str) -> str:
        name = as_file_name(wanted.removesuffix("_Default"), LONGEST_NAME - 4)
        return unused_name(name or "Settings", (entry.name for entry in self.entries()), " ")

    def rename(self, entry: Entry, name: str, level: Level | None = None) -> Entry:
        """With a level, it also moves there."""
        self._check_removable(entry)
        _check_name(name)
        self._check_free(name, but_for=entry)
        document, level = replace(read_document(entry.path), name=name), level or entry.level
        renamed = Entry(name, level, entry.kind, self._folder(level) / f"{name}.{entry.kind}")
        if level is not entry.level:
            write_document(document.portable(), renamed.path)
            _remove(list(files_of(entry.path).values()))
            return renamed
        try:
            for old, new in zip(files_of(entry.path).values(), files_of(renamed.path).values(), strict=True):
                if old.exists():
                    old.replace(new)
        except OSError as error:
            raise SamewiseError(f"{entry.name} could not be renamed: {error.strerror}.") from error
        return renamed

    def describe(self, entry: Entry, description: str) -> None:
        self.save(replace(read_document(entry.path), description=description), entry.level)

    def delete(self, entry: Entry) -> None:
        self._check_removable(entry)
        _remove(list(files_of(entry.path).values()))

    def import_file(self, path: Path, level: Level | None = None) -> Entry:
        """The files beside it come too. A name that is taken gets a number."""
        if path.suffix.lower() == ".json":
            raise SamewiseError("Choose the .rules file. Its keys are read from the .json file of the same name.")
        document = read_document(path)
        return self.add(replace(document, name=self.free_name(document.name)), level)

    def lexicon(self) -> Lexicon:
        """The workspace's nicknames and placeholders, or else the user's."""
        level = self.lexicon_level()
        return Lexicon.from_json(read_text(self.folders[level] / _LEXICON)) if level else Lexicon()

    def lexicon_level(self) -> Level | None:
        return next((level for level, folder in self.folders.items() if (folder / _LEXICON).is_file()), None)

    def save_lexicon(self, lexicon: Lexicon) -> None:
        write_text(self._folder(self.lexicon_level() or self.usual_level) / _LEXICON, lexicon.to_json())

    def _folder(self, level: Level) -> Path:
        if level not in self.folders:
            cause = "Presets cannot be changed. Save a copy under another name."
            raise SamewiseError(cause if level is Level.BUILT_IN else "No workspace is open.")
        try:
            self.folders[level].mkdir(exist_ok=True)
        except OSError as error:
            raise SamewiseError(f"The folder {self.folders[level]} cannot be made: {error.strerror}.") from error
        return self.folders[level]

    def _check_free(self, name: str, but_for: Entry | None = None) -> None:
        if any(entry.name.casefold() == name.casefold() and entry != but_for for entry in self.entries()):
            raise SamewiseError(f"There are settings named {shown(name)} already. Choose another name.")

    def _check_removable(self, entry: Entry) -> None:
        if entry.level is Level.BUILT_IN:
            raise SamewiseError(f"{entry.name} is built in, and cannot be changed. Make a copy of it.")
        for other in self.entries():
            if other.level is entry.level and other.kind == RULES and other != entry:
                with suppress(SamewiseError):
                    files = RuleFiles(read_text(other.path), other.path.parent, other.name).files
                    if any(file.path == entry.path.resolve() for file in files):
                        break
        else:
            return
        raise SamewiseError(f"{other.name} includes {entry.path.name}. Remove that @include first.")


def export(document: Document, path: Path, *, flat: bool = False) -> list[Path]:
    """The main file, and the others beside it. Unless it is `flat`, it still includes the built-in files."""
    may_replace = path.exists()
    if path.suffix.lower() != f".{document.kind}":
        path, may_replace = path.with_name(f"{path.name}.{document.kind}"), False
    if not may_replace and (taken := [file.name for file in files_of(path).values() if file.exists()]):
        raise SamewiseError(f"{taken[0]} is there already, and would be overwritten. Choose another name.")
    return write_document(document.flat() if flat else document.portable(), path)


def _check_name(name: str) -> None:
    if not is_file_name(name, LONGEST_NAME):
        raise SamewiseError(f"{shown(name)} cannot be a name. {file_name_advice(LONGEST_NAME)}")
    if name.casefold().endswith(".examples"):
        raise SamewiseError(f"{shown(name)} is reserved. Choose another name.")
    if name.casefold() in map(str.casefold, PRESET_NAMES):
        raise SamewiseError(f"{name} is a preset, and cannot be changed. Save a copy under another name.")


def _remove(files: list[Path]) -> None:
    for file in files:
        try:
            file.unlink(missing_ok=True)
        except OSError as error:
            raise SamewiseError(f"{file.name} could not be removed: {error.strerror}.") from error
