import pytest

import making
from samewise.approaches.registry import settings_from_json
from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.records import Records
from samewise.core.tags import Tag
from samewise.library.presets import load_preset
from samewise.rules.language.plan import NO_MATCH
from store.samples import COLUMNS, built, clusters, hits, source

EDMUND = {"": [(Tag.NAME, "Mr Edmund Harcastle"), (Tag.ADDRESS, "14 Larch Grove, Kendal, LA9 4QT")]}
SURNAMES = "Match.L0={Surname[ExactMatch]}\nMatch.L1={Surname.Levenshtein[1]}"


def test_hits_come_by_level_and_include_every_copy(store):
    answer = store.search.by_fields(EDMUND)
    assert [(hit.record.unique_id, hit.level) for hit in answer.hits] == [
        ("a1", 0),
        ("a2", 0),
        ("a3", 2),
    ]
    assert not answer.incomplete
    assert (
        store.search.like(["", "Mr Edmund Harcastle", "14 Larch Grove", "Kendal", "LA9 4QT"])
        == answer
    )


@pytest.mark.parametrize(
    "fields", [{}, {"": []}, {"": [(Tag.NAME, "Edmund Harcastle")]}, {"": [(Tag.EMAIL, "a@b.org")]}]
)
def test_too_little_finds_nothing(store, fields):
    assert hits(store.search.by_fields(fields)) == []


def test_a_unique_id_alone_finds_its_record(store):
    assert hits(store.search.by_fields({"": [(Tag.UNIQUE_ID, "a2"), (Tag.NAME, "")]})) == ["a2"]
    assert hits(store.search.by_fields({"": [(Tag.UNIQUE_ID, "unknown")]})) == []
    assert hits(store.search.by_fields({"": [(Tag.UNIQUE_ID, "a2"), (Tag.NAME, "Al Voss")]})) == []


def test_records_that_may_never_join_are_no_hits(path):
    settings = making.rule_settings("Match.L0={Surname[ExactMatch]}\n@never={Gender[NoMatch]}")
    with built(path, settings=settings) as store:
        assert hits(store.search.by_fields({"": [(Tag.NAME, "Mrs Harcastle")]})) == ["a3"]


def test_unknown_groups_are_named(store):
    with pytest.raises(SamewiseError, match='"Billing", "Spouse"'):
        store.search.by_fields({"Spouse": EDMUND[""][:1], "Billing": EDMUND[""][1:]})


def test_a_name_in_a_group_that_has_none_is_refused(path):
    with built(path, source(columns=COLUMNS | {"Name": (Tag.NAME, "Owner")})) as store:
        assert hits(store.search.by_fields({"owner": EDMUND[""][:1], "": EDMUND[""][1:]})) == [
            "a1",
            "a2",
            "a3",
        ]
        with pytest.raises(SamewiseError, match='Use one of: "Owner"'):
            store.search.by_fields(EDMUND)
        assert store.search.screen(Records((source(),))).removed.all()


def test_other_rules_use_the_keys_of_the_store(store):
    answer = store.search.by_fields(
        {"": [(Tag.SURNAME, "Olerton"), (Tag.POSTCODE, "PE9 2RB")]}, rules=SURNAMES
    )
    assert [(hit.record.unique_id, hit.level) for hit in answer.hits] == [("b2", 0), ("b1", 1)]


def test_rule_text_cannot_include_files(store, tmp_path, monkeypatch):
    (tmp_path / "mine.rules").write_text(SURNAMES)
    monkeypatch.chdir(tmp_path)
    for name in ("mine.rules", (tmp_path / "mine.rules").as_posix()):
        with pytest.raises(SamewiseError):
            store.search.by_fields(EDMUND, rules=f'@include "{name}"')


def test_rules_that_read_the_hash_tell_copies_apart(store):
    shouted = store.records.put(
        {**store.records.get("a1").values, "Id": "a4", "Street": "14, Larch Grove."}
    ).after.record
    assert hits(store.search.like(shouted.data, rules="Match.L0={Hash[ExactMatch]}")) == ["a4"]


def test_the_country_of_the_search_rules_comes_before_that_of_the_store(path):
    columns = {"Id": Tag.UNIQUE_ID, "Phone": Tag.PHONE, "Country": Tag.COUNTRY}
    rules = "Match.L0={Phone.StandardSpelling[ExactMatch]}"
    key = making.key({"elementType": "PHONE", "elementModifiers": ["STANDARDSPELLING"]})
    rows = source("uk | 0161 496 0753 | \n au | 02 9374 4000 | AUS", columns)
    with built(path, rows, settings=making.rule_settings(rules, key)) as store:
        british, australian = ([(Tag.PHONE, phone)] for phone in ("0161 496 0753", "02 9374 4000"))
        assert hits(store.search.by_fields({"": australian})) == []
        assert hits(
            store.search.by_fields({"": australian}, rules=f"@default.country=AUS\n{rules}")
        ) == ["au"]
        assert hits(
            store.search.by_fields(
                {"": [*british, (Tag.COUNTRY, "GBR")]}, rules=f"@default.country=AUS\n{rules}"
            )
        ) == ["uk"]


def test_a_search_only_ruleset_has_its_own_keys_and_changes_no_cluster(store):
    before, surname = clusters(store), {"": [(Tag.SURNAME, "Quennell")]}
    store.rulesets.put(making.rule_settings(SURNAMES), clustering=False)
    store.records.put({"Id": "d2", "Name": "Ann Quennell"})
    assert hits(store.search.by_fields(surname)) == []
    assert hits(store.search.by_fields(surname, ruleset="test")) == ["d1", "d2"]
    assert clusters(store) == before | {8: "d2"}
    store.rulesets.remove("test")
    with pytest.raises(NotFoundError, match='no ruleset "test"'):
        store.search.by_fields(surname, ruleset="test")


def test_with_no_clustering_ruleset_records_stay_alone(path):
    with built(path, settings=None, search_only=[load_preset("GBR_Individual_Default")]) as store:
        store.records.put({**store.records.get("a1").values, "Id": "a4"})
        assert len(clusters(store)) == 8
        assert hits(store.search.by_fields(EDMUND)) == ["a1", "a2", "a4", "a3"]
        with pytest.raises(SamewiseError, match="forms no clusters"):
            store.decisions.add(1, 2, True)


@pytest.mark.parametrize(("size", "found"), [(200, 200), (201, 0)])
def test_a_search_looks_through_blocks_of_a_hundred_times_their_limit(path, size, found):
    columns = {"Id": Tag.UNIQUE_ID, "Name": Tag.SURNAME, "Code": Tag.GENERIC_STRING}
    rows = source([[str(number), "Wrenn", f"code {number}"] for number in range(size)], columns)
    with built(
        path, rows, settings=making.rule_settings(SURNAMES, making.key("SURNAME", maxBlockSize=2))
    ) as store:
        answer = store.search.by_fields({"": [(Tag.SURNAME, "Wrenn")]})
        assert (len(answer.hits), answer.incomplete) == (found, not found)
        assert store.search.screen(Records((rows,))).incomplete.all() == (not found)


@pytest.mark.parametrize("for_rare_values", [False, True])
def test_a_key_for_rare_values_leaves_out_a_large_block_without_a_word(path, for_rare_values):
    key = making.key("SURNAME", maxBlockSize=2)
    with built(path, settings=making.rule_settings("Match.L0={Surname[ExactMatch]}", key)) as store:
        # Only derived keys have this flag, and no file of keys can set it.
        with store._shared.transaction() as (_, config):
            object.__setattr__(config.compiled.keys[0], "for_rare_values", for_rare_values)

        change = store.records.put({"Id": "n", "Name": "Zoe Harcastle"})
        answer = store.search.by_fields({"": [(Tag.SURNAME, "Harcastle")]})
    assert len(change.crossings) == (0 if for_rare_values else 1)
    assert len(answer.hits) == (0 if for_rare_values else 4)
    assert not answer.incomplete


def test_scenarios_over_an_untagged_column_can_be_applied_and_screened_with(store):
    same_notes = {
        "key": [{"column": "Notes"}],
        "match": [{"column": "Notes", "algorithm": "Levenshtein"}],
    }
    store.rulesets.put(settings_from_json({"kind": "custom", "scenarios": [same_notes]}))
    assert store.records.put({"Id": "n", "Notes": "regular"}).after.record.cluster_id == 7
    assert store.search.screen(
        Records((source("moved", {"notes": None}),))
    ).unique_ids.to_pylist() == ["c1"]
    store.history.undo()
    store.history.undo()
    assert store.details().sources[0].tags == source().tags


def test_screening_agrees_with_searching_and_changes_nothing(store, monkeypatch):
    monkeypatch.setattr("samewise.store.block_index._PAIRS_A_BATCH", 3)
    rows = """
        Winifred Olerton | 3 Cobden Street, Stamford, PE9 2RB
        Nobody Known     | 1 Elsewhere Road, Looe, PL13 1AA
        Edmund Harcastle | 14 Larch Grove, Kendal, LA9 4QT
    """
    file = source(rows, {"Who": Tag.NAME, "Where": Tag.ADDRESS})
    found = store.search.screen(Records((file,)))
    assert found.unique_ids.to_pylist() == ["b2", "", "a1"]
    assert found.cluster_ids.tolist() == [4, 0, 1]
    for row, (who, where) in enumerate(zip(*file.table.to_pydict().values(), strict=True)):
        levels = [
            hit.level
            for hit in store.search.by_fields({"": [(Tag.NAME, who), (Tag.ADDRESS, where)]}).hits
        ]
        assert (found.matches[row], found.level[row]) == (
            len(levels),
            min(levels, default=NO_MATCH),
        )
    assert store.search.screen(Records((file.take(found.matches[:0]),))).matches.tolist() == []
    assert [event.action for event in store.history.events()] == ["build"]


@pytest.mark.parametrize(
    "fields",
    [
        {"": [(Tag.IDENTIFIER, "412558031")]},
        {"ssn": [(Tag.IDENTIFIER, "412 55 8031")]},
        {"": [(Tag.NAME, "Dana Whitlow"), (Tag.EMAIL, "dana@work.example")]},
        {"": [(Tag.NAME, "Dana Whitlow"), (Tag.EMAIL, "new@x.example, dw@mail.example")]},
    ],
)
def test_an_identifier_or_any_email_of_a_cell_finds_its_record(path, fields):
    rows = [
        "a1 | Dana Whitlow | 412-55-8031 | dw@mail.example; dana@work.example",
        "a2 | Huw Okell | 530-18-7264 | huw@mail.example",
    ]
    (people,) = making.records("UNIQUE_ID NAME IDENTIFIER:SSN EMAIL", rows).sources
    with built(path, people, settings=load_preset("USA_Contact_Default")) as store:
        assert hits(store.search.by_fields(fields)) == ["a1"]
