"""`parlor --keys`, `--revoke` and `--unlink`."""

import subprocess

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from gameparlor.core import keys
from tests.server.clients import Client


@pytest.fixture
def run_parlor(run, server):
    def run_parlor(*arguments, **options):
        _, output, error = run("parlor", "--server", server.address, *arguments, **options)
        return output or error

    return run_parlor


@pytest.fixture
def other_key(run_parlor, server, tmp_path):
    """The user laptop's key, which holds the name ann and is linked to the user ann's."""
    code = run_parlor("--link", user="laptop").split("--link ")[1].split()[0]
    key_text = (tmp_path / "laptop/.local/share/gameparlor/key").read_text()
    key = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(key_text))
    Client(server, key).join("ann")
    assert "Linked" in run_parlor("--link", code, stdin=b"y\n")
    return key.public_key().public_bytes_raw()


def test_keys_are_listed_as_ssh_keygen_prints_them_and_all_but_the_last_can_be_revoked(
    run_parlor, other_key
):
    line = keys.as_authorized_key(other_key)
    expected = subprocess.check_output(["ssh-keygen", "-lf", "-"], input=line, text=True).split()[1]
    own_line, other_line = run_parlor("--keys").splitlines()
    assert (own_line.endswith(" (this key)"), other_line) == (True, expected)
    assert "has no key" in run_parlor("--revoke", "SHA256:x")
    assert "has left your account" in run_parlor("--revoke", expected)
    assert run_parlor("--keys").splitlines() == [own_line]
    assert "keeps its last key" in run_parlor("--revoke", own_line.split()[0])


@pytest.mark.parametrize("option", ["--unlink", "--revoke"])
@pytest.mark.parametrize(("answer", "key_count"), [("", 2), ("y", 1)])
def test_on_a_terminal_removing_a_key_says_what_is_lost_and_asks(
    run_parlor, terminal, server, other_key, option, answer, key_count
):
    operands = [keys.get_fingerprint(other_key)] if option == "--revoke" else []
    ann = terminal("parlor", "--server", server.address, option, *operands, size=(200, 24))
    ann.wait_for(r"will lose the account's names \(ann\).*\(y/n\)")
    ann.type(f"{answer}\r")
    assert ann.wait_for_exit() == (answer != "y")
    assert len(run_parlor("--keys").splitlines()) == key_count


def test_a_link_code_that_is_not_utf8_is_one_line(run_parlor):
    assert run_parlor("--link", "\udcff").startswith("parlor: ")
