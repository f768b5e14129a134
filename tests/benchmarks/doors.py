#!/usr/bin/env python3
"""Measure how well the Location preset knows one door from another: doors.py FOLDER...

A folder is named by a country's alpha-3 code, and holds register.csv. That has real addresses in
the columns street (with its numbers), district, town, province and postcode. Any may be blank.

Each address is written in columns, on one line, and on one line in the country's short forms. All
of them are matched in one run, together with a made-up neighbour for each numbered address.
"""

import argparse
import csv
import hashlib
import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

import samewise

PARTS = ("street", "district", "town", "province", "postcode")
TAGS = {
    "street": "ADDRESS",
    "district": "ADDRESS",
    "town": "LOCALITY",
    "province": "PROVINCE",
    "postcode": "POSTCODE",
    "country": "COUNTRY",
}
TOWN_FIRST = "{street}, {district}, {town} {province} {postcode}"
POSTCODE_FIRST = "{street}, {district}, {postcode} {town}, {province}"
ENGLISH = (
    "Street=St, Road=Rd, Avenue=Ave, Drive=Dr, Crescent=Cres, Place=Pl, Terrace=Tce, Lane=Ln, "
    "Boulevard=Blvd, Highway=Hwy, Square=Sq, Court=Ct, Saint=St, Mount=Mt, Apartment=Apt, Suite=Ste"
)
GERMAN = "-straße=str., -strasse=str., -platz=pl., Sankt=St., Doktor=Dr., Professor=Prof."
FRENCH = (
    "Avenue=av., Boulevard=bd, Place=pl., Route=rte, Chemin=ch., Impasse=imp., Faubourg=fbg, "
    "Chaussée=chée, Saint=St, Sainte=Ste, Général=Gal, Docteur=Dr, Maréchal=Mal, Bâtiment=Bât."
)
DUTCH = (
    "-straat=str., -laan=ln, -steenweg=stwg, Burgemeester=Burg., Sint=St., Eerste=1e, Dokter=Dr."
)
SPANISH = (
    "Calle=C/, Avenida=Avda., Plaza=Pza., Paseo=Pº, Carretera=Ctra., Boulevard=Blvd., Santa=Sta., "
    "Calzada=Calz., Privada=Priv., General=Gral., Doctor=Dr., Colonia=Col., Interior=Int."
)
ITALIAN = (
    "Viale=V.le, Piazza=P.zza, Piazzale=P.le, Corso=C.so, Largo=L.go, Via=V., Contrada=C.da, "
    "Località=Loc., San=S., Santa=S., Giuseppe=G., Giovanni=G., Antonio=A., Fratelli=F.lli"
)
PORTUGUESE = (
    "Rua=R., Avenida=Av., Travessa=Tv., Praça=Pç., Estrada=Estr., Alameda=Al., Largo=Lg., São=S., "
    "Santa=Sta., Doutor=Dr., Professor=Prof., General=Gen., Coronel=Cel., Padre=Pe."
)


class Style(NamedTuple):
    """How a country writes an address on one line, and its short forms as "Long=Short, ..."."""

    line: str
    short_forms: str = ""


STYLES = {
    "AUS": Style(TOWN_FIRST, ENGLISH),
    "CAN": Style(
        TOWN_FIRST,
        f"{ENGLISH}, North=N, South=S, East=E, West=W, Chemin=Ch, Route=Rte, Montée=Mtée, "
        "Sainte=Ste, Ouest=O, Est=E, Bureau=Bur, Rural Route=RR, General Delivery=GD, Station=Stn",
    ),
    "GBR": Style("{street}, {district}, {town}, {province}, {postcode}", ENGLISH),
    "IRL": Style(
        "{street}, {district}, {town}, {province}, {postcode}",
        f"{ENGLISH}, County=Co, Upper=Upr, Lower=Lr, Park=Pk, North=Nth, South=Sth",
    ),
    "NZL": Style(TOWN_FIRST, f"{ENGLISH}, State Hwy=SH, Parade=Pde, Grove=Gr, R D=RD, P O=PO"),
    "AUT": Style(POSTCODE_FIRST, f"{GERMAN}, -gasse=g."),
    "BEL": Style(POSTCODE_FIRST, f"{FRENCH}, {DUTCH}"),
    "BRA": Style("{street} - {district}, {town} {province}, {postcode}", PORTUGUESE),
    "CHE": Style(POSTCODE_FIRST, f"{GERMAN}, {FRENCH}, {ITALIAN}"),
    "DEU": Style(POSTCODE_FIRST, GERMAN),
    "ESP": Style(POSTCODE_FIRST, SPANISH),
    "FRA": Style(POSTCODE_FIRST, FRENCH),
    "ITA": Style(POSTCODE_FIRST, ITALIAN),
    "MEX": Style(POSTCODE_FIRST, SPANISH),
    "NLD": Style(POSTCODE_FIRST, DUTCH),
    "PRT": Style(POSTCODE_FIRST, PORTUGUESE),
    "USA": Style(TOWN_FIRST, f"{ENGLISH}, North=N, South=S, East=E, West=W"),
}


def without_accents(text):
    """Return the text without its accents."""
    letters = unicodedata.normalize("NFD", text)
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def on_one_line(address, style):
    """Return the address as one line, with no empty part."""
    parts = style.line.format(**address).split(",")
    return ", ".join(" ".join(part.split()) for part in parts if part.strip())


def in_short_forms(address, style):
    """Return the address as one line in capitals, with short words and a closed-up postcode."""
    street = address["street"]
    for entry in filter(None, style.short_forms.split(", ")):
        long_form, short_form = entry.split("=")
        # A long form that starts with a dash is the end of a word, as in "-strasse=str".
        boundary = "" if long_form.startswith("-") else r"\b"
        pattern = rf"{boundary}{re.escape(long_form.lstrip('-'))}\b"
        street = re.sub(pattern, short_form, street, flags=re.IGNORECASE)
    postcode = address["postcode"].replace(" ", "")
    line = on_one_line(address | {"street": street, "postcode": postcode}, style)
    return without_accents(line).upper()


def neighbour(address):
    """Return the address with its first plain number raised by two, or None if it has none."""
    number = re.search(r"(?<![\w-])\d+(?![\w-])", address["street"])
    if number is None:
        return None
    street = address["street"]
    next_door = street[: number.start()] + str(int(number[0]) + 2) + street[number.end() :]
    return address | {"street": next_door}


def door_key(address):
    """Return what two entries of a register share if they are plainly one door."""
    place = address["postcode"] or address["town"]
    return re.sub(r"\W", "", without_accents(address["street"] + place).upper())


def read_doors(folder, most):
    """Return the register's distinct addresses by key. A hash chooses them if it has too many."""
    with open(folder / "register.csv", newline="", encoding="utf-8") as file:
        rows = [{part: row.get(part, "").strip() for part in PARTS} for row in csv.DictReader(file)]
    doors = {door_key(row): row for row in rows if row["street"]}
    keys = sorted(doors, key=lambda key: hashlib.sha256(key.encode()).digest())
    return {key: doors[key] for key in keys[:most]}


def match(doors, style, country, preset):
    """Return the cluster of each form of each door, by the door's key and the form's name."""
    records = {}
    for key, address in doors.items():
        records[key, "columns"] = address
        records[key, "line"] = {"street": on_one_line(address, style)}
        records[key, "short"] = {"street": in_short_forms(address, style)}
        next_door = neighbour(address)
        if next_door:
            records[key, "neighbour"] = next_door

    columns = {part: [record.get(part, "") for record in records.values()] for part in PARTS}
    table = pa.table(columns | {"country": [country] * len(records)})
    result = samewise.dedupe(table, tags=TAGS, country=country, settings=preset)
    return dict(zip(records, result.table["cluster_id"].to_pylist(), strict=True))


def measure(folder, options):
    """Print the figures for one register, and some of the failures."""
    country = folder.name[:3]
    style = STYLES.get(country, Style(POSTCODE_FIRST))
    doors = read_doors(folder, options.most)
    clusters = match(doors, style, country, options.preset or f"{country}_Location_Default")

    split = []
    keys_of_cluster = defaultdict(list)
    for key in doors:
        own_clusters = {clusters[key, form] for form in ("columns", "line", "short")}
        if len(own_clusters) > 1:
            split.append(key)
        for cluster in own_clusters:
            keys_of_cluster[cluster].append(key)
    joined = [keys for keys in keys_of_cluster.values() if len(keys) > 1]
    lost_doors = {key for keys in joined for key in keys[1:]}
    numbered = [key for key in doors if (key, "neighbour") in clusters]
    next_doors = [key for key in numbered if clusters[key, "neighbour"] == clusters[key, "columns"]]

    print(
        f"{folder.name}: {len(doors)} doors, same door {1 - len(split) / len(doors):.2%}, "
        f"joined to another {len(lost_doors) / len(doors):.2%}, "
        f"joined to a made-up neighbour {len(next_doors)} of {len(numbered)}"
    )
    for key in split[: options.show]:
        print("  split:", " | ".join(doors[key].values()), "=", in_short_forms(doors[key], style))
    for keys in joined[: options.show]:
        print("  joined:", " = ".join(on_one_line(doors[key], style) for key in keys))
    for key in next_doors[: options.show]:
        print("  neighbour:", on_one_line(doors[key], style))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--preset", help="by default, the country's own Location preset")
    parser.add_argument("--most", type=int, default=2000, help="the most doors to take")
    parser.add_argument("--show", type=int, default=0, help="how many failures of a kind to print")
    options = parser.parse_args()
    for folder in options.folders:
        measure(folder, options)


if __name__ == "__main__":
    main()
