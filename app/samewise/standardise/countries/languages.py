"""How the streets of each language look, for telling which country an address is in.

The patterns are sought in folded text, by both Python and Arrow, so they have no lookarounds.
"""

from __future__ import annotations

from typing import NamedTuple


class Language(NamedTuple):
    """A language, as it shows in addresses."""

    street: str
    """A regular expression for a street or a box."""
    borrowed_by_english: bool
    """Whether English-speaking places have such streets too, as New Orleans has its Rue Royale."""


# A name, and then a house number.
_NAME_AND_NUMBER = r"[./ ]+[^,]*[A-Z][^,]*?[ ,]+(?:N[OR°]?\.? ?|#)?(?:\d|S/?NC?\b)"

GERMAN = Language(
    r"(?:STRASSE|[A-Z]{3}STR\.?|[A-Z][ -]STR\.|WEG|PLATZ|GASSE|[A-Z]ALLEE|DAMM|UFER)[ ,]*\d"
    r"|STRASSE\b|\bPOSTFACH\b|^(?:AM|IM|AN DER|AUF DEM|ZUM|ZUR) [A-Z ]+[ ,]+\d",
    borrowed_by_english=False,
)
DUTCH = Language(
    r"(?:STRAAT|LAAN|PLEIN|GRACHT|KADE|SINGEL|DIJK|DREEF)\b|(?:WEG|[A-Z]{3}STR\.?)[ ,]*\d"
    r"|\bPOSTBUS\b",
    borrowed_by_english=False,
)
FRENCH = Language(
    r"(?:^|[\d,] ?|BIS |TER )(?:RUE|BD|CHEMIN|IMPASSE|ALLEE|QUAI|CHAUSSEE|FAUBOURG)\.? [A-Z\d]"
    r"|\b(?:AVENUE|AV\.?|BOULEVARD|PLACE|ROUTE|COURS) (?:D[EU] |DES |D'|SAINT-)|\bCEDEX\b",
    borrowed_by_english=True,
)
SPANISH = Language(
    r"(?:^|, ?)(?:C|CALLE|CARRER|AVENIDA|AVDA|AV|PLAZA|PASEO|CARRETERA|CTRA|CALZADA)"
    + _NAME_AND_NUMBER,
    borrowed_by_english=True,
)
# Mexican addresses name their neighbourhood.
MEXICAN = Language(r"\b(?:COLONIA|COL\.|FRACCIONAMIENTO|FRACC\.?) [A-Z]", borrowed_by_english=True)
ITALIAN = Language(
    rf"(?:^|, ?)(?:VIA|VIALE|V\.LE|PIAZZA|P\.ZZA|PIAZZALE|CORSO|C\.SO|VICOLO){_NAME_AND_NUMBER}",
    borrowed_by_english=True,
)
PORTUGUESE = Language(
    rf"(?:^|, ?)(?:RUA|R|AVENIDA|AV|TRAVESSA|PRACA|ESTRADA|RODOVIA|ALAMEDA){_NAME_AND_NUMBER}",
    borrowed_by_english=True,
)
