"""Small results to export, and the files that come out."""

from python_calamine import CalamineWorkbook

from making import key, rule_settings
from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.export.exporter import Exporter
from samewise.export.spec import Export
from samewise.jobs.steps import find_duplicates
from samewise.library.presets import load_preset

BY_KEY = rule_settings("Match.L0={Generic_String[ExactMatch]}", key("GENERIC_STRING"))
MAILING = """ID,Name,Address,Town,Postcode,Do not mail
1,Mr John Smith,12 High Street,Leeds,LS1 4AB,N
2,Mrs Jane Smith,12 High St,,LS1 4AB,Y
3,Ms Ada Okafor,7 Mill Lane,York,YO1 7HH,N
4,Mr Tom Reilly,3 Park Road,Bath,BA1 2QP,N
5,Mr Thomas Reilly,3 Park Road,Bath,BA1 2QP,N
"""
OLD_CRM = """ID,Name,Address,Town,Postcode,Email,Spend,Do not mail
A1,Mr J Smith,12 High Street,Leeds,LS1 4AB,john@smith.example,£10.10,Y
A2,Ms Ada van Okafor,7 Mill Lane,York,YO1 7HH,ada@okafor.example,£5,N
"""
NEW_CRM = """\
customer_id,first_name,last_name,street,city,postcode,email,phone,spend,Marketing consent
B1,John,Smith,12 High St,Leeds,LS1 4AB,john@smith.example,0113 496 0001,£0.20,Yes
B2,Tom,Reilly,3 Park Road,Bath,BA1 2QP,tom@reilly.example,,£7,No
"""
DO_NOT_CONTACT = """Name,Address,Postcode
Ada Okafor,7 Mill Lane,YO1 7HH
Mary Jones,9 Elm Close,M1 1AE
"""


def source(name, header, *rows):
    """`header` reads "id=UNIQUE_ID | tel=PHONE:Home | notes"; a row has | between its cells."""
    columns = [column.strip().partition("=") for column in header.split("|")]
    tags = [
        TaggedColumn(n, Tag(t.partition(":")[0]), t.partition(":")[2]) for n, _, t in columns if t
    ]
    cells = [[cell.strip() for cell in row.split("|")] for row in rows]
    return Source.of_rows(name, [column[0] for column in columns], cells).tagged(tags)


def exporter(*sources, settings=None):
    return Exporter(
        find_duplicates(Records(sources), settings or load_preset("GBR_Contact_Default"), "GBR")
    )


def keyed(header, *rows):
    """One cluster of these rows."""
    return exporter(
        source("s", f"k=GENERIC_STRING | {header}", *(f"a | {row}" for row in rows)),
        settings=BY_KEY,
    )


def sheets(of, kind, **choices):
    return {
        name: table.to_pylist() for name, table in of.tables(Export(kind, **choices)).sheets.items()
    }


def cells(rows, *names):
    return [
        row[names[0]] if len(names) == 1 else tuple(row[name] for name in names) for row in rows
    ]


def workbook(path):
    with CalamineWorkbook.from_path(path) as book:
        grids = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
            for name in book.sheet_names
        }
    return {
        name: [dict(zip(grid[0], row, strict=True)) for row in grid[1:]]
        for name, grid in grids.items()
    }


def saved(folder, **texts):
    for name, text in texts.items():
        (folder / f"{name}.csv").write_text(text, "utf-8")
    return [folder / f"{name}.csv" for name in texts]
