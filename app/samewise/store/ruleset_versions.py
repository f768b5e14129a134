"""The versions of a store's rulesets: each one that was applied, with its time and author."""

from __future__ import annotations

import json
from typing import Any

from samewise.approaches.automated.settings import Automated
from samewise.approaches.registry import settings_from_json
from samewise.matching.settings import Settings
from samewise.store.config import saved_rulesets
from samewise.store.history import user_and_time
from samewise.store.results import RulesetVersion, StoreRuleset
from samewise.store.storage import schema
from samewise.store.storage.transaction import Transaction


def keep_versions(transaction: Transaction) -> None:
    """Add a version for each of the store's rulesets that differs from its latest version."""
    rows = transaction.all(schema.RULESET_VERSIONS).to_pylist()
    latest = _latest_by_use(rows)

    added: list[dict[str, Any]] = []
    for saved in saved_rulesets(transaction):
        row = {
            "key": len(rows) + len(added) + 1,
            "name": settings_from_json(saved["settings"]).name,
            "clustering": saved["clustering"],
            "settings": json.dumps(saved["settings"]),
            **user_and_time(),
        }
        if latest.get(_use(row), {}).get("settings") != row["settings"]:
            added.append(row)
    transaction.change(schema.RULESET_VERSIONS, added=schema.RULESET_VERSION.rows(added))


def versions(transaction: Transaction) -> list[RulesetVersion]:
    """Return all the versions, the oldest first."""
    rows = transaction.all(schema.RULESET_VERSIONS).to_pylist()
    latest = _latest_by_use(rows)
    present = saved_rulesets(transaction)

    found: list[RulesetVersion] = []
    for row in rows:
        saved = {"settings": json.loads(row["settings"]), "clustering": row["clustering"]}
        ruleset = StoreRuleset(settings_from_json(saved["settings"]), row["clustering"])
        in_use = latest[_use(row)] is row and saved in present
        remark = _remark(row, rows[: len(found)])
        found.append(RulesetVersion(row["key"], ruleset, row["time"], row["user"], in_use, remark))
    return found


def _remark(row: dict[str, Any], earlier_rows: list[dict[str, Any]]) -> str:
    """Return a phrase that tells a version from the earlier ones of its name, if there are any."""
    namesakes = [earlier for earlier in earlier_rows if earlier["name"] == row["name"]]
    if not namesakes:
        return ""
    for earlier in namesakes:
        if earlier["settings"] == row["settings"]:
            return f"the same as version {earlier['key']}"

    previous = namesakes[-1]
    if _without_model(previous) == _without_model(row):
        return f"version {previous['key']} with its model learned again"
    return f"edited from version {previous['key']}"


def _without_model(row: dict[str, Any]) -> Settings:
    settings = settings_from_json(json.loads(row["settings"]))
    if isinstance(settings, Automated):
        return settings.without_model()
    return settings


def _latest_by_use(rows: list[dict[str, Any]]) -> dict[str | None, dict[str, Any]]:
    return {_use(row): row for row in rows}


def _use(row: dict[str, Any]) -> str | None:
    """Return what a version replaces: None for the clustering ruleset, or else a ruleset's name."""
    return None if row["clustering"] else row["name"].casefold()
