"""Measures a command as a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from tools.harness import environment


def seconds_for(
    command: Sequence[object], stdin: Path | str = os.devnull, out: Path | str = os.devnull
) -> float:
    with open(stdin) as source, open(out, "w") as sink:
        began = time.perf_counter()
        subprocess.run(
            list(map(str, command)),
            stdin=source,
            stdout=sink,
            stderr=subprocess.DEVNULL,
            env=environment(Path(tempfile.gettempdir())),
            check=True,
        )
        return time.perf_counter() - began


def peak_mib(command: Sequence[object]) -> float:
    # Through a small process, as a child's peak starts from that of its parent.
    script = "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL)"
    script += "; print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    command = [sys.executable, "-c", script, *map(str, command)]
    return int(subprocess.check_output(command, env=environment(Path()))) / 1024
