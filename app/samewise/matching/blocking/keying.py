"""The values of records' blocking keys, as stable hashes for the engine and as text for people."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import reduce
from itertools import product
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools, Hashes, Ints
from samewise.core.caches import personal_cache
from samewise.core.columns import TextColumn
from samewise.core.errors import SamewiseError
from samewise.core.hashing import combine, hash_texts, salt
from samewise.core.memo import Memo
from samewise.core.progress import chunks
from samewise.core.wording import did_you_mean
from samewise.matching.blocking.encodings import apply_algorithm, encode, has_several_codes
from samewise.matching.blocking.identity_keys import IdentityKey
from samewise.matching.fields import holding, own_fields
from samewise.rules.comparators.company_words import split_names
from samewise.rules.keys.model import Key, KeyPart, WordPart
from samewise.rules.language.key_vocabulary import ALL_GROUPS
from samewise.standardise.alternatives import Alternatives, as_alternatives
from samewise.standardise.elements import ColumnName, Elements, Supplied
from samewise.standardise.vocabulary import (
    ADDRESS_ELEMENTS,
    ALTERNATIVE_SEPARATOR,
    EMAIL_ELEMENTS,
    PERSON_ELEMENTS,
    Element,
    Modifier,
)

# This is few enough for the working arrays to stay in the processor's cache.
_ROWS_AT_ONCE = 1 << 15


@dataclass(frozen=True)
class KeyStep:
    """What one part of a key made of one value.

    The texts are the value as standardised (`plain`), after the part's modifiers (`modified`),
    after its algorithm (`encoded`), and after its limits on length (`kept`).
    """

    part: KeyPart
    group: str
    plain: str
    modified: str
    encoded: str
    kept: str


@dataclass(frozen=True)
class _EncodedPart:
    """A part of a key, worked out once for each distinct value of the column that it reads.

    `texts`, `hashes` and `usable` have an entry for each value, or for each distinct alternative
    if the values have `alternatives`. A text is usable unless it is blank.
    """

    column: TextColumn
    alternatives: Alternatives | None
    texts: pa.StringArray
    hashes: Hashes
    usable: Bools


# Each part of a key, with the code of its text in each of the key's values.
_PartCodes: TypeAlias = list[tuple[_EncodedPart, Ints]]


class Keyer:
    """Makes the key values of one set of records. A part that keys share is encoded once."""

    def __init__(self, elements: Elements) -> None:
        self._elements = elements
        self._encoded_parts: Memo[tuple[KeyPart, str, bool], _EncodedPart] = Memo(self._encode)

    def hashes(self, key: Key, rows: Ints) -> tuple[Ints, Hashes]:
        """Return the row and the hash of each key value of the given rows, in row order.

        The rows must ascend. A row may have no value, several values, or the same value twice.
        """
        rows = self._rows_in_scope(key, rows)
        variants = key_variants(key, self._elements.supplied)
        pieces = []
        for chunk in chunks(len(rows), _ROWS_AT_ONCE):
            pieces += [self._variant_hashes(key, groups, rows[chunk]) for groups in variants]
        if len(pieces) == 1:
            return pieces[0]

        # The empty arrays give the result its type when there are no pieces.
        keyed_rows = np.concatenate([rows[:0], *(piece[0] for piece in pieces)])
        hashes = np.concatenate([np.empty(0, np.uint64), *(piece[1] for piece in pieces)])
        if len(variants) == 1:
            return keyed_rows, hashes
        order = np.argsort(keyed_rows, kind="stable")
        return keyed_rows[order], hashes[order]

    def texts(self, key: Key, rows: Ints) -> tuple[Ints, pa.StringArray]:
        """Return the row and the text of each key value of the given rows, by group and row."""
        rows = self._rows_in_scope(key, rows)
        keyed_rows = [rows[:0]]
        texts = [pa.array([], pa.string())]
        for groups in key_variants(key, self._elements.supplied):
            variant_rows, part_codes = self._part_codes(key, groups, rows)
            part_texts = (part.texts.take(codes) for part, codes in part_codes)
            keyed_rows.append(variant_rows)
            texts.append(pc.binary_join_element_wise(*part_texts, ""))
        return np.concatenate(keyed_rows), pa.concat_arrays(texts)

    def steps(self, key: Key, row: int) -> Iterator[tuple[KeyStep, ...]]:
        """Yield how each of a record's key values is made, with a step for each part.

        This includes the values that cannot be made because a part is blank or too short.
        """
        for groups in key_variants(key, self._elements.supplied):
            steps_by_part = [
                self._part_steps(part, group, row)
                for part, group in zip(key.parts, groups, strict=True)
            ]
            yield from product(*steps_by_part)

    def _part_steps(self, part: KeyPart, group: str, row: int) -> list[KeyStep]:
        """Return a step for each alternative of the record's value."""
        plain = self._elements.column(part.element, group=group)[row]
        columns = [self._column(part, group), *self._further(part, group)]
        value = ALTERNATIVE_SEPARATOR.join(filter(None, (column[row] for column in columns)))
        modified = Alternatives.split(pa.array([value])).texts.decode()
        encoded = apply_algorithm(modified, part)
        kept = encode(modified, part)
        stages = zip(modified.to_pylist(), encoded.to_pylist(), kept.to_pylist(), strict=True)

        steps = []
        for text, codes, kept_codes in stages:
            for code, kept_code in zip(
                codes.split(ALTERNATIVE_SEPARATOR),
                kept_codes.split(ALTERNATIVE_SEPARATOR),
                strict=True,
            ):
                steps.append(KeyStep(part, group, plain, text, code, kept_code))
        return steps

    def _rows_in_scope(self, key: Key, rows: Ints) -> Ints:
        """Return those of the rows that the key applies to."""
        if key.only_without:
            fields = own_fields(self._elements.supplied, key.only_without)
            rows = rows[~holding(self._elements, fields, rows)]
        if not key.valid_countries:
            return rows
        countries = self._elements.countries
        is_valid = np.array([code in key.valid_countries for code in countries.values.to_pylist()])
        return rows[is_valid[countries.codes[rows]]]

    def _variant_hashes(self, key: Key, groups: Sequence[str], rows: Ints) -> tuple[Ints, Hashes]:
        """Return the rows and hashes of the key's values when its parts read these groups."""
        rows, part_codes = self._part_codes(key, groups, rows)
        hashes = np.full(len(rows), key_salt(key))
        for part, codes in part_codes:
            hashes = combine(hashes, part.hashes.take(codes))
        return rows, hashes

    def _part_codes(self, key: Key, groups: Sequence[str], rows: Ints) -> tuple[Ints, _PartCodes]:
        """Return the row of each key value that can be made, and the codes of its parts."""
        # Identical records have the same first email, so an identity key needs no other.
        reads_further = not isinstance(key, IdentityKey)
        parts = [
            self._encoded_parts[
                _without_groups(part), group, reads_further and bool(self._further(part, group))
            ]
            for part, group in zip(key.parts, groups, strict=True)
        ]
        if isinstance(key, IdentityKey):
            # Such a key chooses its own records, and its parts may be blank.
            rows = rows[key.identifies(self._elements, rows)]
            return rows, [(part, part.column.codes[rows]) for part in parts]

        part_codes: _PartCodes = []
        for part in parts:
            kept, codes = _usable_codes(part, rows)
            # A part drops the rows that lack it, and repeats those that have several alternatives.
            # The codes of the earlier parts must stay in step.
            if part.alternatives or len(kept) < len(rows):
                rows = rows.take(kept)
                part_codes = [(earlier, its_codes.take(kept)) for earlier, its_codes in part_codes]
            part_codes.append((part, codes))
        return rows, part_codes

    def _column(self, part: KeyPart, group: str) -> TextColumn:
        """Return the column that a part reads. The first modifier that gives a value is used."""
        *preferred, last = part.modifiers or (Modifier.DEFAULT,)
        columns = [
            self._elements.own(ColumnName(part.element, modifier, group)) for modifier in preferred
        ]
        columns.append(self._elements.column(part.element, last, group))
        return reduce(TextColumn.or_else, columns)

    def _further(self, part: KeyPart, group: str) -> list[TextColumn]:
        """Return the second and later values of the cells that a part reads."""
        modifier = part.modifiers[0] if part.modifiers else Modifier.DEFAULT
        return self._elements.further(part.element, modifier, group)

    def _encode(self, wanted: tuple[KeyPart, str, bool]) -> _EncodedPart:
        part, group, with_further = wanted
        column = self._column(part, group)
        if with_further:
            column = as_alternatives([column, *self._further(part, group)])
        if has_several_codes(part):
            return _with_several_codes(column, part)

        source = column
        alternatives = None
        if with_further or Modifier.ROOT_NAME in part.modifiers:
            alternatives = Alternatives.split(column.values)
            source = alternatives.texts
        elif isinstance(part, WordPart):
            words, _ = split_names(column.values)
            source = TextColumn(words.codes, words.words)
            alternatives = Alternatives(source, words.offsets[:-1], words.counts)

        texts = source.values if source.is_blank else encode(source.values, part)
        # Texts that the encoding left alone have been hashed already.
        hashes = source.hashes if texts is source.values else hash_texts(texts)
        return _EncodedPart(column, alternatives, texts, hashes, usable=hashes != 0)


def _with_several_codes(column: TextColumn, part: KeyPart) -> _EncodedPart:
    """Encode a part whose alternatives are all the codes of all the alternatives of a value."""
    values = pc.split_pattern(column.values, ALTERNATIVE_SEPARATOR)
    encoded = pa.ListArray.from_arrays(values.offsets, encode(values.values, part))
    codes = Alternatives.split(pc.binary_join(encoded, ALTERNATIVE_SEPARATOR))
    hashes = codes.texts.hashes
    return _EncodedPart(column, codes, codes.texts.values, hashes, usable=hashes != 0)


def _usable_codes(part: _EncodedPart, rows: Ints) -> tuple[Ints, Ints]:
    """Return each usable text that the rows have for a part, as an index in `rows` and a code."""
    codes: Ints = part.column.codes[rows]
    if part.alternatives:
        indices, codes = part.alternatives.expand(codes)
        usable = part.usable.take(codes)
        return indices[usable], codes[usable]
    indices = part.usable.take(codes).nonzero()[0]
    return indices, codes.take(indices)


@personal_cache(1024)
def _without_groups(part: KeyPart) -> KeyPart:
    """Return the part with no groups, so that parts that differ only in those share their work."""
    return replace(part, groups=())


@personal_cache(1024)
def key_salt(key: Key) -> np.uint64:
    """Return a hash of the key's definition, which keeps its blocks apart from other keys' blocks.

    Stores hold hashes that were made with it, so it must never change.
    """
    pieces = [key.description, _as_text(key.valid_countries), str(key.max_block_size)]
    for part in key.parts:
        pieces.append(",".join(map(_as_text, astuple(part))))
    return salt("|".join(pieces))


def _as_text(value: object) -> str:
    if isinstance(value, tuple):
        return "+".join(map(str, value))
    return str(value)


def key_variants(key: Key, supplied: Supplied) -> list[tuple[str, ...]]:
    """Return each way to choose one group for every part of the key.

    Parts that list the same groups share one choice, so that a home street is never combined with
    a billing postcode. Parts that read all groups share a choice only if they belong together, as
    the elements of an address do.
    """
    options: dict[Hashable, tuple[str, ...]] = {}
    choice_of_part = []
    for part in key.parts:
        groups = _groups_read(key, part, supplied)
        family = _family_of(part.element) if ALL_GROUPS in part.groups else None
        choice = (frozenset(groups), family)
        options.setdefault(choice, groups)
        choice_of_part.append(choice)

    variants = []
    for chosen_groups in product(*options.values()):
        group_of = dict(zip(options, chosen_groups, strict=True))
        variants.append(tuple(group_of[choice] for choice in choice_of_part))
    return variants


def _family_of(element: Element) -> Hashable:
    """Return the elements that make up one name, address or email together with this one."""
    for family in (PERSON_ELEMENTS, ADDRESS_ELEMENTS, EMAIL_ELEMENTS):
        if element in family:
            return family
    return (element,)


def _groups_read(key: Key, part: KeyPart, supplied: Supplied) -> tuple[str, ...]:
    """Return the groups that a part reads, spelt as the columns spell them."""
    available = supplied.get(part.element, ())
    if ALL_GROUPS in part.groups:
        return available
    if not part.groups:
        return ("",) if "" in available else available[:1]

    # The unnamed group has only one spelling, and most keys read no other.
    if not any(part.groups):
        return ("",)

    spellings: dict[str, str] = {}
    for groups in supplied.values():
        spellings.update((group.casefold(), group) for group in ("", *groups))
    for group in part.groups:
        if group.casefold() not in spellings:
            hint = did_you_mean(group, spellings.values())
            raise SamewiseError(
                f'The key "{key.description}" names the group "{group}", which no column has.{hint}'
            )
    return tuple(dict.fromkeys(spellings[group.casefold()] for group in part.groups))
