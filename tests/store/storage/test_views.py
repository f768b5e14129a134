"""What a plain store shows to a program that has nothing but the duckdb package."""

import re
import shutil
from collections import Counter
from datetime import datetime
from pathlib import Path

import duckdb
import pytest

from samewise.cli.main import main
from samewise.core.tags import Tag
from samewise.store.store import Store
from store.samples import COLUMNS, PEOPLE, built, source

MANUAL_PAGE = Path(__file__).parents[3] / "docs" / "store-queries.md"
IDA = ["Ida Nash", "2 Fore Street", "Looe", "PL13 1AA"]
ADDED_COLUMNS = ["cluster_id", "match_status", "source_name", "internal_id"]


def query(path, sql):
    with duckdb.connect(path, read_only=True) as connection:
        return connection.execute(sql).fetchall()


def column_names(path):
    return [row[0] for row in query(path, "DESCRIBE records")]


def check_against_the_store(path):
    with Store.open(path) as store:
        records = store.records.by_internal_ids(store.snapshot().internal_ids)
    expected = [
        (*record.values.values(), record.cluster_id, record.status, "people", record.internal_id)
        for record in records
    ]
    assert query(path, "FROM records ORDER BY internal_id") == expected
    sizes = query(path, "SELECT cluster_id, count(*) FROM records GROUP BY 1")
    assert dict(sizes) == Counter(record.cluster_id for record in records)


@pytest.mark.parametrize(
    "change",
    [
        lambda store: None,
        lambda store: store.records.put(["n", *IDA]),
        lambda store: store.records.put({"Id": "a3", "Name": "Ida 'Nash\"", "Notes": "a\0b\\"}),
        lambda store: store.records.delete("a1"),
        lambda store: store.clusters.merge([4, 6]),
        lambda store: store.records.erase([2]),
        lambda store: store.rulesets.configure(learn=True),
        lambda store: (store.records.delete("b1"), store.history.undo()),
        lambda store: store.refreshes.apply(
            store.refreshes.preview(
                source(PEOPLE.replace("c1", "c9").replace("Winifred O", "Jo O"))
            )
        ),
    ],
)
def test_records_follow_every_change(path, change):
    with built(path) as store:
        change(store)
    check_against_the_store(path)


def test_a_refresh_too_large_to_spell_out_in_sql_is_shown_too(path):
    def rows(note):
        return [
            [f"r{n}", f"Ida Nash{'abc'[n % 3]}", f"{n // 2} Fore Street", *IDA[2:], note]
            for n in range(500)
        ]

    with built(path, source(rows("old"))) as store:
        store.refreshes.apply(
            store.refreshes.preview(source(rows("new")[20:]), delete_missing=True)
        )
    check_against_the_store(path)
    assert query(path, "SELECT Notes, count(*) FROM records GROUP BY 1") == [("new", 480)]


def test_matches_decisions_and_history(path):
    with built(path) as store:
        store.decisions.add(4, 5, False, note="twins")

    assert query(path, "SHOW TABLES") == [
        (name,) for name in ("decisions", "history", "matches", "records", "samewise")
    ]
    matches = query(path, "SELECT left_id, right_id, level = 0, same_cluster FROM matches")
    assert sorted(matches) == [
        ("a1", "a2", True, True),
        ("a1", "a3", False, True),
        ("a2", "a3", False, True),
        ("b1", "b2", False, False),
    ]
    ((*decision, time),) = query(path, "SELECT * EXCLUDE user_name FROM decisions")
    assert decision == ["b1", "b2", "people", "people", 4, 5, "different", False, "twins"]
    assert isinstance(time, datetime)
    history = query(path, "SELECT number, action, internal_ids FROM history ORDER BY number")
    assert history == [(1, "build", []), (2, "different", [4, 5])]


def test_sources_share_the_columns_of_one_name(path):
    shop = source("Tobias Quennell | 7", {"Name": Tag.NAME, "Spend": None}, "shop's")
    built(path, source(), shop).close()
    assert column_names(path) == [*COLUMNS, "row_number", "Spend", *ADDED_COLUMNS]
    rows = query(path, "SELECT source_name, Town, Spend FROM records WHERE Name LIKE '%Quennell'")
    assert sorted(rows) == [("people", "Wymondham", None), ("shop's", None, "7")]


def test_a_column_whose_name_is_taken_gets_a_number(path):
    names = ["Name", "NAME", "name_2", "Cluster_ID", "match_status", 'say "hi"', "key", "rowid", ""]
    columns = {"Id": Tag.UNIQUE_ID} | dict.fromkeys(names) | {"Name": Tag.NAME}
    built(path, source([["1", *(f"in {name}" for name in names)]], columns)).close()

    shown = ["Name", "NAME_3", "name_2", *names[3:8], "column"]
    added = ["cluster_id_2", "match_status_2", "source_name", "internal_id"]
    assert column_names(path) == ["Id", *shown, *added]
    assert query(path, "FROM records") == [
        ("1", *(f"in {name}" for name in names), 1, 4, "people", 1)
    ]


def test_a_name_means_the_same_as_in_an_export(path):
    columns = {"Id": Tag.UNIQUE_ID, "Name": Tag.NAME, "Cluster_ID": None, "source_name": None}
    built(path, source("1 | Ida Nash | L0 | post", columns)).close()
    output = path.with_suffix(".csv")
    assert main(["export", str(path), "--output", str(output)]) == 0

    names, values = output.read_text(encoding="utf-8-sig").splitlines()
    (row,) = query(path, f"SELECT {names} FROM records")
    assert ",".join(map(str, row)) == values == "1,Ida Nash,L0,post,1,4"


@pytest.mark.parametrize("name", ["records", "store", "my list"])
def test_the_views_work_under_any_file_name_and_when_attached(path, name):
    built(path).close()
    renamed = shutil.copy(path, path.with_stem(name))
    assert query(renamed, "SELECT count(*) FROM matches") == [(4,)]
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH '{renamed}' AS other (READ_ONLY)")
        assert connection.execute("SELECT count(*) FROM other.matches").fetchall() == [(4,)]


def test_the_manuals_queries(path):
    with built(path) as store:
        store.decisions.add(6, 7, True, note="one person")

    queries = re.findall(r"```sql\n(.*?)```", MANUAL_PAGE.read_text(encoding="utf-8"), re.DOTALL)
    largest, weakest, decided = (query(path, sql) for sql in queries)
    assert [row[:2] for row in largest] == [(1, 3), (4, 2), (6, 2)]
    assert {row[2:] for row in weakest} == {
        ("Mr Edmund Harcastle", "E Harcastle"),
        ("Mrs Winifred Ollerton", "Winifred Olerton"),
    }
    assert [row[2:] for row in decided] == [("c1", "d1", "same", "one person")]
