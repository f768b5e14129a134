"""Write resources/names/common.toml from the lists of names in Faker.

    pip install faker
    python scripts/common_names.py

Faker is 25 MB and slow to import, so Samewise ships this extract and does not depend on it. Only
lists that Faker credits to a statistics office or a civil registry are read.
"""

from __future__ import annotations

import importlib
import importlib.metadata
import textwrap
from collections.abc import Iterable
from pathlib import Path

from samewise.standardise.folding import fold_text

FORENAME_LOCALES = (
    "en_US en_GB en_NZ de_AT de_CH fr_BE nl_BE fr_CH fr_CA es_AR es_CO es_CL sv_SE no_NO fi_FI "
    "hu_HU"
)
SURNAME_LOCALES = "en_US fr_BE nl_BE sv_SE no_NO fi_FI hu_HU"
SPANISH_SURNAME_LOCALES = "es_CO es_CL"
SHORTEST_SURNAME = 3
# A shorter one, such as NELA or ODD, is more often a slip for a name of another country.
SHORTEST_FORENAME = 5
LINE_WIDTH = 100
TARGET = Path(__file__).parent.parent / "resources" / "names" / "common.toml"


def names_in(locales: str, list_name: str, shortest: int) -> set[str]:
    """Return the folded names of one word that are in a list of any of the locales."""
    names = set()
    for locale in locales.split():
        provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
        names.update(map(fold_text, getattr(provider, list_name)))
    return {name for name in names if name.isalpha() and len(name) >= shortest}


def block(key: str, names: Iterable[str]) -> str:
    """Return one list as TOML."""
    text = textwrap.fill(" ".join(sorted(names)).lower(), LINE_WIDTH)
    return f"{key} = '''\n{text}\n'''\n"


def header() -> str:
    """Return the comment that says where the names are from, with Faker's licence."""
    faker = importlib.metadata.distribution("faker")
    lines = [
        "The commonest names of 14 countries. scripts/common_names.py writes this file.",
        f"They are from Faker {faker.version}, whose licence follows.",
        "",
        *(faker.read_text("licenses/LICENSE.txt") or "").splitlines(),
    ]
    return "".join(f"# {line}".rstrip() + "\n" for line in lines)


def main() -> None:
    """Write the file."""
    surnames = names_in(SURNAME_LOCALES, "last_names", SHORTEST_SURNAME)
    spanish_surnames = names_in(SPANISH_SURNAME_LOCALES, "last_names", SHORTEST_SURNAME)
    # A few people are called Smith or Garcia, but those words must still be read as surnames.
    any_surnames = surnames | spanish_surnames
    male = names_in(FORENAME_LOCALES, "first_names_male", SHORTEST_FORENAME)
    female = names_in(FORENAME_LOCALES, "first_names_female", SHORTEST_FORENAME)
    blocks = [
        header(),
        block("male", male - any_surnames),
        block("female", female - any_surnames),
        block("surnames", surnames),
        block("spanish_surnames", spanish_surnames - surnames),
    ]
    TARGET.write_text("\n".join(blocks), encoding="utf-8")


if __name__ == "__main__":
    main()
