"""Seeded random steps of players, owners and the host, against the real server.

model.py has the invariants. For a long run, set PARLOR_TEST_SEEDS to a range such as 100:400.
"""

import os
from functools import cache
from random import Random

import pytest

from gameparlor.boggle import Board, builtin, solve
from gameparlor.boggle import messages as boggle
from gameparlor.boggle.rules.multiplayer import Choice
from gameparlor.core import keys, messages
from gameparlor.core import lobby_messages as lobby
from gameparlor.core.names import BotLevel
from gameparlor.dicey import messages as dicey
from gameparlor.dicey.rules.card import Fill, Toss
from gameparlor.server.config import Limits
from tests.boggle.boards import TEARS
from tests.server.model import Model, Terminal
from tests.server.simulation import get_last

REPEAT_COUNT = 2  # runs of a step for each unit of its weight
SEEDS = range(*map(int, os.environ.get("PARLOR_TEST_SEEDS", "0:2").split(":")))

NAMES = ["p0", "p1", "P1", "p2", "p3", "Zoë", "e f"]
ODD_NAMES = ["", " ", "x" * 33, "10.0.0.1", "#1", "[the host]", "Mary-Jane", "=1", "ß" * 20, "a\0"]
TABLES = ["lounge", "lounge", "den", "den", "Den", "ß" * 20]
ADDRESSES = ["192.0.2.1", "192.0.2.2", "2001:db8::1"]  # labels only: nothing is sent to them
SETTINGS = [{"rounds": 3}, {"seconds": 1}, {"board": TEARS}, {"size": "3x3", "shortest": 12}]
ODD_SETTINGS = [{"language": ""}, {"board": ""}, {"seconds": -1}, {"size": 5}, {"board": "." * 9}]
QUOTAS = ["seats", "seats_at_a_table", "stored_tables", "joins_an_hour", "guesses_an_hour"]


@cache
def find_paths(letters):
    return [bytes(Board(letters).trace(word)) for word in solve(letters, builtin())[:20]]


class Steps:
    """Each `step_` method is one step. `WEIGHTS` says how often each is chosen."""

    WEIGHTS = {
        "join": 14,
        "play": 24,
        "start_game": 10,
        "drop": 4,
        "leave": 2,
        "wait": 8,
        "moderate": 4,
        "use_lobby": 5,
        "link": 2,
        "unlink": 2,
        "release": 2,
        "race": 3,
        "rename": 3,
        "sanction": 2,
        "pardon": 3,
        "host_command": 2,
        "new_season": 1,
        "reload": 2,
        "turn_day": 1,
        "restart": 3,
    }

    def __init__(self, simulation, seed, members_path):
        self.simulation, self.random, self.model = simulation, Random(seed), Model(simulation)
        self._members_path = members_path
        self._keys = [self.random.randbytes(32) for _ in range(6)]
        for key in [*self._keys, *self._keys[:2], b"", b""]:
            self.model.terminals.append(Terminal(self.model, key, self.random.choice(ADDRESSES)))
        for terminal in self.model.terminals * 2:
            if not terminal.join and self._reconnect(terminal):
                self.step_join(terminal)

    def run_steps(self):
        """Every kind of step runs as often as its weight says, in a random order."""
        names = [name for name, weight in self.WEIGHTS.items() for _ in range(weight)]
        for name in self.random.sample(names * REPEAT_COUNT, len(names) * REPEAT_COUNT):
            self._run_step(name)

    def _run_step(self, name):
        terminal = self.random.choice(self.model.terminals)
        if name in ("play", "start_game", "moderate", "race"):
            terminal = self.random.choice([t for t in self.model.terminals if t.join] or [terminal])
        print(name, terminal, terminal.join, terminal.names)
        if terminal.is_connected or self._reconnect(terminal) or name in ("pardon", "new_season"):
            getattr(self, f"step_{name}")(terminal)
        for seated in self.model.terminals:
            if not seated.is_connected and not (seated.key and seated.names):
                seated.forget_seat()  # a guest's or a watcher's ends with the connection
        if seated := [t for t in self.model.terminals if t.key and t.names]:
            self.model.check_can_return(self.random.choice(seated))
        self.model.check_invariants()

    def step_join(self, terminal):
        game = self.random.choice(["mboggle", "dicey", "daily"])
        table = self._choose_value(TABLES, ["", "x" * 40])
        friends = [t for t in self.model.terminals if t.join and t.join.game != "daily"]
        if friends and self.random.random() < 0.5:
            game, table = self.model.get_table_key(self.random.choice(friends).join)
        if terminal.join and self.random.random() < 0.8:
            self.step_leave(terminal)
        count = self._choose_value([1, 1, 1, 2 if game == "dicey" else 1], [0, 0, 7])
        own_name = f"p{terminal.token[0]}"
        names = [self._choose_value([own_name] * 14 + NAMES, ODD_NAMES) for _ in range(count)]
        settings = (
            self._choose_value([{}] * 9 + SETTINGS, ODD_SETTINGS) if game == "mboggle" else {}
        )
        code = self._choose_value(
            [self.model.get_codes().get((game, table.casefold()), "")], ["", "no"], 0.3
        )
        take_over, private = self.random.random() < 0.3, self._choose_value([False], [True], 0.3)
        private &= (table != "lounge" and game != "daily") or self._choose_value([False], [True])
        join = messages.Join(game, table, names, terminal.token, take_over, settings, private, code)
        print(" ", join, terminal.send_join(join))

    def step_start_game(self, terminal):
        if terminal.join:
            request = dicey.Start() if terminal.join.game == "dicey" else boggle.Ready(True)
            for player in self._get_players_beside(terminal):
                if player.join and player.is_connected:
                    player.send(request)

    def step_play(self, terminal):
        """Several moves by those at one table, so that games come to their ends."""
        for _ in range(self.random.choice([1, 8, 60]) if terminal.join else 0):
            if not terminal.join or not (players := self._get_players_beside(terminal)):
                return
            player = self.random.choice(players)
            if isinstance(view := player.view, dicey.View):
                name = next((card.name for card in view.cards if card.id == view.turn), None)
                player = self._choose_value(
                    [p for p in players if name in p.names] or players, players
                )
                player.send(self._choose_dicey_request(player.view))
            elif view.phase != "inviting" or self.random.random() < 0.1:
                player.send(self._choose_boggle_request(view))

    def step_race(self, terminal):
        """The host acts in the same instant in which a game ends."""
        for player in self._get_players_beside(terminal) if terminal.join else ():
            is_dicey = isinstance(player.view, dicey.View)
            player.client.write(dicey.Abort() if is_dicey else boggle.Done(player.view.round))
        self.random.choice([self.step_rename, self.step_sanction])(terminal)

    def step_drop(self, terminal):
        terminal.client.drop()

    def step_leave(self, terminal):
        is_in_boggle = terminal.names and terminal.join.game != "dicey"
        if is_in_boggle and self.random.random() < 0.3:  # which may make it leave during a deal
            terminal.client.write(boggle.Ready(True), messages.Leave())
        else:
            terminal.client.write(messages.Leave(self.random.random() < 0.3))
        self.simulation.run_until_idle()
        terminal.forget_seat()

    def step_wait(self, _):
        self.model.advance_clock(self.random.choice([1, 11, 31, 61, 61, 181, 700]))

    def step_moderate(self, terminal):
        if not terminal.join:
            return
        name = self._choose_value(
            [n for t in self.model.terminals for n in t.names] or NAMES, ODD_NAMES
        )
        requests = [
            *(messages.Moderate(act, name) for act in messages.Act),
            messages.ChangeSettings(self._choose_value([{}, *SETTINGS], ODD_SETTINGS)),
            messages.SeatBots(self.random.sample(list(BotLevel), self.random.randrange(3))),
            messages.AskTableInfo(),
            messages.Say("hello"),
        ]
        terminal.send(self.random.choice(requests))

    def step_use_lobby(self, terminal):
        name = self._choose_value(NAMES, ODD_NAMES)
        terminal.send(lobby.EnterLobby(name, self.random.random() < 0.5))
        requests = [messages.Ignore(name), messages.ListTables("dicey"), lobby.AskWho()]
        requests += [lobby.AskHistory(name), lobby.AskKeys()]
        requests += [] if terminal.join else [lobby.SayInLobby("hello")]
        terminal.send(self.random.choice(requests))
        terminal.send(lobby.AskHistory())
        for (match_id,) in self.model.query("SELECT id FROM matches ORDER BY id DESC LIMIT 5"):
            terminal.send(lobby.AskMatch(match_id))

    def step_link(self, terminal):
        other = self.random.choice(self.model.terminals)
        if other.is_connected or self._reconnect(other):
            reply = get_last(other.send(lobby.AskLinkCode()), (lobby.LinkCode, messages.Refused))
            code = self._choose_value([getattr(reply, "code", "")], ["", "aaaa-aaaa"])
            if terminal.is_connected:
                print(" ", other, terminal.send(lobby.Link(code, confirmed=True)))

    def step_unlink(self, terminal):
        key = self.random.choice([terminal.key, self.random.choice(self._keys)])
        account = self.model.get_account(key)
        terminal.send(
            lobby.Unlink() if key == terminal.key else lobby.Revoke(keys.get_fingerprint(key))
        )
        for other in self.model.terminals:
            if other.key == key and self.model.get_account(key) != account:
                assert not (other.is_connected and other.join), "a removed key is still seated"
                other.forget_seat()

    def step_release(self, terminal):
        name = self._choose_value(terminal.names + NAMES, ODD_NAMES)
        if self.random.random() < 0.5:
            print(" ", terminal.send(messages.Release(name)))
        else:
            self._run_admin("release", name)

    def step_rename(self, terminal):
        old_name = self._choose_value(terminal.names * 9 + NAMES, ODD_NAMES)
        new_name = self._choose_value([*NAMES, "Amy", "Rex", "Sam", old_name.upper()], ODD_NAMES)
        if self._run_admin("rename", old_name, new_name).startswith("renamed"):
            self.model.rename_standings(old_name, new_name)

    def step_sanction(self, terminal):
        command = self.random.choice(["ban", "ban", "mute", "kick"])
        seconds = self.random.choice([None, 60, 600])
        reply = self._run_admin(command, self._choose_target(terminal), seconds=seconds)
        if reply.startswith("banned") and "(account #" in reply:
            account = int(reply.partition("(account #")[2].partition(")")[0])
            assert account in self.model.get_banned_accounts()

    def step_pardon(self, terminal):
        banned = [f"#{account}" for account in sorted(self.model.get_banned_accounts())]
        self._run_admin("pardon", self.random.choice([*banned, self._choose_target(terminal)]))

    def step_host_command(self, _):
        commands = [["announce", "hello"], ["allow", "inle"], ["deny", "tears"], ["who"]]
        commands += [["tables"], ["events"]]
        self._run_admin(*self._choose_value(commands, [["deny", "1"], ["?"]]))

    def step_new_season(self, _):
        assert self._run_admin("new-season") == "started a new season"
        self.model.standings.clear()

    def step_reload(self, _):
        members = self.random.sample(self._keys, 5)
        self._members_path.write_text("\n".join(map(keys.as_authorized_key, members)))
        quota = {
            self.random.choice([*QUOTAS, "games_an_hour", "new_names_an_hour", "connections"]): 2
        }
        self.simulation.reload(
            authorized_keys=self._choose_value([None], [self._members_path], 0.2),
            guests=self._choose_value([True], [False]),
            limits=self._choose_value([Limits()], [Limits(address=quota), Limits(tables=2)], 0.3),
        )

    def step_turn_day(self, _):
        self.simulation.set_time_from_midnight(self.random.choice([-30, 1, 4000]))
        for terminal in self.model.terminals:
            if not terminal.is_connected:  # a stored table goes by the wall clock
                terminal.forget_seat()

    def step_restart(self, _):
        match self.random.choice(["stop", "crash", "restore"]):
            case "stop":
                self.simulation.restart()
            case "crash":
                self.simulation.crash()
            case "restore":
                self.simulation.restart(self.model.restore_backup())
        for terminal in self.model.terminals:
            self._reconnect(terminal)

    def _reconnect(self, terminal):
        if terminal.key and terminal.names:
            self.model.check_can_return(terminal, stays_connected=True)
            return terminal.is_connected
        terminal.forget_seat()
        return terminal.connect()

    def _choose_value(self, usual_values, odd_values, odd_share=0.08):
        return self.random.choice(odd_values if self.random.random() < odd_share else usual_values)

    def _choose_target(self, terminal):
        account_id = f"#{self.random.randrange(9)}"
        return self._choose_value(
            [*terminal.names, *NAMES, account_id, terminal.address], ODD_NAMES
        )

    def _run_admin(self, command, *arguments, seconds=None):
        reply = self.simulation.run_admin(command, *arguments, seconds=seconds)
        print(" ", command, arguments, reply[:200])
        assert "fault" not in reply
        return reply

    def _get_players_beside(self, terminal):
        table_key = self.model.get_table_key(terminal.join)
        return [
            other
            for other in self.model.terminals
            if other.join
            and other.is_connected
            and self.model.get_table_key(other.join) == table_key
        ]

    def _choose_boggle_request(self, view):
        index, choice = self._choose_value([0, 1, 2], [-1, 2**40]), self.random.choice(list(Choice))
        votes = [boggle.Vote(view.round, index, choice)] * 4
        votes += [boggle.Veto(view.round, index), boggle.Withdraw(view.round, index)]
        odd_requests = [*votes, boggle.Word(view.round, b"\xff"), boggle.Done(view.round, False)]
        if view.phase == "voting":
            return self._choose_value(votes, odd_requests)
        if view.phase == "inviting":
            return boggle.Ready(self.random.random() < 0.8)
        paths = [bytes(range(start, start + 4)) for start in (0, 5, 10)]  # mostly junk
        if view.letters and self.random.random() < 0.8:
            paths = find_paths(view.letters) or paths
        word = boggle.Word(view.round, self.random.choice(paths))
        return self._choose_value([word] * 4 + [boggle.Done(view.round)], odd_requests)

    def _choose_dicey_request(self, view):
        card = next((card for card in view.cards if card.id == view.turn), None)
        odd_requests = [dicey.Skip(view.step), dicey.Back(), dicey.Hurry()] * 2 + [dicey.Abort()]
        odd_requests += [dicey.Hinted(view.turn), dicey.Play(view.step, Toss((0, 0)))]
        if not (view.playing and card):
            return self._choose_value([dicey.Start()], odd_requests, 0.5)
        return self._choose_value(
            [dicey.Play(view.step, Fill(card.boxes.points.index(None)))], odd_requests
        )


@pytest.mark.parametrize("seed", SEEDS)
def test_the_invariants_hold_after_every_step(simulation, tmp_path, seed):
    Steps(simulation, seed, tmp_path / "members").run_steps()
