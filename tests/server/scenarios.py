"""Steps that many tests of the simulated server share."""

from gameparlor.boggle import Board, builtin, solve
from gameparlor.boggle import messages as boggle
from gameparlor.core import lobby_messages as lobby
from gameparlor.core import messages
from gameparlor.dicey import messages as dicey


def seat_players(simulation, *names, **options):
    players = [simulation.connect() for _ in names]
    for player, name in zip(players, names, strict=True):
        assert player.join(name, **options) == messages.Welcome([name])
    return players


def start_round(*players):
    for player in players:
        player.send(boggle.Ready(True))
    assert players[0].get_last(boggle.View).phase == "playing"


def submit_words(player, *words):
    view = player.get_last(boggle.View)
    for word in words:
        request = boggle.Word(view.round, bytes(Board(view.letters).trace(word)))
        assert player.ask(request, boggle.Ack) == boggle.Ack(word)


def find_words(player, count):
    """Return words of one point each from the player's tray."""
    words = solve(player.get_last(boggle.View).letters, builtin())
    return [word for word in words if len(word) == 4][:count]


def finish_round(*players):
    for player in players:
        player.send(boggle.Done(player.get_last(boggle.View).round))


def play_round(simulation, winner, *losers, seconds=61):
    start_round(winner, *losers)
    submit_words(winner, *find_words(winner, 1))
    simulation.advance_clock(seconds)
    finish_round(winner, *losers)


def start_dicey(*players):
    for player in players:
        player.send(dicey.Start())
    assert players[0].get_last(dicey.View).playing


def link_keys(simulation, kept_key, merged_key):
    code = simulation.connect(kept_key).ask(lobby.AskLinkCode(), lobby.LinkCode).code
    return simulation.connect(merged_key).ask(lobby.Link(code, confirmed=True), lobby.Linked)


def get_leaders(simulation, game="mboggle"):
    reply = simulation.connect().ask(messages.ListLeaders(game), messages.Leaders)
    return {leader.name: leader for leader in reply.leaders}


def get_ratings(player):
    return {row.name: row.rating for row in player.get_last(boggle.View).rows}


def save_dicey_game(simulation, names, table="lounge", key=None):
    """Start a game and leave it, so that it is saved and its table is stored."""
    (player := simulation.connect(key)).join(names, "dicey", table)
    start_dicey(player)
    player.send(messages.Leave())
    (newcomer := simulation.connect(b"")).join("Zed", "dicey", table)
    assert not newcomer.get_last(dicey.View).playing
    newcomer.send(messages.Leave())
    return player
