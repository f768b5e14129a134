"""The Try a pair panel: two records, typed or picked, and what the edited settings make of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QHeaderView,
    QListWidgetItem,
    QMenu,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from samewise.gui.icons import icon
from samewise.gui.messages import Dialog, report_in
from samewise.gui.tables import one_line
from samewise.gui.tasks import Latest
from samewise.gui.widgets import Choice, Label, Notice, boxed, button, column, named, plain_caption, row
from samewise.gui.workbench_bench import Bench
from samewise.gui.workbench_picking import PickDialog
from samewise.gui.workbench_widgets import halves, line_edit, menu_button, sentence_list
from samewise.matching.scenarios import ScenarioSettings
from samewise.progress import Progress
from samewise.rules.plan import LEVEL_NAMES, NO_MATCH
from samewise.rules.registry import ELEMENTS
from samewise.rules.sentences import group_name
from samewise.rules.syntax import Address
from samewise.tags import Tag
from samewise.workspace.examples import Example, Slot, TypedPair, slot_fields, slots_of
from samewise.workspace.explaining import record_label
from samewise.workspace.explaining_words import fact, quoted_pair, telling
from samewise.workspace.store_examples import KeptExample
from samewise.workspace.trying import KeyValues, Tried, blank_context, named_groups, try_rows, try_typed

EXPECTATION_CAPTIONS = (*(f"Should match as {name}" for name in LEVEL_NAMES), "Should not match")
_USUAL_TAGS = (Tag.NAME, Tag.COMPANY, Tag.ADDRESS, Tag.LOCALITY, Tag.POSTCODE, Tag.EMAIL, Tag.PHONE, Tag.DATE)
_TAG_NAMES = {
    Tag.LOCALITY: "Town",
    Tag.PROVINCE: "Region",
    Tag.GENERIC_STRING: "Text",
    Tag.PREMISE_AND_STREET: "Street",
}


@dataclass(frozen=True)
class _Answer:
    tried: Tried
    outcomes: dict[Address, bool] | None
    obstacles: list[str]


class PairPanel(QWidget):
    """`outcomes` says which nodes of the rules hold for the pair."""

    answered = Signal()
    keep_requested = Signal(object)

    def __init__(self, bench: Bench) -> None:
        super().__init__()
        self._bench, self._work = bench, Latest(bench.session.tasks)
        self.outcomes: dict[Address, bool] | None = None
        self._slots: tuple[Slot, ...] = ()
        self._rows: list[int | None] = [None, None]
        self._as_picked: TypedPair | None = None
        self._origins: set[int] = set()
        self._ids = ["", ""]
        self._words, self._level = "", NO_MATCH
        self._table = self._make_table()
        self._pickers = [
            button(caption, partial(self._pick, side), icon_name="search")
            for side, caption in enumerate(("Pick first…", "Pick second…"))
        ]
        self._selected = button("Use the two records selected in Clusters", self._use_selection, "link")
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self._verdict, self._reasons = Notice(), sentence_list("Reasons")
        self._keep = button("Keep as an example…", self._ask_to_keep, icon_name="add")
        answer = boxed(column(self._verdict, self._reasons, gap=6))
        body = halves(Qt.Orientation.Vertical, "pair", self._table, answer, 0.54)
        top = row(*self._pickers, None, menu_button("More", self._menu), gap=6)
        layout = column(top, self._selected, body, row(None, self._keep), gap=6)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        bench.changed.connect(self._work.cancel)
        bench.settled.connect(self._follow_settings)
        bench.ground_changed.connect(self._records_changed)
        bench.pair_requested.connect(self.show_pair)
        bench.session.selection_changed.connect(self._offer_selection)
        self.clear()

    def clear(self) -> None:
        ground = self._bench.ground
        slots = tuple(slots_of(ground.records_for(self._bench.settings)) if ground else map(Slot, _USUAL_TAGS))
        self._rows, self._origins, self._words, self._as_picked = [None, None], set(), "", None
        self._fill(TypedPair(slots, ("",) * len(slots), ("",) * len(slots)))

    def show_pair(self, wanted: tuple[int, int] | KeptExample) -> None:
        if isinstance(wanted, KeptExample):
            self._rows, self._origins, self._as_picked = [None, None], set(wanted.records), None
            self._fill(wanted.example.pair)
        else:
            self.clear()
            for side, picked in enumerate(wanted):
                self._take(side, picked, "")

    def _make_table(self) -> QTableWidget:
        table = named(QTableWidget(0, 2), "The two records")
        table.setHorizontalHeaderLabels(["First record", "Second record"])
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        table.verticalHeader().setMaximumWidth(130)
        table.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers & ~QTableWidget.EditTrigger.CurrentChanged)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.itemChanged.connect(self._try)
        return table

    def _pair(self) -> TypedPair:
        left, right = (tuple(self._table.item(at, side).text() for at in range(len(self._slots))) for side in (0, 1))
        return TypedPair(self._slots, left, right)

    def _fill(self, pair: TypedPair) -> None:
        self._slots = pair.slots
        self._table.blockSignals(True)
        self._table.setRowCount(len(pair.slots))
        self._table.setVerticalHeaderLabels(self._field_names())
        for side, values in enumerate((pair.left, pair.right)):
            for place, value in enumerate(values):
                self._table.setItem(place, side, QTableWidgetItem(value))
        self._table.blockSignals(False)
        self._try()

    def _field_names(self) -> list[str]:
        """Those of the user's columns, if the pair is laid out as they are."""
        ground = self._bench.ground
        if not ground or tuple(slots_of(records := ground.records_for(self._bench.settings))) != self._slots:
            return [_slot_name(slot) for slot in self._slots]
        names = [one_line(field.name) for field in slot_fields(records)]
        return [f"{name}, as written" if name in names[:place] else name for place, name in enumerate(names)]

    def _follow_settings(self) -> None:
        """Scenarios can read columns that have no tag, and so have no place in the pair yet."""
        ground, settings, shown = self._bench.ground, self._bench.settings, self._pair()
        read = named_groups(settings) if isinstance(settings, ScenarioSettings) else ()
        if ground and not {slot.group for slot in self._slots}.issuperset(read):
            left, right = self._rows
            if left is not None and right is not None and shown == self._as_picked:
                return self.show_pair((left, right))
            if not any(shown.left + shown.right):
                return self.clear()
        return self._try()

    def _records_changed(self) -> None:
        """A picked pair stays in sight while its rows keep their IDs, and a typed one until the records are closed."""
        ground, ids, (left, right) = self._bench.ground, list(self._ids), self._rows
        picked = (left, right) if left is not None and right is not None else ()
        if ground and picked and max(picked) < len(ground.records):
            self.show_pair(picked)
            if self._ids != ids:
                self.clear()
        elif not ground or self._origins or self._rows != [None, None] or not any(self._pair().left):
            self.clear()
        self._offer_selection()

    def _offer_selection(self) -> None:
        session, ground = self._bench.session, self._bench.ground
        same_records = ground and session.matched and session.matched.records is ground.records
        self._selected.setVisible(bool(same_records) and len(session.selected_rows) == 2)

    def _use_selection(self) -> None:
        left, right = self._bench.session.selected_rows
        self.show_pair((left, right))

    def _pick(self, side: int) -> None:
        title = f"Pick the {('first', 'second')[side]} record"
        PickDialog(self, self._bench, title, self._words, partial(self._take, side)).open()

    def _take(self, side: int, picked: int, words: str) -> None:
        ground = self._bench.ground
        assert ground
        record, shown = TypedPair.of_rows(ground.records_for(self._bench.settings), picked, picked), self._pair()
        if shown.slots != record.slots:
            self.clear()
            shown = self._pair()
        values = [shown.left, shown.right]
        as_picked = [self._as_picked.left, self._as_picked.right] if self._as_picked else list(values)
        values[side] = as_picked[side] = record.left
        self._rows[side], self._words, self._as_picked = picked, words, TypedPair(record.slots, *as_picked)
        self._ids[side] = record_label(ground.records, picked)
        self._origins |= set(ground.sealed_ids([picked]))
        self._fill(TypedPair(record.slots, *values))

    def _fill_menu(self) -> None:
        self._menu.clear()
        self._menu.addAction("Copy the First Record to the Second", self._copy_across)
        self._menu.addAction("Clear Both", self.clear)
        groups = ["", *(named_groups(self._bench.settings) if self._bench.settings else ())]
        for group in groups:
            fields = self._menu.addMenu(plain_caption(f"Add a Field in {group}" if group else "Add a Field"))
            for slot in (Slot(tag, group) for tag in Tag if tag is not Tag.UNIQUE_ID):
                fields.addAction(plain_caption(_slot_name(slot)), partial(self._add_field, slot))

    def _copy_across(self) -> None:
        pair = self._pair()
        self._fill(TypedPair(pair.slots, pair.left, pair.left))

    def _add_field(self, slot: Slot) -> None:
        pair = self._pair()
        self._fill(TypedPair((*pair.slots, slot), (*pair.left, ""), (*pair.right, "")))

    def _try(self) -> None:
        bench, pair = self._bench, self._pair()
        ground, settings, (left, right) = bench.ground, bench.settings, self._rows
        lexicon, is_as_picked = bench.session.lexicon, pair == self._as_picked
        for picker in self._pickers:
            picker.setEnabled(ground is not None)
        complete = any(pair.left) and any(pair.right)
        self._keep.setEnabled(complete)
        if not (complete and settings):
            self._work.cancel()
            self._show(None)
            advice = "Type two records, or pick them from your data." if ground else "Type two records above."
            self._verdict.say(bench.problem if complete else advice, "warning" if complete else "info")
            return

        def work(progress: Progress) -> _Answer:
            if ground is None:
                (tried,) = try_typed([pair], settings, blank_context(settings.default_country, lexicon), progress)
            elif is_as_picked and left is not None and right is not None:
                tried = try_rows(
                    ground.prepared_for(settings, progress), left, right, ground.fitted(settings, progress)
                )
            else:
                context = ground.trials(progress).prepared.context
                (tried,) = try_typed([pair], ground.fitted(settings, progress), context, progress)
            return _Answer(tried, tried.outcomes(), list(dict.fromkeys(_obstacle_words(tried))))

        self._work.start(work, self._show, failed=self._fail)

    def _fail(self, error: Exception) -> None:
        self._show(None)
        report_in(self._verdict, error)

    def _show(self, answer: _Answer | None) -> None:
        self._reasons.clear()
        self.outcomes = answer.outcomes if answer else None
        if answer:
            tried = answer.tried
            self._level = tried.level
            tone = "success" if tried.outcome < NO_MATCH else "warning" if tried.level < NO_MATCH else "info"
            self._verdict.say(tried.sentence, tone)  # type: ignore[arg-type]
            for obstacle in answer.obstacles:
                QListWidgetItem(icon("error", "error"), obstacle, self._reasons)
            for key in sorted(tried.keys, key=lambda key: (not key.shared, -bool(key.left) - bool(key.right))):
                picture = icon("check", "success") if key.shared and not key.skipped else icon("close", "faint")
                QListWidgetItem(picture, _key_words(key), self._reasons)
        self.answered.emit()

    def _ask_to_keep(self) -> None:
        if self._origins or self._bench.may_edit():
            _KeepDialog(self, self._pair(), self._level, tuple(sorted(self._origins))).open()


class _KeepDialog(Dialog):
    def __init__(self, panel: PairPanel, pair: TypedPair, level: int, origins: tuple[int, ...]) -> None:
        self._panel, self._pair, self._origins = panel, pair, origins
        self._expected = Choice("The right answer", enumerate(EXPECTATION_CAPTIONS))
        self._expected.set_value(level)
        self._note = line_edit("Note", hint="What it shows, such as: a nickname")
        where = (
            "These records are from the store, so the example is kept in it and erased with them."
            if origins
            else "Both records are saved as plain text beside the rules."
        )
        parts = self._expected, self._note, Label(where, "muted", wrap=True)
        super().__init__(panel, "Keep as an example", *parts, action="Keep")

    def submit(self) -> None:
        example = Example(self._pair, self._expected.currentIndex(), self._note.text().strip())
        self.accept()
        self._panel.keep_requested.emit(KeptExample(example, self._origins))


def _slot_name(slot: Slot) -> str:
    name = _TAG_NAMES.get(slot.tag, slot.tag.capitalize())
    return f"{name} ({slot.group})" if slot.group else name


def _obstacle_words(tried: Tried) -> Iterator[str]:
    for check in tried.untested_pairings():
        groups = " against ".join(map(group_name, (check.left_group, check.right_group)))
        yield (
            f"They would match if the {ELEMENTS[check.comparison.element].plural} were compared as {groups}. "
            "Make that test for any pairing of groups: #[*]."
        )
    for test in telling(tried.obstacles()):
        yield f"{fact(test, helps=False)}: {quoted_pair(test.values or ('', ''))}."


def _key_words(key: KeyValues) -> str:
    name = f"Key {key.key.description}"
    if key.shared:
        common = next((text for text in key.left if text in key.right), "")
        too_many = f", but so do more than {key.key.max_block_size:,} others"
        return f"{name}: both have {common}{too_many if key.skipped else ''}"
    if not key.left and not key.right:
        return f"{name}: neither has one"
    return f"{name}: {', '.join(key.left) or 'none'} against {', '.join(key.right) or 'none'}"
