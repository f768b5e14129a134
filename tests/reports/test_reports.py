import base64
import re
import zlib

import pytest

from exporting import exporter, source
from samewise.core.errors import SamewiseError
from samewise.export.spec import Report
from samewise.reports.writing import write_report

ROW = "Łucja Zebedee | 12 <b>High</b> Street | LS1 4AB | lz@mail.example"
HEADER = "Quentin Header=NAME | a=ADDRESS | p=POSTCODE | e=EMAIL"


def report_text(path, *rows, samples=False):
    matched = exporter(source("<script>list", HEADER, *rows)).matched
    data = write_report(matched, Report(str(path), samples)).read_bytes()
    if path.suffix == ".html":
        return data.decode()
    streams = re.findall(rb"stream\s(.*?)~>endstream", data, re.DOTALL)
    pages = b"".join(zlib.decompress(base64.a85decode(stream)) for stream in streams).decode(
        "latin-1"
    )
    return "".join(re.findall(r"\((.*?)\) Tj", pages))


@pytest.mark.parametrize("name", ["r.html", "r.pdf"])
def test_it_holds_personal_data_only_when_asked(tmp_path, name):
    text = report_text(tmp_path / name, ROW, ROW, "Al Li | 1 Elm Rd | M1 1AE |")
    assert "33.3%" in text and "no personal data" in text
    assert not re.search("Zebedee|High|LS1|lz@|Quentin", text, re.IGNORECASE)
    assert "Zebedee" in report_text(tmp_path / name, ROW, ROW, samples=True)


def test_markup_stays_text(tmp_path):
    page = report_text(tmp_path / "r.html", ROW, ROW, samples=True)
    assert "&lt;b&gt;High" in page and "<script" not in page and "http:" not in page
    assert "<b>High</b>" in report_text(tmp_path / "r.pdf", ROW, ROW, samples=True)


@pytest.mark.parametrize("name", ["r.html", "r.pdf"])
def test_no_records_make_a_report_too(tmp_path, name):
    assert "No duplicates were found" in report_text(tmp_path / name, samples=True)


def test_another_format_is_refused(tmp_path):
    with pytest.raises(SamewiseError, match=r"\.pdf or \.html"):
        report_text(tmp_path / "r.docx", ROW)
