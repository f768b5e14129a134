"""Choosing what to find in some records, when the user names no settings."""

from __future__ import annotations

from collections.abc import Iterator

from samewise.core.errors import SamewiseError
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.io.detect.tags import RecordKind, record_kind
from samewise.library.presets import suitable_kinds
from samewise.library.targets import PERSON_NAME_TAGS, Target, possible_targets

NOTHING_TO_MATCH = "Tag a name, a company, an address, an email or a phone."


def targets_of(records: Records) -> list[Target]:
    """Return the targets that the records' tags are enough to find."""
    return possible_targets(_tagged_columns(records))


def likeliest_target(records: Records) -> Target | None:
    """Return what the records seem to list, or None if their tags are not enough for anything."""
    named_sources = [source for source in records.sources if _kinds_of_name(source)]
    if named_sources:
        # A row with one kind of name is matched as what it is, whichever target is chosen. So the
        # choice belongs to the largest source that has both kinds, if any has.
        deciding = max(named_sources, key=lambda source: (_kinds_of_name(source), len(source)))
        if record_kind(deciding) is RecordKind.ORGANISATIONS:
            return Target.ORGANISATIONS
        return Target.PEOPLE

    possible = targets_of(records)
    if Target.ADDRESSES in possible:
        return Target.ADDRESSES
    return next(iter(possible), None)


def choose_target(records: Records, asked: str) -> Target:
    """Return the target asked for, or else the likeliest. Refuse one that lacks its columns."""
    if not asked:
        likeliest = likeliest_target(records)
        if likeliest is None:
            raise SamewiseError(f"These columns are not enough to match on. {NOTHING_TO_MATCH}")
        return likeliest

    target = Target(asked)
    if target not in targets_of(records):
        raise SamewiseError(f"To find {target.value}, tag {target.columns_needed}.")
    return target


def preset_kind(target: Target, records: Records) -> str:
    """Return the kind of preset that best finds a target by rules, given the records' tags."""
    suitable = suitable_kinds(_tagged_columns(records))
    for kind in target.preset_kinds:
        if kind in suitable:
            return kind
    return target.preset_kinds[0]


def _tagged_columns(records: Records) -> Iterator[TaggedColumn]:
    for source in records.sources:
        yield from source.tags


def _kinds_of_name(source: Source) -> int:
    """Count how many of a person's name and a company's name the source has."""
    tags = {tagged.tag for tagged in source.tags}
    return sum([bool(tags & PERSON_NAME_TAGS), Tag.COMPANY in tags])
