"""`python watchdog.py PID`: kill process PID when its heartbeats on standard input stop.

It exits when standard input ends, which means that PID has exited. As a separate process it works
while PID holds the GIL or is stopped, and after the server has been killed. It imports only the
standard library, to stay small.
"""

import os
import select
import signal
import sys
import time
from contextlib import suppress

POLL_SECONDS = 0.5
HEARTBEAT_TIMEOUT_SECONDS = 6
STARTUP_TIMEOUT_SECONDS = 30
TRACEBACK_SECONDS = 0.1


def wait_for_input(descriptor: int, timeout_seconds: float) -> bool:
    """Count polls, not elapsed time, so that a suspension of all processes costs only one poll."""
    poll_count = round(timeout_seconds / POLL_SECONDS)
    return any(select.select([descriptor], [], [], POLL_SECONDS)[0] for _ in range(poll_count))


def watch_process(pid: int, heartbeat_descriptor: int) -> None:
    timeout_seconds = STARTUP_TIMEOUT_SECONDS
    while wait_for_input(heartbeat_descriptor, timeout_seconds):
        if not os.read(heartbeat_descriptor, 4096):
            return
        timeout_seconds = HEARTBEAT_TIMEOUT_SECONDS
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGUSR1)  # the worker logs its threads' tracebacks
        time.sleep(TRACEBACK_SECONDS)
        os.kill(pid, signal.SIGKILL)
    print(f"SSH worker {pid} sent no heartbeat for {timeout_seconds} s: killed", file=sys.stderr)


if __name__ == "__main__":
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(signal_number, signal.SIG_IGN)  # these are addressed to the server
    watch_process(int(sys.argv[1]), sys.stdin.fileno())
