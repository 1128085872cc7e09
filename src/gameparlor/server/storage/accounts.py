"""Accounts, each with its keys. A key gets an account when it first needs one."""

from sqlite3 import Connection

from gameparlor.core import limits
from gameparlor.core.names import format_guest_mark
from gameparlor.core.refusal import RefusalError
from gameparlor.server.peer import holder_of_account


def of_key(database: Connection, key: bytes) -> int | None:
    row = database.execute("SELECT account FROM keys WHERE key = ?", [key]).fetchone()
    return row[0] if row else None


def ensure(database: Connection, key: bytes) -> int:
    if account := of_key(database, key):
        return account
    account = database.execute("INSERT INTO accounts DEFAULT VALUES").lastrowid
    assert account
    database.execute("INSERT INTO keys (key, account) VALUES (?, ?)", [key, account])
    return account


def as_it_is_now(database: Connection, account: int) -> int:
    """A table may remember an account that has since been linked to another."""
    row = database.execute("SELECT merged_into FROM accounts WHERE id = ?", [account]).fetchone()
    return row[0] if row and row[0] else account


def exists(database: Connection, account: int) -> bool:
    return bool(database.execute("SELECT 1 FROM accounts WHERE id = ?", [account]).fetchone())


def keys(database: Connection, account: int | None) -> list[bytes]:
    return [key for (key,) in database.execute("SELECT key FROM keys WHERE account = ?", [account])]


def list_linked_keys(database: Connection, key: bytes) -> list[bytes]:
    """Return the keys of the account that has `key`, or only `key` if it has no account."""
    return keys(database, of_key(database, key)) or [key]


def names(database: Connection, account: int | None) -> list[str]:
    query = "SELECT name FROM names WHERE account = ? ORDER BY folded"
    return [name for (name,) in database.execute(query, [account])]


def note_login(database: Connection, account: int, login: str) -> None:
    database.execute("INSERT OR IGNORE INTO logins VALUES (?, ?)", [account, login])


def logins(database: Connection, account: int) -> list[str]:
    query = "SELECT login FROM logins WHERE account = ?"
    return [login for (login,) in database.execute(query, [account])]


def guest_mark(database: Connection, account: int) -> str:
    """Only a rename changes it, as saved games know their players by their marked names."""
    first = next(iter(names(database, account)), None)
    mark: str = database.execute(
        "UPDATE accounts SET guest_mark = ifnull(guest_mark, ?) WHERE id = ? RETURNING guest_mark",
        [format_guest_mark(first) if first else f"guest {account}", account],
    ).fetchall()[0][0]
    return mark


def ignored_by(database: Connection, account: int | None) -> frozenset[int]:
    query = "SELECT other FROM ignores WHERE account = ?"
    return frozenset(other for (other,) in database.execute(query, [account]))


def set_ignored(database: Connection, account: int, other: int, *, ignored: bool) -> None:
    database.execute("DELETE FROM ignores WHERE account = ? AND other = ?", [account, other])
    if ignored:
        database.execute("INSERT INTO ignores VALUES (?, ?)", [account, other])


def merge(database: Connection, kept: int, gone: int) -> None:
    """Make one account of two, with the keys, names, history and any ban of both."""
    if len(keys(database, kept) + keys(database, gone)) > limits.KEYS_PER_ACCOUNT:
        raise RefusalError(f"an account has at most {limits.KEYS_PER_ACCOUNT} keys")
    if len(names(database, kept) + names(database, gone)) > limits.NAMES_PER_ACCOUNT:
        raise RefusalError(f"an account has at most {limits.NAMES_PER_ACCOUNT} names")
    for table in (
        "keys",
        "names",
        "results",
        "unfinished",
        "logins",
        "ignores",
        "renames",
        "stored_seats",
    ):
        update = f"UPDATE OR REPLACE {table} SET account = ? WHERE account = ?"
        database.execute(update, [kept, gone])
    database.execute("UPDATE OR REPLACE ignores SET other = ? WHERE other = ?", [kept, gone])
    database.execute("DELETE FROM ignores WHERE account = ?1 AND other = ?1", [kept])
    holders = [str(holder_of_account(kept)), str(holder_of_account(gone))]
    database.execute("UPDATE tables SET account = ? WHERE account = ?", holders)
    update = "UPDATE accounts SET merged_into = ?1 WHERE id = ?2 OR merged_into = ?2"
    database.execute(update, [kept, gone])
    database.execute(
        """INSERT INTO sanctions SELECT ?, kind, until FROM sanctions WHERE holder = ?
        ON CONFLICT DO UPDATE SET until = max(until, excluded.until)""",
        holders,
    )


def unlink(database: Connection, key: bytes) -> None:
    if len(keys(database, of_key(database, key))) < 2:
        raise RefusalError("this key is not linked to any other")
    database.execute("DELETE FROM keys WHERE key = ?", [key])
