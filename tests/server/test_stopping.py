"""Stopping `samewise serve` prints no traceback."""

import re
import signal
import socket
import subprocess
import sys

import httpx
import pytest

from samewise.library.workspace import Workspace
from samewise.server import app
from samewise.server.stores import Stores


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals.")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_request_that_is_under_way_is_answered_after_a_signal(build, tmp_path, stop):
    build("DEMO")
    command = [sys.executable, "-m", "samewise", "serve", tmp_path, "--port=0", "--no-token"]

    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
    ) as server:
        listening = next(line for line in server.stderr if "Listening" in line)
        port = int(re.search(r":(\d+)/", listening)[1])
        with unfinished_request(port) as client:
            server.send_signal(stop)
            server.send_signal(stop)
            client.sendall(b"}")
            assert client.recv(100).startswith(b"HTTP/1.1 200")
        assert (server.stderr.read(), server.wait()) == ("", 0)


def test_a_request_that_never_ends_is_refused_quietly(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(app, "_SECONDS_TO_FINISH", 0)
    server = app.Server(Stores(folder=tmp_path), Workspace(tmp_path), None, 0)
    with unfinished_request(server.port) as client:
        server.close()
        assert client.recv(100).startswith(b"HTTP/1.1 503")
    assert not any(record.exc_info for record in caplog.records)


def unfinished_request(port):
    """Return a connection on which a search has been sent, all but its last byte."""
    body = '{"fields": {"": [{"NAME": "Ida Nash"}]}}'
    client = socket.create_connection((app.HOST, port))
    client.sendall(
        f"POST /match/store/DEMO/search HTTP/1.1\r\nHost: {app.HOST}:{port}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body[:-1]}".encode()
    )
    # Once a later request has been answered, the server has begun on this one.
    httpx.get(f"http://{app.HOST}:{port}/match/store", trust_env=False, timeout=60)
    return client
