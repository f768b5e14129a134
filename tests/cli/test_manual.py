import re
import shlex
import shutil

import pytest

from samewise.cli.main import build_program, main
from samewise.core.shipped import MANUAL, RESOURCES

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


def test_every_command_is_in_the_manual():
    manual = (MANUAL / "command-line.md").read_text("utf-8")
    assert [name for name in build_program().commands if f"samewise {name}" not in manual] == []


def test_every_option_and_store_command_is_in_the_manual():
    program = build_program()
    store_commands = program.commands["store"].commands
    names = {f"store {name}" for name in store_commands}
    for command in [program, *program.commands.values(), *store_commands.values()]:
        options = [each for each in command.params if each.param_type_name == "option"]
        names.update(option.opts[0] for option in options)

    manual = "".join(page.read_text("utf-8") for page in MANUAL.glob("*.md"))
    assert {"--opt-out", "--untag"} < names
    assert sorted(name for name in names if name not in manual) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if heading:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert heading in anchors
