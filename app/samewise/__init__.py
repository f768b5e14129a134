"""Samewise finds duplicates in contact data and keeps them resolved.

    result = samewise.dedupe("customers.csv")
    result.table

Start with `dedupe`, `link` or `Store`. The page "Python" of the manual has examples.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "1.2.0"

__all__ = [
    "BusyError",
    "DamagedError",
    "Explanation",
    "File",
    "LinkResult",
    "LockedError",
    "NotFoundError",
    "RefreshResult",
    "RejectedRowsError",
    "Result",
    "SamewiseError",
    "SearchResult",
    "Store",
    "StoreWarning",
    "StoredRecord",
    "Summary",
    "TooLargeError",
    "UnreadableRowsError",
    "WrongKeyError",
    "dedupe",
    "link",
]

if TYPE_CHECKING:
    from samewise.python_api import (
        BusyError,
        DamagedError,
        Explanation,
        File,
        LinkResult,
        LockedError,
        NotFoundError,
        RefreshResult,
        RejectedRowsError,
        Result,
        SamewiseError,
        SearchResult,
        Store,
        StoredRecord,
        StoreWarning,
        Summary,
        TooLargeError,
        UnreadableRowsError,
        WrongKeyError,
        dedupe,
        link,
    )
else:
    # Every command imports this package, so the engine is loaded only when a name is first used.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'samewise' has no attribute '{name}'")
        return getattr(import_module("samewise.python_api"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
