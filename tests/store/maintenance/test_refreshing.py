"""Refreshing several sources, the guards on deleting, and what each change says of itself."""

import os
import random

import pytest

from samewise.core.errors import SamewiseError
from samewise.store.errors import MassDeletionError
from samewise.store.maintenance import operations
from samewise.store.maintenance.columns import pair_columns
from samewise.store.maintenance.refreshing import RefreshOptions
from samewise.store.store import Store
from store.maintenance.test_equals_rebuild import Letters, Walk, findings
from store.samples import PASSPHRASE, PEOPLE, built, clusters, rows_of, source

IDA = ["n", "Ida Nash", "2 Fore Street", "Looe", "PL13 1AA"]


@pytest.mark.parametrize("passphrase", [None, PASSPHRASE])
def test_deleting_over_a_fifth_needs_consent_and_makes_a_backup_first(path, passphrase):
    rows = rows_of(PEOPLE)
    with built(path, source(rows[:5]), passphrase=passphrase) as store:
        assert (
            store.refreshes.apply(
                store.refreshes.preview(source(rows[:4]), delete_missing=True)
            ).backup
            is None
        )
        before = clusters(store)
        preview = store.refreshes.preview(source(rows[:3]), delete_missing=True)
        with pytest.raises(MassDeletionError, match="1 of the 4 records of people"):
            store.refreshes.apply(preview)
        assert (clusters(store), store.backups.paths()) == (before, [])
        backup = store.refreshes.apply(preview, allow_mass_deletion=True).backup
        assert clusters(store) == {1: "a1 a2 a3"}
    with Store.open(backup, passphrase) as earlier:
        assert (clusters(earlier), earlier.encrypted) == (before, bool(passphrase))


def test_a_header_alone_never_empties_a_source(store):
    with pytest.raises(SamewiseError, match="no rows"):
        store.refreshes.preview(source([]), delete_missing=True)
    assert not store.refreshes.preview(source([])).changes_anything


class WalkOfAllSources(Walk):
    """Its refreshes change every source at once."""

    def refresh(self):
        files = {}
        columns = list(self.new_values())
        for name in self.world.layouts:
            stored = {
                record: values
                for record, (of, values) in self.model.now.records.items()
                if of == name
            }
            rows = [self.new_values()]
            for record, values in stored.items():
                if self.rng.random() < 0.2:
                    self.model.delete(record)
                else:
                    rows.append(values | (self.world.values() if self.rng.random() < 0.4 else {}))
            files[name] = source(
                [[row[column] for column in columns] for row in rows], dict.fromkeys(columns)
            )
        for name, file in files.items():
            for row in file.table.to_pylist():
                self.model.put(name, row, self.store.context, self.store.rulesets.default_settings)

        preview = self.store.refreshes.preview_several(
            files,
            RefreshOptions(delete_missing=True, overwrite_corrections=True, allow_changed_ids=True),
        )
        foreseen = self.store.refreshes.snapshot_after(preview)
        self.store.refreshes.apply(preview, allow_mass_deletion=True)
        actual = self.store.snapshot()
        assert findings(foreseen) == findings(actual)
        assert foreseen.clusters.ids.tolist() == actual.clusters.ids.tolist()
        assert [own.table for own in foreseen.records.sources] == [
            own.table for own in actual.records.sources
        ]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SAMEWISE_WALKS", 4))))
def test_a_refresh_of_several_sources_equals_a_rebuild_and_is_one_step_to_undo(
    path, monkeypatch, seed
):
    if seed % 4 >= 2:
        monkeypatch.setattr(operations, "FEWEST_WORTH_REBUILDING", 0)
    rng = random.Random(seed)
    walk = WalkOfAllSources(path, rng, Letters(rng), PASSPHRASE if seed % 2 else None)
    with walk.store:
        for _ in range(4):
            for step in (walk.add, walk.add, walk.decide, walk.decide):
                step()
                walk.check(renaming=True)
            walk.done = [walk.model.now.copy()]
            walk.refresh()
            walk.check(renaming=True)
            for step in (walk.undo, walk.redo):
                step()
                walk.check(renaming=False)


@pytest.mark.parametrize(
    ("header", "likely"),
    [
        ("id|NAME|DNM|Notes", {"Do not mail": "DNM"}),
        ("Do_not_mail|Fax|Id|Name|Notes", {"Do not mail": "Do_not_mail"}),
        ("Suppress|Id|Name|Notes", {"Do not mail": "Suppress"}),
        ("Id|Name|Notes", {}),
    ],
)
def test_a_renamed_column_is_found_by_its_place_or_its_spelling(header, likely):
    columns = pair_columns(["Id", "Name", "Do not mail", "Notes"], header.split("|"))
    assert (columns.absent, columns.likely_names) == (("Do not mail",), likely)


def test_every_kind_of_change_says_what_it_did_and_the_log_says_the_same(store):
    next_month = source([*rows_of(PEOPLE.replace("regular", "lapsed"))[1:], ["m", *IDA[1:], ""]])
    changes = [
        (
            lambda: store.records.put({"Id": "c1", "Notes": "x"}),
            "1 value changed; its cluster is unchanged",
        ),
        (lambda: store.decisions.add(6, 7, False), "1 decision recorded"),
        (lambda: store.decisions.withdraw(6, 7), "1 decision withdrawn"),
        (
            lambda: store.clusters.merge([6, 7]),
            "1 decision recorded; clusters merged, and 1 record got another cluster ID",
        ),
        (
            store.history.undo,
            "1 decision withdrawn; clusters split, and 1 record got another cluster ID",
        ),
        (lambda: store.rulesets.configure(learn=True), "no record got another cluster ID"),
        (
            lambda: (
                store.refreshes.apply(
                    store.refreshes.preview(next_month, delete_missing=True)
                ).change
            ),
            "1 record added, 1 record updated, 1 record deleted",
        ),
        (lambda: store.records.put(IDA), "joined"),
        (lambda: store.records.delete("n"), "removed"),
        (lambda: store.records.erase([7]), "1 record erased"),
        (lambda: store.records.erase([]), "the records deleted earlier were erased"),
    ]
    for make, summary in changes:
        assert make().summary == store.history.events(1)[0].outcome == summary
    assert store.records.put({"Id": "c1", "Notes": "x"}).summary.startswith("unchanged")
