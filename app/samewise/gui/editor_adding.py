"""The visual editor's Add menu."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QWidget

from samewise.gui.editor_asking import Question
from samewise.gui.editor_commands import command, menu_tool
from samewise.gui.editor_document import RuleDocument
from samewise.gui.editor_fields import open_list
from samewise.gui.editor_tree import RuleTree
from samewise.gui.widgets import Choice
from samewise.rules.arranging import (
    Edited,
    free_levels,
    place_at,
    usable_includes,
    usable_references,
    with_part,
    with_statement,
)
from samewise.rules.comparisons import Comparison, Outcome
from samewise.rules.navigation import checked_name
from samewise.rules.outline import Row
from samewise.rules.plan import LEVEL_NAMES
from samewise.rules.registry import ELEMENTS, LEVEL_CODES, MATCH
from samewise.rules.splicing import EditError
from samewise.rules.syntax import Alias, DefaultCountry, ElementTest, Include, Never, Reference, Rule, Statement
from samewise.rules.writing import element_of
from samewise.standardise.vocabulary import Element
from samewise.wording import shown

Edit = Callable[[str], Edited]


class Adding:
    """`make` carries out an edit or raises EditError; `attempt` runs a step and shows its EditError."""

    def __init__(
        self,
        owner: QWidget,
        rules: RuleDocument,
        tree: RuleTree,
        make: Callable[[Edit], object],
        attempt: Callable[[Callable[[], object]], object],
    ) -> None:
        self._owner, self._rules, self._tree, self._make = owner, rules, tree, make

        def action(text: str, step: Callable[[], object], keys: str = "") -> QAction:
            return command(owner, text, lambda: rules.may_edit() and attempt(step), keys)

        self._test = action("Test", self._add_test, "Ctrl+T")
        self._reference = action("Use of a theme", self._add_reference, "Ctrl+U")
        self.level = action("Match level", self._add_level)
        self._country = action("Default country", lambda: self._add(DefaultCountry(self._usual_country())))
        self.button = menu_tool(
            "Add",
            "add",
            self._test,
            self._reference,
            None,
            self.level,
            action("Theme…", self._ask_theme),
            action("Never together", self._add_never),
            None,
            action("Level alias…", self._ask_alias),
            action("Included file…", self._ask_include),
            self._country,
        )

    def enable(self, row: Row | None) -> None:
        analysis = self._rules.analysis
        in_a_rule = row is not None and isinstance(row.statement, Rule | Never)
        self._test.setEnabled(in_a_rule)
        self._reference.setEnabled(in_a_rule)
        self.level.setEnabled(bool(free_levels(analysis, MATCH)))
        self._country.setEnabled(not any(isinstance(each, DefaultCountry) for each in analysis.tree.statements))

    def new_test(self, element: Element | None = None, result: Outcome = Outcome.EXACT_MATCH) -> ElementTest:
        """On that element, or else on one that the data has."""
        supplied = self._rules.supplied or {}
        usual = next((name for name in (Element.SURNAME, *supplied) if name in supplied), Element.SURNAME)
        return ElementTest(Comparison(element or usual, (result,)))

    def _add(self, statement: Statement) -> None:
        self._make(partial(with_statement, statement=statement, folder=self._rules.folder))

    def _add_test(self) -> None:
        row = self._tree.own_rows()[0]
        part = self.new_test(element_of(row.statement))
        self._make(lambda text: with_part(text, place_at(row), part, self._rules.folder))

    def _add_reference(self) -> None:
        row = self._tree.own_rows()[0]
        usable = [(name, levels) for name, levels in usable_references(row).items() if name != MATCH]
        if not usable:
            raise EditError("There is no theme that this rule could use. Add a theme first.")
        name, levels = usable[0]
        own = LEVEL_NAMES[row.level or 0]
        part = Reference(name, own if own in levels else levels[0])
        self._make(lambda text: with_part(text, place_at(row), part, self._rules.folder))

    def _add_level(self) -> None:
        self._add(Rule(MATCH, free_levels(self._rules.analysis, MATCH)[0], self.new_test()))

    def _add_never(self) -> None:
        self._add(Never(self.new_test(result=Outcome.NO_MATCH)))

    def _usual_country(self) -> str:
        country = self._rules.analysis.files.default_country()
        return country.code if country else "GBR"

    def _ask_theme(self) -> None:
        analysis, level = self._rules.analysis, Choice("Level")
        name = open_list(each for each in dict.fromkeys([*analysis.rule_names, *ELEMENTS.names]) if each != MATCH)
        group = Choice("Only for", [(None, "Any group"), *((group, group) for group in self._rules.groups)])

        def only_for() -> str | None:
            return None if group.value() is None else str(group.value())

        def offer_levels() -> None:
            level.set_options((each, each) for each in free_levels(analysis, name.currentText().strip(), only_for()))

        def answered() -> None:
            written = checked_name(name.currentText().strip())
            if level.value() is None:
                raise EditError(f"{shown(written)} is defined at every level already.")
            element = ELEMENTS.find(written)
            self._add(Rule(written, str(level.value()), self.new_test(element.name if element else None), only_for()))

        name.currentTextChanged.connect(offer_levels)
        group.activated.connect(offer_levels)
        offer_levels()
        advice = "A theme is a named rule that other rules can use. Type a new name, or pick one to give it a level."
        fields = {"Name": name, "Level": level, "Only for": group}
        Question(self._owner, "Add theme", advice, fields, answered).open()

    def _ask_alias(self) -> None:
        name, level = QLineEdit(), Choice("Stands for", zip(LEVEL_CODES, LEVEL_NAMES, strict=True))

        def answered() -> None:
            self._add(Alias(checked_name(name.text().strip()), str(level.value())))

        fields = {"Name": name, "Stands for": level}
        Question(self._owner, "Add alias", "An alias is another name for a level.", fields, answered).open()

    def _ask_include(self) -> None:
        names = usable_includes(self._rules.text, self._rules.folder)
        if not names:
            raise EditError("Every file that could be included defines a rule that is here already, or lacks one.")
        file = Choice("File", ((name, name) for name in names))
        advice = "These files, from the ruleset's folder and the built-in rules, fit with the rules that are here."
        Question(self._owner, "Include", advice, {"File": file}, lambda: self._add(Include(str(file.value())))).open()
