"""A format is one module in one list."""

import subprocess
import sys

import pytest

from samewise.cli.main import main
from samewise.core.errors import SamewiseError
from samewise.core.records import Source
from samewise.io.formats import registry
from samewise.io.formats.file_format import FileFormat
from samewise.io.output import check_output
from samewise.io.reading import Preview, ReadOptions

PEOPLE = """ARROWS
Name -> Email -> Phone
Ann Lee -> ann.lee@mail.com -> 617 432 9911
Bob Stone -> bstone@mail.com -> 212 876 1290
Ann Lee -> ann.lee@mail.com -> 617 432 9911
"""


def read_arrows(request):
    lines = request.path.read_text().splitlines()[1:]
    header, *rows = [line.split(" -> ") for line in lines]
    return Preview(Source.of_rows(request.path.stem, header, rows), ReadOptions())


def write_arrows(request):
    rows = [request.table.column_names, *(row.values() for row in request.table.to_pylist())]
    lines = [" -> ".join(map(str, row)) for row in rows]
    request.path.write_text("\n".join(["ARROWS", *lines]))


@pytest.fixture
def arrows(monkeypatch):
    file_format = FileFormat(
        name="Arrows",
        suffixes=(".arrows",),
        recognises_text=lambda start: start.startswith("ARROWS"),
        read=read_arrows,
        write=write_arrows,
        output_suffixes=(".arrows",),
    )
    monkeypatch.setattr(registry, "FORMATS", [*registry.FORMATS, file_format])


@pytest.mark.parametrize("name", ["people.arrows", "people.csv"])
def test_match_reads_and_writes_a_new_format(arrows, tmp_path, name):
    (tmp_path / name).write_text(PEOPLE)
    output = tmp_path / "out.arrows"

    assert main(["match", str(tmp_path / name), "--output", str(output)]) == 0

    signature, *lines = output.read_text().splitlines()
    header, *rows = [line.split(" -> ") for line in lines]
    assert signature == "ARROWS"
    assert [row[header.index("Name")] for row in rows] == ["Ann Lee", "Bob Stone", "Ann Lee"]
    cluster = next(place for place, column in enumerate(header) if "cluster" in column.lower())
    assert rows[0][cluster] == rows[2][cluster] != rows[1][cluster]


def test_a_new_format_is_offered(arrows, tmp_path):
    assert ".arrows" in registry.readable_suffixes()
    assert registry.output_choices()[".arrows"] == "Arrows"
    with pytest.raises(SamewiseError, match=r"\.parquet or \.arrows"):
        check_output(tmp_path / "out.doc")


def loaded_modules(program, folder):
    command = [sys.executable, "-c", f"{program}; import sys; print(*sys.modules)"]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return set(result.stdout.split())


def test_the_registry_loads_no_library(tmp_path):
    modules = loaded_modules("import samewise.io.formats.registry", tmp_path)
    assert modules.isdisjoint({"pyarrow", "numpy"})


def test_a_csv_run_loads_no_spreadsheet_library(tmp_path):
    (tmp_path / "in.csv").write_text(PEOPLE.removeprefix("ARROWS\n").replace(" -> ", ","))
    program = "from samewise.cli.main import main; main(['match', 'in.csv', '--output', 'out.csv'])"
    modules = loaded_modules(program, tmp_path)
    assert (tmp_path / "out.csv").exists()
    assert modules.isdisjoint({"python_calamine", "rustpy_xlsxwriter", "pyarrow.parquet"})
    # Nor does it load what only the exports that drop rows need.
    assert modules.isdisjoint({"samewise.export.flags", "samewise.screening"})
