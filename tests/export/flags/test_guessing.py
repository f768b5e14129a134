"""Which columns are taken for flags, and which of their values raise them."""

import pytest

from samewise.core.records import Records, Source
from samewise.export.flags.bits import FlagBits
from samewise.export.flags.columns import FlagColumn
from samewise.export.flags.guessing import guess_flags
from samewise.export.flags.headers import read_header
from samewise.export.spec import Flag, FlagKind


def one_column(header, values):
    return Source.of_rows("s", [header], [[value] for value in values])


def guessed(header, values):
    return guess_flags(Records((one_column(header, values),)))


def bits_of(header, values):
    settings = guessed(header, values)
    assert not settings.unread
    return [
        FlagBits(bits)
        for bits in FlagColumn(one_column(header, values), settings.flags).bits.tolist()
    ]


@pytest.mark.parametrize(
    ("header", "clear", "raised", "fact"),
    [
        ("Do not mail", "N", "Y", FlagBits.POST),
        ("Do not mail", "", "DNM", FlagBits.POST),
        ("Do not mail", "Mail", "Do not mail", FlagBits.POST),
        ("OKTOCALL", "Y", "N", FlagBits.PHONE),
        ("Opted out of email: Product Update", "false", "true", FlagBits.EMAIL),
        ("Email Permission Status", "Implied", "Unsubscribed", FlagBits.EMAIL),
        ("DoNotCall", "false", "true", FlagBits.PHONE),
        ("DoNotPhone", "Allow", "Do Not Allow", FlagBits.PHONE),
        ("donotbulkemail", "0", "1", FlagBits.EMAIL),
        ("donotpostalmail", "FALSE", "TRUE", FlagBits.POST),
        ("Do not allow Faxes", "Allow", "Do Not Allow", FlagBits.FAX),
        ("Send Marketing Materials", "Send", "Do Not Send", FlagBits.ANY_CONTACT),
        ("HasOptedOutOfEmail", "0", "1", FlagBits.EMAIL),
        ("npsp__Do_Not_Contact__c", "false", "true", FlagBits.ANY_CONTACT),
        ("Unsubscribed from all email", "", "true", FlagBits.EMAIL),
        ("Opted out of email: Marketing Information", "", "Yes", FlagBits.EMAIL),
        ("No Bulk Emails (User Opt Out)", "0", "1", FlagBits.EMAIL),
        ("do_not_sms", "0", "1", FlagBits.TEXT),
        ("Do Not Trade", "0", "1", FlagBits.SHARING),
        ("Requests no email?", "No", "Yes", FlagBits.EMAIL),
        ("NoMail", "0", "-1", FlagBits.POST),
        ("No contact", "OK", "X", FlagBits.ANY_CONTACT),
        ("TPS", "", "Registered", FlagBits.PHONE),
        ("Exclude from mailings", "N", "Y", FlagBits.POST),
        ("Opt out", "", "Email", FlagBits.EMAIL),
        ("Opt out", "No", "Yes - by phone", FlagBits.ANY_CONTACT),
        ("Opt out status", "opted-in", "opted-out", FlagBits.ANY_CONTACT),
        ("Opt in/out", "I", "O", FlagBits.ANY_CONTACT),
        ("Unsubscribed on", "0000-00-00", "2024-05-05", FlagBits.ANY_CONTACT),
        ("UNSUB_TIME", "0000-00-00 00:00:00", "2024-05-05 10:11:12", FlagBits.ANY_CONTACT),
        ("unsubscribed_at", "0", "1700000000", FlagBits.ANY_CONTACT),
        ("Opt-out date", "30/12/1899", "45123", FlagBits.ANY_CONTACT),
        ("Keine Werbung", "Nein", "Ja", FlagBits.ANY_CONTACT),
        ("Ne pas contacter", "N", "O", FlagBits.ANY_CONTACT),
        ("Niet bellen", "ONWAAR", "WAAR", FlagBits.PHONE),
        ("No llamar", "No", "Sí", FlagBits.PHONE),
        ("Do not mail", "FALSCH", "WAHR", FlagBits.POST),
        ("Send mail", "Y", "N", FlagBits.POST),
        ("OK to call", "Oui", "Non", FlagBits.PHONE),
        ("Mailable", "-1", "0", FlagBits.POST),
        ("Receive mail", "Yes", "No", FlagBits.POST),
        ("Marketing consent", "given", "withdrawn", FlagBits.ANY_CONTACT),
        ("Marketing consent", "2024-01-02", "No", FlagBits.ANY_CONTACT),
        ("Accepts Email Marketing", "yes", "no", FlagBits.EMAIL),
        ("email_opt_in", "1", "0", FlagBits.EMAIL),
        ("Newsletter", "Ja", "Nee", FlagBits.EMAIL),
        ("Email status", "subscribed", "unsubscribed", FlagBits.EMAIL),
        ("Email marketing status", "Subscribed", "Unsubscribed", FlagBits.EMAIL),
        ("Solicit Codes", "Board", "Do Not Call; Do Not Mail", FlagBits.PHONE | FlagBits.POST),
        (
            "Notes",
            "Wife deceased",
            "Do not mail, call or text",
            FlagBits.POST | FlagBits.PHONE | FlagBits.TEXT,
        ),
        ("Deceased", "N", "Y", FlagBits.DECEASED),
        ("Deceased", "", "D", FlagBits.DECEASED),
        ("Deceased?", "Living", "Dead", FlagBits.DECEASED),
        ("is_deceased", "0", "1", FlagBits.DECEASED),
        ("Alive", "Y", "N", FlagBits.DECEASED),
        ("Verstorben", "Nein", "Ja", FlagBits.DECEASED),
        ("Décédé", "Non", "Oui", FlagBits.DECEASED),
        ("Date of death", "1900-01-01", "2024-06-01", FlagBits.DECEASED),
        ("DeathDate", "9999-12-31T00:00:00Z", "1 June 2024", FlagBits.DECEASED),
        ("DOD", "1/1/1900 12:00:00 AM", "6/1/2024", FlagBits.DECEASED),
        ("Year of death", "0", "2019", FlagBits.DECEASED),
        ("Sterbedatum", "01.01.1753", "03.02.2021", FlagBits.DECEASED),
        ("Deceased Date", "  /  /  ", "Jun 1, 2024", FlagBits.DECEASED),
        ("Lapse reason", "Too dear", "Deceased", FlagBits.DECEASED),
        ("Gone away", "", "GA", FlagBits.GONE_AWAY),
        ("Returned mail", "N", "Y", FlagBits.GONE_AWAY),
        ("Has no valid address", "No", "Yes", FlagBits.GONE_AWAY),
        ("NPAI", "Faux", "Vrai", FlagBits.GONE_AWAY),
        ("Address status", "Current", "Moved", FlagBits.GONE_AWAY),
        ("Status", "Active", "Lost", FlagBits.GONE_AWAY),
        ("Alumni status", "Active", "LOST", FlagBits.GONE_AWAY),
        ("Lost", "N", "Y", FlagBits.GONE_AWAY),
        ("RTN_MAIL", "N", "Y", FlagBits.GONE_AWAY),
        ("MAIL_RTN_IND", "N", "Y", FlagBits.GONE_AWAY),
        ("RETMAIL", "0", "1", FlagBits.GONE_AWAY),
        ("BAD_ADDR_FLG", "N", "Y", FlagBits.GONE_AWAY),
        ("CnBio_No_Valid_Addresses", "No", "Yes", FlagBits.GONE_AWAY),
        ("Postrückläufer", "nein", "ja", FlagBits.GONE_AWAY),
        ("DCSD_IND", "N", "Y", FlagBits.DECEASED),
        ("DTH_DT", "00000000", "20240601", FlagBits.DECEASED),
        ("Date of Burial", "", "2024-06-01", FlagBits.DECEASED),
        ("Funeral date", "1900-01-01", "2024-06-01", FlagBits.DECEASED),
        ("Probate granted", "N", "Y", FlagBits.DECEASED),
        ("Registration status", "Current", "Deducted - Death", FlagBits.DECEASED),
        ("Cease and Desist", "N", "Y", FlagBits.ANY_CONTACT),
        ("CEASE_COMM", "N", "Y", FlagBits.ANY_CONTACT),
        ("Account status", "Open", "Cease & Desist", FlagBits.ANY_CONTACT),
        ("Right to be forgotten", "false", "true", FlagBits.ANY_CONTACT),
        ("NO_MKTG", "N", "Y", FlagBits.ANY_CONTACT),
        ("CUST_OPTOUT_FLG", "N", "Y", FlagBits.ANY_CONTACT),
        ("Global Opt Out", "N", "Y", FlagBits.ANY_CONTACT),
        ("Status", "Active", "Opted out", FlagBits.ANY_CONTACT),
        ("NO_EML", "N", "Y", FlagBits.EMAIL),
        ("Declined SMS", "N", "Y", FlagBits.TEXT),
        ("Pas de courrier", "Non", "Oui", FlagBits.POST),
        ("Third party opt out", "N", "Y", FlagBits.SHARING),
        ("No Reminders", "N", "Y", FlagBits.SOME_MESSAGES),
        ("SMS reminders", "Y", "N", FlagBits.SOME_MESSAGES),
        ("Consent to leave voicemail", "Y", "N", FlagBits.SOME_MESSAGES),
        ("Events opt out", "N", "Y", FlagBits.SOME_MESSAGES),
        ("Spouse do not call", "N", "Y", FlagBits.SOME_MESSAGES),
        ("Solicit Codes", "Board", "No Phonathon", FlagBits.SOME_MESSAGES),
        ("Overdraft Opt In", "Y", "N", FlagBits.OTHER_SUBJECT),
        ("Organ Donor Opt Out", "N", "Y", FlagBits.OTHER_SUBJECT),
        ("Paper Statement Opt Out", "N", "Y", FlagBits.OTHER_SUBJECT),
        ("Email Statement Opt In", "Y", "N", FlagBits.OTHER_SUBJECT),
        ("Mobile Banking Opt In", "Y", "N", FlagBits.OTHER_SUBJECT),
        ("Postgraduate Opt In", "Y", "N", FlagBits.SOME_MESSAGES),
        ("Trade Union Opt Out", "N", "Y", FlagBits.SOME_MESSAGES),
        ("National Data Opt-Out", "No", "Yes", FlagBits.SOME_MESSAGES),
        ("Einwilligung SEPA", "ja", "nein", FlagBits.OTHER_SUBJECT),
        ("Pension status", "Enrolled", "Opted out", FlagBits.OTHER_SUBJECT),
        ("Notes", "VIP", "Opted out of pension", FlagBits.OTHER_SUBJECT),
        ("Attorney represented", "N", "Y", FlagBits.OTHER_SUBJECT),
    ],
)
def test_a_flag_is_read(header, clear, raised, fact):
    assert bits_of(header, [clear, clear, raised, ""]) == [
        FlagBits.NONE,
        FlagBits.NONE,
        fact,
        FlagBits.NONE,
    ]


@pytest.mark.parametrize("header", ["Status", "Suppression"])
def test_one_column_holds_all_three_kinds(header):
    values = ["Active", "Unsubscribed", "Deceased", "Gone away", "Deceased - do not mail"]
    expected = [
        FlagBits.NONE,
        FlagBits.ANY_CONTACT,
        FlagBits.DECEASED,
        FlagBits.GONE_AWAY,
        FlagBits.DECEASED | FlagBits.POST,
    ]
    assert bits_of(header, values) == expected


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
        ("Status", "Open|Won|Lost"),
        ("Card status", "Active|Lost"),
        ("Email status", "Valid|Lost"),
        ("Funeral plan date", "2020-01-01|"),
        ("Burial plot", "A1|B2"),
        ("No. reminders", "0|1|2|3"),
        ("Reminder sent", "Y|N"),
        ("CnSpSpBio_Deceased", "Yes|No"),
        ("Beneficiary date of death", "2020-01-01|"),
        ("Conjoint décédé", "Oui|Non"),
        ("NOK status", "Living|Deceased"),
        ("Notes", "Husband John - deceased|Mother, died 2019"),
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
