"""This check follows the references between rules, to find cycles and rules that nest too deep.

It is a depth-first search that remembers the height of each definition that it has finished.
"""

from __future__ import annotations

from samewise.rules.language.diagnostics import SpanError
from samewise.rules.language.includes import RuleFiles
from samewise.rules.language.limits import MOST_DEPTH
from samewise.rules.language.symbols import Definition, SymbolTable
from samewise.rules.language.syntax import Expression, Reference, children


def check_nesting(symbols: SymbolTable, files: RuleFiles) -> None:
    """Report to `files` each cycle of references, and each place where rules nest too deep."""
    checker = _NestingChecker(symbols, files)
    for definition in symbols.definitions:
        checker.definition_height(definition, (), 0)


class _NestingChecker:
    """This measures heights, and reports what it finds on the way.

    The depth of a node counts the nodes from the start of the search down to it, and its height
    counts those from it down to its furthest leaf. `stack` holds the definitions that the search
    is inside, outermost first.
    """

    def __init__(self, symbols: SymbolTable, files: RuleFiles) -> None:
        self._symbols = symbols
        self._files = files
        self._heights: dict[Definition, int] = {}

    def definition_height(
        self, definition: Definition, stack: tuple[Definition, ...], depth: int
    ) -> int:
        """Return the height of a definition's body, which is measured only once."""
        if definition not in self._heights:
            body = definition.statement.body
            self._heights[definition] = self._node_height(body, (*stack, definition), depth + 1)
        return self._heights[definition]

    def _node_height(self, node: Expression, stack: tuple[Definition, ...], depth: int) -> int:
        if self._files.has_max_diagnostics:
            return 0

        height_below = 0
        if depth <= MOST_DEPTH:
            for child in children(node):
                height_below = max(height_below, self._node_height(child, stack, depth + 1))
            if isinstance(node, Reference):
                height_below = self._tallest_target(node, stack, depth)

        if depth + height_below > MOST_DEPTH:
            cause = (
                f"Rules nest {MOST_DEPTH} deep at most, "
                'counting each reference, "!" and pair of parentheses.'
            )
            self._files.report(stack[-1].file, SpanError(node.inner_span, cause))
            return 0  # So the nodes above do not report the same error.
        return height_below + 1

    def _tallest_target(
        self, reference: Reference, stack: tuple[Definition, ...], depth: int
    ) -> int:
        """Return the greatest height among the definitions that a reference leads to."""
        enclosing = stack[-1]
        height = 0
        for target in self._symbols.resolve(reference, enclosing.level):
            if target in stack:
                cycle = [*stack[stack.index(target) :], target]
                titles = " > ".join(definition.title for definition in cycle)
                cause = f"These rules depend on each other in a cycle: {titles}."
                self._files.report(enclosing.file, SpanError(reference.inner_span, cause))
            else:
                height = max(height, self.definition_height(target, stack, depth))
        return height
