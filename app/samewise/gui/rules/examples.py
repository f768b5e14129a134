"""The Examples panel: pairs of records with their right answers, which are run after every edit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.wording import counted
from samewise.evaluate.examples import EXPECTATIONS, Example, dump_examples
from samewise.evaluate.pair_trials import CheckedExample, blank_context, run_examples
from samewise.evaluate.store_examples import KeptExample, rewrite_store_examples, store_examples
from samewise.gui.rules.keep_example import EXPECTATION_CAPTIONS
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.trial_data import TrialData
from samewise.gui.rules.widgets import stretch_columns
from samewise.gui.state.tasks import Latest, Task
from samewise.gui.widgets.basic import Choice, Label, Notice, button, column, row
from samewise.gui.widgets.file_dialogs import ask_save
from samewise.gui.widgets.messages import confirm, report_in
from samewise.gui.widgets.tables import LazyModel, TableView
from samewise.io.text_files import write_text
from samewise.library.documents import EXAMPLES_SUFFIX, RULES, Document
from samewise.matching.settings import Settings
from samewise.standardise.lexicon import Lexicon

_HEADERS = ("Example", "Should be", "Is")

# A function that is given a list of examples and returns the list that is to replace it.
_ListEdit = Callable[[list[KeptExample]], list[KeptExample]]


class _Run(NamedTuple):
    """The examples and the result of each. `results` is None if the settings cannot be run."""

    examples: list[KeptExample]
    results: list[CheckedExample] | None


class _ExampleRow(NamedTuple):
    """A row of the table, which shows only the first three fields."""

    title: str
    expected: str
    actual: str
    explanation: str
    kept: KeptExample
    failed: bool


class ExamplesPanel(QWidget):
    """Lists the examples with their results, failures first.

    An example that was made from a store's records is kept in that store, so that it is erased
    with them. Any other is kept in the document.
    """

    # It gives the number of examples that fail.
    failures_counted = Signal(int)

    def __init__(self, model: RulesEditorModel) -> None:
        super().__init__()
        self._model = model
        self._run_task = Latest(model.session.tasks)
        self._store_write: Task | None = None
        self._examples: list[KeptExample] = []

        self._notice = Notice()
        self._table_model = LazyModel()
        self._table = TableView("Examples", self._table_model)
        self._explanation = Label(role="muted", wrap=True)
        self._expected = Choice("The right answer", enumerate(EXPECTATION_CAPTIONS))
        self._try_button = button("Try", self._try_selected)
        self._remove_button = button("Remove", self._remove_selected, "danger")
        self._export_button = button("Export the store's examples…", self._ask_to_export, "link")

        actions = row(self._expected, None, self._try_button, self._remove_button, gap=6)
        layout = column(
            self._notice, self._table, self._explanation, actions, self._export_button, gap=6
        )
        layout.setStretchFactor(self._table, 1)
        self.setLayout(layout)

        self._table.selectionModel().selectionChanged.connect(self._show_selected)
        self._table.activated.connect(self._try_selected)
        self._expected.activated.connect(self._set_expected_level)
        model.parsed.connect(self._start_run)
        model.trial_data_changed.connect(self._clear)

    def add_example(self, new: KeptExample) -> None:
        """Add an example, in place of any that has the same pair of records."""

        def add(examples: list[KeptExample]) -> list[KeptExample]:
            others = [kept for kept in examples if kept.example.pair != new.example.pair]
            return [*others, new]

        self._edit_list_of(new, add)

    def _edit_list_of(self, example: KeptExample, edit: _ListEdit) -> None:
        """Edit the list that this example belongs in: the store's or the document's."""
        if example.records:
            self._edit_store_examples(edit)
        else:
            self._edit_document_examples(edit)

    def _edit_store_examples(self, edit: _ListEdit) -> None:
        trial_data = self._model.trial_data
        if not trial_data or not trial_data.store:
            return
        store = trial_data.store
        self._store_write = self._model.session.tasks.start(
            lambda _: rewrite_store_examples(store, edit),
            lambda _: self._start_run(),
            after=self._store_write,
            cancellable=False,
        )

    def _edit_document_examples(self, edit: _ListEdit) -> None:
        model = self._model
        if not model.may_edit():
            return
        try:
            examples = [KeptExample(example) for example in model.document.parsed_examples()]
            model.change(examples=dump_examples(kept.example for kept in edit(examples)))
        except SamewiseError as error:
            self._notice.say(str(error), "error")
        model.parse_pending_edits()

    def _start_run(self) -> None:
        model = self._model
        work = partial(
            _run_all, model.document, model.settings, model.trial_data, model.session.lexicon
        )
        self._run_task.start(work, self._show_run, failed=self._show_failure)

    def _clear(self) -> None:
        self._show_run(_Run([], None))

    def _show_failure(self, error: Exception) -> None:
        self._clear()
        report_in(self._notice, error)

    def _show_run(self, run: _Run) -> None:
        self._examples = run.examples
        self._fill_table(run)
        self._export_button.setVisible(any(kept.records for kept in run.examples))

        failures = sum(not result.passed for result in run.results or ())
        total = counted(len(run.examples), "example")
        if not run.examples:
            advice = "There are no examples yet. Try a pair, then keep it with its right answer."
            self._notice.say(advice, "info")
        elif run.results is None:
            self._notice.say(f"The examples cannot be run yet. {self._model.problem}", "warning")
        elif failures:
            self._notice.say(f"{failures:,} of {total} failed.", "error")
        else:
            self._notice.say(f"{total} passed.", "success")
        self.failures_counted.emit(failures)

    def _fill_table(self, run: _Run) -> None:
        """List the examples, and keep the same pair selected if it is still there."""
        selected = self._selected_row()
        rows = []
        for index, kept in enumerate(run.examples):
            result = run.results[index] if run.results else None
            rows.append(_example_row(kept, result))
        rows.sort(key=lambda example_row: not example_row.failed)

        self._table_model.set_rows(_HEADERS, rows)
        stretch_columns(self._table, 0)

        pairs = [example_row.kept.example.pair for example_row in rows]
        if selected and selected.kept.example.pair in pairs:
            self._table.selectRow(pairs.index(selected.kept.example.pair))
        else:
            self._table.selectRow(0)
        self._show_selected()

    def _selected_row(self) -> _ExampleRow | None:
        indexes = self._table.selectionModel().selectedRows()
        if not indexes:
            return None
        return _ExampleRow(*self._table_model.rows[indexes[0].row()])

    def _show_selected(self) -> None:
        selected = self._selected_row()
        for control in (self._expected, self._try_button, self._remove_button):
            control.setEnabled(selected is not None)
        if selected is None:
            self._expected.set_value(None)
            self._explanation.setText("")
            return

        self._expected.set_value(selected.kept.example.level)
        explanation = selected.explanation
        if selected.kept.records:
            explanation += " This example is kept in the store."
        self._explanation.setText(explanation)

    def _try_selected(self) -> None:
        selected = self._selected_row()
        if selected:
            self._model.pair_requested.emit(selected.kept)

    def _set_expected_level(self, level: int) -> None:
        selected = self._selected_row()
        if not selected:
            return
        old = selected.kept
        new = replace(old, example=replace(old.example, level=level))

        # The list goes back to the old answer for now, since the edit may be refused.
        self._show_selected()
        self._edit_list_of(
            old, lambda examples: [new if kept == old else kept for kept in examples]
        )

    def _remove_selected(self) -> None:
        selected = self._selected_row()
        if not selected:
            return
        removed = selected.kept
        self._edit_list_of(removed, lambda examples: [kept for kept in examples if kept != removed])

    def _ask_to_export(self) -> None:
        warning = (
            "The file will hold the records of the store's examples as plain text, "
            "and is not erased with them."
        )
        confirm(self, warning, "Export", self._export_store_examples)

    def _export_store_examples(self) -> None:
        path = ask_save(self, "Export examples", f"store{EXAMPLES_SUFFIX}", "Examples (*.json)")
        if not path:
            return
        examples = [kept.example for kept in self._examples if kept.records]
        try:
            write_text(path, dump_examples(examples))
            self._model.session.announce(f"Written to {path.name}")
        except SamewiseError as error:
            self._notice.say(str(error), "error")


def _run_all(
    document: Document,
    settings: Settings | None,
    trial_data: TrialData | None,
    lexicon: Lexicon,
    progress: Progress,
) -> _Run:
    """Run the document's examples and then the store's. It is meant for a worker thread."""
    in_document = document.parsed_examples()
    in_store = store_examples(trial_data.store) if trial_data and trial_data.store else []
    examples = [KeptExample(example) for example in in_document] + in_store
    if settings is None:
        return _Run(examples, None)

    if trial_data and examples and document.kind != RULES:
        settings = trial_data.fitted(settings, progress)
    country = settings.default_country or (trial_data.country if trial_data else None)

    # The document's examples are run without what was learned from the open records.
    results = run_examples(in_document, settings, blank_context(country, lexicon), progress)
    if trial_data and in_store:
        context = trial_data.trials(progress).prepared.context
        results += run_examples([kept.example for kept in in_store], settings, context, progress)
    return _Run(examples, results)


def _example_row(kept: KeptExample, result: CheckedExample | None) -> _ExampleRow:
    title = _title(kept.example)
    expected = EXPECTATIONS[kept.example.level]
    if result is None:
        return _ExampleRow(title, expected, "", "", kept, failed=False)

    mark = "✓" if result.passed else "✗"
    actual = f"{mark} {EXPECTATIONS[result.tried.outcome]}"
    return _ExampleRow(title, expected, actual, result.tried.sentence, kept, not result.passed)


def _title(example: Example) -> str:
    """Return the example's note, or else the first value of each of its two records."""
    if example.note:
        return example.note
    left = next((value for value in example.pair.left if value), "")
    right = next((value for value in example.pair.right if value), "")
    return f"{left} and {right}"
