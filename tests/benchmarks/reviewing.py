"""Measure how many errors some answers mend, on labelled folders matched with no options.

The answers come from truth.csv, in the order in which Review asks. A group counts as one answer,
and is answered as most of its pairs are. The model is taught whenever Review offers that. An error
is a pair of records that is wrongly together or wrongly apart.
"""

import argparse
import tempfile
from pathlib import Path

from score import labels, pairs

from samewise.core.progress import Progress
from samewise.jobs.model import Job, JobSource
from samewise.jobs.runner import Runner
from samewise.review.session import Review
from samewise.store.store import Store


def count_errors(snapshot, entities):
    clusters = snapshot.clusters.ids.tolist()
    right = pairs(zip(clusters, entities, strict=True))
    return pairs(clusters) + pairs(entities) - 2 * right


def answer(review, state, entities):
    """Answer the question that is asked, and return the next state."""
    question = state.question
    rows = [(question.left, question.right)]
    asked = [question.pair]
    if question.asks_group:
        questions = question.group.questions
        rows = list(zip(questions.left, questions.right, strict=True))
        asked = state.pairs_of(questions)

    same_count = sum(entities[left] == entities[right] for left, right in rows)
    return review.decide_all(asked, 2 * same_count > len(rows), "", Progress(), replacing=True)


def measure(folder, store, answers, teaches):
    """Return the errors before and after the answers, and how many answers were to groups."""
    review = Review(store)
    state = review.catch_up(Progress())
    truth = labels(folder / "truth.csv", None)
    entities = [truth[record] for record in state.snapshot.records.unique_ids().to_pylist()]
    before = count_errors(state.snapshot, entities)

    group_count = 0
    for _ in range(answers):
        if not state.question:
            break
        group_count += state.question.asks_group
        state = answer(review, state, entities)
        if teaches and state.can_teach:
            state = review.teach(Progress())
    return before, count_errors(state.snapshot, entities), group_count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--answers", type=int, default=50)
    parser.add_argument("--no-teaching", action="store_true", help="Never teach the model.")
    options = parser.parse_args()

    print(f"{'Set':<28}{'Errors':>8}{'After':>8}{'Mended':>8}{'Groups':>8}")
    for folder in options.folders:
        matched = Runner(Job((JobSource(str(folder / "records.csv")),))).run().matched
        with (
            tempfile.TemporaryDirectory() as scratch,
            Store.save(Path(scratch) / "review.samewise", matched) as store,
        ):
            before, after, groups = measure(folder, store, options.answers, not options.no_teaching)
        mended = 1 - after / max(before, 1)
        print(f"{folder.name:<28}{before:>8}{after:>8}{mended:>8.1%}{groups:>8}")


if __name__ == "__main__":
    main()
