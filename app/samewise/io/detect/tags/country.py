"""Guesses a source's country, by letting each tagged column vote."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from samewise.core.records import Source
from samewise.core.tags import Tag
from samewise.io.detect.tags.samples import SAMPLE_ROWS, sample_values
from samewise.standardise.countries import country_code, elsewhere
from samewise.standardise.countries.country import Country
from samewise.standardise.countries.recognising import city_pattern
from samewise.standardise.countries.registry import COUNTRIES
from samewise.standardise.folding import fold_text

# Other columns have one vote. A postcode has no more, as many countries use four or five digits.
_VOTES_OF_TAG = {Tag.COUNTRY: 3, Tag.PROVINCE: 2}
_FEWEST_VOTES = 0.25
# A country must have this many more votes to beat one that is listed before it.
_LEAD_OVER_EARLIER = 0.1
# A column that is filled in less than this share of the rows has its votes cut in proportion.
_FILL_FOR_FULL_VOTES = 0.25
_ADDRESS_TAGS = (Tag.ADDRESS, Tag.PREMISE_AND_STREET, Tag.LOCALITY)
# This stands among the codes of countries while the votes are counted.
_ENGLISH = "English"
_ENGLISH_STREET = re.compile(
    r"\d.* (?:STREET|ST|ROAD|RD|AVENUE|AVE|DRIVE|DR|LANE|LN|COURT|CT|WAY|CLOSE|BLVD)\.?(?:,|$)"
)


def guess_country(source: Source) -> str | None:
    """Return the code of the country that the tagged columns point to most, or None."""
    samples = sample_values(source)
    fewest_values = min(len(source), SAMPLE_ROWS) * _FILL_FOR_FULL_VOTES
    votes = defaultdict(float, {country.code: 0.0 for country in COUNTRIES})
    for tagged in source.tags:
        values = samples[tagged.column]
        weight = _VOTES_OF_TAG.get(tagged.tag, 1) / max(len(values), fewest_values, 1)
        for value, count in Counter(values).items():
            for code in _countries_shown(tagged.tag, value):
                votes[code] += weight * count

    # English streets speak for any English-speaking country that something else points to.
    english_votes = votes.pop(_ENGLISH, 0.0)
    for country in COUNTRIES:
        if not country.clues.languages and votes[country.code] >= _FEWEST_VOTES:
            votes[country.code] += english_votes

    most_votes = max(votes.values())
    if most_votes < _FEWEST_VOTES:
        return None
    return next(code for code in votes if votes[code] > most_votes - _LEAD_OVER_EARLIER)


def _countries_shown(tag: Tag, value: str) -> Iterator[str]:
    """Yield the code of each country that a value in a column with this tag could be from."""
    if tag is Tag.COUNTRY:
        yield from filter(None, [country_code(value)])
    elif tag is Tag.PHONE:
        yield from _countries_of_phone(re.sub(r"[ ()./-]", "", value))
    elif tag in _ADDRESS_TAGS:
        yield from _countries_with_clue(Tag.ADDRESS, value)
        yield from _countries_of_words(fold_text(value))
    else:
        yield from _countries_with_clue(tag, value)


def _countries_with_clue(tag: Tag, value: str) -> Iterator[str]:
    for country in COUNTRIES:
        clue = country.clues.by_tag.get(tag)
        if clue and re.fullmatch(clue, value, re.IGNORECASE):
            yield country.code


def _countries_of_phone(phone: str) -> list[str]:
    codes = list(_countries_with_clue(Tag.PHONE, phone))
    if codes or not phone.startswith("+"):
        return codes

    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

    for calling_code, regions in COUNTRY_CODE_TO_REGION_CODE.items():
        if phone.startswith(f"+{calling_code}"):
            return list(filter(None, [country_code(regions[0])]))
    return []


def _countries_of_words(address: str) -> Iterator[str]:
    """Yield the countries in whose language or script a folded address is, or whose city it has."""
    if _ENGLISH_STREET.search(address):
        yield _ENGLISH
        return
    for code, sign in elsewhere.SIGNS.items():
        if re.search(sign, address):
            # The sign counts twice, as the country has no votes for its postcodes.
            yield from (code, code)
            return
    for country in COUNTRIES:
        if _has_own_street(country, address):
            yield country.code
        if country.clues.languages and re.search(city_pattern(country), address):
            yield country.code


def _has_own_street(country: Country, address: str) -> bool:
    return any(re.search(language.street, address) for language in country.clues.languages)
