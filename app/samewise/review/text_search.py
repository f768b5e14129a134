"""Finding the records that hold some words, in any column, whatever their case and accents."""

from __future__ import annotations

import re
from functools import partial
from threading import Lock

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Ints
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.io.reading import CHUNK_ROWS
from samewise.standardise.folding import fold, fold_text

_FEWEST_WORDS_TO_SPARE_ONE = 3
_PHONE = re.compile(r"\+?\(?\d(?:[ ().-]*\d){8,}")
# What comes before these last digits depends on whether a phone number has its calling code.
_PHONE_DIGITS_SOUGHT = 9
_SPACING = "[ ().'/-]*"


class TextSearch:
    """A text search looks through one line of folded text for each record.

    The lines are made when they are first needed. Any thread may use a search.
    """

    def __init__(self, records: Records) -> None:
        self.records = records
        self._batches: list[pa.RecordBatch] = []
        for source in records.sources:
            self._batches += source.table.to_batches(CHUNK_ROWS)
        self._lines_by_batch: dict[int, pa.StringArray] = {}
        self._last_search: tuple[str, Bools] | None = None
        self._lock = Lock()

    def get_ready(self, progress: Progress) -> None:
        """Make the lines that are still missing. Those made before a cancellation are kept."""
        with self._lock:
            batches = range(len(self._batches))
            missing = [batch for batch in batches if batch not in self._lines_by_batch]
            progress.map(self._make_lines, missing)

    def rows(self, text: str, progress: Progress) -> Bools:
        """Return a mask of the rows that hold every word of the text."""
        # This is read only once, because another thread may replace it.
        last_search = self._last_search
        if last_search:
            last_text, last_found = last_search
            if last_text == text:
                return last_found

        self.get_ready(progress)
        # A longer word tends to be rarer, so it leaves fewer lines to search for the next.
        words = sorted(set(fold_text(text).split()), key=len, reverse=True)
        found = self._rows_matching([_literal_pattern(word) for word in words], progress)
        self._last_search = (text, found)
        return found

    def near_rows(self, text: str, progress: Progress) -> Bools:
        """Return a mask of the rows that hold the words, however their numbers are spaced.

        If there are none, and the text has several words, one of them may be missing.
        """
        self.get_ready(progress)
        patterns = _loose_patterns(fold_text(text))
        found = self._rows_matching(patterns, progress)
        if found.any() or len(patterns) < _FEWEST_WORDS_TO_SPARE_ONE:
            return found

        for spared in range(len(patterns)):
            found |= self._rows_matching(patterns[:spared] + patterns[spared + 1 :], progress)
        return found

    def likeliest_first(self, text: str, progress: Progress) -> Ints:
        """Return the rows whose unique ID is the text, and then the others that hold its words.

        Blank text gives all the rows.
        """
        text = text.strip()
        if not text:
            return np.arange(len(self.records))
        has_id = np.asarray(pc.equal(self.records.unique_ids(), text), bool)
        has_words = self.rows(text, progress)
        return np.append(np.flatnonzero(has_id), np.flatnonzero(has_words & ~has_id))

    def _rows_matching(self, patterns: list[str], progress: Progress) -> Bools:
        masks = progress.map(partial(self._search_batch, patterns), range(len(self._batches)))
        return np.concatenate([np.zeros(0, bool), *masks])

    def _make_lines(self, batch: int) -> None:
        folded = [fold(column) for column in self._batches[batch].columns]
        self._lines_by_batch[batch] = pc.binary_join_element_wise(*folded, " ")

    def _search_batch(self, patterns: list[str], batch: int) -> Bools:
        """Return a mask of the rows of one batch that match all the regular expressions."""
        lines = self._lines_by_batch[batch]
        holds = np.ones(len(lines), bool)
        for pattern in patterns:
            found = pc.match_substring_regex(lines, pattern)
            # `lines` has only the rows still in `holds`, so `found` has one answer for each.
            holds[holds] = np.asarray(found)
            lines = lines.filter(found)
        return holds


def _loose_patterns(text: str) -> list[str]:
    """Return a regular expression for each word or phone number, which allows any spacing in it."""
    words = _PHONE.sub(" ", text).replace(",", " ").split()
    for phone in _PHONE.findall(text):
        digits = "".join(filter(str.isdigit, phone))
        words.append(digits[-_PHONE_DIGITS_SOUGHT:])

    patterns = []
    for word in dict.fromkeys(words):
        characters = re.sub(_SPACING, "", word) or word
        patterns.append(_SPACING.join(map(_literal_pattern, characters)))
    return patterns or [_literal_pattern(text)]


def _literal_pattern(word: str) -> str:
    """Return a regular expression that matches only the word, by escaping every character."""
    return "".join(f"\\x{{{ord(character):x}}}" for character in word)
