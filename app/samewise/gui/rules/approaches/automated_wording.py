"""What an automated model has learned, in plain words."""

from __future__ import annotations

import math

from samewise.approaches.automated.fields import BLANK
from samewise.approaches.automated.model import FieldModel, Model
from samewise.core.wording import listed

FIELD_HEADINGS = ("Field", "How duplicates usually compare", "Evidence", "Weighed together with")

# The least match weight, in bits, that earns each description.
_STRENGTHS = ((10, "Very strong"), (6, "Strong"), (2, "Moderate"), (0.5, "Slight"))
_MIN_PAIRS_TO_MENTION = 10


def summary_sentences(model: Model) -> list[str]:
    """Return sentences on how many duplicates the model expects, and on its threshold."""
    if model.bare:
        return ["The records have only one thing to compare, so equal values match."]
    if model.follows_presets:
        return [
            "There are too few records or duplicates to learn from, so the preset's rules decide "
            "most pairs."
        ]

    duplicate_pairs = _approximate(model.pairs[0])
    sentences = [f"The records seem to hold about {duplicate_pairs} pairs of duplicates."]

    # The first kind of pair is duplicates and the last is strangers. The rest only look alike.
    lookalikes = []
    for kind, pairs in zip(model.kinds[1:-1], model.pairs[1:-1], strict=True):
        if pairs >= _MIN_PAIRS_TO_MENTION:
            lookalikes.append(f"{_approximate(pairs)} pairs of {kind}")
    if lookalikes:
        sentences.append(
            f"They also seem to hold about {listed(lookalikes, 'and')}, which are kept apart."
        )

    sentences.append(
        "A score is the chance in 100 that two records are the same. "
        f"The learned threshold is {model.threshold:g}."
    )
    if model.false_share is not None:
        sentences.append(f"About {model.false_share:.1%} of the matches are expected to be false.")
    if model.allowed_differences:
        differences = listed([text.lower() for text in model.allowed_differences], "or")
        sentences.append(f"Duplicates often have {differences}, so that keeps no records apart.")
    if model.correction or any(any(field.corrections) for field in model.fields):
        sentences.append("Your decisions have been taken into account.")
    return sentences


def field_rows(model: Model) -> list[tuple[str, ...]]:
    """Return a row under `FIELD_HEADINGS` for each field, with the strongest evidence first."""
    fields = sorted(model.fields, key=_usual_weight, reverse=True)
    return [_field_row(field) for field in fields]


def _field_row(field: FieldModel) -> tuple[str, ...]:
    outcome = _usual_outcome(field)
    usual_comparison = f"{field.outcomes[outcome]} ({field.m[outcome]:.0%})"
    strength = _describe_strength(_usual_weight(field))
    return field.label, usual_comparison, strength, field.condition


def _usual_outcome(field: FieldModel) -> int:
    """Return the index of the commonest outcome among duplicates, other than a blank."""
    outcomes = [outcome for outcome in range(len(field.outcomes)) if outcome != BLANK]
    return max(outcomes, key=lambda outcome: field.m[outcome])


def _usual_weight(field: FieldModel) -> float:
    """Return the Fellegi-Sunter match weight of the field's usual outcome, in bits."""
    outcome = _usual_outcome(field)
    return math.log2(field.m[outcome] / field.u[outcome])


def _describe_strength(bits: float) -> str:
    for min_bits, description in _STRENGTHS:
        if bits >= min_bits:
            return description
    return "Next to none"


def _approximate(count: float) -> str:
    """Return the count to two significant figures, such as "12,000"."""
    rounded = float(f"{count:.2g}")
    return f"{rounded:,.0f}"
