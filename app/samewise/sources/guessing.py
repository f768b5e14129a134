"""Guessing tags and the country."""

from __future__ import annotations

import re

from samewise.sources.records import Source
from samewise.tags import Tag, TaggedColumn

_HEADERS = {
    "(record ?)?id": Tag.UNIQUE_ID,
    "company": Tag.COMPANY,
    "(full ?)?name": Tag.NAME,
    "title": Tag.TITLE,
    "forenames?|first.?name": Tag.FORENAMES,
    "surname|last.?name": Tag.SURNAME,
    r"address ?\d?|street": Tag.ADDRESS,
    "town|city": Tag.LOCALITY,
    "county|state": Tag.PROVINCE,
    "postcode|zip": Tag.POSTCODE,
    "country": Tag.COUNTRY,
    "phone|mobile": Tag.PHONE,
    "email": Tag.EMAIL,
    "dob|date of birth": Tag.DATE,
}


def guess_tags(source: Source) -> tuple[TaggedColumn, ...]:
    names = source.table.column_names
    return tuple(TaggedColumn(n, tag) for n in names for p, tag in _HEADERS.items() if re.fullmatch(p, n.lower()))


def guess_country(source: Source) -> str | None:
    codes = [v for t in source.tags if t.tag is Tag.POSTCODE for v in source.table[t.column][:200].to_pylist()]
    for country, pattern in {"GBR": r"[A-Za-z]{1,2}\d.*", "USA": r"\d{5}.*", "AUS": r"\d{4}"}.items():
        if 2 * sum(bool(re.fullmatch(pattern, code)) for code in codes) > len(codes):
            return country
    return None
