"""Guessing which columns hold flags, and which of their values raise them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.records import Records, Source
from samewise.core.tags import Tag
from samewise.export.flags import values as vocabulary
from samewise.export.flags.facts import Fact, channels_in, plain_words
from samewise.export.flags.headers import Certainty, Header, Polarity, read_header
from samewise.export.flags.phrases import CHANNEL
from samewise.export.flags.settings import FlagSettings, UnreadColumn
from samewise.export.flags.values import Answer, answer_of, kind_stated_by, parts_of
from samewise.export.spec import ANY_DATE, Flag, FlagKind

# A column with more distinct values than these is free text, and is not searched for status words.
_MOST_VALUES_OF_A_STATUS = 2_000
_MOST_VALUES_OF_ANOTHER_COLUMN = 50
_MOST_NUMERIC_CODES = 3
_TAGS_THAT_MAY_BE_FLAGS = (Tag.DATE, Tag.GENERIC_STRING)

_NUMBER = re.compile(r"[\d\s.,+()$£€-]+")
_CHANNEL_LIST = re.compile(rf"(?:(?:{CHANNEL}s?|all|both|any|and|or|only|direct|marketing)\b ?)+")
_IN_GOOD_STANDING = re.compile(r"active|current|valid|confirmed|enabled|normal|aktiv|actif|actief")
_HOW_CONSENT_WAS_GIVEN = re.compile(
    r"implied|implicit|explicit|express|verbal|written|signed|transactional"
)
_LAPSED = re.compile(r"inactive|never|cancell?ed|cleaned|expired|disabled")
_ON_A_LIST = re.compile(r"registered|listed|match(?:ed)?|flagged|requested")


class _Reading(Enum):
    """What a value means under a flag's header, when it does not raise a flag."""

    CLEAR = auto()
    UNKNOWN = auto()


def guess_flags(records: Records) -> FlagSettings:
    """Return the flags of every source, and the columns that look like flags but cannot be read."""
    flags: list[Flag] = []
    unread: list[UnreadColumn] = []
    for source in records.sources:
        matched = {
            tagged.column for tagged in source.tags if tagged.tag not in _TAGS_THAT_MAY_BE_FLAGS
        }
        for column in source.table.column_names:
            if column in matched:
                continue
            raising, unknown = _guess_column(source, column)
            for kind in FlagKind:
                values = tuple(value for value, raised in raising.items() if raised is kind)
                if values:
                    flags.append(Flag(source.name, column, values, kind))
            if unknown:
                unread.append(UnreadColumn(source.name, column, tuple(unknown)))
    return FlagSettings(tuple(flags), tuple(unread))


def counted_values(source: Source, column: str) -> tuple[pa.StringArray, pa.Int64Array]:
    """Return a column's distinct trimmed values and their counts, the commonest first."""
    values, counts = pc.value_counts(pc.utf8_trim_whitespace(source.table[column])).flatten()
    order = np.argsort(-counts.to_numpy(), kind="stable")
    return values.take(order), counts.take(order)


def _guess_column(source: Source, column: str) -> tuple[dict[str, FlagKind], list[str]]:
    """Return the kind of flag that each value raises, and the values that cannot be read."""
    header = read_header(column)
    distinct, _ = counted_values(source, column)
    if header.kind is None:
        return _status_words(header, distinct), []

    dated = vocabulary.are_dates(distinct, promised=header.is_dated)
    null_dated = vocabulary.are_null_dates(distinct)
    others = distinct.filter(pa.array(~dated & ~null_dated))[:_MOST_VALUES_OF_A_STATUS].to_pylist()
    words = [value for value in others if answer_of(value) is not Answer.NOTHING]

    readings = _read_values(header, header.kind, words)
    unknown = [value for value, reading in readings.items() if reading is _Reading.UNKNOWN]
    # Under "Consent", a date is when it was given.
    dates_raise = header.polarity is Polarity.NEGATIVE and bool(dated.any())
    if not _is_flag_column(header, words, unknown, has_dates=dates_raise):
        return _status_words(header, distinct), []

    raising = {
        value: reading for value, reading in readings.items() if isinstance(reading, FlagKind)
    }
    for value in list(unknown):
        if parts := _stated_parts([value], terse=True):
            raising |= parts
            unknown.remove(value)

    holds_only_dates = not words and (header.is_dated or null_dated.any())
    if dates_raise or (holds_only_dates and header.polarity is Polarity.NEGATIVE):
        raising[ANY_DATE] = header.kind
    elif header.kind not in raising.values() and not unknown:
        raising[_unseen_word(header, words)] = header.kind
    return raising, unknown


def _read_values(
    header: Header, kind: FlagKind, words: Sequence[str]
) -> dict[str, FlagKind | _Reading]:
    """Return the kind of flag that each value raises under a header that names the given kind."""
    answers = {value: answer_of(value) for value in words}
    if {value.lower() for value in words} == {"i", "o"}:
        # "O" is "oui" beside "N", but "out" beside "I".
        answers = {
            value: Answer.ALLOWS if value.lower() == "i" else Answer.REFUSES for value in words
        }
    refusals = {plain_words(value) for value in words if kind_stated_by(value, terse=True)}

    readings: dict[str, FlagKind | _Reading] = {}
    for value, answer in answers.items():
        if answer is None:
            readings[value] = _read_words(header, kind, value, refusals)
        else:
            readings[value] = _read_answer(header, kind, answer)
    return readings


def _read_answer(header: Header, kind: FlagKind, answer: Answer) -> FlagKind | _Reading:
    if answer is Answer.ALLOWS:
        return _Reading.CLEAR
    if answer is Answer.REFUSES:
        return kind if kind is FlagKind.OPT_OUT else _Reading.UNKNOWN
    if header.polarity is Polarity.UNCLEAR:
        return _Reading.UNKNOWN
    raising = Answer.YES if header.polarity is Polarity.NEGATIVE else Answer.NO
    return kind if answer is raising else _Reading.CLEAR


def _read_words(
    header: Header, kind: FlagKind, value: str, refusals: set[str]
) -> FlagKind | _Reading:
    """Read a value that is no usual answer. `refusals` are the values that state a flag."""
    plain = plain_words(value)
    if len(parts_of(value)) == 1 and (stated := kind_stated_by(value, terse=True)):
        return stated
    if kind is FlagKind.DECEASED and plain == "dead":
        return kind

    # Alone under "Suppression", "Active" could describe the suppression or the person.
    describes_the_person = (
        refusals or header.polarity is Polarity.POSITIVE or kind is not FlagKind.OPT_OUT
    )
    if describes_the_person and _IN_GOOD_STANDING.fullmatch(plain):
        return _Reading.CLEAR

    if {f"do not {plain}", f"no {plain}"} & refusals:
        return _Reading.CLEAR

    names_channels = kind is FlagKind.OPT_OUT and _CHANNEL_LIST.fullmatch(plain)
    if header.polarity is Polarity.NEGATIVE:
        # "Mail" under "Opt out" is what was refused, but under "Do not mail" it may not be.
        if names_channels and not channels_in(header.words):
            return kind
        if _ON_A_LIST.fullmatch(plain) or _abbreviates(plain, header):
            return kind
    elif header.polarity is Polarity.POSITIVE and kind is FlagKind.OPT_OUT:
        if _LAPSED.fullmatch(plain):
            return kind
        if names_channels or _HOW_CONSENT_WAS_GIVEN.fullmatch(plain):
            return _Reading.CLEAR
    return _Reading.UNKNOWN


def _abbreviates(plain: str, header: Header) -> bool:
    """Tell whether a value is its header's initials or first letters: "GA" under "Gone away"."""
    initials = "".join(word[0] for word in header.words.split())
    if not plain.replace(" ", "").isalpha():
        return False
    if len(plain) == 1:
        # One letter under an opt-out's header is as likely to be a code for a channel or a cause.
        return header.kind is not FlagKind.OPT_OUT and header.words.startswith(plain)
    return initials.startswith(plain) or header.words.startswith(plain)


def _is_flag_column(
    header: Header, words: Sequence[str], unknown: Sequence[str], *, has_dates: bool
) -> bool:
    """Tell whether the values bear out a header that names a flag."""
    numbers = [value for value in unknown if _NUMBER.fullmatch(value)]
    if header.certainty is Certainty.UNLESS_NUMBERS:
        return len(numbers) <= _MOST_NUMERIC_CODES
    if header.certainty is Certainty.SURE:
        return True
    if header.certainty is Certainty.IF_ONLY_YES_OR_NO:
        return bool(words) and all(answer_of(value) in (Answer.YES, Answer.NO) for value in words)

    if has_dates:
        return True
    answers = [value for value in words if answer_of(value)]
    if not unknown:
        return bool(answers)
    # A 0 or a single letter among other codes is one more code, but a "No" is an answer.
    spelt_out = [value for value in answers if len(value) > 1 and not _NUMBER.fullmatch(value)]
    both_letters = {"y", "n"} <= {value.lower() for value in answers}
    return (bool(spelt_out) or both_letters) and len(unknown) <= len(answers)


def _unseen_word(header: Header, words: Sequence[str]) -> str:
    """Return the word that would raise a flag in a column where nobody has one."""
    for value in words:
        if opposite := vocabulary.opposite_of(value):
            return opposite
    if header.polarity is Polarity.UNCLEAR:
        return "Out"
    return "Y" if header.polarity is Polarity.NEGATIVE else "N"


def _status_words(header: Header, distinct: pa.StringArray) -> dict[str, FlagKind]:
    """Return the values that state a flag in their own words, in a column of another subject."""
    most = _MOST_VALUES_OF_A_STATUS if header.is_status else _MOST_VALUES_OF_ANOTHER_COLUMN
    if len(distinct) > most or header.is_about_another:
        return {}

    stated = _stated_parts(distinct.to_pylist(), terse=header.is_status and not header.is_detail)
    if header.is_detail:
        # The reason for an opt-out is no second opt-out, but it may be that the person has died.
        return {value: kind for value, kind in stated.items() if kind is not FlagKind.OPT_OUT}
    if not header.channels & Fact.POST:
        # Under "Email status", "Bad address" says nothing of where someone lives.
        return {value: kind for value, kind in stated.items() if kind is not FlagKind.GONE_AWAY}
    return stated


def _stated_parts(values: Sequence[str], *, terse: bool) -> dict[str, FlagKind]:
    """Return each part of the values that states a flag, with the flag's kind."""
    stated = {}
    for value in values:
        for part in parts_of(value):
            if kind := kind_stated_by(part, terse=terse):
                stated[part] = kind
    return stated
