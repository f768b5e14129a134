"""Verdicts on pairs of people. A score is the probability of a match, as a percentage.

It comes from the model's odds, with three exceptions. A pair cannot match if it agrees on too
little, or has a difference that the presets forbid. Where there was too little to learn from, the
presets decide most pairs. Where there is only one thing to compare, equal values match.
"""

from __future__ import annotations

import numpy as np

from samewise.approaches.automated.evidence import LOWEST_KEPT, Clue, WeightEvidence
from samewise.approaches.automated.people.conditions import UNKNOWN_ROLES
from samewise.approaches.automated.people.fields import BLANK, FieldRole, Trait
from samewise.approaches.automated.people.model import Model
from samewise.approaches.automated.people.scoring import Scorer, Weighed
from samewise.approaches.automated.people.weighing import Weigher
from samewise.core.arrays import Bools, Floats, Ints
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.identity import TOP_SCORE, Identity, levels_of
from samewise.matching.judge import Judge, Verdicts
from samewise.rules.language.plan import NO_MATCH, AnyOf, Named, Node
from samewise.standardise.elements import Supplied

_HIGHEST_ODDS_KEPT = 100 / LOWEST_KEPT - 1
_THEMES_NEEDED = 2
_PARTS_OF_A_NAME = 2
_POSSIBLE = NO_MATCH - 1

# Where the presets decide, a pair's score is that of its level, from Exact to Possible.
_SCORE_BY_PRESET_LEVEL = np.array([99.95, 99.5, 95, 85])
_ODDS_BY_PRESET_LEVEL = 100 / _SCORE_BY_PRESET_LEVEL - 1
# A pair that they do not match is then at best a near miss with this score, unless its odds
# against are very low and it agrees on one more theme.
_SCORE_OF_A_NEAR_MISS = 40
_ODDS_OF_A_NEAR_MISS = 100 / _SCORE_OF_A_NEAR_MISS - 1
_ODDS_TO_OVERRULE_PRESETS = 0.01
# With only one thing to compare, equal values have at most these odds against, which are low
# enough for the pair to be Exact.
_ODDS_OF_EQUAL_VALUES = 0.0005


class AutomatedJudge(Judge):
    """Scores pairs of people by the model."""

    scenario_names = ("Automated",)
    threshold: float
    lowest_kept = LOWEST_KEPT

    def __init__(
        self, model: Model, supplied: Supplied, threshold: float, *, keeps_forbidden: bool = False
    ) -> None:
        """With `keeps_forbidden`, a match but for a forbidden difference is a faint near miss."""
        self._model = model
        self._keeps_forbidden = keeps_forbidden
        self._identity = Identity(supplied)
        self.scorer = Scorer(model, supplied)
        presets = self.scorer.presets
        weighers = self.scorer.weighers

        self._differences = [
            rule
            for difference, rule in presets.nevers.items()
            if difference not in model.allowed_differences
        ]
        self.nevers = (*self._differences, *_outcomes_having(Trait.SEPARATES, weighers))
        self._lowering = AnyOf(_outcomes_having(Trait.LOWERS, weighers))
        self.threshold = threshold
        self.keys = (*model.keys, *self._identity.keys)
        self.warnings = model.warnings
        self.nodes = tuple(node for weigher in weighers for node in weigher.field.nodes)

    @property
    def traced_nodes(self) -> tuple[Node, ...]:
        """None is traced, because the weights in the evidence explain a score."""
        return ()

    def verdicts(self, pairs: Pairs) -> Verdicts:
        """Score each pair by the model, except that an Exact pair has the top score."""
        scores = self.scores(pairs)
        exact = self._identity.exact(pairs, scores)
        scores[exact] = TOP_SCORE
        levels = levels_of(scores, exact, max(self.threshold, LOWEST_KEPT))
        return Verdicts(levels, scores, np.zeros(len(scores), np.int8))

    def scores(self, pairs: Pairs) -> Floats:
        """Return each pair's score, or 0 where it is not worth keeping."""
        # A pair with hopeless odds can be dropped early only if nothing overrules the odds.
        is_overruled = self._model.follows_presets or self._model.bare
        weighed = self.scorer.weigh(pairs, np.inf if is_overruled else _HIGHEST_ODDS_KEPT)
        odds_against = self.odds_against(pairs, weighed) * np.exp(-weighed.corrections)

        hopeful = np.flatnonzero((odds_against <= _HIGHEST_ODDS_KEPT) & ~weighed.separated)
        weighed = weighed.take(hopeful)
        odds_against = odds_against.take(hopeful)
        percentages = np.round(100 / (1 + odds_against), 2)

        lacking = ~self._agrees_enough(pairs, weighed)
        is_near_miss = _is_likely_by_name(weighed, odds_against)
        percentages[lacking] = np.where(is_near_miss[lacking], _SCORE_OF_A_NEAR_MISS, 0)
        forbidden = pairs.holds(AnyOf(tuple(self._differences)), weighed.among)
        would_match = percentages >= self.threshold
        percentages[forbidden] = 0
        if self._keeps_forbidden:
            percentages[forbidden & would_match] = LOWEST_KEPT

        scores = np.zeros(len(pairs), np.float32)
        scores[weighed.among] = percentages
        return scores

    def odds_against(self, pairs: Pairs, weighed: Weighed) -> Floats:
        """Return the odds against each of the weighed pairs, before reviewers' corrections."""
        odds = weighed.odds_against.sum(axis=0)
        if self._model.follows_presets:
            odds = self._follow_presets(pairs, weighed, odds)
        if self._model.bare:
            equal = self._are_equal_values(pairs, weighed)
            odds = np.where(equal, np.minimum(odds, _ODDS_OF_EQUAL_VALUES), odds)
        return odds

    def _follow_presets(self, pairs: Pairs, weighed: Weighed, odds: Floats) -> Floats:
        levels = pairs.first_holding(self.scorer.presets.levels, weighed.among)
        has_theme_to_spare = np.bitwise_count(weighed.agreed_bits) > self._themes_needed(weighed)
        overrules = has_theme_to_spare & (weighed.doubts == 0) & (odds <= _ODDS_TO_OVERRULE_PRESETS)
        # A pair that overrules the presets ranks with their loosest matches.
        levels[overrules & (levels == NO_MATCH)] = _POSSIBLE
        levels[(levels < NO_MATCH) & pairs.holds(self._lowering, weighed.among)] = _POSSIBLE

        unmatched_odds = np.maximum(odds, _ODDS_OF_A_NEAR_MISS)
        matched_odds = _ODDS_BY_PRESET_LEVEL.take(levels, mode="clip")
        return np.where(levels < NO_MATCH, matched_odds, unmatched_odds)

    def _are_equal_values(self, pairs: Pairs, weighed: Weighed) -> Bools:
        """Return whether each pair is equal in the only thing that there is to compare."""
        return pairs.holds(self.scorer.equal_values, weighed.among)

    def _themes_needed(self, weighed: Weighed) -> Ints:
        return _THEMES_NEEDED + weighed.doubts

    def _agrees_enough(self, pairs: Pairs, weighed: Weighed) -> Bools:
        """Return whether each pair agrees on enough to match, whatever its odds."""
        enough = np.bitwise_count(weighed.agreed_bits) >= self._themes_needed(weighed)
        has_whole_name = weighed.whole_names == _PARTS_OF_A_NAME
        if self._model.name_suffices:
            enough |= has_whole_name
        elif self._model.lone_name_suffices:
            enough |= has_whole_name & ~weighed.has_more_than_name
        if self._model.bare:
            enough |= self._are_equal_values(pairs, weighed)

        # What is enough for the presets, such as an email of one's own, is enough for the model.
        lacking = np.flatnonzero(~enough)
        levels = pairs.first_holding(self.scorer.presets.levels, weighed.among.take(lacking))
        enough[lacking] = levels < NO_MATCH
        return enough

    def evidence(self, pair: Pairs) -> WeightEvidence:
        """Return how each field moves the odds, and then anything that overrules them."""
        weighed = self.scorer.weigh(pair)
        prior = _bits(self.scorer.prior_odds_against.sum()) + self._model.correction / np.log(2)
        clues = _field_clues(self.scorer, pair)

        odds_against = self.odds_against(pair, weighed)[0]
        overruled_bits = _bits(odds_against / weighed.odds_against.sum())
        if overruled_bits:
            clues.append(self._overruling_clue(overruled_bits))

        if self._identity.identical(pair):
            return WeightEvidence(prior, tuple(clues), TOP_SCORE, self.threshold, identical=True)

        score = float(self.verdicts(pair).score[0])
        odds_against *= np.exp(-weighed.corrections[0])
        held_back = ""
        if not score and odds_against <= _HIGHEST_ODDS_KEPT:
            held_back = self._why_held_back(pair, weighed)
        elif score and not self._agrees_enough(pair, weighed)[0]:
            bits = _bits(_ODDS_OF_A_NEAR_MISS / odds_against)
            clues.append(Clue("Only the name agrees", "Too little for a match", bits))
        return WeightEvidence(prior, tuple(clues), score, self.threshold, held_back)

    def _overruling_clue(self, bits: float) -> Clue:
        if self._model.bare:
            return Clue("Only one thing to compare", "Equal values match", bits)
        return Clue("Little to learn from", "The preset's rules decide", bits)

    def _why_held_back(self, pair: Pairs, weighed: Weighed) -> str:
        """Return why a pair scores 0 whatever its odds, or ""."""
        for never in self.nevers:
            if isinstance(never, Named) and pair.holds(never)[0]:
                return f"{never.name}. Duplicates in this file hardly ever differ so."
        if not self._agrees_enough(pair, weighed)[0]:
            return (
                f"These records would have to agree on {self._themes_needed(weighed)[0]} things. "
                "A name counts as one, as does an address."
            )
        return ""


def _is_likely_by_name(weighed: Weighed, odds_against: Floats) -> Bools:
    """Return whether each pair has one name, which is rare enough to deserve a reviewer's look."""
    return (weighed.whole_names == _PARTS_OF_A_NAME) & (odds_against < _ODDS_OF_A_NEAR_MISS)


def _outcomes_having(trait: Trait, weighers: list[Weigher]) -> tuple[Node, ...]:
    """Return a rule for each outcome that has the trait."""
    rules: list[Node] = []
    for weigher in weighers:
        field = weigher.field
        for cell in np.flatnonzero(field.having(trait)).tolist():
            rules.append(Named(field.cell_labels[cell], 0, field.reaching(cell)))
    return tuple(rules)


def _field_clues(scorer: Scorer, pair: Pairs) -> list[Clue]:
    """Return how far each field moves a pair's odds, beyond what the other fields have said.

    A surname and an address say much the same, since relatives share both, and whichever came first
    would get all the credit. So the fields are taken forwards and backwards, and the two averaged.
    """
    order = list(FieldRole)
    weighers = sorted(scorer.weighers, key=lambda weigher: order.index(weigher.field.role))
    observations = [weigher.observe(pair, np.arange(1)) for weigher in weighers]
    factors = [
        weigher.odds_against(observed)[:, 0]
        for weigher, observed in zip(weighers, observations, strict=True)
    ]
    forwards = _bits_added(scorer.prior_odds_against, factors)
    backwards = _bits_added(scorer.prior_odds_against, factors[::-1])[::-1]

    clues = []
    for weigher, observed, bits in zip(
        weighers, observations, (forwards + backwards) / 2, strict=True
    ):
        cell = int(observed.outcomes.cells[0])
        outcome = "Not given" if cell == BLANK else weigher.field.cell_labels[cell]
        meets_condition = observed.entries[0] != cell
        if meets_condition and weigher.field.role in UNKNOWN_ROLES:
            outcome += f", given the same {weigher.model.condition}"
        weight = bits + weigher.corrections[cell] / np.log(2)
        clues.append(Clue(weigher.field.label, outcome, float(weight)))
    return clues


def _bits_added(prior_odds_against: Floats, factors: list[Floats]) -> Floats:
    """Return the match weight that each field's factors add, when they are applied in turn."""
    totals = np.cumprod([prior_odds_against, *factors], axis=0).sum(axis=1)
    return -np.diff(np.log2(totals))


def _bits(odds_against: float) -> float:
    """Return the match weight of these odds, where one bit doubles the odds of a match."""
    return -float(np.log2(odds_against))
