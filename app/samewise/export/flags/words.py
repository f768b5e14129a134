"""Reducing a header or a value to the plain words that this package's patterns read."""

from __future__ import annotations

import re
import unicodedata

_LONGEST_TEXT = 200
# Words break at punctuation, at the capitals of "DoNotMail" and "SMSConsent", and after the
# number in "Contact2Deceased".
_WORD_BREAK = re.compile(
    r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=\d)(?=[A-Za-z]{3})|[\W_]"
)
# Salesforce puts a package's name before each of its fields, as in "npsp__Deceased__c".
_PACKAGE_PREFIX = re.compile(r"^[^\W_]+__(?=\w+__c$)")

# The short forms that systems with a limit on the length of a column's name use.
_SHORT_FORMS = {
    "address": "add addr adr adrs",
    "bad address": "badadd badaddr",
    "contact": "cntct cntc contct ctct",
    "date": "dt dte",
    "death": "dth",
    "deceased": "dcd dcsd decsd decs deceas",
    "email": "eml",
    "exclude": "excl",
    "flag": "fl flg",
    "forwarding": "fwd",
    "indicator": "ind",
    "invalid": "invld",
    "mail": "ml",
    "mail returned": "mailret mailrtn retmail rtnmail",
    "marketing": "mkt mktg mkting mrkt mrktg",
    "phone": "ph phn",
    "reminders": "remind rmdr rmndr",
    "returned": "ret retd retn rtn rtnd rtrn",
    "send mail": "sndmail sndmailtthisaddrss",
    "solicit": "slct sol solic",
    "spouse": "sp sps",
    "statement": "stmt stmts",
    "status": "stat sts",
    "suppress": "suppr supr supress",
    "text": "txt",
    "undeliverable": "undel undeliv undlv undlvr",
    "unknown": "unk unkn",
}
_FULL_WORDS = {short: word for word, shorts in _SHORT_FORMS.items() for short in shorts.split()}


def plain_words(text: str) -> str:
    """Return the words of a header or value in lower case, without accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text[:_LONGEST_TEXT])
    unaccented = "".join(letter for letter in letters if not unicodedata.combining(letter))
    spaced = _WORD_BREAK.sub(" ", unaccented)
    return " ".join(spaced.casefold().split())


def header_words(header: str) -> str:
    """Return the plain words of a header, with abbreviations such as "RTN" written in full."""
    words = plain_words(_PACKAGE_PREFIX.sub("", header)).split()
    return " ".join(_FULL_WORDS.get(word, word) for word in words)
