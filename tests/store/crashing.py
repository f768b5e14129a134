"""Kill a process at random moments while it builds, changes or upgrades a store.

    python tests/store/crashing.py COUNT

The victim says which step it is about to take and when it has taken it. Afterwards the store must
open, and hold just what it holds after the acknowledged steps, or after the one that was under way
as well.
"""

import json
import lzma
import multiprocessing
import random
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from samewise.store.errors import WrongKeyError
from samewise.store.maintenance.refreshing import RefreshOptions
from samewise.store.storage import database, encryption
from samewise.store.storage.sealed import backend as sealed
from samewise.store.store import Store
from store.make_used_stores import FOLDER
from store.samples import PASSPHRASE, built, source

# With so short a pause, checkpoints fall among the steps, and can be killed too.
SHORT_PAUSE_SECONDS = 0.03
OTHER_PASSPHRASE = "another one entirely"
NASH = ["Ida Nash", "2 Fore Street", "Looe", "PL13 1AA"]
MEMBERS = "m1 | Mr Tobias Quennell | 9 Saltmarsh Close | Wymondham | NR18 0XS |"
NEXT_MONTH = """
    a1 | Mr Tobias Quennell | 9 Saltmarsh Close | Wymondham | NR18 0XS |
    e1 | Ida Nash           | 2 Fore Street     | Looe      | PL13 1AA |
    c1 | Dr P Ramanathan    | 77 Viaduct Road   | Ilkley    | LS29 8HD |
    d1 | Mr Tobias Quennell | 9 Saltmarsh Close | Wymondham | NR18 0XS |
"""
STEPS = {
    "build": None,
    "add": lambda store: store.records.put(["n1", *NASH], "people"),
    "update": lambda store: store.records.put(["b1", *NASH], "people"),
    "decide": lambda store: store.decisions.add(6, 7, True),
    "delete": lambda store: store.records.delete("a2", "people"),
    "passphrase": lambda store: store.change_passphrase(OTHER_PASSPHRASE),
    "refresh": lambda store: refresh_both_sources(store),
    "undo": lambda store: store.history.undo(),
    "learn": lambda store: store.rulesets.configure(learn=True),
    "add again": lambda store: store.records.put(["n2", *NASH], "people"),
    "erase": lambda store: store.records.erase([6]),
    "last add": lambda store: store.records.put(["n3", *NASH], "people"),
    "close": lambda store: store.close(),
}


def refresh_both_sources(store):
    files = {"people": source(NEXT_MONTH), "members": source(NEXT_MONTH)}
    store.refreshes.apply(
        store.refreshes.preview_several(files, RefreshOptions(delete_missing=True)),
        allow_mass_deletion=True,
    )


def take_steps(path, passphrase, done):
    encryption.ARGON2_COSTS = {"iterations": 1, "lanes": 1, "memory_cost": 8}
    sealed.ENTRIES_BEFORE_MERGING = 2
    database.PAUSE_SECONDS = SHORT_PAUSE_SECONDS
    store = None
    for step in STEPS.values():
        done(store)
        if step:
            step(store)
        else:
            store = built(path, source(), source(MEMBERS, name="members"), passphrase=passphrase)
    done(None)


def victim(path, passphrase, pipe):
    take_steps(path, passphrase, lambda store: pipe.send(time.perf_counter()))


def contents(store):
    snapshot = store.snapshot()
    records = store.records.by_internal_ids(snapshot.internal_ids)
    found = [len(store.search.like(record.data, record.source).hits) for record in records[:2]]
    return json.dumps(
        [
            repr(records),
            found,
            [str(decision) for decision in store.decisions.all()],
            len(store.history.events()),
        ]
    )


def found_at(path):
    if not path.exists():
        return None
    with Store.open(path) as store:
        if store.locked:
            try:
                store.unlock(PASSPHRASE)
            except WrongKeyError:
                store.unlock(OTHER_PASSPHRASE)
        return contents(store)


def expected_states(folder):
    """Return the contents after no step, one step and so on, and how long each step takes."""
    states, started, seconds = [], [], []

    def done(store):
        seconds.extend(time.perf_counter() - start for start in started[-1:])
        if store:
            states.append(contents(store))
        else:
            # The store has yet to be built, or has been closed.
            states.append(states[-1] if states else None)
        started.append(time.perf_counter())

    before = encryption.ARGON2_COSTS, sealed.ENTRIES_BEFORE_MERGING, database.PAUSE_SECONDS
    take_steps(folder / "reference.samewise", None, done)
    encryption.ARGON2_COSTS, sealed.ENTRIES_BEFORE_MERGING, database.PAUSE_SECONDS = before
    return states, seconds


def process_context():
    context = multiprocessing.get_context("spawn" if sys.platform == "win32" else "forkserver")
    context.set_forkserver_preload([__name__, "store.samples"])
    return context


def crash(count, folder, seed=0):
    """Kill `count` processes, and return how many kills fell in each step."""
    rng, interrupted = random.Random(seed), Counter()
    states, seconds = expected_states(folder)
    context = process_context()
    for number in range(count):
        path, (reader, writer) = folder / f"{number}.samewise", context.Pipe(duplex=False)
        process = context.Process(
            target=victim, args=(path, rng.choice([None, PASSPHRASE]), writer)
        )
        process.start()
        writer.close()
        taken = rng.choices(range(len(STEPS)), seconds)[0]
        for _ in range(taken + 1):
            reader.recv()
        time.sleep(rng.random() * seconds[taken])
        process.kill()
        process.join()
        with reader:
            try:
                while reader.recv():
                    taken += 1
            except EOFError:
                pass
        assert found_at(path) in states[taken : taken + 2], f"kill {number}, after {taken} steps"
        assert not path.exists() or not list(folder.glob(f".{path.name}.*")), "part file left"
        interrupted[[*STEPS, "none"][taken]] += 1
    return interrupted


def upgrade(path, pipe):
    pipe.send("opening")
    Store.open(path, PASSPHRASE).close()
    pipe.send("upgraded")


def crash_upgrades(count, folder, seed=0):
    """Kill `count` upgrades from format 1, and return how many left each format in the file."""
    rng = random.Random(seed)
    context = process_context()
    formats = Counter()

    def run(name, kind, seconds=None):
        """Upgrade a fixture in another process, which is killed after `seconds` if given."""
        path = folder / f"{name}.samewise"
        path.write_bytes(lzma.decompress((FOLDER / f"format-1-{kind}.samewise.xz").read_bytes()))
        reader, writer = context.Pipe(duplex=False)
        with reader, writer:
            process = context.Process(target=upgrade, args=(path, writer))
            process.start()
            reader.recv()
            started = time.perf_counter()
            reader.poll(seconds)
            process.kill()
            process.join()
        return path, time.perf_counter() - started

    for kind in ("plain", "encrypted"):
        reference, seconds = run(kind, kind)
        expected = found_at(reference)
        for number in range(count // 2):
            # The files are written in the later part of an upgrade.
            path, _ = run(f"{kind} {number}", kind, rng.uniform(0.4, 1.05) * seconds)
            with closing(database.Database(path)) as file:
                formats[file.header["format"]] += 1
            assert found_at(path) == expected, f"kill {number} of a {kind} store"
            assert not list(folder.glob(".*")), "part file left"
    return formats


def add_until_killed(path, passphrase, acknowledged):
    """Add records in short bursts, and count each in `acknowledged` once it has been saved."""
    database.PAUSE_SECONDS = SHORT_PAUSE_SECONDS
    rng = random.Random(0)
    store = Store.open(path, passphrase)
    while True:
        number = acknowledged.value + 1
        store.records.put([f"n{number}", "Ida Nash", f"{number} Fore Street", "Looe", "PL13 1AA"])
        acknowledged.value = number
        time.sleep(rng.choice([0, 0, 0.1]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print("Every store was whole. Kills by step:", dict(crash(int(sys.argv[1]), Path(scratch))))
    with tempfile.TemporaryDirectory() as scratch:
        formats = crash_upgrades(int(sys.argv[1]) // 5, Path(scratch))
        print("Every upgraded store was whole. Kills by the format left:", dict(formats))
