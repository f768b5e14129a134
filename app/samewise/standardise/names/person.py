"""Gives roles to the words that name one person."""

from __future__ import annotations

from samewise.standardise.names import patterns
from samewise.standardise.names.classes import Role, WordClass, class_set
from samewise.standardise.names.words import Name, Words, flattened

_PARTICLES = class_set("any_particle")
_PARTICLES_OR_FORENAMES = class_set("particle_or_forename child_of")
_SUFFIXES_OR_SURNAMES = class_set("suffix_or_name letter_v")
_SURNAME_PREFIXES = class_set("any_particle letter_o")
_SURE_FORENAMES = class_set("sure_forename")
_LEADING_TITLES = class_set("any_title occupation")
_SURE_SUFFIXES = class_set("sure_suffix")
_SURE_SUFFIXES_AND_JUNIOR = class_set("sure_suffix generation_or_name")
_SUFFIXES_OR_NAMES = class_set("suffix_or_name")
_POSSIBLE_SUFFIXES = class_set("possible_suffix")
_SUFFIXES_OR_INITIALS = class_set("letter_v honour_or_initials")
_GENERATIONS = class_set("generation generation_or_name letter_v")
_NEVER_NAMES = class_set("sure_suffix occupation")
_NEVER_END_A_SURNAME = class_set("any_initial any_particle")
_NOT_COUNTED_AS_NAMES = class_set("title sure_suffix any_particle")
_STARTS_OF_DESCRIPTIONS = class_set("unlisted honour title_or_name")


def read_person(name: Name, words: Words, titled: bool) -> None:
    """Give roles to a whole name. `titled` says that a title for it was found elsewhere."""
    parts = [part for part in name.split(words, WordClass.COMMA) if part]
    parts = _take_suffix_between_commas(name, parts)
    while len(parts) > 1 and _last_part_follows_name(name, parts):
        _assign_description(name, parts.pop())

    if len(parts) < 2 or patterns.CANNOT_BE_SURNAME.find(name.classes_of(parts[0])):
        _read_without_commas(name, flattened(parts), titled)
    else:
        read_surname(name, parts[0])
        read_forenames(name, _take_late_prefix(name, flattened(parts[1:])))


def read_forenames(name: Name, words: Words) -> None:
    """Give roles to words that hold forenames, and perhaps titles and suffixes."""
    words = name.without(words, WordClass.COMMA + WordClass.HYPHEN)
    words = take_titles(name, words, names_needed=0)
    # The first word stays a forename, whatever else it could be.
    while len(words) > 1 and name.classes[words[-1]] in _NEVER_NAMES + _SUFFIXES_OR_NAMES:
        _assign_suffixes(name, [words.pop()])
    name.assign(words, Role.FORENAME)


def read_surname(name: Name, words: Words) -> None:
    """Give roles to words that hold a surname, and perhaps titles and suffixes."""
    words = _take_late_prefix(name, name.without(words, WordClass.COMMA))
    if len(words) > 1:
        words = take_titles(name, words, names_needed=1)
    _assign_surname(name, _take_suffixes(name, words, names_needed=1))


def take_titles(name: Name, words: Words, names_needed: int) -> Words:
    """Give the titles their role, and return the other words.

    A word such as LORD is a title only at the front, and only if enough names follow it.
    """
    count = len(words) - len(name.classes_of(words).lstrip(_LEADING_TITLES))
    last_may_be_name = count > 0 and name.classes[words[count - 1]] != WordClass.TITLE
    if last_may_be_name and name.count_names(words[count:]) < names_needed:
        count -= 1

    later_titles = [word for word in words[count:] if name.classes[word] == WordClass.TITLE]
    name.assign(words[:count] + later_titles, Role.TITLE)
    return name.without(words[count:], WordClass.TITLE)


def _take_late_prefix(name: Name, words: Words) -> Words:
    """Give their role to particles that follow the name, and return the other words."""
    particles = patterns.ENDS_IN_PARTICLES.find(name.classes_of(words))
    if not particles:
        return words
    name.assign(words[particles.start() :], Role.LATE_PREFIX)
    return words[: particles.start()]


def _assign_description(name: Name, words: Words) -> None:
    """Give roles to what follows a name and a comma. It is a note if none of it is understood."""
    classes = name.classes_of(words)
    if len(words) > 1 and set(classes).isdisjoint(_POSSIBLE_SUFFIXES):
        name.assign(words, Role.NOTE)
    else:
        _assign_suffixes(name, words)


def _take_suffix_between_commas(name: Name, parts: list[Words]) -> list[Words]:
    """Give its role to the first inner part that is only suffixes, and return the parts left."""
    for index in range(1, len(parts) - 1):
        if name.classes_of(parts[index]).strip(_SURE_SUFFIXES_AND_JUNIOR):
            continue
        # "Tolliver, Jr., Amos" goes on with the name, and "Amos Tolliver, Jr., CPA" does not.
        name_is_over = index == 1 and patterns.STARTS_AS_WHOLE_NAME.find(name.classes_of(parts[0]))
        end = len(parts) if name_is_over else index + 1
        _assign_suffixes(name, flattened(parts[index:end]))
        return parts[:index] + parts[end:]
    return parts


def _last_part_follows_name(name: Name, parts: list[Words]) -> bool:
    """Return whether the last comma-separated part comes after a name that is whole without it."""
    last = name.classes_of(parts[-1])
    if not last.strip(_SURE_SUFFIXES) or WordClass.OCCUPATION in last:
        return True

    earlier = flattened(parts[:-1])
    names = name.classes_of(name.without(earlier, _NOT_COUNTED_AS_NAMES))
    if len(names) < 2:
        return False

    # The surname came first, as in "Tolliver, Amos, MA".
    if len(parts) > 2 and name.count_names(parts[0]) < 2:
        may_be_suffix = last[0] in _POSSIBLE_SUFFIXES and last[0] != WordClass.LETTER_V
        return may_be_suffix and name.count_names(parts[1]) > 0

    forename_came_first = (
        names[0] in _SURE_FORENAMES
        or name.classes[earlier[0]] == WordClass.TITLE
        or patterns.INITIAL_BEFORE_MORE.find(names) is not None
    )
    if not last.strip(_POSSIBLE_SUFFIXES):
        if last[0] in _SUFFIXES_OR_INITIALS:
            return forename_came_first or names[0] == WordClass.FORENAME_OR_SURNAME
        return True

    # A description, as in "Alice Coke, Countess of Leicester".
    is_long = len(names) > 2 or len(last) > 1
    return forename_came_first and last[0] in _STARTS_OF_DESCRIPTIONS and is_long


def _read_without_commas(name: Name, words: Words, titled: bool) -> None:
    """Read titles, forenames, surname and suffixes, or a surname before plain forenames."""
    untitled = take_titles(name, words, names_needed=1)
    titled = titled or len(untitled) < len(words)
    words = _take_suffixes(name, untitled, names_needed=2)
    if patterns.ENDS_IN_INITIAL_OF_SECOND_SURNAME.find(name.classes_of(words)):
        name.assign([words.pop()], Role.NOTE)
    classes = name.classes_of(words)
    if len(words) == 1:
        is_forename = classes in _SURE_FORENAMES and not titled
        name.assign(words, Role.FORENAME if is_forename else Role.SURNAME)
        return

    surname_first = patterns.SURNAME_BEFORE_FORENAMES.find(classes)
    if surname_first:
        surname = words[: surname_first.end()]
        forenames = words[surname_first.end() :]
    else:
        start = _surname_start(classes)
        forenames = words[:start]
        surname = words[start:]
    name.assign(name.without(forenames, WordClass.HYPHEN), Role.FORENAME)
    _assign_surname(name, surname)


def _surname_start(classes: str) -> int:
    """Return the position at which the surname starts, in a name that ends with its surname."""
    # All that follows BIN is the father's name.
    child_of = classes.find(WordClass.CHILD_OF, 1, -1)
    if child_of > 0:
        return child_of

    start = max(len(classes) - 1, 0)
    if start > 2 and patterns.ENDS_IN_JOINED_SURNAMES.find(classes):
        start -= 2
    elif start > 1 and patterns.ENDS_IN_TWO_SPANISH_SURNAMES.find(classes):
        start -= 1
    elif start > 2 and patterns.ENDS_IN_PARTICLE_AND_TWO_SURNAMES.find(classes):
        start -= 2

    if start > 1 and classes[start - 1 : start + 1] == WordClass.LETTER_O + WordClass.O_SURNAME:
        start -= 1

    start = _start_of_particles(classes, start)
    # The particles may stand inside a double surname, as in SMIT - DE WIT.
    if start > 2 and classes[start - 1] == WordClass.HYPHEN:
        start = _start_of_particles(classes, start - 2)
    return start


def _start_of_particles(classes: str, start: int) -> int:
    """Return the position of the first of the particles that come before the word at `start`."""
    while start > 0 and classes[start - 1] in _PARTICLES:
        # The AL of AL SMITH is a forename.
        is_first_name = start == 1 and classes[0] in _PARTICLES_OR_FORENAMES
        if is_first_name and classes[1] not in _PARTICLES:
            break
        start -= 1
    return start


def _assign_surname(name: Name, words: Words) -> None:
    """Give roles to a surname. Its leading particles are its prefix, unless nothing follows."""
    name.assign(words, Role.SURNAME)
    particles = len(words) - len(name.classes_of(words).lstrip(_SURNAME_PREFIXES))
    name.assign(words[: min(particles, len(words) - 1)], Role.PREFIX)


def _take_suffixes(name: Name, words: Words, names_needed: int) -> Words:
    """Give roles to the suffixes, honours and occupation at the end, and return the other words."""
    classes = name.classes_of(words)
    occupation = classes.find(WordClass.OCCUPATION, names_needed)
    end = occupation if occupation > 0 else len(words)
    while end > 1 and _ends_in_suffix(classes[:end], names_needed):
        end -= 1
    _assign_suffixes(name, words[end:])
    return words[:end]


def _ends_in_suffix(classes: str, names_needed: int) -> bool:
    """Return whether the last word is no part of the name itself.

    A word such as MA or JUNIOR is a suffix only after enough words that end in a likely surname.
    """
    last = classes[-1]
    if last in _NEVER_NAMES or last == WordClass.HYPHEN:
        return True
    if last not in _POSSIBLE_SUFFIXES:
        return False

    earlier = classes[:-1].rstrip(_SURE_SUFFIXES)
    if len(earlier) < names_needed or earlier[-1] in _NEVER_END_A_SURNAME:
        return False
    # In MARY ANN MA, the word after the forenames is the surname.
    may_be_surname = names_needed > 1 and last in _SUFFIXES_OR_SURNAMES
    return not (may_be_surname and earlier[-1] == WordClass.FORENAME)


def _assign_suffixes(name: Name, words: Words) -> None:
    """Give roles to words that follow the name: a generation is a suffix, the rest are honours."""
    for word in words:
        if name.classes[word] in _GENERATIONS:
            name.roles[word] = Role.SUFFIX
        elif name.classes[word] == WordClass.HYPHEN:
            name.roles[word] = Role.NONE
        else:
            name.roles[word] = Role.HONOUR
