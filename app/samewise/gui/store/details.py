"""The dialog that says what the open store holds, how it matches and what it has learned."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QFormLayout, QTabWidget, QWidget

from samewise.core.wording import counted
from samewise.gui.data.preview import TAG_NAMES
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink
from samewise.gui.state.tasks import Latest
from samewise.gui.store.learning import LearningNotice, ask_to_learn_again
from samewise.gui.store.upgrade import show_upgrade
from samewise.gui.widgets.basic import Label, boxed, button, column, named, row, selectable
from samewise.gui.widgets.messages import Dialog
from samewise.gui.widgets.tables import LazyModel, Row, TableView
from samewise.matching.blocking.blocks import KeyStatistics
from samewise.standardise.countries import country_names
from samewise.standardise.learned import Learned
from samewise.store.results import Details, Layout

_KEY_HEADERS = "Key", "Blocks", "Largest", "Limit", "Over the limit", "Pairs", "Records without it"
_LEARNED_NOTE = "This stays fixed as records come and go, so that their clusters do too."


class _Table(TableView):
    """This table has fixed headers."""

    def __init__(self, name: str, headers: Sequence[str]) -> None:
        self._model = LazyModel.of_rows(headers, [])
        super().__init__(name, self._model)

    def show_rows(self, rows: Sequence[Row]) -> None:
        self._model.set_rows(self._model.headers, rows)
        self.fit_columns()


class DetailsDialog(Dialog):
    """This dialog has the store's properties, above tabs for its sources, rulesets and keys."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        self._session = session
        self._link = StoreLink.of(session)
        self._keys_task = Latest(session.tasks)
        parts = self._build_properties(), LearningNotice(session), self._build_tabs()
        super().__init__(parent.window(), "Details of the store", *parts)
        self.resize(820, 580)

        upgrade = self._link.details.upgrade if self._link.details else None
        if upgrade:
            show = partial(show_upgrade, self, session, upgrade)
            self.buttons.insertWidget(0, button("What the upgrade changed…", show))

        self._link.caught_up.connect(self._show_details)
        self.finished.connect(self._keys_task.cancel)
        self._show_details()

    def _build_properties(self) -> QFormLayout:
        form = QFormLayout()

        def add_property(name: str) -> Label:
            value = selectable(Label(wrap=True))
            form.addRow(Label(name, "muted"), value)
            return value

        self._file = add_property("File")
        self._records = add_property("Records")
        self._country = add_property("Country")
        self._encryption = add_property("Encryption")
        self._format = add_property("Format")
        return form

    def _build_tabs(self) -> QTabWidget:
        self._sources = _Table("Sources", ("Source", "Records", "Column", "Holds", "Group"))
        self._rulesets = _Table("Rulesets", ("Ruleset", "Used for"))
        self._keys = _Table("Keys", _KEY_HEADERS)
        self._learned = _Table("Learned", ("What", "About", "Finding"))

        self._management = QCheckBox("Cluster management: reviewers may make and change decisions")
        self._management.clicked.connect(self._set_cluster_management)
        learn = partial(ask_to_learn_again, self, self._session)
        learn_row = row(Label(_LEARNED_NOTE, "muted"), None, button("Learn again…", learn, "link"))

        tabs = named(QTabWidget(), "Details")
        tabs.addTab(boxed(column(self._sources)), "Sources")
        tabs.addTab(boxed(column(self._rulesets, self._management)), "Rulesets")
        tabs.addTab(boxed(column(self._keys)), "Keys")
        tabs.addTab(boxed(column(self._learned, learn_row)), "Learned")
        return tabs

    def _show_details(self) -> None:
        store = self._session.store
        matched = self._session.matched
        details = self._link.details
        if not (store and matched and details):
            return
        self._show_properties(details)
        self._sources.show_rows(_source_rows(details))
        self._rulesets.show_rows(_ruleset_rows(details))
        self._learned.show_rows(_learned_rows(matched.context.learned))
        self._management.setChecked(details.cluster_management)
        self._management.setEnabled(details.rulesets[0].clustering)

        # Counting the blocks reads every key, which takes a while in a large store.
        self._keys_task.start(lambda _: store.rulesets.blocking_statistics(), self._show_keys)

    def _show_properties(self, details: Details) -> None:
        sources = counted(len(details.sources), "source")
        self._file.setText(str(details.path))
        self._records.setText(f"{details.record_count:,}, from {sources}")
        self._country.setText(country_names().get(details.country, details.country))
        self._encryption.setText("Encrypted with a passphrase" if details.encrypted else "None")
        self._format.setText(str(details.format))

    def _show_keys(self, keys: Sequence[KeyStatistics]) -> None:
        self._keys.show_rows([_key_row(statistics) for statistics in keys])

    def _set_cluster_management(self, allowed: bool) -> None:
        store = self._session.store
        if store:
            self._session.tasks.start(
                lambda _: store.clusters.set_management(allowed), cancellable=False
            )


def _source_rows(details: Details) -> list[Row]:
    """Return a row for each column. A source's name and size stand beside its first column."""
    rows: list[Row] = []
    for source, record_count in zip(details.sources, details.record_counts, strict=True):
        first_column, *other_columns = _describe_columns(source)
        rows.append((source.name, f"{record_count:,}", *first_column))
        rows += [("", "", *cells) for cells in other_columns]
    return rows


def _describe_columns(source: Layout) -> list[tuple[str, str, str]]:
    """Return the name of each column, what it holds, and its group."""
    tags = {tagged.column: tagged.tag for tagged in source.tags}
    groups = {tagged.column: tagged.group for tagged in source.tags}
    return [(name, TAG_NAMES[tags.get(name)], groups.get(name, "")) for name in source.columns]


def _ruleset_rows(details: Details) -> list[Row]:
    rows: list[Row] = []
    for ruleset in details.rulesets:
        use = "Clusters and searches" if ruleset.clustering else "Searches only"
        rows.append((ruleset.name, use))
    return rows


def _key_row(statistics: KeyStatistics) -> Row:
    figures = (
        statistics.including_skipped.blocks,
        statistics.including_skipped.maximum,
        statistics.key.max_block_size,
        statistics.oversized_blocks,
        statistics.pairs,
        statistics.without_key,
    )
    return [statistics.key.description] + [f"{figure:,}" for figure in figures]


def _learned_rows(learned: Learned) -> list[Row]:
    rows: list[Row] = [("Learned on", "", learned.today)]
    for order in learned.date_orders:
        finding = "Day first" if order.day_first else "Month first"
        rows.append(("Date order", f"{order.source}: {order.column}", finding))
    for placeholder in learned.placeholders:
        finding = f"{placeholder.kind.capitalize()}, in {counted(placeholder.records, 'record')}"
        rows.append(("Placeholder", placeholder.value, finding))
    return rows
