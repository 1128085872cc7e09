import json
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from gameparlor.boggle import Board, builtin, solve
from gameparlor.boggle.options import Options
from gameparlor.boggle.solo import records
from gameparlor.boggle.solo.app import SoloApp
from gameparlor.boggle.solo.dealer import Dealer
from gameparlor.boggle.ui.tray import CHALLENGE, LIT
from gameparlor.boggle.words import dictionary
from gameparlor.errors import ParlorError
from gameparlor.ui.events import Key
from tests.boggle.boards import RICHEST, B
from tests.screens import FakeHost, press, shown, styled


def start(*arguments, started=True, folder=None):
    options = Options(list(arguments))
    dealer = Dealer(options, None)
    home = TemporaryDirectory()
    folder = folder or Path(home.name)
    app = SoloApp(FakeHost(), dealer, dealer.first_deal(folder), folder)
    app.home = home
    if started:
        press(app, " ")
    return app


def test_each_refusal_has_its_reason():
    app = start(B)
    press(app, "te zzz tear tear ")
    for text in ("too short", "not on the board", "already used", "1 word, 1 point"):
        assert text in shown(app)
    press(app, "tean", Key.CTRL_U, "nla", Key.ENTER)
    assert '"nla" is not in the dictionary' in shown(app)


def test_pause_help_and_suspend_stop_the_clock_and_hide_the_board():
    app = start(B)
    for away, back in ((Key.CTRL_S, Key.CTRL_Q), ("?", Key.ESCAPE)):
        press(app, away)
        app.host.now += 500
        assert " Qu  " not in shown(app, 200, 60, blocks=False)
        press(app, back)
        assert " Qu  " in shown(app)
    app.set_suspended(True)
    app.host.now += 500
    assert " Qu  " not in shown(app)
    app.set_suspended(False)
    assert "3:00" in shown(app)


def test_the_last_word_may_be_finished_and_the_sitting_adds_up():
    app = start("-t", "5", B)
    press(app, "tear lane")
    app.host.now = 6
    press(app, "s q")
    assert not app.done
    assert re.search(r"This round +2/\d+ +\d\.\d% +3/\d+", shown(app))
    app.host.now = 7
    press(app, Key.ENTER, Key.CTRL_D)
    assert re.search(r"In 2 rounds +2/", shown(app))
    assert app.sitting.deal.board.letters != B


def test_every_missed_word_of_a_rich_board_can_be_paged_to():
    app = start(RICHEST)
    press(app, Key.CTRL_D)
    seen = set()
    for _ in range(40):
        seen.update(shown(app).split())
        press(app, Key.PAGE_DOWN)
    assert seen >= set(solve(Board(RICHEST), dictionary.english("listed")))


def test_a_path_shows_its_order_and_a_reused_cube():
    app = start("+", B)
    press(app, Key.CTRL_D, Key.CTRL_R, Key.ESCAPE, "tenet", Key.ENTER)
    assert "T is used at steps 1, 5" in shown(app)
    assert "1,5" in shown(app).split("\n")[3]


def test_a_seed_repeats_its_boards_and_none_is_a_dud():
    first, second = (Dealer(Options(["-s", "7"]), None) for _ in range(2))
    for _ in range(10):
        board = first.deal().board
        assert board.letters == second.deal().board.letters
        assert len(solve(board, dictionary.english("common"))) >= 30


def test_the_challenge_cube_stands_out():
    assert styled(start("-Bc"), CHALLENGE) in ("I", "K", "L", "M", "Qu", "U")


def test_a_chosen_list_has_the_last_say(tmp_path):
    (tmp_path / "list").write_text("nla\n")
    app = start("--dict", str(tmp_path / "list"), B)
    press(app, "nla tear ")
    assert list(app.sitting.entry.words) == ["nla"]


@pytest.mark.parametrize(
    ("arguments", "taken"),
    [
        ([B], "tea tear"),
        (["-w", "4", B], "tear"),
        (["+", B], "tea tear tenet"),
        (["++", B], "tea tear tenet teen"),
        ([B[:4] + "x" * 21], "tear"),
    ],
)
def test_the_flags_change_which_words_are_taken(arguments, taken):
    app = start(*arguments)
    press(app, "tea zz", Key.CTRL_W, "tear tenet teen ")
    assert list(app.sitting.entry.words) == taken.split()


def test_a_shown_word_stays_lit_as_the_board_turns():
    app = start(B)
    press(app, Key.CTRL_D, Key.ESCAPE, "rain")
    before = shown(app)
    orders = []
    for key in (Key.CTRL_R, Key.CTRL_F, Key.CTRL_R):
        press(app, key)
        orders.append(styled(app, LIT))
    assert orders == ["INAR", "RANI", "ARIN"]
    assert shown(app) == before


def test_space_turns_the_pages_and_never_starts_a_round():
    app = start(RICHEST)
    press(app, Key.CTRL_D)
    pages = [shown(app)]
    while (press(app, " "), page := shown(app))[1] != pages[0]:
        pages.append(page)
    assert len(pages) > 9
    press(app, "q")
    assert app.done


def test_the_goal_has_ranks_on_the_way_and_says_what_is_left_of_each_length():
    app = start(B)
    assert re.search(r"(?s)0 of 24 common words.*Beginner · 4 more to Warming up", shown(app))
    before = re.search(r"left +(\d+) +(\d+)", shown(app)).groups()
    press(app, "tea tear rain lane ")
    after = re.search(r"left +(\d+) +(\d+)", shown(app)).groups()
    assert [int(was) - int(now) for was, now in zip(before, after, strict=True)] == [1, 3]
    assert "Warming up!" in shown(app)


def test_a_word_that_is_not_listed_is_a_bonus_and_is_never_shown_as_missed():
    bonus = min(set(solve(B, builtin())) - set(solve(B, dictionary.english("listed"))))
    app = start(B)
    press(app, f"{bonus} ", Key.CTRL_D)
    assert f"Bonus words: {bonus}" in shown(app)
    assert bonus not in app.sitting.deal.common + app.sitting.deal.rare


def test_the_word_under_the_cursor_shows_its_meaning():
    app = start(B)
    press(app, "lanes ", Key.CTRL_D)
    assert "narrow way" not in shown(app)
    press(app, Key.RIGHT)
    assert "lanes  (lane) n. a narrow way or road" in shown(app)


def test_a_hint_gives_a_little_at_a_time():
    app = start(B)
    patterns = []
    for _ in range(2):
        press(app, Key.CTRL_T)
        patterns.append(re.search(r"hint: ((?:[A-Z_] ?)+)", shown(app))[1].replace(" ", ""))
    assert [pattern.count("_") for pattern in patterns] == [4, 3]
    assert "2 hints" in shown(app)


@pytest.mark.parametrize(
    ("keys", "covered"), [([Key.CTRL_T], "hint: "), (["lanes ", Key.CTRL_D, Key.RIGHT], "narrow")]
)
def test_a_warning_shows_over_a_hint_or_a_meaning(keys, covered):
    app = start(B)
    for key in keys:
        press(app, key)
        screen = shown(app)
    assert covered in screen
    app.notify("Wake up")
    assert "Wake up" in shown(app)


def test_a_hint_shows_at_once_after_a_cheer_or_a_notice():
    app = start(B)
    press(app, f"{max(app.sitting.deal.common, key=len)} ")
    assert app.sitting.entry.cheer(app.render(80, 24))
    app.notify("Good!")
    press(app, Key.CTRL_T)
    assert "hint: " in shown(app)


def play_a_round(folder, words, *keys):
    app = start(folder=folder)
    press(app, *keys, *(f"{word} " for word in sorted(app.sitting.deal.common, key=len)[:words]))
    press(app, Key.CTRL_D)
    return shown(app)


def test_a_best_is_praised_unless_it_took_a_hint_and_stats_plot_the_rounds(tmp_path, run):
    folder = tmp_path / "ann/.local/share/gameparlor/boggle"
    screens = [play_a_round(folder, *given) for given in ([2], [9, Key.CTRL_T], [3])]
    assert ["Your best score yet! It was 2." in screen for screen in screens] == [
        False,
        False,
        True,
    ]
    assert re.search(r"4x4, 180 s +3 +3 +3 +▁█▂", run("boggle", "--stats")[1])


def test_an_untimed_board_keeps_its_challenge_cube(tmp_path):
    left = start("--untimed", "-B", "-c", folder=tmp_path).sitting.deal
    again = start("--untimed", "-B", "-c", folder=tmp_path).sitting.deal
    assert again.challenge == left.challenge is not None


def test_an_untimed_board_is_kept_even_by_two_games_at_once(tmp_path):
    first, second = (start("--untimed", B, folder=tmp_path) for _ in range(2))
    first.host.now = 10**6
    press(first, "tear ")
    press(second, "rain ")
    again = start("--untimed", folder=tmp_path)
    assert (again.sitting.deal.board.spec, sorted(again.sitting.entry.words)) == (
        B,
        ["rain", "tear"],
    )
    press(again, Key.CTRL_D)
    assert start("--untimed", folder=tmp_path).sitting.deal.board.spec != B


def enter_common_word(app):
    """Return the boardspec and the words that `get_progress` should give from now on."""
    press(app, f"{app.sitting.deal.common[0]} ")
    return app.sitting.deal.board.spec, [app.sitting.deal.common[0]]


def get_progress(app):
    return app.sitting.deal.board.spec, sorted(app.sitting.entry.words)


@pytest.mark.parametrize(
    "arguments", [["-s", "5"], [B], []], ids=["seed", "board", "two terminals"]
)
def test_untimed_boards_do_not_overwrite_each_other(tmp_path, arguments):
    first = start("--untimed", started=False, folder=tmp_path)
    second = start("--untimed", *arguments, started=False, folder=tmp_path)
    saved = []
    for app in (first, second):
        press(app, " ")
        saved.append(enter_common_word(app))
    for expected in saved:
        resumed = start("--untimed", folder=tmp_path)
        assert get_progress(resumed) == expected
        press(resumed, Key.CTRL_D)
    assert records.read(tmp_path)["unfinished"] == {}


@pytest.mark.parametrize("arguments", [["-s", "5"], [B]])
def test_seed_or_boardspec_resumes_its_own_saved_words(tmp_path, arguments):
    start("--untimed", folder=tmp_path)
    app = start("--untimed", *arguments, folder=tmp_path)
    assert len(records.read(tmp_path)["unfinished"]) == 1  # no progress to save yet
    expected = enter_common_word(app)
    press(app, Key.CTRL_T)
    resumed = start("--untimed", *arguments, folder=tmp_path)
    assert (get_progress(resumed), resumed.sitting.hints) == (expected, 1)


def test_ending_round_scores_words_saved_by_another_terminal(tmp_path):
    first, second = (start("--untimed", B, folder=tmp_path) for _ in range(2))
    press(first, "tear ")
    press(second, "lanes ")
    press(first, Key.CTRL_D)
    assert records.read(tmp_path)["records"]["4x4, untimed"]["recent"] == [3]


def test_quit_waits_for_pending_saves_unless_repeated(tmp_path):
    app = start("--untimed", B, folder=tmp_path)
    app.host.held_jobs = []
    press(app, "tear rain ", Key.CTRL_C)
    assert not app.done
    app.host.finish_jobs()
    assert app.done
    app = start("--untimed", folder=tmp_path)
    assert get_progress(app) == (B, ["rain", "tear"])
    app.host.held_jobs = []
    press(app, "lanes ", Key.CTRL_C, Key.CTRL_C)
    assert app.done


def test_saved_board_is_at_documented_path_and_survives_seeded_game(terminal, tmp_path):
    manual = (Path(__file__).parents[2] / "man/boggle.6").read_text()
    path = tmp_path / "ann" / re.search(r"~/(\S+/solo\.json)", manual)[1]
    board = {"board": B, "words": ["tear"], "hints": 1, "could_be_known": False, "challenge": None}
    record = {"rounds": 1, "best_points": 9, "most_words": 7, "recent": [9]}
    stored = {
        "version": 1,
        "records": {"4x4, 180 s": record},
        "unfinished": {"4x4, untimed": board},
    }
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(stored))
    ann = terminal("boggle", "--untimed", "-s", "5")
    ann.wait_for("to start")
    ann.type(" \x14\x03")  # start, take a hint, quit
    assert ann.wait_for_exit() == 0
    updated = json.loads(path.read_text())
    assert updated["unfinished"].pop("4x4, untimed #2")["hints"] == 1
    assert updated == stored


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"version": 2}', "newer"), ("[", "cannot be read"), ("[" * 10**6, "cannot be read")],
    ids=range(3),
)
def test_records_that_cannot_be_read_are_named_and_left_alone(tmp_path, text, cause):
    (tmp_path / "solo.json").write_text(text)
    with pytest.raises(ParlorError, match=cause):
        start(folder=tmp_path)
    assert (tmp_path / "solo.json").read_text() == text


def test_a_first_time_player_gets_a_tip_and_the_last_seconds_cannot_be_missed(tmp_path):
    app = start(B, folder=tmp_path)
    assert "Type a word, then Space" in shown(app)
    app.host.now = 171
    assert all(sign in shown(app, colour=False) for sign in ("9 s left!", "┏━"))
    assert app.host.bells == 1
    press(app, Key.CTRL_D)
    assert "Type a word" not in shown(start(B, folder=tmp_path))


def test_typed_letters_fold_by_the_language(tmp_path):
    (tmp_path / "list").write_text("schön\nSchnee\n")
    app = start("--language", "de", "--dict", str(tmp_path / "list"), "schx/xnox/eeex")
    press(app, "SCHÖN ", Key.CTRL_D, "m")
    assert list(app.sitting.entry.words) == ["schoen"]
    assert "Rare" not in shown(app)
    assert "schnee" in shown(app)


@pytest.mark.parametrize("size", ["3x3", "3x6", "6x4", "6x6"])
def test_every_size_fits_the_smallest_window_however_it_is_turned(size):
    app = start("--size", size)
    for _ in range(2):
        letters = re.findall(r"│ +([A-Z])u? ", shown(app))
        assert sorted(letters) == sorted(app.sitting.deal.board.letters.upper())
        press(app, Key.CTRL_R)
    assert "\n >" in shown(app)


def test_a_board_that_could_have_been_seen_before_sets_no_best():
    assert [start(*given).sitting.deal.is_fair for given in ([], ["-s1"], [B])] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(("given", "is_fair"), [([], True), (["-s1"], False), ([B], False)])
def test_an_untimed_board_is_no_fairer_for_being_left_and_taken_up(tmp_path, given, is_fair):
    left = start("--untimed", *given, folder=tmp_path).sitting.deal
    again = start("--untimed", folder=tmp_path).sitting.deal
    assert (again.board.spec, again.is_fair) == (left.board.spec, is_fair)


def test_an_offensive_word_in_a_chosen_list_scores_but_is_never_shown_as_missed(tmp_path):
    (tmp_path / "list").write_text("shit\nhits\n")
    deal = start("--dict", str(tmp_path / "list"), "shit/xxse/xxxx").sitting.deal
    assert (deal.common + deal.rare, deal.known) == (["hits"], {"hits", "shit"})
