"""How the API says no: a status, and a JSON array of sentences."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Mapping

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from samewise.core.errors import NotFoundError, SamewiseError, TooLargeError
from samewise.store import errors

_STATUSES: dict[type[Exception], int] = {
    SamewiseError: 400,
    errors.WrongKeyError: 401,
    NotFoundError: 404,
    errors.BusyError: 409,
    errors.DamagedError: 409,
    errors.NewerStoreError: 409,
    errors.NotAStoreError: 409,
    TooLargeError: 413,
    errors.LockedError: 423,
    errors.WriteError: 507,
}
MEANINGS = {
    400: "Bad input.",
    401: "No token or a wrong one, or a wrong key.",
    403: "A foreign Host or Origin header.",
    404: "No such store, record, cluster, settings or job.",
    409: "The store is busy, open elsewhere or damaged.",
    413: "Past a limit.",
    423: "The store is locked.",
    507: "The disk is full.",
}
_CAUSES_SHOWN = 10
_STOPPED = "The server was stopped. Any change was made either completely or not at all."


def refusal(status: int, *causes: str, headers: Mapping[str, str] | None = None) -> Response:
    """Return a response with this status, whose body lists the causes."""
    return Response(json.dumps(causes), status, headers, "application/json")


class RefuseWhenStopped:
    """Answers the requests that a stopping server cancels, which uvicorn would log as faults."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        has_started = False

        async def note_and_send(message: Message) -> None:
            nonlocal has_started
            has_started = True
            await send(message)

        try:
            await self._app(scope, receive, note_and_send)
        except asyncio.CancelledError:
            if not has_started:
                await refusal(503, _STOPPED)(scope, receive, send)


def answer_errors(app: FastAPI) -> None:
    """Make the application answer every expected error with a refusal."""

    @app.exception_handler(SamewiseError)
    async def refused(_: Request, error: SamewiseError) -> Response:
        # The error's most specific class that has a status decides.
        status = next(_STATUSES[kind] for kind in type(error).__mro__ if kind in _STATUSES)
        return refusal(status, str(error))

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        causes = []
        for problem in error.errors()[:_CAUSES_SHOWN]:
            location = ".".join(map(str, problem["loc"]))
            causes.append(f"{location}: {problem['msg']}.")
        return refusal(400, *causes)

    @app.exception_handler(HTTPException)
    async def unrouted(_: Request, error: HTTPException) -> Response:
        return refusal(error.status_code, f"{error.detail}.", headers=error.headers)
