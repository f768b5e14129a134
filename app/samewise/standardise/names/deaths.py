"""The ways in which a name says that its person has died.

The patterns suit both Python and Arrow, and read a name either as it was written or folded.
"""

from __future__ import annotations

import re
from collections.abc import Iterable

from samewise.standardise.folding import fold_text

# These come before "of", "to" or "for".
_ESTATES = (
    "estate, est, est., executor, executors, executrix, exor, exors, exor., exors., exec, execs, "
    "exec., execs., heirs, personal rep, personal rep., personal reps, personal reps., "
    "personal representative, personal representatives"
)
_BEFORE_NAME = (
    "late, feu, feue, succession de, succession du, erben nach, erben von, erben des, erben der, "
    "nachlass, erven van, herederos de"
)
_ANYWHERE = (
    "deceased, decd, dec'd, dec’d, dec'sd, dec’sd, dcsd, passed away, verstorben, overleden, "
    "fallecido, fallecida, r.i.p, décédé, décédée, decede, decedee, décedé, decédé, decedé"
)
# These could be names, so they count only in brackets.
_IN_BRACKETS = "rip, dec, dcd, dead, died, late, the late, verst, exors"
_SIGNS = "†✝"


def _phrases(*lists: str) -> list[str]:
    return ", ".join(lists).split(", ")


def _any_of(phrases: Iterable[str]) -> str:
    """Return a pattern for any of the phrases, which tries the longest first."""
    longest_first = sorted(phrases, key=len, reverse=True)
    return "(?:" + "|".join(longest_first).replace(".", r"\.") + ")"


_ESTATE_OF = _any_of(_phrases(_ESTATES)) + " (?:of|to|for)"
_LEADING = rf"^\W*(?:(?:the )?(?:{_ESTATE_OF}|{_any_of(_phrases(_BEFORE_NAME))})(?:\s+|$))+"
# Arrow's \b knows only ASCII letters, so it cannot mark the end of "décédé".
_DEAD = rf"{_any_of(_phrases(_ANYWHERE))}(?:\W|$)|died\W+\d"
_BRACKETED = rf"[(\[*](?:{_any_of(_phrases(_IN_BRACKETS))}|{_ESTATE_OF})\.?[)\]*]"

DEATH_NOTE = rf"(?i:{_LEADING}|[(\[*]*\b(?:{_DEAD})[\d\s/.:-]*[)\]*]*|{_BRACKETED})|[{_SIGNS}]"
# By itself, "Late" or "Feu" is a surname.
SURNAME_LIKE_A_NOTE = r"(?i)^\s*(?:late|feue?)\s*$"


def death_words() -> set[str]:
    """Return folded words, of which every note of a death has one unless it is only a sign."""
    phrases = _phrases(_ESTATES, _BEFORE_NAME, _ANYWHERE, _IN_BRACKETS)
    return {fold_text(phrase).split()[0].rstrip(".") for phrase in phrases} - {"THE"}


def without_death_note(name: str) -> str:
    """Return a name without any note that its person has died."""
    if re.match(SURNAME_LIKE_A_NOTE, name):
        return name
    return re.sub(DEATH_NOTE, " ", name)
