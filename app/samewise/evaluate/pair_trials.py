"""What settings make of a pair of records, taking keys and @never rules into account."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np

from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.evaluate.examples import Example, Slot, TypedPair
from samewise.matching.blocking.blocks import Blocks
from samewise.matching.blocking.keying import Keyer
from samewise.matching.blocking.splitting import BlockSplitter
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.comparing.tracing import Step, Tracer
from samewise.matching.evidence import Evidence
from samewise.matching.frequencies import Frequencies
from samewise.matching.judge import Judge
from samewise.matching.prepared import Context, Prepared
from samewise.matching.settings import Settings
from samewise.rules.keys.model import Key
from samewise.rules.language import syntax
from samewise.rules.language.plan import (
    LEVEL_NAMES,
    NO_MATCH,
    AllOf,
    AnyOf,
    Check,
    Named,
    Node,
    Not,
    walk,
)
from samewise.standardise.countries.registry import DEFAULT_COUNTRY
from samewise.standardise.learned import Learned
from samewise.standardise.lexicon import Lexicon


class KeyValues(NamedTuple):
    """One key's values for the two records."""

    key: Key
    left: list[str]
    right: list[str]
    shared: bool
    # Whether every block that they share is over its limit, and does not pair them.
    skipped: bool = False


@dataclass(frozen=True, eq=False)
class Tried:
    """What some settings made of two rows of `prepared`."""

    prepared: Prepared
    rows: tuple[int, int]
    settings: Settings
    judge: Judge
    # The level that the settings give the two, whether or not a key brings them together.
    level: int
    # Whether they meet a @never rule.
    never: bool
    keys: tuple[KeyValues, ...]

    @property
    def proposed_by(self) -> list[str]:
        """The descriptions of the keys that would bring the two together."""
        proposing = [values for values in self.keys if values.shared and not values.skipped]
        return [values.key.description for values in proposing]

    @property
    def outcome(self) -> int:
        """The level at which a run would join them."""
        if self.proposed_by and not self.never:
            return self.level
        return NO_MATCH

    @property
    def sentence(self) -> str:
        """The outcome in words."""
        if self.level == NO_MATCH:
            if self.proposed_by:
                return "They do not match."
            return "They do not match. No key brings them together either."

        matching = f"They match as {LEVEL_NAMES[self.level]}"
        if not self.proposed_by:
            cause = "no key brings them together"
            if any(values.skipped for values in self.keys):
                cause = "each block that they share is over its limit"
            return f"{matching} but would never be compared: {cause}."
        if self.never:
            return f"{matching}, but a @never keeps them apart."
        return f"{matching}."

    def outcomes(self) -> dict[syntax.Address, bool] | None:
        """Return whether each part of the written rules holds, in any groups, or else None."""
        rules = self.settings.written_rules
        if rules is None:
            return None
        pair = self._pair()
        nodes_by_address = rules.binding(self.prepared.elements.supplied).trace
        return {
            address: any(pair.holds(node)[0] for node in nodes)
            for address, nodes in nodes_by_address.items()
        }

    def evidence(self) -> Evidence | None:
        """Return how the two come by their score, or None if the settings give no scores."""
        return self.judge.evidence(self._pair())

    def obstacles(self) -> list[Step]:
        """Return the fewest tests that keep the two apart, in written Match rules or a @never."""
        if self.settings.written_rules is None and self.level == NO_MATCH:
            return []
        tracer = Tracer(self.prepared.comparer, *self.rows)
        tests: tuple[Step, ...] = ()
        if self.level == NO_MATCH:
            loosest_first = [tracer.step(node) for node in reversed(self.judge.nodes)]
            tests = min(loosest_first, key=lambda step: step.distance).obstacles
        elif self.never and self.judge.never:
            tests = tracer.step(self.judge.never).reasons
        return [test for test in tests if test.values]

    def untested_pairings(self) -> list[Check]:
        """Return written tests that would make the two match if they read other groups."""
        if self.level < NO_MATCH or self.settings.written_rules is None:
            return []
        pair = self._pair()
        supplied = self.prepared.elements.supplied
        any_match = AnyOf(self.judge.nodes)
        checks = [node for node in walk(*self.judge.nodes) if isinstance(node, Check)]
        tested = {(check.comparison, check.left_group, check.right_group) for check in checks}

        untested = []
        for check in checks:
            for groups in product(supplied.get(check.comparison.element, ()), repeat=2):
                if (check.comparison, *groups) in tested or pair.holds(check)[0]:
                    continue
                other = Check(check.comparison, *groups)
                if self._agrees(other) and pair.holds(_substitute(any_match, {check: other}))[0]:
                    untested.append(other)
        return untested

    def _agrees(self, check: Check) -> bool:
        """Return whether a test holds, and not because a value is blank."""
        step = Tracer(self.prepared.comparer, *self.rows).step(check)
        return step.holds and all(step.values or ())

    def _pair(self) -> Pairs:
        left, right = self.rows
        return Pairs(self.prepared.comparer, np.array([left]), np.array([right]))


class CheckedExample(NamedTuple):
    """An example, and what the settings made of it."""

    example: Example
    tried: Tried

    @property
    def passed(self) -> bool:
        """Whether a run would give the level that the example expects."""
        return self.tried.outcome == self.example.level


def blank_context(country: str | None, lexicon: Lexicon) -> Context:
    """Return a context with nothing learned, so that an example fares the same with any data."""
    return Context(country or DEFAULT_COUNTRY, lexicon, Learned(), Frequencies())


def run_examples(
    examples: Sequence[Example], settings: Settings, context: Context, progress: Progress
) -> list[CheckedExample]:
    """Try each example with these settings."""
    results = try_typed([example.pair for example in examples], settings, context, progress)
    return [
        CheckedExample(example, tried) for example, tried in zip(examples, results, strict=True)
    ]


def try_typed(
    pairs: Sequence[TypedPair], settings: Settings, context: Context, progress: Progress
) -> list[Tried]:
    """Try pairs that were typed in. A group that the settings name and a pair lacks is blank."""
    # Pairs that have the same fields are standardised together.
    indexes_by_slots = defaultdict(list)
    for index, pair in enumerate(pairs):
        indexes_by_slots[pair.slots].append(index)

    results: dict[int, Tried] = {}
    for slots, indexes in indexes_by_slots.items():
        progress.check()
        rows = []
        for index in indexes:
            rows += [pairs[index].left, pairs[index].right]
        prepared = Prepared.within(context, typed_records(slots, rows, settings.named_groups()))
        results.update(zip(indexes, _try_neighbours(prepared, settings), strict=True))
    return [results[index] for index in range(len(pairs))]


def typed_records(
    slots: Sequence[Slot], rows: Sequence[Sequence[str]], groups: Sequence[str] = ()
) -> Records:
    """Return typed values as records, with a blank column for each group that no slot has."""
    present = {slot.group.casefold() for slot in slots}
    missing = [group for group in groups if group.casefold() not in present]
    all_slots = [*slots, *(Slot(Tag.GENERIC_STRING, group) for group in missing)]

    tags = [
        TaggedColumn(f"{slot.tag} {number}", slot.tag, slot.group)
        for number, slot in enumerate(all_slots, start=1)
    ]
    blanks = [""] * len(missing)
    source = Source.of_rows(
        "typed", [tag.column for tag in tags], [[*row, *blanks] for row in rows]
    )
    return Records((source.tagged(tags),))


def try_rows(prepared: Prepared, left: int, right: int, settings: Settings) -> Tried:
    """Try two of the user's records. Among all the others, a large block may not pair them."""
    records = prepared.records.take(np.array(sorted((left, right))))
    elements = prepared.elements.take(np.array([left, right]))
    (tried,) = _try_neighbours(Prepared(records, elements, prepared.context), settings)

    copy_groups = prepared.copy_groups(tried.judge)
    left_original = copy_groups.first_copy[left]
    right_original = copy_groups.first_copy[right]
    if left_original == right_original:
        # Copies meet however full their block is.
        return tried

    keyer = Keyer(prepared.elements)
    splitter = BlockSplitter(prepared.elements, tried.judge.compared, copy_groups.fingerprints)
    keys = list(tried.keys)
    for index, values in enumerate(tried.keys):
        if values.shared:
            blocks = Blocks.sort(*keyer.hashes(values.key, copy_groups.rows))
            if _proposes(values.key, blocks, splitter, left_original, right_original):
                break
            keys[index] = values._replace(skipped=True)
    return replace(tried, keys=tuple(keys))


def _proposes(key: Key, blocks: Blocks, splitter: BlockSplitter, left: int, right: int) -> bool:
    """Return whether any of a key's blocks proposes these two first copies as a pair."""
    shared = np.intersect1d(blocks.hashes[blocks.rows == left], blocks.hashes[blocks.rows == right])
    if any(np.count_nonzero(blocks.hashes == block) <= key.max_block_size for block in shared):
        return True
    if not key.split_large_blocks:
        return False
    in_shared = np.isin(blocks.hashes, shared)
    parts = splitter.split(blocks.hashes[in_shared], blocks.rows[in_shared], key.max_block_size)
    return right in parts.partners(parts.members == left)[1]


def _try_neighbours(prepared: Prepared, settings: Settings) -> list[Tried]:
    """Try row 0 against row 1, row 2 against row 3, and so on."""
    judge = settings.judge(prepared.elements.supplied)
    rows = np.arange(len(prepared.elements))
    pairs = Pairs(prepared.comparer, rows[::2], rows[1::2])
    levels = judge.verdicts(pairs).level
    meets_never = pairs.holds(judge.never) if judge.never else np.zeros(len(pairs), bool)
    keyer = Keyer(prepared.elements)
    values_by_key = [_key_values(keyer, key, len(rows)) for key in judge.keys]

    return [
        Tried(
            prepared,
            rows=(2 * index, 2 * index + 1),
            settings=settings,
            judge=judge,
            level=int(levels[index]),
            never=bool(meets_never[index]),
            keys=tuple(values[index] for values in values_by_key),
        )
        for index in range(len(pairs))
    ]


def _key_values(keyer: Keyer, key: Key, row_count: int) -> list[KeyValues]:
    """Return a key's values for each pair of neighbouring rows."""
    hashes_by_row = defaultdict(set)
    rows, hashes = keyer.hashes(key, np.arange(row_count))
    for row, key_hash in zip(rows.tolist(), hashes.tolist(), strict=True):
        hashes_by_row[row].add(key_hash)

    texts_by_row: dict[int, list[str]] = defaultdict(list)
    rows, texts = keyer.texts(key, np.arange(row_count))
    for row, text in zip(rows.tolist(), texts.to_pylist(), strict=True):
        if text not in texts_by_row[row]:
            texts_by_row[row].append(text)

    results = []
    for left in range(0, row_count, 2):
        right = left + 1
        shared = bool(hashes_by_row[left] & hashes_by_row[right])
        results.append(KeyValues(key, texts_by_row[left], texts_by_row[right], shared))
    return results


def _substitute(node: Node, substitutes: dict[Node, Node]) -> Node:
    """Return a copy of a node in which some nodes are replaced by others.

    Each copy is added to `substitutes`, so that a node that is used twice is copied once.
    """
    if node in substitutes:
        return substitutes[node]
    copy = node
    if isinstance(node, AllOf | AnyOf):
        copy = replace(node, parts=tuple(_substitute(part, substitutes) for part in node.parts))
    elif isinstance(node, Named | Not):
        copy = replace(node, part=_substitute(node.part, substitutes))
    substitutes[node] = copy
    return copy
