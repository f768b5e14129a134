"""Deciding which sources are do-not-contact lists, and saying so."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from enum import Enum

import numpy as np

from samewise.core.errors import SamewiseError
from samewise.core.records import Records, Source
from samewise.core.wording import listed
from samewise.export.flags.bits import BITS_OF_KIND, FlagBits, has_any
from samewise.export.flags.columns import FlagColumn
from samewise.export.flags.header_rules import Polarity
from samewise.export.spec import Flag, FlagKind

# These patterns are verbose. A word that follows (?<![a-z]) counts only as a whole word.
_REGISTER_NAMES = {
    FlagKind.OPT_OUT: r"""
      (?:do.?not|don.?t|(?<![a-z])no) .? (?:contact|mail|e.?mail|call|phone|text|sms|solicit)
    | suppress | opt(?:ed)?.?out | unsub | exclu(?:de|sion) | b(?:lack|lock).?list
    | robinson.?list | erasure | bounce[sd]
    | (?<![a-z]) (?:dn[cdem]|dncl|stop|[bc]?[fmt]ps) (?![a-z])
    """,
    FlagKind.DECEASED: r"""
      deceased | death | bereavement | mortality | mortascreen | obituar
    | (?<![a-z]) (?:dead|died|obits?|tbr|ndr|dmf|ssdi) (?![a-z])
    """,
    FlagKind.GONE_AWAY: r"gone.?away | return(?:ed)?.?(?:mail|post|to.?sender) | undeliverable",
}
# "Deceased suppression" is a register of deaths, since that word says nothing of its kind.
_ANY_REGISTER = re.compile(r"suppress|exclu(?:de|sion)", re.IGNORECASE)
# A register may lack a few dates, but no list to be contacted comes near this share.
_LEAST_SHARE_FLAGGED = 0.9


class Why(Enum):
    """The reason that a source is taken as a do-not-contact list, in words for the user."""

    CHOSEN = ""
    NAME = "going by its name"
    FLAGS = "going by its rows' flags"
    LAST = "as the last source"


def do_not_contact_sources(
    records: Records, against: Sequence[str], flags: Sequence[Flag], *, needed: bool = True
) -> dict[str, Why]:
    """Return the sources in `against` and any others that look like do-not-contact lists.

    At least one is left to be screened. If one is `needed`, at least one is returned.
    """
    names = [source.name for source in records.sources]
    if len(names) == 1 and not (needed or against):
        return {}
    _check_choice(names, against)

    reasons = recognised_sources(records, flags) | dict.fromkeys(against, Why.CHOSEN)
    if needed and not reasons:
        return {names[-1]: Why.LAST}
    if len(reasons) == len(names):
        # One must be the list. Flags are weaker evidence than a name, and the list comes first.
        guessed = [name for name in names if name not in against]
        del reasons[min(guessed, key=lambda name: reasons[name] is Why.NAME)]
    return {name: reasons[name] for name in names if name in reasons}


def recognised_sources(records: Records, flags: Sequence[Flag]) -> dict[str, Why]:
    """Return the sources whose names or flags show that they are do-not-contact lists."""
    reasons = {}
    for source in records.sources:
        if _kinds_named(source.name):
            reasons[source.name] = Why.NAME
        elif _is_nearly_all_flagged(source, flags):
            reasons[source.name] = Why.FLAGS
    return reasons


def kind_of_register(source: Source, flags: Sequence[Flag]) -> FlagKind:
    """Return what a do-not-contact source lists: only deaths, only moves, or else opt-outs."""
    named = _kinds_named(_ANY_REGISTER.sub(" ", source.name))
    if named:
        return named[0] if len(named) == 1 else FlagKind.OPT_OUT

    own_flags = [flag for flag in flags if flag.source == source.name]
    for kind in (FlagKind.DECEASED, FlagKind.GONE_AWAY):
        marks = [has_any(FlagColumn(source, [flag]).bits, BITS_OF_KIND[kind]) for flag in own_flags]
        if marks and np.any(marks, axis=0).all():
            return kind
    return FlagKind.OPT_OUT


def _kinds_named(name: str) -> list[FlagKind]:
    """Return the kinds of flag that a source's name speaks of."""
    flags = re.IGNORECASE | re.VERBOSE
    return [kind for kind, pattern in _REGISTER_NAMES.items() if re.search(pattern, name, flags)]


def named_do_not_contact(records: Records) -> str | None:
    """Return the last source whose name says that it is a do-not-contact list, if it has others."""
    names = list(recognised_sources(records, flags=()))
    if not names or len(records.sources) < 2:
        return None
    return names[-1]


def roles_sentence(rows: Records, entries: Records, reasons: Mapping[str, Why]) -> str:
    """Say which sources were screened and which screened them, with the reason for any guess."""
    descriptions = []
    for source in entries.sources:
        why = reasons.get(source.name, Why.CHOSEN)
        descriptions.append(source.name if why is Why.CHOSEN else f"{source.name} ({why.value})")

    screened = listed([source.name for source in rows.sources], "and")
    role = "the do-not-contact list" if len(descriptions) == 1 else "do-not-contact lists"
    return f"Screened: {screened}. Used as {role}: {listed(descriptions, 'and')}."


def _check_choice(names: Sequence[str], against: Sequence[str]) -> None:
    if len(names) < 2:
        raise SamewiseError(
            "Screening needs two sources: the list and the do-not-contact file. Add the other."
        )
    for name in against:
        if name not in names:
            raise SamewiseError(
                f'There is no source "{name}" to screen against. They are: {", ".join(names)}.'
            )
    if set(against) == set(names):
        raise SamewiseError(
            "Every source is given as a do-not-contact list, so none is left to screen."
        )


def _is_nearly_all_flagged(source: Source, flags: Sequence[Flag]) -> bool:
    """Return whether nearly everyone in a source has died, gone away or opted out of contact."""
    is_flagged = np.zeros(len(source), bool)
    for flag in flags:
        if flag.source != source.name or flag.column not in source.table.column_names:
            continue
        column = FlagColumn(source, [flag])
        wanted = FlagBits.DECEASED | FlagBits.GONE_AWAY
        # An ordinary list may well have nobody's consent for one channel.
        if column.header.polarity is not Polarity.POSITIVE:
            wanted |= FlagBits.ANY_CONTACT
        is_flagged |= has_any(column.bits, wanted)
    return bool(is_flagged.any() and is_flagged.mean() >= _LEAST_SHARE_FLAGGED)
