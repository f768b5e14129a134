"""The sheets of a mailing list: the letters, and the removed rows with their reasons."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from samewise.core.arrays import Ints
from samewise.core.records import take_rows
from samewise.core.tags import Tag
from samewise.core.wording import counted, listed
from samewise.export.flags.bits import FlagBits, has_any
from samewise.export.flags.passing import Flags
from samewise.export.mailing.addressing import Names, address_letters, written_names
from samewise.export.mailing.audience import Audience
from samewise.export.mailing.letters import choose_letters
from samewise.export.mailing.opt_outs import NarrowOptOuts
from samewise.export.mailing.persons import Persons
from samewise.export.mailing.removal import STEP_OF_REGISTER, Step, find_removed, has_value
from samewise.export.mailing.suppression import Suppression
from samewise.export.merged_rows import MergedRows
from samewise.export.merging.merge import Merge
from samewise.export.result_columns import RECORDS_MERGED, SOURCE_COLUMN, ResultColumns
from samewise.export.sheets import Draft, LazyColumn
from samewise.export.spec import Column, Export, Flag
from samewise.export.tidying.tidier import Tidier
from samewise.standardise.texts import BLANK, joined

_OWN_REASONS = {
    Step.DECEASED: "Marked as deceased",
    Step.OPTED_OUT: "Opted out of post",
    Step.GONE_AWAY: "Marked as gone away",
    Step.NO_ADDRESS: "Needs a street, a building or a box, and a town or a postcode",
}
# Each of these is followed by the ID of the row that is the cause.
_PASSED_REASONS = {
    Step.DECEASED: "May be the person who has died in record",
    Step.OPTED_OUT: "Covered by the opt-out in record",
    Step.SCREENED: "Covered by the do-not-contact entry for record",
    Step.GONE_AWAY: "May be the person who has gone away in record",
    Step.DUPLICATE: "The letter goes to record",
}


class MailingList:
    """Decides who gets a letter. Only the rows that are shown are then worded and tidied."""

    def __init__(
        self, export: Export, audience: Audience, flags: Sequence[Flag], suppression: Suppression
    ) -> None:
        self._audience = audience
        self._flags = Flags(audience.layout, flags)
        self._narrow_opt_outs = NarrowOptOuts(audience.layout, flags, export.opt_outs)
        self._suppression = suppression
        self._exclusions = export.leave_out
        self._columns = ResultColumns(audience.matched, audience.elements)
        self._merge = Merge(audience.matched, audience.layout, export.level, audience.elements)
        self._persons = Persons(audience)

        removal = find_removed(
            export,
            audience,
            self._persons,
            self._merge.labels,
            self._flags,
            self._narrow_opt_outs,
            suppression,
        )
        self._letters = choose_letters(
            audience, self._persons, removal, self._merge, export.keep, self._flags
        )

    def draft(self, export: Export, shown: slice) -> Draft:
        """Draft the letters, with the removed rows on the second sheet."""
        audience = self._audience
        letters = self._letters
        context = audience.matched.context
        kept = letters.kept[shown]

        # The names ascend by their letters, so those of the shown letters come first.
        name_count = np.searchsorted(letters.letter_of, kept.max(initial=-1), "right")
        letter_of = letters.letter_of[:name_count]
        names = written_names(audience, self._persons, letters.named[:name_count])
        addressees, salutations = address_letters(names, letter_of, context.country)

        merged = self._merge.whole_rows(kept)
        if self._flags.columns:
            labels = self._merge.labels_around(np.flatnonzero(self._flags.personal))
            self._flags.pass_on(merged, labels)
        self._rename_couples(merged, names, letter_of)

        added: dict[str, LazyColumn] = {
            "addressee": lambda: addressees,
            "salutation": lambda: salutations,
            RECORDS_MERGED: lambda: self._merge.sizes[self._merge.labels[kept]],
        }
        offered = self._columns.of_records(merged.table, kept, self._source_column, added)
        first_columns = (offered.renamed["addressee"], offered.renamed["salutation"])
        offered = replace(offered, usual=(*first_columns, *offered.usual))
        tidier = Tidier(export, audience.layout, merged, context, audience.elements.take(kept))
        return Draft(
            "Mailing list",
            len(letters.kept),
            tidier.lined_up(offered),
            second_sheet=partial(self._removed_sheet, shown),
            notes=self._notes,
            steps=self._counts,
        )

    @property
    def _source_column(self) -> list[str]:
        return [SOURCE_COLUMN] if len(self._audience.matched.records.sources) > 1 else []

    @cached_property
    def _counts(self) -> dict[str, int]:
        """The rows of the list, those that each step removes, and those that are left."""
        counts = np.bincount(self._letters.steps, minlength=len(Step))
        by_step = {step.caption: int(counts[step]) for step in Step}
        if not self._exclusions:
            del by_step[Step.LEFT_OUT.caption]
        if not self._suppression.found:
            del by_step[Step.SCREENED.caption]
        return {"Rows in the list": len(self._audience), **by_step}

    @cached_property
    def _notes(self) -> tuple[str, ...]:
        notes = list(self._suppression.notes)
        sources = [source.name for source in self._audience.matched.records.sources]
        if len(sources) > 1 and not self._suppression.found:
            notes.append(f"Mailed: {listed(sources, 'and')}. No do-not-contact list was used.")
        if sum(unit.is_address for unit in self._audience.layout.units) > 1:
            notes.append(f'The letters go to the address in "{self._audience.address_column}".')
        ignored = [f'"{column}"' for column in dict.fromkeys(self._narrow_opt_outs.ignored)]
        if ignored:
            notes.append(
                f"The opt-outs in {listed(ignored, 'and')} stop no letter. "
                "To remove those rows, leave them out by value."
            )
        for exclusion in self._exclusions:
            if not has_value(self._audience, exclusion).any():
                notes.append(f'No row has "{exclusion.value}" in the column "{exclusion.column}".')

        cluster_ids = self._audience.matched.clusters.ids[self._letters.kept]
        left_apart = len(cluster_ids) - np.count_nonzero(np.bincount(cluster_ids))
        if left_apart:
            rows = counted(int(left_apart), "row")
            notes.append(f"{rows} with only a weaker match stayed in the list.")
        if self._audience.is_of_people:
            notes.append("Each person gets a letter. For one a household, find households instead.")
        return tuple(notes)

    def _rename_couples(self, merged: MergedRows, names: Names, letter_of: Ints) -> None:
        """Where one of a couple is removed, leave only the other in the columns of the name."""
        name = self._audience.name
        rows = np.intersect1d(self._letters.partly_removed, merged.kept)
        if name is None or not len(rows):
            return
        other = names.take(np.searchsorted(letter_of, rows))
        texts = {
            Tag.NAME: other.full,
            Tag.TITLE: other.title,
            Tag.FORENAMES: other.forenames,
            Tag.SURNAME: joined(other.surname, other.suffix),
        }
        places = np.searchsorted(merged.kept, rows)
        for field in name.fields:
            assert field.tag
            # A second column with the same tag, such as a middle name, is emptied.
            merged.put(field.name, places, texts.pop(field.tag, pa.repeat(BLANK, len(rows))), rows)

    def _removed_sheet(self, shown: slice, chosen: Sequence[Column]) -> tuple[int, pa.Table]:
        """Return the number of removed rows, and those rows as they came, with the reasons."""
        all_rows = np.flatnonzero(self._letters.steps != Step.KEPT)
        rows = all_rows[shown]
        table = take_rows(self._audience.layout.table, rows)
        offered = self._columns.of_records(table, rows, self._source_column)

        captions = pa.array([step.caption for step in Step])
        added: dict[str, LazyColumn] = {
            "removed_as": lambda: captions.take(self._letters.steps[rows]),
            "reason": partial(self._reasons, rows),
        }
        headings = {column.name: column for column in chosen}
        columns = [headings.get(name, Column(name)) for name in offered.usual]
        if len({column.heading or column.name for column in columns}) < len(columns):
            columns = [replace(column, heading="") for column in columns]
        return len(all_rows), offered.table(columns, added)

    def _reasons(self, rows: Ints) -> pa.StringArray:
        steps = self._letters.steps[rows]
        causes = self._letters.causes[rows]
        own = pa.array([_OWN_REASONS.get(step, "") for step in Step]).take(steps)
        passed = pa.array([_PASSED_REASONS.get(step, "") for step in Step]).take(steps)
        reasons = pc.if_else(causes == rows, own, joined(passed, self._record_names(causes)))

        is_opted_out = (steps == Step.OPTED_OUT) & ~has_any(self._flags.bits[rows], FlagBits.POST)
        for column, is_stopped in self._narrow_opt_outs.stopping.items():
            reason = f'The opt-out in "{column}" may cover this letter'
            reasons = pc.if_else(is_opted_out & is_stopped[rows], reason, reasons)
        for kind, screened in self._suppression.found.items():
            is_listed = (steps == STEP_OF_REGISTER[kind]) & screened.removed[rows]
            reasons = pc.if_else(is_listed, screened.explanations.take(rows), reasons)
        for exclusion in reversed(self._exclusions):
            value = f'"{exclusion.value}"' if exclusion.value else "blank"
            is_left_out = has_value(self._audience, exclusion)[rows]
            reasons = pc.if_else(is_left_out, f"{exclusion.column} is {value}", reasons)
        return reasons

    def _record_names(self, rows: Ints) -> pa.StringArray:
        """Return each row's ID, with its source if the list has several."""
        records = self._audience.matched.records
        ids = records.unique_ids().take(rows).combine_chunks()
        if len(records.sources) == 1:
            return ids
        sources = pa.array([f"of {source.name}" for source in records.sources])
        return joined(ids, sources.take(records.source_of(rows)))
