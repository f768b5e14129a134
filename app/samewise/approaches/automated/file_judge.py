"""The automated approach's judge, which hands each pair to the judge of its kind of row."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from samewise.approaches.automated.checks import Checks, all_of
from samewise.approaches.automated.entities import (
    Entity,
    are_firms_read_as_people,
    are_organisations,
)
from samewise.approaches.automated.evidence import LOWEST_KEPT, Clue, WeightEvidence
from samewise.approaches.automated.file_model import FileModel
from samewise.approaches.automated.organisations.judge import OrganisationJudge
from samewise.approaches.automated.organisations.sites import SiteLevel, Sites
from samewise.approaches.automated.people.judge import AutomatedJudge
from samewise.core.arrays import Bools, Ints
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.evidence import Evidence
from samewise.matching.fields import own_fields
from samewise.matching.judge import Judge, Verdicts
from samewise.rules.language.plan import NO_MATCH, Named, Node, Not
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element

_OTHER_KINDS = "One record is a person, and the other an organisation."
_SCORE_OF_ONE_FIRM = 99
_LEVEL_OF_ONE_FIRM = 1


def judge_of(
    entity: Entity,
    model: FileModel,
    supplied: Supplied,
    threshold: float,
    *,
    keeps_forbidden: bool = False,
) -> Judge:
    """Return the judge for records that supply these elements."""
    judges: list[Judge] = []
    if model.people:
        people = AutomatedJudge(model.people, supplied, threshold, keeps_forbidden=keeps_forbidden)
        judges.append(people)
    if model.organisations:
        judges.append(OrganisationJudge(model.organisations, supplied, threshold))

    judge = judges[0] if len(judges) == 1 else MixedJudge(entity, supplied, threshold, *judges)
    judge.warnings = model.warnings
    judge.linkage = model.repeats.linkage(threshold)
    return judge


class MixedJudge(Judge):
    """Judges a file that holds both people and organisations."""

    scenario_names = ("Automated",)
    threshold: float
    lowest_kept = LOWEST_KEPT

    def __init__(
        self,
        entity: Entity,
        supplied: Supplied,
        threshold: float,
        people: Judge,
        organisations: Judge,
    ) -> None:
        self._entity = entity
        self._people = people
        self._organisations = organisations
        self._sites = Sites(supplied)
        self.threshold = threshold
        self.nodes = (*people.nodes, *organisations.nodes)

        # The rows of the lesser kind lack what marks the other kind. Its keys and cautions must
        # leave alone a firm's contact, or a person's employer.
        if entity == "person":
            usual, lesser, mark = people, organisations, Element.FORENAMES
        else:
            usual, lesser, mark = organisations, people, Element.COMPANY
        lesser_keys = [
            replace(key, only_without=mark) for key in lesser.keys if key not in usual.keys
        ]
        self.keys = (*usual.keys, *lesser_keys)
        lesser_nevers = [_unless_given(mark, supplied, never) for never in lesser.nevers]
        self.nevers = (*usual.nevers, *lesser_nevers)

    @property
    def traced_nodes(self) -> tuple[Node, ...]:
        """None is traced, because the weights in the evidence explain a score."""
        return ()

    def verdicts(self, pairs: Pairs) -> Verdicts:
        """Judge each pair as what it is. A pair that neither judge takes does not match."""
        size = len(pairs)
        verdicts = Verdicts(
            np.full(size, NO_MATCH, np.int8), np.zeros(size, np.float32), np.zeros(size, np.int8)
        )
        for judge, is_its in self._pairs_by_judge(pairs):
            chosen = np.flatnonzero(is_its)
            if len(chosen):
                its_pairs = Pairs(pairs.comparer, pairs.left.take(chosen), pairs.right.take(chosen))
                for whole, part in zip(verdicts, judge.verdicts(its_pairs), strict=True):
                    whole[chosen] = part

        if self.threshold <= _SCORE_OF_ONE_FIRM:
            one_firm = self._find_firms_read_as_people(pairs)
            verdicts.level[one_firm] = _LEVEL_OF_ONE_FIRM
            verdicts.score[one_firm] = _SCORE_OF_ONE_FIRM
        return verdicts

    def evidence(self, pair: Pairs) -> Evidence | None:
        """Return the evidence of the judge that takes the pair."""
        if len(self._find_firms_read_as_people(pair)):
            bits = math.log2(_SCORE_OF_ONE_FIRM / (100 - _SCORE_OF_ONE_FIRM))
            clue = Clue("Company", "The same but for its legal form, at the same door", bits)
            return WeightEvidence(0, (clue,), _SCORE_OF_ONE_FIRM, self.threshold)
        for judge, is_its in self._pairs_by_judge(pair):
            if is_its[0]:
                return judge.evidence(pair)
        return WeightEvidence(0, (), 0, self.threshold, _OTHER_KINDS)

    def _find_firms_read_as_people(self, pairs: Pairs) -> Ints:
        """Return the indices of the pairs that are one firm, though one looks like a person."""
        elements = pairs.comparer.elements
        left = are_organisations(self._entity, elements, pairs.left)
        right = are_organisations(self._entity, elements, pairs.right)
        mixed = np.flatnonzero(left != right)
        firms = np.where(left, pairs.left, pairs.right).take(mixed)
        people = np.where(left, pairs.right, pairs.left).take(mixed)

        named_alike = are_firms_read_as_people(elements, people, firms)
        sites = self._sites.levels(Pairs(pairs.comparer, people[named_alike], firms[named_alike]))
        return mixed[named_alike][sites <= SiteLevel.NEAR_DOOR]

    def _pairs_by_judge(self, pairs: Pairs) -> list[tuple[Judge, Bools]]:
        elements = pairs.comparer.elements
        left = are_organisations(self._entity, elements, pairs.left)
        right = are_organisations(self._entity, elements, pairs.right)
        # In a file of organisations, a row with only a contact may be a firm whose name is missing.
        of_organisations = left | right if self._entity == "business" else left & right
        return [(self._people, ~left & ~right), (self._organisations, of_organisations)]


def _unless_given(element: Element, supplied: Supplied, never: Node) -> Node:
    """Return the rule, for only the pairs in which neither record has the element."""
    for _, group in own_fields(supplied, element):
        checks = Checks((group, group), element)
        limited = all_of(checks.blank, Not(checks.one_given), never)
        return Named(never.name, 0, limited) if isinstance(never, Named) else limited
    return never
