"""Each reduction keeps a count of a small check under a ceiling, which is exceeded without it.

So a reduction cannot stop firing unseen. The counts do not depend on the machine.
"""

import csv
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

with open(Path(__file__).with_name("ceilings.tsv"), newline="") as table:
    ROWS = list(csv.DictReader(table, delimiter="\t"))


def check(*arguments):
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.run([os.environ["PLAIT"], "check", *arguments],
                              cwd=folder, capture_output=True, text=True)


def listed_switches():
    group = check("--help").stdout.partition("\nReductions")[2].partition("\n\n")[0]
    return re.findall(r"^  (--no-[a-z-]+)", group, re.MULTILINE)


class Ceilings(unittest.TestCase):
    def stats_of_proof(self, program, *flags):
        result = check(ROOT / "benchmarks" / program, "--json", "-", *flags)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return json.loads(result.stdout)["stats"]

    def test_each_reduction_is_needed_to_stay_under_its_ceiling(self):
        for row in ROWS:
            with self.subTest(row["switch"]):
                program, flags, ceiling = row["program"], row["flags"].split(), int(row["ceiling"])
                with_it = self.stats_of_proof(program, *flags)[row["count"]]
                without = self.stats_of_proof(program, *flags, row["switch"])[row["count"]]
                self.assertLessEqual(with_it, ceiling, f"{row['count']} with the reduction")
                self.assertGreater(without, ceiling, f"{row['count']} without it")

    def test_a_loop_that_has_walked_to_its_end_stays_unrolled_beside_a_cycle(self):
        program = ROOT / "tests/cases/waiting/list_built_beside_a_poll.c"
        self.assertLessEqual(self.stats_of_proof(program)["states"], 100)

    def test_each_switch_has_a_ceiling_and_a_line_in_the_manual(self):
        switches = listed_switches()
        self.assertCountEqual([row["switch"] for row in ROWS], switches)
        manual = (ROOT / "docs" / "reductions.md").read_text()
        self.assertCountEqual(re.findall(r"^\|[^|]*\| `(--no-[a-z-]+)`", manual, re.MULTILINE),
                              switches)

    def test_a_retired_switch_is_hidden_and_changes_nothing(self):
        self.assertNotIn("--no-lock-order", check("--help").stdout)
        arguments = ["programs/set.c", "-DN=3", "-DMIXED", "-DFINE"]
        self.assertEqual(self.stats_of_proof(*arguments, "--no-lock-order")["states"],
                         self.stats_of_proof(*arguments)["states"])


if __name__ == "__main__":
    unittest.main()
