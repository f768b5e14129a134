"""The members of each group vote on a value, and the best-written form of the winner is taken."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools, Ints
from samewise.columns import TextColumn
from samewise.matching.completeness import LAST_PHONE_DIGITS, essentials, filled, without_mojibake
from samewise.standardise.texts import to_bools
from samewise.standardise.vocabulary import Element, Modifier
from samewise.tags import Tag
from samewise.workspace.lining_up import Field, Unit
from samewise.workspace.members import Members, Ranking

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
    writing = _Writing(members, unit)
    candidates = ranking.narrowed(voters, ~writing.lost)
    if unit.is_name:
        candidates = _vote_on_name(members, ranking, unit, voters, candidates)
    elif unit.is_address:
        candidates = _vote_on_address(members, ranking, unit, voters, candidates)
    else:
        values = _standardised(members, unit)
        candidates = ranking.narrowed(candidates, _votes(ranking, values, voters))
        candidates &= ranking.like(ranking.first(candidates), values)

    candidates = ranking.narrowed(candidates, *writing.merits())
    if unit.is_name or unit.is_address or unit.fields[0].tag is Tag.COMPANY:
        text = members.text(unit)
        # More words bring a title or a middle name. More letters bring Street in place of St.
        candidates = ranking.narrowed(candidates, pc.count_substring(text, " ").to_numpy())
        if not unit.is_name:
            candidates = ranking.narrowed(candidates, pc.binary_length(text).to_numpy())
    as_written = TextColumn.encode(members.cells(unit.fields[0])).codes
    return ranking.first(ranking.narrowed(candidates, _votes(ranking, as_written, voters)))


def _vote_on_name(members: Members, ranking: Ranking, unit: Unit, voters: Bools, candidates: Bools) -> Bools:
    """Initials do not compete with a full forename, but their rows still vote on the surname."""
    group = unit.fields[0].group
    surname = members.elements.column(Element.SURNAME, group=group)
    forenames = members.elements.column(Element.FORENAMES, group=group)
    forename = forenames.map(lambda values: pc.replace_substring_regex(values, " .*", ""))
    is_full = (forename.lengths() > 1)[forename.codes]
    votes = _votes(ranking, surname.codes, voters) + _votes(ranking, forename.codes, voters)
    return ranking.narrowed(candidates, surname.populated, essentials(members.parts(unit)), is_full, votes)


def _vote_on_address(members: Members, ranking: Ranking, unit: Unit, voters: Bools, candidates: Bools) -> Bools:
    """Choose the address that most give, and then the row whose parts most of those agree with."""
    doors = members.doors(unit)
    candidates = ranking.narrowed(candidates, essentials(members.parts(unit)), _votes(ranking, doors + 1, voters))
    at_door = ranking.like(ranking.first(candidates), doors)

    votes = np.zeros(len(voters), np.int64)
    for element in _ADDRESS_ELEMENTS:
        part = members.elements.column(element, Modifier.STANDARD_SPELLING, unit.fields[0].group)
        votes += _votes(ranking, part.codes, voters & at_door)
    return ranking.narrowed(candidates & at_door, votes)


def _standardised(members: Members, unit: Unit) -> Ints:
    """Return a code for each member that is equal for two ways of writing one value."""
    field = unit.fields[0]
    if field.tag is Tag.COMPANY:
        return members.elements.column(Element.COMPANY, Modifier.STANDARD_SPELLING, field.group).codes

    def plain(texts: pa.StringArray) -> pa.StringArray:
        texts = pc.replace_substring_regex(texts, _WHOLE_NUMBER, r"\1")
        if field.tag is Tag.PHONE:
            return pc.utf8_slice_codeunits(pc.replace_substring_regex(texts, r"\D", ""), -LAST_PHONE_DIGITS)
        if field.tag is Tag.GENERIC_STRING:
            return pc.replace_substring_regex(texts, "[ -]", "")
        return texts

    return TextColumn.encode(members.text(unit)).map(plain).codes


def _votes(ranking: Ranking, codes: Ints, voters: Bools) -> Ints:
    """Count, for each voter, the voters in its group that have its code. The blank, 0, gets none."""
    places = np.flatnonzero(voters & (codes != 0))
    ballots = ranking.group_of[places].astype(np.int64) << 32 | codes[places]
    _, inverse, counts = np.unique(ballots, return_inverse=True, return_counts=True)
    votes = np.zeros(len(codes), np.int64)
    votes[places] = counts[inverse]
    return votes


class _Writing:
    """How well each member's value for a unit is written."""

    def __init__(self, members: Members, unit: Unit) -> None:
        self._columns = {field: members.cells(field) for field in unit.fields}
        self._size = len(members.rows)
        self.lost = self._any_matches(_LOST_IN_A_NAME if unit.is_name else _LOST)

    def merits(self) -> list[Ints | Bools]:
        """Return scores, the weightiest first: undamaged, then letter case, accents and tidiness."""
        damaged = self._any_matches(_SPREADSHEET_NUMBER)
        zeros, faults_of_case = np.zeros((2, self._size), np.int64)
        accented = np.zeros(self._size, bool)
        for field, cells in self._columns.items():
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
        return [~damaged, zeros, -faults_of_case, accented, ~self._any_matches(_UNTIDY_SPACES)]

    def _any_matches(self, pattern: str) -> Bools:
        return np.any([to_bools(pc.match_substring_regex(cells, pattern)) for cells in self._columns.values()], axis=0)


def _faults_of_case(field: Field, cells: pa.StringArray) -> Ints:
    """Score 0 for the letter case that suits the field, and more the less it suits."""
    upper = to_bools(pc.utf8_is_upper(cells))
    lower = to_bools(pc.utf8_is_lower(cells))
    if field.tag is Tag.EMAIL:
        return np.select([lower, upper], [0, 2], 1)
    if field.tag is Tag.POSTCODE:
        return (filled(cells) & to_bools(pc.not_equal(pc.ascii_upper(cells), cells))).astype(np.int64)
    if field.tag in (Tag.PROVINCE, Tag.COUNTRY):
        return lower.astype(np.int64)
    return np.select([lower, upper], [2, 1], 0)
