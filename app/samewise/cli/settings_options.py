"""The options that name the settings by which records are matched."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from samewise.cli.parameters import option, path_option, refuse_together
from samewise.core.errors import SamewiseError

if TYPE_CHECKING:
    from samewise.matching.settings import Settings

_SETTINGS = "What counts as a match"


@dataclass(frozen=True)
class SettingsOptions:
    """What to find, or the settings to find it by. At most one is given."""

    find: Annotated[
        Literal["people", "households", "addresses", "organisations"] | None,
        option(
            "--find",
            "WHAT",
            "people, households, addresses or organisations. By default, what the file lists.",
            section=_SETTINGS,
        ),
    ] = None
    preset: Annotated[
        str | None,
        option(
            "--preset",
            "NAME",
            "COUNTRY_KIND_Default, such as GBR_Contact_Default.",
            section=_SETTINGS,
        ),
    ] = None
    rules: Annotated[
        Path | None, path_option("--rules", "FILE", "A ruleset. Needs --keys.", section=_SETTINGS)
    ] = None
    keys: Annotated[
        Path | None,
        path_option("--keys", "FILE", "Blocking keys, as JSON. Needs --rules.", section=_SETTINGS),
    ] = None
    auto: Annotated[
        Literal["person", "business"] | None,
        option(
            "--auto",
            "person|business",
            "As --find people or organisations, with the Match and Group columns.",
            section=_SETTINGS,
        ),
    ] = None
    scenarios: Annotated[
        Path | None,
        path_option(
            "--scenarios", "FILE", "Entity-based or custom scenarios, as JSON.", section=_SETTINGS
        ),
    ] = None

    exact_on: Annotated[
        tuple[str, ...],
        option(
            "--exact-on",
            "COLUMN",
            'Find rows that are equal in this column. Repeat it for several, or give "*" for all.',
            section=_SETTINGS,
        ),
    ] = ()

    def __post_init__(self) -> None:
        refuse_together(
            {
                "--find": self.find,
                "--preset": self.preset,
                "--rules": self.rules,
                "--auto": self.auto,
                "--scenarios": self.scenarios,
                "--exact-on": self.exact_on or None,
            }
        )

    def given(self) -> list[str]:
        """Return the names of the options that were given."""
        return [f"--{name.replace('_', '-')}" for name, value in vars(self).items() if value]

    def load(self) -> Settings | None:
        """Return the settings that the options name, or None if they leave it to the runner."""
        from samewise.io.text_files import read_text
        from samewise.library.presets import load_preset, load_rule_files

        if self.rules and self.keys:
            return load_rule_files(self.rules, self.keys)
        if self.rules or self.keys:
            raise SamewiseError("--rules and --keys go together. Give both, or a --preset.")
        if self.auto:
            from samewise.approaches.automated.settings import Automated

            return Automated(self.auto)
        if self.scenarios:
            from samewise.approaches.scenarios.settings import parse_scenarios

            return parse_scenarios(read_text(self.scenarios), name=self.scenarios.name)
        if self.exact_on:
            from samewise.approaches.exact.settings import ExactDuplicates

            return ExactDuplicates(tuple(self.exact_on))
        if self.preset:
            return load_preset(self.preset)
        return None


@dataclass(frozen=True)
class LookUpOptions:
    """The rules by which `search` and `screen` look in a store, if not its usual ones."""

    ruleset: Annotated[
        str | None, option("--ruleset", "NAME", "Use this ruleset of the store.")
    ] = None
    rules: Annotated[
        Path | None, path_option("--rules", "FILE", "Use these rules, with the store's keys.")
    ] = None

    def rule_text(self) -> str | None:
        """Return the text of the --rules file with all that it includes, or None without one."""
        from samewise.io.text_files import read_text
        from samewise.rules.language.ruleset import parse_rules

        if not self.rules:
            return None
        text = read_text(self.rules)
        return parse_rules(text, folder=self.rules.parent, name=self.rules.name).flat_text
