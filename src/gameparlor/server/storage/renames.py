"""The host's renames: moves a name's record, and logs the change for stored tables to replay."""

from sqlite3 import Connection
from typing import NamedTuple

from gameparlor.core.names import format_guest_mark, guest_name, unmarked
from gameparlor.core.refusal import RefusalError
from gameparlor.server.storage import names

_UPDATES = (
    "UPDATE names SET last_account = nullif(:account, 0) WHERE folded = casefold(:new)",
    """UPDATE rating_changes SET name = :new WHERE name = :old
    AND match IN (SELECT match FROM results WHERE account = :account AND name = :old)""",
    "UPDATE standings SET name = :new WHERE name = :old",
    "UPDATE opening_standings SET name = :new WHERE name = :old",
    "UPDATE past_standings SET name = :new WHERE name = :old",
    "UPDATE accounts SET guest_mark = :new_mark WHERE id = :account AND guest_mark = :old_mark",
)


class Rename(NamedTuple):
    id: int
    account: int
    old_name: str
    new_name: str

    def apply_to(self, name: str) -> str:
        """Return one of the account's names as it is after this rename, guest marks included."""
        if name == guest_name(unmarked(name), format_guest_mark(self.old_name)):
            return guest_name(unmarked(name), format_guest_mark(self.new_name))
        return self.new_name if name.casefold() == self.old_name.casefold() else name


def rename(database: Connection, old_name: str, new_name: str) -> Rename:
    """Move standings and history to `new_name`, and leave `old_name` free and blank.

    `old_name` must be registered, in that spelling. If it was released, so is `new_name`.
    """
    if new_name == old_name:
        raise RefusalError(f'"{old_name}" is spelled that way already')
    _, current_account = names.look_up(database, old_name)
    account = names.find_last_account(database, old_name)
    database.execute("DELETE FROM names WHERE folded = casefold(?)", [old_name])
    spelling, is_new = new_name, True
    if new_name.casefold() != old_name.casefold():
        spelling, is_new = names.check(database, account, new_name, names.Rules())
    if not is_new or any(_has_record(database, n, account, old_name) for n in {spelling, new_name}):
        raise RefusalError(f'the name "{new_name}" has a record of its own')
    database.execute("DELETE FROM names WHERE folded = casefold(?)", [new_name])
    names.insert(database, current_account, new_name)
    values = {"old": old_name, "new": new_name, "account": account}
    values |= {f"{age}_mark": format_guest_mark(str(values[age])) for age in ("old", "new")}
    for update in _UPDATES:
        database.execute(update, values)
    database.execute("INSERT INTO renames VALUES (NULL, :account, :old, :new)", values)
    entry = Rename(get_last_id(database), account, old_name, new_name)
    for table in ("results", "unfinished"):
        query = f"SELECT DISTINCT name FROM {table} WHERE account = ?"
        update = f"UPDATE OR IGNORE {table} SET name = ? WHERE name = ? AND account = ?"
        for (name,) in database.execute(query, [account]).fetchall():
            if entry.apply_to(name) != name:
                database.execute(update, [entry.apply_to(name), name, account])
    return entry


def get_last_id(database: Connection) -> int:
    return int(database.execute("SELECT ifnull(max(id), 0) FROM renames").fetchone()[0])


def list_since(database: Connection, rename_id: int) -> list[Rename]:
    rows = database.execute("SELECT * FROM renames WHERE id > ? ORDER BY id", [rename_id])
    return [Rename(*row) for row in rows]


def resolve_name(database: Connection, account: int, name: str, rename_id: int = 0) -> str:
    """Return what `account`'s `name` has become through the renames after `rename_id`."""
    for entry in list_since(database, rename_id):
        if entry.account == account:
            name = entry.apply_to(name)
    return name


def map_old_names(database: Connection, account: int) -> dict[str, str]:
    """Map each casefolded name that `account` lost to a rename to the one that it holds now."""
    query = "SELECT id, old_name FROM renames WHERE account = ? ORDER BY id"
    new_names = {
        old_name.casefold(): resolve_name(database, account, old_name, rename_id - 1)
        for rename_id, old_name in database.execute(query, [account]).fetchall()
    }
    return {
        old_name: name
        for old_name, name in new_names.items()
        if names.account_of(database, name) == account != names.account_of(database, old_name)
    }


def _has_record(database: Connection, name: str, account: int, old_name: str) -> bool:
    """Return whether `name` has standings, an unfinished game, or a match with `old_name`."""
    query = """SELECT 1 FROM standings WHERE name = ?1
        UNION ALL SELECT 1 FROM past_standings WHERE name = ?1
        UNION ALL SELECT 1 FROM unfinished WHERE name = ?1
        UNION ALL SELECT 1 FROM results AS own JOIN results AS other USING (match)
            WHERE own.account = ?2 AND own.name = ?3 AND other.name = ?1"""
    return bool(database.execute(query, [name, account, old_name]).fetchone())
