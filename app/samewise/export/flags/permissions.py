"""Columns of yes and no that are permissions, though their headers have no set phrase for one.

A header that speaks of contact, a channel, marketing, sharing or receiving something is a
permission, unless it is plainly a fact. A negative word turns it into an opt-out.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from samewise.export.flags import phrases
from samewise.export.flags.header_rules import Certainty, Polarity
from samewise.export.flags.headers import Header, read_header
from samewise.export.flags.values import Answer, answer_of
from samewise.export.spec import FlagKind

_CHANNELS = (
    r"(?:e ?)?mail(?:s|ings?|shots?|outs?)?|post(?:al)?|letters?|(?:tele)?phone|tel|calls?|sms"
    r"|texts?|fax|whats ?app|mobile"
)
_CONTACT = r"contact(?:ed)?|communications?|comms|correspondence|messages?|in touch|marketing"
_SHARING = (
    r"(?:third|3rd) part(?:y|ies)|(?:data|info\w*) shar(?:e|ing)"
    r"|share (?:my |your |their )?(?:data|details|info\w*|with)|sharing|^share$"
)
_THINGS_SENT = (
    r"fundraising|appeals|brochures?|leaflets?|flyers?|bulletins?|e?news(?:letters?)?|offers"
    r"|promotions|updates|catalog(?:ue)?s?|magazines?|invitations|surveys|reminders"
    r"|notifications|solicit\w*"
)
_TOPIC = re.compile(rf"\b(?:{_CHANNELS}|{_CONTACT}|{_SHARING}|{_THINGS_SENT})\b")
# These have other senses, as in "Post graduate", "On call" and "Contact is staff".
_DOUBTFUL_TOPIC = re.compile(r"\b(?:post(?:al)?|letter|call|text|mobile|tel)\b|^contact\b")

_PERMITS = (
    r"pref(?:s|erences?)?|allow(?:s|ed)?|agree[sd]?|accepts?|ok(?:ay)?|happy|willing|can|may"
    r"|want(?:s|ed)?|wish(?:es)?|would like|permit(?:s|ted)?|permissions?|consents?|authori[sz]ed"
    r"|send|include|keep|sign(?:ed)? ?up|opt(?:ed)? ?in|contact (?:me )?(?:about|for|re|by|via)"
)
_RECEIVES = r"receives?|hear (?:about|from)|(?:keep|kept) (?:me )?informed"
_SAYS_PERMITS = re.compile(rf"\b(?:{_PERMITS}|{_RECEIVES})\b")
_SAYS_RECEIVES = re.compile(rf"\b(?:{_RECEIVES})\b|\b(?:allow|can|may|to) shar(?:e|ing)\b")

# These say that a choice was recorded, but not which way round.
_UNCLEAR = re.compile(
    r"\bopt\b(?! ?in)|\b(?:flagged|marker|tick ?box|check ?box|override)\b"
    rf"|^(?:{_CONTACT}|{_SHARING}) (?:flag|indicator)$"
)
_PRIVACY = re.compile(r"(?:data protection(?: act)?|dpa|privacy)(?: flag| indicator| marker)?")

_FACT = re.compile(
    # What someone has, or what is known about it
    r"^(?:has|have|had|owns?|uses?)\b(?! (?:agreed|permi|consent))|\bon (?:file|record)\b"
    r"|\b(?:(?:in|un)?(?:valid|verified|confirmed|deliverable|active|available|known)|validated"
    r"|present|provided|supplied|exists?|missing|found|bad|wrong|correct|duplicate|shared|same"
    r"|match(?:ed|es)?|disconnected|listed|unlisted|directory|deleted|archived|private|public"
    # What has happened
    r"|sent|open(?:s|ed)?|click(?:s|ed)?|bounc\w+|(?:un)?delivered|returned|received|read|made"
    r"|answered|replied|respon\w+|attempt\w*|fail\w*|successful|complete[d]?|attended|booked"
    r"|bought|purchased?|order(?:s|ed)?|bookings?|sales?|paid|used|viewed|logged|raised|left"
    r"|check(?:ed)?|screen(?:ed|ing)|review(?:ed)?|changed|updated|modified|created|due|needed"
    r"|(?<!brochure )(?<!mailing )required"
    r"|pending|last|previous(?:ly)?|already|since|eligib\w+|qualified|engaged"
    # Which contact, or which of several addresses
    r"|primary|main|default|preferred|prefers?|key|lead|emergency|billing|technical|admin|finance"
    r"|accounts|named|nominated|new|first|only|type|role|gender|sex|manager|staff|volunteer"
    # A warning, or a person's needs
    r"|warnings?|risk|complaints?|spam|large print|interpreter|authority|prospect"
    # Sharing something other than details
    r"|(?:house|flat|room|car|job|cost|profit) sharing"
    # A detail or a count
    r"|codes?|number|num|count|total|id|date|year|score|source|reason|budget|spend|amount"
    # What people receive, or have from a third party, other than messages
    r"|benefits?|credit|pension|allowance|income|support|care|treatment|medication|payments?"
    r"|payer|discount|grant|rent|insurance|claim|liability|lens(?:es)?)\b"
    r"|^contacted\b|^no of\b|\bno$|^no \w+ address|^(?:is )?(?:mobile|contact)$|^is (?!ok|happy)"
    r"|^(?:on call|in post)$"
)

# After these words, a word such as "new" or "rent" only says which messages are meant.
_ASKS_LEAVE = re.compile(
    r"^(?:\w+ ){0,4}?(?:receives?|allow|(?:ok|happy|agreed?|wish(?:es)?|permission|consent) to)\b"
)
_ABOUT_THE_ANSWER = re.compile(r"\b(?:date|source|reason|changed|updated|checked|verified|sent)$")

# Any other word in a header may name the only messages that the permission is for.
_GENERAL_WORDS = re.compile(
    rf"\b(?:{_PERMITS}|{_RECEIVES}|{_CHANNELS}|{_CONTACT}|{_SHARING}|{phrases.NEGATION}"
    r"|a|all|and|any|be|by|do|does|for|from|has|is|me|my|of|on|or|our|to|us|via|we|with|y|n|yn|c"
    r"|flag|indicator|status|method|channel|list|direct|general|customer|client|data|details"
    r"|you|your|share)\b"
)


def read_permission(column: str) -> Header | None:
    """Return what a header means above yes and no, or None if it is about no permission."""
    header = read_header(column)
    words = re.sub(r" yes no$", "", header.words)
    if header.kind is not None or _states_a_fact(words):
        return None
    if _PRIVACY.fullmatch(words):
        return Header(words, FlagKind.OPT_OUT, Polarity.UNCLEAR, Certainty.IF_ONLY_YES_OR_NO)

    is_explicit = bool(_SAYS_PERMITS.search(words))
    is_narrow = bool(_GENERAL_WORDS.sub("", words).strip())
    topic_words = words
    if is_narrow and not is_explicit:
        topic_words = _DOUBTFUL_TOPIC.sub("", words)
    if not _TOPIC.search(topic_words) and not _SAYS_RECEIVES.search(words):
        return None

    certainty = Certainty.IF_ANSWERS if is_explicit else Certainty.IF_ONLY_YES_OR_NO
    return Header(words, FlagKind.OPT_OUT, _polarity(words), certainty, is_narrow=is_narrow)


def header_above(column: str, values: Iterable[str]) -> Header:
    """Return the meaning of a flag column's header, given the values that raise its flags."""
    answers = {answer_of(value) for value in values} - {None, Answer.NOTHING}
    permission = read_permission(column)
    if permission is None or not answers:
        return read_header(column)
    if {Answer.YES, Answer.NO} <= answers:
        # It is not known which answer is the opt-out, so neither may stand for another column's.
        return replace(permission, is_narrow=True)
    return permission


def _states_a_fact(words: str) -> bool:
    if _ASKS_LEAVE.search(words) and _TOPIC.search(words):
        return bool(_ABOUT_THE_ANSWER.search(words))
    return bool(_FACT.search(words))


def _polarity(words: str) -> Polarity:
    negations = re.findall(rf"\b(?:{phrases.NEGATION})\b", words)
    if len(negations) > 1 or _UNCLEAR.search(words):
        return Polarity.UNCLEAR
    if negations:
        return Polarity.NEGATIVE
    return Polarity.POSITIVE
