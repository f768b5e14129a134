"""Guesses a source's country, by letting each tagged column vote."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping

from samewise.core.records import Source
from samewise.core.tags import Tag
from samewise.io.detect.tags.samples import SAMPLE_ROWS, sample_values
from samewise.standardise.countries.registry import COUNTRIES

# Other columns have one vote. A postcode has no more, as many countries use four or five digits.
_VOTES_OF_TAG = {Tag.COUNTRY: 3, Tag.PROVINCE: 2}
_FEWEST_VOTES = 0.25
_LEAD_OVER_SECOND = 1.4
# A column that is filled in less than this share of the rows has its votes cut in proportion.
_FILL_FOR_FULL_VOTES = 0.25


def guess_country(source: Source) -> str | None:
    """Return the code of the country that the tagged columns clearly point to, or None.

    Only a country that has a module in `standardise.countries` can be guessed.
    """
    samples = sample_values(source)
    fewest_values = min(len(source), SAMPLE_ROWS) * _FILL_FOR_FULL_VOTES
    clues_of_country = _clues()
    votes = dict.fromkeys(clues_of_country, 0.0)

    for tagged in source.tags:
        tag = Tag.ADDRESS if tagged.tag in (Tag.PREMISE_AND_STREET, Tag.LOCALITY) else tagged.tag
        values = samples[tagged.column]
        if tag is Tag.PHONE:
            values = [re.sub(r"[ ().-]", "", value) for value in values]
        for code, clues in clues_of_country.items():
            if values and tag in clues:
                clue = re.compile(clues[tag], re.IGNORECASE)
                matches = sum(clue.fullmatch(value) is not None for value in values)
                votes[code] += _VOTES_OF_TAG.get(tag, 1) * matches / max(len(values), fewest_values)

    (winner, most_votes), (_, second_votes) = Counter(votes).most_common(2)
    if most_votes >= _FEWEST_VOTES and most_votes >= _LEAD_OVER_SECOND * second_votes:
        return winner
    return None


def _clues() -> dict[str | None, Mapping[Tag, str]]:
    """Return each country's clues by its code, and under None the clues to any other country."""
    clues: dict[str | None, Mapping[Tag, str]] = {}
    for country in COUNTRIES:
        clues[country.code] = country.clues.by_tag

    calling_codes = "|".join(country.calling_code for country in COUNTRIES)
    names = "|".join(country.clues.by_tag[Tag.COUNTRY] for country in COUNTRIES)
    clues[None] = {Tag.PHONE: rf"\+(?!{calling_codes}).*", Tag.COUNTRY: f"(?!({names})$).+"}
    return clues
