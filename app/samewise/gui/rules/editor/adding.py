"""The visual editor's Add menu adds tests, references, rules and directives."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QWidget

from samewise.core.wording import capital, shown
from samewise.gui.rules.editor.asking import EditDialog
from samewise.gui.rules.editor.commands import SEPARATOR, add_action, menu_button
from samewise.gui.rules.editor.controller import TreeController
from samewise.gui.rules.editor.fields import editable_combo_box
from samewise.gui.widgets.basic import Choice
from samewise.rules.comparators.results import Outcome
from samewise.rules.editing import arranging
from samewise.rules.editing.choices import (
    free_levels,
    starting_test,
    usable_includes,
    usable_references,
)
from samewise.rules.editing.outline import OutlineRow
from samewise.rules.editing.renaming import check_name
from samewise.rules.editing.text_edits import EditError
from samewise.rules.language.plan import LEVEL_NAMES
from samewise.rules.language.printer import implied_element
from samewise.rules.language.registry import ELEMENTS, MATCH
from samewise.rules.language.sentences import LEVEL_NAMES_BY_CODE
from samewise.rules.language.syntax import (
    Alias,
    DefaultCountry,
    ElementTest,
    Expression,
    Include,
    Never,
    Reference,
    Rule,
    Statement,
)
from samewise.standardise.countries.registry import DEFAULT_COUNTRY
from samewise.standardise.vocabulary import Element


class AddMenu:
    """This holds the menu's actions and its `button`. Its shortcuts work anywhere in `owner`."""

    def __init__(self, owner: QWidget, controller: TreeController) -> None:
        self._owner = owner
        self._controller = controller
        self._document = controller.document

        self._test_action = self._add_action("Test…", self._add_test, "Ctrl+T")
        self._reference_action = self._add_action("Use of a theme", self._add_reference, "Ctrl+U")
        self.level_action = self._add_action("Match level…", self._add_match_level)
        self._country_action = self._add_action("Default country", self._add_default_country)
        self.button = menu_button(
            "Add",
            self._test_action,
            self._reference_action,
            SEPARATOR,
            self.level_action,
            self._add_action("Theme…", self._ask_for_theme),
            self._add_action("Never together…", self._add_never),
            SEPARATOR,
            self._add_action("Level alias…", self._ask_for_alias),
            self._add_action("Included file…", self._ask_for_include),
            self._country_action,
            icon_name="add",
        )

    def update_actions(self, row: OutlineRow | None) -> None:
        """Enable what can be added. `row` is the selected row, if there is exactly one."""
        is_in_rule = row is not None and row.is_in_rule
        self._test_action.setEnabled(is_in_rule)
        self._reference_action.setEnabled(is_in_rule)

        analysis = self._document.analysis
        statements = analysis.tree.statements
        has_country = any(isinstance(statement, DefaultCountry) for statement in statements)
        self.level_action.setEnabled(bool(free_levels(analysis, MATCH)))
        self._country_action.setEnabled(not has_country)

    def _add_action(self, text: str, command: Callable[[], object], shortcut: str = "") -> QAction:
        def run() -> None:
            # This comes first, so that no dialog is filled in for a read-only document.
            if self._document.request_edit():
                self._controller.run(command)

        return add_action(self._owner, text, run, shortcut)

    def _add_statement(self, statement: Statement) -> None:
        self._controller.apply_and_select(arranging.add_statement, statement)

    def _add_part(self, row: OutlineRow, part: Expression) -> None:
        self._controller.apply_and_select(arranging.add_part, arranging.insertion_point(row), part)

    def _add_test(self) -> None:
        row = self._controller.tree.editable_rows()[0]
        element = implied_element(row.statement)
        if element:
            self._add_part(row, starting_test(element))
            return
        # A theme is given its groups by the rule that uses it.
        add_test = partial(self._add_part, row)
        self._ask_for_test("Add test", add_test, in_all_groups=not row.is_in_theme)

    def _ask_for_test(
        self,
        action: str,
        add_test: Callable[[ElementTest], None],
        outcome: Outcome = Outcome.EXACT_MATCH,
        *,
        in_all_groups: bool = True,
    ) -> None:
        """Ask what a new test compares. The rules are not changed until the user has said."""
        options = []
        for caption, element, groups in self._comparable_fields():
            if not in_all_groups and len(groups) > 1:
                groups = ()
            options.append((starting_test(element, groups, outcome), caption))
        field = Choice("Compare", options)
        field.setPlaceholderText("Choose…")
        field.setCurrentIndex(-1)

        def submit() -> None:
            test = field.value()
            if not isinstance(test, ElementTest):
                raise EditError("Choose what to compare.")
            add_test(test)

        verb = "are the same" if outcome is Outcome.EXACT_MATCH else "differ"
        advice = f"The new test asks whether two records' values {verb}."
        EditDialog(self._owner, action, advice, {"Compare": field}, submit).open()

    def _comparable_fields(self) -> Iterator[tuple[str, Element, Sequence[str]]]:
        """Yield the caption, element and groups of all that the data has, or of every element."""
        supplied = self._document.supplied
        for entry in ELEMENTS:
            label = capital(entry.label)
            if supplied is None:
                yield label, entry.name, ()
            elif entry.name is Element.GENERIC_STRING:
                for group in supplied.get(entry.name, ()):
                    name = self._document.text_columns.get(group, group)
                    yield name or label, entry.name, (group,)
            elif entry.name in supplied:
                yield label, entry.name, supplied[entry.name]

    def _add_reference(self) -> None:
        """Add a use of the first usable theme, at the level of the selected rule if possible."""
        row = self._controller.tree.editable_rows()[0]
        usable_levels = usable_references(row)
        theme_names = [name for name in usable_levels if name != MATCH]
        if not theme_names:
            raise EditError("There is no theme that this rule could use. Add a theme first.")

        name = theme_names[0]
        own_level = LEVEL_NAMES[row.level or 0]
        level = own_level if own_level in usable_levels[name] else usable_levels[name][0]
        self._add_part(row, Reference(name, level))

    def _add_match_level(self) -> None:
        level = free_levels(self._document.analysis, MATCH)[0]
        self._ask_for_test("Add level", lambda test: self._add_statement(Rule(MATCH, level, test)))

    def _add_never(self) -> None:
        self._ask_for_test(
            "Add rule", lambda test: self._add_statement(Never(test)), Outcome.NO_MATCH
        )

    def _add_default_country(self) -> None:
        """Add a default country: that of an included file, if one of them has one."""
        inherited = self._document.analysis.files.default_country()
        self._add_statement(DefaultCountry(inherited.code if inherited else DEFAULT_COUNTRY))

    def _ask_for_theme(self) -> None:
        analysis = self._document.analysis
        suggestions = dict.fromkeys([*analysis.rule_names, *ELEMENTS.names])
        name_field = editable_combo_box(name for name in suggestions if name != MATCH)
        level_field = Choice("Level")
        group_options = [(group, group) for group in self._document.groups]
        group_field = Choice("Only for", [(None, "Any group"), *group_options])

        def chosen_group() -> str | None:
            group = group_field.value()
            return None if group is None else str(group)

        def show_free_levels() -> None:
            levels = free_levels(analysis, name_field.currentText().strip(), chosen_group())
            level_field.set_options([(level, level) for level in levels])

        def submit() -> None:
            name = name_field.currentText().strip()
            check_name(name)
            level = level_field.value()
            if level is None:
                raise EditError(f"{shown(name)} is defined at every level already.")
            element = ELEMENTS.find(name)
            body = self._controller.new_test(element.name if element else None)
            self._add_statement(Rule(name, str(level), body, chosen_group()))

        name_field.currentTextChanged.connect(show_free_levels)
        group_field.activated.connect(show_free_levels)
        show_free_levels()

        advice = (
            "A theme is a named rule that other rules can use. "
            "Type a new name, or pick one to give it a level."
        )
        fields = {"Name": name_field, "Level": level_field, "Only for": group_field}
        EditDialog(self._owner, "Add theme", advice, fields, submit).open()

    def _ask_for_alias(self) -> None:
        name_field = QLineEdit()
        level_field = Choice("Stands for", LEVEL_NAMES_BY_CODE.items())

        def submit() -> None:
            name = name_field.text().strip()
            check_name(name)
            self._add_statement(Alias(name, str(level_field.value())))

        advice = "An alias is another name for a level."
        fields = {"Name": name_field, "Stands for": level_field}
        EditDialog(self._owner, "Add alias", advice, fields, submit).open()

    def _ask_for_include(self) -> None:
        names = usable_includes(self._document.text, self._document.folder)
        if not names:
            raise EditError(
                "Every file that could be included defines a rule that is here already, "
                "or lacks one."
            )
        file_field = Choice("File", [(name, name) for name in names])

        def submit() -> None:
            self._add_statement(Include(str(file_field.value())))

        advice = (
            "These files, from the ruleset's folder and the built-in rules, "
            "fit with the rules that are here."
        )
        EditDialog(self._owner, "Include", advice, {"File": file_field}, submit).open()
