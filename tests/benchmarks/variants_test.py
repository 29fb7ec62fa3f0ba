"""Every benchmark is in the suite, and every variant is correct until its bug is seeded."""

import csv
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parents[2] / "benchmarks"


class Variants(unittest.TestCase):
    def expect(self, verdict, *flags):
        sizes = {"variants": "-DN=2", "unseen": "-DN=3"}
        for source in sorted(path for name in sizes for path in BENCHMARKS.glob(f"{name}/*.c")):
            with self.subTest(source.name), tempfile.TemporaryDirectory() as folder:
                size = sizes[source.parent.name]
                result = subprocess.run([os.environ["PLAIT"], "check", source, size, *flags],
                                        cwd=folder, capture_output=True, text=True)
                self.assertRegex(result.stdout, f"^{verdict}", result.stderr)

    def test_each_is_verified(self):
        self.expect("verified")

    def test_each_bug_is_found(self):
        self.expect("violation", "-DBUG")

    def test_the_suite_lists_every_program(self):
        with open(BENCHMARKS / "suite.tsv", newline="") as file:
            listed = {BENCHMARKS / row["program"] for row in csv.DictReader(file, delimiter="\t")}
        self.assertEqual(listed, set(BENCHMARKS.glob("*/*.c")))


if __name__ == "__main__":
    unittest.main()
