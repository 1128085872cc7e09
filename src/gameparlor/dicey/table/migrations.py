"""The steps from each released form of a stored Dicey table to the next."""

from collections.abc import Callable
from typing import Any

from gameparlor.core.seats import member_from_version_1, seats_from_version_1

_VERSION_1_CARD = ("id", "name", "level", "boxes", "dice", "rolls_left", "coached", "skipped")


def _from_version_1(state: dict[str, Any], account_of: Callable[[str], int]) -> None:
    def card_from(values: list[Any], decisions: dict[str, Any]) -> dict[str, Any]:
        card = dict(zip(_VERSION_1_CARD, values, strict=True))
        name, (points, *_) = card["name"], card["boxes"]
        member = member_from_version_1(name, state["ratings"].get(name), account_of)
        return card | {
            "member": None if card["level"] else member or {"account": account_of(name)},
            "decisions": decisions.get(card["id"], []),
            "in_opening_standings": None not in points,
        }

    seats_from_version_1(state, account_of)
    state["phase"] = "playing" if state["sheets"] else "gathering"
    cards = [card_from(values, state["decisions"]) for values in state["sheets"]]
    state["game"] = {"cards": cards, "turn": state["turn"]}
    state["saved"] = {
        "games": {
            key: (since, {"cards": [card_from(values, state["decisions"])]})
            for key, (since, values) in state["shelf"]["sheets"].items()
        },
        "unfiled": state["shelf"]["receipts"],
    }
    if summary := state["summary"]:
        state["last_game"] = {
            "cards": [card_from(values, summary["decisions"]) for values in summary["sheets"]],
            "winners": summary["winners"],
            "stats": state["figures"],
        }


MIGRATIONS = (_from_version_1,)
