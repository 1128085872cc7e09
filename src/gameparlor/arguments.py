"""argparse, with errors in one line."""

import argparse
from collections.abc import Callable
from typing import NoReturn

from gameparlor import __version__
from gameparlor.errors import ParlorError, TextToShow

# The arguments that may be any bytes, because they can name a file. An address can be `unix:PATH`.
PATH_METAVARS = ("FILE", "DIR", "PATH", "ADDRESS")


class OneLineParser(argparse.ArgumentParser):
    """It prints nothing and never exits, so that it can serve an SSH visitor too."""

    def error(self, message: str) -> NoReturn:
        raise ParlorError(f"{message} (try --help)")

    def _print_message(self, message: str, file: object = None) -> NoReturn:
        raise TextToShow(message)

    def _get_value(self, action: argparse.Action, arg_string: str) -> object:
        # A subcommand's arguments come here twice, and only its own parser knows their metavars.
        if action.metavar not in PATH_METAVARS and action.nargs != argparse.PARSER:
            try:
                arg_string.encode()
            except UnicodeEncodeError:  # Python turns undecodable bytes into lone surrogates
                raise argparse.ArgumentError(action, f'"{arg_string}" is not UTF-8') from None
        return super()._get_value(action, arg_string)


class Parser(OneLineParser):
    def __init__(self, program: str, description: str) -> None:
        super().__init__(program, description=description, allow_abbrev=False, color=False)
        self.add_argument("--version", action="version", version=f"{program} {__version__}")


def between(least: int, most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and len(text) < 10 and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f'"{text}" is not a number from {least} to {most}')
        return int(text)

    return parse
