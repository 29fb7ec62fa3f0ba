"""benchmarks/run and benchmarks/report, with plait and with stand-ins for checkers."""

import csv
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parents[2] / "benchmarks"

# From some N on, it never ends, and burns its time in a child process.
STAND_IN = """#!/bin/sh
for word; do
    case $word in
    --version) echo "stand-in v1.2"; exit;;
    --rf) exit 1;;
    -DN=*) n=${word#-DN=};;
    esac
done
if [ "$n" -ge %d ]; then
    (while :; do :; done) &
    wait
fi
"""


class Tools(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def call(self, script, *arguments, status=0):
        path = f"{self.folder}{os.pathsep}{os.environ['PATH']}"
        result = subprocess.run([sys.executable, "-B", BENCHMARKS / script, *arguments],
                                cwd=self.folder, env={**os.environ, "PATH": path},
                                capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        self.assertNotIn("Traceback", result.stderr)
        return result.stdout

    def measure(self, *arguments, status=0):
        self.call("run", *arguments, status=status)
        with open(self.folder / "results.tsv", newline="") as file:
            return list(csv.DictReader(file, delimiter="\t"))

    def table(self):
        return self.call("report", "results.tsv", "--no-plot")

    def stand_ins(self, **hopeless_from):
        for name, n in hopeless_from.items():
            (self.folder / name).write_text(STAND_IN % n)
            (self.folder / name).chmod(0o755)
        return ["--plait", self.folder / "plait", "--only", "^counter$", "--budget", "0.15"]

    def test_plait_proves_a_row(self):
        [run] = self.measure("--plait", os.environ["PLAIT"], "--no-peers", "--budget", "100",
                             "--only", "^rwlock$", "--at-target")
        self.assertEqual((run["tool"], run["n"], run["outcome"]), ("plait", "250", "verified"))
        self.assertRegex(self.table(), r"\| `rwlock` \| 250 \| 250 \([\d.]+ s\) \|")

    def test_plait_finds_a_bug(self):
        [run] = self.measure("--plait", os.environ["PLAIT"], "--no-peers", "--budget", "100",
                             "--only", "treiber", "--bugs")
        self.assertEqual((run["row"], run["outcome"]), ("variants/treiber_swap -DBUG", "violation"))

    def test_scaling_times_jobs_and_ranks(self):
        options = ["--plait", os.environ["PLAIT"], "--only", "^rwlock$", "--repeat", "1"]
        self.assertRegex(self.call("scaling", *options, "--least", "0"),
                         r"\| `rwlock` \| 250( \| [\d.]+ s \| [\d.]+ s \| [\d.]+×){2} \|")
        self.call("scaling", *options, "--least", "100", status=1)

    def test_a_missed_bug_is_a_failure(self):
        self.measure(*self.stand_ins(plait=99), "--no-peers", "--only", "treiber", "--bugs",
                     status=1)
        self.assertIn("verified at 7", self.table())

    def test_a_peer_that_rejects_the_correct_program_finds_no_bug(self):
        options = self.stand_ins(plait=99, genmc=99, nidhuggc=99)
        (self.folder / "genmc").write_text("#!/bin/sh\nexit 42\n")
        self.measure(*options, "--only", "treiber", "--bugs", status=1)
        self.assertIn("| unsupported |", self.table())

    def test_a_climb_ends_right_above_the_last_success(self):
        runs = self.measure(*self.stand_ins(plait=9999, genmc=10, nidhuggc=4))
        self.assertEqual([(run["tool"], run["n"]) for run in runs
                          if run["outcome"] == "over-budget"], [("genmc", "10"), ("nidhugg", "4")])
        self.assertTrue(all("--optimal" in run["options"] for run in runs
                            if run["tool"] == "nidhugg"))
        self.assertRegex(self.table(), r"\| 1,000\+ \(.*\| 9 \(.*\| 3 \(.*× at 9 \|")

    def test_plait_is_timed_where_a_peer_runs_out(self):
        runs = self.measure(*self.stand_ins(plait=9999, genmc=5, nidhuggc=5), "--minute")
        self.assertEqual([run["n"] for run in runs if run["tool"] == "plait"], ["5"])
        self.assertRegex(self.table(), r"\| genmc \| 5 \| [\d.]+ s \| > [\d.]+× \|")

    def test_rows_keep_their_order_in_parallel(self):
        runs = self.measure(*self.stand_ins(plait=9999), "--no-peers", "--only", "^rwlock",
                            "--at-target", "--parallel", "2")
        self.assertEqual([run["row"] for run in runs], ["rwlock", "rwlock -DCHECK"])

    def test_bad_input_writes_nothing(self):
        for arguments in (["--only", "("], ["--only", "no such row"], ["-o", "missing/a.tsv"]):
            self.call("run", "--plait", os.environ["PLAIT"], *arguments, status=2)
        self.call("report", BENCHMARKS / "suite.tsv", status=1)
        self.assertEqual(os.listdir(self.folder), [])


if __name__ == "__main__":
    unittest.main()
