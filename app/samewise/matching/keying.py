"""Records' blocking keys, as stable 64-bit hashes for the engine and as text for people."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import lru_cache, reduce
from itertools import product

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools, Hashes, Ints
from samewise.columns import TextColumn
from samewise.errors import SamewiseError
from samewise.hashing import combine, hash_texts, salt
from samewise.matching.alternatives import Alternatives
from samewise.matching.encodings import apply_algorithm, encode
from samewise.matching.identity_keys import IdentityKey
from samewise.matching.memo import Memo
from samewise.progress import chunks
from samewise.rules.keys import ALL_GROUPS, Key, KeyPart
from samewise.standardise.elements import ColumnName, Elements, Supplied
from samewise.standardise.vocabulary import ADDRESS_ELEMENTS, EMAIL_ELEMENTS, PERSON_ELEMENTS, Modifier
from samewise.wording import did_you_mean

# Few enough for the working arrays to stay in the processor's cache.
_ROWS_AT_ONCE = 1 << 15


@dataclass(frozen=True)
class KeyStep:
    """What one part of a key made of one value."""

    part: KeyPart
    group: str
    plain: str
    modified: str
    encoded: str
    kept: str


@dataclass(frozen=True)
class _EncodedPart:
    column: TextColumn
    alternatives: Alternatives | None
    texts: pa.StringArray
    hashes: Hashes
    usable: Bools


class Keyer:
    """Makes keys for one set of records. Keys that have a part in common encode it once."""

    def __init__(self, elements: Elements) -> None:
        self._elements = elements
        self._parts: Memo[tuple[KeyPart, str], _EncodedPart] = Memo(self._encode)

    def hashes(self, key: Key, rows: Ints) -> tuple[Ints, Hashes]:
        """The keys of the given rows, which must ascend, in row order. A row may have none, several, or one twice."""
        rows = self._in_valid_countries(key, rows)
        variants = key_variants(key, self._elements.supplied)
        pieces = [
            self._variant_hashes(key, groups, rows[some])
            for some in chunks(len(rows), _ROWS_AT_ONCE)
            for groups in variants
        ]
        if len(pieces) == 1:
            return pieces[0]
        keyed = np.concatenate([rows[:0], *(piece[0] for piece in pieces)])
        hashes = np.concatenate([np.empty(0, np.uint64), *(piece[1] for piece in pieces)])
        if len(variants) == 1:
            return keyed, hashes
        order = np.argsort(keyed, kind="stable")
        return keyed[order], hashes[order]

    def texts(self, key: Key, rows: Ints) -> tuple[Ints, pa.StringArray]:
        """As `hashes`, but readable, and ordered by group before row."""
        rows = self._in_valid_countries(key, rows)
        keyed, texts = [rows[:0]], [pa.array([], pa.string())]
        for groups in key_variants(key, self._elements.supplied):
            found, parts = self._part_codes(key, groups, rows)
            keyed.append(found)
            texts.append(pc.binary_join_element_wise(*(part.texts.take(codes) for part, codes in parts), ""))
        return np.concatenate(keyed), pa.concat_arrays(texts)

    def steps(self, key: Key, row: int) -> Iterator[tuple[KeyStep, ...]]:
        """How each of a record's keys is made, part by part, including those that fail for a short part."""
        for groups in key_variants(key, self._elements.supplied):
            yield from product(*(self._part_steps(part, g, row) for part, g in zip(key.parts, groups, strict=True)))

    def _part_steps(self, part: KeyPart, group: str, row: int) -> list[KeyStep]:
        plain = self._elements.column(part.element, group=group)[row]
        modified = Alternatives.split(pa.array([self._column(part, group)[row]])).texts.decode()
        stages = (modified, apply_algorithm(modified, part), encode(modified, part))
        return [KeyStep(part, group, plain, *texts) for texts in zip(*(s.to_pylist() for s in stages), strict=True)]

    def _in_valid_countries(self, key: Key, rows: Ints) -> Ints:
        if not key.valid_countries:
            return rows
        countries = self._elements.countries
        valid = np.array([country in key.valid_countries for country in countries.values.to_pylist()])
        return rows[valid[countries.codes[rows]]]

    def _variant_hashes(self, key: Key, groups: Sequence[str], rows: Ints) -> tuple[Ints, Hashes]:
        rows, parts = self._part_codes(key, groups, rows)
        hashes = np.full(len(rows), key_salt(key))
        for part, codes in parts:
            hashes = combine(hashes, part.hashes.take(codes))
        return rows, hashes

    def _part_codes(self, key: Key, groups: Sequence[str], rows: Ints) -> tuple[Ints, list[tuple[_EncodedPart, Ints]]]:
        """One entry for each key that can be made: its row, and for each part the code of its text."""
        parts: list[tuple[_EncodedPart, Ints]] = []
        if isinstance(key, IdentityKey):
            rows = rows[key.identifies(self._elements, rows)]
            for specification, group in zip(key.parts, groups, strict=True):
                part = self._parts[_in_no_group(specification), group]
                parts.append((part, part.column.codes[rows]))
            return rows, parts

        for specification, group in zip(key.parts, groups, strict=True):
            part = self._parts[_in_no_group(specification), group]
            codes: Ints = part.column.codes[rows]
            if part.alternatives:
                entries, codes = part.alternatives.expand(codes)
                usable = part.usable.take(codes)
                entries, codes = entries[usable], codes[usable]
            else:
                entries = part.usable.take(codes).nonzero()[0]
                codes = codes.take(entries)
            if part.alternatives or len(entries) < len(rows):
                rows, parts = rows.take(entries), [(earlier, kept.take(entries)) for earlier, kept in parts]
            parts.append((part, codes))
        return rows, parts

    def _column(self, part: KeyPart, group: str) -> TextColumn:
        *preferred, last = part.modifiers or (Modifier.DEFAULT,)
        columns = [self._elements.own(ColumnName(part.element, modifier, group)) for modifier in preferred]
        return reduce(TextColumn.or_else, [*columns, self._elements.column(part.element, last, group)])

    def _encode(self, wanted: tuple[KeyPart, str]) -> _EncodedPart:
        part, group = wanted
        column = self._column(part, group)
        alternatives = Alternatives.split(column.values) if Modifier.ROOT_NAME in part.modifiers else None
        source = alternatives.texts if alternatives else column
        texts = source.values if source.is_blank else encode(source.values, part)
        hashes = source.hashes if texts is source.values else hash_texts(texts)
        return _EncodedPart(column, alternatives, texts, hashes, hashes != 0)


@lru_cache(1024)
def _in_no_group(part: KeyPart) -> KeyPart:
    return replace(part, groups=())


@lru_cache(1024)
def key_salt(key: Key) -> np.uint64:
    """Keeps the blocks of different key definitions apart. Stores hold hashes made with it."""
    parts = (",".join(map(_spelt, astuple(part))) for part in key.parts)
    return salt("|".join([key.description, _spelt(key.valid_countries), str(key.max_block_size), *parts]))


def _spelt(field: object) -> str:
    return "+".join(map(str, field)) if isinstance(field, tuple) else str(field)


def key_variants(key: Key, supplied: Supplied) -> list[tuple[str, ...]]:
    """Each way to give every part one group. Parts of one address, or that list the same groups, move together."""
    choices: dict[object, tuple[str, ...]] = {}
    axes = []
    for part in key.parts:
        groups = _groups(key, part, supplied)
        themes = (PERSON_ELEMENTS, ADDRESS_ELEMENTS, EMAIL_ELEMENTS, (part.element,))
        theme = next(theme for theme in themes if part.element in theme) if ALL_GROUPS in part.groups else None
        axes.append(axis := (frozenset(groups), theme))
        choices.setdefault(axis, groups)
    order = list(choices)
    return [tuple(chosen[order.index(axis)] for axis in axes) for chosen in product(*choices.values())]


def _groups(key: Key, part: KeyPart, supplied: Supplied) -> tuple[str, ...]:
    available = supplied.get(part.element, ())
    if ALL_GROUPS in part.groups:
        return available
    if not part.groups:
        return ("",) if "" in available else available[:1]
    known = {group.casefold(): group for groups in supplied.values() for group in ("", *groups)}
    for group in part.groups:
        if group.casefold() not in known:
            hint = did_you_mean(group, known.values())
            raise SamewiseError(f'The key "{key.description}" names the group "{group}", which no column has.{hint}')
    return tuple(dict.fromkeys(known[group.casefold()] for group in part.groups))
