"""Scenarios written briefly, and some that suit the built-in sample."""

from functools import cache

from samewise.approaches.registry import settings_from_json
from samewise.core.records import Records
from samewise.core.shipped import RESOURCES
from samewise.io.detect.tags import guess_tags
from samewise.io.files import read_file
from samewise.jobs.steps import find_duplicates

ENTITY = {
    "kind": "entity",
    "scenarios": [
        {
            "name": "At home",
            "match": [{"entity": "person", "strictness": "possible"}, {"entity": "address"}],
        },
        {"name": "Reachable", "match": [{"entity": "person"}, {"entity": "contact"}]},
    ],
}
CUSTOM = {
    "kind": "custom",
    "scenarios": [
        {
            "name": "Near by",
            "key": [{"field": "Postcode", "length": 4}],
            "match": [
                {"column": "Name", "algorithm": "JaroWinkler", "threshold": 70, "weight": 3},
                {"column": "Address 1", "algorithm": "Levenshtein", "blank": "ignored"},
            ],
        }
    ],
}


def guessed_source(path):
    source = read_file(path)
    return source.tagged(guess_tags(source))


@cache
def sample_records():
    return Records((guessed_source(RESOURCES / "sample.csv"),))


def entity(*scenarios, **fields):
    """Each scenario is written like "person:close address/Billing Date @Column"."""

    def condition(text):
        text, _, strictness = text.partition(":")
        name, _, group = text.partition("/")
        what = "column" if name[0] == "@" else "entity" if name.islower() else "field"
        return {what: name.lstrip("@"), "group": group or None, "strictness": strictness or None}

    listed = [{"match": [condition(text) for text in scenario.split()]} for scenario in scenarios]
    return settings_from_json({"kind": "entity", "scenarios": listed, **fields})


def custom(*scenarios, **fields):
    return settings_from_json({"kind": "custom", "scenarios": list(scenarios), **fields})


def run(settings, records):
    return find_duplicates(settings.tagging(records), settings, "GBR")
