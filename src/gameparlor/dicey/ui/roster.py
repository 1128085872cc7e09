"""The dialogs that add names to the Name File, and pick from it."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from gameparlor.core.names import BotLevel
from gameparlor.dicey.files import namefile
from gameparlor.dicey.rules.card import MAX_CARDS
from gameparlor.dicey.rules.names import check_player
from gameparlor.dicey.ui.picker import Picker
from gameparlor.errors import ParlorError
from gameparlor.ui.dialogs import Ask
from gameparlor.ui.field import Field
from gameparlor.ui.pane import Dialog
from gameparlor.ui.text import cut
from gameparlor.ui.worker import Worker

MAX_LIST_LENGTH = 2000  # characters in one answer, which may be a pasted class list
MAX_PROBLEMS = 3  # shown for one answer
_FIRST_QUESTION = "Type a player's name: up to 10 letters, digits and spaces."


class Roster:
    def __init__(
        self,
        data_dir: Path,
        worker: Worker,
        show: Callable[[Dialog], None],
        sit: Callable[[list[str], list[BotLevel]], None],
        cancel: Callable[[], None],
    ) -> None:
        self._data_dir, self._worker = data_dir, worker
        self._show, self._sit, self._cancel = show, sit, cancel
        self._known: list[str] = []

    def pick(self, picked: Sequence[str], bots: Sequence[BotLevel], problem: str = "") -> None:
        """With nobody in the Name File, this asks for names first."""

        def show(unreadable: list[str]) -> None:
            remark = problem or next(iter(unreadable), "")
            if self._known:
                self._show_picker(picked, bots, remark)
            else:
                self._add_then_pick(picked, bots, remark)

        self._read_then(show)

    def add(self) -> None:
        self._read_then(lambda _: self._ask_for_names(lambda _: None))

    def _read_then(self, show: Callable[[list[str]], None]) -> None:
        """The file is read each time, so that an edit is seen."""

        def note(read: tuple[list[str], list[str]]) -> None:
            self._known, unreadable = read
            show(unreadable)

        self._worker.run(partial(namefile.read, self._data_dir), note)

    def _show_picker(self, picked: Sequence[str], bots: Sequence[BotLevel], problem: str) -> None:
        actions = self._sit, self._add_then_pick, self._cancel
        self._show(Picker(self._known, picked, bots, problem, *actions))

    def _add_then_pick(
        self, picked: Sequence[str], bots: Sequence[BotLevel], problem: str = ""
    ) -> None:
        def finish(added: list[str]) -> None:
            if self._known:
                self._show_picker([*picked, *added], bots, "")
            else:
                self._cancel()

        self._ask_for_names(finish, problem)

    def _ask_for_names(self, finish: Callable[[list[str]], None], problem: str = "") -> None:
        """Ask until an empty answer comes, and give `finish` the names that were added."""
        added: list[str] = []

        def answer(text: str) -> None:
            if not text:
                if not self._known:
                    raise ParlorError("type a name first")
                finish(added)
                return
            problems = []
            for entry in filter(None, map(str.strip, text.split(","))):
                try:
                    added.append(self._add_name(entry))
                except ParlorError as error:
                    problems.append(f'"{cut(entry, 20)}" was not added: {error}')
            if len(problems) > MAX_PROBLEMS:
                problems[MAX_PROBLEMS:] = [f"Nor were {len(problems) - MAX_PROBLEMS} more"]
            summary = ", ".join(added) if len(added) <= MAX_CARDS else f"{len(added)} names"
            question = f"Added {summary}. Another name, or none if that is everyone."
            ask(question if added else _FIRST_QUESTION, ". ".join(problems))

        def ask(question: str, problem: str = "") -> None:
            done, create_field = partial(finish, added), partial(Field, MAX_LIST_LENGTH, ", ")
            self._show(Ask("Add to PlayerFile", question, answer, done, "", problem, create_field))

        ask(_FIRST_QUESTION, problem)

    def _add_name(self, text: str) -> str:
        name = check_player(text)
        if name.casefold() in map(str.casefold, self._known):
            raise ParlorError("it is in the Name File already")
        self._known.append(name)
        self._worker.run(partial(namefile.add, self._data_dir, name))
        return name
