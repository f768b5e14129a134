"""The members of each group vote on a value, and the best-written form of the winner is taken.

Every group votes at once: each step narrows a mask of the members that are still candidates.
"""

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

# Values whose digits or letters are gone for good.
_LOST = (
    r"^\d(?:[.,]\d+)?E\+\d+$"  # 4.477E+11
    r"|^#(?:REF!|VALUE!|NAME\?|DIV/0!|#+)$"  # a spreadsheet's error
    r"|\x{fffd}|ï¿½"  # the replacement character, and its mojibake
    r"|^[\pL '-]*\pL\?+\pL[\pL '-]*$"  # Ren?e
)
_LOST_IN_A_NAME = r"\?|\x{fffd}|ï¿½"
_WHOLE_NUMBER = r"^0*(\d+)(?:\.0)?$"
_SPREADSHEET_NUMBER = r"^\d+\.0$"
_PHONE_WITH_PREFIX = r"^\(?[0+]"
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
    poll_ranking, places = _disputes(ranking, voters, written)
    if not len(places):
        return winners

    # The first round chooses a value, however it is written.
    poll = _Poll(members, unit, poll_ranking, places)
    candidates = _vote(poll)
    leaders = places[poll.ranking.first(candidates)]
    winners[ranking.group_of[leaders]] = leaders

    # Where the winning value is written in several ways, a runoff chooses among them.
    runoff_ranking, tied = _disputes(poll.ranking, candidates, written[places])
    if len(tied):
        runoff = _Poll(members, unit, runoff_ranking, places[tied])
        spelling_votes = count_votes(poll.ranking, spellings[0][places])[tied]
        best_written = runoff.ranking.narrowed(runoff.everyone, *_merits(runoff), spelling_votes)
        leaders = runoff.places[runoff.ranking.first(best_written)]
        winners[ranking.group_of[leaders]] = leaders
    return winners


def count_votes(ranking: Ranking, codes: Ints | Hashes) -> Ints:
    """Count, for each member, those in its group that have its code. The blank, 0, gets none."""
    ballots = combine(mix(ranking.group_of.astype(np.uint64)), codes.astype(np.uint64))
    _, ballot_of, counts = np.unique(ballots, return_inverse=True, return_counts=True)
    return np.where(codes != 0, counts[ballot_of], 0)


def value_codes(members: Members, unit: Unit) -> Ints:
    """Return a code for each member's standardised value, or 0 if it is blank or beyond repair."""
    cells = TextColumn.encode(members.cells(unit.fields[0]))
    is_lost = to_bools(pc.match_substring_regex(cells.values, _LOST))[cells.codes]
    return _standardised(TextColumn.encode(members.text(unit)), unit.tag).keep(~is_lost).codes


def _disputes(ranking: Ranking, voters: Bools, written: Hashes) -> tuple[Ranking, Ints]:
    """Return a ranking of the voters, and their places, without the groups where all agree."""
    written_by_first = written[ranking.first(voters)][ranking.group_of]
    disputed = np.zeros(len(ranking.starts), bool)
    disputed[ranking.group_of[voters & (written != written_by_first)]] = True
    return ranking.of_some(voters & disputed[ranking.group_of])


class _Poll:
    """The members that vote on one unit. `places` are theirs among all the members."""

    def __init__(self, members: Members, unit: Unit, ranking: Ranking, places: Ints) -> None:
        self.members = members
        self.unit = unit
        self.ranking = ranking
        self.places = places
        self.everyone = np.ones(len(places), bool)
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

    def votes(self, codes: Ints) -> Ints:
        """Count, for each member, those in its group that have its code."""
        return count_votes(self.ranking, codes)


def _vote(poll: _Poll) -> Bools:
    """Mark the members that have their group's winning value. A lost value wins only if alone."""
    is_lost = poll.matches(_LOST_IN_A_NAME if poll.unit.is_name else _LOST)
    candidates = poll.ranking.narrowed(poll.everyone, ~is_lost)
    if poll.unit.is_name:
        return _vote_on_name(poll, candidates)
    if poll.unit.is_address:
        return _vote_on_address(poll, candidates)

    if poll.unit.tag is Tag.COMPANY:
        values = poll.element(Element.COMPANY, Modifier.STANDARD_SPELLING)
    else:
        values = _standardised(TextColumn.encode(in_reading_order(poll.parts)), poll.unit.tag)
    candidates = poll.ranking.narrowed(candidates, poll.votes(values.codes))
    # Of two values with as many votes, the one nearer to the kept row wins.
    return candidates & poll.ranking.like(poll.ranking.first(candidates), values.codes)


def _vote_on_name(poll: _Poll, candidates: Bools) -> Bools:
    """Choose a name. Initials lose to a full forename, but their rows still vote on the surname."""
    surname = poll.element(Element.SURNAME)
    forename = poll.element(Element.FORENAMES).map(_first_words)
    is_full = (forename.lengths() > 1)[forename.codes]
    votes = poll.votes(surname.codes) + poll.votes(forename.codes)
    return poll.ranking.narrowed(
        candidates, surname.populated, essentials(poll.parts), is_full, votes
    )


def _vote_on_address(poll: _Poll, candidates: Bools) -> Bools:
    """Choose the address that most give, and then the row whose parts most of those agree with."""
    ranking = poll.ranking
    doors = poll.members.doors(poll.unit)[poll.places]
    # Doors are numbered from 0, which as a code would be the blank.
    candidates = ranking.narrowed(candidates, essentials(poll.parts), poll.votes(doors + 1))
    at_door = ranking.like(ranking.first(candidates), doors)

    votes = np.zeros(len(doors), np.int64)
    for element in _ADDRESS_ELEMENTS:
        values = poll.element(element, Modifier.STANDARD_SPELLING).keep(at_door)
        votes += poll.votes(values.codes)
    return ranking.narrowed(candidates & at_door, votes)


def _first_words(texts: pa.StringArray) -> pa.StringArray:
    return pc.replace_substring_regex(texts, " .*", "")


def _standardised(values: TextColumn, tag: Tag | None) -> TextColumn:
    """Return folded values so that two ways of writing one, such as 007 and 7.0, are equal."""

    def standardise(texts: pa.StringArray) -> pa.StringArray:
        texts = pc.replace_substring_regex(texts, _WHOLE_NUMBER, r"\1")
        if tag is Tag.PHONE:
            digits = pc.replace_substring_regex(texts, r"\D", "")
            return pc.utf8_slice_codeunits(digits, -LAST_PHONE_DIGITS)
        if tag is Tag.GENERIC_STRING:
            return pc.replace_substring_regex(texts, "[ -]", "")
        return texts

    return values.map(standardise)


def _merits(poll: _Poll) -> list[Ints | Bools]:
    """Return scores for how well each value is written. A later one only breaks ties."""
    damaged = poll.matches(_SPREADSHEET_NUMBER)
    leading_zeros = np.zeros(len(poll.places), np.int64)
    case_faults = np.zeros(len(poll.places), np.int64)
    accented = np.zeros(len(poll.places), bool)
    for field, cells in poll.cells.items():
        damaged |= _is_damaged(field, cells)
        leading_zeros += _leading_zeros(field, cells)
        case_faults += _case_faults(field, cells)
        accented |= ~to_bools(pc.string_is_ascii(cells))
    tidy = ~poll.matches(_UNTIDY_SPACES)
    merits: list[Ints | Bools] = [~damaged, leading_zeros, -case_faults, accented, tidy]

    unit = poll.unit
    if unit.is_name or unit.is_address or unit.tag is Tag.COMPANY:
        text = in_reading_order(poll.parts)
        # More words bring a title or a middle name. More letters bring Street in place of St.
        merits.append(pc.count_substring(text, " ").to_numpy())
        if not unit.is_name:
            merits.append(pc.binary_length(text).to_numpy())
    return merits


def _is_damaged(field: Field, cells: pa.StringArray) -> Bools:
    """Mark mojibake, and dates that a spreadsheet has turned into a count of days."""
    damaged = to_bools(pc.not_equal(without_mojibake(cells), cells))
    if field.tag is Tag.DATE:
        return damaged | to_bools(pc.ascii_is_decimal(cells))
    return damaged


def _leading_zeros(field: Field, cells: pa.StringArray) -> Ints:
    """Count the zeros that a spreadsheet would have dropped. A phone's plus sign counts as one."""
    if field.tag is Tag.PHONE:
        return to_bools(pc.match_substring_regex(cells, _PHONE_WITH_PREFIX)).astype(np.int64)
    if field.tag in (None, Tag.GENERIC_STRING, Tag.POSTCODE):
        unpadded = pc.ascii_ltrim(cells, "0")
        return pc.binary_length(cells).to_numpy() - pc.binary_length(unpadded).to_numpy()
    return np.zeros(len(cells), np.int64)


def _case_faults(field: Field, cells: pa.StringArray) -> Ints:
    """Score 0 for the letter case that suits the field, and more the less it suits."""
    if field.tag is Tag.POSTCODE:
        return to_bools(pc.not_equal(pc.ascii_upper(cells), cells)).astype(np.int64)
    lower = to_bools(pc.utf8_is_lower(cells))
    if field.tag in (Tag.PROVINCE, Tag.COUNTRY):
        # Capitals suit codes such as NSW and UK.
        return lower.astype(np.int64)
    upper = to_bools(pc.utf8_is_upper(cells))
    if field.tag is Tag.EMAIL:
        return np.select([lower, upper], [0, 2], default=1)
    return np.select([lower, upper], [2, 1], default=0)
