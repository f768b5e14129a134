"""Countries by ISO 3166 code, by name and by the other names that people give them."""

from __future__ import annotations

import re
from functools import cache

import iso3166

from samewise.standardise.folding import fold_text

# The first is the name to show.
_EVERYDAY_NAMES = {
    "ARE": "United Arab Emirates; UAE",
    "AUS": "Australia; Aust; Commonwealth of Australia",
    "AUT": "Austria; Osterreich",
    "BEL": "Belgium; Belgique; Belgie",
    "BOL": "Bolivia",
    "BRA": "Brazil; Brasil",
    "BRN": "Brunei",
    "CHE": "Switzerland; Schweiz; Suisse; Svizzera",
    "CHN": "China; PRC; People's Republic of China",
    "CIV": "Côte d'Ivoire; Ivory Coast",
    "COD": "Democratic Republic of the Congo; DR Congo; DRC",
    "COG": "Congo; Republic of the Congo",
    "CPV": "Cabo Verde; Cape Verde",
    "CZE": "Czechia; Czech Republic",
    "DEU": "Germany; Deutschland",
    "DNK": "Denmark; Danmark",
    "ESP": "Spain; España",
    "FIN": "Finland; Suomi",
    "FLK": "Falkland Islands",
    "FSM": "Micronesia",
    "GBR": "United Kingdom; UK; Great Britain; Britain; England; Scotland; Wales; Cymru; Northern Ireland; N Ireland",
    "IRL": "Ireland; Republic of Ireland; Eire; ROI",
    "IRN": "Iran",
    "ITA": "Italy; Italia",
    "KOR": "South Korea; Korea; Republic of Korea",
    "LAO": "Laos",
    "MAC": "Macao; Macau",
    "MDA": "Moldova",
    "MKD": "North Macedonia; Macedonia",
    "MMR": "Myanmar; Burma",
    "NLD": "Netherlands; Holland; Nederland",
    "NOR": "Norway; Norge",
    "NZL": "New Zealand; Aotearoa",
    "POL": "Poland; Polska",
    "PRK": "North Korea",
    "PSE": "Palestine",
    "RUS": "Russia",
    "SHN": "Saint Helena",
    "SWE": "Sweden; Sverige",
    "SWZ": "Eswatini; Swaziland",
    "SYR": "Syria",
    "TLS": "Timor-Leste; East Timor",
    "TUR": "Türkiye; Turkey",
    "TWN": "Taiwan",
    "TZA": "Tanzania",
    "USA": "United States; America; US of A",
    "VAT": "Vatican City; Vatican",
    "VEN": "Venezuela",
    "VGB": "British Virgin Islands",
    "VIR": "US Virgin Islands",
    "VNM": "Vietnam",
}


def country_code(text: str) -> str | None:
    """The alpha-3 code of the country that the text names by code, name or everyday name."""
    return _codes().get(_key(text))


def alpha2(code: str) -> str:
    """The alpha-2 code for an alpha-3 code; blank if there is none."""
    country = iso3166.countries_by_alpha3.get(code)
    return country.alpha2 if country else ""


@cache
def country_names() -> dict[str, str]:
    """Each alpha-3 code with the country's everyday name, in order of name."""
    names = {code: names[0] for code, names in all_country_names().items()}
    return dict(sorted(names.items(), key=lambda item: fold_text(item[1])))


@cache
def all_country_names() -> dict[str, list[str]]:
    """Each alpha-3 code with every name that the country goes by."""
    return {
        country.alpha3: [*filter(None, _EVERYDAY_NAMES.get(country.alpha3, "").split("; ")), country.name]
        for country in iso3166.countries
    }


@cache
def _codes() -> dict[str, str]:
    return {_key(name): code for code, names in all_country_names().items() for name in (code, alpha2(code), *names)}


def _key(text: str) -> str:
    words = re.findall(r"\w+", fold_text(text))
    if len(words) == 1:
        return words[0]
    return "".join("SAINT" if word == "ST" else word for word in words if word not in ("THE", "AND"))
