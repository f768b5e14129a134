"""Runs the standardiser on rows written as text."""

from samewise.core.records import Records, Source
from samewise.core.tags import Tag, TaggedColumn
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.pipeline import element_table, standardise


def source_of(tags, rows, name="people"):
    """Return a tagged source.

    `tags` is like "NAME PHONE:Work". A row is a list of cells, or text with bars between them.
    """
    tagged_columns = []
    for position, tag_and_group in enumerate(tags.split()):
        tag, _, group = tag_and_group.partition(":")
        tagged_columns.append(TaggedColumn(f"c{position}", Tag(tag), group))

    headers = [tagged.column for tagged in tagged_columns]
    cells = [row.split("|") if isinstance(row, str) else row for row in rows]
    return Source.of_rows(name, headers, cells).tagged(tagged_columns)


def records_of(tags, rows):
    """Return records that have one source, given as for `source_of`."""
    return Records((source_of(tags, rows),))


def filled(elements):
    """Return each row's values that are not blank, by the names that `element_table` gives them."""
    rows = []
    for row in element_table(elements, modifiers=True).to_pylist():
        rows.append({name: value for name, value in row.items() if value})
    return rows


def standardised(tags, rows, country="GBR", lexicon=None, learned=None):
    """Standardise some rows, and return their values as `filled` does."""
    elements, _ = standardise(records_of(tags, rows), country, lexicon or Lexicon(), learned)
    return filled(elements)


def value_of(tag, text, name, country="GBR", lexicon=None):
    """Standardise one cell, and return the value of the named element, or ""."""
    (row,) = standardised(tag, [[text]], country, lexicon)
    return row.get(name, "")
