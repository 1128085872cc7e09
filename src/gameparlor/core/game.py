"""All that the server and the front ends know of a game."""

from collections.abc import Mapping, Sequence
from pkgutil import resolve_name
from typing import Any, NamedTuple

from msgspec import Struct

from gameparlor.core.wire import Vocabulary


class Setting(NamedTuple):
    """One that a table's owner may choose from a list."""

    label: str
    values: Sequence[Any]  # the default first


class Game(NamedTuple):
    """Its parts are named, and not imported, so that each end loads only its own."""

    name: str
    table: str  # `module:Class`, a subclass of core.table.Table
    app: str  # the same, of client.table_app.TableApp
    settings: type[Struct]  # what a player may ask for on joining
    requests: Vocabulary  # from a client
    replies: Vocabulary  # from the table
    command: str = ""  # a module that is a client.arguments.GameCommand
    blurb: str = ""
    choices: Mapping[str, Setting] = {}  # by the settings' fields
    is_personal: bool = False  # as its table is

    def table_class(self) -> Any:
        return resolve_name(self.table)

    def app_class(self) -> Any:
        return resolve_name(self.app)


class SoloGame(NamedTuple):
    """One that needs no table."""

    name: str
    blurb: str
    # `module:function`. It takes a command's arguments and the player, and may block. It refuses
    # what an SSH visitor may not do, and gives a function that makes the app for a host.
    prepare: str
