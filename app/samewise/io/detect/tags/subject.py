"""Decides whom the rows are about, and leaves out what is someone else's.

A row may also name a parent, a pet, a treasurer or the user who looks after it.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from samewise.core.headers import Meaning, Part, header_words
from samewise.core.tags import ADDRESS_TAGS, DATE_TAGS, NAME_TAGS, Tag
from samewise.io.detect.tags import shapes
from samewise.io.detect.tags.by_values import is_nameless
from samewise.io.detect.tags.draft import Draft
from samewise.io.detect.tags.nearby_details import median_age
from samewise.io.detect.tags.parties import is_secondary, named_party, party_list
from samewise.io.detect.tags.shapes import has_share

_OF_STAFF = "It names someone who looks after the record."
_OF_ANIMAL = "It is about an animal."
_OF_ANOTHER = "It is someone else's."
_TOO_FEW = "A few values repeat through many different rows."
# A name that has under this share of the different values of another is not the row's own.
_FEW_VALUES = 0.4
_FEWEST_ROWS_TO_COUNT = 6
_ADULT_AGE = 18
_PERSONAL_TAGS = DATE_TAGS | {Tag.SEX}
_CHILDREN = frozenset(["child", "son", "daughter", "baby", "enfant", "hijo", "pupil", "student"])


@dataclass(frozen=True)
class _Party:
    """Someone whom each row names, with the columns of their name."""

    owner: tuple[str, ...]
    columns: list[str]
    names: list[str]
    """The names in the sample, without blanks."""

    @property
    def count(self) -> int:
        """The number of different names."""
        return len(set(self.names))

    def is_one_of(self, key: str) -> bool:
        """Return whether the headers call the party by a word of one of the lists of parties."""
        return not party_list(key).isdisjoint(self.owner)


def choose_subject(draft: Draft) -> tuple[str, ...]:
    """Leave out the names and details of others. Return the owner of the rows' own name."""
    if _has_animals(draft):
        _leave_out_animals(draft)
    _tell_whole_names_apart(draft)
    _choose_companies(draft)
    _find_officers(draft)

    for party in _parties(draft):
        reason = _why_not_matched(draft, party)
        if reason:
            _leave_out_party(draft, party, reason)

    parties = _parties(draft)
    if not parties:
        return ()
    subject = _likeliest_subject(draft, parties)
    _leave_out_childrens_details(draft, subject, parties)
    return subject.owner


def _parties(draft: Draft) -> list[_Party]:
    """Return everyone whom the rows name, in the order of the columns."""
    meanings = draft.meanings
    columns_of_party: dict[tuple[tuple[str, ...], str], list[str]] = {}
    for column in draft.with_tags(NAME_TAGS - {Tag.TITLE}):
        key = (meanings[column].owner, named_party(column))
        columns_of_party.setdefault(key, []).append(column)
    return [
        _Party(owner, columns, list(filter(None, draft.sample.joined(columns))))
        for (owner, _), columns in columns_of_party.items()
    ]


def _tell_whole_names_apart(draft: Draft) -> None:
    """Give an owner to each whole name that would otherwise be run together with another name.

    "Client Name" and "Patient Name" have no owner, as either may be a row's only name.
    """
    for column in reversed(draft.with_tags([Tag.NAME])):
        meanings = draft.meanings
        meaning = meanings[column]
        if meaning.owner or meaning.number or named_party(column):
            continue
        others = [name for name in draft.with_tags(NAME_TAGS - {Tag.TITLE}) if name != column]
        # Names that never share a row, as when files were stacked, are the same party's.
        least_shared = 0.5 * len(draft.sample.values[column])
        has_rival = any(
            not meanings[name].owner and len(draft.sample.pairs(column, name)) > least_shared
            for name in others
        )
        if has_rival or (draft.headers[column] is None and draft.with_parts(Part.COMPANY)):
            words = [word for word in header_words(column) if word != "name"]
            draft.assign(column, replace(meaning, owner=tuple(words or ["other"])))


def _choose_companies(draft: Draft) -> None:
    """Leave out a company that many rows share, such as an agent, beside one that varies."""
    sample = draft.sample
    columns = draft.with_parts(Part.COMPANY)
    most = max((len(set(sample.values[column])) for column in columns), default=0)
    people = max((party.count for party in _parties(draft)), default=0)
    for column in columns:
        values = sample.values[column]
        # A few employers belong to their people, but a few vendors belong to the orders.
        is_trader = not party_list("traders").isdisjoint(header_words(column))
        most_elsewhere = max(most, people) if is_trader else most
        if _are_few(len(set(values)), len(values), most_elsewhere):
            draft.leave_out(column, _TOO_FEW)

    # Of those that only their values show to be companies, the row's own is the most varied.
    columns = draft.with_parts(Part.COMPANY)
    unexplained = [column for column in columns if not _is_called_a_company(draft, column)]
    for column in unexplained:
        is_varied = len(set(sample.values[column])) >= 0.8 * most
        earlier = [name for name in columns[: columns.index(column)] if draft.tag_of(name)]
        if earlier or not is_varied:
            draft.leave_out(column, "It seems to name another organisation.")


def _is_called_a_company(draft: Draft, column: str) -> bool:
    header = draft.headers[column]
    if header is None:
        return False
    is_own_name = header.tag is Tag.NAME and (not header.owner or is_secondary(header.owner))
    return is_own_name or header.tag is Tag.COMPANY


def _are_few(distinct: int, filled: int, distinct_elsewhere: int) -> bool:
    """Return whether a column has far fewer different values than rows, and than another has."""
    if filled < _FEWEST_ROWS_TO_COUNT:
        return False
    return distinct < _FEW_VALUES * min(filled, distinct_elsewhere)


def _find_officers(draft: Draft) -> None:
    """Make a treasurer or the like a detail of the organisation, unless the rows are about them."""
    if not draft.with_parts(Part.COMPANY) or draft.with_tags(_PERSONAL_TAGS):
        return
    for party in _parties(draft):
        if not party.is_one_of("officers"):
            continue
        _leave_out_party(draft, party, _OF_ANOTHER)
        # Of a name in parts, the surname says most. It usually comes last.
        column = party.columns[-1]
        if has_share(shapes.is_wordy, draft.sample.values[column], 0.5):
            del draft.left_out[column]
            draft.assign(column, Meaning(Part.OFFICER, kind=column))


def _has_animals(draft: Draft) -> bool:
    signs = party_list("signs_of_animals")
    for column in draft.sample.columns:
        words = header_words(column)
        if signs.intersection(words) or (
            words[1:] == ["name"] and words[0] in party_list("animals")
        ):
            return True
    return False


def _leave_out_animals(draft: Draft) -> None:
    """In a vet's file, leave out the patient's name, and a birth or sex that is not the owner's."""
    names = draft.with_tags(NAME_TAGS - {Tag.TITLE})
    animals = [column for column in names if _may_name_an_animal(draft, column)]
    if len(animals) < len(names):
        for column in animals:
            draft.leave_out(column, _OF_ANIMAL)

    for column in draft.with_tags(_PERSONAL_TAGS) + draft.with_parts(Part.AGE):
        age = median_age(draft.sample.values[column])
        is_owners = {"owner", "client", "customer"}.intersection(header_words(column))
        if not is_owners and (age is None or age < _ADULT_AGE):
            draft.leave_out(column, _OF_ANIMAL)


def _may_name_an_animal(draft: Draft, column: str) -> bool:
    words = set(header_words(column))
    if words & party_list("animals") or "patient" in words:
        return True
    return words == {"name"} and not has_share(shapes.is_person, draft.sample.values[column], 0.4)


def _why_not_matched(draft: Draft, party: _Party) -> str:
    """Return why a party's name is no name of the row, or "" if it may be one."""
    is_named_by_header = any(draft.headers[column] for column in party.columns)
    if not party.owner and is_named_by_header and not _has_one_name(party):
        return ""
    others = [other.count for other in _parties(draft) if other != party]
    companies = [len(set(draft.sample.values[name])) for name in draft.with_parts(Part.COMPANY)]
    if party.is_one_of("staff") and (others or companies):
        # An owner is the row's own person in a file of pets or houses, but not beside a company.
        is_plainly_staff = any(not other.owner for other in _parties(draft)) or bool(companies)
        if is_plainly_staff or "owner" not in party.owner:
            return _OF_STAFF
    if party.is_one_of("relatives") or party.is_one_of("roles"):
        return ""
    most_elsewhere = max(others + companies, default=0)
    return _TOO_FEW if _are_few(party.count, len(party.names), most_elsewhere) else ""


def _has_one_name(party: _Party) -> bool:
    return party.count == 1 and len(party.names) >= _FEWEST_ROWS_TO_COUNT


def _leave_out_party(draft: Draft, party: _Party, reason: str) -> None:
    """Leave out a party's name and details. Their address stays if the row has no other."""
    meanings = draft.meanings
    addresses = draft.with_tags(ADDRESS_TAGS)
    has_other_address = any(meanings[column].owner != party.owner for column in addresses)
    for column, meaning in meanings.items():
        is_theirs = bool(party.owner) and meaning.owner == party.owner
        if meaning.tag is Tag.COMPANY or (column in addresses and not has_other_address):
            continue
        if is_theirs or column in party.columns:
            draft.leave_out(column, reason)


def _likeliest_subject(draft: Draft, parties: list[_Party]) -> _Party:
    """Return the party with a plain header, or else the one with a birth date or most variety."""
    plain = [party for party in parties if not party.owner and not named_party(party.columns[0])]
    for party in plain:
        tags = {draft.tag_of(column) for column in party.columns}
        is_named_by_header = any(draft.headers[column] for column in party.columns)
        if len(tags) > 1 or (Tag.NAME in tags and is_named_by_header):
            return party

    born = {draft.meanings[column].owner for column in draft.with_tags(_PERSONAL_TAGS)}
    most = max(party.count for party in parties)

    def signs(party: _Party) -> tuple[bool, ...]:
        is_later = named_party(party.columns[0])[-1:].isdigit()
        is_child = not _CHILDREN.isdisjoint(party.owner)
        is_varied = party.count >= 0.7 * most
        is_relative = party.is_one_of("relatives") and not is_child
        is_born = party.owner in born
        may_be_own = is_born or not is_relative
        return (not is_later, may_be_own, is_varied, is_born, not is_relative, is_child)

    subject = max(parties, key=signs)
    rivals = [party for party in parties if party != subject and signs(party) == signs(subject)]
    is_one_of_several = len(parties) > 1 and any(map(is_nameless, subject.columns))
    if rivals or is_one_of_several:
        for column in subject.columns:
            draft.doubts[column] = "Another column also holds names, and may be the row's own."
    return subject


def _leave_out_childrens_details(draft: Draft, subject: _Party, parties: list[_Party]) -> None:
    """Leave out a plain date of birth that is a child's, where the rows are about the parents."""
    children = [party for party in parties if not _CHILDREN.isdisjoint(party.owner)]
    if not children or subject in children:
        return
    for column in draft.with_tags(DATE_TAGS):
        age = median_age(draft.sample.values[column])
        if not draft.meanings[column].owner and age is not None and age < _ADULT_AGE:
            draft.leave_out(column, "Its dates are too recent for a parent's birth.")
