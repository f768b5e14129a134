"""The tick boxes that add more do-not-contact files to a screened list or a mailing list."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from samewise.export.previews import Preview
from samewise.export.spec import ExportKind
from samewise.gui.export.choices import ExportChoices
from samewise.gui.widgets.basic import column

_RECOGNISED_TIP = "This file's name or flags show that it is a do-not-contact file."
_LAST_LIST_TIP = "This is the only file that is left to be screened."


class AlsoAgainst(QWidget):
    """Has a box for each source but the one under "Against", if there are three or more.

    A mailing list has no "Against", and so has a box for every source if there are several.
    """

    def __init__(self, choices: ExportChoices) -> None:
        super().__init__()
        self._choices = choices
        self._boxes: dict[str, QCheckBox] = {}
        self._captions: dict[str, str] = {}
        self._column = column()
        self.setLayout(self._column)

    def show_preview(self, preview: Preview) -> None:
        """Tick the sources that the preview was screened against."""
        names = [source.name for source in preview.layout.records.sources]
        chosen = preview.export.against_names
        offered = {}
        if preview.export.kind is ExportKind.MAILING and len(names) > 1:
            offered = {name: f"Screen against {name}" for name in names}
        elif preview.do_not_contact and len(names) > 2:
            offered = {name: f"Also against {name}" for name in names if name != chosen[0]}
        if offered != self._captions:
            self._replace_boxes(offered)

        list_count = len(names) - len(preview.do_not_contact)
        for name, box in self._boxes.items():
            is_used = name in preview.do_not_contact
            why_fixed = ""
            if is_used and name not in chosen:
                why_fixed = _RECOGNISED_TIP
            elif not is_used and list_count == 1:
                why_fixed = _LAST_LIST_TIP
            box.setChecked(is_used)
            box.setEnabled(not why_fixed)
            box.setToolTip(why_fixed)

    def _replace_boxes(self, captions: dict[str, str]) -> None:
        self._captions = captions
        for box in self._boxes.values():
            box.hide()
            box.deleteLater()

        self._boxes = {}
        for name, caption in captions.items():
            # Qt takes a single "&" to mark a shortcut.
            box = QCheckBox(caption.replace("&", "&&"))
            # A long file name must not widen the page.
            box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            box.clicked.connect(partial(self._toggle, name))
            self._column.addWidget(box)
            self._boxes[name] = box

    def _toggle(self, name: str) -> None:
        export = self._choices.export
        names = [other for other in export.against_names if other != name]
        if self._boxes[name].isChecked():
            names.append(name)
        self._choices.change(against=export.screening_against(names).against)
