"""The left of the Export page: what to hand over, and the choices that go with it."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QRadioButton, QWidget

from samewise.export.lining_up import Layout
from samewise.export.previews import Preview
from samewise.export.spec import SECOND_SHEETS, ExportKind, Level, Pick, Rule
from samewise.gui.export.choices import KIND_TITLES, ExportChoices
from samewise.gui.widgets.basic import Card, Label, column, row
from samewise.gui.widgets.narrow_choice import NarrowChoice

_ADVICE = {
    ExportKind.ALL_ROWS: "Your rows as they came, each with the number of its cluster.",
    ExportKind.ONE_A_CLUSTER: "A list without duplicates. The best row of each cluster is kept as it is.",
    ExportKind.GOLDEN: "One record for each cluster, put together from the best values of its rows.",
    ExportKind.SCREENED: "Your list, less everyone whose details or address are in the do-not-contact file.",
    ExportKind.DUPLICATES: "The rows that have a duplicate, cluster by cluster.",
    ExportKind.ID_TABLE: "Each ID beside the one that replaces it, for updating another system.",
    ExportKind.PAIRS: "Each match on one line, with its two records side by side.",
}
_LEVELS = {
    Level.EXACT: "Exact matches only",
    Level.CLOSE: "Close or better",
    Level.PROBABLE: "Probable or better",
    Level.POSSIBLE: "All, even Possible",
}


def record_rules(layout: Layout, *chosen: Rule) -> dict[Rule, str]:
    """The rules that prefer one record to another, with their captions. `chosen` may come from a job's file."""
    names = [source.name for source in layout.records.sources]
    rules = [Rule(Pick.NEWEST, one.name) for one in layout.date_fields]
    rules += [Rule(Pick.SOURCE, name) for name in names if len(names) > 1]
    rules += [rule for rule in chosen if rule.by]
    captions = {
        rule: f"Newest by {rule.by}" if rule.pick is Pick.NEWEST else f"From {rule.by}"
        for rule in rules
    }
    return {
        Rule(Pick.MOST_COMPLETE): "Most complete",
        Rule(Pick.FIRST): "First in the file",
        **captions,
    }


class ExportOptions(QWidget):
    def __init__(self, choices: ExportChoices) -> None:
        super().__init__()
        self._choices = choices
        self._kinds = {kind: QRadioButton(title) for kind, title in KIND_TITLES.items()}
        self._counts = {kind: Label(role="muted") for kind in KIND_TITLES}
        for kind, option in self._kinds.items():
            option.clicked.connect(partial(self._pick, kind))
        kinds = (row(option, None, self._counts[kind]) for kind, option in self._kinds.items())

        self._advice = Label(role="muted", wrap=True)
        self._against, self._level, self._keep = map(
            NarrowChoice, ("Do-not-contact file", "Matches", "Row to keep")
        )
        self._level.set_options(_LEVELS.items())
        self._labels = {
            self._against: Label("Against"),
            self._level: Label("Merge"),
            self._keep: Label("Keep"),
        }
        form = QGridLayout()
        form.setColumnStretch(1, 1)
        for line, (choice, label) in enumerate(self._labels.items()):
            form.addWidget(label, line, 0)
            form.addWidget(choice, line, 1)
        self._against.activated.connect(lambda: choices.change(against=self._against.value()))
        self._level.activated.connect(lambda: choices.change(level=self._level.value()))
        self._keep.activated.connect(lambda: choices.change(keep=self._keep.value()))
        self._keep.setToolTip(
            "By default the most complete row is kept, and a store goes on keeping that row."
        )
        self._second_sheet = QCheckBox()
        self._second_sheet.clicked.connect(
            lambda: choices.change(second_sheet=self._second_sheet.isChecked())
        )
        self._notes = Label(wrap=True)
        details = Card("", self._advice, form, self._second_sheet, self._notes)
        self.setLayout(column(Card("What to hand over", *kinds), details, None))
        self.show_choices()

    def show_choices(self) -> None:
        export = self._choices.export
        screening = export.kind is ExportKind.SCREENED
        self._kinds[export.kind].setChecked(True)
        self._advice.setText(_ADVICE[export.kind])
        self._level.set_value(export.level)
        wanted = screening, export.kind.merges, export.kind.merges
        for (choice, label), visible in zip(self._labels.items(), wanted, strict=True):
            choice.setVisible(visible)
            label.setVisible(visible)
        second = "The ID table" if export.kind is ExportKind.GOLDEN else "Removed rows"
        self._second_sheet.setText(f"{second} on a second sheet")
        self._second_sheet.setChecked(export.second_sheet)
        self._second_sheet.setVisible(export.kind in SECOND_SHEETS)

    def show_preview(self, preview: Preview) -> None:
        self.show_choices()
        names = [source.name for source in preview.layout.records.sources]
        for kind, label in self._counts.items():
            label.setText(f"{preview.counts[kind]:,}" if kind in preview.counts else "")
        self._kinds[ExportKind.SCREENED].setEnabled(len(names) > 1)
        self._kinds[ExportKind.SCREENED].setToolTip(
            "Add the do-not-contact file on the Data page, beside your list."
        )
        if len(names) < 2:
            self._counts[ExportKind.SCREENED].setText("needs 2 files")
        self._against.set_options((name, name) for name in names)
        self._against.set_value(preview.export.against)
        keep_rules = {Rule(Pick.STABLE): "Best, then unchanged"} | record_rules(
            preview.layout, preview.export.keep
        )
        self._keep.set_options(keep_rules.items())
        self._keep.set_value(preview.export.keep)
        self._notes.setText("\n\n".join(preview.tables.notes))
        self._notes.setVisible(bool(preview.tables.notes))

    def _pick(self, kind: ExportKind) -> None:
        if kind is not self._choices.export.kind:
            self._choices.change(kind=kind, columns=None, also=())
