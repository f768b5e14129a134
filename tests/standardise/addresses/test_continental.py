"""Continental addresses: the forms that read alike, those that do not, and each rule's example."""

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samewise
from grammar_examples import cells_of, marked_words
from samewise.core.caches import clear_personal_caches
from samewise.standardise.addresses.classes import Role
from samewise.standardise.addresses.continental.endings import ENDING_RULES
from samewise.standardise.addresses.continental.profile import ContinentalProfile
from samewise.standardise.addresses.continental.splitting import Splitter
from samewise.standardise.addresses.grammar import CompiledRule
from samewise.standardise.countries import country_names
from samewise.standardise.countries.registry import COUNTRIES
from standardising import standardised

TAGS = "ADDRESS LOCALITY PROVINCE POSTCODE"
SHOWN = {
    "number": "MINORSTREET_NUMBER",
    "street": "MINORSTREET_DESCRIPTION",
    "type": "MINORSTREET_TYPE",
    "door": "SUBBUILDING_NUMBER",
    "floor": "SUBBUILDING_DESCRIPTION",
    "block": "BUILDING_NUMBER",
    "box": "POBOX_NUMBER",
    "district": "DEPENDENTLOCALITY",
    "town": "LOCALITY",
    "postcode": "POSTCODE",
}

# Under each country's code are standard elements, and under those the ways to write them.
ALIKE = """
DEU
number=14A; street=LINDEN; type=STRASSE; door=L; floor=FLOOR 2; town=KIEL; postcode=24103
  Lindenstraße 14a, 2. OG links|Kiel||24103
  Lindenstr.14 A 2.OG li., D-24103 Kiel, Deutschland
  14a, Linden Strasse, 2. Stock, links|24103 Kiel
number=21; street=MUHLEN; type=WEG; town=JENA; postcode=07743
  Mühlenweg, 21|Jena||7743
  Muehlenweg Nr. 21, 7743 Jena, Thüringen
number=15; street=SAINT ANNEN; type=STRASSE; town=MUNCHEN
  Sankt-Annen-Straße 15, München
  St.-Annen-Str. 15|Munich
number=135; street=STRASSE DES 17 JUNI; town=BERLIN; postcode=10623
  Straße des 17. Juni 135, 10623 Berlin
  Str. des 17.Juni 135 10623 Berlin
box=102030; town=KIEL; postcode=24103
  Postfach 10 20 30 24103 Kiel
  PF 102030|Kiel||D-24103
AUT
number=12; street=KIRCHEN; type=GASSE; door=14; block=2; town=WIEN; postcode=1060
  Kirchengasse 12/2/14, A-1060 Wien
  Kircheng. 12 Stiege 2 Top 14|Vienna||1060
  Kirchengasse 12/2/Tür 14, 1060 Wien
CHE
number=8; street=RHONE; type=RUE; box=12; town=GENEVE; postcode=1204
  Rue du Rhône 8, Case postale 12, CH-1204 Genève GE
  8, r. du Rhone, CP 12|Genf||1204
FRA
number=9B; street=8 MAI 1945; type=AVENUE; door=G; floor=FLOOR 1; block=A; town=NANTES
  Bât A 9 bis av. du 8 Mai 1945 1er étage gauche, NANTES
  9bis, avenue du Huit-Mai-1945, bâtiment A, étage 1, gauche|Nantes Cedex 1
number=9; street=EGLISE; type=RUE; box=70018; town=CHOISY ROI; postcode=94600
  9 rue de l'Église CS 70018, 94600 Choisy-le-Roi
  RUE DE L EGLISE, 9, CS70018|CHOISY LE ROI||F-94600
BEL
number=1200; street=WATERLOO; type=BOULEVARD; door=3; town=UCCLE; postcode=1180
  Boulevard de Waterloo 1200/3, B-1180 Uccle
  1200 bd de Waterloo bte 3|Ukkel||1180
NLD
number=22; street=1 HELMERS; type=STRAAT; door=3; town=AMSTERDAM; postcode=1053KX
  Eerste Helmersstraat 22-III, 1053 KX Amsterdam
  1e Helmersstr. 22-3 1053KX Amsterdam
  1ste Helmersstraat 22 3 hoog|Amsterdam||1053 kx
box=1234; town=AMSTERDAM; postcode=1000AB
  Postbus 1234, 1000 AB Amsterdam
ESP
number=27; street=SUECA; type=CALLE; door=I; floor=FLOOR 3; town=VALENCIA; postcode=46005
  C/ Sueca, 27, 3º izq., 46005 Valencia (Valencia)
  Calle de Sueca nº 27 3 Izda|Valencia||46005
  C/Sueca 27, piso tercero, puerta izquierda, 46005 Valencia
number=27; street=GENERAL PRIM; type=AVENIDA; door=1; floor=FLOOR 2; town=BARCELONA; postcode=08005
  Avda. del Gral. Prim 27, 2º 1ª, 8005 Barcelona
  Avinguda General Prim, 27, 2n 1a|Barcelona||08005
  Av. General Prim 27 2-1, 08005 Barcelona
number=27; street=SUECA; type=CALLE; floor=GROUND FLOOR; town=VALENCIA
  Calle Sueca 27, bajo, Valencia
  Calle Sueca 27 - Planta Baja|Valencia
number=KM 12.5; street=TOLEDO; type=CARRETERA; town=GETAFE
  Ctra. de Toledo, km 12,5, Getafe
  Carretera Toledo s/n Km. 12.5|Getafe
ITA
number=12A; street=GARIBALDI; type=VIALE; door=3; town=ROMA; postcode=00184
  V.le G. Garibaldi, 12/A int. 3, 00184 Roma (RM)
  Viale Giuseppe Garibaldi n. 12a, interno 3|Rome|Lazio|184
number=14A; street=CASSIA; type=VIA; block=B; town=VERONA
  Via Cassia 14/A, scala B, Verona
  V. Cassia, 14 a, sc. B|Verona
number=6; street=ROMA; type=VIA; town=TORRE GRECO
  Via Roma 6, Torre del Greco
number=SN; street=20 SETTEMBRE; type=VIA; town=PISA
  Via XX Settembre snc|Pisa
  V. Venti Settembre s.n.c., Pisa
PRT
number=12; street=DOUTOR ALMEIDA; type=RUA; door=D; floor=FLOOR 2; town=LISBOA; postcode=1000001
  R. Dr. Almeida, n.º 12, 2º Dto, 1000-001 Lisboa
  Rua Doutor Almeida 12 - 2.º andar direito|Lisboa||1000 001
BRA
number=1578; street=13 MAIO; type=RUA; door=12; block=B; district=JARDIM SUL; town=ITU
  Rua Treze de Maio, 1.578, Apto 12 Bl. B - Jd. Sul, Itu - SP
  R. 13 de Maio 1578 bloco B ap. 12 Bairro Jardim Sul|Itu|SP
number=5; street=AUGUSTA; type=RUA; town=SAINT PAULO; postcode=01310200
  Rua Augusta, 5, São Paulo - SP, CEP 01.310-200
  R. Augusta 5|S. Paulo|SP|1310200
MEX
number=123; street=5 MAYO; type=AVENIDA; door=4; district=JUAREZ; town=PUEBLA; postcode=72000
  Av. 5 de Mayo No. 123 Int. 4, Col. Juárez, C.P. 72000, Puebla, Pue.
  Avenida Cinco de Mayo #123-4, Juarez|Puebla|Puebla|72000
POL
number=12; street=DLUGA; type=ULICA; door=4; town=WARSZAWA; postcode=00950
  ul. Długa 12/4, 00-950 Warszawa
  ulica Dluga 12 m. 4|Warszawa||00-950
SWE
number=12A; street=STOR; type=GATAN; town=STOCKHOLM; postcode=11455
  Storgatan 12 A, 114 55 Stockholm
  Storg. 12a|Stockholm||SE-114 55
JPN
number=1.2.3; street=銀座; floor=FLOOR 5; town=中央区; postcode=1040061
  〒104-0061 東京都中央区銀座一丁目2番3号 5階
  銀座１−２−３ ５Ｆ|中央区|東京都|104-0061
number=4.2.26; street=北16条西; door=301; district=北区; town=札幌市
  北区北16条西4丁目2-26-301|札幌市
  北海道札幌市北区北十六条西４丁目２番２６号 301号室|札幌市北区
TWN
number=45; street=中山北路2段; floor=FLOOR 3; district=中山區; town=TAIPEI CITY; postcode=104
  104臺北市中山區中山北路二段45號3樓
  中山區中山北路2段45號3F|台北市||104
KOR
number=99; street=청파로49길; district=용산구; town=SEOUL
  서울특별시 용산구 청파로49길 99
  서울시용산구청파로49길99
THA
number=99/1; street=สุขุมวิท; district=แสนสุข; town=เมือง; postcode=20130
  99/1 หมู่ 5 ถนนสุขุมวิท ต.แสนสุข อ.เมือง จ.ชลบุรี 20130
  ๙๙/๑ ม.5 ถ.สุขุมวิท ตำบลแสนสุข|อ.เมือง||20130
"""


def alike_cases():
    country = ""
    expected = {}
    for line in ALIKE.strip().splitlines():
        if line.startswith(" "):
            yield pytest.param(country, line.strip(), expected, id=line.strip())
        elif "=" in line:
            expected = dict(entry.split("=") for entry in line.split("; "))
        else:
            country = line


def cells(text):
    return [*text.split("|"), "", "", ""][:4]


@pytest.mark.parametrize(("country", "text", "expected"), list(alike_cases()))
def test_the_forms_of_an_address_read_alike(country, text, expected):
    (row,) = standardised(TAGS, [cells(text)], country)
    found = {
        name: row.get(f"{element}.STANDARDSPELLING", row[element])
        for name, element in SHOWN.items()
        if element in row
    }
    assert found == expected


@pytest.mark.parametrize(
    ("country", "first", "second"),
    [
        ("DEU", "Lindenweg 14, 24103 Kiel", "Lindenstraße 14, 24103 Kiel"),
        ("DEU", "Lindenweg 14 Remise, 24103 Kiel", "Lindenweg 14 Kutscherhaus, 24103 Kiel"),
        ("DEU", "Lindenweg 14 EG, 24103 Kiel", "Lindenweg 14 DG, 24103 Kiel"),
        ("DEU", "Lindenweg 14, 24103 Kiel", "Lindenweg 14/1, 24103 Kiel"),
        ("DEU", "Hauptstr. 4, 54689 Daleiden", "Hauptstr. 4, 54689 Irrhausen"),
        ("AUT", "Ringweg 4/1/7, 1060 Wien", "Ringweg 4/2/7, 1060 Wien"),
        ("FRA", "9 rue Haute, 44000 Nantes", "9 bis rue Haute, 44000 Nantes"),
        ("FRA", "9 rue Haute, 02130 Cierges", "9 rue Haute, 02130 Dravegny"),
        ("FRA", "9 rue du 8 Mai, 44000 Nantes", "9 rue du 9 Mai, 44000 Nantes"),
        ("BEL", "Kerkstraat 12 bus 3, 9000 Gent", "Kerkstraat 12 bus 4, 9000 Gent"),
        ("NLD", "Kerkstraat 22-1, 1053 KX Amsterdam", "Kerkstraat 22-3, 1053 KX Amsterdam"),
        ("NLD", "1e Kerkstraat 2, 1053 KX Amsterdam", "2e Kerkstraat 2, 1053 KX Amsterdam"),
        ("ESP", "C/ Sueca 27, 3º izq, 46005 Valencia", "C/ Sueca 27, 3º dcha, 46005 Valencia"),
        ("ESP", "Ctra. de Toledo km 12, 28905 Getafe", "Ctra. de Toledo km 14, 28905 Getafe"),
        ("BRA", "Rua A, 12, Campinas, 13010-000", "Rua E, 12, Campinas, 13010-000"),
        ("MEX", "Pino Mz 5 Lt 12, 55120 Ecatepec", "Pino Mz 6 Lt 12, 55120 Ecatepec"),
        ("JPN", "〒231-0861 横浜市中区元町1-13", "〒231-0861 横浜市中区元町1-5"),
    ],
)
def test_two_doors_stay_apart(country, first, second):
    table = pa.table({"Address": [first, first.upper(), second]})
    result = samewise.dedupe(
        table, tags={"Address": "ADDRESS"}, settings=f"{country}_Location_Default"
    )
    door, same_door, other_door = result.table["cluster_id"].to_pylist()
    assert door == same_door != other_door


def all_rules():
    rules = dict.fromkeys(ENDING_RULES)
    for country in COUNTRIES:
        if isinstance(country.addresses, ContinentalProfile):
            rules |= dict.fromkeys(country.addresses.street_rules)
    return list(rules)


@pytest.mark.parametrize("rule", all_rules(), ids=lambda rule: rule.name)
def test_a_rule_claims_what_its_example_marks(rule, monkeypatch):
    """An example starts with the code of its country."""
    country, _, example = rule.example.partition(": ")
    tokens = []
    claimed = []
    split = Splitter.split
    apply = CompiledRule.apply

    def recording_split(splitter, lines):
        result = split(splitter, lines)
        tokens.extend(result.words.take(result.codes).to_pylist())
        return result

    def recording_apply(compiled, row):
        result = apply(compiled, row)
        if compiled.rule is rule:
            changes = zip(tokens, row, result, strict=False)
            claimed.extend(Role(after).name for _, before, after in changes if before != after)
        return result

    monkeypatch.setattr(Splitter, "split", recording_split)
    monkeypatch.setattr(CompiledRule, "apply", recording_apply)
    # The resolvers remember their answers, and would not run the rule again.
    clear_personal_caches()
    standardised(f"{TAGS} COUNTRY", [[*cells("|".join(cells_of(example))), country]], country)
    assert claimed == [role for _, role in marked_words(example)]


def test_every_country_reads_an_address():
    codes = list(country_names())
    rows = [["12 Kestrel Road", "Northam", "", "", code] for code in codes]
    for row in standardised(f"{TAGS} COUNTRY", rows):
        assert (row["MINORSTREET_NUMBER"], row["LOCALITY"]) == ("12", "NORTHAM")


PIECES = (
    "Rue Hauptstr. C/ 12 3º a bis - / , ( s/n km Apto 24103 1053 KX RM São Paulo 東京都 1丁目 ถนน"
)
lines = st.lists(st.sampled_from(PIECES.split()) | st.text(max_size=3), max_size=9).map(" ".join)


@settings(max_examples=60, deadline=None)
@given(
    st.lists(st.tuples(lines, lines, lines, lines), min_size=2, max_size=4),
    st.sampled_from(["DEU", "FRA", "NLD", "ESP", "ITA", "BRA", "JPN", "CHN", "KOR", "THA"]),
)
def test_any_text_reads_in_a_batch_as_it_does_alone(rows, country):
    def door_of(row):
        return {element: row.get(element) for element in SHOWN.values()}

    together = standardised(TAGS, rows, country)
    alone = [standardised(TAGS, [row], country)[0] for row in rows]
    assert list(map(door_of, together)) == list(map(door_of, alone))
