"""The rows of suite.tsv, and the sizes at which they are measured."""

import csv
import re
from dataclasses import dataclass, replace
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
LADDER = (*range(2, 13), 14, 16, 20, 24, 32, 45, 64, 100, 150, 250, 500,
          10**3, 10**4, 10**5, 10**6, 10**7)
SMALLEST = LADDER[0]
BUG = "-DBUG"


@dataclass(frozen=True)
class Row:
    program: str
    flags: tuple[str, ...]
    target: int
    largest: int

    @property
    def name(self) -> str:
        """Like `spinlock -DCHECK` or `variants/rw_gauge`."""
        return " ".join([self.program.removeprefix("programs/").removesuffix(".c"), *self.flags])

    @property
    def source(self) -> Path:
        return FOLDER / self.program

    @property
    def is_variant(self) -> bool:
        return self.program.startswith("variants/")

    @property
    def sizes(self) -> list[int]:
        return sorted({n for n in LADDER if n < self.largest} | {self.target, self.largest})

    def with_bug(self) -> "Row":
        return replace(self, flags=(*self.flags, BUG))

    def without_bug(self) -> "Row":
        return replace(self, flags=tuple(flag for flag in self.flags if flag != BUG))


def read_suite(model: str = "sc") -> list[Row]:
    """RC11 has targets of its own, and only the rows that have one."""
    target = "rc11_target" if model == "rc11" else "target"
    with open(FOLDER / "suite.tsv", newline="") as file:
        return [Row(line["program"], tuple(line["flags"].split()), int(line[target]),
                    int(line["largest"]))
                for line in csv.DictReader(file, delimiter="\t") if line[target]]


def row_pattern(text: str) -> re.Pattern[str]:
    """Compiles an option that selects rows, and fails in the way that argparse reports."""
    try:
        return re.compile(text)
    except re.error as error:
        raise ValueError(text) from error
