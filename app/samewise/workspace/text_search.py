"""Finding the records that hold some words, in any column, whatever their case and accents."""

from __future__ import annotations

from threading import Lock

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools, Ints
from samewise.progress import Progress
from samewise.sources.reading import CHUNK_ROWS
from samewise.sources.records import Records
from samewise.standardise.folding import fold, fold_text


class TextSearch:
    """Keeps each record as one folded line, made when it is first needed. Any thread may use it."""

    def __init__(self, records: Records) -> None:
        self.records = records
        self._batches = [batch for source in records.sources for batch in source.table.to_batches(CHUNK_ROWS)]
        self._lines: dict[int, pa.StringArray] = {}
        self._last: tuple[str, Bools] | None = None
        self._lock = Lock()

    def get_ready(self, progress: Progress) -> None:
        """What is done before a Cancel is kept."""

        def make_lines(place: int) -> None:
            self._lines[place] = pc.binary_join_element_wise(*map(fold, self._batches[place].columns), " ")

        with self._lock:
            progress.map(make_lines, [place for place in range(len(self._batches)) if place not in self._lines])

    def rows(self, text: str, progress: Progress) -> Bools:
        if (last := self._last) and last[0] == text:
            return last[1]
        self.get_ready(progress)
        words = sorted(set(fold_text(text).split()), key=len, reverse=True)

        def holding(place: int) -> Bools:
            lines = self._lines[place]
            holds = np.ones(len(lines), bool)
            for word in words:
                found = pc.match_substring_regex(lines, "".join(f"\\x{{{ord(letter):x}}}" for letter in word))
                holds[holds] = np.asarray(found)
                lines = lines.filter(found)
            return holds

        found = np.concatenate([np.zeros(0, bool), *progress.map(holding, range(len(self._batches)))])
        self._last = text, found
        return found

    def likeliest_first(self, text: str, progress: Progress) -> Ints:
        """The rows with this unique ID, then the others that hold its words. With no text, all rows."""
        if not (text := text.strip()):
            return np.arange(len(self.records))
        has_id = np.asarray(pc.equal(self.records.unique_ids(), text), bool)
        return np.append(np.flatnonzero(has_id), np.flatnonzero(self.rows(text, progress) & ~has_id))
