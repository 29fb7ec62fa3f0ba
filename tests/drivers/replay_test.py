"""Saved schedules."""

import json
import math
import os
import subprocess
import unittest
import zlib
from pathlib import Path

from harness import PLAIT, PROJECT, RACY, SAFE, PlaitTest, two_threads


def checksum(document):
    """As docs/schedules.md defines it."""
    rest = {key: value for key, value in document.items() if key != "checksum"}
    text = json.dumps(rest, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"{zlib.crc32(text.encode()):08x}"


def as_of_another_release(document):
    """One that lowered the same sources differently, and so had other keys."""
    document["program"].update(plait_version="0.0.0", fingerprint="0")
    document["tables"]["threads"] = [hex(int(key, 16) ^ 1) for key in document["tables"]["threads"]]


class Replay(PlaitTest):
    def test_from_another_directory(self):
        violation = self.violation("data-race", RACY)
        report = self.expect("violation", "replay", self.folder / violation["schedule"], cwd="/")
        expected = [{**step, "file": str(self.folder / "a.c")} for step in violation["trace"]]
        self.assertEqual(report["violations"][0]["trace"], expected)
        self.assertNotIn("notes", report)

    def test_the_printed_command_works(self):
        text = self.violation("data-race", RACY, "--out", "it's $here", "--", "-fblocks")["text"]
        command = text.splitlines()[-1]
        self.assertTrue(command.endswith(" -- -fblocks"), command)
        result = subprocess.run(["bash", "-c", command], cwd=self.folder, capture_output=True)
        self.assertEqual(result.returncode, 1, result.stderr)

    def test_after_the_sources_moved(self):
        self.write("old/a.c", RACY)
        self.expect("violation", "check", "a.c", cwd=self.folder / "old")
        (self.folder / "old").rename(self.folder / "new")
        self.expect("violation", "replay", "new/plait-out/violation-1.json")
        (self.folder / "new/plait-out").rename(self.folder / "kept")
        schedule = "kept/violation-1.json"
        self.assertIn("--directory", self.expect("refused", "replay", schedule)["reason"])
        self.expect("violation", "replay", schedule, "--directory", "new")
        self.expect("violation", "replay", schedule, "new/a.c")

    def test_after_a_harmless_edit(self):
        violation = self.violation("data-race", RACY)
        self.write("a.c", "// A new first line.\n" + RACY)
        report = self.expect("violation", "replay", violation["schedule"])
        self.assertNotIn("notes", report)
        self.assertEqual(report["violations"][0]["locations"][0]["line"],
                         violation["locations"][0]["line"] + 1)

    def test_after_a_fix(self):
        source = two_threads("atomic_int x;", "x = 1;", 'puts("hello"); assert(x != 1);')
        schedule = self.violation("assertion", source)["schedule"]
        self.write("a.c", source.replace("x = 1", "x = 2"))
        report = self.expect("verified", "replay", schedule)
        self.assertIn("has changed", report["notes"][0])
        self.assertEqual(report["output"], "hello\n")

    def rewrite(self, schedule, change):
        document = json.loads((self.folder / schedule).read_text())
        change(document)
        return self.write("other.json", json.dumps({**document, "checksum": checksum(document)}))

    def test_a_livelock_among_cycles_holds_for_the_program_that_was_checked(self):
        source = two_threads("atomic_int go, beat;", "while (!go) beat ^= 1;", "go = 0;")
        schedule = self.violation("livelock", source)["schedule"]
        upgraded = self.rewrite(schedule, as_of_another_release)
        report = self.expect("violation", "replay", upgraded)
        self.assertEqual(report["violations"][0]["kind"], "livelock")

        self.write("a.c", source.replace("go = 0", "go = 1"))
        self.expect("verified", "replay", schedule)
        self.write("a.c", source.replace("^= 1", "^= 2"))
        self.assertIn("a.c:3: this loop", self.expect("incomplete", "replay", schedule)["reason"])

    def test_a_schedule_keeps_the_idle_values_that_its_check_did(self):
        source = two_threads("atomic_int go, seen; int usleep(unsigned);",
                             "for (int n = 0; !go; n++) usleep(n); seen = 1;",
                             "go = 1; assert(!seen);")
        schedule = self.violation("assertion", source, "--no-idle-values")["schedule"]
        self.assertNotIn("notes", self.expect("violation", "replay", schedule))

    def test_from_a_release_that_took_more_or_fewer_steps(self):
        for case, model in (("locks/lost_wakeup", "sc"), ("tso/dekker_unfenced", "tso")):
            found = self.expect("violation", "check", PROJECT / f"tests/cases/{case}.c",
                                "--model", model)["violations"][0]
            for factor in (0.5, 2):
                def change(document):
                    as_of_another_release(document)
                    for turn in document["turns"]:
                        turn["steps"] = math.ceil(turn["steps"] * factor)

                report = self.expect("violation", "replay", self.rewrite(found["schedule"], change))
                self.assertEqual(report["violations"][0]["locations"], found["locations"])
                self.assertNotIn("notes", report)

    def test_only_an_edit_makes_a_saved_violation_pass(self):
        source = two_threads("atomic_int x;", "x = 1;", "assert(x != 2);")
        self.check("verified", source, "--export-schedules")

        def claim_a_violation(document):
            as_of_another_release(document)
            document["violation"] = {"kind": "assertion", "file": "a.c", "line": 5}

        schedule = self.rewrite("plait-out/schedules/schedule-001.json", claim_a_violation)
        self.assertIn("the program is unchanged, yet",
                      self.expect("refused", "replay", schedule)["reason"])
        self.write("a.c", source.replace("x != 2", "x != 3"))
        self.assertIn("has changed", self.expect("verified", "replay", schedule)["notes"][0])

    def test_a_schedule_that_does_not_fit(self):
        schedule = self.violation("assertion", two_threads(
            "atomic_int x;", "x = 1; x = 2; x = 3;", "assert(x != 3);"))["schedule"]
        self.write("a.c", two_threads("atomic_int x;", "while (!x) {}", "x = 1;"))
        self.assertRegex(self.expect("refused", "replay", schedule)["reason"],
                         r"^a\.c:\d+: the schedule does not fit")

    def test_with_the_users_own_compiler(self):
        violation = self.violation("data-race", RACY)
        prefix = Path(PLAIT).parents[1]
        self.assertEqual(self.plait("instrument", "a.c", "-o", "b.c")[0], 0)
        build = [os.environ["CC"], "-O2", "b.c", f"-I{prefix}/include", f"-L{prefix}/lib",
                 "-lplait-runtime", "-lm"]
        replay = ["replay", violation["schedule"], "--program"]

        subprocess.run([*build, f"-Wl,-rpath,{prefix}/lib"], cwd=self.folder, check=True)
        report = self.expect("violation", *replay, "a.out")
        self.assertEqual(report["violations"][0]["trace"], violation["trace"])
        self.assertIn("no executable", self.expect("refused", *replay, "b.c")["reason"])
        self.write("a.c", SAFE)
        self.assertIn("not built from", self.expect("refused", *replay, "a.out")["reason"])

    def test_gcc_passes_terms_as_the_runtime_takes_them(self):
        source = two_threads("atomic_int x, y;", "x = 1; y = 2;", "assert(x + 2 * y != 5);")
        self.violation("assertion", source, "--cc", "gcc", "--no-warmup")

    def test_damaged_files(self):
        text = (self.folder / self.violation("data-race", RACY)["schedule"]).read_text()
        document = json.loads(text)
        self.assertEqual(document["checksum"], checksum(document))
        document["program"]["files"][0]["flags"] = ["-fplugin=./plugin.so"]
        document["checksum"] = checksum(document)
        for damaged, cause in ((text[:200], "truncated"), (RACY, "not JSON"),
                               (text.replace('"unroll": 32', '"unroll": 31'), "edited"),
                               (json.dumps(document), "may not carry")):
            report = self.expect("refused", "replay", self.write("damaged.json", damaged))
            self.assertIn(cause, report["reason"])

    def test_a_pure_function_needs_the_users_word(self):
        source = two_threads("unsigned gnu_dev_major(unsigned long);", "", "",
                             "assert(gnu_dev_major(0) == 1);")
        violation = self.violation("assertion", source, "--pure", "gnu_dev_major")
        self.assertIn("--pure gnu_dev_major", violation["text"])
        schedule = violation["schedule"]
        self.assertIn("--pure gnu_dev_major", self.expect("refused", "replay", schedule)["reason"])
        self.expect("violation", "replay", schedule, "--pure", "gnu_dev_major")

    def test_two_checks_in_one_folder(self):
        checks = [self.start("check", self.write(name, RACY), "--json", "-")
                  for name in ("a.c", "b.c")]
        schedules = {self.finish("violation", check)["violations"][0]["schedule"]
                     for check in checks}
        self.assertEqual(schedules, {"plait-out/violation-1.json", "plait-out/violation-2.json"})


if __name__ == "__main__":
    unittest.main()
