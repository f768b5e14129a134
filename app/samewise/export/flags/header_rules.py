"""The patterns by which a header names a flag, in the order in which they are tried."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from samewise.export.flags import phrases
from samewise.export.flags.phrases import AFTER_DEATH, CHANNEL, CONTACT, DEATH
from samewise.export.spec import FlagKind

DATE_WORD = r"(?:date|year|time|timestamp|datum|fecha|data)"
# These words add nothing to a header, as in "Is moved flag".
_FILLER = r"(?:is|has|flag|indicator|status|sw|y n|yn|c|ok)"


class Polarity(Enum):
    """This says which answer raises a flag: yes under "Do not mail", and no under "Send mail"."""

    NEGATIVE = auto()
    POSITIVE = auto()
    UNCLEAR = auto()


class Certainty(Enum):
    """This says how far a header alone shows that its column is a flag."""

    SURE = auto()
    UNLESS_NUMBERS = auto()
    """The column may hold counts or amounts instead, as "No calls" may."""
    IF_ANSWERS = auto()
    """The column is a flag only if it holds answers such as yes and no, as with "Marketing"."""
    IF_ONLY_YES_OR_NO = auto()
    """The column is ordinary unless it holds nothing but yes and no, as with "Post"."""


class HeaderRule(NamedTuple):
    """A header whose plain words hold the pattern names a flag."""

    pattern: str
    polarity: Polarity = Polarity.NEGATIVE
    certainty: Certainty = Certainty.SURE


def _alone(phrase: str) -> str:
    """Return a pattern for a header that has nothing but the phrase and filler words."""
    return rf"^(?:{_FILLER} )?(?:{phrase})(?: {_FILLER})?$"


_EITHER_DEAD_OR_GONE = HeaderRule(
    r"deceased (?:or )?gone ?away|gone ?away (?:or )?deceased", Polarity.UNCLEAR
)

_DECEASED_RULES = (
    HeaderRule(rf"\bnot (?:deceased|dead)|^(?:is ?|still )?alive( {_FILLER})?$", Polarity.POSITIVE),
    # "Deceased", "Date of death", "Sterbedatum"
    HeaderRule(
        rf"deceased|\b{phrases.DECEASED}\b|{DATE_WORD} ?(?:of|de|du|di|van)? ?{DEATH}"
        rf"|{DEATH} ?{DATE_WORD}|(?:sterbe|todes|overlijdens)(?:datum|tag|jahr)"
    ),
    # "Date of burial", "Probate granted", "Death notified"
    HeaderRule(
        rf"{DATE_WORD} (?:of |de |des |d )?(?:grant of )?{AFTER_DEATH}(?: granted)?$"
        rf"|{AFTER_DEATH}s? ?(?:grant(?:ed)? )?(?:{DATE_WORD}|on)$"
        r"|probate granted|grant of probate|death (?:notified|reported|registered)",
        certainty=Certainty.IF_ANSWERS,
    ),
    HeaderRule(
        _alone(
            rf"(?:owner |client |customer |patient |pt |member )?(?:dead|{DEATH}|dod|d o d)"
            r"|rip|(?:vital|life) status|(?:dec|mortality) (?:flag|indicator)"
            r"|buried|cremated|(?:in )?probate"
        ),
        certainty=Certainty.IF_ANSWERS,
    ),
    HeaderRule(rf"^(?:is )?living(?: {_FILLER})?$", Polarity.POSITIVE, Certainty.IF_ANSWERS),
)

_GONE_AWAY_RULES = (
    HeaderRule(r"\bnot gone ?away|\bstill at (?:this )?address", Polarity.POSITIVE),
    HeaderRule(rf"goneaway|\b{phrases.GONE_AWAY}\b"),
    # The initials are those that postal services stamp on mail that they send back.
    HeaderRule(
        _alone("moved|undeliverable|ga|rts|pnd|nixie|uaa|rpo|dlo|rucklaufer"),
        certainty=Certainty.IF_ANSWERS,
    ),
)

_OPT_OUT_RULES = (
    HeaderRule(
        r"opt(?:ed)? ?in (?:or )?(?:opt(?:ed)? ?)?out|\bsubscribed? unsub", Polarity.UNCLEAR
    ),
    HeaderRule(r"\bnot (?:opt(?:ed)? ?out|unsubscribed|suppress)", Polarity.POSITIVE),
    HeaderRule(
        rf"{phrases.DO_NOT_CONTACT}|{phrases.OPTED_OUT}|{phrases.BARRED}"
        rf"|{phrases.ABBREVIATED_OPT_OUT}|{phrases.LEGAL_DEMAND}"
    ),
    # "Exclude from mailings", "Email blocked"
    HeaderRule(
        r"\b(?:exclu(?:ded?|sions?)|object(?:s|ed|ion)|block(?:ed)?|omit|refuse[sd]?|decline[sd]"
        rf"|dissent) (?:from |to )?{CONTACT}"
        rf"|{CONTACT}\w* (?:exclu(?:ded?|sions?)|objection|stop|block(?:ed)?|refused|declined"
        r"|restricted|revoked|not (?:ok|allowed|permitted))\b"
    ),
    HeaderRule(rf"{phrases.NO_CONTACT}|{phrases.REGISTER}", certainty=Certainty.UNLESS_NUMBERS),
    HeaderRule(
        r"^(?:exclu(?:ded?|sions?)|object(?:s|ed|ion)|stop|baja)(?: flag)?$",
        certainty=Certainty.IF_ANSWERS,
    ),
    # "No reminders", "Bankruptcy", "Hold mail", and "DNS" for "do not solicit"
    HeaderRule(
        rf"{phrases.NO_SUCH_MESSAGES}|"
        + _alone(rf"{phrases.LEGAL_PROTECTION}|dn[dpst]|hold mail|mail hold|tcpa revoked"),
        certainty=Certainty.IF_ONLY_YES_OR_NO,
    ),
)

_CONSENT_RULES = (
    HeaderRule(
        r"consent|opt(?:ed)? ?in(?!\w)|einwilligung|zustimmung|toestemming|consenso|samty[ck]ke"
        rf"|^(?:is |{CHANNEL} |newsletter )?subscribed(?: {_FILLER}| to .*)?$",
        Polarity.POSITIVE,
    ),
    # "Mailable", "OK to call", "Email allowed"
    HeaderRule(
        r"(?:mail|contact)able"
        r"|\b(?:ok|okay|can|may|allows?|accepts?|wants?|receives?|permission|happy|agrees?) ?"
        rf"(?:(?:we|to|by|be) ?)*{CONTACT}"
        rf"|{CONTACT}\w* (?:ok|allowed|permitted|permission)\b"
        r"|(?:werbung|kontakt|telefon|mail|post) erlaubt",
        Polarity.POSITIVE,
    ),
    # "Send mail", "Contact by phone", "Newsletter"
    HeaderRule(
        rf"\bsend ?{CONTACT}|\b(?:contact )?(?:by|via) {CHANNEL}$|{CONTACT} pref\w*$"
        r"|(?:call|market)able|marketing|newsletter|mailing list|\bgdpr\b|\brgpd\b|\bdsgvo\b"
        rf"|^permissions?$|^subscriber$|{CHANNEL} subscri|\bsubscribed?\b"
        rf"|\b(?:accepte|acepta|accetta) .*{CHANNEL}"
        r"|werbung|nieuwsbrief|publicidad|nyhetsbrev|nyhedsbrev",
        Polarity.POSITIVE,
        Certainty.IF_ANSWERS,
    ),
    # "Post", "SMS reminders"
    HeaderRule(
        rf"^{CHANNEL}(?:ing)?(?: {_FILLER}| list)?$"
        rf"|^(?:send|wants?|receives?|allow|{CHANNEL}) {phrases.SERVICE_MESSAGES}$",
        Polarity.POSITIVE,
        Certainty.IF_ONLY_YES_OR_NO,
    ),
)

# The first rule that fits a header gives its meaning.
HEADER_RULES = (
    (FlagKind.GONE_AWAY, (_EITHER_DEAD_OR_GONE,)),
    (FlagKind.DECEASED, _DECEASED_RULES),
    (FlagKind.GONE_AWAY, _GONE_AWAY_RULES),
    (FlagKind.OPT_OUT, _OPT_OUT_RULES),
    (FlagKind.OPT_OUT, _CONSENT_RULES),
)
