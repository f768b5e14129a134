"""The grammar of personal names: from the class of each word to its role.

A pattern holds one class for each word. Where a name comes in columns, `FIELD` separates the whole name, the title,
the forenames and the surname.
"""

from __future__ import annotations

import re
from enum import StrEnum
from typing import TypeAlias


class Word(StrEnum):
    OTHER = "w"
    FORENAME = "f"
    SURNAME = "s"
    EITHER = "b"
    SPANISH_SURNAME = "h"
    AFTER_O = "r"
    INITIAL = "i"
    LETTER_O = "o"
    LETTER_V = "v"
    LETTER_Y = "y"
    TITLE = "t"
    TITLE_OR_NAME = "u"
    TITLE_OR_HONOUR = "m"
    PARTICLE = "p"
    PARTICLE_OR_FORENAME = "q"
    GENERATION = "g"
    GENERATION_OR_NAME = "j"
    HONOUR = "d"
    HONOUR_OR_NAME = "e"
    HONOUR_OR_INITIALS = "k"
    OCCUPATION = "a"
    ORGANISATION = "c"
    CARE_OF = "@"
    UNKNOWN = "?"
    NOISE = "n"
    AND = "&"
    COMMA = ","
    HYPHEN = "-"
    OPEN = "("
    CLOSE = ")"
    FIELD = "|"


class Role(StrEnum):
    TITLE = "T"
    FORENAME = "F"
    PREFIX = "P"
    SURNAME = "S"
    SUFFIX = "X"
    HONOUR = "H"
    OTHER_PERSON = "J"
    SHARED_PREFIX = "Q"
    SHARED_SURNAME = "B"
    COMPANY = "C"
    EMPLOYER = "E"
    NONE = "-"


Places: TypeAlias = list[int]

_INITIALS = "iovyk"
_FORENAMES = "fbq"
_PARTICLES = "pq"
_NAMES = "wfsbhrupqje?" + _INITIALS
_AFTER_NAME = "gjdekav"
# SMITH J, MARTIN PAUL J, SMITH JOHN JAMES, OKELL JOHN COLIN
_SURNAME_FIRST = re.compile(
    rf"(p*[wshr]|p+[fb])[fb]*[{_INITIALS}]+|(b)f[{_INITIALS}]+|([shr])[fb]{{2,}}|(w)[fb]+f",
)
_SHARED = {Role.PREFIX: Role.SHARED_PREFIX, Role.SURNAME: Role.SHARED_SURNAME}


def resolve(classes: str) -> str:
    """A role for each class."""
    name = _Name(Word.FIELD.join(map(_settled_by_place, classes.split(Word.FIELD))))
    name.read()
    return "".join(Role.NONE if kind in "?,|" else role for kind, role in zip(classes, name.roles, strict=True))


def _settled_by_place(field: str) -> str:
    """MS after a whole name is a degree, and NEE with nothing after it is a surname."""
    field = re.sub("@$", Word.OTHER, field)
    degree = re.fullmatch(rf"[tu]*[{_NAMES}]{{2,}}[,gd]*m[,dek]*", field)
    return field.replace(Word.TITLE_OR_HONOUR, Word.HONOUR if degree else Word.TITLE)


class _Name:
    def __init__(self, classes: str) -> None:
        self.classes = classes
        self.roles = [Role.NONE] * len(classes)

    def read(self) -> None:
        fields = [self.without_asides(field) for field in self.split(list(range(len(self.classes))), Word.FIELD)]
        whole, title, forenames, surname = [*fields, [], [], []][:4]
        if not self.count_names(forenames) or not self.count_names(surname):
            only_forenames = surname and re.fullmatch(rf"[tu]*[{_FORENAMES}{_INITIALS}]+[f{_INITIALS}]", self.of(whole))
            if (self.count_names(whole) > 1 and not only_forenames) or not self.count_names(forenames + surname):
                whole, forenames, surname = whole or forenames + surname, [], []
            elif whole:
                forenames, surname = (whole, surname) if self.count_names(surname) else (forenames, whole)
            elif self.holds_whole_name(forenames, surname):
                whole, forenames, surname = forenames + surname, [], []
        name = forenames + surname or whole
        if person := re.match(r"(t+[wfsbhri]+|[fb][fbi]*[wsbhr])[,-](?=.+c)", self.of(whole) if name is whole else ""):
            self.give(whole[person.end() :], Role.EMPLOYER)
            whole = whole[: person.end(1)]
        elif self.is_organisation(name, forenames, surname):
            self.give(name, Role.COMPANY)
            return
        self.first_of(title, Role.TITLE)
        if forenames or surname:
            if not title and Word.TITLE not in self.of(forenames):
                self.without_titles(whole, keep=1)
            self.read_columns(forenames, surname)
        else:
            self.read_people(whole, titled=bool(title))

    def is_organisation(self, name: Places, forenames: Places, surname: Places) -> bool:
        """Mrs Council is a person, and so is Lynn with Council in the surname column."""
        if len(surname) == 1 and re.fullmatch(r"[tu]*[fbi]+", self.of(forenames)):
            return False
        return Word.ORGANISATION in self.of(name) and not re.fullmatch(r"c|t+[fbi]*c", self.of(name))

    def holds_whole_name(self, forenames: Places, surname: Places) -> bool:
        """Whether the one column that is filled holds the other's part too."""
        if surname:
            return bool(re.match(r"[tu]*([fi][fbi]*[wsbhrpq]|b[fbi]*[shr])|.+,[fbi]", self.of(surname)))
        return bool(re.search(r"[fbi][shr]$|[wshr],[fb]", self.of(forenames)))

    def read_columns(self, forenames: Places, surname: Places) -> None:
        titles = re.match(r"t+&t+", self.of(forenames))
        if titles:
            self.first_of(forenames[: titles.end()], Role.TITLE)
            forenames = forenames[titles.end() :]
        self.read_forenames(self.first_of(forenames, Role.NONE))
        self.read_surname(self.first_of(surname, Role.NONE))
        if Role.OTHER_PERSON in self.roles and Word.AND not in self.of(surname):
            self.share(surname)

    def read_people(self, places: Places, titled: bool) -> None:
        """The first person named gets the roles. In "Mr & Mrs Colin & Beth Yarwood" that is Mr Colin Yarwood."""
        if titles := re.match(r"[tu]*t&[tu]*t|[tu]+&t", self.of(places)):
            self.first_of(places[: titles.end()], Role.TITLE)
            places, titled = places[titles.end() :], True
        shares_surname = Role.OTHER_PERSON in self.roles
        if second := re.match(rf"t[^,&]*[{_NAMES}](?=t+[{_NAMES}]{{2}})", self.of(places)):
            self.give(places[second.end() :], Role.OTHER_PERSON)
            places = places[: second.end()]
        first, *others = [person for person in self.split(places, Word.AND) if person] or [[]]
        if others and self.lacks_surname(first, titled) and self.count_names(others[-1]) > 1:
            self.read_person(others[-1], titled=True)
            surname = [place for place in others[-1] if self.roles[place] in _SHARED]
            self.give([place for person in others for place in person if place not in surname], Role.OTHER_PERSON)
            self.share(surname)
            self.read_forenames(first)
            return
        self.give([place for person in others for place in person], Role.OTHER_PERSON)
        if others and not titled and self.of(first) in _FORENAMES:
            self.read_forenames(first)
        else:
            self.read_person(first, titled)
        if shares_surname and not others:
            self.share(first)

    def lacks_surname(self, person: Places, titled: bool) -> bool:
        names = self.of(person).lstrip("tu")
        if len(names) < 2:
            return names not in ("s", "h", "r") or not (titled or len(person) > 1)
        return Word.COMMA not in names and names[-1] in Word.FORENAME + _INITIALS

    def read_person(self, places: Places, titled: bool) -> None:
        parts = [part for part in self.split(places, Word.COMMA) if part]
        for at, part in enumerate(parts[1:-1], 1):
            if not self.of(part).strip("gjd"):
                # "Tolliver, Jr., Amos" goes on with the name, and "Amos Tolliver, Jr., CPA" does not.
                end = len(parts) if re.match(r"[tu]*[fbiw][fbi]*[wsbhr]", self.of(parts[0])) and at == 1 else at + 1
                self.read_after_name([place for after in parts[at:end] for place in after])
                parts = parts[:at] + parts[end:]
                break
        while len(parts) > 1 and self.follows_name(parts):
            self.read_after_name(parts.pop())
        if len(parts) < 2:
            self.read_in_order(parts[0] if parts else [], titled)
        elif re.fullmatch(rf"[tu]*[{_FORENAMES}][{_INITIALS}]|t+", self.of(parts[0])):
            self.read_in_order([place for part in parts for place in part], titled)
        else:
            self.read_surname(parts[0])
            self.read_forenames([place for part in parts[1:] for place in part])

    def follows_name(self, parts: list[Places]) -> bool:
        """Whether the last of the comma-separated parts comes after a name that is whole without it."""
        last, before = self.of(parts[-1]), "".join(self.of(part) for part in parts[:-1])
        if not last.strip("gd") or Word.OCCUPATION in last:
            return True
        names = re.sub(r"[tgdpq]", "", before)
        if len(names) < 2:
            return False
        if len(parts) > 2 and self.count_names(parts[0]) < 2:
            return last[0] in "gjdeka" and bool(self.count_names(parts[1]))
        starts_as_forename = names[0] in Word.FORENAME + _INITIALS or before[0] == Word.TITLE
        has_initial = bool(re.search(f"[{_INITIALS}].", names))
        if not last.strip(_AFTER_NAME):
            return last[0] not in "vk" or starts_as_forename or has_initial or names[0] == Word.EITHER
        return (starts_as_forename or has_initial) and last[0] in "wdu" and (len(names) > 2 or len(last) > 1)

    def read_in_order(self, places: Places, titled: bool) -> None:
        """[titles] forenames surname [suffixes], or a surname and then what can only be forenames."""
        names = self.without_titles(places, keep=1)
        titled = titled or len(names) < len(places)
        names = self.without_suffixes(names, keep=2)
        classes = self.of(names)
        if len(names) == 1:
            self.give(names, Role.FORENAME if classes in Word.FORENAME + _INITIALS and not titled else Role.SURNAME)
            return
        if inverted := _SURNAME_FIRST.fullmatch(classes):
            end = inverted.end(inverted.lastindex or 0)
            surname, forenames = names[:end], names[end:]
        else:
            start = self.surname_start(classes)
            forenames, surname = names[:start], names[start:]
        self.give([place for place in forenames if self.classes[place] != Word.HYPHEN], Role.FORENAME)
        self.give_surname(surname)

    @staticmethod
    def surname_start(classes: str) -> int:
        start = max(len(classes) - 1, 0)
        if start > 2 and re.search(r".-.$|[hw]yh$|hyw$", classes):
            start -= 2
        elif start > 1 and classes.endswith("hh"):
            start -= 1
        elif start > 2 and (particle := re.search(r"(?<=.)p[wshr]{2}$", classes)):
            start = particle.start()
        if start > 1 and classes[start - 1 : start + 1] == "or":
            start -= 1
        while start > 0 and classes[start - 1] in _PARTICLES:
            if start == 1 and classes[0] == Word.PARTICLE_OR_FORENAME and classes[1] not in _PARTICLES:
                break
            start -= 1
        return start

    def read_forenames(self, places: Places) -> None:
        names = self.without_titles([place for place in places if self.classes[place] not in ",-"], keep=0)
        while names and (self.classes[names[-1]] in "gda" or (len(names) > 1 and self.classes[names[-1]] in "je")):
            if self.count_names(names) == 0 and len(names) == 1:
                break
            self.read_after_name([names.pop()])
        self.give(names, Role.FORENAME)

    def read_surname(self, places: Places) -> None:
        names = [place for place in places if self.classes[place] != Word.COMMA]
        if len(names) > 1:
            names = self.without_titles(names, keep=1)
        self.give_surname(self.without_suffixes(names, keep=1))

    def give_surname(self, places: Places) -> None:
        self.give(places, Role.SURNAME)
        prefix = len(places) - len(self.of(places).lstrip(_PARTICLES + Word.LETTER_O))
        self.give(places[: min(prefix, len(places) - 1)], Role.PREFIX)

    def without_titles(self, places: Places, keep: int) -> Places:
        """A word that may be a name instead is a title only at the front, and only if `keep` words follow it."""
        front = len(places) - len(self.of(places).lstrip("tu" + Word.OCCUPATION))
        if front and self.classes[places[front - 1]] != Word.TITLE and self.count_names(places[front:]) < keep:
            front -= 1
        titles = places[:front] + [place for place in places[front:] if self.classes[place] == Word.TITLE]
        self.give(titles, Role.TITLE)
        return [place for place in places if place not in titles]

    def without_suffixes(self, places: Places, keep: int) -> Places:
        """A word that may be a name instead is a suffix only after `keep` words that end in a likely surname."""
        classes = self.of(places)
        end = occupation if (occupation := classes.find(Word.OCCUPATION, keep)) > 0 else len(places)
        while end > 1 and (last := classes[end - 1]) in _AFTER_NAME + Word.HYPHEN:
            before = classes[: end - 1].rstrip("gd")
            unlikely = _INITIALS + _PARTICLES + (Word.FORENAME if last in "ev" and keep > 1 else "")
            if last not in "gda-" and (len(before) < keep or before[-1] in unlikely):
                break
            end -= 1
        self.read_after_name(places[end:])
        return places[:end]

    def read_after_name(self, places: Places) -> None:
        for place in places:
            kind = self.classes[place]
            self.roles[place] = Role.SUFFIX if kind in "gjv" else Role.NONE if kind == Word.HYPHEN else Role.HONOUR

    def without_asides(self, places: Places) -> Places:
        """Less noise, what follows "c/o", and nicknames in brackets or quotes."""
        classes = self.of(places)
        asides = {i for i, kind in enumerate(classes) if kind in "n()@"}
        for aside in re.finditer(rf"\([^()]*\)|(?<=[{_NAMES}gd,])@.*", classes):
            if re.search(f"[{_NAMES}]", classes[: aside.start()] + classes[aside.end() :]):
                asides.update(i for i in range(*aside.span()) if classes[i] not in "tgd" or aside[0][0] == "@")
        return [place for i, place in enumerate(places) if i not in asides]

    def first_of(self, places: Places, role: Role) -> Places:
        """What comes before any "and" gets the role. The rest names other people."""
        first, *others = self.split(places, Word.AND)
        self.give(first, role)
        self.give([place for other in others for place in other], Role.OTHER_PERSON)
        return first

    def share(self, places: Places) -> None:
        for place in places:
            self.roles[place] = _SHARED.get(self.roles[place], self.roles[place])

    def split(self, places: Places, separator: Word) -> list[Places]:
        parts: list[Places] = [[]]
        for place in places:
            if self.classes[place] == separator:
                parts.append([])
            else:
                parts[-1].append(place)
        return parts

    def count_names(self, places: Places) -> int:
        return sum(self.classes[place] in _NAMES for place in places)

    def of(self, places: Places) -> str:
        return "".join(self.classes[place] for place in places)

    def give(self, places: Places, role: Role) -> None:
        for place in places:
            self.roles[place] = role
