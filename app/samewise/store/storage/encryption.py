"""Envelope encryption: a random data key encrypts a store, and its passphrase wraps that key.

The `cryptography` package is imported only where it is used, so a plain store never loads it.
"""

from __future__ import annotations

import os
import unicodedata
from typing import Any

from samewise.core.errors import SamewiseError
from samewise.store.errors import TamperedError, WrongKeyError

# The second of the two settings that RFC 9106 recommends. Memory is in KiB.
ARGON2_COSTS = {"iterations": 3, "lanes": 4, "memory_cost": 64 * 1024}
# Costs are read from the file, and an altered file must not be able to use up the machine.
_MAX_ARGON2_COSTS = {"iterations": 32, "lanes": 64, "memory_cost": 2 * 1024 * 1024}

_KEY_BYTES = 32
_SALT_BYTES = 16
_NONCE_BYTES = 12
_DATA_KEY_LABEL = b"samewise data key"


class Cipher:
    """Encrypts with AES-256-GCM, using a random nonce for each message.

    `wrapped_key` is no secret, and goes in the file's header. It has the salt, the Argon2 costs,
    and the data key as encrypted by the passphrase.
    """

    def __init__(self, key: bytes, wrapped_key: dict[str, Any]) -> None:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        self._aes = AESGCM(key)
        self.wrapped_key = wrapped_key

    @staticmethod
    def create(passphrase: str) -> Cipher:
        """Return a cipher with a new random data key, which the passphrase wraps."""
        if not passphrase.strip():
            raise SamewiseError("The passphrase is blank. Choose one of several words.")

        key = os.urandom(_KEY_BYTES)
        parameters = {"salt": os.urandom(_SALT_BYTES).hex(), **ARGON2_COSTS}
        encrypted_key = _passphrase_cipher(passphrase, parameters).encrypt(key, _DATA_KEY_LABEL)
        return Cipher(key, {**parameters, "key": encrypted_key.hex()})

    @staticmethod
    def unlock(passphrase: str, wrapped_key: dict[str, Any]) -> Cipher:
        """Return the cipher of a wrapped key, or raise WrongKeyError or TamperedError."""
        try:
            passphrase_cipher = _passphrase_cipher(passphrase, wrapped_key)
            encrypted_key = bytes.fromhex(wrapped_key["key"])
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise TamperedError(
                "The store's key has been tampered with. Restore a backup."
            ) from error

        key = passphrase_cipher.decrypt(encrypted_key, _DATA_KEY_LABEL)
        if key is None:
            raise WrongKeyError("That is not the store's passphrase.")
        return Cipher(key, wrapped_key)

    def encrypt(self, plaintext: bytes, associated_data: bytes) -> bytes:
        """Return a nonce followed by the ciphertext and its authentication tag."""
        nonce = os.urandom(_NONCE_BYTES)
        return nonce + self._aes.encrypt(nonce, plaintext, associated_data)

    def decrypt(self, message: bytes, associated_data: bytes) -> bytes | None:
        """Return the plaintext, or None if the message, key or associated data is not as it was."""
        from cryptography.exceptions import InvalidTag

        nonce = message[:_NONCE_BYTES]
        ciphertext = memoryview(message)[_NONCE_BYTES:]
        try:
            return self._aes.decrypt(nonce, ciphertext, associated_data)
        except (InvalidTag, ValueError):
            return None


def _passphrase_cipher(passphrase: str, parameters: dict[str, Any]) -> Cipher:
    """Return the cipher that wraps a data key. Its own key comes from the passphrase."""
    from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

    costs: dict[str, Any] = {
        name: min(parameters[name], limit) for name, limit in _MAX_ARGON2_COSTS.items()
    }
    argon2 = Argon2id(salt=bytes.fromhex(parameters["salt"]), length=_KEY_BYTES, **costs)

    # Keyboards and systems differ in how they compose accented letters.
    normalised = unicodedata.normalize("NFKC", passphrase)
    key = argon2.derive(normalised.encode(errors="surrogatepass"))
    return Cipher(key, parameters)
