"""Bringing a store that an earlier version wrote up to date, and recording what that changed."""

from __future__ import annotations

from dataclasses import asdict

import numpy as np

from samewise import __version__
from samewise.approaches.automated.settings import Automated
from samewise.core.arrays import Ints
from samewise.core.progress import Progress
from samewise.standardise import pipeline
from samewise.store import history
from samewise.store.backups import back_up
from samewise.store.config import StoreConfig, save_settings
from samewise.store.conversion import Effect
from samewise.store.maintenance.changes import Pending, describe_change
from samewise.store.maintenance.configuring import configure
from samewise.store.maintenance.rebuilding import rematch
from samewise.store.maintenance.seniority import with_seniority
from samewise.store.results import StoreRuleset, Upgrade
from samewise.store.ruleset_versions import keep_versions
from samewise.store.storage import migrations, schema
from samewise.store.storage.arrays import is_in, union
from samewise.store.storage.rows import Rows
from samewise.store.storage.table_file import Storage
from samewise.store.storage.transaction import Transaction


def upgrade(storage: Storage, progress: Progress) -> Upgrade | None:
    """Back up, migrate and match again a store of an earlier format or standardiser.

    Its cluster IDs are kept. Return what changed, or None if the store was up to date.
    """
    database = storage.database
    file_format = database.header["format"]
    standardiser = database.header["standardiser"]
    if file_format == schema.FORMAT and standardiser == pipeline.STANDARDISER_VERSION:
        return None

    database.check_writable()
    tables = migrations.migrate(storage.tables, file_format)
    config = StoreConfig(Transaction(tables).all)
    must_learn = any(_lacks_model(ruleset) for ruleset in config.rulesets)
    pending = _match_again(Transaction(tables), config, must_learn, progress)
    transaction = pending.transaction
    regrouped = _regrouped_records(pending.effect)

    # The backup comes last, so that an upgrade that is cancelled while matching leaves none.
    backup = back_up(database)
    report = Upgrade(
        from_version=str(database.header.get("written_by")),
        to_version=__version__,
        time=history.user_and_time()["time"],
        backup=backup.name,
        learned_again=must_learn,
        moved_records=int((regrouped["old"] != regrouped["new"]).sum()),
        merged_clusters=_count_divided(regrouped["new"], regrouped["old"]),
        split_clusters=_count_divided(regrouped["old"], regrouped["new"]),
    )
    save_settings(transaction, upgrade=asdict(report))
    transaction.change(schema.REGROUPED, transaction.all(schema.REGROUPED), regrouped)
    keep_versions(transaction)
    history.log(transaction, "upgrade", pending.change.summary)
    storage.commit(transaction, progress)
    return report


def _lacks_model(ruleset: StoreRuleset) -> bool:
    """Return whether a ruleset needs a model, and was saved with one that cannot be used."""
    settings = ruleset.settings
    return isinstance(settings, Automated) and settings.model is None


def _match_again(
    transaction: Transaction, config: StoreConfig, must_learn: bool, progress: Progress
) -> Pending:
    """Work out the store's clusters afresh, and keep each one's surviving record."""
    if must_learn:
        lexicon = config.context.lexicon
        pending = configure(transaction, config, config.rulesets, lexicon, {}, True, progress)
    else:
        pending = describe_change("upgrade", transaction, config, rematch(transaction, progress))
    return with_seniority(pending.summarised(), config)


def _regrouped_records(effect: Effect) -> Rows:
    """Return the old and new cluster IDs of all the records whose cluster has changed."""
    # An upgrade adds and deletes no record, so the metadata before and after line up.
    old = effect.before["cluster"]
    new = effect.after["cluster"]
    has_moved = old != new
    changed_clusters = union(old[has_moved], new[has_moved])

    is_regrouped = is_in(old, changed_clusters) | is_in(new, changed_clusters)
    ids = effect.after["key"][is_regrouped]
    return schema.REGROUPING.rows(ids, old=old[is_regrouped], new=new[is_regrouped])


def _count_divided(clusters: Ints, other_clusters: Ints) -> int:
    """Return how many clusters have records in more than one cluster of another clustering."""
    pairs = np.unique(np.stack([clusters, other_clusters]), axis=1)
    _, parts = np.unique(pairs[0], return_counts=True)
    return int((parts > 1).sum())
