"""The offer to remove a store's backups, for dialogs whose work does not reach those."""

from __future__ import annotations

from PySide6.QtWidgets import QCheckBox, QWidget

from samewise.core.wording import counted
from samewise.gui.widgets.basic import ElidedLabel, column
from samewise.store.store import Store

_MOST_NAMED = 5
# The names are indented by this many pixels, to line up with the check box's caption.
_INDENT = 22


class BackupRemoval(QWidget):
    """This check box names the latest backups. It is hidden if the store has none."""

    def __init__(self, store: Store, reason: str) -> None:
        super().__init__()
        paths = store.backups.paths()
        self._box = QCheckBox(f"Also remove the store's {counted(len(paths), 'backup')}, {reason}")

        lines = [f"{path.name}, in {path.parent}" for path in paths[-_MOST_NAMED:]]
        if len(paths) > _MOST_NAMED:
            lines.append("Store > Backups lists the rest.")
        names = column(*(ElidedLabel(line, "muted") for line in lines), gap=2)
        names.setContentsMargins(_INDENT, 0, 0, 0)
        self.setLayout(column(self._box, names, gap=2))
        if not paths:
            self.hide()

    @property
    def is_chosen(self) -> bool:
        """Whether the user wants the backups removed."""
        return self._box.isChecked()
