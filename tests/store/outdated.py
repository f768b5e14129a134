"""A store whose upgrade regroups it."""

from unittest.mock import patch

import making
from samewise.core.progress import Progress
from samewise.library.presets import load_preset
from samewise.standardise import pipeline
from samewise.store.config import save_rulesets
from samewise.store.results import StoreRuleset
from store.samples import PEOPLE, built, source

ZOE = "e1 | Mrs Zoe Quennell | 2 Fore Street | Looe | PL13 1AA |"
# Each regrouped record, with its old and its new cluster ID.
REGROUPED = [("b1", 4, 4), ("b2", 5, 4), ("d1", 7, 7), ("e1", 7, 8)]


def outdated(path, passphrase=None):
    """Write a store under an earlier standardiser, which seems to have matched on surname alone."""
    surnames = making.rule_settings("Match.L0={Surname[ExactMatch]}")
    earlier = patch.object(pipeline, "STANDARDISER_VERSION", pipeline.STANDARDISER_VERSION - 1)
    people = source(PEOPLE + ZOE)
    with (
        earlier,
        built(path, people, settings=surnames, passphrase=passphrase) as store,
        store._shared.transaction() as (transaction, _),
    ):
        save_rulesets(transaction, [StoreRuleset(load_preset("GBR_Individual_Default"))])
        store._shared.storage.commit(transaction, Progress())
    return path
