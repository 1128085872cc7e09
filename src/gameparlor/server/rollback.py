"""Keeps a table's last good state, to go back to if an event raises.

The state is encoded before an event. Words and votes are too frequent for that at a large table,
so a run of journaled messages shares one encoding, and is replayed on it.
"""

from typing import Any

import msgspec

from gameparlor.core.effects import Effect, Journal, Send
from gameparlor.core.table import Table

MAX_REPLAYED_MESSAGES = 256

_encode = msgspec.msgpack.Encoder().encode


class Rollback:
    __slots__ = ("_messages", "_phase", "_state", "_table")

    def __init__(self, table: Table[Any]) -> None:
        self._table = table
        self._state: bytes | None = None
        self._phase: object = None  # of `_state`
        self._messages: list[tuple[Journal, float]] = []  # since `_state`, with their times

    def begin_event(self) -> None:
        if self._state is None:
            self._state, self._phase = _encode(self._table.state), self._table.state.phase

    def commit_event(self, effects: list[Effect]) -> None:
        table, is_replayable = self._table, False
        for effect in effects:
            if type(effect) is Journal:
                self._messages.append((effect, table.now))
                is_replayable = len(self._messages) < MAX_REPLAYED_MESSAGES
            elif type(effect) is not Send:
                is_replayable = False
                break
        if not is_replayable or table.state.phase != self._phase:
            self.discard()

    def discard(self) -> None:
        """Take the current state as good. Call this after changing it outside an event."""
        self._state = None
        self._messages.clear()

    def undo_event(self) -> None:
        table = self._table
        if self._state is not None:
            table.restore(msgspec.msgpack.decode(self._state, type=table.state_type))
            for entry, now in self._messages:
                table.replay(entry.name, entry.message, now)
