"""The terms that the rules for continental streets and doors are written in."""

from __future__ import annotations

from samewise.standardise.addresses.continental.classes import WordClass, vocabulary

STREET_TERMS = vocabulary(
    WordClass,
    {
        # Sets of classes.
        "numeral": "[number ordinal]",
        "any_letter": "[letter letter_type letter_unit]",
        "any_type": "[long_type letter_type]",
        "street_word": "[long_type typed_name]",
        "sign": "[dash slash]",
        "word": "[free except number sign]",
        "plain_word": "[other_word particle month street_word]",
        "label": "[unit block floor lot kilometre box_label]",
        "door_role": "[UNIT_TYPE UNIT_NUMBER PART BUILDING_NUMBER IGNORED]",
        # Conditions, which take no tokens.
        "segment_start": "not_after([free except dash])",
        "segment_end": "not_before([free except dash])",
        # In RUE DE LA PORTE 5 and AVENIDA PRINCIPAL, a door's word is part of the street's name.
        "outside_a_name": "not_after([long_type particle])",
        # House numbers.
        "unnumbered": "no_number | [kilometre lot] number_sign? number",
        "number_addition": "sign? (addition any_letter? | any_letter)",
        "house_number": "(number | not_before(ordinal floor) ordinal) (number_addition)?",
        "number_after_street": """
            [comma door_role]* IGNORED:(dash? number_sign*) comma?
            (
                NUMBER:(house_number) not_before(particle? month)
                | NUMBER:(no_number)
                | NUMBER:(kilometre number (comma number segment_end)?)
                | IGNORED:(lot number_sign?) NUMBER:(number number_addition?)
            )
        """,
        # The names of streets.
        "name_word": """
            not_before(unnumbered | number_sign+ number | district_label free | ordinal side) word
        """,
        "number_in_name": """
            number before([particle any_letter]? month)         # 8 MAI
            | after(month) number before(comma? number_sign* number | [any except free]* end)
            | number before(letter typed_name number)           # 2E BRAAMSTRAAT 5
            | after(particle) number before(plain_word)         # DES 3 FRERES
            | not_after(typed_name) dash? number before(comma? [number_sign kilometre] number)
        """,
        "name": "(name_word | number_in_name) (name_word | number_in_name)*",
        "name_after_type": "(number | word) (name_word | number_in_name)*",
        # This is the 1E of 1E HELMERSSTRAAT.
        "name_with_ordinal": "(number any_letter before(word* typed_name))? name",
        "street_type": """
            (segment_start TYPE:(any_type) | TYPE:(long_type) before(word)) IGNORED:(slash?)
        """,
        # What a label such as APTO or BLOCO is followed by.
        "label_value": """
            numeral (dash? any_letter not_before(particle | other_word))?
            | any_letter (dash? number not_before(comma? [any_type plain_word addition]))?
            | [roman side]
        """,
        "door": "side | numeral any_letter? | any_letter number?",
    },
)
