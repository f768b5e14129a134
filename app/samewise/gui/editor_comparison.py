"""The form of one test: element, groups, modifier, filters, comparator, results and thresholds."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any

from samewise.gui.editor_document import RuleDocument
from samewise.gui.editor_fields import FilterFields, Threshold, Ticks
from samewise.gui.editor_forms import PartForm
from samewise.gui.widgets import boxed, column, empty_out
from samewise.rules import editing
from samewise.rules.comparisons import (
    AtLeast,
    AtMost,
    Comparison,
    Contains,
    DelimitedField,
    Filter,
    Outcome,
    Result,
    SubString,
)
from samewise.rules.limits import LARGEST_NUMBER
from samewise.rules.outline import Row
from samewise.rules.registry import COMPARATORS, ELEMENTS, FILTERS, MODIFIERS, OUTCOMES
from samewise.rules.sentences import result_phrase
from samewise.rules.syntax import ElementTest
from samewise.wording import capital

_NEW_FILTERS = (SubString(0, 3), DelimitedField(" ", 0), Contains())
_NEW_THRESHOLDS = {AtMost: AtMost(1), AtLeast: AtLeast(editing.USUAL_PERCENT)}
_SLIDER_ENDS = {"edits": 10, "days apart": 366, "records": 200}


class ComparisonForm(PartForm):
    def __init__(self, rules: RuleDocument) -> None:
        super().__init__(rules)
        self._element = self.pick("Element", 0, 0, lambda element: self._revise(element=element))
        self.add_groups(0, 1)
        self._modifier = self.pick("Modifier", 1, 0, lambda modifier: self._revise(modifier=modifier))
        self._new_filter = self.pick("Filters", 1, 1, self._add_filter)
        self._new_filter.summary = "Add a filter…"
        self._filters: list[FilterFields] = []
        self._filter_lines = column(gap=6)
        self._filter_box = boxed(self._filter_lines)
        self.put(self._filter_box, 2, None, "Taking")
        self._comparator = self.pick("Comparator", 3, 0, lambda comparator: self._revise(comparator=comparator))
        self._results = Ticks("Results")
        self._results.chosen.connect(self._switch_result)
        self.put(self._results, 3, 1)
        self._count, self._percent = Threshold("At most", 0, LARGEST_NUMBER), Threshold("At least", 2, 100)
        self._count.chosen.connect(lambda count: self._set_threshold(AtMost(round(count))))
        self._percent.chosen.connect(lambda percent: self._set_threshold(AtLeast(percent)))
        self.put(self._count, 4, None, "At most")
        self.put(self._percent, 5, None, "At least")

    @property
    def _comparison(self) -> Comparison:
        test = self.row.subject
        assert isinstance(test, ElementTest)
        return test.comparison

    def valid_groups(self) -> Sequence[str]:
        return (self.rules.supplied or {}).get(self._comparison.element, ())

    def show_row(self, row: Row) -> None:
        super().show_row(row)
        now, supplied = self._comparison, self.rules.supplied
        lacking = {entry.name for entry in ELEMENTS if supplied is not None and entry.name not in supplied}
        elements = sorted(ELEMENTS, key=lambda entry: entry.name in lacking)
        options = [(entry.name, capital(entry.label) + " (no column)" * (entry.name in lacking)) for entry in elements]
        self._element.offer(options, now.element, (f"{entry.name}: {entry.help}" for entry in elements))
        element = ELEMENTS[now.element]
        for field, entries, value in (
            (
                self._modifier,
                [MODIFIERS[name] for name in dict.fromkeys([*element.modifiers, now.modifier])],
                now.modifier,
            ),
            (self._comparator, [COMPARATORS[name] for name in element.comparators], now.comparator),
            (self._new_filter, list(FILTERS), None),
        ):
            tips = [f"{entry.name}: {entry.help}" for entry in entries]
            field.offer([(entry.name, capital(entry.label)) for entry in entries], value, tips)
        self._show_filters(now.filters)
        self._show_results(now)

    def _show_filters(self, filters: Sequence[Filter]) -> None:
        if [type(fields.step) for fields in self._filters] != list(map(type, filters)):
            empty_out(self._filter_lines)
            self._filters = list(map(FilterFields, filters))
            for place, fields in enumerate(self._filters):
                fields.chosen.connect(partial(self._set_filter, place))
                self._filter_lines.addWidget(fields)
                fields.show()
            for pair in pairwise([self._new_filter, *(one for fields in self._filters for one in fields.controls)]):
                self.setTabOrder(*pair)
        for fields, step in zip(self._filters, filters, strict=True):
            fields.show_filter(step)
        self.set_shown(self._filter_box, bool(filters))

    def _show_results(self, now: Comparison) -> None:
        comparator = COMPARATORS[now.comparator]
        options: list[tuple[object, str]] = [(AtLeast, "At least a percentage alike")] * comparator.takes_percent
        options += [(AtMost, f"At most a number of {comparator.counts}")] * bool(comparator.counts)
        tips = [comparator.help] * len(options)
        phrases = {result_phrase(outcome, now): outcome for outcome in reversed(comparator.outcomes)}
        for outcome in comparator.outcomes:
            if outcome in phrases.values() or outcome in now.results:
                options.append((outcome, capital(result_phrase(outcome, now))))
                tips.append(f"{outcome}: {OUTCOMES[outcome].help}")
        summary = " or ".join(result_phrase(result, now) for result in now.results)
        self._results.offer_ticked(options, list(map(_kind, now.results)), capital(summary), tips)
        counts = [result.count for result in now.results if isinstance(result, AtMost)]
        percents = [result.percent for result in now.results if isinstance(result, AtLeast)]
        self.set_shown(self._count, bool(counts))
        self.set_shown(self._percent, bool(percents))
        if counts:
            unit = comparator.counts.replace("s", "", 1) if max(counts) == 1 else comparator.counts
            self._count.show_value(max(counts), _SLIDER_ENDS[comparator.counts], f" {unit}")
        if percents:
            self._percent.show_value(min(percents), 100, "% alike")

    def _revise(self, **choices: Any) -> None:
        self.edit(editing.set_comparison, self.row.subject_path, editing.revised(self._comparison, **choices))

    def _add_filter(self, name: str) -> None:
        new = [step for step in _NEW_FILTERS if type(step).__name__ == name]
        self._revise(filters=[*self._comparison.filters, *new])

    def _set_filter(self, place: int, step: Filter | None) -> None:
        filters = list(self._comparison.filters)
        filters[place : place + 1] = [step] if step else []
        self._revise(filters=filters)

    def _switch_result(self, kind: Any) -> None:
        """The last one stays ticked, since a test needs a result."""
        results = self._comparison.results
        others = [result for result in results if _kind(result) != kind]
        self._revise(
            results=(others or results) if len(others) < len(results) else [*results, _NEW_THRESHOLDS.get(kind, kind)]
        )

    def _set_threshold(self, new: Result) -> None:
        results = (new if type(result) is type(new) else result for result in self._comparison.results)
        self._revise(results=list(dict.fromkeys(results)))


def _kind(result: Result) -> object:
    return result if isinstance(result, Outcome) else type(result)
