"""The words in which the Try a pair panel names fields and explains its result."""

from __future__ import annotations

from samewise.core.tags import Tag
from samewise.evaluate.examples import Slot
from samewise.evaluate.pair_trials import KeyValues, Tried
from samewise.explain.findings import fact, quoted_pair, telling
from samewise.rules.language.registry import ELEMENTS
from samewise.rules.language.sentences import group_name

_TAG_NAMES = {
    Tag.LOCALITY: "Town",
    Tag.PROVINCE: "Region",
    Tag.GENERIC_STRING: "Text",
    Tag.PREMISE_AND_STREET: "Street",
    Tag.DATE_DAY: "Day",
    Tag.DATE_MONTH: "Month",
    Tag.DATE_YEAR: "Year",
}


def slot_name(slot: Slot) -> str:
    """Return a short name for a field, such as "Town" or "Town (Billing)"."""
    if slot.tag is Tag.GENERIC_STRING and slot.group:
        return slot.group
    name = _TAG_NAMES.get(slot.tag, slot.tag.capitalize())
    return f"{name} ({slot.group})" if slot.group else name


def describe_obstacles(tried: Tried) -> list[str]:
    """Return a sentence for each thing that keeps the pair from matching, without repeats."""
    sentences = []
    for check in tried.untested_pairings():
        values = ELEMENTS[check.comparison.element].plural
        groups = f"{group_name(check.left_group)} against {group_name(check.right_group)}"
        sentences.append(
            f"They would match if the {values} were compared as {groups}. "
            "Make that test for any pairing of groups: #[*]."
        )
    for test in telling(tried.obstacles()):
        sentences.append(f"{fact(test, helps=False)}: {quoted_pair(test.values or ('', ''))}.")
    return list(dict.fromkeys(sentences))


def describe_key(values: KeyValues) -> str:
    """Return a line that says whether the two records share a key, and what their values are."""
    name = f"Key {values.key.description}"
    if values.shared:
        common = next((text for text in values.left if text in values.right), "")
        line = f"{name}: both have {common}"
        if values.skipped:
            line += f", but so do more than {values.key.max_block_size:,} others"
        return line

    if not values.left and not values.right:
        return f"{name}: neither has one"
    left = ", ".join(values.left) or "none"
    right = ", ".join(values.right) or "none"
    return f"{name}: {left} against {right}"
