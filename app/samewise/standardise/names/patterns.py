"""The shapes of personal name that the grammar looks for, each with an example."""

from __future__ import annotations

import re
from dataclasses import dataclass
from functools import cached_property

from samewise.standardise.names.classes import NAME_TERMS


@dataclass(eq=False)
class NamePattern:
    """A pattern over the classes of a name's words."""

    pattern: str
    """The pattern, in the notation of `standardise.notation`."""
    example: str
    """A name that needs this pattern, with the parts that it decides written as [ROLE: words].

    Bars may follow, before the values of the title, forenames and surname columns.
    """

    @cached_property
    def regex(self) -> re.Pattern[str]:
        """The compiled pattern."""
        return NAME_TERMS.compile(self.pattern).regex

    def find(self, classes: str) -> re.Match[str] | None:
        """Return the first match in a string of classes, or None."""
        return self.regex.search(classes)


# Words whose meaning depends on where they stand.

ENDS_IN_DEGREE = NamePattern(
    """
    start any_title* name_word{2,} [comma sure_suffix]* title_or_honour
    [comma honour honour_or_name honour_or_initials]* end
    """,
    example="Tobias Renwick [HONOUR: MS]",
)
DOUBTFUL_TITLE = NamePattern(
    """
    start (
        [title title_or_name title_before_full_name]* [title_before_full_name title_or_generation]
            before(any_title | plain_name name_word)
        | title+ title_before_full_name+ before(plain_name)
        | title_or_forename before(listed_forename+ any_particle* spanish_surname)
    )
    """,
    example="[TITLE: Sri] Ravi Kumar",
)
OTHER_SURNAME = NamePattern(
    """
    after([name_word sure_suffix comma open_bracket]) [born married]
    any_particle* plain_name [name_word hyphen]*
    """,
    example="Ute [SURNAME: Lindner] geb. [NOTE: Kraus]",
)
ASIDE = NamePattern(
    """
    open_bracket [any except open_bracket close_bracket]* close_bracket
    | after([name_word sure_suffix comma]) care_of any*
    """,
    example="Robert ([NOTE: Bob]) Smith c/o [NONE: John Doe]",
)

# Columns that hold more, or less, than their tags say.

ONLY_FORENAMES = NamePattern(
    "start any_title* [any_forename any_initial]+ sure_forename end",
    example="[FORENAME: Mary Ann] | | | Smith",
)
WHOLE_NAME_IN_SURNAME_COLUMN = NamePattern(
    """
    start (
        any_title* [forename initial] forename_or_initial* [possible_surname any_particle]
        | any_title* forename_or_surname forename_or_initial* sure_surname
        | any+ comma forename_or_initial
    )
    """,
    example="| | | [FORENAME: John] [SURNAME: Smith]",
)
WHOLE_NAME_IN_FORENAMES_COLUMN = NamePattern(
    "forename_or_initial sure_surname end | likely_surname comma listed_forename",
    example="| | [FORENAME: John] [SURNAME: Smith]",
)

# People and organisations.

PERSON_BEFORE_EMPLOYER = NamePattern(
    """
    start (
        title+ [possible_surname forename initial]+
        | listed_forename forename_or_initial* possible_surname
    )
    before([comma hyphen] any+ organisation)
    """,
    example="John Smith, [EMPLOYER: Acme Ltd]",
)
FORENAMES_BEFORE_DOUBTFUL_SURNAME = NamePattern(
    "start any_title* forename forename_or_initial* organisation_or_surname end",
    example="Fernando [SURNAME: League]",
)
PLAIN_FORENAMES = NamePattern(
    "start any_title* forename_or_initial+ end",
    example="| | Lynn | [SURNAME: Council]",
)
ORGANISATION_WORD_AS_SURNAME = NamePattern(
    "start (title+ forename_or_initial*)? organisation end",
    example="[TITLE: Mrs] [SURNAME: Council]",
)

# Two people in one name.

TWO_TITLES_IN_FORENAMES_COLUMN = NamePattern(
    "start title+ and title+",
    example="| | Mr & Mrs [FORENAME: Colin] | Yarwood",
)
TWO_TITLES = NamePattern(
    "start (any_title* title and any_title* title | any_title+ and title)",
    example="Mr & Mrs [FORENAME: Colin] Yarwood",
)
PERSON_BEFORE_SECOND_TITLE = NamePattern(
    "start title [any except comma and]* name_word before(title+ name_word{2})",
    example="Mr Colin Yarwood [OTHER_PERSON: Mrs Beth Smith]",
)
TWO_TITLED_WHOLE_NAMES = NamePattern(
    "start title+ plain_name forename title+ plain_name{2} end",
    example="Mr Tom [SURNAME: Garrick] & Ms Ann Garrow",
)
FORENAMES_BEFORE_AND = NamePattern(
    """
    start
    (forename | forename? forename_or_surname particle_or_forename? | particle_or_forename)
    end
    """,
    example="[FORENAME: Martin] & Mary",
)

# Names with commas.

STARTS_AS_WHOLE_NAME = NamePattern(
    "start any_title* [forename_or_initial unlisted] forename_or_initial* possible_surname",
    example="Amos Tolliver, Jr., [HONOUR: Notary]",
)
INITIAL_BEFORE_MORE = NamePattern(
    "any_initial any",
    example="Xavo J Tolliver, [NOTE: Sales Lead]",
)
ENDS_IN_PARTICLES = NamePattern(
    "after([plain_name comma]) particle+ end",
    example="Berg, Jan [LATE_PREFIX: van der]",
)
CANNOT_BE_SURNAME = NamePattern(
    "start (any_title* any_forename any_initial | title+) end",
    example="[FORENAME: John A], [SURNAME: Smith]",
)

# Where the surname is, in a name with no comma.

SURNAME_BEFORE_FORENAMES = NamePattern(
    """
    start (
        (particle* likely_surname | particle+ listed_forename)
            before(listed_forename* any_initial+ end)                   # SMITH J
        | forename_or_surname before(forename any_initial+ end)         # MARTIN PAUL J
        | sure_surname before(listed_forename{2,} end)                  # SMITH JOHN JAMES
        | unlisted before(listed_forename+ forename end)                # OKELL JOHN COLIN
    )
    """,
    example="[SURNAME: Smith] [FORENAME: J]",
)
ENDS_IN_INITIAL_OF_SECOND_SURNAME = NamePattern(
    "start forename+ spanish_surname initial end",
    example="Carlos [SURNAME: Arriaga] [NOTE: Z]",
)
ENDS_IN_JOINED_SURNAMES = NamePattern(
    """
    (
        any hyphen any
        | [spanish_surname unlisted] letter_y spanish_surname
        | spanish_surname letter_y unlisted
    )
    end
    """,
    example="Maria Elena [SURNAME: Garcia y Lopez]",
)
ENDS_IN_TWO_SPANISH_SURNAMES = NamePattern(
    "spanish_surname [spanish_surname unlisted] end",
    example="Maria [SURNAME: Garcia Lopez]",
)
ENDS_IN_PARTICLE_AND_TWO_SURNAMES = NamePattern(
    "after(any) particle likely_surname{2} end",
    example="Maria [PREFIX: de] [SURNAME: Tavares Okell]",
)
