"""Arbitrary terminal input, in arbitrary chunks, raises nothing in the decoder or in any app."""

from itertools import islice
from random import Random

import pytest

from gameparlor.core import lobby_messages as lobby
from gameparlor.core.messages import Listing
from gameparlor.frontends.keyboard import Keyboard
from gameparlor.frontends.painter import Painter
from gameparlor.frontends.terminal import terminal_for
from tests.ui.test_keys import dicey_scenes, mboggle_scenes, solo_scenes
from tests.ui.test_people import build_info, open_lobby

TOKENS = [
    *(bytes([byte]) for byte in range(128) if byte != 3),  # ^C would end every case early
    *[b"\r", b"\t", b" ", b"\x1b", b"y", b"\x0f", b"tear ", b"inle\r"] * 6,
    *(b"\x1b[" + tail for tail in b"A B C D H F 3~ 5~ 6~ 21~ 1;5C 1;3D 200~ 201~ M < [ 9;".split()),
    *(b"\x1b[" + tail for tail in b"A B C D 5~ 6~ 201~".split() * 3),
    *(text.encode() for text in ("ж", "ñ", "\u0303", "ß", "İ", "日", "👍🏽", "\u200d", "\u202e")),
]
SIZES = [(80, 24)] * 4 + [(81, 25), (134, 42), (200, 60), (20, 5), (1, 1)]


def generate_token(random):
    match random.randrange(12):
        case 0:
            return random.randbytes(random.randrange(1, 6))
        case 1:
            return b"\x1b[<0;%d;%dM" % (random.randrange(90), random.randrange(28))
        case 2:
            return random.choice(TOKENS) * random.choice([2, 3, 9, 300])
    return random.choice(TOKENS)


def generate_chunks(random, token_count):
    data = b"".join(generate_token(random) for _ in range(token_count))
    while data:
        size = random.choice([1, 1, 1, 2, 3, 7, 40, 1000])
        yield data[:size]
        data = data[size:]


def lobby_scenes(directory):
    app, _ = open_lobby(directory)
    app.receive(lobby.InLobby("ann", [lobby.Unfinished("dicey", "den", ["ann"])]))
    app.receive(lobby.TablePage(0, 2, [Listing("den", "gathering", ["bob"], "mboggle")], []))
    app.receive(lobby.Company(1, 3, ["ann", "bob", "cy"]))
    yield None, app


def fuzz_app(scenes, seed, directory, token_count=60):
    random = Random(seed)
    *_, (parlor, app) = islice(scenes(directory), random.randint(1, 20))
    keyboard, painter = Keyboard(), Painter(terminal_for({}), unicode=True)
    size = random.choice(SIZES)
    for chunk in generate_chunks(random, token_count):
        events = keyboard.feed(chunk)
        if random.random() < 0.2:
            events += keyboard.flush()
        for event in events:
            app.handle(event)
            app.done = False
        seconds = random.choice([0, 0.1, 0.7, 0.7, 20])
        if parlor:
            parlor.wait(seconds)
            app.receive(build_info(*app.names, "bo", "cy", owner=random.choice([*app.names, "bo"])))
        else:
            app.host.now += seconds
        if events:
            size = random.choice([size] * 30 + SIZES)
            painter.paint(app.render(*size))


@pytest.mark.parametrize("scenes", [mboggle_scenes, dicey_scenes, solo_scenes, lobby_scenes])
def test_no_terminal_input_raises(tmp_path, scenes):
    for seed in range(5):
        fuzz_app(scenes, seed, tmp_path / str(seed))
