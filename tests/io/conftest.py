import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import keyring
import pytest
from keyring.backend import KeyringBackend


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        self.passwords = {}

    def get_password(self, service, username):
        return self.passwords.get((service, username))

    def set_password(self, service, username, password):
        self.passwords[service, username] = password


@pytest.fixture
def own_keyring(monkeypatch):
    """No test reads or writes the user's keyring."""
    monkeypatch.setattr(keyring.core, "_keyring_backend", MemoryKeyring())


@pytest.fixture(scope="session")
def postgres_url():
    """A throwaway PostgreSQL server on loopback, which asks for a password."""
    initdb = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=shutil.which("initdb"))
    if not initdb:
        assert not os.environ.get("CI"), "CI must install PostgreSQL"
        pytest.skip("PostgreSQL is not installed")
    # The server refuses to run as root.
    user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        Path(folder, "password").write_text("s3cret@word")
        if user:
            shutil.chown(folder, user)
        run(
            "initdb",
            "-U",
            "tester",
            "--pwfile=password",
            "--auth=scram-sha-256",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        )
        run(
            "pg_ctl",
            "start",
            "-l",
            "log",
            "-o",
            f"-F -h 127.0.0.1 -p {port} -c unix_socket_directories=",
        )
        yield f"postgresql://tester:s3cret%40word@127.0.0.1:{port}/postgres"
        run("pg_ctl", "stop", "-m", "immediate")
