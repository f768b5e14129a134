"""Which opt-outs stop a letter, of those that are not plainly from post.

Nothing says what the letter is. So an opt-out from some messages, such as "No catalogue", stops it
unless those messages are plainly of another sort.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from samewise.core.arrays import Bools
from samewise.export.flags.bits import FlagBits, has_any
from samewise.export.flags.columns import bits_by_row, place_column
from samewise.export.flags.parties import names_another_party
from samewise.export.flags.subjects import channels_in, known_subject
from samewise.export.flags.values import answer_of
from samewise.export.flags.words import header_words, plain_words
from samewise.export.lining_up import Layout
from samewise.export.spec import Flag, FlagKind


class NarrowOptOuts:
    """Reads the opt-outs among the `flags` in force, of which the user gave the `stated` ones.

    `stopping` marks, by column, the rows whose opt-out may cover the letter. `ignored` names the
    columns in which people have opted out, but which stop no letter.
    """

    def __init__(self, layout: Layout, flags: Sequence[Flag], stated: Sequence[Flag]) -> None:
        self.stopping: dict[str, Bools] = {}
        self.ignored: list[str] = []
        stated_columns = {(flag.source, flag.column) for flag in stated}
        for flag in flags:
            if flag.kind is FlagKind.OPT_OUT:
                self._read(layout, flag, is_stated=(flag.source, flag.column) in stated_columns)

    def _read(self, layout: Layout, flag: Flag, *, is_stated: bool) -> None:
        column = place_column(layout, [flag]).column
        values = [value for value in flag.values if _may_cover(flag.column, value, is_stated)]
        if values and column.possible_bits & FlagBits.OWN_COLUMN_ONLY:
            placed = place_column(layout, [replace(flag, values=tuple(values))])
            is_stopped = has_any(bits_by_row(layout, [placed]), FlagBits.OWN_COLUMN_ONLY)
            self.stopping[flag.column] = is_stopped | self.stopping.get(flag.column, False)
        elif not column.possible_bits & FlagBits.POST and column.bits.any():
            self.ignored.append(flag.column)


def _may_cover(column: str, value: str, is_stated: bool) -> bool:
    """Return whether the messages that a column's value refuses may include the letter."""
    heading = header_words(column)
    words = heading if answer_of(value) else f"{heading} {plain_words(value)}"
    channels = channels_in(words)
    if channels and FlagBits.POST not in channels:
        return False
    if is_stated:
        return True
    is_from_others = FlagBits.SHARING in channels
    return not (is_from_others or known_subject(words) or names_another_party(heading))
