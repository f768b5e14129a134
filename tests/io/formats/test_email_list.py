"""Email addresses that were pasted from a mail program."""

import pytest

from samewise.io.files import preview_file, read_file
from samewise.io.reading import ReadOptions

ANN = "ann@example.org"
BO = "bo@example.org"


def read(tmp_path, text, options=None):
    path = tmp_path / "list.txt"
    path.write_text(text, "utf-8")
    return read_file(path, options).table.to_pydict()


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (f"Ann Lee <{ANN}>; Bo Wu <{BO}>", ["Ann Lee", "Bo Wu"]),
        (f"Ann Lee <{ANN}>;\r\nBo Wu <{BO}>;\r\n", ["Ann Lee", "Bo Wu"]),
        (f"Ann Lee <{ANN}>\nBo Wu <{BO}>\n", ["Ann Lee", "Bo Wu"]),
        (f"To: Lee, Ann <{ANN}>; 'Bo Wu' <{BO}>", ["Lee, Ann", "Bo Wu"]),
        (f'"Lee; Ann" <{ANN}>, Bo Wu (Sales) <{BO}>', ["Lee; Ann", "Bo Wu (Sales)"]),
        (f"{ANN}, Bo Wu <{BO}>", ["", "Bo Wu"]),
        (f"Email\n{ANN} <{ANN}>; Bo Wu [mailto:{BO}]\n", ["", "Bo Wu"]),
    ],
)
def test_each_named_address_is_a_row(tmp_path, text, names):
    assert read(tmp_path, text) == {"Name": names, "Email": [ANN, BO]}


@pytest.mark.parametrize("text", [f"{ANN}; {BO}", f"{ANN},{BO},\n", f"<{ANN}>\n<{BO}>"])
def test_each_bare_address_is_a_row(tmp_path, text):
    assert read(tmp_path, text) == {"Email": [ANN, BO]}


def test_a_name_without_an_address_is_kept_so_that_it_can_be_counted(tmp_path):
    table = read(tmp_path, f"Ann Lee <{ANN}>; Cy Fox; Bo Wu <{BO}>")
    assert table == {"Name": ["Ann Lee", "Cy Fox", "Bo Wu"], "Email": [ANN, "", BO]}


def test_a_long_line_is_read_whole(tmp_path):
    addresses = [f"user{number}@example.org" for number in range(3000)]
    table = read(tmp_path, "; ".join(f"Ann Lee <{address}>" for address in addresses))
    assert table["Email"] == addresses
    assert len(preview_file(tmp_path / "list.txt").source) == 100


@pytest.mark.parametrize(
    "text",
    [
        f"Ann Lee;{ANN}\nBo Wu;{BO}\n",
        f"1,Ann Lee <{ANN}>\n2,Bo Wu <{BO}>\n",
        f"Ann Lee <{ANN}>;Leeds\nBo Wu <{BO}>;York\n",
        f"Home Email,Work Email\n{ANN},{BO}\n{BO},{ANN}\n",
    ],
)
def test_a_table_with_a_column_of_addresses_stays_a_table(tmp_path, text):
    table = read(tmp_path, text)
    assert len(table) == 2
    assert "Email" not in table


def test_a_chosen_separator_reads_the_list_as_a_table(tmp_path):
    table = read(tmp_path, f"{ANN},{BO}\n", ReadOptions(separator=","))
    assert list(table.values()) == [[ANN], [BO]]
