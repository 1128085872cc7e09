"""What a player, a table or a computer player may be called."""

import re
import unicodedata
from enum import StrEnum, auto

from gameparlor.core import limits
from gameparlor.core.refusal import RefusalError, RefusalKind

LOUNGE = "lounge"  # the table that players come to unless they name another

_MAX_FOLDED_LENGTH = 3 * limits.NAME_LENGTH
_BOT_SUFFIX = " bot)"
_GUEST_MARK = re.compile(r" \((guest|guest \d+|.+'s guest)\)\Z")


class BotLevel(StrEnum):
    """How well a computer plays."""

    EASY = auto()
    MEDIUM = auto()
    HARD = auto()


def check_name(name: str, what: str = "name") -> str:
    """A player's or table's name in its one spelling, or a refusal."""
    name = unicodedata.normalize("NFC", name.strip(" "))
    if not 0 < len(name) <= limits.NAME_LENGTH or not name.isprintable():
        reason = f"a {what} is 1 to {limits.NAME_LENGTH} printable characters"
        raise RefusalError(reason, RefusalKind.NAME)
    if name.casefold().endswith(_BOT_SUFFIX):
        reason = f'only a computer player has a name that ends "{_BOT_SUFFIX}"'
        raise RefusalError(reason, RefusalKind.NAME)
    return name


def check_table_name(name: str) -> str:
    """Like `check_name`, but accept a name as it is listed, which case folding may lengthen."""
    is_folded = name == name.casefold() and name.isprintable()
    if is_folded and limits.NAME_LENGTH < len(name.strip(" ")) <= _MAX_FOLDED_LENGTH:
        return name.strip(" ")
    return check_name(name, "table name")


def guest_name(name: str, whose: str = "guest") -> str:
    """`whose` is `guest`, `guest 12` or `ann's guest`."""
    return f"{name} ({whose})"


def format_guest_mark(owner_name: str) -> str:
    return f"{owner_name}'s guest"


def unmarked(name: str) -> str:
    """A guest's name as they gave it."""
    return _GUEST_MARK.sub("", name)


def bot_name(first_name: str, level: BotLevel) -> str:
    return f"{first_name} ({level}{_BOT_SUFFIX}"


def short_name(name: str) -> str:
    """A computer player's name without its level. A person's stays whole."""
    return name.partition(" ")[0] if name.endswith(_BOT_SUFFIX) else name
