"""Finding the records that hold some words, in any column, whatever their case and accents."""

from __future__ import annotations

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
        masks = progress.map(partial(self._search_batch, words), range(len(self._batches)))
        found = np.concatenate([np.zeros(0, bool), *masks])
        self._last_search = (text, found)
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

    def _make_lines(self, batch: int) -> None:
        folded = [fold(column) for column in self._batches[batch].columns]
        self._lines_by_batch[batch] = pc.binary_join_element_wise(*folded, " ")

    def _search_batch(self, words: list[str], batch: int) -> Bools:
        """Return a mask of the rows of one batch that hold all the words."""
        lines = self._lines_by_batch[batch]
        holds = np.ones(len(lines), bool)
        for word in words:
            found = pc.match_substring_regex(lines, _literal_pattern(word))
            # `lines` has only the rows still in `holds`, so `found` has one answer for each.
            holds[holds] = np.asarray(found)
            lines = lines.filter(found)
        return holds


def _literal_pattern(word: str) -> str:
    """Return a regular expression that matches only the word, by escaping every character."""
    return "".join(f"\\x{{{ord(character):x}}}" for character in word)
