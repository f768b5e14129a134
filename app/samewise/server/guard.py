"""What every request must pass before it reaches a route."""

from __future__ import annotations

import re
from secrets import compare_digest

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samewise.core.logs import component_logger, fault_trace
from samewise.server.refusals import refusal

log = component_logger("api")
MOST_BODY_BYTES = 4 << 20
_THIS_MACHINE = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)
_TOO_LARGE = f"A request's body may have at most {MOST_BODY_BYTES >> 20} MiB."


class Guard:
    """Keeps out web pages and other users' programs, limits the body, and hides faults' messages.

    A fault's message could quote a record. Paths that start with `open_prefix` need no token.
    """

    def __init__(self, app: ASGIApp, token: str | None, open_prefix: str) -> None:
        self._app = app
        self._token = token
        self._open_prefix = open_prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = self._refusal(scope["path"], Headers(scope=scope))
        if refused:
            await refused(scope, receive, send)
            return

        body = await _read_body(receive)
        if body is None:
            return
        if len(body) > MOST_BODY_BYTES:
            await refusal(413, _TOO_LARGE)(scope, receive, send)
            return

        try:
            await self._app(scope, _replaying(body, receive), send)
        except Exception as error:
            log.error("A request met a fault: %s", fault_trace(error))
            fault = refusal(500, "Samewise met a fault of its own. The log has the diagnostics.")
            await fault(scope, receive, send)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        """Return the refusal that a request's headers call for, or None if they pass."""
        host = headers.get("host", "")
        if not _THIS_MACHINE.fullmatch(host):
            return refusal(403, "The Host header must name 127.0.0.1 or localhost.")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return refusal(403, "Pages from other origins may not call this API.")
        if not self._is_authorised(path, headers):
            cause = 'Send the token in a header: "Authorization: Bearer TOKEN".'
            return refusal(401, cause, headers={"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > MOST_BODY_BYTES:
            return refusal(413, _TOO_LARGE)
        return None

    def _is_authorised(self, path: str, headers: Headers) -> bool:
        if self._token is None or path.startswith(self._open_prefix):
            return True
        scheme, _, token = headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and compare_digest(token.encode(), self._token.encode())


async def _read_body(receive: Receive) -> bytes | None:
    """Return the body, stopping once it is over the limit, or None if the client has left."""
    body = bytearray()
    while True:
        message = await receive()
        if message["type"] == "http.disconnect":
            return None
        body += message["body"]
        if len(body) > MOST_BODY_BYTES or not message.get("more_body", False):
            return bytes(body)


def _replaying(body: bytes, receive: Receive) -> Receive:
    """Return a `receive` that first gives the body which has been read already."""
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def replay() -> Message:
        if unread:
            return unread.pop()
        return await receive()

    return replay
