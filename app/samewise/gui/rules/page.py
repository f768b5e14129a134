"""The Rules page: the library above, the editors on the left, and their effects on the right."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QTabWidget

from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.evaluate.key_coverage import Gap, gaps_in
from samewise.gui.rules.approaches.registry import APPROACHES, ApproachEditor
from samewise.gui.rules.editors import EditorStack
from samewise.gui.rules.examples import ExamplesPanel
from samewise.gui.rules.impact import ImpactPanel
from samewise.gui.rules.lexicon_editing import edit_lexicon
from samewise.gui.rules.library import LIBRARY_LEVELS, LibraryBar
from samewise.gui.rules.model import RulesEditorModel
from samewise.gui.rules.pair import PairPanel
from samewise.gui.rules.store import ApplyDialog, RulesetsDialog, StoreNotice
from samewise.gui.rules.trial_data import TrialData
from samewise.gui.rules.tuning.controller import Tuning
from samewise.gui.rules.widgets import halves
from samewise.gui.state.session import Session
from samewise.gui.state.store_link import StoreLink
from samewise.gui.state.tasks import Latest
from samewise.gui.widgets.basic import Choice, ElidedLabel, Label, Notice, button, column, row
from samewise.gui.widgets.messages import Dialog, show_error
from samewise.gui.widgets.page import EditHistory, Page
from samewise.jobs.targets import preset_kind
from samewise.library.presets import KINDS, preset_name
from samewise.library.targets import Target
from samewise.matching.settings import Settings
from samewise.standardise.elements import Supplied

_EDITORS_SHARE_OF_WIDTH = 0.58


class _KeyCoverage(NamedTuple):
    """The elements that the records supply, and the ways of matching that no key would find.

    Each is None if it is not known.
    """

    supplied: Supplied | None = None
    gaps: list[Gap] | None = None


class RulesPage(Page):
    """The page on which settings are edited and tried.

    Until the user opens or edits some settings, it follows the settings that are in use.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.model = RulesEditorModel(session, self)
        self.editors = EditorStack(self.model)
        self._library = LibraryBar(self.model)
        self.impact = ImpactPanel(self.model)
        self.tuning = Tuning(self.model, self.editors, self.impact)
        self.pair = PairPanel(self.model)
        self.examples = ExamplesPanel(self.model)

        self._follows_settings_in_use = True
        self._has_refreshed = False
        # For each approach, a function that opens the document which was last open in it.
        self._bookmarks: dict[ApproachEditor | None, Callable[[], None]] = {}
        self._shown_outcomes: object = None
        self._coverage_task = Latest(session.tasks)
        self._serious_gaps: list[Gap] = []

        self._build_controls()
        self._lay_out()
        self._connect_signals()
        self.follow(
            session.inputs_changed,
            session.settings_changed,
            session.result_changed,
            session.store_changed,
        )

    def _build_controls(self) -> None:
        approaches = [(approach, approach.title) for approach in APPROACHES]
        self._approach = Choice("Approach", approaches)
        self._save_button = button("Save", self._library.save, icon_name="save")
        self._copy_button = button("Copy to edit…", self._library.ask_to_copy, icon_name="copy")
        self._use_button = button("Use these settings", self._use_settings, "primary")
        self._apply_button = button("Apply to the store…", self._ask_to_apply, "primary")
        self._status = ElidedLabel(role="muted")
        self._rulesets_button = button("Rulesets of the store…", self._edit_rulesets, "link")
        self._versions_button = button("Versions…", self._library.show_versions, "link")
        self._versions_button.hide()
        # These wait for `_show_state`, as all the buttons at once would force the window to grow.
        for waiting_button in (self._save_button, self._apply_button, self._rulesets_button):
            waiting_button.hide()

        self._add_key_button = button("Add a key for it", self._add_missing_key)
        self._gap_notice = Notice("", "warning", self._add_key_button)
        self._store_notice = StoreNotice(self.session)

        self._panels = QTabWidget()
        self._panels.addTab(self.impact, "Impact")
        self._panels.addTab(self.tuning.errors, "Errors")
        self._panels.addTab(self.tuning.suggestions, "Suggestions")
        self._panels.addTab(self.pair, "Try a pair")
        self._panels.addTab(self.examples, "Examples")

    def _lay_out(self) -> None:
        title = Label("Rules", "title")
        actions = (self._copy_button, self._save_button, self._use_button, self._apply_button)
        title_row = row(title, self._approach, self._library, None, *actions, gap=8)

        edit_words = partial(edit_lexicon, self, self.model, self._store_notice)
        lexicon_button = button("Nicknames and other words…", edit_words, "link")
        status_row = row(
            self._status, self._versions_button, self._rulesets_button, lexicon_button, gap=4
        )
        status_row.setStretchFactor(self._status, 1)

        body = halves(
            Qt.Orientation.Horizontal, "rules", self.editors, self._panels, _EDITORS_SHARE_OF_WIDTH
        )
        layout = column(title_row, status_row, self._store_notice, body, self._gap_notice, gap=4)
        layout.setStretchFactor(body, 1)
        self.setLayout(layout)

    def _connect_signals(self) -> None:
        model = self.model
        for signal in (model.opened, model.edited, model.parsed):
            signal.connect(self._show_state)
        model.parsed.connect(self._check_key_coverage)
        model.pair_requested.connect(lambda: self._panels.setCurrentWidget(self.pair))
        model.changed.connect(self._stop_following)

        self._library.chosen.connect(self._stop_following)
        self._approach.activated.connect(self._change_approach)
        self.editors.edit_history_changed.connect(self.edit_history_changed)
        self.impact.findings_changed.connect(self._show_key_statistics)
        self.impact.findings_changed.connect(self._show_what_was_learned)
        self.impact.scenario_counts_changed.connect(self.editors.show_scenario_counts)
        self.impact.rule_counts_changed.connect(self.editors.rules.show_counts)
        self.tuning.errors.suggestions_requested.connect(
            partial(self._panels.setCurrentWidget, self.tuning.suggestions)
        )
        self.pair.result.outcomes_changed.connect(self._show_pair_outcomes)
        self.pair.keep_requested.connect(self.examples.add_example)
        self.examples.failures_counted.connect(self._show_failure_count)
        self._panels.currentChanged.connect(self._show_pair_outcomes)
        # The rule editor has waited for a pause already, so the model need not wait again.
        self.editors.rules.checked.connect(lambda: model.skip_debounce())

        self.session.settings_changed.connect(self._follow_chosen_preset)
        self.session.inputs_changed.connect(self._forget_closed_records)
        QShortcut(QKeySequence.StandardKey.Save, self, lambda: self._save_button.click())

    def refresh(self) -> None:
        """Take up the session's records, and open the document that should be shown."""
        model = self.model
        records_changed = model.update_records()
        if not self._has_refreshed and model.reopen_unsaved():
            self._stop_following()
        elif records_changed and model.has_draft_for_other_records:
            # The draft stays in the library's list, marked as unsaved.
            self._follows_settings_in_use = True
            self._open_settings_in_use()
        elif self._follows_settings_in_use and not model.unsaved:
            self._open_settings_in_use()
        else:
            model.parse_now()
        self._has_refreshed = True

    def edit_history(self) -> EditHistory:
        """Return the edits of the editor that is in front, so that Undo leaves the store alone."""
        return self.editors.edit_history()

    def _show_what_was_learned(self) -> None:
        found = self.impact.findings.impact
        self.editors.show_trial(found.after.settings if found else None)

    def hideEvent(self, event: QHideEvent) -> None:
        """Save a draft when the user leaves the page or closes the window."""
        super().hideEvent(event)
        self.model.save_draft()

    def _forget_closed_records(self) -> None:
        """Clear the page of records whose files are closed, or whose store is locked or closed.

        Unlike `refresh`, this runs at once even while the page is hidden.
        """
        trial_data = self.model.trial_data
        if not trial_data:
            return
        if self.session.preparation is None or trial_data.store is not self.session.store:
            dialogs: Iterable[Dialog] = self.findChildren(Dialog)
            for dialog in dialogs:
                dialog.reject()
            self.model.forget_records()

    # Choosing the document

    def _stop_following(self) -> None:
        self._follows_settings_in_use = False

    def _follow_chosen_preset(self) -> None:
        """Show a preset that was chosen on the Data page, whatever was open here before."""
        if isinstance(self.session.choice, str):
            self._follows_settings_in_use = True

    def _open_settings_in_use(self, *, rules_only: bool = False) -> None:
        """Open the settings in use, or else a preset that suits the records."""
        model = self.model
        settings = model.settings_in_use()
        if settings and (settings.written_rules is not None or not rules_only):
            model.open_settings(settings)
        else:
            name = preset_name(self.session.country, self._suitable_preset_kind(settings))
            model.open(model.library.entry(name))

    def _suitable_preset_kind(self, settings: Settings | None) -> str:
        """Return the kind of preset that finds what the settings do, or else suits the records."""
        session = self.session
        target = Target.learned_by(settings) if settings else None
        target = target or session.likeliest_target
        if target is None or session.records is None:
            return "Individual"
        return preset_kind(target, session.records)

    def _change_approach(self) -> None:
        approach = self._approach.value()
        if not isinstance(approach, ApproachEditor) or approach == self.editors.approach:
            return
        self._stop_following()
        self._bookmarks[self.editors.approach] = self.model.bookmark()

        if approach in self._bookmarks:
            reopen = self._bookmarks[approach]
            # The document's file may have been deleted or damaged since it was last open.
            with suppress(SamewiseError):
                reopen()
                return
        if approach.make_editor:
            self.model.open_unfiled(self.editors.suggested_document(approach))
        else:
            self._open_settings_in_use(rules_only=True)

    def _show_state(self) -> None:
        """Show the buttons that apply to the document, and say where it is kept."""
        model = self.model
        has_store = model.trial_data is not None and model.trial_data.store is not None
        self._approach.set_value(self.editors.approach)
        self._copy_button.setVisible(model.read_only)
        self._save_button.setVisible(not model.read_only)
        self._save_button.setEnabled(model.unsaved or model.entry is None)
        self._use_button.setVisible(self.session.store is None)
        self._apply_button.setVisible(has_store)
        self._rulesets_button.setVisible(has_store)
        self._versions_button.setVisible(model.entry is not None and not model.read_only)

        details = [LIBRARY_LEVELS[model.entry.level] if model.entry else "Not in the library"]
        if model.unsaved:
            details.append("unsaved changes")
        if model.is_in_use():
            details.append("in use")
        self._status.setText(f"{', '.join(details)}. {model.document.description}")

    # Matches that no key would find

    def _check_key_coverage(self) -> None:
        self._coverage_task.start(
            partial(_key_coverage, self.model.settings, self.model.trial_data),
            self._show_key_coverage,
            failed=lambda _: self._show_key_coverage(_KeyCoverage()),
        )

    def _show_key_coverage(self, coverage: _KeyCoverage) -> None:
        trial_data = self.model.trial_data
        self.editors.rules.set_text_columns(trial_data.text_columns() if trial_data else {})
        self.editors.rules.set_groups(coverage.supplied)
        self.editors.keys.set_groups(coverage.supplied or {})
        self.editors.keys.gaps.show_gaps(coverage.gaps)

        serious = [gap for gap in coverage.gaps or () if gap.serious]
        self._serious_gaps = serious
        warning = str(serious[0]) if serious else ""
        if len(serious) > 1:
            warning += f" This is one of {len(serious)} such ways."
        self._gap_notice.say(warning)
        self._add_key_button.setVisible(bool(serious and serious[0].key))

    def _add_missing_key(self) -> None:
        """Add the key that closes the gap of which the page warns."""
        key = self._serious_gaps[0].key if self._serious_gaps else None
        if key:
            self.editors.tabs.setCurrentWidget(self.editors.keys)
            self.editors.keys.add_key(key)
            self.model.parse_pending_edits()

    # Showing what the panels have found

    def _show_key_statistics(self) -> None:
        findings = self.impact.findings
        self.editors.keys.show_statistics(findings.statistics, compared=findings.impact is not None)

    def _show_pair_outcomes(self) -> None:
        """Mark the rules that hold for the pair being tried, while its panel is in front."""
        outcomes = self.pair.result.outcomes if self._panels.currentWidget() is self.pair else None
        if outcomes is not self._shown_outcomes:
            self._shown_outcomes = outcomes
            self.editors.rules.show_outcomes(outcomes)

    def _show_failure_count(self, failures: int) -> None:
        caption = f"Examples ({failures:,} failing)" if failures else "Examples"
        self._panels.setTabText(self._panels.indexOf(self.examples), caption)

    # Putting the settings to use

    def _valid_settings(self) -> Settings | None:
        """Return the edited settings, or show why they cannot be used and return None."""
        model = self.model
        model.parse_pending_edits()
        if model.settings is None:
            show_error(self, SamewiseError(f"The settings cannot be used yet. {model.problem}"))
        return model.settings

    def _use_settings(self) -> None:
        settings = self._valid_settings()
        if not settings:
            return
        self.session.choose(self._preset_kind(settings) or settings)
        self._stop_following()
        self.session.announce(f"{settings.name} is now in use.")
        self.session.run()

    def _preset_kind(self, settings: Settings) -> str | None:
        """Return a kind such as "Household", if the settings are this country's preset for it."""
        if self.model.read_only:
            for kind in KINDS:
                if preset_name(self.session.country, kind) == settings.name:
                    return kind
        return None

    def _ask_to_apply(self) -> None:
        details = StoreLink.of(self.session).details
        if not details:
            return
        settings = self._valid_settings()
        if not settings:
            return
        self._stop_following()
        impact = None if self.impact.is_working else self.impact.findings.impact
        ApplyDialog(self, self._store_notice, details, settings, impact).open()

    def _edit_rulesets(self) -> None:
        details = StoreLink.of(self.session).details
        if details and details.rulesets:
            RulesetsDialog(self, self._store_notice, details, self._open_store_ruleset).open()

    def _open_store_ruleset(self, settings: Settings) -> None:
        self._stop_following()
        self.model.open_settings(settings)


def _key_coverage(
    settings: Settings | None, trial_data: TrialData | None, progress: Progress
) -> _KeyCoverage:
    supplied = trial_data.trials(progress).prepared.elements.supplied if trial_data else None
    if not settings:
        return _KeyCoverage(supplied)
    try:
        return _KeyCoverage(supplied, gaps_in(settings, supplied, progress))
    except SamewiseError:
        return _KeyCoverage(supplied)
