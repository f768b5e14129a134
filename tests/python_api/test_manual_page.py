import re

from samewise.core.shipped import MANUAL


def test_every_example_runs_and_prints_what_the_page_says(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    page = (MANUAL / "python.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert examples

    names = {}
    for example in examples:
        exec(example, names)
        # In an example, each comment is a line that it prints.
        promised = re.findall(r"^ *# (.*)$", example, re.MULTILINE)
        assert capsys.readouterr().out.splitlines() == promised

    written = {path.name for path in tmp_path.iterdir()}
    assert written == {"clean.xlsx", "report.html", "visitors.csv", "customers.samewise"}
