"""Having a store learn again from the records that it holds."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink
from samewise.gui.store.wording import describe_moves
from samewise.gui.widgets.basic import Notice, button
from samewise.gui.widgets.messages import confirm

_QUESTION = (
    "Learn placeholders, date orders, towns and how common each value is from the records that "
    "the store now holds, and match them all again? "
    "Cluster IDs and decisions are kept, and this can be undone."
)


def ask_to_learn_again(parent: QWidget, session: Session) -> None:
    """Have the store learn again and match all its records again, if the user agrees."""

    def learn() -> None:
        store = session.store
        if store:
            session.tasks.start(
                lambda progress: store.rulesets.configure(learn=True, progress=progress),
                lambda change: session.announce(f"Learned again. {describe_moves(change)}"),
                title="Learning",
            )

    confirm(parent, _QUESTION, "Learn again", learn)


class LearningNotice(Notice):
    """This banner is shown while the store has outgrown what it learned."""

    def __init__(self, session: Session) -> None:
        learn_button = button("Learn again…", lambda: ask_to_learn_again(self, session), "link")
        # Without some text, the banner would stay hidden even if it is given more before it shows.
        super().__init__(" ", "info", learn_button)
        self._link = StoreLink.of(session)
        self._link.caught_up.connect(self._show_state)
        self._show_state()

    def _show_state(self) -> None:
        details = self._link.details
        if details and details.suggests_learning:
            self.say("The store has grown by half since it learned from its records.")
        else:
            self.say("")
