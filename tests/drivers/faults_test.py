"""Limits, signals, and surroundings that fail."""

import os
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import RACY, SAFE, PlaitTest, two_threads


def children(process):
    text = Path(f"/proc/{process}/task/{process}/children").read_text()
    return [int(child) for child in text.split()]


class Faults(PlaitTest):
    def hanging_program(self):
        """The words that check a program whose first run never ends."""
        self.write("block.c", "#include <unistd.h>\nint block(int x) { return pause() + x; }")
        subprocess.run([os.environ["CC"], "-shared", "-fPIC", "block.c", "-o", "libblock.so"],
                       cwd=self.folder, check=True)
        self.write("a.c", two_threads("int block(int), x;", "x = block(1);", ""))
        return ["a.c", "--pure", "block", "-L.", "-lblock"]

    def start_hanging(self):
        """plait, the checked program's process, and its fork for one run."""
        plait = self.start("check", *self.hanging_program(), "--json", "-")
        while plait.poll() is None:
            try:
                for server in children(plait.pid):
                    if Path(f"/proc/{server}/cmdline").read_bytes() == b"plait-program\0":
                        for run in children(server):
                            return plait, server, run
            except OSError:
                continue
            time.sleep(0.01)
        self.fail(plait.communicate())

    def test_signals_end_the_search_and_its_processes(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            plait, *others = self.start_hanging()
            plait.send_signal(number)
            self.assertIn(number.name, self.finish("incomplete", plait)["reason"])
            for process in others:
                self.assertRaises(ProcessLookupError, os.kill, process, 0)

    def test_a_killed_run_is_no_proof(self):
        for victim in (1, 2):
            processes = self.start_hanging()
            os.kill(processes[victim], signal.SIGKILL)
            self.assertIn("SIGKILL", self.finish("incomplete", processes[0])["reason"])

    def test_the_time_limit_ends_a_run(self):
        report = self.expect("incomplete", "check", *self.hanging_program(), "--timeout", "1.5")
        self.assertIn("--timeout", report["reason"])

    def test_the_time_limit_ends_parsing(self):
        os.mkfifo(self.folder / "silent.h")
        report = self.check("incomplete", '#include "silent.h"', "--timeout", "0.2")
        self.assertIn("--timeout", report["reason"])

    def test_the_memory_limit(self):
        report = self.check("incomplete", SAFE, "--memory-limit", "1")
        self.assertIn("--memory-limit", report["reason"])

    def test_a_compiler_that_is_missing_or_fails(self):
        self.assertIn("--cc", self.check("refused", SAFE, "--cc", "/no/cc")["reason"])
        self.assertIn("status 1", self.check("refused", SAFE, "--cc", "false")["reason"])
        self.assertIn("no_such", self.check("refused", SAFE, "-lno_such")["diagnostics"])

    def test_a_missing_linker(self):
        self.environment["PATH"] = "/no/programs"
        self.assertIn("install binutils", self.check("refused", SAFE)["reason"])

    def test_a_violation_survives_an_unusable_folder(self):
        violation = self.violation("data-race", RACY, "--out", "prelude.h/out")
        self.assertNotIn("schedule", violation)
        self.assertIn("the schedule was not saved", violation["text"])

    def test_a_report_that_cannot_be_written(self):
        status, _, errors = self.plait("check", self.write("a.c", SAFE), "--json", "no/r.json")
        self.assertEqual(status, 2)
        self.assertIn("cannot write", errors)

    def test_closed_standard_streams(self):
        plait = self.start("check", self.write("a.c", RACY), preexec_fn=lambda: os.closerange(0, 3))
        plait.communicate()
        self.assertEqual(plait.returncode, 1)


if __name__ == "__main__":
    unittest.main()
