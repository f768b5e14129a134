"""A second party's details are never the row's own, and never another second party's."""

import pytest

from exporting import BY_KEY, cells, exporter, keyed, sheets, source
from samewise.export.spec import ExportKind, Pick, Rule
from samewise.io.detect.tags import guess_tags

ANN = "Ann | Voss | 4 Mill Lane | BA1 1AA"
OWN = "First Name | Last Name | Address | Postcode"


def guessed(name, header, *rows):
    untagged = source(name, header, *rows)
    return untagged.tagged(guess_tags(untagged))


def tags_of(header, row):
    return {t.column: f"{t.tag}:{t.group}".rstrip(":") for t in guessed("s", header, row).tags}


def golden(of):
    [record] = sheets(of, ExportKind.GOLDEN, keep=Rule(Pick.FIRST))["Golden records"]
    return record


@pytest.mark.parametrize(
    "header",
    [
        "Joint Tenant DOB", "JointDOB", "Second Applicant Date of Birth", "2nd Tenant DOB",
        "Spouse's Birthday", "Partner DOB", "Child DOB", "Daughter DOB", "Pet DOB", "Dog Birthday",
        "Guardian DOB", "Tenant 2 DOB", "Tenant2_DOB", "Customer 2 DOB", "Co-applicant DOB",
        "DOB 2", "Second DOB", "Date of Birth (joint tenant)", "NOK DOB", "Carer DOB",
    ],
)  # fmt: skip
def test_another_partys_birth_date_does_not_become_the_persons(header):
    box = guessed("box", f"{OWN} | Date of Birth", f"{ANN} |")
    tenants = guessed("tenants", f"{OWN} | {header}", f"{ANN} | 13/02/1950")
    record = golden(exporter(box, tenants))
    assert header not in [tagged.column for tagged in tenants.tags]
    assert (record["Date of Birth"], record[header]) == ("", "13/02/1950")


@pytest.mark.parametrize(
    ("names", "birth"),
    [
        ("Name | Joint Tenant Name", "Tenant DOB"),
        ("Tenant 1 Name | Tenant 2 Name", "Tenant 1 DOB"),
        ("Child Name | Parent Name", "Child DOB"),
        ("Child Name | Teacher Name", "Child DOB"),
        ("Beneficiary Name | Carer Name", "Beneficiary DOB"),
    ],
)
def test_the_persons_own_birth_date_is_tagged(names, birth):
    assert tags_of(f"{names} | {birth}", "Ann Voss | Carl Voss | 13/02/1950")[birth] == "DATE"


def test_two_numbered_tenants_have_a_name_each():
    header = "Tenant 1 Name | Tenant 2 Name | Tenant 2 Email"
    assert tags_of(header, "Ann Voss | Carl Voss | carl@example.org") == {
        "Tenant 1 Name": "NAME",
        "Tenant 2 Name": "NAME:Tenant 2",
    }


@pytest.mark.parametrize(
    "header", ["Joint Tenant Name", "Tenant 2 Name", "Customer 2 Name", "Name 2", "Lodger Name"]
)
def test_a_blank_second_name_stays_blank(header):
    bob = "Bob | Okell | 7 Bryn Road | LL57 2AB | Mrs Sue Okell"
    tenants = guessed("tenants", f"{OWN} | {header}", f"{ANN} |", bob)
    of = exporter(tenants, guessed("box", OWN, ANN))
    assert cells(sheets(of, ExportKind.GOLDEN)["Golden records"], header) == ["", "Mrs Sue Okell"]


def test_a_second_party_is_kept_apart_even_if_tagged_without_a_group():
    own = "k=GENERIC_STRING | First=FORENAMES | Last=SURNAME"
    box = source("box", f"{own} | DOB=DATE", "a | Ann | Voss |")
    joint = "Joint Name=NAME | Joint DOB=DATE"
    tenants = source("tenants", f"{own} | {joint}", "a | Ann | Voss | | 13/02/1950")
    record = golden(exporter(box, tenants, settings=BY_KEY))
    assert cells([record], "DOB", "Joint Name", "Joint DOB") == [("", "", "13/02/1950")]


@pytest.mark.parametrize(
    ("name", "detail"),
    [
        ("Tenant 2 Name=NAME:Tenant 2", "Tenant 2 DOB"),
        ("Tenant 2 Name=NAME:Tenant 2", "Tenant 2 DOB=DATE:Tenant 2 DOB"),
        ("Second Tenant", "Tenant 2 DOB"),
        ("Customer 2 Name", "Customer 2 DOB"),
        ("Joint Tenant Name=NAME:Joint Tenant", "Joint DOB"),
        ("Joint Tenant", "DOB of joint tenant"),
        ("Lodger Name=NAME:Lodger", "Lodger DOB"),
        ("Name 2=NAME:Name 2", "Date of Birth 2"),
        ("Name2=NAME:Name 2", "DOB2"),
        ("a=NAME:Other", "b=DATE:Other"),
    ],
)
@pytest.mark.parametrize(("partner", "birth"), [("Dan Price", ""), ("Carl Voss", "13/02/1950")])
def test_a_second_partys_details_come_only_from_rows_that_name_them(name, detail, partner, birth):
    rows = [f"Ann Voss | {partner} |", "Ann Voss | Carl Voss | 13/02/1950"]
    record = golden(keyed(f"Name=NAME | {name} | {detail}", *rows))
    assert (record[name.partition("=")[0]], record[detail.partition("=")[0]]) == (partner, birth)
