"""The grammar of personal names: from the class of each word to its role.

This module decides which columns hold the name, whether it is an organisation's, and which of its
words name the first person. `person` then reads that person's words.
"""

from __future__ import annotations

from dataclasses import dataclass

from samewise.standardise.names import patterns
from samewise.standardise.names.classes import Role, WordClass, class_set
from samewise.standardise.names.person import read_forenames, read_person, read_surname, take_titles
from samewise.standardise.names.words import NAME_WORDS, Name, Words, flattened

_TITLES = class_set("any_title")
_SURE_FORENAMES = class_set("sure_forename")
_SURE_SURNAMES = class_set("sure_surname")
_NEVER_HAVE_A_ROLE = class_set("placeholder comma column_break")
_ALWAYS_DROPPED = class_set("noise open_bracket close_bracket care_of")
_KEPT_IN_BRACKETS = class_set("title sure_suffix generation_or_name")
_NEVER_IN_A_NOTE = class_set(
    "noise open_bracket close_bracket care_of born married hyphen occupation honour_or_initials"
)
_FORMER_NAME_WORDS = class_set("born married")
# What each of these words is where it is not a title.
_IF_NOT_TITLE = {
    ord(WordClass.TITLE_BEFORE_FULL_NAME): WordClass.UNLISTED,
    ord(WordClass.TITLE_OR_GENERATION): WordClass.GENERATION,
    ord(WordClass.TITLE_OR_FORENAME): WordClass.FORENAME,
}
_SHARED_ROLE = {Role.PREFIX: Role.SHARED_PREFIX, Role.SURNAME: Role.SHARED_SURNAME}
_NUMBER_OF_COLUMNS = 4


@dataclass
class _Columns:
    """The words that stand in each of a name's columns."""

    whole: Words
    title: Words
    forenames: Words
    surname: Words


def resolve(classes: str) -> str:
    """Return a role for each word of a name, given a class for each.

    Where the name comes in columns, `COLUMN_BREAK` separates the whole name, the title, the
    forenames and the surname.
    """
    columns = classes.split(WordClass.COLUMN_BREAK)
    name = Name(WordClass.COLUMN_BREAK.join(map(_disambiguated, columns)))
    _read_name(name)
    _prefer_married_name(name)
    for word, word_class in enumerate(classes):
        if word_class in _NEVER_HAVE_A_ROLE:
            name.roles[word] = Role.NONE
    return "".join(name.roles)


def _disambiguated(column: str) -> str:
    """Decide the class of each word, such as MS, SR or NEE, whose place shows what it means."""
    titles = patterns.DOUBTFUL_TITLE.find(column)
    if titles:
        column = WordClass.TITLE * titles.end() + column[titles.end() :]
    column = column.translate(_IF_NOT_TITLE)

    is_surname = patterns.FORENAMES_BEFORE_DOUBTFUL_SURNAME.find(column)
    meaning = WordClass.SURNAME if is_surname else WordClass.ORGANISATION
    column = column.replace(WordClass.ORGANISATION_OR_SURNAME, meaning)

    if column.endswith(WordClass.CARE_OF):
        column = column[:-1] + WordClass.UNLISTED
    if not patterns.OTHER_SURNAME.find(column):
        for word_class in _FORMER_NAME_WORDS:
            column = column.replace(word_class, WordClass.UNLISTED)

    meaning = WordClass.HONOUR if patterns.ENDS_IN_DEGREE.find(column) else WordClass.TITLE
    return column.replace(WordClass.TITLE_OR_HONOUR, meaning)


def _read_name(name: Name) -> None:
    columns = _split_columns(name)
    _move_misplaced_words(name, columns)

    parts = columns.forenames + columns.surname
    person = None if parts else patterns.PERSON_BEFORE_EMPLOYER.find(name.classes_of(columns.whole))
    if person:
        name.assign(columns.whole[person.end() + 1 :], Role.EMPLOYER)
        columns.whole = columns.whole[: person.end()]
    elif _is_organisation(name, columns):
        name.assign(parts or columns.whole, Role.COMPANY)
        return

    name.assign(_take_other_people(name, columns.title), Role.TITLE)
    if not parts:
        _read_people(name, columns.whole, titled=bool(columns.title))
        return
    # Beside its parts, a whole name can supply only a missing title.
    if not columns.title and WordClass.TITLE not in name.classes_of(columns.forenames):
        take_titles(name, columns.whole, names_needed=1)
    _read_parts(name, columns.forenames, columns.surname)


def _prefer_married_name(name: Name) -> None:
    """Read "Dupont épouse Martin" as "Martin née Dupont"."""
    other = patterns.OTHER_SURNAME.find(name.classes)
    if not other or name.classes[other.start()] != WordClass.MARRIED:
        return
    maiden_name = [word for word, role in enumerate(name.roles) if role in _SHARED_ROLE]
    name.assign(maiden_name, Role.NOTE)
    read_surname(name, list(range(other.start() + 1, other.end())))


def _split_columns(name: Name) -> _Columns:
    runs = name.split(list(range(len(name.classes))), WordClass.COLUMN_BREAK)
    columns = [_without_asides(name, run) for run in runs[:_NUMBER_OF_COLUMNS]]
    while len(columns) < _NUMBER_OF_COLUMNS:
        columns.append([])
    return _Columns(*columns)


def _without_asides(name: Name, words: Words) -> Words:
    """Return the words less noise, notes and whatever follows "c/o". Notes get their role.

    A note is a number, a birth name, or what stands in brackets or quotes.
    """
    classes = name.classes_of(words)
    dropped = {word for word in words if name.classes[word] == WordClass.NUMBER}
    other_surname = patterns.OTHER_SURNAME.find(classes)
    if other_surname:
        dropped.update(words[other_surname.start() : other_surname.end()])
    notes = set(dropped)

    for aside in patterns.ASIDE.regex.finditer(classes):
        start, end = aside.span()
        # Brackets around the whole name hold no aside.
        if not any(word_class in NAME_WORDS for word_class in classes[:start] + classes[end:]):
            continue
        if classes[start] == WordClass.CARE_OF:
            dropped.update(words[start:end])
            notes.difference_update(words[start:end])
            continue
        bracketed = name.without(words[start:end], _KEPT_IN_BRACKETS)
        dropped.update(bracketed)
        if WordClass.CARE_OF not in classes[start:end]:
            notes.update(bracketed)

    name.assign(name.without(list(notes), _NEVER_IN_A_NOTE), Role.NOTE)
    return [word for word in name.without(words, _ALWAYS_DROPPED) if word not in dropped]


def _move_misplaced_words(name: Name, columns: _Columns) -> None:
    """Decide what to read as the whole name and as its parts, when either part is missing."""
    has_forenames = name.count_names(columns.forenames) > 0
    has_surname = name.count_names(columns.surname) > 0
    if has_forenames and has_surname:
        return

    whole_is_enough = name.count_names(columns.whole) > 1
    if columns.surname and patterns.ONLY_FORENAMES.find(name.classes_of(columns.whole)):
        whole_is_enough = False

    if whole_is_enough or not (has_forenames or has_surname):
        _read_as_whole(columns)
    elif columns.whole and has_surname:
        columns.forenames = columns.whole
    elif columns.whole:
        columns.surname = columns.whole
    elif _part_holds_whole_name(name, columns):
        _read_as_whole(columns)


def _read_as_whole(columns: _Columns) -> None:
    """Empty the columns of the parts. Their words become the whole name if there is none."""
    columns.whole = columns.whole or columns.forenames + columns.surname
    columns.forenames = []
    columns.surname = []


def _part_holds_whole_name(name: Name, columns: _Columns) -> bool:
    """Return whether the one part that is filled holds the other part too."""
    if columns.surname:
        return bool(patterns.WHOLE_NAME_IN_SURNAME_COLUMN.find(name.classes_of(columns.surname)))
    return bool(patterns.WHOLE_NAME_IN_FORENAMES_COLUMN.find(name.classes_of(columns.forenames)))


def _is_organisation(name: Name, columns: _Columns) -> bool:
    """Return whether the name has a word such as LTD or COUNCIL that cannot be a surname here."""
    classes = name.classes_of(columns.forenames + columns.surname or columns.whole)
    if WordClass.ORGANISATION not in classes:
        return False
    forenames = name.classes_of(columns.forenames)
    if len(columns.surname) == 1 and patterns.PLAIN_FORENAMES.find(forenames):
        return False
    return not patterns.ORGANISATION_WORD_AS_SURNAME.find(classes)


def _read_parts(name: Name, forenames: Words, surname: Words) -> None:
    """Give roles to a name whose forenames and surname are in separate columns."""
    titles = patterns.TWO_TITLES_IN_FORENAMES_COLUMN.find(name.classes_of(forenames))
    if titles:
        name.assign(_take_other_people(name, forenames[: titles.end()]), Role.TITLE)
        forenames = forenames[titles.end() :]

    # A column of particles comes after the forenames, and belongs to the surname.
    particles = patterns.ENDS_IN_PARTICLES.find(name.classes_of(forenames))
    if particles and surname:
        surname = forenames[particles.start() :] + surname
        forenames = forenames[: particles.start()]

    for words, read in ((forenames, read_forenames), (surname, read_surname)):
        own_words = _take_other_people(name, words)
        # Words that were moved here from the whole name may have been taken for titles.
        name.assign(own_words, Role.NONE)
        read(name, own_words)

    if Role.OTHER_PERSON in name.roles and WordClass.AND not in name.classes_of(surname):
        _share_surname(name, surname)


def _read_people(name: Name, words: Words, titled: bool) -> None:
    """Give roles to a whole name, which may name several people.

    The first person gets the roles. In "Mr & Mrs Colin & Beth Yarwood" that is Mr Colin Yarwood.
    """
    titles = patterns.TWO_TITLES.find(name.classes_of(words))
    if titles:
        name.assign(_take_other_people(name, words[: titles.end()]), Role.TITLE)
        words = words[titles.end() :]
        titled = True
    has_second_title = Role.OTHER_PERSON in name.roles

    first_person = patterns.PERSON_BEFORE_SECOND_TITLE.find(name.classes_of(words))
    if first_person:
        name.assign(words[first_person.end() :], Role.OTHER_PERSON)
        words = words[: first_person.end()]

    people = [person for person in name.split(words, WordClass.AND) if person]
    if len(people) > 1:
        _read_several_people(name, people[0], people[1:], titled)
        return
    person = flattened(people)
    read_person(name, person, titled)
    if has_second_title:
        _share_surname(name, person)


def _read_several_people(name: Name, first: Words, others: list[Words], titled: bool) -> None:
    last = others[-1]
    are_whole = patterns.TWO_TITLED_WHOLE_NAMES.find(name.classes_of(first + last))
    if _lacks_surname(name, first, titled) and name.count_names(last) > 1 and not are_whole:
        # In "Colin & Beth Yarwood" the last person's surname serves for both.
        read_person(name, last, titled=True)
        surname = [word for word in last if name.roles[word] in _SHARED_ROLE]
        name.assign([word for word in flattened(others) if word not in surname], Role.OTHER_PERSON)
        _share_surname(name, surname)
        read_forenames(name, first)
        return

    name.assign(flattened(others), Role.OTHER_PERSON)
    if not titled and patterns.FORENAMES_BEFORE_AND.find(name.classes_of(first)):
        read_forenames(name, first)
    else:
        read_person(name, first, titled)


def _lacks_surname(name: Name, person: Words, titled: bool) -> bool:
    names = name.classes_of(person).lstrip(_TITLES)
    if len(names) > 1:
        return WordClass.COMMA not in names and names[-1] in _SURE_FORENAMES
    # One word is a surname only after a title, and only if it is listed as one.
    follows_title = titled or len(person) > 1
    return not (follows_title and len(names) == 1 and names in _SURE_SURNAMES)


def _take_other_people(name: Name, words: Words) -> Words:
    """Give what follows any "and" to other people, and return what comes before it."""
    first, *others = name.split(words, WordClass.AND)
    name.assign(flattened(others), Role.OTHER_PERSON)
    return first


def _share_surname(name: Name, words: Words) -> None:
    """Mark the surname among these words as the other person's too."""
    for word in words:
        role = name.roles[word]
        name.roles[word] = _SHARED_ROLE.get(role, role)
