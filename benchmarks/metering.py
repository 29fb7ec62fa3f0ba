"""Runs a command under limits on the CPU time and memory of its whole process tree (Linux)."""

import contextlib
import os
import select
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass

from results import Outcome

POLL_SECONDS = 0.1
MEGABYTE = 2**20
PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
MACHINE_MEGABYTES = os.sysconf("SC_PHYS_PAGES") * PAGE_BYTES // MEGABYTE

_cancelled = False


@dataclass(frozen=True)
class Usage:
    status: int
    exceeded: Outcome | None
    cpu_seconds: float
    megabytes: int


@dataclass(frozen=True)
class Process:
    pid: int
    alive: bool
    cpu_seconds: float  # with that of the children it has reaped
    megabytes: float


def cancel() -> None:
    """From now on, every call of `meter` ends its command and raises InterruptedError."""
    global _cancelled
    _cancelled = True


def processes_in(session: int) -> list[Process]:
    """A session holds the whole tree, even if a checker makes process groups of its own."""
    found = []
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with contextlib.suppress(ProcessLookupError, FileNotFoundError):
            if os.getsid(pid) != session:
                continue
            with open(f"/proc/{pid}/stat", "rb") as file:
                stat = file.read().rpartition(b")")[2].split()
            state, ticks, resident_pages = stat[0], stat[11:15], stat[21]
            found.append(Process(pid, state != b"Z", sum(map(int, ticks)) / TICKS_PER_SECOND,
                                 int(resident_pages) * PAGE_BYTES / MEGABYTE))
    return found


def end_session(session: int) -> None:
    while survivors := [process for process in processes_in(session) if process.alive]:
        for process in survivors:
            with contextlib.suppress(ProcessLookupError):
                os.kill(process.pid, signal.SIGKILL)
        time.sleep(0.01)


def watch(leader: int, cpu_limit: float, memory_limit: int) -> tuple[Outcome | None, float, float]:
    """Waits for the leader's end or a limit. Returns which limit, the CPU time and the peak MB."""
    deadline = time.monotonic() + 5 + 6 * cpu_limit
    seconds = peak = 0.0
    with open(os.pidfd_open(leader), "rb", buffering=0) as ended:
        while not select.select([ended], [], [], POLL_SECONDS)[0]:
            if _cancelled:
                raise InterruptedError
            tree = processes_in(leader)
            seconds = max(seconds, sum(process.cpu_seconds for process in tree))
            peak = max(peak, sum(process.megabytes for process in tree))
            if seconds > cpu_limit:
                return Outcome.OVER_BUDGET, seconds, peak
            if peak > memory_limit:
                return Outcome.OVER_MEMORY, seconds, peak
            if time.monotonic() > deadline:
                return Outcome.STALLED, seconds, peak
    return None, seconds, peak


def meter(command: list[str], cpu_limit: float, memory_limit: int) -> Usage:
    """Runs the command in an empty folder, and leaves no process or temporary file of it."""
    if _cancelled:
        raise InterruptedError
    with tempfile.TemporaryDirectory(prefix="plait-benchmark-") as scratch:
        child = subprocess.Popen(
            command, cwd=scratch, env={**os.environ, "TMPDIR": scratch}, start_new_session=True,
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        try:
            exceeded, seconds, peak = watch(child.pid, cpu_limit, memory_limit)
        finally:
            end_session(child.pid)
            _, status, reaped = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
    # The kernel's totals are exact but miss killed descendants; the samples miss the last moments.
    seconds = max(seconds, reaped.ru_utime + reaped.ru_stime)
    if exceeded is None and seconds > cpu_limit:
        exceeded = Outcome.OVER_BUDGET
    return Usage(child.returncode, exceeded, seconds, round(max(peak, reaped.ru_maxrss / 1024)))
