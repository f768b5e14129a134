import pandas as pd
import pytest

import samewise
from samewise.core.shipped import RESOURCES

SAMPLE = RESOURCES / "sample.csv"


def test_a_store_holds_what_dedupe_finds_and_follows_changes(tmp_path):
    frame = pd.read_csv(SAMPLE)
    with samewise.Store.build(tmp_path / "crm.samewise", frame) as store:
        before = store.result()
        assert before.table == samewise.dedupe(frame).export()

        row = frame.iloc[1].to_dict() | {"Customer ID": "NEW"}
        original = store.get("C10402")
        assert "C10402" in store.search_like(row).table["Customer ID"].to_pylist()
        added = store.add(row)
        assert added.cluster_id == original.cluster_id
        assert added.values["Date of birth"] == ""
        assert store.add(row) == added
        assert store.result().explain("NEW", "C10402").same_cluster
        assert (len(store), len(before.table)) == (301, 300)

        store.delete("NEW")
        with pytest.raises(samewise.NotFoundError):
            store.get("NEW")
        assert len(store.search(name="Nobody Here", postcode="ZE1 0AA")) == 0


def test_an_encrypted_store_needs_its_passphrase(tmp_path, monkeypatch):
    monkeypatch.delenv("SAMEWISE_PASSPHRASE", raising=False)
    path = tmp_path / "crm.samewise"
    samewise.Store.build(path, SAMPLE, passphrase="several plain words").close()
    with pytest.raises(samewise.LockedError):
        samewise.Store.open(path)
    with samewise.Store.open(path, "several plain words") as store:
        assert len(store) == 300


def test_building_replaces_nothing_and_drops_no_row_unasked(tmp_path):
    path = tmp_path / "crm.samewise"
    frame = pd.read_csv(SAMPLE)
    repeated = pd.concat([frame, frame.head(1)])
    with pytest.raises(samewise.RejectedRowsError, match="skip_rejected=True"):
        samewise.Store.build(path, repeated)
    samewise.Store.build(path, repeated, skip_rejected=True).close()

    with pytest.raises(samewise.SamewiseError, match="already"):
        samewise.Store.build(path, frame.head(5))
    with samewise.Store.open(path) as store:
        assert len(store) == 300
