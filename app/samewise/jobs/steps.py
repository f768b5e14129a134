"""The steps from sources to clusters, of which the runner is made."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from samewise.core.errors import SamewiseError
from samewise.core.naming import unused_name
from samewise.core.progress import Progress
from samewise.core.records import Records, Source
from samewise.core.tags import Tag
from samewise.io.detect.tags import guess_country
from samewise.matching.engine import Matched, match
from samewise.matching.prepared import Context, Prepared
from samewise.matching.settings import Settings
from samewise.standardise.countries import country_code
from samewise.standardise.countries.registry import DEFAULT_COUNTRY
from samewise.standardise.lexicon import Lexicon


def named_apart(sources: Iterable[Source]) -> Records:
    """Return the sources under distinct names. Two called "list" become "list" and "list 2"."""
    named: dict[str, Source] = {}
    for source in sources:
        name = unused_name(source.name, named, " ")
        named[name] = replace(source, name=name)
    return Records(tuple(named.values()))


def choose_country(records: Records, chosen: str | None, settings: Settings | None = None) -> str:
    """Return the country of the records that state none. It is guessed only if that is needed."""
    largest_first = sorted(records.sources, key=len, reverse=True)
    return first_country(chosen, settings, map(guess_country, largest_first))


def first_country(
    chosen: str | None, settings: Settings | None, guesses: Iterable[str | None]
) -> str:
    """Return the user's country, or else that of the settings, the first guess or the default."""
    if chosen:
        code = country_code(chosen)
        if not code:
            raise SamewiseError(
                f'"{chosen}" is not a country. Give its ISO code, such as GBR, USA or AUS.'
            )
        return code
    if settings and settings.default_country:
        return settings.default_country
    return next(filter(None, guesses), DEFAULT_COUNTRY)


def prepare(
    records: Records,
    country: str,
    lexicon: Lexicon,
    progress: Progress,
    learned: Context | None = None,
) -> Prepared:
    """Standardise the records.

    Given a store's `learned` context, its lexicon is used and nothing is learned from the records.
    """
    for source in records.sources:
        if all(tagged.tag is Tag.UNIQUE_ID for tagged in source.tags):
            raise SamewiseError(
                f"No column of {source.name} is tagged. Say which hold names, addresses and so on."
            )
    with progress.stage("Standardising"):
        if learned is None:
            return Prepared.learning(records, country, lexicon, progress)
        if learned.country != country:
            learned = replace(learned, country=country)
        return Prepared.within(learned, records, progress)


def find_duplicates(
    records: Records,
    settings: Settings,
    country: str | None = None,
    lexicon: Lexicon | None = None,
    progress: Progress | None = None,
) -> Matched:
    """Standardise and match tagged records with no job around them, to test the engine."""
    progress = progress or Progress()
    country = choose_country(records, country, settings)
    prepared = prepare(settings.tagging(records), country, lexicon or Lexicon(), progress)
    return match(prepared, settings, progress)
