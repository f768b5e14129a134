"""Small records and settings, written briefly."""

import json

from samewise.matching.settings import RuleSettings
from samewise.progress import Progress
from samewise.rules.key_files import parse_keys
from samewise.rules.ruleset import parse_rules
from samewise.sources.records import Records, Source
from samewise.standardise.lexicon import Lexicon
from samewise.tags import Tag, TaggedColumn
from samewise.workspace.runs import prepare


def records(tags, rows):
    """`tags` reads "NAME PHONE:Home"; a row is a list of cells, or one text with | between them."""
    rows = [[cell.strip() for cell in row.split("|")] if isinstance(row, str) else list(row) for row in rows]
    tagged = [TaggedColumn(f"c{i}", Tag(t.partition(":")[0]), t.partition(":")[2]) for i, t in enumerate(tags.split())]
    return Records((Source.of_rows("test", [one.column for one in tagged], rows).tagged(tagged),))


def prepared(tags, rows, country="GBR", lexicon=None):
    return prepare(records(tags, rows), country, lexicon or Lexicon(), Progress())


def key(*parts, **fields):
    """A part is an element's name, or the part as JSON has it."""
    specifications = [{"elementType": part} if isinstance(part, str) else part for part in parts]
    return parse_keys(json.dumps([{"description": "Key", "elementSpecifications": specifications, **fields}]))[0]


def rule_settings(rules, *keys):
    return RuleSettings("test", keys or (key("SURNAME"),), parse_rules(rules))


def grouping(labels):
    """Labels as the place where each first occurs, so that two groupings can be compared."""
    labels = list(labels)
    return [labels.index(label) for label in labels]
