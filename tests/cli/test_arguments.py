"""How the words of a command line are read, and the help."""

import csv
import subprocess
import sys
from pathlib import Path

import pytest

from samewise import __version__
from samewise.cli.main import build_program, main
from samewise.core.shipped import RESOURCES

PEOPLE = """id,name,address,postcode,stop
-1,Mr Colin Yarwood,7 Bryn Road,LL57 2AB,
-2,Ada Voss,50 Fore Street,TR1 2LL,moved
-3,COLIN YARWOOD,7 Bryn Rd,LL572AB,
"""
TAGS = ["--map=id=UNIQUE_ID", "--map=name=NAME", "--map=address=ADDRESS", "--map=postcode=POSTCODE"]
COMMANDS = [
    *([name] for name in build_program().commands),
    *(["store", name] for name in build_program().commands["store"].commands),
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text(PEOPLE)
    Path("b.csv").write_text(PEOPLE)


def rows(path):
    with open(path, newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize(
    "arguments",
    [
        "--output out.csv a.csv b.csv",
        "a.csv --output out.csv b.csv",
        "a.csv b.csv --output=out.csv",
        "--output out.csv -- a.csv b.csv",
    ],
)
def test_options_go_anywhere(arguments):
    assert main(["match", *arguments.split()]) == 0
    assert len(rows("out.csv")) == 6


def test_values_may_begin_with_a_minus(capsys):
    assert main(["match", "a.csv", *TAGS, "--store", "a.samewise"]) == 0
    assert main(["explain", "a.samewise", "-1", "--tree", "-3"]) == 0
    assert main(["search", "a.samewise", "--id", "-2"]) == 0
    assert main(["store", "decide", "a.samewise", "different", "-1", "-3", "--note", "-x"]) == 0
    assert main(["store", "put", "a.samewise", "id=-a", "name=Ann Ek"]) == 0
    assert main(["store", "delete", "a.samewise", "--", "-a"]) == 0
    capsys.readouterr()
    assert main(["store", "decisions", "a.samewise"]) == 0
    assert capsys.readouterr().out.endswith("  -x\n")


def test_data_takes_several_files(capsys):
    assert main(["check", "--data", "a.csv", "b.csv", "--preset", "GBR_Individual_Default"]) == 0
    assert "6 records" in capsys.readouterr().out


def test_nothing_in_a_value_is_expanded(monkeypatch, capsys):
    # On Windows, typer would expand all three in arguments that it took from sys.argv itself.
    monkeypatch.setenv("NAME", "expanded")
    Path("stop=other").touch()
    arguments = ["--kind", "one-a-cluster", "--opt-out", "stop=*", "--output", "~$NAME%NAME%.csv"]
    monkeypatch.setattr(sys, "argv", ["samewise", "match", "a.csv", *arguments])
    # The program hides pandas from its process, which must not outlast this test.
    monkeypatch.setattr(sys, "meta_path", list(sys.meta_path))
    assert main() == 0
    assert "Opt-outs: stop=anything but blank" in capsys.readouterr().err
    assert len(rows("~$NAME%NAME%.csv")) == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mach a.csv", "Did you mean 'match'"),
        ("match", "FILE"),
        ("match a.csv --outptu out.csv", "--output"),
        ("match a.csv --output", "--output needs a value"),
        ("match a.csv --output --exact", "--output needs a value"),
        ("match a.csv --preset P --auto person", "--auto is not allowed with --preset"),
        ("match a.csv --auto dog", "person"),
        ("match a.csv --kind best", "'--kind': 'best' is not one of 'all-rows'"),
        ("match a.csv --keep best", "most-complete"),
        ("match a.csv --map name", "COLUMN=TAG"),
        ("match a.csv --map name=SURNAM", "SURNAME"),
        ("match a.csv --header-row -1", "not the number of a row"),
        ("match a.csv --opt-out stop", "="),
        ("standardise a.csv", "--output"),
        ("standardise a.csv b.csv --output out.csv", "b.csv"),
        ("explain a.csv -1", "FILE"),
        ("check", "SETTINGS"),
        ("check mine --rules mine.rules", "--rules is not allowed with SETTINGS"),
        ("store", "command"),
        ("store decide a.samewise maybe 1 2", "different"),
        ("store history a.samewise --last few", "--last"),
        ("--install-completion", "No such option"),
    ],
)
def test_wrong_options_give_code_2(capsys, arguments, cause):
    assert main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert printed.out == ""
    assert printed.err.startswith("Usage: samewise")
    assert cause in printed.err.partition("Error:")[2]


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
def test_each_command_has_help(capsys, command):
    assert main([*command, "-h"]) == 0
    assert capsys.readouterr().out.startswith(f"Usage: samewise {' '.join(command)} ")


def test_version(capsys):
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"Samewise {__version__}\n"


HELP_THEN_MODULES = """
import sys
from samewise.cli.main import main
main(sys.argv[1:])
print({"numpy", "pyarrow", "PySide6", "rich", "pydantic"} & set(sys.modules))
"""


@pytest.mark.parametrize("command", [[], ["match"], ["store", "rules"]], ids=" ".join)
def test_help_loads_no_heavy_library(command):
    program = [sys.executable, "-c", HELP_THEN_MODULES, *command, "--help"]
    assert subprocess.run(program, capture_output=True, text=True).stdout.endswith("\nset()\n")


@pytest.mark.parametrize("arguments", [[], ["a.csv", "missing.xlsx"]])
def test_files_alone_open_the_window(monkeypatch, arguments):
    opened = []
    monkeypatch.setattr("samewise.gui.launch.application.run_window", opened.append)
    main(arguments)
    assert opened == [[Path(name) for name in arguments]]


def test_the_program_does_not_load_pandas(tmp_path):
    script = (
        "import sys; from samewise.cli.main import main; main(); print('pandas' in sys.modules)"
    )
    arguments = ["match", RESOURCES / "sample.csv", "--output", tmp_path / "out.csv"]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True
    )
    assert (tmp_path / "out.csv").exists()
    assert done.stdout.splitlines()[-1] == "False"
