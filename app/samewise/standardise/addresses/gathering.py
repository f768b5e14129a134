"""The last step of the address parsers that give each token a role."""

from __future__ import annotations

from samewise.core.columns import TextColumn
from samewise.standardise.addresses.classes import ELEMENT_OF_ROLE
from samewise.standardise.tokens import Letters, Tokens
from samewise.standardise.vocabulary import Element


def gather_elements(tokens: Tokens, roles: Letters) -> dict[Element, TextColumn]:
    """Gather the tokens of each role into its element. A role that no token has gives none."""
    roles_present = roles.tobytes()
    return {
        element: tokens.gather(roles == ord(role))
        for role, element in ELEMENT_OF_ROLE.items()
        if ord(role) in roles_present
    }
