"""Columns of yes and no whose headers speak of contact, in no set phrase."""

import pytest

from exporting import cells, exporter, keyed, sheets, source
from samewise.core.errors import SamewiseError
from samewise.core.records import Records
from samewise.export.flags.bits import FlagBits
from samewise.export.flags.columns import FlagColumn
from samewise.export.flags.guessing import guess_flags
from samewise.export.spec import ExportKind, Flag, Pick, Rule

PERMISSIONS = {
    FlagBits.EMAIL: "Contact Preference: Email|Contact Method - Email|pref_email|Emails",
    FlagBits.POST: "Contact Preference - Post|Postal Contact|Comms: Letter|Mailings",
    FlagBits.PHONE: "Contact Preference: Phone|Telephone Contact|Allow Mobile",
    FlagBits.TEXT: "ContactPreferenceSMS|Text Messages|WhatsApp",
    FlagBits.SHARING: "Allow Third Party|Data Sharing|Share my details|3rd Parties",
    FlagBits.ANY_CONTACT: "Agreed to Contact|Keep in touch|Communications|Not opted out",
    FlagBits.SOME_MESSAGES: (
        "Fundraising Contact|Receive Brochure|Receive Annual Report|Season Brochure|Special Offers"
        "|Contact about events|Third Party Email|Youth Theatre Emails|Hear about tours"
        "|Receive new show emails|Allow sales calls|Visiting company sharing|Brochure required"
        "|May we share your details with touring companies?"
    ),
}
NEGATIVES = (
    "Remove from mailing list|Does not want marketing|No brochure|Contact barred|Email hold"
    "|Not happy to receive email|No third party|Block third parties"
)
FACTS = (
    "Has email|Email verified|Email opened|Primary contact|Mobile?|Email bounced|Contacted"
    "|Emergency contact|Preferred phone|Receives Housing Benefit|Brochure sent|Post graduate"
    "|On call|Shared ownership|Job share|Phone booking|Contact is staff|Valid email|Letter received"
    "|Safety alerts|Large print letters|House sharing|Newsletter bounced"
)


def raised(header, values=("Yes", "No")):
    column = source("s", header, *values)
    settings = guess_flags(Records((column,)))
    assert not settings.unread
    return FlagColumn(column, settings.flags).bits.tolist() if settings.flags else None


def first_row(of, column, **choices):
    rows = sheets(of, ExportKind.ONE_A_CLUSTER, keep=Rule(Pick.FIRST), **choices)["Kept"]
    return cells(rows, column)[0]


@pytest.mark.parametrize(
    ("header", "scope"),
    [(header, scope) for scope, headers in PERMISSIONS.items() for header in headers.split("|")],
)
def test_no_is_the_opt_out_and_survives(header, scope):
    assert raised(header) == [0, scope]
    assert first_row(keyed(header, "Yes", "No"), header) == "No"


@pytest.mark.parametrize("header", NEGATIVES.split("|"))
def test_under_a_negative_header_yes_survives(header):
    assert first_row(keyed(header, "No", "Yes"), header) == "Yes"


@pytest.mark.parametrize("header", FACTS.split("|"))
def test_a_fact_is_no_permission(header):
    assert raised(header) is None


@pytest.mark.parametrize(
    "header", ["Opt in or not", "Consent yes/no flag", "Marketing consent (not email)"]
)
def test_a_later_no_or_not_leaves_a_consent_as_it_is(header):
    assert first_row(keyed(header, "Yes", "No"), header) == "No"


def test_a_count_is_no_permission():
    assert raised("Calls", ["0", "1"]) is None


@pytest.mark.parametrize("header", ["Data Protection", "Third party flag", "Email opt"])
def test_an_unclear_header_is_asked_about_only_if_members_disagree(header):
    rows = ["Ann Lee | ann@lee.example | Y"] * 2 + ["Tom Orr | tom@orr.example | N"]
    agreeing = exporter(source("s", f"n=NAME | e=EMAIL | {header}", *rows))
    assert first_row(agreeing, header) == "Y"

    disagreeing = keyed(header, "N", "Y")
    with pytest.raises(SamewiseError, match="not clear"):
        first_row(disagreeing, header)
    assert first_row(disagreeing, header, opt_outs=(Flag("s", header, ("Y",)),)) == "Y"
