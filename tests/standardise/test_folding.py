"""Folding text to one case and one form."""

import unicodedata

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samewise.standardise.folding import fold, fold_text


@pytest.mark.parametrize(
    ("text", "folded"),
    [
        ("Søren Kjær", "SOREN KJAER"),
        (unicodedata.normalize("NFD", "Zoë Nguyễn"), "ZOE NGUYEN"),
        ("Łódź Straße", "LODZ STRASSE"),
        ("  a \t b\x1fc\u00a0d\u200b ", "A B C D"),
        ("O’Neil–Smith “Jo”", 'O\'NEIL-SMITH "JO"'),
        ("Ｆｌａｔ １２½", "FLAT 12 1/2"),
        ("王小明", "王小明"),
        ("Андрей", "АНДРЕЙ"),
        ("Αθήνα", "ΑΘΗΝΑ"),
    ],
)
def test_folds(text, folded):
    assert fold(pa.array([text])).to_pylist() == [folded]


@given(st.lists(st.text() | st.text(" a`\t\x1f\x7f"), max_size=8))
def test_the_fast_paths_equal_folding_each_text(texts):
    assert fold(pa.array(["skipped ", *texts])[1:]).to_pylist() == [
        fold_text(text) for text in texts
    ]
