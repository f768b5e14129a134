"""The list in which the user ticks the algorithms that compare one field of a scenario."""

from __future__ import annotations

from typing import cast

from samewise.approaches.scenarios.model import Value, algorithms_for
from samewise.core.wording import capital
from samewise.gui.rules.editor.fields import MultiSelectDropDown
from samewise.gui.widgets.basic import Choice
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.exact import EXACT_STRING
from samewise.rules.comparators.registry import COMPARATORS


class AlgorithmChoice(MultiSelectDropDown):
    """This offers the algorithms that suit what the list `subject` shows. One stays ticked."""

    def __init__(self, name: str, subject: Choice, algorithms: tuple[Comparator, ...]) -> None:
        super().__init__(name)
        self.algorithms = algorithms
        self._subject = subject
        self.chosen.connect(self._toggle)
        subject.currentIndexChanged.connect(self._show_algorithms)
        self._show_algorithms()

    def _toggle(self, name: str) -> None:
        chosen = COMPARATORS[name]
        if chosen in self.algorithms:
            others = tuple(algorithm for algorithm in self.algorithms if algorithm is not chosen)
            self.algorithms = others or self.algorithms
        elif chosen is EXACT_STRING or self.algorithms == (EXACT_STRING,):
            # Every algorithm accepts equal texts, so exact text adds nothing to another.
            self.algorithms = (chosen,)
        else:
            self.algorithms += (chosen,)
        self._show_algorithms()

    def _show_algorithms(self) -> None:
        offered = algorithms_for(cast(Value, self._subject.value()))
        suitable = tuple(algorithm for algorithm in self.algorithms if algorithm in offered)
        self.algorithms = suitable or (EXACT_STRING,)

        self.show_ticked_options(
            options=[(algorithm.name, capital(algorithm.label)) for algorithm in offered],
            ticked=[algorithm.name for algorithm in self.algorithms],
            summary=capital(" or ".join(algorithm.label for algorithm in self.algorithms)),
            tooltips=[f"{algorithm.name}: {algorithm.help}" for algorithm in offered],
        )
