"""Values spelt as spreadsheets and exports spell them give the same clusters as a clean file."""

import csv
from datetime import date

import pytest
import xlsxwriter

from samewise.cli.main import main

HEADER = ["Name", "Street", "State", "ZIP", "Phone", "Date of birth"]
ROWS = [
    ["Ada Voss", "50 Elm St", "MA", "02139", "6175550142", date(1961, 2, 28)],
    ["Ada Voss", "50 Elm Street", "MA", "02139-4307", "", date(1961, 2, 28)],
    ["Colin Yarwood", "7 Oak Ave", "NJ", "07030", "2015550117", date(1984, 11, 5)],
    ["Colin Yarwood", "", "", "", "(201) 555-0117", date(1984, 11, 5)],
    ["Colin Yarwood", "7 Oak Ave", "NJ", "07030", "", date(1952, 6, 17)],
]
SPELLINGS = [
    "%m/%d/%Y",
    "%d.%m.%Y",
    "%d %B %Y",
    "%b %d, %Y",
    "%d-%b-%y",
    "%Y%m%d",
    "%Y-%m-%dT00:00:00Z",
]


def clusters(path):
    output = path.with_name("out.csv")
    assert main(["match", str(path), "--output", str(output)]) == 0
    with output.open(encoding="utf-8-sig", newline="") as file:
        return [(row["cluster_id"], row["match_status"]) for row in csv.DictReader(file)]


def saved(folder, spelling):
    with (path := folder / "in.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [HEADER, *([*row[:-1], row[-1].strftime(spelling)] for row in ROWS)]
        )
    return path


@pytest.fixture
def clean(tmp_path):
    found = clusters(saved(tmp_path, "%Y-%m-%d"))
    assert [cluster for cluster, _ in found] == ["1", "1", "3", "3", "5"]
    return found


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_other_date_spellings(tmp_path, clean, spelling):
    assert clusters(saved(tmp_path, spelling)) == clean


@pytest.mark.parametrize(
    "options", [{"default_date_format": "mm/dd/yy"}, {}], ids=["dates", "day numbers"]
)
def test_number_typed_postcodes_phones_and_dates(tmp_path, clean, options):
    with xlsxwriter.Workbook(
        path := tmp_path / "in.xlsx", {"strings_to_numbers": True, **options}
    ) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([HEADER, *ROWS]):
            sheet.write_row(number, 0, row)
    assert clusters(path) == clean
