"""What a column's header says about the flags that the column may hold."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from enum import Enum, auto

from samewise.core.caches import personal_cache
from samewise.export.flags import phrases
from samewise.export.flags.facts import Fact, channels_in, plain_words
from samewise.export.flags.phrases import CHANNEL, REACH
from samewise.export.spec import FlagKind


class Polarity(Enum):
    """Which answer raises the flag: yes under "Do not mail", and no under "Send mail"."""

    NEGATIVE = auto()
    POSITIVE = auto()
    UNCLEAR = auto()


class Certainty(Enum):
    """How far a header alone shows that its column is a flag."""

    SURE = auto()
    UNLESS_NUMBERS = auto()
    """The column may hold counts or amounts instead, as "No calls" may."""
    IF_ANSWERS = auto()
    """The column is a flag only if it holds answers such as yes and no, as with "Marketing"."""
    IF_ONLY_YES_OR_NO = auto()
    """The column is ordinary unless it holds nothing but yes and no, as with "Post"."""


@dataclass(frozen=True)
class Header:
    """The meaning of a header. `kind` is None unless it names a flag."""

    words: str
    kind: FlagKind | None = None
    polarity: Polarity = Polarity.NEGATIVE
    certainty: Certainty = Certainty.SURE
    is_detail: bool = False
    """Whether the column tells more about a flag or a consent, as "Opt-out reason" does."""

    @property
    def channels(self) -> Fact:
        """The channels that an opt-out in this column covers, unless its value names others."""
        return channels_in(self.words) or Fact.ANY_CONTACT

    @property
    def is_status(self) -> bool:
        """Whether the header promises codes, among which even terse ones may be flags."""
        return bool(_STATUS.search(self.words))

    @property
    def is_list(self) -> bool:
        """Whether the header promises cells that hold several things."""
        return bool(_LIST.search(self.words))

    @property
    def is_dated(self) -> bool:
        """Whether the header promises dates."""
        return bool(_DATED.search(self.words))

    @property
    def is_register(self) -> bool:
        """Whether the header names a public register of opt-outs."""
        return bool(re.search(_REGISTER, self.words))

    @property
    def is_about_another(self) -> bool:
        """Whether the column describes a relative, and not the person of the row."""
        return bool(_ANOTHER_PERSON.search(self.words))


_REGISTER = r"\b(?:c?tps|mps|fps|bloctel)\b|robinson|preference service"
_DATE_WORD = r"(?:date|dt|year|time|timestamp|datum|fecha|data)"
_DEATH = r"(?:death|deces|fallecimiento|defuncion|decesso|morte|obito|overlijden)"
_FILLER = r"(?:is|has|flag|ind|indicator|status|y n|yn|c|ok)"
_CONSENT = (
    r"consent|opt(?:ed)? ?in(?!\w)|einwilligung|zustimmung|toestemming|consenso|samtycke|samtykke"
    rf"|^(?:is |{CHANNEL} |newsletter )?subscribed(?: {_FILLER}| to .*)?$"
)

# The first pattern that a header holds gives its meaning.
_MEANINGS = (
    (
        FlagKind.GONE_AWAY,
        Polarity.UNCLEAR,
        Certainty.SURE,
        r"deceased (?:or )?gone ?away|gone ?away (?:or )?deceased",
    ),
    (
        FlagKind.DECEASED,
        Polarity.POSITIVE,
        Certainty.SURE,
        rf"\bnot (?:deceased|dead)|^(?:is ?|still )?alive( {_FILLER})?$",
    ),
    (
        FlagKind.DECEASED,
        Polarity.NEGATIVE,
        Certainty.SURE,
        rf"deceased|\b{phrases.DECEASED}\b|{_DATE_WORD} ?(?:of|de|di|van)? ?{_DEATH}"
        rf"|{_DEATH} ?{_DATE_WORD}|(?:sterbe|todes|overlijdens)(?:datum|tag)",
    ),
    (
        FlagKind.DECEASED,
        Polarity.NEGATIVE,
        Certainty.IF_ANSWERS,
        rf"^(?:{_FILLER} )?(?:dead|{_DEATH}|dod|d o d|rip|(?:vital|life) status)(?: {_FILLER})?$",
    ),
    (
        FlagKind.DECEASED,
        Polarity.POSITIVE,
        Certainty.IF_ANSWERS,
        rf"^(?:is )?living(?: {_FILLER})?$",
    ),
    (
        FlagKind.GONE_AWAY,
        Polarity.POSITIVE,
        Certainty.SURE,
        r"\bnot gone ?away|\bstill at (?:this )?address",
    ),
    (FlagKind.GONE_AWAY, Polarity.NEGATIVE, Certainty.SURE, rf"goneaway|\b{phrases.GONE_AWAY}\b"),
    (
        FlagKind.GONE_AWAY,
        Polarity.NEGATIVE,
        Certainty.IF_ANSWERS,
        rf"^(?:{_FILLER} )?(?:moved|undeliverable|ga|rts|pnd|nixie)(?: {_FILLER})?$",
    ),
    (
        FlagKind.OPT_OUT,
        Polarity.UNCLEAR,
        Certainty.SURE,
        r"opt(?:ed)? ?in (?:or )?(?:opt(?:ed)? ?)?out|\bsubscribed? unsub",
    ),
    (
        FlagKind.OPT_OUT,
        Polarity.POSITIVE,
        Certainty.SURE,
        r"\bnot (?:opt(?:ed)? ?out|unsubscribed|suppress)",
    ),
    (
        FlagKind.OPT_OUT,
        Polarity.NEGATIVE,
        Certainty.SURE,
        rf"{phrases.DO_NOT_REACH}|{phrases.OPTED_OUT}|{phrases.BARRED}"
        rf"|{phrases.ABBREVIATED_OPT_OUT}|\b(?:exclu(?:ded?|sions?)|object(?:s|ed|ion)"
        rf"|block(?:ed)?|omit|refuses?) (?:from |to )?{REACH}"
        rf"|{REACH}\w* (?:exclu(?:ded?|sions?)|objection|stop|block(?:ed)?|refused"
        r"|not (?:ok|allowed|permitted))\b",
    ),
    (
        FlagKind.OPT_OUT,
        Polarity.NEGATIVE,
        Certainty.UNLESS_NUMBERS,
        rf"{phrases.NO_REACH}|{_REGISTER}",
    ),
    (
        FlagKind.OPT_OUT,
        Polarity.NEGATIVE,
        Certainty.IF_ANSWERS,
        r"^(?:exclu(?:ded?|sions?)|object(?:s|ed|ion)|stop|baja)(?: flag)?$",
    ),
    (
        FlagKind.OPT_OUT,
        Polarity.POSITIVE,
        Certainty.SURE,
        rf"{_CONSENT}|(?:mail|contact)able"
        rf"|\b(?:ok|okay|can|may|allows?|accepts?|wants?|receives?|permission|happy|agrees?) ?"
        rf"(?:(?:we|to|by|be) ?)*{REACH}"
        rf"|{REACH}\w* (?:ok|allowed|permitted|permission)\b",
    ),
    (
        FlagKind.OPT_OUT,
        Polarity.POSITIVE,
        Certainty.IF_ANSWERS,
        rf"\bsend ?{REACH}|\b(?:contact )?(?:by|via) {CHANNEL}$|{REACH} pref\w*$"
        r"|(?:call|market)able|marketing|newsletter|mailing list|\bgdpr\b|\brgpd\b|\bdsgvo\b"
        rf"|^permissions?$|^subscriber$|{CHANNEL} subscri|\bsubscribed?\b"
        rf"|\b(?:accepte|acepta|accetta) .*{CHANNEL}|werbung|nieuwsbrief|publicidad|nyhetsbrev"
        r"|nyhedsbrev",
    ),
    (
        FlagKind.OPT_OUT,
        Polarity.POSITIVE,
        Certainty.IF_ONLY_YES_OR_NO,
        rf"^{CHANNEL}(?:ing)?(?: {_FILLER}| list)?$",
    ),
)

# With one of these words, a header tells more about a flag, or counts it.
_DETAIL = re.compile(
    r"\b(?:reasons?|source|method|notes?|comments?|details?|description|desc|basis|wording"
    r"|statement|version|form|ip|url|link|token|id|name|title|subject|campaign|count|number|total"
    r"|rate|score|cost|budget|spend|amount|updated?|modified|changed|expiry|expires|manager|cause"
    r"|place|age|grund|motif|reden|motivo)\b|\bby$"
)
# With one of these, even a yes or a no is about something other than the flag.
_ANOTHER_QUESTION = re.compile(
    r"\b(?:check(?:ed)?|screen(?:ed|ing)|verified|review(?:ed)?|sent|opened|clicked|certificate"
    r"|benefits?|qualified|fire|viral|post ?code)\b|^no (?:of\b|\w+ address)"
)
# A consent to one of these is personal, but withholding it is no opt-out from contact.
_OTHER_CONSENT = re.compile(
    r"\b(?:photo\w*|image|media|video|film\w*|cookies?|parent(?:al)?|guardian|medical|treatment"
    r"|surgery|research|study|informed|gift aid|terms|credit|background|recording|processing"
    r"|type)\b"
)
_ANOTHER_PERSON = re.compile(
    r"\b(?:spouses?|partners?|husband|wife|father|mother|parents?|child|relative|next of kin"
    r"|tribute|honou?ree|pet)\b"
)
_ABOUT_A_FLAG = re.compile(rf"\b{_DEATH}\b")
_STATUS = re.compile(
    r"status|statut|\b(?:estado|stato|flags?|codes?|tags?|pref\w*|restrictions?|privacy"
    r"|solicit\w*|reason)\b"
)
_LIST = re.compile(r"\b(?:notes?|comments?|remarks?|tags|codes|flags|labels|groups|categories)\b")
_DATED = re.compile(rf"\b{_DATE_WORD}\b|date$|^dateof|datum|\bdod\b|\b(?:on|at|since|am|le|op)$")


@personal_cache(4096)
def read_header(header: str) -> Header:
    """Return the meaning of a column's header."""
    words = plain_words(header)
    for kind, polarity, certainty, pattern in _MEANINGS:
        if re.search(pattern, words):
            return _qualified(Header(words, kind, polarity, certainty))
    return Header(words, is_detail=bool(_ABOUT_A_FLAG.search(words)))


def _qualified(header: Header) -> Header:
    """Return the meaning of a header that mentions a flag, given the rest of its words.

    "Consent date" and "Spouse deceased" mention one, but are not flags.
    """
    words = header.words
    detail = Header(words, is_detail=header.certainty is Certainty.SURE)
    if _ANOTHER_QUESTION.search(words) or header.is_about_another:
        return detail

    is_opt_out = header.kind is FlagKind.OPT_OUT
    if _DETAIL.search(words) and not words.startswith("do not contact by"):
        if (
            is_opt_out
            and header.polarity is Polarity.NEGATIVE
            and header.certainty is Certainty.SURE
        ):
            # The word may name what was refused, as in "Opted out of campaign emails".
            return replace(header, certainty=Certainty.IF_ONLY_YES_OR_NO, is_detail=True)
        return detail

    if header.kind is FlagKind.GONE_AWAY and channels_in(words) & (Fact.EMAIL | Fact.PHONE):
        # An email that bounces says nothing of where someone lives.
        return detail
    if (
        is_opt_out
        and header.polarity is Polarity.POSITIVE
        and (header.is_dated or _OTHER_CONSENT.search(words))
    ):
        return detail
    return header
