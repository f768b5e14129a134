"""Semantic analysis builds a ruleset's symbol table, and finds the errors between statements."""

from __future__ import annotations

import re
from pathlib import Path

from samewise.core.wording import listed, shown
from samewise.rules.language.chains import MISSING_RESULTS, is_step_name
from samewise.rules.language.descriptions import read_descriptions
from samewise.rules.language.diagnostics import Diagnostic, Span, SpanError, line_and_column
from samewise.rules.language.includes import RuleFile, RuleFiles
from samewise.rules.language.limits import MOST_DEFINITIONS_OF_A_RULE
from samewise.rules.language.nesting import check_nesting
from samewise.rules.language.registry import ELEMENTS, LEVEL_CODES, MATCH
from samewise.rules.language.symbols import Definition, SymbolTable, is_match_rule
from samewise.rules.language.syntax import (
    Alias,
    DefaultCountry,
    InvalidStatement,
    Never,
    Reference,
    Rule,
    references_in,
)
from samewise.standardise.countries import alpha2, country_code, country_names

_MAX_COUNTRY_NAME_LENGTH = 100


class Analysis(SymbolTable):
    """An analysis holds all that can be known of rule text without the data.

    It never raises, so the editors can use it on broken text. `tree` is that of the ruleset's own
    text. `@include` looks in `folder`, and `name` is what diagnostics call the text.
    """

    def __init__(self, text: str, folder: Path | None = None, name: str = "") -> None:
        super().__init__()
        self.files = RuleFiles(text, folder, name)
        self.tree = self.files.root.tree
        self.descriptions = read_descriptions(file.tree for file in self.files.files)
        _Checker(self, self.files).run()

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """Return the errors by file and position, starting with the ruleset's own text."""
        return sorted(
            self.files.diagnostics,
            key=lambda diagnostic: (diagnostic.included, diagnostic.file, diagnostic.span),
        )


def country_fault(code: str, span: Span) -> SpanError | None:
    """Return an error at `span` unless `code` is a country code of three letters."""
    if alpha2(code):
        return None
    cause = f"{shown(code)} is not a country code of three letters, such as GBR, USA or AUS."
    # Another name for a country, such as UK, suggests that country's code and no other.
    intended = country_code(code[:_MAX_COUNTRY_NAME_LENGTH]) if code.isprintable() else None
    if intended:
        return SpanError(span, cause, intended, [intended])
    return SpanError(span, cause, code, country_names())


class _Checker:
    """This fills a symbol table from the statements, and reports errors to their files."""

    def __init__(self, symbols: SymbolTable, files: RuleFiles) -> None:
        self._symbols = symbols
        self._files = files
        self._countries: dict[RuleFile, str] = {}
        # The first definition of each name, level and group.
        self._first_definitions: dict[tuple[str, int, str | None], Definition] = {}
        # The case-folded names that a broken statement may have meant to define. Their uses are
        # not reported, because the error is not there.
        self._broken_names: set[str] = set()

    def run(self) -> None:
        """Declare everything that the statements define, then check how it is used."""
        statements = list(self._files.statements())

        # Aliases come first, because a rule can use one that is defined below it.
        for file, _, statement in statements:
            if isinstance(statement, Alias):
                self._declare_alias(file, statement)
            elif isinstance(statement, DefaultCountry):
                self._check_country(file, statement)

        for file, index, statement in statements:
            if isinstance(statement, Rule):
                self._declare_rule(file, index, statement)
            elif isinstance(statement, Never):
                self._symbols.nevers.append(Definition(file, index, statement))
            elif isinstance(statement, InvalidStatement):
                left_side = statement.text.partition("{")[0]
                self._broken_names.update(re.findall(r"[\w-]+", left_side.casefold()))

        for definition in self._symbols.definitions:
            for reference in references_in(definition.statement):
                if not self._files.has_max_diagnostics:
                    self._check_reference(definition, reference)

        check_nesting(self._symbols, self._files)
        self._check_match_rule_exists()

    def _check_country(self, file: RuleFile, statement: DefaultCountry) -> None:
        """Check that the code is a country's, and that its file names no other country."""
        error = country_fault(statement.code, statement.span)
        if error:
            self._files.report(file, error)
            return
        first_code = self._countries.setdefault(file, statement.code)
        if first_code != statement.code:
            self._report(file, statement.span, f"The default country is already {first_code}.")

    def _declare_alias(self, file: RuleFile, alias: Alias) -> None:
        key = alias.name.casefold()
        code = alias.level.upper()
        if code not in LEVEL_CODES:
            cause = f"An alias stands for {listed(LEVEL_CODES)}, not {shown(alias.level)}."
            self._report(file, alias.level_span, cause)
            self._broken_names.add(key)
            return

        # A predefined name such as Close may be given another level; an alias or a code may not.
        if key in self._symbols.aliases or key.upper() in LEVEL_CODES:
            existing_code = LEVEL_CODES[self._symbols.levels[key]]
            if existing_code != code:
                cause = f"{shown(alias.name)} already stands for {existing_code}."
                self._report(file, alias.name_span, cause)
                return

        self._symbols.aliases.setdefault(key, (file, alias))
        self._symbols.levels[key] = LEVEL_CODES.index(code)

    def _declare_rule(self, file: RuleFile, index: int, rule: Rule) -> None:
        key = rule.name.casefold()
        level = self._symbols.find_level(rule.level)
        if level is None:
            self._report_unknown_level(file, rule.level, rule.level_span)
            self._broken_names.add(key)
            return

        group = None if rule.group is None else rule.group.casefold()
        definition = Definition(file, index, rule, _canonical_name(rule.name), level, group)
        first = self._first_definitions.setdefault((key, level, group), definition)
        definitions = self._symbols.rules.setdefault(key, [])
        if len(definitions) >= MOST_DEFINITIONS_OF_A_RULE:
            cause = (
                f"A rule has {MOST_DEFINITIONS_OF_A_RULE} definitions at most, "
                "over all its levels and groups."
            )
            self._report(file, rule.name_span, cause)
        elif first is definition:
            definitions.append(definition)
        elif not self._files.has_max_diagnostics:
            cause = _defined_twice(definition, first)
            self._report(file, Span(rule.name_span.start, rule.level_span.end), cause)

    def _check_reference(self, enclosing: Definition, reference: Reference) -> None:
        level = self._symbols.reference_level(reference, enclosing.level)
        if reference.level is not None and level is None:
            self._report_unknown_level(enclosing.file, reference.level, reference.level_span)
            return
        if self._symbols.resolve(reference, enclosing.level):
            return
        if self._may_be_hidden_by_error(reference.name):
            return

        if self._symbols.definitions_of(reference.name):
            error = self._no_suitable_definition(reference, level)
        else:
            error = self._no_such_rule(enclosing, reference)
        self._files.report(enclosing.file, error)

    def _no_such_rule(self, enclosing: Definition, reference: Reference) -> SpanError:
        name = reference.name
        if ELEMENTS.find(name):
            cause = (
                f"{name} has no rule of its own. "
                f"Define one, or write a test such as {name}[ExactMatch]."
            )
            return SpanError(reference.name_span, cause)

        suggestions = [
            other for other in self._symbols.rule_names if other not in (enclosing.name, MATCH)
        ]
        cause = f"There is no rule named {shown(name)}."
        return SpanError(reference.name_span, cause, name, suggestions)

    def _no_suitable_definition(self, reference: Reference, level: int | None) -> SpanError:
        """Say why none of the definitions of a rule that exists can serve a reference."""
        name = reference.name
        if level is None:
            cause = f"In @never a reference needs a level, such as {name}.L0."
            return SpanError(reference.inner_span, cause)
        if self._symbols.definitions_up_to(name, level):
            return SpanError(reference.span, f"{name} is defined only for other groups.")

        titles = sorted({definition.title for definition in self._symbols.definitions_of(name)})
        cause = (
            f"{name} is not defined at {LEVEL_CODES[level]} or any stricter level, "
            f"only as {listed(titles, 'and')}."
        )
        return SpanError(reference.inner_span, cause)

    def _report_unknown_level(self, file: RuleFile, written: str, span: Span) -> None:
        if is_step_name(written):
            # A test without its results, such as Surname.Soundex, parses as a reference.
            self._report(file, span, MISSING_RESULTS)
        elif not self._may_be_hidden_by_error(written):
            cause = f"{shown(written)} is not a level. The levels are L0 to L3 and their aliases."
            self._files.report(file, SpanError(span, cause, written, self._symbols.level_names))

    def _check_match_rule_exists(self) -> None:
        if self._symbols.definitions_of(MATCH):
            return
        if self._may_be_hidden_by_error(MATCH) or self._files.root.tree.errors:
            return
        cause = (
            "There is no Match rule. "
            "Add one, such as Match.L0 = {Surname[ExactMatch] & Postcode[ExactMatch]}."
        )
        self._report(self._files.root, Span(), cause)

    def _may_be_hidden_by_error(self, name: str) -> bool:
        """Return whether a broken statement, or a file that failed to load, may define the name."""
        return name.casefold() in self._broken_names or not self._files.all_loaded

    def _report(self, file: RuleFile, span: Span, cause: str) -> None:
        self._files.report(file, SpanError(span, cause))


def _canonical_name(rule_name: str) -> str:
    """Return the language's own spelling of Match or an element, and any other name unchanged."""
    element = ELEMENTS.find(rule_name)
    if element:
        return str(element.name)
    return MATCH if is_match_rule(rule_name) else rule_name


def _defined_twice(repeat: Definition, first: Definition) -> str:
    """Return the message for a definition that repeats an earlier one."""
    line, _ = line_and_column(first.file.tree.text, first.statement.span.start)
    place = f"line {line}"
    if first.file is not repeat.file:
        place += f" of {first.file.name or 'the including file'}"
    return f"{repeat.title} is defined twice: it is also on {place}."
