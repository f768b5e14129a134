"""Scenarios to and from JSON."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.registry import COMPARATORS, scenario_comparators
from samewise.rules.key_vocabulary import Algorithm
from samewise.rules.keys import DEFAULT_BLOCK_LIMIT
from samewise.rules.located_json import (
    JsonReader,
    Located,
    as_country,
    as_list,
    as_one_of,
    as_text,
    as_whole_number,
    without_nones,
)
from samewise.rules.plan import LEVEL_NAMES
from samewise.rules.problems import FaultError
from samewise.rules.registry import ELEMENTS
from samewise.rules.scenarios import (
    DEFAULT_THRESHOLDS,
    HEAVIEST_WEIGHT,
    KEY_ALGORITHMS,
    LONGEST_NAME,
    MOST_CONDITIONS,
    MOST_SCENARIOS,
    NEEDING_LENGTH,
    Blank,
    Column,
    Condition,
    CustomScenario,
    Entity,
    EntityKind,
    EntityScenario,
    Field,
    KeyPiece,
    Measure,
    Scenario,
    Subject,
    Value,
    usual_strictness,
)
from samewise.wording import listed, shown

T = TypeVar("T")
_STRICTNESSES = [name.lower() for name in LEVEL_NAMES]
_VALUE_FIELDS = ("field", "column", "group")


class ScenarioFile(NamedTuple):
    """`name` and `country` are blank if the file gives none."""

    kind: str
    name: str
    scenarios: tuple[Scenario, ...]
    threshold: float
    country: str


def read_scenarios(text: str, *, name: str = "") -> ScenarioFile:
    """`name` stands for the text in errors."""
    reader = _ScenarioReader()
    return reader.read(text, name, "scenarios", reader.file)


def scenarios_json(file: ScenarioFile) -> dict[str, Any]:
    return without_nones(
        kind=file.kind,
        name=file.name,
        country=file.country or None,
        threshold=_short(file.threshold),
        scenarios=[_scenario_json(scenario) for scenario in file.scenarios],
    )


def _scenario_json(scenario: Scenario) -> dict[str, Any]:
    if isinstance(scenario, EntityScenario):
        match = [
            _subject_json(one.subject, strictness=_STRICTNESSES[one.strictness])
            for one in scenario.conditions
        ]
        return {"name": scenario.name, "match": match}
    return without_nones(
        name=scenario.name,
        key=[
            _subject_json(one.subject, algorithm=one.algorithm.value, length=one.length)
            for one in scenario.key
        ],
        maxBlockSize=None
        if scenario.max_block_size == DEFAULT_BLOCK_LIMIT
        else scenario.max_block_size,
        match=[
            _subject_json(
                one.subject, algorithm=one.algorithm.name, threshold=_short(one.threshold)
            )
            | {"weight": _short(one.weight), "blank": one.blank.value}
            for one in scenario.measures
        ],
    )


def _subject_json(subject: Subject, **more: Any) -> dict[str, Any]:
    if isinstance(subject, Column):
        return without_nones(column=subject.name, **more)
    what = (
        {"entity": subject.kind.value}
        if isinstance(subject, Entity)
        else {"field": subject.element.value}
    )
    return without_nones(**what, group=subject.group or None, **more)


def _short(number: float) -> float:
    return int(number) if number == int(number) else number


class _ScenarioReader(JsonReader):
    def file(self, value: Located) -> ScenarioFile:
        valid = ["kind", "name", "country", "threshold", "scenarios"]
        fields = self.fields(value, "a scenario file", valid)
        if "kind" not in fields:
            raise FaultError(value.span, 'A scenario file needs a "kind": "entity" or "custom".')
        kind = _chosen(fields["kind"], "a kind of scenario file", list(DEFAULT_THRESHOLDS))
        self._names: list[str] = []
        read = self._entity_scenario if kind == "entity" else self._custom_scenario
        scenarios = self._list(
            value, fields, "scenarios", MOST_SCENARIOS, lambda one: self._scenario(one, read)
        )
        return ScenarioFile(
            kind,
            _name(fields["name"]) if "name" in fields else "",
            scenarios,
            _amount(fields.get("threshold"), DEFAULT_THRESHOLDS[kind], 1, 100),
            as_country(fields["country"]) if "country" in fields else "",
        )

    def _list(
        self,
        within: Located,
        fields: dict[str, Located],
        name: str,
        most: int,
        read: Callable[[Located], T],
    ) -> tuple[T, ...]:
        if not 0 < len(items := as_list(fields.get(name))) <= most:
            raise FaultError(
                fields.get(name, within).span, f'"{name}" must list from 1 to {most} items.'
            )
        return tuple(self.each(items, read))

    def _scenario(self, value: Located, read: Callable[[Located], Scenario]) -> Scenario:
        """Its faults say which scenario they are in, for those who get the JSON without its lines."""
        self._names.append(f"Scenario {len(self._names) + 1}")
        earlier = len(self.faults)
        try:
            return read(value)
        except FaultError as fault:
            fault.cause = f"Scenario {len(self._names)}: {fault.cause}"
            raise
        finally:
            for reported in self.faults[earlier:]:
                reported.cause = f"Scenario {len(self._names)}: {reported.cause}"

    def _scenario_name(self, within: Located, fields: dict[str, Located]) -> str:
        name = self._names[-1] = (_name(fields["name"]) if "name" in fields else "") or self._names[
            -1
        ]
        if name.casefold() in map(str.casefold, self._names[:-1]):
            raise FaultError(
                fields.get("name", within).span, f"An earlier scenario is named {shown(name)} too."
            )
        return name

    def _entity_scenario(self, value: Located) -> Scenario:
        fields = self.fields(value, "an entity scenario", ["name", "match"])
        name = self._scenario_name(value, fields)
        return EntityScenario(
            name, self._list(value, fields, "match", MOST_CONDITIONS, self._condition)
        )

    def _custom_scenario(self, value: Located) -> Scenario:
        fields = self.fields(value, "a custom scenario", ["name", "key", "maxBlockSize", "match"])
        name, earlier = self._scenario_name(value, fields), len(self.faults)
        key = self._list(value, fields, "key", MOST_CONDITIONS, self._piece)
        measures = self._list(value, fields, "match", MOST_CONDITIONS, self._measure)
        if len(self.faults) == earlier and not any(measure.weight for measure in measures):
            raise FaultError(
                fields["match"].span,
                "Every weight is 0, so nothing can score. Give some field a weight.",
            )
        return CustomScenario(
            name,
            key,
            measures,
            as_whole_number(fields.get("maxBlockSize"), 2) or DEFAULT_BLOCK_LIMIT,
        )

    def _condition(self, value: Located) -> Condition:
        fields = self.fields(value, "a condition", ["entity", *_VALUE_FIELDS, "strictness"])
        subject: Subject
        if _sole(value, fields, ["entity", "field", "column"]) == "entity":
            subject = Entity(
                EntityKind(_chosen(fields["entity"], "an entity", list(EntityKind))), _group(fields)
            )
        else:
            subject = _value(value, fields)
        if "strictness" not in fields:
            return Condition(subject, usual_strictness(subject))
        return Condition(
            subject,
            _STRICTNESSES.index(_chosen(fields["strictness"], "a strictness", _STRICTNESSES)),
        )

    def _piece(self, value: Located) -> KeyPiece:
        fields = self.fields(value, "a part of a key", [*_VALUE_FIELDS, "algorithm", "length"])
        algorithm = Algorithm.SIMPLIFIED_STRING
        if "algorithm" in fields:
            algorithm = Algorithm(
                _chosen(fields["algorithm"], "an algorithm for keys", KEY_ALGORITHMS)
            )
        if algorithm in NEEDING_LENGTH and "length" not in fields:
            raise FaultError(fields["algorithm"].span, f'{algorithm} needs a "length".')
        return KeyPiece(_value(value, fields), algorithm, as_whole_number(fields.get("length"), 1))

    def _measure(self, value: Located) -> Measure:
        valid = [*_VALUE_FIELDS, "algorithm", "threshold", "weight", "blank"]
        fields = self.fields(value, "a field to match", valid)
        algorithm, blank = EXACT_STRING, Blank.DIFFERENT
        if "algorithm" in fields:
            algorithm = COMPARATORS[
                _chosen(
                    fields["algorithm"],
                    "an algorithm for matching",
                    list(map(str, scenario_comparators())),
                )
            ]
        if "blank" in fields:
            blank = Blank(_chosen(fields["blank"], "what a blank can count as", list(Blank)))
        threshold = _amount(fields.get("threshold"), 0, 0, 100)
        weight = _amount(fields.get("weight"), 1, 0, HEAVIEST_WEIGHT)
        return Measure(_value(value, fields), algorithm, threshold, weight, blank)


def _chosen(value: Located, what: str, valid: Sequence[str]) -> str:
    try:
        return as_one_of(value, what, valid)
    except FaultError as fault:
        fault.cause += f" Choose from {listed(valid, 'and')}."
        raise


def _sole(within: Located, fields: dict[str, Located], names: Sequence[str]) -> str:
    if len(given := [name for name in names if name in fields]) != 1:
        raise FaultError(within.span, f"Give just one of {listed(map(json.dumps, names))} here.")
    return given[0]


def _value(within: Located, fields: dict[str, Located]) -> Value:
    if _sole(within, fields, ["field", "column"]) == "field":
        what = 'a standardised field (for one of your own columns, write "column")'
        return Field(
            ELEMENTS[as_one_of(fields["field"], what, ELEMENTS.names)].name, _group(fields)
        )
    if "group" in fields:
        raise FaultError(fields["group"].span, "A column has no group.")
    if not (name := as_text(fields["column"])):
        raise FaultError(fields["column"].span, "The column's name is missing.")
    return Column(name)


def _group(fields: dict[str, Located]) -> str:
    return as_text(fields["group"]) if "group" in fields else ""


def _name(value: Located) -> str:
    if len(name := as_text(value).strip()) > LONGEST_NAME:
        raise FaultError(value.span, f"A name has {LONGEST_NAME} characters at most.")
    return name


def _amount(value: Located | None, usual: float, least: float, most: float) -> float:
    if value is None:
        return usual
    if not isinstance(value.data, float) or not least <= value.data <= most:
        raise FaultError(value.span, f"Expected a number from {least} to {most:,}.")
    return value.data
