"""What the stateful test knows of the server, and the invariants that it checks against that.

Account ids, bans and codes are read from the database. Seats, words, tries and standings are
tracked here, from what the terminals are sent.
"""

import shutil
import time
from collections import defaultdict
from itertools import count

import msgspec
import pytest

from gameparlor.boggle import messages as boggle
from gameparlor.core import lobby_messages as lobby
from gameparlor.core import messages, wire
from gameparlor.core.names import unmarked
from gameparlor.core.rating import Rating
from gameparlor.dicey import messages as dicey
from gameparlor.games import GAMES
from gameparlor.server.admin import files
from gameparlor.server.storage import days

SEAT_SECONDS = {game.name: game.table_class().away_seconds for game in GAMES}
# The refusals with which the server may take a seat away.
SEAT_LOSSES = ("banned", "put you out", "removed you", "moved", "too many games", "members")
SEAT_LOSSES += ("left its account", "made it private", "no guests")
RECORD_TABLES = ("accounts", "keys", "names", "renames", "ignores", "sanctions", "house_words")
RECORD_TABLES += ("matches", "results", "rating_changes", "standings", "daily_deals", "secret")


class Terminal:
    """One player's program: it connects, drops and comes back with the same key and token."""

    def __init__(self, model, key, address):
        self.model, self.key, self.address = model, key, address
        self.token = len(model.terminals).to_bytes()
        self.client = None
        self.join = None  # the request that gave it the seat that it holds
        self.pending_join = None
        self.names, self.view = [], None
        self.absent_seconds = 0.0
        self.words = set()  # acknowledged, in the round of `view`
        self.last_request_index = 0  # of its latest request, among those of all terminals

    def __repr__(self):
        return f"terminal{self.token[0]}"

    @property
    def is_connected(self):
        return bool(self.client and not self.client.is_closed)

    @property
    def account(self):
        return self.model.get_account(self.key) if self.key else self.client

    def connect(self):
        if self.client:
            self.client.drop()
        self.client = self.model.simulation.connect(self.key, self.address, self.check_message)
        return isinstance(self.client.admission, messages.Admitted)

    def send(self, request):
        self.last_request_index = next(self.model.request_counter)
        replies = self.client.send(request)
        if isinstance(request, lobby.SayInLobby) or (
            isinstance(request, messages.Join) and not replies
        ):
            start = len(self.client.inbox)
            self.model.advance_clock(3)  # the lobby sends in batches, and a quota may delay a join
            replies += self.client.inbox[start:]
        assert replies or isinstance(request, messages.Leave), f"no answer to {request}"
        return replies

    def send_join(self, join):
        """Return the `Welcome` or the `Refused`."""
        self.pending_join = join, self.model.may_enter(self, join)
        replies = self.send(join)
        self.pending_join = None
        return next(r for r in replies if isinstance(r, (messages.Welcome, messages.Refused)))

    def forget_seat(self):
        self.join, self.names, self.view, self.words = None, [], None, set()

    def check_message(self, message):
        self.model.check_no_code_leaks(self, message)
        match message:
            case messages.Welcome(names):
                self._take_seat(names)
            case messages.Refused(reason):
                assert "fault" not in reason
                is_eviction = not self.pending_join or "banned" in reason or "members" in reason
                if is_eviction and any(loss in reason for loss in SEAT_LOSSES):
                    self.forget_seat()
            case messages.Notice(text):
                assert "fault" not in text
            case lobby.MatchDetail() | lobby.History() | lobby.Who() | messages.Tables():
                self.model.check_is_visible(self, message)
            case boggle.BoggleMessage() | dicey.DiceyMessage() | messages.Said():
                self._check_table_message(message)

    def _take_seat(self, names):
        if self.pending_join:
            join, may_enter = self.pending_join
            assert may_enter, f"{self} entered a private table without its code"
            if not self.join or self.model.get_table_key(self.join) != self.model.get_table_key(
                join
            ):
                self.forget_seat()
            if names != self.names:
                self.words = set()
            self.join, self.pending_join = join, None
            self.model.note_seat(self, names)
        self.names, self.absent_seconds = names, 0.0

    def _check_table_message(self, message):
        if isinstance(message, messages.Said) and message.name == "[the host]":
            return
        assert self.join, f"{self} is at no table, and was sent {message}"
        match message:
            case boggle.View(_, number, letters):
                if self.view and (number, letters) != (self.view.round, self.view.letters):
                    self.words = set()
                if self.join.game == "daily" and letters:
                    self.model.check_daily_view(self, message)
                self.view = message
            case dicey.View():
                self.view = message
            case boggle.Ack(word, ""):
                self.words.add(word)
                self.model.words[self.view.letters].add((self.account, word))
            case boggle.AcceptedWords(number, letters, words):
                account, entered = self.account, self.model.words[letters]
                own = {w for author, w in entered if self.model.resolve_account(author) == account}
                assert own >= set(words), "another's words were sent"
                if self.view and (number, letters) == (self.view.round, self.view.letters):
                    assert self.words <= set(words), "an acknowledged word was lost"
            case boggle.Results(number, words) if self.view and number == self.view.round:
                if self.names and (text := words.get(self.names[0])) is not None:
                    assert self.words <= set(text.split()), "an acknowledged word was lost"
                if self.join.game == "daily":
                    assert self.model.has_tried(self, message.letters), "a board was not earned"
                self.model.ended_rounds.append((self, number, message.letters))


class Model:
    def __init__(self, simulation):
        self.simulation = simulation
        self.terminals = []
        self.request_counter = count(1)
        self.words = defaultdict(set)  # (account, word), by tray
        self.ended_rounds = []  # whose results were sent in this step
        self.seated_accounts = defaultdict(set)  # the accounts that have sat at each table
        self.tries = set()  # (account, tray) of the daily boards
        self.standings = defaultdict(dict)  # by game and name: [games, points, best, mu]
        self._last_match_id = 0
        self._checked_names = None
        self._observer = None

    def query(self, statement, *values):
        return self.simulation.query(statement, *values)

    def get_account(self, key):
        rows = self.query("SELECT account FROM keys WHERE key = ?", key)
        return rows[0][0] if rows else None

    def resolve_account(self, account):
        if not isinstance(account, int):
            return account
        return self.query("SELECT ifnull(merged_into, id) FROM accounts WHERE id = ?", account)[0][
            0
        ]

    def get_table_key(self, join):
        return join.game, "" if join.game == "daily" else join.table.strip().casefold()

    def get_codes(self):
        rows = self.query("SELECT game, name, access FROM tables WHERE access IS NOT NULL")
        codes = {(game, name): msgspec.msgpack.decode(a).get("code") for game, name, a in rows}
        return {table_key: code for table_key, code in codes.items() if code}

    def get_banned_accounts(self):
        rows = self.query(
            "SELECT holder FROM sanctions WHERE kind = 'ban' AND until > ? AND holder LIKE 'acc%'",
            time.time(),
        )
        return {int(holder.split()[1]) for (holder,) in rows}

    def has_visited(self, terminal, table_key):
        return terminal.account in {
            self.resolve_account(account) for account in self.seated_accounts[table_key]
        }

    def may_enter(self, terminal, join):
        code = self.get_codes().get(table_key := self.get_table_key(join))
        if code in (None, join.code.lower()) or self.has_visited(terminal, table_key):
            return True
        return join.private and not self._has_seated_terminal(table_key)  # its seats expired

    def note_seat(self, terminal, names):
        table_key = self.get_table_key(terminal.join)
        self.seated_accounts[table_key].add(terminal.account)
        for other in self.terminals:  # a seat moves to the account's latest terminal
            is_at_table = other.join and self.get_table_key(other.join) == table_key
            is_same_seat = set(map(str.casefold, names)) & set(map(str.casefold, other.names))
            is_at_table = is_at_table and (table_key[1] or other.account == terminal.account)
            if other is not terminal and is_at_table and is_same_seat:
                assert other.account == terminal.account or not other.key, "a seat was taken"
                other.forget_seat()

    def advance_clock(self, seconds):
        for terminal in self.terminals:
            if terminal.join and not terminal.is_connected:
                terminal.absent_seconds += seconds
                if terminal.absent_seconds > SEAT_SECONDS[terminal.join.game] - 10:
                    terminal.forget_seat()
        self.simulation.advance_clock(seconds)

    def rename_standings(self, old_name, new_name):
        for by_name in self.standings.values():
            for name in [name for name in by_name if name.casefold() == old_name.casefold()]:
                by_name[new_name] = by_name.pop(name)

    # The invariants.

    def check_invariants(self):
        assert self.simulation.is_running
        self._check_results_came_after_the_bell()
        self._check_bans()
        self._check_leaderboards()
        self._check_backup()
        assert not self.simulation.errors, "\n".join(self.simulation.errors)

    def check_can_return(self, terminal, *, stays_connected=False):
        """Reconnect `terminal` as its program would, and expect its seat."""
        was_connected, join = terminal.is_connected, terminal.join
        names = list(map(unmarked, terminal.names))
        if not terminal.connect():
            assert not terminal.join, terminal.client.admission
            return
        request = messages.Join(join.game, join.table, names, terminal.token, code="wrong")
        reply = terminal.send_join(request)
        reason = getattr(reply, "reason", "")
        if self._is_refused_as_removed(terminal, join, reply):
            terminal.forget_seat()
        else:
            assert not reason, f"{terminal} cannot return to {join}: {reason}"
            assert len(reply.names) == len(names)
        if not (was_connected or stays_connected):
            terminal.client.drop()

    def check_no_code_leaks(self, terminal, message):
        if isinstance(message, messages.TableInfo):
            assert not message.code or message.owner in terminal.names
        elif not isinstance(message, (boggle.BoggleMessage, dicey.DiceyMessage)):
            frame = wire.encode(message)
            assert not [code for code in self.get_codes().values() if code.encode() in frame]

    def check_is_visible(self, terminal, message):
        match message:
            case lobby.Who(listings) | messages.Tables(listings):
                assert self.get_codes().keys().isdisjoint((x.game, x.table) for x in listings)
                assert all(listing.game != "daily" for listing in listings)
            case lobby.History(matches):
                for match in matches:
                    self._check_may_see_match(terminal, match.id)
            case lobby.MatchDetail(match, detail):
                self._check_may_see_match(terminal, match.id)
                if match.game == "daily" and match.table == days.get_today() and detail:
                    assert self.has_tried(terminal, msgspec.json.decode(detail)["letters"])

    def check_daily_view(self, terminal, view):
        was_waiting = terminal.view and terminal.view.phase in ("inviting", "dealing")
        if was_waiting and view.phase == "playing":
            assert not self.has_tried(terminal, view.letters), "a second try at a daily board"
            self.tries.add((terminal.account, view.letters))
        assert self.has_tried(terminal, view.letters), "a daily board was not earned"

    def has_tried(self, terminal, letters):
        return terminal.account in {
            self.resolve_account(a) for a, tray in self.tries if tray == letters
        }

    def _is_refused_as_removed(self, terminal, join, reply):
        """At a private table, a removed player with no code is asked for that first."""
        if "needs a --code" not in (reason := getattr(reply, "reason", "")):
            return "removed you" in reason
        query = "SELECT access FROM tables WHERE game = ? AND name = ?"
        rows = self.query(query, *self.get_table_key(join))
        marks = [mark for (a,) in rows for mark in msgspec.msgpack.decode(a).get("removed", ())]
        accounts = [int(mark.split()[1]) for mark in marks if mark.startswith("account ")]
        return terminal.account in map(self.resolve_account, accounts)

    def _has_seated_terminal(self, table_key):
        return any(t.names and self.get_table_key(t.join) == table_key for t in self.terminals)

    def _check_may_see_match(self, terminal, match_id):
        query = "SELECT account FROM results JOIN matches ON id = match WHERE private AND id = ?"
        if accounts := [account for (account,) in self.query(query, match_id)]:
            assert terminal.key, "a guest saw a private match"
            assert terminal.account in filter(None, accounts), "a stranger saw a private match"

    def _check_results_came_after_the_bell(self):
        for terminal, number, letters in self.ended_rounds:
            view = terminal.view
            if isinstance(view, boggle.View) and (view.round, view.letters) == (number, letters):
                assert view.phase not in ("playing", "finishing")
        self.ended_rounds.clear()

    def _check_bans(self):
        banned_accounts = self.get_banned_accounts()
        for terminal in self.terminals:
            if terminal.key and terminal.account in banned_accounts:
                assert not terminal.is_connected, f"{terminal} is banned, and is connected"
                assert not terminal.connect()
                terminal.forget_seat()

    def _check_leaderboards(self):
        self._add_new_matches()
        if not self._observer or self._observer.is_closed:
            self._observer = self.simulation.connect_locally()
        listed_names = set()
        for game in ("mboggle", "dicey"):
            leaders = self._observer.ask(messages.ListLeaders(game), messages.Leaders).leaders
            self._observer.inbox.clear()
            assert len(leaders) == min(20, len(self.standings[game]))
            for leader in leaders:
                games, points, best, mu = self.standings[game][leader.name]
                assert (leader.games, leader.best, leader.rating) == (games, best, Rating(mu).shown)
                assert leader.average * games == pytest.approx(points)
                listed_names.add(leader.name)
        holders = self.query("SELECT name, account FROM names")
        if self._checked_names != (listed_names, holders):
            self._checked_names = listed_names, holders
            for name in listed_names:
                reply = self.simulation.run_admin("mute", name, seconds=0)
                assert reply.startswith("muted") or "could mean" in reply, reply
                assert "spelled that way already" in self.simulation.run_admin("rename", name, name)

    def _add_new_matches(self):
        query = "SELECT id, game, standard FROM matches WHERE id > ? ORDER BY id"
        for match_id, game, is_standard in self.query(query, self._last_match_id):
            self._last_match_id, by_name = match_id, self.standings[game]
            query = "SELECT name, ranked_score FROM results WHERE match = ?"
            assert self.query(query, match_id), "a match has no players"
            for name, score in self.query(query, match_id):
                if is_standard and score is not None:
                    games, points, best, mu = by_name.get(name, (0, 0, 0, 25.0))
                    by_name[name] = games + 1, points + score, max(best, score), mu
            query = "SELECT name, mu_before, mu_after FROM rating_changes WHERE match = ?"
            for name, mu_before, mu_after in self.query(query, match_id):
                *totals, mu = by_name.get(name, (0, 0, 0, 25.0))
                assert mu == mu_before, "a match was rated from a stale rating"
                by_name[name] = *totals, mu_after

    def restore_backup(self):
        """Back the server up, and return the new directory that the backup was restored into."""
        data_dir = self.simulation.create_directory()
        files.backup(self.simulation.data_dir, backup_path := data_dir.with_suffix(".backup"))
        files.restore(data_dir, backup_path)
        backup_path.unlink()
        return data_dir

    def _check_backup(self):
        data_dir = self.restore_backup()
        with self.simulation.run_second_server(data_dir) as restored:
            for table in RECORD_TABLES:
                assert restored.query(query := f"SELECT * FROM {table}") == self.query(query)
            observer = restored.connect_locally()
            for request in map(messages.ListLeaders, ("mboggle", "dicey")):
                assert observer.send(request)[-1] == self._observer.send(request)[-1]
            terminals = [t for t in self.terminals if t.key and t.is_connected]
            latest = max(terminals, key=lambda t: t.last_request_index, default=None)
            if latest:  # asking for all of them would be too slow
                self._check_same_records(latest, restored)
            for terminal in terminals:
                is_typing = terminal.words and terminal.view.phase == "playing"
                if terminal.names and (terminal is latest or is_typing):
                    self._check_same_seat(terminal, restored)
        shutil.rmtree(data_dir)

    def _check_same_records(self, terminal, restored):
        client = restored.connect(terminal.key, terminal.address)
        reply_types = {lobby.AskHistory: lobby.History, lobby.AskKeys: lobby.Keys}
        for request_type, reply_type in reply_types.items():
            expected = terminal.client.ask(request_type(), reply_type)
            assert client.ask(request_type(), reply_type) == expected
        client.drop()

    def _check_same_seat(self, terminal, restored):
        """A restart unseats guests, and so may end a round or a game that waited for them."""
        client = restored.connect(terminal.key, terminal.address)
        join, view = terminal.join, terminal.view
        welcome = client.join(map(unmarked, terminal.names), join.game, join.table)
        if self._is_refused_as_removed(terminal, join, welcome):
            return
        if welcome != messages.Welcome(terminal.names):
            # After a link, an account may hold both "ann" and a guest "ann", and gets either.
            others = [t for t in self.terminals if t is not terminal and t.key and t.join]
            own_names = {n for t in others if t.account == terminal.account for n in t.names}
            assert isinstance(welcome, messages.Welcome), welcome
            assert set(welcome.names) <= {*own_names, *terminal.names}, welcome
            return
        if isinstance(view, dicey.View):
            if view.playing and not any(card.name.endswith("(guest)") for card in view.cards):
                actual, expected = (  # a computer may have moved since the backup
                    [(card.id, card.boxes) for card in cards if not card.level]
                    for cards in (client.get_last(dicey.View).cards, view.cards)
                )
                assert actual == expected
        elif terminal.words and view.phase == "playing":
            reply = client.get_last((boggle.AcceptedWords, boggle.Results))
            has_ended = isinstance(reply, boggle.Results)
            words = reply.words[terminal.names[0]].split() if has_ended else reply.words
            assert terminal.words <= set(words), "a backup lacks an acknowledged word"
