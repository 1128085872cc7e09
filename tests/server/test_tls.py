"""TLS, with certificates made by the commands in docs/hosting.md."""

import re
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

from tools.harness import Server

HOSTING = (Path(__file__).parents[2] / "docs/hosting.md").read_text()

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")


def make_certificate(folder):
    (recipe,) = re.findall(r"(?s)```sh\n(host=.*?)```", HOSTING)
    recipe = recipe.replace("parlor.example.org", "localhost")
    subprocess.run(["sh", "-ec", recipe], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def tls_server(tmp_path):
    make_certificate(tmp_path)
    files = "--tls-cert", str(tmp_path / "cert.pem"), "--tls-key", str(tmp_path / "key.pem")
    with Server(tmp_path, *files, ulimit="-n 128") as server:
        yield server


@pytest.fixture
def ask(run, tls_server):
    command = "mboggle", "--list", "--server", f"tls://localhost:{tls_server.port}"
    return lambda ca="ca.pem": "".join(run(*command, SSL_CERT_FILE=ca)[1:])


def test_the_certificate_is_verified(ask):
    assert ask() == "No tables are open.\n"
    assert "cannot trust" in ask("")
    assert ask("ca.pme") == "mboggle: ca.pme: No such file or directory\n"


def test_sighup_reloads_the_certificate_and_a_bad_one_changes_nothing(ask, tls_server, tmp_path):
    def reload(outcome):
        tls_server.process.send_signal(signal.SIGHUP)
        while not re.search(outcome, tls_server.log):
            assert tls_server.process.poll() is None
            time.sleep(0.02)

    (tmp_path / "cert.pem").write_text("half written")
    reload("nothing was reloaded")
    assert "No tables" in ask()
    make_certificate(tmp_path)
    assert "cannot trust" in ask()
    reload(r"\d reloaded")
    assert "No tables" in ask()


def test_clients_that_never_shake_hands_are_counted(ask, tls_server):
    crowd = [socket.create_connection(("127.0.0.1", tls_server.port)) for _ in range(140)]
    assert "the server is full" in ask()
    for client in crowd:
        client.close()
    assert "No tables" in ask()
