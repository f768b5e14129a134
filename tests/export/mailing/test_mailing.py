import json
import subprocess
import sys
from dataclasses import replace

import pytest

import samewise
from exporting import cells, exporter, saved, sheets, source
from samewise.approaches.automated.settings import Automated
from samewise.core.errors import SamewiseError
from samewise.export.spec import Exclusion, Export, ExportKind, Flag, FlagKind, Level, Tidy
from samewise.jobs.model import Job
from samewise.jobs.runner import run_job
from samewise.library.presets import load_preset
from samewise.library.workspace import Workspace

HEADER = "Name=NAME | Flag | Address=ADDRESS | Postcode=POSTCODE | Born=DATE | Phone=PHONE"
FLAGS = {"": "", "dead": "Deceased", "gone": "Gone away", "out": "Do not mail", "email": "No email"}


def people(*rows, name="list"):
    """A row reads "name | flag | address | postcode | born | phone", and may stop short."""
    usual = ["", "", "4 Elm Road", "LS1 4AB", "", ""]
    lines = []
    for row in rows:
        given = [cell.strip() for cell in row.split("|")]
        full = given + usual[len(given) :]
        full[1] = FLAGS[full[1]]
        lines.append("|".join(full))
    return source(name, HEADER.replace("Flag", "Status"), *lines)


def mailing(*sources, preset="Household", **choices):
    settings = Automated("person") if preset == "people" else load_preset(f"GBR_{preset}_Default")
    return sheets(exporter(*sources, settings=settings), ExportKind.MAILING, **choices)


def addressees(*rows, **choices):
    return cells(mailing(people(*rows), **choices)["Mailing list"], "addressee")


@pytest.mark.parametrize(
    ("names", "addressee", "greeting"),
    [
        ("Mrs Pat Parker; Mr Mike Parker", "Mr Mike and Mrs Pat Parker", "Mr and Mrs Parker"),
        ("Michael Parker; Zoë Parker", "Michael and Zoë Parker", "Michael and Zoë"),
        ("Mr John Lee; Ms Ann Jones", "Mr John Lee and Ms Ann Jones", "Mr Lee and Ms Jones"),
        ("Mr John Lee; Ann Lee", "Mr John Lee and Ann Lee", "John and Ann"),
        ("Mr John Lee; Mr Tom Lee", "Mr John and Mr Tom Lee", "John and Tom"),
        ("Miss Ann J Lee; Mr Tom Lee", "Mr Tom and Miss Ann Lee", "Mr Lee and Miss Lee"),
        ("Mr J Lee; Mrs Lee", "Mr and Mrs Lee", "Mr and Mrs Lee"),
        ("J Lee; K Lee", "J and K Lee", "J and K Lee"),
        ("John Lee; Jane Lee; J Lee", "John and Jane Lee", "John and Jane"),
        ("Bob Lee; Mr Robert Lee", "Mr Robert Lee", "Mr Lee"),
        ("John Lee; Jane Lee; Tom Lee", "The Lee Family", "Lee Family"),
        ("Mr & Mrs J Lee; Mrs Ann Lee", "Mr J and Mrs Ann Lee", "Mr and Mrs Lee"),
        ("Mr John Lee; Master Tom Lee", "Mr John Lee", "Mr Lee"),
        ("Dr and Mrs Hart", "Dr and Mrs Hart", "Dr and Mrs Hart"),
        ("Lee, J R", "J R Lee", "J R Lee"),
        ("DR JOSÉ VAN DER BERG", "Dr José van der Berg", "Dr van der Berg"),
        ("Ms Ann deVere-O’Neil", "Ms Ann deVere-O’Neil", "Ms deVere-O’Neil"),
        ("Sir John Pell", "Sir John Pell", "Sir John"),
        ("Sir John and Lady Pell", "Sir John and Lady Pell", "Sir John and Lady Pell"),
        ("Lady Ida Pell; Sir Tom Pell", "Sir Tom and Lady Ida Pell", "Sir Tom and Lady Pell"),
        ("Mr Al Roe; Dame Ida Pell", "Mr Al Roe and Dame Ida Pell", "Mr Roe and Dame Ida"),
        ("Mr Tom Garrick & Ms Jo Fox", "Mr Tom Garrick and Ms Jo Fox", "Mr Garrick and Ms Fox"),
        ("Tom Garrick & Ann Garrow", "Tom Garrick and Ann Garrow", "Tom and Ann"),
        ("The Smith Family", "The Smith Family", "Smith Family"),
        ("ABC WIDGETS PLC", "ABC Widgets PLC", "Sir or Madam"),
        ("Unknown", "The Occupier", "Sir or Madam"),
        ("Mrs Ida Pell and the late Mr Tom Pell", "Mrs Ida Pell", "Mrs Pell"),
        ("The late Mr Sam Day and Mrs Joy Day", "Mrs Joy Day", "Mrs Day"),
        ("Mrs Eve Cole widow of J Cole (dec'd)", "Mrs Eve Cole", "Sir or Madam"),
        ("Mr Al, Mrs Ann and Miss Jo Gray", "Mr Al, Mrs Ann and Miss Jo Gray", "Sir or Madam"),
    ],
)
def test_the_addressee_and_the_salutation(names, addressee, greeting):
    letters = mailing(people(*names.split("; ")), preset="Location")["Mailing list"]
    assert cells(letters, "addressee", "salutation") == [(addressee, f"Dear {greeting}")]


def test_a_child_is_not_named_beside_an_adult():
    child = "Tom Lee | | 4 Elm Road | LS1 4AB | 2024-01-05"
    assert addressees(child, "Ann Lee") == ["Ann Lee"]


def test_a_firm_with_no_contact_is_addressed_by_its_own_name():
    firms = source(
        "firms",
        "Name=NAME | Firm=COMPANY | Address=ADDRESS | Postcode=POSTCODE",
        " | ACME WIDGETS LTD | 1 Dock Road | HU1 2AA",
        "Mr Tom Bell | Bell Foundry Ltd | 9 Forge Lane | S1 2AA",
        "Ms Ann Cook | Bell Foundry Ltd | 9 Forge Lane | S1 2AA",
    )
    letters = mailing(firms, preset="Business")["Mailing list"]
    assert cells(letters, "addressee") == ["Acme Widgets Ltd", "Mr Tom Bell"]


@pytest.mark.parametrize("preset", ["Household", "Location", "Contact", "people"])
class TestTheDead:
    def test_a_widow_gets_her_letter_alone(self, preset):
        rows = ("Mr Colin Voss | dead", "Mr C Voss", "Mrs Ida Voss")
        assert addressees(*rows, preset=preset) == ["Mrs Ida Voss"]

    def test_he_is_taken_out_of_their_joint_name(self, preset):
        written = mailing(people("Mr Colin Voss | dead", "Mr and Mrs Colin Voss"), preset=preset)
        assert cells(written["Mailing list"], "addressee", "Name") == [("Mrs Voss", "Mrs Voss")]

    def test_a_row_that_may_be_his_gets_no_letter(self, preset):
        assert addressees("Colin Voss | dead", "C Voss", preset=preset) == []

    def test_a_register_of_deaths_spares_a_widow_who_shares_his_phone(self, preset):
        rest = "| | 4 Elm Road | LS1 4AB | | 0113 496 0001"
        both = people(f"Mr Colin Voss {rest}", f"Mrs Ida Voss {rest}")
        written = mailing(both, people(f"Colin Voss {rest}", name="deaths"), preset=preset)
        assert cells(written["Mailing list"], "addressee") == ["Mrs Ida Voss"]
        assert cells(written["Removed"], "removed_as") == ["Deceased"]


def test_a_death_reaches_the_person_at_an_old_address_or_under_a_slip():
    dead = "Jennifer Lee | dead | 4 Elm Road | LS1 4AB | | 07700 900123"
    earlier = "J Lee | | 9 Oak Way | B1 1AA | | +44 7700 900123"
    namesake = "Jennifer Lee | | 7 Mill Lane | YO1 7HH"
    letters = mailing(people(dead, earlier, "Jennier May Lee", namesake))["Mailing list"]
    assert cells(letters, "Address") == ["7 Mill Lane"]


def test_a_son_of_the_same_name_outlives_his_father():
    father = "Alan Moss | dead | 4 Elm Road | LS1 4AB | 1931-02-03"
    son = "Alan Moss | | 4 Elm Road | LS1 4AB | 1965-07-09"
    assert cells(mailing(people(father, son))["Mailing list"], "Born") == ["1965-07-09"]


def test_an_opt_out_stops_the_household_unless_it_is_taken_as_personal():
    rows = ("Mr Al Roe | out", "Mrs Bea Roe", "A Roe")
    assert addressees(*rows) == []
    assert addressees(*rows, personal_opt_outs=True) == ["Mrs Bea Roe"]
    assert addressees(*rows, preset="people") == ["Mrs Bea Roe"]


def test_an_opt_out_reaches_a_duplicate_that_is_not_merged():
    assert addressees("Alan Roe | out", "A Roe", preset="Contact", level=Level.EXACT) == []


def test_an_opt_out_from_email_stops_no_letter():
    assert addressees("Ann Lee | email") == ["Ann Lee"]


def with_answers(heading):
    header = f"Name=NAME | Address=ADDRESS | Postcode=POSTCODE | {heading}"
    rows = ("Al Roe | 1 Oak Way | B1 1AA | TRUE", "Ann Lee | 4 Elm Road | LS1 4AB | FALSE")
    return source("list", header, *rows)


@pytest.mark.parametrize("heading", ["No Catalogue", "No raffles", "Events opt out"])
def test_an_opt_out_that_may_cover_the_letter_stops_it(heading):
    removed = mailing(with_answers(heading))["Removed"]
    reason = f'The opt-out in "{heading}" may cover this letter'
    assert cells(removed, "Name", "reason") == [("Al Roe", reason)]


@pytest.mark.parametrize("heading", ["Pension opt out", "No SMS reminders", "Do not email"])
def test_an_opt_out_that_stops_no_letter_is_pointed_out(heading):
    result = exporter(with_answers(heading), settings=load_preset("GBR_Household_Default"))
    tables = result.tables(Export(ExportKind.MAILING))
    assert tables.sizes["Mailing list"] == 2
    assert f'The opt-outs in "{heading}" stop no letter.' in " ".join(tables.notes)


def test_a_status_stops_the_letter_only_if_it_may_cover_it():
    header = "Name=NAME | Address=ADDRESS | Postcode=POSTCODE | Status"
    rows = ("Al Roe | 1 Oak Way | B1 1AA | No raffles", "Ann Lee | 4 Elm Road | LS1 4AB | No SMS")
    assert cells(mailing(source("list", header, *rows))["Removed"], "Name") == ["Al Roe"]


def test_a_stated_opt_out_stops_the_letter_whatever_its_subject():
    stated = (Flag("list", "No surveys", ("TRUE",), FlagKind.OPT_OUT),)
    removed = mailing(with_answers("No surveys"), opt_outs=stated)["Removed"]
    assert cells(removed, "Name") == ["Al Roe"]


@pytest.mark.parametrize(
    ("couple", "first", "second"),
    [
        ("Mr Tom Garrick & Ms Ann Garrow", "Mr Tom Garrick", "Ms Ann Garrow"),
        ("Tom Garrick & Ann Garrow", "Tom Garrick", "Ann Garrow"),
        ("Mary Ann & John Smith", "Mary Smith", "John Smith"),
        ("Mr John Garrick & Mrs Ann Smith", "Mr John Smith", "Mrs Ann Smith"),
        ("Mr Okell & Ms Ann Jones", "Mr Denis Okell", "Ms Ann Jones"),
    ],
)
def test_the_first_of_a_couple_is_found_whichever_word_is_the_surname(couple, first, second):
    assert addressees(couple, f"{first} | dead") == [second]
    written = mailing(people(couple), people(first, name="stop"), against="stop", preset="Contact")
    assert cells(written["Removed"], "removed_as") == ["Do-not-contact file"]


@pytest.mark.parametrize("preset", ["Contact", "people"])
def test_a_widow_gets_one_letter_however_she_is_written(preset):
    rows = ("Mr Colin Voss | dead", "Mr & Mrs C Voss", "Mrs Colin Voss", "Mrs Ida Voss")
    assert addressees(*rows, preset=preset) == ["Mrs Ida Voss"]


def test_one_of_a_couple_who_has_a_row_too_is_written_to_once():
    rows = ("Mr John Lee & Ms Ann Jones", "Ms Ann Jones")
    assert addressees(*rows, preset="people") == ["Mr John Lee", "Ms Ann Jones"]
    assert addressees(*rows) == ["Mr John Lee and Ms Ann Jones"]


def test_a_household_that_has_moved_gets_one_letter():
    movers = source(
        "list",
        "Name=NAME | Address=ADDRESS | Postcode=POSTCODE | Email=EMAIL",
        "Ann Lee | 4 Elm Road | LS1 4AB | ann@lee.example",
        "Ann Lee | 9 Oak Way | B1 1AA | ann@lee.example",
        "Tom Lee | 9 Oak Way | B1 1AA | ",
        "Ann Lee | 7 Mill Lane | YO1 7HH | other@mail.example",
    )
    written = mailing(movers)
    assert cells(written["Removed"], "Address") == ["4 Elm Road", "9 Oak Way"]
    assert cells(written["Mailing list"], "addressee") == ["Ann and Tom Lee", "Ann Lee"]


def test_a_firm_gets_no_letter_beside_that_to_its_contact():
    firms = source(
        "firms",
        "Name=NAME | Firm=COMPANY | Address=ADDRESS | Postcode=POSTCODE",
        " | THE CORK & BOTTLE LTD | 1 Dock Road | HU1 2AA",
        "Tom Bell | The Cork and Bottle Limited | 1 Dock Road | HU1 2AA",
    )
    assert cells(mailing(firms)["Mailing list"], "addressee") == ["Tom Bell"]


def test_a_row_with_no_address_is_a_duplicate_if_its_person_gets_a_letter():
    rest = "1970-03-04 | 07700 900123"
    rows = people(f"Ann Lee | | | | {rest}", f"Ann Lee | | 9 Oak Way | B1 1AA | {rest}")
    removed = mailing(rows, preset="Contact")["Removed"]
    assert cells(removed, "reason") == ["The letter goes to record 2"]


def test_one_who_has_moved_is_written_to_at_the_new_address():
    rest = "1970-03-04 | 07700 900123"
    old = f"Ann Lee | gone | 4 Elm Road | LS1 4AB | {rest}"
    again = f"Ann Lee | | 4 Elm Rd | LS1 4AB | {rest}"
    new = f"Ann Lee | | 9 Oak Way | B1 1AA | {rest}"
    written = mailing(people(old, again, new), preset="Contact")
    assert cells(written["Mailing list"], "Address") == ["9 Oak Way"]
    assert cells(written["Removed"], "reason") == [
        "Marked as gone away",
        "May be the person who has gone away in record 1",
    ]


@pytest.mark.parametrize("address", ["address unknown | ", "4 Elm Road | ", " | LS1 4AB"])
def test_no_letter_goes_to_an_unusable_address(address):
    written = mailing(people(f"Ann Lee | | {address}"))
    assert cells(written["Removed"], "removed_as") == ["No usable address"]


def test_a_hamlet_with_a_postcode_is_an_address():
    assert addressees("Ann Lee | | Davenants, Pitsea, Essex | SS13 1QX") == ["Ann Lee"]


def test_every_row_is_counted_at_one_step():
    everyone = people(
        "Ann Lee",
        "Tom Lee",
        "Al Roe | out | 1 Oak Way",
        "Bo Day | dead | 2 Oak Way",
        "Cy Fox | gone | 3 Oak Way",
        "Di Kay | | ",
        "Eve Orr | | 5 Oak Way",
        "Flo Poe | email | 6 Oak Way",
    )
    stop = people("Eve Orr | | 5 Oak Way", name="others")
    result = exporter(stop, everyone, settings=load_preset("GBR_Household_Default"))
    export = Export(
        ExportKind.MAILING, against="others", leave_out=(Exclusion("Status", "no EMAIL"),)
    )
    tables = result.tables(export)
    assert list(tables.steps.values()) == [8, 1, 1, 1, 1, 1, 1, 1, 1]
    assert tables.sheets["Removed"]["reason"].to_pylist()[-2:] == [
        "Same name and address as entry 1 of others",
        'Status is "no EMAIL"',
    ]
    assert result.tables(export, 0).sizes == tables.sizes == {"Mailing list": 1, "Removed": 7}


@pytest.mark.parametrize(
    "rows", [(), ("Ann Lee | dead",), ("Mr and Mrs Lee", "Al Roe | | 1 Oak Way", "Ann Lee", " ")]
)
@pytest.mark.parametrize("tidy", [None, tuple(Tidy)])
def test_a_preview_is_the_start_of_the_whole_with_every_column(rows, tidy):
    result = exporter(people(*rows), settings=load_preset("GBR_Household_Default"))
    export = Export(ExportKind.MAILING, tidy=tidy)
    export = replace(export, also=result.tables(export, 0).offered)
    whole = result.tables(export).sheets
    assert result.tables(export, 1).sheets == {name: table[:1] for name, table in whole.items()}


def test_a_second_file_is_mailed_unless_it_is_a_do_not_contact_file():
    second = people("Bo Day | | 2 Oak Way", name="legacy")
    assert len(mailing(people("Ann Lee"), second)["Mailing list"]) == 2


def test_what_cannot_be_done_is_refused():
    with pytest.raises(SamewiseError, match="needs postal addresses"):
        mailing(source("s", "Name=NAME | Email=EMAIL", "Ann Lee | a@b.example"), preset="Contact")
    with pytest.raises(SamewiseError, match="Only a mailing list"):
        sheets(exporter(people("Ann Lee")), ExportKind.GOLDEN, leave_out=(Exclusion("Name", ""),))
    with pytest.raises(SamewiseError, match="Kind"):
        mailing(people("Ann Lee"), leave_out=(Exclusion("Kind", "Staff"),))


SUPPORTERS = """ID,Name,Address,Postcode,Phone,Kind
1,ANN LEE,4 ELM ROAD,ls14ab,0113 496 0001,Donor
2,Tom Bell,9 Forge Lane,S1 2AA,,Staff
"""


def test_a_store_gives_the_same_list_on_the_command_line(tmp_path):
    (path,) = saved(tmp_path, supporters=SUPPORTERS)
    store = tmp_path / "supporters.samewise"
    options = ["--kind", "mailing", "--leave-out", "Kind=Staff", "--tidy", "case,phones"]
    for command, name in (
        (["match", path, "--find", "households", "--store", store], "file.csv"),
        (["export", store], "store.csv"),
    ):
        arguments = [*command, *options, "--output", tmp_path / name]
        subprocess.run([sys.executable, "-m", "samewise", *arguments], check=True)
    written = (tmp_path / "file.csv").read_text("utf-8")
    assert written.splitlines()[1:] == [
        "Ann Lee,Dear Ann,1,Ann Lee,4 Elm Road,ls14ab,+441134960001,Donor,1,4"
    ]
    assert (tmp_path / "store.csv").read_text("utf-8") == written


def test_python_and_a_saved_job_give_the_same_list(tmp_path):
    (path,) = saved(tmp_path, supporters=SUPPORTERS)
    result = samewise.dedupe(path, find="households")
    options = {"leave_out": {"Kind": "Staff"}, "tidy": ["case", "phones"]}
    letters = result.export("mailing", **options).to_pylist()
    assert cells(letters, "addressee", "Phone") == [("Ann Lee", "+441134960001")]
    result.write(tmp_path / "python.csv", "mailing", **options)

    export = {
        "kind": "mailing",
        "file": "job.csv",
        "leave_out": [{"column": "Kind", "value": "Staff"}],
        "tidy": ["case", "phones"],
    }
    written = {"sources": [{"file": "supporters.csv"}], "find": "households", "exports": [export]}
    job = Job.from_json(json.loads(json.dumps(written)))
    assert job.exports[0].tidy == (Tidy.CASE, Tidy.PHONES)
    assert job.to_json() == written
    run_job(job, Workspace(tmp_path))
    assert (tmp_path / "job.csv").read_bytes() == (tmp_path / "python.csv").read_bytes()
