"""The settings of the entity-based and custom approaches."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, cast

from samewise.approaches.scenarios.custom_judge import CustomJudge
from samewise.approaches.scenarios.entity_judge import EntityJudge
from samewise.approaches.scenarios.files import ScenarioFile, read_scenarios, scenarios_json
from samewise.approaches.scenarios.model import (
    DEFAULT_THRESHOLDS,
    Column,
    Conflict,
    CustomScenario,
    EntityScenario,
    Scenario,
    Subject,
)
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.core.wording import did_you_mean, shown
from samewise.matching.settings import Settings
from samewise.rules.keys.model import Key
from samewise.rules.language.diagnostics import RuleError
from samewise.standardise.elements import Supplied

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared

# The name of settings that are given none, for each kind.
USUAL_NAMES = {"entity": "Entity based", "custom": "Custom"}


@dataclass(frozen=True)
class ScenarioSettings(Settings):
    """Scenarios of one kind, and the score at which a pair matches."""

    name: str
    scenarios: tuple[Scenario, ...]
    threshold: float
    # The country of the records that state none.
    country: str = ""
    conflicts: tuple[Conflict, ...] = ()
    # Entity scenarios use these in place of the keys that they would derive.
    keys: tuple[Key, ...] = ()

    @staticmethod
    def from_json(saved: dict[str, Any]) -> ScenarioSettings:
        """Read back what `to_json` gave. An error gives no line numbers, as there is no file."""
        try:
            return parse_scenarios(json.dumps(saved, ensure_ascii=False))
        except RuleError as error:
            messages = [problem.message for problem in error.problems]
            raise SamewiseError("\n".join(messages)) from error

    def to_json(self) -> dict[str, Any]:
        """Return the settings as a scenario file has them."""
        file = ScenarioFile(
            self.kind,
            self.name,
            self.scenarios,
            self.threshold,
            self.country,
            self.conflicts,
            self.keys,
        )
        return scenarios_json(file)

    @property
    def default_country(self) -> str | None:
        """The country that was given or fitted, if any."""
        return self.country or None

    def with_threshold(self, threshold: float) -> ScenarioSettings:
        """Return the same scenarios with another threshold."""
        return replace(self, threshold=threshold)

    def columns(self) -> list[Column]:
        """Return the columns that a scenario reads as they are written."""
        subjects: list[Subject] = []
        for scenario in self.scenarios:
            subjects += scenario.subjects()
        subjects += [conflict.subject for conflict in self.conflicts]
        return [subject for subject in dict.fromkeys(subjects) if isinstance(subject, Column)]

    def column_groups(self) -> list[str]:
        """Return the group of each column that is read as it is written."""
        return [column.group for column in self.columns()]

    def tagging(self, records: Records) -> Records:
        """Return the records with a tag for each column that is read as it is written."""
        columns = self.columns()
        for column in columns:
            _require_column(records, column)

        sources = tuple(_with_tags(source, columns) for source in records.sources)
        if sources == records.sources:
            return records
        return Records(sources)


@dataclass(frozen=True)
class EntitySettings(ScenarioSettings):
    """Scenarios that say which things must agree, such as the person and the address."""

    kind = "entity"

    threshold: float = DEFAULT_THRESHOLDS[kind]

    def fitted(self, prepared: Prepared, progress: Progress) -> EntitySettings:
        """Take the records' country if none is given, as it decides how much a postcode says."""
        if self.country:
            return self
        return replace(self, country=prepared.context.country)

    def judge(self, supplied: Supplied) -> EntityJudge:
        """Apply the scenarios that the records can serve."""
        scenarios = cast(tuple[EntityScenario, ...], self.scenarios)
        return EntityJudge(
            scenarios, self.conflicts, self.keys, self.threshold, self.country, supplied
        )


@dataclass(frozen=True)
class CustomSettings(ScenarioSettings):
    """Scenarios in which the user chooses the key, and each field's algorithm and weight."""

    kind = "custom"

    threshold: float = DEFAULT_THRESHOLDS[kind]

    def judge(self, supplied: Supplied) -> CustomJudge:
        """Apply the scenarios that the records can serve."""
        scenarios = cast(tuple[CustomScenario, ...], self.scenarios)
        return CustomJudge(scenarios, self.conflicts, self.threshold, supplied)


def parse_scenarios(text: str, *, name: str = "") -> ScenarioSettings:
    """Return the settings in the text of a scenario file.

    `name` is the file's name. It appears in errors, and names settings that give no name.
    """
    file = read_scenarios(text, name=name)
    settings_name = file.name or PurePath(name).stem or USUAL_NAMES[file.kind]
    settings_class = EntitySettings if file.kind == EntitySettings.kind else CustomSettings
    return settings_class(
        settings_name, file.scenarios, file.threshold, file.country, file.conflicts, file.keys
    )


def _require_column(records: Records, column: Column) -> None:
    """Raise an error unless some source has the column."""
    if any(_name_in_source(source, column) for source in records.sources):
        return
    names = [name for source in records.sources for name in source.table.column_names]
    hint = did_you_mean(column.name, names)
    raise SamewiseError(
        f"The scenarios use the column {shown(column.name)}, which no source has.{hint}"
    )


def _name_in_source(source: Source, column: Column) -> str | None:
    """Return the source's spelling of the column's name, ignoring case and outer spaces."""
    names = source.table.column_names
    if column.name in names:
        return column.name
    wanted = column.name.strip().casefold()
    for name in names:
        if name.strip().casefold() == wanted:
            return name
    return None


def _with_tags(source: Source, columns: list[Column]) -> Source:
    """Return the source with each of these columns that it has tagged as plain text."""
    new_tags = []
    for column in columns:
        name = _name_in_source(source, column)
        if not name:
            continue
        tag = TaggedColumn(name, Tag.GENERIC_STRING, column.group)
        if tag not in source.tags:
            new_tags.append(tag)

    if not new_tags:
        return source
    return source.tagged([*source.tags, *new_tags])
