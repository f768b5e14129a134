"""Write the stores of the current format, which every later release must open.

    python tests/store/make_fixtures.py

Run it only before a format is released. The files are packed, since most of a small DuckDB
file is empty.
"""

import lzma
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import making
from samewise.core.tags import Tag
from samewise.store.storage import schema
from store.make_used_stores import FOLDER, write_all
from store.samples import PASSPHRASE, built, source

SHOP = source(
    "9 Saltmarsh Close, Wymondham, NR18 0XS | Tobias Quennell",
    {"Where": Tag.ADDRESS, "Who": Tag.NAME},
    "shop",
)


def write(path, passphrase):
    """Write a store in which every table has rows both in pages and in the journal."""
    surnames = making.rule_settings("Match.L0={Surname[ExactMatch]}")
    with built(path, source(), SHOP, passphrase=passphrase, search_only=[surnames]) as store:
        store.decisions.add(4, 5, False, note="twins")
        store.decisions.add(6, 7, True)
        store.values.update("review", {"place": 4}, {"place": [4]})
        store.rulesets.configure(learn=True)
        store.records.put(["e1", "Ida Nash", "2 Fore Street", "Looe", "PL13 1AA"], "people")
        store.decisions.add(9, 4, True)
        store.records.delete("a1", "people")
        store.values.update("review", {"skipped": [2]})


if __name__ == "__main__":
    for unreleased in FOLDER.glob(f"format-{schema.FORMAT}-*"):
        unreleased.unlink()
    write_all()
    for kind, passphrase in (("plain", None), ("encrypted", PASSPHRASE)):
        with tempfile.TemporaryDirectory() as scratch:
            write(path := Path(scratch) / "store.samewise", passphrase)
            (FOLDER / f"format-{schema.FORMAT}-{kind}.samewise.xz").write_bytes(
                lzma.compress(path.read_bytes())
            )
