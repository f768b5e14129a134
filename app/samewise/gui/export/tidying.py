"""The tab in which the user chooses how the columns of an export are tidied."""

from __future__ import annotations

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.export.lining_up import Layout
from samewise.export.previews import Preview
from samewise.export.spec import Tidy
from samewise.gui.export.choices import ExportChoices
from samewise.gui.widgets.basic import Choice, ElidedLabel, Label, column, row, scrolling

# Each way has a caption and an example.
_WAYS = {
    Tidy.CASE: ("Proper case", "PETER MCDONALD becomes Peter McDonald"),
    Tidy.POSTCODES: ("Postcodes in one form", "rg81du becomes RG8 1DU"),
    Tidy.PHONES: ("Phones in one form", "0113 496 0000 becomes +441134960000"),
    Tidy.DATES: ("Dates in one form", "3 Apr 80 becomes 1980-04-03"),
    Tidy.SPLIT_NAMES: ("Split names", "Title, forenames, surname, partner"),
    Tidy.JOIN_NAMES: ("Join names", "The whole name in one column"),
    Tidy.SPLIT_ADDRESSES: ("Split addresses", "Street, town, region, postcode and country"),
    Tidy.JOIN_ADDRESSES: ("Join addresses", "The whole address on one line"),
}
_TAGS_NEEDED = {
    Tidy.CASE: {*NAME_TAGS, *ADDRESS_TAGS, Tag.COMPANY},
    Tidy.POSTCODES: {Tag.POSTCODE},
    Tidy.PHONES: {Tag.PHONE},
    Tidy.SPLIT_NAMES: NAME_TAGS,
    Tidy.JOIN_NAMES: NAME_TAGS,
    Tidy.SPLIT_ADDRESSES: ADDRESS_TAGS,
    Tidy.JOIN_ADDRESSES: ADDRESS_TAGS,
}
_PLACES = {False: "In place of the originals", True: "Beside the originals"}
_ADVICE = "A value that is already in mixed case, or that cannot be read, stays as it is."


class TidyOptions(QWidget):
    """Has a tick box for each way to tidy, and says where the tidied columns go."""

    def __init__(self, choices: ExportChoices) -> None:
        super().__init__()
        self._choices = choices
        self._boxes: dict[Tidy, QCheckBox] = {}

        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        grid.setHorizontalSpacing(24)
        for line, (way, (caption, example)) in enumerate(_WAYS.items()):
            self._boxes[way] = QCheckBox(caption)
            self._boxes[way].clicked.connect(self._take_ticks)
            grid.addWidget(self._boxes[way], line, 0)
            grid.addWidget(ElidedLabel(example, "muted"), line, 1)

        self._place = Choice("Tidied columns", _PLACES.items())
        self._place.activated.connect(
            lambda: choices.change(tidy_beside=bool(self._place.value()), columns=None)
        )
        place_row = row(Label("Write them"), self._place, None)
        body = column(grid, place_row, Label(_ADVICE, "muted", wrap=True), None, gap=14)
        body.setContentsMargins(12, 12, 12, 12)
        self.setLayout(column(scrolling(body)))

    def show_preview(self, preview: Preview) -> None:
        """Tick the export's ways, and offer only those for which the records have columns."""
        for way, box in self._boxes.items():
            box.setChecked(way in preview.export.tidying)
            box.setEnabled(_applies(way, preview.layout))
        self._place.set_value(preview.export.tidy_beside)

    def _take_ticks(self) -> None:
        ways = tuple(way for way, box in self._boxes.items() if box.isChecked())
        # Tidying adds and removes columns, so any earlier choice of them would hide its effect.
        self._choices.change(tidy=ways, columns=None)


def _applies(way: Tidy, layout: Layout) -> bool:
    if way is Tidy.DATES:
        return bool(layout.date_fields)
    return any(field.tag in _TAGS_NEEDED[way] for field in layout.fields)
