"""Short codes that people read out and type: for a private table, or to link two accounts."""

import secrets

_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is taken for another


def new_code(length: int) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


def as_typed(code: str) -> str:
    return code.lower().replace("-", "").replace(" ", "")
