"""These are the names of the rule language and of key files, each with its help.

Checking, completion, help and the reference page all read them. Comparators and their outcomes
have a registry of their own, in the `comparators` package.
"""

from __future__ import annotations

from dataclasses import dataclass

from samewise.rules.comparators.registry import COMPARATORS as COMPARATORS
from samewise.rules.comparators.results import COMMON_OUTCOMES as COMMON_OUTCOMES
from samewise.rules.entries import Entry, Names
from samewise.rules.language.element_entries import element_entries
from samewise.rules.language.key_vocabulary import Algorithm
from samewise.rules.language.plan import LEVEL_NAMES
from samewise.standardise.vocabulary import Modifier

# This is the name of the rule that decides whether two records match.
MATCH = "Match"
LEVEL_CODES = tuple(f"L{level}" for level in range(len(LEVEL_NAMES)))
# A level can be written as its code or as its name.
PREDEFINED_LEVELS = {code: level for level, code in enumerate(LEVEL_CODES)}
PREDEFINED_LEVELS |= {name: level for level, name in enumerate(LEVEL_NAMES)}


@dataclass(frozen=True, eq=False)
class FormEntry(Entry[str]):
    """This describes a filter or a directive, with an example of how it is written."""

    example: str


@dataclass(frozen=True, eq=False)
class AlgorithmEntry(Entry[Algorithm]):
    """This describes a key algorithm, with the properties that a key file must give it."""

    properties: tuple[str, ...] = ()


ELEMENTS = Names(element_entries())

MODIFIERS = Names(
    [
        Entry(
            Modifier.DEFAULT,
            "as written",
            "The value as parsed, in capitals. The same as no modifier.",
        ),
        Entry(
            Modifier.STANDARD_SPELLING,
            "in standard spelling",
            "The long form (RD is ROAD); a postcode without separators; a phone number in "
            "international form; an email without Gmail dots or a +tag; a company without its "
            "legal form.",
        ),
        Entry(
            Modifier.STANDARD_ABBREVIATION,
            "when abbreviated",
            "The short form (ROAD is RD); the distinctive words of a company.",
        ),
        Entry(
            Modifier.DERIVED,
            "worked out if absent",
            "If absent: the state or town of the postcode, or a forename's gender.",
        ),
        Entry(
            Modifier.ROOT_NAME,
            "allowing for nicknames",
            "The name and each formal name that it is short for. Two names agree if they share "
            "one: PAT agrees with PATRICK and with PATRICIA, which disagree.",
        ),
    ]
)

FILTERS = Names(
    [
        FormEntry(
            "SubString",
            "part of the text",
            "Takes characters from an offset, which counts from 0, or from the end if negative. A"
            " positive count is how many to take, 0 takes the rest, and a negative count drops "
            "that many from the end.",
            example="SubString[0,3]",
        ),
        FormEntry(
            "DelimitedField",
            "one field of the text",
            "Splits the text at a regular expression (RE2 syntax, backslashes doubled) and takes "
            "one field, counted from 0, or from the end if negative.",
            example='DelimitedField["\\\\-",0]',
        ),
        FormEntry(
            "Contains",
            "one contains the other",
            "If the longer value contains the shorter, both become the shorter. A blank is never "
            "contained.",
            example="Contains",
        ),
        FormEntry(
            "LettersAndDigits",
            "letters and digits only",
            "Drops spaces and punctuation, so that AC-900003 equals ac900003.",
            example="LettersAndDigits",
        ),
        FormEntry(
            "NoLeadingZeros",
            "no leading zeros",
            "Drops the zeros that start each number, so that AC-007 equals AC-7. Zeros after a "
            "point or a comma stay.",
            example="NoLeadingZeros",
        ),
        FormEntry(
            "Replace",
            "replace by a pattern",
            "Replaces each match of a regular expression (RE2 syntax, backslashes doubled). In "
            "the replacement, \\\\1 stands for the first group.",
            example='Replace["^ACC?",""]',
        ),
    ]
)

DIRECTIVES = Names(
    [
        FormEntry(
            "define", "level alias", "Gives a level another name.", example="define Sure as L0"
        ),
        FormEntry(
            "@default.country",
            "default country",
            "The country of records that state none, as an ISO 3166 code of three letters.",
            example="@default.country=GBR",
        ),
        FormEntry(
            "@include",
            "included file",
            "Reads another file of rules, from this ruleset's folder or the built-in ones.",
            example='@include "shared.rules"',
        ),
        FormEntry(
            "@never",
            "never together",
            "Two records that meet the expression never share a cluster, even through others.",
            example="@never={Gender[NoMatch]}",
        ),
    ]
)

ALGORITHMS = Names(
    [
        AlgorithmEntry(
            Algorithm.SIMPLIFIED_STRING,
            "letters and digits",
            "Keeps letters and digits only. The default.",
        ),
        AlgorithmEntry(
            Algorithm.DOUBLE_METAPHONE,
            "sound (Double Metaphone)",
            "The primary Double Metaphone code, of up to 4 characters.",
        ),
        AlgorithmEntry(
            Algorithm.DOUBLE_METAPHONE_FIRST_WORD,
            "sound of the first word",
            "The same code, of the first word only.",
        ),
        AlgorithmEntry(Algorithm.SOUNDEX, "sound (Soundex)", "The Soundex code."),
        AlgorithmEntry(Algorithm.NYSIIS, "sound (NYSIIS)", "The NYSIIS code."),
        AlgorithmEntry(
            Algorithm.COLOGNE, "sound (Cologne)", "The Cologne phonetic code, for German names."
        ),
        AlgorithmEntry(
            Algorithm.DAITCH_MOKOTOFF,
            "sound (Daitch-Mokotoff)",
            "The Daitch-Mokotoff codes, for Slavic and Yiddish names. A name that can be said in "
            "several ways gets a key for each.",
        ),
        AlgorithmEntry(Algorithm.CONSONANT, "consonants", "Keeps consonants only."),
        AlgorithmEntry(Algorithm.INITIAL, "initial", "The first character."),
        AlgorithmEntry(
            Algorithm.START_SUBSTRING,
            "first characters",
            "The first `length` characters.",
            properties=("length",),
        ),
        AlgorithmEntry(
            Algorithm.MIDDLE_SUBSTRING,
            "middle characters",
            "Characters `start` to `end`, counted from 1.",
            properties=("start", "end"),
        ),
        AlgorithmEntry(
            Algorithm.END_SUBSTRING,
            "last characters",
            "The last `length` characters.",
            properties=("length",),
        ),
        AlgorithmEntry(Algorithm.NO_CHANGE, "unchanged", "The value as it is."),
    ]
)

KEY_FIELDS = Names(
    [
        Entry("description", "name", "The key's name in statistics and explanations."),
        Entry("countryCode", "country label", "A label only: it selects no records."),
        Entry(
            "validCountries",
            "only for countries",
            "Only records of these countries get the key. By default all do.",
        ),
        Entry(
            "maxBlockSize",
            "largest block",
            "A block of more records than this is skipped or split. By default 200.",
        ),
        Entry(
            "splitLargeBlocks",
            "split larger blocks",
            "If true, a block over the limit is split by more of the record. By default it is "
            "skipped.",
        ),
        Entry(
            "elementSpecifications", "parts", "The parts, whose values are joined to make the key."
        ),
    ]
)

KEY_PART_FIELDS = Names(
    [
        Entry("elementType", "element", "The element to read."),
        Entry(
            "elementGroups",
            "groups",
            'A record gets a key for each of these groups; `["*"]` is all of them.',
        ),
        Entry(
            "elementModifiers",
            "modifiers",
            "In order of preference: the first with a value wins, then the plain value.",
        ),
        Entry(
            "algorithm",
            "algorithm",
            "How the value is encoded: its `name`, and its `properties` if it has any.",
        ),
        Entry(
            "includeFromNChars",
            "shortest",
            "An encoded value shorter than this means no key. By default 1.",
        ),
        Entry("truncateToNChars", "longest", "The encoded value is cut to this length."),
    ]
)
