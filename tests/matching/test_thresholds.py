import numpy as np
import pytest

from samewise.approaches.registry import settings_from_json
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.jobs.steps import find_duplicates, prepare
from samewise.library.presets import load_preset
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import match
from samewise.matching.thresholds import ScoredPairs
from samewise.rules.language.plan import NO_MATCH
from samewise.standardise.lexicon import Lexicon
from scenario_samples import CUSTOM, ENTITY, sample_records


def described(clusters):
    links = clusters.links
    pairs = zip(
        links.left.tolist(),
        links.right.tolist(),
        links.level.tolist(),
        links.score.tolist(),
        strict=True,
    )
    return (
        clusters.ids.tolist(),
        clusters.status.tolist(),
        clusters.ambiguous.tolist(),
        sorted(pairs),
    )


@pytest.mark.parametrize(
    "saved", [ENTITY, CUSTOM, CUSTOM | {"threshold": 20}, {"kind": "automated", "entity": "person"}]
)
def test_a_moved_threshold_gives_what_a_new_run_gives(saved):
    settings, (source,) = settings_from_json(saved), sample_records().sources
    records = Records((source.take(np.r_[: len(source), :40]),))
    records = records if saved["kind"] == "automated" else settings.tagging(records)
    prepared = prepare(records, "GBR", Lexicon(), Progress())
    decisions = Decisions(np.array([[0, 1], [302, 7]]), np.array([[3, 303]]))
    matched = match(prepared, settings, Progress(), decisions)
    pairs, duplicates = ScoredPairs.of(matched, prepared, decisions), []
    for threshold in (pairs.lowest, 60, 85, 95, 100):
        moved = pairs.at(threshold, Progress())
        fresh = match(prepared, matched.settings.with_threshold(threshold), Progress(), decisions)
        assert described(moved.clusters) == described(fresh.clusters)
        assert (moved.settings, moved.judge.threshold) == (fresh.settings, threshold)
        effect = pairs.effect(threshold, moved)
        assert effect.duplicates == len(records) - len(set(fresh.clusters.ids))
        assert effect.clusters == len(set(fresh.clusters.ids[fresh.clusters.status < NO_MATCH]))
        assert effect.matches == pairs.histogram()[int(threshold) :].sum()
        duplicates.append(effect.duplicates)
    assert duplicates[1] > duplicates[-1] > 0


def test_rules_have_no_threshold():
    assert (
        find_duplicates(sample_records(), load_preset("GBR_Contact_Default")).judge.threshold
        is None
    )
