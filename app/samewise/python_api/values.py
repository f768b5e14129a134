"""Single values and rows from a caller, as the text that they would have in a table."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from typing import Any, Protocol, TypeGuard

import numpy as np
import pyarrow as pa

from samewise.core.errors import SamewiseError
from samewise.io.cells import cell_text


class Row(Protocol):
    """One row's values by the names of their columns, such as a dict or a pandas Series."""

    def items(self) -> Iterable[tuple[Any, object]]: ...


def is_row(given: object) -> TypeGuard[Row]:
    """Return whether something is one row. A data frame has `items` too, but they are columns."""
    return hasattr(given, "items") and getattr(given, "ndim", 1) == 1


def row_texts(row: Row) -> dict[str, str]:
    """Return the text of each of a row's values, or refuse what is not one row."""
    if not is_row(row):
        raise SamewiseError(
            f"A {type(row).__name__} is not a row. "
            'Give a dict, such as {"Name": "Ann Lee"}, or a pandas Series.'
        )
    texts = {str(name): value_text(value, f'"{name}"') for name, value in row.items()}
    if not texts:
        raise SamewiseError("The row has no values.")
    return texts


def id_text(record_id: object) -> str:
    """Return a record's unique ID as text."""
    return value_text(record_id, "An ID")


def value_text(value: object, what: str) -> str:
    """Return one value as text, or refuse it if it is not a scalar. `what` names it."""
    plain = _plain_value(value)
    is_collection = isinstance(plain, Iterable) and not isinstance(plain, str | bytes)
    # An object with no text of its own would be stored as its address in memory.
    has_no_text = type(plain).__repr__ is object.__repr__ and type(plain).__str__ is object.__str__
    if is_collection or has_no_text or callable(plain):
        raise SamewiseError(
            f"{what} must be a single value, such as text, a number or a date, "
            f"and not a {type(plain).__name__}."
        )
    return cell_text(plain)


def any_value_text(value: object) -> str:
    """Return any value as the text that it would have in a table. A missing value is blank."""
    return cell_text(_plain_value(value))


def _plain_value(value: object) -> object:
    """Return a scalar of numpy, pandas or Arrow as Python's own."""
    pandas = sys.modules.get("pandas")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, pa.Scalar):
        return value.as_py()
    # In nanoseconds, these two would become plain integers.
    if isinstance(value, np.datetime64):
        return value.astype("datetime64[us]").item()
    if isinstance(value, np.timedelta64):
        return value.astype("timedelta64[us]").item()
    if isinstance(value, np.float32):
        # By way of text, so that 1.1 does not become 1.100000023841858.
        return float(str(value))
    if isinstance(value, np.generic):
        return value.item()
    return value
