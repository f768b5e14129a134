"""These pydantic models say what a scenario file may hold."""

from __future__ import annotations

import json
from typing import Annotated, Any, ClassVar, Self

import pydantic
from pydantic import AfterValidator, TypeAdapter, ValidationInfo, field_validator, model_validator

from samewise.approaches.scenarios.model import (
    DEFAULT_THRESHOLDS,
    HEAVIEST_WEIGHT,
    KEY_ALGORITHMS,
    LONGEST_NAME,
    MOST_CONDITIONS,
    MOST_OWN_KEYS,
    MOST_SCENARIOS,
    NEEDING_LENGTH,
    Blank,
    Column,
    Condition,
    Conflict,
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
    algorithms_for,
    usual_strictness,
)
from samewise.core.wording import listed, shown
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.registry import scenario_comparators
from samewise.rules.json_models import (
    CountryCode,
    FileModel,
    InvalidValueError,
    JsonPath,
    ListOf,
    Text,
    number,
    one_of,
    one_to,
    read_file,
    whole_number,
)
from samewise.rules.keys.model import DEFAULT_BLOCK_LIMIT
from samewise.rules.keys.schema import MISSING_KEY_FIELDS, KeyModel
from samewise.rules.language.key_vocabulary import Algorithm
from samewise.rules.language.plan import LEVEL_NAMES
from samewise.standardise.vocabulary import Element

_CAUSES_IF_MISSING = {
    **MISSING_KEY_FIELDS,
    "kind": 'A scenario file needs a "kind": "entity" or "custom".',
    "scenarios": f'"scenarios" must list from 1 to {MOST_SCENARIOS} items.',
    "match": f'"match" must list from 1 to {MOST_CONDITIONS} items.',
    "key": f'"key" must list from 1 to {MOST_CONDITIONS} items.',
}


def _choice(noun: str, members: Any) -> Any:
    """Return the annotation of a field that names one of these strings or enum members."""
    choices = {str(member): member for member in members}
    return one_of(noun, lambda: choices, list_choices=True)


def _comparators_by_name() -> dict[str, Comparator]:
    return {comparator.name: comparator for comparator in scenario_comparators()}


def _as_name(text: str) -> str:
    name = text.strip()
    if len(name) > LONGEST_NAME:
        raise InvalidValueError(f"A name has {LONGEST_NAME} characters at most.")
    return name


_ELEMENTS = {element.value: element for element in Element}
_LEVELS = {name.lower(): level for level, name in enumerate(LEVEL_NAMES)}
_FIELD_NOUN = 'a standardised field (for one of your own columns, write "column")'

_Name = Annotated[Text, AfterValidator(_as_name)]
_ElementName = Annotated[Element, one_of(_FIELD_NOUN, lambda: _ELEMENTS)]
_Strictness = Annotated[int, one_of("a strictness", lambda: _LEVELS, list_choices=True)]
_ComparatorName = Annotated[
    Any, one_of("an algorithm for matching", _comparators_by_name, list_choices=True)
]
_MATCH_LENGTH = one_to(MOST_CONDITIONS, _CAUSES_IF_MISSING["match"])


class _SubjectModel(FileModel):
    """This names what is compared: a standardised field, or one of the user's own columns."""

    # Just one of these fields must be given.
    subject_fields: ClassVar[tuple[str, ...]] = ("field", "column")

    field: _ElementName | None = None
    column: Text | None = None
    group: Text | None = None

    @model_validator(mode="after")
    def _check_subject(self) -> Self:
        if len(self.model_fields_set.intersection(self.subject_fields)) != 1:
            names = listed(map(json.dumps, self.subject_fields))
            raise InvalidValueError(f"Give just one of {names} here.")
        if self.column is not None and self.group is not None:
            raise InvalidValueError("A column has no group.", at=("group",))
        if self.column == "":
            raise InvalidValueError("The column's name is missing.", at=("column",))
        return self

    def to_value(self) -> Value:
        """Return the field or the column."""
        if self.column:
            return Column(self.column)
        assert self.field
        return Field(self.field, self.group or "")


class _ConditionModel(_SubjectModel):
    """This is one item of an entity scenario's `match`. Its subject may be a whole entity."""

    noun: ClassVar[str] = "a condition"
    subject_fields: ClassVar[tuple[str, ...]] = ("entity", "field", "column")

    entity: Annotated[EntityKind, _choice("an entity", EntityKind)] | None = None
    strictness: _Strictness | None = None

    def to_condition(self) -> Condition:
        """Return the condition, at its subject's usual strictness if it gives none."""
        subject: Subject = Entity(self.entity, self.group or "") if self.entity else self.to_value()
        if self.strictness is None:
            return Condition(subject, usual_strictness(subject))
        return Condition(subject, self.strictness)


class _KeyPieceModel(_SubjectModel):
    """This is one item of a custom scenario's `key`."""

    noun: ClassVar[str] = "a part of a key"

    algorithm: Annotated[Algorithm, _choice("an algorithm for keys", KEY_ALGORITHMS)] = (
        Algorithm.SIMPLIFIED_STRING
    )
    length: Annotated[int, *whole_number(1)] | None = None

    @model_validator(mode="after")
    def _check_length(self) -> Self:
        if self.algorithm in NEEDING_LENGTH and self.length is None:
            raise InvalidValueError(f'{self.algorithm} needs a "length".', at=("algorithm",))
        return self

    def to_key_piece(self) -> KeyPiece:
        """Return the piece of the key."""
        return KeyPiece(self.to_value(), self.algorithm, self.length)


class _ComparedModel(_SubjectModel):
    """This names a subject, and the algorithm or algorithms that compare it."""

    algorithm: ListOf[_ComparatorName] = pydantic.Field(default_factory=list)

    @model_validator(mode="after")
    def _check_algorithms(self) -> Self:
        subject = self.to_value()
        for algorithm in self.algorithm:
            if algorithm not in algorithms_for(subject):
                field = algorithm.elements[0]
                cause = f"{algorithm.name} cannot compare {shown(subject.label)}."
                raise InvalidValueError(f"{cause} Use it on the field {field}.", at=("algorithm",))
        return self

    def to_algorithms(self) -> tuple[Comparator, ...]:
        """Return each algorithm once. With none named, exact text is compared."""
        return tuple(dict.fromkeys(self.algorithm)) or (EXACT_STRING,)


class _ConflictModel(_ComparedModel):
    """This is one item of a file's `never`."""

    noun: ClassVar[str] = "a field that keeps records apart"

    threshold: Annotated[float, *number(1, 100)] = 100

    def to_conflict(self) -> Conflict:
        """Return the conflict."""
        return Conflict(self.to_value(), self.to_algorithms(), self.threshold)


class _MeasureModel(_ComparedModel):
    """This is one item of a custom scenario's `match`."""

    noun: ClassVar[str] = "a field to match"

    threshold: Annotated[float, *number(0, 100)] = 0
    weight: Annotated[float, *number(0, HEAVIEST_WEIGHT)] = 1
    blank: Annotated[Blank, _choice("what a blank can count as", Blank)] = Blank.DIFFERENT

    def to_measure(self) -> Measure:
        """Return the measure."""
        return Measure(
            self.to_value(), self.to_algorithms(), self.threshold, self.weight, self.blank
        )


class _EntityScenarioModel(FileModel):
    """This is one scenario of a file whose kind is "entity"."""

    noun: ClassVar[str] = "an entity scenario"

    name: _Name = ""
    match: Annotated[list[_ConditionModel], _MATCH_LENGTH]

    def to_scenario(self, name: str) -> Scenario:
        """Return the scenario under the given name."""
        return EntityScenario(name, tuple(item.to_condition() for item in self.match))


class _CustomScenarioModel(FileModel):
    """This is one scenario of a file whose kind is "custom"."""

    noun: ClassVar[str] = "a custom scenario"

    name: _Name = ""
    key: Annotated[list[_KeyPieceModel], one_to(MOST_CONDITIONS, _CAUSES_IF_MISSING["key"])]
    max_block_size: Annotated[int, *whole_number(2)] = DEFAULT_BLOCK_LIMIT
    match: Annotated[list[_MeasureModel], _MATCH_LENGTH]

    @field_validator("match")
    @classmethod
    def _check_weights(cls, measures: list[_MeasureModel]) -> list[_MeasureModel]:
        if all(measure.weight == 0 for measure in measures):
            cause = "Every weight is 0, so nothing can score. Give some field a weight."
            raise InvalidValueError(cause)
        return measures

    def to_scenario(self, name: str) -> Scenario:
        """Return the scenario under the given name."""
        key = tuple(item.to_key_piece() for item in self.key)
        measures = tuple(item.to_measure() for item in self.match)
        return CustomScenario(name, key, measures, self.max_block_size)


_SCENARIOS_LENGTH = one_to(MOST_SCENARIOS, _CAUSES_IF_MISSING["scenarios"])
_BUILD_WHEN_USED = pydantic.ConfigDict(defer_build=True)
_SCENARIO_LISTS: dict[str, TypeAdapter[Any]] = {
    "entity": TypeAdapter(
        Annotated[list[_EntityScenarioModel], _SCENARIOS_LENGTH], config=_BUILD_WHEN_USED
    ),
    "custom": TypeAdapter(
        Annotated[list[_CustomScenarioModel], _SCENARIOS_LENGTH], config=_BUILD_WHEN_USED
    ),
}


class ScenarioFileModel(FileModel):
    """This is a whole file. Its kind says which model reads its scenarios."""

    noun: ClassVar[str] = "a scenario file"

    kind: Annotated[str, _choice("a kind of scenario file", DEFAULT_THRESHOLDS)]
    name: _Name = ""
    country: CountryCode = ""
    threshold: Annotated[float, *number(1, 100)] | None = None
    # The default is checked too, so that a file with no scenarios gets that error.
    scenarios: Any = pydantic.Field(default_factory=list, validate_default=True)
    never: ListOf[_ConflictModel] = pydantic.Field(default_factory=list)
    keys: ListOf[KeyModel] = pydantic.Field(default_factory=list)

    @model_validator(mode="after")
    def _check_lists(self) -> Self:
        if len(self.never) > MOST_CONDITIONS:
            raise InvalidValueError(f'"never" has {MOST_CONDITIONS} items at most.', at=("never",))
        if len(self.keys) > MOST_OWN_KEYS:
            raise InvalidValueError(f'"keys" has {MOST_OWN_KEYS} items at most.', at=("keys",))
        if self.keys and self.kind == "custom":
            cause = 'Each custom scenario has its own "key", so the file has no "keys".'
            raise InvalidValueError(cause, at=("keys",))
        return self

    @field_validator("scenarios")
    @classmethod
    def _read_scenarios(cls, value: Any, info: ValidationInfo) -> tuple[Scenario, ...]:
        """Return the scenarios, with a name such as "Scenario 2" for each that has none."""
        if "kind" not in info.data:
            return ()  # The kind has an error of its own.
        models = _SCENARIO_LISTS[info.data["kind"]].validate_python(value)

        scenarios_by_name = {}
        for index, model in enumerate(models):
            name = model.name or f"Scenario {index + 1}"
            if name.casefold() in scenarios_by_name:
                cause = f"An earlier scenario is named {shown(name)} too."
                raise InvalidValueError(cause, at=(index, "name"))
            scenarios_by_name[name.casefold()] = model.to_scenario(name)
        return tuple(scenarios_by_name.values())


def validate_scenarios(text: str, name: str) -> ScenarioFileModel:
    """Return what a file holds, or raise RuleError with the place of each error."""
    return read_file(
        text,
        ScenarioFileModel.model_validate,
        name=name,
        contents="scenarios",
        missing=_CAUSES_IF_MISSING,
        prefix=_which_scenario,
    )


def _which_scenario(path: JsonPath) -> str:
    """Return "Scenario 2: " for an error in that scenario, for users who see no line numbers."""
    match path:
        case ("scenarios", int(index), *_):
            return f"Scenario {index + 1}: "
    return ""
