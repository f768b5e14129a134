"""Correcting the model for organisations by reviewers' decisions, as is done for people."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from samewise.approaches.automated.organisations.cautions import caution_rules
from samewise.approaches.automated.organisations.comparing import CELL_SHAPE
from samewise.approaches.automated.organisations.judge import OrganisationJudge
from samewise.approaches.automated.organisations.model import OrganisationModel
from samewise.approaches.automated.teaching import is_overruled, logistic_regression
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.comparing.evaluation import Pairs

if TYPE_CHECKING:
    from samewise.matching.prepared import Prepared

# A cell's share of duplicates is little more than a guess, so its own correction may be this many
# times as large as one that it shares with other cells.
_CELL_SCALE = 2


def corrected(
    model: OrganisationModel, prepared: Prepared, decisions: Decisions
) -> OrganisationModel:
    """Return the model with the odds of its cells moved towards what reviewers decided."""
    decided = np.concatenate([decisions.same, decisions.different])
    if not len(decided):
        return model
    is_same = np.arange(len(decided)) < len(decisions.same)
    pairs = Pairs(prepared.comparer, decided[:, 0], decided[:, 1])
    judge = OrganisationJudge(model, prepared.elements.supplied, model.threshold)
    outcomes = judge.comparisons.outcomes(pairs)

    # Each cell has a feature of its own, and one for each of its levels. The lines of an identity
    # matrix are the one-hot encodings.
    levels = np.indices(CELL_SHAPE).reshape(len(CELL_SHAPE), -1)
    by_level = [np.eye(size)[line] for size, line in zip(CELL_SHAPE, levels, strict=True)]
    features = np.hstack([_CELL_SCALE * np.eye(len(model.cell_odds)), *by_level])
    log_odds = judge.bits(outcomes) * np.log(2)
    coefficients = logistic_regression(features[outcomes.cells], log_odds, is_same)
    cell_odds = np.array(model.cell_odds) + features @ coefficients / np.log(2)

    rules = caution_rules(judge.comparisons)
    cautions = [
        caution
        for caution, rule in rules.items()
        if caution in model.cautions and not is_overruled(pairs.holds(rule), is_same)
    ]
    return replace(
        model,
        cell_odds=tuple(cell_odds.round(3).tolist()),
        cautions=tuple(caution.value for caution in cautions),
        corrected=True,
    )
