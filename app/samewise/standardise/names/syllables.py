"""The syllables of Chinese, Korean and Vietnamese names, as they are written in Latin letters."""

from __future__ import annotations

from functools import cache
from itertools import product

from samewise.standardise.names.classifying import listed_words

# For each language, what a syllable may start with and what may follow. Not all of these occur.
_PINYIN = (
    ",B,P,M,F,D,T,N,L,G,K,H,J,Q,X,ZH,CH,SH,R,Z,C,S,Y,W",
    "A,AI,AN,ANG,AO,E,EI,EN,ENG,I,IA,IAN,IANG,IAO,IE,IN,ING,IONG,IU,O,ONG,OU,"
    "U,UA,UAI,UAN,UANG,UE,UI,UN,UO",
)
_KOREAN = (
    ",B,CH,D,G,H,J,K,M,N,P,R,S,T,Y,GY,HY,KY,MY,RY,HW,KW",
    "AE,AK,AN,ANG,EO,EOK,EOL,EON,EONG,EUN,EUNG,IK,OK,OL,ON,ONG,OO,OON,OUNG,U,UK,UL,UN,UNG",
)
_VIETNAMESE = (
    "B,C,CH,D,GI,H,K,KH,L,M,N,NG,NH,PH,QU,S,T,TH,TR,V,X",
    "AC,ANH,AT,IEM,IEN,IEP,IET,IEU,INH,OAN,OC,UAN,UC,UNG,UOC,UONG,UY,UYEN,UYET",
)
# These have the shape of a syllable, but a word one letter from them is more likely a slip.
_WESTERN_NAMES = frozenset({"JUAN", "RYAN", "SUE"})


@cache
def syllables() -> frozenset[str]:
    """Return the syllables, but for those of one letter, which are initials."""
    listed = listed_words("asian_syllables", "asian_surnames", "asian_surnames_or_syllables")
    return listed | chinese_or_korean_syllables() | _combinations(*_VIETNAMESE)


@cache
def chinese_or_korean_syllables() -> frozenset[str]:
    """Return the syllables of the languages in which the order of two makes the name."""
    return _combinations(*_PINYIN) | _combinations(*_KOREAN)


def _combinations(starts: str, ends: str) -> frozenset[str]:
    found = map("".join, product(starts.split(","), ends.split(",")))
    return frozenset(syllable for syllable in found if len(syllable) > 1) - _WESTERN_NAMES
