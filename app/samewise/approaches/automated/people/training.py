"""Learning a model from unlabelled pairs, by expectation-maximisation (EM).

The E-step gives each sampled pair its probability of being in each latent class. The M-step uses
those to estimate the size of each class, and how its pairs agree on each field. See Winkler, "Using
the EM Algorithm for Weight Computation in the Fellegi-Sunter Model of Record Linkage" (1988).
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from samewise.approaches.automated.people.field_fit import (
    DUPLICATES,
    FEWEST_TO_LEARN_FROM,
    STRANGERS,
    FieldFit,
)
from samewise.approaches.automated.people.fields import PARTS_OF_A_NAME, Field, FieldRole
from samewise.approaches.automated.people.latent_classes import other_classes
from samewise.approaches.automated.people.model import FieldModel
from samewise.approaches.automated.people.sample import Sample
from samewise.core.arrays import Bools, Floats
from samewise.core.progress import Progress
from samewise.matching.comparing.evaluation import Comparer, Pairs
from samewise.matching.fields import holding, usual_fields
from samewise.rules.language.plan import Node
from samewise.standardise.vocabulary import Element

_ITERATIONS = 40
_ITERATIONS_WITHOUT_LEARNING = 8
_LEAST_CHANGE = 2e-4
# After this many iterations, the pairs that are almost surely strangers are set aside for speed.
_ITERATIONS_ON_ALL_PAIRS = 2
_SURELY_STRANGERS = 1 - 1e-4
# The term-frequency adjustments depend on the number of duplicates, so these iterations redo them.
_ITERATIONS_THAT_ADJUST = (1, 10)

# The other fields must be worth this much together, if they are to show how names vary.
_BITS_TO_VOUCH_FOR_NAMES = 12

_PRIOR_DUPLICATES_PER_RECORD = 0.2
# This many pairs are added to each class, so that none ever becomes empty.
_CLASS_PRIOR_PAIRS = 2
# One sampled pair may make up this share of a class, or else stand for this many times as many
# pairs as one that was sure to be drawn.
_MOST_SHARE_OF_CLASS = 0.002
_HARMLESS_WEIGHT_FACTOR = 3

# The first class after duplicates is that of relatives. A file has households if it has more than
# this many such pairs for each pair of duplicates.
_RELATIVES = DUPLICATES + 1
_RELATIVES_FOR_HOUSEHOLDS = 0.2
# A town is not enough to show who lives together. This share of the records must have one of these.
_SIGNS_OF_A_HOME = (Element.MINORSTREET_DESCRIPTION, Element.EMAIL, Element.PHONE)
_LEAST_SHARE_WITH_HOME = 0.1


class Fit:
    """The state of expectation-maximisation on one sample.

    `pairs` is the estimated number of the file's pairs in each class: duplicates, then the other
    classes, then strangers. `fields` holds the estimates for each field. No pair that meets
    the rule `two_people` is taken for duplicates, so such pairs show what relatives look like.
    """

    def __init__(
        self,
        fields: Sequence[Field],
        conditions: Mapping[str, Node],
        two_people: Node,
        comparer: Comparer,
        sample: Sample,
    ) -> None:
        pairs = Pairs(comparer, sample.left, sample.right)
        self._sampled_pairs = pairs
        self._two_people = two_people
        # These are the positions, among the kept pairs, of those that cannot be duplicates.
        self._impossible = np.zeros(0, np.intp)
        homes = usual_fields(comparer.elements.supplied, *_SIGNS_OF_A_HOME)
        with_home = np.count_nonzero(holding(comparer.elements, homes, sample.rows))
        self._shows_homes = bool(with_home > _LEAST_SHARE_WITH_HOME * len(sample.rows))
        self.classes = other_classes({field.role for field in fields}, self._shows_homes)
        self.fields = [FieldFit(field, self.classes, conditions, pairs, sample) for field in fields]
        self._keep_names_to_priors()
        self._sample_size = len(pairs)
        self._kept = np.arange(len(pairs))
        self._weights = sample.weights
        least_weight = (sample.records / max(len(sample.rows), 1)) ** 2
        self._harmless_weight = _HARMLESS_WEIGHT_FACTOR * least_weight

        records = max(sample.records, FEWEST_TO_LEARN_FROM)
        self._records = records
        priors = [latent.prior_per_record for latent in self.classes]
        limits = [latent.most_per_record for latent in self.classes]
        # Nearly all pairs are strangers, so the size of that class is never estimated again.
        self.pairs = records * np.array([_PRIOR_DUPLICATES_PER_RECORD, *priors, records / 2])
        self._most_pairs = records * np.array([np.inf, *limits])

    @property
    def duplicates_a_record(self) -> float:
        """The estimated number of duplicates that the average record has."""
        return float(2 * self.pairs[DUPLICATES] / self._records)

    @property
    def has_households(self) -> bool:
        """Whether the file shows homes with many relatives, beside its number of duplicates."""
        has_many = self.pairs[_RELATIVES] > _RELATIVES_FOR_HOUSEHOLDS * self.pairs[DUPLICATES]
        return bool(has_many) and self._shows_homes

    @property
    def twin_pairs(self) -> float:
        """The estimated number of the file's pairs of twins."""
        dates = (fit for fit in self.fields if fit.field.role is FieldRole.BIRTH_DATE)
        return float(sum(self.pairs[_RELATIVES] * fit.shares[_RELATIVES] for fit in dates))

    def field_models(self) -> tuple[FieldModel, ...]:
        """Return the model of each field, by the current estimates."""
        return tuple(field.model() for field in self.fields)

    def run(self, learning: bool, progress: Progress) -> Floats:
        """Fit the model, and return each sampled pair's probability of being a duplicate.

        Without `learning`, only the u probabilities are estimated, and the rest keep their priors.
        """
        iterations = _ITERATIONS if learning else _ITERATIONS_WITHOUT_LEARNING
        for iteration in range(iterations):
            progress.advance(iteration / _ITERATIONS)
            probabilities = self._class_probabilities()
            expected = self._expected_pairs(probabilities)

            for field in self.fields:
                field.update_u(expected)
            if learning:
                before = self.pairs.copy()
                self._update_classes(expected, iteration)
                if iteration > max(_ITERATIONS_THAT_ADJUST) and self._has_converged(before):
                    break

            if iteration + 1 == _ITERATIONS_ON_ALL_PAIRS:
                self._set_aside(probabilities[STRANGERS] > _SURELY_STRANGERS)

        duplicates = np.zeros(self._sample_size)
        duplicates[self._kept] = self._class_probabilities()[DUPLICATES]
        return duplicates

    def _keep_names_to_priors(self) -> None:
        """Stop the weights of names from loosening, unless other fields can show that they should.

        Only other fields can tell duplicates with unlike names from strangers with like ones.
        """
        names = [fit for fit in self.fields if fit.field.role in PARTS_OF_A_NAME]
        other_bits = sum(fit.bits_of_agreement for fit in self.fields if fit not in names)
        for fit in names:
            fit.keeps_to_priors = other_bits < _BITS_TO_VOUCH_FOR_NAMES

    def _has_converged(self, before: Floats) -> bool:
        """Return whether the duplicates and the relatives are about as many as they were."""
        changes = abs(self.pairs - before)[: _RELATIVES + 1]
        return bool((changes < _LEAST_CHANGE * before[: _RELATIVES + 1]).all())

    def _class_probabilities(self) -> Floats:
        """Do the E-step: return each pair's posterior probability, with a line for each class."""
        joint = np.repeat(self.pairs[:, None], len(self._weights), axis=1)
        for field in self.fields:
            joint *= field.likelihoods()
        joint[DUPLICATES, self._impossible] = 0
        return joint / joint.sum(axis=0)

    def _expected_pairs(self, probabilities: Floats) -> Floats:
        """Return how many of the file's pairs in each class each sampled pair stands for."""
        expected = probabilities * self._weights
        # Weight trimming: a pair that was drawn at random stands for very many, and by a fluke
        # could otherwise outweigh the rest of a small class.
        limits = np.maximum(_MOST_SHARE_OF_CLASS * self.pairs[:STRANGERS], self._harmless_weight)
        np.minimum(expected[:STRANGERS], limits[:, None], out=expected[:STRANGERS])
        return expected

    def _update_classes(self, expected: Floats, iteration: int) -> None:
        """Do the M-step for every class but strangers."""
        for field in self.fields:
            field.update_classes(expected, self.pairs, self._records)
            if iteration in _ITERATIONS_THAT_ADJUST:
                field.adjust_for_frequency(round(self.duplicates_a_record, 3))
        class_sizes = expected[:STRANGERS].sum(axis=1) + _CLASS_PRIOR_PAIRS
        self.pairs[:STRANGERS] = np.minimum(class_sizes, self._most_pairs)

    def _set_aside(self, is_stranger: Bools) -> None:
        """Count the marked pairs as strangers for good, and leave them out of later iterations."""
        self._kept = np.flatnonzero(~is_stranger)
        dropped_weights = np.where(is_stranger, self._weights, 0)
        for field in self.fields:
            field.keep_only(self._kept, dropped_weights)
        self._weights = self._weights[self._kept]
        self._impossible = np.flatnonzero(self._sampled_pairs.holds(self._two_people, self._kept))
