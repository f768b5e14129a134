"""Finding countries by their codes and names."""

import pytest

from samewise.standardise.countries import alpha2, country_code, country_names


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("gb", "GBR"),
        ("U.K.", "GBR"),
        ("England", "GBR"),
        ("United States of America", "USA"),
        (" the netherlands ", "NLD"),
        ("Trinidad & Tobago", "TTO"),
        ("St Lucia", "LCA"),
        ("Cote d'Ivoire", "CIV"),
        ("AND", "AND"),
        ("", None),
        ("Atlantis", None),
    ],
)
def test_codes_names_and_everyday_names(text, code):
    assert country_code(text) == code


def test_every_country_is_found_by_its_name_and_codes():
    for code, name in country_names().items():
        assert country_code(name) == country_code(code) == country_code(alpha2(code)) == code
