"""Guessing which columns hold flags, and which of their values raise them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints
from samewise.core.columns import TextColumn
from samewise.core.records import Records, Source
from samewise.core.tags import Tag
from samewise.export.flags.bits import FlagBits
from samewise.export.flags.dates import are_dates, are_null_dates
from samewise.export.flags.header_rules import Certainty, Polarity
from samewise.export.flags.headers import Header, read_header
from samewise.export.flags.meanings import NoFlag, meanings_under
from samewise.export.flags.names import NOTED_IN_NAME, noted_deaths
from samewise.export.flags.parties import Parties, main_name_columns
from samewise.export.flags.permissions import read_permission
from samewise.export.flags.settings import FlagSettings, UnreadColumn
from samewise.export.flags.values import Answer, answer_of, kind_stated_by, opposite_of, parts_of
from samewise.export.flags.words import header_words, plain_words
from samewise.export.spec import ANY_DATE, Flag, FlagKind
from samewise.export.tables import column_or_blanks

# A column with more distinct values than these is free text, and is not searched for status words.
_MOST_VALUES_OF_A_STATUS = 2_000
_MOST_VALUES_OF_ANOTHER_COLUMN = 50
_MOST_NUMERIC_CODES = 3
_TAGS_THAT_MAY_BE_FLAGS = (Tag.DATE, Tag.GENERIC_STRING)
_USUAL_WORDS = {Polarity.NEGATIVE: "Y", Polarity.POSITIVE: "N", Polarity.UNCLEAR: "Out"}

_NUMBER = re.compile(r"[\d\s.,+()$£€-]+")
_NAMES_THE_OWNER = re.compile(r"\b(?:owner|client|customer)\b")

# A lead or a deal can be "Dead" too, so the word counts only under the status of a person.
_STATUS_OF_A_LIFE = re.compile(
    r"(?:patient|registration|member|donor|alumni|constituent|person|resident) status"
    r"|deduction reason"
)
_DEAD = re.compile(r"^(?:deducted |removed )?(?:dead|death)$")

# "Lost" means that the address is lost, unless the column is about a sale, a card or an animal.
_STATUS_OF_AN_ADDRESS = re.compile(r"\b(?:address|mail(?:ing)?|postal|alum\w*|constituent)\b")
_BARE_STATUS = re.compile(r"(?:(?:record|contact|entity|person) )?status(?: code)?")
_LOST_HEADER = re.compile(r"(?:is )?lost(?: flag| indicator)?")
_OTHER_THINGS_LOST = re.compile(
    r"\b(?:won|leads?|deals?|opportunity|pipeline|qualified|quoted?|proposal|churn\w*|stolen"
    r"|damaged|overdue|shipped|delivered)\b"
)


@dataclass
class _Guess:
    """This holds the kind of flag that each value of a column raises, and the unknown values."""

    raising: dict[str, FlagKind] = field(default_factory=dict)
    unknown: list[str] = field(default_factory=list)
    is_doubtful: bool = False
    """Whether the column may be a permission or its opposite, or neither."""


def guess_flags(records: Records, clusters: Ints | None = None) -> FlagSettings:
    """Return the flags of every source, and the columns that look like flags but cannot be read.

    Given each row's cluster, a doubtful column is asked about only if a cluster disagrees in it.
    """
    flags: list[Flag] = []
    unread: list[UnreadColumn] = []
    others_deaths: list[tuple[str, str]] = []
    for source in records.sources:
        for column in Parties(source).second_party_deaths():
            if read_header(column).kind is FlagKind.DECEASED:
                others_deaths.append((source.name, column))
        for column, guess in _guess_source(source).items():
            if guess.is_doubtful and clusters is not None and _all_agree(records, clusters, column):
                continue
            for kind in FlagKind:
                values = tuple(value for value, raised in guess.raising.items() if raised is kind)
                if values:
                    flags.append(Flag(source.name, column, values, kind))
            if guess.unknown:
                unread.append(UnreadColumn(source.name, column, tuple(guess.unknown)))
    return FlagSettings(tuple(flags), tuple(unread), tuple(others_deaths))


def counted_values(source: Source, column: str) -> tuple[pa.StringArray, pa.Int64Array]:
    """Return a column's distinct trimmed values and their counts, the commonest first."""
    values, counts = pc.value_counts(pc.utf8_trim_whitespace(source.table[column])).flatten()
    order = np.argsort(-counts.to_numpy(), kind="stable")
    return values.take(order), counts.take(order)


def _all_agree(records: Records, clusters: Ints, column: str) -> bool:
    """Return whether the rows of each cluster all give the same answer in a column, or all none."""
    parts = [TextColumn.encode(column_or_blanks(source, column)) for source in records.sources]
    answers = TextColumn.concat(parts).map_each(lambda value: str(answer_of(value))).codes

    # Each cluster is left with the answer of one of its rows, to which the others are compared.
    cluster_answers = np.zeros(clusters.max(initial=0) + 1, answers.dtype)
    cluster_answers[clusters] = answers
    return bool(np.all(cluster_answers[clusters] == answers))


def _guess_source(source: Source) -> dict[str, _Guess]:
    """Return a guess for each column that could hold a flag."""
    parties = Parties(source)
    name_columns = main_name_columns(source)
    never_flags = {
        tagged.column for tagged in source.tags if tagged.tag not in _TAGS_THAT_MAY_BE_FLAGS
    }

    guesses = {}
    for column in source.table.column_names:
        if column in name_columns and noted_deaths(source, column).any():
            guesses[column] = _Guess({NOTED_IN_NAME: FlagKind.DECEASED})
        elif column not in never_flags:
            guesses[column] = _guess_column(source, column, parties)
    return guesses


def _guess_column(source: Source, column: str, parties: Parties) -> _Guess:
    """Guess the flags that a column holds, leaving out the deaths and moves of other parties."""
    ruled_out = set()
    if parties.may_describe_another(column):
        ruled_out.add(FlagKind.DECEASED)
    if parties.names_another(column):
        ruled_out.add(FlagKind.GONE_AWAY)

    header = read_header(column)
    if header.kind in ruled_out:
        return _Guess()

    distinct, _ = counted_values(source, column)
    guess = _guess_flag_column(header, distinct)
    if guess is None:
        guess = _guess_permission(column, distinct)
    if guess is None:
        guess = _Guess(_status_words(source, header, distinct, parties))

    for value, kind in list(guess.raising.items()):
        # In a vet's file, "Owner deceased" says whose death it is.
        is_owners = parties.has_animals and _NAMES_THE_OWNER.search(plain_words(value))
        if kind in ruled_out and not is_owners:
            del guess.raising[value]
    return guess


def _guess_flag_column(header: Header, distinct: pa.StringArray) -> _Guess | None:
    """Read the values under a header that names a flag. Return None if the column is not one."""
    if header.kind is None:
        return None

    is_date = are_dates(distinct, expected=header.is_dated)
    is_null_date = are_null_dates(distinct)
    undated = distinct.filter(pa.array(~is_date & ~is_null_date))
    values = undated[:_MOST_VALUES_OF_A_STATUS].to_pylist()
    values = [value for value in values if answer_of(value) is not Answer.NOTHING]

    meanings = meanings_under(header, header.kind, values)
    unknown = [value for value, meaning in meanings.items() if meaning is NoFlag.UNKNOWN]
    # Under "Consent", a date is when it was given, and so raises no flag.
    is_negative = header.polarity is Polarity.NEGATIVE
    dates_raise = is_negative and bool(is_date.any())
    if not _is_flag_column(header, values, unknown, has_dates=dates_raise):
        return None

    guess = _Guess()
    for value, meaning in meanings.items():
        if isinstance(meaning, FlagKind):
            guess.raising[value] = meaning
    for value in unknown:
        parts = _stated_parts([value], terse=True)
        guess.raising |= parts
        if not parts:
            guess.unknown.append(value)

    # A column in which nobody is flagged still needs a word, in case it is given a flag.
    is_for_dates = not values and (header.is_dated or is_null_date.any())
    if dates_raise or (is_for_dates and is_negative):
        guess.raising[ANY_DATE] = header.kind
    elif header.kind not in guess.raising.values() and not guess.unknown:
        guess.raising[_unseen_word(header, values)] = header.kind
    return guess


def _guess_permission(column: str, distinct: pa.StringArray) -> _Guess | None:
    """Read yes and no under a header such as "Receive brochure". Return None for other columns."""
    header = read_permission(column)
    if header is None or len(distinct) > _MOST_VALUES_OF_ANOTHER_COLUMN:
        return None

    # Under a plural such as "Calls", 0 and 1 are counts.
    may_count = header.certainty is Certainty.IF_ONLY_YES_OR_NO and header.words.endswith("s")
    if may_count and any(value.isdigit() for value in distinct.to_pylist()):
        return None

    guess = _guess_flag_column(header, distinct)
    if guess is not None:
        guess.is_doubtful = header.polarity is Polarity.UNCLEAR
    return guess


def _is_flag_column(
    header: Header, values: Sequence[str], unknown: Sequence[str], *, has_dates: bool
) -> bool:
    """Return whether the values bear out a header that names a flag."""
    if header.certainty is Certainty.SURE:
        return True
    if header.certainty is Certainty.UNLESS_NUMBERS:
        numbers = [value for value in unknown if _NUMBER.fullmatch(value)]
        return len(numbers) <= _MOST_NUMERIC_CODES
    if header.certainty is Certainty.IF_ONLY_YES_OR_NO:
        answers_given = {answer_of(value) for value in values}
        return bool(values) and answers_given <= {Answer.YES, Answer.NO}

    if has_dates:
        return True
    answers = [value for value in values if answer_of(value)]
    if not unknown:
        return bool(answers)

    # A 0 or a single letter among other codes is one more code, but a "No" is an answer.
    has_word = any(len(value) > 1 and not _NUMBER.fullmatch(value) for value in answers)
    has_both_letters = {"y", "n"} <= {value.lower() for value in answers}
    return (has_word or has_both_letters) and len(unknown) <= len(answers)


def _unseen_word(header: Header, values: Sequence[str]) -> str:
    """Return the word that would raise a flag in a column where nobody has one."""
    for value in values:
        opposite = opposite_of(value)
        if opposite:
            return opposite
    return _USUAL_WORDS[header.polarity]


def _status_words(
    source: Source, header: Header, distinct: pa.StringArray, parties: Parties
) -> dict[str, FlagKind]:
    """Return the values that state a flag in their own words, in a column of another subject."""
    holds_labels = header.is_status or (header.is_list and not header.is_free_text)
    most = _MOST_VALUES_OF_A_STATUS if holds_labels else _MOST_VALUES_OF_ANOTHER_COLUMN
    if len(distinct) > most:
        return {}

    values = distinct.to_pylist()
    stated = _stated_parts(values, terse=header.is_status and not header.is_detail)
    if not parties.has_animals:
        stated |= _lost_addresses(source, header, values)
    if _STATUS_OF_A_LIFE.fullmatch(header.words):
        stated |= {value: FlagKind.DECEASED for value in values if _DEAD.search(plain_words(value))}

    if header.is_detail:
        # The reason for an opt-out is no second opt-out, but it may be that the person has died.
        return _without_kind(stated, FlagKind.OPT_OUT)
    if not header.scope & FlagBits.POST:
        # Under "Email status", "Bad address" says nothing of where someone lives.
        return _without_kind(stated, FlagKind.GONE_AWAY)
    return stated


def _lost_addresses(source: Source, header: Header, values: Sequence[str]) -> dict[str, FlagKind]:
    """Return the values that say "lost", if it is the address that was lost."""
    if _LOST_HEADER.fullmatch(header.words):
        lost = [value for value in values if answer_of(value) is Answer.YES]
    else:
        lost = [value for value in values if value.lower() == "lost"]
    if not lost:
        return {}

    if _LOST_HEADER.fullmatch(header.words) or _BARE_STATUS.fullmatch(header.words):
        context = [*map(plain_words, values), *map(header_words, source.table.column_names)]
        is_address = not any(map(_OTHER_THINGS_LOST.search, context))
    else:
        is_address = header.is_status and bool(_STATUS_OF_AN_ADDRESS.search(header.words))
    return dict.fromkeys(lost, FlagKind.GONE_AWAY) if is_address else {}


def _stated_parts(values: Sequence[str], *, terse: bool) -> dict[str, FlagKind]:
    """Return each part of the values that states a flag, with the flag's kind."""
    stated = {}
    for value in values:
        for part in parts_of(value):
            kind = kind_stated_by(part, terse=terse)
            if kind:
                stated[part] = kind
    return stated


def _without_kind(stated: dict[str, FlagKind], unwanted: FlagKind) -> dict[str, FlagKind]:
    return {value: kind for value, kind in stated.items() if kind is not unwanted}
