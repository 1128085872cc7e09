import re
import shutil

import pytest
from PIL import Image

from gameparlor.dicey import messages as m
from gameparlor.dicey.files import namefile, sounds
from gameparlor.dicey.game import DICEY
from gameparlor.dicey.rules import dice
from gameparlor.dicey.rules.cues import Cue
from gameparlor.ui.events import Key
from gameparlor.ui.host import SAMPLE_RATE
from tests.dicey.rolls import JUNK, SIXES, STRAIGHT_FLUSH
from tests.parlor import Parlor
from tests.screens import FakeHost, FakeServer, cells, click, feed_input, press, shown


@pytest.fixture
def parlor():
    return Parlor(DICEY)


@pytest.fixture
def heard(monkeypatch):
    """The cues that reach the speaker."""
    names = {sounds.load(cue, None, SAMPLE_RATE): cue.name for cue in Cue}
    assert len(names.keys() - {None}) == 14
    heard = []
    monkeypatch.setattr(FakeHost, "play_sound", lambda _, samples: heard.append(names[samples]))
    return heard


@pytest.fixture
def sit(parlor, tmp_path, heard):
    def sit(*names, start=True):
        app = parlor.sit(*names, folder=tmp_path)
        if start:
            press(app, Key.ENTER)
        return app

    return sit


def turns_left(parlor):
    return [card.boxes.turns_left for card in parlor.view.cards]


def play_out(app):
    for box in "abcdefghijklmmm":
        press(app, box, Key.ENTER)


def test_the_first_run_asks_for_names_and_later_ones_pick(sit, parlor, tmp_path):
    app = sit(start=False)
    press(app, "Jane", Key.ENTER, "JANE", Key.ENTER)
    assert "already" in shown(app)
    press(app, "a/b", Key.ENTER)
    assert "a name is 1 to 10 letters" in shown(app)
    press(app, "Bob", Key.ENTER, Key.ENTER, Key.ENTER)
    assert namefile.read(tmp_path / "data") == (["Jane", "Bob"], [])
    assert app.names == ["Jane", "Bob"]
    assert parlor.view.cards[0].dice  # alone in the lounge, the last pick rolls the dice
    parlor.send("Jane", m.Abort())
    parlor.leave("Jane")

    app = sit(start=False)
    click(app, "Bob")
    press(app, " 3")
    click(app, "  Play  ", 2)
    assert [card.name for card in parlor.view.cards] == ["Bob", "Bob", "Ada (hard bot)"]
    assert "[Ada]" in shown(app)


@pytest.mark.parametrize(
    "text", ["zed\ramy\r", "\x1b[200~zed\r\n\r\namy\tZED\n\x1b[201~", "zed, amy"]
)
def test_several_names_can_be_added_at_once(sit, tmp_path, text):
    feed_input(app := sit(start=False), text)
    press(app, Key.ENTER, Key.ENTER, Key.ENTER)
    assert app.names == namefile.read(tmp_path / "data")[0] == ["zed", "amy"]


def test_an_invalid_name_in_a_list_is_named_and_the_others_are_added(sit, tmp_path):
    press(app := sit(start=False), "zed, a/b, amy", Key.ENTER)
    assert '"a/b" was not added' in shown(app)
    assert namefile.read(tmp_path / "data")[0] == ["zed", "amy"]


def test_picking_players_does_not_make_them_ready_if_someone_else_is_there(sit, parlor):
    parlor.join("Bob")
    app = sit(start=False)
    press(app, "Jane", Key.ENTER, Key.ENTER, Key.ENTER)
    assert (app.names, parlor.view.ready) == (["Jane"], [])


def test_six_cards_fit_under_six_letters_each(sit):
    text = shown(sit("Christophe", "Bartholome", "Cy", "Di", "Ed", "Flo"))
    assert re.search(r"Christ Bartho +Cy +Di +Ed +Flo", text)
    assert text.count("Dumper") == 3
    for part in ("Upper total", "Bonus", "Extra Diceys", "Total", "Roll Dice", "[5]"):
        assert part in text


def test_keys_pick_dice_up_and_a_fourth_roll_is_refused(sit, parlor, heard):
    app = sit("Jane")
    first = app.model.current.dice
    press(app, "1322")
    assert re.findall("↑(.)↑", shown(app)) == ["1", "3"]
    press(app, Key.ENTER, "1", Key.ENTER, "1", Key.ENTER)
    assert "No rolls left" in shown(app)
    assert app.model.current.dice[1::2] == first[1::2]
    assert heard == ["ROLLDICE"] * 3


def test_the_mouse_does_everything(sit, parlor, monkeypatch):
    monkeypatch.setattr(dice, "roll", lambda _: JUNK)
    app = sit("Jane")
    click(app, "[1]")
    click(app, "Doubler")
    click(app, "Roll Dice")
    assert app.model.current.rolls_left == 1
    assert re.search(r"Fours +\+(8|16)", shown(app))
    click(app, "Fours")
    click(app, "Twos", 20)
    card = app.model.current.boxes
    assert (card.points[1], card.doubler_used, card.turns_left) == (4, True, 13)


def test_a_large_window_keeps_the_game_in_its_middle_where_clicks_land(sit, monkeypatch):
    monkeypatch.setattr(dice, "roll", lambda _: STRAIGHT_FLUSH)
    app = sit("Jane")
    lines = shown(app, 200, 60).split("\n")
    assert (lines[12].index("Game"), lines[47].index("1-5")) == (26, 26)
    click(app, "Fives", size=(200, 60))
    assert app.model.current.boxes.points[4] is not None


def test_a_double_click_or_a_held_key_never_scores_for_the_next_turn(sit, parlor, monkeypatch):
    monkeypatch.setattr(dice, "roll", lambda _: JUNK)
    app = sit("Jane", "Bob")
    click(app, "Aces")
    parlor.wait(0.3)
    click(app, "Aces")
    assert turns_left(parlor) == [14, 15]
    for key in ("b", Key.ENTER):
        for _ in range(30):
            parlor.wait(0.7)
            press(app, key)
    assert turns_left(parlor) == [14, 14]


def test_a_scored_box_says_doh_with_a_caption(sit, heard):
    app = sit("Jane")
    press(app, Key.DOWN, Key.ENTER)
    assert "DOH" not in heard
    press(app, "a")
    assert heard[-1] == "DOH"
    assert "Doh!" in shown(app)
    click(app, "Aces")
    assert heard[-2:] == ["DOH", "DOH"]


def test_a_flush_can_be_seen_without_colour(sit, parlor, monkeypatch):
    monkeypatch.setattr(dice, "roll", lambda _: STRAIGHT_FLUSH)
    app = sit("Jane")
    parlor.wait(1)
    text = shown(app, colour=False)
    assert (text.count("●"), text.count("▲"), text.count("■")) == (15, 0, 0)
    assert re.findall(r"\[\d\] (\w)", text) == ["R"] * 5


def test_the_stat_board_comes_from_the_score_file(sit, parlor, heard, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/jane.dat").write_text("card-1,2001-06-09T00:00:00Z,900,won\nnonsense\n")
    app = sit("Jane")
    watcher = sit("Bob", start=False)
    assert "TYFPD" not in heard
    play_out(app)
    total = parlor.ranked[0].score
    for one in (app, watcher):
        assert re.search(
            rf"Jane +{total} +900.0 +{(900 + total) / 2} +900 +{total} +2 +1 .* █▁", shown(one)
        )
        assert shown(one).count("better:") == 3
    assert "jane.dat, line 2" in shown(app)
    assert [cue for cue in heard if cue in ("AWWW", "CLAP", "YFTUYD")] == ["YFTUYD", "AWWW"]
    assert heard[-1] == "TYFPD"
    assert not parlor.table.state.saved.unfiled
    press(app, Key.ENTER, Key.ENTER)  # still held from the last score
    assert "Jane scores" in shown(app)


@pytest.mark.parametrize(
    ("earlier", "cheer"),
    [("", []), ("0,finished", ["CLAP"]), ("0,aborted", []), ("0,won coached", [])],
)
def test_applause_needs_an_average_to_beat(sit, heard, tmp_path, earlier, cheer):
    app = sit("Jane")
    # An edit in mid-game is seen too.
    (tmp_path / "data/Jane.DAT").write_text(earlier and f"card-1,2001-06-09T00:00:00Z,{earlier}\n")
    play_out(app)
    assert [cue for cue in heard if cue in ("AWWW", "CLAP")] == cheer


def test_a_card_that_cannot_be_filed_stays_with_the_table(sit, parlor, tmp_path):
    app = sit("Jane")
    shutil.rmtree(tmp_path / "data")
    (tmp_path / "data").write_text("a file in the folder's place")
    play_out(app)
    assert "data" in shown(app)
    (tmp_path / "data").unlink()
    parlor.drop("Jane")
    parlor.connect(app)
    assert "finished" in (tmp_path / "data/Jane.DAT").read_text()


def test_a_hint_gives_the_best_move_and_what_the_next_costs(sit):
    app = sit("Jane")
    press(app, "ty")
    assert re.search(r"Best: (keep|score) .* Next: .*, \d+\.\d less", shown(app))
    assert app.model.current.coached


@pytest.mark.parametrize(("item", "exits"), [("New", False), ("Exit", True)])
def test_new_and_exit_abort_after_a_confirmation(sit, parlor, tmp_path, item, exits):
    app = sit("Jane")
    for answer in "ny":
        assert parlor.view.playing
        click(app, "Game")
        click(app, item)
        press(app, answer)
    assert (parlor.view.playing, app.done) == (not exits, exits)
    assert "aborted" in (tmp_path / "data/Jane.DAT").read_text()


def test_the_other_menus(sit, parlor, heard, tmp_path):
    app = sit("Jane", start=False)
    press(app, Key.F10, Key.LEFT, "a")
    assert re.search(r"Names and scores are kept in.*\n.*" + str(tmp_path)[:30], shown(app))
    press(app, Key.ESCAPE, Key.ESCAPE, Key.LEFT, Key.ENTER)
    assert "The boxes" in shown(app)
    press(app, Key.ESCAPE, Key.ESCAPE, Key.RIGHT, "aZoe", Key.ENTER, Key.ENTER)
    assert namefile.read(tmp_path / "data")[0] == ["Jane", "Zoe"]
    click(app, "Sounds")
    click(app, "Turn sounds off")
    parlor.leave("Jane")
    assert "Rattle" in shown(sit("Jane"))
    assert not heard


def test_a_sound_can_be_replaced_and_a_corrupt_one_rings_the_bell(sit, heard, tmp_path):
    (tmp_path / "RollDice.WAV").write_bytes((sounds.BUNDLED / "yes.wav").read_bytes())
    app = sit("Jane")
    assert (heard, app.host.bells) == (["YES"], 0)
    (tmp_path / "RollDice.WAV").write_bytes(b"RIFF and nothing else")
    press(app, "1", Key.ENTER)
    assert (heard, app.host.bells) == (["YES"], 1)
    assert "RollDice.WAV cannot be played" in shown(app)


def test_the_picture_is_upright_and_follows_the_turn(sit, tmp_path):
    photo = Image.new("RGB", (800, 600), "blue")
    photo.paste("red", (0, 0, 400, 600))
    exif = Image.Exif()
    exif[0x0112] = 6  # the left side is the top
    photo.save(tmp_path / "JANE.jpeg", exif=exif)
    (tmp_path / "bob.jpg").write_bytes(b"not a picture")
    app = sit("Jane", "Bob")
    shown(app)
    inks = [s.ink for row in cells(app) for _, s in row if type(s.ink) is tuple]
    assert inks[0][0] > 200 > inks[0][2]
    assert inks[-1][2] > 200 > inks[-1][0]
    assert shown(app, 200, 60).count("▀") > 2 * len(inks)
    assert "bob.jpg cannot be read" in shown(app)
    press(app, "a", Key.ENTER)
    assert "▀" not in shown(app)


def test_a_move_that_a_drop_lost_can_be_made_again(sit, parlor):
    app = sit("Jane")
    app.connected(FakeServer(lambda _: None))  # a link that has died, as nobody knows yet
    press(app, "a", Key.ENTER)
    parlor.drop("Jane")
    parlor.connect(app)
    press(app, "a", Key.ENTER)
    assert turns_left(parlor) == [14]


def test_a_coached_card_counts_in_no_average_high_or_applause(sit, heard, tmp_path):
    app = sit("Jane")
    (tmp_path / "data/Jane.DAT").write_text("card-1,2001-06-09T00:00:00Z,7,finished\n")
    press(app, "ty")
    play_out(app)
    assert re.search(r"Jane +\*\d+ +7.0 +7.0 +7 +7 +1 +0", shown(app))
    assert "CLAP" not in heard


def test_a_key_for_the_leaderboard_takes_no_hint_as_the_game_starts(sit):
    jane, bob = sit("Jane", start=False), sit("Bob", start=False)
    press(jane, Key.ENTER)
    assert "Ready: Jane" in shown(bob)
    press(bob, Key.ENTER)
    press(jane, "t")
    assert "comes last" in shown(jane)
    assert not jane.model.current.coached


def dice_shown(app):
    return [line[26:] for line in shown(app).split("\n")[2:6]]


@pytest.mark.parametrize("hindrance", [None, "key", "slow link", "switched off"])
def test_the_dice_tumble_briefly_and_then_the_client_is_idle(sit, parlor, hindrance):
    app = sit("Jane", start=False)
    app.host.link_is_slow = hindrance == "slow link"
    if hindrance == "switched off":
        click(app, "Sounds")
        click(app, "Animation off")
    press(app, Key.ENTER, "a" if hindrance == "key" else "")
    at_once = dice_shown(app)
    parlor.wait(0.3)
    assert (at_once != dice_shown(app)) == (hindrance is None)
    parlor.wait(99)
    assert app.render(80, 24).redraw_in is None


def test_a_dicey_is_celebrated_and_the_box_just_scored_stands_out(sit, monkeypatch):
    monkeypatch.setattr(dice, "roll", lambda _: SIXES)
    app = sit("Jane")
    assert "pick dice up" in shown(app)
    press(app, "l", Key.ENTER)
    assert re.search(r"(?s)Dicey +→50\s.*D I C E Y !", shown(app, colour=False))


def test_a_key_hurries_the_computers_until_a_person_has_the_turn(sit, parlor):
    app = sit("Jane", start=False)
    press(app, "33", Key.ENTER, "a", Key.ENTER, " ")
    parlor.wait(0.7)
    press(app, "b", Key.ENTER)
    parlor.wait(0.7)
    assert turns_left(parlor) == [13, 14, 14]


def test_the_end_shows_the_race_and_stats_can_be_printed_without_playing(sit, run, monkeypatch):
    monkeypatch.setattr(dice, "roll", lambda _: SIXES)
    app = sit("Jane")
    play_out(app)
    assert re.search(r"turn +1 +2 .* 15\n +Jane +0 +0 +0 +0 +0 +30 +60 +90 ", shown(app))
    assert re.search(r"Jane +1 +0 +(\d+)\.0 +\1 ", run("dicey", "--stats", "--data-dir", "data")[1])


def test_a_tie_of_many_players_is_given_as_a_count(sit, monkeypatch):
    monkeypatch.setattr(dice, "roll", lambda _: JUNK)
    app = sit("Ann", "Bob", "Cy", "Di")
    for box in "abcdefghijklmmm":
        press(app, *[box, Key.ENTER] * 4)
    assert "★ 4 players tie with" in shown(app)
