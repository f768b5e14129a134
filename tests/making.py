"""Small records and settings, written briefly."""

import json

import numpy as np

from samewise.approaches.rules.settings import RuleSettings
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.jobs.steps import prepare
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import match
from samewise.rules.keys.files import parse_keys
from samewise.rules.language.ruleset import parse_rules
from samewise.standardise.lexicon import Lexicon

GROUPS = "ABC"
TAGS = "UNIQUE_ID SURNAME " + " ".join(f"GENERIC_STRING:{group}" for group in GROUPS)
RESULTS = [
    "ExactMatch",
    "ExactMatch,OnePopulated",
    "OnePopulated",
    "NoMatch",
    "NonePopulated",
    "ExactMatch,NonePopulated",
]


def records(tags, rows):
    """`tags` reads "NAME PHONE:Home"; a row is a list of cells, or one text with | between them."""
    rows = [
        [cell.strip() for cell in row.split("|")] if isinstance(row, str) else list(row)
        for row in rows
    ]
    tagged = [
        TaggedColumn(f"c{i}", Tag(t.partition(":")[0]), t.partition(":")[2])
        for i, t in enumerate(tags.split())
    ]
    return Records((Source.of_rows("test", [one.column for one in tagged], rows).tagged(tagged),))


def prepared(tags, rows, country="GBR", lexicon=None):
    return prepare(records(tags, rows), country, lexicon or Lexicon(), Progress())


def key(*parts, **fields):
    """A part is an element's name, or the part as JSON has it."""
    specifications = [{"elementType": part} if isinstance(part, str) else part for part in parts]
    return parse_keys(
        json.dumps([{"description": "Key", "elementSpecifications": specifications, **fields}])
    )[0]


def rule_settings(rules, *keys):
    return RuleSettings("test", keys or (key("SURNAME"),), parse_rules(rules))


def grouping(labels):
    """Labels as the place where each first occurs, so that two groupings can be compared."""
    labels = list(labels)
    return [labels.index(label) for label in labels]


def random_job(rng):
    """Settings, rows and decisions that are rich in copies, chains and conflicts."""

    def test():
        return f"#[{rng.choice(GROUPS)}].Generic_String[{rng.choice(RESULTS)}]"

    rules = [
        f"Match.L{level}={{{test()} & {test()}}}"
        for level in rng.sample(range(4), rng.randint(1, 4))
    ]
    for _ in range(rng.randint(0, 2)):
        group = rng.choice(GROUPS)
        result = rng.choice(["NoMatch"] * 9 + RESULTS)
        rules.append(f"@never={{#[{group}].Generic_String[{result}]}}")
    forms = [
        ["Wrenn", *(rng.choice(["", "", "P", "Q", "R"]) for _ in GROUPS)]
        for _ in range(rng.randint(2, 8))
    ]
    rows = [
        [f"id{number}", *rng.choice(forms)] for number in rng.sample(range(99), rng.randint(2, 11))
    ]
    pairs = [tuple(rng.sample(range(len(rows)), 2)) for _ in range(rng.choice([0, 0, 1, 2, 4]))]
    cut = rng.randint(0, len(pairs))
    return rule_settings("\n".join(rules)), rows, pairs[:cut], pairs[cut:]


def run_job(settings, rows, same, different):
    data = prepared(TAGS, rows)
    decisions = Decisions(
        *(np.array(pairs, np.int32).reshape(-1, 2) for pairs in (same, different))
    )
    return data, match(data, settings, Progress(), decisions), decisions
