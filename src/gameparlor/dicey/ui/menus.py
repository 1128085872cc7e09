"""Dicey's menu bar."""

from gameparlor.dicey.ui.modes import Action
from gameparlor.ui.bindings import Command
from gameparlor.ui.menu import Menu


def menus(*, sounds_on: bool, animated: bool) -> dict[str, Menu]:
    sounds = "Turn sounds off" if sounds_on else "Turn sounds on"
    animation = "Animation off" if animated else "Animation on"
    return {
        "Game": {"New": Command(Action.NEW_GAME), "Exit": Command(Action.EXIT)},
        "Players": {
            "Add to PlayerFile": Command(Action.ADD_PLAYERS),
            "Pick for Play": Command(Action.PICK_PLAYERS),
        },
        "Sounds": {
            sounds: Command(Action.SWITCH_SOUNDS),
            animation: Command(Action.SWITCH_ANIMATION),
        },
        "Help": {"Help": Command(Action.HELP), "About": Command(Action.ABOUT)},
    }


TITLES = tuple(menus(sounds_on=True, animated=True))
WIDTH = sum(len(title) + 2 for title in TITLES)
