"""The labels that the user has chosen to measure against, and the pairs that they have marked."""

from __future__ import annotations

import csv
import io
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pyarrow as pa
from PySide6.QtCore import QObject, Signal

from samewise.core.errors import SamewiseError
from samewise.core.naming import as_file_name
from samewise.core.records import Records
from samewise.evaluate.label_files import NO_ROW, LabelFile, read_label_file, rows_of
from samewise.evaluate.labels import Labels
from samewise.explain.wording import record_label
from samewise.gui.state.session import Session
from samewise.io.text_files import read_text, write_text
from samewise.library.workspace import Workspace
from samewise.matching.clustering.procedure import Decisions

LabelOrigin: TypeAlias = str | Path | None
"""Labels come from the column of this name, from this file, or else from review decisions."""

LabelReader: TypeAlias = Callable[[Records, Decisions], LabelFile]
"""A reader is called on a worker thread, with the records and their review decisions."""

# A mark is found by the labels of its two records, in order, and says whether they are the same.
_Marks: TypeAlias = dict[tuple[str, str], bool]

_MARKS_FOLDER = "labels"
_LONGEST_FILE_NAME = 80
_HEADERS = ("left_id", "right_id", "same")


class LabelSource(QObject):
    """Holds the choice of labels that all pages share.

    Marks on the records of files are kept in the workspace. Those on a store's records last until
    it is closed or locked, since nothing about them may be written outside it.
    """

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.origin: LabelOrigin = None
        self._session = session
        self._marks: _Marks = {}
        self._marks_file: Path | None = None
        self._subject: object = None
        self._last_file_read: tuple[tuple[Path, int], Records, LabelFile] | None = None
        session.inputs_changed.connect(self._follow_records)
        session.store_changed.connect(self._follow_records)
        self._follow_records()

    @staticmethod
    def of(session: Session) -> LabelSource:
        """Return the session's label source, making it if there is none yet."""
        return session.findChild(LabelSource) or LabelSource(session)

    def choose(self, origin: LabelOrigin) -> None:
        """Take the labels from somewhere else. The marks are added to them."""
        self.origin = origin
        self.changed.emit()

    def mark_of(self, records: Records, left: int, right: int) -> bool | None:
        """Return whether a pair is marked as the same, or None if it has no mark."""
        return self._marks.get(_pair_name(records, left, right))

    def mark(self, records: Records, left: int, right: int, same: bool | None) -> None:
        """Mark a pair, or take its mark away. Send `changed` once a run of marks is done."""
        name = _pair_name(records, left, right)
        if same is None:
            self._marks.pop(name, None)
        elif (rows_of(pa.array(name), records) == NO_ROW).any():
            raise SamewiseError(
                "This pair cannot be marked, because a unique ID of it is blank or repeated."
            )
        else:
            self._marks[name] = same
        if self._marks_file:
            write_text(self._marks_file, _marks_text(self._marks))

    def reader(self) -> LabelReader:
        """Return a function that gives the labels as they are at this moment."""
        origin = self.origin
        marks = dict(self._marks)

        def read(records: Records, decisions: Decisions) -> LabelFile:
            labels, warning = self._read_origin(origin, records, decisions)
            return LabelFile(labels.with_marks(_marked_rows(marks, records)), warning)

        return read

    def _read_origin(
        self, origin: LabelOrigin, records: Records, decisions: Decisions
    ) -> LabelFile:
        if origin is None:
            return LabelFile(Labels.of_pairs(len(records), decisions, "decision"), "")
        if isinstance(origin, str):
            return LabelFile(Labels.of_column(records, origin), "")

        state = (origin, origin.stat().st_mtime_ns if origin.is_file() else 0)
        last = self._last_file_read
        if last is None or last[0] != state or last[1] is not records:
            last = (state, records, read_label_file(origin, records))
            self._last_file_read = last
        return last[2]

    def _follow_records(self) -> None:
        """Start afresh when other records are opened, with any marks that were kept for them."""
        session = self._session
        records = session.preparation.records if session.preparation else None
        subject: object = None
        if records:
            subject = session.store or _marks_file(records)
        if subject == self._subject:
            return

        self._subject = subject
        self._last_file_read = None
        self._marks_file = subject if isinstance(subject, Path) else None
        self._marks = _read_marks(self._marks_file) if self._marks_file else {}
        self.origin = None
        self.changed.emit()


def _pair_name(records: Records, left: int, right: int) -> tuple[str, str]:
    first, second = sorted(record_label(records, row).strip() for row in (left, right))
    return first, second


def _marked_rows(marks: _Marks, records: Records) -> Decisions:
    if not marks:
        return Decisions()
    names = [name for pair in marks for name in pair]
    pairs = rows_of(pa.array(names, pa.string()), records).reshape(-1, 2)
    are_known = (pairs != NO_ROW).all(axis=1)
    same = np.array(list(marks.values()))
    return Decisions(pairs[are_known & same], pairs[are_known & ~same])


def _marks_file(records: Records) -> Path:
    """Return the file for the marks on some records.

    Row numbers mean other records in another export of the same name, so a source with no unique
    IDs is named with its length too.
    """
    names = []
    for source in records.sources:
        names.append(source.name if source.id_column else f"{source.name} ({len(source)} rows)")
    name = as_file_name(" + ".join(names), _LONGEST_FILE_NAME)
    return Workspace.current().folder / _MARKS_FOLDER / f"{name}.csv"


def _marks_text(marks: _Marks) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(_HEADERS)
    writer.writerows((*pair, "yes" if same else "no") for pair, same in marks.items())
    return stream.getvalue()


def _read_marks(path: Path) -> _Marks:
    """Return the marks in a file, or none if it cannot be read."""
    marks = {}
    with suppress(SamewiseError, csv.Error):
        for cells in csv.reader(io.StringIO(read_text(path))):
            if len(cells) == len(_HEADERS) and cells[2] in ("yes", "no"):
                marks[cells[0], cells[1]] = cells[2] == "yes"
    return marks
