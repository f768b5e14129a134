"""The left of the Export page: what to export, and the choices that go with it."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QCheckBox, QGridLayout, QRadioButton, QWidget

from samewise.export.lining_up import Layout
from samewise.export.previews import Preview
from samewise.export.spec import NESTED_IDS, SECOND_SHEETS, ExportKind, Level, Pick, Rule
from samewise.gui.export.also_against import AlsoAgainst
from samewise.gui.export.choices import KIND_TITLES, ExportChoices
from samewise.gui.export.steps import StepCounts
from samewise.gui.widgets.basic import Card, Label, column, row
from samewise.gui.widgets.narrow_choice import NarrowChoice

_KIND_DESCRIPTIONS = {
    ExportKind.ALL_ROWS: "Your rows as they came, each with the number of its cluster.",
    ExportKind.ONE_A_CLUSTER: (
        "A list without duplicates. The best row of each cluster is kept as it is."
    ),
    ExportKind.GOLDEN: (
        "One record for each cluster, put together from the best values of its rows."
    ),
    ExportKind.SCREENED: (
        "Your list, less everyone whose details or address are in the do-not-contact file."
    ),
    ExportKind.MAILING: "One letter for each cluster.",
    ExportKind.DUPLICATES: "The rows that have a duplicate, cluster by cluster.",
    ExportKind.ID_TABLE: "Each ID beside the one that replaces it, for updating another system.",
    ExportKind.LOAD_BACK: (
        "For the system that each file came from: which records to merge into which, "
        "and only the values that change."
    ),
    ExportKind.PAIRS: "Each match on one line, with its two records side by side.",
}
_LEVEL_CAPTIONS = {
    Level.EXACT: "Exact matches only",
    Level.CLOSE: "Close or better",
    Level.PROBABLE: "Probable or better",
    Level.POSSIBLE: "All, even Possible",
}
_RULE_OPENINGS = {
    Pick.NEWEST: "Newest by",
    Pick.OLDEST: "Oldest by",
    Pick.GREATEST: "Greatest",
    Pick.SOURCE: "From",
}
_OPT_OUT_CAPTIONS = {False: "Stop the household", True: "Stop only that person"}
_KEEP_TIP = "By default the most complete row is kept, and a store goes on keeping that row."
_SCREENING_TIP = "Add the do-not-contact file on the Data page, beside your list."


def record_rules(layout: Layout, chosen: Rule) -> dict[Rule, str]:
    """Return the rules that prefer one record to another, with their captions.

    The `chosen` rule is among them even if it would not be offered, as a job's file may name it.
    """
    rules = [Rule(Pick.NEWEST, field.name) for field in layout.date_fields]
    rules += [Rule(Pick.OLDEST, field.name) for field in layout.date_fields]
    rules += [Rule(Pick.GREATEST, field.name) for field in layout.amount_fields]
    sources = layout.records.sources
    if len(sources) > 1:
        rules += [Rule(Pick.SOURCE, source.name) for source in sources]
    if chosen.pick in _RULE_OPENINGS:
        rules.append(chosen)

    captions = {Rule(Pick.MOST_COMPLETE): "Most complete", Rule(Pick.FIRST): "First in the file"}
    if chosen.pick is Pick.LOWEST_ID or any(source.id_column for source in sources):
        captions[Rule(Pick.LOWEST_ID)] = "Lowest ID"
    for rule in rules:
        captions[rule] = f"{_RULE_OPENINGS[rule.pick]} {rule.by}"
    return captions


class ExportOptions(QWidget):
    """Lists the kinds of export with their numbers of rows, above the chosen kind's options."""

    def __init__(self, choices: ExportChoices) -> None:
        super().__init__()
        self._choices = choices
        self._steps = StepCounts()
        self._steps.hide()
        self.setLayout(column(self._build_kinds(), self._steps, self._build_details(), None))
        self.show_choices()

    def _build_kinds(self) -> Card:
        card = Card("What to export")
        self._kind_buttons: dict[ExportKind, QRadioButton] = {}
        self._count_labels: dict[ExportKind, Label] = {}
        for kind, title in KIND_TITLES.items():
            self._kind_buttons[kind] = QRadioButton(title)
            self._kind_buttons[kind].clicked.connect(partial(self._change_kind, kind))
            self._count_labels[kind] = Label(role="muted")
            card.body.addLayout(row(self._kind_buttons[kind], None, self._count_labels[kind]))
        self._kind_buttons[ExportKind.SCREENED].setToolTip(_SCREENING_TIP)
        return card

    def _build_details(self) -> Card:
        change = self._choices.change
        self._against = NarrowChoice("Do-not-contact file")
        self._against.activated.connect(lambda: change(against=self._against.value()))
        self._also_against = AlsoAgainst(self._choices)
        self._level = NarrowChoice("Matches")
        self._level.set_options(_LEVEL_CAPTIONS.items())
        self._level.activated.connect(lambda: change(level=self._level.value()))
        self._keep = NarrowChoice("Row to keep")
        self._keep.setToolTip(_KEEP_TIP)
        self._keep.activated.connect(lambda: change(keep=self._keep.value()))
        self._other_details = QCheckBox("Keep other emails and phones")
        self._other_details.clicked.connect(
            lambda: change(other_details=self._other_details.isChecked())
        )
        self._opt_outs = NarrowChoice("An opt-out stops")
        self._opt_outs.set_options(_OPT_OUT_CAPTIONS.items())
        self._opt_outs.activated.connect(lambda: change(personal_opt_outs=self._opt_outs.value()))
        self._nested_ids = QCheckBox("Add household and address IDs")
        self._nested_ids.clicked.connect(self._change_nested_ids)
        self._nested_ids.hide()
        self._level_words = QCheckBox("Write levels as words")
        self._level_words.setToolTip("Exact, Close, Probable, Possible or Unique, and not 0 to 4")
        self._level_words.clicked.connect(lambda: change(level_words=self._level_words.isChecked()))
        self._second_sheet = QCheckBox()
        self._second_sheet.clicked.connect(
            lambda: change(second_sheet=self._second_sheet.isChecked())
        )

        self._labels = {
            self._against: Label("Against"),
            self._level: Label("Merge"),
            self._keep: Label("Keep"),
            self._opt_outs: Label("Opt-outs"),
        }
        form = QGridLayout()
        form.setColumnStretch(1, 1)
        for line, (choice, label) in enumerate(self._labels.items()):
            form.addWidget(label, line, 0)
            form.addWidget(choice, line, 1)

        self._description = Label(role="muted", wrap=True)
        self._notes = Label(wrap=True)
        return Card(
            "",
            self._description,
            form,
            self._also_against,
            self._other_details,
            self._nested_ids,
            self._level_words,
            self._second_sheet,
            self._notes,
        )

    def show_choices(self) -> None:
        """Show the chosen kind and the options that apply to it. This needs no preview."""
        export = self._choices.export
        kind = export.kind
        self._kind_buttons[kind].setChecked(True)
        self._description.setText(_KIND_DESCRIPTIONS[kind])

        self._level.set_value(export.level)
        self._set_visible(self._against, kind is ExportKind.SCREENED)
        self._also_against.setVisible(kind.screens)
        self._set_visible(self._level, kind.merges)
        self._set_visible(self._keep, kind.merges)
        self._set_visible(self._opt_outs, kind is ExportKind.MAILING)
        self._opt_outs.set_value(export.personal_opt_outs)

        self._other_details.setChecked(export.other_details)
        self._other_details.setVisible(kind is ExportKind.LOAD_BACK)

        self._level_words.setChecked(export.level_words)
        self._level_words.setVisible(kind is not ExportKind.LOAD_BACK)

        contents = "The ID table" if kind is ExportKind.GOLDEN else "Removed rows"
        self._second_sheet.setText(f"{contents} on a second sheet")
        self._second_sheet.setChecked(export.second_sheet)
        self._second_sheet.setVisible(kind in SECOND_SHEETS)

    def _set_visible(self, choice: NarrowChoice, visible: bool) -> None:
        choice.setVisible(visible)
        self._labels[choice].setVisible(visible)

    def show_preview(self, preview: Preview) -> None:
        """Show the choices, with the counts, options and notes that depend on the records."""
        self.show_choices()
        for kind, label in self._count_labels.items():
            label.setText(f"{preview.counts[kind]:,}" if kind in preview.counts else "")

        source_names = [source.name for source in preview.layout.records.sources]
        can_screen = len(source_names) > 1
        self._kind_buttons[ExportKind.SCREENED].setEnabled(can_screen)
        if not can_screen:
            self._count_labels[ExportKind.SCREENED].setText("needs 2 files")
        self._against.set_options((name, name) for name in source_names)
        if preview.export.kind is ExportKind.SCREENED:
            self._against.set_value(preview.export.against_names[0])
        self._also_against.show_preview(preview)

        can_mail = preview.layout.main_address is not None
        self._kind_buttons[ExportKind.MAILING].setEnabled(can_mail)
        if not can_mail:
            self._count_labels[ExportKind.MAILING].setText("no addresses")
        self._steps.show_steps(preview.tables.steps)

        keep_rules = {Rule(Pick.STABLE): "Best, then unchanged"}
        keep_rules |= record_rules(preview.layout, preview.export.keep)
        self._keep.set_options(keep_rules.items())
        self._keep.set_value(preview.export.keep)

        self._nested_ids.setChecked(preview.export.has_nested_ids)
        self._nested_ids.setVisible(set(NESTED_IDS) <= set(preview.tables.offered))

        self._notes.setText("\n\n".join(preview.tables.notes))
        self._notes.setVisible(bool(preview.tables.notes))

    def _change_nested_ids(self, wanted: bool) -> None:
        export = self._choices.export.with_nested_ids(wanted)
        self._choices.change(columns=export.columns, also=export.also)

    def _change_kind(self, kind: ExportKind) -> None:
        if kind is not self._choices.export.kind:
            # Each kind has columns of its own.
            self._choices.change(kind=kind, columns=None, also=())
