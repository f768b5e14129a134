"""Every address rule is run on its own example."""

from dataclasses import replace

import pyarrow as pa
import pytest

from grammar_examples import cells_of, marked_words
from samewise.core.tags import Tag
from samewise.standardise.addresses.classes import Role
from samewise.standardise.addresses.grammar import CompiledRule
from samewise.standardise.addresses.parser import AddressParser
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.splitting import WordSplitter
from samewise.standardise.countries import elsewhere
from samewise.standardise.countries.codes import country_code, names_in_addresses
from samewise.standardise.countries.registry import COUNTRIES
from samewise.standardise.vocabulary import Modifier

TAGS = (Tag.ADDRESS, Tag.LOCALITY, Tag.PROVINCE, Tag.POSTCODE)
ALL_PROFILES = [*(country.addresses for country in COUNTRIES), elsewhere.ADDRESSES]
PROFILES = [profile for profile in ALL_PROFILES if isinstance(profile, Profile)]


def profiles_of_each_rule():
    profiles = {}
    for profile in PROFILES:
        for rule in (*profile.ending_rules, *profile.street_rules):
            profiles.setdefault(rule, []).append(profile)
    return profiles


PROFILES_OF_RULE = profiles_of_each_rule()


def plain_elements(example, profile):
    fields = {tag: [pa.array([cell])] for tag, cell in zip(TAGS, cells_of(example), strict=False)}
    columns = AddressParser(profile, names_in_addresses(), country_code).parse(fields, size=1)
    return {
        element: column[0]
        for (element, modifier), column in columns.items()
        if modifier is Modifier.DEFAULT
    }


def words_claimed_by(rule, profile):
    """Parse a rule's example, and return each word that this very rule gave a role to."""
    words = []
    claimed = []
    split = WordSplitter.split
    apply = CompiledRule.apply

    def recording_split(splitter, lines):
        tokens = split(splitter, lines)
        words.extend(tokens.words.take(tokens.codes).to_pylist())
        return tokens

    def recording_apply(compiled, row):
        result = apply(compiled, row)
        if compiled.rule is rule:
            for word, before, after in zip(words, row, result, strict=False):
                if before != after:
                    claimed.append((word, Role(after).name))
        return result

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(WordSplitter, "split", recording_split)
        patch.setattr(CompiledRule, "apply", recording_apply)
        plain_elements(rule.example, profile)
    return claimed


def is_needed(rule, profile):
    """Return whether the rule's example gives other elements when the profile lacks the rule."""
    lacking = replace(
        profile,
        ending_rules=[other for other in profile.ending_rules if other is not rule],
        street_rules=[other for other in profile.street_rules if other is not rule],
    )
    return plain_elements(rule.example, lacking) != plain_elements(rule.example, profile)


@pytest.mark.parametrize("rule", PROFILES_OF_RULE, ids=lambda rule: rule.name)
def test_a_rule_decides_its_example(rule):
    """An example is written for one country, so it need hold in only one profile."""
    expected = marked_words(rule.example)
    assert expected

    claims = {}
    for profile in PROFILES_OF_RULE[rule]:
        claimed = words_claimed_by(rule, profile)
        if claimed == expected and is_needed(rule, profile):
            return
        claims[profile.word_file.stem] = claimed
    pytest.fail(f"The rule claims the wrong words, or others would do its work. It claims {claims}")


def test_no_two_rules_have_one_name():
    names = [rule.name for rule in PROFILES_OF_RULE]
    assert len(set(names)) == len(names)


@pytest.mark.parametrize("profile", PROFILES, ids=lambda profile: profile.word_file.stem)
def test_every_street_rule_compiles_in_its_profile_s_terms(profile):
    for rule in profile.street_rules:
        assert profile.street_terms.compile(rule.pattern).roles


REWRITES = [rewrite for profile in PROFILES for rewrite in profile.rewrites]


@pytest.mark.parametrize("rewrite", REWRITES, ids=lambda rewrite: rewrite.example[0])
def test_a_rewrite_changes_its_example(rewrite):
    before, after = rewrite.example
    rewritten = WordSplitter(frozenset(), [rewrite]).rewrite(pa.array([before]))
    assert rewritten.to_pylist() == [after]
