"""Key files and scenario files are checked by pydantic models, whose common parts are here.

The files are read forgivingly. Names may be in any letter case and have separators, a null counts
as absent, and one value may stand for a list of one. Each error gets its line and column.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, TypeAlias, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic_core import ErrorDetails

from samewise.core.wording import listed, shown
from samewise.rules.language.checking import country_fault
from samewise.rules.language.diagnostics import MOST_PROBLEMS, RuleError, Span, SpanError
from samewise.rules.language.limits import LARGEST_NUMBER, MOST_CHARACTERS
from samewise.rules.located_json import Located, loosely, parse_json

T = TypeVar("T")
JsonPath: TypeAlias = tuple[str | int, ...]

_DIGITS = re.compile(r" *[0-9]+ *")
# JSON can spell half of a UTF-16 surrogate pair, which is not text and cannot be saved.
_SURROGATE = re.compile("[\ud800-\udfff]")


class InvalidValueError(ValueError):
    """A validator raises this to give the cause of an error in the user's terms.

    `at` leads from the value being checked to the part that is wrong. For a misspelt name,
    `written` is that name and `valid` holds the names that it could be.
    """

    def __init__(
        self, cause: str, *, at: JsonPath = (), written: str = "", valid: Iterable[str] = ()
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.at = at
        self.written = written
        self.valid = tuple(valid)


class FileModel(BaseModel):
    """This is one kind of object in a file. The file spells its fields in camel case."""

    # A model is built when it is first used, so a run pays only for the kinds that it reads.
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", defer_build=True)

    # This is what errors call the object, such as "a key".
    noun: ClassVar[str]

    @classmethod
    def ignores_field(cls, written: str) -> bool:
        """Return whether an unknown field is to be ignored. By default it is an error."""
        return False

    @classmethod
    def field_names(cls) -> list[str]:
        """Return the names of the fields, as a file spells them."""
        return [field.alias or name for name, field in cls.model_fields.items()]

    @model_validator(mode="before")
    @classmethod
    def _gather_fields(cls, pairs: Any) -> dict[str, Any]:
        """Return an object's (name, value) pairs as a dict, with the names spelt properly.

        An unknown or repeated field is passed on under its position, with the cause as its value.
        pydantic then refuses it as an extra field, and still checks all the others.
        """
        if not isinstance(pairs, tuple):
            raise InvalidValueError(f"Expected {cls.noun}, in curly brackets.")
        valid = cls.field_names()
        spellings = {loosely(name): name for name in valid}

        fields: dict[str, Any] = {}
        for position, (written, value) in enumerate(pairs):
            name = spellings.get(loosely(written))
            if name in fields:
                fields[str(position)] = InvalidValueError(f"{name} is given twice.")
            elif value is None:
                continue
            elif name:
                fields[name] = value
            elif not cls.ignores_field(written):
                cause = f"{shown(written)} is not a field of {cls.noun}."
                fields[str(position)] = InvalidValueError(cause, written=written, valid=valid)
        return fields


def failing_with(cause: str) -> WrapValidator:
    """Return an annotation that puts this cause in place of pydantic's own errors."""

    def validate(value: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(value)
        except ValidationError:
            raise InvalidValueError(cause) from None

    return WrapValidator(validate)


def whole_number(minimum: int) -> tuple[Any, ...]:
    """Return the annotations of an `int` field. Its digits may be in quotes."""
    return (
        Field(ge=minimum, le=LARGEST_NUMBER),
        BeforeValidator(_as_number),
        failing_with(f"Expected a whole number from {minimum} to {LARGEST_NUMBER:,}."),
    )


def number(minimum: int, maximum: int) -> tuple[Any, ...]:
    """Return the annotations of a `float` field."""
    return (
        Field(strict=True, ge=minimum, le=maximum, allow_inf_nan=False),
        failing_with(f"Expected a number from {minimum} to {maximum:,}."),
    )


def one_of(
    noun: str, choices: Callable[[], Mapping[str, Any]], *, list_choices: bool = False
) -> PlainValidator:
    """Return an annotation that turns a name into what `choices()` holds under that name."""

    def choose(value: Any) -> Any:
        options = choices()
        hint = f" Choose from {listed(options, 'and')}." if list_choices else ""
        if not _is_text(value):
            raise InvalidValueError(f"Expected text, in double quotes.{hint}")
        wanted = loosely(value)
        for name, choice in options.items():
            if loosely(name) == wanted:
                return choice
        cause = f"{shown(value)} is not {noun}.{hint}"
        raise InvalidValueError(cause, written=value, valid=options)

    return PlainValidator(choose)


def as_list(value: Any) -> list[Any]:
    """Return a list as it is, and any other value as a list of one."""
    return value if isinstance(value, list) else [value]


def one_to(maximum: int, cause: str) -> BeforeValidator:
    """Return the annotation of a list that needs from 1 to `maximum` items."""

    def check_length(value: Any) -> list[Any]:
        items = as_list(value)
        if not 1 <= len(items) <= maximum:
            raise InvalidValueError(cause)
        return items

    return BeforeValidator(check_length)


def _as_number(value: Any) -> float:
    if isinstance(value, float):
        return value
    if isinstance(value, str) and _DIGITS.fullmatch(value):
        return float(value)
    raise InvalidValueError("Expected a number.")


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and not _SURROGATE.search(value)


def _as_text(value: Any) -> str:
    if not _is_text(value):
        raise InvalidValueError("Expected text, in double quotes.")
    return value


def _as_country(text: str) -> str:
    code = text.strip().upper()
    error = country_fault(code, Span())
    if error:
        raise InvalidValueError(error.cause, written=error.written, valid=error.valid)
    return code


Text = Annotated[str, PlainValidator(_as_text)]
CountryCode = Annotated[Text, AfterValidator(_as_country)]
ListOf = Annotated[list[T], BeforeValidator(as_list)]


def read_file(
    text: str,
    validate: Callable[[Any], T],
    *,
    name: str,
    contents: str,
    missing: Mapping[str, str],
    prefix: Callable[[JsonPath], str] = lambda path: "",
) -> T:
    """Return what `validate` makes of JSON text, or raise RuleError with every error in it.

    Errors call the file `name`, and what it holds `contents`, which is a plural. `missing` has
    the cause to give for each required field. `prefix` gives words to put before a cause.
    """
    try:
        if len(text) > MOST_CHARACTERS:
            cause = f"The {contents} are longer than the limit of {MOST_CHARACTERS:,} characters."
            raise SpanError(Span(0, 1), cause)
        document = parse_json(text)
    except SpanError as error:
        raise RuleError([error.placed(text, name)]) from None

    try:
        return validate(document.plain())
    except ValidationError as error:
        details: Sequence[ErrorDetails] = error.errors(include_url=False)[:MOST_PROBLEMS]

    errors = []
    for detail in details:
        invalid, span = _locate(detail, document, missing)
        cause = prefix(detail["loc"] + invalid.at) + invalid.cause
        errors.append(SpanError(span, cause, invalid.written, invalid.valid))
    errors.sort(key=lambda error: error.span)
    raise RuleError([error.placed(text, name) for error in errors])


def _locate(
    detail: ErrorDetails, document: Located, missing: Mapping[str, str]
) -> tuple[InvalidValueError, Span]:
    """Return the cause of one of pydantic's errors, and its place in the text."""
    path = detail["loc"]
    if detail["type"] == "extra_forbidden":
        # The path ends with the field's position in its object. See `FileModel._gather_fields`.
        field_name, _ = document.find(path[:-1]).data[int(path[-1])]
        return detail["input"], field_name.span

    invalid = detail.get("ctx", {}).get("error")
    if detail["type"] == "missing":
        invalid = InvalidValueError(missing[str(path[-1])])
    elif not isinstance(invalid, InvalidValueError):
        invalid = InvalidValueError(f"{detail['msg']}.")
    return invalid, document.find(path + invalid.at).span
