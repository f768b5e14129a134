"""Erasing leaves nothing in the learned tables, even as a hash."""

import numpy as np
import pyarrow as pa
import pytest

from samewise.approaches.automated.settings import Automated
from samewise.core.hashing import hash_texts
from samewise.core.tags import Tag
from samewise.store.storage import schema
from store.samples import COLUMNS, PASSPHRASE, PEOPLE, built, on_disk, rows_of, source

WITH_FIRMS = COLUMNS | {"Notes": Tag.COMPANY, "Phone": Tag.PHONE}
LEAVING = """
    x1 | Zelpha Ysolde Vexmoor | 1 Quoin Wynd | Xanthorpe | ZE2 9QX | Vexbrook Kilns | ask zelpha
    x2 | Zelpha Ysolde Vexmoor | 1 Quoin Wynd | Xanthorpe | ZE2 9QX | Vexbrook Looms | ask zelpha
    x3 | Zelpha Ysolde Jarnock | 2 Quoin Wynd | Xanthorpe | ZE2 9QX | Vexbrook Kilns | ask zelpha
"""
WORDS = ["ZELPHA", "YSOLDE", "VEXMOOR", "QUOIN", "XANTHORPE", "VEXBROOK", "VEXBROOK KILNS"]


def traces(store):
    """Return the words that the learned tables hold, as text or as a hash."""
    with store._shared.transaction() as (transaction, _):
        learned = b"".join(transaction.all(schema.LEARNED)["content"].to_pylist())
    hashes = np.asarray(hash_texts(pa.array(WORDS)))
    return {
        word
        for word, hashed in zip(WORDS, hashes, strict=True)
        if hashed.tobytes() in learned or word.encode() in learned.upper()
    }


@pytest.mark.parametrize("passphrase", [None, PASSPHRASE])
@pytest.mark.parametrize("entity", ["person", "business"])
@pytest.mark.parametrize("how", ["erase", "delete first", "overwrite first"])
def test_nothing_that_was_learned_from_the_records_is_left(path, passphrase, entity, how):
    rows = [[*row, ""] for row in rows_of(PEOPLE)] + rows_of(LEAVING)
    people = source(rows, WITH_FIRMS)
    with built(path, people, settings=Automated(entity), passphrase=passphrase) as store:
        assert {"VEXMOOR", "XANTHORPE", "VEXBROOK KILNS"} <= traces(store)
        assert "VEXBROOK" in traces(store) or entity == "person"

        for unique_id in ("x1", "x2", "x3"):
            if how == "delete first":
                store.records.delete(unique_id)
            elif how == "overwrite first":
                store.records.put([unique_id, "Al Ek", "", "", "", "", ""])
        store.records.erase([8, 9, 10] if how == "erase" else [7])

        assert traces(store) == set()
        assert [word for word in WORDS if word.encode() in on_disk(store)] == []
