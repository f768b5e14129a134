"""The part files of a killed process are cleared, and those of a live one are not."""

import os
import subprocess
import sys

from samewise.io.output import check_output

WRITER = """
import sys
from pathlib import Path
from samewise.io.output import replacing

with replacing(Path(sys.argv[1])) as draft:
    draft.write_text("Tobias Quennell")
    print(flush=True)
    input()
"""


def test_the_next_export_anywhere_clears_what_a_killed_one_left(tmp_path):
    folder = tmp_path / "exports"
    folder.mkdir()
    command = [sys.executable, "-c", WRITER, folder / "out.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        check_output(folder / "other.csv")
        assert len(os.listdir(folder)) == 1
        writer.kill()
    check_output(tmp_path / "elsewhere.csv")
    assert os.listdir(folder) == []


def test_a_draft_without_a_note_is_cleared_once_it_is_old(tmp_path):
    old = tmp_path / ".samewise-0123456789ab.part"
    recent = tmp_path / ".samewise-ba9876543210.part"
    old.touch()
    recent.touch()
    os.utime(old, (0, 0))
    check_output(tmp_path / "out.csv")
    assert (old.exists(), recent.exists()) == (False, True)
