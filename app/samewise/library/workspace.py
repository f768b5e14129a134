"""The workspace, which is a folder of saved jobs, settings and database connections."""

from __future__ import annotations

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from samewise.core.errors import NotFoundError, SamewiseError
from samewise.core.home import home_location
from samewise.core.naming import file_name_advice, is_file_name, unused_name
from samewise.core.wording import shown
from samewise.io.text_files import json_text, write_text

_LONGEST_JOB_NAME = 100
_JOBS_FOLDER = "jobs"
_DATABASES_FILE = "databases.json"
# The URL of one of these databases names a file.
_FILE_BACKENDS = ("sqlite", "duckdb")


@dataclass(frozen=True)
class Workspace:
    """A workspace finds the jobs, files and database connections that belong to one folder."""

    folder: Path

    @staticmethod
    def current() -> Workspace:
        """Return the workspace that was opened last, and make its folder if that is possible."""
        workspace = Workspace.last_opened()
        with suppress(OSError):
            workspace.folder.mkdir(parents=True, exist_ok=True)
        return workspace

    @staticmethod
    def last_opened() -> Workspace:
        """Return the workspace that the window opened last, or else the default one."""
        with suppress(OSError, UnicodeError):
            folder = Path(_current_workspace_file().read_text("utf-8"))
            if folder.is_absolute() and folder.is_dir():
                return Workspace(folder)

        return Workspace(home_location() / "workspace")

    def make_current(self) -> None:
        """Remember this workspace as the one to use from here on."""
        write_text(_current_workspace_file(), str(self.folder.absolute()))

    def path(self, name: str) -> Path:
        """Return the path of a file that a job names."""
        return self.folder / name

    def name_of(self, path: Path) -> str:
        """Return the name that a job should use for a file.

        It is relative if the file is inside the workspace, so that the folder can be moved.
        """
        path = path.absolute()
        folder = self.folder.absolute()
        if path.is_relative_to(folder):
            return path.relative_to(folder).as_posix()
        return str(path)

    def holds(self, path: Path) -> bool:
        """Return whether a path is inside the workspace, once every link and ".." is followed."""
        # A path that plainly leads elsewhere is refused without touching the file system.
        if not path.is_relative_to(self.folder):
            return False
        try:
            return path.resolve().is_relative_to(self.folder.resolve())
        except (OSError, ValueError, RuntimeError):
            return False

    def job_names(self) -> list[str]:
        """Return the names of the saved jobs, in alphabetical order."""
        files = (self.folder / _JOBS_FOLDER).glob("*.json")
        return sorted((file.stem for file in files), key=str.casefold)

    def job_file(self, name: str) -> Path:
        """Return where the job of this name is saved, or raise an error if it is no valid name."""
        if not is_file_name(name, _LONGEST_JOB_NAME):
            advice = file_name_advice(_LONGEST_JOB_NAME)
            raise SamewiseError(f"{shown(name)} cannot be the name of a job. {advice}")
        return self.folder / _JOBS_FOLDER / f"{name}.json"

    def delete_job(self, name: str) -> None:
        """Delete a saved job, if it exists."""
        try:
            self.job_file(name).unlink(missing_ok=True)
        except OSError as error:
            raise SamewiseError(f'The job "{name}" cannot be deleted: {error.strerror}.') from error

    def databases(self) -> dict[str, str]:
        """Return the URL of each database connection, by its name. No URL holds a password."""
        path = self.folder / _DATABASES_FILE
        try:
            if not path.exists():
                return {}
            saved = json.loads(path.read_bytes())
            return {name: url.strip() for name, url in saved.items()}
        except (OSError, ValueError, AttributeError) as error:
            raise SamewiseError(
                f'{path} cannot be read. It should be like {{"crm": "sqlite:///crm.db"}}.'
            ) from error

    def database_url(self, name: str) -> str:
        """Return the URL of a named connection. A file in it is looked for from the workspace."""
        # This is imported late, because the database libraries are slow to load.
        from samewise.io.databases.passwords import parse_url

        urls = self.databases()
        if name not in urls:
            known_names = ", ".join(urls) or "none"
            raise NotFoundError(f'The workspace has no database "{name}". It has: {known_names}.')

        address = parse_url(urls[name])
        if address.get_backend_name() in _FILE_BACKENDS and address.database:
            file = self.path(address.database)
            return address.set(database=str(file)).render_as_string()
        return urls[name]

    def add_database(self, url: str) -> str:
        """Save a connection and return its name. Any password goes to the system keyring."""
        from samewise.io.databases.passwords import parse_url, remember_password

        address = parse_url(remember_password(url))
        if address.get_backend_name() in _FILE_BACKENDS and address.database:
            address = address.set(database=self.name_of(Path(address.database)))
        saved_url = address.render_as_string()

        urls = self.databases()
        name = next((name for name in urls if urls[name] == saved_url), None)
        if not name:
            wanted_name = Path(address.database or "").stem or "database"
            name = unused_name(wanted_name, urls, " ")

        urls[name] = saved_url
        self._keep_databases(urls)
        return name

    def _keep_databases(self, urls: dict[str, str]) -> None:
        """Save the connections. A subclass may keep them elsewhere."""
        write_text(self.folder / _DATABASES_FILE, json_text(urls))


def _current_workspace_file() -> Path:
    """Return the file that holds the path of the current workspace."""
    return home_location() / "workspace.txt"
