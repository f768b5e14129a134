"""The Examples panel: pairs with their right answers, run after every edit."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from samewise.errors import SamewiseError
from samewise.gui.file_dialogs import ask_save
from samewise.gui.messages import confirm, report_in
from samewise.gui.tables import LazyModel, TableView
from samewise.gui.tasks import Latest, Task
from samewise.gui.widgets import Choice, Label, Notice, button, column, row
from samewise.gui.workbench_bench import Bench
from samewise.gui.workbench_pair import EXPECTATION_CAPTIONS
from samewise.gui.workbench_widgets import stretch_columns
from samewise.progress import Progress
from samewise.wording import counted
from samewise.workspace.documents import EXAMPLES_SUFFIX, RULES
from samewise.workspace.examples import EXPECTATIONS, dump_examples
from samewise.workspace.store_examples import KeptExample, rewrite_store_examples, store_examples
from samewise.workspace.text_files import write_text
from samewise.workspace.trying import Checked, blank_context, run_examples


class ExamplesPanel(QWidget):
    """`tallied` gives the number that fail."""

    tallied = Signal(int)

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._work = bench, Latest(bench.session.tasks)
        self._writing: Task | None = None
        self._kept: list[KeptExample] = []
        self._notice, self._detail = Notice(), Label(role="muted", wrap=True)
        self._model = LazyModel()
        self._table = TableView("Examples", self._model)
        self._table.selectionModel().selectionChanged.connect(self._show_chosen)
        self._table.activated.connect(self._try)
        self._expected = Choice("The right answer", enumerate(EXPECTATION_CAPTIONS))
        self._expected.activated.connect(self._expect)
        self._for_chosen = self._expected, button("Try", self._try), button("Remove", self._remove, "danger")
        self._export = button("Export the store's examples…", self._ask_to_export, "link")
        actions = row(self._for_chosen[0], None, *self._for_chosen[1:], gap=6)
        layout = column(self._notice, self._table, self._detail, actions, self._export, gap=6)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        bench.settled.connect(self._run)
        bench.ground_changed.connect(lambda: self._show([], None))

    def keep(self, kept: KeptExample) -> None:
        pair = kept.example.pair
        self._rewrite(bool(kept.records), lambda others: [*(one for one in others if one.example.pair != pair), kept])

    def _typed(self) -> list[KeptExample]:
        return [KeptExample(example) for example in self._bench.document.parsed_examples()]

    def _rewrite(self, in_store: bool, edit: Callable[[list[KeptExample]], list[KeptExample]]) -> None:
        bench = self._bench
        if in_store and bench.ground and (store := bench.ground.store):
            self._writing = bench.session.tasks.start(
                lambda _: rewrite_store_examples(store, edit),
                lambda _: self._run(),
                after=self._writing,
                cancellable=False,
            )
        elif not in_store and bench.may_edit():
            try:
                bench.change(examples=dump_examples(kept.example for kept in edit(self._typed())))
            except SamewiseError as error:
                self._notice.say(str(error), "error")
            bench.catch_up()

    def _run(self) -> None:
        bench = self._bench
        settings, ground, lexicon, document = bench.settings, bench.ground, bench.session.lexicon, bench.document

        def work(progress: Progress) -> tuple[list[KeptExample], list[Checked] | None]:
            typed, sealed = document.parsed_examples(), store_examples(ground.store) if ground and ground.store else []
            kept = [*map(KeptExample, typed), *sealed]
            if settings is None:
                return kept, None
            fitted = ground.fitted(settings, progress) if ground and kept and document.kind != RULES else settings
            country = fitted.default_country or (ground.country if ground else None)
            checked = run_examples(typed, fitted, blank_context(country, lexicon), progress)
            if ground and sealed:
                context = ground.trials(progress).prepared.context
                checked += run_examples([one.example for one in sealed], fitted, context, progress)
            return kept, checked

        self._work.start(work, lambda found: self._show(*found), failed=self._fail)

    def _fail(self, error: Exception) -> None:
        self._show([], None)
        report_in(self._notice, error)

    def _show(self, kept: list[KeptExample], checked: list[Checked] | None) -> None:
        chosen, self._kept = self._chosen(), kept
        rows = []
        for place, one in enumerate(kept):
            pair, result = one.example.pair, checked[place] if checked else None
            mark = "" if not result else "✓" if result.passed else "✗"
            title = one.example.note or " and ".join(next(filter(None, side), "") for side in (pair.left, pair.right))
            found = f"{mark} {EXPECTATIONS[result.tried.outcome]}" if result else ""
            sentence = result.tried.sentence if result else ""
            rows.append((title, EXPECTATIONS[one.example.level], found, sentence, one, mark == "✗"))
        rows.sort(key=lambda cells: not cells[-1])
        self._model.set_rows(("Example", "Should be", "Is"), rows)
        stretch_columns(self._table, 0)
        same_pair = (at for at, cells in enumerate(rows) if chosen and cells[4].example.pair == chosen.example.pair)
        self._table.selectRow(next(same_pair, 0))
        self._show_chosen()
        self._export.setVisible(any(one.records for one in kept))
        failing = sum(not one.passed for one in checked or ())
        if not kept:
            self._notice.say("There are no examples yet. Try a pair, then keep it with its right answer.", "info")
        elif checked is None:
            self._notice.say(f"The examples cannot be run yet. {self._bench.problem}", "warning")
        elif failing:
            self._notice.say(f"{failing:,} of {counted(len(kept), 'example')} failed.", "error")
        else:
            self._notice.say(f"{counted(len(kept), 'example')} passed.", "success")
        self.tallied.emit(failing)

    def _chosen(self) -> KeptExample | None:
        selected = self._table.selectionModel().selectedRows()
        return self._model.rows[selected[0].row()][4] if selected else None

    def _show_chosen(self) -> None:
        chosen = self._chosen()
        for control in self._for_chosen:
            control.setEnabled(chosen is not None)
        self._expected.set_value(chosen.example.level if chosen else None)
        sentence = self._model.rows[self._table.selectionModel().selectedRows()[0].row()][3] if chosen else ""
        self._detail.setText(sentence + (" This example is kept in the store." if chosen and chosen.records else ""))

    def _try(self) -> None:
        if chosen := self._chosen():
            self._bench.pair_requested.emit(chosen)

    def _expect(self, level: int) -> None:
        if chosen := self._chosen():
            changed = replace(chosen, example=replace(chosen.example, level=level))
            self._show_chosen()
            self._rewrite(bool(chosen.records), lambda kept: [changed if one == chosen else one for one in kept])

    def _remove(self) -> None:
        if chosen := self._chosen():
            self._rewrite(bool(chosen.records), lambda kept: [one for one in kept if one != chosen])

    def _ask_to_export(self) -> None:
        question = "The file will hold the records of the store's examples as plain text, and is not erased with them."
        confirm(self, question, "Export", self._export_sealed)

    def _export_sealed(self) -> None:
        if path := ask_save(self, "Export examples", f"store{EXAMPLES_SUFFIX}", "Examples (*.json)"):
            try:
                write_text(path, dump_examples(one.example for one in self._kept if one.records))
                self._bench.session.announce(f"Written to {path.name}")
            except SamewiseError as error:
                self._notice.say(str(error), "error")
