"""The real server, under the system call filter of the documented unit."""

import ctypes
import errno
import re
import shutil
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from ctypes.util import find_library
from pathlib import Path

import pytest

from tools.harness import Server

UNIT = (Path(__file__).parent.parent / "docs/parlor-server.service").read_text()
SCMP_ACT_ALLOW, SCMP_ACT_ERRNO = 0x7FFF0000, 0x00050000


def get_settings(name):
    return re.findall(rf"^{name}=(.*)", UNIT, re.MULTILINE)


def expand_system_calls(name):
    if not name.startswith("@"):
        return {name}
    listing = subprocess.check_output(["systemd-analyze", "syscall-filter", name], text=True)
    members = re.findall(r"^ +([@\w-]+)$", listing, re.MULTILINE)
    return set().union(*map(expand_system_calls, members))


def list_allowed_system_calls():
    allowed = expand_system_calls("@default")
    for setting in get_settings("SystemCallFilter"):
        names = set().union(*map(expand_system_calls, setting.removeprefix("~").split()))
        allowed = allowed - names if setting.startswith("~") else allowed | names
    return allowed


def apply_system_call_filter():
    """Restrict the calling thread and the processes that it starts."""
    library = ctypes.CDLL(find_library("seccomp"))
    library.seccomp_init.restype = ctypes.c_void_p
    (error_name,) = get_settings("SystemCallErrorNumber")
    context = ctypes.c_void_p(library.seccomp_init(SCMP_ACT_ERRNO | getattr(errno, error_name)))
    for name in list_allowed_system_calls():
        if (number := library.seccomp_syscall_resolve_name(name.encode())) >= 0:
            assert library.seccomp_rule_add(context, SCMP_ACT_ALLOW, number, 0) == 0
    assert library.seccomp_load(context) == 0


@pytest.mark.skipif(
    not (shutil.which("systemd-analyze") and shutil.which("ssh") and find_library("seccomp")),
    reason="needs systemd-analyze, ssh and libseccomp",
)
def test_server_serves_ssh_under_the_system_call_filter(tmp_path, terminal):
    with ThreadPoolExecutor(1, initializer=apply_system_call_filter) as filtered_thread:
        arguments = "--ssh", "127.0.0.1:0", "--socket", str(tmp_path / "socket")
        server = filtered_thread.submit(Server, tmp_path, *arguments).result()
    with server:
        command = f"ssh -F /dev/null -p {server.ssh_port} -t -oPubkeyAuthentication=no"
        command += " -oUserKnownHostsFile=/dev/null -oStrictHostKeyChecking=no ann@127.0.0.1"
        terminal(*command.split(), "mboggle --name ann").wait_for("Ready")
        assert server.stop(signal.SIGTERM) == 0
        assert "not permitted" not in server.log


def test_oom_killed_worker_does_not_stop_the_unit():
    assert get_settings("OOMPolicy") == ["continue"]


def test_the_commented_lines_grant_the_right_to_bind_port_22():
    uncommented = re.sub(r"(?m)^#(?=\w+=)", "", UNIT)
    for name in ("CapabilityBoundingSet", "AmbientCapabilities"):
        # A later empty assignment would reset the list.
        assert re.findall(rf"(?m)^{name}=(.*)", uncommented)[-1] == "CAP_NET_BIND_SERVICE"
    assert not get_settings("PrivateUsers")  # in whose namespace the capability does nothing
