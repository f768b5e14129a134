"""The errors that a store raises. A missing record or cluster raises the core's NotFoundError."""

from __future__ import annotations

from typing import TYPE_CHECKING

from samewise.core.errors import SamewiseError

if TYPE_CHECKING:
    from samewise.store.results import Decision, Rejection

_MAX_DECISIONS_LISTED = 5


class LockedError(SamewiseError):
    """The store is encrypted and has not been unlocked."""


class PlainBackupError(LockedError):
    """A backup from before the store was encrypted cannot be restored without a passphrase."""


class WrongKeyError(SamewiseError):
    """The passphrase is not the store's."""


class BusyError(SamewiseError):
    """Other work holds the store. Trying again later may succeed."""


class InUseError(BusyError):
    """The store is open elsewhere."""


class NoLocksError(SamewiseError):
    """The store is on a file system that cannot lock files."""


class ForeignLogError(SamewiseError):
    """The write-ahead log beside the store was written for another copy of it."""


class NotAStoreError(SamewiseError):
    """The file is not a Samewise store."""


class NewerStoreError(SamewiseError):
    """A later version of Samewise wrote the file."""


class DamagedError(SamewiseError):
    """Some of the file cannot be read."""


class TamperedError(DamagedError):
    """Encrypted contents were changed, moved or removed."""


class WriteError(SamewiseError):
    """The disk is full or cannot be written. The store is as it was."""


class RejectedRowsError(SamewiseError):
    """Rows have a blank or repeated unique ID."""

    def __init__(self, message: str, rejected: tuple[Rejection, ...]) -> None:
        super().__init__(message)
        self.rejected = rejected


class MassDeletionError(SamewiseError):
    """A refresh would delete over a fifth of a source, and nobody has agreed to that.

    `loss` is a sentence that says how many records would go.
    """

    def __init__(self, loss: str, advice: str = "") -> None:
        super().__init__(f"{loss} Nothing was changed. {advice}".strip())
        self.loss = loss


class ContradictionError(SamewiseError):
    """A decision contradicts earlier ones, which `contradicted` lists."""

    def __init__(self, contradicted: tuple[Decision, ...]) -> None:
        listed = "; ".join(str(decision) for decision in contradicted[:_MAX_DECISIONS_LISTED])
        if len(contradicted) > _MAX_DECISIONS_LISTED:
            listed += "; and more"
        super().__init__(
            f"This contradicts what was decided earlier: {listed}. Withdraw or replace that first."
        )
        self.contradicted = contradicted
