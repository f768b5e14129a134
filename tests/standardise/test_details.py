import pytest

from samewise.standardise.dates import iso_date
from standardising import standardised, value_of


@pytest.mark.parametrize(
    ("country", "expected", "spellings"),
    [
        ("GBR", "+447712900318", ["07712 900318", "+44 (0)7712 900318", "7712900318", "447712900318", "7712900318.0",
                                  "0044 7712 900318", "(+44) 7712-900318", "Mob: 07712 900318 ext. 23",
                                  "07712 900318 / 01904 551872", "4.47712900318E+11", "07712900318x4"]),
        ("USA", "+12125550142", ["(212) 555-0142", "1-212-555-0142", "+1 212.555.0142", "2125550142 #4"]),
        ("USA", "+447712900318", ["011 44 7712 900318"]),
        ("AUS", "+61412345678", ["0412 345 678", "412345678", "61412345678", "+61 (0)4 1234 5678"]),
        ("GBR", "+390612345678", ["+39 06 1234 5678"]),
        ("ITA", "+390612345678", ["06 1234 5678"]),
        ("USA", "7832828", ["783-2828"]),
        ("USA", "1-800-FLOWERS", ["1-800-flowers"]),
        ("GBR", "", ["4.477E+11", "00000 000000", "999-999-9999", "ask at desk", "N/A", "0"]),
    ],
)  # fmt: skip
def test_phones(country, expected, spellings):
    rows = standardised("PHONE", spellings, country)
    assert [row.get("PHONE.STANDARDSPELLING", "") for row in rows] == [expected] * len(spellings)


def test_a_phone_is_dialled_from_its_record_s_country():
    rows = standardised("PHONE COUNTRY", ["0412 345 678|Australia", "+44 7712 900318|AU", "07712 900318|"])
    assert [row["PHONE.STANDARDSPELLING"] for row in rows] == ["+61412345678", "+447712900318", "+447712900318"]
    assert [row["PHONE"] for row in rows] == ["0412345678", "+447712900318", "07712900318"]


@pytest.mark.parametrize(
    ("text", "column", "expected"),
    [
        ("J.Smith+shop@GoogleMail.com", "EMAIL", "J.SMITH+SHOP@GOOGLEMAIL.COM"),
        ("J.Smith+shop@GoogleMail.com", "EMAIL.STANDARDSPELLING", "JSMITH@GMAIL.COM"),
        ("j.smith+shop@mail.example", "EMAIL.STANDARDSPELLING", "J.SMITH@MAIL.EXAMPLE"),
        ("Jo Smith <jo@mail.example>", "EMAIL", "JO@MAIL.EXAMPLE"),
        ("mailto:jo@mail.example; al@mail.example", "EMAIL", "JO@MAIL.EXAMPLE"),
        ("o'brien @ mail.example", "EMAIL_LOCAL", "O'BRIEN"),
        ("jo@mail.example", "EMAIL_DOMAIN", "MAIL.EXAMPLE"),
        ("jomail.example", "EMAIL", "JOMAIL.EXAMPLE"),
        ("jomail.example", "EMAIL_DOMAIN", ""),
        ("noemail123@mail.example", "EMAIL", ""),
        ("has none", "EMAIL", ""),
    ],
)
def test_emails(text, column, expected):
    assert value_of("EMAIL", text, column) == expected


@pytest.mark.parametrize(
    "text",
    ["21/07/1968", "7/21/1968 12:00:00 AM", "1968-07-21T00:00:00Z", "19680721", "21071968", "21 July 1968", "25040",
     "July 21st, 1968", "21-Jul-68", "Sun Jul 21 00:00:00 UTC 1968", "21.7.68", "1968年7月21日", "19680721.0"],
)  # fmt: skip
def test_spellings_of_a_date(text):
    assert value_of("DATE", text, "DATE") == "1968-07-21"


@pytest.mark.parametrize(
    ("text", "expected"),
    [("29/02/1966", "1966-02-29"), ("31/13/1968", "1968-13-31"), ("July 1968", "1968-07"), ("1968", "1968"),
     ("soon", "SOON"), ("1/1/1900", ""), ("00/00/0000", "")],
)  # fmt: skip
def test_odd_dates(text, expected):
    assert value_of("DATE", text, "DATE") == expected


def test_a_two_digit_year_is_never_in_the_future():
    dates = [iso_date(text, True, "2030-06-15") for text in ("15/6/30", "16/6/30", "1/1/05")]
    assert dates == ["2030-06-15", "1930-06-16", "2005-01-01"]


@pytest.mark.parametrize(
    ("text", "standard", "distinctive"),
    [
        ("Harbour & Reef Marine Pty. Limited", "HARBOUR AND REEF MARINE", "HARBOUR REEF MARINE"),
        ("K-V-R Company", "KVR", "KVR"),
        ("K.V.R. L.L.C.", "KVR", "KVR"),
        ("The St. Mary's Hosp, Inc", "SAINT MARYS HOSPITAL", "SAINT MARYS"),
        ("High Street Med Ctr", "HIGH ST MEDICAL CENTRE", "HIGH ST"),
        ("Smith & Co", "SMITH", "SMITH"),
        ("Co-op Food", "COOPERATIVE FOOD", "COOPERATIVE FOOD"),
        ("The Medical Centre", "MEDICAL CENTRE", "MEDICAL CENTRE"),
        ("The Company", "COMPANY", "COMPANY"),
        ("Limited", "LIMITED", "LIMITED"),
    ],
)
def test_companies(text, standard, distinctive):
    row = standardised("COMPANY", [text])[0]
    assert (row["COMPANY.STANDARDSPELLING"], row["COMPANY.STANDARDABBREVIATION"]) == (standard, distinctive)
