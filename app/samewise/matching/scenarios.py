"""The entity-based and custom approaches, as settings."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, ClassVar, cast

from samewise.errors import SamewiseError
from samewise.matching.scenario_judges import CustomJudge, EntityJudge, ScenarioJudge
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.rules.problems import RuleError
from samewise.rules.scenario_files import ScenarioFile, read_scenarios, scenarios_json
from samewise.rules.scenarios import DEFAULT_THRESHOLDS, Column, CustomScenario, EntityScenario, Scenario
from samewise.sources.records import Records, Source
from samewise.standardise.elements import Supplied
from samewise.tags import Tag, TaggedColumn
from samewise.wording import did_you_mean, shown

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared

USUAL_NAMES = {"entity": "Entity based", "custom": "Custom"}


@dataclass(frozen=True)
class ScenarioSettings(Settings):
    """`country` is for the records that state none."""

    kind: ClassVar[str]
    name: str
    scenarios: tuple[Scenario, ...]
    threshold: float
    country: str = ""

    @property
    def default_country(self) -> str | None:
        return self.country or None

    def judge(self, supplied: Supplied) -> ScenarioJudge:
        raise NotImplementedError

    def columns(self) -> list[Column]:
        """Those that a scenario reads as they are written."""
        subjects = (subject for scenario in self.scenarios for subject in scenario.subjects())
        return list(dict.fromkeys(subject for subject in subjects if isinstance(subject, Column)))

    def tagging(self, records: Records) -> Records:
        """With a tag added for each of `columns`. Standardise these records."""
        columns = self.columns()
        for column in columns:
            if not any(_spelt_in(source, column) for source in records.sources):
                hint = did_you_mean(column.name, (name for one in records.sources for name in one.table.column_names))
                raise SamewiseError(f"The scenarios use the column {shown(column.name)}, which no source has.{hint}")
        sources = tuple(_tagged(source, columns) for source in records.sources)
        return records if sources == records.sources else Records(sources)

    def to_json(self) -> dict[str, Any]:
        return scenarios_json(ScenarioFile(self.kind, self.name, self.scenarios, self.threshold, self.country))

    @staticmethod
    def from_json(saved: dict[str, Any]) -> ScenarioSettings:
        try:
            return parse_scenarios(json.dumps(saved, ensure_ascii=False))
        except RuleError as error:
            raise SamewiseError("\n".join(problem.message for problem in error.problems)) from error


@dataclass(frozen=True)
class EntitySettings(ScenarioSettings):
    kind = "entity"
    threshold: float = DEFAULT_THRESHOLDS[kind]

    def fitted(self, prepared: Prepared, progress: Progress) -> EntitySettings:
        """The country decides how much a postcode says."""
        return self if self.country else replace(self, country=prepared.context.country)

    def judge(self, supplied: Supplied) -> EntityJudge:
        return EntityJudge(cast(tuple[EntityScenario, ...], self.scenarios), self.threshold, self.country, supplied)


@dataclass(frozen=True)
class CustomSettings(ScenarioSettings):
    kind = "custom"
    threshold: float = DEFAULT_THRESHOLDS[kind]

    def judge(self, supplied: Supplied) -> CustomJudge:
        return CustomJudge(cast(tuple[CustomScenario, ...], self.scenarios), self.threshold, supplied)


def parse_scenarios(text: str, *, name: str = "") -> ScenarioSettings:
    """`name` is the file's. It stands for the text in errors, and names settings that give no name."""
    file = read_scenarios(text, name=name)
    settings = EntitySettings if file.kind == "entity" else CustomSettings
    return settings(file.name or PurePath(name).stem or USUAL_NAMES[file.kind], *file[2:])


def _spelt_in(source: Source, column: Column) -> str | None:
    names = source.table.column_names
    alike = (name for name in names if name.strip().casefold() == column.name.strip().casefold())
    return column.name if column.name in names else next(alike, None)


def _tagged(source: Source, columns: list[Column]) -> Source:
    named = ((_spelt_in(source, column), column.group) for column in columns)
    wanted = (TaggedColumn(name, Tag.GENERIC_STRING, group) for name, group in named if name)
    added = [tagged for tagged in wanted if tagged not in source.tags]
    return source.tagged([*source.tags, *added]) if added else source
