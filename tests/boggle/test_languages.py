"""The eight languages that are not bundled: their lists, cubes, spell checks and blocklists."""

import json
import shutil
import sys
from collections import Counter
from pathlib import Path

import pytest

from gameparlor.boggle import Board, WordList, builtin, define, make, solve
from gameparlor.boggle.options import Options
from gameparlor.boggle.rules.board import faces
from gameparlor.boggle.rules.cubes import Box
from gameparlor.boggle.rules.language import codes, language_of
from gameparlor.boggle.rules.multiplayer import TableRules
from gameparlor.boggle.rules.variant import Variant
from gameparlor.boggle.solo.dealer import Dealer
from gameparlor.boggle.table import board_pool
from gameparlor.boggle.table.round import Round
from gameparlor.boggle.words import dictionary, spell_checker
from gameparlor.boggle.words.blocklist import Blocklist
from gameparlor.boggle.words.spellings import MAX_SPELLINGS, list_spellings

EVERYDAY_WORDS = Path(__file__).parent / "everyday_words"
SHAPES = [(rows, columns) for rows in range(3, 7) for columns in range(3, 7)]
SLUR_BOARD = "nege/xxxr/haus/xxxx"
# For each language: inflected slurs and obscenities, and innocent words that resemble some.
BLOCKLIST_SAMPLES = {
    "bg": ("курвите путка негърът ебавам", "курс лайнер хубав себе"),
    "de": ("Negern Arschlöcher beschissene gefickt", "Marsch Barsch haarscharf Vögel"),
    "es": ("putas maricones jodiendo coño follaron", "cono disputa pollo folleto cálculo"),
    "fr": ("nègres enculés pédés salopes", "conte culte salopette violon"),
    "it": ("negri puttane froci stronzate", "stronzio culto fico scopa"),
    "nl": ("negers hoeren geneukt klootzakken", "hoera strontium toverkracht piste"),
    "pt": ("putas foderam paneleiros caralhos", "disputa comerdes pica cume"),
    "sv": ("negrerna horor knullade fittan", "negera skiva kuka rövare"),
}


def skip_unless_installed(code):
    language = language_of(code)
    return pytest.mark.skipif(not language.is_installed, reason=f"needs {language.package}")


INSTALLED_CODES = [pytest.param(code, marks=skip_unless_installed(code)) for code in codes()]


def read_everyday_words(code):
    lines = (EVERYDAY_WORDS / f"{code}.txt").read_text("utf-8").splitlines()
    return [word for line in lines if not line.startswith("#") for word in line.split()]


@pytest.mark.parametrize("code", INSTALLED_CODES[1:])
def test_under_three_percent_of_everyday_words_are_refused_and_none_is_blocked(code):
    words, language = read_everyday_words(code), language_of(code)
    refused = set(map(language.fold, words))
    assert len(refused) == 200
    for folded, _ in builtin(code).blocks:
        refused.difference_update(folded.split())
    assert len(refused) < 6, refused
    assert dictionary.clean(words, language) == words


@skip_unless_installed("es")
def test_spanish_has_inflections_with_no_home_directory_and_any_aspell_configuration(run):
    command = "boggle", "-b", "--builtin", "--language", "es", "casa/diss/hay./eres"
    status, output, errors = run(*command, HOME="/nonexistent", ASPELL_CONF="master en")
    assert (status, errors) == (0, "")
    assert {"casas", "hay", "eres", "días"} < set(output.split())


@skip_unless_installed("es")
@pytest.mark.skipif(not Path("/usr/share/dict/spanish").exists(), reason="needs wspanish")
def test_spanish_keeps_the_base_forms_that_aspell_lacks():
    assert "casida" in builtin("es")


def test_spanish_without_aspell_names_the_package(run):
    boggle = Path(sys.executable).with_name("boggle")
    assert run(boggle, "--make", 1, "--language", "es", PATH="/nonexistent")[1:] == (
        "",
        'boggle: Spanish needs aspell and its dictionary "es" (Debian\'s package is aspell-es)\n',
    )


@skip_unless_installed("es")
def test_a_failure_of_aspell_is_one_line(run, tmp_path):
    (tmp_path / "aspell").symlink_to(shutil.which("false"))
    boggle = Path(sys.executable).with_name("boggle")
    assert run(boggle, "--make", 1, "--language", "es", PATH=str(tmp_path))[2] == (
        "boggle: `aspell --lang=es --encoding=utf-8 dump master` exited with status 1\n"
    )


@pytest.mark.parametrize("code", INSTALLED_CODES)
def test_every_letter_of_a_thousandth_of_the_list_is_on_a_cube_at_every_size(code):
    words = builtin(code)
    text = faces("".join(folded for folded, _ in words.blocks))
    counts = Counter({letter: text.count(letter) for letter in words.language.alphabet})
    expected = {letter for letter, count in counts.items() if count >= counts.total() / 1000}
    for shape in SHAPES:
        assert expected <= set("".join(Box(Variant(shape, words.language), words.blocks).cubes))


@skip_unless_installed("sv")
def test_puzzles_show_the_rare_letters(run):
    boards = run("boggle", "--make", 300, "--size", "3x3", "--language", "sv", "-s", 1)[1]
    assert set("cjxy") <= set(boards)


def test_english_seeds_give_the_boards_of_2_0_0():
    assert [board.spec for board in make(2, seed=1)] == ["hotbtnewgpedaeas", "ojalpuegzxletfss"]


@pytest.mark.parametrize(
    ("code", "spelling"),
    [
        *[("es", word) for word in ("días", "pingüino", "niño")],
        *[("de", word) for word in ("Tür", "Maßstäbe", "Äpfel", "größer", "Feuerlöscher")],
        *[("fr", word) for word in ("préférées", "élève", "sœur", "déçue")],
        ("pt", "informações"),
        ("it", "città"),
        ("nl", "ideeën"),
        ("sv", "idé"),
    ],
)
def test_the_spell_checker_is_asked_about_unfolded_spellings(code, spelling, monkeypatch):
    language = language_of(code)
    monkeypatch.setattr(spell_checker, "_checker", lambda _: spelling.__eq__)
    word = language.fold(spelling)
    assert spell_checker.known_words([word, f"{word}x"], language) == [word]
    assert {language.fold(one) for one in list_spellings(word, language)} == {word}


@pytest.mark.parametrize("code", ["de", "fr"])
def test_the_checks_for_one_word_are_bounded(code, monkeypatch):
    checked = []
    monkeypatch.setattr(spell_checker, "_checker", lambda _: checked.append)
    assert spell_checker.known_words(["aeoeuess" * 8], language_of(code)) == []
    assert len(set(checked)) == len(checked) == MAX_SPELLINGS


def check_with_enchant(run, tag, code, words, **environment):
    enchant = pytest.importorskip("enchant", exc_type=ImportError)
    if not enchant.dict_exists(tag):
        pytest.skip(f"needs a spell checker for {tag}")
    script = f"""
from gameparlor.boggle.rules.language import language_of
from gameparlor.boggle.words.spell_checker import known_words
print(*known_words({words!r}.split(), language_of({code!r})))"""
    status, output, errors = run("python", "-c", script, **environment)
    assert (status, errors) == (0, "")
    return output.strip()


def test_a_real_spell_checker_accepts_folded_words_with_no_home_directory(run):
    assert check_with_enchant(run, "es", "es", "dias diaz", HOME="/nonexistent") == "dias"


def test_the_hosts_enchant_lists_change_no_ruling(run, tmp_path):
    config_directory = tmp_path / "config/enchant"
    config_directory.mkdir(parents=True)
    for tag in language_of("es").spell_checkers:
        (config_directory / f"{tag}.exc").write_text("casas\n")
        (config_directory / f"{tag}.dic").write_text("zzyzx\n")
    environment = {"XDG_CONFIG_HOME": str(config_directory.parent)}
    assert check_with_enchant(run, "es", "es", "casas zzyzx", **environment) == "casas"


@pytest.mark.parametrize("code", codes()[1:])
def test_clean_removes_inflected_slurs_and_keeps_similar_words(code):
    blocked, innocent = map(str.split, BLOCKLIST_SAMPLES[code])
    language = language_of(code)
    assert dictionary.clean(blocked + innocent, language) == innocent
    roots = dictionary.load_blocklist(language).roots
    assert all(len(root) > 2 and language.letters.issuperset(root) for root in roots)


def test_blocklist_patterns_have_alternatives_wildcards_and_exceptions():
    text = "END = ,s  # comment\nbä{d,r}{END} pre* *post *mid* !*middle"
    blocklist = Blocklist.parse(text, language_of("de"))
    assert all(word in blocklist for word in ("baed", "baers", "prefix", "outpost", "amidst"))
    assert not any(word in blocklist for word in ("baede", "spree", "posts", "middle", "comment"))
    assert blocklist.roots == {"baed", "baeds", "baer", "baers", "pre", "post", "mid"}


def test_the_clean_option_filters_any_list_of_the_language(run):
    command, words = ("boggle", "-b", "--language", "de", SLUR_BOARD), b"Neger\nHaus\n"
    assert run(*command, stdin=words)[1] == "neger\nhaus\n"
    assert run(*command, "--clean", stdin=words) == (0, "haus\n", "")


@skip_unless_installed("de")
def test_no_slur_can_be_traced_on_a_puzzle_or_is_in_its_key(run):
    options = "--make 60 --language de --level easy -s 1 --format json"
    puzzles = list(map(json.loads, run("boggle", *options.split())[1].splitlines()))
    assert len(puzzles) == 60
    blocklist = dictionary.load_blocklist(language_of("de"))
    roots = WordList(blocklist.roots, "de")
    for puzzle in puzzles:
        assert not solve(Board(puzzle["board"], language="de"), roots)
        assert not any(found["word"] in blocklist for found in puzzle["words"])


@skip_unless_installed("de")
def test_at_a_table_a_slur_scores_but_is_neither_a_missed_word_nor_a_best_word(monkeypatch):
    monkeypatch.setattr(spell_checker, "_checker", lambda _: lambda _: False)
    rules = TableRules(size="4x4", language="de")
    language, tray = rules.variant.language, board_pool.deal(SLUR_BOARD, rules)
    assert tray.words(language) & {"neger", "haus"} == {"haus"}
    assert spell_checker.known_words(["neger", "negerx"], language) == ["neger"]
    assert Round(rules=rules, unshared={"ann": ["haus", "neger"]}).best_word("ann") == "haus"


@skip_unless_installed("de")
def test_in_solo_play_a_slur_scores_but_is_not_a_missed_word(tmp_path):
    deal = Dealer(Options(["--language", "de", SLUR_BOARD]), None).first_deal(tmp_path)
    assert {"neger", "haus"} <= deal.known
    assert {"neger", "haus"}.intersection(deal.common + deal.rare) == {"haus"}


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("does", "(do) v. "),
        ("says", "(say) v. "),
        ("said", "(say) v. "),
        ("writes", "(write) v. "),
        ("years", "(year) n. "),
        ("may", "aux. "),
        ("despite", "prep. "),
        ("bees", "(bee) n. "),
        ("seed", "n. "),
        ("tills", "(till) n. "),
        ("spokes", "(spoke) n. "),
    ],
)
def test_a_definition_is_that_of_the_usual_sense(word, expected):
    assert define(word).startswith(expected)
