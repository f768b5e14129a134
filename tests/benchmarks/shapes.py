"""Time and memory of `samewise match` on awkward files: shapes.py FOLDER [SHAPE...].

FOLDER is a GBR benchmark folder from make_contacts.py. Each shape bends its records in one way.
"""

import csv
import sys
import tempfile
from pathlib import Path

from measuring import run

# The places of some columns in a row.
NAME = 1
STREET = 2
POSTCODE = 7
EMAIL = 8


def as_it_is(header, rows):
    return header, rows


def half_identical(header, rows):
    return header, [[row[0], *rows[0][1:]] if place % 2 else row for place, row in enumerate(rows)]


def one_surname(header, rows):
    return header, [
        [row[0], " ".join([*row[NAME].split()[:-1], "Smith"]), *row[2:]] for row in rows
    ]


def one_postcode(header, rows):
    return header, [[*row[:POSTCODE], "LS9 8AA", *row[POSTCODE + 1 :]] for row in rows]


def tower(header, rows):
    address = ["9 Mill Street", "", "Leeds", "", "LS9 8AA"]
    flats = [
        [*row[:STREET], f"Flat {i % 5000 + 1}", *address, *row[EMAIL:]]
        for i, row in enumerate(rows[:10_000])
    ]
    return header, flats + rows[10_000:]


def chain(header, rows):
    """Link each record to one neighbour by its phone, and to the other by its email."""
    linked = [
        [
            row[0],
            "Olwen Prydderch",
            *row[STREET:EMAIL],
            f"op{i // 2}@mail.example",
            f"077{(i + 1) // 2 + 12345678}",
            "",
        ]
        for i, row in enumerate(rows[:50_000])
    ]
    return header, linked + rows[50_000:]


def wide(header, rows):
    extra = range(300 - len(header))
    return [*header, *(f"Field{i}" for i in extra)], [
        [*row, *(f"{row[0]}-{i}" for i in extra)] for row in rows
    ]


def all_distinct(header, rows):
    return header, [[row[0], *(f"{cell}x{row[0]}" for cell in row[1:])] for row in rows]


def huge_cells(header, rows):
    bent = [
        [*row[:i], "lorem ipsum " * 87_000, *row[i + 1 :]]
        for i, row in enumerate(rows[: len(header)])
        if i
    ]
    return header, [rows[0], *bent, *rows[len(header) :]]


SHAPES = [
    as_it_is,
    half_identical,
    one_surname,
    one_postcode,
    tower,
    chain,
    wide,
    all_distinct,
    huge_cells,
]
TAGS = "UNIQUE_ID NAME ADDRESS ADDRESS ADDRESS LOCALITY PROVINCE POSTCODE EMAIL PHONE DATE"


def measure(shape, header, rows, scratch):
    """Write the rows in one shape, and print what two presets cost on them."""
    tags = [f"--map={name}={tag}" for name, tag in zip(header, TAGS.split(), strict=True)]
    bent_header, bent_rows = shape(header, rows)
    with open(f"{scratch}/in.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([bent_header, *bent_rows])

    match = ["samewise", "match", f"{scratch}/in.csv", *tags, f"--output={scratch}/out.csv"]
    for kind in ("Contact", "Location"):
        cost = run(*match, f"--preset=GBR_{kind}_Default")
        print(f"{shape.__name__:<16}{kind:<10}{cost}  {cost.output.splitlines()[0]}", flush=True)


def main(folder, *names):
    with open(Path(folder) / "records.csv", newline="", encoding="utf-8") as file:
        header, *rows = csv.reader(file)
    for shape in SHAPES:
        if not names or shape.__name__ in names:
            with tempfile.TemporaryDirectory() as scratch:
                measure(shape, header, rows, scratch)


if __name__ == "__main__":
    main(*sys.argv[1:])
