"""Opt-outs between an email list and a source that has several channels."""

import pytest

from exporting import cells, exporter, sheets, source
from samewise.export.spec import ExportKind, Pick, Rule

CONSENTS = ("Email Consent", "Post Consent", "Phone Consent")
PEOPLE = "n=NAME | e=EMAIL"
ANN = "Ann Voss | ann@voss.example"
BOB = "Bob Okell | bob@okell.example"


def merged(listed, *columns):
    box_office = source(
        "box",
        f"{PEOPLE} | a=ADDRESS | {' | '.join(CONSENTS)}",
        f"{ANN} | 4 Mill Lane | Yes | Yes | Yes",
        f"{BOB} | 7 Bryn Road | Yes | No | Yes",
    )
    tables = sheets(exporter(box_office, listed), ExportKind.GOLDEN, keep=Rule(Pick.FIRST))
    return cells(tables["Golden records"], *columns)


@pytest.mark.parametrize(
    ("name", "header", "left", "stayed"),
    [
        ("list", "Status", "unsubscribed", "subscribed"),
        ("list", "Subscribed", "No", "Yes"),
        ("list", "Unsubscribed on", "2025-01-02", ""),
        ("list", "Phone=PHONE | UNSUB_TIME | Status", "| 2025-01-02 | unsubscribed", "| | active"),
        ("Mailchimp export", "Phone=PHONE | Status", "| unsubscribed", "| subscribed"),
    ],
)
def test_leaving_an_email_list_is_about_email_alone(name, header, left, stayed):
    listed = source(name, f"{PEOPLE} | {header}", f"{ANN} | {left}", f"{BOB} | {stayed}")
    assert merged(listed, *CONSENTS) == [("No", "Yes", "Yes"), ("Yes", "No", "Yes")]
    assert merged(listed, header.split(" | ")[-1])[1] == stayed.strip("| ")


def test_a_general_opt_out_in_an_email_list_is_general_but_is_not_set_by_post():
    listed = source("list", f"{PEOPLE} | Do not contact", f"{ANN} | Y", f"{BOB} | N")
    assert merged(listed, *CONSENTS, "Do not contact") == [
        ("No", "No", "No", "Y"),
        ("Yes", "No", "Yes", "N"),
    ]


def test_unsubscribing_is_general_in_a_source_with_other_channels():
    listed = source("crm", f"{PEOPLE} | a=ADDRESS | Status", f"{ANN} | 4 Mill Lane | unsubscribed")
    assert merged(listed, *CONSENTS)[0] == ("No", "No", "No")
