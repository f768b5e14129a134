"""A slow model of what a store should hold: a fresh match, and the ID rules as written."""

from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from samewise.core.progress import Progress
from samewise.core.records import Records
from samewise.matching.clustering.procedure import Decisions
from samewise.matching.comparing.evaluation import Pairs
from samewise.matching.engine import match
from samewise.matching.prepared import Prepared
from samewise.rules.language.plan import NO_MATCH
from store.samples import source


@dataclass
class Contents:
    """All that undo takes back. `records` maps an internal ID to a source's name and values."""

    records: dict = field(default_factory=dict)
    decisions: dict = field(default_factory=dict)
    suspended: set = field(default_factory=set)
    cluster_of: dict = field(default_factory=dict)
    forwards: dict = field(default_factory=dict)
    ever_cluster_ids: set = field(default_factory=set)

    def copy(self):
        return Contents(**{name: value.copy() for name, value in vars(self).items()})


class Model:
    def __init__(self, layouts):
        self.layouts = layouts
        self.now = Contents()
        self.counter = 0
        self.edited = set()

    def as_records(self, records):
        def rows(name):
            return [
                [values[column] for column in self.layouts[name]]
                for of, values in records
                if of == name
            ]

        return Records(
            tuple(source(rows(name), columns, name) for name, columns in self.layouts.items())
        )

    def row_order(self):
        return sorted(
            self.now.records,
            key=lambda one: (list(self.layouts).index(self.now.records[one][0]), one),
        )

    def find(self, name, unique_id):
        return next(
            (
                i
                for i, (of, values) in self.now.records.items()
                if (of, values["Id"]) == (name, unique_id)
            ),
            None,
        )

    def put(self, name, values, context=None, settings=None):
        if (record := self.find(name, values["Id"])) is None:
            self.counter += 1
            self.now.records[self.counter] = name, dict.fromkeys(self.layouts[name], "") | values
            return
        old = self.now.records[record]
        new = self.now.records[record] = name, old[1] | values
        if any(
            old[1][column] != new[1][column] for column, tag in self.layouts[name].items() if tag
        ):
            self.edited.add(record)
            own = {pair for pair in self.now.decisions if record in pair}
            if own and not self._still_itself(old, new, context, settings):
                self.now.suspended |= own

    def delete(self, record):
        del self.now.records[record]
        self.now.decisions = {
            pair: same for pair, same in self.now.decisions.items() if record not in pair
        }
        self.now.suspended &= set(self.now.decisions)

    def in_force(self, same):
        return [
            pair
            for pair, one in self.now.decisions.items()
            if one == same and pair not in self.now.suspended
        ]

    def contradicts(self, pair, same):
        joined = {record: {record} for record in self.now.records}
        for one, other in self.in_force(True) + [pair] * same:
            both = joined[one] | joined[other]
            joined |= dict.fromkeys(both, both)
        return any(
            other in joined[one] for one, other in self.in_force(False) + [pair] * (not same)
        )

    def rebuilt(self, context, settings):
        ids = self.row_order()
        pairs = (
            [[ids.index(one) for one in pair] for pair in self.in_force(same)]
            for same in (True, False)
        )
        decisions = Decisions(*(np.array(own, np.int32).reshape(-1, 2) for own in pairs))
        prepared = Prepared.within(context, self.as_records([self.now.records[one] for one in ids]))
        return match(prepared, settings, Progress(), decisions)

    def rename(self, labels):
        """Give IDs to the clusters of a rebuild."""
        now, edited = self.now, self.edited
        by_label = sorted(zip(labels, self.row_order(), strict=True))
        clusters = sorted(
            tuple(record for _, record in own) for _, own in groupby(by_label, lambda pair: pair[0])
        )
        holder = {record: cluster for cluster in clusters for record in cluster}
        old = {record: name for record, name in now.cluster_of.items() if record in holder}
        offers = {cluster: [] for cluster in clusters}
        for name in set(old.values()):
            own = [record for record in old if old[record] == name]
            strayed = [
                one
                for one in own
                if one in edited and any(old.get(mate, name) != name for mate in holder[one])
            ]
            counted = set(own) - set(strayed) or set(own)
            held = [
                counted.intersection(cluster)
                for cluster in clusters
                if counted.intersection(cluster)
            ]
            offers[
                holder[min(max(held, key=lambda records: (len(records), -min(records))))]
            ].append(name)
        now.cluster_of = {}
        for cluster in clusters:
            brought = {
                name: [record for record in cluster if old.get(record) == name]
                for name in offers[cluster]
            }
            if brought:
                name = min(brought, key=lambda name: (-len(set(brought[name]) - edited), name))
                now.forwards |= {
                    other: records for other, records in brought.items() if other != name
                }
            elif (name := cluster[0]) in now.ever_cluster_ids:
                name = self.counter = self.counter + 1
            now.ever_cluster_ids.add(name)
            now.cluster_of |= dict.fromkeys(cluster, name)
        self.edited = set()

    def cluster_called(self, name):
        if name in self.now.cluster_of.values():
            return name
        return next(
            (
                self.now.cluster_of[one]
                for one in self.now.forwards.get(name, ())
                if one in self.now.records
            ),
            None,
        )

    def _still_itself(self, old, new, context, settings):
        prepared = Prepared.within(context, self.as_records([old, new]))
        judge = settings.judge(prepared.elements.supplied)
        pair = Pairs(prepared.comparer, np.array([0]), np.array([1]))
        if prepared.copy_groups(judge).first_copy[1] == 0:
            return True
        return judge.verdicts(pair).level[0] < NO_MATCH and not (
            judge.never and pair.holds(judge.never)[0]
        )
