"""The first pass over a continental address: its country, postcode, province and town."""

from __future__ import annotations

from samewise.standardise.addresses.continental.classes import PlaceClass, vocabulary
from samewise.standardise.addresses.grammar import Rule

ENDING_TERMS = vocabulary(
    PlaceClass,
    {
        "any_postcode": "[postcode_shape short_postcode near_postcode]",
        "with_digits": "[number any_postcode]",
        "word": "[free except with_digits dash cedex postcode_label]",
        "country_name": "[home_country other_country]",
        "separator": "[comma dash]",
        "any_province": "[province_code province_name province_or_town]",
        # This is the D of D 24103, when it cannot be the letter of a house number.
        "country_letters": "(after(comma) IGNORED:(short_word dash?))?",
        # With no postcode before it, a town must not look like a door or a district.
        "likely_town": """
            short_word* [word except short_word door_word label street_word district_label] word*
        """,
        "last_but_for_postcode": "before([any except word with_digits]* end)",
    },
)

ENDING_RULES = [
    Rule(
        "continental country at the end",
        """
        (free separator+ | any_postcode word* [word except short_word] | postcode_shape)
        # Before a town's column, ARGENTINA is more likely the name of a district.
        COUNTRY:(home_country | other_country not_before(town_column)) no_free_token_left
        """,
        example="DEU: Am Anger 3, 94032 Passau, [COUNTRY: Deutschland]",
        needs="country_name",
    ),
    Rule(
        "cedex",
        "IGNORED:(cedex number?)",
        example="FRA: 9 rue Haute, 44000 Nantes [IGNORED: Cedex 1]",
        needs="cedex",
    ),
    Rule(
        "labelled postcode",
        "IGNORED:(postcode_label dash?) POSTCODE:(any_postcode)",
        example="MEX: Durango 12, Roma Norte, [IGNORED: CP] [POSTCODE: 6700]",
        needs="postcode_label",
    ),
    Rule(
        "last long postcode",
        """
        not_after(label) country_letters
        POSTCODE:(postcode_shape) not_before((any* [any except label])? postcode_shape)
        (not_after(start any) | not_before(comma? street_word))
        """,
        example="DEU: Am Anger 3 [POSTCODE: 94032] Passau",
        needs="postcode_shape",
        unless="POSTCODE",
    ),
    Rule(
        "short postcode between a house number and a town",
        """
        with_digits any* not_after([label month]) country_letters
        POSTCODE:(short_postcode | after(comma) near_postcode)
        before(word) not_before(street_word word)
        """,
        example="AUT: Ringweg 3 [POSTCODE: 1010] Wien",
        needs="short_postcode near_postcode",
        unless="POSTCODE",
    ),
    Rule(
        "short postcode with no house number before it",
        """
        (start | any* comma | word) not_after([label month])
        POSTCODE:(short_postcode | after(comma) near_postcode)
        before([word except street_word label]) not_before(short_word (number | comma | end))
        """,
        example="AUT: Hauptplatz, [POSTCODE: 8010] Graz",
        needs="short_postcode near_postcode",
        unless="POSTCODE postcode_column",
    ),
    Rule(
        "short postcode at the end",
        """
        with_digits any* [comma word except label month]
        POSTCODE:(short_postcode | after(word) near_postcode not_after(short_word any))
        before([comma any_province]* word* [any except free]* end)
        """,
        example="AUT: Ringweg 3, Wien [POSTCODE: 1010]",
        needs="short_postcode",
        unless="POSTCODE postcode_column",
    ),
    Rule(
        "country before the postcode",
        """
        free separator+ likely_town separator+ COUNTRY:(country_name)
        [separator IGNORED]* POSTCODE no_free_token_left
        """,
        example="DEU: Am Anger 3, Passau, [COUNTRY: Germany], 94032",
        needs="country_name",
        unless="COUNTRY",
    ),
    Rule(
        "province's code after a town",
        """
        [with_digits separator POSTCODE] any* [word POSTCODE] separator?
        PROVINCE:(province_code) last_but_for_postcode
        """,
        example="ITA: Via Dante 5, 00184 Roma [PROVINCE: RM]",
        needs="province_code",
    ),
    Rule(
        "province's name after a town",
        """
        (POSTCODE separator? word+ | separator likely_town) separator
        PROVINCE:(province_name) last_but_for_postcode
        """,
        example="BRA: Rua Sete 12, Londrina, [PROVINCE: Paraná]",
        needs="province_name",
        unless="PROVINCE",
    ),
    Rule(
        "province with a town's name, after a town",
        """
        (
            POSTCODE separator? word+
            | separator province_or_town
            | separator word+ separator likely_town
        )
        separator PROVINCE:(province_or_town) last_but_for_postcode
        """,
        example="MEX: Durango 12, Centro, Cholula, [PROVINCE: Puebla]",
        needs="province_or_town",
        unless="PROVINCE",
    ),
    Rule(
        "town after the postcode",
        """
        POSTCODE separator? TOWN:([word except district_label]+)
        (IGNORED:(dash) TOWN:([word except district_label]+))?
        IGNORED:(dash* number short_word? not_before(free))?
        """,
        example="FRA: 9 rue Haute, 75008 [TOWN: Paris] [IGNORED: 8]",
        needs="POSTCODE",
    ),
    Rule(
        "unlisted province after the town",
        """
        free any* POSTCODE [separator TOWN IGNORED]* TOWN IGNORED* comma
        PROVINCE:([word except district_label]+) no_free_token_left
        """,
        example="FRA: 9 rue Haute, 44000 Nantes, [PROVINCE: Loire Atlantique]",
        needs="TOWN",
        unless="PROVINCE",
    ),
]
