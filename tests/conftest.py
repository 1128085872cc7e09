import subprocess
from contextlib import ExitStack

import pytest
from hypothesis import HealthCheck, settings

from tools.harness import Server, Terminal, environment

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as server:
        yield server


@pytest.fixture
def terminal(tmp_path):
    """Starts a command in a pseudo-terminal, as one of several users."""
    with ExitStack() as stack:

        def start(*command, user="ann", size=(80, 24), **env):
            env = environment(tmp_path / user, **env)
            return stack.enter_context(Terminal(list(command), env, size, cwd=tmp_path))

        yield start


@pytest.fixture
def run(tmp_path):
    """Runs a command in a pipeline, and gives (status, stdout, stderr)."""

    def run(*command, stdin=b"", user="ann", **env):
        env = environment(tmp_path / user, **env)
        done = subprocess.run(
            list(map(str, command)),
            input=stdin,
            capture_output=True,
            env=env,
            cwd=tmp_path,
            timeout=60,
        )
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run
