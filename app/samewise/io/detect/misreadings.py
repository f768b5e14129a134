"""Checking that the words of a file are plausible in the encoding that was detected."""

from __future__ import annotations

import codecs
import re

# The Central European, Turkish and Baltic encodings. They differ from Windows-1252 mostly in which
# accented letters they have.
LIKE_WINDOWS_1252 = ("cp1250", "cp1254", "cp1257")

# A final accented letter and a Windows-1252 sign can be valid UTF-8: CAFÉ® gives CAFɮ.
_ACCIDENTAL_UTF8 = re.compile(rb"(?:[A-Z][\xc8-\xcd\xd2-\xde]|[a-z]\xdf)[\x85\x92\xa0\xae]")
_UTF8_CHARACTERS_PER_BAD_BYTE = 2

# Each line of these patterns finds one kind of misreading, and ends with an example of it.
_ODD_IN_WINDOWS_1252 = re.compile(
    r"""
    [ÃÄÅ][€‚ƒ„†‡ˆ‰Š‹ŒŽ˜™š›œžŸ¡-¬¯-¿]                            # UTF-8: ZoÃ«
    | Ã[\xad–‘…][A-Za-z] | Ã[“\xa0] | Â[\xa0-¿] | â€            # UTF-8: MUÃ‘OZ
    | [A-Za-z][†‡ˆ‰˜‹›³¹¯€][A-Za-zà-ÿ]                          # a sign in a word: Wa³esa
    | [A-Z]¿[a-z] | [A-Z]„[A-Z] | [A-Z]ƒ | ƒ[A-Za-z] | [a-z]˜   # Mac Roman: JOSƒ
    | [a-z][ŒŽŸÕ] | Ÿ[a-z] | [A-Z]Ž[a-z]                        # Mac Roman: RenŽ
    | Õ[A-Z][a-z] | \b[DO]Õ[A-Z]{3}                             # Mac Roman: OÕBrien
    """,
    re.VERBOSE,
)
_ODD_IN_MAC_ROMAN = re.compile(
    r"""
    [A-Za-z][^\w\0-\x7f’\xa0–][A-Za-z]                          # a sign in a word: M‹LLER
    | [A-Z][…»–][A-Z] | [A-Z]… | ¡[A-Z]{2}                      # Windows-1252: JOS…
    | [‰‹›‡·¸˙˝˛˘˜¯ˆ˚ˇ√∆≈÷◊⁄ﬁﬂ] | ‚Ä                              # a rare sign: Zo√´
    | [a-z][À-Ý] | [A-Z][À-Ý][a-z]                              # a late capital: RenÈ
    | \b[A-Za-z]í[A-Z] | [A-Z]íS\b                              # an apostrophe: OíBrien
    """,
    re.VERBOSE,
)
# This finds a sign inside a word, or an accented capital after a small letter.
_ODD_IN_LATIN = re.compile(r"[A-Za-z][^\w\0-\x7f’´\xa0–…][A-Za-z]|[a-z][À-ÖØ-ÞŠŽŚŹŤ]")
_IMPLAUSIBLE = {
    "cp1252": _ODD_IN_WINDOWS_1252,
    "mac-roman": _ODD_IN_MAC_ROMAN,
    **dict.fromkeys(LIKE_WINDOWS_1252, _ODD_IN_LATIN),
}

_BEYOND_ASCII = re.compile(r"[^\0-\x7f]")
_FOREIGN_WORD = re.compile(r"[^\0-\x7f]{3}|(?<![A-Za-z])[^\0-\x7f]{2}(?![A-Za-z])")
_INSIDE_LATIN_WORD = re.compile(r"[A-Za-z][^\W\0-\x7f]+[A-Za-z]|[a-z][^\W\0-\x7f]")


def implausible_place(sample: bytes, encoding: str) -> int | None:
    """Return where the decoded sample shows that the encoding may be wrong, or None if nowhere."""
    if encoding == "utf-8":
        return _accidental_utf8(sample)
    if encoding.startswith("utf"):
        return None

    text = sample.decode(encoding, errors="replace")
    if _is_mostly_utf8(sample):
        found = _BEYOND_ASCII.search(text)
    elif encoding in _IMPLAUSIBLE:
        found = _IMPLAUSIBLE[encoding].search(text)
    elif _FOREIGN_WORD.search(text):
        # Whole words of another script bear its encoding out.
        found = None
    else:
        found = _INSIDE_LATIN_WORD.search(text)
    return found.start() if found else None


def _accidental_utf8(sample: bytes) -> int | None:
    """Return the place of the first accident, if the sample may be valid UTF-8 only by accident."""
    accident = _ACCIDENTAL_UTF8.search(sample)
    # Any other character beyond ASCII, even a garbled one, shows that the file really is UTF-8.
    if accident and _ACCIDENTAL_UTF8.sub(b"", sample).isascii():
        return accident.start()
    return None


def _is_mostly_utf8(sample: bytes) -> bool:
    """Return whether the sample is UTF-8 with a few stray bytes, which no encoding reads well."""
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    bad = text.count("\N{REPLACEMENT CHARACTER}")
    good = len(text) - len(text.encode("ascii", errors="ignore")) - bad
    return good >= _UTF8_CHARACTERS_PER_BAD_BYTE * bad
