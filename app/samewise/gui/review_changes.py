"""Decisions made from the window: committed on a worker thread, and refused by name if they contradict others."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from samewise.gui.messages import confirm, show_error
from samewise.gui.session import Session
from samewise.store.errors import ContradictionError
from samewise.store.results import Change
from samewise.wording import counted
from samewise.workspace.review_words import local_time

_MOST_NAMED = 6


def offer_to_replace(parent: QWidget, error: ContradictionError, replace: Callable[[], object]) -> None:
    earlier = error.contradicted
    lines = [
        f"• {one} ({one.user}, {local_time(one):%d %b %Y}){f': {one.note[:200]}' if one.note else ''}"
        for one in earlier[:_MOST_NAMED]
    ]
    lines += [f"• and {len(earlier) - _MOST_NAMED:,} more"] * (len(earlier) > _MOST_NAMED)
    question = "\n\n".join(
        (
            f"That contradicts {counted(len(earlier), 'earlier decision')}, so nothing was changed:",
            "\n".join(lines),
            "Replace withdraws whichever stand in the way, and makes the new decision.",
        )
    )
    confirm(parent, question, "Replace", replace)


def change_decisions(
    session: Session,
    parent: QWidget,
    change: Callable[[bool], Change],
    done: Callable[[Change], object],
    replacing: bool = False,
) -> None:
    """`change` is told whether it is replacing what it contradicts. `parent` takes no input until it has ended."""

    def failed(error: Exception) -> None:
        if isinstance(error, ContradictionError):
            offer_to_replace(parent, error, partial(change_decisions, session, parent, change, done, True))
        else:
            show_error(parent, error)

    parent.setEnabled(False)
    task = session.tasks.start(
        lambda _: change(replacing), done, failed=failed, ended=partial(parent.setEnabled, True), cancellable=False
    )
    parent.destroyed.connect(partial(setattr, task, "abandoned", True))
