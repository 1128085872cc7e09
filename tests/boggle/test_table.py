from random import Random
from statistics import mean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gameparlor.boggle import Board
from gameparlor.boggle import messages as m
from gameparlor.boggle.game import MBOGGLE
from gameparlor.boggle.rules.multiplayer import SCORING, Choice, Phase, TableRules, Verdict, judge
from gameparlor.boggle.rules.points import fibonacci_points
from gameparlor.boggle.table import board_pool, bots
from gameparlor.boggle.words import dictionary, spell_checker
from gameparlor.core import limits, wire
from gameparlor.core.messages import Notice, SeatBots
from gameparlor.core.names import BotLevel
from tests.boggle.boards import RICHEST_TRAY, TEARS
from tests.parlor import Parlor

YES, NO, ABSTAIN = Choice
ALPHABET = "abcdefghijklmnoprstuvwxyz"
UNKNOWN = ["inle", "nlae", "tiem"]  # on TEARS, and in no dictionary


class Table(Parlor):
    def __init__(self, **options):
        super().__init__(MBOGGLE, **options)

    def start(self, *names, board=TEARS, **settings):
        for name in names:
            self.join(name, board=board, **settings)
        for name in names:
            self.send(name, m.Ready(True))

    def enter(self, **words):
        for name, typed in words.items():
            for word in typed.split():
                path = Board(self.view.letters).trace(word)
                self.send(name, m.Word(self.view.round, bytes(path)))

    def run_out_the_clock(self):
        self.wait(self.table.state.timers["phase"] - self.now)
        for name in self.connected():
            self.send(name, m.Done(self.view.round))

    @property
    def ballot(self):
        return [word for word, _ in self.table.state.ballot.entries]

    def vote(self, word="inle", **choices):
        place = self.ballot.index(word)
        for name, choice in choices.items():
            self.send(name, m.Vote(self.view.round, place, choice))

    def column(self, field):
        return {row.name: getattr(row, field) for row in self.view.rows}

    def verdict(self, word):
        round = self.table.state.round
        return judge({n: one.words for n, one in round.players.items()}, round.doubtful)[
            word
        ].verdict


@pytest.fixture
def table():
    return Table()


@pytest.fixture
def vote(table):
    table.start("ann", "bob", "cy")
    table.enter(ann=" ".join(UNKNOWN))
    table.run_out_the_clock()
    return table


def test_a_word_found_twice_scores_for_nobody(table):
    table.start("ann", "bob")
    table.enter(ann="tear tears", bob="tear ears")
    table.run_out_the_clock()
    assert table.column("tray") == table.column("total") == {"ann": 2, "bob": 1}
    assert table.verdict("tear") is Verdict.CANCELLED


@pytest.mark.parametrize(
    ("board", "words", "points"),
    [("qite" + "x" * 21, "quit quite", 3), ("impreoissxn" + "x" * 14, "impression", 21)],
)
def test_known_words_score_with_no_vote(table, board, words, points):
    table.start("ann", "bob", board=board)
    table.enter(ann=words)
    table.run_out_the_clock()
    assert (table.view.phase, table.column("tray")["ann"]) == (Phase.INVITING, points)


def test_an_obscenity_scores_but_is_never_brought_up(table):
    table.start("ann", board="shits" + "x" * 20)
    table.enter(ann="shit")
    table.run_out_the_clock()
    results = table.last("ann", m.Results)
    assert table.column("tray") == {"ann": 1}
    assert "shits" not in results.common + results.rare


def test_the_spell_checker_comes_before_the_vote(table, monkeypatch):
    monkeypatch.setattr(
        spell_checker, "known_words", lambda words, _: [w for w in words if w == "inle"]
    )
    table.start("ann", "bob")
    table.enter(ann="inle nlae")
    table.run_out_the_clock()
    assert (table.verdict("inle"), table.ballot) == (Verdict.AWARDED, ["nlae"])


def test_the_table_checks_words_for_itself(table):
    table.start("ann")
    table.enter(ann="tea tear tear")
    table.send("ann", m.Word(1, bytes([0, 2, 4, 6])))
    refusals = [ack.refusal for ack in table.received("ann", m.Ack)]
    assert refusals == [
        *("is too short: 4 letters at least", "", "is already used", "is not on the tray")
    ]


def test_words_past_the_limit_are_refused(table):
    table.start("ann", board=RICHEST_TRAY)
    table.enter(ann=" ".join(table.table.state.round.tray.common.split()[:501]))
    refusals = [ack.refusal for ack in table.received("ann", m.Ack)]
    assert refusals == [""] * 500 + ["is past the limit of 500 words"]


def test_nobody_is_sent_words_or_the_solution_early(table):
    table.start("ann", "bob")
    table.enter(ann="lean")
    table.join("viewer")
    table.wait(185)
    for name in ("bob", "viewer"):
        assert b"lean" not in b"".join(map(wire.encode, table.inbox[name]))
        assert table.last(name, m.Counts).words == {"ann": 1, "bob": 0}


def test_nothing_starts_until_someone_says_yes(table):
    table.join("ann")
    table.join("bob")
    table.send("ann", m.Ready(True))
    table.send("ann", m.Ready(False))
    table.wait(999)
    assert (table.view.phase, table.table.deadline) == (Phase.INVITING, None)


def test_whoever_has_not_answered_thirty_seconds_after_a_yes_passes(table):
    table.join("ann")
    table.join("bob")
    table.wait(100)
    table.send("ann", m.Ready(True))
    table.wait(29.9)
    assert table.column("status") == {"ann": "ready", "bob": "invited"}
    table.wait(0.2)
    assert table.column("status") == {"ann": "playing", "bob": "passing"}


def test_one_last_word_may_be_finished_after_the_bell(table):
    table.start("ann", "bob")
    table.wait(185)
    table.enter(ann="tears lean")
    assert table.column("status") == {"ann": "done", "bob": "playing"}
    table.wait(5)
    assert table.column("tray") == {"ann": 2, "bob": 0}


@pytest.mark.parametrize(
    ("votes", "at_once", "in_the_end"),
    [
        ({"bob": YES, "cy": YES}, Verdict.VOTED_IN, Verdict.VOTED_IN),
        ({"bob": YES, "cy": ABSTAIN}, Verdict.VOTED_IN, Verdict.VOTED_IN),
        ({"bob": ABSTAIN, "cy": ABSTAIN}, Verdict.VOTED_IN, Verdict.VOTED_IN),
        ({"bob": NO, "cy": ABSTAIN}, Verdict.REJECTED, Verdict.REJECTED),
        ({"bob": YES, "cy": NO}, Verdict.PENDING, Verdict.REJECTED),
        ({"bob": YES}, Verdict.PENDING, Verdict.VOTED_IN),
        ({"bob": NO}, Verdict.PENDING, Verdict.REJECTED),
        ({"ann": YES}, Verdict.PENDING, Verdict.NO_VOTES),
    ],
)
def test_vote_outcomes(vote, votes, at_once, in_the_end):
    vote.vote(**votes)
    vote.wait(38)
    assert vote.verdict("inle") is at_once
    vote.wait(1)
    assert vote.verdict("inle") is in_the_end


def test_a_changed_vote_settles_a_split_and_a_late_one_lands_nowhere(vote):
    vote.vote(bob=YES, cy=NO)
    vote.vote(cy=YES)
    vote.vote(bob=NO, cy=NO)
    assert (vote.verdict("inle"), vote.column("tray")["ann"]) == (Verdict.VOTED_IN, 1)


def test_nonsense_cannot_hold_up_the_table(vote):
    vote.send("bob", m.Withdraw(1, 0))
    assert vote.verdict("inle") is Verdict.PENDING
    vote.send("ann", m.Withdraw(1, 0))
    vote.send("bob", m.Veto(1, 1))
    vote.send("cy", m.Veto(1, 1))
    assert list(map(vote.verdict, UNKNOWN)) == [Verdict.WITHDRAWN, *[Verdict.REJECTED] * 2]
    assert vote.view.phase is Phase.INVITING


def test_a_dropped_voter_is_waited_for_and_the_vote_of_one_who_left_stands(vote):
    vote.vote(bob=YES)
    vote.leave("bob")
    vote.drop("cy")
    assert vote.verdict("nlae") is Verdict.PENDING
    vote.join("cy")
    vote.vote("nlae", cy=YES)
    vote.leave("cy")
    assert list(map(vote.verdict, UNKNOWN)) == [*[Verdict.VOTED_IN] * 2, Verdict.NO_VOTERS]


def junk_paths(count):
    """Paths of five cubes, each a different word on a board of 25 different letters."""
    paths = [(cube,) for cube in range(25)]
    for _ in range(4):
        paths = [(*p, c) for p in paths for c in range(25) if Board(ALPHABET).read((*p, c))]
    return list(map(bytes, Random(1).sample(paths, count)))


def test_the_ballot_takes_a_word_from_each_author_in_turn_and_lasts_90_seconds_at_most(table):
    table.start("mal", "ann", "bob", board=ALPHABET)
    for path in junk_paths(500):
        table.send("mal", m.Word(1, path))
    table.enter(ann="abcd")
    table.run_out_the_clock()
    assert (table.ballot[1], table.view.seconds_left) == ("abcd", 90)
    for place in range(88):
        table.wait(1)
        table.send("bob", m.Vote(1, place, YES))
    table.wait(2)
    assert table.view.phase is Phase.INVITING


def test_the_most_that_a_table_can_hold_fits_its_frames(table):
    names = [chr(0x1F600 + n) * limits.NAME_LENGTH for n in range(limits.SEATS_PER_TABLE - 1)]
    table.start(*names, board=ALPHABET)
    for number, player in enumerate(table.table.state.round.players.values()):
        player.words = [f"{number:02}{n:024}" for n in range(limits.WORDS_PER_ROUND)]
    table.holding_jobs = True
    table.run_out_the_clock()
    table.table.finish_job([], table.now)
    for votes in table.table.state.ballot.votes.values():
        votes[:] = [ABSTAIN] * len(votes)
    table.join("late")
    assert len(table.last("late", m.Ballot).words) == limits.BALLOT_WORDS
    assert max(map(len, map(wire.encode, table.inbox["late"]))) < limits.REPLY_BYTES


def test_a_lone_player_who_is_away_over_the_bell_gets_the_ten_seconds_for_all_their_words(table):
    table.start("ann")
    table.wait(179.9)
    table.drop("ann")
    table.wait(8)
    table.join("ann")
    table.enter(ann="tears lean")
    table.wait(2.5)
    assert table.column("tray") == {"ann": 3}


def test_a_round_ends_early_when_all_are_done_and_the_computer_keeps_its_words(table):
    table.join("ann")
    table.send("ann", SeatBots([BotLevel.HARD]))
    table.start("bob", "ann", board=None)
    table.send("ann", m.Done(1))
    table.send("ann", m.Done(1, done=False))
    table.send("bob", m.Done(1))
    assert table.view.phase is Phase.PLAYING
    table.send("ann", m.Done(1))
    assert table.column("tray")["Ada (hard bot)"] > 10


@pytest.mark.parametrize(("comes_at", "ends_at"), [(60, 180), (1000, 1010)])
def test_a_long_round_at_the_lounge_is_cut_short_while_someone_waits(comes_at, ends_at):
    table = Table(is_lounge=True)
    table.start("mal", seconds=3600)
    table.wait(comes_at)
    table.join("ann")
    table.leave("ann")
    assert table.view.seconds_left == 3600 - comes_at
    table.join("ann")
    assert f"ends in {ends_at - comes_at} s" in table.last("mal", Notice).text
    table.wait(ends_at - comes_at + 10)
    assert table.view.phase is Phase.INVITING


def test_an_away_seat_outside_the_round_goes_to_a_newcomer_at_a_full_table(table):
    table.start("ann")
    table.drop("ann")
    for number in range(limits.SEATS_PER_TABLE + 9):
        table.join(f"mal{number}")
        table.drop(f"mal{number}")
    table.join("bob")
    assert {"ann", "bob"} < table.column("present").keys()
    assert len(table.view.rows) == limits.SEATS_PER_TABLE


@pytest.mark.parametrize("seconds", [1, 3600])
def test_a_round_of_another_length_is_not_ranked(table, seconds):
    table.start("ann", "bob", board=None, seconds=seconds)
    table.run_out_the_clock()
    assert (len(table.matches), table.ranked, table.rating_moves) == (1, [], {})


def test_only_dictionary_words_are_ranked(table, monkeypatch):
    tray = board_pool.deal(TEARS)
    monkeypatch.setattr(board_pool, "deal", lambda *_: tray)
    table.start("ann", "bob", board=None)
    table.enter(ann="lean inlea")
    table.run_out_the_clock()
    table.vote("inlea", bob=ABSTAIN)
    ann, _ = table.ranked
    assert (ann.score, ann.ranked_score, ann.best_word) == (3, 1, "lean")


def reach(table, phase):
    table.holding_jobs = True
    steps = [
        lambda: [table.join(name, board=TEARS) for name in ("ann", "bob", "cy")],
        lambda: [table.send(name, m.Ready(True)) for name in ("ann", "bob", "cy")],
        lambda: (table.finish_jobs(), table.enter(ann="inle tears", bob="nlae")),
        lambda: table.wait(180),
        lambda: table.wait(10),
        table.finish_jobs,
    ]
    for step in steps[: list(Phase).index(phase) + 1]:
        step()
    assert table.view.phase is phase
    table.holding_jobs = False


@pytest.mark.parametrize("phase", Phase)
@pytest.mark.parametrize("mishap", ["leave", "drop", "restart"])
def test_the_table_goes_on_whatever_happens_in_any_phase(table, phase, mishap):
    reach(table, phase)
    if mishap == "restart":
        table.restart()
        table.join("ann")
    else:
        getattr(table, mishap)("bob")
    table.finish_jobs()
    if phase is Phase.INVITING:
        table.send("ann", m.Ready(True))
    table.wait(290)
    assert (table.view.phase, table.column("games")["ann"]) == (Phase.INVITING, 1)


def test_a_player_who_drops_comes_back_to_their_words(table):
    table.start("ann")
    table.enter(ann="tears")
    table.drop("ann")
    table.wait(60)
    table.join("ann")
    assert table.last("ann", m.AcceptedWords).words == ["tears"]
    assert table.last("ann", m.View).seconds_left == 120


def test_whoever_opens_the_table_sets_its_options_and_a_given_board_is_used_once(table):
    table.join("ann", seconds=60, board=TEARS)
    table.join("bob", seconds=90)
    assert "60 s" in table.last("bob", Notice).text
    trays = []
    for _ in range(2):
        table.send("ann", m.Ready(True))
        table.send("bob", m.Ready(True))
        trays.append((table.view.letters == TEARS, table.view.seconds_left))
        table.run_out_the_clock()
    assert trays == [(True, 60), (False, 60)]


@pytest.mark.parametrize(
    ("names", "board", "rated"), [("ab", None, True), ("ab", TEARS, False), ("a", None, False)]
)
def test_ratings_move_only_between_people_on_a_rolled_board(table, names, board, rated):
    table.join("a", board=board)
    table.send("a", SeatBots([BotLevel.EASY]))
    table.start(*names, board=board)
    table.enter(a=" ".join(table.table.state.round.tray.common.split()[:40]))
    table.run_out_the_clock()
    ratings = table.column("rating")
    assert (ratings["a"] > 1000, ratings["Ada (easy bot)"]) == (rated, 1000)
    assert [record.name for record in table.ranked] == ([] if board else list(names))


def test_bots_type_through_the_round_cancel_words_never_vote_and_leave(table):
    table.join("ann")
    table.send("ann", SeatBots([BotLevel.HARD]))
    table.send("ann", m.Ready(True))
    bot = table.table.state.round.players["Ada (hard bot)"]
    table.wait(90)
    assert bot.words
    assert bot.plan
    table.enter(ann=(shared := min(bot.words)))
    table.run_out_the_clock()
    assert table.verdict(shared) is Verdict.CANCELLED
    table.leave("ann")
    assert not table.table.worth_keeping()


def test_harder_bots_find_more_and_longer_words_and_no_tray_is_a_dud():
    trays = [board_pool.deal(None) for _ in range(40)]
    assert min(len(tray.common.split()) for tray in trays) >= 60
    tray = board_pool.deal(RICHEST_TRAY)
    found = [
        [w for s in range(9) for _, w in bots.plan(v, tray, TableRules(), Random(s))]
        for v in BotLevel
    ]
    assert len(found[0]) < len(found[1]) < len(found[2])
    assert mean(map(len, found[0])) < mean(map(len, found[1])) < mean(map(len, found[2]))
    assert set(found[0]) <= set(tray.common.split())
    assert not set(found[2]) & dictionary.word_set("never-shown")


def act(table, name, dice):
    view = table.view
    if name not in table.connected():
        return table.join(name, board=dice.choice([TEARS, None]))
    path = [dice.randrange(15)]
    while len(path) < dice.randrange(3, 6):
        path.append(path[-1] + dice.choice([1, 1, 5, 6]) & 31)
    messages = [
        *[m.Ready(dice.random() < 0.9)] * 6,
        *[m.Word(view.round, bytes(path))] * 9,
        *[m.Vote(view.round, dice.randrange(-1, 3), dice.choice(list(Choice)))] * 4,
        *(kind(view.round, dice.randrange(-1, 3)) for kind in (m.Veto, m.Withdraw)),
        m.Done(view.round),
        m.Done(view.round, done=False),
        SeatBots(dice.choices(list(BotLevel), k=dice.randrange(3))),
    ]
    events = [
        *[lambda: table.send(name, dice.choice(messages))] * 20,
        *[lambda: table.wait(dice.choice([1, 10, 30, 180]))] * 3,
        *[table.finish_jobs] * 4,
        lambda: dice.choice([table.leave, table.drop, lambda _: table.restart()])(name),
    ]
    return dice.choice(events)()


@settings(max_examples=60)
@given(st.integers())
def test_no_events_get_a_table_stuck_and_points_add_up(seed):
    table, dice = Table(), Random(seed)
    table.join("witness")
    table.holding_jobs = True
    for _ in range(250):
        act(table, dice.choice(["ann", "bob", "cy"]), dice)
        before, after = [m.View(), *table.received("witness", m.View)][-2:]
        if before.phase is not Phase.INVITING and after == table.view:
            round = table.table.state.round
            found = judge(
                {n: one.words for n, one in round.players.items()}, round.doubtful
            ).items()
            totals = {row.name: row.total for row in before.rows}
            for row in after.rows if after.phase is Phase.INVITING else ():
                won = [w for w, f in found if f.finders == [row.name] and f.verdict in SCORING]
                assert (row.tray or 0) == sum(map(fibonacci_points, won))
                assert row.total == totals.get(row.name, 0) + (row.tray or 0)
    table.holding_jobs = False
    table.finish_jobs()
    table.wait(3600)
    assert (table.view.phase, table.table.deadline) == (Phase.INVITING, None)


def test_a_player_who_comes_back_is_the_only_one_sent_their_words(table):
    table.start("ann", "bob")
    table.enter(ann="lean")
    table.drop("ann")
    table.join("ann")
    assert b"lean" in wire.encode(table.last("ann", m.AcceptedWords))
    assert b"lean" not in b"".join(map(wire.encode, table.inbox["bob"]))


def test_a_never_shown_word_stays_off_the_leaderboard(table, monkeypatch):
    tray = board_pool.deal("shitsxxxsx" + "x" * 15)
    monkeypatch.setattr(board_pool, "deal", lambda *_: tray)
    table.start("ann", board=None)
    table.enter(ann="shits hits")
    table.run_out_the_clock()
    assert [(record.score, record.best_word) for record in table.ranked] == [(3, "hits")]


def test_a_dropped_seat_is_kept_for_five_minutes(table):
    table.join("ann")
    table.join("bob")
    table.drop("bob")
    table.wait(299)
    assert table.column("present") == {"ann": True, "bob": False}
    table.wait(2)
    assert table.column("present") == {"ann": True}


@pytest.mark.parametrize("levels", [[], [BotLevel.EASY, BotLevel.HARD]])
def test_computers_do_not_come_or_go_in_mid_game(table, levels):
    table.join("ann")
    table.send("ann", SeatBots([BotLevel.EASY]))
    table.send("ann", m.Ready(True))
    table.send("ann", SeatBots(levels))
    assert list(table.column("level").values()) == [None, BotLevel.EASY]
    assert "only between games" in table.last("ann", Notice).text


def test_loading_a_language_shares_no_job_queue_with_other_languages():
    queues = set()
    for language in ("en", "es", "bg"):
        table = Table()
        table.holding_jobs = True
        table.join("ann", language=language)
        table.send("ann", m.Ready(True))
        queues.add(table.jobs[0].queue)
    assert len(queues) == 3
