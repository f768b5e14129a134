"""The keys that the spellings of one name share."""

import pyarrow as pa
import pytest

from samewise.standardise.names.romanising import rough_keys, spelling_keys


@pytest.mark.parametrize(
    "names",
    [
        "JURGEN JUERGEN",
        "MULLER MUELLER",
        "YEVGENY EVGENII",
        "CHAYKOVSKIY TSCHAIKOWSKI",
        "STEPHAN STEFAN",
        "WEI-MING WEIMING",
    ],
)
def test_spellings_share_their_keys(names):
    texts = pa.array(names.split())
    assert len(set(spelling_keys(texts).to_pylist())) == 1
    assert len(set(rough_keys(texts).tolist())) == 1


@pytest.mark.parametrize(
    "names", ["JOEL JOL", "ZOE ZO", "SAMUEL SAMUL", "MAE MA", "MARIO MARIA", "CHERRY KERRY"]
)
def test_other_names_have_other_keys(names):
    assert len(set(spelling_keys(pa.array(names.split())).to_pylist())) == 2


def test_blanks_keep_their_places():
    assert spelling_keys(pa.array(["", "ANNA", "", ""])).to_pylist() == ["", "ANA", "", ""]
