"""From sources to clusters: the steps that every front end takes."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from samewise.errors import SamewiseError
from samewise.matching.engine import Matched, match
from samewise.matching.prepared import Context, Prepared
from samewise.matching.settings import Settings
from samewise.progress import Progress
from samewise.sources.guessing import guess_country
from samewise.sources.records import Records, Source
from samewise.standardise.countries import country_code
from samewise.standardise.lexicon import Lexicon
from samewise.tags import Tag
from samewise.workspace.names import unused_name
from samewise.workspace.presets import load_preset, preset_name, suitable_kinds

FALLBACK_COUNTRY = "GBR"


def named_apart(sources: Iterable[Source]) -> Records:
    """Two files of one name become "list" and "list 2"."""
    named: dict[str, Source] = {}
    for source in sources:
        name = unused_name(source.name, named, " ")
        named[name] = replace(source, name=name)
    return Records(tuple(named.values()))


def settle_country(records: Records, chosen: str | None, settings: Settings | None = None) -> str:
    """The country of the records that state none."""
    if chosen:
        if not (code := country_code(chosen)):
            raise SamewiseError(f'"{chosen}" is not a country. Give its ISO code, such as GBR, USA or AUS.')
        return code
    if settings and settings.default_country:
        return settings.default_country
    largest_first = sorted(records.sources, key=len, reverse=True)
    return next(filter(None, map(guess_country, largest_first)), FALLBACK_COUNTRY)


def choose_preset(records: Records, country: str) -> Settings:
    if not (kinds := suitable_kinds(tagged for source in records.sources for tagged in source.tags)):
        raise SamewiseError(
            "No preset suits these columns. Tag a name or a company, and an address, email, phone or birth date."
        )
    return load_preset(preset_name(country, kinds[0]))


def prepare(
    records: Records, country: str, lexicon: Lexicon, progress: Progress, learned: Context | None = None
) -> Prepared:
    """Given a store's `learned` context, its lexicon is used and nothing is learned from these records."""
    for source in records.sources:
        if all(tagged.tag is Tag.UNIQUE_ID for tagged in source.tags):
            raise SamewiseError(f"No column of {source.name} is tagged. Say which hold names, addresses and so on.")
    with progress.stage("Standardising"):
        if learned:
            return Prepared.within(replace(learned, country=country), records, progress)
        return Prepared.learning(records, country, lexicon, progress)


def find_duplicates(
    records: Records,
    settings: Settings,
    country: str | None = None,
    lexicon: Lexicon | None = None,
    progress: Progress | None = None,
) -> Matched:
    progress, settled = progress or Progress(), settle_country(records, country, settings)
    return match(prepare(settings.tagging(records), settled, lexicon or Lexicon(), progress), settings, progress)
