"""The members of each group vote on a value, and the best-written form of the winner is taken.

Every group votes at once: each step narrows a mask of the members that are still candidates.
"""

from __future__ import annotations

from functools import reduce

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Hashes, Ints, run_lengths, starts_run
from samewise.core.columns import TextColumn
from samewise.core.hashing import combine, hash_texts
from samewise.core.tags import Tag
from samewise.export.lining_up import Field, Unit
from samewise.export.merging.members import Members
from samewise.export.merging.ranking import Ranking
from samewise.matching.completeness import (
    LAST_PHONE_DIGITS,
    Part,
    essentials,
    in_reading_order,
    without_mojibake,
)
from samewise.standardise.texts import byte_set, bytes_of, marks, rows_holding, to_bools
from samewise.standardise.vocabulary import Element, Modifier

# Values whose digits or letters are gone for good.
_LOST = (
    r"^\d(?:[.,]\d+)?E\+\d+$"  # 4.477E+11
    r"|^#(?:REF!|VALUE!|NAME\?|DIV/0!|#+)$"  # a spreadsheet's error
    r"|\x{fffd}|ï¿½"  # the replacement character, and its mojibake
    r"|^[\pL '-]*\pL\?+\pL[\pL '-]*$"  # Ren?e
)
_LOST_IN_A_NAME = r"\?|\x{fffd}|ï¿½"
# Every lost value has one of these characters, or one that is not ASCII.
_SIGNS_OF_LOSS = byte_set("+#?")
_LAST_ASCII = 127

_WHOLE_NUMBER = r"^0*(\d+)(?:\.0)?$"
_SPREADSHEET_NUMBER = r"^\d+\.0$"
_PHONE_WITH_PREFIX = r"^\(?[0+]"
_SPACE_CHARACTERS = " \t\n\f\r"
_SPACES = byte_set(_SPACE_CHARACTERS)
# The cells of these tags vote by their standardised values, so that M and Male are one vote.
_ELEMENT_OF_TAG: dict[Tag | None, Element] = {
    Tag.SEX: Element.SEX,
    Tag.WEBSITE: Element.WEBSITE,
    Tag.IDENTIFIER: Element.IDENTIFIER,
}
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
    written = reduce(combine, (hash_texts(members.cells(field)) for field in unit.fields))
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
        # The last resort is the commonest spelling of the first field.
        spellings = TextColumn.encode(poll.cells(unit.fields[0]))
        spelling_votes = poll.votes(spellings.codes)[tied]
        best_written = runoff.ranking.highest(runoff.everyone, *_merits(runoff), spelling_votes)
        leaders = runoff.places[runoff.ranking.first(best_written)]
        winners[ranking.group_of[leaders]] = leaders
    return winners


def count_votes(ranking: Ranking, codes: Ints) -> Ints:
    """Count, for each member, those in its group that have its code. The blank, 0, gets none."""
    votes = np.zeros(len(codes), np.int64)
    voters = np.flatnonzero(codes)
    # A ballot has the group in its high bits. The voters usually come group by group, so the
    # ballots are almost in order, which is the case that a stable sort (Timsort) is quickest at.
    ballots = ranking.group_of[voters].astype(np.int64) << 32 | codes[voters]
    order = np.argsort(ballots, kind="stable")
    counts = run_lengths(np.flatnonzero(starts_run(ballots[order])), len(order))
    votes[voters[order]] = counts.repeat(counts)
    return votes


def value_codes(members: Members, unit: Unit) -> Ints:
    """Return a code for each member's standardised value, or 0 if it is blank or beyond repair."""
    is_lost = _is_lost(members.cells(unit.fields[0]), unit)
    return standardised_values(TextColumn.encode(members.text(unit)), unit.tag).keep(~is_lost).codes


def _disputes(ranking: Ranking, voters: Bools, written: Hashes) -> tuple[Ranking, Ints]:
    """Return a ranking of the voters, and their places, without the groups where all agree."""
    written_by_first = written[ranking.first(voters)][ranking.group_of]
    disputed = np.zeros(len(ranking.starts), bool)
    disputed[ranking.group_of[voters & (written != written_by_first)]] = True
    return ranking.subset(voters & disputed[ranking.group_of])


class _Poll:
    """The members that vote on one unit. `places` are theirs among all the members."""

    def __init__(self, members: Members, unit: Unit, ranking: Ranking, places: Ints) -> None:
        self.members = members
        self.unit = unit
        self.ranking = ranking
        self.places = places
        self.everyone = np.ones(len(places), bool)

    def cells(self, field: Field) -> pa.StringArray:
        """Return a field as the voters wrote it."""
        return self.members.cells(field).take(self.places)

    def parts(self) -> list[Part]:
        """Return each field's tag with its folded values, blank in place of placeholders."""
        return [(tag, texts.take(self.places)) for tag, texts in self.members.parts(self.unit)]

    def element(self, element: Element, modifier: Modifier = Modifier.DEFAULT) -> TextColumn:
        """Return a standardised part of the unit."""
        column = self.members.elements.column(element, modifier, self.unit.fields[0].group)
        return TextColumn(column.codes[self.places], column.values)

    def votes(self, codes: Ints) -> Ints:
        """Count, for each member, those in its group that have its code."""
        return count_votes(self.ranking, codes)


def _vote(poll: _Poll) -> Bools:
    """Mark the members that have their group's winning value. A lost value wins only if alone."""
    is_lost = np.zeros(len(poll.places), bool)
    for field in poll.unit.fields:
        is_lost |= _is_lost(poll.members.cells(field), poll.unit)[poll.places]
    candidates = poll.ranking.highest(poll.everyone, ~is_lost)
    if poll.unit.is_name:
        return _vote_on_name(poll, candidates)
    if poll.unit.is_address:
        return _vote_on_address(poll, candidates)

    if poll.unit.tag is Tag.COMPANY:
        values = poll.element(Element.COMPANY, Modifier.STANDARD_SPELLING)
    elif poll.unit.tag in _ELEMENT_OF_TAG:
        values = poll.element(_ELEMENT_OF_TAG[poll.unit.tag], Modifier.STANDARD_SPELLING)
        # An unknown sex, say, loses to a known one however often it is given.
        candidates = poll.ranking.highest(candidates, values.populated)
    else:
        values = standardised_values(
            TextColumn.encode(in_reading_order(poll.parts())), poll.unit.tag
        )
    candidates = poll.ranking.highest(candidates, poll.votes(values.codes))
    # Of two values with as many votes, the one nearer to the kept row wins.
    return candidates & poll.ranking.same_as(poll.ranking.first(candidates), values.codes)


def _vote_on_name(poll: _Poll, candidates: Bools) -> Bools:
    """Choose a name. Initials lose to a full forename, but their rows still vote on the surname."""
    surname = poll.element(Element.SURNAME)
    forename = poll.element(Element.FORENAMES).map(first_words)
    is_full = (forename.lengths() > 1)[forename.codes]
    votes = poll.votes(surname.codes) + poll.votes(forename.codes)
    return poll.ranking.highest(
        candidates, surname.populated, essentials(poll.parts()), is_full, votes
    )


def _vote_on_address(poll: _Poll, candidates: Bools) -> Bools:
    """Choose the address that most give, and then the row whose parts most of those agree with."""
    ranking = poll.ranking
    addresses = poll.members.addresses(poll.unit)[poll.places]
    # Doors are numbered from 0, which as a code would be the blank.
    candidates = ranking.highest(candidates, essentials(poll.parts()), poll.votes(addresses + 1))
    at_address = ranking.same_as(ranking.first(candidates), addresses)

    votes = np.zeros(len(addresses), np.int64)
    for element in _ADDRESS_ELEMENTS:
        values = poll.element(element, Modifier.STANDARD_SPELLING).keep(at_address)
        votes += poll.votes(values.codes)
    return ranking.highest(candidates & at_address, votes)


def first_words(texts: pa.StringArray) -> pa.StringArray:
    """Return the first word of each text."""
    return pc.replace_substring_regex(texts, " .*", "")


def standardised_values(values: TextColumn, tag: Tag | None) -> TextColumn:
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
    damaged = np.zeros(len(poll.places), bool)
    leading_zeros = np.zeros(len(poll.places), np.int64)
    case_faults = np.zeros(len(poll.places), np.int64)
    accented = np.zeros(len(poll.places), bool)
    untidy = np.zeros(len(poll.places), bool)
    for field in poll.unit.fields:
        cells = poll.cells(field)
        damaged |= _is_damaged(field, cells)
        leading_zeros += _leading_zeros(field, cells)
        case_faults += _case_faults(field, cells)
        accented |= ~to_bools(pc.string_is_ascii(cells))
        untidy |= _has_untidy_spaces(cells)
    merits: list[Ints | Bools] = [~damaged, leading_zeros, -case_faults, accented, ~untidy]

    unit = poll.unit
    if unit.is_name or unit.is_address or unit.tag is Tag.COMPANY:
        text = in_reading_order(poll.parts())
        # More words bring a title or a middle name. More letters bring Street in place of St.
        merits.append(pc.count_substring(text, " ").to_numpy())
        if not unit.is_name:
            merits.append(pc.binary_length(text).to_numpy())
    return merits


def _is_lost(cells: pa.StringArray, unit: Unit) -> Bools:
    """Mark the cells in which digits or letters are gone for good."""
    offsets, data = bytes_of(cells)
    suspects = rows_holding(offsets, marks(data, _SIGNS_OF_LOSS) | (data > _LAST_ASCII))
    return _matches(cells, _LOST_IN_A_NAME if unit.is_name else _LOST, suspects)


def _is_damaged(field: Field, cells: pa.StringArray) -> Bools:
    """Mark mojibake, and what a spreadsheet has turned into a number, such as a count of days."""
    damaged = _matches(cells, _SPREADSHEET_NUMBER, to_bools(pc.ends_with(cells, ".0")))
    damaged |= to_bools(pc.not_equal(without_mojibake(cells), cells))
    if field.tag is Tag.DATE:
        damaged |= to_bools(pc.ascii_is_decimal(cells))
    return damaged


def _has_untidy_spaces(cells: pa.StringArray) -> Bools:
    """Mark the cells that have a space at either end, or two together."""
    offsets, data = bytes_of(cells)
    is_space = marks(data, _SPACES)
    # The cells' bytes run on from one to the next. A pair of spaces that spans two cells marks
    # the first of them, rightly, since that ends with a space.
    doubled = rows_holding(offsets, is_space[:-1] & is_space[1:])
    padded = to_bools(pc.not_equal(pc.ascii_trim(cells, _SPACE_CHARACTERS), cells))
    return doubled | padded


def _matches(cells: pa.StringArray, pattern: str, suspects: Bools) -> Bools:
    """Mark the cells that match. A regular expression is slow, so only the suspects are tried."""
    found = np.zeros(len(cells), bool)
    found[suspects] = to_bools(pc.match_substring_regex(cells.filter(suspects), pattern))
    return found


def _leading_zeros(field: Field, cells: pa.StringArray) -> Ints:
    """Count the zeros that a spreadsheet would have dropped. A phone's plus sign counts as one."""
    if field.tag is Tag.PHONE:
        return to_bools(pc.match_substring_regex(cells, _PHONE_WITH_PREFIX)).astype(np.int64)
    if field.tag in (None, Tag.GENERIC_STRING, Tag.IDENTIFIER, Tag.POSTCODE):
        unpadded = pc.ascii_ltrim(cells, "0")
        return pc.binary_length(cells).to_numpy() - pc.binary_length(unpadded).to_numpy()
    return np.zeros(len(cells), np.int64)


def _case_faults(field: Field, cells: pa.StringArray) -> Ints:
    """Score 0 for the letter case that suits the field, and more the less it suits."""
    if field.tag in (Tag.POSTCODE, Tag.IDENTIFIER):
        return to_bools(pc.not_equal(pc.ascii_upper(cells), cells)).astype(np.int64)
    lower = to_bools(pc.utf8_is_lower(cells))
    if field.tag in (Tag.PROVINCE, Tag.COUNTRY):
        # Capitals suit codes such as NSW and UK.
        return lower.astype(np.int64)
    upper = to_bools(pc.utf8_is_upper(cells))
    if field.tag in (Tag.EMAIL, Tag.WEBSITE):
        return np.select([lower, upper], [0, 2], default=1)
    return np.select([lower, upper], [2, 1], default=0)
