"""What a flag can say about someone, as bits, and the words that name each channel."""

from __future__ import annotations

import re
import unicodedata
from enum import IntFlag

from samewise.export.spec import FlagKind


class Fact(IntFlag):
    """A death, a move, or an opt-out from one channel. A general opt-out has every channel."""

    NONE = 0
    DECEASED = 1
    GONE_AWAY = 2
    EMAIL = 4
    POST = 8
    PHONE = 16
    TEXT = 32
    FAX = 64
    SHARING = 128
    """An opt-out from having one's details passed to others, which says nothing of contact."""

    ABOUT_ONE_PERSON = DECEASED | GONE_AWAY
    ANY_CONTACT = EMAIL | POST | PHONE | TEXT | FAX
    ANY_OPT_OUT = ANY_CONTACT | SHARING


FACTS_OF_KIND = {
    FlagKind.OPT_OUT: Fact.ANY_OPT_OUT,
    FlagKind.DECEASED: Fact.DECEASED,
    FlagKind.GONE_AWAY: Fact.GONE_AWAY,
}

# In this order, because the words of one channel hide in those of an earlier one: "mail" in
# "email", "letter" in "newsletter", "post" in "e-post".
_CHANNEL_WORDS = {
    Fact.EMAIL: (
        r"email|\be (?:mail|post|news)|\bepost|\benews|newsletter|mailchimp|courriel|\bdne\b"
        r"|correo electronico|posta elettronica|nieuwsbrief|nyhetsbrev|nyhedsbrev|boletin"
    ),
    Fact.TEXT: r"sms|\btext|text$|whats ?app",
    Fact.POST: r"mail|post|letter|courrier|correo|\bbrief|catalog|\bmps\b|\bdn?m\b",
    Fact.PHONE: (
        r"phone|call|tele ?(?:market|sales|fo)|\btel\b|mobile|\bc?tps\b|bloctel"
        r"|anruf|appel|\bbel(?:len)?\b|llama|chiama"
    ),
    Fact.FAX: r"fax|\bfps\b",
    Fact.SHARING: r"trade|shar(?:e|ing)|sell|swap|\brent\b|third part|3rd part|track|profiling",
}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[\W_]")
_LONGEST_TEXT = 200


def plain_words(text: str) -> str:
    """Return the words of a header or value in lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text[:_LONGEST_TEXT])
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(_WORD_BREAK.sub(" ", unaccented).casefold().split())


def channels_in(words: str) -> Fact:
    """Return the channels that some plain words name."""
    channels = Fact.NONE
    for channel, pattern in _CHANNEL_WORDS.items():
        words, count = re.subn(pattern, " ", words)
        if count:
            channels |= channel
    return channels
