"""The built-in settings, and settings kept as a rules file beside a keys file."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from samewise.errors import NotFoundError
from samewise.matching.settings import RuleSettings
from samewise.rules.key_files import parse_keys
from samewise.rules.ruleset import parse_rules
from samewise.shipped import RULESETS
from samewise.tags import ADDRESS_TAGS, NAME_TAGS, Tag, TaggedColumn
from samewise.wording import nearest, shown
from samewise.workspace.text_files import read_text

COUNTRIES = ("GBR", "USA", "AUS")
KINDS = {
    "Contact": "One person, wherever they live",
    "Individual": "One person at one address",
    "Household": "One surname at one address",
    "Location": "One front door",
    "Business": "One organisation at one site",
}


def preset_name(country: str | None, kind: str) -> str:
    """Other countries get the Australian rules, which take a postcode as one piece."""
    return f"{country if country in COUNTRIES else 'AUS' if country else 'GBR'}_{kind}_Default"


PRESET_NAMES = tuple(preset_name(country, kind) for country in COUNTRIES for kind in KINDS)


def load_preset(name: str) -> RuleSettings:
    spelt = {known.casefold(): known for known in PRESET_NAMES}
    if not (known := spelt.get(name.casefold())):
        raise NotFoundError(
            f"There is no preset {shown(name)}. Did you mean {nearest(name, PRESET_NAMES) or PRESET_NAMES[0]}?"
        )
    return load_rule_files(RULESETS / f"{known}.rules", RULESETS / f"{known}.json")


def load_rule_files(rules: Path, keys: Path) -> RuleSettings:
    ruleset = parse_rules(read_text(rules), folder=rules.parent, name=rules.name)
    return RuleSettings(rules.stem, parse_keys(read_text(keys), name=keys.name), ruleset)


def suitable_kinds(tagged: Iterable[TaggedColumn]) -> list[str]:
    """The kinds of preset that these columns can serve, the likeliest first."""
    tags = {column.tag for column in tagged}
    name, address = bool(tags & (NAME_TAGS - {Tag.TITLE})), bool(tags & (ADDRESS_TAGS - {Tag.COUNTRY, Tag.PROVINCE}))
    details = bool(tags & {Tag.EMAIL, Tag.PHONE, Tag.DATE})
    served = {
        "Contact": name and details,
        "Individual": name and address,
        "Business": Tag.COMPANY in tags and (address or Tag.PHONE in tags),
        "Household": name and address,
        "Location": address,
    }
    kinds = [kind for kind, suits in served.items() if suits]
    if not kinds and tags & {Tag.EMAIL, Tag.PHONE}:
        # Many do-not-contact lists hold nothing else.
        return ["Contact"]
    return kinds
