"""Sets a move up from keys and clicks, and makes it.

By key, a box is first chosen and then scored, so no held key can score twice.
"""

from collections.abc import Callable

from gameparlor.core.wire import Message
from gameparlor.dicey import messages as m
from gameparlor.dicey.rules.card import Fill, Move, Toss
from gameparlor.dicey.rules.cues import Cue
from gameparlor.dicey.rules.scoring import ROWS
from gameparlor.dicey.ui.model import Model
from gameparlor.dicey.ui.modes import CHOOSE_BOX, LIFT, MoveAction
from gameparlor.ui.bindings import Command

_NO_ROLLS = "No rolls left: choose a box."
_NOTHING_LIFTED = (
    f"Pick up the dice to roll first ({LIFT.key}), or choose a box ({CHOOSE_BOX.key})."
)


class MoveMaker:
    def __init__(
        self,
        model: Model,
        send: Callable[[Message], None],
        notify: Callable[[str], None],
        play_sound: Callable[[Cue], None],
    ) -> None:
        self._model, self._send, self._notify, self._play_sound = model, send, notify, play_sound

    def perform(self, command: Command, card: m.PlayerCard) -> None:
        model = self._model
        match command:
            case MoveAction.LIFT | MoveAction.ROLL, _ if not card.rolls_left:
                self._notify(_NO_ROLLS)
            case MoveAction.LIFT, place:
                self.prepare(Toss(tuple(model.lifted ^ {place})))
            case MoveAction.ROLL, _ if not model.lifted:
                self._notify(_NOTHING_LIFTED)
            case MoveAction.ROLL, _:
                self._play(Toss(tuple(sorted(model.lifted))))
            case MoveAction.CHOOSE_BOX, box:
                if (row := card.boxes.open_row(box)) is None:
                    self._refuse(box)
                else:
                    self._choose(row)
            case MoveAction.STEP_BOX, step:
                rows = [row for row, points in enumerate(card.boxes.points) if points is None]
                at = rows.index(model.row) + step if model.row in rows else min(0, step)
                self._choose(rows[at % len(rows)])
            case MoveAction.UNCHOOSE, _:
                model.row = None
            case MoveAction.SCORE, _ if model.row is not None:
                self._play(Fill(model.row, model.doubling))
            case MoveAction.CLICK_ROW, row:
                self._click(row, card)
            case MoveAction.DOUBLE, _ if card.boxes.doubler_used:
                self._notify("The doubler has been used.")
            case MoveAction.DOUBLE, _:
                model.doubling = not model.doubling

    def prepare(self, move: Move) -> None:
        """Set a move up, for one more key to make."""
        model = self._model
        before = model.lifted
        if isinstance(move, Fill):
            model.lifted, model.row, model.doubling = frozenset(), move.row, move.doubled
        else:
            model.lifted, model.row = frozenset(move.places), None
        if model.lifted != before:
            self._send(m.Lift(model.view.step, tuple(sorted(model.lifted))))

    def _click(self, row: int, card: m.PlayerCard) -> None:
        """A click scores at once, unless it looks like a slip."""
        model = self._model
        if card.boxes.points[row] is not None:
            self._refuse(row)
            return
        points = card.boxes.after(Fill(row), card.dice).points[row]
        looks_like_a_slip = model.lifted or (card.rolls_left and not points)
        if looks_like_a_slip and model.row != row:
            self._choose(row)
            self._notify(f"Click again to score {points} in {ROWS[row].label}.")
        else:
            self._play(Fill(row, model.doubling))

    def _refuse(self, row: int) -> None:
        self._notify(f"{ROWS[row].label} is already scored.")
        self._play_sound(Cue.DOH)

    def _choose(self, row: int) -> None:
        self.prepare(Fill(row, self._model.doubling))

    def _play(self, move: Move) -> None:
        self._model.sent = True
        self._notify("")
        self._send(m.Play(self._model.view.step, move))
