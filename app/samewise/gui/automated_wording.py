"""What an automated model has learned, in plain words."""

from __future__ import annotations

import math

from samewise.matching.automated_fields import BLANK
from samewise.matching.automated_model import FieldModel, Model
from samewise.wording import listed

FIELD_HEADINGS = ("Field", "How duplicates usually compare", "Evidence", "Keeps records apart")
_STRENGTHS = {10: "Very strong", 6: "Strong", 2: "Moderate", 0.5: "Slight"}


def summary(model: Model) -> list[str]:
    sentences = [f"The records seem to hold about {_roughly(model.pairs[0])} pairs of duplicates."]
    kinds = zip(model.kinds[1:-1], model.pairs[1:-1], strict=True)
    if others := [f"{_roughly(pairs)} pairs of {kind}" for kind, pairs in kinds if pairs >= 10]:
        sentences.append(f"They also seem to hold about {listed(others, 'and')}, which are kept apart.")
    sentences.append(
        f"A score is the chance in 100 that two records are the same. The learned threshold is {model.threshold:g}."
    )
    if model.correction or any(any(field.corrections) for field in model.fields):
        sentences.append("Your decisions have been taken into account.")
    return sentences


def field_rows(model: Model) -> list[tuple[str, ...]]:
    """The field that tells most comes first."""
    telling = sorted(((*_usual(field), field) for field in model.fields), key=lambda one: -one[1])
    return [
        (
            field.label,
            f"{field.outcomes[cell]} ({field.m[cell]:.0%})",
            next((words for least, words in _STRENGTHS.items() if bits >= least), "Next to none"),
            "; ".join(field.outcomes[bar] for bar in field.bars),
        )
        for cell, bits, field in telling
    ]


def _usual(field: FieldModel) -> tuple[int, float]:
    """The commonest outcome among duplicates, and its weight in bits."""
    cell = max((cell for cell in range(len(field.m)) if cell != BLANK), key=lambda cell: field.m[cell])
    return cell, math.log2(field.m[cell] / field.u[cell])


def _roughly(count: float) -> str:
    return f"{float(f'{count:.2g}'):,.0f}"
