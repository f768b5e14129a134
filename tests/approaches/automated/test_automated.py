import json
import random
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from invented_people import TAGS, f1, people, slip, street_address, weights_against_strangers, word
from making import grouping, prepared, records
from samewise.approaches.automated.evidence import LOWEST_KEPT
from samewise.approaches.automated.people import sample as automated_sample
from samewise.approaches.automated.people.judge import AutomatedJudge
from samewise.approaches.automated.people.keys import key_parts
from samewise.approaches.automated.people.sample import draw_sample
from samewise.approaches.automated.settings import Automated
from samewise.approaches.registry import settings_from_json
from samewise.core.errors import CancelledError, SamewiseError
from samewise.core.progress import Progress
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.engine import match
from samewise.matching.frequencies import Frequencies
from samewise.matching.prepared import Prepared
from samewise.rules.language.plan import NO_MATCH

ENTITIES = {"Individual": "person", "Contact": "person", "Business": "business"}
MATCHING_TESTS = Path(__file__).parents[2] / "matching"
CASES = [
    case
    for case in tomllib.loads((MATCHING_TESTS / "cases.toml").read_text(encoding="utf-8"))["case"]
    if case.get("preset", "__").split("_")[1] in ENTITIES
]


def run(rows, tags=TAGS, entity="person", **options):
    return match(prepared(tags, rows), Automated(entity, **options), Progress())


def scores(data, settings, left, right):
    return (
        settings.judge(data.elements.supplied)
        .verdicts(Pairs(data.comparer, np.array(left), np.array(right)))
        .score
    )


@cache
def learned():
    rows, truth = people()
    data = prepared(TAGS, rows)
    return rows, truth, data, match(data, Automated("person"), Progress())


def test_duplicates_are_found_among_households():
    _, truth, _, matched = learned()
    assert f1(matched.clusters.ids, truth) > 0.98
    assert not matched.judge.warnings


def test_the_numbers_of_duplicates_and_of_relatives_are_learned():
    rows, truth, _, matched = learned()
    model = matched.settings.model.people
    true = len(truth) - len(set(truth))
    assert model.pairs[0] == pytest.approx(true, rel=0.1)
    assert model.pairs[model.kinds.index("relatives")] > 0.1 * len(rows)


def test_another_forename_bars_only_where_duplicates_never_have_one():
    rows, truth = people(relatives=0, renamed=0.2)
    noisy = run(rows)
    assert f1(noisy.clusters.ids, truth) > 0.97
    assert "Different forenames" not in [never.name for never in noisy.judge.nevers]
    assert "Different forenames" in [never.name for never in learned()[3].judge.nevers]


def test_a_file_without_duplicates_joins_nobody():
    rows, _ = people(1500, duplicates=0)
    assert len(set(run(rows).clusters.ids)) == len(rows)


def test_row_order_changes_nothing_even_when_records_are_sampled(monkeypatch):
    monkeypatch.setattr(automated_sample, "_RECORDS_PER_ROOT", 20)
    rows = learned()[0]
    order = random.Random(2).sample(range(len(rows)), len(rows))
    first = run(rows)
    second = run([rows[place] for place in order])
    assert first.settings == second.settings
    assert grouping(first.clusters.ids[order].tolist()) == grouping(second.clusters.ids.tolist())


@pytest.mark.parametrize("records_per_root", [160, 25])
def test_the_weighted_sample_stands_for_all_pairs(monkeypatch, records_per_root):
    monkeypatch.setattr(automated_sample, "_RECORDS_PER_ROOT", records_per_root)
    _, truth, data, _ = learned()
    parts = list(key_parts(data.elements.supplied).values())
    sample = draw_sample(data.elements, data.copy_groups(), parts, Progress())
    truth = np.array(truth)
    assert sample.weights.sum() == pytest.approx(sample.records**2 / 2, rel=0.05)
    duplicates = sample.weights[truth[sample.left] == truth[sample.right]].sum()
    assert duplicates == pytest.approx(len(truth) - len(set(truth)), rel=0.2)


def test_saved_settings_hold_no_values_and_judge_a_lone_pair_as_the_run_did():
    rows, _, data, matched = learned()
    saved = json.dumps(matched.settings.to_json(), allow_nan=False)
    assert not [row for row in rows if row[0].split()[-1].upper() in saved.upper()]
    settings = settings_from_json(json.loads(saved))
    assert settings == matched.settings
    assert settings.fitted(data, Progress()) is settings
    context = replace(
        data.context, frequencies=Frequencies.from_bytes(data.context.frequencies.to_bytes())
    )
    links = matched.clusters.links
    for place in np.argsort(links.score)[:12]:
        alone = Prepared.within(
            context, records(TAGS, [rows[links.right[place]], rows[links.left[place]]])
        )
        assert scores(alone, settings, [0], [1]) == links.score[place]


def test_dropping_hopeless_pairs_early_changes_no_score():
    _, _, data, matched = learned()
    left, right = np.triu_indices(300, 1)
    exhaustive = matched.settings.judge(data.elements.supplied)
    *earlier, last = exhaustive.scorer._best_odds_to_come
    exhaustive.scorer._best_odds_to_come = [*map(np.zeros_like, earlier), last]
    found = scores(data, matched.settings, left, right)
    assert found.any()
    assert np.array_equal(found, exhaustive.verdicts(Pairs(data.comparer, left, right)).score)
    assert np.array_equal(found, scores(data, matched.settings, right, left))


def test_a_threshold_overrides_the_models_own_and_leaves_near_misses():
    _, _, data, matched = learned()
    links = match(data, replace(matched.settings, threshold=99.95), Progress()).clusters.links
    assert np.array_equal(links.level == NO_MATCH, links.score < 99.95)
    assert LOWEST_KEPT <= links.score.min() < 99.95


def test_the_evidence_adds_up_to_the_score():
    _, _, data, matched = learned()
    links = matched.clusters.links
    for place in np.argsort(links.score)[:10]:
        evidence = matched.settings.evidence(data, links.left[place], links.right[place])
        odds = 2 ** (evidence.prior + sum(clue.weight for clue in evidence.clues))
        assert (
            evidence.score == links.score[place] == pytest.approx(100 * odds / (1 + odds), abs=0.01)
        )


def test_a_rare_name_counts_for_more_than_a_common_one():
    rows, _ = people(300)
    rng = random.Random(3)
    rows += [[f"{word(rng)} Smith", street_address(rng), "", ""] for _ in range(60)]
    rows += [[f"{word(rng)} Quenneville", street_address(rng), "", ""] for _ in range(2)]
    data = prepared(TAGS, rows)
    settings = Automated("person").fitted(data, Progress())
    common, rare = (
        next(
            clue for clue in settings.evidence(data, row, row + 1).clues if clue.label == "Surname"
        )
        for row in (len(rows) - 4, len(rows) - 2)
    )
    assert common.outcome == rare.outcome == "The same"
    assert rare.weight > common.weight + 4


def test_a_name_alone_is_only_a_near_miss_even_with_a_sex_code():
    rows, truth = people(300)
    rows = [[*row, "MF"[person % 2]] for row, person in zip(rows, truth, strict=True)]
    rows += [
        ["Priya Lomax", "", "", "", "F"],
        ["Priya Lomax", "4 Teal Way, Derby, DE3 9AA", "", "", "F"],
    ]
    data = prepared(f"{TAGS} GENERIC_STRING", rows)
    evidence = (
        Automated("person").fitted(data, Progress()).evidence(data, len(rows) - 2, len(rows) - 1)
    )
    assert 0 < evidence.score < 50
    assert evidence.clues[-1].label == "Only the name agrees"


def test_text_columns_are_weighed_by_what_they_turn_out_to_be():
    rows, truth = people(400)
    rng = random.Random(4)
    accounts = [word(rng) for _ in rows]
    rows = [
        [*row, accounts[person], rng.choice(["Web", "Shop"])]
        for row, person in zip(rows, truth, strict=True)
    ]
    data = prepared(f"{TAGS} GENERIC_STRING:Account GENERIC_STRING:Channel", rows)
    copy = next(row for row, person in enumerate(truth) if row != person)
    settings = Automated("person").fitted(data, Progress())
    weights = weights_against_strangers(data, settings, copy - 1, copy)
    assert weights["Text (Account)"] > 8
    assert abs(weights["Text (Channel)"]) < 0.5


def test_a_date_that_is_no_birth_date_keeps_nobody_apart():
    rows, truth = people(400)
    rng = random.Random(5)
    rows = [
        [*row[:2], f"{rng.randint(2000, 2024)}-{rng.randint(1, 12)}-{rng.randint(1, 28)}", row[3]]
        for row in rows
    ]
    assert f1(run(rows).clusters.ids, truth) > 0.96


def test_a_renamed_business_joins_by_site_and_phone_but_a_tenant_next_to_it_does_not():
    rng = random.Random(6)
    rows = []
    truth = []
    for _ in range(400):
        address = street_address(rng)
        for _ in range(1 + (rng.random() < 0.3)):
            name = f"{word(rng)} Services Ltd"
            phone = f"0113{rng.randrange(2 * 10**6, 10**7)}"
            firm = len(rows)
            for again in range(1 + (rng.random() < 0.5)):
                renamed = again and rng.random() < 0.1
                rows.append(
                    [f"{word(rng)} Bakery" if renamed else slip(rng, name, 0.2), address, phone]
                )
                truth.append(firm)
    assert f1(run(rows, "COMPANY ADDRESS PHONE", "business").clusters.ids, truth) > 0.98


@pytest.mark.parametrize("same", [True, False])
def test_decisions_move_the_scores_of_like_pairs_that_nobody_decided(same):
    rows, _ = people(300)
    rng = random.Random(7)
    doubtful = np.arange(len(rows), len(rows) + 24).reshape(-1, 2)
    for _ in doubtful:
        surname = word(rng)
        address = street_address(rng)
        rows += [[f"Martin {surname}", address, "", ""], [f"M {surname}", address, "", ""]]
    data = prepared(TAGS, rows)
    settings = Automated("person").fitted(data, Progress())
    decisions = Decisions(**{"same" if same else "different": doubtful[1:]})
    retrained = settings.retrained(data, decisions, Progress())
    before, after = (scores(data, each, *doubtful[:1].T)[0] for each in (settings, retrained))
    assert after > before if same else after < 50 < before
    assert settings_from_json(json.loads(json.dumps(retrained.to_json()))) == retrained
    assert settings.retrained(data, Decisions(), Progress()) == settings


@pytest.mark.parametrize("among_others", [False, True], ids=["alone", "among others"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_who_must_stay_apart_does(case, among_others):
    country, kind, _ = case["preset"].split("_")
    cells = [
        [cell.strip() for cell in line.split("|")] for line in case["rows"].splitlines()
    ] * case.get("copies", 1)
    rows = [row[1:] for row in cells]
    tags = case["tags"].split()
    others = people(200)[0] if among_others else []
    for name, address, born, phone in others:
        values = {"NAME": name, "COMPANY": name, "ADDRESS": address, "DATE": born, "PHONE": phone}
        rows.append([values.pop(tag, "") for tag in tags])
    found = match(
        prepared(case["tags"], rows, country), Automated(ENTITIES[kind]), Progress()
    ).clusters.ids
    found = found[: len(cells)].tolist()
    assert len(set(zip(found, (row[0] for row in cells), strict=True))) == len(set(found))
    # Nobody among the others has a third record, so there a third needs a better link.
    if len({row[0] for row in cells}) == 1 and not (among_others and len(cells) > 2):
        assert len(set(found)) == 1


@pytest.mark.parametrize("entity", ["person", "business"])
@pytest.mark.parametrize(
    ("tags", "rows"),
    [
        (TAGS, []),
        (TAGS, ["Ann Lee|||"]),
        (TAGS, ["|||"] * 3),
        ("TITLE", ["Mr", "Mrs"]),
        ("COUNTRY", ["GB", "US"]),
    ],
)
def test_next_to_nothing_joins_nothing(tags, rows, entity):
    matched = run(rows, tags, entity)
    assert len(set(matched.clusters.ids)) == len(rows)
    assert (
        settings_from_json(json.loads(json.dumps(matched.settings.to_json(), allow_nan=False)))
        == matched.settings
    )


def test_a_model_judges_records_with_other_columns():
    rows, _, data, matched = learned()
    name, address = rows[0][:2]
    other = Prepared.within(
        data.context, records("NAME ADDRESS:Billing EMAIL", [[name, address, "a@b.example"]] * 2)
    )
    assert isinstance(matched.judge, AutomatedJudge)
    assert scores(other, matched.settings, [0], [1]) > matched.judge.threshold


def test_bad_settings_are_refused():
    model = learned()[3].settings.model
    aged_field = replace(model.people.fields[0], outcomes=("Alike",))
    aged = replace(model, people=replace(model.people, fields=(aged_field,)))
    supplied = learned()[2].elements.supplied
    for attempt, message in [
        (lambda: Automated("household"), "person"),
        (lambda: Automated("person", threshold=101), "0 to 100"),
        (lambda: Automated("person").judge(supplied), "not learned"),
        (lambda: Automated("person", aged).judge(supplied), "another version"),
        (lambda: Automated.from_json({"entity": "person", "model": {"fields": 3}}), "damaged"),
    ]:
        with pytest.raises(SamewiseError, match=message):
            attempt()


def test_learning_can_be_cancelled():
    progress = Progress(lambda stage, share: progress.cancel() if share > 0.5 else None)
    with pytest.raises(CancelledError):
        Automated("person").fitted(learned()[2], progress)
