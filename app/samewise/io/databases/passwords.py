"""Database passwords, which are kept in the system keyring and never in a saved address."""

from __future__ import annotations

import re
from contextlib import suppress

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from samewise.core.errors import SamewiseError

_SERVICE = "Samewise"


def parse_url(url: str) -> URL:
    """Return a database's address, with a password in its query moved to the usual place."""
    try:
        address = make_url(url.strip())
    except (ArgumentError, ValueError):
        raise SamewiseError(
            "That is not a database address. "
            "Write it like postgresql://user@host/database or sqlite:///file.db."
        ) from None
    if "@" in f"{address.host or ''}{address.database or ''}" and address.password:
        raise SamewiseError(
            "The database address has more than one @. In a password, write @ as %40."
        )
    for key, values in address.normalized_query.items():
        if key.lower() in ("password", "passwd", "pwd"):
            address = address.difference_update_query([key]).set(password=values[0])
    return address


def split_password(url: str) -> tuple[str, str | None]:
    """Return the address that is safe to save and show, and its password if it has one."""
    address = parse_url(url)
    if re.search(r"(?i)\b(pwd|password) *=", str(address.query)):
        raise SamewiseError(
            "A password inside a connection string cannot be kept safe. Write it as user:password@."
        )
    return _account(address), address.password or None


def remember_password(url: str) -> str:
    """Move any password to the keyring, and return the address without it."""
    import keyring

    account, password = split_password(url)
    if password:
        try:
            keyring.set_password(_SERVICE, account, password)
        except keyring.errors.KeyringError:
            raise SamewiseError(
                "The password cannot be kept, because the system keyring is missing or locked. "
                "Unlock or install one, or give the password in the address each time."
            ) from None
    return account


def with_password(address: URL) -> URL:
    """Return the address with the password from the keyring, unless it has its own."""
    if address.password or not address.host:
        return address
    import keyring

    with suppress(keyring.errors.KeyringError):
        return address.set(password=keyring.get_password(_SERVICE, _account(address)))
    return address


def _account(address: URL) -> str:
    return address._replace(password=None).render_as_string()
