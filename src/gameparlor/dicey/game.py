"""Dicey, as the server and the front ends know it."""

from gameparlor.core.game import Game
from gameparlor.dicey import messages

DICEY = Game(
    name=messages.GAME,
    table="gameparlor.dicey.table.table:DiceyTable",
    app="gameparlor.dicey.ui.app:DiceyApp",
    settings=messages.Settings,
    requests=messages.REQUESTS,
    replies=messages.REPLIES,
    command="gameparlor.dicey.cli",
    blurb="five dice, fifteen boxes",
)
