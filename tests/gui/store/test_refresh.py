from exporting import workbook
from gui.driving import cells
from gui.storing import PEOPLE, cluster_ids, csv_rows, tab, with_store, written
from samewise.cli.main import main
from samewise.gui.jobs.session import job_of
from samewise.gui.state.store_link import shown_snapshot
from samewise.library.workspace import Workspace

PARTIAL = "Apply only the columns that both the file and the store have"
NEXT_MONTH = """\
postcode,ID,Name,Address,Town,Extra
TR1 2LL,c2,Ada Fenwick,50 Fore St,Truro,x
HU1 1AA,b2,Rhea Voss,3 Quay Lane,Hull,x
HU1 1AA,b1,Rhea Voss,3 Quay Lane,Hull,x
TR1 2LL,c1,Ada Fenwick,50 Fore Street,Truro,x
LL57 2AB,a1,Martin Okell,7 Bryn Road,Bangor,x
CB7 4AA,a2,Mr Martin Okell,9 Low Road,Ely,x
YO1 1AA,e1,Una New,2 Hill Road,York,x
"""


def previewed(app, folder, text):
    app.will_pick(written(folder / "next.csv", text))
    app.menu("Refresh from a File…")


def test_next_months_export_keeps_cluster_ids_and_decisions_and_says_what_changed(
    app, new_window, tmp_path
):
    path = with_store(app, tmp_path)
    app.session.store.decisions.add(3, 4, False)
    app.wait_until_idle()
    last_month = cluster_ids(app)
    app.window.close()

    app = new_window()
    app.drop(path)
    app.drop(written(tmp_path / "next.csv", NEXT_MONTH))
    app.click("Refresh the store from it")
    app.click("Continue")
    assert "2 added, 1 changed, 0 deleted and 4 unchanged. The store keeps 1 record" in app.text()
    assert "stay as they are, and are blank in added records: Notes" in app.text()
    assert "left out: Extra" in app.text()
    app.click("Delete the records that the file lacks")
    assert cells(tab(app, "Findings", "Deleted"))[0][:3] == ["6", "", "d1"]
    assert cluster_ids(app) == last_month
    app.click(PARTIAL)
    app.click("Apply")
    app.will_pick(tmp_path / "changes.xlsx")
    app.click("Export what changed…")
    app.click("Close")

    now = cluster_ids(app)
    assert all(now[name] == last_month[name] for name in ("a1", "b1", "b2", "c1"))
    assert now["b1"] != now["b2"]
    sheets = workbook(tmp_path / "changes.xlsx")
    records, moves = (
        [list(line.values()) for line in sheets[name]] for name in ("Records", "Cluster IDs")
    )
    assert list(sheets["Records"][0])[:5] == [
        "change",
        "old_cluster_id",
        "new_cluster_id",
        "what_changed",
        "ID",
    ]
    edits = "Address: 7 Bryn Rd → 9 Low Road; Town: Bangor → Ely; Postcode: LL57 2AB → CB7 4AA"
    assert [line[:5] for line in records] == [
        ["added", "", 5, "", "c2"],
        ["added", "", now["e1"], "", "e1"],
        ["changed", 1, now["a2"], edits, "a2"],
        ["deleted", 6, "", "", "d1"],
    ]
    assert [1, now["a2"], 1] in moves
    assert [read.origin.name for read in app.session.inputs] == ["next.csv"]
    app.menu("Undo: refreshed from a file")
    assert cluster_ids(app) == last_month


def test_a_record_that_only_changes_cluster_is_listed(app, tmp_path):
    with_store(
        app,
        tmp_path,
        text=PEOPLE + "f1,Ian Roe,4 Elm Way,Ely,CB7 4AA,\nf2,Ian Roe,4 Elm Way,Ely,CB7 4AA,\n",
    )
    previewed(app, tmp_path, "ID,Name,Address,Town,Postcode\nf1,Ian Roe,8 Oak Drive,York,YO1 1AA\n")
    regrouped = cells(tab(app, "Findings", "Regrouped"))
    app.click("Apply")
    assert [line[:3] for line in regrouped] == [["7", str(cluster_ids(app)["f2"]), "f2"]]


def test_the_same_file_changes_nothing(app, tmp_path):
    with_store(app, tmp_path)
    previewed(app, tmp_path, PEOPLE)
    assert "nothing new or changed" in app.text()
    assert not app.find("Apply").isEnabled()


def test_rejected_rows_are_shown_and_stop_any_deleting(app, tmp_path):
    with_store(app, tmp_path)
    previewed(app, tmp_path, NEXT_MONTH + "YO1 1AA,e1,Una Again,2 Hill Road,York,x\n")
    assert cells(tab(app, "Findings", "Rejected")) == [
        ["Row 8", 'the unique ID "e1" is that of row 7.']
    ]
    assert not app.find("Delete the records that the file lacks").isEnabled()
    app.click(PARTIAL)
    app.click("Apply without 1 row")
    assert {"d1", "e1"} <= set(cluster_ids(app))


def test_a_preview_that_another_change_has_overtaken_is_made_again(app, tmp_path):
    with_store(app, tmp_path)
    previewed(app, tmp_path, NEXT_MONTH)
    app.session.store.records.delete("c1")
    app.wait_until_idle()
    app.click(PARTIAL)
    app.click("Apply")
    assert "e1" not in cluster_ids(app)
    app.click("Preview")
    assert "2 added" in app.text() and "kept: 1 deletion" in app.text()


def test_a_file_without_the_id_column_is_refused(app, tmp_path):
    with_store(app, tmp_path)
    previewed(app, tmp_path, "Name,Postcode\nAl Bee,YO1 1AA\n")
    assert 'no column "ID"' in app.text()


def test_a_renamed_column_is_asked_about_and_a_saved_job_remembers_the_answer(app, tmp_path):
    with_store(app, tmp_path)
    previewed(
        app,
        tmp_path,
        PEOPLE.replace("Notes", "Remarks") + "e1,Una New,2 Hill Road,York,YO1 1AA,call first\n",
    )
    assert '"Notes" may have been renamed "Remarks"' in app.text()
    assert not app.find("Apply").isEnabled()
    app.choose("The column Notes", "now called “Remarks”")
    app.click("Apply")
    assert app.session.store.records.get("e1").values["Notes"] == "call first"
    (source,) = job_of(app.session, Workspace(tmp_path)).sources
    assert (source.renamed, source.partial, source.columns[-1]) == (
        {"Notes": "Remarks"},
        False,
        "Notes",
    )


def test_deleting_much_of_a_source_is_asked_about_and_backed_up(app, tmp_path):
    with_store(app, tmp_path)
    previewed(app, tmp_path, "".join(PEOPLE.splitlines(keepends=True)[:3]))
    app.click("Delete the records that the file lacks")
    app.click("Apply")
    assert "4 of the 6 records" in app.dismiss()
    assert (len(cluster_ids(app)), app.session.store.backups.paths()) == (6, [])
    app.click("Apply")
    app.click("Back up and delete")
    assert len(cluster_ids(app)) == 2
    assert app.session.store.backups.paths()[0].name in app.text()


def test_corrections_are_kept_and_conflicts_listed(app, tmp_path):
    with_store(app, tmp_path)
    app.session.store.records.put({"ID": "c1", "Town": "Falmouth", "Notes": "by hand"})
    app.wait_until_idle()
    previewed(app, tmp_path, PEOPLE.replace("Truro", "Redruth"))
    assert "kept: 1 corrected value. 1 conflict" in app.text()
    assert cells(tab(app, "Findings", "Conflicts")) == [
        ["c1", "Town", "Falmouth", "Redruth", "the file's value"]
    ]
    app.click("Let the file overwrite the changes made by hand")
    assert len(cells(tab(app, "Findings", "Conflicts"))) == 2


def test_a_list_is_screened_and_both_parts_exported(app, tmp_path):
    with_store(app, tmp_path)
    revision = shown_snapshot(app.session).revision
    rows = (
        "First name,Surname,Street,Post code\n"
        "Rhea,Voss,3 Quay Ln,HU1 1AA\n"
        "Una,New,2 Hill Road,YO1 1AA\n"
    )
    source = written(tmp_path / "list.csv", rows)
    app.drop(source)
    app.click("Continue")
    app.click("Screen")
    assert "1 row matched a record of the store, and 1 did not." in app.text()
    view = tab(app, "Findings", "Matched")
    assert view.model().headers[:3] == ["Match level", "Matches", "Matched ID"]
    assert cells(view)[0][:3] == ["Close", "2", "b1"]
    for name in ("clean", "matched"):
        app.will_pick(tmp_path / f"{name}.csv")
        app.click(f"Export the {name} rows…")
    assert csv_rows(tmp_path / "clean.csv") == csv_rows(source)[1:]
    (matched,) = csv_rows(tmp_path / "matched.csv")
    assert [
        matched[name] for name in ("Surname", "matched_id", "matched_cluster_id", "matches")
    ] == [
        "Voss",
        "b1",
        "3",
        "2",
    ]
    app.will_pick(source)
    app.click("Export the clean rows…")
    assert "is an input" in app.text()
    assert app.session.store.snapshot().revision == revision
    app.dismiss()
    store = app.session.store.path
    app.go("data")
    app.click("Close the store")
    for keep, name in (("matched", "matched"), ("unmatched", "clean")):
        assert (
            main(
                [
                    "screen",
                    str(store),
                    str(source),
                    "--keep",
                    keep,
                    "--output",
                    str(tmp_path / "out.csv"),
                ]
            )
            == 0
        )
        assert (tmp_path / "out.csv").read_bytes() == (tmp_path / f"{name}.csv").read_bytes()


def test_dropped_files_can_start_something_new(app, tmp_path):
    path = with_store(app, tmp_path)
    other = written(tmp_path / "next.csv", NEXT_MONTH)
    app.drop(other)
    app.click("Start something new")
    app.click("Continue")
    assert (app.session.store, len(app.session.records)) == (None, 7)
    app.drop(path)
    app.click("Open the store")
    app.drop(other, tmp_path / "people.csv")
    assert "The store has 1 source, and a refresh takes one file for each" in app.text()
    assert not app.find("Refresh the store from them").isEnabled()
    app.click("Continue")
    assert (app.session.store, len(app.session.records)) == (None, 13)


def test_a_file_of_the_stored_records_under_other_ids_is_refused(app, tmp_path):
    with_store(app, tmp_path)
    header, *rows = PEOPLE.splitlines()
    previewed(app, tmp_path, "\n".join([header, *(f"00{row}" for row in rows)]))
    assert 'leading zeros: "a1" in the store is "00a1" in the file' in app.text()


def test_the_preview_says_that_a_flag_is_carried_from_a_deleted_record(app, tmp_path):
    with_store(app, tmp_path)
    app.session.store.records.put({"ID": "b2", "Notes": "Do not contact"})
    app.wait_until_idle()
    rows = [row for row in PEOPLE.splitlines() if not row.startswith("b2")]
    previewed(app, tmp_path, "\n".join(rows))
    app.click("Delete the records that the file lacks")
    assert 'has a flag (opt-out) that is carried to "b1"' in app.text()
    app.click("Apply")
    assert "Do not contact" in app.session.store.records.get("b1").values["Notes"]
