"""How to talk to one kind of terminal. All that touches blessed, and its quirks, is here."""

import io
import re
from collections.abc import Mapping
from functools import lru_cache

import blessed
from blessed._capabilities import TermcapResponse
from blessed.terminal import _KIND_24BIT

from gameparlor.ui.style import Ink, Rgb, Style

FALLBACK_KIND = "xterm-256color"
TRUE_COLOUR = 2**24
# For terminals with eight colours. Grey has no twin that shows on every background.
_BASIC_INKS = {Ink.RED: 1, Ink.GREEN: 2, Ink.AMBER: 3, Ink.BLUE: 4, Ink.PALE: 7, Ink.WHITE: 7}


class _Terminfo(blessed.Terminal):
    """blessed's Terminal, as no more than a source of escape sequences.

    It asks the terminal no questions, as waiting for the answers can take seconds. And it takes
    nothing from this process's environment, which need not be the player's.
    """

    def __init__(self, kind: str) -> None:
        unasked = TermcapResponse(supported=False)
        super().__init__(kind, io.StringIO(), force_styling=True, _xtgettcap_data=unasked)
        self.color_distance_algorithm = "rgb-weighted"

    def detect_term_program(self, timeout: float | None = None, force: bool = False) -> str:
        return ""

    def _Terminal__init_set_styling(self, force_styling: bool) -> None:  # noqa: N802
        self._does_styling = True  # under NO_COLOR, blessed would not move the cursor either

    def _Terminal__init__color_capabilities(self) -> int:  # noqa: N802
        if self.kind and (self.kind.endswith("-direct") or self.kind in _KIND_24BIT):
            return TRUE_COLOUR
        colours = self._jinxed_term.tigetnum("colors")
        return next((count for count in (256, 16, 8) if colours >= count), 0)

    def _Terminal__init__capabilities(self) -> None:  # noqa: N802
        """It would compile patterns for parsing output, which take long and are never used."""


class Terminal:
    """The sequences for a kind of terminal. Sessions with the same kind share one."""

    def __init__(self, kind: str, *, true_colour: bool, no_colour: bool) -> None:
        terminfo = _Terminfo(kind)
        if terminfo.kind != kind:  # for a kind that it lacks, blessed takes this process's own
            terminfo = _Terminfo(FALLBACK_KIND)
        self._terminfo = terminfo
        self.colours = terminfo.number_of_colors
        if no_colour:
            self.colours = 0
        elif true_colour and self.colours:
            self.colours = TRUE_COLOUR
        self.is_vt = bool(re.match(r"vt\d", kind))  # a DEC terminal, which `vte` is not
        # Without terminfo's `xenl`, writing the bottom right cell scrolls the screen.
        self.defers_wrap = terminfo._jinxed_term.tigetflag("xenl") > 0
        self.move = lru_cache(2**15)(self._move)
        self.style = lru_cache(2**15)(self._style)
        self.clear = str(terminfo.normal + terminfo.home + terminfo.clear)
        self.clear_line = str(terminfo.clear_eol)
        self.hide_cursor, self.show_cursor = str(terminfo.hide_cursor), str(terminfo.normal_cursor)
        # Written out, as blessed sets these only if the terminal answers a query that tmux ignores.
        self.mouse_on, self.mouse_off = "\x1b[?1000;1006h", "\x1b[?1000;1006l"
        # Bracketed paste. Line wrap stays on: after a dropped SSH link nothing could restore it.
        self.take_over = f"{terminfo.enter_fullscreen}\x1b[?2004h"
        # A terminal with no second screen would keep the game under the shell's prompt.
        leave_screen = terminfo.exit_fullscreen or self.clear
        self.give_back = f"\x1b[?2004l{terminfo.normal}{self.show_cursor}{leave_screen}"

    def _move(self, x: int, y: int) -> str:
        return str(self._terminfo.move_xy(x, y))

    def _style(self, style: Style) -> str:
        flags = {"bold": style.bold, "reverse": style.reverse, "underline": style.underline}
        emphasis = "".join(getattr(self._terminfo, name) for name in flags if flags[name])
        colours = self._colour(style.ink, paper=False) + self._colour(style.paper, paper=True)
        return f"{self._terminfo.normal}{emphasis}{colours}"

    def _colour(self, colour: Ink | Rgb | None, *, paper: bool) -> str:
        if colour is None or not self.colours:
            return ""
        # Past the basic colours, the kind's own `setaf` may not know what the terminal can do.
        layer = 48 if paper else 38
        if not isinstance(colour, Ink) and self.colours == TRUE_COLOUR:
            red, green, blue = colour
            return f"\x1b[{layer};2;{red};{green};{blue}m"
        if not isinstance(colour, Ink):
            number: int | None = self._terminfo.rgb_downconvert(*colour)
        else:
            number = colour if self.colours >= 256 else _BASIC_INKS.get(colour)
        if number is None:
            return ""
        if self.colours >= 256:
            return f"\x1b[{layer};5;{number:d}m"
        return str(getattr(self._terminfo, "on_color" if paper else "color")(number))


_shared_terminal = lru_cache(64)(Terminal)


def terminal_for(environment: Mapping[str, str]) -> Terminal:
    return _shared_terminal(
        environment.get("TERM") or FALLBACK_KIND,
        true_colour=environment.get("COLORTERM") in ("truecolor", "24bit"),
        no_colour=bool(environment.get("NO_COLOR")),
    )
