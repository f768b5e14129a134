"""Erasing leaves nothing in notes, nor in the learned tables, even as a hash."""

import numpy as np
import pyarrow as pa
import pytest

from samewise.approaches.automated.settings import Automated
from samewise.core.hashing import hash_texts
from samewise.core.tags import Tag
from samewise.evaluate.examples import Example, Slot, TypedPair
from samewise.evaluate.store_examples import KeptExample, rewrite_store_examples, store_examples
from samewise.store.maintenance.notes import REVIEW_NOTES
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
        contents = on_disk(store)
        assert [word for word in WORDS if word.encode() in contents] == []


@pytest.mark.parametrize("passphrase", [None, PASSPHRASE])
def test_erased_values_are_blanked_in_notes_about_other_records(path, passphrase):
    leaving = "x1 | Mrs Zoë O'Vexmoor | 1 Quoin Road | Kendal | ZE2 9QX | card 4471"
    note = "Mrs ZOE o'vexmoor of Quoin Road, Kendal (ze29qx, Card 4471) says so"
    blanked = "[erased] of [erased] Road, Kendal ([erased], [erased]) says so"
    pair = TypedPair((Slot(Tag.NAME),), ("Al Ek",), ("A Ek",))

    with built(path, source(rows_of(PEOPLE) + rows_of(leaving)), passphrase=passphrase) as store:
        store.decisions.add(6, 7, True, note=note)
        store.decisions.add(4, 5, False, note="Mrs Zoeller says that they are twins")
        store.values.update(REVIEW_NOTES, {"1 2": "ask Zoë's son"})
        rewrite_store_examples(store, lambda _: [KeptExample(Example(pair, 0, note))])
        change = store.records.erase([8])

        assert change.summary == "1 record erased; the erased values were blanked in 3 notes"
        notes = [decision.note for decision in store.decisions.all()]
        assert notes == ["Mrs Zoeller says that they are twins", blanked]
        assert store.values.get(REVIEW_NOTES) == {"1 2": "ask [erased]'s son"}
        assert store_examples(store) == [KeptExample(Example(pair, 0, blanked))]
        assert b"VEXMOOR" not in on_disk(store)
