"""Every country has presets, though only three have files."""

import pyarrow as pa
import pytest

import samewise
from samewise.core.errors import NotFoundError, SamewiseError
from samewise.library.presets import load_preset
from samewise.library.settings import Library, Scope


@pytest.mark.parametrize("name", ["DEU_Contact_Default", "pol_location_default"])
def test_a_borrowed_preset_has_its_own_name_and_country(name):
    settings = load_preset(name)
    assert settings.name.casefold() == name.casefold()
    assert settings.default_country == name[:3].upper()
    assert Library().load(name).default_country == name[:3].upper()


def test_a_code_that_is_no_country_has_no_preset():
    with pytest.raises(NotFoundError):
        load_preset("XXX_Contact_Default")


def test_a_borrowed_preset_can_be_copied_and_flattened_but_not_replaced():
    library = Library()
    document = library.read("FRA_Household_Default")
    assert "@include" not in document.flat().text
    assert library.entry("FRA_Household_Default").description

    assert library.copy("FRA_Household_Default", "Mine").level is Scope.USER
    assert library.load("Mine").default_country == "FRA"
    with pytest.raises(SamewiseError, match="is a preset"):
        library.save(document)


@pytest.mark.parametrize("preset", ["GBR", "USA", "AUS", "DEU"])
def test_a_postcode_proves_the_same_under_any_preset(preset):
    rows = [
        {"Address": "12 Oak Street", "Postcode": postcode, "Country": country}
        for postcode, country in [
            ("60614", "US"),
            ("60614-2210", "US"),
            ("LS9 8AA", "GB"),
            ("LS9 7XY", "GB"),
        ]
    ]
    result = samewise.dedupe(pa.Table.from_pylist(rows), settings=f"{preset}_Location_Default")
    chicago, with_extension, leeds, nearby = result.table["cluster_id"].to_pylist()
    assert chicago == with_extension
    assert leeds != nearby
