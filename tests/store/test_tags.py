import pytest

import making
from samewise.approaches.automated.settings import Automated
from samewise.approaches.registry import settings_from_json
from samewise.core.errors import SamewiseError
from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.core.tags import Tag, TaggedColumn
from samewise.matching.engine import match
from samewise.store.store import Store
from store.samples import COLUMNS, PEOPLE, built, clusters, hits, learned, rows_of, source

ACCOUNT = TaggedColumn("Notes", Tag.GENERIC_STRING)


def with_notes(*notes):
    return source([[*row[:-1], note] for row, note in zip(rows_of(PEOPLE), notes, strict=True)])


def test_a_column_is_tagged_later_and_ids_and_decisions_stay(path):
    with built(path, with_notes("X1", "X1", "X1", "X2", "X2", "X3", "X3")) as store:
        store.decisions.add(4, 5, False)
        before = clusters(store)
        rules = making.rule_settings(
            "Match.L0={Generic_String[ExactMatch]}", making.key("GENERIC_STRING")
        )
        store.rulesets.put(rules, tags={"people": [*source().tags, ACCOUNT]})
        assert clusters(store) == {1: "a1 a2 a3", 4: "b1", 5: "b2", 6: "c1 d1"}
        assert hits(store.search.by_fields({"": [(Tag.GENERIC_STRING, "X3")]})) == ["c1", "d1"]
        store.history.undo()
        assert (clusters(store), store.details().sources[0].tags) == (before, source().tags)
        store.history.redo()
    with Store.open(path) as store:
        assert store.records.put({"Id": "n", "Notes": "X3"}).after.record.cluster_id == 6


@pytest.mark.parametrize("settings", ["GBR_Individual_Default", Automated("person")])
def test_new_tags_are_learned_from_as_at_a_build(path, settings):
    people = with_notes(*["12/25/1980"] * 3, *["01/02/1975"] * 2, "", "")
    tags = [*people.tags, TaggedColumn("Notes", Tag.DATE)]
    with (
        built(path, people, settings=settings) as store,
        built(path.with_stem("fresh"), people.tagged(tags), settings=settings) as fresh,
    ):
        store.rulesets.configure(tags={"people": tags[1:]})
        assert [order.day_first for order in store.context.learned.date_orders] == [False]
        assert (clusters(store), store.details().sources) == (
            clusters(fresh),
            fresh.details().sources,
        )


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ({"shop": [ACCOUNT]}, "no source"),
        ({"people": [TaggedColumn("Account", Tag.PHONE)]}, "no column"),
        ({"people": [TaggedColumn("Notes", Tag.UNIQUE_ID), ACCOUNT]}, "stay in Id"),
        ({"people": []}, "nothing to match"),
    ],
)
def test_tags_that_cannot_serve_are_refused(store, tags, cause):
    with pytest.raises(SamewiseError, match=cause):
        store.rulesets.configure(tags=tags)
    assert store.history.undoable is None


def test_a_scenario_that_reads_a_tagged_column_as_written_is_searched_by_that_tag(path):
    scenario = {
        "key": [{"column": "Postcode"}],
        "match": [{"column": "Name", "algorithm": "Levenshtein"}],
    }
    settings = settings_from_json({"kind": "custom", "scenarios": [scenario]})
    with Store.save(path, match(learned(), settings, Progress())) as store:
        assert hits(
            store.search.by_fields(
                {"": [(Tag.NAME, "Mr Tobias Quennell"), (Tag.POSTCODE, "NR18 0XS")]}
            )
        ) == ["d1"]
        file = source(
            "Mr Tobias Quennell | NR18 0XS", {"Who": COLUMNS["Name"], "Zip": Tag.POSTCODE}
        )
        assert store.search.screen(Records((file,))).unique_ids.to_pylist() == ["d1"]
