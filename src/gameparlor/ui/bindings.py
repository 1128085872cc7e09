"""Keys as data.

Each mode of an app has one table of bindings. Its keys, what may be clicked, its hint line and its
part of the help page all come from that table.
"""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from gameparlor.ui.events import Alt, Key

type Press = str | Alt

OTHER_KEYS = "any other key"  # as a key in a binding, it takes what no other binding does

_KEY_NAMES: dict[Press, str] = {
    " ": "Space",
    Key.UP: "↑",
    Key.DOWN: "↓",
    Key.LEFT: "←",
    Key.RIGHT: "→",
}


class Command(NamedTuple):
    """What a key or a click asks for."""

    action: Enum
    argument: Any = None


class Binding(NamedTuple):
    # A mapping gives each key's argument. With no keys, the action can only be clicked.
    keys: Sequence[Press] | Mapping[Any, Any]
    action: Enum
    label: str = ""  # for the hint line, which leaves out a binding that has none
    help: str = ""  # for the help page, which uses the label if there is none
    guarded: bool = False  # it is ignored just after the screen has changed: see KeyGuard
    closes_dialog: bool = False  # it also works behind a dismissible dialog, which it closes

    def commands(self) -> dict[Press, Command]:
        arguments = self.keys if isinstance(self.keys, Mapping) else dict.fromkeys(self.keys)
        return {key: Command(self.action, argument) for key, argument in arguments.items()}

    def only_command(self) -> Command | None:
        """The command, if all the keys give the same one."""
        commands = set(self.commands().values())
        return commands.pop() if len(commands) == 1 else None

    @property
    def all_keys(self) -> str:
        names = [_name_of(key) for key in self.keys]
        return f"{names[0]}-{names[-1]}" if _is_range(names) else " ".join(names)

    @property
    def key(self) -> str:
        """How a hint, or a sentence on the screen, names the keys."""
        if self.only_command():
            return _name_of(next(iter(self.keys)))
        return "/".join(self.all_keys.split()[:2])


class Mode:
    def __init__(self, title: str, *bindings: Binding) -> None:
        """The hint line shows the bindings in this order, as far as they fit."""
        self.title, self.bindings = title, bindings
        self._by_action = {binding.action: binding for binding in bindings}
        self._by_key: dict[Press, tuple[Binding, Command]] = {}
        for binding in bindings:
            for key, command in binding.commands().items():
                if key in self._by_key:
                    raise ValueError(f"{title}: {key} is bound twice")
                self._by_key[key] = binding, command

    def for_key(self, key: Press) -> tuple[Binding, Command] | None:
        if isinstance(key, Alt):
            return self._by_key.get(key)
        if len(key) == 1 and key.isascii():
            key = key.lower()  # Caps Lock changes nothing
        return self._by_key.get(key) or self._by_key.get(OTHER_KEYS)

    def for_click(self, command: Command) -> tuple[Binding, Command] | None:
        binding = self._by_action.get(command.action)
        return (binding, command) if binding else self._by_key.get(OTHER_KEYS)


def describe_keys(modes: Sequence[Mode]) -> str:
    """The help page's list of keys. A binding comes once, under the first mode that has it."""
    lines, listed = [], []
    for mode in modes:
        lines.append(f"# {mode.title}")
        for binding in mode.bindings:
            if binding.keys and (binding.help or binding.label) and binding not in listed:
                listed.append(binding)
                lines.append(f"  {binding.all_keys:17} {binding.help or binding.label}")
    return "\n".join(lines)


def _name_of(key: Press) -> str:
    return f"Alt+{_name_of(key.key)}" if isinstance(key, Alt) else _KEY_NAMES.get(key, key)


def _is_range(names: list[str]) -> bool:
    if len(names) < 3 or not all(len(name) == 1 and name.isascii() for name in names):
        return False
    return list(map(ord, names)) == list(range(ord(names[0]), ord(names[-1]) + 1))
