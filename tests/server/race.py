"""A third game, as small as one can be: the first to press Space three times wins."""

from enum import Enum, auto

from msgspec import Struct

from gameparlor.client.chat import OPEN_CHAT
from gameparlor.client.table_app import TableApp
from gameparlor.core.game import Game
from gameparlor.core.match import Match, Result, outcome_of
from gameparlor.core.seats import TableState
from gameparlor.core.table import Table
from gameparlor.core.wire import Message, tagged_for, vocabulary
from gameparlor.ui.bindings import Binding, Mode


class Settings(Struct, frozen=True):
    pass


class Step(Message, frozen=True, tag=tagged_for("race")):
    pass


class View(Message, frozen=True, tag=tagged_for("race")):
    steps: dict[str, int]
    phase: str


class State(TableState):
    phase: str = "racing"
    steps: dict[str, int] = {}


class RaceTable(Table):
    state_type = State
    transitions = {"racing": [(lambda state: 3 in state.steps.values(), "over")], "over": []}

    def in_progress(self):
        return self.state.phase == "racing"

    def view(self):
        return View(self.state.steps, self.state.phase)

    def on_join(self, names, settings):
        self.state.steps.setdefault(names[0], 0)

    def on_message(self, names, message):
        self.state.steps[names[0]] += 1
        self.changed(save=True)

    def on_enter(self, phase):
        results = [
            Result(
                name, self.state.seats[name].member, steps, outcome_of(steps, 3, 2), False, steps
            )
            for name, steps in self.state.steps.items()
        ]
        self.emit(Match(Settings(), True, results, Settings()))


RACE = Game(
    "race",
    f"{__name__}:RaceTable",
    f"{__name__}:RaceApp",
    Settings,
    vocabulary(Step),
    vocabulary(View),
)


class Action(Enum):
    STEP = auto()


class RaceApp(TableApp):
    game = RACE
    view = None

    def game_mode(self):
        return Mode("Racing", Binding([" "], Action.STEP, "step"), OPEN_CHAT)

    def perform_in_game(self, command):
        self.send(Step())

    def on_message(self, message):
        self.view = message

    def draw_game(self, canvas):
        canvas.put(0, 0, str(self.view), str(self.chat.log.remarks[-1:])[:20])
