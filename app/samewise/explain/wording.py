"""An explanation in plain words, which are the same in the window and on the command line."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from samewise.core.arrays import Ints
from samewise.core.errors import NotFoundError
from samewise.core.records import Records
from samewise.core.tags import Tag
from samewise.core.wording import listed
from samewise.explain.explanation import Explanation, Finding, SharedKey
from samewise.explain.findings import fact, quoted, quoted_pair, shortened, telling
from samewise.explain.remedies import MOST_EDITS, Edit
from samewise.explain.side_by_side import field_values, fields_of
from samewise.matching.blocking.identity_keys import IdentityKey
from samewise.matching.comparing.tracing import Step
from samewise.matching.evidence import Evidence
from samewise.rules.language.plan import LEVEL_NAMES, NO_MATCH, Named
from samewise.rules.language.registry import ELEMENTS

_MOST_LISTED = 5
_MOST_LINKS = 12
# The levels lie close together from this score up, so its decimals matter.
_LOWEST_WITH_DECIMALS = 99


@dataclass(frozen=True)
class Account:
    """A headline and the sentences that support it. They are plain text, with record values."""

    headline: str
    details: tuple[str, ...]


def record_label(records: Records, row: int) -> str:
    """Return a row's unique ID, after the name of its source if there are several."""
    source_index = int(records.source_of(np.array([row]))[0])
    source = records.sources[source_index]
    row_in_source = row - int(records.starts[source_index])

    unique_id = row_in_source + 1
    if source.id_column:
        unique_id = source.table[source.id_column][row_in_source].as_py()
    if len(records.sources) > 1:
        return f"{source.name}:{unique_id}"
    return str(unique_id)


def record_texts(records: Records, rows: Ints) -> list[str]:
    """Return a line for each of a few rows, which lists its distinct tagged values."""
    fields = [field for field in fields_of(records) if field.tag not in (None, Tag.UNIQUE_ID)]
    texts = []
    for values in field_values(records, fields, rows):
        distinct_values = dict.fromkeys(value.strip() for value in values)
        texts.append(", ".join(value for value in distinct_values if value))
    return texts


def find_record(records: Records, label: str) -> int:
    """Return the row with this unique ID, which may be written SOURCE:ID to name its source."""
    rows = []
    for source, start in zip(records.sources, records.starts.tolist(), strict=False):
        for unique_id in {label, label.removeprefix(f"{source.name}:")}:
            row_in_source = source.unique_ids().index(unique_id).as_py()
            if row_in_source >= 0:
                rows.append(start + row_in_source)

    if not rows:
        raise NotFoundError(f'No record has the unique ID "{label}".')
    if len(rows) > 1:
        choices = listed(record_label(records, row) for row in rows)
        raise NotFoundError(f'Several sources have "{label}". Say {choices}.')
    return rows[0]


def score_text(score: float) -> str:
    """Return a score as a whole number, or with up to two decimals if it is near 100."""
    if score >= _LOWEST_WITH_DECIMALS:
        return f"{round(score, 2):g}"
    return str(int(score))


def account(explanation: Explanation, records: Records) -> Account:
    """Put an explanation into words, and end with what would join records that are apart."""
    writer = _AccountWriter(explanation, records)
    headline, *details = writer.finding()
    return Account(headline, (*details, *writer.advice()))


class _AccountWriter:
    """Has a method for each finding, which returns the headline and then the details."""

    def __init__(self, explanation: Explanation, records: Records) -> None:
        self._explanation = explanation
        self._records = records
        self._is_match = explanation.level < NO_MATCH

    def finding(self) -> list[str]:
        """Return the headline and the details of the explanation's finding."""
        writers = {
            Finding.MATCHED: self._matched,
            Finding.DECIDED_SAME: self._decided_same,
            Finding.CHAINED: self._chained,
            Finding.FAILED: self._failed,
            Finding.NEVER_COMPARED: self._never_compared,
            Finding.BLOCK_SKIPPED: self._block_skipped,
            Finding.DECIDED_DIFFERENT: self._decided_different,
            Finding.KEPT_APART_BY_NEVER: self._kept_apart_by_never,
            Finding.AMBIGUOUS: self._ambiguous,
            Finding.CLUSTERS_UNLIKE: self._clusters_unlike,
            Finding.BETTER_MATCH: self._better_match,
        }
        return writers[self._explanation.finding]()

    def advice(self) -> list[str]:
        """Return a sentence about what would join the two, if there is anything to say."""
        explanation = self._explanation
        remedy = explanation.remedy
        if remedy:
            record = self._labels(explanation.left if remedy.edits_left else explanation.right)
            edits = listed([_describe_edit(edit) for edit in remedy.edits], "and")
            return [
                f"The smallest change that would join them, at level {LEVEL_NAMES[remedy.level]}: "
                f"in {record}, {edits}."
            ]
        if explanation.finding in (Finding.FAILED, Finding.NEVER_COMPARED) and not self._is_match:
            return [f"No change to {MOST_EDITS} values or fewer would join them."]
        if explanation.finding.together or explanation.finding is Finding.DECIDED_DIFFERENT:
            return []
        return ["Deciding that they are the same would join them."]

    def _matched(self) -> list[str]:
        why_compared = _why_compared(self._explanation.shared_keys[0])
        return [f"They match {self._at_level()}.", *self._shortfall(), why_compared]

    def _decided_same(self) -> list[str]:
        headline = "A reviewer decided that they are the same."
        if self._is_match:
            return [headline, f"The settings match them {self._at_level()}."]
        return [headline, *self._shortfall("Why the settings do not match them")]

    def _chained(self) -> list[str]:
        relation = "were never compared" if self._is_match else "do not match each other"
        sentences = [f"They {relation}, but are joined through other records."]

        chain = self._explanation.chain
        for link in chain[:_MOST_LINKS]:
            records = self._labels(link.left, link.right)
            if link.manual:
                sentences.append(f"{records} were decided the same.")
            else:
                sentences.append(f"{records} match at level {LEVEL_NAMES[link.level]}.")
        if len(chain) > _MOST_LINKS:
            sentences.append(f"The chain has {len(chain):,} links in all.")

        if not self._is_match:
            sentences += self._shortfall("Why they do not match each other")
        return sentences

    def _failed(self) -> list[str]:
        if self._explanation.perhaps_uncompared:
            return ["They do not match.", *self._shortfall()]
        why_compared = _why_compared(self._explanation.shared_keys[0])
        return ["They were compared, and do not match.", *self._shortfall(), why_compared]

    def _never_compared(self) -> list[str]:
        headline = "They were never compared, because they share no key."
        if not self._is_match:
            return [headline, *self._shortfall("Nor would they match")]
        if self._explanation.derives_keys:
            return [headline, f"They would match {self._at_level()}."]
        return [headline, f"They would match {self._at_level()}: add a key that both have."]

    def _block_skipped(self) -> list[str]:
        keys = [shared.key for shared in self._explanation.shared_keys]
        cause = "Too many records share their key"
        if any(key.split_large_blocks for key in keys):
            cause += ", and they fell into different parts when its block was split"
        headline = f"They would match {self._at_level()}, but were never compared."
        if self._explanation.derives_keys:
            return [headline, f"{cause}."]

        limits = listed(f'"{key.description}" ({key.max_block_size:,})' for key in keys)
        return [headline, f"{cause}. Raise the block limit of {limits}."]

    def _decided_different(self) -> list[str]:
        assert self._explanation.conflict
        records = self._labels(*self._explanation.conflict)
        return [
            f"They are kept apart, because a reviewer decided that {records} are different.",
            "Withdraw that decision to let the settings decide.",
        ]

    def _kept_apart_by_never(self) -> list[str]:
        explanation = self._explanation
        headline = f'They match {self._at_level()}, but a "never together" rule keeps them apart.'
        if not explanation.conflict or not explanation.never:
            return [headline]

        facts = _facts(explanation.never.reasons)
        if explanation.conflict == (explanation.left, explanation.right):
            return [headline, facts]
        records = self._labels(*explanation.conflict)
        return [headline, f"{records}, one in each cluster, cannot be together. {facts}"]

    def _ambiguous(self) -> list[str]:
        explanation = self._explanation
        assert explanation.ambiguous_row is not None
        record = self._labels(explanation.ambiguous_row)
        other = self._labels(explanation.other_row(explanation.ambiguous_row))
        rivals = self._labels(*explanation.rivals) if explanation.rivals else "other records"

        sentences = [
            f"They match {self._at_level()}, but {record} could belong elsewhere.",
            f"It also matches {rivals}, which cannot be with {other}, so it joins neither.",
        ]
        if explanation.rivalry:
            rows, rule = explanation.rivalry
            sentences.append(f"What parts {self._labels(*rows)}: {_facts(rule.reasons)}")
        return sentences

    def _clusters_unlike(self) -> list[str]:
        split = self._explanation.split
        assert split
        return [
            f"They match {self._at_level()}, but their clusters are too unlike to be joined.",
            f"Pairs with a record in each cluster score {int(split.mean_score)} on average, "
            f"and {math.ceil(split.least_mean)} is needed.",
            f"The least alike are {self._labels(*split.weakest_pair)}.",
        ]

    def _better_match(self) -> list[str]:
        split = self._explanation.split
        assert split
        match = f"They match {self._at_level()}"
        if split.taken_rows:
            subject = "each" if len(split.taken_rows) > 1 else self._labels(*split.taken_rows)
            return [
                f"{match}, but {subject} already has a better match.",
                "These records seldom list anyone more than twice, "
                "so it takes a higher score to join one that is matched already.",
            ]
        return [
            f"{match}, but {split.source} has a record in both of their clusters.",
            "That source seldom lists anyone twice, so it takes a higher score to join them.",
        ]

    def _shortfall(self, lead: str = "What stands in the way") -> list[str]:
        """Return what keeps the pair from matching, or from matching more closely."""
        evidence = self._explanation.evidence
        if evidence and evidence.identical:
            return ["They are equal once standardised, and hold enough to identify them."]

        sentences = [self._about_score(evidence)] if evidence else []
        rule = self._explanation.nearest_unmet
        facts = _facts(rule.obstacles) if rule else ""
        if rule and facts:
            if self._is_match and isinstance(rule.node, Named):
                lead = f"What keeps them from {LEVEL_NAMES[rule.node.level]}"
            sentences.append(f"{lead}: {facts}")
        return [sentence for sentence in sentences if sentence]

    def _about_score(self, evidence: Evidence) -> str:
        """Return the main thing to say of the pair's score, or ""."""
        if evidence.objection():
            return evidence.objection()
        if self._is_match:
            return evidence.grounds()
        if evidence.score > 0:
            return f"Their score of {score_text(evidence.score)} is under the threshold."
        return "Their score is under the threshold."

    def _at_level(self) -> str:
        """Return a phrase such as "at level Close", for a pair that matches."""
        phrase = f"at level {LEVEL_NAMES[self._explanation.level]}"
        if self._explanation.score is not None:
            phrase += f", with a score of {score_text(self._explanation.score)}"
        return phrase

    def _labels(self, *rows: int) -> str:
        """Return the labels of the first few of these rows, as a list in words."""
        return listed([record_label(self._records, row) for row in rows[:_MOST_LISTED]], "and")


def _facts(tests: Iterable[Step]) -> str:
    """Return sentences such as: Surnames differ ("VOSS" and "OKELL")."""
    sentences = []
    for test in telling(tests)[:_MOST_LISTED]:
        sentence = fact(test, helps=False)
        if test.values and any(test.values):
            sentence += f" ({quoted_pair(test.values)})"
        sentences.append(f"{sentence}.")
    return " ".join(sentences)


def _why_compared(shared: SharedKey) -> str:
    key = shared.key
    if isinstance(key, IdentityKey):
        reason = f'their main values are equal (the key "{key.description}")'
    else:
        labels = listed(dict.fromkeys(ELEMENTS[part.element].label for part in key.parts), "and")
        value = shortened(shared.text)
        reason = f'they are alike in {labels} (the key "{key.description}": {value})'
    return f"They were compared because {reason}."


def _describe_edit(edit: Edit) -> str:
    label = ELEMENTS[edit.element].label
    if edit.group:
        label = f"{edit.group} {label}"
    if not edit.old:
        return f"add the {label} {quoted(edit.new)}"
    if not edit.new:
        return f"remove the {label} {quoted(edit.old)}"
    return f"change the {label} {quoted(edit.old)} to {quoted(edit.new)}"
