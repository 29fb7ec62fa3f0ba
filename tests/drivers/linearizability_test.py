"""Tests of linearizability: their reports, their refusals, and the header without plait."""

import json
import os
import subprocess
import unittest
from pathlib import Path

from harness import PLAIT, PROJECT, PlaitTest

CASES = PROJECT / "tests/cases/linearizability"
EXAMPLES = PROJECT / "examples/linearizable"


def counter(body="return ++count;", fields="", operation="", create="count = 0;", before="",
            threads=2, calls=2, name="next"):
    """A test whose operation is on line 5, and whose check is on line 7."""
    return f"""#include "prelude.h"
#include <plait/linearizable.h>
static atomic_long count; static void *idle(void *unused) {{ return unused; }}
static void *create(void) {{ {create} return NULL; }}
static long next(void *counter, long argument) {{ {body} }}
int main(void) {{ pthread_t t; {before}
plait_check_linearizable(&(struct plait_test){{.threads = {threads}, .calls = {calls},
.create = create, {fields} .operations = {{{{.name = "{name}", .call = next, {operation}}}}}}}); }}
"""


LOSES_UPDATES = "long old = count; count = old + 1; return old;"


class Reports(PlaitTest):
    def test_a_proof_says_what_it_covers(self):
        report = self.check("verified", counter())
        scope = ("Linearizable for 2 threads with 2 calls each of next, "
                 "against the same code in one thread.")
        self.assertEqual(report["linearizable"], scope)
        self.assertIn(scope, report["text"])

    def test_a_proof_says_which_arguments_it_covers(self):
        def scope(arguments):
            both = (f'.arguments = {arguments}}}, '
                    '{.name = "also", .call = next, .arguments = PLAIT_UNIQUE')
            return self.check("verified", counter(operation=both, calls=1))["linearizable"]

        keys, items = scope(2), scope("PLAIT_UNIQUE")
        self.assertIn("of next(1 to 2) or also(unique),", keys)
        self.assertNotIn("No two calls share", keys)
        self.assertIn("No two calls share", items)

    def test_the_history_is_the_smallest_and_is_in_each_report(self):
        source = counter(LOSES_UPDATES, threads=3, name="<next>")
        violation = self.violation("not-linearizable", source, "--sarif", "a.sarif", "--coverage")
        first, second = sorted(violation["history"], key=lambda call: call["returns"])
        self.assertEqual({first["begins"], second["begins"]}, {0, 1})
        self.assertEqual((first["result"], second["result"], second["expected"]), (0, 0, [1]))
        self.assertEqual(violation["locations"][0]["line"], 7)
        self.assertIn("begins <next>()", [step["text"] for step in violation["trace"]])

        lanes = violation["text"].split("History:\n")[1].split("\n\n")[0].splitlines()
        self.assertEqual(lanes[0].split(), ["thread", "1", "thread", "2"])
        self.assertEqual(lanes[4].index("'- returns 0  <- could only return 1"),
                         lanes[0].index(f"thread {second['thread']}"))
        sarif = json.loads((self.folder / "a.sarif").read_text())["runs"][0]["results"][0]
        self.assertEqual(sarif["ruleId"], "not-linearizable")
        self.assertIn("\n".join(line[2:] for line in lanes), sarif["message"]["text"])
        page = next(self.folder.rglob("*.html")).read_text()
        self.assertIn('class="call blamed"><div><b>&lt;next&gt;()</b>', page)

        replay = self.expect("violation", "replay", violation["schedule"])
        self.assertEqual(replay["violations"][0]["history"], violation["history"])

    def test_a_weak_history_says_which_calls_are_ordered(self):
        report = self.expect("violation", "check", CASES / "stale_copy.c", "--model", "rc11")
        history = report["violations"][0]["history"]
        self.assertEqual([history[index]["operation"] for index in history[-1]["follows"]],
                         ["write"])
        self.assertIn("It orders call 2 of thread 2 after call 1 of thread 1.", report["text"])

    def test_a_repair_is_proved_for_the_whole_test(self):
        report = self.expect("violation", "check", CASES / "flags_release.c", "--model", "rc11")
        self.assertEqual(len(report["violations"][0]["history"]), 4)
        self.assertEqual(report["violations"][0]["sc_comparison"]["answer"], "not-under-sc")
        self.assertEqual(report["repair"]["status"], "proved")

    def test_a_failure_in_a_serial_run_shows_its_calls(self):
        source = counter("assert(count + argument != 4); return count += argument;",
                         operation=".arguments = 2")
        violation = self.violation("assertion", source)
        self.assertEqual([(call["thread"], call["argument"], call.get("result"))
                          for call in violation["history"]], [(0, 2, 2), (0, 2, None)])
        self.expect("violation", "replay", violation["schedule"])

    def test_each_prover_decides_alone(self):
        for options in (["--engine=sat"], ["--engine=search", "--no-tight-calls"],
                        ["--engine=sat", "--model=rc11"]):
            with self.subTest(options):
                self.check("verified", counter(), "--no-warmup", *options)
                self.violation("not-linearizable", counter(LOSES_UPDATES), "--no-warmup", *options)

    def test_a_test_in_which_every_call_waits_proves_nothing(self):
        source = counter("while (!count) {} return 0;", fields=".create_model = create,",
                         operation=".model = never, .may_wait = 1")
        never = "static long never(void *model, long argument) { __VERIFIER_assume(0); return 0; }"
        self.check("incomplete", source.replace(
            "int main", f"void __VERIFIER_assume(int); {never} int main"))

    def test_an_unexpected_wait_names_the_way_out(self):
        violation = self.violation("livelock", counter("while (!count) {} return 0;"))
        self.assertIn("needs `may_wait`", violation["text"])


class Refusals(PlaitTest):
    def test_each_names_its_line_and_the_way_out(self):
        spawn = "pthread_create(&t, NULL, idle, NULL); pthread_join(t, NULL);"
        for line, reason, source in [
            (7, "1 to 8 `threads`", counter(threads=0)),
            (7, "has no `name`", counter(operation="}, {.call = next")),
            (7, "is for thread 3", counter(operation=".thread = 3")),
            (7, "no operation that thread 2 may call", counter(operation=".thread = 1")),
            (7, "needs `create_model`", counter(operation=".model = next")),
            (7, "needs a `model`", counter(fields=".create_model = create,")),
            (7, "fewer threads, calls", counter(operation=".arguments = 9", threads=4)),
            (7, "make `create` reset", counter(create="", operation=".arguments = 2")),
            (7, "instead of addresses",
             counter("return (long)malloc(1);", operation=".arguments = 2")),
            (7, "make it return", counter("exit(0);")),
            (7, "before any thread", counter(before=spawn)),
            (5, "cannot create threads", counter(f"pthread_t t; {spawn} return 0;")),
        ]:
            with self.subTest(reason):
                report = self.check("refused", source)
                self.assertIn(reason, report["reason"])
                self.assertEqual(report["locations"][0]["line"], line)


class WithoutPlait(PlaitTest):
    def run_natively(self, source, *flags):
        include = Path(PLAIT).parents[1] / "include"
        subprocess.run([os.environ["CC"], "-Wall", "-Werror", "-Wno-unused-function", "-pthread",
                        "-DPLAIT_ROUNDS=50", f"-I{include}", source, *flags, "-o", "test"],
                       cwd=self.folder, check=True)
        return subprocess.run(["./test"], cwd=self.folder, capture_output=True, text=True)

    def test_right_structures_pass(self):
        self.assertEqual(self.run_natively(EXAMPLES / "queue.c").returncode, 0)
        stack = self.run_natively(EXAMPLES / "stack.cpp", "-std=c++17", "-lstdc++")
        self.assertEqual(stack.returncode, 0)

    def test_a_wrong_one_fails(self):
        result = self.run_natively(CASES / "stack_is_no_queue.c")
        self.assertNotEqual(result.returncode, 0)
        self.assertIn("pop(0) returns 2", result.stderr)


if __name__ == "__main__":
    unittest.main()
