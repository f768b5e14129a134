"""The form that edits a test: its element, groups, modifier, filters, comparator and results."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import Any, TypeAlias

from PySide6.QtWidgets import QLineEdit, QWidget

from samewise.core.wording import capital
from samewise.gui.rules.editor.document import RuleDocument
from samewise.gui.rules.editor.fields import DropDown, MultiSelectDropDown, Option, ThresholdSlider
from samewise.gui.rules.editor.filter import FilterEditor
from samewise.gui.rules.editor.form_base import LEFT, RIGHT, ExpressionForm
from samewise.gui.widgets.basic import boxed, column, empty_out, named
from samewise.rules.comparators.registry import COMPARATORS
from samewise.rules.comparators.results import AtLeast, AtMost, Constant, Outcome, Result, Tolerance
from samewise.rules.editing import operations
from samewise.rules.editing.choices import (
    DEFAULT_CONSTANT,
    DEFAULT_COUNT,
    DEFAULT_PERCENT,
    DEFAULT_TOLERANCE,
    revise_comparison,
)
from samewise.rules.editing.outline import OutlineRow
from samewise.rules.entries import Entry
from samewise.rules.language.comparisons import (
    FILTERS_WITHOUT_ARGUMENTS,
    Comparison,
    DelimitedField,
    Filter,
    Replace,
    SubString,
)
from samewise.rules.language.limits import LARGEST_NUMBER
from samewise.rules.language.registry import ELEMENTS, FILTERS, MODIFIERS
from samewise.rules.language.sentences import result_phrase
from samewise.rules.language.syntax import ElementTest
from samewise.standardise.vocabulary import Element, Modifier

ResultKind: TypeAlias = Outcome | type[Result]
"""An option in the list of results: an outcome, or a class of result whatever its value."""

_DEFAULT_FILTERS: dict[str, Filter] = {
    "SubString": SubString(0, 3),
    "DelimitedField": DelimitedField(" ", 0),
    "Replace": Replace("-", ""),
    **FILTERS_WITHOUT_ARGUMENTS,
}
_DEFAULT_RESULTS: dict[ResultKind, Result] = {
    AtMost: DEFAULT_COUNT,
    AtLeast: DEFAULT_PERCENT,
    Tolerance: DEFAULT_TOLERANCE,
    Constant: DEFAULT_CONSTANT,
}
_MAX_PERCENT = 100
# Six places tell apart two points on a map that are a step from each other.
_TOLERANCE_DECIMALS = 6


class ComparisonForm(ExpressionForm):
    """This offers only the choices that suit the test's element and comparator."""

    def __init__(self, document: RuleDocument) -> None:
        super().__init__(document)
        self._element = self.add_drop_down("Element", 0, LEFT, self._set_element)
        self.add_groups_field(0, RIGHT)

        self._modifier = self.add_drop_down("Modifier", 1, LEFT, self._set_modifier)
        self._new_filter = self.add_drop_down("Filters", 1, RIGHT, self._add_filter)
        self._new_filter.summary = "Add a filter…"

        self._filter_editors: list[FilterEditor] = []
        self._filter_layout = column(gap=6)
        self._filter_box = boxed(self._filter_layout)
        self.add_wide_field(self._filter_box, 2, "Taking")

        self._comparator = self.add_drop_down("Comparator", 3, LEFT, self._set_comparator)
        self._results = MultiSelectDropDown("Results")
        self._results.chosen.connect(self._toggle_result)
        self.add_field(self._results, 3, RIGHT)

        self._count = ThresholdSlider("At most", decimals=0, maximum=LARGEST_NUMBER)
        self._count.chosen.connect(lambda count: self._set_threshold(AtMost(round(count))))
        self.add_wide_field(self._count, 4, "At most")

        self._percent = ThresholdSlider("At least", decimals=2, maximum=_MAX_PERCENT)
        self._percent.chosen.connect(lambda percent: self._set_threshold(AtLeast(percent)))
        self.add_wide_field(self._percent, 5, "At least")

        self._tolerance = ThresholdSlider(
            "Within", decimals=_TOLERANCE_DECIMALS, maximum=LARGEST_NUMBER
        )
        self._tolerance.chosen.connect(lambda amount: self._set_threshold(Tolerance(amount)))
        self.add_wide_field(self._tolerance, 6, "Within")

        self._constants = named(QLineEdit(), "Value")
        self._constants.setToolTip("To allow several values, put a semicolon between them.")
        self._constants.editingFinished.connect(self._set_constants)
        self.add_wide_field(self._constants, 7, "Value")

    @property
    def _comparison(self) -> Comparison:
        test = self.row.inner_node
        assert isinstance(test, ElementTest)
        return test.comparison

    def valid_groups(self) -> Sequence[str]:
        """Return the groups in which the data has the test's element."""
        if self.document.supplied is None:
            return ()
        return self.document.supplied.get(self._comparison.element, ())

    def show_row(self, row: OutlineRow) -> None:
        """Show every choice of the test."""
        super().show_row(row)
        comparison = self._comparison
        element = ELEMENTS[comparison.element]
        self._show_element(comparison.element)

        # The text may use a modifier that does nothing to this element. It is shown all the same.
        modifier_names = dict.fromkeys([*element.modifiers, comparison.modifier])
        modifiers = [MODIFIERS[name] for name in modifier_names]
        _show_entries(self._modifier, modifiers, comparison.modifier)

        _show_entries(self._comparator, element.comparators, comparison.comparator.name)

        _show_entries(self._new_filter, list(FILTERS), None)
        self._show_filters(comparison.filters)
        self._show_results(comparison)
        self._show_thresholds(comparison)
        self._constants.setText(_constants_text(comparison))
        self.set_field_visible(self._constants, bool(self._constants.text()))

    def _show_element(self, current: Element) -> None:
        """List the elements that the data has, and then those that no column supplies."""
        supplied = self.document.supplied
        available = [entry for entry in ELEMENTS if supplied is None or entry.name in supplied]
        missing = [
            entry for entry in ELEMENTS if supplied is not None and entry.name not in supplied
        ]
        captions = {entry.name: capital(entry.label) for entry in available}
        text_columns = self.document.text_columns
        if len(text_columns) == 1 and Element.GENERIC_STRING in captions:
            captions[Element.GENERIC_STRING] = next(iter(text_columns.values()))
        options = list(captions.items())
        options += [(entry.name, f"{capital(entry.label)} (no column)") for entry in missing]
        self._element.show_options(options, current, _tooltips(available + missing))

    def _show_filters(self, filters: Sequence[Filter]) -> None:
        # The editors are kept if possible, because the user may be typing in one.
        shown_types = [type(editor.text_filter) for editor in self._filter_editors]
        if shown_types != [type(text_filter) for text_filter in filters]:
            self._rebuild_filter_editors(filters)
        for editor, text_filter in zip(self._filter_editors, filters, strict=True):
            editor.show_filter(text_filter)
        self.set_field_visible(self._filter_box, bool(filters))

    def _rebuild_filter_editors(self, filters: Sequence[Filter]) -> None:
        empty_out(self._filter_layout)
        self._filter_editors = [FilterEditor(text_filter) for text_filter in filters]

        tab_order: list[QWidget] = [self._new_filter]
        for index, editor in enumerate(self._filter_editors):
            editor.chosen.connect(partial(self._set_filter, index))
            self._filter_layout.addWidget(editor)
            editor.show()
            tab_order += editor.controls
        for first, second in pairwise(tab_order):
            self.setTabOrder(first, second)

    def _show_results(self, comparison: Comparison) -> None:
        comparator = comparison.comparator
        options: list[Option] = []
        tooltips = []
        if comparator.takes_percent:
            options.append((AtLeast, "At least a percentage alike"))
            tooltips.append(comparator.help)
        if comparator.counts:
            options.append((AtMost, f"At most a number of {comparator.counts}"))
            tooltips.append(comparator.help)
        if comparator.takes_tolerance:
            options.append((Tolerance, "Within an amount of each other"))
            tooltips.append(comparator.help)
        if comparator.takes_text:
            options.append((Constant, "A given value"))
            tooltips.append(comparator.help)

        # Of outcomes that have the same words, only the first is offered, unless another is in use.
        seen_phrases = set()
        for outcome in comparator.outcomes:
            phrase = result_phrase(outcome, comparison)
            if phrase not in seen_phrases or outcome in comparison.results:
                options.append((outcome, capital(phrase)))
                tooltips.append(f"{outcome}: {outcome.help}")
            seen_phrases.add(phrase)

        ticked = [_result_kind(result) for result in comparison.results]
        summary = " or ".join(result_phrase(result, comparison) for result in comparison.results)
        self._results.show_ticked_options(options, ticked, capital(summary), tooltips)

    def _show_thresholds(self, comparison: Comparison) -> None:
        """Show a slider for each kind of threshold in use, at the loosest value of that kind."""
        counts = [result.count for result in comparison.results if isinstance(result, AtMost)]
        self.set_field_visible(self._count, bool(counts))
        if counts:
            count = max(counts)
            plural = comparison.comparator.counts
            unit = plural.replace("s", "", 1) if count == 1 else plural  # As in "1 day apart".
            self._count.show_value(count, comparison.comparator.slider_maximum, f" {unit}")

        percents = [result.percent for result in comparison.results if isinstance(result, AtLeast)]
        self.set_field_visible(self._percent, bool(percents))
        if percents:
            self._percent.show_value(min(percents), _MAX_PERCENT, "% alike")

        amounts = [result.amount for result in comparison.results if isinstance(result, Tolerance)]
        self.set_field_visible(self._tolerance, bool(amounts))
        if amounts:
            self._tolerance.show_value(max(amounts), comparison.comparator.slider_maximum, " apart")

    def _set_element(self, element: Element) -> None:
        self._set_comparison(revise_comparison(self._comparison, element=element))

    def _set_modifier(self, modifier: Modifier) -> None:
        self._set_comparison(revise_comparison(self._comparison, modifier=modifier))

    def _set_comparator(self, name: str) -> None:
        self._set_comparison(revise_comparison(self._comparison, comparator=COMPARATORS[name]))

    def _add_filter(self, name: str) -> None:
        filters = [*self._comparison.filters, _DEFAULT_FILTERS[name]]
        self._set_comparison(revise_comparison(self._comparison, filters=filters))

    def _set_filter(self, index: int, text_filter: Filter | None) -> None:
        """Replace the filter at an index, or remove it if `text_filter` is None."""
        old = self._comparison.filters
        replacement = [text_filter] if text_filter else []
        filters = [*old[:index], *replacement, *old[index + 1 :]]
        self._set_comparison(revise_comparison(self._comparison, filters=filters))

    def _toggle_result(self, kind: ResultKind) -> None:
        """Tick or untick a result. The last one stays ticked, since a test needs a result."""
        results = list(self._comparison.results)
        others = [result for result in results if _result_kind(result) != kind]
        if others == results:
            results.append(_default_result(kind))
        elif others:
            results = others
        self._set_comparison(revise_comparison(self._comparison, results=results))

    def _set_threshold(self, threshold: AtMost | AtLeast | Tolerance) -> None:
        """Put one threshold in place of all those of its kind."""
        replaced = [
            threshold if type(result) is type(threshold) else result
            for result in self._comparison.results
        ]
        results = list(dict.fromkeys(replaced))
        self._set_comparison(revise_comparison(self._comparison, results=results))

    def _set_constants(self) -> None:
        """Put the typed values in place of the test's own, unless nothing new was typed."""
        if not self._constants.isModified():
            return
        comparison = self._comparison
        typed = self._constants.text()
        texts = [text.strip() for text in typed.split(";") if text.strip()]
        if not texts or typed == _constants_text(comparison):
            self._constants.setText(_constants_text(comparison))
            return
        results: list[Result] = [Constant(text) for text in texts]
        results += [result for result in comparison.results if not isinstance(result, Constant)]
        self._set_comparison(revise_comparison(comparison, results=results))

    def _set_comparison(self, comparison: Comparison) -> None:
        self.request_edit(operations.set_comparison, self.row.inner_path, comparison)


def _show_entries(field: DropDown, entries: Sequence[Entry[Any]], current: object) -> None:
    """List entries of the registry by their plain labels."""
    options = [(entry.name, capital(entry.label)) for entry in entries]
    field.show_options(options, current, _tooltips(entries))


def _constants_text(comparison: Comparison) -> str:
    return "; ".join(result.text for result in comparison.results if isinstance(result, Constant))


def _tooltips(entries: Iterable[Entry[Any]]) -> list[str]:
    return [f"{entry.name}: {entry.help}" for entry in entries]


def _result_kind(result: Result) -> ResultKind:
    return result if isinstance(result, Outcome) else type(result)


def _default_result(kind: ResultKind) -> Result:
    """Return the result that is added when its kind is ticked."""
    if isinstance(kind, Outcome):
        return kind
    return _DEFAULT_RESULTS[kind]
