"""The rules for all that stands around a continental street: boxes, blocks, floors, doors, places.

A floor is a PART, a door is a UNIT_NUMBER, and a block or a staircase is a BUILDING_NUMBER. So
each is compared on its own, and one that a record leaves out contradicts nothing.
"""

from __future__ import annotations

from samewise.standardise.addresses.grammar import Rule

# These rules come before the street's, so that a labelled number is not taken for the house's.
LABELLED = [
    Rule(
        "continental box",
        "outside_a_name BOX:(box_label) IGNORED:(number_sign?) BOX_NUMBER:(number+)",
        example="DEU: [BOX: Postfach] [BOX_NUMBER: 10 20 30], 24103 Kiel",
        needs="box_label",
    ),
    Rule(
        "box with no number",
        "segment_start BOX:(box_label) segment_end",
        example="CHE: Seeweg 4, [BOX: Postfach], 8021 Zürich",
        needs="box_label",
    ),
    Rule(
        "floor's number before its label",
        """
        (
            outside_a_name PART:(ordinal)
            | (not_after(word) | number any* word) PART:(number) IGNORED:(any_letter?)
                not_before(floor (number_sign? numeral not_before(any_type) | named_floor))
        )
        IGNORED:(floor)
        """,
        example="DEU: Lindenstraße 14, [PART: 2]. [IGNORED: OG]",
        needs="floor",
    ),
    Rule(
        "floor's label before its number",
        "outside_a_name IGNORED:(floor number_sign?) PART:([numeral named_floor roman])",
        example="ESP: Calle Sueca 27 [IGNORED: piso] [PART: 2]",
        needs="floor",
    ),
    Rule(
        "labelled block",
        "outside_a_name IGNORED:(block number_sign? dash?) BUILDING_NUMBER:(label_value)",
        example="FRA: [IGNORED: Bât] [BUILDING_NUMBER: A], 9 rue des Tilleuls",
        needs="block",
        repeat=True,
    ),
    Rule(
        "labelled door",
        "outside_a_name UNIT_TYPE:(unit) IGNORED:(number_sign? dash?) UNIT_NUMBER:(label_value)",
        example="BEL: Kerkstraat 12 [UNIT_TYPE: bus] [UNIT_NUMBER: 3]",
        needs="unit",
        repeat=True,
    ),
    Rule(
        "door labelled by a letter",
        "number [comma sign]? UNIT_TYPE:(letter_unit) UNIT_NUMBER:(number)",
        example="BEL: Kerkstraat 12 [UNIT_TYPE: b] [UNIT_NUMBER: 3]",
        needs="letter_unit",
    ),
    Rule(
        "no number, but a kilometre or a lot",
        "IGNORED:(no_number) before(any* [kilometre lot] number)",
        example="ESP: Carretera de Toledo [IGNORED: s/n], km 12",
        needs="no_number",
    ),
    Rule(
        "streets that cross",
        """
        [number no_number comma] any_letter?
        MAJOR_STREET:(crossing [free except district_label dash]+)
        """,
        example="MEX: Durango 12 [MAJOR_STREET: entre Oaxaca y Calle 5]",
        needs="crossing",
    ),
]

STAIRCASE_AND_DOOR = Rule(
    "staircase and door after slashes",
    """
    NUMBER IGNORED:(slash) BUILDING_NUMBER:([number any_letter])
    (IGNORED:(slash) PART:(number))? IGNORED:(slash) (UNIT_NUMBER:(door) | before(UNIT_TYPE))
    """,
    example="AUT: Ringweg 12[IGNORED: /][BUILDING_NUMBER: 2][IGNORED: /][UNIT_NUMBER: 14]",
    needs="slash",
)

# For a country where the first number after the house's is the floor.
BARE_FLOOR = Rule(
    "floor as a bare number",
    "[NUMBER BUILDING_NUMBER] [comma sign]* PART:(number) not_before(plain_word)",
    example="ESP: Calle Sueca 27, [PART: 2] A",
    needs="number",
    unless="PART",
)

UNLABELLED = [
    Rule(
        "floor as an ordinal or a name",
        """
        [NUMBER door_role comma sign] PART:(ordinal not_before(plain_word) | named_floor)
        not_before(plain_word)
        """,
        example="ESP: Calle Sueca 27 [PART: 2º] A",
        needs="ordinal named_floor",
        unless="PART",
    ),
    Rule(
        "named part of a building",
        "not_after(plain_word) PART:([named_part named_floor]+) not_before(plain_word)",
        example="DEU: [PART: Hinterhaus], Lindenstraße 14",
        needs="named_part named_floor",
        repeat=True,
    ),
    Rule(
        "door with no label",
        """
        [NUMBER door_role] [comma sign]* IGNORED:([number_sign unit]?)
        UNIT_NUMBER:(door | roman) IGNORED:(unit?) not_before(particle | month)
        """,
        example="ESP: Calle Sueca 27, 2º [UNIT_NUMBER: izq]",
        needs="side numeral any_letter roman",
        unless="UNIT_NUMBER",
    ),
    Rule(
        "second mention of no number",
        "IGNORED:(no_number)",
        example="ESP: Carretera de Toledo km 12 [IGNORED: s/n]",
        needs="no_number",
    ),
    Rule(
        "labelled district",
        "IGNORED:(district_label) DISTRICT:([free except dash]+)",
        example="MEX: Durango 12 [IGNORED: Col] [DISTRICT: 20 de Noviembre], Puebla",
        needs="district_label",
    ),
    Rule(
        "labelled building",
        """
        not_after(plain_word) BUILDING_TYPE:(building_label | block not_before(particle))
        BUILDING:([free except dash]+)
        """,
        example="FRA: 9 rue Haute, [BUILDING_TYPE: Résidence] [BUILDING: Les Lilas]",
        needs="building_label block",
    ),
    Rule(
        "town before the province",
        """
        [comma dash NUMBER door_role BOX_NUMBER] TOWN:(word+)
        before([comma sign IGNORED POSTCODE]* PROVINCE)
        """,
        example="BRA: Rua Sete 12, Centro, [TOWN: Campinas], SP | Campinas",
        needs="PROVINCE",
        unless="TOWN",
    ),
    Rule(
        "last name, as the town",
        """
        not_after(word) TOWN:(word* [word except any_letter])
        before([comma sign IGNORED POSTCODE PROVINCE COUNTRY postcode_column]* end)
        """,
        example="DEU: Am Anger 3, [TOWN: Passau]",
        unless="TOWN town_column",
    ),
    Rule(
        "building before the street",
        "BUILDING:([free except sign]+) before(any* [STREET BOX])",
        example="DEU: [BUILDING: Villa Sonne], Lindenstraße 14",
        repeat=True,
    ),
]

# For a country whose addresses name a district straight after the house number.
DISTRICT_AFTER_NUMBER = Rule(
    "district after the number",
    "after([NUMBER door_role]) DISTRICT:(plain_word word*) segment_end",
    example="BRA: Rua Sete 12 [DISTRICT: Centro] | Campinas",
    unless="DISTRICT",
)

LEFTOVERS = [
    Rule(
        "district of its own",
        "after([comma dash]) DISTRICT:(before(free* plain_word) word+) segment_end",
        example="DEU: Am Anger 3, [DISTRICT: Hals], 94032 Passau",
        repeat=True,
    ),
    # What is not understood is kept with the door, so that two that differ are told apart.
    Rule(
        "whatever is left of the door",
        "PART:([free except sign]+)",
        example="DEU: Am Anger 3 [PART: Remise], 94032 Passau",
        repeat=True,
    ),
]
