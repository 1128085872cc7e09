"""The Boggle games, as the server and the front ends know them."""

from gameparlor.boggle import messages
from gameparlor.core.game import Game, Setting, SoloGame

MBOGGLE = Game(
    name=messages.GAME,
    table="gameparlor.boggle.table.table:BoggleTable",
    app="gameparlor.boggle.ui.app:BoggleApp",
    settings=messages.Settings,
    requests=messages.REQUESTS,
    replies=messages.REPLIES,
    command="gameparlor.boggle.mboggle_cli",
    blurb="find words that nobody else does",
    choices={
        "seconds": Setting("Seconds in a round", (180, 300, 600, 30, 60, 90, 120)),
        "rounds": Setting("Rounds in a series", (1, 3, 5, 7, 10)),
        "size": Setting("Size", ("5x5", "5x6", "6x6", "3x3", "3x4", "4x4", "4x5")),
        "shortest": Setting("Shortest word", (None, 3, 4, 5, 6)),
        "language": Setting("Language", ("en",)),
    },
)
DAILY = Game(
    name="daily",
    table="gameparlor.boggle.table.daily:DailyTable",
    app="gameparlor.boggle.ui.daily:DailyApp",
    settings=messages.Settings,
    requests=messages.REQUESTS,
    replies=messages.REPLIES,
    blurb="one try, the same for everyone",
    is_personal=True,
)
SOLO_BOGGLE = SoloGame("boggle", "find words by yourself", "gameparlor.boggle.solo.visit:prepare")
