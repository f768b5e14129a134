"""Screening a file against the store: its tags, and then the rows that are clean and those that match."""

from __future__ import annotations

from functools import partial

import pyarrow as pa
from PySide6.QtWidgets import QWidget

from samewise.errors import SamewiseError
from samewise.gui.data_preview import Preview, retagged
from samewise.gui.session import Input, Session
from samewise.gui.store_incoming import FindingsDialog
from samewise.gui.store_link import StoreLink
from samewise.gui.widgets import Choice, Label, Notice, boxed, button, row
from samewise.progress import Progress
from samewise.sources.records import Records
from samewise.tags import Tag
from samewise.wording import counted
from samewise.workspace.store_tables import Keep, screened_table

_ADVICE = "Check what each column holds. Each row is then looked up in the store, which does not change."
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


class ScreeningDialog(FindingsDialog):
    def __init__(self, parent: QWidget, session: Session, read: Input) -> None:
        assert session.records is not None
        columns = set(read.source.table.column_names)
        alike = (one.tags for one in session.records.sources if {tagged.column for tagged in one.tags} <= columns)
        self._source = read.source.tagged(next(alike, read.source.tags))
        self._tables: dict[str, pa.Table] = {}
        self._summary, self._warnings = Label(wrap=True), Notice("", "warning")
        self._preview, self._ruleset = Preview(), RulesetChoice(session)
        self._rules = boxed(row(Label("Match by"), self._ruleset, None))
        parts = self._summary, self._warnings, self._preview, self._rules
        super().__init__(parent, session, read, "Screen a file", *parts, action="Screen")
        self.parts.setStretchFactor(self._preview, 1)
        self._afterwards = (
            button("Back", partial(self._show_findings, ({}, 0)), icon_name="back"),
            button("Export the matched rows…", partial(self._export, "Matched"), icon_name="export"),
        )
        for place, made in enumerate(self._afterwards):
            self.buttons.insertWidget(place, made)
        self._preview.header.tag_chosen.connect(self._change_tag)
        self._preview.show_source(self._source)
        self._show_findings(({}, 0))

    def _change_tag(self, place: int, tag: str | None) -> None:
        self._source = self._source.tagged(retagged(self._source, place, tag))
        self._preview.show_source(self._source)

    def submit(self) -> None:
        if self._tables:
            self._export("Clean")
            return
        store, source, ruleset = self.store, self._source, str(self._ruleset.value())

        def work(progress: Progress) -> tuple[dict[str, pa.Table], int]:
            if all(tagged.tag is Tag.UNIQUE_ID for tagged in source.tags):
                raise SamewiseError("No column is tagged. Say which hold names, addresses and so on.")
            records, several_sources = Records((source,)), len(store.source_names) > 1
            found = store.screen(records, ruleset=ruleset, progress=progress)
            tables = {name: screened_table(records, found, several_sources, keep) for name, keep in _TABLES.items()}
            return tables, int(found.incomplete.sum())

        self.work(work, self._show_findings, "Screening")

    def _show_findings(self, findings: tuple[dict[str, pa.Table], int]) -> None:
        tables, incomplete = findings
        self._tables = tables
        self.show_tables({name: self._findings_first(table) for name, table in tables.items()})
        for widget in (self.tabs, *self._afterwards):
            widget.setVisible(bool(tables))
        for beforehand in (self._preview, self._rules, self.reading):
            beforehand.setVisible(not tables)
        self.main_button.setText("Export the clean rows…" if tables else "Screen")
        self.cancel_button.setText("Close" if tables else "Cancel")
        self.notice.say("")
        self._summary.setText(
            f"{counted(len(tables['Matched']), 'row')} matched a record of {self.store.name}, "
            f"and {len(tables['Clean']):,} did not."
            if tables
            else _ADVICE
        )
        warnings = []
        if unread := len(self._source.rejected):
            warnings.append(f"{counted(unread, 'row')} could not be read, and will be in neither list.")
        if incomplete:
            warnings.append(
                f"For {counted(incomplete, 'row')}, too many records share the same details to look through, "
                "so a match may have been missed. The column “incomplete” marks them."
            )
        if tables and not len(tables["Matched"]):
            warnings.append("If you expected matches, go back and check that the file has what the rules compare.")
        self._warnings.say("\n".join(warnings))

    def _findings_first(self, table: pa.Table) -> pa.Table:
        """After a wide file's own columns they would be out of sight."""
        own = self._source.table.num_columns
        return table.select([*range(own, table.num_columns), *range(own)])

    def _export(self, name: str) -> None:
        self.export(name.lower(), {name: self._tables[name]})
