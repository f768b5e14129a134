"""This module warns of tests that read an element which no column of the data supplies."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

from samewise.core import shipped
from samewise.core.wording import shown
from samewise.rules.comparators.results import Outcome
from samewise.rules.language import lexer
from samewise.rules.language.checking import Analysis
from samewise.rules.language.diagnostics import Diagnostic, SpanError
from samewise.rules.language.includes import RULES_SUFFIX
from samewise.rules.language.symbols import Definition
from samewise.rules.language.syntax import ElementTest, Negation, NodePath, ancestor_paths, walk
from samewise.standardise.vocabulary import Element


class MissingElement(NamedTuple):
    """The test at `path` reads an element that no column supplies in `group`.

    The group is None if no column supplies the element in any group.
    """

    definition: Definition
    path: NodePath
    element: Element
    group: str | None


def missing_element_warnings(
    analysis: Analysis, missing_elements: Iterable[MissingElement]
) -> tuple[Diagnostic, ...]:
    """Return one warning for each element that is missing where a rule needs it."""
    exemptions = _Exemptions(analysis)
    warnings: dict[Element, Diagnostic] = {}
    for missing in missing_elements:
        if missing.element not in warnings and not exemptions.covers(missing):
            warnings[missing.element] = _warning(analysis, missing)
    return tuple(warnings.values())


def _warning(analysis: Analysis, missing: MissingElement) -> Diagnostic:
    if missing.group is None:
        column = "no column"
    elif missing.group:
        column = f"no column in the group {shown(missing.group)}"
    else:
        column = "no column in the default group"
    cause = (
        f"{missing.definition.title} needs {missing.element}, which {column} supplies, "
        "so it is blank in every record."
    )
    file = missing.definition.file
    test = file.tree.node(missing.path)
    return analysis.files.make_diagnostic(file, SpanError(test.span, cause))


class _Exemptions:
    """This knows which tests need no warning, because their rules allow for a blank."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis

    def covers(self, missing: MissingElement) -> bool:
        """Return whether the test is negated, its element is optional, or its rule is built in."""
        return (
            _is_negated(missing)
            or (missing.definition.name, missing.element) in self._optional_elements
            or missing.definition in self._built_in_definitions
        )

    @cached_property
    def _optional_elements(self) -> set[tuple[str, Element]]:
        """Return each rule name and element for which some level accepts two blanks."""
        optional = set()
        for definition in self._analysis.definitions:
            for _, node in walk(definition.statement):
                if not isinstance(node, ElementTest):
                    continue
                if Outcome.NONE_POPULATED in node.comparison.results:
                    optional.add((definition.name, node.comparison.element))
        return optional

    @cached_property
    def _built_in_definitions(self) -> set[Definition]:
        """Return the definitions of every built-in file that the ruleset holds in full.

        They are recognised by their text, so the file may be included, flattened or copied.
        """
        texts = {
            definition: _collapse_spaces(definition.text)
            for definition in self._analysis.definitions
        }
        present_texts = set(texts.values())
        built_in_texts: set[str] = set()
        for file_texts in _rule_texts_of_built_in_files():
            if file_texts <= present_texts:
                built_in_texts |= file_texts
        return {definition for definition, text in texts.items() if text in built_in_texts}


def _is_negated(missing: MissingElement) -> bool:
    """Return whether the test stands under an odd number of negations."""
    tree = missing.definition.file.tree
    ancestors = [tree.node(path) for path in ancestor_paths(missing.path)]
    negations = [node for node in ancestors if isinstance(node, Negation)]
    return len(negations) % 2 == 1


@cache
def _rule_texts_of_built_in_files() -> list[set[str]]:
    """Return the texts of each built-in file's rules. The lexer is enough, and is quick."""
    texts_by_file = []
    for path in shipped.RULESETS.rglob(f"*{RULES_SUFFIX}"):
        text = path.read_text("utf-8")
        masked_code = lexer.mask_literals(lexer.blank_comments(text))
        statements = [span.of(text) for span in lexer.statement_spans(masked_code)]
        rules = [statement for statement in statements if "{" in statement]
        texts_by_file.append({_collapse_spaces(rule) for rule in rules})
    return texts_by_file


def _collapse_spaces(text: str) -> str:
    return " ".join(text.split())
