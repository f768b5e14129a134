"""What the open store holds, how it matches, and what it has learned."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QFormLayout, QTabWidget, QWidget

from samewise.core.wording import counted
from samewise.gui.data.preview import TAG_NAMES
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink, shown_snapshot
from samewise.gui.state.tasks import Latest
from samewise.gui.store.words import moves_words
from samewise.gui.widgets.basic import (
    Label,
    Notice,
    Part,
    boxed,
    button,
    column,
    named,
    row,
    selectable,
)
from samewise.gui.widgets.messages import Dialog, confirm
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.standardise.countries import country_names

if TYPE_CHECKING:
    from samewise.matching.blocking.blocks import KeyStatistics
    from samewise.standardise.learned import Learned
    from samewise.store.results import Change

_FACTS = "File", "Records", "Country", "Encryption", "Format"
_HEADERS = {
    "Sources": ("Source", "Records", "Column", "Holds", "Group"),
    "Rulesets": ("Ruleset", "Used for"),
    "Keys": ("Key", "Blocks", "Largest", "Limit", "Over the limit", "Pairs", "Records without it"),
    "Learned": ("What", "About", "Finding"),
}


def learn_again(parent: QWidget, session: Session) -> None:
    def done(change: Change) -> None:
        session.announce(f"Learned again. {moves_words(change)}")

    def learn() -> None:
        if store := session.store:
            session.tasks.start(
                lambda progress: store.rulesets.configure(learn=True, progress=progress),
                done,
                title="Learning",
            )

    question = (
        "Learn placeholders, date orders, towns and how common each value is from the records that the store now "
        "holds, and match them all again? Cluster IDs and decisions are kept, and this can be undone."
    )
    confirm(parent, question, "Learn again", learn)


class LearningNotice(Notice):
    """Shown while the store has outgrown what it learned."""

    def __init__(self, session: Session) -> None:
        super().__init__(
            " ", "info", button("Learn again…", lambda: learn_again(self, session), "link")
        )
        self._link = StoreLink.of(session)
        self._link.caught_up.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        grown = bool(self._link.details and self._link.details.suggests_learning)
        self.say("The store has grown by half since it learned from its records." * grown)


class DetailsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session, self._link, self._reading = (
            session,
            StoreLink.of(session),
            Latest(session.tasks),
        )
        self._facts, form = {name: selectable(Label(wrap=True)) for name in _FACTS}, QFormLayout()
        for name, label in self._facts.items():
            form.addRow(Label(name, "muted"), label)
        self._deciding = QCheckBox("Cluster management: reviewers may make and change decisions")
        self._deciding.clicked.connect(self._allow_decisions)
        self._tables = {name: TableView(name, LazyModel()) for name in _HEADERS}
        tabs = named(QTabWidget(), "Details")
        fixed = Label(
            "This stays fixed as records come and go, so that their clusters do too.", "muted"
        )
        again = row(fixed, None, button("Learn again…", lambda: learn_again(self, session), "link"))
        for name, table in self._tables.items():
            below: Sequence[Part] = (
                [self._deciding] if name == "Rulesets" else [again] if name == "Learned" else []
            )
            tabs.addTab(boxed(column(table, *below)), name)
        super().__init__(
            parent.window(), "Details of the store", form, LearningNotice(session), tabs
        )
        self.resize(820, 580)
        self._link.caught_up.connect(self._show)
        self.finished.connect(self._reading.cancel)
        self._show()

    def _show(self) -> None:
        store, details, snapshot = (
            self._session.store,
            self._link.details,
            shown_snapshot(self._session),
        )
        if not (store and details and snapshot):
            return
        facts = (
            str(details.path),
            f"{details.record_count:,}, from {counted(len(details.sources), 'source')}",
            country_names().get(details.country, details.country),
            "Encrypted with a passphrase" if details.encrypted else "None",
            str(details.format),
        )
        for label, fact in zip(self._facts.values(), facts, strict=True):
            label.setText(fact)
        self._deciding.setChecked(details.cluster_management)
        self._deciding.setEnabled(details.rulesets[0].clustering)
        sources: list[Row] = []
        for layout, count in zip(details.sources, details.record_counts, strict=True):
            tags = {one.column: one for one in layout.tags}
            for place, name in enumerate(layout.columns):
                tag, group = (tags[name].tag, tags[name].group) if name in tags else (None, "")
                sources.append(
                    (
                        *(("", "") if place else (layout.name, f"{count:,}")),
                        name,
                        TAG_NAMES[tag],
                        group,
                    )
                )
        self._fill("Sources", sources)
        uses = {True: "Clusters and searches", False: "Searches only"}
        self._fill("Rulesets", [(one.name, uses[one.clustering]) for one in details.rulesets])

        def show(found: tuple[list[Row], list[Row]]) -> None:
            self._fill("Keys", found[0])
            self._fill("Learned", found[1])

        learned = snapshot.context.learned
        self._reading.start(
            lambda _: (
                list(map(_key_row, store.rulesets.blocking_statistics())),
                _learned_rows(learned),
            ),
            show,
        )

    def _fill(self, name: str, rows: Sequence[Row]) -> None:
        model = self._tables[name].model()
        assert isinstance(model, LazyModel)
        model.set_rows(_HEADERS[name], rows)
        self._tables[name].fit_columns()

    def _allow_decisions(self, allowed: bool) -> None:
        if store := self._session.store:
            self._session.tasks.start(
                lambda _: store.clusters.set_management(allowed), cancellable=False
            )


def _key_row(one: KeyStatistics) -> Row:
    sizes = one.including_skipped
    figures = (
        sizes.blocks,
        sizes.maximum,
        one.key.max_block_size,
        one.oversized_blocks,
        one.pairs,
        one.without_key,
    )
    return one.key.description, *(f"{figure:,}" for figure in figures)


def _learned_rows(learned: Learned) -> list[Row]:
    return [
        ("Learned on", "", learned.today),
        *(
            (
                "Date order",
                f"{one.source}: {one.column}",
                "Day first" if one.day_first else "Month first",
            )
            for one in learned.date_orders
        ),
        *(
            (
                "Placeholder",
                one.value,
                f"{one.kind.capitalize()}, in {counted(one.records, 'record')}",
            )
            for one in learned.placeholders
        ),
    ]
