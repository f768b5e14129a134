"""Settings as their author wrote them, with or without errors, and the files that hold them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from samewise.approaches.registry import APPROACHES, find_approach, settings_from_json
from samewise.approaches.rules.settings import RuleSettings
from samewise.core.errors import SamewiseError
from samewise.core.shipped import RULESETS
from samewise.evaluate.examples import Example, parse_examples
from samewise.io.output import replacing
from samewise.io.text_files import json_text, parse_json, read_text
from samewise.library.presets import Preset, find_preset
from samewise.matching.settings import Settings
from samewise.rules.keys.files import dump_keys, parse_keys
from samewise.rules.language.diagnostics import RuleError
from samewise.rules.language.escaped_text import unescaped
from samewise.rules.language.includes import RuleFiles
from samewise.rules.language.registry import MATCH
from samewise.rules.language.ruleset import parse_rules

RULES = "rules"
# Each kind of document is also the suffix of its main file.
KINDS = tuple(dict.fromkeys(approach.file_kind for approach in APPROACHES))
EXAMPLES_SUFFIX = ".examples.json"

# The files for these fields of a document are written even if they are empty.
_REQUIRED_FIELDS = ("text", "keys")
_INCLUDE_LINES = re.compile(r"^@include .*\n+", re.MULTILINE)
_OPENING_COMMENT = re.compile(r"\s*/\*(.*?)\*/", re.DOTALL)


@dataclass(frozen=True)
class Document:
    """A document holds the unchecked texts of one set of settings."""

    name: str
    kind: str
    # This is the rules, or the JSON of another kind of settings.
    text: str
    keys: str = ""
    description: str = ""
    examples: str = ""
    # This is where @include looks for files.
    folder: Path | None = None

    @staticmethod
    def of(settings: Settings, name: str = "") -> Document:
        """Return settings written out as a document, under their own name if none is given."""
        name = name or settings.name
        kind = file_kind(settings.kind)
        rules = settings.written_rules
        if rules is None:
            return Document(name, kind, json_text(settings.to_json()))
        return Document(name, kind, rules.flat_text, dump_keys(settings.written_keys))

    def settings(self) -> Settings:
        """Return the settings that the document describes, or raise an error if it has any."""
        if self.kind == RULES:
            return self._rule_settings()

        file_name = f"{self.name}.{self.kind}"
        saved = parse_json(self.text, file_name)
        if not isinstance(saved, dict):
            raise SamewiseError(f"{file_name} should hold one object, in curly brackets.")
        return settings_from_json(saved | {"name": self.name})

    def _rule_settings(self) -> RuleSettings:
        """Parse the keys and the rules. An error lists the problems of both, the rules' first."""
        problems = []
        try:
            keys = parse_keys(self.keys, name=f"{self.name}.json")
        except RuleError as error:
            problems = error.problems
        try:
            ruleset = parse_rules(self.text, folder=self.folder, name=f"{self.name}.rules")
        except RuleError as error:
            problems = error.problems + problems

        if problems:
            raise RuleError(problems)
        return RuleSettings(self.name, keys, ruleset)

    def parsed_examples(self) -> list[Example]:
        """Return the document's examples, or raise an error if they cannot be read."""
        return parse_examples(self.examples, self.name + EXAMPLES_SUFFIX)

    def flat(self) -> Document:
        """Return a copy with the included files written in, which means the same in any folder."""
        if self.kind != RULES:
            return replace(self, folder=None)
        return replace(self, text=self._rule_files().flat_text(), folder=None)

    def from_the_top(self) -> Document:
        """Return a preset as one text, which has the Match rules first and then their parts."""
        root, *included = self._rule_files().files
        # False sorts first, so this brings the files with Match rules to the front.
        included.sort(key=lambda file: not _defines_match(file.tree.statements))
        texts = [_INCLUDE_LINES.sub("", file.tree.text).strip() for file in (root, *included)]
        return replace(self, text="\n\n".join(texts) + "\n", folder=None)

    def portable(self) -> Document:
        """Return the document as it is if it includes only built-in files, and otherwise flat."""
        if self.kind != RULES:
            return self
        included = self._rule_files().files[1:]
        if self.folder is None or self.folder == RULESETS:
            return self

        folder = self.folder.resolve()
        if any(file.path and file.path.is_relative_to(folder) for file in included):
            return self.flat()
        return self

    def _rule_files(self) -> RuleFiles:
        return RuleFiles(self.text, self.folder, self.name)


def _defines_match(statements: Iterable[object]) -> bool:
    return any(getattr(statement, "name", "") == MATCH for statement in statements)


def file_kind(settings_kind: str) -> str:
    """Return the kind of document that holds settings of this kind."""
    return find_approach(settings_kind).file_kind


def files_of(path: Path) -> dict[str, Path]:
    """Return a main file and those that go beside it, by the document's field that each holds."""
    files = {
        "description": path.with_suffix(".description"),
        "examples": path.with_suffix(EXAMPLES_SUFFIX),
    }
    if path.suffix.lower() == f".{RULES}":
        files["keys"] = path.with_suffix(".json")
    files["text"] = path
    return files


def read_document(path: Path, kind: str = "") -> Document:
    """Read a main file and those beside it. The kind is taken from the suffix if none is given."""
    preset = _borrowed_preset(path)
    if preset:
        # The examples are left out, because their addresses are another country's.
        description = read_description(path)
        text = preset.rules_text()
        return Document(preset.name, RULES, text, preset.keys_text(), description, folder=RULESETS)

    kind = kind or path.suffix.lower().removeprefix(".")
    if kind == "json":
        return _read_json_document(path)
    if kind not in KINDS:
        suffixes = ", ".join(f".{known}" for known in KINDS)
        raise SamewiseError(
            f"{path.name} is not a settings file. Choose one that ends in {suffixes}."
        )

    texts = {}
    for field, file in files_of(path).items():
        if file == path or file.is_file():
            texts[field] = read_text(file)
    if kind == RULES:
        texts = {field: unescaped(text) for field, text in texts.items()}
    texts["description"] = read_description(path)
    return Document(path.stem, kind, **texts, folder=path.parent)


def _read_json_document(path: Path) -> Document:
    """Read settings from a .json file, which says itself what kind they are."""
    text = read_text(path)
    saved = parse_json(text, path.name)
    if not isinstance(saved, dict) or saved.get("kind", RULES) == RULES:
        raise SamewiseError(
            f"{path.name} is not a settings file. If it holds keys, choose their .{RULES} file."
        )
    return Document(path.stem, file_kind(saved["kind"]), text, folder=path.parent)


def _borrowed_preset(path: Path) -> Preset | None:
    """Return the preset that this path stands for, if it is one that has no files of its own."""
    preset = find_preset(path.stem) if path.parent == RULESETS else None
    return preset if preset and preset.is_borrowed else None


def read_description(path: Path) -> str:
    """Return the description beside a main file, else the file's opening comment, else ""."""
    preset = _borrowed_preset(path)
    if preset:
        path = preset.rules_file

    description_file = files_of(path)["description"]
    if description_file.is_file():
        return read_text(description_file).strip()

    comment = _OPENING_COMMENT.match(unescaped(read_text(path)))
    if not comment:
        return ""
    return " ".join(comment[1].split())


def write_document(document: Document, path: Path) -> list[Path]:
    """Write a document's files and return their paths. None is replaced until all are written.

    Empty examples, or an empty description, are written only to replace an existing file.
    """
    written = []
    with ExitStack() as stack:
        for field, file in files_of(path).items():
            text = getattr(document, field)
            if text or field in _REQUIRED_FIELDS or file.exists():
                temporary = stack.enter_context(replacing(file))
                temporary.write_bytes(text.encode(errors="replace"))
                written.append(file)
    return written
