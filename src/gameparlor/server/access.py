"""Who may sit at a table, watch it and talk there. It is stored with the table."""

import secrets
import time
from collections.abc import Mapping

from msgspec import Struct

from gameparlor.core import codes
from gameparlor.core.refusal import RefusalError
from gameparlor.server.client import Client

CODE_LENGTH = 6
REMOVED_SECONDS = 3600

_ACCOUNT_PREFIX = "account "


def mark_of(client: Client) -> str:
    """What a mute or a removal goes by. A guest is new each time, so it is their address."""
    return f"guests at {client.peer}" if client.is_guest else get_account_mark(client.account)


def get_account_mark(account: int | None) -> str:
    return f"{_ACCOUNT_PREFIX}{account}"


class Access(Struct, omit_defaults=True, gc=False):
    code: str = ""  # of a private table
    locked: bool = False
    muted: frozenset[str] = frozenset()  # marks
    removed: dict[str, float] = {}  # until when each mark is kept out
    leaving: frozenset[str] = frozenset()  # names that go when their game ends

    def make_private(self) -> None:
        self.code = codes.new_code(CODE_LENGTH)

    def keep_out(self, mark: str) -> None:
        now = time.time()
        self.removed = {one: until for one, until in self.removed.items() if until > now}
        self.removed[mark] = now + REMOVED_SECONDS

    def get_accounts(self) -> set[int]:
        """Return those that are muted or removed."""
        marks = (mark for mark in (*self.muted, *self.removed) if mark.startswith(_ACCOUNT_PREFIX))
        return {int(mark.removeprefix(_ACCOUNT_PREFIX)) for mark in marks}

    def merge_accounts(self, old_account: int, new_account: int) -> None:
        old_mark, new_mark = get_account_mark(old_account), get_account_mark(new_account)
        if old_mark in self.muted:
            self.muted = self.muted - {old_mark} | {new_mark}
        if until := self.removed.pop(old_mark, None):
            self.removed[new_mark] = max(until, self.removed.get(new_mark, 0))

    def rename_players(self, new_names: Mapping[str, str]) -> None:
        if self.leaving:
            self.leaving = frozenset(new_names.get(name, name) for name in self.leaving)

    def matches_code(self, code: str) -> bool:
        return secrets.compare_digest(codes.as_typed(code).encode(), self.code.encode())

    def check(self, client: Client, *, is_back: bool, is_playing: bool) -> None:
        """`is_back` is for someone who has a seat here, or an unfinished game."""
        if self.removed.get(mark_of(client), 0) > time.time() and not is_playing:
            raise RefusalError("the table's owner has removed you, for an hour")
        if self.locked and not is_back:
            raise RefusalError("the table's owner has locked it")
