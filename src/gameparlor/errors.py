"""Faults that the user can mend, and how they are put into words."""


class ParlorError(Exception):
    """A fault that the user can mend. The message names the cause."""


class TextToShow(Exception):  # noqa: N818
    """A command was asked only for its help, or its version."""


# Python calls these unprintable, but they are ordinary text: spaces of other widths, and joiners.
_SPACES_AND_JOINERS = (
    "\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u202f\u205f\u3000\u200c\u200d"
)


def is_text(character: str) -> bool:
    """Whether a terminal would show this character, and not obey it."""
    return character.isprintable() or character in _SPACES_AND_JOINERS


def printable(text: str) -> str:
    """The text with nothing in it that a terminal would obey."""
    return text if text.isprintable() else "".join(c if is_text(c) else "?" for c in text)


def reason(error: OSError) -> str:
    """What the system said, without Python's decoration."""
    return error.strerror or str(error) or "timed out"


def describe(error: ParlorError | OSError) -> str:
    if isinstance(error, ParlorError):
        return str(error)
    return f"{error.filename}: {reason(error)}" if error.filename else reason(error)
