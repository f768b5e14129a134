"""Files that come from elsewhere: nicknames, and rulesets that are saved as JSON strings."""

import json

import pytest

from samewise.core.errors import SamewiseError
from samewise.library.documents import read_document
from samewise.library.nickname_files import read_nicknames
from samewise.library.presets import load_rule_files
from samewise.rules.language.escaped_text import unescaped

RULES = '/* Mine */\r\nMatch.L0={Surname.DelimitedField["\\\\-",0].[ExactMatch]}\r\n'
KEYS = '[{"elementSpecifications": [{"elementType": "SURNAME"}]}]'


@pytest.mark.parametrize(
    "saved", [json.dumps(RULES), json.dumps(RULES)[1:-1], json.dumps({"rules": RULES}, indent=1)]
)
def test_an_escaped_ruleset_is_read(saved, tmp_path):
    rules = tmp_path / "Mine.rules"
    keys = tmp_path / "Mine.json"
    rules.write_text(saved + "\n")
    keys.write_text(json.dumps(KEYS))
    document = read_document(rules)
    assert (document.text, document.keys, document.description) == (RULES, KEYS, "Mine")
    assert load_rule_files(rules, keys) == document.settings()


@pytest.mark.parametrize(
    "text",
    [
        RULES,
        KEYS,
        KEYS[1:-1],
        RULES.splitlines()[1],
        "// C:\\rules\nMatch.L0={A}",
        '"\\ud800"',
        '"',
    ],
)
def test_other_text_is_left_alone(text):
    assert unescaped(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "William,Bill,Will\n",
        '# Mine\nName;Nickname\n"William";"Bill"\n\nWilliam;Will;Billy Boy;\n',
        "name1,relationship,name2\nWilliam,has_nickname,Bill\nWilliam,has_nickname,Will",
        "William: Bill, Will",
    ],
)
def test_nickname_files_of_several_layouts_are_read(text, tmp_path):
    path = tmp_path / "names.csv"
    path.write_text(text)
    assert read_nicknames(path) == [("William", "Bill"), ("William", "Will")]


@pytest.mark.parametrize(
    ("text", "message"), [("", "no nicknames"), ("Ann,Nan\nBill", "line 2"), ("Ann,0.5", "line 1")]
)
def test_a_file_that_is_not_of_nicknames_is_refused(text, message, tmp_path):
    path = tmp_path / "names.csv"
    path.write_text(text)
    with pytest.raises(SamewiseError, match=message):
        read_nicknames(path)


def test_a_json_file_is_read_as_the_kind_that_it_states(tmp_path):
    path = tmp_path / "mine.json"
    path.write_text(
        """{"kind": "custom", "scenarios":
        [{"key": {"field": "Surname"}, "match": [{"field": "Forenames"}]}]}"""
    )
    assert read_document(path).settings().kind == "custom"

    path.write_text("[]")
    with pytest.raises(SamewiseError, match="If it holds keys"):
        read_document(path)
