"""An explanation in plain words, the same in the window and on the command line."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from samewise.errors import NotFoundError
from samewise.matching.explanation import Explanation, Finding
from samewise.matching.remedies import MOST_EDITS, Edit, Remedy
from samewise.matching.tracing import Step
from samewise.rules.plan import LEVEL_NAMES, NO_MATCH
from samewise.rules.problems import listed
from samewise.rules.registry import ELEMENTS
from samewise.sources.records import Records

_MOST_LISTED = 5
_LONGEST_VALUE = 80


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

    level = LEVEL_NAMES[found.level] if found.level < NO_MATCH else ""
    details = [_keys(found)] if found.shared_keys else []
    match found.finding:
        case Finding.MATCHED:
            headline = f"They match at level {level}."
        case Finding.DECIDED_SAME:
            headline, details = "A reviewer decided that they are the same.", []
        case Finding.CHAINED:
            headline = "They do not match each other, but are joined through other records."
            details = [
                f"{named(link.left, link.right)} "
                + ("were decided the same." if link.manual else f"match at level {LEVEL_NAMES[link.level]}.")
                for link in found.chain
            ]
        case Finding.FAILED:
            headline = "They were compared, and do not match."
        case Finding.NEVER_COMPARED:
            headline = "They were never compared, because they share no key."
            details = [f"They would match at level {level}: add a key that both have."] if level else []
        case Finding.BLOCK_SKIPPED:
            headline = f"They would match at level {level}, but were never compared."
            limits = (f'"{one.key.description}" ({one.key.max_block_size:,})' for one in found.shared_keys)
            details = [f"Too many records share their key. Raise the block limit of {listed(limits)}."]
        case Finding.DECIDED_DIFFERENT:
            assert found.conflict
            headline = f"They are kept apart, because a reviewer decided that {named(*found.conflict)} are different."
            details = ["Withdraw that decision to let the settings decide."]
        case Finding.KEPT_APART_BY_NEVER:
            who = named(*found.conflict) if found.conflict else "two records of their clusters"
            headline = f"They match at level {level}, but a @never rule keeps {who} apart."
            details += [step_line(test) for test in found.never.reasons()[:_MOST_LISTED]] if found.never else []
        case Finding.AMBIGUOUS:
            headline = f"They match at level {level}, but one fits two clusters that conflict, so joins neither."
            details += [f"It also matches {named(*found.rivals)}."] if found.rivals else []
    if found.finding in (Finding.FAILED, Finding.NEVER_COMPARED) and not level:
        details += [step_line(test) for test in found.failed_tests[:_MOST_LISTED]]
        details += [f"Their score is {found.score:.0f}, which is under the threshold."] if found.score else []
    if found.remedy:
        details.append(_remedy(found.remedy, named(found.left if found.remedy.edits_left else found.right)))
    elif found.finding in (Finding.FAILED, Finding.NEVER_COMPARED) and not level:
        details.append(f"No change to {MOST_EDITS} values or fewer would join them.")
    elif not found.finding.together and found.finding is not Finding.DECIDED_DIFFERENT:
        details.append("Deciding that they are the same would join them.")
    return Account(headline, tuple(details))


def step_line(test: Step) -> str:
    """Such as: Not so: Surnames are the same ("VOSS" and "OKELL")."""
    values = " and ".join(map(_quoted, test.values or ()))
    return f"{'' if test.holds else 'Not so: '}{test.sentence} ({values})."


def tree_lines(step: Step, depth: int = 0, shown: set[Step] | None = None) -> Iterator[str]:
    """The rule tree as indented text. A rule's parts are shown only where it first stands."""
    shown = set() if shown is None else shown
    values = f": {' and '.join(map(_quoted, step.values))}" if step.values else ""
    yield f"{'  ' * depth}{'yes' if step.holds else 'no '} {step.sentence}{values}"
    if step not in shown:
        shown.add(step)
        for part in step.parts:
            yield from tree_lines(part, depth + 1, shown)


def _keys(found: Explanation) -> str:
    keys = listed((f'"{one.key.description}" ({_short(one.text)})' for one in found.shared_keys[:2]), "and")
    more = len(found.shared_keys) - 2
    return f"They share the key{'s' * (more >= 0)} {keys}{f', and {more} more' if more > 0 else ''}."


def _remedy(remedy: Remedy, record: str) -> str:
    edits = listed(map(_edit, remedy.edits), "and")
    return f"The smallest change that would join them, at level {LEVEL_NAMES[remedy.level]}: in {record}, {edits}."


def _edit(edit: Edit) -> str:
    label = " ".join(filter(None, (edit.group, ELEMENTS[edit.element].label)))
    if not edit.old:
        return f"add the {label} {_quoted(edit.new)}"
    old = f"the {label} {_quoted(edit.old)}"
    return f"change {old} to {_quoted(edit.new)}" if edit.new else f"remove {old}"


def _quoted(value: str) -> str:
    return f'"{_short(value)}"' if value else "blank"


def _short(value: str) -> str:
    return value if len(value) <= _LONGEST_VALUE else value[:_LONGEST_VALUE] + "…"
