"""Says whether a source's rows are people, organisations or a mix of the two."""

from __future__ import annotations

from samewise.core.headers import Part, header_words, read_header
from samewise.core.records import Source
from samewise.core.tags import DATE_TAGS, NAME_TAGS, RecordKind, Tag
from samewise.io.detect.tags import shapes
from samewise.io.detect.tags.parties import party_list
from samewise.io.detect.tags.samples import Sample
from samewise.io.detect.tags.shapes import share

# A kind that has fewer of the rows than this does not make the file a mix.
_LEAST_SHARE_OF_A_KIND = 0.05
# One column is much fuller, or more varied, than another if it leads by this share of the rows.
_CLEAR_LEAD = 0.15


def record_kind(source: Source) -> RecordKind:
    """Return what the rows of a tagged source are. With no company in them, they are people."""
    names = _main_columns(source, NAME_TAGS - {Tag.TITLE})
    companies = _main_columns(source, frozenset([Tag.COMPANY]))
    if not names:
        return RecordKind.ORGANISATIONS if companies else RecordKind.PEOPLE

    sample = Sample(Source(source.name, source.table.select([*dict.fromkeys(names + companies)])))
    people = sample.joined(names)
    has_firms = share(shapes.is_plainly_organisation, list(filter(None, people)))
    if not companies or not any(sample.joined(companies)):
        return RecordKind.MIXED if has_firms >= _LEAST_SHARE_OF_A_KIND else RecordKind.PEOPLE

    firms = sample.joined(companies)
    rows = [(bool(person), bool(firm)) for person, firm in zip(people, firms, strict=True)]
    only_people = rows.count((True, False)) / len(rows)
    only_firms = rows.count((False, True)) / len(rows)
    if min(only_people, only_firms) >= _LEAST_SHARE_OF_A_KIND:
        return RecordKind.MIXED

    if _has_personal_details(source, companies[0]) or only_people >= _CLEAR_LEAD:
        is_mixed = max(only_firms, has_firms) >= _LEAST_SHARE_OF_A_KIND
        return RecordKind.MIXED if is_mixed else RecordKind.PEOPLE
    if only_firms >= _CLEAR_LEAD:
        return RecordKind.ORGANISATIONS
    # Many people work for one company, but few companies have the same contact.
    if len(set(people)) - len(set(firms)) >= 2 * _CLEAR_LEAD * len(rows):
        return RecordKind.PEOPLE
    if _company_leads(source, names, companies[0]):
        return RecordKind.ORGANISATIONS
    return RecordKind.PEOPLE


def _main_columns(source: Source, tags: frozenset[Tag]) -> list[str]:
    """Return the columns with these tags in the default group, or else in the first group."""
    found = [tagged for tagged in source.tags if tagged.tag in tags]
    group = min((tagged.group for tagged in found), key=bool, default="")
    return [tagged.column for tagged in found if tagged.group == group]


def _has_personal_details(source: Source, company: str) -> bool:
    """Return whether the rows have a birth date, a sex or an employer, as only people do."""
    header = read_header(company)
    if header is not None and header.part is Part.EMPLOYER:
        return True
    return any(tagged.tag in DATE_TAGS or tagged.tag is Tag.SEX for tagged in source.tags)


def _company_leads(source: Source, names: list[str], company: str) -> bool:
    """Return whether the headers and their order make the person only the company's contact."""
    if not party_list("traders").isdisjoint(header_words(company)):
        return True
    columns = source.table.column_names
    if columns.index(company) > columns.index(names[0]):
        return False
    header = read_header(company)
    words = set(header_words(names[0]))
    is_contact = bool(words & (party_list("contacts") | party_list("officers")))
    # A column that is called only "Name" is the name of the row.
    is_rows_name = header is None or header.tag is Tag.NAME
    return is_contact or is_rows_name
