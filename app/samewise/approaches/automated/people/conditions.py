"""Dependent evidence: the agreements that make another agreement likelier, even among strangers.

Two people of one town are in one county, and two Marys are both women. So a field can be weighed
under a condition, with one set of probabilities for the pairs that meet it and one for the rest.
The parts of a name have a fixed condition. For a field of unknown meaning, the condition is the one
that has most mutual information with it, as in Chow and Liu, "Approximating Discrete Probability
Distributions with Dependence Trees" (1968).
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from samewise.approaches.automated.checks import FIRST_WORD, Checks, any_of, named
from samewise.approaches.automated.people.fields import BLANK, Field, FieldRole
from samewise.core.arrays import Bools, Floats, Ints
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.fields import usual_fields
from samewise.rules.language.plan import Node
from samewise.standardise.elements import Supplied
from samewise.standardise.vocabulary import Element

# Saved models and explanations hold these names.
FORENAME = "forename"
_SURNAME = "surname"
_NAMES = (FORENAME, _SURNAME)
_ELEMENTS = {
    _SURNAME: Element.SURNAME,
    "date of birth": Element.DATE,
    "town": Element.LOCALITY,
    "postcode": Element.POSTCODE,
    "region": Element.PROVINCE,
    "email": Element.EMAIL,
    "phone": Element.PHONE,
}

_NAME_ROLES = {FieldRole.TITLE, FieldRole.MIDDLE_NAME, FieldRole.SURNAME}
UNKNOWN_ROLES = {FieldRole.OTHER, FieldRole.COMPANY}
_THE_SAME = BLANK + 1
# A condition must make agreement this many times likelier, in at least this many sampled pairs.
_LEAST_LIFT = 1.5
_FEWEST_PAIRS = 10


def conditions_of(supplied: Supplied, fields: Sequence[Field]) -> dict[str, Node]:
    """Return, by name, a rule for each agreement that a field may depend on."""
    conditions = {}
    for element, group in usual_fields(supplied, Element.FORENAMES):
        conditions[FORENAME] = Checks((group, group), element, FIRST_WORD).same
    for name, element in _ELEMENTS.items():
        for _, group in usual_fields(supplied, element):
            conditions[name] = Checks((group, group), element).same
    for field in fields:
        if field.role in UNKNOWN_ROLES:
            conditions[field.label] = field.reaching(_THE_SAME)
    return {name: named(name, rule) for name, rule in conditions.items()}


def choose_condition(
    field: Field, cells: Ints, conditions: Mapping[str, Node], pairs: Pairs, weights: Floats
) -> str:
    """Return the name of the condition that a field depends on, or "" if there is none.

    `cells` and `weights` are those of the sampled pairs.
    """
    if field.role in _NAME_ROLES:
        return FORENAME
    if field.role not in UNKNOWN_ROLES:
        return ""

    best = ""
    most_information = 0.0
    for name, rule in conditions.items():
        # A field depends only on earlier ones, so that no two explain each other away.
        if name == field.label:
            break

        # Duplicates agree on everything, so only pairs with different names are counted.
        other_names = [conditions[part] for part in _NAMES if part != name and part in conditions]
        counted = (cells != BLANK) & ~pairs.holds(any_of(*other_names))
        counted &= pairs.left != pairs.right
        agrees = cells[counted] == _THE_SAME
        information = _mutual_information(pairs.holds(rule)[counted], agrees, weights[counted])
        if information > most_information:
            best = name
            most_information = information
    return best


def _mutual_information(meets: Bools, agrees: Bools, weights: Floats) -> float:
    """Return what a condition tells about agreement, or 0 unless it makes that clearly likelier."""
    if np.count_nonzero(meets & agrees) < _FEWEST_PAIRS or meets.all():
        return 0

    # The table's rows are for the condition, and its columns for the agreement.
    joint = np.bincount(2 * meets + agrees, weights, 4).reshape(2, 2) / weights.sum()
    unmet, met = joint[:, 1] / joint.sum(axis=1)
    if met < _LEAST_LIFT * unmet:
        return 0
    independent = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    seen = joint > 0
    return float((joint[seen] * np.log(joint[seen] / independent[seen])).sum())
