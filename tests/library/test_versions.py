from dataclasses import replace

import pytest

from samewise.core.errors import SamewiseError
from samewise.evaluate.accuracy import Accuracy
from samewise.library import versions
from samewise.library.documents import Document
from samewise.library.settings import Library, Scope

FIRST = Document("Mine", "rules", "Match.L0={Surname[ExactMatch]}\n", "[]\n")
SECOND = replace(FIRST, text="Match.L0={Phone[ExactMatch]}\n")


def test_each_change_is_a_version_that_follows_the_settings(tmp_path):
    library = Library(tmp_path)
    entry = library.add(FIRST)
    library.describe(entry, "No rule changes.")
    entry.path.write_text("// By another program.")
    library.save(SECOND)
    versions.record_accuracy(entry.path, SECOND, Accuracy(3, 1, 0, "4 decisions"))

    entry = library.rename(entry, "Ours", Scope.USER)
    history = versions.read_versions(entry.path)
    assert [version.text for version in history] == [
        FIRST.text,
        "// By another program.",
        SECOND.text,
    ]
    assert history[0].accuracy is None and history[2].accuracy.precision == "75.0%"
    assert history[0].restored_in(SECOND) == FIRST

    library.delete(entry)
    assert not list(entry.path.parent.iterdir())


def test_a_damaged_history_is_reported_and_does_not_stop_saving(tmp_path):
    library = Library(tmp_path)
    entry = library.add(FIRST)
    versions.history_file(entry.path).write_text("[3]")
    library.save(SECOND)
    assert library.read("Mine").text == SECOND.text
    with pytest.raises(SamewiseError, match="damaged"):
        versions.read_versions(entry.path)


def test_the_diff_has_only_what_differs():
    assert versions.text_diff(FIRST, SECOND) == [
        "Rules",
        "@@ -1 +1 @@",
        "-Match.L0={Surname[ExactMatch]}",
        "+Match.L0={Phone[ExactMatch]}",
    ]
