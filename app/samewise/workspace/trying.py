"""What settings make of a pair of records, keys and @never included."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from samewise.matching.blocking import Blocks
from samewise.matching.comparing import Pairs
from samewise.matching.frequencies import Frequencies
from samewise.matching.keying import Keyer
from samewise.matching.prepared import Context, Prepared
from samewise.matching.settings import Judge, Settings
from samewise.matching.splitting import Splitter
from samewise.matching.tracing import Step, Tracer
from samewise.progress import Progress
from samewise.rules import syntax
from samewise.rules.keys import Key
from samewise.rules.plan import LEVEL_NAMES, NO_MATCH, AllOf, AnyOf, Check, Node, walk
from samewise.sources.records import Records, Source
from samewise.standardise.countries.registry import DEFAULT_COUNTRY
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Lexicon
from samewise.tags import Tag, TaggedColumn
from samewise.workspace.examples import Example, Slot, TypedPair


class KeyValues(NamedTuple):
    """One key's values for the two records.

    `skipped` says that every block that they share is over its limit, and does not pair them.
    """

    key: Key
    left: list[str]
    right: list[str]
    shared: bool
    skipped: bool = False


@dataclass(frozen=True, eq=False)
class Tried:
    """`level` is what the settings say of the two, whether or not a key brings them together."""

    prepared: Prepared
    rows: tuple[int, int]
    settings: Settings
    judge: Judge
    level: int
    never: bool
    keys: tuple[KeyValues, ...]

    @property
    def proposed_by(self) -> list[str]:
        return [one.key.description for one in self.keys if one.shared and not one.skipped]

    @property
    def outcome(self) -> int:
        """The level at which a run would join them."""
        return self.level if self.proposed_by and not self.never else NO_MATCH

    @property
    def sentence(self) -> str:
        if self.level == NO_MATCH:
            return "They do not match." + ("" if self.proposed_by else " No key brings them together either.")
        matching = f"They match as {LEVEL_NAMES[self.level]}"
        if not self.proposed_by:
            skipped = any(one.skipped for one in self.keys)
            cause = "each block that they share is over its limit" if skipped else "no key brings them together"
            return f"{matching} but would never be compared: {cause}."
        return f"{matching}, but a @never keeps them apart." if self.never else f"{matching}."

    def outcomes(self) -> dict[syntax.Address, bool] | None:
        """Whether each node of the rules holds, under any pairing of groups."""
        if self.settings.written_rules is None:
            return None
        pair = self._pair()
        trace = self.settings.written_rules.binding(self.prepared.elements.supplied).trace
        return {address: any(pair.holds(node)[0] for node in nodes) for address, nodes in trace.items()}

    def obstacles(self) -> list[Step]:
        """The fewest tests that stand between the two and a match: those of the rules, or else of a @never."""
        if self.settings.written_rules is None:
            return []
        tracer = Tracer(self.prepared.comparer, *self.rows)
        if self.level < NO_MATCH:
            tests = tracer.step(self.judge.never).reasons if self.judge.never and self.never else ()
        else:
            tests = min(map(tracer.step, reversed(self.judge.nodes)), key=lambda step: step.distance).obstacles
        return [test for test in tests if test.values]

    def untested_pairings(self) -> list[Check]:
        """Tests that would make the two match, were they put to other groups than the rules put them to."""
        if self.level < NO_MATCH or self.settings.written_rules is None:
            return []
        pair, supplied = self._pair(), self.prepared.elements.supplied
        checks = [node for node in walk(*self.judge.nodes) if isinstance(node, Check)]
        tested = {(one.comparison, one.left_group, one.right_group) for one in checks}
        found = []
        for check in checks:
            for groups in product(supplied.get(check.comparison.element, ()), repeat=2):
                other = Check(check.comparison, *groups)
                if (check.comparison, *groups) not in tested and self._agrees(other) and not pair.holds(check)[0]:
                    found += [other] * int(pair.holds(_swapped(AnyOf(self.judge.nodes), {check: other}))[0])
        return found

    def _agrees(self, check: Check) -> bool:
        step = Tracer(self.prepared.comparer, *self.rows).step(check)
        return step.holds and all(step.values or ())

    def _pair(self) -> Pairs:
        return Pairs(self.prepared.comparer, *np.array([self.rows]).T)


def _swapped(node: Node, swaps: dict[Node, Node]) -> Node:
    """`swaps` gains each node that is met, so that one that is used twice is copied once."""
    if node not in swaps:
        if isinstance(node, AllOf | AnyOf):
            swaps[node] = replace(node, parts=tuple(_swapped(part, swaps) for part in node.parts))
        else:
            swaps[node] = node if isinstance(node, Check) else replace(node, part=_swapped(node.part, swaps))
    return swaps[node]


def blank_context(country: str | None, lexicon: Lexicon) -> Context:
    """Nothing is learned, so an example fares the same whatever data is open."""
    return Context(country or DEFAULT_COUNTRY, lexicon, Learned(), Frequencies())


def try_typed(pairs: Sequence[TypedPair], settings: Settings, context: Context, progress: Progress) -> list[Tried]:
    """A group that the settings name and a pair lacks counts as blank."""
    by_layout = defaultdict(list)
    for place, pair in enumerate(pairs):
        by_layout[pair.slots].append(place)
    tried: dict[int, Tried] = {}
    for slots, places in by_layout.items():
        progress.check()
        rows = [values for place in places for values in (pairs[place].left, pairs[place].right)]
        prepared = Prepared.within(context, typed_records(slots, rows, named_groups(settings)))
        tried |= zip(places, _try_neighbours(prepared, settings), strict=True)
    return [tried[place] for place in range(len(pairs))]


def try_rows(prepared: Prepared, left: int, right: int, settings: Settings) -> Tried:
    """Two of the user's records, among all the others: an oversized block may not pair them."""
    rows = np.array(sorted((left, right)))
    pair = Prepared(prepared.records.take(rows), prepared.elements.take(np.array([left, right])), prepared.context)
    (tried,) = _try_neighbours(pair, settings)
    forms, keyer = prepared.forms(tried.judge), Keyer(prepared.elements)
    if forms.first_copy[left] == forms.first_copy[right]:
        return tried
    splitter = Splitter(prepared.elements, tried.judge.compared, forms.fingerprints)
    keys = list(tried.keys)
    for place, one in enumerate(keys):
        if one.shared:
            blocks = Blocks.sort(*keyer.hashes(one.key, forms.rows))
            if _pairs_up(one.key, blocks, splitter, forms.first_copy[left], forms.first_copy[right]):
                break
            keys[place] = one._replace(skipped=True)
    return replace(tried, keys=tuple(keys))


def _pairs_up(key: Key, blocks: Blocks, splitter: Splitter, left: int, right: int) -> bool:
    """Return whether any of a key's blocks proposes these two first copies as a pair."""
    shared = np.intersect1d(blocks.hashes[blocks.rows == left], blocks.hashes[blocks.rows == right])
    if any(np.count_nonzero(blocks.hashes == block) <= key.max_block_size for block in shared):
        return True
    if not key.split_large_blocks:
        return False
    in_shared = np.isin(blocks.hashes, shared)
    parts = splitter.split(blocks.hashes[in_shared], blocks.rows[in_shared], key.max_block_size)
    return right in parts.partners(parts.members == left)[1]


class Checked(NamedTuple):
    example: Example
    tried: Tried

    @property
    def passed(self) -> bool:
        return self.tried.outcome == self.example.level


def run_examples(
    examples: Sequence[Example], settings: Settings, context: Context, progress: Progress
) -> list[Checked]:
    tried = try_typed([example.pair for example in examples], settings, context, progress)
    return [Checked(*both) for both in zip(examples, tried, strict=True)]


def named_groups(settings: Settings) -> list[str]:
    """Those of rules and keys, or those in which scenarios read columns as they are written."""
    return settings.named_groups()


def typed_records(slots: Sequence[Slot], rows: Sequence[Sequence[str]], groups: Sequence[str] = ()) -> Records:
    """Each of `groups` that no slot has gets a blank column."""
    known = {slot.group.casefold() for slot in slots}
    blanks = [Slot(Tag.GENERIC_STRING, group) for group in groups if group.casefold() not in known]
    tagged = [TaggedColumn(f"{slot.tag} {place}", *slot) for place, slot in enumerate([*slots, *blanks], 1)]
    cells = [[*row, *[""] * len(blanks)] for row in rows]
    return Records((Source.of_rows("typed", [one.column for one in tagged], cells).tagged(tagged),))


def _try_neighbours(prepared: Prepared, settings: Settings) -> list[Tried]:
    """Row 0 against row 1, row 2 against row 3, and so on."""
    judge, rows = settings.judge(prepared.elements.supplied), np.arange(len(prepared.elements))
    pairs = Pairs(prepared.comparer, rows[::2], rows[1::2])
    levels = judge.verdicts(pairs).level.tolist()
    never = pairs.holds(judge.never).tolist() if judge.never else [False] * len(pairs)
    keyer = Keyer(prepared.elements)
    by_key = [_key_values(keyer, key, len(rows)) for key in judge.keys]
    return [
        Tried(prepared, (2 * at, 2 * at + 1), settings, judge, levels[at], never[at], tuple(key[at] for key in by_key))
        for at in range(len(pairs))
    ]


def _key_values(keyer: Keyer, key: Key, size: int) -> list[KeyValues]:
    hashes: list[set[int]] = [set() for _ in range(size)]
    texts: list[dict[str, None]] = [{} for _ in range(size)]
    for row, hash_ in zip(*(column.tolist() for column in keyer.hashes(key, np.arange(size))), strict=True):
        hashes[row].add(hash_)
    for row, text in zip(*(column.tolist() for column in keyer.texts(key, np.arange(size))), strict=True):
        texts[row][text] = None
    return [
        KeyValues(key, list(texts[row]), list(texts[row + 1]), bool(hashes[row] & hashes[row + 1]))
        for row in range(0, size, 2)
    ]
