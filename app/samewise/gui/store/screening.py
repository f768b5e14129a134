"""Screening a file against the store: its tags, and then the rows that are clean and those that match."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import pyarrow as pa
from PySide6.QtWidgets import QWidget

from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import Tag
from samewise.core.wording import counted
from samewise.export.screened_lists import Keep, screened_table
from samewise.gui.data.preview import Preview, retagged
from samewise.gui.state.session import Input, Session
from samewise.gui.state.store_link import StoreLink
from samewise.gui.store.findings import FindingsDialog
from samewise.gui.widgets.basic import Choice, Label, Notice, boxed, button, row

_ADVICE = (
    "Check what each column holds. Each row is then looked up in the store, which does not change."
)
_REVERSE_ADVICE = "Check what each column holds. The store's records are then checked against it, and do not change."
_TABLES: dict[str, Keep] = {"Matched": "matched", "Clean": "unmatched"}


class RulesetChoice(Choice):
    """Its value is the name of one of the store's rulesets."""

    def __init__(self, session: Session) -> None:
        super().__init__("Ruleset")
        self._link = StoreLink.of(session)
        self.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._link.caught_up.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        names = [one.name for one in self._link.details.rulesets] if self._link.details else []
        if names != [self.itemText(place) for place in range(self.count())]:
            self.set_options((name, name) for name in names)


@dataclass(frozen=True)
class _Findings:
    """The matched and the clean rows, and the warnings about them.

    The first `own_columns` of each table are those of the list that was screened.
    """

    tables: dict[str, pa.Table]
    own_columns: int
    warnings: list[str]


def open_screening(parent: QWidget, session: Session, read: Input) -> None:
    """Offer to screen a file against the session's store."""
    ScreeningDialog(parent, session, read).open()


class ScreeningDialog(FindingsDialog):
    """Screens a file against the store, or the store against a do-not-contact file."""

    def __init__(self, parent: QWidget, session: Session, read: Input) -> None:
        assert session.records is not None
        self._source = _tagged_as_stored(read.source, session.records)
        self._findings: _Findings | None = None

        self._summary = Label(wrap=True)
        self._warnings = Notice("", "warning")
        self._preview = Preview()
        self._ruleset = RulesetChoice(session)
        self._reverse = Choice("Do-not-contact list")
        self._reverse.set_options([(False, "The store"), (True, "This file")])
        self._choices = boxed(
            row(Label("Do-not-contact list"), self._reverse, Label("Match by"), self._ruleset, None)
        )
        parts = self._summary, self._warnings, self._preview, self._choices
        super().__init__(parent, session, read, "Screen a file", *parts, action="Screen")
        self.parts.setStretchFactor(self._preview, 1)

        self._afterwards = (
            button("Back", partial(self._show_findings, None), icon_name="back"),
            button(
                "Export the matched rows…", partial(self._export, "Matched"), icon_name="export"
            ),
        )
        for place, made in enumerate(self._afterwards):
            self.buttons.insertWidget(place, made)
        self._reverse.activated.connect(lambda: self._show_findings(None))
        self._preview.header.tag_chosen.connect(self._change_tag)
        self._preview.show_source(self._source)
        self._show_findings(None)

    def _change_tag(self, place: int, tag: str | None) -> None:
        self._source = self._source.tagged(retagged(self._source, place, tag))
        self._preview.show_source(self._source)

    def submit(self) -> None:
        """Screen, or export the clean rows if that is done."""
        if self._findings:
            self._export("Clean")
            return
        store = self.store
        records = Records((self._source,))
        ruleset = str(self._ruleset.value())
        reverse = bool(self._reverse.value())

        def work(progress: Progress) -> _Findings:
            found = store.search.screen(
                records, ruleset=ruleset, reverse=reverse, progress=progress
            )
            tables = {
                name: screened_table(found, keep, stored_entries=not reverse)
                for name, keep in _TABLES.items()
            }
            own_columns = {
                name for source in found.rows.sources for name in source.table.column_names
            }
            return _Findings(tables, len(own_columns), found.warnings())

        self.work(work, self._show_findings, "Screening")

    def _show_findings(self, findings: _Findings | None) -> None:
        """Show the findings, or with None the file and the choices."""
        self._findings = findings
        done = findings is not None
        self.show_tables(_findings_first(findings) if findings else {})
        for widget in (self.tabs, *self._afterwards):
            widget.setVisible(done)
        for beforehand in (self._preview, self._choices, self.reading):
            beforehand.setVisible(not done)
        self.main_button.setText("Export the clean rows…" if done else "Screen")
        self.cancel_button.setText("Close" if done else "Cancel")
        self.notice.say("")
        self._summary.setText(self._summary_text())
        self._warnings.say("\n".join(self._warning_lines()))

    def _summary_text(self) -> str:
        reverse = self._reverse.value()
        if not self._findings:
            return _REVERSE_ADVICE if reverse else _ADVICE
        matched = len(self._findings.tables["Matched"])
        clean = len(self._findings.tables["Clean"])
        if reverse:
            return f"{counted(matched, 'record')} of {self.store.name} matched this file, and {clean:,} did not."
        return f"{counted(matched, 'row')} matched a record of {self.store.name}, and {clean:,} did not."

    def _warning_lines(self) -> list[str]:
        lines = []
        if unread := len(self._source.rejected):
            fate = "will remove nobody" if self._reverse.value() else "will be in neither list"
            lines.append(f"{counted(unread, 'row')} could not be read, and {fate}.")
        if self._findings:
            lines += self._findings.warnings
            if not len(self._findings.tables["Matched"]):
                lines.append(
                    "If you expected matches, go back and check what each column is said to hold."
                )
        return lines

    def _export(self, name: str) -> None:
        assert self._findings
        self.export(name.lower(), {name: self._findings.tables[name]})


def _tagged_as_stored(file: Source, stored: Records) -> Source:
    """Return the file with the tags of a stored source whose tagged columns it has, if there is one.

    Its further columns keep their guessed tags, but for a second unique ID.
    """
    for source in stored.sources:
        if {tagged.column for tagged in source.tags} <= set(file.table.column_names):
            further = [
                tagged for tagged in file.tags if tagged.column not in source.table.column_names
            ]
            return file.tagged(
                [*source.tags, *(tagged for tagged in further if tagged.tag is not Tag.UNIQUE_ID)]
            )
    return file


def _findings_first(findings: _Findings) -> dict[str, pa.Table]:
    """Return the tables with the added columns first, since after many others they are out of sight."""
    own = findings.own_columns
    return {
        name: table.select([*range(own, table.num_columns), *range(own)])
        for name, table in findings.tables.items()
    }
