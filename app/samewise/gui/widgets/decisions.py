"""Committing decisions from the window, and asking what to do when they contradict others."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from samewise.core.wording import counted
from samewise.gui.state.session import Session
from samewise.gui.widgets.messages import confirm, show_error
from samewise.review.wording import local_time
from samewise.store.errors import ContradictionError
from samewise.store.results import Change, Decision

_MAX_DECISIONS_LISTED = 6
_MAX_NOTE_SHOWN = 200


def offer_to_replace(
    parent: QWidget, error: ContradictionError, replace: Callable[[], object]
) -> None:
    """List the decisions that were contradicted, and call `replace` if the user agrees to."""
    earlier = error.contradicted
    bullets = [_bullet_for(decision) for decision in earlier[:_MAX_DECISIONS_LISTED]]
    unlisted = len(earlier) - len(bullets)
    if unlisted:
        bullets.append(f"• and {unlisted:,} more")

    paragraphs = [
        f"That contradicts {counted(len(earlier), 'earlier decision')}, so nothing was changed:",
        "\n".join(bullets),
        "Replace withdraws whichever stand in the way, and makes the new decision.",
    ]
    confirm(parent, "\n\n".join(paragraphs), "Replace", replace)


def _bullet_for(decision: Decision) -> str:
    bullet = f"• {decision} ({decision.user}, {local_time(decision):%d %b %Y})"
    if decision.note:
        bullet += f": {decision.note[:_MAX_NOTE_SHOWN]}"
    return bullet


def change_decisions(
    session: Session,
    parent: QWidget,
    change: Callable[[bool], Change],
    done: Callable[[Change], object],
    replacing: bool = False,
) -> None:
    """Run `change` on a worker thread, with `parent` disabled, and give its result to `done`.

    `change` is told whether to replace the decisions that it contradicts. If it raises
    ContradictionError, the user is offered another try that does replace them.
    """

    def show_failure(error: Exception) -> None:
        if isinstance(error, ContradictionError):
            retry = partial(change_decisions, session, parent, change, done, replacing=True)
            offer_to_replace(parent, error, retry)
        else:
            show_error(parent, error)

    parent.setEnabled(False)
    task = session.tasks.start(
        lambda _progress: change(replacing),
        done,
        failed=show_failure,
        ended=partial(parent.setEnabled, True),
        cancellable=False,
    )
    # The task must not call back into a widget that has been deleted.
    parent.destroyed.connect(partial(setattr, task, "abandoned", True))
