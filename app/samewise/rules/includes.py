"""A ruleset's own text together with the files that it includes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath, PureWindowsPath

from samewise import shipped
from samewise.rules.limits import MOST_CHARACTERS, MOST_INCLUDES
from samewise.rules.parsing import count_marks, parse_tree, size_fault
from samewise.rules.problems import MOST_PROBLEMS, FaultError, Problem
from samewise.rules.syntax import DefaultCountry, Include, Statement, Tree
from samewise.wording import shown

SUFFIX = ".rules"
_MOST_INCLUDE_LINES = 10 * MOST_INCLUDES


@dataclass(eq=False)
class RuleFile:
    """`name` is "" for the ruleset's own text. `included` gives the file that each `@include` names, by its index."""

    name: str
    path: Path | None
    tree: Tree
    included: dict[int, RuleFile] = field(default_factory=dict)


class RuleFiles:
    """Reading never raises: whatever goes wrong is added to `problems`."""

    def __init__(self, text: str, folder: Path | None, name: str) -> None:
        self.problems: list[Problem] = []
        self.root = RuleFile("", None, parse_tree(text))
        self.files = [self.root]
        self.complete = True
        self._name, self._folder = name, folder
        self._folders = [base.resolve() for base in (folder, shipped.RULESETS) if base]
        self._characters, self._marks = len(text), count_marks(text[:MOST_CHARACTERS])
        self._includes = 0
        self._read(self.root, ())

    def report(self, file: RuleFile, fault: FaultError) -> None:
        if len(self.problems) < MOST_PROBLEMS:
            self.problems.append(self.placed(file, fault))

    def placed(self, file: RuleFile, fault: FaultError) -> Problem:
        return fault.placed(file.tree.text, file.name or self._name, included=file is not self.root)

    def named(self, name: str) -> RuleFile:
        """The root, if no file has that name."""
        return next((file for file in self.files if file.name == name), self.root)

    def statements(self) -> Iterator[tuple[RuleFile, int, Statement]]:
        """Each statement with its file and index, in the order of the flat text."""
        seen = {self.root}

        def within(file: RuleFile) -> Iterator[tuple[RuleFile, int, Statement]]:
            for index, statement in enumerate(file.tree.statements):
                yield file, index, statement
                if (other := file.included.get(index)) and other not in seen:
                    seen.add(other)
                    yield from within(other)

        return within(self.root)

    def default_country(self) -> DefaultCountry | None:
        """A file comes before those that it includes."""
        statements = (statement for file in self.files for statement in file.tree.statements)
        return next((statement for statement in statements if isinstance(statement, DefaultCountry)), None)

    def flat_text(self) -> str:
        """One text with the same meaning and every comment, and no `@include`."""
        country, seen = self.default_country(), {self.root}

        def flat(file: RuleFile) -> str:
            text, pieces, done = file.tree.text, [], 0
            for index, statement in enumerate(file.tree.statements):
                overruled = isinstance(statement, DefaultCountry) and file is not self.root and statement is not country
                if overruled or isinstance(statement, Include):
                    start, end = statement.span
                    pieces.append(text[done:start])
                    pieces += [comment.of(text) + "\n" for comment in file.tree.comments_in(statement.span)]
                    done = end
                if (other := file.included.get(index)) and other not in seen:
                    seen.add(other)
                    on_own_line = not text[: statement.span.start].rpartition("\n")[2].strip()
                    pieces.append(("" if on_own_line else "\n") + flat(other).rstrip() + "\n")
            return "".join(pieces) + text[done:]

        return flat(self.root)

    def _read(self, file: RuleFile, above: tuple[RuleFile, ...]) -> None:
        for fault in file.tree.faults:
            self.report(file, fault)
        for index, statement in enumerate(file.tree.statements):
            if isinstance(statement, Include) and self._includes <= _MOST_INCLUDE_LINES:
                try:
                    file.included[index] = self._include(statement, (*above, file))
                except FaultError as fault:
                    self.complete = False
                    self.report(file, fault)

    def _include(self, include: Include, above: tuple[RuleFile, ...]) -> RuleFile:
        self._includes += 1
        too_many = FaultError(include.span, f"A ruleset can include {MOST_INCLUDES} files at most.")
        if self._includes > _MOST_INCLUDE_LINES:
            raise too_many
        name, path = self._find(include, PurePosixPath(above[-1].name).parent)
        if known := next((file for file in self.files if file.path == path), None):
            if known in above:
                circle = " > ".join(file.name for file in (*above[above.index(known) :], known))
                raise FaultError(include.span, f"These files include each other in a cycle: {circle}.")
            return known
        if len(self.files) > MOST_INCLUDES:
            raise too_many
        try:
            with path.open(encoding="utf-8-sig") as stream:
                text = stream.read(MOST_CHARACTERS + 1)
        except UnicodeError:
            raise FaultError(include.span, f"{shown(include.file)} is not UTF-8 text. Save it as UTF-8.") from None
        except OSError as error:
            raise FaultError(include.span, f"{shown(include.file)} cannot be read: {error.strerror}.") from None
        self._characters += len(text)
        self._marks += count_marks(text) if self._characters <= MOST_CHARACTERS else 0
        if fault := size_fault(self._characters, self._marks, include.span):
            raise fault
        self.files.append(file := RuleFile(name, path, parse_tree(text)))
        self._read(file, above)
        return file

    def _find(self, include: Include, beside: PurePosixPath) -> tuple[str, Path]:
        written = PureWindowsPath(include.file)
        if written.anchor:
            raise FaultError(include.span, "An included file is named from the ruleset's folder, not by a full path.")
        for folder in self._folders:
            for start in dict.fromkeys([folder / beside, folder]):
                try:
                    path = (start / written.as_posix()).resolve()
                    if path.is_relative_to(folder) and path.is_file():
                        return path.relative_to(folder).as_posix(), path
                except (OSError, ValueError, RuntimeError):
                    continue
        where = "in this ruleset's folder or among" if self._folder else "among"
        cause = f"There is no file {shown(include.file)} {where} the built-in rules."
        valid = includable(self._folder) if self.complete else ()
        raise FaultError(include.span, cause, include.file, valid)


def includable(folder: Path | None) -> list[str]:
    """The names that `@include` is likely to be given: rule files in each folder and one step below."""
    folders = [base for base in (folder, shipped.RULESETS) if base]
    found = (
        path.relative_to(base).as_posix()
        for base in folders
        for pattern in (f"*{SUFFIX}", f"*/*{SUFFIX}")
        for path in sorted(base.glob(pattern))
    )
    return list(dict.fromkeys(found))
