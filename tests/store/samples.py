"""A small address book, and stores of it."""

import glob
import os
import shutil
import tempfile
from pathlib import Path

import duckdb

from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.library.presets import load_preset
from samewise.matching.prepared import Prepared
from samewise.standardise.lexicon import Lexicon
from samewise.store.maintenance.building import build_store
from samewise.store.store import Store

PASSPHRASE = "quiet harbour lantern"
COLUMNS = {
    "Id": Tag.UNIQUE_ID,
    "Name": Tag.NAME,
    "Street": Tag.ADDRESS,
    "Town": Tag.LOCALITY,
    "Postcode": Tag.POSTCODE,
    "Notes": None,
}
PEOPLE = """
    a1 | Mr Edmund Harcastle   | 14 Larch Grove    | Kendal     | LA9 4QT | first
    a2 | Mr Edmund Harcastle   | 14 Larch Grove    | Kendal     | LA9 4QT | copy
    a3 | E Harcastle           | 14 Larch Grove    | Kendal     | LA9 4QT |
    b1 | Mrs Winifred Ollerton | 3 Cobden Street   | Stamford   | PE9 2RB |
    b2 | Winifred Olerton      | 3 Cobden St       | Stamford   | PE9 2RB |
    c1 | Dr Priya Ramanathan   | 77 Viaduct Road   | Ilkley     | LS29 8HD | moved
    d1 | Mr Tobias Quennell    | 9 Saltmarsh Close | Wymondham  | NR18 0XS | regular
"""


def rows_of(text):
    return [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]


def source(rows=PEOPLE, columns=COLUMNS, name="people"):
    """Return a tagged source. A column's tag may be a pair of tag and group."""
    table = Source.of_rows(name, list(columns), rows_of(rows) if isinstance(rows, str) else rows)
    tags = (
        (column, *(tag if isinstance(tag, tuple) else [tag]))
        for column, tag in columns.items()
        if tag
    )
    return table.tagged(TaggedColumn(*tag) for tag in tags)


def learned(*sources, country="GBR"):
    return Prepared.learning(Records(sources or (source(),)), country, Lexicon(), Progress())


def built(path, *sources, settings="GBR_Individual_Default", passphrase=None, **options):
    settings = load_preset(settings) if isinstance(settings, str) else settings
    build_store(path, learned(*sources), settings, passphrase=passphrase, **options)
    return Store.open(path, passphrase)


def clusters(store):
    """Return each cluster ID with its records' unique IDs, as one text."""
    snapshot, found = store.snapshot(), {}
    for cluster, unique_id in zip(
        snapshot.clusters.ids.tolist(), snapshot.records.unique_ids().to_pylist(), strict=True
    ):
        found[cluster] = f"{found.get(cluster, '')} {unique_id}".strip()
    return found


def shown(state):
    return {
        cluster.id: " ".join(member.unique_id for member in cluster.members)
        for cluster in state.clusters
    }


def hits(answer):
    return [hit.record.unique_id for hit in answer.hits]


def on_disk(store):
    """Return all the bytes in the store's folder, and all its tables' rows, in upper case."""
    # Windows lets no one read an open store.
    if os.name == "nt":
        store.close()
    files = [path for path in store.path.parent.rglob("*") if path.is_file()]
    contents = [path.read_bytes() for path in files]

    # DuckDB compresses texts, so the bytes alone could hide one.
    for path in files:
        if path.suffix in (".samewise", ".samewise-backup"):
            contents.append(_all_rows(path).encode())
    return b"".join(contents).upper()


def _all_rows(path):
    """Return the rows of every table of a database, other than those of sealed bytes, as text."""
    with tempfile.TemporaryDirectory() as folder:
        for file in path.parent.glob(f"{glob.escape(path.name)}*"):
            shutil.copy(file, folder)
        with duckdb.connect(Path(folder, path.name)) as connection:
            tables = connection.execute(
                "SELECT schema_name, table_name FROM duckdb_tables() "
                "WHERE table_name NOT IN ('pages', 'journal')"
            ).fetchall()
            queries = [f'FROM "{schema}"."{table}"' for schema, table in tables]
            return str([connection.execute(query).fetchall() for query in queries])
