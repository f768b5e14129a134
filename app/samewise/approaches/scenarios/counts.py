"""This module counts the records that each scenario matches."""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Ints
from samewise.matching.clustering.links import Links
from samewise.matching.judge import Judge


def records_by_scenario(judge: Judge, links: Links, clusters: Ints) -> dict[str, int]:
    """Return for each scenario's name how many records owe their best match to it."""
    best = links.within(clusters).best_by_record()
    # A link that a reviewer made has no key.
    counts = np.bincount(best.scenario[best.key >= 0], minlength=len(judge.scenario_names))
    return dict(zip(judge.scenario_names, counts.tolist(), strict=False))
