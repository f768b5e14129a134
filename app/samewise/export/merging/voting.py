"""The members of each group vote on a value, and the best-written form of the winner is taken."""

from __future__ import annotations

from functools import cached_property, reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Hashes, Ints
from samewise.core.columns import TextColumn
from samewise.core.hashing import combine, hash_texts, mix
from samewise.core.tags import Tag
from samewise.export.lining_up import Field, Unit
from samewise.export.merging.members import Members, Ranking
from samewise.matching.completeness import (
    LAST_PHONE_DIGITS,
    Part,
    essentials,
    filled,
    in_reading_order,
    without_mojibake,
)
from samewise.standardise.texts import to_bools
from samewise.standardise.vocabulary import Element, Modifier

# Digits or letters are gone for good: 4.477E+11, #REF!, Ren?e, or the replacement character.
_LOST = r"^\d(?:[.,]\d+)?E\+\d+$|^#(?:REF!|VALUE!|NAME\?|DIV/0!|#+)$|\x{fffd}|ï¿½|^[\pL '-]*\pL\?+\pL[\pL '-]*$"
_LOST_IN_A_NAME = r"\?|\x{fffd}|ï¿½"
_WHOLE_NUMBER = r"^0*(\d+)(?:\.0)?$"
_SPREADSHEET_NUMBER = r"^\d+\.0$"
_UNTIDY_SPACES = r"^\s|\s$|\s\s"
_ADDRESS_ELEMENTS = (
    Element.POSTCODE,
    Element.MINORSTREET_NUMBER,
    Element.MINORSTREET_DESCRIPTION,
    Element.SUBBUILDING_NUMBER,
    Element.BUILDING_DESCRIPTION,
    Element.LOCALITY,
)


def elect(members: Members, ranking: Ranking, unit: Unit, voters: Bools) -> Ints:
    """Return for each group the member whose value wins among the voters, who all have one."""
    winners = ranking.first(voters)
    spellings = [hash_texts(members.cells(field)) for field in unit.fields]
    written = reduce(combine, spellings)
    poll = _Poll(members, unit, *_disputes(ranking, voters, written))
    if not len(poll.places):
        return winners

    candidates = poll.ranking.narrowed(
        poll.everyone, ~poll.matches(_LOST_IN_A_NAME if unit.is_name else _LOST)
    )
    if unit.is_name:
        candidates = _vote_on_name(poll, candidates)
    elif unit.is_address:
        candidates = _vote_on_address(poll, candidates)
    else:
        values = _standardised(poll)
        candidates = poll.ranking.narrowed(candidates, poll.votes(values))
        candidates &= poll.ranking.like(poll.ranking.first(candidates), values)
    leaders = poll.places[poll.ranking.first(candidates)]
    winners[ranking.group_of[leaders]] = leaders

    runoff_ranking, tied = _disputes(poll.ranking, candidates, written[poll.places])
    if len(tied):
        runoff = _Poll(members, unit, runoff_ranking, poll.places[tied])
        spelling_votes = poll.votes(spellings[0][poll.places])[tied]
        best_written = runoff.ranking.narrowed(runoff.everyone, *_merits(runoff), spelling_votes)
        leaders = runoff.places[runoff.ranking.first(best_written)]
        winners[ranking.group_of[leaders]] = leaders
    return winners


def _disputes(ranking: Ranking, marked: Bools, written: Hashes) -> tuple[Ranking, Ints]:
    """Return a ranking of the marked members, and their places, less groups where they all agree."""
    dissenting = marked & (written != written[ranking.first(marked)][ranking.group_of])
    disputed = np.zeros(len(ranking.starts), bool)
    disputed[ranking.group_of[dissenting]] = True
    return ranking.of_some(marked & disputed[ranking.group_of])


class _Poll:
    """The members that vote on one unit. `places` are theirs among all the members."""

    def __init__(self, members: Members, unit: Unit, ranking: Ranking, places: Ints) -> None:
        self.members = members
        self.unit = unit
        self.ranking = ranking
        self.places = places
        self.everyone = np.ones(len(places), bool)
        self._groups = mix(ranking.group_of.astype(np.uint64))
        self.cells = {field: members.cells(field).take(places) for field in unit.fields}

    @cached_property
    def parts(self) -> list[Part]:
        """Each field's tag with its folded values, blank in place of placeholders."""
        return [(tag, texts.take(self.places)) for tag, texts in self.members.parts(self.unit)]

    def element(self, element: Element, modifier: Modifier = Modifier.DEFAULT) -> TextColumn:
        """Return a standardised part of the unit."""
        column = self.members.elements.column(element, modifier, self.unit.fields[0].group)
        return TextColumn(column.codes[self.places], column.values)

    def matches(self, pattern: str) -> Bools:
        """Mark the members that have a cell in which the pattern is found."""
        found = np.zeros(len(self.places), bool)
        for cells in self.cells.values():
            rows = filled(cells)
            found[rows] |= to_bools(pc.match_substring_regex(cells.filter(rows), pattern))
        return found

    def votes(self, codes: Ints | Hashes) -> Ints:
        """Count, for each member, those in its group that have its code. The blank, 0, gets none."""
        ballots = combine(self._groups, codes.astype(np.uint64))
        _, inverse, counts = np.unique(ballots, return_inverse=True, return_counts=True)
        return np.where(codes != 0, counts[inverse], 0)


def _vote_on_name(poll: _Poll, candidates: Bools) -> Bools:
    """Initials do not compete with a full forename, but their rows still vote on the surname."""
    surname = poll.element(Element.SURNAME)
    forename = poll.element(Element.FORENAMES).map(
        lambda values: pc.replace_substring_regex(values, " .*", "")
    )
    is_full = (forename.lengths() > 1)[forename.codes]
    votes = poll.votes(surname.codes) + poll.votes(forename.codes)
    return poll.ranking.narrowed(
        candidates, surname.populated, essentials(poll.parts), is_full, votes
    )


def _vote_on_address(poll: _Poll, candidates: Bools) -> Bools:
    """Choose the address that most give, and then the row whose parts most of those agree with."""
    ranking = poll.ranking
    doors = poll.members.doors(poll.unit)[poll.places]
    candidates = ranking.narrowed(candidates, essentials(poll.parts), poll.votes(doors + 1))
    at_door = ranking.like(ranking.first(candidates), doors)

    votes = np.zeros(len(doors), np.int64)
    for element in _ADDRESS_ELEMENTS:
        votes += poll.votes(poll.element(element, Modifier.STANDARD_SPELLING).keep(at_door).codes)
    return ranking.narrowed(candidates & at_door, votes)


def _standardised(poll: _Poll) -> Ints:
    """Return a code for each member that is equal for two ways of writing one value."""
    tag = poll.unit.fields[0].tag
    if tag is Tag.COMPANY:
        return poll.element(Element.COMPANY, Modifier.STANDARD_SPELLING).codes

    def plain(texts: pa.StringArray) -> pa.StringArray:
        texts = pc.replace_substring_regex(texts, _WHOLE_NUMBER, r"\1")
        if tag is Tag.PHONE:
            return pc.utf8_slice_codeunits(
                pc.replace_substring_regex(texts, r"\D", ""), -LAST_PHONE_DIGITS
            )
        if tag is Tag.GENERIC_STRING:
            return pc.replace_substring_regex(texts, "[ -]", "")
        return texts

    return TextColumn.encode(in_reading_order(poll.parts)).map(plain).codes


def _merits(poll: _Poll) -> list[Ints | Bools]:
    """Score how well each value is written: undamaged, then case, accents, tidiness and fullness."""
    damaged = poll.matches(_SPREADSHEET_NUMBER)
    zeros, faults_of_case = np.zeros((2, len(poll.places)), np.int64)
    accented = np.zeros(len(poll.places), bool)
    for field, cells in poll.cells.items():
        damaged |= to_bools(pc.not_equal(without_mojibake(cells), cells))
        accented |= ~to_bools(pc.string_is_ascii(cells))
        faults_of_case += _faults_of_case(field, cells)
        if field.tag is Tag.DATE:
            damaged |= to_bools(pc.ascii_is_decimal(cells))
        elif field.tag is Tag.PHONE:
            zeros += to_bools(pc.match_substring_regex(cells, r"^\(?[0+]"))
        elif field.tag in (None, Tag.GENERIC_STRING, Tag.POSTCODE):
            unpadded = pc.ascii_ltrim(cells, "0")
            zeros += pc.binary_length(cells).to_numpy() - pc.binary_length(unpadded).to_numpy()
    merits: list[Ints | Bools] = [
        ~damaged,
        zeros,
        -faults_of_case,
        accented,
        ~poll.matches(_UNTIDY_SPACES),
    ]

    unit = poll.unit
    if unit.is_name or unit.is_address or unit.fields[0].tag is Tag.COMPANY:
        text = in_reading_order(poll.parts)
        # More words bring a title or a middle name. More letters bring Street in place of St.
        merits.append(pc.count_substring(text, " ").to_numpy())
        if not unit.is_name:
            merits.append(pc.binary_length(text).to_numpy())
    return merits


def _faults_of_case(field: Field, cells: pa.StringArray) -> Ints:
    """Score 0 for the letter case that suits the field, and more the less it suits."""
    upper = to_bools(pc.utf8_is_upper(cells))
    lower = to_bools(pc.utf8_is_lower(cells))
    if field.tag is Tag.EMAIL:
        return np.select([lower, upper], [0, 2], 1)
    if field.tag is Tag.POSTCODE:
        return (filled(cells) & to_bools(pc.not_equal(pc.ascii_upper(cells), cells))).astype(
            np.int64
        )
    if field.tag in (Tag.PROVINCE, Tag.COUNTRY):
        return lower.astype(np.int64)
    return np.select([lower, upper], [2, 1], 0)
