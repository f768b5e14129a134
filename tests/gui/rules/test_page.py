import json
import random

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QSpinBox, QTableView, QTabWidget, QTreeWidget

import making
from gui.driving import cells
from gui.storing import save_store
from samewise.core.tags import Tag, TaggedColumn
from samewise.evaluate.impact import Change
from samewise.evaluate.store_examples import store_examples
from samewise.explain.side_by_side import fields_of
from samewise.gui.rules.approaches.registry import APPROACHES
from samewise.gui.rules.editor.buffer import rewrite
from samewise.gui.rules.editor.document import LONG_TEXT
from samewise.gui.rules.editor.items import COUNT, SENTENCE
from samewise.gui.rules.editor.rules import TEXT, VISUAL
from samewise.gui.state.session import Input
from samewise.gui.store.access import ensure_store
from samewise.jobs.steps import find_duplicates
from samewise.library.documents import Document
from samewise.library.presets import PRESET_NAMES
from samewise.rules.keys.files import parse_keys
from scenario_samples import custom, guessed_source

CUSTOMERS = """Id,Name,Address,Town,Postcode,Phone,Mobile,Account,Who
1,Mrs Imogen Farraday,14 Orchard Road,Leeds,LS8 2QT,0113 496 0721,,AC1,a
2,Imogen Farraday,3 Harbour Street,Whitby,YO21 3PU,01947 555012,+44 113 496 0721,AC2,a
3,Tobias Quennell,8 Mill Lane,Ely,CB7 4AA,,,AC3,b
4,Toby Quennell,2 Quay Side,Hull,HU1 1UU,,,AC3,b
5,Mr Piers Ambrey,5 Elm Close,Bath,BA1 1AA,,,AC5,c
6,P Ambrey,5 Elm Close,Bath,BA1 1AA,,,AC6,c
7,Zog Farraday,14 Orchard Road,Leeds,LS8 2QT,,,AC7,
"""
CLOSE = "Match.Close={Name.Close & (#[*].Address.Close | #[*].EqualNumberedDoor.Exact)"
WIDER = (
    "Match.Close={Name.Close & (#[*].Address.Close"
    " | Phone.StandardSpelling[ExactMatch] | Generic_String[ExactMatch])"
)


class Author:
    """The Rules page with a few customers matched by GBR Individual."""

    def __init__(self, app, folder):
        self.app = app
        self.session = app.session
        self.folder = folder
        path = folder / "customers.csv"
        path.write_text(CUSTOMERS)
        read = guessed_source(path)
        tags = [tagged for tagged in read.tags if tagged.column not in ("Account", "Who")]
        self.session.set_inputs(
            [Input(read.tagged([*tags, TaggedColumn("Account", Tag.GENERIC_STRING)]), path)]
        )
        self.session.choose("Individual")
        self.session.run()
        self.page = app.go("rules")
        self.model = self.page.model

    def pause(self):
        self.model.parse_pending_edits()
        self.app.wait_until_idle()

    def tab(self, title):
        for tabs in self.page.findChildren(QTabWidget):
            for place in range(tabs.count()):
                if tabs.tabText(place).partition(" (")[0] == title:
                    tabs.setCurrentIndex(place)
        self.pause()

    def copy(self, name="Customers"):
        self.app.click("Copy to edit…")
        self.app.type("Name", name)
        self.app.click("Copy")

    def edit(self, old, new):
        rules = self.page.editors.rules
        assert old in rules.text()
        rewrite(rules.rules.buffer, rules.text().replace(old, new))
        self.pause()

    def pick(self, first, second):
        self.tab("Try a pair")
        for caption, words in (("Pick first…", first), ("Pick second…", second)):
            self.app.click(caption)
            self.app.type("Find a record", words)
            self.app.click("Pick")

    def reasons(self):
        listed = self.app.find("Reasons", QListWidget)
        return "\n".join(listed.item(place).text() for place in range(listed.count()))

    def changes(self):
        return {
            change: effect.total
            for change, effect in self.page.impact.findings.impact.effects.items()
            if effect.total
        }

    def clusters(self):
        return self.session.matched.clusters.ids.tolist()

    def into_store(self, passphrase=None):
        ensure_store(self.session, self.app.window, lambda: None)
        self.app.wait_until_idle()
        save_store(self.app, self.folder, passphrase)
        self.app.go("rules")
        return self.session.store


@pytest.fixture
def author(app, tmp_path):
    yield Author(app, tmp_path)
    if app.session.store:
        app.wait_until_idle()
        app.session.store.close()


def test_a_new_author_adapts_a_preset_finds_out_why_a_pair_is_missed_and_applies_it_to_a_store(
    author,
):
    app = author.app
    store = author.into_store()
    store.decisions.add(3, 4, same=False)
    app.wait_until_idle()
    assert author.model.entry.name == "GBR_Individual_Default"
    author.copy()
    author.edit(CLOSE, WIDER)
    assert "may never be compared" in app.text()
    assert not author.changes()

    author.pick("mrs farraday", "whitby")
    assert "They do not match. No key brings them together either." in app.text()
    assert (
        "if the phone numbers were compared as the default group against Mobile" in author.reasons()
    )
    author.edit("| Phone.", "| #[*].Phone.")
    assert "They match as Close but would never be compared" in app.text()
    assert True in author.page.pair.result.outcomes.values()
    app.click("Keep as an example…")
    app.click("Keep")
    author.tab("Examples")
    assert "1 of 14 examples failed." in app.text()

    app.click("Add a key for it")
    app.click("Add a key for it")
    assert sorted(key.description for key in author.model.keys[-2:]) == ["GenericString", "Phone"]
    assert "14 examples passed." in app.text()
    assert "may never be compared" not in app.text()
    assert author.changes() == {Change.GAINED: 2, Change.MERGED: 1, Change.CONTRADICTED: 1}

    app.click("Save")
    assert "Farraday" not in author.model.library.read("Customers").examples
    app.click("Apply to the store…")
    app.click("Apply")
    assert author.clusters() == [1, 1, 3, 4, 5, 5, 7]
    assert len(store.decisions.all()) == 1
    assert "This workspace, in use." in app.text()
    app.click("Take back")
    assert author.clusters() == [1, 2, 3, 4, 5, 5, 7]
    assert store.rulesets.default_settings.name == "GBR_Individual_Default"


def test_a_key_built_by_the_form_alone_clusters_as_the_same_key_typed(author):
    app = author.app
    author.copy()
    author.edit(CLOSE, WIDER.replace("| Phone.", "| #[*].Phone."))
    author.tab("Keys")
    app.click("Add a key")
    app.type("Key name", "Tail")
    app.choose("Element of part 1", "Phone number")
    app.choose("Encoding of part 1", "Last characters")
    app.find("Length of part 1", QSpinBox).setValue(7)
    app.find("At least of part 1", QSpinBox).setValue(7)
    app.click("Add a part")
    app.choose("Encoding of part 2", "Initial")
    app.find("Largest block", QSpinBox).setValue(50)
    for _ in cells(app.find("Keys", QTableView))[:-1]:
        app.click_cell(app.find("Keys", QTableView), 0)
        app.click("Remove")
    app.click("Use these settings")

    last_seven = {"name": "END_SUBSTRING", "properties": {"length": 7}}
    phone = {
        "elementType": "PHONE",
        "elementGroups": ["*"],
        "elementModifiers": ["STANDARDSPELLING"],
    }
    parts = (
        phone | {"algorithm": last_seven, "includeFromNChars": 7},
        {"elementType": "SURNAME", "algorithm": "INITIAL"},
    )
    typed = making.rule_settings(
        author.model.document.text, making.key(*parts, description="Tail", maxBlockSize=50)
    )
    assert author.model.keys == typed.keys
    assert author.clusters() == find_duplicates(author.session.records, typed).clusters.ids.tolist()
    assert author.clusters() == [1, 1, 3, 4, 5, 6, 7]
    assert cells(app.find("Keys", QTableView)) == [["Tail", "1", "2", "0", "5", "1"]]
    author.tab("Blocks")
    assert cells(app.find("Largest blocks"))[0][:2] == ["2", "4960721 F"]
    author.tab("A record's keys")
    assert ["The key", "", "", "", "4960721F"] in cells(app.find("Steps of the key"))
    app.click("Undo")
    author.pause()
    assert len(author.model.keys) == 2


def test_a_preset_is_never_edited_but_a_copy_is_offered(author):
    author.tab("Keys")
    author.app.choose("Element of part 1", "Email")
    assert "Presets cannot be changed" in author.app.dismiss()
    assert author.app.find("Element of part 1").currentText() == "Postcode"
    assert not author.model.unsaved


def test_fuzzed_key_json_gives_located_errors_and_loses_nothing(author):
    author.copy()
    author.tab("Keys as JSON")
    code = author.app.find("Key JSON")
    sound = author.model.document.keys
    chance = random.Random(5)
    pieces = ["", "", '"', "{", "]", ",", "null", "-1", "1e999", "[" * 40, "😀", '"*"', "\\"]
    for _ in range(20):
        start = chance.randrange(len(sound))
        text = sound[:start] + chance.choice(pieces) + sound[start + chance.randrange(30) :]
        rewrite(code.document(), text)
        author.pause()
        assert author.model.document.keys == text
        assert author.model.keys or author.model.problem.startswith("Customers.json, line ")
        assert author.model.settings or author.model.problem


def test_unsaved_and_broken_work_survives_closing_the_window(author, new_window):
    author.copy()
    rules = author.page.editors.rules
    half_typed = rules.text() + "\nMine.Close={Surn"
    rewrite(rules.rules.buffer, half_typed)
    author.app.window.close()
    app = new_window()
    page = app.go("rules")
    assert page.editors.rules.text() == half_typed
    assert "unsaved changes" in app.text()
    app.click("Use these settings")
    assert "cannot be used yet" in app.dismiss()
    app.menu("Discard Unsaved Changes…")
    app.click("Discard")
    assert page.model.settings
    assert "Mine" not in page.editors.rules.text()


def test_a_typed_pair_becomes_an_example_beside_the_rules(app):
    page = app.go("rules")
    app.click("Copy to edit…")
    app.click("Copy")
    page.pair.parent().parent().setCurrentWidget(page.pair)
    table = app.find("The two records")
    for side, name in enumerate(("Ann Lee", "Sue Lee")):
        for place, value in ((0, name), (2, "2 Elm Road"), (4, "LS8 2QT")):
            table.item(place, side).setText(value)
    app.wait_until_idle()
    app.click("Keep as an example…")
    assert app.find("The right answer").currentText() == "Should not match"
    app.click("Keep")
    app.click("Save")
    assert (
        json.loads(page.model.library.read("My GBR_Individual").examples)[-1]["right"]["NAME"]
        == "Sue Lee"
    )


def test_a_stores_example_goes_with_its_record_and_locking_clears_the_page(author):
    app = author.app
    store = author.into_store("a long passphrase")
    author.pick("Tobias", "Toby")
    app.click("Keep as an example…")
    app.click("Keep")
    assert [kept.records for kept in store_examples(store)] == [(3, 4)]
    author.tab("Examples")
    app.click("Export the store's examples…")
    exported = author.folder / "out.json"
    app.will_pick(exported)
    app.click("Export")
    assert "Tobias" in exported.read_text()
    app.go("data")
    store.lock()
    app.wait_until_idle()
    assert "Tobias" not in str([cells(view) for view in author.page.findChildren(QTableView)])
    store.unlock("a long passphrase")
    store.records.erase([4])
    assert store_examples(store) == []


def test_each_ruleset_of_a_store_has_its_purpose_and_keys(author):
    app = author.app
    store = author.into_store()
    app.click("Apply to the store…")
    app.choose("Purpose", "Search only")
    app.click("Apply")
    assert "forms the store's clusters" in app.dismiss()
    app.choose("Settings", "GBR_Location_Default")
    app.click("Apply to the store…")
    app.choose("Purpose", "Search only")
    app.click("Apply")
    app.click("Rulesets of the store…")
    app.find("Rulesets", QListWidget).setCurrentRow(1)
    app.choose("Purpose", "Clustering: it forms the clusters, and serves searches")
    first = app.find("Associated keys", QListWidget).item(0)
    first.setCheckState(type(first.checkState()).Unchecked)
    app.click("Cluster management: reviewers may merge, split and move records")
    app.click("Apply")
    location, individual = store.details().rulesets
    assert (location.name, location.clustering, individual.clustering) == (
        "GBR_Location_Default",
        True,
        False,
    )
    assert individual.settings.keys[0] not in location.settings.keys
    assert not store.details().cluster_management
    app.click("Take back")
    assert store.rulesets.default_settings.name == "GBR_Individual_Default"
    assert store.details().cluster_management


def test_accuracy_against_a_truth_column_and_a_change_opened_as_a_pair(author):
    app = author.app
    app.choose("Settings", "GBR_Contact_Default")
    author.tab("Errors")
    app.choose("Measure accuracy against", "The column Who")
    for expected in ("66.6%", "80.0%", "33.3% in use", "From 6 labelled records"):
        assert expected in app.text()
    author.tab("Impact")
    app.click_cell(app.find("Examples of the change"), 0)
    app.click("Try this pair")
    assert "They match as Close." in app.text()


def test_an_added_nickname_is_used_at_once_and_in_the_next_window(author, new_window):
    app = author.app
    app.click("Nicknames and other words…")
    app.type("Find", "Imogen")
    app.click("Add")
    app.find("Nicknames", QTreeWidget).currentItem().setText(1, "Zog")
    app.click("Save")
    app.click("Use these settings")
    assert author.clusters()[6] == 1
    assert Author(new_window(), author.folder).clusters()[6] == 1


def test_nicknames_are_imported_and_address_words_are_edited(author):
    app = author.app
    path = author.folder / "nicknames.csv"
    path.write_text("name,nicknames\nImogen,Zog\nWilliam,Bill\n")
    app.click("Nicknames and other words…")
    app.will_pick(path)
    app.click("Import…")
    assert "nicknames.csv gave 1 new nickname." in app.text()
    app.dialog.findChild(QTabWidget).setCurrentIndex(3)
    app.type("Find", "Orch")
    app.click("Add")
    app.find("Address words", QTreeWidget).currentItem().setText(1, "Orchard")
    app.click("Save")
    assert author.session.lexicon.nicknames == (("IMOGEN", "ZOG"),)
    assert author.session.lexicon.address_words == (("ORCH", "ORCHARD"),)


def test_the_library_menu_renames_exports_imports_and_deletes(author):
    app = author.app
    author.copy()
    author.edit(CLOSE, WIDER)
    app.menu("Rename, Move or Describe…")
    app.type("Name", "../Shared")
    app.click("Change")
    assert "cannot be a name" in app.text()
    app.type("Name", "Shared")
    app.type("Description", "For everyone")
    app.choose("Available in", "All my workspaces")
    app.click("Change")
    assert "All my workspaces, unsaved changes. For everyone" in app.text()
    path = author.folder / "Sent.rules"
    app.will_pick(path)
    app.menu("Export Settings…")
    app.menu("Delete These Settings…")
    app.click("Delete")
    app.will_pick(path)
    app.menu("Import Settings…")
    names = [entry.name for entry in author.model.library.entries()]
    assert [name for name in names if name not in PRESET_NAMES] == ["Sent"]
    assert WIDER in author.page.editors.rules.text()


def test_a_file_changed_by_another_program_is_not_overwritten_unasked(author):
    author.model.library.save(Document("Bare", "rules", "Match.L0={Surname[ExactMatch]}"))
    entry = author.model.library.entry("Bare")
    author.model.open(entry)
    author.tab("Keys")
    author.app.click("Add a key")
    assert len(parse_keys(author.model.document.keys)) == 1
    entry.path.write_text("// Theirs")
    author.app.click("Save")
    assert "changed by another program" in author.app.dismiss()
    assert entry.path.read_text() == "// Theirs"


@pytest.mark.parametrize("approach", APPROACHES[1:], ids=lambda approach: approach.kind)
def test_another_approach_fits_the_window_and_is_tried_saved_and_used(author, approach):
    app = author.app
    author.copy()
    app.choose("Approach", approach.title)
    author.pause()
    assert app.window.minimumSizeHint().width() <= 1280
    assert author.page.impact.findings.impact
    app.click("Save")
    app.click("Save")
    app.click("Use these settings")
    assert author.session.matched.settings.to_json()["kind"] == approach.kind
    assert author.model.library.load(approach.title).to_json()["kind"] == approach.kind
    app.choose("Approach", "Rules and keys")
    assert author.model.entry.name == "Customers"


def test_undo_acts_on_the_editor_in_front_and_leaves_the_store_alone(author):
    app = author.app
    author.copy()
    store = author.into_store()
    store.records.delete("7")
    undoable = store.history.undoable
    app.go("rules")
    scenarios = [
        {"key": [{"column": name}], "match": [{"column": name}]} for name in ("Who", "Town")
    ]
    author.model.open_unfiled(Document.of(custom(*scenarios)))
    app.wait_until_idle()
    editor = author.page.editors.currentWidget()
    before = editor.settings()

    app.click("Remove this scenario", editor.cards[0])
    app.menu("Undo")
    assert editor.settings() == before
    assert author.model.document.settings().scenarios == before.scenarios
    app.menu("Redo")
    assert editor.settings().scenarios == before.scenarios[1:]

    app.choose("Approach", "Rules and keys")
    rules = author.page.editors.rules
    text = rules.text()
    rewrite(rules.rules.buffer, text + "// More")
    app.menu("Undo")
    assert rules.text() == text
    assert store.history.undoable == undoable


def test_the_automated_approach_shows_what_its_trial_learned(author):
    author.app.choose("Approach", APPROACHES[1].title)
    author.pause()
    assert author.page.impact.findings.impact
    assert "What was learned" in author.app.text()
    assert "Nothing is learned yet" not in author.app.text()


def test_scenarios_over_untagged_columns_are_tried_on_the_records_and_on_a_pair(author):
    app = author.app
    author.pick("Tobias", "Toby")
    settings = custom(
        {"key": [{"column": "Who"}], "match": [{"column": "Who"}, {"column": "Name", "weight": 0}]}
    )
    author.model.open_unfiled(Document.of(settings))
    app.wait_until_idle()
    assert author.changes()[Change.GAINED] == 2
    assert "They match as Close." in app.text()
    assert "Matches 6 records" in app.text()
    table = app.find("The two records")
    names = [table.verticalHeaderItem(place).text() for place in range(table.rowCount())]
    assert names[:2] == ["Name", "Name, as written"]
    table.item(names.index("Who"), 1).setText("z")
    app.wait_until_idle()
    assert "They do not match." in app.text()
    reasons = app.find("Reasons", QListWidget)
    assert "different match keys" in reasons.item(0).text()
    assert reasons.item(1).text() == "Who (weight 1): 0%"
    app.click("Use these settings")
    assert [field.name for field in fields_of(author.session.matched.records)] == CUSTOMERS.split()[
        0
    ].split(",")


def test_a_long_text_is_read_on_another_thread_and_the_tree_counts_its_pairs(author, qtbot):
    author.copy()
    rules = author.page.editors.rules
    rules.tabs.setCurrentIndex(TEXT)
    sound = "// A long comment.\n" * (LONG_TEXT // 10) + rules.text()
    for text, errors in ((sound + "Broken", 1), (sound, 0)):
        with qtbot.waitSignal(author.model.parsed), qtbot.waitSignal(rules.rules.analysed):
            rewrite(rules.rules.buffer, text)
        assert len(rules.rules.errors) == errors
        assert (author.model.settings is None) == errors
    rules.tabs.setCurrentIndex(VISUAL)
    author.app.wait_until_idle()
    levels = [
        item
        for item in rules.visual.tree.all_items()
        if item.text(SENTENCE).startswith("The records match")
    ]
    assert [item.text(COUNT) for item in levels] == [f"{count} matched" for count in "0010"]
    assert levels[2].toolTip(COUNT) == "Pairs that get their level from this rule"


def test_the_key_form_shows_and_changes_whether_larger_blocks_are_split(author):
    author.copy()
    author.tab("Keys")
    box = author.app.find("Split larger blocks")
    assert box.isChecked()
    author.tab("Blocks")
    assert "split for holding more than 200" in author.app.text()
    author.tab("Parts")
    box.click()
    author.tab("Blocks")
    assert "skipped for holding more than 200" in author.app.text()


def test_each_figure_in_the_list_of_keys_is_explained(author):
    author.tab("Keys")
    model = author.app.find("Keys", QTableView).model()
    tips = [
        model.headerData(column, Qt.Orientation.Horizontal, Qt.ItemDataRole.ToolTipRole)
        for column in range(1, model.columnCount())
    ]
    assert all(tips)
    assert "would be lost without this key" in tips[-1]
