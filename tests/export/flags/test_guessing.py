"""Which columns are taken for flags, and which of their values raise them."""

import pytest

from samewise.core.records import Records, Source
from samewise.export.flags.columns import FlagColumn
from samewise.export.flags.facts import Fact
from samewise.export.flags.guessing import guess_flags
from samewise.export.flags.headers import read_header
from samewise.export.spec import Flag, FlagKind


def one_column(header, values):
    return Source.of_rows("s", [header], [[value] for value in values])


def guessed(header, values):
    return guess_flags(Records((one_column(header, values),)))


def facts_of(header, values):
    settings = guessed(header, values)
    assert not settings.unread
    return [
        Fact(facts)
        for facts in FlagColumn(one_column(header, values), settings.flags).facts.tolist()
    ]


@pytest.mark.parametrize(
    ("header", "clear", "raised", "fact"),
    [
        ("Do not mail", "N", "Y", Fact.POST),
        ("Do not mail", "", "DNM", Fact.POST),
        ("Do not mail", "Mail", "Do not mail", Fact.POST),
        ("OKTOCALL", "Y", "N", Fact.PHONE),
        ("Opted out of email: Product Update", "false", "true", Fact.EMAIL),
        ("Email Permission Status", "Implied", "Unsubscribed", Fact.EMAIL),
        ("DoNotCall", "false", "true", Fact.PHONE),
        ("DoNotPhone", "Allow", "Do Not Allow", Fact.PHONE),
        ("donotbulkemail", "0", "1", Fact.EMAIL),
        ("donotpostalmail", "FALSE", "TRUE", Fact.POST),
        ("Do not allow Faxes", "Allow", "Do Not Allow", Fact.FAX),
        ("Send Marketing Materials", "Send", "Do Not Send", Fact.ANY_CONTACT),
        ("HasOptedOutOfEmail", "0", "1", Fact.EMAIL),
        ("npsp__Do_Not_Contact__c", "false", "true", Fact.ANY_CONTACT),
        ("Unsubscribed from all email", "", "true", Fact.EMAIL),
        ("Opted out of email: Marketing Information", "", "Yes", Fact.EMAIL),
        ("No Bulk Emails (User Opt Out)", "0", "1", Fact.EMAIL),
        ("do_not_sms", "0", "1", Fact.TEXT),
        ("Do Not Trade", "0", "1", Fact.SHARING),
        ("Requests no email?", "No", "Yes", Fact.EMAIL),
        ("NoMail", "0", "-1", Fact.POST),
        ("No contact", "OK", "X", Fact.ANY_CONTACT),
        ("TPS", "", "Registered", Fact.PHONE),
        ("Exclude from mailings", "N", "Y", Fact.POST),
        ("Opt out", "", "Email", Fact.EMAIL),
        ("Opt out", "No", "Yes - by phone", Fact.ANY_CONTACT),
        ("Opt out status", "opted-in", "opted-out", Fact.ANY_CONTACT),
        ("Opt in/out", "I", "O", Fact.ANY_CONTACT),
        ("Unsubscribed on", "0000-00-00", "2024-05-05", Fact.ANY_CONTACT),
        ("UNSUB_TIME", "0000-00-00 00:00:00", "2024-05-05 10:11:12", Fact.ANY_CONTACT),
        ("unsubscribed_at", "0", "1700000000", Fact.ANY_CONTACT),
        ("Opt-out date", "30/12/1899", "45123", Fact.ANY_CONTACT),
        ("Keine Werbung", "Nein", "Ja", Fact.ANY_CONTACT),
        ("Ne pas contacter", "N", "O", Fact.ANY_CONTACT),
        ("Niet bellen", "ONWAAR", "WAAR", Fact.PHONE),
        ("No llamar", "No", "Sí", Fact.PHONE),
        ("Do not mail", "FALSCH", "WAHR", Fact.POST),
        ("Send mail", "Y", "N", Fact.POST),
        ("OK to call", "Oui", "Non", Fact.PHONE),
        ("Mailable", "-1", "0", Fact.POST),
        ("Receive mail", "Yes", "No", Fact.POST),
        ("Marketing consent", "given", "withdrawn", Fact.ANY_CONTACT),
        ("Marketing consent", "2024-01-02", "No", Fact.ANY_CONTACT),
        ("Accepts Email Marketing", "yes", "no", Fact.EMAIL),
        ("email_opt_in", "1", "0", Fact.EMAIL),
        ("Newsletter", "Ja", "Nee", Fact.EMAIL),
        ("Email status", "subscribed", "unsubscribed", Fact.EMAIL),
        ("Email marketing status", "Subscribed", "Unsubscribed", Fact.EMAIL),
        ("Solicit Codes", "Board", "Do Not Call; Do Not Mail", Fact.PHONE | Fact.POST),
        ("Notes", "Wife deceased", "Do not mail, call or text", Fact.POST | Fact.PHONE | Fact.TEXT),
        ("Deceased", "N", "Y", Fact.DECEASED),
        ("Deceased", "", "D", Fact.DECEASED),
        ("Deceased?", "Living", "Dead", Fact.DECEASED),
        ("is_deceased", "0", "1", Fact.DECEASED),
        ("Alive", "Y", "N", Fact.DECEASED),
        ("Verstorben", "Nein", "Ja", Fact.DECEASED),
        ("Décédé", "Non", "Oui", Fact.DECEASED),
        ("Date of death", "1900-01-01", "2024-06-01", Fact.DECEASED),
        ("DeathDate", "9999-12-31T00:00:00Z", "1 June 2024", Fact.DECEASED),
        ("DOD", "1/1/1900 12:00:00 AM", "6/1/2024", Fact.DECEASED),
        ("Year of death", "0", "2019", Fact.DECEASED),
        ("Sterbedatum", "01.01.1753", "03.02.2021", Fact.DECEASED),
        ("Deceased Date", "  /  /  ", "Jun 1, 2024", Fact.DECEASED),
        ("Lapse reason", "Too dear", "Deceased", Fact.DECEASED),
        ("Gone away", "", "GA", Fact.GONE_AWAY),
        ("Returned mail", "N", "Y", Fact.GONE_AWAY),
        ("Has no valid address", "No", "Yes", Fact.GONE_AWAY),
        ("NPAI", "Faux", "Vrai", Fact.GONE_AWAY),
        ("Address status", "Current", "Moved", Fact.GONE_AWAY),
    ],
)
def test_a_flag_is_read(header, clear, raised, fact):
    assert facts_of(header, [clear, clear, raised, ""]) == [Fact.NONE, Fact.NONE, fact, Fact.NONE]


@pytest.mark.parametrize("header", ["Status", "Suppression"])
def test_one_column_holds_all_three_kinds(header):
    values = ["Active", "Unsubscribed", "Deceased", "Gone away", "Deceased - do not mail"]
    expected = [
        Fact.NONE,
        Fact.ANY_CONTACT,
        Fact.DECEASED,
        Fact.GONE_AWAY,
        Fact.DECEASED | Fact.POST,
    ]
    assert facts_of(header, values) == expected


@pytest.mark.parametrize(
    ("header", "values"),
    [
        ("Email", "a@b.example|no email"),
        ("Mail code", "A|N|0|1"),
        ("Contact name", "Ann|No"),
        ("Contact no", "1|0"),
        ("No. of emails", "0|1"),
        ("No calls", "0|1|2|3|14|15"),
        ("Emails sent", "0|1"),
        ("Consent date", "2020-01-01|"),
        ("Consent source", "Web|Phone"),
        ("OPTIN_TIME", "2020-01-01 10:00:00|"),
        ("Photo consent", "Y|N"),
        ("Opt-out reason", "Too many emails|Moved|Do not want them"),
        ("UNSUB_CAMPAIGN_TITLE", "Spring|"),
        ("Unsubscribe link", "https://a.example/1|"),
        ("TPS checked", "Y|N"),
        ("TPS", "1.25|3.50|4.10|12.00"),
        ("Death benefit", "Y|N"),
        ("Death in service", "Y|N"),
        ("Cause of death", "Stroke|"),
        ("Spouse deceased", "Y|N"),
        ("Spouse status", "Living|Deceased"),
        ("Deadline", "2020-01-01|"),
        ("Lead status", "Open|Dead"),
        ("Order status", "Sent|Returned"),
        ("Moved in", "2020-01-01|"),
        ("Email undeliverable", "Y|N"),
        ("Email status", "Valid|Bad address"),
        ("Living area", "0|1"),
        ("Text", "hello|no"),
        ("No postcode", "Y|N"),
        ("Marketing qualified lead", "Y|N"),
        ("Subscribed shares", "100|200"),
        ("Party", "DNC|RNC"),
        ("Homeowner", "Y|N"),
        ("Subscription", "Gold|Silver"),
        ("Permission", "Admin|Read"),
        ("Marketing", "0|1200|350"),
        ("Marketing channel", "Email|Post|Radio"),
        ("Preferred contact method", "Email|Phone"),
        ("Exclude from VAT", "Y|N"),
        ("Notes", "Do not call before noon|Husband died 2019"),
    ],
)
def test_an_ordinary_column_is_left_alone(header, values):
    settings = guessed(header, values.split("|"))
    assert not settings.flags
    assert not settings.unread


@pytest.mark.parametrize(
    ("header", "values", "unknown"),
    [
        ("Do not mail", "A|B", "A|B"),
        ("Do not mail", "1|2", "2"),
        ("Opt out", "Y|N|Maybe", "Maybe"),
        ("Suppression", "Active|", "Active"),
        ("Opt in/out", "Y|N", "Y|N"),
        ("Marketing consent", "P|Q", "P|Q"),
        ("Newsletter", "Yes|No|Weekly", "Weekly"),
        ("Date of death", "2020-01-01|see file", "see file"),
        ("Deceased/Gone away", "Y|N", "Y|N"),
        ("Gone away", "7|", "7"),
    ],
)
def test_values_that_cannot_be_read_are_asked_about(header, values, unknown):
    (unread,) = guessed(header, values.split("|")).unread
    assert unread.values == tuple(unknown.split("|"))


@pytest.mark.parametrize(
    ("header", "value", "word"),
    [
        ("DoNotPhone", "Allow", "Do Not Allow"),
        ("Do not mail", "Nein", "Ja"),
        ("Do not mail", "", "Y"),
        ("Subscribed", "TRUE", "FALSE"),
        ("Consent", "opted in", "opted out"),
        ("Date of death", "", "any date"),
    ],
)
def test_a_column_in_which_nobody_is_flagged_still_has_a_word(header, value, word):
    assert [flag.values for flag in guessed(header, [value]).flags] == [(word,)]


@pytest.mark.parametrize(
    "header", ["Consent date", "Opt-out reason", "Cause of death", "Photo consent"]
)
def test_a_detail_of_a_flag_is_known_for_one(header):
    assert read_header(header).is_detail


def kinds_and_values(settings):
    return {flag.kind: flag.values for flag in settings.flags}


def test_a_statement_replaces_only_the_guesses_of_its_kind():
    guesses = guessed("Status", ["Unsubscribed", "Deceased", "Q"])
    assert kinds_and_values(guesses.corrected([Flag("s", "Status", ("Q",))])) == {
        FlagKind.OPT_OUT: ("Q",),
        FlagKind.DECEASED: ("Deceased",),
    }
    assert not guesses.corrected([Flag("s", "Status", ())]).flags


def test_a_statement_with_no_kind_takes_that_of_the_header():
    settings = guessed("Deceased", ["Y", "N"]).corrected([Flag("s", "Deceased", ("Y",))])
    assert kinds_and_values(settings) == {FlagKind.DECEASED: ("Y",)}


def test_an_answer_about_an_unread_column_adds_to_what_was_understood():
    guesses = guessed("Opt out", ["Y", "N", "Maybe"])
    settings = guesses.corrected([Flag("s", "Opt out", ("Maybe",))])
    assert kinds_and_values(settings) == {FlagKind.OPT_OUT: ("Maybe", "Y")}
    assert not settings.unread
    assert kinds_and_values(guesses.corrected([Flag("s", "Opt out", ("N",))])) == {
        FlagKind.OPT_OUT: ("N",)
    }
