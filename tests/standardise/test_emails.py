"""Email addresses and their parts."""

import pytest

from standardising import value_of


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
