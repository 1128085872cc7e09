"""How every command starts and fails: with one `program: cause` line, and no traceback."""

import gc
import io
import os
import sys
from collections.abc import Callable

from gameparlor.errors import ParlorError, TextToShow, describe, printable


def run_command(program: str, command: Callable[[], None]) -> int:
    """Run a command and give its exit status."""
    # Nothing here multiplies matrices, and NumPy's idle BLAS threads would spin on every core.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    try:
        if sys.stdout is None:
            raise ParlorError("standard output is closed")
        encode_output()
        try:
            command()
        except TextToShow as text:
            print(text, end="")
        sys.stdout.flush()
    except BrokenPipeError:
        _drop_unwritten_output()
    except KeyboardInterrupt:
        return 130
    except ParlorError as error:
        return _complain(program, str(error))
    except OSError as error:
        _drop_unwritten_output()
        return _complain(program, describe(error))
    except UnicodeError as error:  # undecodable bytes in the environment, or typed at a prompt
        return _complain(program, f"invalid text: {error}")
    except MemoryError as error:
        error.__traceback__ = None  # its frames hold the allocations, and printing needs memory
        return _complain(program, "out of memory")
    gc.freeze()  # or Python would search all of memory for cycles as it exits
    return 0


def encode_output(encoding: str | None = None) -> None:
    """By default, as the locale says, with `?` for a letter that it lacks.

    What another program may read goes in UTF-8, which loses nothing.
    """
    if encoding is None and sys.flags.utf8_mode:  # the default from Python 3.15
        import locale

        # C is also what a locale that is not installed falls back to, so it does not mean ASCII.
        encoding = None if locale.setlocale(locale.LC_CTYPE) == "C" else "locale"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding=encoding, errors="replace")


def _complain(program: str, cause: str) -> int:
    print(f"{program}: {printable(cause)}", file=sys.stderr)
    return 1


def _drop_unwritten_output() -> None:
    # Python flushes stdout again as it exits, and would report the same fault in its own words.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
