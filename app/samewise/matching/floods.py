"""Finding floods. A flood is a very large number of records of one person or organisation.

Counted in full, a flood makes its name and address look common, and its pairs outnumber those of
all other duplicates. So only a few of its records count when something is learned from a file.
"""

from __future__ import annotations

import numpy as np

from samewise.core.arrays import Bools, Hashes, Ints
from samewise.core.hash_sorting import sorted_hashes
from samewise.core.hashing import salt
from samewise.matching.fields import DOOR_NUMBERS, holding, usual_fields
from samewise.standardise.elements import Elements
from samewise.standardise.vocabulary import Element

RECORDS_COUNTED = 10
_NAMES = (Element.SURNAME, Element.COMPANY)
_NAME_AND_PLACE = (
    *_NAMES,
    Element.FORENAMES,
    *DOOR_NUMBERS,
    Element.MINORSTREET_DESCRIPTION,
    Element.POSTCODE,
)


def surplus_rows(elements: Elements, fingerprints: Hashes, rows: Ints) -> Ints:
    """Return those of the rows that are beyond the first few of a flood, whatever the row order.

    Records are of one flood if they are copies, or have one name with one door or birth date.
    """
    order, owners = sorted_hashes(_hash_owners(elements, fingerprints, rows))
    flooded = owners[RECORDS_COUNTED:][_is_surplus(owners)]
    if not len(flooded):
        return rows[:0]

    # Within each flood, the records with the lowest fingerprints are the ones that count.
    in_flood = np.isin(owners, flooded)
    rows = rows.take(order[in_flood])
    owners = owners[in_flood]
    rows = rows.take(np.lexsort((fingerprints.take(rows), owners)))
    return rows[RECORDS_COUNTED:][_is_surplus(owners)]


def _is_surplus(ordered: Hashes) -> Bools:
    """For each hash but the first few, return whether that many equal ones come before it."""
    # The hashes are sorted, so it is enough to compare each with the one that many places back.
    return np.equal(ordered[RECORDS_COUNTED:], ordered[:-RECORDS_COUNTED])


def _hash_owners(elements: Elements, fingerprints: Hashes, rows: Ints) -> Hashes:
    """Return a hash for each row, which is the same for the rows of one flood."""
    supplied = elements.supplied
    has_name = holding(elements, usual_fields(supplied, *_NAMES), rows)
    has_door = holding(elements, usual_fields(supplied, *DOOR_NUMBERS), rows)
    has_date = holding(elements, usual_fields(supplied, Element.DATE), rows)

    # Codes stand in for the texts, since these hashes are only compared with each other.
    owners = np.zeros(len(rows), np.uint64)
    for element, group in usual_fields(supplied, *_NAME_AND_PLACE, Element.DATE):
        column = elements.column(element, group=group)
        if not column.is_blank:
            codes = column.codes[rows].astype(np.uint64)
            if element is Element.DATE:
                # The date counts only for records without a door number.
                codes[has_door] = 0
            codes *= salt(element)
            owners += codes
    return np.where(has_name & (has_door | has_date), owners, fingerprints.take(rows))
