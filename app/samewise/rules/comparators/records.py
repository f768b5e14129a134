"""Some comparators read more of the records than the two values: other columns, or frequencies."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.core.columns import TextColumn, share_values
from samewise.core.memo import Memo
from samewise.rules.comparators.base import Comparator
from samewise.rules.comparators.results import Result
from samewise.rules.comparators.values import Fact, Values
from samewise.standardise.elements import Elements
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.vocabulary import Element, Modifier


class ElementColumns(NamedTuple):
    """These are an element's columns in all of its groups, as codes of one list of values."""

    values: Values
    by_group: dict[str, Ints]
    blank: Ints
    # These are the second and later values of the cells, for the groups that have any.
    further: dict[str, list[Ints]]

    def codes(self, group: str) -> Ints:
        """Return each record's code in a group. They are all blank if no column has that group."""
        return self.by_group.get(group, self.blank)

    def every_code(self, group: str, rows: Ints) -> Ints:
        """Return a table with a line for each row, of the codes of all the values in its cell."""
        columns = [self.codes(group), *self.further.get(group, ())]
        return np.stack([take_codes(column, rows) for column in columns], axis=1)


class ComparedColumns:
    """This gives the columns of some records in the form that comparators read."""

    def __init__(self, elements: Elements, lexicon: Lexicon) -> None:
        self.elements = elements
        self._lexicon = lexicon
        self._columns: Memo[tuple[Element, Modifier], ElementColumns] = Memo(self._share_values)
        self._facts: Memo[tuple[Any, ...], Any] = Memo(self._compute_fact)

    def of(self, element: Element, modifier: Modifier) -> ElementColumns:
        """Return the columns of an element under a modifier."""
        return self._columns[element, modifier]

    def fact(self, function: Callable[..., Fact], *arguments: object) -> Fact:
        """Return `function(self, *arguments)`, which is computed only the first time."""
        return self._facts[function, *arguments]

    def _share_values(self, name: tuple[Element, Modifier]) -> ElementColumns:
        element, modifier = name
        groups = self.elements.supplied.get(element) or ("",)
        columns = [self.elements.column(element, modifier, group) for group in groups]
        column_groups = list(groups)
        for group in groups:
            later_columns = self.elements.further(element, modifier, group)
            columns += later_columns
            column_groups += [group] * len(later_columns)
        columns = share_values(columns)

        by_group: dict[str, Ints] = {}
        further: dict[str, list[Ints]] = {}
        for group, column in zip(column_groups, columns, strict=True):
            if group in by_group:
                further.setdefault(group, []).append(column.codes)
            else:
                by_group[group] = column.codes
        blank = TextColumn.blank(len(self.elements)).codes
        return ElementColumns(Values(columns[0].values, self._lexicon), by_group, blank, further)

    def _compute_fact(self, call: tuple[Any, ...]) -> Any:
        function, *arguments = call
        return function(self, *arguments)


class Side(NamedTuple):
    """This is the left or the right record of each pair: its row, and the code of its value."""

    group: str
    rows: Ints
    codes: Ints


class RecordPairs(NamedTuple):
    """These are the pairs of records that one test is asked about."""

    columns: ComparedColumns
    modifier: Modifier
    left: Side
    right: Side
    # This answers from the two values alone, after the test's filters, as other comparators do.
    compare_values: Callable[[Result], Bools]
    # This returns how many records held each code's value when the frequencies were learned.
    frequencies: Callable[[], Ints]


class RecordComparator(Comparator):
    """The engine shows this kind of comparator the records, and not only two of their values."""

    def holds_for_records(self, result: Result, pairs: RecordPairs) -> Bools:
        """Return whether the result holds for each pair of records."""
        raise NotImplementedError

    def other_columns(
        self, results: tuple[Result, ...], modifier: Modifier
    ) -> list[tuple[Element, Modifier]]:
        """Return the columns that it reads besides the tested one, in the same groups."""
        return []


def take_codes(column: Ints, rows: Ints) -> Ints:
    """Return the codes at some rows of a column."""
    # A blank column is one zero with a stride of 0, which `take` would first write out in full.
    if column.strides[0] == 0:
        return np.zeros(len(rows), np.int32)
    return column.take(rows)
