"""Ending rules that find a postcode, for the kinds of postcode that several countries have."""

from __future__ import annotations

from samewise.standardise.addresses.grammar import Rule

# For a postcode of digits that comes last, after the state.
NUMERIC_POSTCODE = [
    Rule(
        "postcode after a province, or with its extension apart",
        """
        any_province rest_of_name* comma? POSTCODE:(postcode near_postcode? | near_postcode)
            no_free_token_left not_after(province_or_street_word any any)
        | not_after(label) POSTCODE:(postcode near_postcode) no_free_token_left
        """,
        example="1 Main St, Chicago IL [POSTCODE: 60614 2210]",
        needs="postcode near_postcode",
        unless="POSTCODE",
    ),
    Rule(
        "postcode at the end",
        "not_after(label) POSTCODE:(postcode) no_free_token_left",
        example="123 Main St [POSTCODE: 06814]",
        needs="postcode",
        unless="POSTCODE postcode_column",
    ),
    Rule(
        "postcode after a comma or a town, though a column has one too",
        "[comma town_name_end] POSTCODE:(postcode) no_free_token_left",
        example="1 Main St, [POSTCODE: 60614] | | | 60614",
        needs="postcode",
        unless="POSTCODE",
    ),
    Rule(
        "damaged postcode after a town",
        """
        (street_end word+ comma? | known_town rest_of_name* comma?)
        POSTCODE:(near_postcode) no_free_token_left
        """,
        example="82 Alder Blvd, Cambridge [POSTCODE: 2139]",
        needs="near_postcode",
        unless="POSTCODE postcode_column",
    ),
    Rule(
        "any number after a town and a province",
        """
        (street_end word+ comma? | town_name_end comma?)
        [province province_or_town] rest_of_name* comma? POSTCODE:([number code]) no_free_token_left
        """,
        example="1 Main St, Holtsville NY [POSTCODE: 501]",
        needs="number code",
        unless="POSTCODE postcode_column",
    ),
    Rule(
        "postcode written twice",
        """
        (street_end word+ | any_province rest_of_name* comma?)
        IGNORED:(postcode) [comma COUNTRY IGNORED]* POSTCODE
        """,
        example="1 Main St, Chicago IL [IGNORED: 60614], 60614",
        needs="postcode",
    ),
    Rule(
        "postcode before the province",
        """
        street_end word+ comma? POSTCODE:(postcode)
        comma? any_province rest_of_name* no_free_token_left
        """,
        example="1 Main St, Chicago [POSTCODE: 60614] IL",
        needs="postcode",
        unless="POSTCODE",
    ),
]

# For a postcode of letters and digits in two parts, as in Britain and Canada.
TWO_PART_POSTCODE = [
    Rule(
        "two-part postcode anywhere",
        "not_after(label) POSTCODE:(outward inward not_before(label) | postcode)",
        example="12 High St, [POSTCODE: LS1 1AA], Leeds",
        needs="inward postcode",
    ),
    Rule(
        "any further two-part postcode",
        "not_after(label) IGNORED:(outward inward not_before(label) | postcode)",
        example="12 High St, LS1 1AA, Leeds, [IGNORED: LS1 1AA]",
        needs="inward postcode",
        repeat=True,
    ),
    Rule(
        "damaged two-part postcode at the end",
        """
        not_after(label)
        POSTCODE:(
            [outward code near_postcode] [inward code near_postcode outward]
            | [outward near_postcode] [number short_word short_direction street_type] number?
            | after(comma) [short_word short_direction province_or_street_word]
                [inward code near_postcode outward]
            | after(comma) [code near_postcode number inward] [number short_word short_direction]
                not_after(number number)
            | near_postcode
        )
        no_free_token_left
        """,
        example="12 High St, Leeds, [POSTCODE: LS1 1A]",
        needs="outward inward code near_postcode",
        unless="POSTCODE postcode_column",
    ),
    Rule(
        "outward code alone at the end",
        "([comma street_type] | word) POSTCODE:(outward | after(comma) code) no_free_token_left",
        example="12 High St [POSTCODE: GL50]",
        needs="outward code",
        unless="POSTCODE postcode_column",
    ),
    Rule(
        "outward code after a place, though a column has a postcode",
        "[comma town_name_end province province_or_town] POSTCODE:(outward) no_free_token_left",
        example="12 High St, Leeds [POSTCODE: LS1] | | | LS1 1AA",
        needs="outward",
        unless="POSTCODE",
    ),
]

# For a country whose postcodes may have any of the usual shapes, before or after the town.
ANY_POSTCODE = [
    Rule(
        "postcode of any shape at the end",
        """
        not_after(label)
        POSTCODE:(
            outward inward
            | postcode [short_word near_postcode]?
            | after(comma) [number near_postcode] house_number
            | [code outward] [code inward]
        )
        no_free_token_left
        """,
        example="332 Menzies Street, Victoria, BC [POSTCODE: V8V 2G9]",
        needs="postcode inward near_postcode code number",
        unless="POSTCODE postcode_column",
    ),
    Rule(
        "postcode of any shape after a place, though a column has one too",
        """
        [comma town_name_end any_province]
        POSTCODE:(outward inward | postcode short_word? | code code) no_free_token_left
        """,
        example="Hauptstrasse 12, Berlin, [POSTCODE: 10115] | | | 10115",
        needs="inward postcode code",
        unless="POSTCODE",
    ),
    Rule(
        "postcode before the town",
        """
        ([house_number code] any* comma | word number)
        POSTCODE:(
            postcode short_word before([other_word known_town province_or_town])   # 1012 AB
            | postcode
            | [number near_postcode] number                                        # 114 55
            | code
        )
        [other_word short_word direction name_prefix province_or_town town_name_end]+
        comma? [any_province rest_of_name]* no_free_token_left
        """,
        example="12 Rue de Rivoli, [POSTCODE: 75001] Paris",
        needs="postcode near_postcode number code",
        unless="POSTCODE",
    ),
]
