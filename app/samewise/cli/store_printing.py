"""Printing what was done to a store, in the same way for every command."""

from __future__ import annotations

from typing import TYPE_CHECKING

from samewise.cli.terminal import print_message, print_result

if TYPE_CHECKING:
    from samewise.store.results import Change, Cluster
    from samewise.store.store import Store

_MEMBERS_SHOWN = 10


def print_notices(store: Store) -> None:
    """Print that a store which has just been opened may be behind, or was upgraded."""
    for notice in store.take_notices():
        print_message(notice)

    upgrade = store.upgrades.on_opening
    if upgrade and upgrade.moved_records:
        print_message(
            f'To see the records: samewise store upgrade "{store.path}" --changes regrouped.csv'
        )


def print_change(store: Store, change: Change) -> None:
    """Print what a change did, the clusters before and after it, and its side effects."""
    print_result(f"{change.action.capitalize()}: {change.summary}")
    with_sources = len(store.source_names) > 1
    for cluster in change.before.clusters:
        print_result(f"  before {_cluster_line(cluster, with_sources)}")
    for cluster in change.after.clusters:
        print_result(f"  after  {_cluster_line(cluster, with_sources)}")
    for cluster in change.after.clusters:
        if cluster.ambiguous:
            print_message(
                f"Cluster {cluster.id} is ambiguous: it matches records that a decision or a "
                "@never rule keeps apart, so it joins neither side. To choose one, decide that "
                "they are the same."
            )
    print_side_effects(change)


def print_side_effects(change: Change) -> None:
    """Print what became of deleted records' flags, of oversized blocks and of decisions."""
    from samewise.store.flag_transfers import transfer_lines

    for line in transfer_lines(change.flag_transfers):
        print_result(line)
    for crossing in change.crossings:
        if crossing.skipped:
            state = "is now over its limit, and skipped"
        elif crossing.split:
            state = "is now over its limit, and split"
        else:
            state = "is within its limit again"
        print_message(
            f'A block of {crossing.size_after:,} records under the key "{crossing.key}" {state}.'
        )
    for decision in change.withdrawn:
        print_message(f"Withdrawn: {decision}.")
    for decision in change.suspended:
        print_message(f"Suspended until it is confirmed: {decision}.")


def print_rulesets(store: Store) -> None:
    """Print each of the store's rulesets, and what it is used for."""
    details = store.details()
    management = "on" if details.cluster_management else "off"
    clustering = f"clustering, with cluster management {management}"
    for ruleset in details.rulesets:
        use = clustering if ruleset.clustering else "search only"
        print_result(f"Ruleset {ruleset.name}: {use}")


def print_backups_left(store: Store, remove: bool, warning: str) -> None:
    """Remove the store's backups and say how that went, or else name them under a warning."""
    from samewise.store.backups import BackupState, backup_lines

    if not remove:
        lines = backup_lines(store.backups.all())
        if lines:
            print_message("\n  ".join([warning, *lines]))
            print_message(f'To remove them: samewise store backups "{store.path}" --remove')
        return

    left = []
    for backup in store.backups.remove_all():
        if backup.state is BackupState.REMOVED:
            print_message(f"Removed {backup.path.name} from {backup.path.parent}")
        else:
            left.append(backup)
    if left:
        print_message("\n  ".join([warning, *backup_lines(left)]))


def suggest_learning(store: Store) -> None:
    """Advise `samewise store learn` if the store has outgrown what it learned."""
    if store.details().suggests_learning:
        print_message(
            "The store has grown by half since it learned from its records. "
            "Consider: samewise store learn"
        )


def level_name(status: int) -> str:
    """Return the name of a match level, or "alone" for a record that matches no other."""
    from samewise.rules.language.plan import LEVEL_NAMES

    return (*LEVEL_NAMES, "alone")[status]


def _cluster_line(cluster: Cluster, with_sources: bool) -> str:
    labels = ", ".join(member.label(with_sources) for member in cluster.members[:_MEMBERS_SHOWN])
    line = f"cluster {cluster.id} ({level_name(cluster.status)}): {labels}"
    not_shown = len(cluster.members) - _MEMBERS_SHOWN
    if not_shown > 0:
        line += f" and {not_shown:,} more"
    return line
