"""A store keeps each cluster's survivor, and the choices for its golden records."""

import os
import random

import pytest

from exporting import BY_KEY, NEW_CRM, OLD_CRM, cells, exporter, saved, sheets, source, workbook
from samewise.cli.main import main
from samewise.core.errors import SamewiseError
from samewise.export.kept_choices import KeptChoices
from samewise.export.merging.overrides import Override, read_overrides, write_overrides
from samewise.export.spec import ExportKind, Pick, Rule
from samewise.jobs.stores import store_exporter
from samewise.store.store import Store

HEADER = "id=UNIQUE_ID | k=GENERIC_STRING | n=NAME | x | y | Deceased"


def stored(folder, *rows):
    return Store.save(
        folder / "s.samewise", exporter(source("s", HEADER, *rows), settings=BY_KEY).matched
    )


def survivors(store, **choices):
    return dict(
        cells(
            sheets(store_exporter(store), ExportKind.ID_TABLE, **choices)["IDs"],
            "old_id",
            "surviving_id",
        )
    )


def refresh(store, *rows):
    store.refreshes.apply(store.refreshes.preview(source("s", HEADER, *rows)))


def test_the_first_survivor_outlasts_newcomers_edits_and_reopening(tmp_path):
    with stored(tmp_path, "1 | a | Al Li | | |", "2 | a | Al Li | 5 | |") as store:
        refresh(
            store, "1 | a | Al Li | 5 | 6 |", "2 | a | A Li | | |", "3 | a | Mr Al Li | 7 | 8 | N"
        )
        store.records.put(
            {"id": "4", "k": "a", "n": "Mr Al John Li", "x": "1", "y": "2", "Deceased": "N"}
        )
    with Store.open(tmp_path / "s.samewise") as store:
        assert set(survivors(store).values()) == {"2"}
        assert set(survivors(store, keep=Rule(Pick.MOST_COMPLETE)).values()) == {"4"}
        store.records.delete("2")
        assert set(survivors(store).values()) == {"1"}


def test_a_cluster_that_arrives_together_starts_with_its_most_complete_row(tmp_path):
    with stored(tmp_path, "1 | a | Al Li | | |") as store:
        refresh(store, "2 | b | Bo Ng | | |", "3 | b | Bo Ng | 1 | |", "4 | a | Al Li | 1 | 2 |")
        assert survivors(store) == {"1": "1", "2": "3", "3": "3", "4": "1"}


def test_an_old_record_that_moves_in_is_a_newcomer_until_that_is_undone(tmp_path):
    with stored(
        tmp_path, "1 | a | Al Li | 1 | 2 |", "2 | a | Al Li | | |", "3 | b | Al Li | | |"
    ) as store:
        store.records.put({"id": "1", "k": "b"})
        assert survivors(store) == {"1": "3", "2": "2", "3": "3"}
        store.history.undo()
        assert survivors(store) == {"1": "1", "2": "1", "3": "3"}


def test_a_survivor_keeps_its_id_and_takes_the_address_that_a_later_refresh_brings(tmp_path):
    header = "id=UNIQUE_ID | k=GENERIC_STRING | n=NAME | a=ADDRESS | Gone away"
    old_row = "1 | a | Al Li | 1 Mill Lane | Y"
    matched = exporter(source("s", header, old_row), settings=BY_KEY).matched
    with Store.save(tmp_path / "s.samewise", matched) as store:
        store.refreshes.apply(
            store.refreshes.preview(source("s", header, old_row, "2 | a | Al Li | 7 Dock Road | N"))
        )
        kept = sheets(store_exporter(store), ExportKind.ONE_A_CLUSTER)["Kept"]
        assert cells(kept, "id", "a", "Gone away") == [("1", "7 Dock Road", "N")]
        assert survivors(store) == {"1": "1", "2": "1"}


def test_a_survivor_who_dies_yields_to_the_living(tmp_path):
    with stored(
        tmp_path, "1 | a | Mr Thomas Ray | 1 | | N", "2 | a | Mrs Sue Ray | | | N"
    ) as store:
        assert survivors(store)["2"] == "1"
        store.records.put({"id": "1", "Deceased": "Y"})
        assert survivors(store) == {"1": "2", "2": "2"}


@pytest.mark.parametrize("seed", range(3))
def test_a_survivor_is_kept_while_it_is_in_its_cluster(seed, tmp_path):
    chance = random.Random(seed)

    def row(number):
        filling = [chance.choice(["", "1"]) for _ in "xy"]
        return [
            str(number),
            chance.choice("abcd"),
            chance.choice(["A Li", "Al Li", "Mr Al Li"]),
            *filling,
            "",
        ]

    with stored(tmp_path, *(" | ".join(row(number)) for number in range(8))) as store:

        def state():
            ids = sheets(store_exporter(store), ExportKind.ID_TABLE)["IDs"]
            return {line["old_id"]: (line["cluster_id"], line["surviving_id"]) for line in ids}

        before = state()
        for _ in range(12):
            if chance.random() < 0.2:
                store.records.delete(chance.choice(list(before)))
            else:
                refresh(
                    store,
                    *(
                        " | ".join(row(number))
                        for number in chance.sample(range(16), chance.randint(1, 3))
                    ),
                )
            after = state()
            for cluster, survivor in set(before.values()):
                if survivor in after and after[survivor][0] == cluster:
                    assert after[survivor][1] == survivor
            before = after


def test_a_stores_choices_hold_unless_an_export_makes_its_own(tmp_path):
    with stored(tmp_path, "1 | a | Al Li | 2 | |", "2 | a | Al Li | 5 | 1 |") as store:
        KeptChoices(Rule(Pick.FIRST), {"x": Rule(Pick.SUM)}).save(store)
    with Store.open(tmp_path / "s.samewise") as store:
        of = store_exporter(store)
    assert cells(sheets(of, ExportKind.GOLDEN)["Golden records"], "id", "x") == [("1", "7")]
    own = {"keep": Rule(Pick.MOST_COMPLETE), "rules": {"x": Rule(Pick.ALL_VALUES)}}
    assert cells(sheets(of, ExportKind.GOLDEN, **own)["Golden records"], "id", "x") == [
        ("2", "5; 2")
    ]


def test_a_rule_given_when_a_store_is_built_is_used_by_its_exports(tmp_path):
    files = map(str, saved(tmp_path, old=OLD_CRM, new=NEW_CRM))
    store = str(tmp_path / "s.samewise")
    assert main(["match", *files, "--store", store, "--golden", "Spend=sum"]) == 0
    assert main(["export", store, "--kind", "golden", "--output", str(tmp_path / "out.xlsx")]) == 0
    assert "£10.30" in cells(workbook(tmp_path / "out.xlsx")["Golden records"], "Spend")


def test_typed_values_go_to_a_private_file_if_their_records_have_ids(tmp_path):
    records = exporter(
        source("s", HEADER, "1|a||||"), source("t", "k=GENERIC_STRING", "a"), settings=BY_KEY
    ).matched.records
    typed = [Override.at(records, row, "x", "Zoë") for row in (0, 1)]
    path = tmp_path / "typed values" / "job.json"
    assert write_overrides(path, typed, records) == 1
    assert read_overrides(path) == (typed[0],)
    assert os.name == "nt" or path.stat().st_mode & 0o077 == 0

    path.write_text('[{"source": 1}]')
    with pytest.raises(SamewiseError, match="not a list of typed values"):
        read_overrides(path)
