"""What an opt-out is from: a channel, all contact, some messages, or something else entirely."""

from __future__ import annotations

import re

from samewise.export.flags import phrases
from samewise.export.flags.bits import FlagBits

# The order matters, because the words of one channel hide in those of an earlier one: "mail" in
# "email", "letter" in "newsletter", and "post" in "e-post".
_CHANNEL_WORDS = {
    FlagBits.EMAIL: (
        r"email|\be (?:mail|post|news)|\bepost|\benews|newsletter|mailchimp|courriel|\bdne\b"
        r"|correo electronico|posta elettronica|nieuwsbrief|nyhetsbrev|nyhedsbrev|boletin"
    ),
    FlagBits.TEXT: r"sms|\btext|text$|whats ?app",
    FlagBits.POST: r"mail|post|letter|courrier|correo|\bbrief|catalog|\bmps\b|\bdn?m\b",
    FlagBits.PHONE: (
        r"phone|call|tele ?(?:market|sales|fo)|\btel\b|mobile|\bc?tps\b|bloctel|\btcpa\b"
        r"|anruf|appel|\bbel(?:len)?\b|llama|chiama"
    ),
    FlagBits.FAX: r"fax|\bfps\b",
    FlagBits.SHARING: (
        r"trade|shar(?:e|ing)|sell|swap|\brent\b|third part|3rd part|track|profiling"
    ),
}

_MARKETING = (
    r"market|promo|advert|\boffers?\b|newsletter|\be?news\b|campaign|solicit|appeal|fundrais"
    r"|werb|prospection|demarchage|commercia|publici|reclame"
)
_IS_MARKETING = re.compile(_MARKETING)
# A channel counts here only as a word of its own, since "postgraduate" and "recall" hold one too.
_ABOUT_CONTACT = re.compile(
    rf"{_MARKETING}|{_CHANNEL_WORDS[FlagBits.EMAIL]}|{phrases.DO_NOT_CONTACT}|{phrases.NO_CONTACT}"
    rf"|{phrases.REGISTER}|{phrases.ABBREVIATED_OPT_OUT}|{phrases.LEGAL_DEMAND}"
    r"|mail|phone|sms|fax|whats ?app|tele(?:fo|sales)|anruf|courrier|correo|\bdnd\b"
    r"|(?:\b|to|of)(?:post(?:al|e)?|letters?|brief|call(?:s|ing|able)?|text(?:s|ing)?)\b"
    r"|\b(?:tel|mobile|cell|voice|dm|tcpa|appels?)\b|contact(?:ed|able)|(?:to ?|can ?)contact"
    r"|kontakt|communicat|comms|correspond|outreach|messag|un ?sub|abgemeldet|desabonn|desinscri"
    r"|\bin touch\b"
)
# These are no marketing even if the header names a channel, as "Email statement opt-in" does.
_ACCOUNT_SERVICES = re.compile(
    r"\b(?:e?statements?|e?bill(?:s|ing)?|invoices?|receipts?|payslips?|paperless|banking|deposits?"
    r"|overdrafts?|pensions?|prescriptions?|results|vot(?:e|ing)|ballots?|2fa|mfa|recording"
    r"|organs?|insurance|(?:auto ?)?enrol\w*|401 ?k|retirement|arbitration|auto ?(?:pay|renew)\w*"
    rf"|sepa|direct debits?|directory|type [12])\b|{phrases.LEGAL_PROTECTION}"
)
_SERVICE_MESSAGES = re.compile(rf"\b(?:no)?{phrases.SERVICE_MESSAGES}\b")
_NARROW_MARKETING = re.compile(rf"\b(?:no)?{phrases.NARROW_MARKETING}\b")

# What remains of a header without these two kinds of word is the subject that it names.
_OPT_OUT_WORDS = re.compile(
    r"opt(?:ed|s)? ?(?:out|in)|(?:consent|subscri|suppress|permission|exclu|object)\w*"
    r"|(?:black|block) ?list\w*|data (?:protection|sharing)|(?:third|3rd) part\w+"
    r"|einwilligung|zustimmung|toestemming|consenso|samtycke|samtykke|abbestellt|afgemeld"
    r"|uitgeschreven|disiscritt\w*|descadastrad\w*"
)
_NEUTRAL_WORDS = frozenset(
    """
    a all am and any at be by can de for from has have in is le may never no non not of ok on op or
    out since the to we with
    c cd code codes date datum field flag flags indicator n reason stage state status statut sw
    switch tag tags time timestamp type value y year yes yn
    baja declined denied double erteilt explicit full general given global globally granted hard
    master obtained overall permanent received recorded refused requested revoked single soft stop
    total universal withdrawn withdrew current
    account acct alumni client constituent consumer contact cust customer donor guest individual
    kunde lead member owner patient person prospect record supporter user
    casl ccpa datenschutz dpa dsgvo gdpr pecr privacy rgpd
    category comment comments group groups label labels lifecycle list lists note notes pref
    preference preferences prefs remarks restriction restrictions segment
    crm eloqua hs hubspot klaviyo pardot salesforce sfdc sfmc
    accept accepts agree agreed agrees allow allowed allows details happy my permit permitted
    profiling sell share sharing track tracking
    """.split()
)


def channels_in(words: str) -> FlagBits:
    """Return the channels that some plain words name."""
    channels = FlagBits.NONE
    for channel, pattern in _CHANNEL_WORDS.items():
        words, count = re.subn(pattern, " ", words)
        if count:
            channels |= channel
    return channels


def known_subject(words: str) -> FlagBits:
    """Return the bit for a subject such as "reminders" or "statements", or else NONE."""
    if _IS_MARKETING.search(words):
        return FlagBits.NONE
    if _SERVICE_MESSAGES.search(words):
        return FlagBits.SOME_MESSAGES
    if _ACCOUNT_SERVICES.search(words):
        return FlagBits.OTHER_SUBJECT
    return FlagBits.NONE


def subject_of(words: str) -> FlagBits:
    """Return the bit for what an opt-out's words name, or NONE if it is contact or nothing at all.

    No list could hold every subject. A word that is not known is therefore taken for one, unless
    the other words are plainly about contact. It may name a brand or a publication, so its opt-out
    counts as one from some messages: it sets no other column, but no household loses it.
    """
    subject = known_subject(words)
    if not subject and _is_from_third_parties(words):
        return FlagBits.SOME_MESSAGES
    if subject or is_about_contact(words):
        return subject
    if _NARROW_MARKETING.search(words):
        return FlagBits.SOME_MESSAGES

    for word in _OPT_OUT_WORDS.sub(" ", words).split():
        if word not in _NEUTRAL_WORDS and not word.isdigit():
            return FlagBits.SOME_MESSAGES
    return FlagBits.NONE


def _is_from_third_parties(words: str) -> bool:
    """Return whether the words name others' messages by a channel, as "Third party email" does."""
    names_a_channel = channels_in(words) & FlagBits.ANY_CONTACT
    return bool(names_a_channel and re.search(r"(?:third|3rd) part", words))


def is_about_contact(words: str) -> bool:
    """Return whether the words name a channel, marketing, or getting in touch."""
    return bool(_ABOUT_CONTACT.search(words))
