"""Where the user left off. It names files, columns and choices, and holds no record values."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from typing import Any

from samewise.io.text_files import json_text, write_text
from samewise.library.workspace import Workspace

_FILE = "left-off.json"


@dataclass(frozen=True)
class ScratchWorkspace(Workspace):
    """A workspace that keeps its database connections in memory.

    Written to its folder, they would be open to the jobs that are sent over the API.
    """

    urls: dict[str, str]

    def databases(self) -> dict[str, str]:
        """Return the address of each connection, by its name."""
        return self.urls

    def _keep_databases(self, urls: dict[str, str]) -> None:
        self.urls.update(urls)


@dataclass(frozen=True)
class ResumePoint:
    """What the window had open. `job` is a job as JSON, and `databases` are its connections."""

    title: str
    job: dict[str, Any]
    databases: dict[str, str]
    page: str
    matched: bool
    cluster: int | None

    @staticmethod
    def load(workspace: Workspace) -> ResumePoint | None:
        """Return the workspace's resume point, or None if it has none that can be read."""
        try:
            return ResumePoint(**json.loads(workspace.path(_FILE).read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def save(self, workspace: Workspace) -> None:
        """Make this the workspace's resume point."""
        write_text(workspace.path(_FILE), json_text(asdict(self)))
