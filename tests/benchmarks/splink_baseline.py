#!/usr/bin/env python3
"""Splink 5 on a benchmark folder, file to file: splink_baseline.py FOLDER OUTPUT.csv [--sweep].

Set up as a capable user would: names and addresses cleaned in SQL, library comparisons with term
frequencies, the address as one comparison, several blocking rules, unsupervised training, pairs
with plainly different forenames dropped, clusters at probability 0.9. --sweep also prints the best
F1 over four model variants and eleven thresholds, which only someone holding the truth could pick.
Needs `pip install splink`.
"""

from __future__ import annotations

import json
import sys
import time
from pathlib import Path

import duckdb
import splink.comparison_library as cl
from score import labels, score
from splink import DuckDBAPI, Linker, SettingsCreator, block_on
from splink.internals.splink_dataframe import SplinkDataFrame

TITLES = r"^((MR|MRS|MS|MISS|DR|SIR|PROF|REV) )+| (JR|SR)\b"
UNIT = r"(?:\b(?:FLAT|APT|APARTMENT|UNIT|U|STE|SUITE) |#)(\w+)|^(\d+)/"
POSTCODES = {"GBR": r"[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{2}", "USA": r"\d{5}(-\d{4})?", "AUS": r"\d{4}"}
POSTCODES |= {"BRA": r"\d{5}-?\d{3}", "DEU": r"\d{5}", "FRA": r"\d{5}", "SWE": r"\d{3} ?\d{2}"}
SHORT = "ROAD:RD STREET:ST AVENUE:AVE CLOSE:CL LANE:LN DRIVE:DR CRESCENT:CRES GARDENS:GDNS "
SHORT += "TERRACE:TERR PLACE:PL GROVE:GR COURT:CT BOULEVARD:BLVD CIRCLE:CIR PARKWAY:PKWY PARADE:PDE"
BLOCKS = [
    "first last postcode", "postcode number", "postcode last", "postcode first", "email", "phone",
    "dob last", "dob first", "dob postcode", "street number last", "street number first",
    "first last town", "company", "street number town",
]  # fmt: skip
SMALL_FILE_BLOCKS = ["first last", "dob", "street number", "postcode", "last town"]
TINY_FILE_BLOCKS = ["last", "first"]
ADDRESS = {"unit", "number", "street", "town", "postcode"}
THRESHOLDS = (0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99, 0.999, 0.9999, 0.99999, 0.999999)


def clean(db: duckdb.DuckDBPyConnection, folder: Path, about: dict) -> list[str]:
    """Create the table `clean`, and return its columns that hold any value."""

    def text(*tags: str) -> str:
        columns = [f'"{c}"' for tag in tags for c, t in about["tags"].items() if t == tag]
        return f"upper(trim(concat_ws(', ', {', '.join(columns)})))" if columns else "''"

    country = about["country"]
    street = r"regexp_extract(rest, '\d+[A-Z]? ([^,]+)', 1)"
    for long, short in (pair.split(":") for pair in SHORT.split()):
        street = f"replace({street}, ' {long}', ' {short}')"
    postcode_in_address = f"regexp_extract(_address, ' ({POSTCODES[country]})$', 1)"
    postcode = f"coalesce(nullif({text('POSTCODE')}, ''), {postcode_in_address})"
    day_month = "%m/%d/%Y" if country == "USA" else "%d/%m/%Y"
    extra = [c for c, t in about["tags"].items() if t.startswith("GENERIC_STRING")]
    db.sql(rf"""
        create table clean as
        with raw as (
            select *, {text("ADDRESS")} _address, trim(regexp_replace(regexp_replace(
                {text("NAME")}, '^([^,]+), (.+)$', '\2 \1'), '{TITLES}', '', 'g')) _name
            from read_csv('{folder}/records.csv', all_varchar = true)
        ), parts as (
            select #1 unique_id, _address address, regexp_replace(_address, '{UNIT}', '') rest,
                string_split(coalesce(nullif({text("FORENAMES")}, ''),
                    regexp_replace(_name, ' ?\S+$', '')), ' ') given,
                coalesce(nullif({text("SURNAME")}, ''), regexp_extract(_name, '\S+$')) "last",
                replace({postcode}, ' ', '') postcode, {text("LOCALITY")} town,
                {text("COMPANY")} company, lower({text("EMAIL")}) email, {text("DATE")} dob,
                right(regexp_replace({text("PHONE")}, '\D', '', 'g'), 9) phone
                {"".join(f', "{c}" extra{i}' for i, c in enumerate(extra))}
            from raw
        ), fields as (
            select * exclude (address, rest, given) replace (
                {"left(postcode, 5)" if country == "USA" else "postcode"} as postcode,
                nullif(email, 'noemail@none.com') as email, nullif(phone, '000000000') as phone,
                nullif(coalesce(try_strptime(dob, ['{day_month}', '%Y%m%d'])::date::varchar, dob),
                    '1900-01-01') as dob),
                given[1] "first", left(given[2], 1) middle,
                regexp_extract(rest, '\d+[A-Z]?') number,
                regexp_extract(regexp_extract(address, '{UNIT}'), '\d+') unit, {street} street
            from parts
        ) select nullif(columns(*), '') from fields""")
    table = db.table("clean")
    counts = table.aggregate("count(distinct columns(*))").fetchall()[0]
    return [c for c, n in zip(table.columns, counts, strict=True) if n > 1 and c != "unique_id"]


def levels(name: str, missing: str, *conditions: str | dict) -> cl.CustomComparison:
    ladder = [c if isinstance(c, dict) else {"sql_condition": c} for c in (*conditions, "ELSE")]
    return cl.CustomComparison([{"sql_condition": missing, "is_null_level": True}, *ladder], name)


def forename_comparison() -> cl.CustomComparison:
    return levels(
        "first",
        "first_l is null or first_r is null",
        {"sql_condition": "first_l = first_r", "tf_adjustment_column": "first"},
        "damerau_levenshtein(first_l, first_r) <= 1 and length(first_l) > 2",
        "starts_with(first_l, first_r) or starts_with(first_r, first_l)",
        "jaro_winkler_similarity(first_l, first_r) >= 0.8",
    )


def address_comparison() -> cl.CustomComparison:
    door = "number_l = number_r and unit_l is not distinct from unit_r"
    street = "jaro_winkler_similarity(street_l, street_r) >= 0.9"
    return levels(
        "address",
        "coalesce(street_l, postcode_l, town_l) is null "
        "or coalesce(street_r, postcode_r, town_r) is null",
        f"{door} and {street}", f"{door} and postcode_l = postcode_r", street,
        "postcode_l = postcode_r", "town_l = town_r",
    )  # fmt: skip


def comparison(column: str) -> cl.CustomComparison:
    if column == "first":
        return forename_comparison()
    if column in ("last", "company", "street"):
        return cl.NameComparison(column)
    if column == "dob":
        return cl.DateOfBirthComparison(column, input_is_string=True)
    if column == "email":
        return cl.EmailComparison(column)
    if column in ("postcode", "phone", "town"):
        return cl.DamerauLevenshteinAtThresholds(column, 1).configure(
            term_frequency_adjustments=True
        )
    return cl.ExactMatch(column).configure(term_frequency_adjustments=True)


def train(db: duckdb.DuckDBPyConnection, columns: list[str], joint_address: bool) -> Linker:
    rows = len(db.table("clean"))

    def usable(*rules: str) -> list:
        keys = [
            [f'"{c}"' for c in rule.split()] for rule in rules if set(rule.split()) <= set(columns)
        ]
        return [block_on(*key) for key in keys if rows > 200_000 or block_pairs(key) < 300 * rows]

    def block_pairs(key: list[str]) -> float:
        has_key = f"({' || '.join(key)}) is not null"
        sizes = f"select count(*) n from clean where {has_key} group by {', '.join(key)}"
        return db.sql(f"select coalesce(sum(n * n), 0) / 2 from ({sizes})").fetchall()[0][0]

    joint = joint_address and "street" in columns
    comparisons = [comparison(c) for c in columns if not (joint and c in ADDRESS)]
    settings = SettingsCreator(
        link_type="dedupe_only",
        comparisons=comparisons + [address_comparison()] * joint,
        blocking_rules_to_generate_predictions=usable(
            *BLOCKS, *SMALL_FILE_BLOCKS * (rows < 60_000), *TINY_FILE_BLOCKS * (rows <= 10_000)
        ),
    )
    linker = Linker(DuckDBAPI(db).register("clean"), settings, log_level=40)
    sure = usable(
        "first last dob", "first last street", "first last postcode", "company street", "email"
    )
    linker.training.estimate_probability_two_random_records_match(sure, recall=0.7)
    linker.training.estimate_u_using_random_sampling(max_pairs=2e6, seed=1)
    if rows > 60_000:
        sessions = usable("email", "last dob")
    else:
        sessions = (
            usable("first last", "company")[:1]
            + usable("email", "dob", "phone", "street number")[:1]
        )
    for rule in sessions:
        linker.training.estimate_parameters_using_expectation_maximisation(rule, max_pairs=1e6)
    return linker


def write(
    db: duckdb.DuckDBPyConnection, linker: Linker, pairs: SplinkDataFrame, threshold: float
) -> None:
    clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, threshold)
    records = f"read_csv('{sys.argv[1]}/records.csv', all_varchar = true)"
    joined = f"{records} r join {clusters.physical_name} c on #1 = c.unique_id"
    db.sql(f"select r.*, cluster_id from {joined}").to_csv(sys.argv[2])


def without_relatives(pairs: SplinkDataFrame, columns: list[str]) -> SplinkDataFrame:
    return (
        pairs.query_sql("select * from {this} where gamma_first <> 0")
        if "first" in columns
        else pairs
    )


def main() -> None:
    folder, start = Path(sys.argv[1]), time.perf_counter()
    about, db = json.loads((folder / "about.json").read_text()), duckdb.connect()
    columns = clean(db, folder, about)
    if "--sweep" not in sys.argv:
        linker = train(db, columns, joint_address=True)
        trained = time.perf_counter()
        write(db, linker, without_relatives(linker.inference.predict(0.9), columns), 0.9)
        seconds = time.perf_counter() - start
        print(f"{seconds:.1f} s, of which cleaning and training {trained - start:.1f} s")
        return
    truth, results = labels(folder / "truth.csv", None), {}
    for joint in (True, False):
        linker = train(db, columns, joint)
        scored = linker.inference.predict(0.01)
        for veto, pairs in ((True, without_relatives(scored, columns)), (False, scored)):
            for threshold in THRESHOLDS:
                write(db, linker, pairs, threshold)
                results[joint, veto, threshold] = score(labels(sys.argv[2], "cluster_id"), truth)
    for name, key in (
        ("as set up", (True, True, 0.9)),
        ("best", max(results, key=lambda k: results[k][2])),
    ):
        print("{} {}: precision {:.4f} recall {:.4f} F1 {:.4f}".format(name, key, *results[key]))


if __name__ == "__main__":
    main()
