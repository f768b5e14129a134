"""A constant that no standardised value could equal is an error."""

import pytest

from making import grouping, prepared, rule_settings
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.matching.engine import match
from samewise.standardise.lexicon import Lexicon

TAGS = "SURNAME GENERIC_STRING COUNTRY DATE"
ROWS = ["Kral|unknown|Germany|", "Kral|x-1|Germany|12 March 1974"]


def clusters(never, lexicon=None):
    settings = rule_settings(f"Match.L0={{Surname[ExactMatch]}}\n@never={{{never}}}")
    return grouping(match(prepared(TAGS, ROWS, lexicon=lexicon), settings, Progress()).clusters.ids)


@pytest.mark.parametrize(
    ("never", "message"),
    [
        ('Generic_String.EitherIs["unknown"]', "read as a blank"),
        ('Surname.EitherIs["n/a"]', "read as a blank"),
        ('Generic_String.LettersAndDigits.EitherIs["x-1"]', 'compared as "X1"'),
        ('Country.BothAre["Germany"]', 'compared as "DEU"'),
        ('Date.EitherIs["12 March 1974"]', 'compared as "1974'),
    ],
)
def test_a_constant_that_cannot_hold_is_refused(never, message):
    with pytest.raises(SamewiseError, match=message):
        clusters(never)


def test_a_constant_in_its_standard_form_is_accepted_whether_or_not_it_occurs():
    assert clusters('Country.Derived.BothAre["deu"]') == [0, 1]
    assert clusters('Country.Derived.BothAre["FRA"]') == [0, 0]
    assert clusters('Date.EitherIs["1980-02-03"]') == [0, 0]
    assert clusters('Postcode.EitherIs["LS9 8AA"] | Email.EitherIs["ada@okell.org"]') == [0, 0]


def test_a_value_that_is_taken_off_the_placeholders_can_be_named():
    lexicon = Lexicon(not_placeholders=("unknown",))
    assert clusters('Generic_String.EitherIs["unknown"]', lexicon) == [0, 1]
