"""This module reads and writes scenarios as JSON."""

from __future__ import annotations

from typing import Any, NamedTuple

from samewise.approaches.scenarios.model import (
    DEFAULT_THRESHOLDS,
    Column,
    Condition,
    Conflict,
    Entity,
    EntityScenario,
    KeyPiece,
    Measure,
    Scenario,
    Subject,
)
from samewise.rules.keys.files import keys_json
from samewise.rules.keys.model import DEFAULT_BLOCK_LIMIT, Key
from samewise.rules.language.plan import LEVEL_NAMES
from samewise.rules.located_json import without_nones


class ScenarioFile(NamedTuple):
    """This is what a scenario file holds. `name` and `country` are blank if it gives none."""

    kind: str
    name: str
    scenarios: tuple[Scenario, ...]
    threshold: float
    country: str
    conflicts: tuple[Conflict, ...]
    keys: tuple[Key, ...]


def read_scenarios(text: str, *, name: str = "") -> ScenarioFile:
    """Return what the text holds. Raise RuleError, which calls the file `name`, if it is wrong."""
    # pydantic is slow to import, so only a run that reads scenarios imports it.
    from samewise.approaches.scenarios.schema import validate_scenarios

    file = validate_scenarios(text, name)
    threshold = file.threshold or DEFAULT_THRESHOLDS[file.kind]
    conflicts = tuple(item.to_conflict() for item in file.never)
    keys = tuple(item.to_key() for item in file.keys)
    return ScenarioFile(
        file.kind, file.name, file.scenarios, threshold, file.country, conflicts, keys
    )


def scenarios_json(file: ScenarioFile) -> dict[str, Any]:
    """Return the JSON object from which `read_scenarios` gives back the same file."""
    return without_nones(
        kind=file.kind,
        name=file.name,
        country=file.country or None,
        threshold=_int_if_whole(file.threshold),
        scenarios=[_scenario_json(scenario) for scenario in file.scenarios],
        never=[_likeness_json(conflict) for conflict in file.conflicts] or None,
        keys=keys_json(file.keys) or None,
    )


def _scenario_json(scenario: Scenario) -> dict[str, Any]:
    if isinstance(scenario, EntityScenario):
        conditions = [_condition_json(condition) for condition in scenario.conditions]
        return {"name": scenario.name, "match": conditions}

    has_default_limit = scenario.max_block_size == DEFAULT_BLOCK_LIMIT
    return without_nones(
        name=scenario.name,
        key=[_key_piece_json(piece) for piece in scenario.key],
        maxBlockSize=None if has_default_limit else scenario.max_block_size,
        match=[_measure_json(measure) for measure in scenario.measures],
    )


def _condition_json(condition: Condition) -> dict[str, Any]:
    strictness = LEVEL_NAMES[condition.strictness].lower()
    return _subject_json(condition.subject) | {"strictness": strictness}


def _key_piece_json(piece: KeyPiece) -> dict[str, Any]:
    encoding = without_nones(algorithm=piece.algorithm.value, length=piece.length)
    return _subject_json(piece.subject) | encoding


def _measure_json(measure: Measure) -> dict[str, Any]:
    return _likeness_json(measure) | {
        "weight": _int_if_whole(measure.weight),
        "blank": measure.blank.value,
    }


def _likeness_json(item: Measure | Conflict) -> dict[str, Any]:
    names = [algorithm.name for algorithm in item.algorithms]
    return _subject_json(item.subject) | {
        "algorithm": names[0] if len(names) == 1 else names,
        "threshold": _int_if_whole(item.threshold),
    }


def _subject_json(subject: Subject) -> dict[str, Any]:
    if isinstance(subject, Column):
        return {"column": subject.name}
    if isinstance(subject, Entity):
        return without_nones(entity=subject.kind.value, group=subject.group or None)
    return without_nones(field=subject.element.value, group=subject.group or None)


def _int_if_whole(number: float) -> float:
    """Return 80 for 80.0, so that the file shows no needless decimal point."""
    return int(number) if number == int(number) else number
