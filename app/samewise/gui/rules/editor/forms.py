"""A form for each kind of row in the rule tree, except for tests."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtWidgets import QLineEdit

from samewise.gui.rules.editor.document import RuleDocument
from samewise.gui.rules.editor.fields import DropDown
from samewise.gui.rules.editor.form_base import COLUMN_COUNT, LEFT, RIGHT, ExpressionForm, Form
from samewise.gui.widgets.basic import Label, named
from samewise.rules.editing import operations
from samewise.rules.editing.choices import free_levels, usable_references
from samewise.rules.editing.outline import OutlineRow
from samewise.rules.editing.renaming import rename
from samewise.rules.language.plan import LEVEL_NAMES
from samewise.rules.language.sentences import LEVEL_NAMES_BY_CODE
from samewise.rules.language.symbols import is_reserved_rule_name
from samewise.rules.language.syntax import (
    Alias,
    DefaultCountry,
    Junction,
    Operator,
    Reference,
    Rule,
)
from samewise.standardise.countries import country_names

_OPERATOR_OPTIONS = [(Operator.ALL, "All of its parts"), (Operator.ANY, "Any of its parts")]


class JunctionForm(ExpressionForm):
    """This edits the operator and the groups of an all-of or an any-of."""

    def __init__(self, document: RuleDocument) -> None:
        super().__init__(document)
        self._operator = _add_operator_field(self, 0, LEFT)
        self.add_groups_field(0, RIGHT)

    def show_row(self, row: OutlineRow) -> None:
        """Show the junction's operator and groups."""
        super().show_row(row)
        _show_operator(self, self._operator)


class ReferenceForm(ExpressionForm):
    """This edits which rule a reference uses, at which level and in which groups."""

    def __init__(self, document: RuleDocument) -> None:
        super().__init__(document)
        self._usable_levels: dict[str, list[str | None]] = {}
        self._name = self.add_drop_down("Theme", 0, LEFT, self._set_name)
        self._level = self.add_drop_down("At level", 0, RIGHT, self._set_level)
        self.add_groups_field(1, LEFT)

    @property
    def _reference(self) -> Reference:
        assert isinstance(self.row.inner_node, Reference)
        return self.row.inner_node

    def show_row(self, row: OutlineRow) -> None:
        """Show the reference, and offer the rules and levels that would make no cycle."""
        super().show_row(row)
        self._usable_levels = usable_references(row)

        names = list(self._usable_levels)
        current_name = _find_spelling(self._reference.name, names)
        if current_name not in names:
            names.append(current_name)  # A broken reference still shows the name that it has.
        self._name.show_options([(name, name) for name in names], current_name)
        _show_level(self._level, self._usable_levels.get(current_name, []), self._reference.level)

    def _set_name(self, name: str) -> None:
        """Refer to another rule. The level stays, unless that rule cannot be used there."""
        level = self._reference.level
        usable_levels = self._usable_levels.get(name)
        if usable_levels and self._level.value() not in usable_levels:
            level = usable_levels[0]
        self._replace_with(replace(self._reference, name=name, level=level))

    def _set_level(self, level: str | None) -> None:
        self._replace_with(replace(self._reference, level=level))

    def _replace_with(self, reference: Reference) -> None:
        self.request_edit(operations.replace_node, self.row.inner_path, reference)


class _RenamingForm(Form):
    """This form starts with a field that renames a rule or an alias wherever it is used."""

    def __init__(self, document: RuleDocument) -> None:
        super().__init__(document)
        self._name = named(QLineEdit(), "Name")
        self._name.editingFinished.connect(self._rename)
        self.add_field(self._name, 0, LEFT)

    def _rename(self) -> None:
        # Qt says that editing has finished on Enter, and again when the field loses the focus.
        if not self._name.isModified():
            return
        node = self.row.node
        if isinstance(node, Rule | Alias):
            self._name.setModified(False)
            self.request_edit(rename, node.name_span.start, self._name.text().strip())


class RuleForm(_RenamingForm):
    """This edits a rule's name, level and group, and the operator of its body."""

    def __init__(self, document: RuleDocument) -> None:
        super().__init__(document)
        self._level = self.add_drop_down("Level", 0, RIGHT, self._set_level)
        self._group = self.add_drop_down("Only for", 1, LEFT, self._on_group_chosen)
        self._operator = _add_operator_field(self, 1, RIGHT)

    @property
    def _rule(self) -> Rule:
        assert isinstance(self.row.node, Rule)
        return self.row.node

    def show_row(self, row: OutlineRow) -> None:
        """Show the rule, and offer the levels at which it is not yet defined."""
        super().show_row(row)
        rule = self._rule
        self._name.setText(rule.name)
        self._name.setEnabled(not is_reserved_rule_name(rule.name))

        levels = free_levels(row.analysis, rule.name, rule.group, row.level)
        _show_level(self._level, levels, rule.level)

        written_groups = [] if rule.group is None else [rule.group]
        options = [(None, "Any group"), *self.group_options(written_groups)]
        self._group.show_options(options, rule.group)
        _show_operator(self, self._operator)

    def _set_level(self, level: str) -> None:
        self.request_edit(operations.set_rule_head, self.row.path, level, self._rule.group)

    def _on_group_chosen(self, value: object) -> None:
        self.use_group_option(value, self._set_group)

    def _set_group(self, group: str | None) -> None:
        self.request_edit(operations.set_rule_head, self.row.path, self._rule.level, group)


class NeverForm(Form):
    """This explains a `@never`, and edits the operator of its body."""

    def __init__(self, document: RuleDocument) -> None:
        super().__init__(document)
        explanation = (
            "Two records that meet this stay in different clusters, "
            "whatever would chain them together."
        )
        self.grid.addWidget(Label(explanation, "muted", wrap=True), 0, LEFT, 1, COLUMN_COUNT)
        self._operator = _add_operator_field(self, 1, LEFT)

    def show_row(self, row: OutlineRow) -> None:
        """Show the operator of the body."""
        super().show_row(row)
        _show_operator(self, self._operator)


class AliasForm(_RenamingForm):
    """This edits the name of an alias, and the level that it stands for."""

    def __init__(self, document: RuleDocument) -> None:
        super().__init__(document)
        self._level = self.add_drop_down("Stands for", 0, RIGHT, self._set_level)

    @property
    def _alias(self) -> Alias:
        assert isinstance(self.row.node, Alias)
        return self.row.node

    def show_row(self, row: OutlineRow) -> None:
        """Show the alias and its level."""
        super().show_row(row)
        self._name.setText(self._alias.name)
        self._level.show_options(LEVEL_NAMES_BY_CODE.items(), self._alias.level.upper())

    def _set_level(self, code: str) -> None:
        self.request_edit(operations.replace_node, self.row.path, Alias(self._alias.name, code))


class CountryForm(Form):
    """This edits the default country."""

    def __init__(self, document: RuleDocument) -> None:
        super().__init__(document)
        self._country = self.add_drop_down("Country", 0, LEFT, self._set_country)

    def show_row(self, row: OutlineRow) -> None:
        """Show the country in a list of them all."""
        super().show_row(row)
        assert isinstance(row.node, DefaultCountry)
        self._country.show_options(country_names().items(), row.node.code)

    def _set_country(self, code: str) -> None:
        self.request_edit(operations.set_default_country, code)


def _add_operator_field(form: Form, line: int, side: int) -> DropDown:
    """Add the list that switches the form's row between all-of and any-of, and return it."""

    def set_operator(operator: Operator) -> None:
        form.request_edit(operations.set_operator, form.row.inner_path, operator)

    return form.add_drop_down("Needs", line, side, set_operator)


def _show_operator(form: Form, field: DropDown) -> None:
    """Show the operator of the form's row, or hide the field unless the row has several parts."""
    node = form.row.inner_node
    form.set_field_visible(field, isinstance(node, Junction) and len(node.parts) > 1)
    if isinstance(node, Junction):
        field.show_options(_OPERATOR_OPTIONS, node.operator)


def _show_level(field: DropDown, valid_levels: Sequence[str | None], written: str | None) -> None:
    """Show a level among the valid ones. None stands for the level of the enclosing rule."""
    if not written:
        current = None
    elif written.upper() in LEVEL_NAMES_BY_CODE:
        current = LEVEL_NAMES_BY_CODE[written.upper()]
    else:
        current = _find_spelling(written, [level for level in valid_levels if level])

    levels = sorted(dict.fromkeys([*valid_levels, current]), key=_level_sort_key)
    field.show_options([(level, level or "That of this rule") for level in levels], current)


def _level_sort_key(level: str | None) -> int:
    """Sort the plain names first, from the strictest, and everything else after them."""
    if level in LEVEL_NAMES:
        return LEVEL_NAMES.index(level)
    return len(LEVEL_NAMES)


def _find_spelling(written: str, names: Sequence[str]) -> str:
    """Return the name that differs from `written` at most in letter case, or else `written`."""
    spellings = {name.casefold(): name for name in names}
    return spellings.get(written.casefold(), written)
