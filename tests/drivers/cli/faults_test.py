"""Programs that misbehave, signals, and surroundings that fail."""

import contextlib
import ctypes
import json
import os
import resource
import signal
import subprocess
import tempfile
import unittest

from harness import HARD, PROJECT, RACY, SAFE, PlaitTest, two_threads
from processes import cpu_seconds_of, descendants, name_of, status_of


def obey_permissions():
    """Takes from root its right to write anywhere."""
    drop_capability, override_permissions = 24, 1
    ctypes.CDLL(None).prctl(drop_capability, override_permissions, 0, 0, 0)


class FaultTest(PlaitTest):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.library = f"{folder.name}/libunruly.so"
        subprocess.run([os.environ["CC"], "-shared", "-fPIC",
                        PROJECT / "tests/drivers/cli/unruly.c",
                        "-o", cls.library], check=True)

    def calling(self, function, in_thread=True):
        """The words that check a program which calls one of unruly.c's functions."""
        call = f"assert({function}(1) == 1);"
        self.write("a.c", two_threads(f"int {function}(int);", call, "") if in_thread else
                   f'#include "prelude.h"\nint {function}(int); int main(void) {{ {call} }}')
        return ["a.c", "--pure", function, "--", self.library]


class Programs(FaultTest):
    def test_overwriting_memory(self):
        for statement in ("memset(x, 1, 1 << 20);", "*(int *)0x7ffff7a00000 = 1;",
                          "*(char *)worker = 0;"):
            self.violation("invalid-access", two_threads("char x[8];", statement, ""))

    def test_overwriting_plaits_memory_natively(self):
        self.assertIn("damaged", self.expect("error", "check", *self.calling("scribble"))["reason"])

    def test_overflowing_the_stack(self):
        source = two_threads("int f(int x) { return f(x + 1) + 1; }", "f(0);", "")
        self.assertIn("a.c:2: calls are nested", self.check("incomplete", source)["reason"])
        report = self.expect("violation", "check", *self.calling("recurse"))
        self.assertEqual(report["violations"][0]["kind"], "crash")

    def test_closing_descriptors(self):
        report = self.check("refused", two_threads("#include <unistd.h>", "close(3);", ""))
        self.assertIn("a.c:3", report["reason"])
        for in_thread in (True, False):
            self.expect("verified", "check", *self.calling("close_all", in_thread))

    def test_standard_input_is_empty_and_left_alone(self):
        modelled = self.write("b.c", two_threads("", "assert(getchar() == EOF);", ""))
        for words in ([modelled], self.calling("read_input")):
            with open(self.folder / "prelude.h") as text:
                self.expect("verified", "check", *words, stdin=text)
                self.assertEqual(text.tell(), 0)

    def test_flooding_the_output(self):
        flood = 'for (int i = 0; i < 3; i++) printf("%1000000d", i); assert(fails);'
        report = self.check("violation", two_threads("int fails;", flood, ""))
        self.assertEqual(len(report["output"]), 1 << 20)
        self.assertLess(len(self.expect("verified", "check", *self.calling("flood"))["text"]), 999)

    def test_leaving_natively_is_no_proof(self):
        for in_thread in (True, False):
            report = self.expect("error", "check", *self.calling("leave", in_thread))
            self.assertIn("exited with status 0", report["reason"])


class Signals(FaultTest):
    def reach(self, words, has_arrived):
        """Starts a check. Returns plait, and its descendants once they satisfy `has_arrived`."""
        plait = self.start("check", "--json", "-", *words)
        self.addCleanup(plait.kill)
        others = []

        def look():
            others[:] = descendants(plait.pid)
            return has_arrived(others)

        self.wait_until(look, lambda: list(map(name_of, others)), plait)
        return plait, others

    def parsing(self):
        with contextlib.suppress(FileExistsError):
            os.mkfifo(self.folder / "silent.h")
        return self.reach([self.write("a.c", '#include "silent.h"')],
                          lambda others: others and len(os.listdir(f"/proc/{others[0]}/task")) > 2)

    def compiling(self):
        compiler = self.folder / self.write("slow-cc", "#!/bin/sh\nsleep 1000 &\nwait\n")
        compiler.chmod(0o755)
        return self.reach([self.write("a.c", SAFE), "--cc", compiler],
                          lambda others: "sleep" in map(name_of, others))

    def running(self, in_thread=True):
        """The descendants are the worker, the program, and the program's fork for one run."""
        return self.reach(self.calling("hang", in_thread), lambda others: list(map(
            name_of, others)).count("plait-program") == 1 + in_thread)

    def solving(self, engine):
        def is_busy(others):
            return len(others) == 2 and name_of(others[1]) == "plait-program" and \
                cpu_seconds_of(others[0]) > 0.3

        return self.reach([self.write("a.c", HARD), "--no-warmup", "--engine", engine], is_busy)

    def assert_ends(self, verdict, reason, plait, others):
        self.wait_until(lambda: plait.poll() is not None, lambda: list(map(name_of, others)))
        self.assertIn(reason, self.finish(verdict, plait)["reason"])
        for process in others:
            self.assertRaises(ProcessLookupError, os.kill, process, 0)

    def test_in_each_phase(self):
        phases = [self.parsing, self.compiling, lambda: self.running(False), self.running,
                  lambda: self.solving("sat"), lambda: self.solving("search")]
        for phase in phases:
            for number in (signal.SIGINT, signal.SIGTERM):
                plait, others = phase()
                plait.send_signal(number)
                self.assert_ends("incomplete", number.name, plait, others)

    def test_while_nobody_reads_the_report(self):
        os.mkfifo(self.folder / "report")
        plait = self.start("check", self.write("a.c", SAFE), "--json", "report")
        self.assertIn(b"verified", plait.stdout.readline())
        plait.terminate()
        self.assertIn(b"SIGTERM while writing the report", plait.communicate()[0])

    def test_a_worker_that_does_not_respond(self):
        plait, others = self.running()
        os.kill(others[0], signal.SIGSTOP)
        plait.terminate()
        self.assert_ends("incomplete", "SIGTERM while checking", plait, others)

    def test_a_killed_process_is_no_proof(self):
        for victim in range(3):
            plait, others = self.running()
            os.kill(others[victim], signal.SIGKILL)
            self.assert_ends("incomplete", "SIGKILL", plait, others)

    def test_a_killed_compiler(self):
        plait, others = self.compiling()
        os.kill(others[1], signal.SIGKILL)
        os.kill(others[2], signal.SIGKILL)
        self.assert_ends("refused", "SIGKILL", plait, others)

    def test_a_crash_still_gives_a_report(self):
        for phase, activity in ((self.parsing, "reading"), (self.compiling, "compiling"),
                                (self.running, "checking")):
            plait, others = phase()
            os.kill(others[0], signal.SIGABRT)
            self.assert_ends("error", f"SIGABRT while {activity}", plait, others)

    def test_no_process_outlives_plait(self):
        plait, others = self.running()
        plait.kill()
        plait.communicate()
        self.wait_until(lambda: all(status_of(process)[0] == "Z" for process in others),
                        lambda: list(map(name_of, others)))

    def test_the_time_limit_ends_a_run(self):
        report = self.expect("incomplete", "check", "--timeout", "1.5", *self.calling("hang"))
        self.assertIn("--timeout", report["reason"])

    def test_the_time_limit_ends_parsing(self):
        os.mkfifo(self.folder / "silent.h")
        report = self.check("incomplete", '#include "silent.h"', "--timeout", "0.2")
        self.assertIn("(--timeout) was reached while reading the program", report["reason"])


class Surroundings(PlaitTest):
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

    def test_a_read_only_folder_keeps_its_schedules(self):
        earlier = self.folder / self.violation("data-race", RACY)["schedule"]
        saved = earlier.read_bytes()
        earlier.parent.chmod(0o555)
        report = self.expect("violation", "check", "a.c", "--export-schedules",
                             preexec_fn=obey_permissions)
        self.assertRegex(report["text"], "the schedule was not saved: .*Permission denied")
        self.assertEqual([path.read_bytes() for path in earlier.parent.iterdir()], [saved])

    def test_a_report_that_cannot_be_written(self):
        for destination, cause in (("no/r.json", "No such file"), ("/dev/full", "No space left")):
            status, _, errors = self.plait("check", self.write("a.c", SAFE), "--json", destination)
            self.assertEqual(status, 2)
            self.assertRegex(errors, f"cannot write.*{cause}")

    def test_a_result_that_standard_output_does_not_take(self):
        reader, unread = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, unread)
        source = self.write("a.c", SAFE)

        def status(*words, **options):
            process = self.start(*words, **options)
            return process.communicate()[1].decode(), process.returncode

        with open("/dev/full", "wb") as full:
            self.plait("check", source, "--export-schedules")
            cases = [(words, {"stdout": full}) for words in (
                ["--help"], ["--version"], ["check", "--help"], ["instrument", source],
                ["check", source], ["check", source, "--json", "-"],
                ["replay", "plait-out/schedules"])]
            cases += [(words, options) for words in (["--version"], ["check", source])
                      for options in ({"stdout": unread}, {"preexec_fn": lambda: os.close(1)})]
            for words, options in cases:
                errors, code = status(*words, **options)
                self.assertEqual(code, 2, words)
                self.assertIn("cannot write the result", errors)
        self.assertEqual(status("check", self.write("a.c", RACY), stdout=unread)[1], 1)

    def test_no_room_for_temporary_files(self):
        source = self.write("a.c", SAFE)
        # The first is too little for the instrumented program, the second for its object file.
        instrumented = len(self.plait("instrument", source)[1])
        for room in (instrumented // 2, instrumented + 1):
            report = self.expect("refused", "check", source, preexec_fn=lambda: resource.setrlimit(
                resource.RLIMIT_FSIZE, (room, room)))
            self.assertIn("File too large", report["reason"])

    def test_checks_that_share_a_folder(self):
        self.write("a.c", RACY)
        words = ["check", "a.c", "--json", "-", "--export-schedules", "--coverage"]
        reports = [self.finish("violation", plait) for plait in [self.start(*words) for _ in "abc"]]
        self.assertEqual(len({report["violations"][0]["schedule"] for report in reports}), 3)
        self.assertEqual(len(self.expect("violation", "replay", "plait-out")["violations"]), 3)
        exported = len(list(self.folder.glob("plait-out/schedules/*")))
        for report in reports:
            self.assertIn(f"exported {exported} schedule", report["text"])
        self.expect("violation", "replay", "plait-out/schedules")

    def test_closed_standard_streams(self):
        plait = self.start("check", self.write("a.c", RACY), preexec_fn=lambda: os.closerange(0, 3))
        plait.communicate()
        self.assertEqual(plait.returncode, 1)

    def test_other_files_as_people_save_them(self):
        def save(name, text):
            return self.write(name, b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())

        folder = "déjà vu #1 (a,b) 100%"
        self.write(f"{folder}/a.c", RACY)
        entry = {"directory": str(self.folder / folder), "file": "a.c", "command": "cc -c a.c"}
        database = save("COMMANDS.JSON", json.dumps([entry], indent=2))
        self.environment["TMPDIR"] = str(self.folder / folder)
        report = self.expect("violation", "check", f"{folder}/a.c", "-p", database)
        schedule = report["violations"][0]["schedule"]
        self.expect("violation", "replay", save(schedule, (self.folder / schedule).read_text()))


if __name__ == "__main__":
    unittest.main()
