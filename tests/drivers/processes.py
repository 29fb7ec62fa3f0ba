"""What /proc says about processes that may end at any time."""

import contextlib
import os
from pathlib import Path


def descendants(process):
    """Parents come before their children."""
    found = []
    with contextlib.suppress(OSError):
        for child in Path(f"/proc/{process}/task/{process}/children").read_text().split():
            found += [int(child), *descendants(child)]
    return found


def name_of(process):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{process}/cmdline").read_bytes().split(b"\0")[0].decode()


def status_of(process):
    """The fields of /proc/PID/stat from the state on. A process that is gone counts as a zombie."""
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return ["Z"]


def cpu_seconds_of(process):
    return sum(map(int, status_of(process)[11:12])) / os.sysconf("SC_CLK_TCK")
