"""The steps from each released form of a stored mboggle table to the next."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec

from gameparlor.boggle.rules.multiplayer import Choice
from gameparlor.boggle.table.ballot import Ballot
from gameparlor.boggle.table.round import Round
from gameparlor.core.seats import member_from_version_1, seats_from_version_1
from gameparlor.core.table import Migration


def _from_version_1(state: dict[str, Any], account_of: Callable[[str], int]) -> None:
    seats_from_version_1(state, account_of)
    state["scores"] = state["sittings"]
    round = state["round"]
    round["rolled"] = round["standard"] = round["ranked"]
    round["rules"] = state["rules"] = {"seconds": state["seconds"]}
    round["started_at"] = state["timers"].get("phase", 0) - state["seconds"]
    for name, player in round["players"].items():
        player["member"] = member_from_version_1(name, player["rating"], account_of)
    finds = sorted(round["finds"].values())
    round["unshared"] = {
        name: [word for word, finders, _ in finds if finders == [name]] for name in round["players"]
    }
    round["doubtful"] = {
        word: verdict for word, _, verdict in finds if verdict not in ("awarded", "cancelled")
    }
    _widen_ballot(state)


def _widen_ballot(state: dict[str, Any]) -> None:
    """Version 1 voted on one word at a time."""
    old, state["ballot"] = state["ballot"], {}
    if old:
        ballot = state["ballot"] = Ballot.for_round(msgspec.convert(state["round"], Round))
        for name, votes in ballot.votes.items():
            for place, (word, author) in enumerate(ballot.entries):
                if word == old["word"]:
                    votes[place] = old["votes"].get(name)
                elif author in state["round"]["players"][name]["vetoed"]:
                    votes[place] = Choice.NO


MIGRATIONS: Sequence[Migration] = (_from_version_1,)
