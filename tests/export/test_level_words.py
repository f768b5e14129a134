"""Match levels that are written as words."""

from exporting import exporter, source
from samewise.export.spec import Column, Export, ExportKind

HEADER = "n=NAME | a=ADDRESS | p=POSTCODE | match_status"
ANN = "Ann Lee | 12 High Street | LS1 4AB | 3"
BOB = "Bob Ray | 1 Elm Road | M1 1AE | 1"


def sheets(**choices):
    export = Export(level_words=True, **choices)
    return list(exporter(source("list", HEADER, ANN, ANN, BOB)).tables(export).sheets.values())


def test_every_level_column_has_words_and_the_users_own_column_is_untouched():
    (sheet,) = sheets(also=("best_level",))
    assert sheet["match_status"].to_pylist() == ["3", "3", "1"]
    *_, status, best_level = sheet.columns
    assert status.to_pylist() == best_level.to_pylist() == ["Exact", "Exact", "Unique"]


def test_a_renamed_column_has_words_on_both_sheets():
    kept, removed = sheets(kind=ExportKind.ONE_A_CLUSTER, columns=(Column("best_level", "Level"),))
    assert kept["Level"].to_pylist() == ["Exact", "Unique"]
    assert removed["Level"].to_pylist() == ["Exact"]


def test_pairs_have_words():
    (pairs,) = sheets(kind=ExportKind.PAIRS)
    assert pairs["match_level"].to_pylist() == ["Exact"]
