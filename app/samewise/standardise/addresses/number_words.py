"""English numbers that are written as words."""

from __future__ import annotations

_ONE_TO_NINETEEN = """
    ONE TWO THREE FOUR FIVE SIX SEVEN EIGHT NINE TEN ELEVEN TWELVE THIRTEEN FOURTEEN FIFTEEN SIXTEEN
    SEVENTEEN EIGHTEEN NINETEEN
"""
_FIRST_TO_TWENTIETH = """
    FIRST SECOND THIRD FOURTH FIFTH SIXTH SEVENTH EIGHTH NINTH TENTH ELEVENTH TWELFTH THIRTEENTH
    FOURTEENTH FIFTEENTH SIXTEENTH SEVENTEENTH EIGHTEENTH NINETEENTH TWENTIETH
"""
_TWENTY_TO_NINETY = "TWENTY THIRTY FORTY FIFTY SIXTY SEVENTY EIGHTY NINETY"
_SUFFIX_OF_LAST_DIGIT = {1: "ST", 2: "ND", 3: "RD"}


def ordinal(number: int) -> str:
    """Return a number as an ordinal in digits, such as 21ST."""
    if number % 100 in (11, 12, 13):
        return f"{number}TH"
    return f"{number}{_SUFFIX_OF_LAST_DIGIT.get(number % 10, 'TH')}"


# ONE is 1.
SPELT_NUMBERS = {word: str(number) for number, word in enumerate(_ONE_TO_NINETEEN.split(), 1)}
# TWENTY is 2.
TENS = {word: digit for digit, word in enumerate(_TWENTY_TO_NINETY.split(), 2)}
# FIRST is 1ST, and THIRTIETH is 30TH.
ORDINALS = {word: ordinal(number) for number, word in enumerate(_FIRST_TO_TWENTIETH.split(), 1)}
ORDINALS |= {word.removesuffix("Y") + "IETH": f"{digit}0TH" for word, digit in TENS.items()}
