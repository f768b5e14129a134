"""The second pass over an address: boxes, flats, floors, streets, buildings and places.

Classes:
  n  digits               t  a street type                u  FLAT, SUITE          p  PO, LOCKED
  m  7A, 7-11             s  ST, a street or a saint      #  #, NO                q  BOX, BAG
  x  B12, 1F2             v  a weak street type: HILL     f  FLOOR, LEVEL         r  RR, RURAL
  o  1ST, FIRST           c  COURT, a street or building  g  GROUND, TOP          h  HIGHWAY, ROUTE
  z  ONE, TWO             b  HOUSE, CENTRE                a  BASEMENT, REAR       j  STATE, COUNTY
  l  a letter             k  BLOCK, BUILDING              y  SAINT, GREAT         i  UPON, OF
  d  NORTH                e  N, NW                        !  THE                  w  another word
  , / - &  themselves
"""

from __future__ import annotations

from samewise.standardise.address_rules import Rule

# A segment is a run of tokens between commas and claimed tokens.
_START = r"(?<![^,A-Z])"
_END = r"(?![^,A-Z@%])"
_END_OR_NUMBER = r"(?![^,A-Z@%nm])"
_LAST = r"(?=[,A-Z@%]*\Z)"
_ANY = r"[^,A-Z@%]"
_WORD = r"[a-lo-wyz!&]"
_NAME = r"[a-lo-z!&/-]"
_NUMBER = r"[nm](?:[-/&][nm])*"
_LABEL = r"(?:[nmx]|[lez](?![tsh]))"
_TOWN_KNOWN = r"(?=.*[L@])"
_TOWN_DUE = r"(?=[,R]*[PZC])"

BOXES = [
    Rule(rf"<Y:(?:[prh]*[rh]#?[nm],?|p|l[le]|pu)*q><R:#?><X:[nmx](?:-[nm]|l{_END})?|l{_END}>", "q"),
    Rule(rf"<Y:(?:p|ll|pu)+q>{_END}", "q", "Y"),
    Rule(rf"<Y:r[rh]*#?[nm]>(?!{_WORD}+[ts])", "r", "Y"),
]
# 3/45, UNIT 3/45, LEVEL 2/45
UNIT_BEFORE_SLASH = Rule(r"(?:<F:f[nm]>|<V:u*><R:#?><U:[nmxl](?:[-&][nm])?>)<R:/>[nm]", "/")
# 2/1 48 KELBURN STREET, 1F2 12 SPEY TERRACE
TENEMENT_FLAT = Rule(rf"{_START}<U:[nmxl]/[nml]|x>,?[nm],?{_WORD}", "/x", "U")

_LONGER_LABEL = rf"(?:[/&][nmxl]|-[nmxl](?!{_WORD}+[ts])|(?<=n)l{_END_OR_NUMBER}|(?<=l)n(?=,?[nm]|[,A-Z@%]*\Z))*"
FLATS_AND_FLOORS = [
    # The number in GROUND FLOOR FLAT 45 BAKER STREET is the house's.
    Rule(rf"<F:(?:[go]+&)?[go]+f|a+><V:u>[nm],?{_WORD}+[tsv][^nm]*\Z", "fa"),
    Rule(rf"<V:u+><R:#*><U:{_LABEL}{_LONGER_LABEL}>", "u", repeat=True),
    Rule(rf"^[^nmtsU]*<R:#>[nm],?{_WORD}[^nm]*\Z", "#"),
    Rule(rf"U,?<R:#>[nm],?{_WORD}", "#"),
    Rule(rf"(?<![hf])<R:#+><U:{_LABEL}(?:-[nmxl])?>", "#"),
    Rule(r"<V:u?><F:(?:[go]+[&/-])?[go]+fg*>(?![tsh])<V:u?>", "f", repeat=True),
    Rule(rf"<V:u?><F:f#?(?:[nmxlz]|[go]{_END})(?![tsh])|nf{_END}>", "f", repeat=True),
    Rule(
        rf"(?<![^,A-Zts])(?:<R:!?><V:u?><F:g*a+g*f?><V:u?>|<V:u><F:g+>|<F:[go]+><V:u>)<R:i?>(?:{_END_OR_NUMBER})",
        "agu",
        repeat=True,
    ),
    Rule(rf"{_START}<R:!?><V:u>{_END}", "u", "V"),
    Rule(rf"(?<![^,A-Ztsde])<G:k><R:#?><H:{_LABEL}>", "k"),
]
# 12 ROSE COURT, HIGH STREET is flat 12 of a building.
NUMBERED_FLATS = [
    Rule(rf"{_START}<U:[nm]>,?<B:[^tsnmx,A-Z]+?><G:[bck]>,*[nm]?[wydo!sv]{_WORD}*[ts]", "bck", "U"),
    Rule(rf"{_START}<U:[nm]>,?<B:[^tsnmx,A-Z]+><G:[bk]>{_END}", "bk", "U"),
    Rule(rf"{_START}<U:[nm]>,?<B:[wy!]*w>,+[nm]?{_WORD}+[ts]{_END}", ",", "U"),
]

# A direction in full may start the town's name, as in NORTH LAS VEGAS.
_DIRECTION_AFTER = r"(?:ee|dd|[de])(?![^,A-Z@%nmx])|ee?|"
# In OLD ST JOHNS ROAD the ST is a saint. Of several types in a row, as in AVENUE ROAD, the last is the type.
_NAME_TO_TYPE = rf"(?!![ts](?![ts]))(?:n|(?:[yd]s(?=w+[ts])|{_NAME})+?)(?=[tsh])(?:[tsh]+(?=[th]|[scv][de]?{_END}))?+"
_STRONG = rf"<S:{_NAME_TO_TYPE}><T:[tshcv]><O:{_DIRECTION_AFTER}>"
_MAJOR = rf"<M:[nm]?><J:{_NAME_TO_TYPE}><K:[thcv]|s{_END}><Q:{_DIRECTION_AFTER}>"
_HIGHWAY = rf"<S:(?:[yjw]*j+t|[yjw]?j*h+|j)#?(?:[nmx]l?{_END}|[nmx]|l{_END})><O:{_DIRECTION_AFTER}>"


def _street(pattern: str, needs: str, unless: str = "") -> Rule:
    return Rule(pattern, needs, "S" + unless)


def street_rules(*, american: bool, number_last: bool = False) -> list[Rule]:
    """In the American way a direction may come before the name, and highways have numbers for names."""
    letter = "l" if american else "[le]"
    grid = rf"|{_START}xx?(?={_WORD})" if american else ""
    house = (
        rf"(?<![hj])<N:{_NUMBER}(?:n/n|-?{letter}(?=,?{_NAME}+[tsvc])(?![tsvcl]))?"
        rf"|{_START}z(?={_WORD}+[tsvcb]){grid}><R:-?>[,RUVF]*"
    )
    may_lead = r"<A:ee(?![tsv])|dd(?![tsvh])|[de]|>" if american else ""
    leads = rf"<A:(?:ee|[de])(?={_NAME})|(?![de]{_NAME})>" if american else ""
    numbered = [
        # With a postcode after it, the last segment is the town even if it is FOREST HILL or FEDERAL WAY.
        Rule(rf"[nm].*{_WORD}[^,]*,+<L:{_WORD}{_NAME}*>(?<![ts]){_TOWN_DUE}", "PZC", "L@"),
        *([_street(house + may_lead + _HIGHWAY, "hj")] if american else []),
        _street(house + may_lead + _STRONG, "tsh"),
        _street(rf"{house}<S:![tsvc]>(?![vc])", "!"),
        _street(rf"{house}{leads}<S:{_NAME}+?><T:[vc]><O:[de]?>{_END}{_TOWN_KNOWN}", "vc"),
        _street(rf"{house}{leads}<S:{_NAME}+?[vc]*><T:[vc]><O:e?>", "vc"),
    ]
    if american:
        numbered += [_street(r"<N:n><A:[de]><S:n><O:[de]?>", "de"), _street(_START + may_lead + _HIGHWAY, "hj")]
    if number_last:
        numbered.append(_street(rf"{_START}<S:{_WORD}{_NAME}*?><T:[tsvc]?>,?<N:{_NUMBER}l?>{_END}", "nm"))
    untyped = [
        _street(rf"{house}{leads}<S:{_NAME}+?><L:[yd]*{_WORD}>{_TOWN_DUE}", "PZC", "L@"),
        _street(rf"{house}{leads}<S:{_NAME}+?><O:e?>{_END_OR_NUMBER}(?!.*{_WORD}[ts]{_END})", "nmxz"),
        _street(rf"{house}{leads}<S:{_NAME}+?><O:e?>{_END}", "nm"),
    ]
    unnumbered = [
        _street(rf"{_ANY},+<L:{_WORD}{_NAME}*>(?<![tshbk]){_LAST}", ",", "L@"),
        _street(rf"[bk](?![bktsh]){may_lead}{_STRONG}", "bk"),
        *([] if american else [_street(r"^[^,A-Zy]{2,}?(?<![yi&!ds])<S:[yds]*[wo]><T:[ts]>(?![ts])", "ts")]),
        _street(rf"{_START}{may_lead}{_STRONG}(?<!,.s)", "tsh"),
        _street(r"<S:![tsvc]>", "!"),
        _street(rf"{_START}{leads}<S:[^bknm,A-Z]+?><T:[vc]><O:[de]?>{_END}(?!.*{_WORD}v{_END})", "vc"),
        _street(r"[bk]<S:[^bknm,A-Z]+?><T:[vc]>", "bk"),
        *([_street(rf"{_START}<A:e><S:{_NAME}+>", "e")] if american else []),
        Rule(rf"[STO],?<N:{_NUMBER}>{_END}", "nm", "N"),
    ]
    spare_numbers = [
        Rule(rf"[STO],?<R:-?><U:[nmx]l?|l{_END}>(?!{_WORD}+[ts])", "nmxl", "U"),
        Rule(rf"{_START}<U:[nmxl]>,?(?:{_WORD}+,+)?[NS]", "nmxl", "U"),
    ]
    major = rf"[STO],{_MAJOR}{_END}{_TOWN_KNOWN}" if american else rf"[STO],?{_MAJOR}"
    return [*numbered, *untyped, *unnumbered, Rule(major, "tsh"), *spare_numbers]


BUILDINGS = [
    Rule(rf"{_START}<B:{_ANY}+><G:[bck]>[,RUVF]*[NASY]", "bck", "GB"),
    Rule(rf"<B:{_ANY}+>(?=.*[NASYB])", "NASYB", repeat=True),
    Rule(rf"^<L:{_WORD}+>(?<![bk]){_TOWN_DUE}", "PZC", "L@"),
    Rule(rf"{_START}<B:{_ANY}+><G:[bk]>(?={_END}|{_WORD}+{_LAST})", "bk", "SBYG"),
    Rule(rf"{_START}<B:{_ANY}+>", unless="SBY"),
    Rule(rf"{_START}<B:{_ANY}+><G:[bk]>{_END}{_TOWN_KNOWN}", "bk", "BG"),
]
# Where no village comes before a town, SANTA FE is not the town in RANCHO SANTA FE.
WHOLE_TOWN = Rule(rf"<L:{_WORD}+>L", "L")
PLACES = [
    Rule(rf"{_START}<L:{_ANY}+>{_LAST}", unless="L@"),
    Rule(rf"{_START}<D:{_ANY}+>{_LAST}"),
    Rule(rf"<W:{_ANY}+>", repeat=True),
]
