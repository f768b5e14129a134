"""Whole addresses. Their elements are written by role: `number=12 street=HIGH type=STREET`."""

import re

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samewise.core.columns import TextColumn
from samewise.core.tags import Tag
from samewise.standardise.address_columns import parse_addresses
from samewise.standardise.addresses.classes import ELEMENT_OF_ROLE
from samewise.standardise.elements import evaluated
from samewise.standardise.vocabulary import Element, Modifier

TAGS = (Tag.ADDRESS, Tag.LOCALITY, Tag.PROVINCE, Tag.POSTCODE)


def parse_rows(rows, countries, tags=TAGS):
    """Return, for each row, its values that are not blank, by element and modifier."""
    fields = {}
    for place, tag in enumerate(tags):
        fields.setdefault(tag, []).append(pa.array([row[place] for row in rows], pa.string()))
    parsed = [{} for _ in rows]
    is_assumed = np.zeros(len(rows), bool)
    columns, _ = parse_addresses(fields, TextColumn.encode(countries), is_assumed, "GBR")
    for name, lazy in columns.items():
        column = evaluated(lazy)
        values = column.values.to_pylist()
        assert values[0] == ""
        assert len(set(values)) == len(values)
        for found, value in zip(parsed, column.to_list(), strict=True):
            if value:
                found[name] = value
    return parsed


def parse(text, country, modifier=Modifier.STANDARD_SPELLING, tags=TAGS):
    """Return the elements of one address by role. `text` has a bar between columns."""
    row = text.split("|")
    (found,) = parse_rows([row], [country], tags[: len(row)])
    return {
        role.name.lower(): found.get((element, modifier), found[element, Modifier.DEFAULT])
        for role, element in ELEMENT_OF_ROLE.items()
        if (element, Modifier.DEFAULT) in found
    }


def plain_text(found):
    """Return all the plain values of one parsed row as one text."""
    return " ".join(value for (_, modifier), value in found.items() if modifier is Modifier.DEFAULT)


def elements(text):
    """Return the value for each role in a text such as "number=12 street=HIGH"."""
    return dict(re.findall(r"([a-z_]+)=(.*?)(?= [a-z_]+=|$)", text))


def table(country, text):
    """Yield a case for each indented address, which must have exactly the elements above it."""
    expected = {}
    for line in text.strip().splitlines():
        if line.startswith(" "):
            yield pytest.param(country, line.strip(), expected, id=line.strip())
        else:
            expected = elements(line)


BRITISH = """
unit_type=FLAT unit_number=4 number=12 street=GREYSON type=LANE town=NOTTINGHAM postcode=NG11AS
  Flat 4, 12 Greyson Lane|NOTTINGHAM||NG1 1AS
  flat 4 12 greyson ln nottingham ng11as
  Flat4,,12 Greyson Ln.,Nottingham,NG1 1AS|Nottingham||ng1-1as
  12 Greyson Lane Flat No. 4 Nottingham|Nottingham||NG1 1AS
  Flat 4, 12 Greyson Lane|Nottingham NG1 1AS
  Flat 4, 12 Greyson Lane|Nottingham|NG1 1AS
unit_type=FLAT unit_number=12 building=ROSE building_type=COURT street=HIGH type=STREET town=LEEDS
  Flat 12, Rose Court, High Street, Leeds
  flat 12 rose ct high st leeds
unit_number=12 building=ROSE building_type=COURT street=HIGH type=STREET town=LEEDS
  12 Rose Court, High Street, Leeds
  12 Rose Court High Street Leeds
number=63A street=KELBURN type=STREET
  63A Kelburn St
  63 a Kelburn St
  Flat A, 63 Kelburn St
  Flat A 63 Kelburn St
  63 Kelburn St, Flat A
unit_type=SUITE unit_number=J number=8 street=ORMOND type=STREET
  Suite J, 8 Ormond St
street=SCHOOL type=GROVE town=ACTON
  School Grove|Acton
unit_type=FLAT unit_number=2/1 number=48 street=KELBURN type=STREET
  Flat 2/1, 48 Kelburn Street
unit_number=2/1 number=48 street=KELBURN type=STREET
  2/1 48 Kelburn St
unit_type=UNIT unit_number=1 building=SWEET N SOUR CHINESE building_type=TAKEAWAY number=1127 \
street=BOLTON type=ROAD
  Sweet N Sour Chinese Takeaway, Unit 1, 1127 Bolton Road
building=SWEET N SOUR CHINESE building_type=TAKEAWAY town=BRADFORD
  Sweet N Sour Chinese Takeaway|Bradford
street=QUEENS type=PARADE town=CHELTENHAM postcode=GL50
  Queens Parade|Cheltenham||GL50
  Queen's Parade Cheltenham GL50
building=HANCOCK building_type=BUILDING street=GRACE type=AVENUE town=NOTTINGHAM
  Hancock Building, Grace Avenue, Nottingham
building=HAWES LANE building_type=SURGERY street=HAWES type=LANE town=ROWLEY REGIS \
province=WEST MIDLANDS
  Hawes Lane Surgery, Hawes Lane, Rowley Regis, W. Mids
building=ROSE building_type=COTTAGE district=KEYSOE town=BEDFORD
  Rose Cottage, Keysoe, Bedford
  Rose Cottage Keysoe Bedford
  Rose Cottage|Keysoe, Bedford
number=12 street=NORTH type=ROAD town=SAINT ALBANS province=HERTFORDSHIRE postcode=AL11AA \
country=GBR
  12 North Road St Albans Herts AL1 1AA UK
  12 North Rd, St. Albans, Hertfordshire, England, AL1 1AA, United Kingdom
number=12 street=PARK type=LANE town=FOREST HILL postcode=SE231AA
  12 Park Lane Forest Hill SE23 1AA
  12 Park La, Forest Hill, SE23 1AA
number=12 street=GREEN type=WAY district=WEST PARK town=LEEDS
  12 Green Way, West Park, Leeds
number=12 street=THE AVENUE town=STOCKTON ON TEES province=COUNTY DURHAM
  12 The Avenue, Stockton-on-Tees|Stockton on Tees|Co. Durham
  12 The Ave, Stockton upon Tees, Durham
number=12 street=HIGH type=STREET town=MAIDSTONE province=KENT
  12 High St, Maidstone|Kent
  12 High Stret|Maidstone|Kent
  12, High Street, 12 High St, Maidstone Maidstone Kent
number=8 street=ELM type=GROVE town=GROVE
  8 Elm Grove|Grove
number=12 street=COURT type=STREET town=EARLS COLNE
  12 Court St, Earls Colne
number=7-11 street=SAINT JOHNS type=ROAD postcode=RM11AA
  7 - 11 St. John's Rd., RM1 1AA
  7 to 11 Saint Johns Road|||RM11AA
number=5 street=BEACON type=WAY major_street=BRIGHTON major_type=STREET town=HULL
  5 Beacon Way, Brighton Street, Hull
unit_type=FLAT part=GROUND FLOOR number=45 street=BAKER type=STREET
  Ground Floor Flat, 45 Baker St
  Ground Floor Flat 45 Baker St
  Flat Gnd Flr 45 Baker St
unit_type=FLAT part=FLOOR 1 number=45 street=BAKER type=STREET
  First Floor Flat, 45 Baker St
  45 Baker St, 1st Flr Flat
unit_type=FLAT part=BASEMENT number=45 street=BAKER type=STREET
  Basement Flat 45 Baker St
  Flat Basement, 45 Baker St
unit_type=FLAT unit_number=3 building_number=C building_type=BLOCK street=SMITH type=ROAD
  Flat 3, Block C, Smith Road
unit_type=UNIT unit_number=B2 part=FLOOR 1 number=3 street=MILL type=LANE
  Unit B2 1st Floor 3 Mill Lane
box=PO BOX box_number=12 town=LEEDS
  P.O. Box 12, Leeds
  P O Box 12 Leeds
number=12 street=HIGH type=STREET town=LEEDS postcode=LS11A
  12 High St, Leeds, LS1 1A
number=12 street=HIGH type=STREET town=LEEDS postcode=LLS11AA
  12 High St, Leeds, LLS1 1AA
number=10 street=MAIN type=STREET town=BOSTON province=MASSACHUSETTS postcode=02139 country=USA
  10 Main St, Boston, MA 02139, USA
"""

AMERICAN = """
unit_type=APARTMENT unit_number=A number=123 street=MAIN type=STREET
  123 Main St Apt A
unit_number=14 number=82 street=ALDER type=BOULEVARD town=CAMBRIDGE province=MASSACHUSETTS \
postcode=02139
  82 Alder Blvd #14, Cambridge, MA 2139
  82 Alder Boulevard # 14|Cambridge|Mass.|2139.0
  82 Alder Blvd No 14 Cambridge Massachusetts 02139-0000
number=123 predirection=NORTH street=WEST type=STREET
  123 N West St
  123 North West Street
number=123 predirection=NORTHWEST street=MAIN type=STREET
  123 N.W. Main St
  123 N W Main St
number=123 street=MAIN type=STREET town=NORTH LAS VEGAS province=NEVADA postcode=890301234
  123 Main St North Las Vegas NV 89030-1234
  123 Main St|N Las Vegas|NV|890301234
number=123 street=MAIN type=COURT town=HARTFORD province=CONNECTICUT
  123 Main Ct Hartford CT
number=123 street=CLEVELAND type=COURT postcode=06814
  123 Cleveland Ct 06814
number=123 street=MAIN type=STREET postdirection=NORTHEAST postcode=30301
  123 Main St NE 30301
number=123 street=MAIN type=STREET town=OMAHA province=NEBRASKA
  123 Main St Omaha NE
part=FLOOR 2 number=1 street=5TH type=AVENUE town=NEW YORK province=NEW YORK postcode=10001
  1 5th Ave 2nd Fl New York New York 10001
  One Fifth Avenue, Floor 2|New York, N.Y. 10001
number=10 predirection=WEST street=21ST type=STREET
  10 West Twenty-First Street
  10 W 21 St
number=100 predirection=NORTH street=LA SALLE town=CHICAGO
  100 N La Salle|Chicago
  100 N La Salle Chicago|Chicago
  100 N La Salle Chicago
number=4250 predirection=NORTH street=SAINT LOUIS
  4250 N. St. Louis
number=100 street=AVENUE OF THE AMERICAS town=NEW YORK
  100 Ave of the Americas, New York
number=123 1/2 street=ELM type=STREET town=LEBANON
  123 1/2 Elm St, Lebanon
number=1234 predirection=WEST street=50TH type=HIGHWAY
  1234 W US Hwy 50
  1234 West Highway #50
number=9660 predirection=SOUTH street=1300 postdirection=EAST
  9660 South 1300 East
street=MAIN type=STREET major_street=OAK major_type=AVENUE town=DAYTON
  Main St & Oak Ave, Dayton
box=RR 2 BOX box_number=15 town=AMES province=IOWA
  RR 2 Box 15, Ames IA
  Rural Route #2, Box 15|Ames|Iowa
box=PO BOX box_number=160 number=602 street=CHASE type=AVENUE
  PO Box 160 - 602 Chase Avenue
  602 Chase Ave Post Office Box 160
box=PO BOX box_number=151 town=PRESQUE ISLE province=MAINE
  PO Box 151, Presque Isle, ME
number=901 street=9TH type=STREET postdirection=NORTH town=VIRGINIA province=MINNESOTA
  901 9th Street North, Virginia, MN
number=25 street=NEFF type=ROAD town=BEND province=OREGON postcode=97701
  25 Neff Road Bend OR 97701
postcode=902100856
  |||90210-08560
number=1 street=ELM type=STREET
  1 Elm St|||00000
number=700 street=BROADWAY town=FORT WAYNE province=INDIANA postcode=46802
  700 Broadway Fort Wayne IN 46802
number=815 street=16TH type=STREET postdirection=NORTHWEST town=WASHINGTON
  815 16th Street, NW Washington
number=12 street=HERON LAKE type=DRIVE postdirection=WEST
  12 Heron Lake West Drive
  12 Heron Lake W Dr
  12 Heron Lake Dr W
number=63 street=DELAWARE part=UPPER REAR town=BUFFALO
  63 Delaware Upper Rear, Buffalo
number=63 street=HOYT type=STREET part=UPPER REAR town=BUFFALO province=NEW YORK
  63 Hoyt St Upper Rear Buffalo NY
  63 Hoyt St #Upper Rear, Buffalo, NY
number=12 street=KEY WEST type=DRIVE
  12 Key West Drive
number=1306 street=ELM type=AVENUE unit_type=APARTMENT unit_number=2RN
  1306 Elm Ave Apt 2RN
  1306 Elm Ave #Apt 2RN
number=17071 street=DIXIE type=HIGHWAY unit_number=312
  17071 Dixie Hgwy # 312
number=63 street=FRONT type=STREET town=UPPER DARBY province=PENNSYLVANIA
  63 Front St Upper Darby PA
"""

AUSTRALIAN = """
unit_number=3 number=45 street=SAINT KILDA type=ROAD town=SOUTHBANK province=VICTORIA postcode=3006
  3/45 St Kilda Rd, Southbank VIC 3006
  3 / 45 Saint Kilda Road|Southbank|Vic.|3006
unit_type=UNIT unit_number=3 number=45 street=SAINT KILDA type=ROAD town=MOUNT WAVERLEY \
province=VICTORIA postcode=3149
  Unit 3, 45 Saint Kilda Road, Mount Waverley, Victoria 3149
  U 3 45 St Kilda Rd Mt Waverley VIC 3149
  U3/45 St Kilda Rd|Mt. Waverley|VIC|VIC 3149
part=FLOOR 2 number=45-47 street=HIGH type=STREET
  Level 2/45-47 High St
  L2, 45-47 High St
box=GPO BOX box_number=12 town=DARWIN province=NORTHERN TERRITORY postcode=0800
  GPO Box 12, Darwin NT 800
  G.P.O. Box 12|Darwin|NT|800
box=LOCKED BAG box_number=5 town=SYDNEY province=NEW SOUTH WALES postcode=2000
  Locked Bag 5 Sydney NSW 2000
number=12 street=VICTORIA type=STREET town=VICTORIA PARK province=WESTERN AUSTRALIA
  12 Victoria St Victoria Park WA
number=60 street=DAVIS type=STREET town=RAYMOND TERRACE province=NEW SOUTH WALES
  60 Davis St, Raymond Terrace, NSW
street=ELIZABETH major_street=KING major_type=STREET town=MELBOURNE
  Cnr Elizabeth & King Streets|Melbourne
"""

CANADIAN = """
unit_number=604 number=85 street=LAUREL type=AVENUE postdirection=WEST town=CARP postcode=K0A1L0
  604-85 Laurel Ave W|Carp||K0A 1L0
  #604 - 85 Laurel Avenue West, Carp K0A1L0
  85 Laurel Ave W #604|Carp||KOA-1LO
  604-85, avenue Laurel Ouest, Carp, K0A 1L0
number=9750 street=74TH type=AVENUE town=LEDUC province=ALBERTA
  9750-74 Avenue Leduc AB
  9750 - 74th Ave, Leduc, Alta.
  9750, 74e Avenue|Leduc|Alberta
unit_number=100-102 number=1455 street=MAIN type=STREET
  100-102 - 1455 Main St
unit_number=4 number=1455 street=4TH type=AVENUE postdirection=SOUTHWEST
  4 - 1455 - 4 Ave SW
unit_number=4 number=92 street=AVENUE type=ROAD town=TORONTO province=ONTARIO
  4-92 Avenue Rd, Toronto ON
number=150 street=SAINT CATHERINE type=STREET postdirection=EAST town=GRANBY province=QUEBEC
  150 rue Sainte Catherine Est Granby QC
  150, rue Ste-Catherine E., Granby (Québec)
  150 St Catherine St E|Granby|PQ
number=150 street=ONTARIO type=STREET town=LAVAL
  150 rue Ontario, Laval
number=12 street=GARE type=ROAD part=FLOOR 2
  12 ch. de la Gare, 2e étage
box=PO BOX box_number=123 town=MAGOG
  C. P. 123, Magog
  Case postale 123|Magog
"""

IRISH = """
number=14 street=ROWAN type=PARK town=ENNIS province=COUNTY CLARE postcode=V95X2K4
  14 Rowan Park, Ennis, Co. Clare, V95 X2K4
  14 Rowan Pk Ennis County Clare V95X2K4
  14 Rowan Park|Ennis Co.Clare||v95-x2k4
number=3 street=BAGGOT type=STREET postdirection=UPPER town=DUBLIN postcode=D04
  3 Upper Baggot Street, Dublin 4
  3 Baggot St Upr, D.4
  3 Baggot Street Upper|Dublin 4
  3 Upr Baggot St|Dublin||Dublin 4
  3 Upper Baggot Street, Baile Átha Cliath 4
number=3 street=MAIN type=STREET town=DUBLIN postcode=D6WTCFN
  3 Main St, Dublin 6W, D6W TCFN
building=BALLYBEG town=MALLOW province=COUNTY CORK
  Ballybeg, Mallow, Cork
  Ballybeg Mallow Co Cork
  Ballybeg|Mallow|Contae Chorcaí
"""

NEW_ZEALAND = """
unit_number=2 number=17 street=RIMU type=STREET district=SAINT HELIERS town=AUCKLAND postcode=1071
  2/17 Rimu Street, St Heliers, Auckland 1071
  2/17 Rimu St, Saint Heliers 1071, Auckland
number=123 street=SMITH type=ROAD box=RD 2 town=GORE postcode=9772
  123 Smith Rd RD 2 Gore 9772
  123 Smith Road|R D 2, Gore||9772
  123 Smith Road, Rural Delivery 2|Gore||9772
number=1115B street=27TH type=HIGHWAY town=MORRINSVILLE
  1115 B State Highway 27, Morrinsville
  1115B SH27|Morrinsville
"""

ELSEWHERE = """
number=12 street=MG type=ROAD town=PUNE province=MAHARASHTRA postcode=411001
  12 MG Road, Pune, Maharashtra 411001
  12 M.G. Rd|Pune|Maharashtra|411 001
"""


@pytest.mark.parametrize(
    ("country", "text", "expected"),
    [
        *table("GBR", BRITISH),
        *table("USA", AMERICAN),
        *table("AUS", AUSTRALIAN),
        *table("CAN", CANADIAN),
        *table("IRL", IRISH),
        *table("NZL", NEW_ZEALAND),
        *table("IND", ELSEWHERE),
    ],
)
def test_elements_in_standard_spelling(country, text, expected):
    assert parse(text, country) == expected


def test_plain_values_are_as_written_but_postcodes_have_one_shape():
    plain = parse("Apt 2, 7 St John's Rd, Stoke-on-Trent, Staffs, st11aa", "GBR", Modifier.DEFAULT)
    assert plain == elements(
        "unit_type=APT unit_number=2 number=7 street=ST JOHN'S type=RD "
        "town=STOKE-ON-TRENT province=STAFFS postcode=ST1 1AA"
    )
    assert parse("|||60614 2210", "USA", Modifier.DEFAULT) == {"postcode": "60614-2210"}
    assert parse("|||ng1 1a", "GBR", Modifier.DEFAULT) == {"postcode": "NG1 1A"}


def test_standard_abbreviations():
    short = parse(
        "12 North Saint Clair Avenue Suite 3, Fort Wayne, Indiana",
        "USA",
        Modifier.STANDARD_ABBREVIATION,
    )
    assert short == elements(
        "unit_type=STE unit_number=3 number=12 predirection=N street=ST CLAIR type=AVE "
        "town=FT WAYNE province=IN"
    )


@pytest.mark.parametrize(
    ("country", "province", "postcode", "derived"),
    [
        ("USA", "", "2139", "MA"),
        ("USA", "", "60614-2210", "IL"),
        ("USA", "Ohio", "60614", "OH"),
        ("AUS", "", "2600", "ACT"),
        ("AUS", "", "800", "NT"),
        ("CAN", "", "h2x1x1", "QC"),
        ("GBR", "", "NG1 1AS", None),
    ],
)
def test_a_missing_state_is_derived_from_the_postcode(country, province, postcode, derived):
    (found,) = parse_rows([["", "", province, postcode]], [country])
    assert found.get((Element.PROVINCE, Modifier.DERIVED)) == derived


def test_lines_may_be_blank_missing_or_in_one_cell():
    tags = (Tag.PREMISE_AND_STREET, Tag.ADDRESS, Tag.ADDRESS, Tag.ADDRESS)
    rows = [["Flat 4", "", "12 Elm Rd", "Leeds"], [None, "Flat 4\r\n12 Elm Rd", " ", "Leeds"]]
    (on_one_line,) = parse_rows([["Flat 4, 12 Elm Rd, Leeds"]], ["GBR"], [Tag.ADDRESS])
    assert parse_rows(rows, ["GBR", "GBR"], tags) == [on_one_line, on_one_line]


@pytest.mark.parametrize(
    "piece", ["WORD ", "1", "0", "A,", "1/", "OLD ST JOHN ST ", "FLOOR 1", "-"]
)
@pytest.mark.parametrize("country", ["GBR", "USA"])
def test_huge_cells_lose_no_letter_or_digit(country, piece):
    text = "X " + piece * (200_000 // len(piece))
    for row in ([text, "", "", ""], ["", text, "", ""], ["", "", text, ""]):
        (found,) = parse_rows([row], [country])
        kept = plain_text(found)
        assert len(re.findall(r"[A-Z1-9]", kept)) == len(re.findall(r"[A-Z1-9]", text))


WORDS = """
    12 7a 3/45 1-2 1st , , , # & - / . N West St Rd Court Hill House Flat A Floor Ground Basement
    PO Box Hwy US The Old of Block Leeds New York Kent CT VIC UK France NG1 1AS 60614 3006 Rose
    Strete é 王 \0
""".split()
long_lines = st.lists(st.sampled_from([*WORDS, "Zebedee"]), max_size=70).map(" ".join)
texts = st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join) | st.text(max_size=20)
places = st.sampled_from(["", "", "Leeds", "New York", "Kent"]) | texts
rows = st.tuples(texts, places, places, st.sampled_from(["", "", "NG11AS", "2139"]) | texts)
countries = st.sampled_from(["GBR", "USA", "AUS", "CAN", "IRL", "NZL", "IND"])


@settings(max_examples=60)
@given(st.lists(st.tuples(rows, countries), min_size=2, max_size=6))
def test_a_batch_equals_its_rows_one_by_one(records):
    together = parse_rows([row for row, _ in records], [country for _, country in records])
    for (row, country), expected in zip(records, together, strict=True):
        filled = [place for place, value in enumerate(row) if value]
        cells = [row[place] for place in filled]
        tags = [TAGS[place] for place in filled]
        assert parse_rows([cells], [country], tags) == [expected]


@settings(max_examples=60)
@given(st.lists(long_lines, max_size=20), countries)
def test_no_line_loses_an_unknown_word(lines, country):
    parsed = parse_rows([[line] for line in lines], [country] * len(lines), [Tag.ADDRESS])
    for line, found in zip(lines, parsed, strict=True):
        assert plain_text(found).upper().count("ZEBEDEE") == line.count("Zebedee")
