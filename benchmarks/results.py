"""Measurements, and the TSV file that holds them."""

import csv
import os
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from enum import StrEnum
from pathlib import Path

PLAIT = "plait"


class Mode(StrEnum):
    CLIMB = "climb"
    AT_TARGET = "at-target"
    BUGS = "bugs"
    MINUTE = "minute"


class Outcome(StrEnum):
    VERIFIED = "verified"
    VIOLATION = "violation"
    INCOMPLETE = "incomplete"
    REFUSED = "refused"
    ERROR = "error"
    UNSUPPORTED = "unsupported"  # a peer fails on the correct program at its smallest size
    OVER_BUDGET = "over-budget"
    OVER_MEMORY = "over-memory"
    STALLED = "stalled"  # out of wall time with CPU time to spare
    ABANDONED = "abandoned"  # a leap that was not quick; it says nothing about the budget


@dataclass(frozen=True)
class Measurement:
    tool: str
    version: str
    options: str
    row: str
    model: str
    n: int
    cpu_s: float
    mb: int
    outcome: Outcome
    mode: Mode
    budget_s: float
    target: int
    largest: int

    @property
    def succeeded(self) -> bool:
        return self.outcome == (Outcome.VIOLATION if self.mode == Mode.BUGS else Outcome.VERIFIED)


COLUMNS = [field.name for field in fields(Measurement)]


def write_results(path: Path, measurements: Iterable[Measurement]) -> None:
    """Writes the file whole or not at all."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with open(draft, "w", newline="") as file:
            writer = csv.writer(file, delimiter="\t", lineterminator="\n")
            writer.writerow(COLUMNS)
            writer.writerows(map(astuple, measurements))
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def read_results(path: Path) -> list[Measurement]:
    """Raises ValueError if the file is not one that write_results made."""
    with open(path, newline="") as file:
        lines = list(csv.reader(file, delimiter="\t"))
    if len(lines) < 2 or lines[0] != COLUMNS or any(len(line) != len(COLUMNS) for line in lines):
        raise ValueError("not a file of measurements")
    return [Measurement(*(field.type(cell) for field, cell in zip(fields(Measurement), line)))
            for line in lines[1:]]


def by_row(measurements: Iterable[Measurement]) -> dict[str, dict[str, list[Measurement]]]:
    """The runs of each tool on each row, by size, without the abandoned ones."""
    rows: dict[str, dict[str, list[Measurement]]] = {}
    for run in measurements:
        if run.outcome != Outcome.ABANDONED:
            runs = rows.setdefault(run.row, {}).setdefault(run.tool, [])
            runs.append(run)
            runs.sort(key=lambda each: each.n)
    return rows


def tool_names(measurements: Iterable[Measurement]) -> list[str]:
    """plait, then the peers."""
    return sorted({run.tool for run in measurements}, key=lambda tool: (tool != PLAIT, tool))


def furthest(runs: Iterable[Measurement]) -> Measurement | None:
    """The success with the largest N, and of several the quickest."""
    done = sorted((run for run in runs if run.succeeded), key=lambda run: (-run.n, run.cpu_s))
    return done[0] if done else None
