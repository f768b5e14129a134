"""The Try a pair panel: two records, typed or picked, and what the edited settings make of them."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import (
    QHeaderView,
    QMenu,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from samewise.core.tags import Tag
from samewise.evaluate.examples import Slot, TypedPair, slot_fields, slots_of
from samewise.evaluate.store_examples import KeptExample
from samewise.explain.wording import record_label
from samewise.gui.rules.keep_example import KeepExampleDialog
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.pair_result import PairResultView
from samewise.gui.rules.pair_wording import slot_name
from samewise.gui.rules.picking import PickDialog
from samewise.gui.rules.widgets import halves, menu_button
from samewise.gui.widgets.basic import (
    button,
    column,
    named,
    plain_caption,
    row,
)
from samewise.gui.widgets.tables import one_line

# The two sides of the pair, which are also the columns of the table.
_FIRST = 0
_SECOND = 1
# The fields that are offered while no records are open.
_DEFAULT_TAGS = (
    Tag.NAME,
    Tag.COMPANY,
    Tag.ADDRESS,
    Tag.LOCALITY,
    Tag.POSTCODE,
    Tag.EMAIL,
    Tag.PHONE,
    Tag.DATE,
)
_TABLE_SHARE_OF_HEIGHT = 0.54


class PairPanel(QWidget):
    """Holds two records, and has its `result` view compare them after every edit."""

    # It gives the example that the user wants to keep.
    keep_requested = Signal(object)

    def __init__(self, model: RulesEditorModel) -> None:
        super().__init__()
        self._model = model
        self._slots: tuple[Slot, ...] = ()

        # The row number and the label of the record that was picked for each side.
        self._picked_rows: list[int | None] = [None, None]
        self._picked_labels = ["", ""]
        # The pair as it was picked, before any typing.
        self._pair_as_picked: TypedPair | None = None
        # The internal IDs of all the store's records whose values may be in the table.
        self._stored_record_ids: set[int] = set()
        self._last_query = ""

        self._build_controls()
        self._lay_out()
        model.parsed.connect(self._follow_settings)
        model.trial_data_changed.connect(self._follow_records)
        model.pair_requested.connect(self.show_pair)
        model.session.selection_changed.connect(self._offer_selection)
        self.clear()

    def _build_controls(self) -> None:
        self._table = self._build_table()
        self._pick_buttons = [
            button("Pick first…", partial(self._ask_to_pick, _FIRST), icon_name="search"),
            button("Pick second…", partial(self._ask_to_pick, _SECOND), icon_name="search"),
        ]
        self._selection_button = button(
            "Use the two records selected in Clusters", self._use_selection, "link"
        )
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.result = PairResultView(self._model)
        self._keep_button = button("Keep as an example…", self._ask_to_keep, icon_name="add")

    def _build_table(self) -> QTableWidget:
        table = named(QTableWidget(0, 2), "The two records")
        table.setHorizontalHeaderLabels(["First record", "Second record"])
        table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        table.verticalHeader().setMaximumWidth(130)
        # Anything starts an edit, except merely moving to a cell.
        triggers = QTableWidget.EditTrigger
        table.setEditTriggers(triggers.AllEditTriggers & ~triggers.CurrentChanged)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.itemChanged.connect(self._compare)
        return table

    def _lay_out(self) -> None:
        body = halves(
            Qt.Orientation.Vertical, "pair", self._table, self.result, _TABLE_SHARE_OF_HEIGHT
        )
        toolbar = row(*self._pick_buttons, None, menu_button("More", self._menu), gap=6)
        layout = column(toolbar, self._selection_button, body, row(None, self._keep_button), gap=6)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)

    def clear(self) -> None:
        """Show two blank records, with the fields of the open records if there are any."""
        trial_data = self._model.trial_data
        if trial_data:
            slots = tuple(slots_of(trial_data.records_for(self._model.settings)))
        else:
            slots = tuple(Slot(tag) for tag in _DEFAULT_TAGS)

        self._forget_picked_rows()
        self._stored_record_ids = set()
        self._last_query = ""
        blanks = ("",) * len(slots)
        self._fill_table(TypedPair(slots, blanks, blanks))

    def show_pair(self, pair: tuple[int, int] | KeptExample) -> None:
        """Show and compare an example, or the open records with these two row numbers."""
        if isinstance(pair, KeptExample):
            self._forget_picked_rows()
            self._stored_record_ids = set(pair.records)
            self._fill_table(pair.example.pair)
        else:
            self.clear()
            for side, record_row in enumerate(pair):
                self._show_record(side, record_row, "")

    # The table

    def _shown_pair(self) -> TypedPair:
        return TypedPair(self._slots, self._shown_values(_FIRST), self._shown_values(_SECOND))

    def _shown_values(self, side: int) -> tuple[str, ...]:
        return tuple(self._table.item(index, side).text() for index in range(len(self._slots)))

    def _fill_table(self, pair: TypedPair) -> None:
        self._slots = pair.slots
        with QSignalBlocker(self._table):
            self._table.setRowCount(len(pair.slots))
            self._table.setVerticalHeaderLabels(self._field_names())
            for side, values in enumerate((pair.left, pair.right)):
                for index, value in enumerate(values):
                    self._table.setItem(index, side, QTableWidgetItem(value))
        self._compare()

    def _field_names(self) -> list[str]:
        """Return the user's column names if the pair has their fields, or else general names."""
        trial_data = self._model.trial_data
        records = trial_data.records_for(self._model.settings) if trial_data else None
        if records is None or tuple(slots_of(records)) != self._slots:
            return [slot_name(slot) for slot in self._slots]

        # A column comes a second time if a scenario also reads its raw text.
        names = []
        seen = set()
        for field in slot_fields(records):
            name = one_line(field.name)
            names.append(f"{name}, as written" if name in seen else name)
            seen.add(name)
        return names

    def _fill_menu(self) -> None:
        self._menu.clear()
        self._menu.addAction("Copy the First Record to the Second", self._copy_first_to_second)
        self._menu.addAction("Clear Both", self.clear)
        self._add_field_menu("Add a Field", group="")
        if self._model.settings:
            for group in self._model.settings.named_groups():
                self._add_field_menu(f"Add a Field in {group}", group)

    def _add_field_menu(self, caption: str, group: str) -> None:
        menu = self._menu.addMenu(plain_caption(caption))
        for tag in Tag:
            if tag is not Tag.UNIQUE_ID:
                slot = Slot(tag, group)
                menu.addAction(plain_caption(slot_name(slot)), partial(self._add_field, slot))

    def _copy_first_to_second(self) -> None:
        pair = self._shown_pair()
        self._fill_table(TypedPair(pair.slots, pair.left, pair.left))

    def _add_field(self, slot: Slot) -> None:
        pair = self._shown_pair()
        self._fill_table(TypedPair((*pair.slots, slot), (*pair.left, ""), (*pair.right, "")))

    # Following the settings and the records

    def _follow_settings(self) -> None:
        """Compare the pair again. Add any fields that it lacks first, if no typing is lost."""
        if self._lacks_column_fields():
            rows = self._rows_if_unedited()
            if rows:
                self.show_pair(rows)
                return
            shown = self._shown_pair()
            if not any(shown.left + shown.right):
                self.clear()
                return
        self._compare()

    def _lacks_column_fields(self) -> bool:
        """Return whether the settings read an untagged column that has no field in the table."""
        settings = self._model.settings
        if not self._model.trial_data or not settings:
            return False
        shown_groups = {slot.group for slot in self._slots}
        return not shown_groups.issuperset(settings.column_groups())

    def _follow_records(self) -> None:
        """Keep a picked pair while its rows keep their IDs, and a typed one until records close."""
        trial_data = self._model.trial_data
        rows = self._both_picked_rows()
        if not trial_data:
            self.clear()
        elif rows and max(rows) < len(trial_data.records):
            old_labels = list(self._picked_labels)
            self.show_pair(rows)
            if self._picked_labels != old_labels:
                self.clear()
        elif self._shows_open_records() or not any(self._shown_values(_FIRST)):
            self.clear()
        self._offer_selection()

    # Picking records

    def _shows_open_records(self) -> bool:
        """Return whether any of the values came from the user's records, rather than by typing."""
        return bool(self._stored_record_ids) or self._picked_rows != [None, None]

    def _both_picked_rows(self) -> tuple[int, int] | None:
        """Return the row numbers of the two records, or None unless both were picked."""
        left, right = self._picked_rows
        if left is None or right is None:
            return None
        return left, right

    def _rows_if_unedited(self) -> tuple[int, int] | None:
        """Return the row numbers of the two records if both were picked and not edited since."""
        if self._shown_pair() != self._pair_as_picked:
            return None
        return self._both_picked_rows()

    def _forget_picked_rows(self) -> None:
        self._picked_rows = [None, None]
        self._pair_as_picked = None

    def _offer_selection(self) -> None:
        """Offer the records that are selected on the Clusters page, if there are just two."""
        session = self._model.session
        trial_data = self._model.trial_data
        matched = session.matched
        same_records = trial_data and matched and matched.records is trial_data.records
        self._selection_button.setVisible(bool(same_records) and len(session.selected_rows) == 2)

    def _use_selection(self) -> None:
        left, right = self._model.session.selected_rows
        self.show_pair((left, right))

    def _ask_to_pick(self, side: int) -> None:
        title = "Pick the first record" if side == _FIRST else "Pick the second record"
        on_picked = partial(self._show_record, side)
        PickDialog(self, self._model, title, self._last_query, on_picked).open()

    def _show_record(self, side: int, record_row: int, query: str) -> None:
        """Put one of the open records on one side of the pair."""
        trial_data = self._model.trial_data
        assert trial_data
        records = trial_data.records_for(self._model.settings)
        # The record is paired with itself, only to get its values field by field.
        record = TypedPair.of_rows(records, record_row, record_row)
        if self._slots != record.slots:
            self.clear()

        shown = self._shown_pair()
        as_picked = self._pair_as_picked or shown
        self._pair_as_picked = _with_side_from(record, side, as_picked)
        self._picked_rows[side] = record_row
        self._picked_labels[side] = record_label(trial_data.records, record_row)
        self._stored_record_ids.update(trial_data.internal_ids([record_row]))
        self._last_query = query
        self._fill_table(_with_side_from(record, side, shown))

    # Comparing

    def _compare(self) -> None:
        model = self._model
        pair = self._shown_pair()
        has_both_records = any(pair.left) and any(pair.right)
        for pick_button in self._pick_buttons:
            pick_button.setEnabled(model.trial_data is not None)
        self._keep_button.setEnabled(has_both_records)

        if has_both_records and model.settings:
            self.result.compare(pair, self._rows_if_unedited(), model.settings)
        elif has_both_records:
            self.result.show_advice(model.problem, "warning")
        elif model.trial_data:
            self.result.show_advice("Type two records, or pick them from your data.", "info")
        else:
            self.result.show_advice("Type two records above.", "info")

    def _ask_to_keep(self) -> None:
        record_ids = tuple(sorted(self._stored_record_ids))
        # An example of a store's records is kept in the store, so even a preset can have one.
        if record_ids or self._model.may_edit():
            keep = self.keep_requested.emit
            KeepExampleDialog(self, self._shown_pair(), self.result.level, record_ids, keep).open()


def _with_side_from(source: TypedPair, side: int, pair: TypedPair) -> TypedPair:
    """Return `pair` with the values on one side replaced by those of `source`."""
    if side == _FIRST:
        return TypedPair(source.slots, source.left, pair.right)
    return TypedPair(source.slots, pair.left, source.right)
