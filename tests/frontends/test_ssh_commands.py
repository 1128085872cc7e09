"""Any SSH command line gives a report, an app or a one-line error."""

import asyncio
import re
import shlex
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from gameparlor.boggle.options import HELP
from gameparlor.client import arguments, questions
from gameparlor.client.player import Player
from gameparlor.core import wire
from gameparlor.core.refusal import RefusalError
from gameparlor.errors import ParlorError, TextToShow, printable
from gameparlor.frontends.ssh import commands
from gameparlor.frontends.ssh.door import Door
from gameparlor.games import GAMES, SOLO_GAMES
from tests.boggle.boards import TEARS

TIMEOUT_SECONDS = 20
HELP_TEXTS = {
    "parlor": questions.lobby_parser().format_help(),
    "boggle": HELP,
    **{g.name: arguments.command_of(g).parser().format_help() for g in GAMES if g.command},
}
VALUES = st.one_of(
    st.sampled_from(["", "--", "-", "+", "++", "ann", "en", "easy", "4", "5", "²", "٣", TEARS]),
    st.sampled_from(["nan", "1e9", "9" * 30, "ß" * 20, "\0", "\udcff", "a\nb", "../x", "%s", "@x"]),
    st.integers(-2, 4000).map(str),
    st.text(max_size=20),
)


@st.composite
def generate_command_lines(draw):
    words = [program := draw(st.sampled_from(sorted(HELP_TEXTS)))]
    options = sorted(set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", HELP_TEXTS[program])))
    for _ in range(draw(st.integers(0, 4))):
        option, value = draw(st.sampled_from(options)), draw(VALUES)
        forms = [option], [option, value], [f"{option}={value}"], [option + value], [value]
        words += draw(st.sampled_from(forms))
    return draw(st.sampled_from([shlex.join, " ".join]))(words)


class StubServer:
    async def ask(self, request, reply_type):
        wire.encode(request)
        raise RefusalError("refused by the stub server")


async def run_command_line(command_line: str, directory: Path) -> None:
    door = Door(directory, GAMES, SOLO_GAMES, spare_loopback=True)
    player = Player("ann", directory, is_visitor=True)
    try:
        async with asyncio.timeout(TIMEOUT_SECONDS):
            words = commands.split(command_line)
            result = await commands.carry_out(
                door, words, player, StubServer(), None, None, is_terminal=False
            )
    except TextToShow as text:
        str(text).encode()
    except ParlorError as error:
        printable(str(error)).encode()
    else:
        assert callable(result) or result.encode()


@settings(max_examples=150)
@given(command_line=generate_command_lines() | st.text())
def test_any_command_line_gives_a_result_or_an_error(tmp_path_factory, command_line):
    asyncio.run(run_command_line(command_line, tmp_path_factory.getbasetemp() / "ssh-commands"))
