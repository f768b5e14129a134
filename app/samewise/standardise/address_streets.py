"""The second pass over an address: boxes, flats, floors, streets, buildings and places.

Classes:
  n  digits               t  a street type                u  FLAT, SUITE          p  PO, LOCKED
  m  7A, 7-11             s  ST, a street or a saint      #  #, NO                q  BOX, BAG
  x  B12, 1F2             v  a weak street type: HILL     f  FLOOR, LEVEL         r  RR, RURAL
  o  1ST, FIRST           c  COURT, a street or building  g  GROUND, TOP          h  HIGHWAY, ROUTE
  z  ONE, TWO             b  HOUSE, CENTRE                a  BASEMENT, REAR       j  STATE, COUNTY
  l  a letter, or A-C     k  BLOCK, BUILDING              y  SAINT, GREAT         i  UPON, OF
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
_NAME = r"[a-lo-z!&#/-]"
_NUMBER = r"[nm](?:[-/&][nm])*"
_LABEL = r"(?:[nmx]|[lez](?![tsh]))"
_NO_BUILDING = rf"(?!{_ANY}*[bk])"
_TOWN_KNOWN = r"(?=.*[L@])"
_TOWN_DUE = r"(?=[,R]*[PZC][,A-Z%]*\Z)"

BOXES = [
    Rule(rf"<Y:(?:[prh]*[rh]#?[nm],?|p|l[le]|pu)*q><R:#?><X:[nmxo](?:-[nm]{_END}|l{_END})?|l{_END}>", "q", repeat=True),
    Rule(rf"<Y:(?:p|ll|pu)+q>{_END}", "q", "Y"),
    Rule(rf"<Y:r[rh]*#?[nm]>(?!{_WORD}+[ts])", "r", "Y"),
]
# 3/45, UNIT 3/45, LEVEL 2/45
UNIT_BEFORE_SLASH = Rule(r"(?:<F:f[nm]>|<V:u*><R:#?><U:[nmxl](?:[-&][nm])?>)<R:/>[nm]", "/")
# With no other street, FLAT 3 ELM COURT is 3 ELM COURT.
FLAT_OF_COURT = Rule(rf"^<R:u#?>[nm],?[wyv!]+c{_END}(?!.*(?:{_WORD}[tsv]|[nm]))", "c")
# 2/1 48 KELBURN STREET, 1F2 12 SPEY TERRACE
TENEMENT_FLAT = Rule(rf"{_START}<U:[nmxl]/[nml]|x>,?[nm],?{_WORD}", "/x", "U")

_LONGER_LABEL = rf"(?:[/&][nmxl]|-[nmxl](?!{_WORD}+[ts])|(?<=n)l{_END_OR_NUMBER}|(?<=l)n(?=,?[nm]|[,A-Z@%]*\Z))*"
FLATS_AND_FLOORS = [
    # The number in GROUND FLOOR FLAT 45 BAKER STREET is the house's.
    Rule(rf"<F:(?:[go]+&)?[go]+f|a+|g+><V:u>[nm],?{_WORD}+[tsv][^nm]*\Z", "fag"),
    Rule(rf"<V:u+><R:#*><U:{_LABEL}{_LONGER_LABEL}>", "u", repeat=True),
    Rule(rf"^[^nmtsU]*<R:#>[nm],?{_WORD}[^nm]*\Z", "#"),
    Rule(rf"U,?<R:#>[nm],?{_WORD}", "#"),
    Rule(rf"(?<![hf])<R:#+><U:{_LABEL}(?![tsh]){_LONGER_LABEL}>", "#"),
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
    Rule(rf"U,?<B:[^tsnmx,A-Z]+?><G:c>[wydo!]{_WORD}*[ts]", "c", "B"),
    Rule(rf"{_START}<U:[nm]>,?<B:[^tsnmx,A-Z]+><G:[bk]>{_END}", "bk", "U"),
    Rule(rf"{_START}<U:[nm]>,?<B:[wy!]*w>,+[nm]?{_WORD}+[ts]{_END}", ",", "U"),
]
# Before a state the last segment is the town, even if it is RAYMOND TERRACE.
TOWN_BEFORE_STATE = [
    Rule(rf"[tsh].*,<L:{_WORD}{_NAME}*>,?P", "P", "L@"),
    Rule(rf"[^,](?<!^[nm]),<L:{_WORD}{_NAME}*>(?<![tsh]),?P", "P", "L@"),
]

# A direction in full may start the town's name, as in NORTH LAS VEGAS.
_DIRECTION_AFTER = r"(?:ee|dd|[de])(?![^,A-Z@%nmx])|ee?|"
# In OLD ST JOHNS ROAD the ST is a saint.
_NAME_PART = rf"(?:[yd]s(?=w+[ts])|(?![yd]sw+[ts]){_NAME})"
# Of several types in a row, as in AVENUE ROAD, the last is the type.
_TYPES_IN_NAME = rf"(?>[tsh]+(?=[th]|[scv][de]?{_END}(?!P))|)"
_NAME_TO_TYPE = rf"(?!![ts](?![ts]))(?:n|{_NAME_PART}+?)(?=[tsh]){_TYPES_IN_NAME}"
_STRONG = rf"<S:{_NAME_TO_TYPE}><T:[tshcv]><O:{_DIRECTION_AFTER}>"
_MAJOR = rf"<M:[nm]?><J:{_NAME_TO_TYPE}><K:[thcv]|s{_END}><Q:{_DIRECTION_AFTER}>"
# Its number is its name, so that US HIGHWAY 50 and ROUTE 50 compare.
_HIGHWAY_TYPE = r"[yjw]*j+t|[yjw]{0,2}?j*h+|j"
_HIGHWAY = rf"<T:{_HIGHWAY_TYPE}><R:#?><S:[nmx]l?{_END}|[nmx]|l{_END}><O:{_DIRECTION_AFTER}>"
_AMERICAN_STREETS = [
    # I 49 SERVICE ROAD, HIGHWAY 17 BYPASS
    (rf"<S:(?:{_HIGHWAY_TYPE}|l)#?[nm][de]?w?><T:[th]><O:{_DIRECTION_AFTER}>", "hjl"),
    (_HIGHWAY, "hj"),
    # 1400 N ROAD, OLD 41 ROAD, 6TH 1/2 STREET
    (rf"<S:[ywo]?#?n(?:/n)?[de]?|(?<=e)n{_WORD}><T:[tsh]><O:{_DIRECTION_AFTER}>", "n"),
    # WASHINGTON NE PLACE
    (rf"<S:(?![de])[^ts,A-Znmx]+?(?<![y!i&del])><O:e><T:[tv]>(?:(?<=t)(?![tsvc])|{_END})", "e"),
    # PRIORITY WAY WEST DRIVE
    (r"<S:[^ts,A-Znmx]+td><T:t>", "d"),
    # AVENUE A, N ST LOUIS
    (rf"<S:tl|(?<=e)[st]w+>{_END}(?![,R]*[PZC])", "ts"),
]


def _street(pattern: str, needs: str, unless: str = "") -> Rule:
    return Rule(pattern, needs, "S" + unless)


def street_rules(*, american: bool, number_last: bool = False) -> list[Rule]:
    """In the American way a direction may come before the name, and highways have numbers for names."""
    # 214 B SOUTH BOULEVARD is apartment B in America, and number 214B elsewhere.
    letter = rf"(?=,?(?!&){_NAME}+[tsvc])(?![tsvcl])"
    ending = rf"(?:n/n)?><R:-?><U:l{letter}|>" if american else rf"(?:n/n|-?[le]{letter})?><R:-?>"
    # ONE MAIN STREET, N79W5406 BYWATER LANE
    spelt = rf"|z(?={_WORD}+[tsvcb])(?<!^[dey].)(?<![nm].)(?<![nm][de].)|{_START}xx?(?={_WORD})" if american else ""
    house = rf"(?<![hj])(?<!h#)<N:(?:{_NUMBER}{spelt}){ending}[,RUVF]*"
    may_lead = r"<A:ee(?![tsv])|dd(?![tsvh])|[de](?!&)|>" if american else ""
    leads = rf"<A:(?:ee|[de])(?={_NAME})|(?![de]{_NAME})>" if american else ""
    numbered = [
        # With a postcode after it, the last segment is the town even if it is FOREST HILL or FEDERAL WAY.
        Rule(rf"[nm].*{_WORD}[^,]*,+<L:{_WORD}{_NAME}*>(?<![ts]){_TOWN_DUE}", "PZC", "L@"),
        *([_street(house + may_lead + pattern, needs) for pattern, needs in _AMERICAN_STREETS] if american else []),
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
        # CORNER OF KING AND QUEEN STREETS, MAIN STREET & OAK AVENUE
        _street(rf"{_START}<R:vi?><S:[wydo]+><T:[ts]?><R:[&/]><J:[wydov]+><K:[tsh]|{_END}>", "&/"),
        _street(rf"{_START}{may_lead}<S:[wydov]+><T:[tsh]><R:[&/]><J:[wydeov]+><K:[tsh]?>{_END}", "&/"),
        _street(rf"^{may_lead}{_STRONG}<N:[nm]>(?=[wyd])", "nm"),
        _street(rf"{house}{leads}<S:{_NAME}+?(?<![i!&])><O:e?><L:[yds]*{_WORD}v?>{_TOWN_DUE}", "PZC", "L@"),
        _street(rf"{house}{leads}<S:{_NAME}+?><O:e?>{_END_OR_NUMBER}(?!.*{_WORD}[ts]{_END})", "nmxz"),
        _street(rf"{house}{leads}<S:{_NAME}+?><O:e?>{_END}", "nm"),
    ]
    unnumbered = [
        _street(rf"{_ANY}(?<!c),+<L:{_WORD}{_NAME}*>(?<![tshbk]){_LAST}", ",", "L@"),
        *([] if american else [_street(r"^[^,A-Zybkts]{2,}?(?<![yi&!d])<S:[yds]*[wo]><T:[ts]>(?![tsbk])", "ts")]),
        _street(rf"{_START}(?!{_ANY}*[bk][^tsh]){may_lead}{_STRONG}{_END}", "tsh"),
        _street(rf"{_ANY}*[bk](?![bkth]|s[^w]){may_lead}{_STRONG}{_NO_BUILDING}", "bk"),
        _street(rf"{_START}{may_lead}{_STRONG}(?!(?<=s){_WORD}){_NO_BUILDING}", "tsh"),
        _street(rf"^[^a-z]*{may_lead}{_STRONG}{_NO_BUILDING}", "s"),
        _street(r"<S:![tsvc]>", "!"),
        _street(rf"{_START}{leads}<S:[^nm,A-Z][^bknm,A-Z]*?><T:[vc]><O:[de]?>{_END}(?!.*{_WORD}v{_END})", "vc"),
        _street(rf"(?:^[A-Z,]*|[bk])<S:[^bknm,A-Z]+?[vc]*><T:[vc]>{_NO_BUILDING}", "vc"),
        _street(rf"{_START}<S:[tv]><O:[de]?>{_END}", "tv"),
        *([_street(rf"{_START}<A:e><S:{_NAME}+>", "e")] if american else []),
        Rule(rf"[STO],?<N:{_NUMBER}>{_END}", "nm", "N"),
    ]
    spare_numbers = [
        Rule(r"[ST],<O:e>(?![^,A-KM-Z@%])", "e", "O"),
        Rule(rf"[STO],?<R:-?><U:[nmx]l?|l{_END}>(?!{_WORD}+[ts])", "nmxl", "U"),
        Rule(rf"{_START}<U:[nmxl]>,?(?:{_WORD}+,+)?[NS]", "nmxl", "U"),
    ]
    major = rf"[STO],{_MAJOR}{_END}{_TOWN_KNOWN}" if american else rf"[STO],?{_MAJOR}{_NO_BUILDING}"
    return [*numbered, *untyped, *unnumbered, Rule(major, "tsh"), *spare_numbers]


_BUILDING = rf"<B:{_ANY}+>(?<!^!)(?<!,!)"
BUILDINGS = [
    Rule(rf"{_START}<R:[-/&]+>|<R:[-/&]+>{_END}", "-/&", repeat=True),
    Rule(rf"^<N:[nm]>{_END}", "nm", "N"),
    Rule(rf"{_START}{_BUILDING}<G:[bck]>[,RUVF]*[NASY]", "bck", "GB"),
    Rule(rf"{_START}{_BUILDING}<G:[bk]>(?!.*[bk])", "bk", "SBYG"),
    Rule(rf"<B:{_ANY}+>(?=.*[NASYB])", "NASYB", repeat=True),
    Rule(rf"^<L:{_WORD}+>(?<![bk]){_TOWN_DUE}", "PZC", "L@"),
    Rule(rf"{_START}<B:{_ANY}+>", unless="SBY"),
    Rule(rf"{_START}{_BUILDING}<G:[bk]>{_END}{_TOWN_KNOWN}", "bk", "BG"),
]
# Where no village comes before a town, SANTA FE is not the town in RANCHO SANTA FE.
WHOLE_TOWN = Rule(rf"{_START}<L:{_WORD}{{1,3}}>L", "L")
# Where one may, EARLS COLNE is one town only if commas set it apart.
TOWN_BETWEEN_COMMAS = Rule(rf",<L:{_WORD}+>L", "L")
PLACES = [
    Rule(rf"{_START}<L:{_ANY}+>{_LAST}", unless="L@"),
    Rule(rf"{_START}<D:{_ANY}+>{_LAST}", unless="D"),
    Rule(rf"<W:{_ANY}+>", repeat=True),
]
