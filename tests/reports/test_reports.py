import base64
import re
import zlib
from datetime import date

import pytest

from exporting import exporter, source
from samewise.core.errors import SamewiseError
from samewise.evaluate.precision import AccuracyCheck
from samewise.export.spec import Report
from samewise.reports.writing import write_report

ROW = "Łucja Zebedee | 12 <b>High</b> Street | LS1 4AB | lz@mail.example"
HEADER = "Quentin Header=NAME | a=ADDRESS | p=POSTCODE | e=EMAIL"


def report_text(path, *rows, samples=False, accuracy=None, header=HEADER, separator=""):
    matched = exporter(source("<script>list", header, *rows)).matched
    data = write_report(matched, Report(str(path), samples), accuracy=accuracy).read_bytes()
    if path.suffix == ".html":
        return data.decode()
    streams = re.findall(rb"stream\s(.*?)~>endstream", data, re.DOTALL)
    pages = b"".join(zlib.decompress(base64.a85decode(stream)) for stream in streams).decode(
        "latin-1"
    )
    return separator.join(re.findall(r"\((.*?)\) Tj", pages))


@pytest.mark.parametrize("name", ["r.html", "r.pdf"])
def test_it_holds_personal_data_only_when_asked(tmp_path, name):
    text = report_text(tmp_path / name, ROW, ROW, "Al Li | 1 Elm Rd | M1 1AE |")
    assert "33.3%" in text and "no personal data" in text
    assert not re.search("Zebedee|High|LS1|lz@|Quentin", text, re.IGNORECASE)
    assert "Zebedee" in report_text(tmp_path / name, ROW, ROW, samples=True)


@pytest.mark.parametrize("name", ["r.html", "r.pdf"])
def test_it_gives_the_measured_precision_beside_the_models_estimate(tmp_path, name):
    check = AccuracyCheck(date(2026, 3, 4), "Mine", 500, 30, 0.02, same=27, different=3)
    text = report_text(tmp_path / name, ROW, ROW, accuracy=check)
    assert all(part in text for part in ("90%", "74%", "97%", "98%", "measured precision"))
    assert "measured precision" not in report_text(tmp_path / name, ROW, ROW)


@pytest.mark.parametrize("domain", ["mail.example", "a-very-long-name-indeed." * 3 + "example"])
def test_a_crowded_pdf_table_breaks_no_email_date_or_phone(tmp_path, domain):
    header = HEADER + " | c=COMPANY | t=PHONE | d=DATE | w=WEBSITE"
    whole = [f"wilhelmina.featherstonehaugh@{domain}", "+44 7700 900220", "23 September 1980"]
    email, phone, born = whole
    row = (
        "Mrs Wilhelmina Margaret Featherstonehaugh | Flat 12, Marlborough Mansions, 140 High Street"
        f" | LS1 4AB | {email} | Featherstonehaugh Agricultural Engineering Ltd | {phone} | {born}"
        " | www.featherstonehaugh-engineering.example"
    )
    text = report_text(tmp_path / "r.pdf", row, row, samples=True, header=header, separator="\n")
    assert set(whole) <= set(text.splitlines())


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
