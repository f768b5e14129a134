"""The forms under the tree: one for each kind of row but the test, which has a file of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from samewise.gui.editor_asking import Question
from samewise.gui.editor_document import RuleDocument
from samewise.gui.editor_fields import Pick, Ticks
from samewise.gui.widgets import Label, named
from samewise.rules import editing
from samewise.rules.arranging import free_levels, usable_references
from samewise.rules.keys import ALL_GROUPS
from samewise.rules.navigation import rename
from samewise.rules.outline import Row
from samewise.rules.plan import LEVEL_NAMES
from samewise.rules.registry import ELEMENTS, LEVEL_CODES, MATCH
from samewise.rules.splicing import EditError
from samewise.rules.syntax import Alias, DefaultCountry, Junction, Operator, Reference, Rule, Term
from samewise.standardise.countries import country_names

_ANOTHER = (object(), "Another group…")
_DEFAULT_GROUP = "The default group"


class Form(QWidget):
    """Labelled fields in two columns. `wanted` gives an edit, from text to text."""

    wanted = Signal(object)
    row: Row

    def __init__(self, rules: RuleDocument) -> None:
        super().__init__()
        self.rules = rules
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setSpacing(6)
        self.grid.setColumnStretch(1, 1)
        self.grid.setColumnStretch(3, 1)
        self._captions: dict[QWidget, Label] = {}

    def show_row(self, row: Row) -> None:
        self.row = row

    def put(self, field: QWidget, line: int, side: int | None, caption: str = "") -> None:
        """With no `side` it spans both."""
        self._captions[field] = label = Label(caption or field.accessibleName(), "muted")
        label.setIndent(8 if side else 0)
        self.grid.addWidget(label, line, 2 * (side or 0))
        self.grid.addWidget(field, line, 2 * (side or 0) + 1, 1, 3 if side is None else 1)

    def pick(self, name: str, line: int, side: int, chosen: Callable[[Any], object]) -> Pick:
        self.put(field := Pick(name), line, side)
        field.chosen.connect(chosen)
        return field

    def set_shown(self, field: QWidget, shown: bool) -> None:
        field.setVisible(shown)
        self._captions[field].setVisible(shown)

    def edit(self, change: Callable[..., str], *arguments: object) -> None:
        """`change` is one of `editing`'s functions."""
        self.wanted.emit(lambda text: change(text, *arguments, folder=self.rules.folder))

    def group_options(self, valid: Iterable[str], written: Sequence[str]) -> list[tuple[object, str]]:
        """A name can be typed only while there is no data to say which groups exist."""
        spelt = {group.casefold(): group for group in (*valid, *written) if group != ALL_GROUPS}
        options: list[tuple[object, str]] = [(group, group or _DEFAULT_GROUP) for group in spelt.values()]
        return options + [_ANOTHER] * (self.rules.supplied is None)

    def with_group(self, group: object, use: Callable[[Any], object]) -> None:
        if group is not _ANOTHER[0]:
            use(group)
            return
        name = QLineEdit()

        def answered() -> None:
            if not name.text().strip():
                raise EditError("Type the name of the group.")
            use(name.text().strip())

        self.show_row(self.row)
        advice = "A group is a name given to columns on the Data page, such as Billing or Home."
        Question(self, "Use group", advice, {"Group name": name}, answered).open()


class PartForm(Form):
    """For a part of an expression, which can name groups."""

    def add_groups(self, line: int, side: int) -> None:
        self._groups = Ticks("Groups")
        self._groups.chosen.connect(self._choose_group)
        self.put(self._groups, line, side)

    def valid_groups(self) -> Sequence[str]:
        return ["", *self.rules.groups]

    def show_row(self, row: Row) -> None:
        super().show_row(row)
        written = self._written()
        options = [(None, "None named"), (ALL_GROUPS, "Every group"), *self.group_options(self.valid_groups(), written)]
        ticked: Sequence[object] = written or [None]
        summary = ", ".join(caption for option, caption in options if option in ticked)
        tips = ["Use the groups of the part above, or else the default group.", "Any pairing of groups may match."]
        self._groups.offer_ticked(options, ticked, summary, tips)

    def _written(self) -> tuple[str, ...]:
        return subject.groups if isinstance(subject := self.row.subject, Term) else ()

    def _choose_group(self, group: object) -> None:
        self.with_group(group, self._switch_group)

    def _switch_group(self, group: str | None) -> None:
        written = self._written()
        if group in written:
            groups = [other for other in written if other != group]
        elif group in (None, ALL_GROUPS):
            groups = [group] if group else []
        else:
            groups = [*(other for other in written if other != ALL_GROUPS), str(group)]
        self.edit(editing.set_groups, self.row.subject_path, groups)


def _add_operator(form: Form, line: int, side: int) -> Pick:
    return form.pick("Needs", line, side, lambda chosen: form.edit(editing.set_operator, form.row.subject_path, chosen))


def _show_operator(form: Form, field: Pick) -> None:
    junction = form.row.subject
    form.set_shown(field, isinstance(junction, Junction) and len(junction.parts) > 1)
    if isinstance(junction, Junction):
        field.offer([(Operator.ALL, "All of its parts"), (Operator.ANY, "Any of its parts")], junction.operator)


def _show_level(field: Pick, valid: Iterable[str | None], written: str | None) -> None:
    """A level that is written as a code shows as its plain name."""
    plain = {name.casefold(): name for name in filter(None, valid)}
    plain |= {code.casefold(): name for code, name in zip(LEVEL_CODES, LEVEL_NAMES, strict=True)}
    current = plain.get(written.casefold(), written) if written else None
    order = {name: place for place, name in enumerate(LEVEL_NAMES)}
    levels = sorted(dict.fromkeys([*valid, current]), key=lambda level: order.get(level or "", len(order)))
    field.offer(((level, level or "That of this rule") for level in levels), current)


class JunctionForm(PartForm):
    def __init__(self, rules: RuleDocument) -> None:
        super().__init__(rules)
        self._operator = _add_operator(self, 0, 0)
        self.add_groups(0, 1)

    def show_row(self, row: Row) -> None:
        super().show_row(row)
        _show_operator(self, self._operator)


class ReferenceForm(PartForm):
    def __init__(self, rules: RuleDocument) -> None:
        super().__init__(rules)
        self._name = self.pick("Theme", 0, 0, self._use_rule)
        self._level = self.pick("At level", 0, 1, self._use_level)
        self.add_groups(1, 0)

    def show_row(self, row: Row) -> None:
        super().show_row(row)
        reference = row.subject
        assert isinstance(reference, Reference)
        self._reference, self._usable = reference, usable_references(row)
        current = next((name for name in self._usable if name.casefold() == reference.name.casefold()), reference.name)
        self._name.offer(((name, name) for name in dict.fromkeys([*self._usable, current])), current)
        _show_level(self._level, self._usable.get(current, []), reference.level)

    def _use_rule(self, name: str) -> None:
        levels = self._usable.get(name, [self._reference.level])
        level = self._reference.level if self._level.value() in levels else levels[0]
        self.edit(editing.replace_node, self.row.subject_path, replace(self._reference, name=name, level=level))

    def _use_level(self, level: str | None) -> None:
        self.edit(editing.replace_node, self.row.subject_path, replace(self._reference, level=level))


class _NamedForm(Form):
    def __init__(self, rules: RuleDocument) -> None:
        super().__init__(rules)
        self.name = named(QLineEdit(), "Name")
        self.name.editingFinished.connect(self._rename)
        self.put(self.name, 0, 0)

    def _rename(self) -> None:
        if self.name.isModified() and isinstance(node := self.row.node, Rule | Alias):
            self.name.setModified(False)
            self.edit(rename, node.name_span.start, self.name.text().strip())


class RuleForm(_NamedForm):
    def __init__(self, rules: RuleDocument) -> None:
        super().__init__(rules)
        self._level = self.pick("Level", 0, 1, self._use_level)
        self._group = self.pick("Only for", 1, 0, lambda group: self.with_group(group, self._use_group))
        self._operator = _add_operator(self, 1, 1)

    def show_row(self, row: Row) -> None:
        super().show_row(row)
        rule = row.node
        assert isinstance(rule, Rule)
        self._rule = rule
        self.name.setText(rule.name)
        self.name.setEnabled(rule.name.casefold() != MATCH.casefold() and not ELEMENTS.find(rule.name))
        _show_level(self._level, free_levels(row.analysis, rule.name, rule.group, row.level), rule.level)
        groups = self.group_options(["", *self.rules.groups], [] if rule.group is None else [rule.group])
        self._group.offer([(None, "Any group"), *groups], rule.group)
        _show_operator(self, self._operator)

    def _use_level(self, level: str) -> None:
        self.edit(editing.set_rule_head, self.row.path, level, self._rule.group)

    def _use_group(self, group: str | None) -> None:
        self.edit(editing.set_rule_head, self.row.path, self._rule.level, group)


class NeverForm(Form):
    def __init__(self, rules: RuleDocument) -> None:
        super().__init__(rules)
        about = "Two records that meet this stay in different clusters, whatever would chain them together."
        self.grid.addWidget(Label(about, "muted", wrap=True), 0, 0, 1, 4)
        self._operator = _add_operator(self, 1, 0)

    def show_row(self, row: Row) -> None:
        super().show_row(row)
        _show_operator(self, self._operator)


class AliasForm(_NamedForm):
    def __init__(self, rules: RuleDocument) -> None:
        super().__init__(rules)
        self._level = self.pick("Stands for", 0, 1, self._use_level)

    def show_row(self, row: Row) -> None:
        super().show_row(row)
        alias = row.node
        assert isinstance(alias, Alias)
        self._alias = alias
        self.name.setText(alias.name)
        self._level.offer(zip(LEVEL_CODES, LEVEL_NAMES, strict=True), alias.level.upper())

    def _use_level(self, code: str) -> None:
        self.edit(editing.replace_node, self.row.path, Alias(self._alias.name, code))


class CountryForm(Form):
    def __init__(self, rules: RuleDocument) -> None:
        super().__init__(rules)
        self._country = self.pick("Country", 0, 0, lambda code: self.edit(editing.set_default_country, code))

    def show_row(self, row: Row) -> None:
        super().show_row(row)
        country = row.node
        assert isinstance(country, DefaultCountry)
        self._country.offer(country_names().items(), country.code)
