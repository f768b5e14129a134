"""What every request must pass before it reaches a route."""

from __future__ import annotations

import logging
import re
from secrets import compare_digest

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samewise.api.refusals import refusal
from samewise.workspace.logs import fault_trace

log = logging.getLogger(__name__)
MOST_BODY_BYTES = 4 << 20
_THIS_MACHINE = re.compile(r"(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?", re.IGNORECASE)
_TOO_LARGE = f"A request's body may have at most {MOST_BODY_BYTES >> 20} MiB."


class Guard:
    """Keeps web pages and other users' programs out, limits the body, and keeps faults from quoting records."""

    def __init__(self, app: ASGIApp, token: str | None, open_prefix: str) -> None:
        self._app, self._token, self._open_prefix = app, token, open_prefix

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if refused := self._refused(scope["path"], Headers(scope=scope)):
            return await refused(scope, receive, send)
        body, more = bytearray(), True
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message["body"]
            more = message.get("more_body", False)
            if len(body) > MOST_BODY_BYTES:
                return await refusal(413, _TOO_LARGE)(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        try:
            return await self._app(scope, replay, send)
        except Exception as error:
            log.error("A request met a fault: %s", fault_trace(error))
            fault = refusal(500, "Samewise met a fault of its own. The log has the diagnostics.")
            return await fault(scope, receive, send)

    def _refused(self, path: str, headers: Headers) -> Response | None:
        host = headers.get("host", "")
        if not _THIS_MACHINE.fullmatch(host):
            return refusal(403, "The Host header must name 127.0.0.1 or localhost.")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return refusal(403, "Pages from other origins may not call this API.")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        needed = self._token is not None and not path.startswith(self._open_prefix)
        if needed and not (scheme.lower() == "bearer" and compare_digest(token.encode(), str(self._token).encode())):
            cause = 'Send the token in a header: "Authorization: Bearer TOKEN".'
            return refusal(401, cause, headers={"WWW-Authenticate": "Bearer"})
        return refusal(413, _TOO_LARGE) if int(headers.get("content-length", 0)) > MOST_BODY_BYTES else None
