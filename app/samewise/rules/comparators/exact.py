"""The default comparator asks only whether two values are equal, or blank."""

from __future__ import annotations

from samewise.rules.comparators.base import Comparator

EXACT_STRING = Comparator(
    "ExactString", "exact text", "Compares the values as they are. The default.", in_scenarios=True
)
