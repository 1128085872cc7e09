"""Makes the README's pictures, by playing the real programs.

Usage: python -m tools.screenshots
"""

import re
import tempfile
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tools.harness import Server, Terminal, environment

DOCS = Path(__file__).parents[1] / "docs"
CELL_WIDTH, CELL_HEIGHT, MARGIN = 11, 21, 12
INK, PAPER = "#dddddd", "#16181c"


def photograph(terminal: Terminal, path: Path) -> None:
    terminal.settle(0.3)
    fonts = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", 18) for weight in ("", "-Bold")]
    screen = terminal.screen
    size = screen.columns * CELL_WIDTH + 2 * MARGIN, screen.lines * CELL_HEIGHT + 2 * MARGIN
    image = Image.new("RGB", size, PAPER)
    draw = ImageDraw.Draw(image)
    for row, line in screen.buffer.items():
        for column, cell in line.items():
            ink = INK if cell.fg == "default" else f"#{cell.fg}"
            paper = PAPER if cell.bg == "default" else f"#{cell.bg}"
            if cell.reverse:
                ink, paper = paper, ink
            x, y = MARGIN + column * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
            draw.rectangle((x, y, x + CELL_WIDTH - 1, y + CELL_HEIGHT - 1), paper)
            draw.text((x, y), cell.data, ink, fonts[cell.bold])
    image.quantize(128).save(path, optimize=True)


def mboggle(server: Server) -> None:
    command = ["mboggle", "--server", server.address, "--name", "Ann", "--bots", "2", "-t", "40"]
    with Terminal(
        [*command, "--board", "tearsinlqhedopamtsricugen"], environment(server.folder)
    ) as you:
        you.wait_for("Bit")
        you.type("y")
        you.wait_for("enter word")
        you.type("tear tears lean lane near earl planet plane pride price stone modest ")
        you.wait_for("0:1[0-9]")
        you.type("sprai")
        photograph(you, DOCS / "mboggle.png")


def dicey(server: Server) -> None:
    command = ["dicey", "--server", server.address, "--name", "Ann", "--bots", "2"]
    with Terminal(command, environment(server.folder)) as you:
        you.wait_for(r"\[Bit\]")
        you.type("\r")
        for box in "mmgf":
            you.wait_for("Ann · roll 1")
            you.type(box + "\r")
            you.wait_until(lambda: not re.search("Ann · roll 1", you.text))
        you.wait_for("Ann · roll 1")
        you.type("25")
        photograph(you, DOCS / "dicey.png")


def lobby(server: Server) -> None:
    def visit(program: str, name: str, *options: str) -> Terminal:
        command = [program, "--server", server.address, "--name", name, *options]
        return Terminal(command, environment(server.folder / name))

    with (
        visit("mboggle", "Bob", "--bots", "1") as bob,
        visit("dicey", "Cy", "--table", "den", "--bots", "2") as cy,
        visit("parlor", "Di") as di,
        visit("parlor", "Ann") as ann,
    ):
        for player, sign, keys in ((bob, "Ada", "y"), (cy, "Bit", "\r"), (di, "Ann", "\tDicey?\r")):
            player.wait_for(sign)
            player.settle(0.7)
            player.type(keys)
        ann.wait_for(r"(?s)(?=.*Dicey\?)(?=.*playing.*playing)")
        photograph(ann, DOCS / "lobby.png")


if __name__ == "__main__":
    for scene in (lobby, mboggle, dicey):
        with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
            scene(server)
