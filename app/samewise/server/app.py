"""The API as a server on this machine's loopback address."""

from __future__ import annotations

import os
import re
import secrets
import socket
import time
from threading import Event, Thread
from typing import Any, Self

import uvicorn
from fastapi import Depends, FastAPI
from fastapi.security import HTTPBearer
from fastapi_offline import FastAPIOffline

from samewise import __version__
from samewise.core.errors import SamewiseError
from samewise.jobs.background import JobQueue
from samewise.library.workspace import Workspace
from samewise.server.backup_routes import backup_routes
from samewise.server.guard import Guard
from samewise.server.refusals import MEANINGS, RefuseWhenStopped, answer_errors
from samewise.server.settings_routes import settings_routes
from samewise.server.store_routes import store_routes
from samewise.server.stores import Stores
from samewise.server.workspace_routes import workspace_routes

HOST = "127.0.0.1"
DEFAULT_PORT = 7701
_SECONDS_TO_FINISH = 5
_POLL_SECONDS = 0.2
_TOKEN_BYTES = 24
_BASE_PATH = re.compile(r"(?:/?[\w~-][\w.~-]*(?:/[\w~-][\w.~-]*)*)?/?", re.ASCII)


def chosen_token() -> str:
    """Return the token in the environment, or else a new random one."""
    return os.environ.get("SAMEWISE_TOKEN") or secrets.token_urlsafe(_TOKEN_BYTES)


class Server:
    """Listens from when it is made, and answers on threads of its own until it is closed.

    Port 0 takes a free one.
    """

    def __init__(
        self,
        stores: Stores,
        workspace: Workspace,
        token: str | None,
        port: int = DEFAULT_PORT,
        base_path: str = "",
    ) -> None:
        prefix = _path_prefix(base_path)
        self._listener = _listen(port)
        self.token = token
        self.port = self._listener.getsockname()[1]
        self.url = f"http://{HOST}:{self.port}{prefix}"
        self.docs_url = f"{self.url}/docs/index.html"
        self._stores = stores
        self._jobs = JobQueue(workspace, stores.for_job)

        config = uvicorn.Config(
            _application(stores, workspace, self._jobs, token, prefix),
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        self._server = uvicorn.Server(config)
        self._stopped = Event()
        self._thread = Thread(target=self._run, name="samewise api", daemon=True)
        self._thread.start()

    def _run(self) -> None:
        try:
            self._server.run([self._listener])
        finally:
            self._stopped.set()

    def wait(self) -> None:
        """Return once the server has stopped."""
        # This must not join the thread. If Ctrl-C interrupts a join, Python takes the thread for
        # finished, and `close` would then close the socket and the stores while they are in use.
        while not self._stopped.is_set():
            time.sleep(_POLL_SECONDS)

    def close(self) -> None:
        """Stop answering, cancel any jobs and close the stores."""
        self._server.should_exit = True
        self._thread.join()
        self._listener.close()
        self._jobs.close()
        self._stores.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _path_prefix(base_path: str) -> str:
    """Return what the path of every route starts with."""
    if not _BASE_PATH.fullmatch(base_path):
        raise SamewiseError(
            f'"{base_path}" cannot be a base path. It should be like /experian-match-api.'
        )
    parts = [part for part in base_path.split("/") if part]
    return "/" + "/".join([*parts, "match"])


def _listen(port: int) -> socket.socket:
    # asyncio turns off Nagle's delay, 40 ms a reply, only on sockets that name their protocol.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    # On Windows, SO_REUSEADDR would let another program take the port as well.
    reuse_option = getattr(socket, "SO_EXCLUSIVEADDRUSE", socket.SO_REUSEADDR)
    try:
        listener.setsockopt(socket.SOL_SOCKET, reuse_option, 1)
        listener.bind((HOST, port))
        listener.listen()
    except (OSError, OverflowError) as error:
        listener.close()
        cause = getattr(error, "strerror", "there is no such port")
        raise SamewiseError(f"Port {port} cannot be used: {cause}. Choose another.") from error
    return listener


def _application(
    stores: Stores, workspace: Workspace, jobs: JobQueue, token: str | None, prefix: str
) -> FastAPI:
    docs = f"{prefix}/docs/"
    app = FastAPIOffline(
        title="Samewise",
        version=__version__,
        docs_url=f"{docs}index.html",
        redoc_url=None,
        openapi_url=f"{docs}openapi.json",
        static_url=f"{docs}static",
        swagger_ui_parameters={"validatorUrl": None},
        redirect_slashes=False,
    )
    refusals: dict[int | str, dict[str, Any]] = {
        status: {"model": list[str], "description": meaning} for status, meaning in MEANINGS.items()
    }
    # Naming 4XX keeps FastAPI from documenting a 422 that is never sent.
    refusals["4XX"] = {"model": list[str], "description": "Refused."}
    # The guard checks the token. This only gives the documentation page its Authorize button.
    documented = [Depends(HTTPBearer(auto_error=False))] if token else []
    about_stores = [store_routes(stores), settings_routes(stores), backup_routes(stores)]
    for routes in [*about_stores, workspace_routes(workspace, jobs)]:
        app.include_router(routes, prefix=prefix, responses=refusals, dependencies=documented)
    answer_errors(app)
    app.add_middleware(Guard, token=token, open_prefix=docs)
    app.add_middleware(RefuseWhenStopped)
    return app
