"""Screening a mailing list against its do-not-contact files.

A register of deaths or of moves is about single people. It must not remove a widow because she
shares a surname or a phone with an entry, so it is compared by name and address alone.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import ADDRESS_TAGS, NAME_TAGS, Tag
from samewise.export.do_not_contact import Why, roles_sentence
from samewise.export.mailing.audience import Audience
from samewise.export.screened_lists import screen_sources
from samewise.export.spec import FlagKind
from samewise.matching.engine import Matched
from samewise.screening.addresses import address_settings
from samewise.screening.results import Screened
from samewise.standardise.elements import Elements

_SHARED_TAGS = (Tag.PHONE, Tag.EMAIL)


@dataclass(frozen=True, eq=False)
class Suppression:
    """What the do-not-contact files say of the list's rows, by the kind of flag that each is."""

    found: dict[FlagKind, Screened]
    notes: tuple[str, ...]


def screen_audience(
    whole: Matched,
    audience: Audience,
    do_not_contact: Mapping[str, Why],
    kinds: Mapping[str, FlagKind],
    elements: Elements | None,
    progress: Progress,
) -> Suppression:
    """Screen the list against each kind of do-not-contact file that the result has."""
    sources = [source for source in whole.records.sources if source.name in do_not_contact]
    if not sources:
        return Suppression({}, ())

    by_kind: dict[FlagKind, list[Source]] = {}
    for source in sources:
        by_kind.setdefault(kinds[source.name], []).append(source)

    rows = audience.matched.records
    found: dict[FlagKind, Screened] = {}
    for kind, registers in by_kind.items():
        if kind is FlagKind.OPT_OUT:
            entries = Records(tuple(registers))
            found[kind] = screen_sources(whole, rows, entries, progress, elements)
        else:
            entries = Records(tuple(map(_without_shared_details, registers)))
            by_person = replace(whole, settings=address_settings())
            found[kind] = screen_sources(by_person, rows, entries, progress)

    notes = [roles_sentence(rows, Records(tuple(sources)), do_not_contact)]
    for screened in found.values():
        notes += screened.warnings()
    return Suppression(found, tuple(dict.fromkeys(notes)))


def _without_shared_details(source: Source) -> Source:
    """Return a register without its phones and emails, if it has names and addresses to go by."""
    tags = {tagged.tag for tagged in source.tags}
    if not (tags & NAME_TAGS and tags & ADDRESS_TAGS):
        return source
    return source.tagged(tagged for tagged in source.tags if tagged.tag not in _SHARED_TAGS)
