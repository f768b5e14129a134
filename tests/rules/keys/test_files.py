import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.rule_samples import cursor
from samewise.core import shipped
from samewise.rules.keys.files import dump_keys, keys_json, parse_keys
from samewise.rules.keys.model import Key, KeyPart
from samewise.rules.language.diagnostics import RuleError
from samewise.rules.language.key_vocabulary import Algorithm
from samewise.standardise.vocabulary import Element, Modifier

FULL = """[{"description": "Town \\"x\\" é", "countryCode": "GBR", "validCountries": ["gbr", "IRL"],
  "maxBlockSize": 50, "blockingKeyId": 7, "createdBy": {"who": [1]},
  "elementSpecifications": [
    {"elementType": "LOCALITY", "elementGroups": ["Home", "Work"],
     "elementModifiers": ["STANDARDSPELLING", "derived"],
     "algorithm": {"name": "MIDDLE_SUBSTRING", "properties": {"start": "2", "end": 5}},
     "includeFromNChars": 2, "truncateToNChars": 3},
    {"ElementType": "MinorStreet_Number", "algorithm": null, "elementGroups": null},
    {"elementType": "phone",
     "algorithm": {"name": "end_substring", "properties": {"length": 6}}}]}]"""


def test_every_field():
    town = KeyPart(
        Element.LOCALITY,
        ("Home", "Work"),
        (Modifier.STANDARD_SPELLING, Modifier.DERIVED),
        Algorithm.MIDDLE_SUBSTRING,
        start=2,
        end=5,
        include_from=2,
        truncate_to=3,
    )
    phone = KeyPart(Element.PHONE, algorithm=Algorithm.END_SUBSTRING, length=6)
    parts = (town, KeyPart(Element.MINORSTREET_NUMBER), phone)
    assert parse_keys(FULL) == (Key('Town "x" é', parts, "GBR", ("GBR", "IRL"), 50),)


def test_one_key_alone_with_a_byte_order_mark_and_no_description():
    keys = parse_keys('\ufeff{"elementSpecifications": [{"elementType": "EMAIL"}]}')
    assert keys == (Key("Email", (KeyPart(Element.EMAIL),)),)


def test_keys_are_read_as_they_were_written():
    for text in [
        FULL,
        *(path.read_text("utf-8") for path in shipped.RULESETS.glob("*_Default.json")),
    ]:
        keys = parse_keys(text)
        assert parse_keys(dump_keys(keys)) == keys
        assert json.loads(dump_keys(keys)) == keys_json(keys)


def part(fields):
    return '[{"elementSpecifications": [\n{"elementType": "PHONE", ' + fields + "}]}]"


@pytest.mark.parametrize(
    ("marked", "cause", "nearest"),
    [
        ("‸", "not valid JSON", None),
        ("[{}\n ‸{}]", "not valid JSON", None),
        ("‸[]", "from 1 to 200 keys", None),
        ("[‸3]", "Expected a key", None),
        ('[‸{"description": "x"}]', "needs elementSpecifications", None),
        ('{"elementSpecifications": [{"elementType": ‸"SURNME"}]}', "not an element", "SURNAME"),
        (part('‸"truncateToChars": 3'), "not a field", "truncateToNChars"),
        (part('‸"groups": ["A"]'), "not a field", "elementGroups"),
        (part('‸"maxBlockSize": 3'), "not a field", None),
        (part('‸"elementType": "EMAIL"'), "given twice", None),
        (part('"includeFromNChars": ‸true'), "whole number", None),
        (part('"includeFromNChars": ‸1.5'), "whole number", None),
        (part('"includeFromNChars": ‸' + "9" * 5000), "whole number", None),
        (part('"elementModifiers": [‸"ROOT"]'), "not a modifier", "ROOTNAME"),
        (part('"algorithm": {"name": ‸"SOUNDX"}'), "not an algorithm", "SOUNDEX"),
        (part('"algorithm": {"name": ‸"END_SUBSTRING"}'), "needs length", None),
        (
            part(
                '"algorithm": {"name": "MIDDLE_SUBSTRING", "properties": {"start": 3, "end": ‸2}}'
            ),
            "before",
            None,
        ),
        ('{"validCountries": [‸"Ireland"], ' + part('"id": 1')[2:-1], "country code", "IRL"),
        ("[" * 20 + "‸" + "[" * 100_000, "20 deep", None),
        ("‸" + " " * 300_000, "longer than the limit", None),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_a_fault_in_keys_is_located(marked, cause, nearest):
    text, position = cursor(marked)
    with pytest.raises(RuleError, match=cause) as caught:
        parse_keys(text)
    assert [(problem.span.start, problem.nearest) for problem in caught.value.problems] == [
        (position, nearest)
    ]


@settings(max_examples=300)
@given(st.data())
def test_any_value_in_any_place_gives_keys_or_a_located_error(data):
    document = holder = json.loads(FULL)
    while True:
        place = data.draw(
            st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder)))
        )
        if not isinstance(holder[place], dict | list) or not data.draw(st.integers(0, 5)):
            break
        holder = holder[place]
    holder[place] = data.draw(
        st.sampled_from([None, True, -1, 0, float("nan"), "", "\ud800", [], [[]], {}, {"": 1}])
    )
    text = json.dumps(document, indent=1)
    text = text[: data.draw(st.none() | st.integers(0, len(text)))]
    try:
        keys = parse_keys(text)
    except RuleError as error:
        assert all(0 <= problem.span.start <= len(text) for problem in error.problems)
    else:
        assert parse_keys(dump_keys(keys)) == keys
