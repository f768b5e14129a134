"""Blanking the values of erased records in the notes that users wrote about other records."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.hashing import hash_texts
from samewise.core.records import Records
from samewise.matching.prepared import Prepared
from samewise.standardise.folding import fold_text
from samewise.standardise.vocabulary import Element, Modifier
from samewise.store.storage import schema
from samewise.store.storage.transaction import Transaction

# These two dictionaries in the table of values hold notes.
REVIEW_NOTES = "review notes"
RULE_EXAMPLES = "rule examples"

_MARK = "[erased]"
# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_UNSPACED = r"[\u3040-\u9fff]"
_WORD = re.compile(rf"{_UNSPACED}|(?:(?!{_UNSPACED})[^\W_][\u0300-\u036f]*)+")
# Anything shorter says too little of a person, and is too often an ordinary word or number.
_SHORTEST_NAME = 2
_SHORTEST_VALUE = 4
_MOST_WORDS_IN_A_VALUE = 40


class ErasedValues:
    """The values of some erased records, as a note may spell them.

    Their names always count. Any other cell, or word of a tagged cell, counts unless a remaining
    record has it too, as with a town or the word "Road".
    """

    def __init__(self, erased: Prepared, remaining: Records) -> None:
        self._names = {_key(name) for name in _names_of(erased)}
        self._values = {_key(value): value for value in _values_of(erased.records)}
        self._remaining = remaining
        self._is_still_stored = cache(self._look_for)

    def blanked(self, note: str) -> str:
        """Return the note with a mark in the place of each erased value."""
        words = list(_WORD.finditer(note))
        keys = [_key(word[0]) for word in words]

        pieces = []
        copied_to = 0
        index = 0
        while index < len(words):
            length = self._words_in_value(keys[index : index + _MOST_WORDS_IN_A_VALUE])
            if length:
                pieces += [note[copied_to : words[index].start()], _MARK]
                copied_to = words[index + length - 1].end()
            index += max(length, 1)
        return "".join(pieces) + note[copied_to:]

    def _words_in_value(self, words: list[str]) -> int:
        """Return the length of the longest erased value that the words start with, or 0."""
        longest = 0
        key = ""
        for length, word in enumerate(words, 1):
            key += word
            if self._is_erased(key):
                longest = length
        return longest

    def _is_erased(self, key: str) -> bool:
        if key in self._names and len(key) >= _SHORTEST_NAME:
            return True
        if key not in self._values or len(key) < _SHORTEST_VALUE:
            return False
        return not self._is_still_stored(self._values[key])

    def _look_for(self, value: str) -> bool:
        """Return whether any cell of a remaining record has the words of the value."""
        pattern = r"\b" + r"\W*".join(_WORD.findall(value)) + r"\b"
        for source in self._remaining.sources:
            for column in source.table.columns:
                if pc.any(pc.match_substring_regex(column, pattern, ignore_case=True)).as_py():
                    return True
        return False


def blank_notes(transaction: Transaction, values: ErasedValues) -> int:
    """Blank the values in all the store's notes, and return how many notes held any."""
    blanked = cache(values.blanked)

    def blank_review_note(text: str) -> str:
        return json.dumps(blanked(json.loads(text)))

    def blank_example(text: str) -> str:
        entry = json.loads(text)
        (example,) = json.loads(entry["example"])
        note = example.get("note", "")
        if blanked(note) == note:
            return text
        return json.dumps(entry | {"example": json.dumps([example | {"note": blanked(note)}])})

    decisions = transaction.all(schema.DECISIONS).to_pylist()
    # Each decision is stored under both its records.
    count = _rewrite(transaction, schema.DECISIONS, decisions, "note", blanked) // 2

    for name, blank in ((REVIEW_NOTES, blank_review_note), (RULE_EXAMPLES, blank_example)):
        keys = hash_texts(pa.array([name])).view(np.int64)
        entries = transaction.find(schema.VALUES, keys).to_pylist()
        count += _rewrite(transaction, schema.VALUES, entries, "json", blank)
    return count


def _rewrite(
    transaction: Transaction,
    table: str,
    rows: list[dict[str, Any]],
    field: str,
    edit: Callable[[str], str],
) -> int:
    """Edit one field of some rows of a table, and return how many rows that changed."""
    old = [row for row in rows if edit(row[field]) != row[field]]
    new = [row | {field: edit(row[field])} for row in old]
    row_type = schema.DECISION if table == schema.DECISIONS else schema.VALUE
    transaction.change(table, row_type.rows(old), row_type.rows(new))
    return len(old)


def _key(text: str) -> str:
    """Return the text without its case, accents, spaces and punctuation."""
    return "".join(_WORD.findall(fold_text(text)))


def _names_of(erased: Prepared) -> Iterator[str]:
    """Yield each forename and surname, and each part of one that is hyphenated."""
    for name in erased.elements.column_names:
        if (
            name.element in (Element.FORENAMES, Element.SURNAME)
            and name.modifier is Modifier.DEFAULT
        ):
            for text in erased.elements.own(name).to_list():
                yield from text.split()
                yield from _WORD.findall(text)


def _values_of(erased: Records) -> Iterator[str]:
    """Yield each cell, each word of a tagged one, and the parts of those between commas."""
    for source in erased.sources:
        tagged_columns = {tagged.column for tagged in source.tags}
        for column in source.table.column_names:
            for cell in source.table[column].to_pylist():
                yield cell
                if column in tagged_columns:
                    yield from re.split(r"[,;\n]", cell)
                    yield from _WORD.findall(cell)
