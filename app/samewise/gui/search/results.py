"""The table that lists a store's records cluster by cluster."""

from __future__ import annotations

from collections.abc import Sequence

from samewise.gui.search.lookups import ListedRecord
from samewise.gui.widgets.levels import LevelDelegate
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.store.results import Record

_LEVEL_COLUMN = 1
_WIDEST_COLUMN = 220


class RecordTable(TableView):
    """This table gives each record's cluster, level and values, and its source if these differ."""

    def __init__(self, name: str) -> None:
        self._model = LazyModel()
        super().__init__(name, self._model)
        self._listed: Sequence[ListedRecord] = ()
        self.setItemDelegateForColumn(_LEVEL_COLUMN, LevelDelegate(self))

    @property
    def current(self) -> Record | None:
        """The selected record, if there is one."""
        row = self.currentIndex().row()
        if 0 <= row < len(self._listed):
            return self._listed[row].record
        return None

    def show_records(self, listed: Sequence[ListedRecord]) -> None:
        """List these records. The selected record stays selected if it is among them."""
        selected = self.current
        self._listed = listed
        self._model.set_rows(*_headers_and_rows(listed))
        self.fit_columns(_WIDEST_COLUMN)
        self.setColumnHidden(_LEVEL_COLUMN, not any(entry.level for entry in listed))

        row = self._row_of(selected)
        self.setCurrentIndex(self._model.index(row, 0))
        self.selectRow(row)

    def _row_of(self, record: Record | None) -> int:
        """Return a record's row, or the first row if it is not listed."""
        for row, entry in enumerate(self._listed):
            if record and entry.record.internal_id == record.internal_id:
                return row
        return 0


def _headers_and_rows(listed: Sequence[ListedRecord]) -> tuple[list[str], list[Row]]:
    """Lay the records out under the columns of all their sources."""
    if not listed:
        return [], []
    columns_by_source = {entry.record.source: entry.record.values.keys() for entry in listed}
    columns: list[str] = []
    for source_columns in columns_by_source.values():
        columns += [name for name in source_columns if name not in columns]

    shows_source = len(columns_by_source) > 1
    headers = ["Cluster", "Level"]
    if shows_source:
        headers.append("Source")

    rows: list[Row] = []
    previous_cluster_id = None
    for record, level in listed:
        # A cluster's ID is given only beside its first record.
        is_first = record.cluster_id != previous_cluster_id
        previous_cluster_id = record.cluster_id
        cells = [str(record.cluster_id) if is_first else "", level]
        if shows_source:
            cells.append(record.source)
        rows.append(cells + [record.values.get(name, "") for name in columns])
    return headers + columns, rows
