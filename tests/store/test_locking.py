"""A locked store gives nothing out, and leaves none of its records in the program's caches."""

import gc
import sys
from types import ModuleType

import pyarrow as pa
import pytest

from samewise.core.errors import SamewiseError
from samewise.core.records import Records
from samewise.core.tags import Tag
from samewise.store.errors import LockedError, WrongKeyError
from store.samples import PASSPHRASE, built, source

# No other test and no word list has this word.
SECRET = "QUORVASH"
COLUMNS = {
    "Id": Tag.UNIQUE_ID,
    "Name": Tag.NAME,
    "Address": Tag.ADDRESS,
    "Email": Tag.EMAIL,
    "Company": Tag.COMPANY,
}
PEOPLE = """
    1 | Quorvash Quorvash | 4 Quorvash Lane, Bath, BA1 1AA | q@quorvash.org | Quorvash Ltd
    2 | Quorvashe Quorvash | 4 Quorvash Ln, Bath, BA1 1AA  | q@quorvash.org | Quorvash
"""


def secrets_in_reach(*objects):
    """Return the texts with the secret that these objects or any Samewise module can reach."""
    modules = [module for name, module in sys.modules.items() if name.startswith("samewise")]
    waiting = [*objects, *(vars(module) for module in modules)]
    # The walk stays out of other modules, among them this one, which holds the secret itself.
    seen = {id(vars(module)) for module in sys.modules.values() if isinstance(module, ModuleType)}

    found = set()
    while waiting:
        value = waiting.pop()
        if isinstance(value, pa.StringArray | pa.RecordBatch | pa.Table):
            value = str(value.to_pylist())
        if isinstance(value, str):
            if SECRET in value.upper():
                found.add(value)
            continue

        referents = gc.get_referents(value)
        if isinstance(value, dict):
            # The collector leaves out a dictionary's keys when they are all strings.
            referents += value.keys()
        for referent in referents:
            if id(referent) not in seen and not _belongs_to_the_test_run(referent):
                seen.add(id(referent))
                waiting.append(referent)
    return found


def _belongs_to_the_test_run(value):
    return str(type(value).__module__).startswith(("_pytest", "logging"))


@pytest.mark.parametrize("forget", ["lock", "close"])
def test_no_record_value_stays_in_a_cache(path, forget):
    people = source(PEOPLE, COLUMNS)
    with built(path, people, settings="GBR_Contact_Default", passphrase=PASSPHRASE) as store:
        # Only irregular words are read in Python, and so cached.
        store.records.put({"Id": "3", "Name": "JRQ (Quorvash) Nash", "Address": "#4 Quorvash/Lane"})
        assert store.search.like(store.records.get("1").data).hits
        store.search.screen(Records((people,)))
        assert secrets_in_reach()

        getattr(store, forget)()
        assert secrets_in_reach(store) == set()


def test_a_locked_store_refuses_all_access_to_its_data(encrypted):
    snapshot = encrypted.snapshot()
    encrypted.records.delete("a1")
    encrypted.lock()

    calls = (
        encrypted.history.events,
        encrypted.history.undo,
        encrypted.decisions.all,
        encrypted.rulesets.blocking_statistics,
        lambda: encrypted.records.get("a2"),
        lambda: encrypted.snapshot(snapshot),
        lambda: encrypted.search.by_fields({}),
        lambda: encrypted.values.get("a"),
        lambda: encrypted.change_passphrase("another"),
    )
    for call in calls:
        with pytest.raises(LockedError):
            call()
    assert encrypted.details().locked
    assert encrypted.details().sources == ()
    assert encrypted.history.undoable is None

    with pytest.raises(WrongKeyError):
        encrypted.unlock("guess")
    encrypted.unlock(PASSPHRASE)
    assert len(encrypted.snapshot(snapshot).records) == 6


def test_a_plain_store_has_no_lock_and_a_blank_passphrase_is_refused(store):
    calls = (store.lock, lambda: store.unlock("anything"), lambda: store.change_passphrase(" "))
    for call in calls:
        with pytest.raises(SamewiseError):
            call()
    assert store.records.get("a1")
