"""The random sample of joined pairs that a store keeps while its accuracy is being checked."""

from __future__ import annotations

from datetime import date

from samewise.core.errors import SamewiseError
from samewise.evaluate.precision import (
    ANSWERS_KEY,
    CHECK_KEY,
    AccuracyCheck,
    SampleAnswer,
    count_joined_pairs,
    sample_joined_pairs,
)
from samewise.review.state import Pair
from samewise.store.snapshots import Snapshot
from samewise.store.store import Store

SAMPLE_SIZE = 30

# The pairs and the answers are both kept by their places in the sample. Erasing a record erases
# its pair but not the answer, so that the measurement stands.
_PAIRS_KEY = "accuracy pairs"


class AccuracySample:
    """A store's latest sample, as it was when it was read. Each change is saved at once."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._read()

    def _read(self) -> None:
        values = self._store.values
        self.check = AccuracyCheck.load(self._store)
        self._answered_places = set(values.get(ANSWERS_KEY))
        saved_pairs = sorted(values.get(_PAIRS_KEY).items(), key=lambda entry: int(entry[0]))
        self._place_by_pair = {(first, second): place for place, (first, second) in saved_pairs}

    def __contains__(self, pair: Pair) -> bool:
        return pair in self._place_by_pair

    def unanswered(self) -> list[Pair]:
        """Return the pairs that are still to be asked about, in the order of their drawing."""
        places = self._place_by_pair.items()
        return [pair for pair, place in places if place not in self._answered_places]

    def draw(self, snapshot: Snapshot) -> None:
        """Replace the sample, and its answers, with a new sample of a snapshot's joined pairs."""
        values = self._store.values
        cluster_ids = snapshot.clusters.ids
        # The first sample of any result is always the same, and each later one differs from it.
        seed = values.get(CHECK_KEY).get("seed", 0) + 1
        row_pairs = sample_joined_pairs(cluster_ids, SAMPLE_SIZE, seed)
        if not row_pairs:
            raise SamewiseError("No records are joined, so there are no matches to check.")

        pairs = {}
        for place, rows in enumerate(row_pairs):
            pairs[str(place)] = sorted(snapshot.internal_ids[list(rows)].tolist())
        description = {
            "drawn_on": date.today().isoformat(),
            "settings_name": snapshot.settings.name,
            "joined_pairs": count_joined_pairs(cluster_ids),
            "size": len(pairs),
            "false_share": snapshot.settings.false_share,
            "seed": seed,
        }

        # The old answers go first, so that a crash cannot leave them beside the new sample.
        values.update(ANSWERS_KEY, dict.fromkeys(self._answered_places))
        values.update(_PAIRS_KEY, dict.fromkeys(self._place_by_pair.values()) | pairs, pairs)
        values.update(CHECK_KEY, description)
        self._read()

    def set_answer(self, pair: Pair, answer: SampleAnswer | None) -> None:
        """Save the answer about a pair of the sample, or with None take it back."""
        self._store.values.update(ANSWERS_KEY, {self._place_by_pair[pair]: answer})
        self._read()
