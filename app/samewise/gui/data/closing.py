"""Closing what is open, and asking whether more records join the job or start another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from samewise.core.wording import listed
from samewise.gui.data.inputs import SAMPLE
from samewise.gui.data.opening import add_files
from samewise.gui.state.session import Input, Session
from samewise.gui.widgets.basic import button
from samewise.gui.widgets.messages import Message, confirm

_LOSS = "so their tags and what was found in them will be lost"


def close_job(parent: QWidget, session: Session) -> None:
    """Close the files or the store. If that would lose work that is in no store, ask first."""
    inputs = _unsaved_inputs(session)
    has_work = session.matched is not None or not all(read.is_unchecked for read in inputs)
    if inputs and has_work:
        question = f"Close {_names(inputs)}? The records are in no store, {_LOSS}."
        confirm(parent, question, "Close", session.start_afresh)
    else:
        session.start_afresh()


def open_files(parent: QWidget, session: Session, paths: Sequence[Path]) -> None:
    """Open files, asking first if others are open. Those that are open already are read again."""
    open_origins = [read.origin for read in session.inputs]
    if all(path.absolute() in open_origins for path in paths):
        add_files(session, paths)
    else:
        ask_which_job(parent, session, partial(add_files, session, paths))


def ask_which_job(parent: QWidget, session: Session, open_records: Callable[[], object]) -> None:
    """Call `open_records`, once the user has said whether any open files stay or are closed."""
    inputs = _unsaved_inputs(session)
    if not inputs:
        open_records()
        return

    def start_new_job() -> None:
        dialog.reject()
        session.start_afresh()
        open_records()

    question = (
        f"Match these records together with {_names(inputs)}, or start a new job? "
        f"A new job closes the open records, {_LOSS}."
    )
    dialog = Message(parent, question, "help", "accent", "Add to this job")
    dialog.accepted.connect(open_records)
    dialog.buttons.insertWidget(
        dialog.buttons.indexOf(dialog.main_button), button("Start a new job", start_new_job)
    )
    dialog.open()


def _unsaved_inputs(session: Session) -> list[Input]:
    """Return the user's own inputs, unless their records are in a store."""
    if session.store:
        return []
    return [read for read in session.inputs if read.origin != SAMPLE]


def _names(inputs: Sequence[Input]) -> str:
    return listed([f"“{read.source.name}”" for read in inputs], "and")
