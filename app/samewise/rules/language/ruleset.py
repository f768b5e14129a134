"""This is the way in to the rule language: parse a ruleset, then bind it to the data."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from samewise.rules.language.binding import Binding, bind
from samewise.rules.language.checking import Analysis
from samewise.rules.language.diagnostics import RuleError
from samewise.rules.language.escaped_text import unescaped
from samewise.rules.language.plan import Plan
from samewise.standardise.elements import Supplied


@dataclass(frozen=True)
class Ruleset:
    """A ruleset has been parsed and checked, and has no errors.

    `text` is as it was written. `flat_text` has the included files in place, so it means the same
    without them.
    """

    text: str
    flat_text: str = field(repr=False)
    default_country: str | None
    name: str = field(compare=False)
    analysis: Analysis = field(compare=False, repr=False)
    _bindings: dict[object, Binding] = field(default_factory=dict, compare=False, repr=False)

    @classmethod
    def from_analysis(cls, analysis: Analysis, name: str = "") -> Ruleset:
        """Return the ruleset that was analysed. Raise RuleError if it has errors."""
        if analysis.diagnostics:
            raise RuleError(analysis.diagnostics)
        country = analysis.files.default_country()
        return cls(
            text=analysis.tree.text,
            flat_text=analysis.files.flat_text(),
            default_country=country.code if country else None,
            name=name,
            analysis=analysis,
        )

    def bind(self, supplied: Supplied) -> Plan:
        """Return the plan for data that supplies these elements and groups.

        Raise RuleError if the rules name a group that the data lacks.
        """
        return self.binding(supplied).plan

    def binding(self, supplied: Supplied) -> Binding:
        """Return the plan, as `bind` does, together with what links it to the text."""
        key = tuple((element, tuple(groups)) for element, groups in supplied.items())
        if key not in self._bindings:
            # If two threads get here at once, `setdefault` leaves them both with the same plan.
            self._bindings.setdefault(key, bind(self.analysis, supplied))
        return self._bindings[key]


def parse_rules(text: str, *, folder: Path | None = None, name: str = "") -> Ruleset:
    """Parse and check rule text. Raise RuleError if it has errors.

    `@include` looks in `folder`, then among the built-in rules. `name` is what errors call the
    text.
    """
    return Ruleset.from_analysis(Analysis(unescaped(text), folder, name), name)
