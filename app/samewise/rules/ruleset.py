"""A ruleset that has been parsed and checked, ready to be bound to data."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from samewise.rules.binding import Binding, bind
from samewise.rules.checking import Analysis
from samewise.rules.plan import Plan
from samewise.rules.problems import RuleError
from samewise.standardise.elements import Supplied


@dataclass(frozen=True)
class Ruleset:
    """`text` is as written. `flat_text` has the included files in place, and means the same alone."""

    text: str
    flat_text: str = field(repr=False)
    default_country: str | None
    name: str = field(compare=False)
    analysis: Analysis = field(compare=False, repr=False)
    _plans: dict[object, Binding] = field(default_factory=dict, compare=False, repr=False)

    def bind(self, supplied: Supplied) -> Plan:
        """Raises RuleError if the rules name a group that the data lacks."""
        return self.binding(supplied).plan

    def binding(self, supplied: Supplied) -> Binding:
        key = tuple((element, tuple(groups)) for element, groups in supplied.items())
        return self._plans.get(key) or self._plans.setdefault(key, bind(self.analysis, supplied))


def parse_rules(text: str, *, folder: Path | None = None, name: str = "") -> Ruleset:
    """`@include` looks in `folder`, then among the built-in rules. `name` stands for the text in errors."""
    return ruleset_of(Analysis(text, folder, name), name)


def ruleset_of(analysis: Analysis, name: str = "") -> Ruleset:
    if analysis.problems:
        raise RuleError(analysis.problems)
    country = analysis.files.default_country()
    return Ruleset(analysis.tree.text, analysis.files.flat_text(), country.code if country else None, name, analysis)
