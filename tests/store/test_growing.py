"""Adding sources and columns, and the versions of rulesets."""

import duckdb
import pytest

import making
from samewise.approaches.automated.settings import Automated
from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.progress import Progress
from samewise.core.tags import Tag
from samewise.jobs.refresh.tables import RefreshTables
from samewise.library.presets import load_preset
from samewise.matching.engine import match
from samewise.matching.prepared import Prepared
from samewise.matching.tallies import COMPANIES_BY_WORD
from samewise.store.errors import RejectedRowsError
from samewise.store.maintenance.refreshing import RefreshOptions
from samewise.store.store import Store
from store.samples import COLUMNS, PASSPHRASE, PEOPLE, built, clusters, rows_of, source

SHOP = source(
    """9 Saltmarsh Close, Wymondham, NR18 0XS | Mr Tobias Quennell
    2 Fore Street, Looe, PL13 1AA | Ida Nash""",
    {"Where": Tag.ADDRESS, "Who": Tag.NAME},
    "shop",
)
WITH_EMAILS = source(
    [[*row, f"{row[0]}@mail.example"] for row in rows_of(PEOPLE)], COLUMNS | {"Email": None}
)
ADDING = RefreshOptions(add_columns=True)


@pytest.fixture(params=[None, PASSPHRASE])
def either(request, path):
    with built(path, passphrase=request.param) as store:
        yield store


def reopened(store):
    store.close()
    return Store.open(store.path, PASSPHRASE)


def assert_equals_a_rebuild(store):
    snapshot = store.snapshot()
    prepared = Prepared.within(store.context, snapshot.records)
    rebuilt = match(prepared, store.rulesets.default_settings, progress=Progress())
    assert making.grouping(snapshot.clusters.ids) == making.grouping(rebuilt.clusters.ids)
    assert snapshot.clusters.status.tolist() == rebuilt.clusters.status.tolist()


def test_a_new_source_joins_the_clusters_and_keeps_their_ids(either):
    before = clusters(either)
    assert either.sources.add(SHOP).summary == "2 records added"
    assert clusters(either) == before | {7: "d1 1", 9: "2"}

    with reopened(either) as store:
        added = store.records.put(["", "2 Fore Street, Looe, PL13 1AA", "Ida Nash"], "shop")
        assert (added.after.record.unique_id, added.after.record.cluster_id) == ("3", 9)
        assert store.details().record_counts == (7, 3)
        assert_equals_a_rebuild(store)


def test_a_new_source_is_matched_by_the_automated_model(path):
    with built(path, settings=Automated("person")) as store:
        store.sources.add(SHOP)
        assert_equals_a_rebuild(store)


def test_undo_empties_a_new_source_and_goes_no_further(either):
    either.records.delete("c1")
    before = clusters(either)
    either.sources.add(SHOP)
    either.history.undo()
    assert (clusters(either), either.history.undoable) == (before, None)
    either.history.redo()
    assert either.details().record_counts == (6, 2)


def test_a_source_that_does_not_fit_changes_nothing(store):
    with pytest.raises(SamewiseError, match="already"):
        store.sources.add(source(name="People"))
    repeated = source(rows_of(PEOPLE)[:1] * 2, name="twice")
    with pytest.raises(RejectedRowsError):
        store.sources.add(repeated)
    assert store.source_names == ("people",)
    store.sources.add(repeated, skip_rejected=True)
    assert store.details().record_counts == (7, 1)


@pytest.mark.parametrize("tag", [None, Tag.EMAIL])
def test_a_new_column_starts_blank_and_can_be_filled(either, tag):
    either.records.put({"Id": "c1", "Notes": "edited"})
    either.sources.add_column("Email", tag=tag)
    either.records.put({"Id": "d1", "Email": "tq@mail.example"})
    with reopened(either) as store:
        assert store.records.get("c1").values["Notes"] == "edited"
        assert store.records.get("c1").values["Email"] == ""
        assert ("tq@mail.example" in store.records.get("d1").data) == bool(tag)
        assert_equals_a_rebuild(store)
        with pytest.raises(SamewiseError, match="already"):
            store.sources.add_column(" email")


def test_a_refresh_brings_a_column_only_once_it_is_applied(either):
    preview = either.refreshes.preview_several({"people": WITH_EMAILS}, ADDING)
    assert len(RefreshTables.of(either.snapshot(), preview).records["Changed"]) == 7
    assert "Email" in either.refreshes.snapshot_after(preview).records.sources[0].table.column_names
    assert "Email" not in either.records.get("a1").values

    either.refreshes.apply(preview)
    assert either.records.get("a1").values["Email"] == "a1@mail.example"
    assert_equals_a_rebuild(either)
    either.history.undo()
    assert either.records.get("a1").values["Email"] == ""


def test_changes_by_hand_outlast_a_new_column(store):
    store.records.delete("c1")
    store.records.put({"Id": "d1", "Notes": "corrected"})
    store.sources.add_column("Email")
    store.records.delete("b2")
    for _ in range(2):
        preview = store.refreshes.preview(WITH_EMAILS)
        assert (preview.sources[0].kept_deletions, preview.conflicts) == (2, ())
        store.refreshes.apply(preview)
    assert store.records.get("d1").values["Notes"] == "corrected"


def test_the_view_of_records_shows_what_was_added(store):
    store.refreshes.apply(store.refreshes.preview_several({"people": WITH_EMAILS}, ADDING))
    store.sources.add(SHOP)
    store.close()
    with duckdb.connect(store.path) as connection:
        query = "SELECT source_name, Email, Who FROM records WHERE cluster_id = 7 ORDER BY 1"
        assert connection.execute(query).fetchall() == [
            ("people", "d1@mail.example", None),
            ("shop", None, "Mr Tobias Quennell"),
        ]


def test_every_ruleset_is_kept_and_can_be_restored_after_reopening(either, monkeypatch):
    before = making.grouping(either.snapshot().clusters.ids)
    monkeypatch.setattr("getpass.getuser", lambda: "olwen")
    either.rulesets.put(making.rule_settings("Match.L0={Surname[ExactMatch]}"))
    either.rulesets.put(load_preset("GBR_Household_Default"), clustering=False)
    either.clusters.set_management(False)

    with reopened(either) as store:
        versions = store.rulesets.versions()
        assert [version.in_use for version in versions] == [False, True, True]
        assert (versions[1].ruleset.name, versions[1].user) == ("test", "olwen")

        store.rulesets.restore(1)
        assert making.grouping(store.snapshot().clusters.ids) == before
        store.history.undo()
        names = [version.ruleset.name for version in store.rulesets.versions()]
        assert names[3:] == ["GBR_Individual_Default", "test"]
        with pytest.raises(NotFoundError, match="1 to 5"):
            store.rulesets.restore(0)


def test_a_restored_model_gets_back_the_counts_that_it_needs(path):
    firms = source(
        "1 | Orrell Freight\n2 | Orrell Foods\n3 | Orrell Food",
        {"Id": Tag.UNIQUE_ID, "Firm": Tag.COMPANY},
    )

    def word_counts(store):
        return store.context.frequencies.tally(COMPANIES_BY_WORD).records.tolist()

    with built(path, firms, settings=Automated("business")) as store:
        before = word_counts(store)
        store.rulesets.put(making.rule_settings("Match.L0={Company[ExactMatch]}"))
        store.rulesets.configure(learn=True)
        assert word_counts(store) == []
        store.rulesets.restore(1)
        assert word_counts(store) == before != []
