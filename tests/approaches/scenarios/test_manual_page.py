import re
from pathlib import Path

import pytest

from samewise.approaches.scenarios.model import KEY_ALGORITHMS, Blank, EntityKind
from samewise.approaches.scenarios.settings import parse_scenarios
from samewise.matching.identity import BANDS
from samewise.rules.comparators.registry import scenario_comparators
from scenario_samples import run, sample_records

MANUAL = (Path(__file__).parents[3] / "docs" / "match-and-group.md").read_text("utf-8")


@pytest.mark.parametrize("place", range(2))
def test_an_example_finds_duplicates_in_the_sample(place):
    matched = run(
        parse_scenarios(re.findall(r"```json\n(.*?)```", MANUAL, re.DOTALL)[place]),
        sample_records(),
    )
    assert not matched.judge.warnings
    assert len(set(matched.clusters.ids)) < len(matched.clusters) - 20


def test_every_name_and_band_is_documented():
    assert [
        name
        for name in (*scenario_comparators(), *KEY_ALGORITHMS, *Blank, *EntityKind)
        if f"`{name}`" not in MANUAL
    ] == []
    assert tuple(map(float, re.findall(r"^\| ([\d.]+) to", MANUAL, re.MULTILINE))) == BANDS
