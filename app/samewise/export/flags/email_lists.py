"""Sources that are email lists, in which "unsubscribed" is about email and nothing else."""

from __future__ import annotations

import re

from samewise.core.records import Source
from samewise.core.tags import Tag
from samewise.export.flags.bits import FlagBits
from samewise.export.flags.subjects import channels_in
from samewise.export.flags.words import header_words, plain_words

_PLATFORM = re.compile(
    r"mail ?chimp|klaviyo|mailer ?lite|campaign ?monitor|constant ?contact|dot ?(?:digital|mailer)"
    r"|brevo|sendinblue|send ?grid|mailjet|convert ?kit|email ?octopus|substack|aweber"
)
_PLATFORM_HEADER = re.compile(
    r"(?:unsub|optin|confirm|clean) (?:time|ip|campaign \w+)|member rating|leid|euid"
)
_TAGS_OF_OTHER_CHANNELS = (Tag.ADDRESS, Tag.PREMISE_AND_STREET, Tag.PHONE)
_POSTAL_HEADER = re.compile(r"(?<!mail )(?<!ip )\baddress|\bstreet\b")
_OTHER_CHANNELS = FlagBits.ANY_CONTACT & ~FlagBits.EMAIL
_SUBSCRIPTION = re.compile(r"subscri|\bun ?sub|abgemeldet|abbestellt|abonn|desinscri|uitgeschreven")


def is_email_list(source: Source) -> bool:
    """Return whether a source is an email platform's export, or has no other way of contact."""
    tags = {tagged.tag for tagged in source.tags}
    if Tag.EMAIL not in tags:
        return False

    headers = [header_words(column) for column in source.table.column_names]
    if _PLATFORM.search(plain_words(source.name)) or any(map(_PLATFORM_HEADER.fullmatch, headers)):
        return True

    if not tags.isdisjoint(_TAGS_OF_OTHER_CHANNELS) or any(map(_POSTAL_HEADER.search, headers)):
        return False
    return not any(channels_in(header) & _OTHER_CHANNELS for header in headers)


def speaks_of_subscribing(words: str) -> bool:
    """Return whether some plain words say "subscribed", "unsubscribed" or the like."""
    return bool(_SUBSCRIPTION.search(words))
