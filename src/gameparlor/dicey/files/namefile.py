"""PLAYERNM.DAT: one name a line."""

from pathlib import Path

from gameparlor.dicey.files import folder as files
from gameparlor.dicey.rules.names import NAME_FILE, check_player
from gameparlor.errors import ParlorError

FILE_NAME = f"{NAME_FILE}.DAT"


def read(folder: Path) -> tuple[list[str], list[str]]:
    """The names, and a remark on each line that is not one."""
    names: dict[str, str] = {}
    problems = []
    for path in files.matching(folder, FILE_NAME):
        for number, line in enumerate(files.read_text(path).split("\n"), 1):
            if (entry := line.strip(' \t",;')) and not entry.startswith("#"):
                try:
                    name = check_player(entry)
                    names.setdefault(name.casefold(), name)
                except ParlorError as error:
                    cause = "save the file as UTF-8" if "\ufffd" in entry else error
                    problems.append(f"{path.name}, line {number}: {cause}")
    return list(names.values()), problems


def add(folder: Path, name: str) -> str:
    """Gives the name as the file spells it, which it may have had already."""
    name = check_player(name)
    for known in read(folder)[0]:
        if known.casefold() == name.casefold():
            return known
    files.update(folder, FILE_NAME, lambda data: files.with_line(data, name))
    return name
