"""The built-in settings, and settings kept as a rules file beside a keys file."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import product
from pathlib import Path

from samewise.approaches.rules.settings import RuleSettings
from samewise.core.errors import NotFoundError
from samewise.core.shipped import RULESETS
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag, TaggedColumn
from samewise.core.wording import nearest, shown
from samewise.io.text_files import read_text
from samewise.rules.keys.files import parse_keys
from samewise.rules.language.ruleset import parse_rules
from samewise.standardise.countries.registry import countries_with_presets, preset_country

COUNTRIES = tuple(countries_with_presets())
KINDS = {
    "Contact": "One person, wherever they live",
    "Individual": "One person at one address",
    "Household": "One surname at one address",
    "Location": "One front door",
    "Business": "One organisation at one site",
}


def preset_name(country: str | None, kind: str) -> str:
    """Return the name of the preset of this kind that serves a country."""
    return f"{preset_country(country)}_{kind}_Default"


PRESET_NAMES = tuple(preset_name(country, kind) for country, kind in product(COUNTRIES, KINDS))


def load_preset(name: str) -> RuleSettings:
    """Return the preset of this name, which may be in any letter case."""
    for known in PRESET_NAMES:
        if known.casefold() == name.casefold():
            return load_rule_files(RULESETS / f"{known}.rules", RULESETS / f"{known}.json")
    suggestion = nearest(name, PRESET_NAMES) or PRESET_NAMES[0]
    raise NotFoundError(f"There is no preset {shown(name)}. Did you mean {suggestion}?")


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
