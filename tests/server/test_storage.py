"""What the server stores, and what it makes of that after kill -9."""

import asyncio
import json
import signal
import socket
import sqlite3
import time
from contextlib import closing

import pytest

from gameparlor.boggle import Board, builtin, solve
from gameparlor.boggle import messages as boggle
from gameparlor.boggle.rules.multiplayer import Choice
from gameparlor.core import lobby_messages, messages
from gameparlor.dicey import messages as dicey
from gameparlor.dicey.rules.card import Fill
from gameparlor.server import listeners
from gameparlor.server.storage.worker import DatabaseWorker
from tests.boggle.boards import TEARS
from tests.server.clients import Client

DAY = 24 * 3600


def sql(server, statement, *values):
    with closing(sqlite3.connect(server.data_dir / "parlor.sqlite3")) as database, database:
        return database.execute(statement, values).fetchall()


def start_round(server, *names, **settings):
    players = [Client(server) for _ in names]
    for player, name in zip(players, names, strict=True):
        player.join(name, **settings)
    for player in players:
        player.send(boggle.Ready(True))
    views = [player.expect(boggle.View, lambda view: view.phase == "playing") for player in players]
    return Board(views[0].letters), *players


def enter(player, board, *words):
    for word in words:
        player.send(boggle.Word(1, bytes(board.trace(word))))
        assert not player.expect(boggle.Ack).refusal


def finish_round(*players):
    for player in players:
        player.send(boggle.Done(1))


def come_back(server, player, name, game="mboggle"):
    again = Client(server, player.key)
    again.join(name, game)
    return again


def play_dicey(server):
    """Bob takes no box but the next, and nor does Ann, so either may win."""
    ann, bob = Client(server), Client(server)
    ann.join("Ann", "dicey")
    bob.join("Bob", "dicey")
    ann.send(dicey.Start())
    bob.send(dicey.Start())
    step = 0
    for row in range(15):
        for player in (ann, bob):
            step = player.expect(dicey.View, lambda view, last=step: view.step > last).step
            player.send(dicey.Play(step, Fill(row)))
    return ann, bob


def test_an_acknowledged_word_outlasts_kill_9_and_the_time_down_is_not_charged(server):
    board, ann = start_round(server, "ann", board=TEARS)
    time.sleep(4)
    enter(ann, board, "tears")
    server.stop()
    sql(server, "UPDATE tables SET saved_at = saved_at - 100")
    server.start()
    again = come_back(server, ann, "ann")
    assert again.expect(boggle.AcceptedWords).words == ["tears"]
    assert 170 < again.expect(boggle.View).seconds_left < 179.5


def test_the_clock_stands_still_for_a_player_who_dropped_before_the_server_stopped(server):
    _, ann = start_round(server, "ann")
    ann.close()
    Client(server).is_served()
    server.stop(signal.SIGTERM)
    sql(server, "UPDATE tables SET saved_at = saved_at - 100")
    server.start()
    assert come_back(server, ann, "ann").expect(boggle.View).seconds_left > 170


def test_a_stall_over_the_bell_loses_no_word(server):
    board, ann = start_round(server, "ann", board=TEARS, seconds=2)
    words = [word for word in solve(board, builtin()) if len(word) == 4][:12]
    server.process.send_signal(signal.SIGSTOP)
    ann.send(*(boggle.Word(1, bytes(board.trace(word))) for word in words))
    time.sleep(4.5)
    server.process.send_signal(signal.SIGCONT)
    assert ann.expect(boggle.View).phase == "playing"
    finish_round(ann)
    assert ann.expect(boggle.View, lambda view: view.phase == "inviting").rows[0].tray == 12


def test_a_locked_database_is_waited_for_and_the_clock_waits_too(server):
    ann = Client(server)
    ann.join("ann", seconds=4)
    with closing(sqlite3.connect(server.data_dir / "parlor.sqlite3")) as shell:
        shell.execute("BEGIN IMMEDIATE")
        ann.send(boggle.Ready(True))
        time.sleep(7)
    assert ann.expect(boggle.View, lambda view: view.phase == "playing")
    finish_round(ann)
    assert "finishing" not in [view.phase for view in (ann.expect(boggle.View) for _ in range(2))]


def test_each_vote_is_stored(server):
    board, ann, bob, cy = start_round(server, "ann", "bob", "cy", board=TEARS)
    enter(ann, board, "inle")
    finish_round(ann, bob, cy)
    bob.expect(boggle.Ballot)
    bob.send(boggle.Vote(1, 0, Choice.YES))
    bob.expect(boggle.Voted)
    server.stop()
    server.start()
    assert come_back(server, bob, "bob").expect(boggle.Ballot).votes["bob"] == [Choice.YES]


def test_a_torn_journal_is_read_as_far_as_it_goes_and_then_removed(server):
    board, ann = start_round(server, "ann", board=TEARS)
    enter(ann, board, "tears", "lean")
    server.stop()
    (journal,) = server.data_dir.glob("parlor.journal.*")
    journal.write_bytes(journal.read_bytes().rstrip(b"\0")[:-9] + bytes(99))
    server.start()
    assert not journal.exists()
    assert come_back(server, ann, "ann").expect(boggle.AcceptedWords).words == ["tears"]


def test_a_provisional_name_is_marked_and_listed_after_the_others(server, run):
    insert = "INSERT INTO standings VALUES ('dicey', ?, ?, 1, 9, 9, 9, '', ?)"
    for name, mu, rated in (("new", 40, 4), ("old", 20, 5)):
        sql(server, insert, name, mu, rated)
    lines = run("dicey", "--server", server.address, "--top")[1].splitlines()
    assert [line.split()[1:3] for line in lines[1:3]] == [["old", "800"], ["new", "1600?"]]


def test_giving_up_ones_first_game_moves_ones_rating(server):
    ann, bob = Client(server), Client(server)
    ann.join("Ann", "dicey")
    bob.join("Bob", "dicey")
    ann.send(dicey.Start())
    bob.send(dicey.Start())
    bob.expect(dicey.View, lambda view: view.playing)
    bob.send(dicey.Abort())
    for row in range(15):
        view = ann.expect(dicey.View, lambda v: v.playing and len(v.cards) == 1)
        ann.send(dicey.Play(view.step, Fill(row)))
    ann.send(messages.ListLeaders("dicey"))
    winner, loser = ann.expect(messages.Leaders).leaders
    assert (loser.name, loser.games) == ("Bob", 0)
    assert winner.rating > 1000 > loser.rating


def test_an_unreadable_table_is_set_aside(server):
    _, ann = start_round(server, "ann")
    server.stop(signal.SIGTERM)
    sql(server, "UPDATE tables SET state = x'c1'")
    server.start()
    assert come_back(server, ann, "ann").expect(boggle.View).round == 0
    assert sql(server, "SELECT state FROM tables WHERE game = 'broken mboggle'") == [(b"\xc1",)]


def test_stored_tables_go_after_thirty_days(server):
    for days in (29, 31):
        start_round(server, f"p{days}", table=str(days))
    server.stop(signal.SIGTERM)
    sql(server, "UPDATE tables SET saved_at = saved_at - name * ?", DAY)
    server.start()
    Client(server).join("ann", "dicey")  # whose commit comes after the clean-up's
    assert sql(server, "SELECT name FROM tables WHERE game = 'mboggle'") == [("29",)]


def test_a_finished_game_is_one_record_with_its_players_and_its_words(server):
    board, ann, bob = start_round(server, "ann", "bob", table="den")
    enter(ann, board, word := next(w for w in solve(board, builtin()) if len(w) == 5))
    finish_round(ann, bob)
    ann.expect(boggle.View, lambda view: view.phase == "inviting")
    ((game, table, settings, detail),) = sql(
        server, "SELECT game, table_name, settings, detail FROM matches"
    )
    assert (game, table, json.loads(settings)["seconds"]) == ("mboggle", "den", 180)
    assert json.loads(detail) == {
        "letters": board.letters,
        "words": {"ann": [word], "bob": []},
        "doubtful": {},
    }
    assert sql(server, "SELECT name, account, score, outcome FROM results") == [
        *(("ann", 1, 2, "won"), ("bob", 2, 0, "lost"))
    ]


def test_a_server_that_is_cut_short_lets_its_commit_end_before_it_closes_the_database(
    with_server, monkeypatch
):
    answers, commit = [], DatabaseWorker._commit

    def slowly(worker, works):
        time.sleep(0.3)
        answers.append(commit(worker, works))
        return answers[-1]

    async def script(server):
        monkeypatch.setattr(DatabaseWorker, "_commit", slowly)
        client = await asyncio.to_thread(Client, server)
        answers.clear()
        client.send(lobby_messages.AskHistory())
        await asyncio.sleep(0.1)

    with_server(script)
    assert answers


def test_after_a_crash_no_round_starts_without_someone_who_had_only_sat_down(server):
    ann, bob = Client(server), Client(server)
    for player, name in ((ann, "ann"), (bob, "bob")):
        player.join(name)
        player.expect(boggle.View)
    server.stop()
    server.start()
    ann = Client(server, ann.key)
    ann.join("ann")
    ann.send(boggle.Ready(True))
    view = ann.expect(boggle.View, lambda view: view.rows[0].status != "invited")
    assert (view.phase, [row.name for row in view.rows]) == ("inviting", ["ann", "bob"])


def test_newcomers_wait_outside_while_the_database_is_behind(server):
    with closing(sqlite3.connect(server.data_dir / "parlor.sqlite3")) as shell:
        crowd = [Client(server) for _ in range(listeners.MAX_DATABASE_BACKLOG + 10)]
        bystander = Client(server)
        shell.execute("BEGIN IMMEDIATE")
        for client in crowd:
            client.send(messages.ListLeaders("dicey"))
            bystander.send(messages.Ping())
            bystander.expect(messages.Ping)
        late = socket.create_connection(("127.0.0.1", server.port), timeout=0.5)
        with pytest.raises(TimeoutError):
            late.recv(100)
    late.settimeout(30)
    assert b"Greeting" in late.recv(100)
    assert all(client.expect(messages.Leaders) for client in crowd)
