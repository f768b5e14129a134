"""The facts of each country, and the proof that a new one needs only its module and one entry."""

import pyarrow as pa
import pytest

from samewise.core.records import Source
from samewise.core.shipped import RULESETS
from samewise.core.tags import Tag
from samewise.io.detect.profile import Damage, profile_source
from samewise.io.detect.tags import guess_country, guess_tags
from samewise.standardise.addresses.classes import EndingClass
from samewise.standardise.addresses.grammar import Rule
from samewise.standardise.addresses.postcodes import Repair, Repairs
from samewise.standardise.addresses.profile import Profile
from samewise.standardise.addresses.rules import endings, places, postcodes, streets
from samewise.standardise.addresses.rules.terms import BRITISH_STREET_TERMS
from samewise.standardise.countries import codes, country_code, elsewhere, registry, united_kingdom
from samewise.standardise.countries.country import Clues, Country
from standardising import standardised, value_of

WORDS_OF_PENGUINIA = """
[street types]
SLIDE/SLD

[home country]
PENGUINIA

[provinces]
ROSS SHELF/RS, WEDDELL/WD

[postcode starts]
RS 00-49, WD 50-99
"""


def penguinia(word_file):
    """Return a made-up country, as its module would. It borrows the code of Antarctica."""
    number_then_door = Rule(
        "street, house number and door",
        """
        start STREET:(word+) TYPE:(street_type)
        NUMBER:(number) IGNORED:(slash) UNIT_NUMBER:(number)
        """,
        example="[STREET: Krill] [TYPE: Slide] [NUMBER: 7] [IGNORED: /] [UNIT_NUMBER: 2]",
    )
    return Country(
        code="ATA",
        names=("Penguinia", "The Floes"),
        territories=("BVT",),
        addresses=Profile(
            word_file=word_file,
            postcode_classes={"9{5}": EndingClass.POSTCODE},
            ending_rules=endings.ending_rules(postcodes.NUMERIC_POSTCODE),
            street_terms=BRITISH_STREET_TERMS,
            street_rules=[number_then_door, *streets.BRITISH_STREETS, *places.PLACES],
            repair_postcodes=Repairs(Repair("A-9{5}", "^P-", "", example=("P-51234", "51234"))),
        ),
        clues=Clues(
            by_tag={Tag.COUNTRY: "Penguinia", Tag.POSTCODE: r"P-\d{5}", Tag.PHONE: r"\+672.*"},
            unmistakable_postcode=r"P-\d{5}",
            states="Ross Shelf|Weddell",
        ),
        day_first=False,
        calling_code="672",
        phone_without_zero=r"^9\d{5}$",
        presets="USA",
    )


def forget_country_names():
    for cached in (codes.country_names, codes._all_names, codes._code_of_key):
        cached.cache_clear()


@pytest.fixture
def with_penguinia(tmp_path):
    word_file = tmp_path / "ATA.txt"
    word_file.write_text(WORDS_OF_PENGUINIA, encoding="utf-8")
    registry.COUNTRIES.append(penguinia(word_file))
    forget_country_names()
    yield
    registry.COUNTRIES.pop()
    forget_country_names()


@pytest.mark.usefixtures("with_penguinia")
class TestANewCountry:
    def test_is_known_by_its_names(self):
        assert country_code("the floes") == "ATA"
        assert codes.country_names()["ATA"] == "Penguinia"

    def test_reads_its_addresses_in_a_mixed_list(self):
        rows = ["Krill Sld 7/2, Rookery|P-51234|Penguinia", "12 High St, Leeds|LS11AA|"]
        abroad, at_home = standardised("ADDRESS POSTCODE COUNTRY", rows, "GBR")
        expected = {
            "MINORSTREET_DESCRIPTION": "KRILL",
            "MINORSTREET_TYPE.STANDARDSPELLING": "SLIDE",
            "MINORSTREET_NUMBER": "7",
            "SUBBUILDING_NUMBER": "2",
            "LOCALITY": "ROOKERY",
            "POSTCODE": "51234",
            "PROVINCE.DERIVED": "WD",
            "COUNTRY": "ATA",
        }
        assert {name: abroad.get(name) for name in expected} == expected
        assert at_home["POSTCODE"] == "LS1 1AA"

    @pytest.mark.parametrize("code", ["ATA", "BVT"])
    def test_orders_its_dates_and_its_territory_s(self, code):
        assert value_of("DATE", "03/04/1980", "DATE", code) == "1980-03-04"

    def test_is_guessed_and_so_are_its_columns(self):
        source = Source.of_rows("list", ["A", "B", "C"], [["Weddell", "P-51234", "+672 912 3456"]])
        tags = guess_tags(source)
        assert [tagged.tag for tagged in tags] == [Tag.PROVINCE, Tag.POSTCODE, Tag.PHONE]
        assert guess_country(source.tagged(tags)) == "ATA"

    def test_has_its_damaged_phones_noticed(self):
        source = Source.of_rows("list", ["Phone"], [["912345"]])
        (column,) = profile_source(source.tagged(guess_tags(source)), "ATA")
        assert [notice.damage for notice in column.notices] == [Damage.LOST_ZEROS]

    def test_chooses_its_presets(self):
        assert registry.preset_country("ATA") == "USA"


@pytest.mark.parametrize(("code", "presets"), [("USA", "USA"), (None, "GBR"), ("FRA", "AUS")])
def test_the_presets_that_serve_a_country(code, presets):
    assert registry.preset_country(code) == presets


def test_every_country_is_served_by_preset_files():
    with_files = {file.name[:3] for file in RULESETS.glob("*_Default.rules")}
    assert {registry.preset_country(country.code) for country in registry.COUNTRIES} == with_files


@pytest.mark.parametrize(
    ("code", "day_first"),
    [("GBR", True), ("USA", False), ("PRI", False), ("PHL", False), ("FRA", True)],
)
def test_the_order_of_dates(code, day_first):
    assert registry.day_first_in(code) is day_first


def test_every_postcode_repair_mends_its_example():
    kernels = [united_kingdom.REPAIRS, elsewhere.ADDRESSES.repair_postcodes]
    for country in registry.COUNTRIES:
        profile = country.addresses
        if isinstance(profile, Profile):
            kernels += [profile.repair_postcodes, profile.restore_zeros]
        else:
            kernels.append(Repairs(*profile.postcode_repairs))

    for repairs in kernels:
        if not isinstance(repairs, Repairs):
            continue
        for repair in repairs.repairs:
            damaged, mended = repair.example
            assert repairs(pa.array([damaged])).to_pylist() == [mended]
            assert Repairs(repair)(pa.array([damaged])).to_pylist() == [mended]
