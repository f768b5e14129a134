"""This lets code that names a comparator or its outcome as an enum member still find it."""

from __future__ import annotations

from typing import Any


class FormerNames(type):
    """This finds `Comparator.TOKEN_SET` and `Outcome.TRANSPOSED` in the registries."""

    def __getattr__(cls, name: str) -> Any:
        is_common = name in ("EXACT_MATCH", "NO_MATCH", "ONE_POPULATED", "NONE_POPULATED")
        if is_common or not name.isupper() or name.startswith("_"):
            raise AttributeError(name)
        from samewise.rules.comparators.registry import COMPARATORS, OUTCOMES

        registry: Any = OUTCOMES if cls.__name__ == "Outcome" else COMPARATORS
        return registry[name.replace("_", "")]
