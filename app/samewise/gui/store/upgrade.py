"""The dialog that shows what an upgrade changed in the store's clusters."""

from __future__ import annotations

import pyarrow as pa
from PySide6.QtWidgets import QWidget

from samewise.gui.state.session import Session
from samewise.gui.store.findings import FindingsDialog, plain_header
from samewise.gui.widgets.basic import Label, button, selectable
from samewise.gui.widgets.messages import tell
from samewise.jobs.regrouping import SHEET, regrouped_table
from samewise.store.results import Upgrade

_CLUSTER_ID_COLUMNS = 2


def show_upgrade(parent: QWidget, session: Session, upgrade: Upgrade) -> None:
    """Say what an upgrade did to the store, and show the records of any clusters that changed."""
    assert session.store
    if upgrade.moved_records:
        UpgradeDialog(parent, session, upgrade).open()
    else:
        tell(parent, upgrade.describe(session.store.path.name))


class UpgradeDialog(FindingsDialog):
    """This dialog sums up the latest upgrade, above the records of the clusters that it changed."""

    def __init__(self, parent: QWidget, session: Session, upgrade: Upgrade) -> None:
        super().__init__(parent, session, (), "What the upgrade changed", action="")
        self.parts.addWidget(selectable(Label(upgrade.describe(self.store.path.name), wrap=True)))
        self.parts.addWidget(self.tabs, 1)

        store = self.store
        self.work(lambda _: regrouped_table(store), self._show_records, "Reading")

    def _show_records(self, records: pa.Table) -> None:
        names = records.column_names
        headers = [*map(plain_header, names[:_CLUSTER_ID_COLUMNS]), *names[_CLUSTER_ID_COLUMNS:]]
        self.show_tables({SHEET: records.rename_columns(headers)})

        def export() -> None:
            self.export(f"{self.store.name} regrouped", {SHEET: records})

        self.buttons.insertWidget(0, button("Export these records…", export))
