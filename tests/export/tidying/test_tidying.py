import pyarrow as pa
import pytest

from exporting import cells, exporter, sheets, source
from samewise.core.errors import SamewiseError
from samewise.core.tags import Tag
from samewise.export.spec import ExportKind, Tidy
from samewise.export.tidying.tidier import cased

PROPER = {
    Tag.NAME: "Mr Peter McDonald; José van der Berg Jr; Seán O'Brien-MacDonald; Ann Mackie PhD; "
    "JR Smith; Nguyen Van Minh; Le Thi Lan; Maria de la Cruz; Henry Ford III; Mr & Mrs Ng; "
    "Anne-Marie D'Arcy OBE; ABC Widgets PLC; Иван Петров; Νίκος Παππάς; J.R. Lynch",
    Tag.FORENAMES: "Mackenzie; PJ; Di; Ed; Al; Jo Ann",
    Tag.SURNAME: "van der Berg; Van; Le; St John; McKay",
    Tag.COMPANY: "Bank of the West PLC; Müller GmbH; IBM UK Ltd; The Red Fox Inn; "
    "St Mary's NHS Trust",
    Tag.ADDRESS: "Flat 2A, 4 The Green; PO Box 12; 1st Floor, 9 King's Rd; 12 NW 42nd St; "
    "Rose Cottage\nMill Ln; 12 Main Ct; 1 Elm St, Hartford CT 06101; c/o 4 Elm Rd, LS1 4AB",
    Tag.LOCALITY: "Stoke-on-Trent; Newcastle upon Tyne; Ely; St Albans; La Paz",
    Tag.PROVINCE: "NSW; IL; Fife; Isle of Wight",
}


@pytest.mark.parametrize("tag", PROPER)
@pytest.mark.parametrize("spoil", [str.upper, str.lower])
def test_proper_case(tag, spoil):
    wanted = PROPER[tag].split("; ")
    assert cased(pa.array(map(spoil, wanted)), tag, "USA").to_pylist() == wanted


def test_mixed_case_and_damaged_text_are_left_alone():
    values = ["Ann deVere", "Tom Macdonald", "Van Der Berg", "eBay", "JOSÃ‰", "", "山田"]
    assert cased(pa.array(values), Tag.NAME, "GBR").to_pylist() == values


def tidied(header, values, *ways, **choices):
    result = exporter(source("s", f"{header} | Key=EMAIL", *(f"{row} | " for row in values)))
    return sheets(result, ExportKind.ALL_ROWS, tidy=ways, **choices)["Records"]


@pytest.mark.parametrize(
    ("tag", "way", "changed", "unchanged"),
    [
        ("POSTCODE", Tidy.POSTCODES, {"rg81du": "RG8 1DU", "LS1  4AB": "LS1 4AB"}, "tbc"),
        (
            "PHONE",
            Tidy.PHONES,
            {"0113 496 0000": "+441134960000", "+33 (0)1 23 45 67 89": "+33123456789"},
            "0113 496 0000 x12; 496 0000; ask Jo; 01134960000 / 07700900123",
        ),
        (
            "DATE",
            Tidy.DATES,
            {"3/4/1980": "1980-04-03", "25 Dec 75": "1975-12-25"},
            "31/02/1980; 1980; soon; 3/4/1980 10:30",
        ),
    ],
)
def test_details_take_one_form_and_lose_nothing(tag, way, changed, unchanged):
    others = unchanged.split("; ")
    rows = tidied(f"Value={tag}", [*changed, *others], way)
    assert cells(rows, "Value") == [*changed.values(), *others]


def test_a_zip_code_gets_back_its_zero():
    rows = tidied("Zip=POSTCODE | Country=COUNTRY", ["2134 | USA"], Tidy.POSTCODES)
    assert cells(rows, "Zip") == ["02134"]


def test_tidied_columns_can_stand_beside_the_originals():
    (row,) = tidied("Name=NAME", ["ANN LEE"], Tidy.CASE, Tidy.SPLIT_NAMES, tidy_beside=True)
    assert list(row.items())[:5] == [
        ("Name", "ANN LEE"),
        ("Name_tidied", "Ann Lee"),
        ("title", ""),
        ("forenames", "Ann"),
        ("surname", "Lee"),
    ]


def test_names_and_addresses_are_joined():
    header = "Last=SURNAME | First=FORENAMES | Town=LOCALITY | A=ADDRESS | B=ADDRESS | P=POSTCODE"
    row = "Müller | Zoë | Leeds | 4 Elm Road | | LS1 4AB"
    (joined,) = tidied(header, [row], Tidy.JOIN_NAMES, Tidy.JOIN_ADDRESSES)
    assert list(joined.values())[:2] == ["Zoë Müller", "4 Elm Road, Leeds, LS1 4AB"]


@pytest.mark.parametrize(
    ("address", "parts"),
    [
        ("Flat 2, 4 Leeds Rd, Leeds ls14ab", ("Flat 2, 4 Leeds Rd", "Leeds", "LS1 4AB", "")),
        ("Hauptstr. 5, 50667 Köln, Germany", ("Hauptstr. 5", "Köln", "50667", "Germany")),
        ("", ("", "", "", "")),
    ],
)
def test_an_address_is_split(address, parts):
    rows = tidied("Address=ADDRESS", [address], Tidy.SPLIT_ADDRESSES)
    assert cells(rows, "street_address", "town", "postcode", "country") == [parts]


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("Mr John Lee and Ms Ann Jones", ("Mr", "John", "Lee", "Ms Ann Jones")),
        ("Mr Tom Garrick & Ms Ann Garrow", ("Mr", "Tom", "Garrick", "Ms Ann Garrow")),
        ("Una Birtle & Vic Naismith", ("", "Una", "Birtle", "Vic Naismith")),
        ("Mr & Mrs A Lee", ("Mr & Mrs", "A", "Lee", "")),
        ("John and Ann Lee", ("", "John and Ann", "Lee", "")),
    ],
)
def test_a_partner_with_a_surname_has_a_column_apart(name, parts):
    rows = tidied("Name=NAME", [name], Tidy.SPLIT_NAMES)
    assert cells(rows, "title", "forenames", "surname", "partner") == [parts]


def two_sources():
    header = "Name=NAME | Address=ADDRESS | Postcode=POSTCODE | Born=DATE"
    british = source("a", header, "ANN LEE | 4 ELM ROAD | ls14ab | ", "Al Roe | | | 25/12/1970")
    american = source(
        "b",
        header.replace("Name", "Who").replace("Born", "DOB"),
        "ANN LEE | 4 ELM RD | ls14ab | 03/04/1980",
        "Bo Day | 1 Oak Way | B1 1AA | 12/25/1970",
    )
    return exporter(british, american)


def test_each_source_keeps_its_own_columns_and_its_order_of_dates():
    ways = (Tidy.CASE, Tidy.DATES)
    rows = sheets(two_sources(), ExportKind.ALL_ROWS, tidy=ways)["Records"]
    assert cells(rows, "Name", "Who", "DOB")[::2] == [
        ("Ann Lee", "", ""),
        ("", "Ann Lee", "1980-03-04"),
    ]
    golden = sheets(two_sources(), ExportKind.GOLDEN, tidy=ways)["Golden records"]
    assert ("Ann Lee", "1980-03-04") in cells(golden, "Name", "Born")


@pytest.mark.parametrize("beside", [False, True])
@pytest.mark.parametrize(
    "kind", ["all-rows", "one-a-cluster", "duplicates", "golden", "pairs", "screened", "mailing"]
)
def test_every_export_of_records_can_be_tidied(kind, beside):
    written = sheets(two_sources(), ExportKind(kind), tidy=tuple(Tidy), tidy_beside=beside)
    values = {value for rows in written.values() for row in rows for value in row.values()}
    assert "Ann Lee" in values
    assert "LS1 4AB" in values


def test_an_unknown_way_is_refused():
    assert Tidy.parse(["phones,case", "none"]) == (Tidy.CASE, Tidy.PHONES)
    with pytest.raises(SamewiseError, match="not a way to tidy"):
        Tidy.parse(["capitals"])
