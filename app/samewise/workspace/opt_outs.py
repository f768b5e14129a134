"""Finding the columns that say "do not contact", and passing what they say to the rows that survive."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.arrays import Bools, Ints, find
from samewise.errors import SamewiseError
from samewise.sources.records import Records, Source, take_rows
from samewise.standardise.texts import to_bools
from samewise.workspace.export_spec import OptOut
from samewise.workspace.golden import OPTED_OUT, Merged
from samewise.workspace.lining_up import Field, Layout

ANYTHING = "*"
_YES = frozenset({"y", "yes", "true", "t", "1", "1.0", "-1", "x", "on", "checked", "✓", "✔"})
_NO = frozenset({"n", "no", "false", "f", "0", "0.0", "off", "unchecked"})
_NOTHING = frozenset({"", "null", "none", "n/a", "na", "nan", "-", "unknown"})
_OPPOSITES = {"y": "n", "yes": "no", "true": "false", "t": "f", "1": "0", "on": "off", "checked": "unchecked"}
_REACH = r"(?:e ?mail|mail|post|call|phone|contact|sms|text|market|solicit|send|disturb|promot)"
_REFUSAL = (
    rf"\b(?:do ?not|don ?t|no|never|stop|not? to) ?{_REACH}|opt(?:ed)? ?out|unsub|suppress|\bdn[cmes]\b|\bc?[tm]ps\b"
    r"|deceased|gone ?away|black ?list|block ?list|\b(?:not|no|non) ?(?:consent|subscri|opt|permi)"
    r"|(?:consent|permission) (?:withdrawn|revoked|refused)|withdr[ae]wn? consent"
)
_REFUSING_HEADER = re.compile(rf"{_REFUSAL}|\bexclu(?:de|sion)|\bobject(?:s|ed|ion)\b")
_CONSENTING_HEADER = re.compile(
    rf"consent|opt(?:ed)? ?in|subscri|permission|marketing|newsletter|gdpr|{_REACH}able|mailing list"
    rf"|\b(?:ok|okay|can|may|allow|allows|accepts?|wants?|receives?) ?(?:to |by )?(?:bulk )?{_REACH}"
    rf"|{_REACH}\w* (?:ok|allowed|permitted)"
)
_REFUSING_VALUE = re.compile(_REFUSAL)
_WITHHOLDING_VALUE = re.compile(r"^(?:out|never|stop|not |no |non )|refus|declin|withdr|revok|denied|cleaned|cancel")
_CHANNELS = {
    "email": r"\be ?mail|newsletter|\bdne\b",
    "post": r"(?<!e)(?<!\be )mail|post|\bmps\b|\bdnm\b",
    "phone": r"phone|call|\bc?tps\b|telemarket",
    "text": r"sms|text",
}
_MOST_STATUS_WORDS = 50
_LONGEST_STATUS = 40


def guess_opt_outs(records: Records) -> tuple[OptOut, ...]:
    guesses = []
    for source in records.sources:
        tagged = {one.column for one in source.tags}
        for column in (name for name in source.table.column_names if name not in tagged):
            if values := refusing_values(source, column):
                guesses.append(OptOut(source.name, column, values))
    return tuple(guesses)


def refusing_values(source: Source, column: str) -> tuple[str, ...]:
    """The values that seem to mean "do not contact"; none if the column seems to be about something else."""
    header = _words(column)
    values = [value for value in common_values(source, column) if value.casefold() not in _NOTHING]
    yes, no = ([value for value in values if value.casefold() in words] for words in (_YES, _NO))
    short = [value for value in values if len(value) <= _LONGEST_STATUS]
    refusals = [value for value in short if _REFUSING_VALUE.search(_words(value))]
    if _REFUSING_HEADER.search(header):
        if refusals and len(values) <= _MOST_STATUS_WORDS and any(_consents(value) for value in short):
            return (*yes, *refusals)
        if len(yes) + len(no) < len(values):
            return (ANYTHING,)
        return tuple(yes) or (_opposite(no[0]) if no else "Y",)
    if _CONSENTING_HEADER.search(header) and len(values) <= _MOST_STATUS_WORDS:
        withheld = [value for value in short if value in refusals or _WITHHOLDING_VALUE.search(_words(value))]
        return (*no, *withheld) or ((_opposite(yes[0]),) if yes else ())
    return tuple(refusals) if len(values) <= _MOST_STATUS_WORDS else ()


def common_values(source: Source, column: str) -> dict[str, int]:
    """Trimmed, with their counts, the commonest first; one more than a column of status words may have."""
    values, counts = pc.value_counts(pc.utf8_trim_whitespace(source.table[column])).flatten()
    commonest = np.argsort(-counts.to_numpy(), kind="stable")[: _MOST_STATUS_WORDS + len(_NOTHING) + 1]
    return dict(zip(values.take(commonest).to_pylist(), counts.take(commonest).to_pylist(), strict=True))


def refuses(cells: pa.ChunkedArray | pa.Array, values: Sequence[str]) -> Bools:
    plain = pc.utf8_lower(pc.utf8_trim_whitespace(cells))
    wanted = {value.strip().lower() for value in values}
    wanted = wanted.union(*(words for words in (_YES, _NO) if wanted & words))
    found = to_bools(pc.is_in(plain, pa.array(wanted, pa.string())))
    return found | ~to_bools(pc.is_in(plain, pa.array(_NO | _NOTHING))) if ANYTHING in wanted else found


@dataclass(frozen=True, eq=False)
class _Flagged:
    opt_out: OptOut
    source: int
    field: Field
    rows: Ints
    values: pa.StringArray


class OptOuts:
    """The rows that have opted out, under the confirmed columns."""

    def __init__(self, layout: Layout, opt_outs: Sequence[OptOut]) -> None:
        self._records = layout.records
        self._flagged = [self._flag(layout, opt_out) for opt_out in opt_outs if opt_out.values]

    @property
    def columns(self) -> list[str]:
        """Those in which someone has opted out."""
        return list(dict.fromkeys(flagged.field.name for flagged in self._flagged if len(flagged.rows)))

    def pass_on(self, merged: Merged, labels: Ints) -> None:
        """Each kept row gets the opt-outs of all rows with its label, spelt as its own source spells them."""
        kept_sources = self._records.source_of(merged.kept)
        kept_labels = labels[merged.kept]
        for one in dict.fromkeys(flagged.field for flagged in self._flagged):
            own = [flagged for flagged in self._flagged if flagged.field is one]
            foreign = [
                flagged
                for flagged in self._flagged
                if all(flagged.source != other.source for other in own) and _same_channel(flagged.field, one)
            ]
            refused = np.zeros(len(labels), bool)
            for flagged in (*own, *foreign):
                refused[labels[flagged.rows]] = True
            places = np.flatnonzero(refused[kept_labels])
            groups, sources = kept_labels[places], kept_sources[places]
            has_column = np.isin(sources, [flagged.source for flagged in own])
            values = pa.repeat(_spelling(own[0].opt_out), len(places))
            for flagged in own:
                values = pc.if_else(sources == flagged.source, _spelling(flagged.opt_out), values)
            for flagged in (flagged for flagged in own if len(flagged.rows)):
                theirs, firsts = np.unique(labels[flagged.rows], return_index=True)
                at, found = find(theirs, groups)
                usable = found & ((sources == flagged.source) | ~has_column)
                values = pc.if_else(usable, flagged.values.take(firsts[at]), values)
            held = merged.table[one.name].take(places)
            lacking = np.flatnonzero(~np.any([refuses(held, flagged.opt_out.values) for flagged in own], axis=0))
            merged.put(one.name, places[lacking], values.take(lacking), OPTED_OUT)

    def _flag(self, layout: Layout, opt_out: OptOut) -> _Flagged:
        for place, source in enumerate(self._records.sources):
            if source.name == opt_out.source and opt_out.column in source.table.column_names:
                rows = np.flatnonzero(refuses(source.table[opt_out.column], opt_out.values))
                values = take_rows(source.table.select([opt_out.column]), rows)[0].combine_chunks()
                one = layout.field_of(source.name, opt_out.column)
                return _Flagged(opt_out, place, one, rows + self._records.starts[place], values)
        raise SamewiseError(
            f'The opt-out column "{opt_out.column}" of {opt_out.source} is missing, so opt-outs could be lost. '
            "Restore the column, or confirm the opt-out columns again."
        )


def _words(text: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]", " ", text).casefold().split())


def _consents(value: str) -> bool:
    words = _words(value)
    return not _REFUSING_VALUE.search(words) and bool(re.search(r"opt(?:ed)? ?in|subscribed|active|\bok\b", words))


def _opposite(word: str) -> str:
    """The other answer, spelt in the same manner."""
    both_ways = _OPPOSITES | {no: yes for yes, no in _OPPOSITES.items()}
    other = both_ways.get(word.casefold(), "n" if word.casefold() in _YES else "y")
    return other if word.islower() else other.capitalize() if word.istitle() else other.upper()


def _spelling(opt_out: OptOut) -> str:
    return "Y" if opt_out.values[0] == ANYTHING else opt_out.values[0]


def _same_channel(one: Field, other: Field) -> bool:
    """An opt-out from calls says nothing about email. One that names no channel speaks of all."""
    mine, theirs = ({name for name, sign in _CHANNELS.items() if re.search(sign, _words(f.name))} for f in (one, other))
    return not mine or not theirs or bool(mine & theirs)
