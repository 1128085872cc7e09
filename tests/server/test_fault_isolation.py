"""An error in one request, table or task is injected, and harms nothing else."""

import asyncio
import gc
import sqlite3

import pytest

from gameparlor.boggle import messages as boggle
from gameparlor.boggle.table import board_pool
from gameparlor.boggle.table.table import BoggleTable
from gameparlor.core import lobby_messages as lobby
from gameparlor.core import messages
from gameparlor.core.messages import Notice, Refused, Welcome
from gameparlor.dicey import messages as dicey
from gameparlor.dicey.rules.card import Fill
from gameparlor.dicey.table.table import DiceyTable
from gameparlor.errors import ParlorError
from gameparlor.server.faults import RESTART_SECONDS, run_with_restarts
from gameparlor.server.lobby import Lobby
from gameparlor.server.storage import history, matches
from tests.boggle.boards import TEARS
from tests.server.scenarios import (
    finish_round,
    get_leaders,
    play_round,
    seat_players,
    start_dicey,
    start_round,
    submit_words,
)


@pytest.fixture
def inject_fault(simulation, monkeypatch):
    """Makes a function raise, after it has done its work, on its next `count` calls."""
    injected = []

    def inject(owner, name, count=1, error=ZeroDivisionError):
        original, remaining = getattr(owner, name), iter(range(count))

        def call_and_raise(*arguments, **options):
            result = original(*arguments, **options)
            if next(remaining, None) is not None:
                injected.append(name)
                raise error
            return result

        monkeypatch.setattr(owner, name, call_and_raise)

    yield inject
    assert injected
    simulation.errors.clear()


@pytest.fixture
def ann(simulation):
    """In mid-round, with two acknowledged words."""
    (ann,) = seat_players(simulation, "ann", board=TEARS)
    start_round(ann)
    submit_words(ann, "tears", "lean")
    return ann


def test_a_message_that_raises_is_undone_and_no_earlier_word_is_lost(simulation, ann, inject_fault):
    for _ in range(3):
        inject_fault(BoggleTable, "_compare_words")
        assert "fault in the server" in ann.ask(boggle.Done(1), Notice).text
    submit_words(ann, "plan")
    finish_round(ann)
    assert ann.get_last(boggle.Results).words == {"ann": "tears lean plan"}
    assert "ZeroDivisionError" in simulation.errors[0]


def test_a_dicey_move_that_raises_is_undone(simulation, inject_fault):
    (ann,) = seat_players(simulation, "Ann", game="dicey")
    start_dicey(ann)
    before = ann.ask(dicey.Play(ann.get_last(dicey.View).step, Fill(0)), dicey.View)
    inject_fault(DiceyTable, "_play")
    assert [type(reply) for reply in ann.send(dicey.Play(before.step, Fill(1)))] == [Notice]
    assert ann.ask(dicey.Back(), dicey.View).cards == before.cards


def test_a_join_that_raises_is_refused_and_leaves_no_seat(simulation, ann, inject_fault):
    inject_fault(BoggleTable, "on_join")
    bob = simulation.connect()
    assert "fault in the server" in bob.join("bob").reason
    assert [row.name for row in ann.ask(boggle.Done(9), boggle.View).rows] == ["ann"]
    assert bob.join("bob", table="den") == Welcome(["bob"])


def test_a_timer_that_raises_is_run_again(simulation, ann, inject_fault):
    simulation.advance_clock(181)
    inject_fault(BoggleTable, "_score_round")
    simulation.advance_clock(11)
    assert ann.get_last(boggle.View).rows[0].total == 3
    assert simulation.query("SELECT score FROM results") == [(3,)]


def test_a_timer_that_raises_twice_closes_only_its_table(simulation, ann, inject_fault):
    (bob,) = seat_players(simulation, "bob", table="den")
    simulation.advance_clock(181)
    inject_fault(BoggleTable, "_score_round", count=2)
    simulation.advance_clock(11)
    assert "closed this table" in ann.get_last(Refused).reason
    ((state,),) = simulation.query("SELECT state FROM tables WHERE game = 'broken mboggle'")
    assert b"\x92\xa5tears\xa4lean" in state
    start_round(bob)
    assert simulation.connect(ann.key).join("ann") == Welcome(["ann"])


@pytest.mark.parametrize("count", [1, 2])
def test_a_job_that_raises_is_run_once_more(simulation, inject_fault, count):
    (ann,) = seat_players(simulation, "ann")
    inject_fault(board_pool, "deal", count)
    ann.send(boggle.Ready(True))
    assert (ann.get_last(boggle.View).phase == "playing") == (count == 1) != ann.is_closed


@pytest.mark.parametrize("count", [1, 2])
def test_a_match_is_recorded_once_or_its_players_never_see_it(simulation, inject_fault, count):
    ann, bob = seat_players(simulation, "ann", "bob")
    inject_fault(matches, "record", count, sqlite3.IntegrityError)
    play_round(simulation, ann, bob)
    is_recorded = count == 1
    assert len(simulation.query("SELECT * FROM matches")) == is_recorded
    assert len(get_leaders(simulation)) == 2 * is_recorded
    assert bool(ann.get_all(boggle.Results)) == is_recorded != ann.is_closed


def test_a_database_error_fails_only_its_request(simulation, ann, inject_fault):
    inject_fault(matches, "new_season", error=sqlite3.OperationalError)
    assert "fault in the server" in simulation.run_admin("new-season")
    inject_fault(history, "page", error=sqlite3.OperationalError)
    assert "fault in the server" in ann.ask(lobby.AskHistory(), Notice).text
    submit_words(ann, "plan")


def test_a_request_that_raises_on_the_event_loop_is_answered(simulation, inject_fault):
    inject_fault(Lobby, "who")
    client = simulation.connect()
    assert "fault in the server" in client.ask(lobby.AskWho(), lobby.Who).reason
    assert client.send(messages.Ping()) == [messages.Ping()]


def test_a_background_task_that_raises_is_restarted(simulation, inject_fault):
    inject_fault(Lobby, "idle")
    (client := simulation.connect()).send(lobby.EnterLobby("ann"))
    for _ in range(2):
        simulation.advance_clock(1)
    assert client.get_last(lobby.Company).idle_names == ["ann"]


def test_storage_that_cannot_be_written_stops_the_server(simulation, ann, inject_fault):
    error = sqlite3.OperationalError("database or disk is full")
    error.sqlite_errorcode = sqlite3.SQLITE_FULL
    inject_fault(matches, "record", error=error)
    finish_round(ann)
    assert "cannot save" in ann.get_last(Refused).reason
    simulation.advance_clock(1)
    with pytest.raises(ParlorError, match="disk is full"):
        simulation.stop()
    assert not ann.get_all(boggle.Results)
    simulation.start()
    (ann := simulation.connect(ann.key)).join("ann")
    assert ann.get_last(boggle.Results).words == {"ann": "tears lean"}


def test_a_refusal_whose_client_has_gone_logs_no_error(simulation):
    seat_players(simulation, "ann")
    (other := simulation.connect()).write(messages.Join("mboggle", "lounge", ["ann"], b"1"))
    other.drop()
    gc.collect()
    assert not simulation.errors


def test_a_task_whose_clean_up_raises_is_not_restarted_once_it_is_cancelled():
    async def fail_in_clean_up():
        starts.append(True)
        try:
            await asyncio.Event().wait()
        finally:
            raise OSError

    async def cancel_task():
        task = asyncio.create_task(run_with_restarts(fail_in_clean_up))
        await asyncio.sleep(0)
        task.cancel()
        await asyncio.wait([task], timeout=2 * RESTART_SECONDS)

    starts = []
    asyncio.run(cancel_task())
    assert len(starts) == 1
