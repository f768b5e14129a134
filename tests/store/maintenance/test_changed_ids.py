"""A refresh stops if its file holds the stored records under damaged or other IDs."""

import pytest

from samewise.core.errors import SamewiseError
from samewise.store.maintenance.refreshing import RefreshOptions
from store.samples import PEOPLE, built, rows_of, source

ROWS = rows_of(PEOPLE)[2:]
STRANGERS = [
    [f"n{number}", f"Ida Nash{letter}", f"{number} Fore Street", "Looe", "PL13 1AA", ""]
    for number, letter in enumerate("abcdefgh")
]


def with_ids(pattern, rows=ROWS):
    """Return the rows with IDs that are made by filling in their numbers, from 1."""
    return [[pattern.format(number), *row[1:]] for number, row in enumerate(rows, 1)]


@pytest.mark.parametrize(
    ("stored", "damaged", "cause"),
    [
        ("0012{}", "12{}", "leading zeros"),
        ("12{}", "0012{}", "leading zeros"),
        ("12{}", "12{}.0", 'an ending of ".0"'),
        ("0012{}", "12{}.0", "leading zeros"),
        ("120{}", "1,20{}", "separators between thousands"),
        ("AB{}", "ab{}", "letter case"),
        ("AB{}", "AB{}  ", "spaces or quotes"),
        ("0012{}", '="0012{}"', "spaces or quotes"),
        ("12345{}789012", "1.2345{}8E+11", "scientific notation"),
        ("12345678901{}", "1,23457E+11", "scientific notation"),
        ("12345678901234{}789", "12345678901234{}000", "the digits after the first 15"),
    ],
)
def test_damaged_ids_are_refused_with_their_cause_and_an_example(path, stored, damaged, cause):
    with built(path, source(with_ids(stored))) as store:
        with pytest.raises(SamewiseError) as refusal:
            store.refreshes.preview(source(with_ids(damaged) + STRANGERS))
        assert len(store.history.events()) == 1

    message = str(refusal.value)
    assert cause in message
    assert f'"{stored.format(1)}" in the store is "{damaged.format(1)}" in the file' in message


@pytest.mark.parametrize(
    "rows", [with_ids("new-{}"), with_ids("{}", ROWS[1:] + ROWS[:1])], ids=["new", "shuffled"]
)
def test_stored_records_under_other_ids_are_refused_unless_that_is_allowed(path, rows):
    with built(path, source(with_ids("{}"))) as store:
        with pytest.raises(SamewiseError, match="5 of its 5 rows are stored records under other"):
            store.refreshes.preview(source(rows))

        options = RefreshOptions(allow_changed_ids=True)
        assert store.refreshes.preview_several({"people": source(rows)}, options).changes_anything


@pytest.mark.parametrize(
    "rows",
    [
        STRANGERS,
        with_ids("ab{}", STRANGERS),
        with_ids("new{}", ROWS[:2]),
        with_ids("AB{}") + with_ids("new{}", ROWS[:4]),
    ],
    ids=["new people", "IDs in which case counts", "two duplicates", "duplicates among the rest"],
)
def test_files_of_really_new_records_are_accepted(path, rows):
    with built(path, source(with_ids("AB{}"))) as store:
        added = store.refreshes.preview(source(rows)).sources[0].added
    assert added == len([row for row in rows if not row[0].startswith("AB")])
