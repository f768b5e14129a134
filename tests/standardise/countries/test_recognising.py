"""A record that states no country is read as foreign only if it plainly is."""

import pytest

from samewise.standardise.countries import country_code, country_names
from standardising import standardised

CASES = [
    ("USA", "Hauptstraße 4|Passau||94032", "DEU"),
    ("USA", "9 rue des Tilleuls, 44390 Saffré", "FRA"),
    ("USA", "Via Dante 5|Milano||20121", "ITA"),
    ("USA", "12 High St, Leeds LS1 1AA", "GBR"),
    ("USA", "85 Laurel Ave|Ottawa|ON|K1N 7B7", "CAN"),
    ("USA", "123 Rue Royale|New Orleans||70116", "USA"),
    ("USA", "12 Rue Cannes|Paris|TX|75460", "USA"),
    ("USA", "Calle Luna 5|San Juan||00901", "USA"),
    ("USA", "1234 Via Verde|San Dimas||91773", "USA"),
    ("USA", "5 Oak St Apt B2 1st", "USA"),
    ("USA", "100 Strasse Rd|Berlin|NH|03570", "USA"),
    ("USA", "PO Box 1234 AB", "USA"),
    ("USA", "Suite 5, 1200 SW Main", "USA"),
    ("GBR", "1 Main St, Dayton, OH 45402", "USA"),
    ("GBR", "3 George St|Sydney|NSW|2000", "AUS"),
    ("GBR", "Kerkstraat 3, 2611 AB Delft", "NLD"),
    ("GBR", "Rua Augusta 5|Lisboa||1100-048", "PRT"),
    ("GBR", "Rua Augusta 5, Centro|Campinas|SP|13010-000", "BRA"),
    ("GBR", "C/ Sueca 27, 46005 Valencia", "ESP"),
    ("GBR", "Ringweg 4|Graz||8010", "AUT"),
    ("GBR", "東京都中央区銀座1-2-3", "JPN"),
    ("GBR", "Le Chalet, Rue des Pres|St Saviour", "GBR"),
    ("GBR", "Unit A-1234|Leeds", "GBR"),
    ("GBR", "12 High St, Leeds 0113 496-0721", "GBR"),
    ("ESP", "Magnolias 2|Orotava, La||38312", "ESP"),
    ("MEX", "Durango 18, Argentina|Miguel Hidalgo", "MEX"),
    ("BEL", "Klosterstrasse 9|Eupen||4700", "BEL"),
    ("PRT", "Rua Augusta nº12 3ºF", "PRT"),
    ("NLD", "Kerkstraat 3, 2611 Delft", "NLD"),
    ("GBR", "銀座1-2-3|中央区", "JPN"),
    ("GBR", "山东省青岛市市南区中山路12号", "CHN"),
    ("JPN", "C/ Sueca 27|Valencia||46005", "ESP"),
    ("POL", "12 High St, Leeds LS1 1AA", "GBR"),
    ("ARG", "Calle Florida 5, 5000 Córdoba", "ARG"),
    ("ZAF", "Kerkstraat 5|Pretoria||0002", "ZAF"),
    ("CAN", "12345 rue Sherbrooke|Montréal", "CAN"),
    ("DEU", "Ringstraße 40, 7743 Jena", "DEU"),
    ("DEU", "Ringstraße 40, 1010 Wien", "AUT"),
    ("DEU", "9 rue Haute|Nantes||44000", "FRA"),
]


def countries_of(texts, home):
    rows = [[*text.split("|"), "", "", ""][:4] for text in texts]
    found = standardised("ADDRESS LOCALITY PROVINCE POSTCODE", rows, home)
    return [row["COUNTRY.DERIVED"] for row in found]


@pytest.mark.parametrize(("home", "text", "country"), CASES)
def test_the_country_of_an_address(home, text, country):
    # Python searches a few texts and Arrow searches many, and they must agree.
    assert countries_of([text], home) == [country]
    assert set(countries_of([text] * 20, home)) == {country}


@pytest.mark.parametrize(("phone", "country"), [("+33 2 40 12 34 56", "FRA"), ("", "USA")])
def test_a_phone_decides_a_doubtful_address(phone, country):
    cells = ["9 rue Haute", "Saffré", "44390", phone]
    (row,) = standardised("ADDRESS LOCALITY POSTCODE PHONE:Work", [cells], "USA")
    assert row["COUNTRY.DERIVED"] == country


def test_any_country_may_be_the_home():
    for home in country_names():
        assert set(countries_of(["5 Mill Lane, Leeds, LS1 1AA"] * 20, home)) <= {"GBR", home}


def test_a_stated_country_is_believed():
    (row,) = standardised("ADDRESS COUNTRY", ["Hauptstraße 4, 24103 Kiel|Namibia"], "GBR")
    assert row["COUNTRY.DERIVED"] == "NAM"


def test_a_phone_is_dialled_as_in_the_country_of_the_address():
    (row,) = standardised("ADDRESS PHONE", ["Hauptstraße 4, 34117 Kassel|0561 774402"], "GBR")
    assert row["PHONE.STANDARDSPELLING"] == "+49561774402"


@pytest.mark.parametrize(
    ("name", "code"),
    [("Österreich", "AUT"), ("Allemagne", "DEU"), ("Magyarország", "HUN"), ("日本", "JPN")],
)
def test_a_country_is_known_by_its_own_name(name, code):
    assert country_code(name) == code
