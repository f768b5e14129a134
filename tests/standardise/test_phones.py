"""Phone numbers in international form."""

import pytest

from standardising import standardised


@pytest.mark.parametrize(
    ("country", "expected", "spellings"),
    [
        (
            "GBR",
            "+447712900318",
            [
                "07712 900318",
                "+44 (0)7712 900318",
                "7712900318",
                "447712900318",
                "7712900318.0",
                "0044 7712 900318",
                "(+44) 7712-900318",
                "Mob: 07712 900318 ext. 23",
                "07712 900318 / 01904 551872",
                "4.47712900318E+11",
                "07712900318x4",
            ],
        ),
        (
            "USA",
            "+12125550142",
            ["(212) 555-0142", "1-212-555-0142", "+1 212.555.0142", "2125550142 #4"],
        ),
        ("USA", "+447712900318", ["011 44 7712 900318"]),
        ("AUS", "+61412345678", ["0412 345 678", "412345678", "61412345678", "+61 (0)4 1234 5678"]),
        ("GBR", "+390612345678", ["+39 06 1234 5678"]),
        ("ITA", "+390612345678", ["06 1234 5678"]),
        ("USA", "7832828", ["783-2828"]),
        ("USA", "1-800-FLOWERS", ["1-800-flowers"]),
        ("GBR", "", ["4.477E+11", "00000 000000", "999-999-9999", "ask at desk", "N/A", "0"]),
    ],
)
def test_phones(country, expected, spellings):
    rows = standardised("PHONE", spellings, country)
    assert [row.get("PHONE.STANDARDSPELLING", "") for row in rows] == [expected] * len(spellings)


def test_a_phone_is_dialled_from_its_record_s_country():
    rows = standardised(
        "PHONE COUNTRY", ["0412 345 678|Australia", "+44 7712 900318|AU", "07712 900318|"]
    )
    assert [row["PHONE.STANDARDSPELLING"] for row in rows] == [
        "+61412345678",
        "+447712900318",
        "+447712900318",
    ]
    assert [row["PHONE"] for row in rows] == ["0412345678", "+447712900318", "07712900318"]
