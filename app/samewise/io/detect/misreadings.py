"""Checking that the words of a file are plausible in the encoding that was detected."""

from __future__ import annotations

import codecs
import re

# A final accented letter and a Windows-1252 sign can be valid UTF-8: CAFÉ® gives CAFɮ.
_ACCIDENTAL_UTF8 = re.compile(rb"(?:[A-Z][\xc8-\xcd\xd2-\xde]|[a-z]\xdf)[\x85\x92\xa0\xae]")
_UTF8_CHARACTERS_PER_BAD_BYTE = 2
_IMPLAUSIBLE = {
    "cp1252": re.compile(
        r"""
        [ÃÄÅ][€‚ƒ„†‡ˆ‰Š‹ŒŽ˜™š›œžŸ¡-¬¯-¿] | Ã[\xad–‘…][A-Za-z] | Ã[“\xa0] | Â[\xa0-¿] | â€  # ZoÃ«
        | [A-Za-z][†‡ˆ‰˜‹›³¹¯€][A-Za-zà-ÿ] | [A-Z]¿[a-z] | [A-Z]„[A-Z] | [A-Z]ƒ | ƒ[A-Za-z]  # M†LLER, Wa³esa
        | [a-z][ŒŽŸÕ] | Ÿ[a-z] | [A-Z]Ž[a-z] | Õ[A-Z][a-z] | \b[DO]Õ[A-Z]{3} | [a-z]˜  # RenŽ, OÕBrien
        """,
        re.VERBOSE,
    ),
    "mac-roman": re.compile(
        r"""
        [A-Za-z][^\w\0-\x7f’\xa0–][A-Za-z] | [A-Z][…»–][A-Z] | [A-Z]…  # M‹LLER, JOS…
        | [‰‹›‡·¸˙˝˛˘˜¯ˆ˚ˇ√∆≈÷◊⁄ﬁﬂ] | ¡[A-Z]{2} | ‚Ä  # Zo√´
        | [a-z][À-Ý] | [A-Z][À-Ý][a-z] | \b[A-Za-z]í[A-Z] | [A-Z]íS\b  # RenÈ, OíBrien
        """,
        re.VERBOSE,
    ),
}
_FOREIGN_WORD = re.compile(r"[^\0-\x7f]{3}|(?<![A-Za-z])[^\0-\x7f]{2}(?![A-Za-z])")
_INSIDE_LATIN_WORD = re.compile(r"[A-Za-z][^\W\0-\x7f]+[A-Za-z]|[a-z][^\W\0-\x7f]")


def implausible_place(sample: bytes, encoding: str) -> int | None:
    """Return where the decoded sample shows that the encoding may be wrong, or None if nowhere."""
    if encoding == "utf-8":
        # Any other character beyond ASCII, even mojibake, shows that the file really is UTF-8.
        accident = _ACCIDENTAL_UTF8.search(sample)
        return (
            accident.start() if accident and _ACCIDENTAL_UTF8.sub(b"", sample).isascii() else None
        )
    if encoding.startswith("utf"):
        return None

    text = sample.decode(encoding, errors="replace")
    if _is_mostly_utf8(sample):
        found = re.search(r"[^\0-\x7f]", text)
    elif encoding in _IMPLAUSIBLE:
        found = _IMPLAUSIBLE[encoding].search(text)
    elif _FOREIGN_WORD.search(text):
        found = None
    else:
        found = _INSIDE_LATIN_WORD.search(text)
    return found.start() if found else None


def _is_mostly_utf8(sample: bytes) -> bool:
    text = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    bad = text.count("\N{REPLACEMENT CHARACTER}")
    good = len(text) - len(text.encode("ascii", errors="ignore")) - bad
    return good >= _UTF8_CHARACTERS_PER_BAD_BYTE * bad
