"""What a Dicey player may be called. A name is also the name of a file."""

import unicodedata

from gameparlor.core.refusal import RefusalError, RefusalKind

MAX_LENGTH = 10
NAME_FILE = "PLAYERNM"


def check_player(name: str) -> str:
    name = unicodedata.normalize("NFC", name.strip())
    # Many scripts need combining marks to spell a name.
    allowed = all(c.isalnum() or c == " " or unicodedata.category(c)[0] == "M" for c in name)
    if not (0 < len(name) <= MAX_LENGTH and allowed and name[0].isalnum()):
        raise RefusalError(
            f"a name is 1 to {MAX_LENGTH} letters, digits and spaces", RefusalKind.NAME
        )
    if name.casefold() == NAME_FILE.casefold():
        raise RefusalError(
            f"{NAME_FILE} is the Name File, and cannot be a player", RefusalKind.NAME
        )
    return name
