"""The Data page."""

from __future__ import annotations

from samewise.gui.page import Page
from samewise.gui.session import Session
from samewise.gui.widgets import PageHeader, column


class DataPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.setLayout(column(PageHeader("Data"), None))

    def refresh(self) -> None:
        pass
