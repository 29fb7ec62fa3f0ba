"""Inputs, labels and leaks in reports and schedules, and <plait.h> under another compiler."""

import json
import subprocess
import unittest
from pathlib import Path

import jsonschema
from harness import PLAIT, PROJECT, PlaitTest, two_threads

HEADER = "#include <plait.h>\n"
INPUTS = HEADER + two_threads(
    "atomic_long x; unsigned long __VERIFIER_nondet_ulong(void);", "x = plait_choose(-9, 9);",
    "unsigned long y = __VERIFIER_nondet_ulong();", "assert(x != -7 || y != -12345ul);")
ANY_VALUE = HEADER + """#include <limits.h>
#include <stdio.h>
long from_other_file(void);
int main(void) {
    long small = plait_choose(-2, 2);
    plait_reachable("here");
    printf("%ld %ld %ld\\n", small, plait_choose(LONG_MIN, LONG_MAX), from_other_file());
    plait_assume(small < 0);
    return 1;
}
"""


class Reports(PlaitTest):
    def test_every_format_shows_the_values(self):
        violation = self.violation("assertion", INPUTS, "--sarif", "a.sarif", "--coverage")
        self.assertEqual({(each["thread"], each["line"], each["value"])
                          for each in violation["inputs"]},
                         {(1, 4, "-7"), (0, 6, str(2**64 - 12345))})
        step = "gets -7 from plait_choose"
        self.assertIn(step, [each["text"] for each in violation["trace"]])
        self.assertIn(step, violation["text"])
        for name in ("a.sarif", "plait-out/report.html"):
            self.assertIn(step, (self.folder / name).read_text())

    def test_a_long_trace_keeps_its_inputs(self):
        stores = "for (int i = 0; i < 50; i++) x = i;"
        source = HEADER + two_threads(
            "atomic_int x;", "", f"{stores} long n = plait_choose(1, 5); {stores} assert(n != 4);")
        text = self.violation("assertion", source)["text"]
        self.assertIn("gets 4 from plait_choose", text)
        self.assertNotIn("x = 45\n", text.split("plait_choose")[0])

    def test_the_schedule_carries_inputs_and_options(self):
        path = self.violation("assertion", INPUTS, "--leaks", "--reuse-addresses",
                              "--allocation-failures", "2")["schedule"]
        schedule = json.loads((self.folder / path).read_text())
        jsonschema.validate(schedule,
                            json.loads((PROJECT / "docs/schedule.schema.json").read_text()))
        self.assertIn({"thread": 1, "value": hex(2**64 - 7)}, schedule["inputs"])
        settings = schedule["settings"]
        self.assertEqual([settings[name] for name in
                          ("leaks", "reuse_addresses", "allocation_failures")], [True, True, 2])
        # A value keeps its meaning when its range moves.
        self.write("a.c", INPUTS.replace("(-9, 9)", "(-20, 0)"))
        self.expect("violation", "replay", path)

    def test_exported_schedules_take_each_branch_on_an_input(self):
        source = HEADER + two_threads("", "if (plait_choose(0, 99999) == 4242) putchar(1);", "")
        self.check("verified", source, "--export-schedules")
        saved = [json.loads(path.read_text())["inputs"][0]["value"]
                 for path in self.folder.glob("plait-out/schedules/*.json")]
        self.assertIn(hex(4242), saved)
        self.expect("verified", "replay", "plait-out/schedules")

    def test_the_search_alone_names_the_wide_input(self):
        source = HEADER + two_threads("", "", "long n = plait_choose(0, 9999); assert(n * n >= n);")
        reason = self.check("incomplete", source, "--engine", "search")["reason"]
        self.assertIn("a.c:6: this input has more than 4096 values", reason)

    def test_each_label_that_is_missed_is_named(self):
        source = HEADER + """#define COVER(name) plait_reachable("the " #name " path")
            void other(void) { COVER(other); }
            int main(void) { COVER(usual);
                if (0) plait_reachable("caf\u00e9 <b>"); }"""
        report = self.check("incomplete", source)
        self.assertEqual([each["line"] for each in report["locations"]], [3, 5])
        self.assertIn('"the other path"', report["reason"])
        self.assertIn('"caf\u00e9 <b>"', report["reason"])
        self.check("verified", source, "--entry", "other")

    def test_a_proof_says_which_leaks_it_could_not_see(self):
        def causes(source):
            return [each["cause"] for each in
                    self.check("verified", source, "--leaks").get("left_out", [])]

        self.assertEqual(causes(two_threads("", "free(malloc(1));", "")), [])
        self.assertEqual(causes(two_threads("", "", "", "exit(!malloc(1));")), ["leaks-at-exit"])
        self.assertIn("leaks-beside-threads", causes(two_threads("", "", "return 0;")))

    def test_going_on_after_a_leak_and_a_bad_input(self):
        source = HEADER + two_threads("void *volatile p;", "p = malloc(1); p = NULL;",
                                      "assert(plait_choose(0, 99999) != 555);")
        report = self.check("violation", source, "--leaks", "--keep-going")
        self.assertEqual({each["kind"] for each in report["violations"]}, {"assertion", "leak"})


class WithoutPlait(PlaitTest):
    def build(self, *flags):
        self.write("a.c", ANY_VALUE)
        self.write("b.c", HEADER + "long from_other_file(void) { return plait_choose(0, 9); }\n")
        subprocess.run(["gcc", *flags, "-Wall", "-Wextra", "-pedantic", "-Werror", "a.c", "b.c",
                        "-I", Path(PLAIT).parents[1] / "include"], cwd=self.folder, check=True)

    def run_with(self, seed):
        done = subprocess.run("./a.out", cwd=self.folder, env={"PLAIT_SEED": str(seed)},
                              capture_output=True, text=True)
        return done.returncode, *map(int, done.stdout.split())

    def test_values_follow_the_seed(self):
        for flags in (["-std=c99"], ["-xc++", "-std=c++11", "-O2"]):
            self.build(*flags)
            runs = [self.run_with(seed) for seed in range(40)]
            self.assertEqual(self.run_with(3), runs[3])
            self.assertEqual({(status, small) for status, small, _, _ in runs},
                             {(1, -2), (1, -1), (0, 0), (0, 1), (0, 2)})
            self.assertEqual(len({wide for _, _, wide, _ in runs}), len(runs))


if __name__ == "__main__":
    unittest.main()
