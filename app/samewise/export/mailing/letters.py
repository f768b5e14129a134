"""One row for each letter, and the people whom each letter names."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import date

import numpy as np
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints, starts_run
from samewise.export.flags.passing import Flags
from samewise.export.mailing.audience import Audience
from samewise.export.mailing.persons import Lookalikes, Persons
from samewise.export.mailing.removal import NOBODY, Removal, Step
from samewise.export.mailing.repeats import Repeats
from samewise.export.merging.members import Members
from samewise.export.merging.merge import Merge
from samewise.export.spec import Rule
from samewise.standardise.texts import to_bools
from samewise.standardise.vocabulary import Element

_ADULT_AGE = 18


@dataclass(frozen=True, eq=False)
class Letters:
    """The rows that are `kept`, and for every row the step that removed it and the cause.

    The cause of a duplicate is the row that is kept for it. `named` lists the persons to whom the
    letters are addressed, and `letter_of` gives the kept row of each. Both ascend by that row.
    """

    kept: Ints
    steps: Ints
    causes: Ints
    named: Ints
    letter_of: Ints
    partly_removed: Ints
    """The kept rows that name a couple of whom one is removed, or has another letter."""


def choose_letters(
    audience: Audience, persons: Persons, removal: Removal, merge: Merge, keep: Rule, flags: Flags
) -> Letters:
    """Keep the best row of each group among those that may be written to."""
    size = len(audience)
    steps = removal.steps[:size].copy()
    causes = removal.causes[:size].copy()

    # A couple's row stays while either of them may be written to.
    is_partly_removed = np.zeros(size, bool)
    partner_stays = removal.steps[size:] == Step.KEPT
    is_partly_removed[persons.couples] = partner_stays != (steps[persons.couples] == Step.KEPT)
    steps[persons.couples[partner_stays]] = Step.KEPT

    stays = steps == Step.KEPT
    rivals = np.bincount(merge.labels[stays], minlength=size)[merge.labels] > 1
    rows = np.flatnonzero(stays & rivals)
    survivors = np.arange(size)
    at_same_address = stays.copy()
    if len(rows):
        members = Members(
            audience.layout, audience.matched, rows, merge.labels[rows], audience.elements
        )
        ranking = members.ranking(keep, flags)
        everyone = np.ones(len(rows), bool)
        best = ranking.first(ranking.highest(everyone, ~is_partly_removed[rows]))
        survivors[rows] = rows[best[ranking.group_of]]
        if not (audience.is_of_people or audience.is_of_firms):
            addresses = members.addresses(audience.layout.main_address)
            at_same_address[rows] = ranking.same_as(best, addresses)

    is_duplicate = survivors != np.arange(size)
    steps[is_duplicate] = Step.DUPLICATE
    causes[is_duplicate] = survivors[is_duplicate]
    is_kept = steps == Step.KEPT
    causes[is_kept] = NOBODY

    # A letter to a person or a firm names only those of its own row.
    may_name = is_kept if audience.is_of_people or audience.is_of_firms else at_same_address
    candidates = np.flatnonzero(may_name[persons.rows] & (removal.steps == Step.KEPT))
    named = _distinct_adults(audience, persons, candidates, survivors)
    named = named[np.lexsort((persons.rows[named], survivors[persons.rows[named]]))]
    letters = Letters(
        kept=np.flatnonzero(is_kept),
        steps=steps,
        causes=causes,
        named=named,
        letter_of=survivors[persons.rows[named]],
        partly_removed=np.flatnonzero(is_kept & is_partly_removed),
    )
    _mark_duplicates_without_addresses(letters, merge.labels)
    repeats = Repeats(audience, persons, letters.named, letters.letter_of)
    return _without_repeats(letters, repeats.better_letters(keep, flags))


def _mark_duplicates_without_addresses(letters: Letters, groups: Ints) -> None:
    """Count a row with no address as a duplicate if its group gets a letter."""
    letter_of_group = np.full(len(groups), NOBODY)
    letter_of_group[groups[letters.kept]] = letters.kept
    is_served = (letters.steps == Step.NO_ADDRESS) & (letter_of_group[groups] != NOBODY)
    letters.steps[is_served] = Step.DUPLICATE
    letters.causes[is_served] = letter_of_group[groups[is_served]]


def _without_repeats(letters: Letters, better: Ints) -> Letters:
    """Take out the names that have a `better` letter, and the letters that then name nobody."""
    is_repeat = better != NOBODY
    # A letter that stands in for another must itself be sent.
    is_needed = np.isin(letters.letter_of, letters.letter_of[~is_repeat])
    is_repeat &= np.isin(better, letters.letter_of[is_needed])
    if not is_repeat.any():
        return letters

    letter_of = letters.letter_of[~is_repeat]
    replacements = np.arange(len(letters.steps))
    is_dropped = ~np.isin(letters.letter_of, letter_of)
    replacements[letters.letter_of[is_dropped]] = better[is_dropped]

    steps = letters.steps.copy()
    causes = letters.causes.copy()
    is_duplicate = steps == Step.DUPLICATE
    causes[is_duplicate] = replacements[causes[is_duplicate]]
    steps[letters.letter_of[is_dropped]] = Step.DUPLICATE
    causes[letters.letter_of[is_dropped]] = better[is_dropped]

    kept = np.flatnonzero(steps == Step.KEPT)
    shortened = np.union1d(letters.partly_removed, letters.letter_of[is_repeat])
    named = letters.named[~is_repeat]
    return Letters(kept, steps, causes, named, letter_of, np.intersect1d(shortened, kept))


def _distinct_adults(
    audience: Audience, persons: Persons, candidates: Ints, survivors: Ints
) -> Ints:
    """Return the candidates, less children and any who may be another with a fuller name."""
    all_letters = survivors[persons.rows[candidates]]
    is_alone = np.bincount(all_letters)[all_letters] == 1
    chosen = candidates[~is_alone]
    if not len(chosen):
        return candidates
    letters = all_letters[~is_alone]

    is_child = _are_children(persons)[chosen]
    is_other_row = persons.rows[chosen] != letters
    order = np.lexsort((is_other_row, -_fullness(persons)[chosen], is_child, letters))
    ranks = np.empty(len(chosen), np.intp)
    ranks[order] = np.arange(len(chosen))

    is_named = Lookalikes(persons, chosen, letters, audience).lowest(ranks) == ranks
    # A couple's row that stands alone names two people, even as "Dr and Mrs Lee".
    is_named |= ~np.isin(letters, letters[is_other_row])
    is_named &= ~is_child
    # Every letter names someone, if only a child.
    is_named[order[starts_run(letters[order])]] = True
    return np.sort(np.concatenate([candidates[is_alone], chosen[is_named]]))


def _fullness(persons: Persons) -> Ints:
    """Return a score for each name. A whole forename counts most, then a title, then an initial."""
    forenames = persons.column(Element.FORENAMES)
    is_whole = to_bools(pc.match_substring_regex(forenames.values, r"^\S\S"))[forenames.codes]
    has_surname = persons.column(Element.SURNAME).populated
    has_title = persons.column(Element.TITLE).populated
    # Each of these is one bit of the score, from the highest to the lowest.
    bits = np.array([has_surname, is_whole, has_title, forenames.populated])
    return np.packbits(bits, axis=0)[0].astype(np.int64)


def _are_children(persons: Persons) -> Bools:
    titles = persons.column(Element.TITLE)
    is_master = to_bools(pc.match_substring_regex(titles.values, "^(?:MASTER|MSTR)$"))
    return is_master[titles.codes] | (persons.birth_years > date.today().year - _ADULT_AGE)
