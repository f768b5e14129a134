"""What a column's header says about the flags that the column may hold."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cached_property

from samewise.core.caches import personal_cache
from samewise.export.flags import phrases
from samewise.export.flags.bits import FlagBits
from samewise.export.flags.header_rules import DATE_WORD, HEADER_RULES, Certainty, Polarity
from samewise.export.flags.parties import names_another_party
from samewise.export.flags.subjects import channels_in, known_subject, subject_of
from samewise.export.flags.words import header_words
from samewise.export.spec import FlagKind

_HEADERS_CACHED = 4096

# With one of these words, a header tells more about a flag, or counts it.
_DETAIL = re.compile(
    r"\b(?:reasons?|source|method|notes?|comments?|details?|description|desc|basis|wording"
    r"|statement|version|form|ip|url|link|token|id|name|title|subject|campaign|count|number|total"
    r"|rate|score|cost|budget|spend|amount|updated?|modified|changed|expiry|expires|manager|cause"
    r"|place|age|grund|motif|reden|motivo)\b|\bby$"
)
# In "Consent statement" the statement is the consent's wording, but here it is a bank's.
_STATEMENT_CHOICE = re.compile(r"statement (?:opt|consent)")
# With one of these, even a yes or a no is about something other than the flag.
_ANOTHER_QUESTION = re.compile(
    r"\b(?:check(?:ed)?|screen(?:ed|ing)|verified|review(?:ed)?|sent|opened|clicked|certificate"
    r"|benefits?|qualified|fire|viral|post ?code|eligib\w+|bounce[ds]?)\b"
    r"|^no (?:of\b|\w+ address)"
)
# A consent to one of these is personal, but withholding it is no opt-out from contact.
_OTHER_CONSENT = re.compile(
    r"\b(?:photo\w*|image|media|video|film\w*|cookies?|parental|(?:parent|guardian) consent|medical"
    r"|treatment|surgery|research|study|informed|gift aid|terms|credit|background|recording"
    r"|processing|type)\b"
)
_MENTIONS_DEATH = re.compile(rf"\b(?:{phrases.DEATH}|{phrases.AFTER_DEATH})\b")
_RECORDS_AN_EVENT = re.compile(
    rf"{phrases.AFTER_DEATH}|{phrases.LEGAL_DEMAND}|\b(?:notified|notification|reported)\b"
    r"|death registered"
)
# Later in a header, "no" and "not" mostly turn nothing round: "Consent yes/no", "Opt in or not".
_NEGATION = re.compile(
    r"^(?:(?:\w+ )?(?:do|does|is) )?not?\b|\bnot (?:wanted|given|granted|agreed|accepted)\b"
    rf"|(?<!not )\b(?!not?\b)(?:{phrases.NEGATION})\b"
)
_REGISTER = re.compile(phrases.REGISTER)
_STATUS = re.compile(
    r"status|statut|\b(?:estado|stato|flags?|codes?|tags?|pref\w*|restrictions?|privacy"
    r"|solicit\w*|reason)\b"
)
_FREE_TEXT = re.compile(r"\b(?:notes?|comments?|remarks?|description|memo|bemerkung\w*)\b")
_LIST = re.compile(rf"{_FREE_TEXT.pattern}|\b(?:tags|codes|flags|labels|groups|categories)\b")
_DATED = re.compile(rf"\b{DATE_WORD}\b|date$|^dateof|datum|\bdod\b|\b(?:on|at|since|am|le|op)$")


@dataclass(frozen=True)
class Header:
    """The meaning of a header. `kind` is None unless it names a flag."""

    words: str
    kind: FlagKind | None = None
    polarity: Polarity = Polarity.NEGATIVE
    certainty: Certainty = Certainty.SURE
    is_detail: bool = False
    """Whether the column tells more about a flag or a consent, as "Opt-out reason" does."""
    is_narrow: bool = False
    """Whether the column is a permission for some messages only, as "Receive brochure" is."""

    @cached_property
    def scope(self) -> FlagBits:
        """What an opt-out in this column is from, unless its value names something else."""
        if self.is_narrow:
            return known_subject(self.words) or FlagBits.SOME_MESSAGES
        if self.kind is FlagKind.OPT_OUT:
            subject = subject_of(self.words)
            if subject:
                return subject
        if names_another_party(self.words):
            # "Spouse do not call" must not set the row's own "Do not call".
            return FlagBits.SOME_MESSAGES
        return channels_in(self.words) or FlagBits.ANY_CONTACT

    @property
    def is_status(self) -> bool:
        """Whether the header promises codes, among which even terse ones may be flags."""
        return bool(_STATUS.search(self.words))

    @property
    def is_list(self) -> bool:
        """Whether the header promises cells that hold several things."""
        return bool(_LIST.search(self.words))

    @property
    def is_free_text(self) -> bool:
        """Whether the header promises notes that someone wrote in their own words."""
        return self.kind is None and bool(_FREE_TEXT.search(self.words))

    @property
    def is_dated(self) -> bool:
        """Whether the header promises dates."""
        return bool(_DATED.search(self.words))

    @property
    def is_register(self) -> bool:
        """Whether the header names a public register of opt-outs."""
        return bool(_REGISTER.search(self.words))

    @property
    def records_an_event(self) -> bool:
        """Whether the column records something that implies a flag, but that no flag implies.

        A burial shows a death, and "Cease and desist" an opt-out. The reverse is not true.
        """
        return bool(_RECORDS_AN_EVENT.search(self.words))


@personal_cache(_HEADERS_CACHED)
def read_header(header: str) -> Header:
    """Return the meaning of a column's header."""
    words = header_words(header)
    for kind, rules in HEADER_RULES:
        for rule in rules:
            if re.search(rule.pattern, words):
                return _in_context(Header(words, kind, rule.polarity, rule.certainty))
    return Header(words, is_detail=bool(_MENTIONS_DEATH.search(words)))


def _in_context(header: Header) -> Header:
    """Return the meaning of a header that mentions a flag, given the rest of its words.

    "Consent date" and "TPS checked" each mention a flag, but are not one.
    """
    words = header.words
    is_sure = header.certainty is Certainty.SURE
    is_opt_out = header.kind is FlagKind.OPT_OUT
    not_a_flag = Header(words, is_detail=is_sure)

    if _ANOTHER_QUESTION.search(words):
        return not_a_flag

    if _names_a_detail(words):
        if is_opt_out and is_sure and header.polarity is Polarity.NEGATIVE:
            # The word may name what was refused, as in "Opted out of campaign emails".
            return replace(header, certainty=Certainty.IF_ONLY_YES_OR_NO, is_detail=True)
        return not_a_flag

    if header.kind is FlagKind.GONE_AWAY and channels_in(words) & (FlagBits.EMAIL | FlagBits.PHONE):
        # An email that bounces says nothing of where someone lives.
        return not_a_flag

    is_consent = is_opt_out and header.polarity is Polarity.POSITIVE
    if is_consent and (header.is_dated or _OTHER_CONSENT.search(words)):
        return not_a_flag
    if is_consent and _is_negated(words):
        return replace(header, polarity=Polarity.NEGATIVE)
    return header


def _is_negated(words: str) -> bool:
    """Return whether a consent's header is turned round, as "Does not want marketing" is."""
    # "Not opted out" is a consent, since it has two negatives.
    is_double = re.search(rf"{phrases.OPTED_OUT}|{phrases.BARRED}", words)
    return bool(_NEGATION.search(words)) and not is_double


def _names_a_detail(words: str) -> bool:
    if words.startswith("do not contact by") or _STATEMENT_CHOICE.search(words):
        return False
    return bool(_DETAIL.search(words))
