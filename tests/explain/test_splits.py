from dataclasses import dataclass

from making import key, prepared
from samewise.approaches.rules.settings import RuleSettings
from samewise.core.progress import Progress
from samewise.explain.explanation import Finding, explain
from samewise.explain.wording import account
from samewise.matching.clustering.linkage import Linkage
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.engine import match
from samewise.review.questions import Reason
from samewise.review.queue import ReviewQueue
from samewise.review.wording import why_asked
from samewise.rules.language.ruleset import parse_rules

# An email scores 90 and a phone 80, so the first two rows join before the third is weighed.
RULES = "Match.L1 = {Email[ExactMatch]}\nMatch.L2 = {Phone[ExactMatch]}"
ROWS = [
    "Ada Voss|ada@mail.example|",
    "Ada M Voss|ada@mail.example|020 7946 0001",
    "A Voss||020 7946 0001",
]


@dataclass(frozen=True)
class WeighingRules(RuleSettings):
    """Rules whose clusters are weighed as wholes, so that the scores are known in advance."""

    linkage: Linkage | None = None

    def judge(self, supplied):
        judge = super().judge(supplied)
        judge.linkage = self.linkage
        return judge


def split_by(linkage):
    settings = WeighingRules("test", (key("SURNAME"),), parse_rules(RULES), linkage=linkage)
    matched = match(prepared("NAME EMAIL PHONE", ROWS), settings, Progress())
    assert matched.clusters.ids.tolist() == [1, 1, 3]
    explanation = explain(matched, 1, 2)
    said = account(explanation, matched.records)
    return matched, explanation.finding, " ".join([said.headline, *said.details])


def test_unlike_clusters_give_their_average_and_their_weakest_pair():
    _, finding, words = split_by(Linkage(threshold=70, least_mean=50))
    assert finding is Finding.CLUSTERS_UNLIKE
    assert "score 40 on average, and 50 is needed. The least alike are 1 and 3." in words


def test_a_record_that_is_taken_is_named():
    _, finding, words = split_by(Linkage(threshold=70, least_mean=10, taken_factor=0.1))
    assert finding is Finding.BETTER_MATCH
    assert "but 2 already has a better match" in words


def test_a_source_that_seldom_repeats_is_named():
    name = prepared("NAME EMAIL PHONE", ROWS).records.sources[0].name
    _, finding, words = split_by(Linkage(threshold=70, least_mean=10, source_factors={name: 0.4}))
    assert finding is Finding.BETTER_MATCH
    assert f"but {name} has a record in both of their clusters" in words


def test_a_match_that_was_split_waits_for_review():
    matched, _, _ = split_by(Linkage(threshold=70, least_mean=50))
    questions = ReviewQueue.of(matched, Decisions()).questions
    assert (questions.reason.tolist(), questions.rows_at(0)) == ([Reason.HELD_APART], (1, 2))
    assert "too unlike as wholes" in why_asked(matched, (1, 2), Reason.HELD_APART, 80, None)
