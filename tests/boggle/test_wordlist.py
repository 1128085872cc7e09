import gzip
import io
import json
import re
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gameparlor.boggle import WordList, builtin, define, solve, solve_many
from gameparlor.boggle.rules import language
from gameparlor.boggle.rules.language import codes, language_of
from gameparlor.boggle.words import dictionary, reader, spell_checker
from gameparlor.boggle.words.reader import Reader
from gameparlor.errors import ParlorError

DATA = Path(__file__).parents[2] / "data" / "dictionary"


def read(data, language="en", **options):
    return list(WordList.read(io.BytesIO(data), Reader("it", language_of(language), **options)))


@pytest.mark.parametrize(
    "data",
    [
        b"rain\ntear",
        b"\xef\xbb\xbfrain\r\ntear\r\n",
        b"rain\rtear\r",
        b"# words\n\n  rain \n\ttear\n",
        b"RAIN\nTEAR\nTina\n",
        b"Rain\nTear\nNATO\n",
        b"Rain\nTear\n",
        b"Tina\nrain\nNATO\ntear\ntear's\ndogs'\n'tis\nre-do\n",
        b"abb\xe9\r\nrain\r\ntear\n",
        b"795.81 RAIN\n1,200 TEAR\n",
        b"1e-5\train\n-2.5\ttear\n",
        b"rain: water\ntear:a drop\n",
        b"rain tear\n",
        b"rain, tear",
        b'["rain","tear"]',
        b'{"rain":1,"tear":1}',
        b'{"name": "mine", "list": {"words": ["rain", "tear"]}}',
        b"   12 rain\n    3 tear\n",
        b'"rain",12\n"tear",3\n',
        b"1,rain\n2;tear;x\n",
        b"2\nrain/SM\ntear|n|a drop\n",
        b'[\n  "rain",\n  "tear"\n]\n',
        b"'rain',\n'tear'\n",
        b"\0rain\0tear",
        b"rain\ttear\n",
        b"# words\nrain;tear\n# end\n",
        b"[Weather]\nrain\ntear\n",
        b'["rain","tear",]',
        b"['rain', 'tear']",
        b'# words\n["rain",\n"tear",\n]',
        b'{"words":{"rain":1,"tear":1}}',
        b'{"tags":["en"],"words":{"rain":1,"tear":1}}',
        b'{"version":1,"dictionary":{"rain":1,"tear":1}}',
        b'{"meta":{"version":1},"list":["rain","tear"]}',
        b'{"rain":{"pos":"n"},"tear":{"pos":"v"}}',
        b'{"rain":[1],"tear":{}}',
        b"headword,level\nrain,A1\ntear,B2\n",
        b"Exported list,\n\nword,count\nrain,1\ntear,2\n",
        b'pos,Word\n"noun, verb",rain\n# note,text\nverb,tear\n',
        b'note\tword\n"wet\train\nsad\ttear\n',
        b'rain\t"wet\ntear\ta rip"\n',
        b'rain, "wet\nweather"\ntear, "a drop"',
        b'rain,"wet\tcold\nweather"\ntear,x',
        b'rain|"wet\nweather"\ntear|x',
        b'rain,"\ntear,"\n',
        b'",90\nrain,5\ntear,4\n.",3\n',
        b'1,",90\n2,rain,5\n3,tear,4\n4,.",3\n',
        b'# sizes,"x\nrain\ntear,5"\n',
        b'id,word,def\n1,rain,"a" drop\n2,tear,x\n',
        b'"rain\ntear"\n',
        b"word,count\nrain,n/a\ntear,2\n",
        b'rain,"wet\nweather, ""cats""\n\nand dogs","one\nmore"\ntear,"a drop"\n',
        b'word\tmeaning\r\nrain\t"wet\nweather"\r\ntear\ta drop\r\n',
        b'"word","count\nper million"\nrain,1\ntear,2\n',
    ],
)
def test_lists_as_people_have_them(data):
    assert read(data) == ["rain", "tear"]


@pytest.mark.parametrize("data", [b"word,12\ntear,3", b"word,noun\ntear,noun", b"word\ntear"])
def test_first_row_of_data_is_not_skipped_as_header(data):
    assert read(data) == ["word", "tear"]


@pytest.mark.parametrize(
    ("data", "entry", "warning_count"),
    [
        (b"word\nrain\ntear\n", "word", 1),
        (b'"word"\n"rain"\n', "word", 1),
        (b"headword\nrain\n", "headword", 1),
        (b"word\nwork\n", "word", 0),
        (b"term;level\nrain;A1\ntear;B2\n", "term", 1),
        (b"tear,drop\nten,10\n", "tear", 1),
        (b"entry,letters,words\ntear,4,1\n", "entry", 1),
        (b"word,count\ntext,number\nrain,12\n", "text", 1),
        (b"Entry,Usage\nword,count\nrain,1\ntear,2\n", "word", 1),
    ],
)
def test_a_line_that_may_be_a_header_is_read_with_a_warning(data, entry, warning_count):
    warnings = []
    assert read(data, warn=warnings.append)[0] == entry
    assert ["if it is a header" in warning for warning in warnings] == [True] * warning_count


def test_large_json_object_is_read_by_key_even_if_one_key_is_words():
    expected = ["words", *("a" * length for length in range(1, 60))]
    assert read(json.dumps({word: {word: 1} for word in expected}).encode()) == expected


LIST_TOKENS = [
    *(bytes([byte]) for byte in b"\n\r\t ,;|:#[]{}\"'\\/1\0\xff"),
    *(text.encode() for text in ("tear", "Rain", "word", '"words":', '"tear"', "é", "\ufeff")),
]


@given(st.lists(st.sampled_from(LIST_TOKENS), max_size=30).map(b"".join))
def test_any_word_list_gives_words_or_parlor_error(data):
    with suppress(ParlorError):
        assert all(map(str.isalpha, read(data)))


def test_names_count_when_asked():
    assert read(b"Tina\nrain\nNATO\ntear\n", ignore_case=True) == ["tina", "rain", "nato", "tear"]


def test_bsd_counts_qu_as_two_shared_letters():
    assert read(b"\0qit\4e\2ota") == ["quit", "quite", "quota"]


def zipped():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("words", "\nrain\ntear\n")
    return data.getvalue()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        *(("rain\ntear\n".encode(name), "is UTF-16") for name in ("utf-16", "utf-16-be")),
        (zipped(), "is compressed"),
        (gzip.compress(b"rain\n", mtime=0), "is compressed"),
        (b'[\n{"word": "tear"}\n]', "is JSON, but not"),
        (b'{"easy": ["rain"], "hard": ["tear"]}', "is JSON, but not"),
        (b"[" * 100_000, "is JSON, but not|holds no words"),
        (b"12\n34\n", "one word a line"),
        (b'{"tear":["drop"],"rain":[]}', "is JSON, but not"),
        (b'{"tear":["drop"],"rain":null}', "is JSON, but not"),
        (b'{"easy":{"tear":1},"hard":{"rain":1}}', "is JSON, but not"),
        (b'{"words":[{"word":"tear"}]}', "is JSON, but not"),
        (b'{"words":["tear",null]}', "is JSON, but not"),
        (b'# words\n["tear",\n"rain", "la', "not valid JSON: .* line 3"),
        (b"[tear, rain]", "not valid JSON"),
        (b'words = ["tear", "rain"]', "not valid JSON"),
        (b'pos,word\n"noun,tear\nverb,rain\n', "not valid CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_input_that_is_no_list_is_refused_with_the_cause(data, cause):
    with pytest.raises(ParlorError, match=cause):
        read(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"2\nrain/SM\ntear/S\n", "hunspell"),
        (b"rain falls on the plain and\ntear drops fall as well now\n", "wrapped text"),
        (b"rain\tb\tc\td\te\ntear\tf\tg\th\ti\n", "wrapped text"),
        (b"lane,word\nroad,rain\nrip,tear\n", "read only column 2"),
        (b'{"lane":"a road","water":["rain","tear"]}', "not its keys"),
        (b'{"rain":{"verb":"to pour"},"tear":{"noun":"a rip"}}', "object's keys"),
        (b'rain,"wet\nweather"\ntear,x\n', "1 line that continues a quoted cell"),
        (
            b"abb\xe9\nrain\ncaf\xe9\ntear\n",
            "skipped 2 entries that are not utf-8 (see --encoding)",
        ),
    ],
)
def test_a_list_that_is_not_what_it_seems_is_read_with_one_warning(data, cause):
    warnings = []
    assert read(data, warn=warnings.append) == ["rain", "tear"]
    assert [cause in warning for warning in warnings] == [True]


@pytest.mark.parametrize(
    ("language", "entries", "board", "found"),
    [
        ("en", "café Zoë", "cafe/zoex/xxxx", "café"),
        ("fr", "côte cote côté cœur", "cote/oeur/xxxx", "côte cœur"),
        ("fr", "co\u0302te", "cote/xxxx/xxxx", "co\u0302te"),
        ("es", "año ano", "año/xxx/xxx", "año"),
        ("de", "süß Haus GEMA aus", "sues/haxs/usxx/gema", "süß haus aus"),
        ("sv", "här hår har", "här/xxx/xxx", "här"),
        ("bg", "дом Иван dom", "дом/ива/жжн", "дом"),
    ],
)
def test_entries_are_found_folded_and_given_as_they_are_spelled(language, entries, board, found):
    data = entries.replace(" ", "\n").encode() + b"\n\n#"
    words = WordList.read(io.BytesIO(data), Reader("it", language_of(language)))
    assert solve(board, words) == next(solve_many([board], words)) == found.split()


@pytest.mark.parametrize("code", [code for code in codes()[1:] if language_of(code).is_installed])
def test_debians_lists_work_as_they_are_installed(code):
    language = language_of(code)
    lines = Path(language.list_path).read_text(language.encoding).split("\n")
    assert len(builtin(code)) > 0.99 * sum(line.isalpha() and line.islower() for line in lines)


def test_a_language_with_no_list_names_the_package_and_a_new_one_is_one_file(tmp_path, monkeypatch):
    (tmp_path / "el.txt").write_text(
        f"name = Greek\nalphabet = αβγδεζηθικλμνξοπρστυφχψω\nfolds = ς=σ\n"
        f"list = {tmp_path}/greek\npackage = wgreek\n"
    )
    monkeypatch.setattr(language, "_FOLDER", str(tmp_path))
    with pytest.raises(ParlorError, match="package is wgreek"):
        builtin("el")
    (tmp_path / "greek").write_text("λόγος\nφως\n")
    assert solve("λογ/χσο/φωχ", builtin("el")) == ["λόγος", "φως"]


def test_an_empty_list_is_no_error():
    assert read(b"") == read(b"# nothing yet\n\n") == []


def test_a_list_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(reader, "MAX_BYTES", 2**20)
    with pytest.raises(ParlorError, match="larger than 1 MiB"):
        read(b"word\n" * 2**18)


def test_the_bundled_tiers():
    accepted, listed, common, hidden = map(
        dictionary.word_set, ("accepted", "listed", "common", "never-shown")
    )
    assert common < listed < accepted
    assert not listed & hidden
    assert listed > {
        *[
            "zen",
            "grey",
            "axe",
            "donut",
            "colour",
            "cafe",
            "app",
            "admin",
            "intro",
            "max",
            "stat",
            "maths",
            "bio",
            "vlog",
        ]
    }
    assert not accepted & {
        *["govt", "lxix", "london", "dont", "didnt", "thats", "aint", "rita", "mary", "paris"]
    }
    assert common > {
        *[
            "website",
            "laptop",
            "online",
            "fridge",
            "grandma",
            "oats",
            "nerd",
            "sudoku",
            "onesie",
            "unmute",
        ]
    }
    assert not common & {"viced", "duded"}
    assert accepted & hidden > {"shit", "ratshit", "horseshit", "coonass", "faggery"}
    assert listed > {
        *["grape", "snigger", "raccoon", "spiky", "cocktail", "parse", "swanky", "mishit", "squawk"]
    }


def test_nearly_every_common_word_has_a_definition_and_none_holds_a_never_shown_word():
    common, hidden = dictionary.word_set("common"), dictionary.word_set("never-shown")
    sample = sorted(common)[::7]
    assert sum(bool(define(word)) for word in sample) > 0.98 * len(sample)
    assert hidden.isdisjoint(re.findall("[a-z]+", (DATA / "definitions.txt").read_text().lower()))
    assert [define(word) for word in ("shit", "zzzz", "aardvark's")] == [None] * 3
    assert [define(word)[:11] for word in ("Geese", "planed")] == ["(goose) n. ", "(plane) v. "]


@pytest.mark.skipif(
    not Path("/usr/share/wordnet").exists(), reason="needs scowl, miscfiles and wordnet"
)
def test_the_bundled_lists_are_what_the_script_builds(tmp_path):
    subprocess.run([sys.executable, DATA / "build.py", tmp_path], check=True)
    built = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert built == {path.name: path.read_text() for path in DATA.glob("*.txt")}


def test_the_spell_checker_gets_no_say_on_shorthand():
    enchant = pytest.importorskip("enchant", exc_type=ImportError)
    if not enchant.dict_exists("en_US"):
        pytest.skip("needs an English dictionary")
    assert spell_checker.known_words(["govt", "blvd", "lxix", "paris", "house", "nlae"]) == [
        "house"
    ]
    assert spell_checker._checker(language.ENGLISH)("govt")


def test_without_libenchant_only_accepted_words_are_known_and_nothing_is_said(run):
    script = "import sys; sys.modules['enchant'] = None"
    script += "; from gameparlor.boggle.words import spell_checker as s"
    assert run("python", "-c", script + "; print(s.known_words(['house', 'nlae']))") == (
        0,
        "['house']\n",
        "",
    )


@given(
    st.lists(st.sampled_from(["ab", "Ab", "AB", "ax", "Xa", "AX", "a's", '3 "ba",X', "b/A", ""])),
    st.booleans(),
)
def test_sifting_by_letters_changes_no_word_that_is_made_of_them(lines, ignore_case):
    entries = re.findall(
        r'(?m)^(?:3 ")?([A-Za-z]+)(?:["/]|$)', text := "\n".join(["b", *lines, "#"])
    )
    styles = [s for s in (str.isupper, str.istitle) if 2 * sum(map(s, entries)) > len(entries)]
    counted = [
        e.lower() for e in entries if ignore_case or any(s(e) for s in [str.islower, *styles])
    ]
    assert read(text.encode(), ignore_case=ignore_case) == counted
    sifted = read(text.encode(), ignore_case=ignore_case, letters="ab")
    assert [word for word in sifted if "x" not in word] == [w for w in counted if "x" not in w]


def test_the_hosts_personal_word_list_decides_nothing(run, tmp_path):
    (tmp_path / "ann").mkdir()
    (tmp_path / "ann/.aspell.en.pws").write_text("personal_ws-1.1 en 1\ninle\n")
    (tmp_path / "enchant.ordering").write_text("*:aspell\n")
    script = "from gameparlor.boggle.words.spell_checker import *; print(known_words(['inle']))"
    assert run("python", "-c", script, ENCHANT_CONFIG_DIR=str(tmp_path))[1] == "[]\n"
