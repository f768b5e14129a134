"""The standard and shortest forms of organisations' names."""

import pytest

from standardising import standardised


@pytest.mark.parametrize(
    ("text", "standard", "distinctive"),
    [
        ("Harbour & Reef Marine Pty. Limited", "HARBOUR AND REEF MARINE", "HARBOUR REEF MARINE"),
        ("K-V-R Company", "KVR", "KVR"),
        ("K.V.R. L.L.C.", "KVR", "KVR"),
        ("The St. Mary's Hosp, Inc", "SAINT MARYS HOSPITAL", "SAINT MARYS"),
        ("High Street Med Ctr", "HIGH ST MEDICAL CENTRE", "HIGH ST"),
        ("Smith & Co", "SMITH", "SMITH"),
        ("Co-op Food", "COOPERATIVE FOOD", "COOPERATIVE FOOD"),
        ("The Medical Centre", "MEDICAL CENTRE", "MEDICAL CENTRE"),
        ("The Company", "COMPANY", "COMPANY"),
        ("Limited", "LIMITED", "LIMITED"),
    ],
)
def test_companies(text, standard, distinctive):
    row = standardised("COMPANY", [text])[0]
    assert (row["COMPANY.STANDARDSPELLING"], row["COMPANY.STANDARDABBREVIATION"]) == (
        standard,
        distinctive,
    )
