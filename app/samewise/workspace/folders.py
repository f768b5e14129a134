"""A workspace: a folder of saved jobs, settings and database connections."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from samewise.errors import NotFoundError, SamewiseError
from samewise.home import home
from samewise.wording import shown
from samewise.workspace.names import file_name_advice, is_file_name, unused_name
from samewise.workspace.text_files import json_text, write_text

_LONGEST_JOB_NAME = 100


@dataclass(frozen=True)
class Workspace:
    folder: Path

    @staticmethod
    def current() -> Workspace:
        """The one last opened in the window, or else the default."""
        with suppress(OSError, UnicodeError):
            if (folder := Path(_pointer().read_text("utf-8"))).is_absolute() and folder.is_dir():
                return Workspace(folder)
        folder = home() / "workspace"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        return Workspace(folder)

    def make_current(self) -> None:
        write_text(_pointer(), str(self.folder.absolute()))

    def path(self, name: str) -> Path:
        """A file that a job names."""
        return self.folder / name

    def name_of(self, path: Path) -> str:
        """As a job should name a file: from the workspace if it is inside, so that the folder can be moved."""
        path, folder = path.absolute(), self.folder.absolute()
        return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else str(path)

    def holds(self, path: Path) -> bool:
        """Once every link and ".." is followed. A path that plainly leads elsewhere is not even looked at."""
        try:
            return path.is_relative_to(self.folder) and path.resolve().is_relative_to(self.folder.resolve())
        except (OSError, ValueError, RuntimeError):
            return False

    def job_names(self) -> list[str]:
        return sorted((path.stem for path in (self.folder / "jobs").glob("*.json")), key=str.casefold)

    def job_file(self, name: str) -> Path:
        if not is_file_name(name, _LONGEST_JOB_NAME):
            raise SamewiseError(f"{shown(name)} cannot be the name of a job. {file_name_advice(_LONGEST_JOB_NAME)}")
        return self.folder / "jobs" / f"{name}.json"

    def delete_job(self, name: str) -> None:
        try:
            self.job_file(name).unlink(missing_ok=True)
        except OSError as error:
            raise SamewiseError(f'The job "{name}" cannot be deleted: {error.strerror}.') from error

    def databases(self) -> dict[str, str]:
        """The address of each connection, by its name. None holds a password."""
        path = self.folder / "databases.json"
        try:
            saved = json.loads(path.read_bytes()) if path.exists() else {}
            return {name: url.strip() for name, url in saved.items()}
        except (OSError, ValueError, AttributeError) as error:
            raise SamewiseError(f'{path} cannot be read. It should be like {{"crm": "sqlite:///crm.db"}}.') from error

    def database_url(self, name: str) -> str:
        from samewise.sources.passwords import parse_url

        if name not in (known := self.databases()):
            raise NotFoundError(f'The workspace has no database "{name}". It has: {", ".join(known) or "none"}.')
        address = parse_url(known[name])
        if address.get_backend_name() in ("sqlite", "duckdb") and address.database:
            return address.set(database=str(self.path(address.database))).render_as_string()
        return known[name]

    def add_database(self, url: str) -> str:
        """Gives the connection's name. Any password goes to the system keyring."""
        from samewise.sources.passwords import parse_url, remember_password

        address = parse_url(remember_password(url))
        if address.get_backend_name() in ("sqlite", "duckdb") and address.database:
            address = address.set(database=self.name_of(Path(address.database)))
        url, known = address.render_as_string(), self.databases()
        name = next((name for name in known if known[name] == url), None)
        name = name or unused_name(Path(address.database or "").stem or "database", known, " ")
        self._keep_databases({**known, name: url})
        return name

    def _keep_databases(self, urls: dict[str, str]) -> None:
        write_text(self.folder / "databases.json", json_text(urls))


def _pointer() -> Path:
    return home() / "workspace.txt"
