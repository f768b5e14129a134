"""What each value means under a header that names a flag."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import TypeAlias

from samewise.export.flags.header_rules import Polarity
from samewise.export.flags.headers import Header
from samewise.export.flags.phrases import CHANNEL
from samewise.export.flags.subjects import channels_in
from samewise.export.flags.values import Answer, answer_of, kind_stated_by, parts_of
from samewise.export.flags.words import plain_words
from samewise.export.spec import FlagKind

_CHANNEL_LIST = re.compile(rf"(?:(?:{CHANNEL}s?|all|both|any|and|or|only|direct|marketing)\b ?)+")
_IN_GOOD_STANDING = re.compile(r"active|current|valid|confirmed|enabled|normal|aktiv|actif|actief")
_HOW_CONSENT_WAS_GIVEN = re.compile(
    r"implied|implicit|explicit|express|verbal|written|signed|transactional"
)
_LAPSED = re.compile(r"inactive|never|cancell?ed|cleaned|expired|disabled")
_ON_A_LIST = re.compile(r"registered|listed|match(?:ed)?|flagged|requested")


class NoFlag(Enum):
    """A value that raises no flag is either known to be clear, or not understood."""

    CLEAR = auto()
    UNKNOWN = auto()


Meaning: TypeAlias = FlagKind | NoFlag


def meanings_under(header: Header, kind: FlagKind, values: Sequence[str]) -> dict[str, Meaning]:
    """Return the meaning of each of a column's values, under a header that names this kind."""
    stated_flags = {plain_words(value) for value in values if kind_stated_by(value, terse=True)}

    meanings: dict[str, Meaning] = {}
    for value, answer in _answers(values).items():
        if answer is None:
            meanings[value] = _meaning_of_words(header, kind, value, stated_flags)
        else:
            meanings[value] = _meaning_of_answer(header, kind, answer)
    return meanings


def _answers(values: Sequence[str]) -> dict[str, Answer | None]:
    # "O" is "oui" beside "N", but "out" beside "I".
    in_and_out = {"i": Answer.ALLOWS, "o": Answer.REFUSES}
    if {value.lower() for value in values} == in_and_out.keys():
        return {value: in_and_out[value.lower()] for value in values}
    return {value: answer_of(value) for value in values}


def _meaning_of_answer(header: Header, kind: FlagKind, answer: Answer) -> Meaning:
    if answer is Answer.ALLOWS:
        return NoFlag.CLEAR
    if answer is Answer.REFUSES:
        if kind is FlagKind.OPT_OUT:
            return kind
        return NoFlag.UNKNOWN

    if header.polarity is Polarity.UNCLEAR:
        return NoFlag.UNKNOWN
    raising_answer = Answer.YES if header.polarity is Polarity.NEGATIVE else Answer.NO
    if answer is raising_answer:
        return kind
    return NoFlag.CLEAR


def _meaning_of_words(
    header: Header, kind: FlagKind, value: str, stated_flags: set[str]
) -> Meaning:
    """Return the meaning of a value that is no usual answer.

    `stated_flags` are the plain words of those of the column's values that state a flag.
    """
    words = plain_words(value)
    stated_kind = kind_stated_by(value, terse=True)
    if stated_kind and len(parts_of(value)) == 1:
        return stated_kind
    if kind is FlagKind.DECEASED and words == "dead":
        return kind
    if kind is FlagKind.GONE_AWAY and words == "lost":
        return kind

    # Alone under "Suppression", "Active" could describe the suppression or the person.
    describes_the_person = (
        stated_flags or header.polarity is Polarity.POSITIVE or kind is not FlagKind.OPT_OUT
    )
    if describes_the_person and _IN_GOOD_STANDING.fullmatch(words):
        return NoFlag.CLEAR
    # Beside "Do not mail", the value "Mail" is its opposite.
    if {f"do not {words}", f"no {words}"} & stated_flags:
        return NoFlag.CLEAR

    if header.polarity is Polarity.NEGATIVE:
        return _meaning_under_negative_header(header, kind, words)
    if header.polarity is Polarity.POSITIVE and kind is FlagKind.OPT_OUT:
        return _meaning_under_consent(words)
    return NoFlag.UNKNOWN


def _meaning_under_negative_header(header: Header, kind: FlagKind, words: str) -> Meaning:
    # "Mail" under "Opt out" is what was refused, but under "Do not mail" it may not be.
    names_channels = kind is FlagKind.OPT_OUT and _CHANNEL_LIST.fullmatch(words)
    if names_channels and not channels_in(header.words):
        return kind
    if _ON_A_LIST.fullmatch(words) or _abbreviates(words, header):
        return kind
    return NoFlag.UNKNOWN


def _meaning_under_consent(words: str) -> Meaning:
    if _LAPSED.fullmatch(words):
        return FlagKind.OPT_OUT
    if _CHANNEL_LIST.fullmatch(words) or _HOW_CONSENT_WAS_GIVEN.fullmatch(words):
        return NoFlag.CLEAR
    return NoFlag.UNKNOWN


def _abbreviates(words: str, header: Header) -> bool:
    """Return whether a value is its header's initials or first letters: "GA" under "Gone away"."""
    if not words.replace(" ", "").isalpha():
        return False
    if len(words) == 1:
        # One letter under an opt-out's header is as likely to be a code for a channel or a cause.
        return header.kind is not FlagKind.OPT_OUT and header.words.startswith(words)

    initials = "".join(word[0] for word in header.words.split())
    return initials.startswith(words) or header.words.startswith(words)
