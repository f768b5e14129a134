"""The data key of an encrypted store, and the passphrase that wraps it."""

from __future__ import annotations

import os
import unicodedata
from typing import Any

from samewise.core.errors import SamewiseError
from samewise.store.errors import TamperedError, WrongKeyError

# The second of the two settings that RFC 9106 recommends.
ARGON2_COSTS = {"iterations": 3, "lanes": 4, "memory_cost": 64 * 1024}
_MOST_STRETCHING = {"iterations": 32, "lanes": 64, "memory_cost": 2 * 1024 * 1024}
_NONCE_BYTES = 12
_WRAPPED = b"samewise data key"


class Cipher:
    """AES-256-GCM with a random nonce for each message. `lock` holds the wrapped key, and is no secret."""

    def __init__(self, key: bytes, lock: dict[str, Any]) -> None:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        self._aes = AESGCM(key)
        self.lock = lock

    @staticmethod
    def create(passphrase: str) -> Cipher:
        if not passphrase.strip():
            raise SamewiseError("The passphrase is blank. Choose one of several words.")
        key, lock = os.urandom(32), {"salt": os.urandom(16).hex(), **ARGON2_COSTS}
        return Cipher(key, {**lock, "key": _wrapper(passphrase, lock).seal(key, _WRAPPED).hex()})

    @staticmethod
    def unlock(passphrase: str, lock: dict[str, Any]) -> Cipher:
        try:
            wrapper, wrapped = _wrapper(passphrase, lock), bytes.fromhex(lock["key"])
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise TamperedError(
                "The store's key has been tampered with. Restore a backup."
            ) from error
        if (key := wrapper.unseal(wrapped, _WRAPPED)) is None:
            raise WrongKeyError("That is not the store's passphrase.")
        return Cipher(key, lock)

    def seal(self, plain: bytes, place: bytes) -> bytes:
        """The result opens only for the same `place`."""
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._aes.encrypt(nonce, plain, place)

    def unseal(self, sealed: bytes, place: bytes) -> bytes | None:
        """None unless it was sealed with this key for this place, and is unchanged."""
        from cryptography.exceptions import InvalidTag

        try:
            return self._aes.decrypt(
                sealed[:_NONCE_BYTES], memoryview(sealed)[_NONCE_BYTES:], place
            )
        except (InvalidTag, ValueError):
            return None


def _wrapper(passphrase: str, lock: dict[str, Any]) -> Cipher:
    from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

    costs: dict[str, Any] = {name: min(lock[name], most) for name, most in _MOST_STRETCHING.items()}
    # Keyboards and systems differ in how they compose accented letters.
    typed = unicodedata.normalize("NFKC", passphrase).encode(errors="surrogatepass")
    return Cipher(
        Argon2id(salt=bytes.fromhex(lock["salt"]), length=32, **costs).derive(typed), lock
    )
