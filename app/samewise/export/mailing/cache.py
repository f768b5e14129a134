"""Keeping the costly steps of the last mailing list, so that a preview can follow the user."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Generic, TypeVar

from samewise.core.progress import Progress
from samewise.export.do_not_contact import Why, kind_of_register
from samewise.export.mailing.audience import Audience
from samewise.export.mailing.draft import MailingList
from samewise.export.mailing.suppression import Suppression, screen_audience
from samewise.export.spec import Export, Flag
from samewise.matching.engine import Matched
from samewise.standardise.elements import Elements

Value = TypeVar("Value")


class _Last(Generic[Value]):
    """Remembers one value, with the key for which it was worked out."""

    def __init__(self) -> None:
        self._entry: tuple[object, Value] | None = None

    def get(self, key: object, work_out: Callable[[], Value]) -> Value:
        entry = self._entry
        if entry is None or entry[0] != key:
            entry = (key, work_out())
            self._entry = entry
        return entry[1]


class MailingCache:
    """Works out the mailing lists of one result, and repeats only the steps that change."""

    def __init__(self, matched: Matched, elements: Elements | None) -> None:
        self._matched = matched
        self._elements = elements
        self._audience: _Last[Audience] = _Last()
        self._suppression: _Last[Suppression] = _Last()
        self._list: _Last[MailingList] = _Last()

    def mailing_list(
        self,
        export: Export,
        do_not_contact: Mapping[str, Why],
        flags: Sequence[Flag],
        progress: Progress,
    ) -> MailingList:
        """Return the export's list. The `flags` include those of the do-not-contact sources."""
        matched = self._matched
        elements = self._elements
        audience = self._audience.get(
            (set(do_not_contact), export.line_up),
            lambda: Audience(matched, do_not_contact, export.line_up, elements),
        )

        registers = [source for source in matched.records.sources if source.name in do_not_contact]
        kinds = {source.name: kind_of_register(source, flags) for source in registers}
        suppression = self._suppression.get(
            (do_not_contact, kinds),
            lambda: screen_audience(matched, audience, do_not_contact, kinds, elements, progress),
        )

        own_flags = [flag for flag in flags if flag.source not in do_not_contact]
        choices = replace(export, columns=None, also=(), tidy=None, tidy_beside=False, file="")
        return self._list.get(
            (audience, suppression, choices),
            lambda: MailingList(export, audience, own_flags, suppression),
        )
