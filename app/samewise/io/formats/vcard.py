"""vCard files, as address books and phones export them. Each card becomes a row."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from samewise.io.formats.file_format import FileFormat, ReadRequest

if TYPE_CHECKING:
    from samewise.io.reading import Preview

_CARD_START = re.compile(r"^(?=BEGIN:VCARD)", re.IGNORECASE | re.MULTILINE)
# Pictures and sounds are large, and no use in a table. Their later lines are indented or bare.
_MEDIA = re.compile(
    r"^(?:\w+\.)?(?:PHOTO|LOGO|SOUND|KEY)[;:].*\n(?:(?:[ \t].*|[\w+/=]*\r?)\n)*",
    re.IGNORECASE | re.MULTILINE,
)

# Many programs leave the commas of a text bare, and vobject drops all that follows the first.
_TEXT_LINES = re.compile(
    r"^(?:\w+\.)?(?:NOTE|FN|TITLE|ROLE|NICKNAME|X-[\w-]+)(?:;[^:\n]*)?:(?P<text>.*(?:\n[ \t].*)*)",
    re.IGNORECASE | re.MULTILINE,
)
_BARE_COMMA = re.compile(r"(?<!\\),")

_NAME_PARTS = {
    "prefix": "Title",
    "given": "First Name",
    "additional": "Middle Name",
    "family": "Last Name",
    "suffix": "Suffix",
}
_ADDRESS_PARTS = {
    "extended": "Address Line 2",
    "street": "Street",
    "box": "PO Box",
    "city": "City",
    "region": "State",
    "code": "Postal Code",
    "country": "Country",
}
_HEADINGS = {
    "uid": "ID",
    "org": "Company",
    "title": "Job Title",
    "email": "Email",
    "tel": "Phone",
    "bday": "Birthday",
    "url": "Website",
    "note": "Notes",
}
_NOT_COLUMNS = {"version", "prodid", "n", "fn", "adr"}


def _starts_as_card(start: str) -> bool:
    return bool(_CARD_START.match(start.lstrip()))


def _read(request: ReadRequest) -> Preview:
    import vobject

    from samewise.core.records import RejectedRow, Source
    from samewise.io.decoding import whole_text
    from samewise.io.formats.json.lines import objects_table
    from samewise.io.reading import Preview, ReadOptions, UnreadableError

    encoding = request.options.encoding
    before, *cards = _CARD_START.split(whole_text(request.path, str(encoding), request.progress))
    rows = []
    rejected = []
    line = 1 + before.count("\n")
    for card in cards[: request.rows]:
        request.progress.check()
        try:
            text = _TEXT_LINES.sub(_with_commas_escaped, _MEDIA.sub("", card))
            # Quoted-printable text is how version 2.1 writes accents.
            rows.append(_row(vobject.readOne(text, allowQP=True)))
        except (vobject.base.VObjectError, ValueError, LookupError):
            rejected.append(RejectedRow(line, "The card is damaged or cut short.", card))
        line += card.count("\n")
    if not rows:
        raise UnreadableError("holds no vCard that can be read. Export the contacts again.")

    source = Source(request.path.stem, objects_table(rows), rejected=tuple(rejected))
    return Preview(source, ReadOptions(encoding=encoding))


def _with_commas_escaped(line: re.Match[str]) -> str:
    return line[0].removesuffix(line["text"]) + _BARE_COMMA.sub(r"\\,", line["text"])


def _row(card: Any) -> dict[str, str]:
    """Return a card's values by their headings. A second email is "Email 2", and so on."""
    contents = card.contents
    row = dict.fromkeys(_NAME_PARTS.values(), "")
    for name in contents.get("n", [])[:1]:
        row = {heading: _text(getattr(name.value, part)) for part, heading in _NAME_PARTS.items()}

    # The name to display is kept only where it says more than the parts or the company do.
    company = _text(contents["org"][0].value) if "org" in contents else ""
    displayed = _text(contents["fn"][0].value) if "fn" in contents else ""
    if not any(row.values()) and displayed not in ("", company):
        row["Full Name"] = displayed

    for number, address in enumerate(contents.get("adr", []), 1):
        prefix = f"Address {number} - " if number > 1 else ""
        for part, heading in _ADDRESS_PARTS.items():
            row[prefix + heading] = _text(getattr(address.value, part), ", ")

    for name, lines in contents.items():
        if name not in _NOT_COLUMNS:
            heading = _HEADINGS.get(name, name.upper())
            for number, content in enumerate(lines, 1):
                separator = " " if name == "org" else ", "
                value = _text(content.value, separator).removeprefix("tel:")
                row[f"{heading} {number}" if number > 1 else heading] = value
    return row


def _text(value: object, separator: str = " ") -> str:
    """Return a value as text. Some, such as a company with its department, come as lists."""
    if isinstance(value, list):
        return separator.join(filter(None, map(_text, value)))
    return str(value).strip()


FORMAT = FileFormat(
    name="vCard", suffixes=(".vcf", ".vcard"), recognises_text=_starts_as_card, read=_read
)
