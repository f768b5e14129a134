"""The first pass over an address: its country, province and town, taken from the right."""

from __future__ import annotations

from collections.abc import Sequence

from samewise.standardise.addresses.grammar import Rule

_HOME_COUNTRY_LAST = "outside_a_name COUNTRY:(home_country rest_of_name*) no_free_token_left"

_COUNTRY = [
    Rule(
        "home country at the end",
        _HOME_COUNTRY_LAST,
        example="1 Main St, Dayton 45402 [COUNTRY: USA]",
        needs="home_country",
        unless="COUNTRY",
    ),
    Rule(
        "another country after a postcode, a province or a town",
        """
        (
            [any except label comma] with_digits comma?
            | comma with_digits comma
            | any_province rest_of_name* comma
            | comma any* word comma
            | [postcode near_postcode] word+ comma
        )
        COUNTRY:(other_country rest_of_name*) no_free_token_left
        """,
        example="12 Rue de Rivoli, Paris, [COUNTRY: France]",
        needs="other_country",
        unless="COUNTRY",
    ),
    Rule(
        "another country, when the town has its own column",
        "comma COUNTRY:(other_country rest_of_name*) town_column",
        example="12 Rue de Rivoli, [COUNTRY: France] | Paris",
        needs="other_country",
        unless="COUNTRY",
    ),
    Rule(
        "another country before a postcode that is plainly foreign",
        "comma COUNTRY:(other_country rest_of_name*) comma? code [inward code] no_free_token_left",
        example="5 Mill Lane, Loughborough, [COUNTRY: United Kingdom], LE11 1UU",
        needs="other_country",
        unless="COUNTRY",
    ),
]

_HOME_COUNTRY_BEFORE_POSTCODE = [
    Rule(
        "home country before the postcode",
        _HOME_COUNTRY_LAST,
        example="12 High St, Leeds, [COUNTRY: England], LS1 1AA",
        needs="home_country",
        unless="COUNTRY",
    ),
    Rule(
        "home country named twice",
        "outside_a_name IGNORED:(home_country rest_of_name*) [comma IGNORED POSTCODE]* COUNTRY",
        example="12 High St, Leeds, [IGNORED: England], UK",
        needs="home_country",
    ),
]

_PROVINCE = [
    Rule(
        "province at the end",
        """
        (
            start | [comma town_name_end] | street_end word+ | [any except number] street_type
            | label house_number | [other_word short_word number] other_word | start word+
            | other_word any_direction other_word
        )
        outside_a_name PROVINCE:(province rest_of_name*) no_free_token_left
        """,
        example="12 High St Maidstone [PROVINCE: Kent]",
        needs="province",
        unless="PROVINCE town_column",
    ),
    Rule(
        "province after a comma or the town, when the town has its own column",
        """
        (comma | repeated_town rest_of_name*) PROVINCE:(province rest_of_name*) no_free_token_left
        """,
        example="12 High St, [PROVINCE: Kent] | Maidstone",
        needs="province",
        unless="PROVINCE",
    ),
    Rule(
        "province before the postcode",
        "outside_a_name PROVINCE:(province rest_of_name*) comma? POSTCODE",
        example="12 High St [PROVINCE: Kent] ME14 1AA | Maidstone",
        needs="province",
        unless="PROVINCE",
    ),
    # CT may be a court, NE a direction and NEW YORK a town, unless a town comes first.
    Rule(
        "doubtful province after a known town",
        """
        outside_a_name [known_town province_or_town] rest_of_name* comma?
        PROVINCE:([province_or_street_word province_or_town] rest_of_name*) no_free_token_left
        """,
        example="123 Main St Omaha [PROVINCE: NE] | Omaha",
        needs="province_or_street_word province_or_town",
        unless="PROVINCE",
    ),
    Rule(
        "doubtful province after a street and more words",
        """
        street_end word* likely_town_end comma?
        PROVINCE:(province_or_street_word) no_free_token_left
        """,
        example="123 Main St Wallingford [PROVINCE: CT]",
        needs="province_or_street_word",
        unless="PROVINCE town_column",
    ),
    Rule(
        "doubtful province before the postcode",
        """
        (comma | start [other_word short_word name_prefix]+ | other_word other_word)
        PROVINCE:(province_or_street_word) comma? POSTCODE
        """,
        example="Wallingford [PROVINCE: CT] 06492",
        needs="province_or_street_word",
        unless="PROVINCE town_column",
    ),
    Rule(
        "doubtful province after a town that ends like a street",
        "comma word+ street_type comma PROVINCE:(province_or_street_word) no_free_token_left",
        example="1 Elm St, Gales Terrace, [PROVINCE: CT]",
        needs="province_or_street_word",
        unless="PROVINCE town_column",
    ),
    Rule(
        "province after a town that ends in a prefix",
        """
        street_end word+ name_prefix
        PROVINCE:([province province_or_street_word]) comma? POSTCODE
        """,
        example="1 Elm St, North Port [PROVINCE: FL] 34287",
        needs="name_prefix",
        unless="PROVINCE town_column",
    ),
    Rule(
        "unknown abbreviation between a town and the postcode",
        "listed_town rest_of_name* comma PROVINCE:(short_word) comma? POSTCODE",
        example="1 Main St, Chicago, [PROVINCE: IK] 60614",
        needs="short_word",
        unless="PROVINCE town_column",
    ),
    Rule(
        "province written twice",
        "comma word+ comma IGNORED:(province rest_of_name*) comma? PROVINCE",
        example="1 Main St, Dayton, [IGNORED: Ohio], OH",
        needs="province",
    ),
]

STATE_AFTER_ANY_TOWN = Rule(
    "state with a town's name, after an unlisted town",
    """
    (
        street_end word* likely_town_end comma?
        | start [other_word short_word name_prefix direction]+ comma
    )
    PROVINCE:(province_or_town rest_of_name*) no_free_token_left
    """,
    example="1 Main St, Oneonta, [PROVINCE: New York]",
    needs="province_or_town",
    unless="PROVINCE town_column",
)

_REPEATED_TOWN_LAST = "outside_a_name IGNORED:(repeated_town rest_of_name*) no_free_token_left"

_TOWN = [
    Rule(
        "town that its column gives too",
        _REPEATED_TOWN_LAST,
        example="100 La Salle Chicago [IGNORED: Chicago] | Chicago",
        needs="repeated_town",
    ),
    Rule(
        "town that its column gives too, written twice",
        _REPEATED_TOWN_LAST,
        example="100 La Salle [IGNORED: Chicago] Chicago | Chicago",
        needs="repeated_town",
    ),
    Rule(
        "listed town at the end",
        """
        outside_a_name not_after(direction)
        TOWN:([listed_town province_or_town] rest_of_name*) no_free_token_left
        """,
        example="100 La Salle [TOWN: Chicago]",
        needs="listed_town province_or_town",
        unless="town_column",
    ),
    Rule(
        "listed town before the town",
        "[street_type comma] DISTRICT:(listed_town rest_of_name*) TOWN",
        example="12 High St, [DISTRICT: Salford] Manchester",
        needs="listed_town",
    ),
]

# For a country where the direction in HIGH ROAD EAST LONDON belongs to the street.
TOWN_AFTER_DIRECTION = Rule(
    "listed town after a direction",
    "outside_a_name TOWN:([listed_town province_or_town] rest_of_name*) no_free_token_left",
    example="12 High Road East [TOWN: London]",
    needs="direction",
    unless="TOWN town_column",
)


def ending_rules(postcode: Sequence[Rule], more_provinces: Sequence[Rule] = ()) -> list[Rule]:
    """Return the usual ending rules, with a country's own for postcodes and provinces in place."""
    return [
        *_COUNTRY,
        *postcode,
        *_HOME_COUNTRY_BEFORE_POSTCODE,
        *_PROVINCE,
        *more_provinces,
        *_TOWN,
    ]
