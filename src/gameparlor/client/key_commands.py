"""`parlor --link`, `--unlink`, `--keys` and `--revoke`."""

from collections.abc import Awaitable, Callable
from contextlib import closing

from gameparlor.client.connection import Connection
from gameparlor.core import lobby_messages as lobby
from gameparlor.errors import ParlorError, printable

type Connect = Callable[[], Awaitable[Connection]]
type Prompt = Callable[[str], Awaitable[str]]


async def create_link_code(server: Connection) -> str:
    code = await server.ask(lobby.AskLinkCode(), lobby.LinkCode)
    return (
        f"Within {code.minutes} minutes, and with your other key, run: parlor --link {code.code}\n"
        "Give the code to nobody else: it would let them play as you."
    )


async def link_keys(server: Connection, code: str, connect: Connect, prompt: Prompt) -> str:
    offer = await server.ask(lobby.Link(code), lobby.LinkOffer)
    question = (
        f"That account has {_format_names(offer.names)}. Make one account of it and this one?"
    )
    await _confirm(server, prompt, question, "nothing was linked")
    with closing(await connect()) as new_connection:
        linked = await new_connection.ask(lobby.Link(code, confirmed=True), lobby.Linked)
    return (
        f"Linked. Both keys now hold: {_format_names(linked.names)}" if linked.names else "Linked."
    )


async def list_keys(server: Connection) -> str:
    own, *others = map(printable, (await server.ask(lobby.AskKeys(), lobby.Keys)).fingerprints)
    return "\n".join([f"{own} (this key)", *others])


async def revoke_key(
    server: Connection, fingerprint: str | None, connect: Connect, prompt: Prompt | None
) -> str:
    """Remove the key with `fingerprint`, or this key if None. Ask first if there is a `prompt`."""
    keys = await server.ask(lobby.AskKeys(), lobby.Keys)
    own = keys.fingerprints[0]
    target = own if fingerprint is None else f"SHA256:{fingerprint.strip().removeprefix('SHA256:')}"
    if target not in keys.fingerprints:
        raise ParlorError(f'your account has no key "{fingerprint}" (see --keys)')
    if len(keys.fingerprints) == 1:
        raise ParlorError("this key is not linked to any other, and an account keeps its last key")
    if prompt:
        loss = (
            f"the account's names ({_format_names(keys.names)}), ratings, history and saved games"
        )
        question = f"That key will lose {loss}. Revoke it?"
        if target == own:
            question = (
                f"This key will lose {loss}. If the other keys are lost, they are gone for good."
                " Unlink it?"
            )
        await _confirm(server, prompt, question, "no key was removed")
    with closing(await connect()) as new_connection:
        await new_connection.ask(lobby.Revoke(target), lobby.Linked)
    subject = "This key has left its account" if target == own else "That key has left your account"
    return f"{subject}, whose other keys keep the names."


async def _confirm(server: Connection, prompt: Prompt, question: str, cancellation: str) -> None:
    server.close()  # the answer may take longer than the server's idle timeout
    if (await prompt(f"{question} (y/n) ")).strip().lower() not in ("y", "yes"):
        raise ParlorError(cancellation)


def _format_names(names: list[str]) -> str:
    return printable(", ".join(names)) or "no names yet"
