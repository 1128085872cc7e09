"""Owners, private tables, watchers and chat: who may do what, at each door."""

import pytest

from gameparlor.boggle import messages as boggle
from gameparlor.core import limits, messages, wire
from gameparlor.core import lobby_messages as lobby
from gameparlor.core.messages import Act, Moderate, Notice, Refused, Said, Say, TableInfo, Welcome
from gameparlor.dicey import messages as dicey
from gameparlor.server.admin.messages import AdminReply, AdminRequest
from tests.boggle.boards import TEARS
from tests.server.clients import Client
from tests.server.test_storage import enter, finish_round, sql, start_round
from tools.harness import Server


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path, "--socket", str(tmp_path / "s")) as server:
        yield server


def by_door(server, door, *, guest=False, hello=True):
    private = server.data_dir / "parlor.sock"
    if door == "ssh":  # as a worker does it
        key = b"" if guest else Client(server).key.public_key().public_bytes_raw()
        return Client(server, path=private, vouch=messages.Vouch(key, "192.0.2.7"))
    return Client(
        server, path={"socket": server.folder / "s", "host": private}.get(door), hello=hello
    )


def info(client):
    client.heard(())
    return client.ask(messages.AskTableInfo(), TableInfo)


def latest_view(client):
    client.send(boggle.Done(99))
    return client.heard(boggle.View)[-1]


# Each with the request, and whether it has had its effect as the witness sees it.
OWNERS_ACTIONS = {
    "mute": (Moderate(Act.MUTE, "victim"), lambda witness: info(witness).muted),
    "remove": (
        Moderate(Act.REMOVE, "victim"),
        lambda witness: "victim" not in info(witness).people,
    ),
    "lock": (Moderate(Act.LOCK), lambda witness: info(witness).locked),
    "settings": (
        messages.ChangeSettings({"seconds": 60}),
        lambda witness: info(witness).settings["seconds"] == 60,
    ),
    "computers": (
        messages.SeatBots(["easy"]),
        lambda witness: any(row.level for row in latest_view(witness).rows),
    ),
}
ROLES = [
    (role, door) for role in ("owner", "player", "watcher") for door in ("tcp", "socket", "ssh")
]
ROLES += [("guest", "ssh"), ("player", "host")]


def test_only_the_owner_has_the_owners_powers_and_only_the_host_the_hosts(server):
    for number, (role, door) in enumerate(ROLES):
        actor = by_door(server, door, guest=role == "guest")
        victim, witness = Client(server), Client(server)
        for action, (request, has_worked) in OWNERS_ACTIONS.items():
            table = f"{action}{number}"
            seats = [(witness, f"witness{number}"), (victim, "victim")]
            seats.insert(
                0 if role == "owner" else 2, (actor, None if role == "watcher" else f"a{number}")
            )
            for client, name in seats:
                assert isinstance(client.join(name, table=table), Welcome)
            actor.send(request)
            said = actor.heard(Notice)
            assert bool(has_worked(witness)) == (role == "owner"), (role, door, action)
            if role != "owner":
                assert ("watching" if role == "watcher" else "Only the table's owner") in said[
                    -1
                ].text
            for client, _ in seats:
                client.send(messages.Leave())
                client.heard(())
        victim.ask(messages.Release("victim"), messages.Released)
        actor.send(AdminRequest("new-season"))
        assert "out of place" in actor.expect(Refused).reason


@pytest.mark.parametrize("door", ["tcp", "socket", "host"])
@pytest.mark.parametrize(
    "opening", [AdminRequest("status"), messages.Vouch(bytes(32), "192.0.2.7")]
)
def test_only_the_private_socket_takes_the_hosts_commands_or_a_workers_word(server, door, opening):
    client = by_door(server, door, hello=False)
    client._expected |= wire.vocabulary(AdminReply)
    client.send(opening)
    reply = client.receive()
    assert ("out of place" in getattr(reply, "reason", "")) == (door != "host")


def sit(server, *names, **options):
    clients = [Client(server) for _ in names]
    for client, name in zip(clients, names, strict=True):
        assert client.join(name, **options) == Welcome([name])
    return clients


def test_the_one_who_has_sat_longest_inherits_a_table_and_the_lounge_has_no_owner(server):
    ann, bob, _ = sit(server, "ann", "bob", "cy", table="den")
    ann.send(messages.Leave())
    assert bob.expect(TableInfo).owner == "bob"
    assert "never private" in ann.join("ann", private=True).reason
    ann.join("ann", seconds=60)
    (di,) = sit(server, "di")
    ann.send(Moderate(Act.REMOVE, "di"))
    assert "no owner" in ann.expect(Notice).text
    di.send(messages.SeatBots(["easy"]))
    assert (len(latest_view(di).rows), latest_view(di).rules.seconds) == (3, 60)
    ann.send(messages.Leave())
    ann.heard(())
    assert latest_view(di).rules.seconds == 180


@pytest.mark.parametrize("as_guest", [False, True])
def test_whoever_is_removed_cannot_walk_back_in_and_a_lock_stops_newcomers(server, as_guest):
    ann, bob = sit(server, "ann", "bob", table="den")
    mal = by_door(server, "ssh", guest=as_guest)
    (name,) = mal.join("mal", table="den").names
    ann.send(Moderate(Act.REMOVE, name))
    assert "has removed you" in mal.expect(Refused).reason
    again = by_door(server, "ssh", guest=True) if as_guest else mal
    assert "has removed you" in again.join("mal2", table="den").reason
    ann.send(Moderate(Act.LOCK))
    ann.heard(())
    for newcomer in ("new", None):
        assert "has locked it" in Client(server).join(newcomer, table="den").reason
    bob.close()
    assert Client(server, bob.key).join("bob", table="den") == Welcome(["bob"])


def test_a_removal_waits_for_the_end_of_the_game_and_changes_no_result(server):
    board, ann, bob = start_round(server, "ann", "bob", table="den", board=TEARS)
    ann.send(Moderate(Act.REMOVE, "bob"))
    assert "from the end of this game" in bob.expect(Notice).text
    enter(bob, board, "tears")
    finish_round(ann, bob)
    assert "has removed you" in bob.expect(Refused).reason
    assert sql(server, "SELECT name FROM results WHERE outcome = 'won'") == [("bob",)]


def test_chat_is_made_harmless_cannot_flood_and_can_be_muted(server):
    ann, mal = sit(server, "ann", "mal", table="den")
    mal.send(*[Say("hi\x1b[2J\x9b")] * 50)
    assert "too much" in mal.heard(Notice)[-1].text
    assert ann.heard(Said)[: limits.CHAT_BURST + 9] in (
        [Said("mal", "hi?[2J?")] * count for count in range(limits.CHAT_BURST, 29)
    )
    ann.send(Moderate(Act.MUTE, "mal"))
    ann.heard(())
    mal.send(messages.Leave())
    mal.join("mal2", table="den")
    mal.send(Say("me again"))
    assert "has muted you" in mal.expect(Notice).text
    assert not ann.heard(Said)


def test_anyone_can_ignore_another_for_good(server):
    ann, bob, mal = sit(server, "ann", "bob", "mal")
    assert "will not see" in ann.ask(messages.Ignore("mal"), Notice).text
    ann.close()
    (ann := Client(server, ann.key)).join("ann")
    mal.send(Say("boo"))
    assert bob.expect(Said).text == "boo"
    assert not ann.heard(Said)


def test_a_private_table_is_in_no_list_takes_its_code_and_keeps_its_matches(server, run):
    ann, bob, mal = (Client(server) for _ in range(3))
    ann.join("ann", table="den", private=True, board=TEARS)
    code = ann.expect(TableInfo).code
    for name in ("mal", None):
        assert "needs a --code" in mal.join(name, table="den").reason
    assert bob.join("bob", table="den", code=code.upper()) == Welcome(["bob"])
    assert not info(bob).code
    for player in (ann, bob):
        player.send(boggle.Ready(True))
    ann.expect(boggle.View, lambda view: view.phase == "playing")
    server.stop()
    server.start()
    assert "needs a --code" in (mal := Client(server)).join("mal2", table="den").reason
    ann, bob = (Client(server, one.key) for one in (ann, bob))
    for player, name in ((ann, "ann"), (bob, "bob")):
        assert player.join(name, table="den") == Welcome([name])
    finish_round(ann, bob)
    ann.expect(boggle.View, lambda view: view.phase == "inviting")
    for command in ("mboggle --list", "parlor --who", "parlor --history", "parlor --history ann"):
        assert "den" not in run(*command.split(), "--server", server.address)[1]
    (match,) = bob.ask(lobby.AskHistory("ann"), lobby.History).matches
    assert "no such match" in mal.ask(lobby.AskMatch(match.id)).reason
    assert TEARS in bob.ask(lobby.AskMatch(match.id), lobby.MatchDetail).detail


def test_guesses_at_a_code_are_limited(server):
    ann, mal = Client(server), Client(server)
    ann.join("ann", table="den", private=True)
    code = ann.expect(TableInfo).code
    for _ in range(limits.QUOTAS["address"].guesses_an_hour):
        mal.join("mal", table="den", code="wrong")
    assert "too many guesses" in Client(server).join("nat", table="den", code=code).reason


def test_a_watcher_has_no_seat_and_sees_no_word_before_the_bell(server):
    watcher = Client(server)
    assert "nobody is at" in watcher.join(None).reason
    board, ann = start_round(server, "ann", board=TEARS)
    enter(ann, board, "lean")
    assert watcher.join(None) == Welcome([])
    enter(ann, board, "plan")
    seen = watcher.heard(wire.Message)
    assert not any(word in wire.encode(one) for one in seen for word in (b"lean", b"plan"))
    assert [row.name for row in latest_view(ann).rows] == ["ann"]
    finish_round(ann)
    assert "lean" in watcher.expect(boggle.Results).words["ann"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        *((name, "looks too like") for name in ("\u0430lice", "\uff41lice", "alice\ufe0f")),
        *((name, "looks too like") for name in ("aIice", "a1ice", "\u0410LICE")),
        ("\u3164", "blank"),
        ("Ada (hard bot)\ufe0f", "looks like a computer"),
        ("bob (guest)", "or a guest"),
        ("Admin", "reserved"),
        ("r\u043eot", "reserved"),
    ],
)
def test_a_name_that_could_deceive_is_refused(with_server, name, cause):
    def script(server):
        sit(server, "alice", "alicia", "Jos\u00e9", "Jose")
        assert cause in Client(server).join(name).reason

    with_server(script)


def test_a_second_family_plays_its_own_mum_unrated(server):
    first, second = sit(server, "Mum", "Zoe", game="dicey")
    second.send(messages.Join("dicey", "lounge", ["Zoe", "Mum"], b"1"))
    assert second.expect(Welcome).names == ["Zoe", "Mum (Zoe's guest)"]
    first.send(messages.Leave())
    second.send(dicey.Start())
    for turn in range(30):
        view = second.expect(dicey.View, lambda view, turn=turn: view.playing and view.step > turn)
        second.send(dicey.Play(view.step, dicey.Fill(turn // 2)))
    second.expect(dicey.Summary)
    assert sql(server, "SELECT name FROM standings") == [("Zoe",)]


def test_a_guest_reserves_nothing_and_nothing_is_kept(server):
    guest, twin = (by_door(server, "ssh", guest=True) for _ in range(2))
    assert guest.join("Ann", "dicey") == Welcome(["Ann (guest)"])
    assert "another" in twin.join("Ann", "dicey", take_over=True).reason
    guest.send(dicey.Start())
    guest.expect(dicey.View, lambda view: view.playing)
    guest.close()
    Client(server).heard(())
    twin.heard(())
    for table in ("names", "accounts", "tables", "standings"):
        assert not sql(server, f"SELECT * FROM {table}")


def test_a_code_links_two_accounts_once_and_a_key_can_be_unlinked(server):
    ann, laptop = sit(server, "ann", "anne", table="den")
    code = ann.ask(lobby.AskLinkCode(), lobby.LinkCode).code
    assert "wrong" in laptop.ask(lobby.Link("aaaa-aaaa", confirmed=True)).reason
    assert "other key" in ann.ask(lobby.Link(code)).reason
    assert laptop.ask(lobby.Link(code), lobby.LinkOffer).names == ["ann"]
    laptop = Client(server, laptop.key)
    assert laptop.ask(lobby.Link(code, confirmed=True), lobby.Linked).names == ["ann", "anne"]
    assert "has been used" in Client(server).ask(lobby.Link(code, confirmed=True)).reason
    assert Client(server, laptop.key).join("ann") == Welcome(["ann"])
    Client(server, laptop.key).ask(lobby.Unlink(), lobby.Linked)
    assert "belongs to someone else" in Client(server, laptop.key).join("anne").reason
    assert "not linked" in Client(server, ann.key).ask(lobby.Unlink()).reason


def test_settings_change_only_between_games(server):
    _, ann = start_round(server, "ann", table="den")
    refusal = ann.ask(messages.ChangeSettings({"seconds": 60}), Notice)
    assert refusal.text == "Settings change only between games."
    assert info(ann).settings["seconds"] == 180


def test_guesses_at_a_link_are_limited(server):
    mal = Client(server)
    replies = [mal.ask(lobby.Link("aaaa-aaaa")).reason for _ in range(21)]
    assert "too many guesses" in replies[-1]
