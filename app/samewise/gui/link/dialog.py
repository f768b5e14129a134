"""The dialog that first asks for two files, and then shows how their rows are linked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import cast

import pyarrow as pa
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.wording import capital, counted
from samewise.gui.jobs.session import job_source
from samewise.gui.link.overlap import OverlapChart
from samewise.gui.link.saving import SaveLinkDialog
from samewise.gui.link.side import ChosenStore, Side
from samewise.gui.state.session import Input, Session
from samewise.gui.store.access import store_access
from samewise.gui.store.findings import TablesDialog, plain_header
from samewise.gui.widgets.basic import Choice, Label, Notice, boxed, button, column, named, row
from samewise.jobs.linking.linked import (
    LINKED_SHEET,
    LIST_ONLY_SHEET,
    MATCH_STATUS,
    OTHER_ONLY_SHEET,
    STATUS_WORDS,
    Linked,
)
from samewise.jobs.model import Job, Link, MemorySource
from samewise.jobs.runner import FrontEnd, Given, Runner
from samewise.library.targets import Target, TargetName
from samewise.library.workspace import Workspace

_ADVICE = "Each row of your list is looked up in the other file. Check what each column holds."
_NO_MATCH_ADVICE = "If you expected matches, go back and check what each column is said to hold."
_ONE_TO_ONE_ADVICE = "Tick this if neither file lists anyone twice. No row is then used twice."
_OPTIONS_WIDTH = 230
# The levels, and then the word for a row that has no match.


class LinkDialog(TablesDialog):
    """Links a list to another file or a store. It starts with whatever the window has open."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, "Link two files", action="Link")
        self._linked: Linked | None = None
        self._written_file: Path | None = None

        self._summary = Label(wrap=True)
        self._warnings = Notice("", "warning")
        self._chart = OverlapChart()
        self._setup = self._build_setup()
        for widget in (self._summary, self._warnings, self._chart):
            self.parts.addWidget(widget)
        self.parts.addWidget(self._setup, stretch=1)
        self.parts.addWidget(self.tabs, stretch=1)

        self._back_button = button("Back", partial(self._show_step, None), icon_name="back")
        self._job_button = button("Save as a job…", self._ask_to_save_job)
        self.buttons.insertWidget(0, self._back_button)
        self.buttons.insertWidget(1, self._job_button)

        self._take_what_is_open()
        self._show_step(None)

    def _build_setup(self) -> QWidget:
        """Build the first step: the two sides with their tags, and the choices of how to link."""
        self._list = Side(
            self.session, "My list", "Choose the file whose rows you want back.", takes_stores=False
        )
        self._other = Side(
            self.session,
            "The other file",
            "Choose the file, or the store, in which to look them up.",
            takes_stores=True,
        )
        self._other.changed.connect(self._offer_columns)
        for side in (self._list, self._other):
            side.changed.connect(self._show_messages)
            side.failed.connect(self.show_failure)

        targets = [(target.value, capital(target.value)) for target in Target]
        self._find = Choice("Match", [("", "Whatever the files list"), *targets])
        self._one_to_one = QCheckBox("One to one")
        self._level_words = QCheckBox("Write levels as words")
        self._bring = named(QListWidget(), "Columns to bring")
        options = column(
            Label("Match", "heading"),
            self._find,
            self._one_to_one,
            Label(_ONE_TO_ONE_ADVICE, "muted", wrap=True),
            Label("Columns to bring", "heading"),
            self._bring,
            self._level_words,
            gap=6,
        )
        options_box = boxed(options)
        options_box.setFixedWidth(_OPTIONS_WIDTH)

        sides = column(self._list, self._other)
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        return boxed(row(sides, options_box, gap=16))

    def _take_what_is_open(self) -> None:
        session = self.session
        if session.store is None:
            for side, read in zip((self._list, self._other), session.inputs, strict=False):
                side.choose(read)
        elif session.matched:
            self._other.choose(ChosenStore.of(session.store.path, session.matched.records))
        session.store_changed.connect(self._close_at_once)

    def _close_at_once(self) -> None:
        """Close even while working, since a store that is locked must leave no record on show."""
        self.done(self.DialogCode.Rejected)

    def _offer_columns(self) -> None:
        ticked = self._ticked_columns()
        self._bring.clear()
        for name in self._other.columns:
            state = Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked
            QListWidgetItem(name, self._bring).setCheckState(state)

    def _ticked_columns(self) -> tuple[str, ...]:
        items = [self._bring.item(index) for index in range(self._bring.count())]
        return tuple(item.text() for item in items if item.checkState() == Qt.CheckState.Checked)

    @property
    def _inputs(self) -> list[Input]:
        """The sides that are files or database tables, with the list first."""
        return [side.chosen for side in (self._list, self._other) if isinstance(side.chosen, Input)]

    def _job(self) -> Job:
        """Return the choices as a job, which has yet to be given its sources."""
        other = self._other.chosen
        return Job(
            # The dialog warns of any rows that could not be read.
            skip_rejected=any(read.source.rejected for read in self._inputs),
            country=self.session.chosen_country or "",
            lexicon=self.session.lexicon,
            find=cast(TargetName, self._find.value()),
            store=str(other.path) if isinstance(other, ChosenStore) else "",
            link=Link(
                self._one_to_one.isChecked(),
                self._ticked_columns(),
                level_words=self._level_words.isChecked(),
            ),
        )

    def submit(self) -> None:
        """Link, or export the result if that is done."""
        if self._linked:
            link = self._job().link
            assert link
            self.export(self._suggested_name(), self._linked.sheets_for(link))
            return
        if self._list.chosen is None or self._other.chosen is None:
            self.notice.say("Choose both files first.", "warning")
            return

        sources = [MemorySource(source=read.source, tags=read.source.tags) for read in self._inputs]
        job = replace(self._job(), sources=tuple(sources))
        open_store = partial(store_access, self.session.store)

        def work(progress: Progress) -> tuple[Linked, dict[str, pa.Table]]:
            front_end = FrontEnd(progress, open_store=open_store)
            linked = Runner(job, given=Given(lexicon=job.lexicon), front_end=front_end).run().linked
            assert linked
            return linked, _tables_to_show(linked)

        self.work(work, lambda found: self._show_step(*found), "Linking")

    def _show_step(self, linked: Linked | None, tables: dict[str, pa.Table] | None = None) -> None:
        """Show the result and its tables, or with None the files and the choices."""
        self._linked = linked
        is_done = linked is not None
        self.show_tables(tables or {})
        if linked:
            self._chart.show_overlap(linked.overlap)
        for widget in (self._chart, self.tabs, self._back_button, self._job_button):
            widget.setVisible(is_done)
        self._setup.setVisible(not is_done)

        self.main_button.setText("Export…" if is_done else "Link")
        self.cancel_button.setText("Close" if is_done else "Cancel")
        self._show_messages()

    def _show_messages(self) -> None:
        self.notice.say("")
        self._summary.setText(str(self._linked.overlap) if self._linked else _ADVICE)

        warnings: list[str] = []
        for read in self._inputs:
            warnings += read.source.notes
            if read.source.rejected:
                rows = counted(len(read.source.rejected), "row")
                warnings.append(f"Left out {rows} of {read.source.name} that could not be read.")
        if self._linked and not self._linked.overlap.list_matched:
            warnings.append(_NO_MATCH_ADVICE)
        self._warnings.say("\n".join(warnings))

    def _suggested_name(self) -> str:
        return f"{Path(self._inputs[0].source.name).name} linked"

    def files_in_use(self) -> list[Path]:
        """Return both sides' files too, since an export must not overwrite them."""
        files = [read.origin for read in self._inputs if isinstance(read.origin, Path)]
        if isinstance(self._other.chosen, ChosenStore):
            files.append(self._other.chosen.path)
        return [*super().files_in_use(), *files]

    def show_written(self, paths: Sequence[Path]) -> None:
        """Say what was written, and remember the file for a job."""
        self._written_file = paths[0]
        super().show_written(paths)

    def _ask_to_save_job(self) -> None:
        try:
            job = self._job_to_save(Workspace.current())
        except SamewiseError as error:
            self.show_failure(error)
            return
        SaveLinkDialog(self, job, self._suggested_name(), self._show_saved).open()

    def _job_to_save(self, workspace: Workspace) -> Job:
        """Return a job that writes the file which was last exported, or one in the workspace."""
        job = self._job()
        assert job.link
        file = self._written_file or workspace.path(f"{self._suggested_name()}.xlsx")
        return replace(
            job,
            sources=tuple(job_source(read, workspace) for read in self._inputs),
            store=workspace.name_of(Path(job.store)) if job.store else "",
            link=replace(job.link, file=workspace.name_of(file)),
        )

    def _show_saved(self, name: str) -> None:
        advice = f'Saved. Run it again from File > Saved Jobs, or with: samewise run "{name}"'
        self.notice.say(advice, "success")


def _tables_to_show(linked: Linked) -> dict[str, pa.Table]:
    """Return the sheets under their tabs' captions, with the added columns first and in words."""
    sheets = linked.sheets
    list_table = sheets[LINKED_SHEET].select(range(sheets[LIST_ONLY_SHEET].num_columns))
    brought_from = linked.added.num_columns - len(linked.bring)
    headers = [plain_header(name) for name in linked.added.column_names[:brought_from]]
    headers += [f"{name} (brought)" for name in linked.bring]
    columns = linked.added.columns
    status_index = linked.added.column_names.index(MATCH_STATUS)
    columns[status_index] = pa.array(STATUS_WORDS).take(columns[status_index])

    shown = pa.Table.from_arrays(
        [*columns, *list_table.columns], names=[*headers, *list_table.column_names]
    )
    return {
        "My list, linked": shown,
        "Only in my list": sheets[LIST_ONLY_SHEET],
        "Only in the other": sheets[OTHER_ONLY_SHEET],
    }
