"""What the values of a flag column mean: answers, dates and status words."""

from __future__ import annotations

import re
from enum import Enum, auto

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.export.flags import phrases
from samewise.export.flags.facts import plain_words
from samewise.export.spec import FlagKind
from samewise.standardise.texts import to_bools


class Answer(Enum):
    """What a value says. Yes and no depend on the header; allowing and refusing do not."""

    NOTHING = auto()
    YES = auto()
    NO = auto()
    ALLOWS = auto()
    REFUSES = auto()


# Each word for yes with its word for no. Where a word has several partners, the first is usual.
_YES_AND_NO = """
    y/n yes/no true/false t/f 1/0 -1/0 1.0/0.0 -1.0/0.0 1.00/0.00 on/off checked/unchecked ticked/unticked
    ja/nein j/n ja/nee ja/nej ja/nei wahr/falsch w/f waar/onwaar oui/non o/n vrai/faux v/f sí/no si/no sì/no s/n
    verdadero/falso vero/falso sim/não sim/nao verdadeiro/falso tak/nie prawda/fałsz kyllä/ei sant/falskt
    sand/falsk ano/ne igen/nem .t./.f. x/n ✓/✗ ✔/✘ ☑/☐
"""
_ALLOWING_AND_REFUSING = (
    "allow/do not allow, send/do not send, opt in/opt out, opted in/opted out, opt-in/opt-out, "
    "opted-in/opted-out, optin/optout, opt_in/opt_out, opted_in/opted_out, in/out, "
    "subscribed/unsubscribed, granted/withdrawn, given/withdrawn, allowed/not allowed, "
    "accepted/declined, alive/deceased, living/deceased"
)
_YES_NO_PAIRS = [pair.split("/") for pair in _YES_AND_NO.split()]
_OTHER_PAIRS = [pair.split("/") for pair in _ALLOWING_AND_REFUSING.split(", ")]
YES_WORDS = frozenset(yes for yes, _ in _YES_NO_PAIRS)
NO_WORDS = frozenset(no for _, no in _YES_NO_PAIRS)
NOTHING_WORDS = frozenset(
    {
        "",
        "-",
        "--",
        ".",
        "?",
        "null",
        "(null)",
        "<null>",
        "\\n",
        "none",
        "nil",
        "n/a",
        "#n/a",
        "na",
        "<na>",
        "nan",
    }
    | {
        "nat",
        "u",
        "unk",
        "unknown",
        "not known",
        "not set",
        "not asked",
        "not stated",
        "not specified",
        "blank",
    }
    | {
        "unspecified",
        "not provided",
        "not recorded",
        "not applicable",
        "no response",
        "no answer",
        "(blank)",
    }
    | {
        "(no value)",
        "[]",
        "seen",
        "not seen",
        "pending",
        "tbc",
        "unbekannt",
        "inconnu",
        "onbekend",
        "desconocido",
        "sconosciuto",
    }
)

_ALLOWING = re.compile(
    r"ok(?:ay)?(?: to \w+)?|allow(?:ed)?|send|in|(?:double |single |soft "
    r"|confirmed )?opt(?:ed)? ?in|subscribed?|(?:consent |permission )?(?:given|granted|obtained)"
    r"|consent(?:ed|s)?|accept(?:ed)?|agreed?|permitted|(?:e ?mail|mail|contact)able"
    r"|(?:can|may) (?:contact|mail|email|call)|legitimate interests?|alive|living|clear"
    r"|not (?:opted out|unsubscribed|suppressed|registered|listed|deceased|dead|gone away)"
    r"|erlaubt|zulassen|angemeldet|autorisee?r?|abonnee?|toestaan|toegestaan|aangemeld|permitir"
    r"|consenti"
)
_REFUSING = re.compile(
    r"(?:do ?not|don ?t) ?(?:allow|send)|not (?:allowed|permitted|given|granted|ok)"
    r"|disallow(?:ed)?|out|stop(?:ped)?|refused?|declined?|withdrawn|withdrew|withheld|revoked"
    r"|denied|deny|rejected|objected|blocked|excluded?|nicht (?:zulassen|erlaubt|senden)"
    r"|widerrufen|abgelehnt|ne pas autoriser|niet toestaan|geweigerd|no permitir|non consentire"
)

_REPORTED = r"(?:(?:is|has|now|reported|confirmed|marked|customer|member|donor|patient|inactive) )*"
_WHEN = r"(?: (?:on|in|since|\d+|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*))*"
_ASKED = r"(?:(?:please|requests?|requested|asked|has|is|global|globally|all|marketing|e ?mail|mail|post|phone|sms) )*"
_DEATH = re.compile(rf"{_REPORTED}{phrases.DECEASED}{_WHEN}")
_MOVE = re.compile(rf"{_REPORTED}{phrases.GONE_AWAY}{_WHEN}")
_OPT_OUT = re.compile(rf"{_ASKED}(?:{phrases.DO_NOT_REACH}|{phrases.OPTED_OUT})")
_TERSE_OPT_OUT = re.compile(
    rf"{_ASKED}(?:{phrases.NO_REACH}|{phrases.BARRED}|{phrases.ABBREVIATED_OPT_OUT}|c?tps$|mps$)"
)
_TERSE_DEATH = re.compile("rip|r i p")
_TERSE_MOVE = re.compile("moved|rts")
# "No email address" lacks something, and "Do not call before noon" allows calls.
_NOT_AN_OPT_OUT = re.compile(
    r"\b(?:address|number|on file|made|yet|before|after|until|between|during|sent|code)\b"
)
# A comma before a bare channel continues a phrase, as in "Do not mail, call or text".
_BETWEEN_PARTS = re.compile(
    r"[;|\n]| [-/–] |,(?! *(?:or |and )?(?:e-?mail|mail|post|call|phone|text|sms) *(?:$|[,;]|or |and ))",
    re.IGNORECASE,
)

_MONTH_NAMES = {1: "jan", 12: "dec"}
# The days that databases and spreadsheets write where there is no date.
_NULL_DAYS = (
    "0001-01-01 1753-01-01 1800-01-01 1899-12-30 1899-12-31 1900-01-00 1900-01-01 1901-01-01 "
    "1904-01-01 1969-12-31 1970-01-01 2099-12-31 2999-12-31 4501-01-01 4712-12-31 9999-01-01 "
    "9999-09-09 9999-12-31 9999-99-99"
)
_TIME = r"(?:[ t,]+\d\d?[:.]\d\d.*)?"
_SPREADSHEET_DAY = r"^[2-5]\d{4}(?:\.\d+)?$"
_DATE = (
    r"^(?:\d{4}[-/.]\d\d?(?:[-/.]\d\d?)?|\d\d?[-/.]\d{4}|\d\d?[-/. ]+\d\d?[-/. ]+\d\d(?:\d\d)?"
    r"|\d\d?(?:st|nd|rd|th)?[-/. ]*\pL{3,10}[-/., ]*\d\d(?:\d\d)?"
    r"|(?:\pL+,? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\pL*[-. ]+"
    r"(?:\d\d?(?:st|nd|rd|th)?,? )?\d\d(?:\d\d)?"
    # A year, a date without separators, and a Unix time in seconds or milliseconds.
    rf"|(?:19|20)\d\d(?:[01]\d[0-3]\d(?:\d{{6}})?)?|1\d{{9}}(?:\d{{3}})?(?:\.\d+)?){_TIME}$"
)


def _null_date_pattern() -> str:
    """Return a pattern for the null days in every order, and for a date of nothing but zeros."""
    spellings = [r"[0 /.:-]*[/.:-][0 /.:-]*", "0{4,}"]
    for null_day in _NULL_DAYS.split():
        year, month_number, day_number = null_day.split("-")
        month = f"0?{int(month_number)}"
        if int(month_number) in _MONTH_NAMES:
            month = f"(?:{month}|{_MONTH_NAMES[int(month_number)]}[a-z]*)"
        day = f"0?{int(day_number)}"
        for order in ((year, month, day), (day, month, year), (month, day, year)):
            spellings.append("[-/., ]*".join(order))
    return f"^(?:{'|'.join(spellings)}){_TIME}$"


_NULL_DATE = _null_date_pattern()


def lowered(texts: pa.StringArray) -> pa.StringArray:
    """Return the texts trimmed and in lower case, which is how flag values are compared."""
    return pc.utf8_lower(pc.utf8_trim_whitespace(texts))


def are_null_dates(texts: pa.StringArray) -> Bools:
    """Mark the texts that stand for "no date", such as 0000-00-00 and 30/12/1899."""
    return to_bools(pc.match_substring_regex(lowered(texts), _NULL_DATE))


def are_dates(texts: pa.StringArray, *, promised: bool = False) -> Bools:
    """Mark the texts that are dates, with or without a time, and not null dates.

    Where dates are `promised`, a spreadsheet's number for a day counts too.
    """
    pattern = f"{_DATE}|{_SPREADSHEET_DAY}" if promised else _DATE
    return to_bools(pc.match_substring_regex(lowered(texts), pattern)) & ~are_null_dates(texts)


def are_clear(texts: pa.StringArray) -> Bools:
    """Mark the texts that say nothing, say no, allow contact or are null dates."""
    plain = lowered(texts)
    empty = to_bools(pc.is_in(plain, pa.array(NO_WORDS | NOTHING_WORDS)))
    allowing = to_bools(pc.match_substring_regex(plain, f"^(?:{_ALLOWING.pattern})$"))
    return empty | allowing | are_null_dates(texts)


def answer_of(value: str) -> Answer | None:
    """Return the answer that a value gives, or None if it is not a known answer."""
    text = value.strip().lower()
    if text in NOTHING_WORDS:
        return Answer.NOTHING
    if text in YES_WORDS:
        return Answer.YES
    if text in NO_WORDS:
        return Answer.NO

    words = plain_words(value)
    if _ALLOWING.fullmatch(words):
        return Answer.ALLOWS
    if _REFUSING.fullmatch(words):
        return Answer.REFUSES

    # An answer with a remark, as in "Yes - by letter" or "No (2019)".
    remarked = re.match(r"(yes|no) *[-,:(–]+ ", text.replace("(", "( "))
    if remarked:
        return answer_of(remarked[1])
    return None


def kind_stated_by(value: str, *, terse: bool) -> FlagKind | None:
    """Return the kind of flag that a value states in its own words, as "Unsubscribed" does.

    With `terse`, words count that could mean something else in an ordinary column, such as "DNC".
    """
    words = plain_words(value)
    if _DEATH.fullmatch(words) or (terse and _TERSE_DEATH.fullmatch(words)):
        return FlagKind.DECEASED
    if _MOVE.fullmatch(words) or (terse and _TERSE_MOVE.fullmatch(words)):
        return FlagKind.GONE_AWAY
    if _NOT_AN_OPT_OUT.search(words):
        return None
    if _OPT_OUT.match(words) or (terse and _TERSE_OPT_OUT.match(words)):
        return FlagKind.OPT_OUT
    return None


def parts_of(value: str) -> list[str]:
    """Return the items of a value such as "Do not call; Deceased", or else the value itself."""
    parts = [part.strip() for part in _BETWEEN_PARTS.split(value)]
    return [part for part in parts if part]


def opposite_of(value: str) -> str | None:
    """Return the contrary answer in the same language and case, or None if none is known."""
    text = value.lower()
    for first, second in (*_YES_NO_PAIRS, *_OTHER_PAIRS):
        if text == first:
            return _in_case_of(value, second)
        if text == second:
            return _in_case_of(value, first)
    return None


def _in_case_of(model: str, word: str) -> str:
    if model.islower():
        return word
    if model.isupper() or len(word) == 1:
        return word.upper()
    return word.title()
