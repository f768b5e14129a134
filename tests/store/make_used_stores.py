"""Write stores through a release's command line, with what they held, for later releases to open.

    PYTHON tests/store/make_used_stores.py

PYTHON is that of the release, which is all that this needs. `make_fixtures.py` runs it for the
release that is being made.
"""

import csv
import json
import lzma
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

FOLDER = Path(__file__).parent / "fixtures"
CONTACTS = FOLDER / "contacts.csv"
PASSPHRASE = "quiet harbour lantern"
BUSINESS_TAGS = "RecordId=UNIQUE_ID Name=COMPANY Address1=ADDRESS Town=LOCALITY Postcode=POSTCODE"
KINDS = {
    "preset-encrypted": ["--preset", "GBR_Contact_Default", "--encrypt"],
    "automated-plain": ["--auto", "person"],
    "automated-encrypted": ["--auto", "person", "--encrypt"],
    "business-plain": ["--auto", "business", *(f"--map={tag}" for tag in BUSINESS_TAGS.split())],
}


def samewise(folder, *arguments):
    environment = os.environ | {"SAMEWISE_PASSPHRASE": PASSPHRASE, "SAMEWISE_HOME": str(folder)}
    command = [sys.executable, "-m", "samewise", *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def cluster_ids(folder, store):
    """Return the cluster ID of each unique ID, as the store exports it."""
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "all.csv")
        samewise(folder, "export", store, "--output", output)
        with output.open(newline="", encoding="utf-8-sig") as file:
            return {row["RecordId"]: int(row["cluster_id"]) for row in csv.DictReader(file)}


def write(folder, kind):
    """Build a store, use it, and save it with what a later release must find in it."""
    store = folder / "used.samewise"
    samewise(folder, "match", CONTACTS, "--country", "GBR", *KINDS[kind], "--store", store)
    built = cluster_ids(folder, store)
    members = {}
    for unique_id, cluster_id in built.items():
        members.setdefault(cluster_id, []).append(unique_id)
    same = [ids[0] for ids in members.values() if len(ids) == 1][:2]
    different = next(ids for ids in members.values() if len(ids) == 2)
    deleted, corrected = [unique_id for unique_id in built if unique_id not in same + different][:2]

    samewise(folder, "store", "decide", store, "same", *same, "--note", "married")
    samewise(folder, "store", "decide", store, "different", *different, "--note", "twins")
    samewise(folder, "store", "delete", store, deleted)
    samewise(folder, "store", "put", store, f"RecordId={corrected}", "Email=right@example.org")

    contents = {
        "clusters": cluster_ids(folder, store),
        "decisions": [[*same, True, "married"], [*different, False, "twins"]],
        "built_clusters": {unique_id: built[unique_id] for unique_id in same},
        "deleted": deleted,
        "corrected": corrected,
    }
    file_format = re.search(r"format (\d+)", samewise(folder, "store", "info", store))[1]
    version = samewise(folder, "--version").split()[-1]
    name = f"format-{file_format}-by-{version}-{kind}"
    (FOLDER / f"{name}.samewise.xz").write_bytes(lzma.compress(store.read_bytes()))
    (FOLDER / f"{name}.json").write_text(json.dumps(contents) + "\n", encoding="utf-8")


def write_all():
    for kind in KINDS:
        with tempfile.TemporaryDirectory() as scratch:
            write(Path(scratch), kind)


if __name__ == "__main__":
    write_all()
