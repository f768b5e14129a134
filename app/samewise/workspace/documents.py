"""Settings as their author wrote them, sound or not, and the files that hold them."""

from __future__ import annotations

import re
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from samewise.errors import SamewiseError
from samewise.matching.saved_settings import settings_from_json
from samewise.matching.settings import RuleSettings, Settings
from samewise.rules.includes import RuleFiles
from samewise.rules.key_files import dump_keys, parse_keys
from samewise.rules.problems import RuleError
from samewise.rules.registry import MATCH
from samewise.rules.ruleset import parse_rules
from samewise.shipped import RULESETS
from samewise.sources.output import replacing
from samewise.workspace.examples import Example, parse_examples
from samewise.workspace.text_files import json_text, parse_json, read_text

RULES = "rules"
KINDS = (RULES, "scenarios", "automated")
"""Each is the suffix of its main file."""
EXAMPLES_SUFFIX = ".examples.json"
_INCLUDE_LINES = re.compile(r"^@include .*\n+", re.MULTILINE)
_OPENING_COMMENT = re.compile(r"\s*/\*(.*?)\*/", re.DOTALL)


@dataclass(frozen=True)
class Document:
    """`text` is the rules, or the JSON of another kind of settings. `@include` looks in `folder`."""

    name: str
    kind: str
    text: str
    keys: str = ""
    description: str = ""
    examples: str = ""
    folder: Path | None = None

    @staticmethod
    def of(settings: Settings, name: str = "") -> Document:
        name = name or settings.name
        if isinstance(settings, RuleSettings):
            return Document(name, RULES, settings.ruleset.flat_text, dump_keys(settings.keys))
        saved = settings.to_json()
        return Document(name, file_kind(saved["kind"]), json_text(saved))

    def settings(self) -> Settings:
        if self.kind == RULES:
            return self._rule_settings()
        saved = parse_json(self.text, f"{self.name}.{self.kind}")
        if not isinstance(saved, dict):
            raise SamewiseError(f"{self.name}.{self.kind} should hold one object, in curly brackets.")
        return settings_from_json(saved | {"name": self.name})

    def _rule_settings(self) -> RuleSettings:
        """An error lists the problems of both files."""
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
        return parse_examples(self.examples, self.name + EXAMPLES_SUFFIX)

    def flat(self) -> Document:
        """With the included files in place, so that it means the same in any folder."""
        text = RuleFiles(self.text, self.folder, self.name).flat_text() if self.kind == RULES else self.text
        return replace(self, text=text, folder=None)

    def from_the_top(self) -> Document:
        """A preset as one text to edit, which starts with the Match rules and works down to their parts."""
        root, *included = RuleFiles(self.text, self.folder, self.name).files
        included.sort(key=lambda file: not any(getattr(one, "name", "") == MATCH for one in file.tree.statements))
        texts = (_INCLUDE_LINES.sub("", file.tree.text).strip() for file in (root, *included))
        return replace(self, text="\n\n".join(texts) + "\n", folder=None)

    def portable(self) -> Document:
        """As it is if it includes only built-in files, and otherwise flat."""
        included = RuleFiles(self.text, self.folder, self.name).files[1:] if self.kind == RULES else []
        folder = self.folder.resolve() if self.folder and self.folder != RULESETS else None
        return self.flat() if any(folder and one.path and one.path.is_relative_to(folder) for one in included) else self


def file_kind(settings_kind: str) -> str:
    return settings_kind if settings_kind in KINDS else "scenarios"


def files_of(path: Path) -> dict[str, Path]:
    """The main file and those that go beside it, by the field of `Document` that each holds."""
    suffixes = {"description": ".description", "examples": EXAMPLES_SUFFIX}
    if path.suffix.lower() == f".{RULES}":
        suffixes["keys"] = ".json"
    return {field: path.with_suffix(suffix) for field, suffix in suffixes.items()} | {"text": path}


def read_document(path: Path, kind: str = "") -> Document:
    if (kind := kind or path.suffix.lower().removeprefix(".")) not in KINDS:
        raise SamewiseError(f"{path.name} is not a settings file. Choose one that ends in .{', .'.join(KINDS)}.")
    texts = {field: read_text(file) for field, file in files_of(path).items() if file == path or file.is_file()}
    texts["description"] = read_description(path)
    return Document(path.stem, kind, **texts, folder=path.parent)


def read_description(path: Path) -> str:
    """Rules without a description of their own have their opening comment."""
    if (own := files_of(path)["description"]).is_file():
        return read_text(own).strip()
    comment = _OPENING_COMMENT.match(read_text(path))
    return " ".join(comment[1].split()) if comment else ""


def write_document(document: Document, path: Path) -> list[Path]:
    """No file is replaced until all are written. The examples and description go only if there are or were any."""
    written = []
    with ExitStack() as stack:
        for field, file in files_of(path).items():
            if (text := getattr(document, field)) or field in ("text", "keys") or file.exists():
                stack.enter_context(replacing(file)).write_bytes(text.encode(errors="replace"))
                written.append(file)
    return written
