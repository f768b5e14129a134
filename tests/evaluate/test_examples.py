import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import making
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.evaluate.examples import EXPECTATIONS, dump_examples, parse_examples
from samewise.evaluate.pair_trials import blank_context, run_examples, try_rows
from samewise.library.presets import PRESET_NAMES
from samewise.library.settings import Library
from samewise.rules.language.plan import NO_MATCH
from samewise.standardise.lexicon import Lexicon

PRESETS_WITH_FILES = [name for name in PRESET_NAMES if name[:3] in ("GBR", "USA", "AUS")]


def run(examples, settings):
    return run_examples(
        examples, settings, blank_context(settings.default_country, Lexicon()), Progress()
    )


def tried(left, right, settings):
    (checked,) = run(
        parse_examples(json.dumps([{"expect": "apart", "left": left, "right": right}])), settings
    )
    return checked.tried


@pytest.mark.parametrize("name", PRESETS_WITH_FILES)
def test_each_preset_passes_its_own_examples(name):
    document = Library().read(name)
    examples = document.parsed_examples()
    assert len(examples) >= 8 and dump_examples(examples) == document.examples
    failed = [result for result in run(examples, document.settings()) if not result.passed]
    assert not [
        (result.example.note, EXPECTATIONS[result.example.level], result.tried.sentence)
        for result in failed
    ]


def test_a_match_that_no_key_proposes_is_no_match():
    result = tried(
        {"SURNAME": "Okell"},
        {"SURNAME": "Okel"},
        making.rule_settings("Match.L1={Surname.Levenshtein[1]}"),
    )
    assert (result.level, result.outcome) == (1, NO_MATCH)
    assert "never be compared" in result.sentence
    assert (result.keys[0].left, result.keys[0].right) == (["OKELL"], ["OKEL"])


def test_a_never_keeps_an_example_apart_and_a_group_that_it_lacks_is_blank():
    rules = "Match.L0={Surname[ExactMatch] & !#[Work].Phone[NoMatch]} @never={Forenames[NoMatch]}"
    result = tried({"NAME": "Ann Lee"}, {"NAME": "Sue Lee"}, making.rule_settings(rules))
    assert (result.level, result.outcome, result.proposed_by) == (0, NO_MATCH, ["Key"])
    assert [test.values for test in result.obstacles()] == [("ANN", "SUE")]


def test_a_picked_pair_is_not_proposed_by_a_block_over_its_limit():
    prepared = making.prepared("NAME", ["Ann Lee", "Bob Lee", "Cy Lee", "Ann Lee"])
    settings = making.rule_settings(
        "Match.L0={Surname[ExactMatch]}", making.key("SURNAME", maxBlockSize=2)
    )
    assert "over its limit" in try_rows(prepared, 1, 0, settings).sentence
    assert try_rows(prepared, 0, 3, settings).outcome == 0


def test_several_lines_of_an_address_survive_the_file():
    item = {
        "expect": "Close",
        "left": {"ADDRESS": ["Flat 1", "2 Elm Rd"]},
        "right": {"address": "x", "PHONE:Home": "1"},
    }
    (example,) = parse_examples(json.dumps([item]))
    assert (example.pair.left, example.pair.right) == (("Flat 1", "2 Elm Rd", ""), ("x", "", "1"))
    assert parse_examples(dump_examples([example])) == [example]


NAMES = st.sampled_from(
    ["expect", "left", "right", "note", "NAME", "PHONE:x", "UNIQUE_ID", "Exact", "\ud800", ""]
)
VALUES = st.recursive(
    NAMES | st.none() | st.integers(), lambda x: st.lists(x, max_size=3) | st.dictionaries(NAMES, x)
)


@given(
    st.lists(
        st.fixed_dictionaries({"expect": NAMES, "left": VALUES, "right": VALUES}) | VALUES,
        max_size=2,
    )
)
def test_a_faulty_file_names_the_example(items):
    try:
        assert len(parse_examples(json.dumps(items), "x.examples.json")) == len(items)
    except SamewiseError as error:
        assert str(error).startswith("x.examples.json, example ")
