"""The vectorised evaluation of rules, against plain Python that takes one pair at a time."""

import math
import operator
import random
import re
from collections import Counter
from datetime import date
from fractions import Fraction
from itertools import product

import cologne_phonetics
import jellyfish
import numpy as np
import pytest
from doublemetaphone import doublemetaphone
from rapidfuzz import fuzz
from rapidfuzz.distance import JaroWinkler

from making import prepared, rule_settings
from samewise.matching.comparing.evaluation import Pairs
from samewise.rules.daitch_mokotoff import daitch_mokotoff
from samewise.standardise.lexicon import Lexicon
from samewise.standardise.vocabulary import ALTERNATIVE_SEPARATOR, Element, Modifier

POOLS = {
    "FORENAMES": [
        "",
        "P",
        "Pat",
        "Patrick",
        "Patricia",
        "Patrik",
        "John Paul",
        "Paul John",
        "John",
        "J P",
        "Lee",
        "Zoë",
    ],
    "SURNAME": ["", "Lee", "Leigh", "John", "Smith", "Smyth", "Simth", "Smith-Lee", "Paul", "王"],
    "ADDRESS": [
        "",
        *(
            f"{number} Mill Lane"
            for number in ["7", "7A", "7B", "7-11", "9", "11", "9-15", "5-7", "70"]
        ),
    ],
    "POSTCODE": ["", "GL50", "GL50 3BB", "GL50 3BD", "GL5 3BB", "N1 3BB"],
    "DATE": [
        "",
        "1974-03-12",
        "1974-12-03",
        "1974-03-14",
        "1975-03-12",
        "1974-04-12",
        "1973-12-31",
    ],
    "GENERIC_STRING:A": [
        "",
        "A-4567",
        "B-4599",
        "4567",
        "AB",
        "BA",
        "CA",
        "ABC",
        "A--B",
        "X Y",
        "Y X Z",
    ],
    "GENERIC_STRING:B": ["", "A-4567", "456", "AB", "ABC", "a04567", "0456", "£456.50", "-456"],
    "COMPANY": [
        "",
        "GV",
        "Granite Valley",
        "Granite Valley Clinic",
        "Valley Granite",
        "Thornby Clinic",
        "Thornby Granite",
        "Oakwood Clinic",
        "TC",
    ],
}
COMMON = ["ExactMatch", "NoMatch", "OnePopulated", "NonePopulated"]
SOUNDS = {
    "Soundex": jellyfish.soundex,
    "NYSIIS": jellyfish.nysiis,
    "DoubleMetaphone": lambda t: doublemetaphone(t)[0][:4],
    "Cologne": lambda text: cologne_phonetics.encode(text)[0][1],
    "DaitchMokotoff": lambda text: " ".join(daitch_mokotoff(text)),
}
FILTERS = {
    "SubString[0,2]": lambda text: text[:2],
    "SubString[2,0]": lambda text: text[2:],
    "SubString[1,-1]": lambda text: text[1:-1],
    "SubString[-2,0]": lambda text: text[-2:],
    "SubString[-3,2]": lambda text: text[-3:][:2],
    'DelimitedField["\\\\-",1]': lambda text: [*text.split("-"), ""][1],
    'DelimitedField[" ",0]': lambda text: text.split(" ")[0],
    'DelimitedField["[b-]+",0]': lambda text: re.split("[B-]+", text)[0],
    'DelimitedField["-",-2]': lambda text: ["", *text.split("-")][-2],
    "Contains": None,
    "LettersAndDigits": lambda text: "".join(filter(str.isalnum, text)),
    "NoLeadingZeros": lambda text: re.sub(r"(?<![\d.,])0+(?=\d)", "", text),
    'Replace["[ab]-?",""]': lambda text: re.sub("[AB]-?", "", text),
    'Replace["(.)(.)$","\\\\2x\\\\1"]': lambda text: re.sub("(.)(.)$", r"\2X\1", text),
}


def percent(edits):
    return lambda a, b: 100 * (max(len(a), len(b)) - edits(a, b)) >= 60 * max(len(a), len(b))


def premise(relation, ranged):
    def predicate(a, b):
        (low, letter, high), (low2, letter2, high2) = (
            re.fullmatch(r"(\d+)([A-Z]?)-?(\d*)", x).groups() for x in (a, b)
        )
        if ranged:
            ours, theirs = (
                range(int(low), int(high or low) + 1),
                range(int(low2), int(high2 or low2) + 1),
            )
            return bool(high or high2) and relation(ours, theirs)
        return (
            low == low2
            and not high
            and not high2
            and letter != letter2
            and relation(letter, letter2)
        )

    return predicate


def days(predicate):
    return lambda a, b: predicate(date.fromisoformat(a), date.fromisoformat(b))


def firsts(predicate):
    return lambda a, b: predicate(a.split()[0], b.split()[0])


def numbers(predicate):
    def holds(a, b):
        texts = [text.removeprefix("£") for text in (a, b)]
        if not all(re.fullmatch(r"-?(\d*\.)?\d+", text) for text in texts):
            return a == b
        return predicate(*map(Fraction, texts))

    return holds


def is_acronym(a, b):
    def initials(name):
        return "".join(word[0] for word in name.split()) if " " in name else ""

    return any(initials(long) and short == initials(long) for short, long in ((a, b), (b, a)))


def share_a_root(a, b):
    def roots(name):
        first = name.split()[0].replace("PATRIK", "PATRICK")  # These are listed as one spelling.
        return {first} | {formal for formal, forms in NICKNAMES.items() if first in forms}

    return bool(roots(a) & roots(b))


def date_percent(a, b):
    if a == b:
        return 100
    if (a.year, a.month, a.day) == (b.year, b.day, b.month):
        return 90
    return 70 * ((a.year == b.year) + (a.month == b.month) + (a.day == b.day) == 2)


NICKNAMES = Lexicon().nickname_table()
STRINGS = {
    "ExactString": {},
    "Levenshtein": {
        "1": lambda a, b: jellyfish.levenshtein_distance(a, b) <= 1,
        "60%": percent(jellyfish.levenshtein_distance),
    },
    "DamerauLevenshtein": {
        "1": lambda a, b: jellyfish.damerau_levenshtein_distance(a, b) <= 1,
        "2": lambda a, b: jellyfish.damerau_levenshtein_distance(a, b) <= 2,
        "60%": percent(jellyfish.damerau_levenshtein_distance),
    },
    "JaroWinkler": {"85%": lambda a, b: JaroWinkler.similarity(a, b) >= 0.85},
    "TokenSet": {"100%": lambda a, b: a == b or fuzz.token_set_ratio(a, b) == 100},
}
COMPARATORS = {
    "Generic_String": STRINGS
    | {
        "NumberCompare": {
            "ExactMatch": numbers(lambda a, b: a == b),
            "0.5": numbers(lambda a, b: abs(a - b) <= Fraction(1, 2)),
            "912": numbers(lambda a, b: abs(a - b) <= 912),
            "90%": numbers(lambda a, b: 10 * abs(a - b) <= max(abs(a), abs(b))),
        },
        "BothAre": {'"ab"': lambda a, b: a == b == "AB"},
        "EitherIs": {'"ab"': lambda a, b: "AB" in (a, b), '"456"': lambda a, b: "456" in (a, b)},
    },
    "Company": {
        "AcronymCompare": {
            "Acronym": is_acronym,
            "ExactMatch": lambda a, b: a == b or is_acronym(a, b),
        }
    },
    "Surname": STRINGS | {name: {"Match": None} for name in SOUNDS},
    "Forenames": {
        "Levenshtein": STRINGS["Levenshtein"],
        "NicknameCompare": {"Nickname": share_a_root, "ExactMatch": share_a_root},
        "ForenameCompare": {
            "FirstNameMatch": firsts(lambda a, b: a == b),
            "InitialVsFullName": firsts(
                lambda a, b: a[0] == b[0] and (len(a) == 1) != (len(b) == 1)
            ),
            "InvertedNameMatch": lambda a, b: " " in a and a.split()[:2] == b.split()[:2][::-1],
            "AnyNameMatch": lambda a, b: any(
                len(word) > 1 and word in b.split() for word in a.split()
            ),
        },
    },
    "MinorStreet_Number": {
        "PremiseCompare": {
            "NumberMatchWithTrailingAlpha": premise(lambda a, b: not (a and b), False),
            "NumberMatchWithDifferingAlpha": premise(lambda a, b: bool(a and b), False),
            "StartMatch": premise(lambda a, b: a[0] == b[0], True),
            "EndMatch": premise(lambda a, b: a[-1] == b[-1], True),
            "Encapsulated": premise(lambda a, b: set(a) <= set(b) or set(b) <= set(a), True),
            "Overlapped": premise(lambda a, b: bool(set(a) & set(b)), True),
        }
    },
    "Postcode": {
        "PostcodeCompare": {
            "Part1Match": firsts(lambda a, b: a == b),
            "Part2Match": lambda a, b: " " in a and a.split()[1:] == b.split()[1:],
            "DigitsFirst": lambda a, b: a[0].isdigit() and b[0].isdigit(),
            "PostcodeCompatible": lambda a, b: (
                a.split()[0] == b.split()[0] and not (" " in a and " " in b)
            ),
        }
    },
    "Date": {
        "DateCompare": {
            "DayMonthReversed": days(
                lambda a, b: (a.year, a.month, a.day) == (b.year, b.day, b.month)
            ),
            "DayMonthMatch": days(lambda a, b: (a.month, a.day) == (b.month, b.day)),
            "MonthYearMatch": days(lambda a, b: (a.month, a.year) == (b.month, b.year)),
            "DayYearMatch": days(lambda a, b: (a.day, a.year) == (b.day, b.year)),
            "YearMatch": days(lambda a, b: a.year == b.year),
            "70%": days(lambda a, b: date_percent(a, b) >= 70),
            "85%": days(lambda a, b: date_percent(a, b) >= 85),
            "71": days(lambda a, b: abs((a - b).days) <= 71),
        }
    },
}


def slow_result(comparator, predicates, filters, result, a, b):
    for name in filters:
        if name != "Contains":
            a, b = FILTERS[name](a), FILTERS[name](b)
        elif a and b and (a in b or b in a):
            a = b = min(a, b, key=len)
    if result.endswith("Populated"):
        return bool(a) + bool(b) == (result == "OnePopulated")
    if result.startswith('"'):
        return predicates[result](a, b)
    if not (a and b):
        return False
    if comparator in SOUNDS:
        a, b = (
            SOUNDS[comparator](re.sub("[^A-Z]", "", text)) if text.isascii() else text
            for text in (a, b)
        )
        return bool(set(a.split()) & set(b.split())) != (result == "NoMatch")
    if result in ("ExactMatch", "NoMatch"):
        return predicates.get("ExactMatch", operator.eq)(a, b) != (result == "NoMatch")
    return predicates[result](a, b)


def random_test(rng, value):
    element = rng.choice(list(COMPARATORS))
    comparator, predicates = rng.choice(list(COMPARATORS[element].items()))
    results = rng.sample([*predicates, *predicates, *COMMON], rng.randint(1, 2))
    takes_filters = comparator in COMPARATORS["Generic_String"]
    filters = rng.sample(list(FILTERS), rng.randint(0, 2)) if takes_filters else []
    modifier = "RootName" if element == "Forenames" and rng.random() < 0.5 else "Default"
    groups = rng.choice(["A", "B", "AB"]) if element == "Generic_String" else [""]

    def holds(left, right):
        for mine, theirs, result in product(groups, groups, results):
            pairings = product(
                value(element, modifier, mine, left), value(element, modifier, theirs, right)
            )
            found = [
                slow_result(comparator, predicates, filters, result, a, b) for a, b in pairings
            ]
            if all(found) if result == "NoMatch" else any(found):
                return True
        return False

    prefix = f"#[{','.join(groups)}]." if groups != [""] else ""
    return prefix + ".".join(
        [element, modifier, *filters, comparator]
    ) + f"[{','.join(results)}]", holds


def random_expression(rng, value, themes, depth):
    shape = rng.choice(["test", "test", "theme", "&", "|", "!"][: 6 if depth else 3])
    if shape == "theme" and themes:
        name, definitions = rng.choice(list(themes.items()))
        level = rng.randint(min(definitions), 3)
        return f"{name}.L{level}", lambda a, b: any(
            rule(a, b) for at, rule in definitions.items() if at <= level
        )
    if shape in ("test", "theme"):
        return random_test(rng, value)
    texts, parts = zip(
        *(random_expression(rng, value, themes, depth - 1) for _ in range(rng.randint(2, 3))),
        strict=True,
    )
    if shape == "!":
        return f"!({texts[0]})", lambda a, b: not parts[0](a, b)
    return f"({f' {shape} '.join(texts)})", lambda a, b: (all if shape == "&" else any)(
        part(a, b) for part in parts
    )


@pytest.mark.parametrize("seed", range(40))
def test_levels_equal_those_of_a_pair_by_pair_walk(seed, monkeypatch):
    if seed % 2:
        monkeypatch.setattr("samewise.matching.comparing.filters._MANY_VALUES", 0)
        monkeypatch.setattr("samewise.matching.comparing.filters._MANY_VALUES_PER_PAIR", 0)
    rng = random.Random(seed)
    size = 14
    data = prepared(
        " ".join(POOLS), [[rng.choice(pool) for pool in POOLS.values()] for _ in range(size)]
    )

    def value(element, modifier, group, row):
        return data.elements.column(Element(element), Modifier(modifier), group)[row].split(
            ALTERNATIVE_SEPARATOR
        )

    for _ in range(4):
        themes, lines = {}, []
        for name in ["First", "Second", "Match"]:
            levels = rng.sample(range(4), rng.randint(1, 4))
            definitions = {
                level: random_expression(rng, value, themes, rng.randint(0, 2)) for level in levels
            }
            lines += [f"{name}.L{level}={{{text}}}" for level, (text, _) in definitions.items()]
            themes[name] = {level: rule for level, (_, rule) in definitions.items()}
        rng.shuffle(lines)
        judge = rule_settings("\n".join(lines)).judge(data.elements.supplied)
        found = judge.verdicts(Pairs(data.comparer, *np.divmod(np.arange(size * size), size))).level
        wanted = [
            min([level for level, rule in themes["Match"].items() if rule(a, b)], default=4)
            for a, b in product(range(size), repeat=2)
        ]
        assert found.tolist() == wanted, "\n".join(lines)


@pytest.mark.parametrize("seed", range(5))
def test_weighted_words_equal_a_pair_by_pair_sum(seed):
    rng = random.Random(seed)
    words = ["GRANITE", "VALLEY", "CLINIC", "THORNBY", "OAKWOOD", "MERCY", "PLUMBING"]
    names = [" ".join(rng.sample(words[: rng.randint(3, 7)], rng.randint(1, 3))) for _ in range(20)]
    counts = Counter(" ".join(set(names)).split())

    def weight(words):
        return sum(math.log(1 + counts.total() / counts[word]) for word in words)

    wanted = []
    for a, b in product([set(name.split()) for name in names], repeat=2):
        likeness = round(200 * weight(a & b) / (weight(a) + weight(b)), 6)
        wanted.append(sum(likeness < least for least in (90, 70, 50, 30)))

    data = prepared("COMPANY", [[name] for name in names])
    rules = [f"Match.L{n}={{Company.WeightedWords[{90 - 20 * n}%]}}" for n in range(4)]
    judge = rule_settings("\n".join(rules)).judge(data.elements.supplied)
    found = judge.verdicts(Pairs(data.comparer, *np.divmod(np.arange(400), 20))).level
    assert found.tolist() == wanted


def holds(test, tags, *rows):
    data = prepared(tags, rows)
    judge = rule_settings(f"Match.L0={{{test}}}").judge(data.elements.supplied)
    return judge.verdicts(Pairs(data.comparer, np.array([0]), np.array([1]))).level[0] == 0


@pytest.mark.parametrize(
    ("one", "other", "different"),
    [
        ("Daniel", "Danielle", True),
        ("Patrick", "Patricia J", True),
        ("Pat", "Patricia", False),
        ("Steven", "Stephen", False),
        ("Daniel", "Danxel", False),
        ("Daniel", "D", False),
        ("Daniel", "", False),
    ],
)
def test_different_names(one, other, different):
    rows = [f"{one}|Voss", f"{other}|Voss"]
    assert (
        holds("Forenames.ForenameCompare[DifferentNames]", "FORENAMES SURNAME", *rows) == different
    )


@pytest.mark.parametrize(
    ("other", "swapped"), [("Voss|Ada", True), ("Ada|Voss", False), ("Voss|", False)]
)
def test_transposed(other, swapped):
    assert (
        holds("Surname.TransposedNameCompare[Transposed]", "FORENAMES SURNAME", "Ada J|Voss", other)
        == swapped
    )


@pytest.mark.parametrize(
    ("other", "swapped"),
    [("Voss|Ada", True), ("Voss|Ida", True), ("Vos|Ada", True), ("Ada|Voss", False), ("|", False)],
)
def test_half_transposed(other, swapped):
    assert (
        holds(
            "Surname.TransposedNameCompare[AnyNameMatch]", "FORENAMES SURNAME", "Ada J|Voss", other
        )
        == swapped
    )


@pytest.mark.parametrize(("most", "rare"), [(2, False), (3, True)])
def test_rarity_counts_records(most, rare):
    assert holds(f"Surname.Rarity[{most}]", "SURNAME", "Voss", "Voss", "VOSS", "Okell") == rare


def test_an_edit_percentage_holds_at_its_boundary():
    assert holds("Generic_String.Levenshtein[90%]", "GENERIC_STRING", "ABCDEFGHIJ", "ABCDEFGHIX")
    assert not holds(
        "Generic_String.Levenshtein[91%]", "GENERIC_STRING", "ABCDEFGHIJ", "ABCDEFGHIX"
    )


def test_huge_values_are_alike_only_when_equal():
    huge = "AB" * 500_000
    assert holds("Generic_String.JaroWinkler[90%]", "GENERIC_STRING", huge, huge)
    assert not holds("Generic_String.DamerauLevenshtein[50%]", "GENERIC_STRING", huge, huge + "C")


@pytest.mark.parametrize("element", ["Full_Name", "Surname", "Forenames"])
@pytest.mark.parametrize(
    ("other", "is_same"), [("Ada|Voss", True), ("Voss|Ada", True), ("Bea|Okell", False)]
)
def test_swapped_names_are_the_same_to_their_comparator(element, other, is_same):
    test = f"{element}.TransposedNameCompare"
    assert holds(f"{test}[ExactMatch]", "FORENAMES SURNAME", "Ada|Voss", other) == is_same
    assert holds(f"{test}[NoMatch]", "FORENAMES SURNAME", "Ada|Voss", other) != is_same
