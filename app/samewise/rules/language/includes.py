"""This module loads the files that a ruleset includes, and can flatten them into one text."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath

from samewise.core import shipped
from samewise.core.wording import shown
from samewise.rules.language.diagnostics import MOST_PROBLEMS, Diagnostic, SpanError
from samewise.rules.language.escaped_text import unescaped
from samewise.rules.language.limits import MOST_CHARACTERS, MOST_INCLUDES
from samewise.rules.language.parsing import count_punctuation, parse_tree, size_error
from samewise.rules.language.syntax import DefaultCountry, Include, Statement, SyntaxTree

RULES_SUFFIX = ".rules"

# Several statements can name the same file, so statements have a higher limit than files.
_MAX_INCLUDE_STATEMENTS = 10 * MOST_INCLUDES
_TOO_MANY_INCLUDES = f"A ruleset can include {MOST_INCLUDES} files at most."


@dataclass(eq=False)
class RuleFile:
    """This is one parsed file. The ruleset's own text has the name "" and no path.

    `included` maps the index of each `@include` statement to the file that it names.
    """

    name: str
    path: Path | None
    tree: SyntaxTree
    included: dict[int, RuleFile] = field(default_factory=dict)


class RuleFiles:
    """This holds a ruleset's own text, the `root`, and every file that it includes.

    Loading never raises. Whatever goes wrong is added to `diagnostics`, and `all_loaded` is false
    if an `@include` failed. `name` is what diagnostics call the ruleset's own text.
    """

    def __init__(self, text: str, folder: Path | None, name: str) -> None:
        self.root = RuleFile("", None, parse_tree(text))
        self.files = [self.root]
        self.diagnostics: list[Diagnostic] = []
        self.all_loaded = True

        self._root_name = name
        self._folder = folder
        self._search_folders = [base.resolve() for base in _search_folders(folder)]

        # The limits apply to all the files together.
        self._character_count = len(text)
        self._punctuation_count = count_punctuation(text[:MOST_CHARACTERS])
        self._include_count = 0

        self._load_includes(self.root, ())

    @property
    def has_max_diagnostics(self) -> bool:
        """Return whether so much has been reported that any more would be dropped."""
        return len(self.diagnostics) >= MOST_PROBLEMS

    def report(self, file: RuleFile, error: SpanError) -> None:
        """Add an error in one of the files to `diagnostics`, unless there are too many."""
        if not self.has_max_diagnostics:
            self.diagnostics.append(self.make_diagnostic(file, error))

    def make_diagnostic(self, file: RuleFile, error: SpanError) -> Diagnostic:
        """Return the diagnostic for an error in one of the files, without reporting it."""
        name = file.name or self._root_name
        return error.placed(file.tree.text, name, included=file is not self.root)

    def file_named(self, name: str) -> RuleFile:
        """Return the file of that name, or the root if there is none."""
        return next((file for file in self.files if file.name == name), self.root)

    def statements(self) -> Iterator[tuple[RuleFile, int, Statement]]:
        """Yield each statement with its file and its index there, in the order of the flat text."""
        visited = {self.root}

        def statements_of(file: RuleFile) -> Iterator[tuple[RuleFile, int, Statement]]:
            for index, statement in enumerate(file.tree.statements):
                yield file, index, statement
                included = file.included.get(index)
                if included and included not in visited:
                    visited.add(included)
                    yield from statements_of(included)

        return statements_of(self.root)

    def default_country(self) -> DefaultCountry | None:
        """Return the `@default.country` that applies. A file overrules those that it includes."""
        for file in self.files:
            for statement in file.tree.statements:
                if isinstance(statement, DefaultCountry):
                    return statement
        return None

    def flat_text(self) -> str:
        """Return one text with the same meaning and every comment, but no `@include`."""
        return self._flatten(self.root, self.default_country(), {self.root})

    def _flatten(
        self, file: RuleFile, country: DefaultCountry | None, visited: set[RuleFile]
    ) -> str:
        """Return a file's text with the files that it includes in place, each only once."""
        text = file.tree.text
        pieces = []
        copied_to = 0
        for index, statement in enumerate(file.tree.statements):
            is_overruled = (
                isinstance(statement, DefaultCountry)
                and file is not self.root
                and statement is not country
            )
            if is_overruled or isinstance(statement, Include):
                # The statement is left out, but the comments inside it stay.
                pieces.append(text[copied_to : statement.span.start])
                for comment in file.tree.comments_in(statement.span):
                    pieces.append(comment.of(text) + "\n")
                copied_to = statement.span.end

            included = file.included.get(index)
            if included and included not in visited:
                visited.add(included)
                line_so_far = text[: statement.span.start].rpartition("\n")[2]
                if line_so_far.strip():
                    pieces.append("\n")
                pieces.append(self._flatten(included, country, visited).rstrip() + "\n")

        pieces.append(text[copied_to:])
        return "".join(pieces)

    def _load_includes(self, file: RuleFile, including_files: tuple[RuleFile, ...]) -> None:
        """Report a file's syntax errors, and load the files that it includes."""
        for syntax_error in file.tree.errors:
            self.report(file, syntax_error)

        for index, statement in enumerate(file.tree.statements):
            if isinstance(statement, Include) and self._include_count <= _MAX_INCLUDE_STATEMENTS:
                try:
                    file.included[index] = self._load(statement, (*including_files, file))
                except SpanError as error:
                    self.all_loaded = False
                    self.report(file, error)

    def _load(self, include: Include, including_files: tuple[RuleFile, ...]) -> RuleFile:
        """Return the file that an `@include` names, and load it if it is new.

        `including_files` leads from the root to the file that holds the statement.
        """
        self._include_count += 1
        if self._include_count > _MAX_INCLUDE_STATEMENTS:
            raise SpanError(include.span, _TOO_MANY_INCLUDES)

        name, path = self._find(include, PurePosixPath(including_files[-1].name).parent)
        for loaded in self.files:
            if loaded.path == path:
                _refuse_cycle(include, loaded, including_files)
                return loaded
        if len(self.files) > MOST_INCLUDES:
            raise SpanError(include.span, _TOO_MANY_INCLUDES)

        text = _read_text(include, path)
        self._add_to_size(include, text)
        file = RuleFile(name, path, parse_tree(text))
        self.files.append(file)
        self._load_includes(file, including_files)
        return file

    def _add_to_size(self, include: Include, text: str) -> None:
        """Count an included text towards the size limits, and raise if it passes one."""
        self._character_count += len(text)
        if self._character_count <= MOST_CHARACTERS:
            self._punctuation_count += count_punctuation(text)
        error = size_error(self._character_count, self._punctuation_count, include.span)
        if error:
            raise error

    def _find(self, include: Include, subfolder: PurePosixPath) -> tuple[str, Path]:
        """Return the name and the path of the file that an `@include` names.

        In each search folder it is sought first in `subfolder`, which is that of the including
        file, and then at the top. A path that leads out of the search folder is never followed.
        """
        written = PureWindowsPath(include.file)  # It accepts both kinds of slash.
        if written.anchor:
            cause = "An included file is named from the ruleset's folder, not by a full path."
            raise SpanError(include.span, cause)

        for folder in self._search_folders:
            for start in dict.fromkeys([folder / subfolder, folder]):
                try:
                    path = (start / written.as_posix()).resolve()
                    if path.is_relative_to(folder) and path.is_file():
                        return path.relative_to(folder).as_posix(), path
                except (OSError, ValueError, RuntimeError):
                    continue  # The name is not a valid path, or it is a loop of links.

        where = "in this ruleset's folder or among" if self._folder else "among"
        cause = f"There is no file {shown(include.file)} {where} the built-in rules."
        # Listing the folders is slow, so only the first failure gets a suggestion.
        valid_names = includable_files(self._folder) if self.all_loaded else []
        raise SpanError(include.span, cause, include.file, valid_names)


def includable_files(folder: Path | None) -> list[str]:
    """Return the names of the rule files in the search folders and their direct subfolders."""
    names = []
    for base in _search_folders(folder):
        for pattern in (f"*{RULES_SUFFIX}", f"*/*{RULES_SUFFIX}"):
            names += [path.relative_to(base).as_posix() for path in sorted(base.glob(pattern))]
    return list(dict.fromkeys(names))


def _search_folders(folder: Path | None) -> list[Path]:
    """Return where `@include` looks: in the ruleset's folder, then among the built-in rules."""
    if folder:
        return [folder, shipped.RULESETS]
    return [shipped.RULESETS]


def _refuse_cycle(include: Include, file: RuleFile, including_files: tuple[RuleFile, ...]) -> None:
    if file in including_files:
        cycle = [*including_files[including_files.index(file) :], file]
        names = " > ".join(member.name for member in cycle)
        raise SpanError(include.span, f"These files include each other in a cycle: {names}.")


def _read_text(include: Include, path: Path) -> str:
    """Read an included file, but no more of it than shows that it is past the size limit."""
    try:
        with path.open(encoding="utf-8-sig") as stream:
            return unescaped(stream.read(MOST_CHARACTERS + 1))
    except UnicodeError:
        cause = f"{shown(include.file)} is not UTF-8 text. Save it as UTF-8."
    except OSError as error:
        cause = f"{shown(include.file)} cannot be read: {error.strerror}."
    raise SpanError(include.span, cause)
