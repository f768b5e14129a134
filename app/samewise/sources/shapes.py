"""What values look like, for telling what a column holds."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import cache
from itertools import product

from samewise import word_lists


def _whole(pattern: str) -> Callable[[str], bool]:
    return lambda value: len(value) < 300 and re.fullmatch(pattern, value, re.IGNORECASE) is not None


def _has_word(words: str) -> Callable[[str], bool]:
    vocabulary = frozenset(words.split())
    return lambda value: not vocabulary.isdisjoint(_words(value))


def _words(value: str) -> list[str]:
    return re.findall(r"\w+", value[:300].lower())


_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(st|nd|rd|th)?"
GBR_POSTCODE = r"[A-Z]{1,2}\d[A-Z\d]? *\d[A-Z]{2}"
USA_STATES = (
    "AL|AK|AZ|AR|CA|CO|CT|DE|DC|FL|GA|HI|ID|IL|IN|IA|KS|KY|LA|ME|MD|MA|MI|MN|MS|MO|MT|NE|NV|NH|NJ|NM|NY|NC|ND|OH|OK"
    "|OR|PA|PR|RI|SC|SD|TN|TX|UT|VT|VA|WA|WV|WI|WY|Alabama|Alaska|Arizona|Arkansas|California|Colorado|Connecticut"
    "|Delaware|Florida|Georgia|Hawaii|Idaho|Illinois|Indiana|Iowa|Kansas|Kentucky|Louisiana|Maine|Maryland"
    "|Massachusetts|Michigan|Minnesota|Mississippi|Missouri|Montana|Nebraska|Nevada|New Hampshire|New Jersey"
    "|New Mexico|New York|(?:North|South) (?:Carolina|Dakota)|Ohio|Oklahoma|Oregon|Pennsylvania|Rhode Island"
    "|Tennessee|Texas|Utah|Vermont|(?:West )?Virginia|Washington|Wisconsin|Wyoming"
)
AUS_STATES = (
    "NSW|VIC|QLD|SA|WA|TAS|NT|ACT|New South Wales|Victoria|Queensland|(?:South|Western) Australia|Tasmania"
    "|Northern Territory|Australian Capital Territory"
)
COUNTRY_NAMES = {
    "GBR": r"GBR?|U\.?K\.?|United Kingdom|Great Britain|England|Scotland|Wales|Northern Ireland",
    "USA": r"U\.?S\.?(?:A\.?)?|United States(?: of America)?",
    "AUS": "AUS?|Australia",
}

is_email = _whole(r"[^@\s]+@[^@\s]+\.[^@\s]+")
is_number = _whole(r"[-+]?[\d.,]*\d")
is_flag = _whole("y|n|yes|no|true|false|t|f|0|1")
is_postcode = _whole(rf"{GBR_POSTCODE}|\d{{5}}-\d{{4}}|[A-Z]\d[A-Z] ?\d[A-Z]\d")
is_numeric_postcode = _whole(r"\d{4,5}(-?\d{4})?")
is_state = _whole(f"{USA_STATES}|{AUS_STATES}")
is_county = _whole(r".*shire|county .+|greater .+|(east|west) (sussex|midlands)|kent|essex|surrey|devon|norfolk")
is_country = _whole("|".join(COUNTRY_NAMES.values()))
is_title = _whole(r"(mr|mrs|ms|miss|mx|dr|doctor|prof|professor|rev|revd|sir|dame|lady|lord|master|mr (and|&) mrs)\.?")
is_wordy = _whole(r"[^\W\d_]([^\W\d_]|[ .,'’&/-])*")
is_code = _whole(r"[{#]?[\w.:/-]*\d[\w.:/-]*}?")
is_date = _whole(
    rf"(\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){{1,2}}|{_DAY}[-/ ]?{_MONTH}[-/, ]*(\d\d){{1,2}}"
    rf"|{_MONTH} {_DAY},? \d{{4}})([T ]\d\d?:.*)?"
)
_is_dialled = _whole(r"[+(]{0,2}\d[\d ()./-]{7,}\d( *(x|ext\.?) *\d+)?")
_has_street_word = _has_word(
    "street st road rd avenue ave av lane ln drive dr close court ct way place pl crescent cres terrace gardens grove"
    " boulevard blvd highway hwy parade circle cir circuit square row walk hill park parkway pkwy trail mews view rise"
    " flat apt apartment unit suite box"
)
is_organisation = _has_word(
    "ltd limited plc llp llc inc incorporated corp corporation co company pty gmbh group holdings partners partnership"
    " associates association society trust foundation institute council club bank services solutions systems"
    " technologies industries enterprises international consulting engineering construction trading supplies motors"
    " insurance properties logistics hospital medical health healthcare clinic surgery practice pharmacy dental centre"
    " center school college academy university nursery hotel restaurant cafe shop store stores studio agency the of"
)


def is_phone(value: str) -> bool:
    return _is_dialled(value) and 9 <= sum(map(str.isdigit, value)) <= 18 and not is_date(value)


def is_street(value: str) -> bool:
    return _has_street_word(value) and " " in value and any(map(str.isdigit, value))


@cache
def _forenames() -> frozenset[str]:
    """The commonest names stand only in the lists of nicknames and spellings."""
    lists = [*product(("forenames", "nicknames", "spellings"), ("male", "female")), ("forenames", "either")]
    return frozenset(name.lower().rstrip(",") for file, sex in lists for name in word_lists.words(f"names/{file}", sex))


def is_forename(value: str) -> bool:
    return is_wordy(value) and len(words := _words(value)) <= 2 and words[0] in _forenames()


def is_full_name(value: str) -> bool:
    if not is_wordy(value) or is_organisation(value) or not 2 <= len(words := _words(value)) <= 6:
        return False
    return is_title(words[0]) or words["," in value] in _forenames()


def share(test: Callable[[str], bool], values: Sequence[str]) -> float:
    return sum(map(test, values)) / len(values) if values else 0
