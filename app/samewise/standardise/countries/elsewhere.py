"""What is known of the countries that have no module. A country's own module overrules this."""

from __future__ import annotations

from samewise.standardise.addresses.classes import EndingClass
from samewise.standardise.addresses.postcodes import SPREADSHEET_DECIMAL, Repair, Repairs
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.rules import endings, places, postcodes, streets, units
from samewise.standardise.addresses.rules.terms import AMERICAN_STREET_TERMS
from samewise.standardise.addresses.word_lists import WORD_FOLDER
from samewise.standardise.countries.united_kingdom import INWARD_SHAPE, OUTWARD_SHAPE

_POSTCODE_SHAPES = (
    "9{4,7}",
    "9{2,5}-9{3,4}",  # as in Poland, Portugal and Brazil
    "A9A9A9",  # as in Canada
    "9999AA",  # as in the Netherlands
    OUTWARD_SHAPE + INWARD_SHAPE,
)

ADDRESSES = Profile(
    word_file=WORD_FOLDER / "generic.txt",
    postcode_classes={
        "|".join(_POSTCODE_SHAPES): EndingClass.POSTCODE,
        OUTWARD_SHAPE: EndingClass.OUTWARD,
        INWARD_SHAPE: EndingClass.INWARD,
        "999": EndingClass.NEAR_POSTCODE,
    },
    ending_rules=endings.ending_rules(postcodes.ANY_POSTCODE),
    street_terms=AMERICAN_STREET_TERMS,
    street_rules=[
        *units.BOXES,
        *units.FLATS_AND_FLOORS,
        *streets.AMERICAN_SURE_STREETS,
        streets.NUMBER_AFTER_STREET,
        *streets.AMERICAN_OTHER_STREETS,
        *places.BUILDINGS,
        places.WHOLE_TOWN,
        *places.PLACES,
    ],
    repair_postcodes=Repairs(
        Repair(r"A9A-?9A9", r"^(...)-?", r"\1 ", example=("V8V2G9", "V8V 2G9")),
        Repair(r"9999AA", r"^(....)", r"\1 ", example=("1015CJ", "1015 CJ")),
        SPREADSHEET_DECIMAL,
    ),
)

# A Canadian postcode could be nothing else, so it shows that a column holds postcodes.
UNMISTAKABLE_POSTCODE = r"[A-Z]\d[A-Z] ?\d[A-Z]\d"

MONTH_FIRST_COUNTRIES = frozenset({"PHL", "FSM", "MHL"})

# What people call countries, beside their ISO names. The first is the name to show.
EVERYDAY_NAMES: dict[str, tuple[str, ...]] = {
    "ARE": ("United Arab Emirates", "UAE"),
    "AUT": ("Austria", "Osterreich"),
    "BEL": ("Belgium", "Belgique", "Belgie"),
    "BOL": ("Bolivia",),
    "BRA": ("Brazil", "Brasil"),
    "BRN": ("Brunei",),
    "CHE": ("Switzerland", "Schweiz", "Suisse", "Svizzera"),
    "CHN": ("China", "PRC", "People's Republic of China"),
    "CIV": ("Côte d'Ivoire", "Ivory Coast"),
    "COD": ("Democratic Republic of the Congo", "DR Congo", "DRC"),
    "COG": ("Congo", "Republic of the Congo"),
    "CPV": ("Cabo Verde", "Cape Verde"),
    "CZE": ("Czechia", "Czech Republic"),
    "DEU": ("Germany", "Deutschland"),
    "DNK": ("Denmark", "Danmark"),
    "ESP": ("Spain", "España"),
    "FIN": ("Finland", "Suomi"),
    "FLK": ("Falkland Islands",),
    "FSM": ("Micronesia",),
    "IRN": ("Iran",),
    "ITA": ("Italy", "Italia"),
    "KOR": ("South Korea", "Korea", "Republic of Korea"),
    "LAO": ("Laos",),
    "MAC": ("Macao", "Macau"),
    "MDA": ("Moldova",),
    "MKD": ("North Macedonia", "Macedonia"),
    "MMR": ("Myanmar", "Burma"),
    "NLD": ("Netherlands", "Holland", "Nederland"),
    "NOR": ("Norway", "Norge"),
    "POL": ("Poland", "Polska"),
    "PRK": ("North Korea",),
    "PSE": ("Palestine",),
    "RUS": ("Russia",),
    "SHN": ("Saint Helena",),
    "SWE": ("Sweden", "Sverige"),
    "SWZ": ("Eswatini", "Swaziland"),
    "SYR": ("Syria",),
    "TLS": ("Timor-Leste", "East Timor"),
    "TUR": ("Türkiye", "Turkey"),
    "TWN": ("Taiwan",),
    "TZA": ("Tanzania",),
    "VAT": ("Vatican City", "Vatican"),
    "VEN": ("Venezuela",),
    "VGB": ("British Virgin Islands",),
    "VIR": ("US Virgin Islands",),
    "VNM": ("Vietnam",),
}
