"""A table, and the apps at it, with no socket and no sleep. All messages cross the real wire."""

from collections import defaultdict, deque
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import msgspec

from gameparlor.client.player import Player
from gameparlor.client.table_app import Seating
from gameparlor.core import messages, wire
from gameparlor.core.effects import Job, Journal, Save, Send
from gameparlor.core.match import Match, Member, compute_rating_changes
from gameparlor.core.rating import Rating
from tests.screens import FakeHost, FakeServer


def over_the_wire(message):
    return wire.decode(wire.encode(message)[wire.HEADER_BYTES :], wire.vocabulary(type(message)))


class Parlor:
    def __init__(self, game, seed=1, **options):
        self.game = game
        self.table = game.table_class()(Random(seed), **options)
        self.now = 0.0
        self.inbox = defaultdict(list)
        self.matches, self.jobs = [], deque()
        self.holding_jobs = False
        self._rating_changes = {}  # in the last match
        self._accounts = {}  # name -> account
        self._terminals = {}  # name -> (the names at its terminal, its app)
        self._homes = TemporaryDirectory()
        self._mail = deque()
        self._delivering = False
        self._stored, self._journal = None, []

    @property
    def view(self):
        return self.table.view()

    @property
    def ranked(self):
        """The results that count in the standings."""
        results = (one for match in self.matches if match.standard for one in match.results)
        return [one for one in results if one.member and one.ranked_score is not None]

    @property
    def rating_moves(self):
        """In the last match."""
        ratings = self._rating_changes
        return {name: one.after.shown - one.before.shown for name, one in ratings.items()}

    def last(self, name, kind):
        return self.received(name, kind)[-1]

    def received(self, name, kind):
        return [message for message in self.inbox[name] if isinstance(message, kind)]

    def join(self, *names, app=None, account=None, **settings):
        """Each terminal is an account of its own, unless one is given."""
        self.table.check_names(names)
        settings = msgspec.convert(settings, self.game.settings)
        account = account or self._accounts.get(names[0], len(self._accounts) + 100)
        self._accounts |= dict.fromkeys(names, account)
        self._terminals |= dict.fromkeys(names, (tuple(dict.fromkeys(names)), app))
        welcome = Send(messages.Welcome(list(names)), names[0])
        members = dict.fromkeys(names, Member(account))
        self._apply([welcome, *self.table.join(names, members, settings, self.now)])

    def leave(self, name):
        self._apply(self.table.leave(self._disconnect(name), self.now))

    def drop(self, name):
        self._apply(self.table.drop(self._disconnect(name), self.now))

    def send(self, name, message):
        names, _ = self._terminals[name]
        match over_the_wire(message):
            case messages.Say(text):
                self._apply([Send(messages.Said(name, text))])
            case messages.ListLeaders():
                self._apply([Send(messages.Leaders([]), name)])
            case request:
                self._apply(self.table.receive(names, request, self.now))

    def wait(self, seconds):
        end = self.now + seconds
        while self.table.deadline is not None and self.table.deadline <= end:
            self.now = max(self.now, self.table.deadline)
            self._apply(self.table.wake(self.now))
        self.now = end

    def stall(self):
        """The server's clock stands still meanwhile, so this is all that a table sees of it."""
        self._apply(self.table.refresh(self.now))

    def restart(self):
        self._store()
        self.crash()

    def crash(self):
        """Only what was saved or written to the journal is left."""
        old = self.table
        state = self._stored and msgspec.msgpack.decode(self._stored, type=old.state_type)
        self.table = type(old)(old.random, state, is_lounge=old.is_lounge)
        for entry, at in self._journal:
            self.table.replay(entry.name, entry.message, at)
        self._store()
        while self._terminals:
            self._disconnect(next(iter(self._terminals)))
        self.jobs.clear()
        self._apply(self.table.resume(self.now))

    def connected(self):
        return list(self._terminals)

    def finish_jobs(self):
        while self.jobs:
            self._apply(self.table.finish_job(self.jobs.popleft().work(), self.now))

    def new_app(self, *names, folder=None, **settings):
        """Its own files go in `data` under the folder, which has its pictures and sounds."""
        folder = folder or Path(self._homes.name) / str(len(self._accounts))
        seating = Seating("lounge", self.game.settings(**settings), names)
        player = Player("ann", folder / "data", folder)
        return self.game.app_class()(FakeHost(lambda: self.now), player, seating)

    def sit(self, *names, **options):
        return self.connect(self.new_app(*names, **options))

    def connect(self, app):
        def send(message):
            if isinstance(message, messages.Join):
                self.join(*message.names, app=app, **message.settings)
            else:
                self.send(app.names[0], message)

        app.connected(FakeServer(send))
        return app

    def _store(self):
        self._stored, self._journal = msgspec.msgpack.encode(self.table.state), []

    def _disconnect(self, name):
        names, app = self._terminals[name]
        for gone in names:
            del self._terminals[gone]
        if app:
            app.disconnected("connection lost")
        return names

    def _apply(self, effects):
        for effect in effects:
            match effect:
                case Send(message, to):
                    reached = (self._terminals[n] for n in self._terminals if to in (None, n))
                    self._mail += ((*one, over_the_wire(message)) for one in dict.fromkeys(reached))
                case Job():
                    self.jobs.append(effect)
                case Match():
                    self.matches.append(effect)
                    self._rating_changes = compute_rating_changes(effect, lambda _: (Rating(), 0))
                    effects += self.table.report_ratings(self._rating_changes, self.now)
                case Journal():
                    self._journal.append((effect, self.now))
        if any(isinstance(effect, (Save, Match)) for effect in effects):
            self._store()
        if self._delivering:
            return
        self._delivering = True
        while self._mail:
            names, app, message = self._mail.popleft()
            for name in names:
                self.inbox[name].append(message)
            if app:
                app.receive(message)
        self._delivering = False
        if not self.holding_jobs:
            self.finish_jobs()
