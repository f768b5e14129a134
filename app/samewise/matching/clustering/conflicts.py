"""Finding the records of a connected component that must stay apart.

Two records conflict if they meet a @never rule, or if a reviewer decided that they are different.
The records of a component that are equal in every column that the rules read have one signature.
The rules are checked once for each pair of signatures, and the answers are kept as bit masks.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from samewise.core.arrays import Bools, Hashes, Ints, distinct, run_lengths, spread, starts_run
from samewise.core.errors import TooLargeError
from samewise.core.hash_sorting import first_occurrences
from samewise.core.hashing import combine, mix
from samewise.core.progress import Progress, chunks
from samewise.matching.blocking.candidate_pairs import later_in_run
from samewise.matching.comparing.evaluation import Comparer, Pairs, columns_read
from samewise.rules.language.plan import Node

MOST_CONFLICT_CHECKS = 2_000_000_000
_PAIRS_PER_BATCH = 200_000
_ROWS_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class Conflicts:
    """Two bit masks for each row of the components that hold a conflict.

    Each signature has a bit within its component. Two records conflict if the `own_bits` of one
    overlap the `barred_bits` of the other. A cluster's masks are the union of its records' masks.
    """

    own_bits: dict[int, int]
    barred_bits: dict[int, int]


def find_conflicts(
    comparer: Comparer, never: Node, rows: Ints, component: Ints, progress: Progress
) -> Conflicts:
    """Find which of the rows meet the @never rules. `component` has each given row's component."""
    if not len(rows):
        return Conflicts({}, {})

    # Sort by component and then by row, with each pair of the two packed into one integer.
    component, rows = np.divmod(np.sort((component.astype(np.int64) << 32) | rows), 1 << 32)

    # Number the signatures in the order of their first rows, which keeps a component's together.
    first_alike = first_occurrences(_hash_signatures(comparer, never, rows, component, progress))
    is_first = first_alike == np.arange(len(rows))
    signature_of_row = (is_first.cumsum() - 1)[first_alike]
    is_repeated = np.bincount(signature_of_row) > 1
    signatures = _Signatures(rows[is_first], component[is_first], is_repeated)
    masks = signatures.check(comparer, never, progress)

    # Combining the bytes of each mask shows whether any of its bits is set.
    has_conflict = np.bitwise_or.reduceat(masks, signatures.offsets) != 0
    listed = np.isin(component, signatures.component[has_conflict])
    return signatures.conflicts_of(rows[listed], signature_of_row[listed], masks.tobytes())


def add_decided_conflicts(conflicts: Conflicts, different: Ints, component: Ints) -> None:
    """Add the pairs of rows that were decided to be different, if they are in one component.

    Such a decision does not hold for other records with the same signature, so each of its two
    records gets a new bit of its own. `component` has the component of every record.
    """
    different = different[component[different[:, 0]] == component[different[:, 1]]]
    if not len(different):
        return

    # List every row of these components, and find the first unused bit of each component.
    next_bit: dict[int, int] = defaultdict(int)
    rows = np.flatnonzero(np.isin(component, component[different[:, 0]]))
    for row, label in zip(rows.tolist(), component[rows].tolist(), strict=True):
        conflicts.own_bits.setdefault(row, 0)
        conflicts.barred_bits.setdefault(row, 0)
        next_bit[label] = max(next_bit[label], conflicts.own_bits[row].bit_length())

    new_bits = {}
    for row in distinct(different.ravel()).tolist():
        label = int(component[row])
        new_bits[row] = 1 << next_bit[label]
        next_bit[label] += 1
        conflicts.own_bits[row] |= new_bits[row]

    for left, right in different.tolist():
        conflicts.barred_bits[left] |= new_bits[right]
        conflicts.barred_bits[right] |= new_bits[left]


def _hash_signatures(
    comparer: Comparer, never: Node, rows: Ints, component: Ints, progress: Progress
) -> Hashes:
    """Return a hash of each row's component and of its values in the columns the rules read."""
    columns = []
    for name in columns_read(never):
        columns.append(comparer.elements.column(name.element, name.modifier, name.group))
        columns += comparer.elements.further(name.element, name.modifier, name.group)
    columns = [column for column in columns if not column.is_blank]

    def hash_chunk(chunk: slice) -> Hashes:
        hashes = mix(component[chunk].astype(np.uint64))
        for column in columns:
            hashes = combine(hashes, column.codes.take(rows[chunk]).astype(np.uint64))
        return hashes

    return np.concatenate(progress.map(hash_chunk, chunks(len(rows), _ROWS_AT_ONCE)))


class _Signatures:
    """The signatures of some components, ordered by component, each given by one of its rows.

    Each signature has a mask with a bit for every signature of its component. The masks lie end to
    end in one array of bytes, and `offsets` says where each starts.
    """

    def __init__(self, rows: Ints, component: Ints, is_repeated: Bools) -> None:
        self.component = component
        self._rows = rows
        self._is_repeated = is_repeated

        sizes = run_lengths(np.flatnonzero(starts_run(component)), len(component))
        self._bit = spread(np.zeros_like(sizes), sizes)
        self._mask_lengths = ((sizes + 7) // 8).repeat(sizes)
        self.offsets = self._mask_lengths.cumsum() - self._mask_lengths

        # A signature is checked against the later ones of its component, and also against itself
        # if several records have it.
        self._check_counts = later_in_run(sizes)
        self._check_counts[is_repeated] += 1
        if self._check_counts.sum() > MOST_CONFLICT_CHECKS:
            raise TooLargeError(
                f"The rules chain {sizes.max():,} different records into one set, too many to "
                "check against @never. Make the loosest Match rule stricter."
            )

    def check(self, comparer: Comparer, never: Node, progress: Progress) -> NDArray[np.uint8]:
        """Check the pairs of signatures, and return the masks of those that each one bars."""
        masks = np.zeros(self._mask_lengths.sum(), np.uint8)
        lock = Lock()

        def check_batch(batch: Ints) -> None:
            owners, barred = self._conflicting_pairs(comparer, never, batch)
            bit = self._bit[barred]
            byte_index = self.offsets[owners] + (bit >> 3)
            byte_value = (1 << (bit & 7)).astype(np.uint8)
            # No bit is set twice, so adding has the effect of "or", and numpy adds faster.
            with lock:
                np.add.at(masks, byte_index, byte_value)

        checks_so_far = self._check_counts.cumsum()
        batch_ends = np.arange(_PAIRS_PER_BATCH, checks_so_far[-1], _PAIRS_PER_BATCH)
        cuts = np.searchsorted(checks_so_far, batch_ends)
        progress.map(check_batch, np.split(np.arange(len(self._rows)), cuts))
        return masks

    def conflicts_of(self, rows: Ints, signatures: Ints, masks: bytes) -> Conflicts:
        """Return the masks of rows that have these signatures, as Python's unbounded integers."""
        conflicts = Conflicts({}, {})
        # The rows of a signature share its two integers, which can be very long.
        masks_at: dict[int, tuple[int, int]] = {}
        for row, bit, offset, length in zip(
            rows.tolist(),
            self._bit[signatures].tolist(),
            self.offsets[signatures].tolist(),
            self._mask_lengths[signatures].tolist(),
            strict=True,
        ):
            if offset not in masks_at:
                barred_bits = int.from_bytes(masks[offset : offset + length], "little")
                masks_at[offset] = (1 << bit, barred_bits)
            conflicts.own_bits[row], conflicts.barred_bits[row] = masks_at[offset]
        return conflicts

    def _conflicting_pairs(self, comparer: Comparer, never: Node, batch: Ints) -> tuple[Ints, Ints]:
        """Make the checks of some signatures, and return the conflicting pairs both ways round."""
        counts = self._check_counts[batch]
        first_partners = np.where(self._is_repeated[batch], batch, batch + 1)
        left = batch.repeat(counts)
        right = spread(first_partners, counts)

        in_conflict = Pairs(comparer, self._rows.take(left), self._rows.take(right)).holds(never)
        left = left[in_conflict]
        right = right[in_conflict]
        differ = left != right
        return np.append(left, right[differ]), np.append(right, left[differ])
