"""vCard files of versions 2.1, 3.0 and 4.0."""

import pytest

from samewise.core.errors import SamewiseError
from samewise.core.records import Records
from samewise.export.flags.guessing import guess_flags
from samewise.io.detect.tags import guess_tags
from samewise.io.files import read_file

CARDS = """BEGIN:VCARD
VERSION:2.1
N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:M=C3=BCller;J=C3=BCrgen;;;
TEL;CELL:+49 171 5550123
PHOTO;ENCODING=BASE64;JPEG:/9j/4AAQ
SkZJRgABAQAAAQABAAD

END:VCARD
BEGIN:VCARD
VERSION:3.0
N:Lee;Ann;May;Dr;
FN:Dr Ann Lee
item1.EMAIL;type=INTERNET:ann.lee@mail.example
EMAIL:a.lee@work.example
ADR;type=HOME:;Flat 2;4 Mill Lane;Otley;;LS21 3AB;United King
 dom
BDAY:1980-04-03
END:VCARD
BEGIN:VCARD
VERSION:4.0
FN:Bo Wu
TEL;VALUE=uri:tel:+44-7700-900123
END:VCARD
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_card_is_a_row(tmp_path, line_end):
    path = tmp_path / "contacts.vcf"
    path.write_bytes(CARDS.replace("\n", line_end).encode())
    source = read_file(path)
    rows = [{name: text for name, text in row.items() if text} for row in source.table.to_pylist()]
    assert rows == [
        {"First Name": "Jürgen", "Last Name": "Müller", "Phone": "+49 171 5550123"},
        {
            "Title": "Dr",
            "First Name": "Ann",
            "Middle Name": "May",
            "Last Name": "Lee",
            "Email": "ann.lee@mail.example",
            "Email 2": "a.lee@work.example",
            "Address Line 2": "Flat 2",
            "Street": "4 Mill Lane",
            "City": "Otley",
            "Postal Code": "LS21 3AB",
            "Country": "United Kingdom",
            "Birthday": "1980-04-03",
        },
        {"Full Name": "Bo Wu", "Phone": "+44-7700-900123"},
    ]
    tags = {tagged.column: tagged.tag for tagged in guess_tags(source)}
    assert (tags["Last Name"], tags["Birthday"]) == ("SURNAME", "DATE")
    assert tags["Full Name"] == "NAME"


def test_commas_are_kept_so_that_flags_are_found(tmp_path):
    card = "BEGIN:VCARD\nVERSION:3.0\nFN:Lee, Ann\nNOTE:a, b\\, c\nCATEGORIES:{}\nEND:VCARD\n"
    categories = ["Members,Do not mail", "Members,Deceased", *(f"Club {n}" for n in range(60))]
    path = tmp_path / "contacts.vcf"
    path.write_text("".join(map(card.format, categories)), encoding="utf-8")
    source = read_file(path)
    row = source.table.to_pylist()[0]
    assert (row["Full Name"], row["Notes"]) == ("Lee, Ann", "a, b, c")
    flags = guess_flags(Records((source,))).flags
    assert [flag.values for flag in flags] == [("Do not mail",), ("Deceased",)]


def test_a_card_that_is_cut_short_is_a_rejected_row(tmp_path):
    path = tmp_path / "contacts.vcf"
    path.write_text(CARDS.removesuffix("END:VCARD\n"), encoding="utf-8")
    source = read_file(path)
    assert len(source) == 2
    assert [row.line for row in source.rejected] == [19]


def test_a_file_with_no_whole_card_is_refused(tmp_path):
    (tmp_path / "contacts.vcf").write_text("BEGIN:VCARD\nFN:Ann")
    with pytest.raises(SamewiseError, match="holds no vCard"):
        read_file(tmp_path / "contacts.vcf")
