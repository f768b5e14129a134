"""The built-in settings, and settings kept as a rules file beside a keys file."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import product
from pathlib import Path
from typing import NamedTuple

from samewise.approaches.rules.settings import RuleSettings
from samewise.core.errors import NotFoundError
from samewise.core.shipped import RULESETS
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag, TaggedColumn
from samewise.core.wording import nearest, shown
from samewise.io.text_files import read_text
from samewise.rules.keys.files import parse_keys
from samewise.rules.language.ruleset import parse_rules
from samewise.standardise.countries import alpha2, registry
from samewise.standardise.countries.registry import DEFAULT_COUNTRY, preset_country

COUNTRIES = tuple(country.code for country in registry.COUNTRIES)
KINDS = {
    "Contact": "One person, wherever they live",
    "Individual": "One person at one address",
    "Household": "One surname at one address",
    "Location": "One front door",
    "Business": "One organisation at one site",
}


def preset_name(country: str | None, kind: str) -> str:
    """Return the name of a country's preset of this kind. Every country has one."""
    return f"{country or DEFAULT_COUNTRY}_{kind}_Default"


# These are the presets that are listed: those of the countries that have a module.
PRESET_NAMES = tuple(preset_name(country, kind) for country, kind in product(COUNTRIES, KINDS))


class Preset(NamedTuple):
    """A built-in set of settings. Most countries borrow the files of another."""

    country: str
    kind: str

    @property
    def name(self) -> str:
        """Return the name by which users ask for it."""
        return preset_name(self.country, self.kind)

    @property
    def is_borrowed(self) -> bool:
        """Return whether its files are another country's."""
        return preset_country(self.country) != self.country

    @property
    def rules_file(self) -> Path:
        """Return the file that holds its rules. Its keys are beside it."""
        return RULESETS / f"{preset_name(preset_country(self.country), self.kind)}.rules"

    def rules_text(self) -> str:
        """Return its rules, with its own country as their default."""
        return self._with_own_country(read_text(self.rules_file))

    def keys_text(self) -> str:
        """Return its keys, labelled with its own country."""
        return self._with_own_country(read_text(self.rules_file.with_suffix(".json")))

    def _with_own_country(self, text: str) -> str:
        return re.sub(rf"\b{preset_country(self.country)}\b", self.country, text)


def find_preset(name: str) -> Preset | None:
    """Return the preset of this name, which may be in any letter case, or None."""
    country = name.partition("_")[0].upper()
    for kind in KINDS:
        preset = Preset(country, kind)
        if preset.name.casefold() == name.casefold() and alpha2(country):
            return preset
    return None


def load_preset(name: str) -> RuleSettings:
    """Return the settings of the preset of this name, which may be in any letter case."""
    preset = find_preset(name)
    if preset is None:
        suggestion = nearest(name, PRESET_NAMES) or PRESET_NAMES[0]
        raise NotFoundError(f"There is no preset {shown(name)}. Did you mean {suggestion}?")
    ruleset = parse_rules(preset.rules_text(), folder=RULESETS, name=f"{preset.name}.rules")
    keys = parse_keys(preset.keys_text(), name=f"{preset.name}.json")
    return RuleSettings(preset.name, keys, ruleset)


def load_rule_files(rules: Path, keys: Path) -> RuleSettings:
    """Return the settings in a rules file and a keys file. They are named after the rules file."""
    ruleset = parse_rules(read_text(rules), folder=rules.parent, name=rules.name)
    return RuleSettings(rules.stem, parse_keys(read_text(keys), name=keys.name), ruleset)


def suitable_kinds(tagged: Iterable[TaggedColumn]) -> list[str]:
    """Return the kinds of preset that these columns can serve, the likeliest first."""
    tags = {column.tag for column in tagged}
    has_name = bool(tags & (NAME_TAGS - {Tag.TITLE}))
    has_address = bool(tags & (ADDRESS_TAGS - {Tag.COUNTRY, Tag.PROVINCE}))
    has_details = bool(tags & {Tag.EMAIL, Tag.PHONE, Tag.DATE, Tag.DATE_YEAR, Tag.IDENTIFIER})
    suitability = {
        "Contact": has_name and has_details,
        "Individual": has_name and has_address,
        "Business": Tag.COMPANY in tags and (has_address or Tag.PHONE in tags),
        "Household": has_name and has_address,
        "Location": has_address,
    }
    kinds = [kind for kind, suits in suitability.items() if suits]
    if not kinds and tags & {Tag.EMAIL, Tag.PHONE}:
        # Many do-not-contact lists hold nothing else.
        return ["Contact"]
    return kinds
