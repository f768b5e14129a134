import sqlite3
from contextlib import closing
from dataclasses import replace

import pyarrow.parquet as pq
import pytest

from exporting import cells, exporter, sheets, source, workbook
from making import key, rule_settings
from samewise.core.errors import SamewiseError
from samewise.export.match_and_group import MATCH_AND_GROUP
from samewise.export.spec import Column, Export, ExportKind, Level
from samewise.export.writing import run_export

HEADER = "id=UNIQUE_ID | a=GENERIC_STRING:A | b=GENERIC_STRING:B | note"
RULES = "Match.L0={#[A].Same.L0} Match.L3={#[B].Same.L0} Same.L0={Generic_String[ExactMatch]}"
KEYS = [
    key({"elementType": "GENERIC_STRING", "elementGroups": [group]}, description=group)
    for group in "AB"
]
EITHER = rule_settings(RULES, *KEYS)


@pytest.fixture(scope="module")
def result():
    rows = "01 | x | p |", "02 | y | q |", "03 | x | r | fuller", "04 | z | r |"
    return exporter(source("s", HEADER, *rows), settings=EITHER)


def test_all_rows_are_the_input_with_the_clusters_beside_it(result):
    given, clusters = result.matched.records.sources[0].table, result.matched.clusters
    wanted = given.append_column("cluster_id", [clusters.ids]).append_column(
        "match_status", [clusters.status]
    )
    assert result.tables(Export()).sheets["Records"].equals(wanted)


def test_one_a_cluster_merges_up_to_the_level_and_names_each_survivor(result):
    out = sheets(result, ExportKind.ONE_A_CLUSTER)
    assert cells(out["Kept"], "id") == ["02", "03", "04"]
    assert cells(out["Removed"], "id", "surviving_id") == [("01", "03")]
    assert result.tables(Export(ExportKind.ONE_A_CLUSTER)).notes == (
        "1 row with only a weaker match stayed apart.",
    )
    assert cells(sheets(result, ExportKind.ONE_A_CLUSTER, level=Level.POSSIBLE)["Kept"], "id") == [
        "02",
        "03",
    ]


def test_duplicates_pairs_and_ids(result):
    assert cells(sheets(result, ExportKind.DUPLICATES)["Duplicates"], "id") == ["01", "03", "04"]
    pairs = sheets(result, ExportKind.PAIRS)["Pairs"]
    assert cells(pairs, "left_id", "right_id", "match_level", "key", "right_b") == [
        ("01", "03", 0, "A", "r"),
        ("03", "04", 3, "B", "r"),
    ]
    assert cells(sheets(result, ExportKind.ID_TABLE)["IDs"], "surviving_id") == [
        "03",
        "02",
        "03",
        "04",
    ]


def test_columns_are_chosen_ordered_and_renamed(result):
    columns = Column("best_level", "Own level"), Column("id"), Column("manual")
    assert sheets(result, ExportKind.ALL_ROWS, columns=columns)["Records"][3] == {
        "Own level": 3,
        "id": "04",
        "manual": "false",
    }
    with pytest.raises(SamewiseError, match='no column "nope"'):
        sheets(result, ExportKind.ALL_ROWS, also=("nope",))
    with pytest.raises(SamewiseError, match="Two columns"):
        sheets(result, ExportKind.ALL_ROWS, columns=(Column("a", "b"), Column("b")))


def test_an_earlier_export_can_be_matched_again():
    of = exporter(
        source("s", f"{HEADER} | GroupId | cluster_id", "1|x|p||old|old"), settings=EITHER
    )
    rows = sheets(of, ExportKind.ALL_ROWS, also=("GroupId",))["Records"]
    assert cells(rows, "GroupId", "GroupId_2", "cluster_id", "cluster_id_2") == [
        ("old", 1, "old", 1)
    ]


def match_and_group_columns(of):
    return (
        of.tables(Export(columns=tuple(map(Column, MATCH_AND_GROUP)))).sheets["Records"].to_pydict()
    )


def test_match_and_group_columns(result):
    assert match_and_group_columns(result) == {
        "GroupId": [1, 2, 1, 1],
        "MatchKey": ["X", "Y", "X", "R"],
        "RecordType": ["Duplicate", "Unique", "Suspect", "Duplicate"],
        "MatchScore": [100, 0, 100, 70],
        "IsMatched": ["true", "false", "true", "true"],
        "MatchScenario": ["test", "", "", "test"],
    }


def test_the_match_key_is_the_one_that_the_two_records_share():
    rules = rule_settings(
        "Match.L0={#[A,B].Same.L0} Same.L0={Generic_String[ExactMatch]}",
        key({"elementType": "GENERIC_STRING", "elementGroups": ["*"]}),
    )
    of = exporter(source("s", HEADER, "1 | x | y |", "2 | y | z |"), settings=rules)
    assert match_and_group_columns(of)["MatchKey"] == ["Y", "Y"]


@pytest.mark.parametrize("kind", [kind for kind in ExportKind if kind is not ExportKind.MAILING])
@pytest.mark.parametrize(
    "rows", [(), ("1|x|p|",), ("1|x|p|", "2|x|q|", "3|y|r|", "4|y|r|n", "5|z|s|", "6|w|t|")]
)
def test_a_preview_is_the_start_of_the_whole_with_every_column(kind, rows):
    # Screening refuses a do-not-contact list that is empty.
    listed = ["6|w|t|"] if rows or kind is ExportKind.SCREENED else []
    of = exporter(source("s", HEADER, *rows), source("t", HEADER, *listed), settings=EITHER)
    export = Export(kind, against="t")
    export = replace(export, also=of.tables(export, 0).offered)
    whole, preview = of.tables(export), of.tables(export, 1)
    assert (
        preview.sizes == whole.sizes == {name: len(table) for name, table in whole.sheets.items()}
    )
    assert preview.sheets == {name: table[:1] for name, table in whole.sheets.items()}


def test_screening_removes_both_people_whom_an_initial_could_mean_but_not_a_spouse():
    header, home = "n=NAME | a=ADDRESS | p=POSTCODE", "12 High Street | LS1 4AB"
    own = source(
        "list",
        header,
        *(f"{name} | {home}" for name in ("Mr John Smith", "Mr James Smith", "Mrs Jane Smith")),
    )
    out = sheets(
        exporter(own, source("dnc", header, f"Mr J Smith | {home}")),
        ExportKind.SCREENED,
        against="dnc",
    )
    assert cells(out["Kept"], "n") == ["Mrs Jane Smith"]


def test_screening_against_bare_emails_and_phones():
    header = "n=NAME | e=EMAIL | p=PHONE"
    own = source(
        "list",
        header,
        "Al Li | AL@li.example |",
        "Bo Ng | | 020 7946 0001",
        "Cy Fox | cy@fox.example |",
    )
    listed = source("opt-outs", "e=EMAIL | p=PHONE", "al@li.example |", "| +44 20 7946 0001")
    out = sheets(exporter(listed, own), ExportKind.SCREENED)
    assert (
        "screen the list"
        in exporter(listed, own).tables(Export(ExportKind.ONE_A_CLUSTER)).notes[-1]
    )
    assert cells(out["Removed"], "n", "matched_id") == [("Al Li", "1"), ("Bo Ng", "2")]


def test_each_format_gets_both_sheets(result, tmp_path):
    export = Export(ExportKind.ONE_A_CLUSTER)
    run_export(result, replace(export, file=str(tmp_path / "o.xlsx")))
    assert cells(workbook(tmp_path / "o.xlsx")["Removed"], "id", "surviving_id") == [("01", "03")]
    written = run_export(result, replace(export, file=str(tmp_path / "o.parquet")))
    assert [pq.read_table(path)["id"].to_pylist() for path in written.files] == [
        ["02", "03", "04"],
        ["01"],
    ]
    with pytest.raises(SamewiseError, match="is an input"):
        run_export(result, replace(export, file=str(tmp_path / "o.xlsx")), [tmp_path / "o.xlsx"])


def test_database_tables_are_replaced_only_when_asked(result, tmp_path):
    export = Export(ExportKind.GOLDEN, database=f"sqlite:///{tmp_path / 'out.db'}", table="people")
    assert run_export(result, export).tables == ("people", "people_ids")
    with closing(sqlite3.connect(tmp_path / "out.db", isolation_level=None)) as database:
        database.execute("DROP TABLE people")
        with pytest.raises(SamewiseError, match='already has a table "people_ids"'):
            run_export(result, export)
        assert database.execute("SELECT name FROM sqlite_master").fetchall() == [("people_ids",)]
        run_export(result, replace(export, replace=True))
        assert database.execute("SELECT id FROM people").fetchall() == [("02",), ("03",), ("04",)]
