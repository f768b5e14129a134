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


@pytest.mark.parametrize(
    ("text", "standard", "form"),
    [
        ("Jansen Bouw B.V.", "JANSEN BOUW", "BV"),
        ("Kraus GmbH & Co. KG", "KRAUS", "GMBH & CO KG"),
        ("Kraus GmbH Bremen", "KRAUS BREMEN", "GMBH"),
        ("Olvera, S.A. de C.V.", "OLVERA", "SA DE CV"),
        ("Rossi S.p.A.", "ROSSI", "SPA"),
        ("F.lli Romano & C. S.n.c.", "FRATELLI ROMANO", "SNC"),
        ("S.lle Bassi e C. sas", "SORELLE BASSI", "SAS"),
        ("Lotus Spa", "LOTUS SPA", ""),
        ("Nowak Sp. z o.o.", "NOWAK", "SP Z OO"),
        ("Holm A/S", "HOLM", "AS"),
        ("SARL Dupont", "DUPONT", "SARL"),
        ("ООО «Ромашка»", "РОМАШКА", "ООО"),
        ("株式会社山田", "山田", "株式会社"),
        ("山田㈱", "山田", "株式会社"),
        ("(주)한빛", "한빛", "주식회사"),
        ("บริษัท มะลิ จำกัด", "มะลิ", "จํากัด"),
        ("Acme U.S.A.", "ACME USA", ""),
        ("Acme U.K. Limited", "ACME UK", "LTD"),
        ("AB Foods Pty Ltd", "AB FOODS", "PTY LTD"),
        ("Larkmoor Fund V, L.P.", "LARKMOOR FUND 5", "LP"),
        ("Larkmoor XIV Limited Partnership", "LARKMOOR 14", "LP"),
    ],
)
def test_legal_forms(text, standard, form):
    row = standardised("COMPANY", [text])[0]
    assert row["COMPANY.STANDARDSPELLING"] == standard
    assert row.get("LEGAL_FORM", "") == form


@pytest.mark.parametrize(
    "text",
    [
        "Bäckerei Kraus",
        "Pharmacie du Port",
        "Talleres Olvera",
        "Stichting De Linde",
        "Jansen Bouw B.V.",
        "Kraus Maschinenbau AG",
        "Olvera Textiles, S.A. de C.V.",
        "株式会社山田",
        "ООО Ромашка",
    ],
)
def test_a_foreign_firm_in_a_column_of_names(text):
    row = standardised("NAME", [text])[0]
    assert row["COMPANY"]
    assert not row.get("FORENAMES")


@pytest.mark.parametrize("text", ["Jansen B.V.", "Van Dijk B.V.", "B.V. Raman", "Mr Huw Okell KG"])
def test_initials_are_no_legal_form(text):
    assert not standardised("NAME", [text])[0].get("COMPANY")
