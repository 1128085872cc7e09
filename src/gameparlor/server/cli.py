"""The parlor-server command."""

import signal

from gameparlor.program import run_command


def main() -> int:
    # Before the slow imports. A reload that comes during start-up waits until `serve` can take it.
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGHUP})
    from gameparlor.server.startup import start_server

    return run_command("parlor-server", start_server)
