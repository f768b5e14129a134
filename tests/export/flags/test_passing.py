"""Flags on their way to the row that is kept."""

import pytest

from exporting import cells, exporter, sheets, source
from samewise.core.errors import SamewiseError
from samewise.export.spec import Column, Export, ExportKind, Flag, FlagKind, Pick, Rule
from samewise.library.presets import load_preset

PERSON = "n=NAME | a=ADDRESS | p=POSTCODE"
JOHN, JOHNNY, ADA = (
    "Mr John Smith | 12 High Street | LS1 4AB",
    "John Smith | 12 High St | LS1 4AB",
    "Ada Li | 7 Mill Lane | YO1 7HH",
)
JANE = "Mrs Jane Smith | 12 High Street | LS1 4AB"
MERGING = (ExportKind.ONE_A_CLUSTER, ExportKind.GOLDEN)


def first_sheet(of, kind, **choices):
    return next(iter(sheets(of, kind, **choices).values()))


@pytest.mark.parametrize("kind", MERGING)
def test_an_opt_out_passes_to_the_survivor_whatever_the_rules(kind):
    of = exporter(
        source(
            "s",
            f"{PERSON} | Do not mail | Do not call",
            f"{JOHN}|N|N",
            f"{JOHN}|N|N",
            f"{JOHNNY}| yes |N",
            f"{ADA}|N|N",
        )
    )
    rows = first_sheet(of, kind, rules={"Do not mail": Rule(Pick.MOST_FREQUENT)})
    assert cells(rows, "n", "Do not mail", "Do not call") == [
        ("Mr John Smith", "yes", "N"),
        ("Ada Li", "N", "N"),
    ]


@pytest.mark.parametrize("kind", MERGING)
def test_it_passes_between_sources_that_name_and_spell_it_differently(kind):
    one = source(
        "one", f"{PERSON} | Marketing consent | Email opt-in | dnc", f"{JOHN} | Yes | Yes | false"
    )
    two = source("two", f"{PERSON} | Do not mail | DNC", f"{JOHNNY} | Y | 1")
    columns = "source", "Marketing consent", "Do not mail", "dnc"
    assert cells(first_sheet(exporter(one, two), kind, keep=Rule(Pick.FIRST)), *columns) == [
        ("one", "No", "Y", "true")
    ]


def test_an_opt_out_from_one_channel_leaves_another_alone():
    one = source("one", f"{PERSON} | Email opt-in", f"{JOHN} | Yes")
    two = source("two", f"{PERSON} | Do not call", f"{JOHNNY} | Y")
    assert cells(
        first_sheet(exporter(one, two), ExportKind.GOLDEN), "Email opt-in", "Do not call"
    ) == [("Yes", "Y")]


def test_a_confirmed_word_for_yes_stands_for_the_others():
    of = exporter(source("s", f"{PERSON} | flag", f"{JOHN} | N", f"{JOHNNY} | TRUE"))
    assert cells(
        first_sheet(of, ExportKind.ONE_A_CLUSTER, opt_outs=(Flag("s", "flag", ("Y",)),)), "flag"
    ) == ["TRUE"]


def test_a_guess_holds_until_it_is_denied():
    of = exporter(source("s", f"{PERSON} | DNC | DNM", f"{JOHN} | N | N", f"{JOHNNY} | Y | Y"))
    assert cells(
        first_sheet(of, ExportKind.ONE_A_CLUSTER, opt_outs=(Flag("s", "DNC", ()),)), "DNC", "DNM"
    ) == [("N", "Y")]


def test_a_choice_of_columns_cannot_drop_it():
    of = exporter(source("s", f"{PERSON} | Do not mail", f"{JOHN} | N", f"{JOHNNY} | Y"))
    tables = of.tables(Export(ExportKind.ONE_A_CLUSTER, columns=(Column("n", "Name"),)))
    assert tables.sheets["Kept"].to_pylist() == [{"Name": "Mr John Smith", "Do not mail": "Y"}]
    assert "Do not mail" in tables.notes[0]


def test_a_confirmed_column_that_has_gone_stops_the_export():
    with pytest.raises(SamewiseError, match="opt-outs could be lost"):
        sheets(
            exporter(source("s", PERSON, JOHN)),
            ExportKind.GOLDEN,
            opt_outs=(Flag("s", "DNM", ("Y",)),),
        )


def household(*sources):
    return exporter(*sources, settings=load_preset("GBR_Household_Default"))


@pytest.mark.parametrize("kind", MERGING)
def test_no_kind_turns_into_another(kind):
    one = source("one", f"{PERSON} | Deceased | Gone away | Do not mail", f"{JOHN} | No | No | No")
    for column, expected in [
        ("Opted out", ("No", "No", "Yes")),
        ("is_deceased", ("Yes", "No", "No")),
        ("Returned mail", ("No", "Yes", "No")),
    ]:
        two = source("two", f"{PERSON} | {column}", f"{JOHNNY} | true")
        rows = first_sheet(exporter(one, two), kind, keep=Rule(Pick.FIRST))
        assert cells(rows, "Deceased", "Gone away", "Do not mail") == [expected]


@pytest.mark.parametrize("kind", MERGING)
def test_a_widow_gets_her_husbands_opt_out_but_not_his_death(kind):
    header = f"{PERSON} | Status | Date of death"
    of = household(
        source("s", header, f"{JOHN} | Deceased; Do not call | 2024-06-01", f"{JANE} | Active |")
    )
    assert cells(first_sheet(of, kind), "n", "Status", "Date of death") == [
        ("Mrs Jane Smith", "Do not call", "")
    ]


@pytest.mark.parametrize("kind", MERGING)
def test_one_cell_holds_flags_of_several_kinds(kind):
    of = exporter(
        source("s", f"{PERSON} | Status", f"{JOHN} | Unsubscribed", f"{JOHNNY} | Deceased")
    )
    (status,) = cells(first_sheet(of, kind), "Status")
    assert sorted(status.split("; ")) == ["Deceased", "Unsubscribed"]


def test_a_list_keeps_its_other_items():
    of = exporter(
        source("s", f"{PERSON} | Tags", f"{JOHN} | Board", f"{JOHNNY} | Golf; Do not call")
    )
    assert cells(first_sheet(of, ExportKind.ONE_A_CLUSTER), "Tags") == ["Board; Do not call"]


def test_a_date_of_death_sets_the_flag_but_a_flag_invents_no_date():
    dated = source(
        "dated", f"{PERSON} | Date of death", f"{JOHN} | 2024-06-01", f"{ADA} | 1900-01-01"
    )
    ticked = source("ticked", f"{PERSON} | Deceased", f"{JOHN} | N", f"{ADA} | Y")
    rows = first_sheet(
        exporter(dated, ticked), ExportKind.ONE_A_CLUSTER, keep=Rule(Pick.SOURCE, "dated")
    )
    assert cells(rows, "Date of death", "Deceased") == [("2024-06-01", "Y"), ("1900-01-01", "Y")]


@pytest.mark.parametrize("kind", MERGING)
@pytest.mark.parametrize("rule", [Rule(Pick.FIRST), Rule(Pick.ALL_VALUES)])
def test_gone_away_stays_with_the_old_address(kind, rule):
    of = exporter(
        source(
            "s",
            f"{PERSON} | e=EMAIL | Gone away",
            "Mr John Smith | 7 Mill Lane | YO1 7HH | john.smith@mail.example | Y",
            f"{JOHN} | john.smith@mail.example |",
        )
    )
    rows = first_sheet(of, kind, rules={"Gone away": rule})
    assert cells(rows, "a", "Gone away") == [("12 High Street", "")]


def test_no_rule_borrows_a_consent_from_another_person():
    header = f"{PERSON} | Marketing consent | Consent date"
    of = household(source("s", header, f"{JOHN} | |", f"{JANE} | Yes | 2024-01-02"))
    rules = dict.fromkeys(("Marketing consent", "Consent date"), Rule(Pick.MOST_COMPLETE))
    rows = first_sheet(of, ExportKind.GOLDEN, keep=Rule(Pick.FIRST), rules=rules)
    assert cells(rows, "n", "Marketing consent", "Consent date") == [("Mr John Smith", "", "")]


def test_a_channels_opt_out_goes_to_that_channels_column_where_there_is_one():
    one = source(
        "one", f"{PERSON} | Do not contact | DoNotEMail | DoNotPhone", f"{JOHN} | N | Allow | Allow"
    )
    two = source("two", f"{PERSON} | HasOptedOutOfEmail", f"{JOHNNY} | true")
    rows = first_sheet(exporter(one, two), ExportKind.ONE_A_CLUSTER, keep=Rule(Pick.FIRST))
    assert cells(rows, "Do not contact", "DoNotEMail", "DoNotPhone") == [
        ("N", "Do Not Allow", "Allow")
    ]


def test_an_opt_out_withdraws_a_consent_in_another_column_of_its_source():
    of = exporter(
        source(
            "s", f"{PERSON} | Do not email | Email consent", f"{JOHN} | N | Yes", f"{JOHNNY} | Y |"
        )
    )
    assert cells(first_sheet(of, ExportKind.ONE_A_CLUSTER), "Do not email", "Email consent") == [
        ("Y", "No")
    ]


def test_a_row_with_no_duplicate_is_left_as_it_is():
    of = exporter(
        source(
            "s",
            f"{PERSON} | Do not contact | Do not mail | Deceased | DOD",
            f"{JOHN} | Y | | | 2020-01-02",
        )
    )
    assert cells(first_sheet(of, ExportKind.GOLDEN), "Do not mail", "Deceased") == [("", "")]


def test_duplicates_that_both_stay_in_a_screened_list_keep_their_own_flags():
    mailing = source(
        "mailing", f"{PERSON} | Send mail | Deceased", f"{JOHN} | Y | N", f"{JOHNNY} | N | Y"
    )
    listed = source("listed", f"{PERSON} | Suppression", f"{ADA} | code 7")
    rows = first_sheet(exporter(mailing, listed), ExportKind.SCREENED, against="listed")
    assert cells(rows, "Send mail", "Deceased") == [("Y", "N"), ("N", "Y")]


@pytest.mark.parametrize("kind", MERGING)
def test_a_column_that_cannot_be_read_stops_only_an_export_that_drops_rows(kind):
    of = exporter(source("s", f"{PERSON} | Do not mail", f"{JOHN} | A", f"{JOHNNY} | B"))
    with pytest.raises(
        SamewiseError, match=r'"Do not mail" of s .* "A", "B".*--opt-out "Do not mail=VALUE"'
    ):
        sheets(of, kind)
    assert len(first_sheet(of, ExportKind.ALL_ROWS)) == 2
    assert cells(
        first_sheet(of, kind, opt_outs=(Flag("s", "Do not mail", ("B",)),)), "Do not mail"
    ) == ["B"]


def test_a_stated_kind_decides_how_far_a_flag_passes():
    of = household(source("s", f"{PERSON} | Code", f"{JOHN} | 9", f"{JANE} | 1"))
    for kind, expected in [(FlagKind.OPT_OUT, "9"), (FlagKind.DECEASED, "1")]:
        rows = first_sheet(
            of, ExportKind.ONE_A_CLUSTER, opt_outs=(Flag("s", "Code", ("9",), kind),)
        )
        assert cells(rows, "Code") == [expected]
