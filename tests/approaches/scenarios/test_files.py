import contextlib
import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samewise.approaches.registry import settings_from_json
from samewise.approaches.scenarios.settings import parse_scenarios
from samewise.core.errors import SamewiseError
from samewise.rules.language.diagnostics import RuleError
from samewise.rules.language.limits import MOST_CHARACTERS
from scenario_samples import CUSTOM, ENTITY


def entity_text(*conditions, **fields):
    return json.dumps({"kind": "entity", "scenarios": [{"match": list(conditions)}], **fields})


def custom_text(key=None, **field):
    scenario = {"key": key or {"column": "A"}, "match": {"column": "B", **field}}
    return json.dumps({"kind": "custom", "scenarios": [scenario]})


@pytest.mark.parametrize("saved", [ENTITY, CUSTOM])
def test_what_is_saved_is_the_file_form(saved):
    read = parse_scenarios(
        "\ufeff" + json.dumps(saved | {"country": "usa", "threshold": 82.5}), name="mine.json"
    )
    assert (read.name, read.default_country, read.threshold) == ("mine", "USA", 82.5)
    assert parse_scenarios(json.dumps(read.to_json())) == settings_from_json(read.to_json()) == read


def test_letter_case_and_separators_are_free():
    loose = custom_text(
        {"Column": "A", "algorithm": "double metaphone"}, ALGORITHM="jaro-winkler", blank="Ignored"
    )
    strict = custom_text(
        {"column": "A", "algorithm": "DOUBLE_METAPHONE"}, algorithm="JaroWinkler", blank="ignored"
    )
    assert parse_scenarios(loose) == parse_scenarios(strict)


def test_an_error_gives_its_place_and_the_nearest_name():
    text = '{"kind": "entity",\n "scenarios": [{"match": [\n   {"entity": "persn"}]}]}'
    with pytest.raises(
        RuleError, match=r'^s.json, line 3, column 15: Scenario 1: "persn".* Did you mean person\?$'
    ):
        parse_scenarios(text, name="s.json")
    with pytest.raises(SamewiseError, match=r'^Scenario 1: "persn"'):
        settings_from_json(json.loads(text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid JSON"),
        ("[]", "curly brackets"),
        ("{}", 'needs a "kind"'),
        ('{"kind": "costum"}', "Did you mean custom"),
        ('{"kind": "custom"}', '"scenarios" must list from 1 to 20'),
        (entity_text(), '"match" must list'),
        (entity_text(*[{"entity": "person"}] * 21), "from 1 to 20"),
        (entity_text({"entity": "person", "field": "Email"}), "just one of"),
        (entity_text({"entity": "person", "strictnes": "close"}), "Did you mean strictness"),
        (entity_text({"entity": "person", "strictness": "loose"}), "Choose from exact, close"),
        (entity_text({"field": "Surnme"}), "Did you mean Surname"),
        (entity_text({"column": "A", "group": "B"}), "no group"),
        (entity_text({"entity": "person"}, threshold=101), "from 1 to 100"),
        (entity_text({"entity": "person"}, threshold=float("nan")), "from 1 to 100"),
        (entity_text({"entity": "person"}, country="Narnia"), "NARNIA"),
        (json.dumps(ENTITY).replace("Reachable", "at HOME"), "Scenario 2: An earlier scenario"),
        (custom_text(algorithm="Levenstein"), "Did you mean Levenshtein"),
        (custom_text(weight=0), "Every weight is 0"),
        (custom_text(weight=True), "Expected a number"),
        (custom_text(blank="skip"), "Choose from different, ignored and same"),
        (custom_text({"column": "A", "algorithm": "END_SUBSTRING"}), 'needs a "length"'),
        pytest.param("[" * 100_000, "nest", id="deep"),
        pytest.param(" " * (MOST_CHARACTERS + 1), "scenarios are longer", id="long"),
    ],
)
def test_a_fault_is_named(text, cause):
    with pytest.raises(RuleError, match=cause):
        parse_scenarios(text)


def places(value):
    for name in (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    ):
        yield value, name
        yield from places(value[name])


words = st.sampled_from(
    ["kind", "entity", "custom", "match", "key", "column", "field", "group", "person", "Email"]
)
anything = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=5) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=300)
@given(
    st.sampled_from([ENTITY, CUSTOM]),
    st.integers(0, 999),
    anything,
    st.integers(0, 999),
    st.text(max_size=2),
)
def test_a_damaged_file_is_read_or_refused(saved, place, value, position, typed):
    saved = copy.deepcopy(saved)
    found = list(places(saved))
    holder, name = found[place % len(found)]
    holder[name] = value
    text = json.dumps(saved)
    position %= len(text)
    for damaged in (text, text[:position] + typed + text[position + 1 :]):
        read = None
        with contextlib.suppress(RuleError):
            read = parse_scenarios(damaged)
        assert read is None or settings_from_json(read.to_json()) == read
