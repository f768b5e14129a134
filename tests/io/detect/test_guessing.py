"""Guessing tags and the country, and profiling columns."""

import pytest

from samewise.core.records import Source
from samewise.core.shipped import RESOURCES
from samewise.core.tags import Tag, TaggedColumn
from samewise.io.detect.profile import Damage, profile_source
from samewise.io.detect.tags import guess_country, guess_tags, id_problems
from samewise.io.detect.tags.shapes import is_forename
from samewise.io.files import read_file


def source_of(columns):
    """Return a source with its tags guessed, given the values under each header."""
    source = Source.of_rows("test", list(columns), list(zip(*columns.values(), strict=True)))
    return source.tagged(guess_tags(source))


def guessed(columns):
    """Return each column's tag and any group, as in "PHONE:Work", or "-" if it has no tag."""
    tags = {
        tagged.column: f"{tagged.tag}:{tagged.group}".rstrip(":")
        for tagged in source_of(columns).tags
    }
    return [tags.get(name, "-") for name in columns]


@pytest.mark.parametrize(
    "expected",
    [
        {
            "Contact ID": "UNIQUE_ID",
            "Account ID": "-",
            "Salutation": "TITLE",
            "FirstName": "FORENAMES",
            "MIDDLE_NAME": "FORENAMES",
            "lastname": "SURNAME",
            "Account Name": "COMPANY",
            "Job Title": "-",
            "Birthdate": "DATE",
            "Created Date": "-",
            "Last Activity": "-",
        },
        {
            "Mailing Street": "ADDRESS",
            "Mailing City": "LOCALITY",
            "Mailing State/Province": "PROVINCE",
            "Mailing Zip/Postal Code": "POSTCODE",
            "Mailing Country": "COUNTRY",
            "Email Opt Out": "-",
            "IP Address": "-",
            "Address Type": "-",
        },
        {
            "BillingStreet": "ADDRESS:Billing",
            "billingcity": "LOCALITY:Billing",
            "Shipping Address Line 1": "ADDRESS:Shipping",
            "SHIPPING_ZIP": "POSTCODE:Shipping",
        },
        {
            "Address": "ADDRESS",
            "Postcode": "POSTCODE",
            "Delivery Address": "ADDRESS:Delivery",
            "Delivery Postcode": "POSTCODE:Delivery",
        },
        {"Home Address": "ADDRESS", "City": "LOCALITY", "Zip": "POSTCODE", "Zip+4": "-"},
        {
            "Address 1": "ADDRESS",
            "Address 2": "ADDRESS",
            "Addr3": "ADDRESS",
            "House No": "ADDRESS",
            "Post Town": "LOCALITY",
            "County": "PROVINCE",
        },
        {
            "Address 1: Street 1": "ADDRESS",
            "Address 1: Street 2": "ADDRESS",
            "Address 1: City": "LOCALITY",
            "Address 2: Street 1": "ADDRESS:Address 2",
            "Address 2: City": "LOCALITY:Address 2",
        },
        {
            "Street": "ADDRESS",
            "Zip": "POSTCODE",
            "Street (2)": "ADDRESS:Address 2",
            "Zip (2)": "POSTCODE:Address 2",
        },
        {"Address": "ADDRESS", "Address (2)": "ADDRESS", "Town": "LOCALITY"},
        {
            "Forename": "FORENAMES",
            "Surname": "SURNAME",
            "Spouse First Name": "FORENAMES:Spouse",
            "Spouse Last Name": "SURNAME:Spouse",
            "Spouse Email": "-",
            "Spouse DOB": "-",
            "E-mail Address": "EMAIL",
            "Emergency Contact Phone": "-",
        },
        {
            "CUSTNO": "UNIQUE_ID",
            "CUST_NM": "NAME",
            "ADDR_LN_1": "ADDRESS",
            "Line 2": "ADDRESS",
            "ZIP_CD": "POSTCODE",
            "DoB (dd/mm/yyyy)": "DATE",
        },
        {
            "Salutation": "-",
            "Title": "TITLE",
            "Default Address Company": "COMPANY",
            "Default Address Zip": "POSTCODE",
        },
        {"Parent Name": "NAME", "Parent Email": "EMAIL"},
        {
            "First Name": "FORENAMES",
            "Last Name": "SURNAME",
            "First Name 2": "FORENAMES:Name 2",
            "Last Name 2": "SURNAME:Name 2",
        },
        {
            "Forename 1": "FORENAMES",
            "Forename 2": "FORENAMES",
            "Initials": "-",
            "Surname": "SURNAME",
            "Username": "-",
            "Place of Birth": "-",
        },
        {
            "Business Phone": "PHONE",
            "Mobile No.": "PHONE:Mobile No.",
            "Fax": "-",
            "Email": "EMAIL",
            "Email 2": "EMAIL:Email 2",
            "D.O.B.": "DATE",
        },
    ],
)
def test_headers(expected):
    empty_columns = dict.fromkeys(expected, ())
    assert dict(zip(expected, guessed(empty_columns), strict=True)) == expected


@pytest.mark.parametrize(
    ("header", "values", "tag"),
    [
        ("Name", ["Acme Ltd", "Oak Dental Practice", "Brightside"], "COMPANY"),
        ("Name", ["Ann Lee", "Bo Church", "Acme Ltd", "Mr Cy Roe", "Jo Day"], "NAME"),
        ("Name", ["#1001", "#1002"], "-"),
        ("Title", ["Mr", "Dr."], "TITLE"),
        ("Title", ["Head of Sales", "Director"], "-"),
        ("Email", ["Yes", "No"], "-"),
        ("Phone", ["Y", "N"], "-"),
        ("Contact", ["ann@example.com", "bo@example.com"], "EMAIL"),
        ("Joined", ["1970-01-02", "1971-02-03"], "-"),
        ("Where", ["LS1 4AB", "m1 1aa"], "POSTCODE"),
        ("Customer No", ["A1", "A2", "A3"], "UNIQUE_ID"),
        ("ID", ["1", "2", "3", "3"], "UNIQUE_ID"),
        ("Customer ID", ["1", "1", "1", "2"], "-"),
        ("Customer Type ID", ["1", "2", "3"], "-"),
        ("Household ID", ["1", "2", "3"], "-"),
    ],
)
def test_values_have_a_say(header, values, tag):
    assert guessed({header: values}) == [tag]


def test_a_full_name_beside_its_parts_is_left_out():
    assert guessed({"Name": ["Ann Lee"], "First": ["Ann"], "Last": ["Lee"]}) == [
        "-",
        "FORENAMES",
        "SURNAME",
    ]
    assert guessed({"Name": ["Ann"], "Surname": ["Lee"]}) == ["FORENAMES", "SURNAME"]


def test_a_whole_address_beside_its_parts_is_left_out():
    columns = {
        "Full address": ["1 High St, York YO1 7HH"],
        "Street": ["1 High St"],
        "Postcode": ["YO1 7HH"],
    }
    assert guessed(columns) == ["-", "ADDRESS", "POSTCODE"]


def test_the_sample_is_tagged_alike_with_and_without_its_header(tmp_path):
    lines = (RESOURCES / "sample.csv").read_bytes().splitlines(keepends=True)
    (tmp_path / "bare.csv").write_bytes(b"".join(lines[1:]))
    for source in map(read_file, [RESOURCES / "sample.csv", tmp_path / "bare.csv"]):
        tags = guess_tags(source)
        assert [tagged.tag for tagged in tags] == [
            "UNIQUE_ID",
            "NAME",
            "ADDRESS",
            "ADDRESS",
            "LOCALITY",
            "POSTCODE",
            "EMAIL",
            "PHONE",
            "DATE",
        ]
        assert (len(source), guess_country(source.tagged(tags))) == (300, "GBR")


@pytest.mark.parametrize(
    ("columns", "country"),
    [
        ({"Postcode": ["ls14ab", "M1 1AA"]}, "GBR"),
        ({"Zip": ["2139", "2140"], "State": ["MA", "MA"], "Phone": ["(617) 555-0100"] * 2}, "USA"),
        ({"Zip": ["2139", "2140"], "State": ["MA", "MA"]}, "USA"),
        ({"Postcode": ["6000", "6001"], "State": ["WA", "WA"]}, "AUS"),
        ({"Address": ["1 Main St, Springfield, IL 62701"]}, "USA"),
        ({"Phone": ["+61 4 9157 0156"]}, "AUS"),
        ({"Country": ["United Kingdom", "England", "France"]}, "GBR"),
        ({"Postcode": ["10115", "80331"], "Country": ["Germany", "Germany"]}, "DEU"),
        ({"PLZ": ["10115", "80331"], "Phone": ["+49 30 901820", "+49 89 23300"]}, "DEU"),
        ({"State": ["WA"]}, "USA"),
        ({"Country": ["Polska", "PL"]}, "POL"),
        ({"Phone": ["+46 8 123 456 78"]}, "SWE"),
        ({"Address": ["1 Via Verde", "5 Oak St"], "Zip": ["91773", "91750"]}, "USA"),
        ({"Address": ["Lindenstr. 14", "Am Anger 3"], "Postcode": ["24103", "94032"]}, "DEU"),
        ({"Address": ["Ringweg 4"] * 2, "Town": ["Graz", "Wien"], "Zip": ["8010", "1010"]}, "AUT"),
        ({"Address": ["Seeweg 4"] * 2, "Town": ["Bern", "Thun"], "Zip": ["3011", "3600"]}, "CHE"),
        ({"Address": ["9 rue Haute", "3 av. de Lyon"], "Postcode": ["44390", "73000"]}, "FRA"),
        ({"Address": ["Kerkstraat 3"], "Postcode": ["2611 AB"]}, "NLD"),
        ({"Address": ["Kerkstraat 3"], "Postcode": ["9000"]}, "BEL"),
        ({"Address": ["C/ Sueca, 27"], "Postcode": ["46005"]}, "ESP"),
        ({"Address": ["Calle Durango 12, Col. Roma"], "Postcode": ["06700"]}, "MEX"),
        ({"Address": ["Via Dante 5"], "Postcode": ["20121"]}, "ITA"),
        ({"Address": ["Rua Augusta 5"], "Postcode": ["1100-048"]}, "PRT"),
        ({"Address": ["Rua Augusta 5"], "Postcode": ["01305-000"]}, "BRA"),
        ({"Address": ["東京都中央区銀座1-2-3"]}, "JPN"),
        ({"Name": ["Ann Lee"]}, None),
    ],
)
def test_country(columns, country):
    assert guess_country(source_of(columns)) == country


def test_id_problems():
    source = Source.of_rows(
        "test", ["id"], [[text] for text in ["a", "", "A", "a", " ", "b", "A", ""]]
    )
    assert not id_problems(source)
    problems = id_problems(source.tagged([TaggedColumn("id", Tag.UNIQUE_ID)]))
    assert (problems.blank.tolist(), problems.repeated.tolist()) == ([1, 4, 7], [3, 6])


def test_profile_counts():
    (town,) = profile_source(source_of({"Town": ["York", "", "Hull", "Hull", " "]}))
    assert (town.fill, town.distinct, town.common, town.notices) == (
        0.6,
        2,
        (("Hull", 2), ("York", 1)),
        (),
    )
    assert profile_source(source_of({"Town": []}))[0].fill == 0


@pytest.mark.parametrize(
    ("header", "values", "country", "found"),
    [
        ("Zip", ["2139", "90210", "2139"], "USA", [(Damage.LOST_ZEROS, 2, "2139")]),
        ("Postcode", ["2139", "800"], "AUS", [(Damage.LOST_ZEROS, 1, "800")]),
        ("Phone", ["7700900123", "07700 900124"], "GBR", [(Damage.LOST_ZEROS, 1, "7700900123")]),
        ("Phone", ["7025550100", "4.477E+11"], "USA", [(Damage.SCIENTIFIC, 1, "4.477E+11")]),
        ("Name", ["ZoÃ« Lee", "JOÃO Sá", "Oâ€™Brien"], None, [(Damage.MOJIBAKE, 2, "ZoÃ« Lee")]),
        ("Note", ["#NAME?", "#1"], None, [(Damage.ERROR_VALUE, 1, "#NAME?")]),
    ],
)
def test_spreadsheet_damage(header, values, country, found):
    (column,) = profile_source(source_of({header: values}), country)
    assert [(notice.damage, notice.rows, notice.example) for notice in column.notices] == found
    assert header in column.notices[0].message


def test_the_commonest_forenames_are_known():
    assert all(map(is_forename, ["John", "Mary", "Elizabeth", "Stephen"]))
