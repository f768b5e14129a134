"""The first pass over an address: the country, postcode, province and town at its end, taken from the right.

Classes:
  c  the profile's own country      z  a whole postcode                n  another number
  f  another country                o  a postcode's first part         u  a word that a number follows: APT, BOX, #
  p  a province                     i  a postcode's second part        t  a street type
  a  a province or a street word    k  nearly a postcode               d  a direction, j if abbreviated
  b  a province or a town           x  other letters with digits       y  a word that never ends a name: SAINT, UPON
  l  a listed town                  s  a word of one to three letters  w  another word
  e  the town of the town column    +  the rest of a phrase            ,  a comma or the end of a line
"""

from __future__ import annotations

from samewise.standardise.address_rules import Rule

_LAST = r"(?=[,A-Z@%]*\Z)"
_WORD = r"[wsdjylbepafc+]"
# A street, a highway or a flat ends at one of these, so the words that follow it may be a town.
_BREAK = r"(?:,|(?<!^[nzk])[ta]|u[nzk]?)"
# After a house number or a prefix, a word is part of a name whatever else it may be: 12 N WASHINGTON, 5 OLD KENT.
_FREE = r"(?<!^[nzk])(?<!,[nzk])(?<!^[nzk][dj])(?<!,[nzk][dj])(?<!y)"

_HOME_COUNTRY = Rule(rf"{_FREE}<C:c\+*>{_LAST}", "c", "C")
_COUNTRY = [
    _HOME_COUNTRY,
    Rule(rf"(?:[^u,][nziokx],?|,[nziokx],|[pab]\+*,|,.*{_WORD},|[zk]{_WORD}+,)<C:f\+*>{_LAST}", "f", "C"),
    Rule(r",<C:f\+*>@", "f", "C"),
    # Before a postcode that is plainly foreign: UNITED KINGDOM, LE11 1UU.
    Rule(rf",<C:f\+*>,?x[ix]{_LAST}", "f", "C"),
]

BRITISH_POSTCODE = [
    Rule(r"(?<!u)<Z:oi(?!u)|z>", "iz"),
    Rule(r"(?<!u)<R:oi(?!u)|z>", "iz", repeat=True),
    Rule(rf"(?<!u)<Z:[oxk][ixko]|[ok][nsjt]n?|(?<=,)[sja][ixko]|(?<=,)[xkni][nsj](?<!nn)|k>{_LAST}", "oixk", "Z%"),
    Rule(rf"(?:[,t]|{_WORD})<Z:o|(?<=,)x>{_LAST}", "ox", "Z%"),
    Rule(rf"[,+lepb]<Z:o>{_LAST}", "o", "Z"),
]
NUMERIC_POSTCODE = [
    Rule(rf"[pab]\+*,?<Z:zk?|k>{_LAST}(?<!a..)|(?<!u)<Z:zk>{_LAST}", "zk", "Z"),
    Rule(rf"(?<!u)<Z:z>{_LAST}", "z", "Z%"),
    Rule(rf"[,el+]<Z:z>{_LAST}", "z", "Z"),
    Rule(rf"(?:{_BREAK}{_WORD}+,?|[le]\+*,?)<Z:k>{_LAST}", "k", "Z%"),
    Rule(rf"(?:{_BREAK}{_WORD}+,?|[le+],?)[pb]\+*,?<Z:[nx]>{_LAST}", "nx", "Z%"),
    Rule(rf"(?:{_BREAK}{_WORD}+|[pab]\+*,?)<R:z>[,CR]*Z", "z"),
    Rule(rf"{_BREAK}{_WORD}+,?<Z:z>,?[pab]\+*{_LAST}", "z", "Z"),
]
ANY_POSTCODE = [
    Rule(rf"(?<!u)<Z:oi|z[sk]?|(?<=,)[nk][nzk]|[xo][xi]>{_LAST}", "zikxn", "Z%"),
    Rule(rf"[,el+pab]<Z:oi|zs?|xx>{_LAST}", "izx", "Z"),
    # Before the town: 75001 PARIS, 1012 AB AMSTERDAM.
    Rule(rf"(?:[nzkx].*,|{_WORD}n)<Z:zs(?=[wlbe])|z|[nk]n|x>[wsdylbe+]+,?[pab+]*{_LAST}", "zknx", "Z"),
]

_PROVINCE = [
    Rule(rf"(?:^|[,el+]|{_BREAK}{_WORD}+|[^n]t|u[nzk]|[wsn]w|^{_WORD}+){_FREE}<P:p\+*>{_LAST}", "p", "P@"),
    Rule(rf"(?:,|e\+*)<P:p\+*>{_LAST}", "p", "P"),
    Rule(rf"{_FREE}<P:p\+*>,?Z", "p", "P"),
    # CT may be a court, NE a direction and NEW YORK a town, unless a town comes first.
    Rule(rf"{_FREE}[leb]\+*,?<P:[ab]\+*>{_LAST}", "ab", "P"),
    Rule(rf"{_BREAK}{_WORD}*[wsfp+],?<P:a>{_LAST}", "a", "P@"),
    Rule(r"(?:,|^[wsy]+|ww)<P:a>,?Z", "a", "P@"),
    Rule(rf",{_WORD}+t,<P:a>{_LAST}", "a", "P@"),
    Rule(rf"{_BREAK}{_WORD}+y<P:[pa]>,?Z", "y", "P@"),
    Rule(r"l\+*,<P:s>,?Z", "s", "P@"),
    Rule(rf",{_WORD}+,<R:p\+*>,?P", "p"),
]
STATE_AFTER_ANY_TOWN = Rule(rf"(?:{_BREAK}{_WORD}*[wsfp+],?|^[wsyd]+,)<P:b\+*>{_LAST}", "b", "P@")

_GIVEN_TOWN = Rule(rf"{_FREE}<R:e\+*>{_LAST}", "e")
_TOWN = [
    _GIVEN_TOWN,
    _GIVEN_TOWN,
    Rule(rf"{_FREE}(?<!d)<L:[lb]\+*>{_LAST}", "lb", "@"),
    Rule(r"[t,]<D:l\+*>L", "l"),
]
# In Britain the direction in HIGH ROAD EAST LONDON is the street's.
TOWN_AFTER_DIRECTION = Rule(rf"{_FREE}<L:[lb]\+*>{_LAST}", "d", "L@")


def ending_rules(postcode: list[Rule], *more_provinces: Rule) -> list[Rule]:
    """The home country may stand on either side of the postcode, or be named twice: ENGLAND, UK."""
    again = Rule(rf"{_FREE}<R:c\+*>[,RZ]*C", "c")
    return [*_COUNTRY, *postcode, _HOME_COUNTRY, again, *_PROVINCE, *more_provinces, *_TOWN]
