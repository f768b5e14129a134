"""Names of organisations."""

from __future__ import annotations

import string
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise import word_lists
from samewise.standardise.texts import byte_set, bytes_of, marks, rewrite, to_bools, without_bytes
from samewise.standardise.tokens import Lexicon, Patterns, Tokens, places_in

_LISTS = "names/companies"
_LETTERS = byte_set(string.ascii_uppercase)
_BREAKS = string.punctuation.replace("&", "").replace("+", "").encode()
_BREAKS_TO_SPACES = bytes.maketrans(_BREAKS, b" " * len(_BREAKS))
_WORD, _GENERIC, _LEGAL, _LEGAL_AT_END, _AND, _THE = "wglz&t"
_KEPT, _DROPPED = "K-"


def plain_companies(folded: pa.StringArray) -> pa.StringArray:
    """Without apostrophes, and with a space for other punctuation. A name of punctuation alone is blank."""
    spaced = pc.replace_substring(pc.replace_substring(folded, "'", ""), "&", " & ")
    offsets, data = bytes_of(spaced)
    data = np.frombuffer(data.tobytes().translate(_BREAKS_TO_SPACES), np.uint8)
    repeated = data == ord(" ")
    repeated[1:] &= data[:-1] == ord(" ")
    return pc.ascii_trim_whitespace(without_bytes(offsets, data, repeated))


def standard_companies(plain: pa.StringArray) -> pa.StringArray:
    """Initials closed up, abbreviations written out, and no legal form or THE, unless nothing else is left."""
    split = to_bools(pc.match_substring(plain, "CO OP"))
    plain = rewrite(plain, split, lambda found: pc.replace_substring_regex(found, r"\bCO OP", "COOP"))
    spelt_out = to_bools(pc.or_(pc.ends_with(plain, " L C"), pc.ends_with(plain, " L P")))
    plain = rewrite(plain, spelt_out, lambda found: pc.replace_substring_regex(found, " ([LP]) L ([CP])$", r" \1L\2"))
    tokens = Tokens.split(_close_initials(plain))
    short, long = _abbreviations()
    places = places_in(tokens.words, short)
    tokens = tokens.rewrite(rewrite(tokens.words, places >= 0, lambda _: long.take(places[places >= 0])))
    names = _kept(tokens, _WITHOUT_LEGAL_FORM)
    saints = to_bools(pc.starts_with(names, "ST "))
    return rewrite(names, saints, lambda found: pc.binary_replace_slice(found, 0, len("ST"), "SAINT"))


def distinctive_words(standard: pa.StringArray) -> pa.StringArray:
    """Without words such as HOSPITAL and SERVICES, unless nothing else is left."""
    return _kept(Tokens.split(standard), _DISTINCTIVE)


def _close_initials(names: pa.StringArray) -> pa.StringArray:
    offsets, data = bytes_of(names)
    spaces = data == ord(" ")
    edges = np.zeros(len(data) + 1, bool)
    edges[offsets] = True
    opens, closes = edges[:-1].copy(), edges[1:].copy()
    opens[1:] |= spaces[:-1]
    closes[:-1] |= spaces[1:]
    initials = marks(data, _LETTERS) & opens & closes
    between = np.zeros(len(data), bool)
    between[1:-1] = spaces[1:-1] & initials[:-2] & initials[2:]
    return without_bytes(offsets, data, between)


def _kept(tokens: Tokens, patterns: Patterns) -> pa.StringArray:
    roles = patterns.roles(tokens, _classes().classify(tokens.words).take(tokens.codes))
    return tokens.gather(roles == ord(_KEPT)).decode()


def _without_legal_form(classes: str) -> str:
    start = int(classes.startswith(_THE))
    end = len(classes.rstrip(_LEGAL + _LEGAL_AT_END + _AND + _THE))
    if end <= start:
        end = min(start + 1, len(classes))
    kept = [start <= i < end and (kind != _LEGAL or i == start) for i, kind in enumerate(classes)]
    return _roles(kept)


def _distinctive(classes: str) -> str:
    return _roles([kind in (_WORD, _LEGAL_AT_END) for kind in classes])


def _roles(kept: list[bool]) -> str:
    return "".join(_KEPT if keep else _DROPPED for keep in kept) if any(kept) else _KEPT * len(kept)


_WITHOUT_LEGAL_FORM = Patterns(_without_legal_form)
_DISTINCTIVE = Patterns(_distinctive)


@cache
def _classes() -> Lexicon:
    lists = {"generic": _GENERIC, "legal_forms": _LEGAL, "legal_forms_at_end": _LEGAL_AT_END}
    listed = {word: kind for key, kind in lists.items() for word in word_lists.words(_LISTS, key)}
    return Lexicon(listed | {"AND": _AND, "THE": _THE}, lambda _: _WORD)


@cache
def _abbreviations() -> tuple[pa.StringArray, pa.StringArray]:
    forms = word_lists.standard_forms(_LISTS, "abbreviations")
    return pa.array(list(forms)), pa.array([long.replace("_", " ") for long in forms.values()])
