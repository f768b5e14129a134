"""Every name in the rule language and in key files. Checking, completion, help and the reference page all read it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from samewise.rules.comparisons import AtMost, Comparator, Outcome, Result
from samewise.rules.keys import Algorithm
from samewise.rules.plan import LEVEL_NAMES
from samewise.standardise.vocabulary import Element, Modifier

MATCH = "Match"
LEVEL_CODES = tuple(f"L{level}" for level in range(len(LEVEL_NAMES)))
PREDEFINED_LEVELS = {name: level for names in (LEVEL_CODES, LEVEL_NAMES) for level, name in enumerate(names)}

NameT = TypeVar("NameT", bound=str)


@dataclass(frozen=True)
class Entry(Generic[NameT]):
    """`label` is in plain words, for lists and sentences."""

    name: NameT
    label: str
    help: str


@dataclass(frozen=True)
class ElementEntry(Entry[Element]):
    """Any modifier is accepted on any element; `modifiers` are those that can change its value."""

    theme: str
    modifiers: tuple[Modifier, ...]
    plural: str

    @property
    def comparators(self) -> tuple[Comparator, ...]:
        return tuple(entry.name for entry in COMPARATORS if entry.elements is None or self.name in entry.elements)


@dataclass(frozen=True)
class ComparatorEntry(Entry[Comparator]):
    """`counts` is what `[n]` counts, if it takes one. With no `elements` it works on all."""

    own_outcomes: tuple[Outcome, ...] = ()
    counts: str = ""
    takes_percent: bool = False
    elements: tuple[Element, ...] | None = None

    @property
    def outcomes(self) -> tuple[Outcome, ...]:
        return self.own_outcomes + COMMON_OUTCOMES

    def takes(self, result: Result) -> bool:
        if isinstance(result, Outcome):
            return result in self.outcomes
        return bool(self.counts) if isinstance(result, AtMost) else self.takes_percent


@dataclass(frozen=True)
class FormEntry(Entry[str]):
    example: str


@dataclass(frozen=True)
class AlgorithmEntry(Entry[Algorithm]):
    properties: tuple[str, ...] = ()


EntryT = TypeVar("EntryT", bound=Entry)  # type: ignore[type-arg]


class Names(Generic[EntryT]):
    """Entries in the order in which lists show them."""

    def __init__(self, entries: Iterable[EntryT]) -> None:
        self._entries: Mapping[str, EntryT] = {entry.name.casefold(): entry for entry in entries}

    def __iter__(self) -> Iterator[EntryT]:
        return iter(self._entries.values())

    def __getitem__(self, name: str) -> EntryT:
        return self._entries[name.casefold()]

    def find(self, name: str) -> EntryT | None:
        """In any letter case."""
        return self._entries.get(name.casefold())

    @property
    def names(self) -> list[str]:
        return [str(entry.name) for entry in self]


_SPELT = (Modifier.STANDARD_SPELLING,)
_LONG_OR_SHORT = (Modifier.STANDARD_SPELLING, Modifier.STANDARD_ABBREVIATION)
_PLACE = (*_LONG_OR_SHORT, Modifier.DERIVED)


def _theme(theme: str, *rows: tuple[str, str, str, tuple[Modifier, ...]]) -> Iterator[ElementEntry]:
    for name, label, about, modifiers in rows:
        plural = label[:-1] + "ies" if label.endswith("y") else label + ("es" if label.endswith(("x", "sh")) else "s")
        plural = label if label.endswith("s") else plural
        yield ElementEntry(Element(name), label, about, theme, (Modifier.DEFAULT, *modifiers), plural)


def _street(prefix: str, street: str, number: str, about: str) -> Iterator[ElementEntry]:
    return _theme(
        "Street",
        (f"{prefix}_Number", number, f"The number on {about}: 12, 12A or 12-14.", ()),
        (f"{prefix}_Predirectional", f"leading {street} direction", "The N of N Elm St.", _LONG_OR_SHORT),
        (f"{prefix}_Description", f"{street} name", f"The name of {about}, without its type.", _LONG_OR_SHORT),
        (f"{prefix}_Type", f"{street} type", "Road, Street, Avenue and the like.", _LONG_OR_SHORT),
        (f"{prefix}_Postdirectional", f"trailing {street} direction", "The NW of Elm St NW.", _LONG_OR_SHORT),
    )


ELEMENTS = Names(
    [
        *_theme(
            "Name",
            ("Title", "title", "Mr, Mrs, Dr and the like.", _LONG_OR_SHORT),
            ("Forenames", "forenames", "First and middle names, or their initials.", (*_SPELT, Modifier.ROOT_NAME)),
            ("Surname", "surname", "The family name, with its particle.", _SPELT),
            ("Surname_Prefix", "surname particle", "The van, de or al of a surname.", ()),
            ("Surname_Suffix", "name suffix", "Jr, Sr, III and the like.", _LONG_OR_SHORT),
            ("Full_Name", "full name", "The forenames and the surname.", _SPELT),
            ("Gender", "gender", "The gender that the title implies.", (Modifier.DERIVED,)),
            ("Honorifics", "honorifics", "Letters after a name, such as OBE or PhD.", ()),
            ("Joint_Name", "joint name", "The others, where one field names several people.", ()),
            ("Company", "company name", "The name of an organisation.", _LONG_OR_SHORT),
        ),
        *_theme(
            "Premise",
            ("Building_Number", "building number", "The number of a building.", ()),
            ("Building_Description", "building name", "The Rose of Rose Cottage.", _LONG_OR_SHORT),
            ("Building_Type", "building type", "House, Court, Tower and the like.", _LONG_OR_SHORT),
            ("SubBuilding_Number", "flat number", "The number or letter of a flat, unit or suite.", ()),
            ("SubBuilding_Description", "flat description", "Words such as Ground Floor or Rear.", _LONG_OR_SHORT),
            ("SubBuilding_Type", "flat type", "Flat, Apartment, Unit and the like.", _LONG_OR_SHORT),
            ("PoBox_Number", "PO box number", "The number of a post office box.", ()),
            ("PoBox_Description", "PO box type", "PO Box, Locked Bag and the like.", _LONG_OR_SHORT),
        ),
        *_street("MinorStreet", "street", "house number", "the street"),
        *_street("MajorStreet", "main street", "main street number", "the larger street, where an address names two"),
        *_theme(
            "Place",
            ("DoubleDependentLocality", "neighbourhood", "A place within a district.", _LONG_OR_SHORT),
            ("DependentLocality", "district", "A village or district within a post town.", _LONG_OR_SHORT),
            ("Locality", "town", "The town, city or suburb.", _PLACE),
            ("Province", "region", "The state, county or province.", _PLACE),
            ("Postcode", "postcode", "The postcode or ZIP code.", _SPELT),
            ("Country", "country", "The country of the address.", (Modifier.DERIVED,)),
        ),
        *_theme(
            "Other",
            ("Email", "email", "A whole email address.", _SPELT),
            ("Email_Local", "email name", "The part of an email address before the @.", _SPELT),
            ("Email_Domain", "email domain", "The part of an email address after the @.", _SPELT),
            ("Phone", "phone number", "A phone number, without its extension.", _SPELT),
            ("Date", "date", "A date, such as a date of birth.", ()),
            ("Generic_String", "text value", "Any other text, such as an account number.", ()),
            ("Hash", "record fingerprint", "A hash of all the tagged columns but the ID.", ()),
        ),
    ]
)

MODIFIERS = Names(
    Entry(Modifier(name), label, about)
    for name, label, about in [
        ("Default", "as written", "The value as parsed, in capitals. The same as no modifier."),
        (
            "StandardSpelling",
            "in standard spelling",
            "The long form (RD is ROAD); a postcode without separators; a phone number in international form; "
            "an email without Gmail dots or a +tag; a company without its legal form.",
        ),
        (
            "StandardAbbreviation",
            "when abbreviated",
            "The short form (ROAD is RD); the distinctive words of a company.",
        ),
        ("Derived", "worked out if absent", "If absent: the state or town of the postcode, or a forename's gender."),
        (
            "RootName",
            "allowing for nicknames",
            "The name and each formal name that it is short for. Two names agree if they share one: "
            "PAT agrees with PATRICK and with PATRICIA, which disagree.",
        ),
    ]
)

# A label finishes a sentence that starts with the element: "Surnames are the same".
OUTCOMES = Names(
    Entry(Outcome(name), label, about)
    for name, label, about in [
        ("ExactMatch", "are the same", "Both values are present and equal."),
        ("OnePopulated", "are blank in one record", "One record has a value and the other has none."),
        ("NonePopulated", "are blank in both records", "Neither record has a value."),
        ("NoMatch", "differ", "Both values are present, and they differ."),
        ("Match", "sound alike", "The phonetic codes are equal. ExactMatch means the same, and NoMatch the opposite."),
        ("InitialVsFullName", "agree as an initial and a full name", "One is the initial of the other: J and John."),
        ("FirstNameMatch", "share their first name", "The first names agree: Ann Marie and Ann."),
        ("InvertedNameMatch", "are in reverse order", "The same names in another order: Ann Marie and Marie Ann."),
        ("AnyNameMatch", "have a name in common", "Some name is in both: Ann Marie and Marie."),
        (
            "DifferentNames",
            "are known to be different names",
            "Both are known names, and neither is a short form or a spelling of the other: Daniel and Danielle, "
            "or the surnames Wang and Yang.",
        ),
        ("Transposed", "are swapped with the other part of the name", "Forename and surname have changed places."),
        ("NumberMatchWithTrailingAlpha", "differ only by an added letter", "7 and 7A."),
        ("NumberMatchWithDifferingAlpha", "differ only in their letter", "7A and 7B."),
        ("StartMatch", "start at the same number", "7-11 and 7."),
        ("EndMatch", "end at the same number", "7-11 and 11."),
        ("Encapsulated", "lie one within the other", "7-11 and 9."),
        ("Overlapped", "overlap", "7-11 and 9-13."),
        ("Part1Match", "share their first part", "The outward codes, or the five-digit ZIP codes, are equal."),
        ("Part2Match", "share their second part", "The inward codes, or the +4 codes, are equal."),
        ("PostcodeCompatible", "agree but one lacks its second part", "LS9 8AA and LS9."),
        ("DayMonthReversed", "have day and month swapped", "3 December and 12 March of one year."),
        ("DayMonthMatch", "share day and month", "The day and the month are equal."),
        ("MonthYearMatch", "share month and year", "The month and the year are equal."),
        ("DayYearMatch", "share day and year", "The day and the year are equal."),
        ("YearMatch", "share their year", "The years are equal."),
    ]
)


def _outcomes(names: str) -> tuple[Outcome, ...]:
    return tuple(map(Outcome, names.split()))


def _elements(names: str) -> tuple[Element, ...]:
    return tuple(map(Element, names.split()))


COMMON_OUTCOMES = _outcomes("ExactMatch OnePopulated NonePopulated NoMatch")
_SOUND = (Outcome.MATCH,)

COMPARATORS = Names(
    [
        ComparatorEntry(Comparator.EXACT_STRING, "exact text", "Compares the values as they are. The default."),
        ComparatorEntry(
            Comparator.LEVENSHTEIN,
            "spelling",
            "Counts the letters added, dropped or changed. The percentage is 100 x (1 - edits / longer length).",
            counts="edits",
            takes_percent=True,
        ),
        ComparatorEntry(
            Comparator.DAMERAU_LEVENSHTEIN,
            "spelling with swaps",
            "As Levenshtein, but two neighbouring letters swapped are one edit.",
            counts="edits",
            takes_percent=True,
        ),
        ComparatorEntry(
            Comparator.JARO_WINKLER, "Jaro-Winkler likeness", "A likeness that favours a shared start.", (), "", True
        ),
        ComparatorEntry(
            Comparator.TOKEN_SET, "words in any order", "A likeness of words, whatever their order.", (), "", True
        ),
        ComparatorEntry(Comparator.SOUNDEX, "sound (Soundex)", "Compares Soundex codes.", _SOUND),
        ComparatorEntry(Comparator.NYSIIS, "sound (NYSIIS)", "Compares NYSIIS codes.", _SOUND),
        ComparatorEntry(
            Comparator.DOUBLE_METAPHONE, "sound (Double Metaphone)", "Compares Double Metaphone codes.", _SOUND
        ),
        ComparatorEntry(
            Comparator.FORENAME_COMPARE,
            "forenames and initials",
            "Compares lists of forenames and initials.",
            _outcomes("InitialVsFullName FirstNameMatch InvertedNameMatch AnyNameMatch DifferentNames"),
            elements=_elements("Forenames Surname Full_Name Joint_Name Generic_String"),
        ),
        ComparatorEntry(
            Comparator.TRANSPOSED_NAME_COMPARE,
            "swapped names",
            "Compares each record's forenames with the other's surname. AnyNameMatch holds if either record's "
            "first forename is the other's surname.",
            (Outcome.TRANSPOSED, Outcome.ANY_NAME_MATCH),
            elements=_elements("Forenames Surname Full_Name"),
        ),
        ComparatorEntry(
            Comparator.PREMISE_COMPARE,
            "house numbers and ranges",
            "Compares numbers that may carry a letter or be a range.",
            _outcomes(
                "NumberMatchWithTrailingAlpha NumberMatchWithDifferingAlpha StartMatch EndMatch Encapsulated Overlapped"
            ),
            elements=(*(element for element in Element if element.endswith("_Number")), Element.GENERIC_STRING),
        ),
        ComparatorEntry(
            Comparator.POSTCODE_COMPARE,
            "parts of a postcode",
            "Compares the two parts of a postcode or ZIP code.",
            _outcomes("Part1Match Part2Match PostcodeCompatible"),
            elements=_elements("Postcode Generic_String"),
        ),
        ComparatorEntry(
            Comparator.DATE_COMPARE,
            "parts of a date",
            "Compares days, months and years.",
            _outcomes("DayMonthReversed DayMonthMatch MonthYearMatch DayYearMatch YearMatch"),
            counts="days apart",
            elements=(Element.DATE,),
        ),
        ComparatorEntry(
            Comparator.RARITY,
            "rarity",
            "Holds if the values are equal and few records had that value when the frequencies were learned.",
            counts="records",
        ),
    ]
)

FILTERS = Names(
    [
        FormEntry(
            "SubString",
            "part of the text",
            "Takes characters from an offset, which counts from 0, or from the end if negative. A positive count is "
            "how many to take, 0 takes the rest, and a negative count drops that many from the end.",
            "SubString[0,3]",
        ),
        FormEntry(
            "DelimitedField",
            "one field of the text",
            "Splits the text at a regular expression (RE2 syntax, backslashes doubled) and takes one field, "
            "counted from 0, or from the end if negative.",
            'DelimitedField["\\\\-",0]',
        ),
        FormEntry(
            "Contains",
            "one contains the other",
            "If the longer value contains the shorter, both become the shorter. A blank is never contained.",
            "Contains",
        ),
    ]
)

DIRECTIVES = Names(
    [
        FormEntry("define", "level alias", "Gives a level another name.", "define Sure as L0"),
        FormEntry(
            "@default.country",
            "default country",
            "The country of records that state none, as an ISO 3166 code of three letters.",
            "@default.country=GBR",
        ),
        FormEntry(
            "@include",
            "included file",
            "Reads another file of rules, from this ruleset's folder or the built-in ones.",
            '@include "shared.rules"',
        ),
        FormEntry(
            "@never",
            "never together",
            "Two records that meet the expression never share a cluster, even through others.",
            "@never={Gender[NoMatch]}",
        ),
    ]
)

ALGORITHMS = Names(
    AlgorithmEntry(Algorithm(name), label, about, tuple(properties))
    for name, label, about, *properties in [
        ("SIMPLIFIED_STRING", "letters and digits", "Keeps letters and digits only. The default."),
        ("DOUBLE_METAPHONE", "sound (Double Metaphone)", "The primary Double Metaphone code, of up to 4 characters."),
        ("DOUBLE_METAPHONE_FIRST_WORD", "sound of the first word", "The same code, of the first word only."),
        ("SOUNDEX", "sound (Soundex)", "The Soundex code."),
        ("NYSIIS", "sound (NYSIIS)", "The NYSIIS code."),
        ("CONSONANT", "consonants", "Keeps consonants only."),
        ("INITIAL", "initial", "The first character."),
        ("START_SUBSTRING", "first characters", "The first `length` characters.", "length"),
        ("MIDDLE_SUBSTRING", "middle characters", "Characters `start` to `end`, counted from 1.", "start", "end"),
        ("END_SUBSTRING", "last characters", "The last `length` characters.", "length"),
        ("NO_CHANGE", "unchanged", "The value as it is."),
    ]
)

KEY_FIELDS = Names(
    Entry(*row)
    for row in [
        ("description", "name", "The key's name in statistics and explanations."),
        ("countryCode", "country label", "A label only: it selects no records."),
        ("validCountries", "only for countries", "Only records of these countries get the key. By default all do."),
        ("maxBlockSize", "largest block", "A block of more records than this is skipped or split. By default 200."),
        (
            "splitLargeBlocks",
            "split larger blocks",
            "If true, a block over the limit is split by more of the record. By default it is skipped.",
        ),
        ("elementSpecifications", "parts", "The parts, whose values are joined to make the key."),
    ]
)

KEY_PART_FIELDS = Names(
    Entry(*row)
    for row in [
        ("elementType", "element", "The element to read."),
        ("elementGroups", "groups", 'A record gets a key for each of these groups; `["*"]` is all of them.'),
        ("elementModifiers", "modifiers", "In order of preference: the first with a value wins, then the plain value."),
        ("algorithm", "algorithm", "How the value is encoded: its `name`, and its `properties` if it has any."),
        ("includeFromNChars", "shortest", "An encoded value shorter than this means no key. By default 1."),
        ("truncateToNChars", "longest", "The encoded value is cut to this length."),
    ]
)
