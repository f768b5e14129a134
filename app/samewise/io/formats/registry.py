"""The one list of file formats, and the ways to find a format in it.

`--help` imports this module, so each format imports its libraries only when it reads or writes.
"""

from __future__ import annotations

from samewise.io.formats import delimited, email_list, excel, json, parquet, vcard
from samewise.io.formats.file_format import FileFormat

FORMATS = [
    delimited.FORMAT,
    excel.FORMAT,
    parquet.FORMAT,
    json.FORMAT,
    vcard.FORMAT,
    email_list.FORMAT,
]


def binary_format(start: bytes) -> FileFormat | None:
    """Return the format whose signature the bytes start with, or None if there is none."""
    for file_format in FORMATS:
        if start.startswith(file_format.signatures):
            return file_format
    return None


def text_format(start: str, suffix: str) -> FileFormat:
    """Return the format of a text file: by its content, else by its suffix, else delimited."""
    for file_format in FORMATS:
        if file_format.recognises_text and file_format.recognises_text(start):
            return file_format
    for file_format in FORMATS:
        if suffix in file_format.suffixes and not file_format.signatures:
            return file_format
    return delimited.FORMAT


def is_binary_suffix(suffix: str) -> bool:
    """Return whether the suffix belongs to a binary format, and to no text format."""
    owners = [file_format for file_format in FORMATS if suffix in file_format.suffixes]
    return bool(owners) and all(owner.signatures for owner in owners)


def readable_suffixes() -> list[str]:
    """Return the suffixes of the readable files. A text file may be gzipped, and any zipped."""
    suffixes: list[str] = []
    for file_format in FORMATS:
        suffixes.extend(file_format.suffixes)
    return [*dict.fromkeys(suffixes), ".gz", ".zip"]


def output_formats() -> dict[str, FileFormat]:
    """Return the format of each suffix that can be written."""
    formats = {}
    for file_format in FORMATS:
        formats.update(dict.fromkeys(file_format.output_suffixes, file_format))
    return formats


def output_choices() -> dict[str, str]:
    """Return each writable format's name by its usual suffix, those with sheets first."""
    writable = [file_format for file_format in FORMATS if file_format.output_suffixes]
    writable.sort(key=lambda file_format: not file_format.has_sheets)
    return {file_format.output_suffixes[0]: file_format.name for file_format in writable}


def format_names() -> str:
    """Return the formats that a file can be saved in as a phrase, such as "CSV, Excel or JSON"."""
    *others, last = (file_format.name for file_format in FORMATS if file_format.suffixes)
    return f"{', '.join(others)} or {last}"
