"""The manual's fourteen sounds, and when each is due. A cue's name is its file's."""

from enum import Enum

from gameparlor.dicey.rules.card import Card, Fill
from gameparlor.dicey.rules.dice import Dice
from gameparlor.dicey.rules.scoring import ROWS, Box, is_dicey, is_straight

GOOD_DUMPER = 20


class Cue(Enum):
    """The values are the captions."""

    AWWW = "Awwwww"
    BIGCHEER = "Cheers!"
    BUMMER = "Bummer"
    CLAP = "Applause!"
    DOH = "Doh!"
    DOUBLED = "Your score was doubled"
    DUMMY = "Dummy"
    NICEG = "Nice going!"
    OOH = "Oooooooh"
    ROLLDICE = "Rattle"
    TYFPD = "Thank you for playing Dicey"
    YES = "Yes!"
    YFTUYD = "You forgot to use your doubler"
    YOUMISS = "You missed your bonus"


def for_score(before: Card, dice: Dice, fill: Fill) -> list[Cue]:
    after = before.after(fill, dice)
    box, points = ROWS[fill.row], after.points[fill.row] or 0
    due = {
        Cue.YES: (box is Box.DICEY and points > 0) or after.extra_diceys > before.extra_diceys,
        Cue.DUMMY: is_dicey(dice) and after.points[Box.DICEY] is None,
        Cue.BIGCHEER: box in (Box.STRAIGHT, Box.FLUSH) and points > 0 and is_straight(dice),
        Cue.OOH: box is Box.DUMPER and points > GOOD_DUMPER,
        Cue.BUMMER: points == 0,
        Cue.DOUBLED: after.doubler_used and not before.doubler_used,
        Cue.NICEG: after.bonus > before.bonus,
        Cue.YOUMISS: box.is_upper and after.upper_complete and not after.bonus,
    }
    return [cue for cue in due if due[cue]]


def for_finish(card: Card, average: float | None) -> list[Cue]:
    due = {
        Cue.YFTUYD: not card.doubler_used,
        Cue.CLAP: average is not None and card.total > average,
        Cue.AWWW: average is not None and card.total < average,
    }
    return [cue for cue in due if due[cue]]
