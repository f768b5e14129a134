"""What the values of a flag column mean: answers such as "Yes", and words such as "Deceased"."""

from __future__ import annotations

import re
from enum import Enum, auto

import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Bools
from samewise.export.flags import phrases
from samewise.export.flags.dates import are_null_dates, lowered
from samewise.export.flags.parties import OTHER_PARTY
from samewise.export.flags.words import plain_words
from samewise.export.spec import FlagKind
from samewise.standardise.texts import to_bools


class Answer(Enum):
    """This is what a value says. Yes and no depend on the header; allowing and refusing do not."""

    NOTHING = auto()
    YES = auto()
    NO = auto()
    ALLOWS = auto()
    REFUSES = auto()


# Each word for yes is paired with its word for no. Of a word's partners, the first is the usual.
_YES_AND_NO = """
    y/n yes/no true/false t/f 1/0 -1/0 1.0/0.0 -1.0/0.0 1.00/0.00 on/off checked/unchecked
    ticked/unticked ja/nein j/n ja/nee ja/nej ja/nei wahr/falsch w/f waar/onwaar oui/non o/n
    vrai/faux v/f sí/no si/no sì/no s/n verdadero/falso vero/falso sim/não sim/nao verdadeiro/falso
    tak/nie prawda/fałsz kyllä/ei sant/falskt sand/falsk ano/ne igen/nem .t./.f. x/n ✓/✗ ✔/✘ ☑/☐
"""
_ALLOWING_AND_REFUSING = (
    "allow/do not allow, send/do not send, opt in/opt out, opted in/opted out, opt-in/opt-out, "
    "opted-in/opted-out, optin/optout, opt_in/opt_out, opted_in/opted_out, in/out, "
    "subscribed/unsubscribed, granted/withdrawn, given/withdrawn, allowed/not allowed, "
    "accepted/declined, alive/deceased, living/deceased"
)
_NOTHING = (
    "-, --, ., ?, [], null, (null), <null>, \\n, none, nil, n/a, #n/a, na, <na>, nan, nat, u, unk, "
    "unknown, not known, not set, not asked, not stated, not specified, unspecified, not provided, "
    "not recorded, not applicable, no response, no answer, blank, (blank), (no value), seen, "
    "not seen, pending, tbc, unbekannt, inconnu, onbekend, desconocido, sconosciuto"
)
_YES_NO_PAIRS = [pair.split("/") for pair in _YES_AND_NO.split()]
_OTHER_PAIRS = [pair.split("/") for pair in _ALLOWING_AND_REFUSING.split(", ")]

YES_WORDS = frozenset(yes for yes, _ in _YES_NO_PAIRS)
NO_WORDS = frozenset(no for _, no in _YES_NO_PAIRS)
NOTHING_WORDS = frozenset(["", *_NOTHING.split(", ")])

_ALLOWING = re.compile(
    r"ok(?:ay)?(?: to \w+)?|allow(?:ed)?|send|in|subscribed?"
    r"|(?:double |single |soft |confirmed )?opt(?:ed)? ?in"
    r"|(?:consent |permission )?(?:given|granted|obtained)"
    r"|consent(?:ed|s)?|accept(?:ed)?|agreed?|permitted|(?:e ?mail|mail|contact)able"
    r"|(?:can|may) (?:contact|mail|email|call)|legitimate interests?|alive|living|clear"
    r"|not (?:opted out|unsubscribed|suppressed|registered|listed|deceased|dead|gone away)"
    r"|erlaubt|erteilt|zulassen|angemeldet|autorisee?r?|abonnee?|acceptee?|accordee?"
    r"|toestaan|toegestaan|aangemeld|permitir|consenti"
)
_REFUSING = re.compile(
    r"(?:do ?not|don ?t) ?(?:allow|send)|not (?:allowed|permitted|given|granted|ok)"
    r"|disallow(?:ed)?|out|stop(?:ped)?|refused?|declined?|withdrawn|withdrew|withheld|revoked"
    r"|denied|deny|dissent(?:ed)?|rejected|objected|blocked|excluded?"
    r"|nicht (?:zulassen|erlaubt|erteilt|senden)|widerrufen|abgelehnt|ne pas autoriser|refus|retire"
    r"|niet toestaan|geweigerd|no permitir|non consentire"
)
# This finds an answer with a remark, as in "Yes - by letter" or "No (2019)".
_ANSWER_WITH_REMARK = re.compile(r"(yes|no) *(?:[-,:–]+ |[-,:–]*\()")

# These words may stand around a flag's own, as in "Reported deceased in May 2019".
_REPORTED = (
    r"(?:(?:is|has|now|reported|confirmed|marked|inactive"
    r"|customer|client|owner|member|donor|patient) )*"
)
_WHEN = r"(?: (?:on|in|since|\d+|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*))*"
_ASKED = (
    r"(?:(?:please|requests?|requested|asked|has|is|global|globally|all|marketing"
    r"|e ?mail|mail|post|phone|sms) )*"
)
_DEATH = re.compile(rf"{_REPORTED}{phrases.DECEASED}{_WHEN}")
_MOVE = re.compile(rf"{_REPORTED}{phrases.GONE_AWAY}{_WHEN}")
_OPT_OUT = re.compile(
    rf"{_ASKED}(?:{phrases.DO_NOT_CONTACT}|{phrases.OPTED_OUT}|{phrases.LEGAL_DEMAND})"
)
_TERSE_DEATH = re.compile("rip|r i p|dcsd|dcd")
_TERSE_MOVE = re.compile("moved|rts|nixie|uaa|rtn mail|bad addr")
_TERSE_OPT_OUT = re.compile(
    rf"{_ASKED}(?:{phrases.NO_CONTACT}|{phrases.NO_SUCH_MESSAGES}|{phrases.BARRED}"
    rf"|{phrases.ABBREVIATED_OPT_OUT}|c?tps$|mps$)"
)
# "No email address" lacks something, and "Do not call before noon" allows calls.
_NOT_AN_OPT_OUT = re.compile(
    r"\b(?:address|number|on file|made|yet|before|after|until|between|during|sent|code|due"
    r"|booked|attended)\b"
)

# A comma before a bare channel continues a phrase, as in "Do not mail, call or text".
_BETWEEN_PARTS = re.compile(
    r"[;|\n]| [-/–] "
    r"|,(?! *(?:or |and )?(?:e-?mail|mail|post|call|phone|text|sms) *(?:$|[,;]|or |and ))",
    re.IGNORECASE,
)
# "Husband John - deceased" is one statement about the husband, and must not be split in two.
_ANOTHERS_DEATH = re.compile(
    rf"\b{OTHER_PARTY}\b[^;|\n,]*(?:,| [-/–] ) *(?:{phrases.DECEASED}|rip)\b", re.IGNORECASE
)
_BETWEEN_STATEMENTS = re.compile(r"[;|\n]")


def are_clear(texts: pa.StringArray) -> Bools:
    """Mark the texts that say nothing, say no, allow contact or are null dates."""
    plain = lowered(texts)
    no_or_nothing = to_bools(pc.is_in(plain, pa.array(NO_WORDS | NOTHING_WORDS)))
    allowing = to_bools(pc.match_substring_regex(plain, f"^(?:{_ALLOWING.pattern})$"))
    return no_or_nothing | allowing | are_null_dates(texts)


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

    with_remark = _ANSWER_WITH_REMARK.match(text)
    if with_remark:
        return answer_of(with_remark[1])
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
    parts = _BETWEEN_PARTS.split(value)
    if len(parts) > 1 and _ANOTHERS_DEATH.search(value):
        parts = _parts_around_anothers_death(value)

    trimmed = [part.strip() for part in parts]
    return [part for part in trimmed if part]


def _parts_around_anothers_death(value: str) -> list[str]:
    parts = []
    for statement in _BETWEEN_STATEMENTS.split(value):
        death = _ANOTHERS_DEATH.search(statement)
        if death:
            parts += _BETWEEN_PARTS.split(statement[: death.start()])
            parts.append(death[0])
            statement = statement[death.end() :]
        parts += _BETWEEN_PARTS.split(statement)
    return parts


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
    """Return a lower-case word in capitals, in title case or as it is, to suit the model."""
    if model.islower():
        return word
    if model.isupper() or len(word) == 1:
        return word.upper()
    return word.title()
