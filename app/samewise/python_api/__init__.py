"""The public Python API. Users reach these names through the package `samewise` itself."""

import logging

from samewise.core.errors import NotFoundError, SamewiseError, TooLargeError
from samewise.jobs.sources import UnreadableRowsError
from samewise.python_api.functions import dedupe, link
from samewise.python_api.link_result import LinkResult
from samewise.python_api.refreshing import RefreshResult
from samewise.python_api.results import Explanation, Result
from samewise.python_api.store import SearchResult, Store, StoredRecord, StoreWarning
from samewise.python_api.tables import File
from samewise.reports.summary import Summary
from samewise.store.errors import (
    BusyError,
    DamagedError,
    LockedError,
    RejectedRowsError,
    WrongKeyError,
)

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

# With no handler at all, Python would print the log's warnings.
logging.getLogger("samewise").addHandler(logging.NullHandler())
