"""Telling a client, at an address of its choice, how its job ended."""

import json
from contextlib import closing
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import SplitResult, urlsplit

from samewise.core.errors import SamewiseError
from samewise.core.logs import component_logger
from samewise.server.bodies import RunReply

log = component_logger("api")
_TIMEOUT_SECONDS = 10
_BAD_ADDRESS = '"callbackUri" must be an http or https address.'


def callback_address(uri: str) -> SplitResult:
    """Return the parts of an http or https address, and refuse anything else."""
    try:
        address = urlsplit(uri)
        port = address.port
    except ValueError:
        raise SamewiseError(_BAD_ADDRESS) from None
    is_web_address = address.scheme in ("http", "https") and address.hostname and port != 0
    if not is_web_address or not uri.isascii():
        raise SamewiseError(_BAD_ADDRESS)
    return address


def call_back(address: SplitResult, reply: RunReply) -> None:
    """Post a run's final state, in one try, with no proxy and no redirect."""
    connection_type = HTTPSConnection if address.scheme == "https" else HTTPConnection
    target = address.path or "/"
    if address.query:
        target += f"?{address.query}"

    try:
        connection = connection_type(str(address.hostname), address.port, timeout=_TIMEOUT_SECONDS)
        with closing(connection):
            headers = {"Content-Type": "application/json"}
            connection.request("POST", target, json.dumps(reply), headers)
            status = connection.getresponse().status
            log.info("The callback of run %s answered %d", reply["id"], status)
    except (OSError, HTTPException, ValueError) as error:
        log.warning("The callback of run %s failed: %s", reply["id"], type(error).__name__)
