"""The whole program in surroundings that go wrong."""

import errno
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from types import SimpleNamespace

import pytest

from samewise.cli.main import main
from samewise.core import home
from samewise.core.shipped import RESOURCES
from samewise.jobs import runner

PROGRAM = [sys.executable, "-m", "samewise"]
MATCH = ["match", "in.csv", "--output", "out.csv"]
posix_only = pytest.mark.skipif(
    sys.platform == "win32", reason="needs POSIX signals, pipes or permissions"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(RESOURCES / "sample.csv", "in.csv")


def run(*arguments, before=(), **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    return subprocess.run(
        [*before, *PROGRAM, *arguments], encoding="utf-8", errors="replace", **options
    )


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (KeyError("Ada Voss"), "fault of its own"),
        (BaseException("Ada Voss"), "match_command.py"),
        (MemoryError(), "memory"),
    ],
)
def test_an_unexpected_error_quotes_no_record(monkeypatch, capsys, own_home, error, words):
    def fail(*_):
        raise error

    monkeypatch.setattr(runner, "match", fail)
    assert main(MATCH) == 1
    printed = capsys.readouterr().err
    assert words in printed
    assert "Voss" not in printed + "".join(
        log.read_text("utf-8") for log in own_home.rglob("*.log")
    )
    assert os.listdir() == ["in.csv"]


@pytest.mark.parametrize(("typed", "code"), [("\n", 0), ("", 1)])
def test_at_a_terminal_the_result_waits_for_another_try(monkeypatch, capsys, typed, code):
    faults = [OSError(errno.ENOSPC, "No space")]

    def full_once(_):
        if faults:
            raise faults.pop()

    monkeypatch.setattr(os, "fsync", full_once)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True, readline=lambda: typed))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert (main(MATCH), os.path.exists("out.csv")) == (code, not code)
    assert "The result is kept" in capsys.readouterr().err


def test_a_table_that_is_taken_is_refused_before_the_work(capsys):
    arguments = ["--database", "sqlite:///out.db", "--table", "people"]
    assert main(["match", "in.csv", *arguments]) == 0
    assert main(["match", "missing.csv", *arguments]) == 1
    assert "already has a table" in capsys.readouterr().err


def test_a_home_that_cannot_be_made_stops_nothing(monkeypatch, tmp_path):
    monkeypatch.setenv("SAMEWISE_HOME", str(tmp_path / "in.csv" / "home"))
    assert main(MATCH) == 0


@posix_only
def test_an_account_with_no_home_can_match(monkeypatch):
    def unknown(*_, **__):
        raise RuntimeError

    monkeypatch.delenv("SAMEWISE_HOME")
    monkeypatch.setattr(home, "user_data_path", unknown)
    assert main(MATCH) == 0


@posix_only
def test_permissions(monkeypatch, tmp_path):
    as_a_user = (
        ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    )
    if as_a_user and (
        not shutil.which("setpriv") or subprocess.run([*as_a_user, "true"]).returncode
    ):
        pytest.skip("Permissions do not bind this account.")
    (tmp_path / "fixed").mkdir(0o500)
    (tmp_path / "secret.csv").touch(0o200)
    monkeypatch.setenv("SAMEWISE_HOME", str(tmp_path / "fixed"))
    assert "you may not read it" in run("match", "secret.csv", before=as_a_user).stderr
    assert (
        "fixed is read-only"
        in run("match", "in.csv", "--output", "fixed/out.csv", before=as_a_user).stderr
    )
    assert run(*MATCH, before=as_a_user).returncode == 0


def test_a_closed_pipe_loses_no_output():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as closed:
        assert run(*MATCH, stdout=closed, stderr=closed).returncode == 141
    assert sorted(os.listdir()) == ["in.csv", "out.csv"]


def test_a_console_that_lacks_the_letters(monkeypatch):
    os.rename("in.csv", "顧客.csv")
    assert main(["match", "顧客.csv", "--store", "顧客.samewise"]) == 0
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    done = run("store", "info", "顧客.samewise")
    assert (done.returncode, r"\u9867\u5ba2" in done.stdout) == (0, True)


@pytest.mark.skipif(
    sys.platform != "linux", reason="needs a file system that takes any bytes as a name"
)
def test_a_file_name_that_is_not_unicode():
    os.rename("in.csv", name := os.fsdecode(b"caf\xe9.csv"))
    assert main(["match", name, str(RESOURCES / "sample.csv"), "--output", "out.csv"]) == 0


@posix_only
def test_a_pipe_is_refused_rather_than_half_read(capsys):
    os.mkfifo("pipe.csv")
    assert main(["match", "pipe.csv"]) == 1
    assert "is a pipe" in capsys.readouterr().err


@posix_only
def test_a_terminal_gets_the_bar_and_a_file_gets_the_results(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    screen, terminal = os.openpty()
    command = [*PROGRAM, "check", "--preset", "GBR_Contact_Default", "--data", "in.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal) as process:
        os.close(terminal)
        drawn = b""
        with suppress(OSError):
            while more := os.read(screen, 4096):
                drawn += more
        os.close(screen)
        assert b"300 records" in process.stdout.read()
    assert b"Starting" in drawn


STOPPED_WHILE_WRITING = """
import os, signal, sys
from samewise.cli.main import main
signal.signal(signal.SIGINT, signal.default_int_handler)
os.fsync = lambda _: signal.raise_signal(int(sys.argv[1]))
sys.exit(main(sys.argv[2:]))
"""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_says_so_and_leaves_nothing(stop):
    done = subprocess.run(
        [sys.executable, "-c", STOPPED_WHILE_WRITING, str(stop.value), *MATCH], capture_output=True
    )
    assert (done.returncode, done.stderr.splitlines()[-1]) == (
        130,
        b"Cancelled. Nothing was left half written.",
    )
    assert os.listdir() == ["in.csv"]
