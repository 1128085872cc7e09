import os
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gameparlor.dicey.files import namefile, scorefile
from gameparlor.dicey.messages import CardResult
from gameparlor.dicey.rules.names import check_player
from gameparlor.dicey.rules.records import CardOutcome
from gameparlor.errors import ParlorError


def receipt(number, score, outcome=CardOutcome.FINISHED):
    return CardResult(f"card-{number:016x}", "Jane", score, outcome, False)


def summary(folder):
    figures, problems = scorefile.stats(folder, "Jane", [receipt(2, 0).card_id])
    return figures.games, figures.wins, figures.before, figures.after, figures.recent, problems


@pytest.fixture
def jane(tmp_path):
    for one in (receipt(1, 200), receipt(3, 5, CardOutcome.ABORTED), receipt(2, 300)):
        scorefile.record(tmp_path, one)
    return tmp_path / "Jane.DAT"


def test_a_card_has_one_line_however_often_it_comes(jane):
    for outcome in (CardOutcome.FINISHED, CardOutcome.WON, CardOutcome.FINISHED, CardOutcome.WON):
        scorefile.record(jane.parent, receipt(2, 300, outcome))
    assert len(jane.read_text().splitlines()) == 4
    assert summary(jane.parent) == (2, 1, 200, 250, [200, 300], [])


@pytest.mark.parametrize(
    "trip",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace(",", ";").replace("\n", ";;\n;;;;\n"),
        lambda text: text.replace(",", "\t").rstrip(),
        lambda text: '"' + text.rstrip().replace(",", '","').replace("\n", '"\n"') + '"',
        lambda text: text + "\ufeff" + text,
        lambda text: text.replace("\n", ",a note\n"),
        str.upper,
    ],
)
def test_a_score_file_survives_a_trip_through_an_editor(jane, trip):
    jane.with_name("jane.dat").write_text(trip(jane.read_text()), newline="")
    jane.unlink()
    scorefile.record(jane.parent, receipt(2, 300, CardOutcome.WON))
    scorefile.record(jane.parent, receipt(4, 400))
    assert summary(jane.parent) == (3, 1, 300, 300, [200, 300, 400], [])
    assert os.listdir(jane.parent) == ["jane.dat"]


def test_pasted_files_merge_in_order_of_date(jane):
    jane.write_text(jane.read_text() + "card-old,2001-06-09T00:00:00Z,100,won\n")
    assert summary(jane.parent) == (3, 1, 150, 200, [100, 200, 300], [])


def test_an_unreadable_line_is_reported_and_kept(jane):
    torn = jane.read_bytes() + b"card-0000000000000004,2027-01-01T00:00:00Z,40"
    jane.write_bytes(torn)
    scorefile.record(jane.parent, receipt(4, 400))
    *figures, (problem,) = summary(jane.parent)
    assert figures[-1] == [200, 300, 400]
    assert "Jane.DAT, line 5" in problem
    assert jane.read_bytes().startswith(torn + b"\n")


def test_lines_are_numbered_rightly_in_a_long_file(jane):
    lines = [f"card-x{number},2001-01-01T00:00:00Z,250,finished\n\n" for number in range(20_000)]
    jane.write_text(jane.read_text() + "".join(lines) + "oops")
    games, *_, (problem,) = summary(jane.parent)
    assert games == 20_002
    assert "line 40005" in problem


def test_a_crash_in_mid_write_leaves_the_file_whole(jane, monkeypatch):
    before = jane.read_bytes()
    monkeypatch.setattr(os, "fsync", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        scorefile.record(jane.parent, receipt(4, 400))
    assert jane.read_bytes() == before


def test_a_utf16_file_is_named_and_left_alone(jane):
    jane.write_bytes(data := jane.read_text().encode("utf-16"))
    with pytest.raises(ParlorError, match="save it as UTF-8"):
        scorefile.record(jane.parent, receipt(4, 400))
    assert jane.read_bytes() == data


def test_win_changes_only_the_result_field(jane):
    jane.write_text(jane.read_text().replace("300,finished", "300,finished,finished late"))
    scorefile.record(jane.parent, receipt(2, 300, CardOutcome.WON))
    assert jane.read_text().endswith("300,won,finished late\n")


SCORE_TOKENS = [
    *(bytes([byte]) for byte in b'\n\r\t ,;#"1\xff'),
    *(receipt(2, 0).card_id.encode(), b",2027-01-05T09:26:05Z,300,", b"finished", b"won"),
    receipt(2, 0).card_id.encode() + b",2027-01-05T09:26:05Z,300,finished",
    "\ufeff".encode(),
]


@given(st.lists(st.sampled_from(SCORE_TOKENS), max_size=12).map(b"".join))
def test_recorded_win_is_counted_whatever_the_score_file_held(data):
    with TemporaryDirectory() as name:
        directory = Path(name)
        (directory / "Jane.DAT").write_bytes(data)
        scorefile.record(directory, card := receipt(2, 300, CardOutcome.WON))
        assert scorefile.stats(directory, "Jane", [card.card_id])[0].wins >= 1


def test_the_name_file(tmp_path):
    (tmp_path / "playernm.dat").write_bytes('\ufeffJane\r\n\r\n"Zoë",\r\nJANE\r\n=1+1'.encode())
    assert [namefile.add(tmp_path, name) for name in ("jane", "Mary Ann")] == ["Jane", "Mary Ann"]
    names, (problem,) = namefile.read(tmp_path)
    assert names == ["Jane", "Zoë", "Mary Ann"]
    assert "line 5" in problem


@pytest.mark.parametrize("name", ["", "elevenchars", "../x", "a.b", "=1", "playernm", "a\x1bb"])
def test_a_name_that_could_be_trouble_is_refused(name):
    with pytest.raises(ParlorError):
        check_player(name)


@pytest.mark.parametrize("name", ["R2 D2", "日本語", "प्रिया"])
def test_names_in_any_script(name):
    assert check_player(name) == name
