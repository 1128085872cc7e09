"""What Dicey has to say."""

import msgspec

from gameparlor import __version__
from gameparlor.client.player import Player
from gameparlor.core.lobby_messages import PastMatch
from gameparlor.core.names import short_name
from gameparlor.dicey.messages import Scored
from gameparlor.dicey.rules.card import Card
from gameparlor.dicey.rules.cues import Cue, for_score
from gameparlor.dicey.rules.scoring import ROWS
from gameparlor.ui.text import cut, tabulate, wrap

RULES = """\
Your five dice roll by themselves. Pick up any of them and roll those
again, twice at most. Then score an open box: dice that do not fit
score 0. After 15 turns the highest total wins. You can click the
dice, the buttons and the boxes, or use the keys below.

# The boxes
  Aces to Sixes    the dice that show that number; 63 in all earns 25
  Three of a Kind  all five dice, if three are alike
  Four of a Kind   all five dice, if four are alike
  Full House       three of one value, two of another: 1.5 times the dice
  Flush            one colour: 25, or 65 if it is a straight too
  Straight         1 to 5, or 2 to 6: 40, or 65 if it is a flush too
  Dicey            five alike: 50, and then 100 more for each later one
  Dumper           any dice: their sum. There are three of these boxes

The doubler doubles one box in each game. A zero does not spend it.
Red dice have ● pips, green ▲ and blue ■.
If you leave, your unfinished game waits for 30 days."""

HINT_WARNING = "A hint leaves this card unranked, and it comes last in this game. Take one?"


def about(player: Player) -> str:
    lines = [f"# Dicey {__version__}", "Part of gameparlor, under the MIT licence.", ""]
    place = "the parlor's server, under your SSH key" if player.is_visitor else str(player.data_dir)
    lines += ["# Names and scores are kept in", *wrap(place, 72)]
    if player.media_dir:
        lines += ["", "# Pictures and replacement sounds come from"]
        lines += wrap(str(player.media_dir), 72)
    return "\n".join(lines)


def scored(news: Scored) -> str:
    after = news.before.after(news.fill, news.dice)
    points = after.points[news.fill.row] or 0
    extra = after.total - news.before.total - points
    text = f"{news.name} scored {points} in {ROWS[news.fill.row].label}"
    if Cue.YES in for_score(news.before, news.dice, news.fill):
        text = f" ★ ★ ★  D I C E Y !  ★ ★ ★  {text}"
    return f"{text}, and {extra} extra." if extra else f"{text}."


def past_game(match: PastMatch, detail: str) -> str:
    """The cards of a game from the history."""
    cards = msgspec.convert(msgspec.json.decode(detail)["cards"], list[Card])
    rows = [["", *(cut(short_name(player.name), 7) for player in match.players)]]
    for row, box in enumerate(ROWS):
        points = (card.points[row] for card in cards)
        rows.append([box.label, *("-" if one is None else str(one) for one in points)])
    rows.append(["Bonuses", *(str(card.bonus + card.extra_points) for card in cards)])
    return "\n".join(tabulate(rows, "<" + ">" * len(cards)))
