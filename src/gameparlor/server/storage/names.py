"""Who holds each name, and which names may be taken."""

import re
from collections.abc import Collection
from sqlite3 import Connection
from typing import NamedTuple

from gameparlor.core import addresses, limits
from gameparlor.core.names import unmarked
from gameparlor.core.refusal import RefusalError, RefusalKind
from gameparlor.server.looks import get_skeleton_version, look_of
from gameparlor.server.peer import is_login_name
from gameparlor.server.storage import accounts

NOBODY = 0  # the account of a name that has been let go

# These match skeletons, in which 0 is o and 1 is l.
_ADDRESS_OR_ID = re.compile(r"#\s*[\dol]+|([\dol]{1,3}\.){3}[\dol]{1,3}(/.*)?|loopback")
_HOST_VOICE = re.compile(r"(\b|_)the[\W_]*host(\b|_)|\A[\W_]*host[\W_]*\Z")


class TakenError(RefusalError):
    def __init__(self, reason: str) -> None:
        super().__init__(reason, RefusalKind.NAME)


class Rules(NamedTuple):
    """For new names. One that an account holds already is never refused."""

    reserved: Collection[str] = ()
    keep_logins: bool = False  # for their own Unix users
    login: str | None = None  # of this player
    advice: str = ""  # appended to the refusal of a name that is taken


def look_up(database: Connection, name: str) -> tuple[str, int | None]:
    """The name as it was first spelled, and the account that holds it."""
    query = "SELECT name, account FROM names WHERE folded = ?"
    return database.execute(query, [name.casefold()]).fetchone() or (name, None)


def account_of(database: Connection, name: str) -> int:
    return look_up(database, name)[1] or NOBODY


def check(database: Connection, account: int | None, name: str, rules: Rules) -> tuple[str, bool]:
    """Refuse a name that this account cannot have. Gives its spelling, and whether it is new."""
    spelling, holder = look_up(database, name)
    if holder and holder == account:
        return spelling, False
    is_own_login = name.casefold() == rules.login
    is_old = "SELECT 1 FROM names WHERE folded = ? AND is_old"
    if holder and (not is_own_login or database.execute(is_old, [rules.login]).fetchone()):
        raise TakenError(f'the name "{name}" belongs to someone else{rules.advice}')
    check_looks(name, rules.reserved)
    if not is_own_login:
        if rules.keep_logins and is_login_name(name):
            raise TakenError(f'the name "{name}" is kept for a user of this host')
        _check_is_unlike_others(database, account, name)
    return spelling, True


def check_looks(name: str, reserved: Collection[str]) -> None:
    looks = _looks(name)
    if not look_of(name).strip():
        raise RefusalError("that name is blank to the eye", RefusalKind.NAME)
    # In upper case too, where I looks like l.
    if any(looks & {*_looks(one), look_of(one.upper())} for one in reserved):
        raise RefusalError(f'the name "{name}" is reserved', RefusalKind.NAME)
    if any(look.endswith("bot)") or unmarked(look) != look or "(guest " in look for look in looks):
        raise RefusalError(f'"{name}" looks like a computer or a guest', RefusalKind.NAME)
    if any(map(_HOST_VOICE.search, looks)):
        raise RefusalError(f'"{name}" looks like the host', RefusalKind.NAME)
    if addresses.parse_network(name) or any(map(_ADDRESS_OR_ID.fullmatch, looks)):
        raise RefusalError(f'"{name}" looks like an address or an account id', RefusalKind.NAME)


def take(database: Connection, account: int, name: str) -> None:
    (held,) = database.execute("SELECT count(*) FROM names WHERE account = ?", [account]).fetchone()
    if held >= limits.NAMES_PER_ACCOUNT:
        raise RefusalError(f"you hold {held} names: let some go with --release", RefusalKind.NAME)
    insert(database, account, name)


def insert(database: Connection, account: int | None, name: str) -> None:
    database.execute(
        """INSERT INTO names (folded, name, account, look, folded_look)
        VALUES (?1, ?2, ?3, look_of(?2), look_of(?1))
        ON CONFLICT DO UPDATE SET account = excluded.account""",
        [name.casefold(), name, account],
    )


def release(database: Connection, name: str) -> int:
    """Let a name go, with its standings. Return its account, which keeps its history."""
    if not (account := account_of(database, name)):
        raise RefusalError(f'nobody holds the name "{name}"')
    database.execute(
        "UPDATE names SET account = NULL, last_account = account, is_old = 0 WHERE folded = ?",
        [name.casefold()],
    )
    return account


def find_last_account(database: Connection, name: str) -> int:
    """Return the account that holds `name` or that released it, or else `NOBODY`."""
    query = "SELECT coalesce(account, last_account, 0) FROM names WHERE folded = ?"
    row = database.execute(query, [name.casefold()]).fetchone()
    return accounts.as_it_is_now(database, row[0]) if row else NOBODY


def is_registered(database: Connection, name: str) -> bool:
    """Return whether an account holds `name`, or has released it."""
    query = "SELECT 1 FROM names WHERE folded = ?"
    return bool(database.execute(query, [name.casefold()]).fetchone())


def rebuild_stale_skeletons(database: Connection) -> None:
    version = get_skeleton_version()
    if database.execute("SELECT version FROM skeleton_version").fetchone() != (version,):
        database.execute("UPDATE names SET look = look_of(name), folded_look = look_of(folded)")
        database.execute("DELETE FROM skeleton_version")
        database.execute("INSERT INTO skeleton_version VALUES (?)", [version])


def _looks(name: str) -> set[str]:
    return {look_of(name), look_of(name.casefold())}


def _check_is_unlike_others(database: Connection, account: int | None, name: str) -> None:
    other = database.execute(
        """SELECT name FROM names WHERE (look IN (?1, ?2) OR folded_look IN (?1, ?2))
        AND +account != ?3""",
        [look_of(name), look_of(name.casefold()), account or NOBODY],
    ).fetchone()
    if other:
        raise RefusalError(f'the name "{name}" looks too like "{other[0]}"', RefusalKind.NAME)
