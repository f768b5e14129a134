"""Guessing a source's tags and country from its headers and a sample of its values."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Ints, distinct
from samewise.columns import TextColumn
from samewise.hashing import hash_texts
from samewise.sources import shapes
from samewise.sources.cells import is_blank
from samewise.sources.groups import OTHER_PEOPLE, grouped_tags
from samewise.sources.headers import Meaning, header_words, read_header
from samewise.sources.records import Source, take_rows
from samewise.sources.shapes import share
from samewise.tags import ADDRESS_TAGS, NAME_TAGS, Tag, TaggedColumn

_SAMPLE_ROWS = 200
_ID_SAMPLE_ROWS = 20_000
_OWN_RECORD = re.compile(
    "record|rec|row|unique|customer|cust|client|contact|person|member|membership|patient|donor|supporter|constituent"
    "|lead|user|subscriber|student|employee|voter|crm|serial|reference|ref"
)
_OWN_IF_NO_OTHER = re.compile("account|acct|company|org|organi[sz]ation|business|supplier|vendor|site|school|external")
_NEVER_AN_ID = re.compile("type|status|parent|owner|household|address|cluster|group|order|invoice|tax|national|fax|ssn")
_UNNAMED = re.compile(r"(column|col|field|var|unnamed|[a-z])?\W*\d*", re.IGNORECASE)
_COUNTRY_SIGNS: dict[str | None, dict[Tag, str]] = {
    "GBR": {
        Tag.COUNTRY: shapes.COUNTRY_NAMES["GBR"],
        Tag.POSTCODE: shapes.GBR_POSTCODE,
        Tag.PROVINCE: r"(?!new ).*shire|kent|essex|surrey|devon|greater london",
        Tag.PHONE: r"(\+|00)44.*|0[1237]\d{9}",
        Tag.ADDRESS: rf".*\b{shapes.GBR_POSTCODE}\b.*",
        Tag.EMAIL: r".*\.uk",
    },
    "USA": {
        Tag.COUNTRY: shapes.COUNTRY_NAMES["USA"],
        Tag.POSTCODE: r"\d{5}(-?\d{4})?",
        Tag.PROVINCE: shapes.USA_STATES,
        Tag.PHONE: r"(\+?1)?[2-9]\d\d[2-9]\d{6}",
        Tag.ADDRESS: rf".*\b({shapes.USA_STATES})\W+\d{{5}}(-\d{{4}})?\b\D*",
    },
    "AUS": {
        Tag.COUNTRY: shapes.COUNTRY_NAMES["AUS"],
        Tag.POSTCODE: r"\d{4}",
        Tag.PROVINCE: shapes.AUS_STATES,
        Tag.PHONE: r"\+?61\d{9,10}|0[23478]\d{8}",
        Tag.ADDRESS: rf".*\b({shapes.AUS_STATES})\W+\d{{4}}\b\D*",
        Tag.EMAIL: r".*\.au",
    },
    None: {
        Tag.PHONE: r"\+(?!44|1|61).*",
        Tag.COUNTRY: f"(?!({'|'.join(shapes.COUNTRY_NAMES.values())})$).+",
    },
}
# Many countries have postcodes of four or five digits.
_WEIGHTS = {Tag.COUNTRY: 3, Tag.PROVINCE: 2}


@dataclass(frozen=True)
class IdProblems:
    """Rows, counted from 0. `repeated` holds each row whose ID an earlier row has."""

    blank: Ints
    repeated: Ints

    def __bool__(self) -> bool:
        return bool(len(self.blank) or len(self.repeated))


def id_problems(source: Source) -> IdProblems:
    if source.id_column is None or _plainly_unique(source.unique_ids()):
        return IdProblems(np.zeros(0, np.intp), np.zeros(0, np.intp))
    ids = TextColumn.encode(source.unique_ids())
    blank = np.asarray(is_blank(ids.values))[ids.codes]
    # Codes are given in order of first appearance.
    highest_before = np.maximum.accumulate(np.concatenate([[0], ids.codes]))[:-1]
    return IdProblems(np.flatnonzero(blank), np.flatnonzero((ids.codes <= highest_before) & ~blank))


def _plainly_unique(ids: pa.ChunkedArray) -> bool:
    """Sorting hashes takes a fraction of the time and memory that a table of the texts does."""
    hashes = np.concatenate([np.empty(0, np.uint64), *map(hash_texts, ids.chunks)])
    return len(distinct(hashes)) == len(ids) and not any(is_blank(chunk).true_count for chunk in ids.chunks)


def _samples(source: Source) -> dict[str, list[str]]:
    """The values that are not blank, in rows from all through the table."""
    rows = np.linspace(0, len(source) - 1, min(len(source), _SAMPLE_ROWS)).astype(np.intp)
    columns = take_rows(source.table, rows).to_pydict()
    return {name: [text[:400].strip() for text in texts if text.strip()] for name, texts in columns.items()}


def guess_tags(source: Source) -> tuple[TaggedColumn, ...]:
    samples = _samples(source)
    headed = {name: meaning for name in samples if (meaning := read_header(name))}
    meanings = {name: found for name in headed if (found := _confirmed(headed[name], samples[name]))}
    _add_from_values(meanings, samples, headed)
    _drop_doubles(meanings, samples)
    if not meanings:
        _add_bare_contacts(meanings, samples)
    tags = grouped_tags(meanings)
    if column := _id_column(source, headed, {name: samples[name] for name in samples if name not in meanings}):
        tags.append(TaggedColumn(column, Tag.UNIQUE_ID))
    return source.tagged(tags).tags


def _confirmed(meaning: Meaning, values: Sequence[str]) -> Meaning | None:
    """The header's meaning, if the values bear it out. An empty column is taken at its word."""
    if meaning.tag is Tag.UNIQUE_ID:
        return None
    if not values:
        return None if meaning.part in ("person", "region") else meaning
    if meaning.part in ("name", "person", "address") and share(shapes.is_email, values) > 0.5:
        return replace(meaning, tag=Tag.EMAIL, part="email")
    if meaning.part == "person" and share(shapes.is_phone, values) > 0.5:
        return replace(meaning, tag=Tag.PHONE, part="phone")
    if meaning.part in ("name", "person"):
        organisations = share(shapes.is_organisation, values)
        if organisations > 0.25 and organisations > share(shapes.is_full_name, values):
            return replace(meaning, tag=Tag.COMPANY, part="company")
        if meaning.number not in ("", "1") and not meaning.owner and share(shapes.is_full_name, values) > 0.3:
            return replace(meaning, owner=("name", meaning.number), number="")
    return meaning if _fits(meaning, values) else None


def _fits(meaning: Meaning, values: Sequence[str]) -> bool:
    if meaning.part == "person" or (meaning.part == "name" and meaning.owner):
        is_person = OTHER_PEOPLE.search(" ".join(meaning.owner)) is not None
        return share(shapes.is_wordy if is_person else shapes.is_full_name, values) > 0.2
    if meaning.part == "region":
        return share(shapes.is_state, values) + share(shapes.is_county, values) > 0.3
    if meaning.part == "title":
        return share(shapes.is_title, values) > 0.4
    if meaning.part == "suffix":
        return share(lambda value: value.lower().strip(".") in ("jr", "sr", "jnr", "snr", "ii", "iii"), values) > 0.2
    if meaning.tag is Tag.EMAIL:
        return any("@" in value for value in values)
    if meaning.tag is Tag.PHONE:
        return share(lambda value: sum(map(str.isdigit, value)) > 4 and not shapes.is_date(value), values) > 0.2
    if meaning.tag is Tag.DATE:
        return share(lambda value: len(value) > 4 and any(map(str.isdigit, value)), values) > 0.2
    if meaning.tag in (Tag.ADDRESS, Tag.POSTCODE):
        return meaning.part == "premise" or share(shapes.is_flag, values) + share(shapes.is_date, values) < 0.8
    worded = share(lambda value: any(map(str.isalpha, value)), values)
    return worded >= 0.5 and (meaning.tag is Tag.FORENAMES or share(shapes.is_flag, values) < 0.8)


def _add_from_values(meanings: dict[str, Meaning], samples: dict[str, list[str]], headed: dict[str, Meaning]) -> None:
    """Tags for columns whose headers say nothing. Under a real header, only what no other column supplies."""
    supplied = {meaning.tag for meaning in meanings.values()}
    if supplied & {Tag.FORENAMES, Tag.SURNAME}:
        supplied |= NAME_TAGS
    before = None
    for place, (name, values) in enumerate(samples.items()):
        if name not in meanings and name not in headed and values:
            if _UNNAMED.fullmatch(name):
                tag = _tag_by_shape(values) or _tag_by_place(values, before, first=not place)
            else:
                tag = None if "fax" in header_words(name) else _tag_by_shape(values)
                if tag in supplied or (tag in (Tag.NAME, Tag.FORENAMES, Tag.COMPANY) and supplied & NAME_TAGS):
                    tag = None
            if tag:
                meanings[name] = Meaning(tag, f"column {place}", (), "")
        if values:
            before = meanings[name].tag if name in meanings else None
    for name in [name for name in samples if name in meanings]:
        meanings[name] = meanings.pop(name)


def _add_bare_contacts(meanings: dict[str, Meaning], samples: dict[str, list[str]]) -> None:
    """Tag the emails and phones of a file with nothing else to match, such as a do-not-call list."""
    for place, (name, values) in enumerate(samples.items()):
        emails = share(shapes.is_email, values)
        phones = share(shapes.is_phone, values)
        if emails + phones > 0.6 and "id" not in header_words(name):
            meanings[name] = Meaning(Tag.EMAIL if emails > phones else Tag.PHONE, f"column {place}", (), "")


def _tag_by_shape(values: Sequence[str]) -> Tag | None:
    tests = (
        (Tag.EMAIL, shapes.is_email, 0.6),
        (Tag.POSTCODE, shapes.is_postcode, 0.6),
        (Tag.PHONE, lambda value: shapes.is_phone(value) and (value[0] == "0" or not value.isdigit()), 0.6),
        (Tag.TITLE, shapes.is_title, 0.7),
        (Tag.PROVINCE, shapes.is_state, 0.8),
        (Tag.COUNTRY, shapes.is_country, 0.7),
        (Tag.ADDRESS, shapes.is_street, 0.4),
        (Tag.COMPANY, shapes.is_organisation, 0.5),
        (Tag.NAME, shapes.is_full_name, 0.4),
        (Tag.FORENAMES, shapes.is_forename, 0.45),
    )
    return next((tag for tag, test, least in tests if share(test, values[:60]) >= least), None)


def _tag_by_place(values: Sequence[str], before: Tag | None, *, first: bool) -> Tag | None:
    """Contact lists keep a customary order, which tells a surname from a town."""
    if share(shapes.is_date, values) > 0.7:
        years = sorted(int(year) for value in values for year in re.findall(r"\b(?:19|20)\d\d\b", value))
        return Tag.DATE if years and years[len(years) // 2] < date.today().year - 22 else None
    if before in ADDRESS_TAGS - {Tag.POSTCODE} and share(shapes.is_numeric_postcode, values) > 0.7:
        return Tag.POSTCODE
    if not first and share(shapes.is_phone, values) > 0.7:
        return Tag.PHONE
    if share(shapes.is_flag, values) > 0.5 or share(shapes.is_wordy, values) < 0.8:
        return Tag.ADDRESS if share(shapes.is_street, values) > 0.15 else None
    if before is Tag.LOCALITY and share(shapes.is_county, values) > 0.2:
        return Tag.PROVINCE
    following = {Tag.TITLE: Tag.FORENAMES, Tag.FORENAMES: Tag.SURNAME, Tag.ADDRESS: Tag.LOCALITY}
    return Tag.LOCALITY if before is Tag.LOCALITY else following.get(before) if before else None


def _drop_doubles(meanings: dict[str, Meaning], samples: dict[str, list[str]]) -> None:
    for name, meaning in list(meanings.items()):
        beside = {other.part for other in meanings.values() if other.owner == meaning.owner}
        lacks_forenames = meaning.tag is Tag.NAME and "last" in beside and "first" not in beside
        if lacks_forenames and share(lambda value: " " in value, samples[name]) < 0.5:
            meanings[name] = replace(meaning, tag=Tag.FORENAMES, part="first")
        elif _is_double(name, beside, meanings, samples):
            del meanings[name]


def _is_double(name: str, beside: set[str], meanings: dict[str, Meaning], samples: dict[str, list[str]]) -> bool:
    """Whether other columns say the same, as the parts of a full name or address do. ZIP+4 goes with its ZIP."""
    meaning = meanings[name]
    if meaning.tag is Tag.NAME:
        return {"first", "last"} <= beside and _repeats(name, "last", meanings, samples)
    if meaning.part == "address":
        return bool(samples[name]) and all(_repeats(name, part, meanings, samples) for part in ("address", "postcode"))
    if meaning.tag is Tag.TITLE:
        return list(meanings.values()).count(meaning) > 1
    if meaning.tag is Tag.POSTCODE and meaning.number == "4":
        numbers = {other.number for other in meanings.values() if other.tag is Tag.POSTCODE}
        return len(numbers) > 1 and "3" not in numbers
    return meaning.part == "initials" and "first" in beside


def _repeats(name: str, part: str, meanings: dict[str, Meaning], samples: dict[str, list[str]]) -> bool:
    """Whether a column's values contain those of another column of the same owner."""
    pieces = {
        value.casefold()
        for column, other in meanings.items()
        if column != name and (other.part, other.owner) == (part, meanings[name].owner)
        for value in samples[column]
        if part != "address" or shapes.is_street(value)
    }
    contained = share(lambda value: any(piece in value.casefold() for piece in pieces), samples[name])
    return contained > 0.95 or not samples[name]


def _id_column(source: Source, headed: dict[str, Meaning], untagged: dict[str, list[str]]) -> str | None:
    ranks: dict[str, int] = {}
    for name, values in untagged.items():
        is_first = name == source.table.column_names[0]
        meaning = headed.get(name)
        if meaning and meaning.tag is Tag.UNIQUE_ID and not any(map(_NEVER_AN_ID.fullmatch, meaning.owner)):
            if all(map(_OWN_RECORD.fullmatch, meaning.owner)):
                ranks[name] = 1 if meaning.owner or meaning.part == "number" else 0
            elif is_first or all(map(_OWN_IF_NO_OTHER.fullmatch, meaning.owner)):
                ranks[name] = 2
        elif is_first and not meaning and share(shapes.is_code, values) > 0.9 > share(shapes.is_date, values):
            ranks[name] = 3
    for name in sorted(ranks, key=ranks.__getitem__):
        ids = source.table[name].slice(0, _ID_SAMPLE_ROWS)
        distinct = pc.count_distinct(ids.filter(pc.invert(is_blank(ids)))).as_py()
        if distinct >= (0.6, 0.6, 0.98, 1)[ranks[name]] * len(ids):
            return name
    return None


def guess_country(source: Source) -> str | None:
    """GBR, USA or AUS, if the tagged columns clearly point to one of them."""
    samples = _samples(source)
    votes = dict.fromkeys(_COUNTRY_SIGNS, 0.0)
    for tagged in source.tags:
        tag = Tag.ADDRESS if tagged.tag in (Tag.PREMISE_AND_STREET, Tag.LOCALITY) else tagged.tag
        values = samples[tagged.column]
        if tag is Tag.PHONE:
            values = [re.sub(r"[ ().-]", "", value) for value in values]
        for country, signs in _COUNTRY_SIGNS.items():
            if values and (sign := signs.get(tag)):
                found = sum(re.fullmatch(sign, value, re.IGNORECASE) is not None for value in values)
                votes[country] += _WEIGHTS.get(tag, 1) * found / max(len(values), min(len(source), _SAMPLE_ROWS) / 4)
    (best, most), (_, next_most) = Counter(votes).most_common(2)
    return best if most >= 0.25 and most >= 1.4 * next_most else None
