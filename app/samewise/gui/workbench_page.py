"""The Rules page: the library above, the editors on the left, and what the edits do on the right."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget

from samewise.errors import SamewiseError
from samewise.gui.messages import Dialog, show_error
from samewise.gui.page import Page
from samewise.gui.session import Session
from samewise.gui.store_link import StoreLink
from samewise.gui.tasks import Latest
from samewise.gui.widgets import Choice, ElidedLabel, Label, Notice, button, column, row
from samewise.gui.workbench_approaches import APPROACHES, Approach
from samewise.gui.workbench_bench import Bench
from samewise.gui.workbench_editors import Editors
from samewise.gui.workbench_examples import ExamplesPanel
from samewise.gui.workbench_impact import ImpactPanel
from samewise.gui.workbench_library import LIBRARY_LEVELS, LibraryBar
from samewise.gui.workbench_pair import PairPanel
from samewise.gui.workbench_store import ApplyDialog, RulesetsDialog, StoreNotice
from samewise.gui.workbench_widgets import halves
from samewise.gui.workbench_words import WordsDialog
from samewise.matching.settings import RuleSettings, Settings
from samewise.progress import Progress
from samewise.standardise.elements import Supplied
from samewise.standardise.lexicon import Lexicon
from samewise.store.store import Store
from samewise.workspace.key_coverage import Gap, gaps_in
from samewise.workspace.presets import KINDS, preset_name


class RulesPage(Page):
    """Until the user opens or edits some settings, it shows those in use."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.bench = bench = Bench(session, self)
        self.editors, self._library = Editors(bench), LibraryBar(bench)
        self.impact, self.pair, self.examples = ImpactPanel(bench), PairPanel(bench), ExamplesPanel(bench)
        self._left_off: dict[Approach | None, Callable[[], None]] = {}
        self._lit: object = None
        self._following, self._started = True, False
        self._gap_work, self._serious = Latest(session.tasks), list[Gap]()
        self._approach = Choice("Approach", ((approach, approach.title) for approach in APPROACHES))
        self._save = button("Save", self._library.save, icon_name="save")
        self._copy = button("Copy to edit…", self._library.ask_to_copy, icon_name="copy")
        self._use = button("Use these settings", self._use_settings, "primary")
        self._apply = button("Apply to the store…", self._ask_to_apply, "primary")
        self._about = ElidedLabel(role="muted")
        self._rulesets = button("Rulesets of the store…", self._show_rulesets, "link")
        self._close_gap = button("Add a key for it", self._add_missing_key)
        self._gap, self._outcome = Notice("", "warning", self._close_gap), StoreNotice(session)
        self._panels = QTabWidget()
        self._lay_out()
        self._connect()
        self.follow(session.inputs_changed, session.settings_changed, session.result_changed, session.store_changed)

    def _lay_out(self) -> None:
        for panel, title in ((self.impact, "Impact"), (self.pair, "Try a pair"), (self.examples, "Examples")):
            self._panels.addTab(panel, title)
        actions = self._copy, self._save, self._use, self._apply
        top = row(Label("Rules", "title"), self._approach, self._library, None, *actions, gap=8)
        words = button("Nicknames and placeholders…", self._show_words, "link")
        second = row(self._about, self._rulesets, words, gap=4)
        second.setStretch(0, 1)
        body = halves(Qt.Orientation.Horizontal, "rules", self.editors, self._panels, 0.63)
        layout = column(top, second, self._outcome, body, self._gap, gap=4)
        layout.setStretch(3, 1)
        self.setLayout(layout)

    def _connect(self) -> None:
        bench, rules = self.bench, self.editors.rules
        for signal in (bench.opened, bench.edited, bench.settled):
            signal.connect(self._show_state)
        bench.settled.connect(self._look_for_gaps)
        bench.pair_requested.connect(lambda: self._panels.setCurrentWidget(self.pair))
        bench.changed.connect(self._stop_following)
        self._library.chosen.connect(self._stop_following)
        self._approach.activated.connect(self._change_approach)
        self.impact.found.connect(self._show_findings)
        self.impact.counted.connect(rules.show_counts)
        self.pair.answered.connect(self._light_up)
        self.pair.keep_requested.connect(self.examples.keep)
        self.examples.tallied.connect(self._show_tally)
        self._panels.currentChanged.connect(self._light_up)
        rules.checked.connect(lambda: bench.end_pause())
        self.session.inputs_changed.connect(self._forget_closed_records)
        QShortcut(QKeySequence.StandardKey.Save, self, lambda: self._save.click())

    def refresh(self) -> None:
        bench = self.bench
        bench.look_at_records()
        if not self._started and bench.reopen_unsaved():
            self._following = False
        elif self._following and not bench.unsaved:
            self._open_in_use()
        else:
            bench.settle()
        self._started = True

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.bench.keep_draft()

    def _forget_closed_records(self) -> None:
        """At once, even while the page is hidden, when their store is locked or closed or their files are."""
        ground, session = self.bench.ground, self.session
        if ground and (session.preparation is None or ground.store is not session.store):
            dialogs: Iterable[Dialog] = self.findChildren(Dialog)
            for dialog in dialogs:
                dialog.reject()
            self.bench.forget_records()

    def _stop_following(self) -> None:
        self._following = False

    def _open_in_use(self, *, of_rules: bool = False) -> None:
        bench = self.bench
        settings = bench.in_use()
        if settings and (isinstance(settings, RuleSettings) or not of_rules):
            bench.open_settings(settings)
        else:
            kind = next(iter(self.session.suitable_kinds), "Individual")
            bench.open(bench.library.entry(preset_name(self.session.country, kind)))

    def _change_approach(self) -> None:
        approach = self._approach.value()
        if isinstance(approach, Approach) and approach != self.editors.approach:
            self._stop_following()
            self._left_off[self.editors.approach] = self.bench.bookmark()
            with suppress(KeyError, SamewiseError):
                self._left_off[approach]()
                return
            if approach.editor:
                self.bench.open_unfiled(self.editors.fresh_document(approach))
            else:
                self._open_in_use(of_rules=True)

    def _show_state(self) -> None:
        bench, store = self.bench, self.bench.ground.store if self.bench.ground else None
        self._approach.set_value(self.editors.approach)
        self._copy.setVisible(bench.read_only)
        self._save.setVisible(not bench.read_only)
        self._save.setEnabled(bench.unsaved or bench.entry is None)
        self._use.setVisible(self.session.store is None)
        for for_store in (self._apply, self._rulesets):
            for_store.setVisible(store is not None)
        place = LIBRARY_LEVELS[bench.entry.level] if bench.entry else "Not in the library"
        states = ["unsaved changes"] * bench.unsaved + ["in use"] * bench.is_in_use()
        self._about.setText(f"{', '.join([place, *states])}. {bench.document.description}")

    def _look_for_gaps(self) -> None:
        settings, ground = self.bench.settings, self.bench.ground

        def work(progress: Progress) -> tuple[Supplied | None, list[Gap] | None]:
            supplied = ground.trials(progress).prepared.elements.supplied if ground else None
            try:
                return supplied, gaps_in(settings, supplied, progress) if settings else None
            except SamewiseError:
                return supplied, None

        self._gap_work.start(work, lambda found: self._show_gaps(*found), failed=lambda _: self._show_gaps(None, None))

    def _show_gaps(self, supplied: Supplied | None, gaps: list[Gap] | None) -> None:
        self.editors.rules.set_groups(supplied)
        self.editors.keys.set_groups(supplied or {})
        self.editors.keys.gaps.show_gaps(gaps)
        self._serious = [gap for gap in gaps or () if gap.serious]
        more = f" This is one of {len(self._serious)} such ways." if len(self._serious) > 1 else ""
        self._gap.say(f"{self._serious[0]}{more}" if self._serious else "")
        self._close_gap.setVisible(bool(self._serious and self._serious[0].key))

    def _add_missing_key(self) -> None:
        if self._serious and (key := self._serious[0].key):
            self.editors.tabs.setCurrentWidget(self.editors.keys)
            self.editors.keys.add_key(key)
            self.bench.catch_up()

    def _show_findings(self) -> None:
        findings = self.impact.findings
        self.editors.keys.show_statistics(findings.statistics, compared=findings.impact is not None)

    def _light_up(self) -> None:
        outcomes = self.pair.outcomes if self._panels.currentWidget() is self.pair else None
        if outcomes is not self._lit:
            self._lit = outcomes
            self.editors.rules.show_outcomes(outcomes)

    def _show_tally(self, failing: int) -> None:
        caption = f"Examples ({failing:,} failing)" if failing else "Examples"
        self._panels.setTabText(self._panels.indexOf(self.examples), caption)

    def _sound_settings(self) -> Settings | None:
        self.bench.catch_up()
        if self.bench.settings is None:
            show_error(self, SamewiseError(f"The settings cannot be used yet. {self.bench.problem}"))
        return self.bench.settings

    def _use_settings(self) -> None:
        if settings := self._sound_settings():
            session = self.session
            presets = {preset_name(session.country, kind): kind for kind in KINDS} if self.bench.read_only else {}
            self._stop_following()
            session.choose(presets.get(settings.name, settings))
            session.announce(f"{settings.name} is now in use.")
            session.run()

    def _ask_to_apply(self) -> None:
        if (details := StoreLink.of(self.session).details) and (settings := self._sound_settings()):
            self._stop_following()
            found = self.impact.findings.impact if not self.impact.is_working else None
            ApplyDialog(self, self._outcome, details, settings, found).open()

    def _show_rulesets(self) -> None:
        def edit(settings: Settings) -> None:
            self._stop_following()
            self.bench.open_settings(settings)

        if (details := StoreLink.of(self.session).details) and details.rulesets:
            RulesetsDialog(self, self._outcome, details, edit).open()

    def _show_words(self) -> None:
        session = self.session
        if session.snapshot:
            note = "These are the store's own tables. Saving matches its records again, and can be taken back."
            WordsDialog(self, session.snapshot.context.lexicon, note, self._store_words).open()
            return
        try:
            lexicon = session.lexicon if session.inputs else self.bench.library.lexicon()
        except SamewiseError:
            lexicon = Lexicon()
        WordsDialog(self, lexicon, "They are used for all settings. A store keeps its own.", self._keep_words).open()

    def _keep_words(self, lexicon: Lexicon) -> None:
        self.bench.library.save_lexicon(lexicon)
        self.session.set_lexicon(lexicon)

    def _store_words(self, lexicon: Lexicon) -> None:
        def configure(store: Store, progress: Progress) -> int:
            store.configure(lexicon=lexicon, progress=progress)
            return 1

        self._outcome.alter(configure, "The nicknames and placeholders were applied.")
