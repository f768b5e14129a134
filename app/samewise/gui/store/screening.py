"""The dialog that screens a file against the store, or the store against a file."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa
from PySide6.QtWidgets import QWidget

from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import Tag
from samewise.core.wording import counted
from samewise.export.screened_lists import screened_table
from samewise.gui.data.preview import Preview, retagged
from samewise.gui.state.session import Input, Session
from samewise.gui.store.findings import FindingsDialog, file_heading, plain_header
from samewise.gui.store.ruleset_choice import RulesetChoice
from samewise.gui.widgets.basic import Choice, Label, Notice, boxed, button, column, row
from samewise.rules.language.plan import STATUS_NAMES
from samewise.store.store import Store

_ADVICE = (
    "Check what each column holds. Each row is then looked up in the store, which does not change."
)
_REVERSE_ADVICE = (
    "Check what each column holds. "
    "The store's records are then checked against it, and do not change."
)
_NO_MATCH_ADVICE = "If you expected matches, go back and check what each column is said to hold."


@dataclass(frozen=True)
class _Findings:
    """The rows that matched, the rows that did not, and the warnings about them."""

    matched: pa.Table
    clean: pa.Table
    # Each table starts with this many columns of the screened list. The rest describe the match.
    list_column_count: int
    warnings: list[str]

    def tables_to_show(self) -> dict[str, pa.Table]:
        """Return the two tables as the dialog shows them, under the captions of their tabs."""
        return {"Matched": self._for_display(self.matched), "Clean": self._for_display(self.clean)}

    def _for_display(self, table: pa.Table) -> pa.Table:
        """Put the added columns first, where they are not out of sight, and in plain words."""
        headers = []
        columns = []
        for name in table.column_names[self.list_column_count :]:
            headers.append(plain_header(name))
            if name == "match_level":
                columns.append(pa.array(STATUS_NAMES).take(table[name]))
            else:
                columns.append(table[name])

        headers += table.column_names[: self.list_column_count]
        columns += table.columns[: self.list_column_count]
        return pa.Table.from_arrays(columns, names=headers)


def open_screening(parent: QWidget, session: Session, read: Input) -> None:
    """Offer to screen a file against the session's store."""
    ScreeningDialog(parent, session, read).open()


class ScreeningDialog(FindingsDialog):
    """This dialog first shows the file and its tags, and then the matched and the clean rows."""

    def __init__(self, parent: QWidget, session: Session, read: Input) -> None:
        super().__init__(parent, session, [read], "Screen a file", action="Screen")
        assert session.records is not None
        self._source = _tagged_as_stored(read.source, session.records)
        self._findings: _Findings | None = None

        self._summary = Label(wrap=True)
        self._warnings = Notice("", "warning")
        self._setup = self._build_setup()
        self._reading_button = boxed(row(self.make_reading_button(read)))
        top_row = row(file_heading(read), self._reading_button)
        top_row.setStretch(0, 1)
        self.parts.addLayout(top_row)
        self.parts.addWidget(self._summary)
        self.parts.addWidget(self._warnings)
        self.parts.addWidget(self._setup, stretch=1)
        self.parts.addWidget(self.tabs, stretch=1)

        self._back_button = button("Back", partial(self._show_step, None), icon_name="back")
        self._matched_button = button(
            "Export the matched rows…", self._export_matched, "", "export"
        )
        self.buttons.insertWidget(0, self._back_button)
        self.buttons.insertWidget(1, self._matched_button)

        self._preview.show_source(self._source)
        self._show_step(None)

    def _build_setup(self) -> QWidget:
        """Build the first step: the file with its tags, and the choices of how to screen."""
        self._preview = Preview()
        self._preview.header.tag_chosen.connect(self._change_tag)
        self._ruleset = RulesetChoice(self.session)
        self._direction = Choice("Do-not-contact list", [(False, "The store"), (True, "This file")])
        self._direction.activated.connect(self._show_messages)

        choices = row(
            Label("Do-not-contact list"), self._direction, Label("Match by"), self._ruleset, None
        )
        layout = column(self._preview, choices)
        layout.setStretch(0, 1)
        return boxed(layout)

    @staticmethod
    def reopen(parent: QWidget, session: Session, inputs: Sequence[Input]) -> None:
        """Offer to screen the file as it has now been read."""
        open_screening(parent, session, inputs[0])

    @property
    def _is_reversed(self) -> bool:
        """Whether the file is the do-not-contact list, against which the store is screened."""
        return bool(self._direction.value())

    def _change_tag(self, index: int, tag: str | None) -> None:
        self._source = self._source.tagged(retagged(self._source, index, tag))
        self._preview.show_source(self._source)

    def submit(self) -> None:
        """Screen, or export the clean rows if that is done."""
        if self._findings:
            self.export(f"{self._source.name} clean", {"Clean": self._findings.clean})
            return
        ruleset = str(self._ruleset.value())
        screen = partial(_screen, self.store, self._source, ruleset, self._is_reversed)
        self.work(screen, self._show_step, "Screening")

    def _export_matched(self) -> None:
        assert self._findings
        self.export(f"{self._source.name} matched", {"Matched": self._findings.matched})

    def _show_step(self, findings: _Findings | None) -> None:
        """Show the findings, or with None the file and the choices."""
        self._findings = findings
        is_done = findings is not None
        self.show_tables(findings.tables_to_show() if findings else {})
        for findings_widget in (self.tabs, self._back_button, self._matched_button):
            findings_widget.setVisible(is_done)
        for setup_widget in (self._setup, self._reading_button):
            setup_widget.setVisible(not is_done)
        main_widget = self.tabs if is_done else self._preview
        main_widget.setFocus()

        self.main_button.setText("Export the clean rows…" if is_done else "Screen")
        self.cancel_button.setText("Close" if is_done else "Cancel")
        self._show_messages()

    def _show_messages(self) -> None:
        self.notice.say("")
        self._summary.setText(self._summary_text())
        self._warnings.say("\n".join(self._warning_lines()))

    def _summary_text(self) -> str:
        if self._findings is None:
            return _REVERSE_ADVICE if self._is_reversed else _ADVICE

        match_count = len(self._findings.matched)
        if self._is_reversed:
            matches = f"{counted(match_count, 'record')} of the store matched this file"
        else:
            matches = f"{counted(match_count, 'row')} matched a record of the store"
        return f"{matches}, and {len(self._findings.clean):,} did not."

    def _warning_lines(self) -> list[str]:
        lines = []
        if self._source.rejected:
            rows = counted(len(self._source.rejected), "row")
            effect = "will remove nobody" if self._is_reversed else "will be in neither list"
            lines.append(f"{rows} could not be read, and {effect}.")
        if self._findings:
            lines += self._findings.warnings
            if len(self._findings.matched) == 0:
                lines.append(_NO_MATCH_ADVICE)
        return lines


def _screen(
    store: Store, file: Source, ruleset: str, reverse: bool, progress: Progress
) -> _Findings:
    records = Records((file,))
    screening = store.search.screen(records, ruleset=ruleset, reverse=reverse, progress=progress)

    list_columns: set[str] = set()
    for source in screening.rows.sources:
        list_columns.update(source.table.column_names)
    return _Findings(
        matched=screened_table(screening, "matched", stored_entries=not reverse),
        clean=screened_table(screening, "unmatched", stored_entries=not reverse, progress=progress),
        list_column_count=len(list_columns),
        warnings=screening.warnings(),
    )


def _tagged_as_stored(file: Source, stored: Records) -> Source:
    """Return the file with the tags of a stored source, if it has all the tagged columns of one.

    The file's other columns keep their guessed tags, except that there can be only one unique ID.
    """
    for source in stored.sources:
        if not all(tagged.column in file.table.column_names for tagged in source.tags):
            continue
        tags = list(source.tags)
        for tagged in file.tags:
            is_other_column = tagged.column not in source.table.column_names
            if is_other_column and tagged.tag is not Tag.UNIQUE_ID:
                tags.append(tagged)
        return file.tagged(tags)
    return file
