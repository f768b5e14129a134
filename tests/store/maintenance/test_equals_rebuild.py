"""After any changes a store equals a rebuild, with the cluster IDs that the rules give.

SAMEWISE_WALKS sets the number of random walks.
"""

import os
import random
from dataclasses import replace

import numpy as np
import pytest

import making
from samewise.approaches.automated.settings import Automated
from samewise.approaches.registry import settings_from_json
from samewise.core.errors import NotFoundError
from samewise.core.tags import Tag
from samewise.library.presets import load_preset
from samewise.store.errors import ContradictionError
from samewise.store.maintenance import operations
from samewise.store.storage import schema
from samewise.store.storage.plain import backend as plain
from samewise.store.storage.plain import sql_tables
from samewise.store.storage.sealed import backend as sealed
from samewise.store.store import Store
from scenario_samples import ENTITY
from store.model import Model
from store.samples import PASSPHRASE, built, source

STEPS = 30


class Letters:
    """Random rules over a few letters, rich in copies, chains, conflicts and very small blocks.

    `splitting` is the chance that a key splits its larger blocks.
    """

    def __init__(self, rng, splitting=0.0):
        self.splitting = splitting
        strings = {group: (Tag.GENERIC_STRING, group) for group in making.GROUPS}
        self.rng = rng
        self.layouts = {
            "one": {"Id": Tag.UNIQUE_ID, "Surname": Tag.SURNAME, **strings, "Notes": None},
            "two": {**strings, "Id": Tag.UNIQUE_ID, "Surname": Tag.SURNAME},
        }
        self.forms = [self._form() for _ in range(14)]

    def _form(self):
        letters = {group: self.rng.choice(["", "P", "Q", "R"]) for group in making.GROUPS}
        return {"Surname": self.rng.choice(["Wrenn", "Wrenn", "Ames", ""]), **letters}

    def values(self):
        return dict(self.rng.choice(self.forms))

    def settings(self):
        parts = "SURNAME", {"elementType": "GENERIC_STRING", "elementGroups": ["A", "B"]}
        keys = tuple(
            making.key(
                part,
                maxBlockSize=self.rng.randint(2, 4),
                splitLargeBlocks=self.rng.random() < self.splitting,
            )
            for part in parts
        )
        return replace(making.random_job(self.rng)[0], keys=keys)


class People:
    """Two families, under the settings that users have."""

    def __init__(self, rng, kind):
        self.rng, self.kind = rng, kind
        columns = {
            "Id": Tag.UNIQUE_ID,
            "Name": Tag.NAME,
            "Address": Tag.ADDRESS,
            "Email": Tag.EMAIL,
        }
        self.layouts = {"one": {**columns, "Notes": None}, "two": dict(reversed(columns.items()))}

    def values(self):
        pick = self.rng.choice
        forename = pick(["Mr John", "Jon", "J", "Mrs Jane", "Jane"])
        name = f"{forename} {pick(['Ashby', 'Ashby', 'Ashbey', 'Okafor'])}"
        address = f"{pick(['4', '4', '4A', '19'])} Mill Lane, {pick(['Bath, ', ''])}BA1 1AA"
        return {
            "Name": name,
            "Address": address,
            "Email": pick(["", "", "ja@ashby.org", "jo@okafor.org"]),
        }

    def settings(self):
        if self.kind == "preset":
            return load_preset(self.rng.choice(["GBR_Contact_Default", "GBR_Individual_Default"]))
        if self.kind == "small blocks":
            preset = load_preset("GBR_Contact_Default")
            return replace(
                preset, keys=tuple(replace(key, max_block_size=3) for key in preset.keys)
            )
        return Automated("person") if self.kind == "automated" else settings_from_json(ENTITY)


class Walk:
    def __init__(self, path, rng, world, passphrase):
        self.rng, self.world, self.passphrase = rng, world, passphrase
        self.model = Model(world.layouts)
        self.done, self.undone, self.numbers = [], [], iter(rng.sample(range(9999), 999))
        for name in sorted(rng.choices(list(world.layouts), k=rng.randint(6, 12))):
            self.model.put(name, self.new_values())
        sources = self.model.as_records(self.model.now.records.values()).sources
        self.store = built(path, *sources, settings=world.settings(), passphrase=passphrase)
        self.snapshot = self.store.snapshot()
        self.check(renaming=True)

    def step(self):
        weights = {
            "add": 6,
            "update": 6,
            "delete": 3,
            "decide": 5,
            "withdraw": 1,
            "confirm": 2,
            "arrange": 2,
        }
        weights |= {"undo": 4, "redo": 3, "refresh": 2, "configure": 1, "reopen": 0.7, "erase": 0.3}
        action = (
            self.rng.choices(list(weights), list(weights.values()))[0]
            if len(self.model.now.records) > 3
            else "add"
        )
        earlier, logged = self.model.now.copy(), self.store.history.events(1)
        getattr(self, action)()
        self.check(renaming=action not in ("undo", "redo"))
        if action in ("reopen", "erase"):
            self.done, self.undone = [], []
        elif action not in ("undo", "redo") and self.store.history.events(1) != logged:
            self.done, self.undone = [*self.done, earlier], []

    def check(self, renaming):
        model, store = self.model, self.store
        fresh = model.rebuilt(store.context, store.rulesets.default_settings)
        if renaming:
            model.rename(fresh.clusters.ids.tolist())
        ids = model.row_order()
        self.snapshot = store.snapshot(self.snapshot if self.rng.random() < 0.9 else None)
        kept = self.snapshot
        assert kept.internal_ids.tolist() == ids
        assert [one.table for one in kept.records.sources] == [
            one.table for one in fresh.records.sources
        ]
        assert kept.clusters.ids.tolist() == [model.now.cluster_of[one] for one in ids]
        assert findings(kept) == findings(fresh)
        decisions = {
            (one.one.internal_id, one.other.internal_id): one for one in store.decisions.all()
        }
        assert {pair: one.same for pair, one in decisions.items()} == model.now.decisions
        assert {pair for pair, one in decisions.items() if one.suspended} == model.now.suspended
        assert store.details().record_count == len(ids)
        for name in self.rng.sample(range(1, model.counter + 2), 3) + list(model.now.forwards)[-2:]:
            try:
                assert store.clusters.get(name).id == model.cluster_called(name)
            except NotFoundError:
                assert model.cluster_called(name) is None

    def new_values(self):
        return {"Id": f"r{next(self.numbers)}", **self.world.values()}

    def some_record(self):
        record = self.rng.choice(sorted(self.model.now.records))
        name, values = self.model.now.records[record]
        return record, name, values["Id"]

    def put(self, name, values):
        self.model.put(name, values, self.store.context, self.store.rulesets.default_settings)
        self.store.records.put(values, name)

    def add(self):
        self.put(self.rng.choice(list(self.world.layouts)), self.new_values())

    def update(self):
        _, name, unique_id = self.some_record()
        values = self.world.values() | ({"Notes": str(self.rng.random())} if name == "one" else {})
        self.put(
            name,
            {
                "Id": unique_id,
                **dict(self.rng.sample(sorted(values.items()), self.rng.randint(1, 3))),
            },
        )

    def delete(self):
        record, name, unique_id = self.some_record()
        self.model.delete(record)
        self.store.records.delete(unique_id, name)

    def erase(self):
        self.model.delete(record := self.some_record()[0])
        self.store.records.erase([record])

    def decided(self, pair, same, make):
        if self.model.contradicts(pair, same):
            with pytest.raises(ContradictionError):
                make()
        else:
            make()
            self.model.now.decisions[pair] = same
            self.model.now.suspended.discard(pair)

    def decide(self):
        pair, same = (
            tuple(sorted(self.rng.sample(sorted(self.model.now.records), 2))),
            self.rng.random() < 0.5,
        )
        self.decided(pair, same, lambda: self.store.decisions.add(*pair, same))

    def confirm(self):
        for pair in sorted(self.model.now.suspended)[:1]:
            self.decided(
                pair,
                self.model.now.decisions[pair],
                lambda pair=pair: self.store.decisions.confirm(*pair),
            )

    def withdraw(self):
        for pair in sorted(self.model.now.decisions)[:1]:
            del self.model.now.decisions[pair]
            self.model.now.suspended.discard(pair)
            self.store.decisions.withdraw(*pair)

    def arrange(self):
        """Which decisions it takes is the store's affair; the parts must come out as asked."""
        now, store, record = self.model.now, self.store, self.some_record()[0]
        own, other = now.cluster_of[record], now.cluster_of[self.some_record()[0]]
        mates, others = (
            {one for one in now.records if now.cluster_of[one] == name} for name in (own, other)
        )
        if own == other and len(mates) > 1:
            part = set(self.rng.sample(sorted(mates), len(mates) // 2))
            store.clusters.split([part], replacing=True)
            parts = [part, mates - part]
        elif own == other or self.rng.random() < 0.5:
            store.clusters.merge([own, other], replacing=True)
            parts = [mates | others]
        else:
            store.clusters.move(record, other, replacing=True)
            parts = [others | {record}, mates - {record}]
        found = [
            {one.cluster_id for one in store.records.by_internal_ids(part)}
            for part in parts
            if part
        ]
        assert all(len(names) == 1 for names in found)
        assert len(set().union(*found)) == len(found)
        decisions = {
            (one.one.internal_id, one.other.internal_id): one for one in store.decisions.all()
        }
        now.decisions = {pair: one.same for pair, one in decisions.items()}
        now.suspended = {pair for pair, one in decisions.items() if one.suspended}

    def refresh(self):
        name, deleting = self.rng.choice(list(self.world.layouts)), self.rng.random() < 0.5
        own = {one: values for one, (of, values) in self.model.now.records.items() if of == name}
        columns = list(self.new_values())
        rows = [
            values | (self.world.values() if self.rng.random() < 0.3 else {})
            for values in own.values()
        ]
        rows = [row for row in rows if self.rng.random() < 0.8] + [
            self.new_values() for _ in range(self.rng.randint(0, 3))
        ]
        deleting = deleting and bool(rows)
        self.rng.shuffle(rows)
        for row in rows:
            self.model.put(
                name,
                {column: row[column] for column in columns},
                self.store.context,
                self.store.rulesets.default_settings,
            )
        for record, values in own.items():
            if deleting and values["Id"] not in {row["Id"] for row in rows}:
                self.model.delete(record)
        file = source([[row[column] for column in columns] for row in rows], dict.fromkeys(columns))
        preview = self.store.refreshes.preview(
            file, name, delete_missing=deleting, overwrite_corrections=True
        )
        self.store.refreshes.apply(preview, allow_mass_deletion=True)

    def configure(self):
        if self.rng.random() < 0.3:
            self.store.rulesets.configure(learn=True)
        else:
            self.store.rulesets.put(self.world.settings())

    def undo(self):
        assert bool(self.store.history.undoable) == bool(self.done)
        if self.done:
            self.undone.append(self.model.now)
            self.model.now = self.done.pop()
            self.store.history.undo()

    def redo(self):
        if self.undone:
            self.done.append(self.model.now)
            self.model.now = self.undone.pop()
            self.store.history.redo()

    def reopen(self):
        self.store.close()
        self.store = Store.open(self.store.path, self.passphrase)


def findings(matched):
    clusters, links = matched.clusters, matched.clusters.links
    ends = (
        np.minimum(links.left, links.right).tolist(),
        np.maximum(links.left, links.right).tolist(),
    )
    return {
        "together": making.grouping(clusters.ids),
        **{
            name: getattr(clusters, name).tolist()
            for name in ("status", "best_level", "ambiguous", "manual")
        },
        "links": sorted(
            zip(*ends, links.level.tolist(), links.score.tolist(), links.key.tolist(), strict=True)
        ),
        "keyless": matched.keyless.tolist(),
        "blocks": [
            (key.sizes.tolist(), key.counts.tolist(), key.without_key)
            for key in matched.key_statistics
        ],
        "pairs": [key.pairs for key in matched.key_statistics],
    }


def walk(path, monkeypatch, seed, world, steps):
    """With pages, journals and thresholds so small that a few records reach every path."""
    rng = world.rng
    for row_type in (schema.PAIR, schema.METADATA_ROW, schema.MATCH, schema.COUNT, schema.DECISION):
        monkeypatch.setattr(row_type, "page_rows", 3)
    monkeypatch.setattr("samewise.store.storage.sealed.pages._PAGES_AT_ONCE", 4)
    monkeypatch.setattr("samewise.store.storage.tables._SMALL_LAYER", 2)
    monkeypatch.setattr(sealed, "ENTRIES_BEFORE_MERGING", 5)
    monkeypatch.setattr(sealed, "SMALLEST_JOURNAL_FOLDED", 60_000)
    monkeypatch.setattr(plain, "FEWEST_INDEX_CHANGES_FOLDED", 200)
    monkeypatch.setattr(sql_tables, "MOST_KEYS_LISTED", 4)
    monkeypatch.setattr(sql_tables, "MOST_KEYS_JOINED", 20)
    monkeypatch.setattr(sql_tables, "MOST_AS_TUPLES", 12)
    monkeypatch.setattr(operations, "FEWEST_WORTH_REBUILDING", 4)
    walked = Walk(path, rng, world, PASSPHRASE if seed % 2 else None)
    try:
        for _ in range(steps):
            walked.step()
    finally:
        walked.store.close()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SAMEWISE_WALKS", 4))))
def test_under_random_rules(path, monkeypatch, seed):
    walk(path, monkeypatch, seed, Letters(random.Random(seed)), STEPS)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SAMEWISE_WALKS", 4))))
def test_under_keys_that_split_their_blocks(path, monkeypatch, seed):
    walk(path, monkeypatch, seed, Letters(random.Random(seed), splitting=0.8), STEPS)


@pytest.mark.parametrize("kind", ["preset", "small blocks", "scenarios", "automated"])
@pytest.mark.parametrize("seed", range(int(os.environ.get("SAMEWISE_WALKS", 4)) // 10 + 1))
def test_under_each_kind_of_settings(path, monkeypatch, seed, kind):
    walk(path, monkeypatch, seed, People(random.Random(seed), kind), STEPS // 2)
