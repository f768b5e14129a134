"""Runs the standardiser on rows written as text."""

from samewise.sources.records import Records, Source
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.pipeline import element_table, standardise
from samewise.tags import Tag, TaggedColumn


def source_of(tags, rows, name="people"):
    """`tags` is like "NAME PHONE:Work". A row is a list of cells, or text with | between them."""
    specs = [spec.partition(":") for spec in tags.split()]
    columns = [f"c{place}" for place in range(len(specs))]
    source = Source.of_rows(name, columns, [row.split("|") if isinstance(row, str) else row for row in rows])
    return source.tagged(TaggedColumn(c, Tag(tag), group) for c, (tag, _, group) in zip(columns, specs, strict=True))


def records_of(tags, rows):
    return Records((source_of(tags, rows),))


def filled(elements):
    """For each row, its values that are not blank, by the names that `element_table` gives them."""
    return [{name: value for name, value in row.items() if value} for row in element_table(elements, True).to_pylist()]


def standardised(tags, rows, country="GBR", lexicon=None, learned=None):
    return filled(standardise(records_of(tags, rows), country, lexicon or Lexicon(), learned)[0])


def value_of(tag, text, name, country="GBR", lexicon=None):
    return standardised(tag, [[text]], country, lexicon)[0].get(name, "")
