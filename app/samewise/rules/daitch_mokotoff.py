"""This is the Daitch-Mokotoff Soundex of Gary Mokotoff and Randy Daitch (1985).

It follows their published coding chart. Stores hold keys that were made with it, so its answers
must never change.
"""

from __future__ import annotations

import re
from typing import NamedTuple

_CODE_LENGTH = 6
_VOWELS = ("A", "E", "I", "O", "U")


class _Sound(NamedTuple):
    """These are the digits for some letters in each place. A "|" parts two ways of saying them."""

    at_start: str
    before_vowel: str
    elsewhere: str


_CHART = {
    "A E I O U": _Sound("0", "", ""),
    "AI AJ AY EI EJ EY OI OJ OY UI UJ UY": _Sound("0", "1", ""),
    "UE": _Sound("0", "", ""),
    "AU": _Sound("0", "7", ""),
    "EU": _Sound("1", "1", ""),
    "IA IE IO IU Y": _Sound("1", "", ""),
    "J": _Sound("1|4", "|4", "|4"),
    "H": _Sound("5", "5", ""),
    "B F FB P PF PH V W": _Sound("7", "7", "7"),
    "D DT T TH": _Sound("3", "3", "3"),
    "G K KH Q": _Sound("5", "5", "5"),
    "CHS KS X": _Sound("5", "54", "54"),
    "C CH": _Sound("4|5", "4|5", "4|5"),
    "CK": _Sound("5|45", "5|45", "5|45"),
    "L": _Sound("8", "8", "8"),
    "M N": _Sound("6", "6", "6"),
    "MN NM": _Sound("66", "66", "66"),
    "R": _Sound("9", "9", "9"),
    "RS RZ": _Sound("4|94", "4|94", "4|94"),
    "CS CSZ CZ CZS DRS DRZ DS DSH DSZ DZ DZH DZS S SCH SH SZ": _Sound("4", "4", "4"),
    "TC TCH TRS TRZ TS TSCH TSH TSZ TTCH TTS TTSCH TTSZ TTZ TZ TZS": _Sound("4", "4", "4"),
    "Z ZH ZS ZSCH ZSH": _Sound("4", "4", "4"),
    "SC SCHTCH SCHTSCH SCHTSH SHCH SHTCH SHTSH STCH STRS STRZ STSCH STSH": _Sound("2", "4", "4"),
    "SZCS SZCZ ZDZ ZDZH ZHDZH": _Sound("2", "4", "4"),
    "SCHD SCHT SD SHD SHT ST SZD SZT ZD ZHD": _Sound("2", "43", "43"),
}
_SOUNDS = {letters: sound for row, sound in _CHART.items() for letters in row.split()}
# The longest run of letters that the chart lists is taken first.
_LETTERS = re.compile("|".join(sorted(_SOUNDS, key=len, reverse=True)))


def daitch_mokotoff(name: str) -> list[str]:
    """Return in order the six-digit code for each way of saying a name of the letters A to Z."""
    # Each way of saying the name so far is its code, with the digits of its last sound.
    branches = {("", "")}
    for match in _LETTERS.finditer(name):
        sound = _SOUNDS[match[0]]
        if match.start() == 0:
            choices = sound.at_start
        elif name.startswith(_VOWELS, match.end()):
            choices = sound.before_vowel
        else:
            choices = sound.elsewhere
        branches = {
            (_extended(code, last, digits), digits)
            for code, last in branches
            for digits in choices.split("|")
        }
    return sorted({code.ljust(_CODE_LENGTH, "0") for code, _ in branches})


def _extended(code: str, last_digits: str, digits: str) -> str:
    """Return the code with a sound added. Two like sounds in a row count as one."""
    if last_digits.endswith(digits):
        return code
    return (code + digits)[:_CODE_LENGTH]
