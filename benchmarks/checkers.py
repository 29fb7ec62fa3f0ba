"""How to call plait and its peers, and what their exit statuses mean."""

import os
import re
import shutil
import subprocess
from abc import ABC, abstractmethod

from results import PLAIT, Outcome
from suite import Row


class Checker(ABC):
    name: str
    outcomes = {0: Outcome.VERIFIED, 42: Outcome.VIOLATION}

    def __init__(self, path: str) -> None:
        self.path = os.path.abspath(path)
        banner = subprocess.run([self.path, "--version"], stdin=subprocess.DEVNULL, timeout=60,
                                capture_output=True, text=True, errors="replace").stdout
        number = re.search(r"\d+(\.\d+)+", banner)
        self.version = number[0] if number else "unknown"

    @abstractmethod
    def option_sets(self, row: Row, model: str) -> list[list[str]]:
        """The ways to check a row, best first; none if it is known to be unsupported."""

    @abstractmethod
    def command(self, options: list[str], flags: list[str], source: str) -> list[str]:
        """The command line for one of those ways and the compiler's flags."""

    def outcome(self, status: int) -> Outcome:
        return self.outcomes.get(status, Outcome.ERROR)


class Plait(Checker):
    name = PLAIT
    outcomes = {0: Outcome.VERIFIED, 1: Outcome.VIOLATION, 2: Outcome.REFUSED,
                3: Outcome.INCOMPLETE}

    def option_sets(self, row: Row, model: str) -> list[list[str]]:
        return [["--model", model, "--jobs", "1"]]

    def command(self, options: list[str], flags: list[str], source: str) -> list[str]:
        return [self.path, "check", source, *options, *flags]


class GenMC(Checker):
    name = "genmc"

    def option_sets(self, row: Row, model: str) -> list[list[str]]:
        # Its symmetry reduction needs the threads to be started in the way that this selects.
        symmetric = ["-DSYMMETRIC"] if "SYMMETRIC" in row.source.read_text() else []
        return [[f"-{model}", "-disable-estimation", "--", *symmetric]]

    def command(self, options: list[str], flags: list[str], source: str) -> list[str]:
        return [self.path, *options, *flags, source]


class Nidhugg(Checker):
    name = "nidhugg"

    def option_sets(self, row: Row, model: str) -> list[list[str]]:
        # It would call the C library's barriers natively, and may hang in them.
        if "pthread_barrier" in row.source.read_text() or model == "rc11":
            return []
        algorithms = [["--rf"], ["--optimal"]] if model == "sc" else [[]]
        return [[f"--{model}", "--no-check-mutex-init", *algorithm] for algorithm in algorithms]

    def command(self, options: list[str], flags: list[str], source: str) -> list[str]:
        return [self.path, *flags, "--", *options, source]


def peers_on_path() -> list[Checker]:
    peers: list[Checker] = []
    if path := shutil.which("genmc"):
        peers.append(GenMC(path))
    if path := shutil.which("nidhuggc"):
        peers.append(Nidhugg(path))
    return peers
