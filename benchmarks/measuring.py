"""Chooses the sizes at which each checker runs a row, and runs them."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from checkers import Checker
from metering import meter
from results import Measurement, Mode, Outcome, furthest
from suite import SMALLEST, Row

LEAP_SHARE = 0.1
"""The part of the budget after which a leap over sizes, or a trial of options, is abandoned."""


@dataclass(frozen=True)
class Settings:
    mode: Mode
    model: str
    budget: float
    memory_limit: int


class Series:
    """The runs of one checker on one row."""

    def __init__(self, checker: Checker, row: Row, settings: Settings) -> None:
        self.checker, self.row, self.settings = checker, row, settings
        self.runs: list[Measurement] = []
        self.option_sets = checker.option_sets(row, settings.model)
        self.options = self.option_sets[0] if self.option_sets else []

    def at(self, n: int) -> Measurement:
        """The run of this size with the whole budget, which is made only once."""
        for run in self.runs:
            if run.n == n and run.outcome != Outcome.ABANDONED:
                return run
        self.runs.append(self._run(self.row, n, self.settings.budget))
        return self.runs[-1]

    def climb(self, stops: Collection[int] = ()) -> None:
        """Goes up the row's sizes to the first failure, and skips none of the stops.

        While the time is still that of starting up, N doubles. Such a leap gets only a part of
        the budget, and if that is too little the climb goes on in single steps. So one run at
        most uses up the budget, and it has the size right above the largest success.
        """
        sizes = self.row.sizes
        first = last = self.at(sizes[0])
        may_leap = True
        while last.succeeded and last.n < sizes[-1]:
            ahead = [n for n in sizes if n > last.n]
            far = next((n for n in ahead if n >= 2 * last.n or n in stops), ahead[-1])
            if may_leap and far > ahead[0] and last is not first and self._is_tiny(last, first):
                leap = self._leap(far)
                may_leap = leap.succeeded
                last = leap if leap.succeeded else last
            else:
                last = self.at(ahead[0])

    def _is_tiny(self, run: Measurement, first: Measurement) -> bool:
        return run.cpu_s < min(1.3 * first.cpu_s + 0.05, LEAP_SHARE * self.settings.budget / 2)

    def _leap(self, n: int) -> Measurement:
        run = self._run(self.row, n, LEAP_SHARE * self.settings.budget)
        if run.outcome in (Outcome.OVER_BUDGET, Outcome.STALLED):
            run = replace(run, outcome=Outcome.ABANDONED)
        self.runs.append(run)
        return run

    def choose_options(self) -> bool:
        """Takes the first way that can check the correct program at its smallest, if any can.

        Peers report what they cannot model as they do a bug, so only such a trial tells which.
        """
        climbing = self.settings.mode in (Mode.CLIMB, Mode.MINUTE)
        cpu_limit = self.settings.budget * (1 if climbing else LEAP_SHARE)
        for self.options in self.option_sets:
            run = self._run(self.row.without_bug(), SMALLEST, cpu_limit)
            if run.outcome not in (Outcome.ERROR, Outcome.VIOLATION):
                if climbing:
                    self.runs.append(run)
                return True
        self.runs.append(self._record(SMALLEST, Outcome.UNSUPPORTED, 0, 0))
        return False

    def _run(self, row: Row, n: int, cpu_limit: float) -> Measurement:
        command = self.checker.command(self.options, [f"-DN={n}", *row.flags], str(row.source))
        usage = meter(command, cpu_limit, self.settings.memory_limit)
        outcome = usage.exceeded or self.checker.outcome(usage.status)
        return self._record(n, outcome, usage.cpu_seconds, usage.megabytes)

    def _record(self, n: int, outcome: Outcome, seconds: float, megabytes: int) -> Measurement:
        checker, row, settings = self.checker, self.row, self.settings
        return Measurement(
            tool=checker.name, version=checker.version, options=" ".join(self.options),
            row=row.name, model=settings.model, n=n, cpu_s=round(seconds, 3), mb=megabytes,
            outcome=outcome, mode=settings.mode, budget_s=settings.budget, target=row.target,
            largest=row.largest)


def measure_row(row: Row, plait: Checker, peers: list[Checker],
                settings: Settings) -> list[Measurement]:
    """The peers go first, because their results decide at which sizes plait is compared."""
    ours = Series(plait, row, settings)
    theirs = [Series(peer, row, settings) for peer in peers]
    able = [series for series in theirs if series.choose_options()]
    if settings.mode in (Mode.AT_TARGET, Mode.BUGS):
        for series in (*able, ours):
            series.at(row.target)
    else:
        for series in able:
            series.climb()
        peer_runs = [run for series in theirs for run in series.runs]
        if settings.mode == Mode.CLIMB:
            best = furthest(peer_runs)
            ours.climb(stops=[best.n] if best else [])
        else:
            for n in sorted({run.n for run in peer_runs if run.outcome == Outcome.OVER_BUDGET}):
                if not ours.at(n).succeeded:
                    break
    return [run for series in (ours, *theirs) for run in series.runs]
