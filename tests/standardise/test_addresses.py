"""Expected elements are written by role (see address_rules.py): `N=12 S=HIGH T=STREET`."""

import re

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from samewise.columns import TextColumn
from samewise.standardise.address_rules import ELEMENT_OF_ROLE
from samewise.standardise.addresses import parse_addresses
from samewise.standardise.vocabulary import Element, Modifier
from samewise.tags import Tag

TAGS = (Tag.ADDRESS, Tag.LOCALITY, Tag.PROVINCE, Tag.POSTCODE)


def parse_rows(rows, countries, tags=TAGS):
    """For each row, its values that are not blank, by element and modifier."""
    fields = {}
    for place, tag in enumerate(tags):
        fields.setdefault(tag, []).append(pa.array([row[place] for row in rows], pa.string()))
    parsed = [{} for _ in rows]
    for name, lazy in parse_addresses(fields, TextColumn.encode(countries)).items():
        column = lazy() if callable(lazy) else lazy
        values = column.values.to_pylist()
        assert values[0] == "" and len(set(values)) == len(values)
        for found, value in zip(parsed, column.to_list(), strict=True):
            found.update({name: value} if value else {})
    return parsed


def parse(text, country, modifier=Modifier.STANDARD_SPELLING, tags=TAGS):
    """`text` has a bar between columns."""
    row = text.split("|")
    (found,) = parse_rows([row], [country], tags[: len(row)])
    return {
        role: found.get((element, modifier), found[element, Modifier.DEFAULT])
        for role, element in ELEMENT_OF_ROLE.items()
        if (element, Modifier.DEFAULT) in found
    }


def elements(text):
    return dict(re.findall(r"([A-Z])=(.*?)(?= [A-Z]=|$)", text))


def table(country, text):
    """Each unindented line gives elements, and the lines under it are addresses that have exactly those."""
    expected = {}
    for line in text.strip().splitlines():
        if line.startswith(" "):
            yield pytest.param(country, line.strip(), expected, id=line.strip())
        else:
            expected = elements(line)


BRITISH = """
V=FLAT U=4 N=12 S=GREYSON T=LANE L=NOTTINGHAM Z=NG11AS
  Flat 4, 12 Greyson Lane|NOTTINGHAM||NG1 1AS
  flat 4 12 greyson ln nottingham ng11as
  Flat4,,12 Greyson Ln.,Nottingham,NG1 1AS|Nottingham||ng1-1as
  12 Greyson Lane Flat No. 4 Nottingham|Nottingham||NG1 1AS
  Flat 4, 12 Greyson Lane|Nottingham NG1 1AS
  Flat 4, 12 Greyson Lane|Nottingham|NG1 1AS
V=FLAT U=12 B=ROSE G=COURT S=HIGH T=STREET L=LEEDS
  Flat 12, Rose Court, High Street, Leeds
  flat 12 rose ct high st leeds
U=12 B=ROSE G=COURT S=HIGH T=STREET L=LEEDS
  12 Rose Court, High Street, Leeds
  12 Rose Court High Street Leeds
N=63A S=KELBURN T=STREET
  63A Kelburn St
  63 a Kelburn St
  Flat A, 63 Kelburn St
  Flat A 63 Kelburn St
  63 Kelburn St, Flat A
V=SUITE U=J N=8 S=ORMOND T=STREET
  Suite J, 8 Ormond St
S=SCHOOL T=GROVE L=ACTON
  School Grove|Acton
V=FLAT U=2/1 N=48 S=KELBURN T=STREET
  Flat 2/1, 48 Kelburn Street
U=2/1 N=48 S=KELBURN T=STREET
  2/1 48 Kelburn St
V=UNIT U=1 B=SWEET N SOUR CHINESE G=TAKEAWAY N=1127 S=BOLTON T=ROAD
  Sweet N Sour Chinese Takeaway, Unit 1, 1127 Bolton Road
B=SWEET N SOUR CHINESE G=TAKEAWAY L=BRADFORD
  Sweet N Sour Chinese Takeaway|Bradford
S=QUEENS T=PARADE L=CHELTENHAM Z=GL50
  Queens Parade|Cheltenham||GL50
  Queen's Parade Cheltenham GL50
B=HANCOCK G=BUILDING S=GRACE T=AVENUE L=NOTTINGHAM
  Hancock Building, Grace Avenue, Nottingham
B=HAWES LANE G=SURGERY S=HAWES T=LANE L=ROWLEY REGIS P=WEST MIDLANDS
  Hawes Lane Surgery, Hawes Lane, Rowley Regis, W. Mids
B=ROSE G=COTTAGE D=KEYSOE L=BEDFORD
  Rose Cottage, Keysoe, Bedford
  Rose Cottage Keysoe Bedford
  Rose Cottage|Keysoe, Bedford
N=12 S=NORTH T=ROAD L=SAINT ALBANS P=HERTFORDSHIRE Z=AL11AA C=GBR
  12 North Road St Albans Herts AL1 1AA UK
  12 North Rd, St. Albans, Hertfordshire, England, AL1 1AA, United Kingdom
N=12 S=PARK T=LANE L=FOREST HILL Z=SE231AA
  12 Park Lane Forest Hill SE23 1AA
  12 Park La, Forest Hill, SE23 1AA
N=12 S=GREEN T=WAY D=WEST PARK L=LEEDS
  12 Green Way, West Park, Leeds
N=12 S=THE AVENUE L=STOCKTON ON TEES P=COUNTY DURHAM
  12 The Avenue, Stockton-on-Tees|Stockton on Tees|Co. Durham
  12 The Ave, Stockton upon Tees, Durham
N=12 S=HIGH T=STREET L=MAIDSTONE P=KENT
  12 High St, Maidstone|Kent
  12 High Stret|Maidstone|Kent
  12, High Street, 12 High St, Maidstone Maidstone Kent
N=8 S=ELM T=GROVE L=GROVE
  8 Elm Grove|Grove
N=12 S=COURT T=STREET L=EARLS COLNE
  12 Court St, Earls Colne
N=7-11 S=SAINT JOHNS T=ROAD Z=RM11AA
  7 - 11 St. John's Rd., RM1 1AA
  7 to 11 Saint Johns Road|||RM11AA
N=5 S=BEACON T=WAY J=BRIGHTON K=STREET L=HULL
  5 Beacon Way, Brighton Street, Hull
V=FLAT F=GROUND FLOOR N=45 S=BAKER T=STREET
  Ground Floor Flat, 45 Baker St
  Ground Floor Flat 45 Baker St
  Flat Gnd Flr 45 Baker St
V=FLAT F=FLOOR 1 N=45 S=BAKER T=STREET
  First Floor Flat, 45 Baker St
  45 Baker St, 1st Flr Flat
V=FLAT F=BASEMENT N=45 S=BAKER T=STREET
  Basement Flat 45 Baker St
  Flat Basement, 45 Baker St
V=FLAT U=3 H=C G=BLOCK S=SMITH T=ROAD
  Flat 3, Block C, Smith Road
V=UNIT U=B2 F=FLOOR 1 N=3 S=MILL T=LANE
  Unit B2 1st Floor 3 Mill Lane
Y=PO BOX X=12 L=LEEDS
  P.O. Box 12, Leeds
  P O Box 12 Leeds
N=12 S=HIGH T=STREET L=LEEDS Z=LS11A
  12 High St, Leeds, LS1 1A
N=12 S=HIGH T=STREET L=LEEDS Z=LLS11AA
  12 High St, Leeds, LLS1 1AA
N=10 S=MAIN T=STREET L=BOSTON P=MASSACHUSETTS Z=02139 C=USA
  10 Main St, Boston, MA 02139, USA
"""

AMERICAN = """
V=APARTMENT U=A N=123 S=MAIN T=STREET
  123 Main St Apt A
U=14 N=82 S=ALDER T=BOULEVARD L=CAMBRIDGE P=MASSACHUSETTS Z=02139
  82 Alder Blvd #14, Cambridge, MA 2139
  82 Alder Boulevard # 14|Cambridge|Mass.|2139.0
  82 Alder Blvd No 14 Cambridge Massachusetts 02139-0000
N=123 A=NORTH S=WEST T=STREET
  123 N West St
  123 North West Street
N=123 A=NORTHWEST S=MAIN T=STREET
  123 N.W. Main St
  123 N W Main St
N=123 S=MAIN T=STREET L=NORTH LAS VEGAS P=NEVADA Z=890301234
  123 Main St North Las Vegas NV 89030-1234
  123 Main St|N Las Vegas|NV|890301234
N=123 S=MAIN T=COURT L=HARTFORD P=CONNECTICUT
  123 Main Ct Hartford CT
N=123 S=CLEVELAND T=COURT Z=06814
  123 Cleveland Ct 06814
N=123 S=MAIN T=STREET O=NORTHEAST Z=30301
  123 Main St NE 30301
N=123 S=MAIN T=STREET L=OMAHA P=NEBRASKA
  123 Main St Omaha NE
F=FLOOR 2 N=1 S=5TH T=AVENUE L=NEW YORK P=NEW YORK Z=10001
  1 5th Ave 2nd Fl New York New York 10001
  One Fifth Avenue, Floor 2|New York, N.Y. 10001
N=10 A=WEST S=21ST T=STREET
  10 West Twenty-First Street
  10 W 21 St
N=100 A=NORTH S=LA SALLE L=CHICAGO
  100 N La Salle|Chicago
  100 N La Salle Chicago|Chicago
  100 N La Salle Chicago
N=4250 A=NORTH S=SAINT LOUIS
  4250 N. St. Louis
N=100 S=AVENUE OF THE AMERICAS L=NEW YORK
  100 Ave of the Americas, New York
N=123 1/2 S=ELM T=STREET L=LEBANON
  123 1/2 Elm St, Lebanon
N=1234 A=WEST S=50TH T=HIGHWAY
  1234 W US Hwy 50
  1234 West Highway #50
N=9660 A=SOUTH S=1300 O=EAST
  9660 South 1300 East
S=MAIN T=STREET J=OAK K=AVENUE L=DAYTON
  Main St & Oak Ave, Dayton
Y=RR 2 BOX X=15 L=AMES P=IOWA
  RR 2 Box 15, Ames IA
  Rural Route #2, Box 15|Ames|Iowa
Y=PO BOX X=160 N=602 S=CHASE T=AVENUE
  PO Box 160 - 602 Chase Avenue
  602 Chase Ave Post Office Box 160
Y=PO BOX X=151 L=PRESQUE ISLE P=MAINE
  PO Box 151, Presque Isle, ME
N=901 S=9TH T=STREET O=NORTH L=VIRGINIA P=MINNESOTA
  901 9th Street North, Virginia, MN
N=25 S=NEFF T=ROAD L=BEND P=OREGON Z=97701
  25 Neff Road Bend OR 97701
Z=902100856
  |||90210-08560
N=1 S=ELM T=STREET
  1 Elm St|||00000
"""

AUSTRALIAN = """
U=3 N=45 S=SAINT KILDA T=ROAD L=SOUTHBANK P=VICTORIA Z=3006
  3/45 St Kilda Rd, Southbank VIC 3006
  3 / 45 Saint Kilda Road|Southbank|Vic.|3006
V=UNIT U=3 N=45 S=SAINT KILDA T=ROAD L=MOUNT WAVERLEY P=VICTORIA Z=3149
  Unit 3, 45 Saint Kilda Road, Mount Waverley, Victoria 3149
  U 3 45 St Kilda Rd Mt Waverley VIC 3149
  U3/45 St Kilda Rd|Mt. Waverley|VIC|VIC 3149
F=FLOOR 2 N=45-47 S=HIGH T=STREET
  Level 2/45-47 High St
  L2, 45-47 High St
Y=GPO BOX X=12 L=DARWIN P=NORTHERN TERRITORY Z=0800
  GPO Box 12, Darwin NT 800
  G.P.O. Box 12|Darwin|NT|800
Y=LOCKED BAG X=5 L=SYDNEY P=NEW SOUTH WALES Z=2000
  Locked Bag 5 Sydney NSW 2000
N=12 S=VICTORIA T=STREET L=VICTORIA PARK P=WESTERN AUSTRALIA
  12 Victoria St Victoria Park WA
N=60 S=DAVIS T=STREET L=RAYMOND TERRACE P=NEW SOUTH WALES
  60 Davis St, Raymond Terrace, NSW
S=ELIZABETH J=KING K=STREET L=MELBOURNE
  Cnr Elizabeth & King Streets|Melbourne
"""

ELSEWHERE = """
N=12 S=HAUPTSTRASSE L=BERLIN Z=10115
  Hauptstraße 12, 10115 Berlin
  Hauptstr. 12|Berlin||10115
N=12 S=RUE DE RIVOLI L=PARIS Z=75001 C=FRA
  12 Rue de Rivoli, 75001 Paris, France
N=123 S=KEIZERSGRACHT L=AMSTERDAM Z=1015CJ
  Keizersgracht 123, 1015 CJ Amsterdam
N=332 S=MENZIES T=STREET L=VICTORIA P=BRITISH COLUMBIA Z=V8V2G9
  332 Menzies Street, Victoria, BC V8V 2G9
Y=POSTFACH X=1234 L=BERLIN Z=10115
  Postfach 1234, 10115 Berlin
N=5 S=ЛЕНИНА L=МОСКВА Z=101000
  Ленина 5, Москва, 101000
B=東京都千代田区
  東京都千代田区
"""


@pytest.mark.parametrize(
    ("country", "text", "expected"),
    [*table("GBR", BRITISH), *table("USA", AMERICAN), *table("AUS", AUSTRALIAN), *table("DEU", ELSEWHERE)],
)
def test_elements_in_standard_spelling(country, text, expected):
    assert parse(text, country) == expected


def test_plain_values_are_as_written_but_postcodes_have_one_shape():
    plain = parse("Apt 2, 7 St John's Rd, Stoke-on-Trent, Staffs, st11aa", "GBR", Modifier.DEFAULT)
    assert plain == elements("V=APT U=2 N=7 S=ST JOHN'S T=RD L=STOKE-ON-TRENT P=STAFFS Z=ST1 1AA")
    assert parse("|||60614 2210", "USA", Modifier.DEFAULT) == {"Z": "60614-2210"}
    assert parse("|||ng1 1a", "GBR", Modifier.DEFAULT) == {"Z": "NG1 1A"}


def test_standard_abbreviations():
    short = parse("12 North Saint Clair Avenue Suite 3, Fort Wayne, Indiana", "USA", Modifier.STANDARD_ABBREVIATION)
    assert short == elements("V=STE U=3 N=12 A=N S=ST CLAIR T=AVE L=FT WAYNE P=IN")


@pytest.mark.parametrize(
    ("country", "province", "postcode", "derived"),
    [
        ("USA", "", "2139", "MA"),
        ("USA", "", "60614-2210", "IL"),
        ("USA", "Ohio", "60614", "OH"),
        ("AUS", "", "2600", "ACT"),
        ("AUS", "", "800", "NT"),
        ("GBR", "", "NG1 1AS", None),
    ],
)
def test_a_missing_state_is_derived_from_the_postcode(country, province, postcode, derived):
    (found,) = parse_rows([["", "", province, postcode]], [country])
    assert found.get((Element.PROVINCE, Modifier.DERIVED)) == derived


def test_lines_may_be_blank_missing_or_in_one_cell():
    tags = (Tag.PREMISE_AND_STREET, Tag.ADDRESS, Tag.ADDRESS, Tag.ADDRESS)
    rows = [["Flat 4", "", "12 Elm Rd", "Leeds"], [None, "Flat 4\r\n12 Elm Rd", " ", "Leeds"]]
    assert parse_rows(rows, ["GBR"] * 2, tags) == parse_rows([["Flat 4, 12 Elm Rd, Leeds"]], ["GBR"], tags[1:2]) * 2


@pytest.mark.parametrize("piece", ["WORD ", "1", "0", "A,", "1/", "OLD ST JOHN ST ", "FLOOR 1", "-"])
@pytest.mark.parametrize("country", ["GBR", "USA"])
def test_huge_cells_lose_no_letter_or_digit(country, piece):
    text = "X " + piece * (200_000 // len(piece))
    for row in ([text, "", "", ""], ["", text, "", ""], ["", "", text, ""]):
        (found,) = parse_rows([row], [country])
        kept = "".join(value for (_, modifier), value in found.items() if modifier is Modifier.DEFAULT)
        assert len(re.findall(r"[A-Z1-9]", kept)) == len(re.findall(r"[A-Z1-9]", text))


SOME_WORDS = """12 7a 3/45 1-2 1st , , , # & - / . N West St Rd Court Hill House Flat A Floor Ground Basement PO Box Hwy
    US The Old of Block Leeds New York Kent CT VIC UK France NG1 1AS 60614 3006 Rose Strete é 王 \0"""
WORDS = SOME_WORDS.split()
texts = st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join) | st.text(max_size=20)
places = st.sampled_from(["", "", "Leeds", "New York", "Kent"]) | texts
rows = st.tuples(texts, places, places, st.sampled_from(["", "", "NG11AS", "2139"]) | texts)
countries = st.sampled_from(["GBR", "USA", "AUS", "DEU"])


@settings(max_examples=60)
@given(st.lists(st.tuples(rows, countries), min_size=2, max_size=6))
def test_a_batch_equals_its_rows_one_by_one(records):
    together = parse_rows([row for row, _ in records], [country for _, country in records])
    for (row, country), expected in zip(records, together, strict=True):
        filled = [place for place, value in enumerate(row) if value]
        assert parse_rows([[row[place] for place in filled]], [country], [TAGS[place] for place in filled]) == [
            expected
        ]


@settings(max_examples=60)
@given(st.lists(st.lists(st.sampled_from([*WORDS, "Zebedee"]), max_size=70).map(" ".join), max_size=20), countries)
def test_no_line_loses_an_unknown_word(lines, country):
    for line, found in zip(
        lines, parse_rows([[line] for line in lines], [country] * len(lines), TAGS[:1]), strict=True
    ):
        kept = " ".join(value for (_, modifier), value in found.items() if modifier is Modifier.DEFAULT)
        assert kept.upper().count("ZEBEDEE") == line.count("Zebedee")
