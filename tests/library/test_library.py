import json
from dataclasses import replace

import pytest

from samewise.approaches.automated.settings import Automated
from samewise.core.errors import NotFoundError, SamewiseError
from samewise.library.documents import Document
from samewise.library.presets import PRESET_NAMES
from samewise.library.settings import Library, Scope, export
from samewise.library.word_tables import edited_lexicon, nickname_rows, placeholder_rows
from samewise.rules.keys.editing import with_key
from samewise.rules.keys.files import parse_keys
from samewise.rules.language.diagnostics import RuleError
from samewise.standardise.lexicon import Lexicon

PRESETS_WITH_FILES = [name for name in PRESET_NAMES if name[:3] in ("GBR", "USA", "AUS")]

KEYS = '[{"description": "Surname", "elementSpecifications": [{"elementType": "SURNAME"}]}]'
RULES = "Match.L0={Surname[ExactMatch]}\n"


@pytest.fixture
def library(tmp_path):
    (tmp_path / "work").mkdir()
    return Library(tmp_path / "work")


def document(name="Mine", text=RULES):
    return Document(name, "rules", text, KEYS, "By surname")


def definitions(settings):
    return sorted(
        repr(definition.statement) for definition in settings.ruleset.analysis.definitions
    )


@pytest.mark.parametrize("name", PRESETS_WITH_FILES)
def test_a_copy_of_a_preset_is_one_text_that_says_the_same_and_starts_with_its_match_rules(
    library, name
):
    entry = library.copy(name, "Mine")
    preset = library.load(name)
    copy = library.load("mine")
    assert "@include" not in copy.ruleset.text
    assert copy.ruleset.analysis.definitions and copy.ruleset.text.index("\nMatch.") < 500
    assert (definitions(copy), copy.keys, copy.default_country) == (
        definitions(preset),
        preset.keys,
        name[:3],
    )
    assert entry.description == library.entry(name).description != ""
    assert library.read("Mine").examples == library.read(name).examples != ""


def test_presets_cannot_be_changed(library):
    preset = library.entry("GBR_Individual_Default")
    for change in (
        lambda: library.save(document("gbr_individual_default")),
        lambda: library.save(document(), Scope.BUILT_IN),
        lambda: library.delete(preset),
        lambda: library.rename(preset, "Mine"),
    ):
        with pytest.raises(SamewiseError, match="cannot be changed"):
            change()


@pytest.mark.parametrize(
    "name",
    [
        "",
        "..",
        "../x",
        "a/b",
        "a\\b",
        "/tmp/x",
        "C:x",
        "x\0",
        "x\n",
        "nul",
        "x.",
        " x",
        "x.examples",
        "x" * 81,
    ],
)
def test_a_name_never_leaves_the_folder(library, tmp_path, name):
    (tmp_path / "work" / "x.rules").write_text(RULES)
    with pytest.raises(SamewiseError):
        library.save(document(name))
    with pytest.raises(NotFoundError):
        library.load(name)
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["x.rules"]


def test_broken_text_is_saved_and_its_faults_are_located(library):
    broken = Document("Half", "rules", "Match.L0={Surnam", "[{")
    library.save(broken)
    assert replace(library.read("half"), folder=None) == broken
    with pytest.raises(RuleError) as raised:
        library.load("Half")
    assert {problem.file for problem in raised.value.problems} == {"Half.rules", "Half.json"}


def test_the_users_level_is_seen_from_every_workspace_and_the_workspaces_own_wins(
    library, tmp_path
):
    library.save(document("Shared"), Scope.USER)
    entry = library.save(document("Local"))
    other = Library(tmp_path / "other")
    assert other.find("Shared") and not other.find("Local")
    library.rename(entry, "v1.2", Scope.USER)
    assert other.entry("V1.2").description == "By surname"
    assert not list((tmp_path / "work" / "settings").iterdir())
    library.save(document("Shared", "Match.L1={Surname[ExactMatch]}"), Scope.WORKSPACE)
    assert "L1" in library.read("Shared").text and "L0" in other.read("Shared").text


def test_nothing_is_replaced_by_a_copy_or_a_rename(library):
    entry = library.save(document("One"))
    library.save(document("Two"))
    for change in (lambda: library.copy("One", "two"), lambda: library.rename(entry, "TWO")):
        with pytest.raises(SamewiseError, match="already"):
            change()
    assert library.rename(entry, "ONE").path.name == "ONE.rules"


def test_included_files_travel_with_an_export_and_cannot_be_deleted_from_under_it(
    library, tmp_path
):
    part = library.save(document("Part", "Same.L0={Surname[ExactMatch]}\n"))
    library.save(document("Whole", '@include "Part.rules"\nMatch.L0={Same.L0}\n'))
    with pytest.raises(SamewiseError, match="Whole includes Part"):
        library.delete(part)
    export(library.read("Whole"), tmp_path / "Whole")
    assert library.import_file(tmp_path / "Whole.rules").name == "Whole 2"
    assert definitions(library.load("Whole 2")) == definitions(library.load("Whole"))


def test_only_a_flat_export_inlines_the_built_in_files(library, tmp_path):
    preset = library.read("USA_Location_Default")
    export(preset, tmp_path / "thin.rules")
    export(preset, tmp_path / "flat.rules", flat=True)
    assert "@include" in (tmp_path / "thin.rules").read_text()
    assert "@include" not in (tmp_path / "flat.rules").read_text()
    (tmp_path / "data.json").write_text("mine")
    with pytest.raises(SamewiseError, match="would be overwritten"):
        export(preset, tmp_path / "data.rules")


def test_other_kinds_of_settings_replace_rules_of_their_name(library):
    library.save(document())
    entry = library.save_settings("mine", Automated("business"))
    assert library.load("Mine") == Automated("business")
    assert sorted(path.name for path in entry.path.parent.iterdir()) == [
        "Mine.automated",
        "Mine.description",
        "Mine.history",
    ]


def test_a_form_edit_keeps_the_fields_of_other_programs():
    text = json.dumps(
        [{"id": number, "elementSpecifications": [{"elementType": "PHONE"}]} for number in (7, 8)]
    )
    (key,) = parse_keys(KEYS)
    edited = with_key(with_key(with_key(text, 1, key), 0, None), 1, key)
    assert [key.get("id") for key in json.loads(edited)] == [8, None]
    assert parse_keys(edited) == (key, key)


def test_edited_tables_are_kept_as_their_differences(library):
    usual = Lexicon()
    nicknames = nickname_rows(usual)
    placeholders = placeholder_rows(usual)
    assert edited_lexicon(usual, nicknames, placeholders) == usual
    more = edited_lexicon(
        usual, [*nicknames, ("Imogen", "Zog, Mogs")], [*placeholders[1:], "ask sales"]
    )
    assert more == Lexicon(
        (("IMOGEN", "MOGS"), ("IMOGEN", "ZOG")), False, ("ASK SALES",), (placeholders[0],)
    )
    fewer = edited_lexicon(usual, nicknames[1:], placeholders)
    assert [formal for formal, _ in nickname_rows(fewer)] == [formal for formal, _ in nicknames[1:]]
    library.save_lexicon(more)
    assert library.lexicon() == more and Library().lexicon() == usual
