"""What a row's flags say about someone, as bits, so that a column of them is one small array."""

from __future__ import annotations

from enum import IntFlag

import numpy as np

from samewise.core.arrays import Bools, Ints
from samewise.export.spec import FlagKind

BITS_TYPE = np.int16


class FlagBits(IntFlag):
    """Each bit is a death, a move, or one thing that a person has opted out of."""

    NONE = 0
    DECEASED = 1
    GONE_AWAY = 2

    EMAIL = 4
    POST = 8
    PHONE = 16
    TEXT = 32
    FAX = 64
    SHARING = 128
    """The person's details may not be passed to others. This says nothing about contact."""
    SOME_MESSAGES = 256
    """The person refuses only the messages that the column names, such as reminders."""
    OTHER_SUBJECT = 512
    """The person refuses something that is not contact at all, such as an overdraft."""

    ANY_CONTACT = EMAIL | POST | PHONE | TEXT | FAX
    """A general opt-out covers every channel."""
    OWN_COLUMN_ONLY = SOME_MESSAGES | OTHER_SUBJECT
    """These mean something different in each column, so they never pass to another."""
    ANY_OPT_OUT = ANY_CONTACT | SHARING | OWN_COLUMN_ONLY
    PERSONAL = DECEASED | GONE_AWAY | OTHER_SUBJECT
    """These never pass to another member of a household."""


BITS_OF_KIND = {
    FlagKind.OPT_OUT: FlagBits.ANY_OPT_OUT,
    FlagKind.DECEASED: FlagBits.DECEASED,
    FlagKind.GONE_AWAY: FlagBits.GONE_AWAY,
}


def has_any(bits: Ints, wanted: Ints | FlagBits) -> Bools:
    """Mark the rows whose bits include any of the wanted ones."""
    return (bits & wanted) != 0
