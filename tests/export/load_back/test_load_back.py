from dataclasses import replace

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samewise
from exporting import NEW_CRM, OLD_CRM, cells, exporter, keyed, saved, sheets, source, workbook
from samewise.cli.main import main
from samewise.core.errors import SamewiseError
from samewise.export.merging.overrides import Override
from samewise.export.spec import Export, ExportKind, Rule

LOAD_BACK = ExportKind.LOAD_BACK
SALESFORCE = (
    "Id=UNIQUE_ID | Name=NAME | Street=ADDRESS | Postcode=POSTCODE | Email=EMAIL | Owner"
    " | Do not mail"
)
FINANCE = (
    "Ref=UNIQUE_ID | First=FORENAMES | Last=SURNAME | Address=ADDRESS | Town=LOCALITY"
    " | Post code=POSTCODE | E-mail=EMAIL | Owner | Do not mail"
)


def filled(rows):
    return [{name: cell for name, cell in row.items() if cell} for row in rows]


def only_sheet(result, **choices):
    (rows,) = sheets(result, LOAD_BACK, **choices).values()
    return filled(rows)


def loaded(original, rows):
    """Return the source as another system would hold it after loading its sheet."""
    id_column = original.id_column
    records = {record[id_column]: record for record in original.table.to_pylist()}
    for row in filled(rows):
        record_id = row.pop(id_column)
        if row.pop("action") == "merge":
            assert row.pop("merge_into") in records
            assert not row
            del records[record_id]
            continue
        cleared = row.pop("cleared_columns", None)
        row |= dict.fromkeys(cleared.split("; ") if cleared else (), "")
        assert row
        for name, cell in row.items():
            assert records[record_id][name] != cell
            records[record_id][name] = cell
    table = pa.Table.from_pylist(list(records.values()), original.table.schema)
    return replace(original, table=table)


def test_each_source_keeps_its_own_ids_columns_and_codes():
    result = exporter(
        source(
            "crm",
            SALESFORCE,
            "003A | Mr John Smith | 12 High Street | LS1 4AB | john@smith.example | 005X | N",
            "003B | John Smith | 12 High Street | LS1 4AB | | | Y",
            "003C | Ada Okafor | 7 Mill Lane | YO1 7HH | | 005X | N",
        ),
        source(
            "finance",
            FINANCE,
            "9 | John | Smith | 12 High St | Leeds | LS1 4AB | | | N",
            "10 | John | Smith | 12 High St | Leeds | LS1 4AB | | | N",
        ),
    )
    book = sheets(result, LOAD_BACK, keep=Rule.parse("lowest-id"))
    assert filled(book["crm"]) == [
        {"Id": "003A", "action": "update", "Do not mail": "Y"},
        {"Id": "003B", "action": "merge", "merge_into": "003A"},
    ]
    assert filled(book["finance"]) == [
        {"Ref": "9", "action": "update", "E-mail": "john@smith.example", "Do not mail": "Y"},
        {"Ref": "10", "action": "merge", "merge_into": "9"},
    ]


def test_another_system_overwrites_a_value_only_by_a_rule():
    header = "id=UNIQUE_ID | Name=NAME | Street=ADDRESS | Postcode=POSTCODE | Email=EMAIL"
    row = "1 | John Smith | 12 High Street | LS1 4AB | "
    result = exporter(
        source("old", header, row + "js@old.example"), source("new", header, row + "js@new.example")
    )
    assert sheets(result, LOAD_BACK) == {"old": [], "new": []}
    book = sheets(result, LOAD_BACK, rules={"Email": Rule.parse("source:new")})
    assert cells(book["old"], "Email") == ["js@new.example"]
    assert book["new"] == []


@pytest.mark.parametrize(
    ("rule", "survivor"),
    [
        ("oldest:Created", "C30"),
        ("greatest:Created", "C100"),
        ("lowest-id", "C9"),
        ("greatest:Given", "C100"),
    ],
)
def test_the_survivor_follows_the_rule(rule, survivor):
    result = keyed(
        "id=UNIQUE_ID | Created | Given",
        "C100 | 13/05/2021 | £1,200.00",
        "C9 | | £950",
        "C30 | 28/11/2019 | n/k",
    )
    merges = [row for row in only_sheet(result, keep=Rule.parse(rule)) if row["action"] == "merge"]
    assert [row["merge_into"] for row in merges] == [survivor, survivor]


def test_an_amount_that_cannot_be_read_is_named():
    result = keyed("id=UNIQUE_ID | Given", "1 | lots", "2 | -5")
    tables = result.tables(Export(LOAD_BACK, keep=Rule.parse("greatest:Given")))
    assert 'could not be read as a number, and counted as least: "lots"' in tables.notes[0]


def test_other_emails_and_phones_are_kept_once_each():
    result = keyed(
        "id=UNIQUE_ID | Email=EMAIL | Phone=PHONE",
        "1 | a@one.example | 0113 496 0001",
        "2 | A@ONE.example | +44 113 496 0001",
        "3 | b@one.example | 0113 496 0002",
        "4 | c@one.example | (0113) 4960002",
        "5 | d@one.example | 0113 496 0001",
        "6 | e@one.example | n/a",
    )
    update = only_sheet(result, keep=Rule.parse("first"), other_details=True)[0]
    assert {name: cell for name, cell in update.items() if name.startswith("other")} == {
        "other_email_1": "b@one.example",
        "other_email_2": "c@one.example",
        "other_email_3": "d@one.example; e@one.example",
        "other_phone_1": "0113 496 0002",
    }


def test_a_value_that_becomes_blank_is_listed():
    result = keyed(
        "id=UNIQUE_ID | Line 1=ADDRESS | Line 2=ADDRESS | Changed",
        "1 | Flat 2 | 7 Mill Lane | 2019-01-05",
        "2 | 3 Park Road | | 2024-01-05",
    )
    rules = {"Line 1": Rule.parse("newest:Changed")}
    update = only_sheet(result, keep=Rule.parse("first"), rules=rules)[0]
    assert update["Line 1"] == "3 Park Road"
    assert update["cleared_columns"] == "Line 2"


def test_an_id_that_names_no_one_record_is_never_merged():
    john = " | John Smith | 12 High Street | LS1 4AB | | |"
    rows = [f"{record_id}{john}" for record_id in ("", "7", "1", "1", "2", "2")]
    ada = "7 | Ada Okafor | 7 Mill Lane | YO1 7HH | | |"
    result = exporter(source("crm", SALESFORCE, *rows, ada))
    assert only_sheet(result) == [{"Id": "2", "action": "merge", "merge_into": "1"}]
    assert "Left out 2 duplicates in crm" in result.tables(Export(LOAD_BACK)).notes[0]


def test_a_typed_value_changes_a_record_with_no_duplicate():
    result = exporter(source("crm", SALESFORCE, "1 | Ada Okafor | 7 Mill Lane | YO1 7HH | | |"))
    assert only_sheet(result, other_details=True) == []
    result.overrides = (Override("crm", "1", 0, "Owner", "Kim"),)
    assert only_sheet(result) == [{"Id": "1", "action": "update", "Owner": "Kim"}]


def test_the_command_line_and_python_write_it(tmp_path):
    old, new = saved(tmp_path, old=OLD_CRM, new=NEW_CRM)
    options = ["--kind", "load-back", "--keep", "lowest-id", "--other-details"]
    assert main(["match", str(old), str(new), *options, "--output", str(tmp_path / "a.xlsx")]) == 0
    book = workbook(tmp_path / "a.xlsx")
    assert filled(book["new"]) == [
        {"customer_id": "B1", "action": "update", "Marketing consent": "No"}
    ]

    result = samewise.dedupe([old, new])
    result.write(tmp_path / "b.xlsx", "load-back", keep="lowest-id", other_details=True)
    assert workbook(tmp_path / "b.xlsx") == book
    with pytest.raises(SamewiseError, match="Choose no others"):
        result.export("load-back", columns=["ID"])


def test_typed_ids_stay_typed():
    table = pa.table({"ID": [7, 8], "Name": ["Ada Okafor"] * 2, "Email": ["ada@o.example"] * 2})
    exported = samewise.dedupe(table).export("load-back")
    assert exported.to_pylist() == [{"ID": 8, "action": "merge", "merge_into": 7}]


PEOPLE = [
    ("John", "Smith", "12 High Street", "LS1 4AB"),
    ("Jane", "Smith", "12 High Street", "LS1 4AB"),
    ("Ada", "Okafor", "7 Mill Lane", "YO1 7HH"),
]
RECORD = st.tuples(
    st.sampled_from(PEOPLE),
    st.sampled_from([str, str.upper]),
    st.sampled_from(["", "one.example", "two.example"]),
    st.sampled_from(["", "N", "Y"]),
)


def crm_source(records):
    rows = []
    for number, ((first, last, street, postcode), case, domain, opt_out) in enumerate(records):
        email = domain and f"{first}@{domain}"
        text = f"{first} {last} | {street} | {postcode} | {email}"
        rows.append(f"S{number} | {case(text)} | | {opt_out}")
    return source("crm", SALESFORCE, *rows)


def finance_source(records):
    rows = []
    for number, ((first, last, street, postcode), case, domain, opt_out) in enumerate(records):
        email = domain and f"{first}@{domain}"
        text = f"{first} | {last} | {street} | | {postcode} | {email}"
        rows.append(f"{number} | {case(text)} | | {opt_out}")
    return source("finance", FINANCE, *rows)


@settings(max_examples=30, deadline=None)
@given(
    st.lists(RECORD, min_size=1, max_size=6),
    st.lists(RECORD, min_size=1, max_size=6),
    st.sampled_from(["stable", "lowest-id", "source:finance"]),
)
def test_loading_it_leaves_no_duplicate_and_loses_no_opt_out(crm, finance, keep):
    sources = [crm_source(crm), finance_source(finance)]
    book = sheets(exporter(*sources), LOAD_BACK, keep=Rule.parse(keep))
    opted_out = {person for person, _, _, opt_out in crm + finance if opt_out == "Y"}

    after = [loaded(original, book[original.name]) for original in sources]
    for records, changed in zip((crm, finance), after, strict=True):
        assert len(changed) == len({person for person, *_ in records})
        assert exporter(changed).counts(Export())[ExportKind.DUPLICATES] == 0
        for row in changed.table.to_pylist():
            person = records[int(row[changed.id_column].removeprefix("S"))][0]
            assert (row["Do not mail"] == "Y") == (person in opted_out)
