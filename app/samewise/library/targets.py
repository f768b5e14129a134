"""What a user can ask to find, and the settings that find each by default."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import TYPE_CHECKING, Literal, TypeAlias

from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag, TaggedColumn
from samewise.library.presets import load_preset, preset_name

if TYPE_CHECKING:
    from samewise.matching.settings import Settings

TargetName: TypeAlias = Literal["people", "households", "addresses", "organisations"]

PERSON_NAME_TAGS = NAME_TAGS - {Tag.TITLE}
_PLACE_TAGS = ADDRESS_TAGS - {Tag.COUNTRY, Tag.PROVINCE}
_IDENTIFYING_TAGS = {Tag.EMAIL, Tag.PHONE, Tag.IDENTIFIER}


class Target(Enum):
    """What one cluster stands for."""

    PEOPLE = "people"
    HOUSEHOLDS = "households"
    ADDRESSES = "addresses"
    ORGANISATIONS = "organisations"

    @property
    def is_automated(self) -> bool:
        """Whether the default settings learn from the records, and are not a preset."""
        return self in (Target.PEOPLE, Target.ORGANISATIONS)

    @property
    def preset_kinds(self) -> tuple[str, ...]:
        """The kinds of preset that find this by rules."""
        return _PRESET_KINDS[self]

    @property
    def columns_needed(self) -> str:
        """The columns without which this cannot be found, in words."""
        return _COLUMNS_NEEDED[self]

    @staticmethod
    def learned_by(settings: Settings) -> Target | None:
        """Return what automated settings find, or None for settings that the user defines."""
        targets = {"person": Target.PEOPLE, "business": Target.ORGANISATIONS}
        return targets.get(settings.learned_entity or "")

    def settings(self, country: str) -> Settings:
        """Return the default settings for finding this in a country."""
        if not self.is_automated:
            return load_preset(preset_name(country, self.preset_kinds[0]))

        # This is slow to import, and neither a preset nor an opening window needs it.
        from samewise.approaches.automated.settings import Automated

        if self is Target.PEOPLE:
            return Automated("person", is_default=True)
        return Automated("business", is_default=True)


_PRESET_KINDS = {
    Target.PEOPLE: ("Contact", "Individual"),
    Target.HOUSEHOLDS: ("Household",),
    Target.ADDRESSES: ("Location",),
    Target.ORGANISATIONS: ("Business",),
}
_COLUMNS_NEEDED = {
    Target.PEOPLE: "a name, an email or a phone",
    Target.HOUSEHOLDS: "a name and an address",
    Target.ADDRESSES: "an address",
    Target.ORGANISATIONS: "a company or a website",
}


def possible_targets(tagged: Iterable[TaggedColumn]) -> list[Target]:
    """Return the targets that these columns are enough to find."""
    tags = {column.tag for column in tagged}
    has_name = bool(tags & PERSON_NAME_TAGS)
    has_address = bool(tags & _PLACE_TAGS)
    is_possible = {
        Target.PEOPLE: has_name or bool(tags & _IDENTIFYING_TAGS),
        Target.HOUSEHOLDS: has_name and has_address,
        Target.ADDRESSES: has_address,
        Target.ORGANISATIONS: bool(tags & {Tag.COMPANY, Tag.WEBSITE}),
    }
    return [target for target in Target if is_possible[target]]
