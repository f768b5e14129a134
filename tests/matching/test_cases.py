import tomllib
from pathlib import Path

import pytest

from making import grouping, records, rule_settings
from samewise.jobs.steps import find_duplicates
from samewise.library.presets import load_preset
from samewise.rules.keys.files import parse_keys

FILES = sorted(Path(__file__).parent.glob("*cases.toml"))
CASES = [case for path in FILES for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]]


@pytest.mark.parametrize("order", [1, -1], ids=["forwards", "backwards"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, order):
    rows = [[cell.strip() for cell in line.split("|")] for line in case["rows"].splitlines()]
    rows = (rows * case.get("copies", 1))[::order]
    if "preset" in case:
        settings = load_preset(case["preset"])
    else:
        settings = rule_settings(case["rules"], *parse_keys(case["keys"]))
    clusters = find_duplicates(records(case["tags"], [row[1:] for row in rows]), settings).clusters
    wanted = [row[0] for row in rows]
    assert grouping(clusters.ids.tolist()) == grouping(wanted)
    assert {
        label: clusters.status[wanted.index(label)] for label in case.get("status", {})
    } == case.get("status", {})
