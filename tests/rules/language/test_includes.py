"""`@include` finds each file once, only within its folders, and reports what goes wrong."""

import pytest

from rules.rule_samples import errors_in, level_summaries
from samewise.rules.language.limits import MOST_CHARACTERS, MOST_INCLUDES
from samewise.rules.language.ruleset import parse_rules

MATCH = "Match.L0={Phone[ExactMatch]}\n"


@pytest.fixture
def folder(tmp_path):
    """Return a ruleset's folder with two files in it. Another file lies just outside."""
    folder = tmp_path / "my rules [é]"
    (folder / "parts").mkdir(parents=True)
    (folder / "parts/tel.rules").write_text(
        "@default.country=USA\nTel.L0={Phone[ExactMatch]} // last", "utf-8-sig"
    )
    (folder / "parts/both.rules").write_text(
        '@include "tel.rules"\n/* both */ Both.L0={Tel & Date[NoMatch]}'
    )
    (tmp_path / "outside.rules").write_text("Secret.L0={Phone[ExactMatch]}")
    return folder


def test_each_file_is_included_once_and_flat_text_stands_alone(folder):
    text = (
        '@include "parts/both.rules" @include /* again */ "parts\\tel.rules" Match.L0={Both | Tel}'
    )
    ruleset = parse_rules(text, folder=folder)
    assert ruleset.text == text
    assert ruleset.default_country == "USA"

    expected = ["((Phone & Date) | Phone)", None, None, None]
    assert level_summaries(text, folder=folder) == expected
    assert level_summaries(ruleset.flat_text) == expected
    for comment in ("// last", "/* both */", "/* again */"):
        assert ruleset.flat_text.count(comment) == 1


def test_the_including_file_chooses_the_country(folder):
    ruleset = parse_rules(
        f'@include "parts/tel.rules"\n@default.country=AUS\n{MATCH}', folder=folder
    )
    assert ruleset.default_country == parse_rules(ruleset.flat_text).default_country == "AUS"


def test_the_folder_comes_before_the_built_in_rules(folder):
    text = '@include "GBR_Location_Default.rules"'
    assert parse_rules(text, folder=folder).default_country == "GBR"
    (folder / "GBR_Location_Default.rules").write_text(MATCH)
    assert parse_rules(text, folder=folder).default_country is None


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_in_another_encoding_is_named(folder, encoding):
    (folder / "other.rules").write_text(
        f"// The café's rules, as the café's owner wrote them\n{MATCH}", encoding
    )
    (error,) = errors_in('@include "other.rules"', folder=folder)
    assert "is not UTF-8" in error.cause


@pytest.mark.parametrize(
    "name", ["../outside.rules", "parts/../../outside.rules", "{outside}", "parts", "", "a\\u0000"]
)
def test_an_include_never_leaves_its_folders(folder, name):
    written = name.format(outside=(folder.parent / "outside.rules").as_posix())
    (error,) = errors_in(f'{MATCH}@include "{written}"', folder=folder)
    assert error.line == 2


def test_a_link_out_of_the_folder_is_not_followed(folder):
    try:
        (folder / "link.rules").symlink_to(folder.parent / "outside.rules")
    except OSError:
        pytest.skip("This account cannot make links.")
    assert "There is no file" in errors_in(f'{MATCH}@include "link.rules"', folder=folder)[0].cause


def test_without_a_folder_only_built_in_rules_are_found(folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert "There is no file" in errors_in(f'{MATCH}@include "parts/tel.rules"')[0].cause


def test_a_missing_file_is_the_only_problem_and_has_a_suggestion(folder):
    (error,) = errors_in('@include "parts/tell.rules"\nMatch.L0={Tel}', folder=folder)
    assert error.nearest == "parts/tel.rules"


def test_a_problem_in_an_included_file_is_placed_there(folder):
    (folder / "bad.rules").write_text("\nX.L0={Fone[ExactMatch]}")
    (error,) = errors_in(f'@include "bad.rules"\n{MATCH}', folder=folder, name="main.rules")
    assert (error.file, error.line, error.column, error.included) == (
        "bad.rules",
        2,
        7,
        True,
    )


def test_a_cycle(folder):
    (folder / "a.rules").write_text('@include "b.rules"')
    (folder / "b.rules").write_text('@include "a.rules"')
    assert (
        "a.rules > b.rules > a.rules"
        in errors_in(f'@include "a.rules"\n{MATCH}', folder=folder)[0].cause
    )


def test_limits_count_the_included_files(folder):
    for number in range(MOST_INCLUDES + 1):
        (folder / f"{number}.rules").write_text(f'@include "{number + 1}.rules"')
    assert "files at most" in errors_in(f'@include "0.rules"\n{MATCH}', folder=folder)[0].cause
    (folder / "large.rules").write_text(" " * MOST_CHARACTERS)
    assert (
        "longer than the limit"
        in errors_in(f'@include "large.rules"\n{MATCH}', folder=folder)[0].cause
    )
