"""The report's account of a store's decisions and changes."""

import pyarrow as pa
import pytest

import samewise
from samewise.reports.activity import Activity
from samewise.store.store import Store

PEOPLE = {
    "ID": ["1", "2", "3"],
    "Name": ["Ann Lee", "Bob Ray", "Cy Fox"],
    "Address": ["1 High Street", "9 Mill Lane", "2 Elm Road"],
    "Postcode": ["LS1 4AP", "M8 5SH", "B1 1AA"],
}


@pytest.fixture
def path(tmp_path):
    """A store with a decision, then a refresh, and then another decision."""
    path = tmp_path / "crm.samewise"
    with samewise.Store.build(path, pa.table(PEOPLE)) as store:
        store.decide(1, 2, same=True)
        store.refresh(pa.table(PEOPLE | {"Name": ["Ann Lee", "Bob Ray", "Cyril Fox"]}))
        store.decide(1, 3, same=False)
    return path


def test_the_report_gives_the_decisions_and_the_last_refresh(path, tmp_path):
    with samewise.Store.open(path) as store:
        page = store.result().write_report(tmp_path / "r.html").read_text("utf-8")
    for part in ("decided to be the same", "The last refresh", "1 record updated"):
        assert part in page
    assert "Decided different" in page
    assert "Decided the same" not in page


def test_what_was_undone_is_not_counted(path):
    with Store.open(path) as store:
        store.decisions.withdraw(1, 2)
        activity = Activity.of(store)
        assert (activity.same, activity.different) == (0, 1)
        assert activity.changes == {"withdraw": 1, "different": 1}

        store.history.undo()
        activity = Activity.of(store)
        assert (activity.same, activity.changes) == (1, {"different": 1})
        assert activity.last_load.action == "refresh"
