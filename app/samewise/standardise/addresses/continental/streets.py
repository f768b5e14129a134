"""The rules that find a continental street and its house number."""

from __future__ import annotations

from samewise.standardise.addresses.grammar import Rule

_NUMBER_BEFORE_TYPE = """
    IGNORED:(number_sign?) NUMBER:(house_number (sign number)?) [comma dash]?
    TYPE:(any_type) IGNORED:(slash?)
    STREET:(name_after_type (after(month) number)?)
"""

NUMBER_FIRST = Rule(
    "house number before a street type",
    _NUMBER_BEFORE_TYPE,
    example="FRA: Les Lilas [NUMBER: 9 bis], [TYPE: rue] [STREET: du 8 Mai 1945]",
    needs="any_type",
    unless="STREET",
)

TYPED_STREETS = [
    Rule(
        "house number that starts the street's line",
        f"""
        start not_before(letter_type) ([any except street_word]* [comma claimed])?
        before(house_number long_type word)
        {_NUMBER_BEFORE_TYPE}
        """,
        example="BEL: [NUMBER: 9] [TYPE: rue] [STREET: du 8 Mai 1945]",
        needs="long_type",
        unless="STREET",
    ),
    Rule(
        "street type, name and number",
        "street_type STREET:(name_after_type) number_after_street",
        example="ESP: Residencial Sol 2, [TYPE: Calle] [STREET: 2 de Mayo], [NUMBER: 27]",
        needs="any_type",
        unless="STREET",
    ),
    Rule(
        "name that ends in a type, and a number",
        """
        segment_start before(free* typed_name)
        STREET:(name_with_ordinal) number_after_street
        """,
        example="DEU: Halle 2, [STREET: Lindenstraße] [NUMBER: 14 a]",
        needs="typed_name",
        unless="STREET",
    ),
    Rule(
        "house number in a column before a street with a type",
        f"segment_start {_NUMBER_BEFORE_TYPE}",
        example="ESP: [NUMBER: 27], [TYPE: Calle] [STREET: Sueca]",
        needs="any_type",
        unless="STREET",
    ),
    Rule(
        "house number before a name that ends in a type",
        """
        segment_start NUMBER:(house_number) comma? before(free* typed_name)
        STREET:(name_with_ordinal)
        """,
        example="DEU: Firma Sommer, [NUMBER: 14], [STREET: Lindenstraße]",
        needs="typed_name",
        unless="STREET",
    ),
]

# For a country whose districts may end in a number, as Constitución 1917 does.
CORNER_OR_UNNUMBERED = Rule(
    "corner or unnumbered street before a district",
    """
    start (TYPE:(long_type) | before(plain_word+ letter plain_word)) STREET:(name)
    before(comma plain_word)
    """,
    example="MEX: [STREET: Ugarte y Bravo], Constitución 1917, Iztapalapa",
    unless="STREET",
)

OTHER_STREETS = [
    Rule(
        "name with no type, and a number",
        """
        segment_start not_before(building_label | district_label)
        STREET:(name) number_after_street
        """,
        example="DEU: [STREET: Am Anger] [NUMBER: 3]",
        needs="numeral no_number",
        unless="STREET",
    ),
    Rule(
        "street type and name, with no number",
        "street_type STREET:(name_after_type)",
        example="FRA: Mairie, [TYPE: place] [STREET: Carnot]",
        needs="any_type",
        unless="STREET",
    ),
    Rule(
        "district in place of a street",
        """
        start TYPE:(district_label) STREET:(name)
        (number_after_street | not_before(any* [number plain_word]))
        """,
        example="ESP: [TYPE: Barrio] [STREET: Labeaga] [NUMBER: 46], 48960 Galdakao",
        needs="district_label",
        unless="STREET",
    ),
    Rule(
        "number, and a name with no type",
        """
        segment_start IGNORED:(number_sign?) not_before(number_in_name)
        NUMBER:(house_number) comma? STREET:(name)
        """,
        example="FRA: [NUMBER: 3] [STREET: Les Granges]",
        needs="numeral",
        unless="STREET",
    ),
    Rule(
        "name that ends in a type, with no number",
        "segment_start before(free* typed_name) STREET:(name_with_ordinal)",
        example="DEU: Rathaus, [STREET: Marktplatz]",
        needs="typed_name",
        unless="STREET",
    ),
    Rule(
        "first name, when a town is known",
        """
        start [claimed comma except TOWN]* not_before(district_label)
        STREET:(name) before(any* ([TOWN town_column] | comma word))
        """,
        example="FRA: [STREET: Le Bourg], 44390 Saffré",
        unless="STREET BOX",
    ),
    Rule(
        "house number with no street",
        "segment_start NUMBER:(house_number | unnumbered) segment_end",
        example="AUT: [NUMBER: 12] | Oberndorf",
        needs="number no_number",
        unless="NUMBER",
    ),
    Rule(
        "range of house numbers",
        "NUMBER NUMBER:(dash number number_addition?) not_before([side floor ordinal])",
        example="DEU: Lindenstraße 14 [NUMBER: - 16]",
        needs="dash",
    ),
]

# For a country where 12/1 is a house of its own, and not a flat of number 12.
SLASH_IN_NUMBER = Rule(
    "house number with a slash",
    "NUMBER NUMBER:(slash number any_letter?)",
    example="DEU: Lindenstraße 14[NUMBER: / 1]",
    needs="slash",
)
