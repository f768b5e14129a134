"""Street rules for post office boxes, flats and floors. They come before those for the street."""

from __future__ import annotations

from samewise.standardise.addresses.grammar import Rule

BOXES = [
    Rule(
        "box and its number",
        """
        BOX:(
            (
                [box_prefix rural_route highway]* [rural_route highway]       # RR 2,
                    number_sign? numeral comma?
                | box_prefix                                                  # PO
                | letter [letter short_direction]                             # P O
                | box_prefix unit                                             # POST OFFICE
            )*
            box
        )
        IGNORED:(number_sign?)
        BOX_NUMBER:(
            [with_digits ordinal] (dash numeral segment_end | letter segment_end)?
            | letter segment_end
        )
        """,
        example="[BOX: PO Box] [BOX_NUMBER: 12], Leeds",
        needs="box",
        repeat=True,
    ),
    Rule(
        "box with no number",
        "BOX:((box_prefix | letter letter | box_prefix unit)+ box) segment_end",
        example="[BOX: PO Box], Leeds",
        needs="box",
        unless="BOX",
    ),
    Rule(
        "rural route and a box that has only a number sign",
        "BOX:(route) comma? BOX:(number_sign) BOX_NUMBER:(numeral)",
        example="[BOX: CMR 402 #] [BOX_NUMBER: 1234], APO, AE 09180",
        needs="rural_route",
        unless="BOX",
    ),
    Rule(
        "rural route with no box after it",
        "BOX:(route) no_street_follows",
        example="[BOX: RR 2], Ames IA",
        needs="rural_route",
    ),
]

UNIT_BEFORE_SLASH = Rule(
    "unit or level before a slash and the house number",
    """
    (
        PART:(floor numeral)
        | UNIT_TYPE:(unit*) IGNORED:(number_sign?)
            UNIT_NUMBER:([with_digits letter] ([dash and] numeral)?)
    )
    IGNORED:(slash) numeral
    """,
    example="[UNIT_TYPE: Unit] [UNIT_NUMBER: 3] [IGNORED: /] 45 St Kilda Rd",
    needs="slash",
)

# With no other street, FLAT 3 ELM COURT is 3 ELM COURT.
FLAT_OF_COURT = Rule(
    "flat of a court that stands for the street",
    """
    start IGNORED:(unit number_sign?) numeral comma?
    [other_word name_prefix weak_type the]+ court segment_end
    not_before(any* (word [sure_type weak_type] | numeral))
    """,
    example="[IGNORED: Flat] 3 Elm Court, Leeds",
    needs="court",
)

TENEMENT_FLATS = [
    Rule(
        "floor and door of a tenement, before the house number",
        "segment_start UNIT_NUMBER:(floor_and_door | code) comma? numeral comma? word",
        example="[UNIT_NUMBER: 2 / 1] 48 Kelburn Street",
        needs="slash code",
        unless="UNIT_NUMBER",
    ),
    Rule(
        "floor and door of a tenement, after the house number",
        """
        start numeral IGNORED:(slash?)
        UNIT_NUMBER:([numeral letter] slash letter | code) comma? word+ any_type
        """,
        example="48 [UNIT_NUMBER: 2F1] Kelburn Street",
        needs="slash code",
        unless="UNIT_NUMBER",
    ),
]

FLATS_AND_FLOORS = [
    Rule(
        "named flat before the house number",
        """
        PART:(
            ([position ordinal]+ and)? [position ordinal]+ floor position*
            | [named_part position]+
        )
        UNIT_TYPE:(unit) numeral comma? word+ [sure_type weak_type] [any except numeral]* end
        """,
        example="[PART: Ground Floor] [UNIT_TYPE: Flat] 45 Baker Street",
        needs="floor named_part position",
    ),
    Rule(
        "unit and its number",
        """
        IGNORED:(number_sign?) UNIT_TYPE:(unit+)
        IGNORED:(number_sign*) UNIT_NUMBER:(unit_label rest_of_unit_label)
        """,
        example="[UNIT_TYPE: Flat] [UNIT_NUMBER: 4], 12 Greyson Lane",
        needs="unit",
        repeat=True,
    ),
    Rule(
        "number sign before the only number",
        """
        start [any except numeral sure_type UNIT_NUMBER]* IGNORED:(number_sign)
        numeral comma? word [any except numeral]* end
        """,
        example="[IGNORED: No] 12 High Street",
        needs="number_sign",
    ),
    Rule(
        "number sign after the unit",
        "start [any except numeral]* UNIT_NUMBER comma? IGNORED:(number_sign) numeral comma? word",
        example="Flat 4, [IGNORED: No] 12 High Street",
        needs="number_sign",
    ),
    Rule(
        "number sign that stands for a unit",
        """
        (not_after([highway floor]) | after(other_word highway))    # DIXIE HWY # 312
        IGNORED:(number_sign+)
        UNIT_NUMBER:(unit_label not_before(road_type) rest_of_unit_label)
        """,
        example="82 Alder Blvd [IGNORED: #] [UNIT_NUMBER: 14]",
        needs="number_sign",
    ),
    Rule(
        "floor after its name",
        """
        UNIT_TYPE:(unit?)
        PART:(([position ordinal]+ [and slash dash])? [position ordinal]+ floor position*)
        not_before(road_type) UNIT_TYPE:(unit?)
        """,
        example="45 Baker St, [PART: First Floor] [UNIT_TYPE: Flat]",
        needs="floor",
        repeat=True,
    ),
    Rule(
        "floor and its number",
        """
        UNIT_TYPE:(unit?)
        PART:(
            floor number_sign? ([with_digits letter spelt_number] | [position ordinal] segment_end)
                not_before(road_type)
            | number floor segment_end
        )
        """,
        example="[PART: Level 2], 45 High St",
        needs="floor",
        repeat=True,
    ),
    Rule(
        "named part of a building",
        """
        not_after([free except sure_type])
        (
            IGNORED:(the?) UNIT_TYPE:(unit?) PART:(position* named_part+ position* floor?)
                UNIT_TYPE:(unit?)
            | UNIT_TYPE:(unit) PART:(position+)
            | PART:([position ordinal]+ | direction) UNIT_TYPE:(unit)
        )
        IGNORED:(joining_word?) segment_end_or_numeral
        """,
        example="[PART: Rear] [IGNORED: of] 45 Baker St",
        needs="named_part position unit",
        repeat=True,
    ),
    Rule(
        "side of a flat or floor",
        """
        [UNIT_TYPE UNIT_NUMBER PART] IGNORED:([dash slash]?)
        PART:([position named_part direction]+) segment_end_or_numeral
        """,
        example="First Floor Flat [PART: East], 6 Step Row",
        needs="position named_part direction",
    ),
    Rule(
        "floor and side, with no word for either",
        """
        segment_start PART:([position ordinal] slash? position | position before(comma numeral))
        segment_end_or_numeral
        """,
        example="[PART: Ground Left] 6 Step Row",
        needs="position",
    ),
    Rule(
        "unit with no number",
        "segment_start IGNORED:(the?) UNIT_TYPE:(unit) segment_end",
        example="[IGNORED: The] [UNIT_TYPE: Flat], 45 Baker St",
        needs="unit",
        unless="UNIT_TYPE",
    ),
    Rule(
        "block and its number",
        """
        not_after([free except sure_type any_direction])
        BUILDING_TYPE:(block) IGNORED:(number_sign?) BUILDING_NUMBER:(unit_label)
        """,
        example="Flat 3, [BUILDING_TYPE: Block] [BUILDING_NUMBER: C], Smith Road",
        needs="block",
    ),
]

# For a country where a number before a building's name is the number of a flat.
NUMBERED_FLATS = [
    Rule(
        "numbered flat of a building in a street",
        """
        segment_start UNIT_NUMBER:(numeral) comma?
        BUILDING:([free except sure_type with_digits]+?) BUILDING_TYPE:([building_word court])
        comma* numeral? [plain_name_word the st weak_type] word* sure_type
        """,
        example="[UNIT_NUMBER: 12] [BUILDING: Rose] [BUILDING_TYPE: Court], High Street",
        needs="building_word court",
        unless="UNIT_NUMBER",
    ),
    Rule(
        "court between a flat and a street",
        """
        UNIT_NUMBER comma? BUILDING:([free except sure_type with_digits]+?) BUILDING_TYPE:(court)
        [plain_name_word the] word* sure_type
        """,
        example="Flat 12 [BUILDING: Rose] [BUILDING_TYPE: Court] High Street",
        needs="court",
        unless="BUILDING",
    ),
    Rule(
        "numbered flat of a building with no street",
        """
        segment_start UNIT_NUMBER:(numeral) comma?
        BUILDING:([free except sure_type with_digits]+) BUILDING_TYPE:(building_word) segment_end
        """,
        example="[UNIT_NUMBER: 12] [BUILDING: Rose] [BUILDING_TYPE: House], Leeds",
        needs="building_word",
        unless="UNIT_NUMBER",
    ),
    Rule(
        "numbered flat of a building with no type",
        """
        segment_start UNIT_NUMBER:(numeral) comma?
        BUILDING:([other_word name_prefix the]* other_word)
        comma+ numeral? word+ sure_type segment_end
        """,
        example="[UNIT_NUMBER: 12] [BUILDING: The Maltings], High Street",
        needs="comma",
        unless="UNIT_NUMBER",
    ),
]
