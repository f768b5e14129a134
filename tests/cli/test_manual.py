import re
import shlex
import shutil

import pytest

from samewise.cli.main import main
from samewise.shipped import MANUAL, RESOURCES

PAGES = [*MANUAL.glob("*.md"), MANUAL.parent / "README.md"]


@pytest.mark.parametrize("page", ["command-line.md", "tutorial.md"])
def test_the_examples_on_the_sample_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(RESOURCES / "sample.csv", tmp_path)
    blocks = re.findall(r"```sh\n(.*?)```", (MANUAL / page).read_text("utf-8"), re.DOTALL)
    commands = [shlex.split(line) for block in blocks for line in block.splitlines()]
    assert commands
    for program, *arguments in commands:
        assert (program, main(arguments)) == ("samewise", 0), arguments


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings]
