"""The line editing that a local terminal's kernel driver would give to a prompt's answer."""

import codecs
from collections.abc import Callable

from wcwidth import wcswidth

MAX_INPUT_BYTES = 1000  # bounds the echo, which a client might never read


class LineEditor:
    """`line` is None until the input is complete, and empty if it was cancelled."""

    def __init__(self, echo: Callable[[str], None]) -> None:
        self.line: str | None = None
        self._echo = echo
        self._text, self._byte_count = "", 0
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")

    def feed(self, data: bytes) -> bytes:
        """Consume `data` up to the end of the line, and return the remainder."""
        for index in range(len(data)):
            for character in self._decoder.decode(data[index : index + 1]):
                self._handle_character(character)
            self._byte_count += 1
            if self._byte_count > MAX_INPUT_BYTES:
                self.line = ""
            if self.line is not None:
                return data[index + 1 :].removeprefix(b"\n")
        return b""

    def feed_eof(self) -> None:
        if self.line is None:
            self.line = self._text

    def _handle_character(self, character: str) -> None:
        match character:
            case "\r" | "\n" | "\x04":
                self.line = self._text
            case "\x03":
                self.line = ""
            case "\x7f" | "\b":
                self._erase_from(-1)
            case "\x15" | "\x17":  # ^U and ^W, which are alike for an answer of one word
                self._erase_from(0)
            case _ if character.isprintable():
                self._text += character
                self._echo(character)

    def _erase_from(self, index: int) -> None:
        self._echo("\b \b" * wcswidth(self._text[index:]))
        self._text = self._text[:index]
