"""These pydantic models say what a key file may hold."""

from __future__ import annotations

from functools import cache
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    Field,
    StrictBool,
    TypeAdapter,
    ValidationInfo,
    create_model,
    field_validator,
    model_validator,
)
from rapidfuzz import fuzz

from samewise.core.wording import listed
from samewise.rules.json_models import (
    CountryCode,
    FileModel,
    InvalidValueError,
    ListOf,
    Text,
    failing_with,
    one_of,
    one_to,
    read_file,
    whole_number,
)
from samewise.rules.keys.model import DEFAULT_BLOCK_LIMIT, Key, KeyPart
from samewise.rules.language.key_vocabulary import Algorithm
from samewise.rules.language.limits import MOST_KEY_PARTS, MOST_KEYS
from samewise.rules.language.registry import ALGORITHMS, KEY_FIELDS, KEY_PART_FIELDS
from samewise.rules.located_json import loosely
from samewise.standardise.vocabulary import Element, Modifier

# Other programs write these fields. Some look like ours, but none is a mistake.
_HARMLESS_FIELDS = {
    "id",
    "blockingkeyid",
    "elementspecificationid",
    "comment",
    "comments",
    "name",
    "note",
    "notes",
    "version",
}
# An unknown field that is at least this percentage like one of ours is taken for a misspelling.
_MISSPELLING_SIMILARITY = 65

_NEEDS_PARTS = f"A key needs elementSpecifications, with from 1 to {MOST_KEY_PARTS} parts."
MISSING_KEY_FIELDS = {
    "elementSpecifications": _NEEDS_PARTS,
    "elementType": "A part of a key needs an elementType.",
    "name": "An algorithm needs a name.",
}

_MODIFIERS = {modifier.upper(): modifier for modifier in Modifier}
_ElementName = Annotated[Element, one_of("an element", lambda: Element.__members__)]
_ModifierName = Annotated[Modifier, one_of("a modifier", lambda: _MODIFIERS)]
_AlgorithmName = Annotated[Algorithm, one_of("an algorithm", lambda: Algorithm.__members__)]
_Count = Annotated[int, *whole_number(0)]
_PositiveCount = Annotated[int, *whole_number(1)]
_Flag = Annotated[StrictBool, failing_with("Expected true or false, without quotes.")]


class _SharedModel(FileModel):
    """Other programs read and write key files too, so their fields are let through."""

    @classmethod
    def ignores_field(cls, written: str) -> bool:
        """Return False if the field looks like one of ours, misspelt or in the wrong place."""
        name = loosely(written)
        if name in _HARMLESS_FIELDS:
            return True
        our_names = [*cls.field_names(), *KEY_FIELDS.names, *KEY_PART_FIELDS.names, "properties"]
        for ours in map(loosely, our_names):
            if name in ours or fuzz.ratio(name, ours) >= _MISSPELLING_SIMILARITY:
                return False
        return True


@cache
def _properties_model(algorithm: Algorithm) -> type[FileModel]:
    """Return a model that has one optional number for each of the algorithm's properties."""
    fields: dict[str, Any] = dict.fromkeys(ALGORITHMS[algorithm].properties, (_PositiveCount, None))
    model = create_model("Properties", __base__=FileModel, **fields)
    model.noun = f"the properties of {algorithm}"
    return model


class _AlgorithmModel(_SharedModel):
    """This is an algorithm with its properties, such as the length of a substring."""

    noun: ClassVar[str] = "an algorithm"

    name: _AlgorithmName
    properties: dict[str, int] = Field(default_factory=dict)

    @field_validator("properties", mode="plain")
    @classmethod
    def _read_properties(cls, value: Any, info: ValidationInfo) -> dict[str, int]:
        if "name" not in info.data:
            return {}  # The name has an error of its own.
        properties = _properties_model(info.data["name"]).model_validate(value)
        return properties.model_dump(exclude_unset=True)

    @model_validator(mode="after")
    def _check_properties(self) -> Self:
        needed = ALGORITHMS[self.name].properties
        if len(self.properties) < len(needed):
            cause = f"{self.name} needs {listed(needed, 'and')} in properties."
            raise InvalidValueError(cause, at=("name",))
        if self.properties.get("start", 0) > self.properties.get("end", 0):
            raise InvalidValueError("The end comes before the start.", at=("properties", "end"))
        return self


class _PartModel(_SharedModel):
    """This is one item of a key's `elementSpecifications`. A length of 0 sets no limit."""

    noun: ClassVar[str] = "a part of a key"

    element_type: _ElementName
    element_groups: ListOf[Text] = Field(default_factory=list)
    element_modifiers: ListOf[_ModifierName] = Field(default_factory=list)
    algorithm: _AlgorithmModel | None = None
    include_from_n_chars: _Count = 0
    truncate_to_n_chars: _Count = 0

    @field_validator("algorithm", mode="before")
    @classmethod
    def _allow_bare_name(cls, value: Any) -> Any:
        """Read "SOUNDEX" as {"name": "SOUNDEX"}."""
        return (("name", value),) if isinstance(value, str) else value

    def to_key_part(self) -> KeyPart:
        """Return the part as the engine takes it."""
        properties = self.algorithm.properties if self.algorithm else {}
        return KeyPart(
            self.element_type,
            tuple(self.element_groups),
            tuple(self.element_modifiers),
            self.algorithm.name if self.algorithm else Algorithm.SIMPLIFIED_STRING,
            include_from=self.include_from_n_chars or 1,
            truncate_to=self.truncate_to_n_chars or None,
            **properties,
        )


class KeyModel(_SharedModel):
    """This is one key. With no description, it is named after its elements."""

    noun: ClassVar[str] = "a key"

    description: Text | None = None
    country_code: Text = ""
    valid_countries: ListOf[CountryCode] = Field(default_factory=list)
    max_block_size: _PositiveCount = DEFAULT_BLOCK_LIMIT
    split_large_blocks: _Flag = False
    element_specifications: Annotated[list[_PartModel], one_to(MOST_KEY_PARTS, _NEEDS_PARTS)]

    def to_key(self) -> Key:
        """Return the key as the engine takes it."""
        parts = tuple(part.to_key_part() for part in self.element_specifications)
        description = self.description
        if description is None:
            description = "+".join(part.element for part in parts)
        return Key(
            description,
            parts,
            self.country_code,
            tuple(self.valid_countries),
            self.max_block_size,
            self.split_large_blocks,
        )


_KEY_FILE: TypeAdapter[list[KeyModel]] = TypeAdapter(
    Annotated[list[KeyModel], one_to(MOST_KEYS, f"A key file holds from 1 to {MOST_KEYS} keys.")]
)


def validate_keys(text: str, name: str) -> tuple[Key, ...]:
    """Return the keys of a file, or raise RuleError with the place of each error."""
    models = read_file(
        text, _KEY_FILE.validate_python, name=name, contents="keys", missing=MISSING_KEY_FIELDS
    )
    return tuple(model.to_key() for model in models)
