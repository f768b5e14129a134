"""An explanation in plain words, the same in the window and on the command line."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from samewise.arrays import Ints
from samewise.errors import NotFoundError
from samewise.matching.explanation import ChainLink, Explanation, Finding
from samewise.matching.identity_keys import IdentityKey
from samewise.matching.remedies import MOST_EDITS, Edit, Remedy
from samewise.matching.tracing import Step
from samewise.rules.plan import LEVEL_NAMES, NO_MATCH, Named
from samewise.rules.registry import ELEMENTS
from samewise.sources.records import Records
from samewise.tags import Tag
from samewise.wording import listed
from samewise.workspace.explaining_words import fact, quoted, quoted_pair, shortened, telling
from samewise.workspace.fields import field_values, fields_of

_MOST_LISTED = 5
_MOST_LINKS = 12


@dataclass(frozen=True)
class Account:
    """Plain text that holds record values."""

    headline: str
    details: tuple[str, ...]


def record_label(records: Records, row: int) -> str:
    """The unique ID, after the source's name if there are several."""
    place = int(records.source_of(np.array([row]))[0])
    source, own_row = records.sources[place], row - int(records.starts[place])
    unique_id = source.table[source.id_column][own_row].as_py() if source.id_column else own_row + 1
    return f"{source.name}:{unique_id}" if len(records.sources) > 1 else str(unique_id)


def record_texts(records: Records, rows: Ints) -> list[str]:
    """For each of a few rows, its tagged values run together."""
    fields = [field for field in fields_of(records) if field.tag not in (None, Tag.UNIQUE_ID)]
    lines = field_values(records, fields, rows)
    return [", ".join(filter(None, dict.fromkeys(map(str.strip, values)))) for values in lines]


def find_record(records: Records, label: str) -> int:
    """The row with this unique ID. SOURCE:ID tells apart those that several sources have."""
    rows = []
    for source, start in zip(records.sources, records.starts.tolist(), strict=False):
        for wanted in {label, label.removeprefix(f"{source.name}:")}:
            if (row := source.unique_ids().index(wanted).as_py()) >= 0:
                rows.append(start + row)
    if len(rows) > 1:
        raise NotFoundError(
            f'Several sources have "{label}". Say {listed(record_label(records, row) for row in rows)}.'
        )
    if not rows:
        raise NotFoundError(f'No record has the unique ID "{label}".')
    return rows[0]


def account(found: Explanation, records: Records) -> Account:
    def named(*rows: int) -> str:
        return listed((record_label(records, row) for row in rows[:_MOST_LISTED]), "and")

    at_level = f"at level {LEVEL_NAMES[found.level]}" if found.level < NO_MATCH else ""
    at_level += f", with a score of {score_text(found.score)}" if at_level and found.score is not None else ""
    details: list[str] = []
    match found.finding:
        case Finding.MATCHED:
            headline, details = f"They match {at_level}.", [*_shortfall(found), _keys(found)]
        case Finding.DECIDED_SAME:
            headline = "A reviewer decided that they are the same."
            details = [f"The settings match them {at_level}."]
            details = details if at_level else _shortfall(found, "Why the settings do not match them")
        case Finding.CHAINED:
            apart = "were never compared" if at_level else "do not match each other"
            headline = f"They {apart}, but are joined through other records."
            details = [_link(link, named) for link in found.chain[:_MOST_LINKS]]
            details += [f"The chain has {len(found.chain):,} links in all."] * (len(found.chain) > _MOST_LINKS)
            details += [] if at_level else _shortfall(found, "Why they do not match each other")
        case Finding.FAILED if found.perhaps_uncompared:
            headline = "They do not match."
            details = _shortfall(found)
        case Finding.FAILED:
            headline, details = "They were compared, and do not match.", [*_shortfall(found), _keys(found)]
        case Finding.NEVER_COMPARED:
            headline = "They were never compared, because they share no key."
            details = [f"They would match {at_level}: add a key that both have."]
            details = details if at_level else _shortfall(found, "Nor would they match")
        case Finding.BLOCK_SKIPPED:
            headline = f"They would match {at_level}, but were never compared."
            limits = (f'"{one.key.description}" ({one.key.max_block_size:,})' for one in found.shared_keys)
            cause = "Too many records share their key"
            if any(shared.key.split_large_blocks for shared in found.shared_keys):
                cause += ", and they fell into different parts when its block was split"
            details = [f"{cause}. Raise the block limit of {listed(limits)}."]
        case Finding.DECIDED_DIFFERENT:
            assert found.conflict
            headline = f"They are kept apart, because a reviewer decided that {named(*found.conflict)} are different."
            details = ["Withdraw that decision to let the settings decide."]
        case Finding.KEPT_APART_BY_NEVER:
            headline = f'They match {at_level}, but a "never together" rule keeps them apart.'
            if found.conflict and found.never:
                others = found.conflict != (found.left, found.right)
                who = f"{named(*found.conflict)}, one in each cluster, cannot be together. " * others
                details = [who + _facts(found.never.reasons)]
        case Finding.AMBIGUOUS:
            assert found.torn is not None
            headline = f"They match {at_level}, but {named(found.torn)} could belong elsewhere."
            rivals = named(*found.rivals) if found.rivals else "other records"
            other = named(found.left + found.right - found.torn)
            details = [f"It also matches {rivals}, which cannot be with {other}, so it joins neither."]
            if found.rivalry:
                details.append(f"What parts {named(*found.rivalry[0])}: {_facts(found.rivalry[1].reasons)}")
    if found.remedy:
        details.append(_remedy(found.remedy, named(found.left if found.remedy.edits_left else found.right)))
    elif found.finding in (Finding.FAILED, Finding.NEVER_COMPARED) and not at_level:
        details.append(f"No change to {MOST_EDITS} values or fewer would join them.")
    elif not found.finding.together and found.finding is not Finding.DECIDED_DIFFERENT:
        details.append("Deciding that they are the same would join them.")
    return Account(headline, tuple(details))


def score_text(score: float) -> str:
    """Decimals matter only near 100, where the levels lie close together."""
    return f"{round(score, 2):g}" if score >= 99 else f"{int(score)}"


def _shortfall(found: Explanation, lead: str = "What stands in the way") -> list[str]:
    """What keeps the pair from matching, or from matching more closely."""
    said, evidence = [], found.evidence
    if evidence and evidence.identical:
        return ["They are equal once standardised, and hold enough to identify them."]
    if evidence and evidence.objection():
        said.append(evidence.objection())
    elif evidence and found.level == NO_MATCH:
        score = evidence.score
        said.append(f"Their score{f' of {score_text(score)}' * (score > 0)} is under the threshold.")
    elif evidence and evidence.grounds():
        said.append(evidence.grounds())
    if (rule := found.nearest_unmet) and (facts := _facts(rule.obstacles)):
        stricter = found.level < NO_MATCH and isinstance(rule.node, Named) and LEVEL_NAMES[rule.node.level]
        said.append(f"{f'What keeps them from {stricter}' if stricter else lead}: {facts}")
    return said


def _facts(tests: Iterable[Step]) -> str:
    """Such as: Surnames differ ("VOSS" and "OKELL")."""
    return " ".join(
        fact(test, helps=False) + (f" ({quoted_pair(test.values)})." if test.values and any(test.values) else ".")
        for test in telling(tests)[:_MOST_LISTED]
    )


def _link(link: ChainLink, named: Callable[[int, int], str]) -> str:
    how = "were decided the same" if link.manual else f"match at level {LEVEL_NAMES[link.level]}"
    return f"{named(link.left, link.right)} {how}."


def _keys(found: Explanation) -> str:
    key, text = found.shared_keys[0]
    if isinstance(key, IdentityKey):
        return f'They were compared because their main values are equal (the key "{key.description}").'
    parts = listed(dict.fromkeys(ELEMENTS[part.element].label for part in key.parts), "and")
    return f'They were compared because they are alike in {parts} (the key "{key.description}": {shortened(text)}).'


def _remedy(remedy: Remedy, record: str) -> str:
    edits = listed(map(_edit, remedy.edits), "and")
    return f"The smallest change that would join them, at level {LEVEL_NAMES[remedy.level]}: in {record}, {edits}."


def _edit(edit: Edit) -> str:
    label = " ".join(filter(None, (edit.group, ELEMENTS[edit.element].label)))
    if not edit.old:
        return f"add the {label} {quoted(edit.new)}"
    old = f"the {label} {quoted(edit.old)}"
    return f"change {old} to {quoted(edit.new)}" if edit.new else f"remove {old}"
