"""The members' file."""

import subprocess
import sys
import time

import asyncssh
import pytest

from gameparlor.core import keys
from gameparlor.errors import ParlorError
from gameparlor.server.members import Members

KEY = bytes(range(32))
LINE = keys.as_authorized_key(KEY)


@pytest.fixture
def load_members(tmp_path):
    def load_members(text):
        (path := tmp_path / "members").write_text(text, "utf-8")
        return Members.load(path)

    return load_members


@pytest.mark.parametrize(
    ("text", "host", "expected"),
    [
        ("", "192.0.2.1", False),
        (f"\ufeff# friends\r\n\r\n {LINE} Zoë's laptop\r\n", "192.0.2.1", True),
        (f'restrict,no-pty,command="exec ssh-agent bash -l" {LINE}', "192.0.2.1", True),
        (f'expiry-time="20200101" {LINE}', "192.0.2.1", False),
        (f'expiry-time="20200101" {LINE}\n{LINE}', "192.0.2.1", True),
        (f'from="192.0.2.0/24" {LINE}', "::ffff:192.0.2.1", True),
        (f'from="192.0.2.*,!192.0.2.1" {LINE}', "192.0.2.1", False),
        (f'from="fe80::/10" {LINE}', "fe80::1%eth0", True),
        (f'from="localhost" {LINE}', "127.0.0.1", False),
    ],
)
def test_options_decide_admission(load_members, text, host, expected):
    members = load_members(text)
    assert members.admits(KEY, host) == expected
    assert not members.admits(b"", host)


def test_key_of_another_algorithm_is_admitted(load_members):
    key = asyncssh.generate_private_key("ecdsa-sha2-nistp256")
    members = load_members(key.export_public_key().decode())
    assert members.admits(keys.key_of_ssh_blob(key.public_data), "::1")


def test_expiry_time_is_checked_at_each_call(load_members, monkeypatch):
    members = load_members(f'expiry-time="21000101Z" {LINE}')
    assert members.admits(KEY, "::1")
    monkeypatch.setattr(time, "time", lambda: 5e9)
    assert not members.admits(KEY, "::1")


def test_cert_authority_admits_nobody_and_is_logged(load_members, caplog):
    assert not load_members(f"\ncert-authority {LINE}").admits(KEY, "::1")
    assert "line 2: cert-authority" in caplog.text


@pytest.mark.parametrize("line", ["hello", LINE[:-8], f'expiry-time="soon" {LINE}', f'a=" {LINE}'])
def test_invalid_line_is_reported_with_its_number(load_members, line):
    with pytest.raises(ParlorError, match="members, line 2: this is not a public key"):
        load_members(f"{LINE}\n{line}")


def test_asyncssh_is_imported_only_to_parse_a_line():
    script = "import sys, gameparlor.server.members; sys.exit('asyncssh' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
