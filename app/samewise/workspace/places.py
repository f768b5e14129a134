"""Where the user left off in a workspace. It names files, columns and choices, and holds no record values."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import Any

from samewise.workspace.folders import Workspace
from samewise.workspace.text_files import json_text, write_text

_FILE = "left-off.json"


@dataclass(frozen=True)
class Visit(Workspace):
    """A workspace with connections that are not set up in it, where jobs sent over the API could use them."""

    urls: dict[str, str]

    def databases(self) -> dict[str, str]:
        return self.urls

    def _keep_databases(self, urls: dict[str, str]) -> None:
        self.urls.update(urls)


@dataclass(frozen=True)
class Place:
    """`job` is a job as JSON, and `databases` are the connections of its `Visit`."""

    title: str
    job: dict[str, Any]
    databases: dict[str, str]
    page: str
    matched: bool
    cluster: int | None

    @staticmethod
    def last_in(workspace: Workspace) -> Place | None:
        try:
            return Place(**json.loads(workspace.path(_FILE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def keep_in(self, workspace: Workspace) -> None:
        write_text(workspace.path(_FILE), json_text(asdict(self)))
