"""Formatting tidies the layout of rules, and changes nothing else."""

from itertools import pairwise

import pytest

from rules.rule_samples import BUILT_IN_FILES, assert_formatting_is_safe, level_summaries
from samewise.rules.editing.formatting import format_rules
from samewise.rules.language.parsing import parse_tree


@pytest.mark.parametrize("path", BUILT_IN_FILES, ids=lambda path: path.stem)
def test_a_built_in_file_goes_to_a_tree_and_back_unchanged(path):
    text = path.read_text("utf-8")
    tree = parse_tree(text)
    assert not tree.errors

    outer_comments = set(tree.comments)
    for statement in tree.statements:
        outer_comments -= set(tree.comments_in(statement.span))
    spans = sorted(outer_comments | {statement.span for statement in tree.statements})

    # The statements and comments make up the whole text, with only white space between them.
    rebuilt = spans[0].of(text)
    for before, after in pairwise(spans):
        gap = text[before.end : after.start]
        assert not gap.strip()
        rebuilt += gap + after.of(text)
    assert rebuilt == text.strip()
    assert_formatting_is_safe(text)


def test_format():
    tests = [f"surname.levenshtein[{count}]" for count in range(6)]
    long_rule = "t.L0={" + "|".join(tests) + "}"
    text = "\n\nDEFINE x as l0. match.x={ t&date[nomatch] } // why  \n\n\n\n" + long_rule
    assert format_rules(text).splitlines() == [
        "define x as L0",
        "match.x = {t & Date[NoMatch]}  // why",
        "",
        "t.L0 = {",
        "    Surname.Levenshtein[0]",
        *(f"    | Surname.Levenshtein[{count}]" for count in range(1, 6)),
        "}",
    ]
    assert level_summaries(format_rules(text)) == level_summaries(text)
