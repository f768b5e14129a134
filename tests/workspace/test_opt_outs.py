import pytest

from exporting import cells, exporter, sheets, source
from samewise.errors import SamewiseError
from samewise.sources.records import Records
from samewise.workspace.export_spec import Column, Export, Kind, OptOut, Pick, Rule
from samewise.workspace.opt_outs import guess_opt_outs

PERSON = "n=NAME | a=ADDRESS | p=POSTCODE"
JOHN, JOHNNY, ADA = (
    "Mr John Smith | 12 High Street | LS1 4AB",
    "John Smith | 12 High St | LS1 4AB",
    "Ada Li | 7 Mill Lane | YO1 7HH",
)
MERGING = (Kind.ONE_A_CLUSTER, Kind.GOLDEN)


def first_sheet(of, kind, **choices):
    return next(iter(sheets(of, kind, **choices).values()))


@pytest.mark.parametrize(
    ("header", "values", "refusing"),
    [
        ("Do not mail", "Y N", "Y"),
        ("DoNotCall", "false true", "true"),
        ("HasOptedOutOfEmail", "0", "1"),
        ("TPS", "", "Y"),
        ("unsubscribed_at", "2020-01-01", "*"),
        ("Marketing consent", "Yes No", "No"),
        ("Marketing consent", "given withdrawn", "withdrawn"),
        ("No marketing", "Y N", "Y"),
        ("Subscribed", "TRUE", "FALSE"),
        ("OK to call", "Y N", "N"),
        ("email_opt_in", "1 0", "0"),
        ("Status", "Active Unsubscribed Deceased", "Unsubscribed Deceased"),
        ("Opt out status", "opted-in opted-out", "opted-out"),
        ("Status", "Active Lapsed", ""),
        ("Homeowner", "Y N", ""),
        ("Subscription", "Gold Silver", ""),
        ("Order no", "1 2", ""),
    ],
)
def test_guesses(header, values, refusing):
    guessed = guess_opt_outs(Records((source("s", header, "", *values.split()),)))
    assert [value for one in guessed for value in one.values] == refusing.split()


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
    assert cells(rows, "n", "Do not mail", "Do not call") == [("Mr John Smith", "yes", "N"), ("Ada Li", "N", "N")]


@pytest.mark.parametrize("kind", MERGING)
def test_it_passes_between_sources_that_name_and_spell_it_differently(kind):
    one = source("one", f"{PERSON} | Marketing consent | Email opt-in | dnc", f"{JOHN} | Yes | Yes | false")
    two = source("two", f"{PERSON} | Do not mail | DNC", f"{JOHNNY} | Y | 1")
    columns = "source", "Marketing consent", "Do not mail", "dnc"
    assert cells(first_sheet(exporter(one, two), kind, keep=Rule(Pick.FIRST)), *columns) == [("one", "No", "Y", "true")]


def test_an_opt_out_from_one_channel_leaves_another_alone():
    one = source("one", f"{PERSON} | Email opt-in", f"{JOHN} | Yes")
    two = source("two", f"{PERSON} | Do not call", f"{JOHNNY} | Y")
    assert cells(first_sheet(exporter(one, two), Kind.GOLDEN), "Email opt-in", "Do not call") == [("Yes", "Y")]


def test_a_confirmed_word_for_yes_stands_for_the_others():
    of = exporter(source("s", f"{PERSON} | flag", f"{JOHN} | N", f"{JOHNNY} | TRUE"))
    assert cells(first_sheet(of, Kind.ONE_A_CLUSTER, opt_outs=(OptOut("s", "flag", ("Y",)),)), "flag") == ["TRUE"]


def test_a_guess_holds_until_it_is_denied():
    of = exporter(source("s", f"{PERSON} | DNC | DNM", f"{JOHN} | N | N", f"{JOHNNY} | Y | Y"))
    assert cells(first_sheet(of, Kind.ONE_A_CLUSTER, opt_outs=(OptOut("s", "DNC", ()),)), "DNC", "DNM") == [("N", "Y")]


def test_a_choice_of_columns_cannot_drop_it():
    of = exporter(source("s", f"{PERSON} | Do not mail", f"{JOHN} | N", f"{JOHNNY} | Y"))
    tables = of.tables(Export(Kind.ONE_A_CLUSTER, columns=(Column("n", "Name"),)))
    assert tables.sheets["Kept"].to_pylist() == [{"Name": "Mr John Smith", "Do not mail": "Y"}]
    assert "Do not mail" in tables.notes[0]


def test_a_confirmed_column_that_has_gone_stops_the_export():
    with pytest.raises(SamewiseError, match="opt-outs could be lost"):
        sheets(exporter(source("s", PERSON, JOHN)), Kind.GOLDEN, opt_outs=(OptOut("s", "DNM", ("Y",)),))
