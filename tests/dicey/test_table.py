from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gameparlor.core import limits
from gameparlor.core.messages import Notice, SeatBots
from gameparlor.core.names import BotLevel
from gameparlor.dicey import messages as m
from gameparlor.dicey.game import DICEY
from gameparlor.dicey.rules import dice
from gameparlor.dicey.rules.card import MAX_CARDS, Fill, Toss
from gameparlor.dicey.rules.records import CardOutcome
from tests.dicey.rolls import SIXES
from tests.parlor import Parlor

DAY = 24 * 3600


class Table(Parlor):
    def __init__(self):
        super().__init__(DICEY)

    @property
    def current(self):
        return next(card for card in self.view.cards if card.id == self.view.turn)

    def start(self, *names):
        for name in names:
            self.join(name)
        for name in self.connected():
            if not self.view.playing:
                self.send(name, m.Start())

    def play(self, move, name=None):
        self.send(name or self.current.name, m.Play(self.view.step, move))

    def play_turns(self, count):
        for _ in range(count):
            self.play(Fill(self.current.boxes.points.index(None)))

    def outcomes(self, name):
        return [receipt.outcome for receipt in self.received(name, m.CardResult)]


@pytest.fixture
def table():
    return Table()


def test_a_turn_has_three_rolls_and_tosses_only_what_was_picked_up(table):
    table.start("Ann", "Bob")
    first = table.current.dice
    table.play(Toss((0, 2)))
    table.play(Toss((0, 2)))
    third = table.current.dice
    table.play(Toss((0, 1, 2, 3, 4)))
    assert table.current.dice == third != first
    assert [third[at] for at in (1, 3, 4)] == [first[at] for at in (1, 3, 4)]
    assert len(table.received("Bob", m.Rolled)) == 3


def test_nobody_moves_for_another_or_twice_or_into_a_full_box(table):
    table.start("Ann", "Bob")
    table.play(Fill(0), "Bob")
    step = table.view.step
    table.play_turns(2)
    table.send("Ann", m.Play(step, Fill(1)))
    table.play(Fill(0))
    assert [card.boxes.turns_left for card in table.view.cards] == [14, 14]


def test_a_whole_game_is_recorded_rated_and_each_result_delivered_once(table):
    table.start("Ann", "Bob")
    table.play_turns(29)
    assert (table.outcomes("Ann"), table.outcomes("Bob")) == ([], [])
    table.play_turns(1)
    summary = table.last("Ann", m.Summary)
    winner = max(summary.cards, key=lambda card: card.boxes.total)
    assert summary.winners == [winner.id]
    assert table.outcomes(winner.name) == [CardOutcome.WON]
    assert [record.score for record in table.ranked] == [s.boxes.total for s in summary.cards]
    assert [name for name, move in table.rating_moves.items() if move > 0] == [winner.name]


def test_equal_totals_share_the_win(table, monkeypatch):
    monkeypatch.setattr(dice, "roll", lambda _: SIXES)
    table.start("Ann", "Bob")
    table.play_turns(30)
    assert len(table.last("Ann", m.Summary).winners) == 2


def test_a_card_is_delivered_until_it_is_filed(table):
    table.start("Ann")
    table.play_turns(15)
    table.restart()
    table.join("Ann")
    table.send("Ann", m.Filed(table.last("Ann", m.CardResult).card_id))
    table.join("Ann")
    assert table.outcomes("Ann") == [CardOutcome.FINISHED] * 2
    assert len(table.ranked) == 1


def test_six_cards_from_any_mix_of_terminals_and_latecomers_play_next(table):
    table.join("Ann", "Ann", "Bob", "Cy")
    table.join("Di", "Ed")
    table.start()
    table.join("Late")
    assert [card.name for card in table.view.cards] == ["Ann", "Ann", "Bob", "Cy", "Di", "Ed"]
    table.play_turns(90)
    assert table.view.cards[0].name == "Late"


def test_a_silent_player_can_be_skipped_after_a_minute_and_keeps_the_dice(table):
    table.start("Ann", "Bob")
    table.play(Toss((0,)))
    held = table.current.dice, table.current.rolls_left
    table.wait(59)
    table.send("Bob", m.Skip(table.view.step))
    assert table.current.name == "Ann"
    table.wait(1)
    table.send("Bob", m.Skip(table.view.step))
    table.play_turns(2)
    table.send("Ann", m.Back())
    table.play_turns(1)
    assert (table.current.name, table.current.dice, table.current.rolls_left) == ("Ann", *held)


@pytest.mark.parametrize(("days", "turns_left"), [(29, 14), (31, 15)])
def test_an_unfinished_card_waits_thirty_days(table, days, turns_left):
    table.start("Ann", "Bob")
    table.play_turns(2)
    table.leave("Ann")
    table.wait(60)
    table.send("Bob", m.Skip(table.view.step))
    table.play_turns(14)
    assert not table.view.playing
    table.leave("Bob")
    table.wait(days * DAY)
    table.start("Ann")
    assert table.current.boxes.turns_left == turns_left


@pytest.mark.parametrize("mishap", [Table.drop, Table.leave, lambda table, _: table.restart()])
def test_coming_back_buys_no_reroll(table, mishap):
    table.start("Ann")
    table.play(Toss((0, 1)))
    before = table.current
    mishap(table, "Ann")
    table.wait(DAY)
    table.join("Ann")
    assert table.current == before


def test_an_abandoned_game_does_not_hold_the_table(table):
    table.start("Ann")
    table.leave("Ann")
    table.start("Bob")
    assert [card.name for card in table.view.cards] == ["Bob"]


def test_aborting_touches_only_this_terminals_cards(table):
    table.join("Ann", "Al")
    table.start("Bob")
    table.send("Ann", m.Abort())
    assert table.outcomes("Ann") == [CardOutcome.ABORTED] * 2
    assert (table.current.name, len(table.view.cards), table.ranked) == ("Bob", 1, [])


def test_a_hint_is_seen_by_all_and_leaves_the_card_unranked(table):
    table.start("Ann", "Bob")
    table.send("Bob", m.Hinted(table.view.turn))
    assert not table.current.coached
    table.send("Ann", m.Hinted(table.view.turn))
    assert "Ann took a hint" in table.last("Bob", Notice).text
    table.play_turns(30)
    assert [record.name for record in table.ranked] == ["Bob"]


def test_a_bot_plays_at_a_pace_to_follow_and_moves_no_rating(table):
    table.join("Ann")
    table.send("Ann", SeatBots([BotLevel.HARD]))
    table.send("Ann", m.Start())
    for _ in range(15):
        table.play_turns(1)
        table.wait(0.9)
        assert table.current.level
        table.wait(4)
    assert len(table.last("Ann", m.Summary).cards) == 2
    assert ([record.name for record in table.ranked], table.rating_moves) == (["Ann"], {})


def test_a_flood_of_unfiled_cards_pushes_out_only_its_own(table, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_AT_A_TABLE", 5)
    table.start("Ann")
    table.play_turns(15)
    table.leave("Ann")
    for _ in range(20):
        table.start("Mal")
        table.send("Mal", m.Abort())
    assert len(table.table.state.saved.unfiled) == 5
    assert table.table.state.saved.unfiled_of("Ann")


def act(table, name, dealer):
    view = table.view
    if name not in table.connected():
        return table.join(*[name] * dealer.choice([1, 1, 3]))
    places = tuple(dealer.sample(range(5), dealer.randrange(4)))
    messages = [
        *(m.Play(view.step, Fill(row, dealer.random() < 0.1)) for row in range(15)),
        *(m.Play(view.step, Toss(places)), m.Lift(view.step, places), m.Skip(view.step)),
        *(m.Start(), m.Back(), m.Hinted(view.turn)),
        SeatBots(dealer.choices(list(BotLevel), k=dealer.randrange(3))),
    ]
    mishaps = [
        table.leave,
        table.drop,
        lambda _: table.restart(),
        lambda n: table.send(n, m.Abort()),
    ]
    events = [
        *[lambda: table.send(name, dealer.choice(messages))] * 20,
        *[lambda: table.wait(dealer.choice([1, 5, 70]))] * 2,
        lambda: dealer.choice(mishaps)(name),
    ]
    return dealer.choice(events)()


@settings(max_examples=25)
@given(st.integers())
def test_no_events_get_a_table_stuck_or_count_a_card_twice(seed):
    table, dealer, names = Table(), Random(seed), ["Ann", "Bob", "Cy"]
    for _ in range(300):
        act(table, dealer.choice(names), dealer)
        assert len(table.view.cards) <= MAX_CARDS
    for name in names:
        table.join(name)
    for _ in range(400):
        if table.view.playing:
            table.wait(5) if table.current.level else table.play_turns(1)
    assert not table.view.playing
    receipts = {r.card_id: r for name in names for r in table.received(name, m.CardResult)}
    ranked = [r.score for r in receipts.values() if not r.coached and r.outcome != "aborted"]
    assert sorted(record.score for record in table.ranked) == sorted(ranked)


def test_only_its_owner_can_file_a_result(table):
    table.start("Ann")
    table.join("Mal")
    table.play_turns(15)
    table.send("Mal", m.Filed(table.last("Ann", m.CardResult).card_id))
    table.join("Ann")
    assert table.outcomes("Ann") == [CardOutcome.FINISHED] * 2


def test_a_win_is_kept_for_a_player_who_left_before_the_end(table, monkeypatch):
    monkeypatch.setattr(dice, "roll", lambda _: SIXES)
    table.start("Ann", "Bob")
    table.play_turns(29)
    table.leave("Ann")
    table.play_turns(1)
    table.join("Ann")
    assert table.outcomes("Ann") == [CardOutcome.WON]


def test_a_game_starts_only_for_those_who_are_ready_and_30_seconds_after_the_first(table):
    for name in ("Ann", "Bob", "Idle"):
        table.join(name)
    table.send("Ann", m.Start())
    table.wait(29)
    table.send("Bob", m.Start())
    assert not table.view.playing
    table.wait(1)
    assert [card.name for card in table.view.cards if card.id] == ["Ann", "Bob"]


def test_each_account_gets_a_card_before_any_gets_another(table):
    table.join(*["Mal"] * 6)
    table.start("Ann")
    assert [card.name for card in table.view.cards] == [*["Mal"] * 5, "Ann"]


@pytest.mark.parametrize("stranger", [False, True])
@pytest.mark.parametrize("mishap", [Table.leave, Table.drop])
def test_a_game_is_kept_whole_with_its_computers_and_no_card_joins_another(table, mishap, stranger):
    table.join("Ann")
    table.send("Ann", SeatBots([BotLevel.EASY] * 2))
    table.start()
    table.play_turns(1)
    table.wait(20)
    before = table.view.cards
    mishap(table, "Ann")
    table.wait(90)
    if stranger:
        table.start("Bob")
        table.play_turns(14)
        table.join("Ann")
        assert [card.name for card in table.view.cards] == ["Bob"]
        table.play_turns(1)
        table.leave("Bob")
    table.start("Ann")
    assert table.view.cards == before


def give_up(how):
    return {
        "abort": lambda table, name: table.send(name, m.Abort()),
        "leave": lambda table, name: table.leave(name),
        "drop": lambda table, name: table.drop(name),
        "hint": lambda table, name: table.send(name, m.Hinted(table.view.turn)),
    }[how]


@settings(max_examples=30)
@given(st.integers(), st.sampled_from(["abort", "leave", "drop", "hint"]), st.integers(0, 29))
def test_giving_up_at_any_point_is_a_loss_and_the_other_players_win(seed, how, turns):
    table = Table()
    table.table.random.seed(seed)
    table.start("Ann", "Bob")
    table.play_turns(turns)
    quitter = table.current.name
    (other,) = {"Ann", "Bob"} - {quitter}
    give_up(how)(table, quitter)
    for _ in range(40):
        if table.view.playing and table.current.name in table.connected():
            table.play_turns(1)
        elif table.view.playing:
            table.wait(60)
            table.send(other, m.Skip(table.view.step))
    assert table.outcomes(other) == [CardOutcome.WON]
    assert table.rating_moves[other] > 0 > table.rating_moves[quitter]
    assert [result.name for result in table.ranked] == [other]


@pytest.mark.parametrize(("away", "games"), [(59, 1), (61, 2)])
def test_the_end_waits_a_minute_and_after_that_a_card_is_finished_alone(table, away, games):
    table.start("Ann", "Bob")
    table.play_turns(29)
    table.wait(500)
    table.drop("Bob")
    table.leave("Ann")
    table.wait(away)
    table.start("Bob")
    table.play_turns(1)
    assert len(table.matches) == games
    assert len(table.matches[-1].results) == len(table.rating_moves or "x") == 3 - games


def test_a_family_is_never_hurried_and_does_not_rate_itself(table):
    table.join("Mum", "Dad")
    table.start()
    table.play_turns(29)
    table.wait(DAY)
    table.drop("Mum")
    table.wait(DAY)
    table.join("Mum", "Dad")
    table.play_turns(1)
    assert (len(table.ranked), table.rating_moves) == (2, {})


def test_players_who_come_back_and_never_move_cannot_keep_a_game_going(table):
    table.start("Mal", "Nat", "Ann")
    while table.view.playing:
        if table.current.name == "Ann":
            table.play_turns(1)
        else:
            table.wait(60)
            table.send("Ann", m.Skip(table.view.step))
            for name in ("Mal", "Nat"):
                table.send(name, m.Back())
        assert table.now <= 6 * 60
    assert table.outcomes("Ann") == [CardOutcome.WON]
