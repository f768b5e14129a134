"""Filters that tidy codes, and the comparators of numbers, constants and sounds."""

import numpy as np
import pyarrow as pa
import pytest

from making import prepared
from samewise.explain.findings import fact
from samewise.matching.blocking.keying import Keyer
from samewise.matching.comparing.tracing import Tracer
from samewise.rules.daitch_mokotoff import daitch_mokotoff
from samewise.rules.editing.completion import complete
from samewise.rules.keys.model import Algorithm, Key, KeyPart
from samewise.rules.language.diagnostics import RuleError
from samewise.rules.language.plan import Check, walk
from samewise.rules.language.printer import comparison_text
from samewise.rules.language.ruleset import parse_rules
from samewise.rules.language.sentences import comparison_sentence
from samewise.rules.text_codes import cologne_codes
from samewise.standardise.vocabulary import Element, Modifier


def step(chain, left, right):
    data = prepared("GENERIC_STRING SURNAME", [[left, "Voss"], [right, "Voss"]])
    plan = parse_rules(f"Match.L0={{Generic_String.{chain}}}").bind(data.elements.supplied)
    (check,) = [node for node in walk(*plan.levels) if isinstance(node, Check)]
    return Tracer(data.comparer, 0, 1).step(check)


@pytest.mark.parametrize(
    ("chain", "left", "right", "holds", "finding"),
    [
        ("LettersAndDigits.[ExactMatch]", "AC-900003", "ac900003", True, "are the same"),
        ("NoLeadingZeros.[ExactMatch]", "AC-007", "AC-7", True, "are the same"),
        ("NoLeadingZeros.[ExactMatch]", "1.05", "1.5", False, "differ"),
        ('Replace["^acc?-",""].[ExactMatch]', "ACC-71", "71", True, "are the same"),
        (r'Replace["(\\d+)/(\\d+)","\\2-\\1"].[ExactMatch]', "1/72", "72-1", True, "are the same"),
        ("NumberCompare[0.1]", "1.1", "1", True, "are within 0.1 of each other"),
        ("NumberCompare[0.1]", "1.2", "1", False, "are not within 0.1 of each other"),
        ("NumberCompare[95%]", "190", "200", True, "are within 5% of each other"),
        ("NumberCompare[ExactMatch]", "£1,234.50", "1.234,5 €", True, "are the same number"),
        ("NumberCompare[ExactMatch]", "0,125", "+.125", True, "are the same number"),
        ("NumberCompare[5]", "A1", "A2", False, "are not within 5 of each other"),
        ("NumberCompare[0]", "7" * 400, "7" * 399 + "8", False, "are not within 0 of each other"),
        ("NumberCompare[0%]", "100", "98", True, "need not be alike"),
        ("NumberCompare[100%]", "1234567890123", "1234567890124", False, "not the same number"),
        ("NumberCompare[ExactMatch]", "1234,5 Kč", "1234.5", True, "are the same number"),
        ("NumberCompare[ExactMatch]", "1234,- zł", "PLN 1234", True, "are the same number"),
        ("NumberCompare[0]", "FR123", "KR123", False, "are not within 0 of each other"),
        ('Replace["ж","з"].[ExactMatch]', "Жук", "Зук", True, "are the same"),
        ("AcronymCompare[Acronym]", "P.G.E.", "Polska Grupa Energetyczna", True, "its initials"),
        ("AcronymCompare[Acronym]", "P. G. E.", "Polska Grupa Energetyczna", True, "its initials"),
        ("AcronymCompare[Acronym]", "GEW", "Gas und Elektrizitäts Werke", True, "its initials"),
        ("AcronymCompare[NoMatch]", "ABC", "Alpha Beta", True, "allowing for acronyms"),
        ('BothAre["gold"]', "Gold", "GOLD", True, 'are "gold" in both records'),
        ('BothAre["gold"]', "Tin", "Tin", False, 'are not "gold" in both records'),
        ('EitherIs["gold"]', "Gold", "", True, 'are "gold" in either record'),
        ("AcronymCompare[Acronym]", "WHO", "World Health Organization", True, "its initials"),
        ("NicknameCompare[Nickname]", "Bill", "William J", True, "can be one first name"),
        ("WeightedWords[100%]", "Thornby Mill", "Mill Thornbie", False, "counting most"),
        ("Cologne[Match]", "Meyer", "Maier", True, "sound alike (Cologne)"),
        ("DaitchMokotoff[Match]", "Auerbach", "Ohrbach", True, "sound alike (Daitch-Mokotoff)"),
    ],
)
def test_a_test_is_read_answered_explained_and_written(chain, left, right, holds, finding):
    found = step(chain, left, right)
    assert found.holds == holds
    assert fact(found, helps=holds).endswith(finding)
    assert comparison_text(found.node.comparison) == f"Generic_String.{chain}"


def test_filters_are_said_in_order():
    chain = 'Replace["^AC",""].LettersAndDigits.NoLeadingZeros[ExactMatch]'
    assert comparison_sentence(step(chain, "", "").node.comparison).endswith(
        'taking the text without "^AC", then letters and digits only, '
        "then numbers without their leading zeros"
    )


def test_replacements_cannot_grow_a_value_without_end():
    found = step('Replace[".","xxxxxxxxxx"].' * 12 + "[ExactMatch]", "AB", "CD")
    assert found.values == ("X" * 200, "X" * 200)


@pytest.mark.parametrize(
    ("chain", "message"),
    [
        ('Replace["(?=a)",""].[ExactMatch]', "not a regular expression that RE2 accepts"),
        ('Replace["a*",""].[ExactMatch]', "matches empty text"),
        (r'Replace["(a)","\\2"].[ExactMatch]', "uses group 2, but the pattern has 1 group"),
        (r'Replace["a","\\x"].[ExactMatch]', "a backslash goes before"),
        ('Replace["a",b].[ExactMatch]', "The replacement goes in double quotes"),
        (r'Replace["\\C",""].[ExactMatch]', "would cut a letter in two"),
        ("NumberCompare[-1]", "A tolerance runs from 0"),
        ('Replace["ü","ue"].[ExactMatch]', 'No value holds "ü".* Write "U"'),
        ('Replace["[–ß]",""].[ExactMatch]', 'Write "-"'),
        ('BothAre[""]', "To test for a blank"),
        ("BothAre[gold]", "text in double quotes"),
        ('ExactString["gold"]', "Put BothAre or EitherIs before the bracket"),
    ],
)
def test_mistakes_are_named(chain, message):
    with pytest.raises(RuleError, match=message):
        step(chain, "", "")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Surname.", "DaitchMokotoff"),
        ("Surname.LettersAndDigits.", "NoLeadingZeros"),
        ("Surname.NoLeadingZeros[", "ExactMatch"),
        ('Surname.Replace["a",""].', "NumberCompare"),
    ],
)
def test_completion_offers_them(typed, offered):
    text = "Match.L0={" + typed
    assert offered in [item.text for item in complete(text, len(text)).items]


@pytest.mark.parametrize(
    ("name", "codes"),
    [
        ("GOLDEN", "583600"),
        ("ALPERT", "087930"),
        ("BREUER", "791900"),
        ("MANNHEIM", "665600"),
        ("KLEINMAN", "586660"),
        ("TOPF", "370000"),
        ("AUERBACH", "097400 097500"),
        ("LIPSHITZ", "874400"),
        ("MOSKOWITZ", "645740"),
        ("PETERS", "734000 739400"),
        ("JACKSON", "145460 154600 445460 454600"),
    ],
)
def test_daitch_mokotoff_codes(name, codes):
    assert daitch_mokotoff(name) == codes.split()


def test_cologne_codes():
    names = pa.array(["MULLER-LUDENSCHEIDT", "WIKIPEDIA", "BRESCHNEW", "王", ""])
    assert cologne_codes(names).to_pylist() == ["65752682", "3412", "17863", "王", ""]


@pytest.mark.parametrize(
    ("part", "texts"),
    [
        (KeyPart(Element.SURNAME, algorithm=Algorithm.COLOGNE), ["1278"]),
        (KeyPart(Element.SURNAME, algorithm=Algorithm.DAITCH_MOKOTOFF), ["734000", "739400"]),
        (
            KeyPart(Element.SURNAME, algorithm=Algorithm.DAITCH_MOKOTOFF, truncate_to=3),
            ["734", "739"],
        ),
        (
            KeyPart(Element.FORENAMES, (), (Modifier.ROOT_NAME,), Algorithm.DAITCH_MOKOTOFF),
            ["770000", "979300"],
        ),
    ],
)
def test_a_record_gets_a_key_for_each_code(part, texts):
    keyer = Keyer(prepared("FORENAMES SURNAME", [["Bob", "Peters"], ["", ""]]).elements)
    key = Key("Sound", (part,))
    rows, found = keyer.texts(key, np.arange(2))
    assert rows.tolist() == [0] * len(texts)
    assert sorted(found.to_pylist()) == texts
    assert sorted(steps[0].kept for steps in keyer.steps(key, 0)) == texts
