"""What an automated model has learned, in plain words."""

from __future__ import annotations

import math

import numpy as np

from samewise.approaches.automated.file_model import FileModel
from samewise.approaches.automated.organisations.comparing import CELL_SHAPE, Crowding
from samewise.approaches.automated.organisations.model import OrganisationModel
from samewise.approaches.automated.organisations.names import NAME_LABELS, NameLevel
from samewise.approaches.automated.organisations.sites import SITE_LABELS, SiteLevel
from samewise.approaches.automated.people.fields import BLANK
from samewise.approaches.automated.people.model import FieldModel, Model
from samewise.core.wording import listed

FIELD_HEADINGS = ("Field", "How duplicates usually compare", "Evidence", "Weighed together with")

# The least match weight, in bits, that earns each description.
_STRENGTHS = ((10, "Very strong"), (6, "Strong"), (2, "Moderate"), (0.5, "Slight"))
_MIN_PAIRS_TO_MENTION = 10


def summary_sentences(model: FileModel) -> list[str]:
    """Return sentences on what the file seems to hold, and on the threshold."""
    main = model.main
    sentences = _of_people(main) if isinstance(main, Model) else _of_organisations(main)
    if model.people and model.organisations:
        sentences.append("People and organisations are each matched with their own kind.")
    if model.repeats.taken_factor < 1:
        sentences.append("Duplicates come in pairs, so a third record needs a better score.")
    return sentences


def key_descriptions(model: FileModel) -> list[str]:
    """Return what two records must share to be compared."""
    descriptions = [key.description for key in model.people.keys] if model.people else []
    if model.organisations:
        descriptions += ["A company's name", "A rare word of it", "A door", "A contact detail"]
    return descriptions


def _of_organisations(model: OrganisationModel) -> list[str]:
    sentences = [
        "Each word of a name counts by how rare it is in these records. "
        "A score is the chance in 100 that two records are the same."
    ]
    if model.false_share is not None:
        sentences.append(f"About {model.false_share:.1%} of the matches are expected to be false.")
    if model.corrected:
        sentences.append("Your decisions have been taken into account.")
    return sentences


def _of_people(model: Model) -> list[str]:
    if model.bare:
        return ["The records have only one thing to compare, so equal values match."]
    if model.follows_presets:
        return [
            "There are too few records or duplicates to learn from, so the preset's rules decide "
            "most pairs."
        ]

    duplicate_pairs = _approximate(model.pairs[0])
    sentences = [
        f"The records seem to hold about {duplicate_pairs} pairs of duplicates. "
        "That is an estimate, which includes pairs with too little in common to be matched."
    ]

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


def field_rows(model: FileModel) -> list[tuple[str, ...]]:
    """Return a row under `FIELD_HEADINGS` for each field, with the strongest evidence first."""
    main = model.main
    if isinstance(main, OrganisationModel):
        return _organisation_rows(main)
    fields = sorted(main.fields, key=_usual_weight, reverse=True)
    return [_field_row(field) for field in fields]


def _organisation_rows(model: OrganisationModel) -> list[tuple[str, ...]]:
    odds = np.reshape(model.cell_odds, CELL_SHAPE)[:, :, Crowding.NONE]
    at_best_site = odds[:, SiteLevel.SAME_DOOR] if model.has_addresses else odds[:, SiteLevel.BLANK]
    loosest_name = max(level for level in NameLevel if level <= 1 or at_best_site[level] >= 0)
    rows: list[tuple[str, ...]] = [
        ("Company", f"At worst: {NAME_LABELS[loosest_name].lower()}", _STRENGTHS[0][1], "")
    ]
    if model.has_addresses:
        sites = [level for level in SiteLevel if level is not SiteLevel.BLANK]
        furthest = max(level for level in sites if not level or odds[NameLevel.SAME, level] >= 0)
        worst = f"At worst: {SITE_LABELS[furthest].lower()}"
        rows.append(("Address", worst, _STRENGTHS[0][1], "Company"))
    for label, weights in model.detail_weights.items():
        rows.append((label, "The same", _describe_strength(max(weights)), "Address"))
    return rows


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
