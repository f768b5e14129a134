"""Time and memory of `samewise match` on awkward files: shapes.py FOLDER [SHAPE...].

FOLDER is a GBR benchmark folder from make_contacts.py. Each shape bends its records in one way.
"""

import csv
import sys
import tempfile
from pathlib import Path

from measuring import run

NAME, STREET, POSTCODE, EMAIL, PHONE = 1, 2, 7, 8, 9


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
    """Each record shares its phone with the one before, and its email with the one after, or the reverse."""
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

if __name__ == "__main__":
    with open(Path(sys.argv[1]) / "records.csv", newline="", encoding="utf-8") as file:
        names, *records = csv.reader(file)
    tags = [f"--map={name}={tag}" for name, tag in zip(names, TAGS.split(), strict=True)]
    for shape in [shape for shape in SHAPES if shape.__name__ in sys.argv[2:]] or SHAPES:
        with tempfile.TemporaryDirectory() as folder:
            with open(f"{folder}/in.csv", "w", newline="", encoding="utf-8") as file:
                header, rows = shape(names, records)
                csv.writer(file).writerows([header, *rows])
            del rows
            for kind in ("Contact", "Location"):
                preset = f"--preset=GBR_{kind}_Default"
                cost = run(
                    "samewise",
                    "match",
                    f"{folder}/in.csv",
                    preset,
                    *tags,
                    f"--output={folder}/out.csv",
                )
                print(
                    f"{shape.__name__:<16}{kind:<10}{cost}  {cost.output.splitlines()[0]}",
                    flush=True,
                )
