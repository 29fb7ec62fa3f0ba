"""`plait replay --gdb`, with the real gdb."""

import re
import unittest

from harness import PROJECT, PlaitTest, two_threads

TYPES = """#include "prelude.h"
typedef struct node { char tag; struct node *next; int low : 3, high : 9; union { long n; }; } node;
static node *_Atomic head;
static double weights[2] = {0.5, 1.5};
static void inspect(node *top, int depth) {
    short unused = depth - 10, pair[2] = {3, 4};
    long grid[depth]; _BitInt(7) odd = 5;
    grid[1] = pair[1];
    assert(top->next->n == 0);
}
static void *worker(void *last) {
    node *first = calloc(1, sizeof *first);
    *first = (node){.tag = 'x', .next = last, .low = -2, .high = 200};
    for (int i = 0; i < 3; i++)
        weights[1] += i;
    head = first;
    inspect(head, 2);
    return NULL;
}
int main(void) {
    pthread_t t;
    node last = {.n = 42};
    pthread_create(&t, NULL, worker, &last);
    pthread_join(t, NULL);
}
"""


class Gdb(PlaitTest):
    def debug(self, schedule, *commands, status=1):
        """What gdb printed, and the values among that."""
        words = ["-nx", "-batch", *(word for command in commands for word in ("-ex", command))]
        result = self.plait("replay", schedule, "--gdb", *(f"--gdb-arg={word}" for word in words))
        # A watchpoint stops in the C library, whose source gdb may look for.
        complaints = re.sub(r"\d+\t.*\.S: .*\n", "", result[2])
        self.assertEqual((result[0], complaints), (status, ""), result[1])
        return result[1], re.findall(r"^\$\d+ = (.*)", result[1], re.MULTILINE)

    def test_the_failing_line_and_the_users_variables(self):
        expected = {"depth": "2", "unused": "-8", "pair": "{3, 4}", "grid[1]": "4",
                    "top->tag": "120 'x'", "top->low": "-2", "top->high": "200",
                    "head->next->n": "42", "weights": "{0.5, 4.5}", "sizeof *top": "32",
                    "odd[0]": "5 '\\005'"}
        text, values = self.debug(self.violation("assertion", TYPES)["schedule"], "backtrace",
                                  *(f"print {name}" for name in expected), "up", "print i")
        self.assertEqual(values, [*expected.values(), "3"])
        self.assertIn("\n9\t    assert(top->next->n == 0);\n", text)
        self.assertRegex(text, r" inspect \(\) at .*a\.c:9\n.* worker \(\) at .*a\.c:17\n\$1")
        self.assertIn("* thread 1 (worker) fails at a.c:9 in inspect\n", text)

    def test_up_and_down_visit_only_the_users_frames(self):
        text, values = self.debug(self.violation("assertion", TYPES)["schedule"], "up 9", "print i",
                                  "down", "print depth", "down -1", "print i", "down-silently 9",
                                  "print depth")
        self.assertEqual(values, ["3", "2", "3", "2"])
        self.assertEqual(re.findall(r"^#\d+ .* at .*/(.*)", text, re.MULTILINE),
                         ["a.c:9", "a.c:17", "a.c:9", "a.c:17"])

    def test_running_again_to_a_breakpoint(self):
        _, values = self.debug(self.violation("assertion", TYPES)["schedule"],
                               "break a.c:15 if i == 2", "run", "print weights[1]")
        self.assertEqual(values, ["2.5"])

    def test_each_kind_of_failure_stops_at_its_line(self):
        for case in ("locks/order_inversion", "races/wrong_lock", "memory/use_after_free",
                     "loops/exchange_lock_leaked"):
            found = self.expect("violation", "check", PROJECT / f"tests/cases/{case}.c")
            violation = found["violations"][0]
            text, _ = self.debug(violation["schedule"], "plait-threads")
            line = violation["locations"][0]["line"]
            self.assertRegex(text, rf"\n#\d+ .* at .*{case}\.c:{line}\n")
            self.assertEqual(text.count("\n* "), 2)

    def test_names_and_paths_stay_text(self):
        name = "it's \"$(touch made)\" caf\u00e9.c"
        self.write(name, two_threads("int x = 7;", "", "", r'assert(!"\nshell touch made\n");'))
        schedule = self.expect("violation", "check", name)["violations"][0]["schedule"]
        text, values = self.debug(schedule, "print t")
        self.assertIn(f"main fails at {name}:7", text)
        self.assertEqual(len(values), 1)
        self.assertFalse((self.folder / "made").exists())

    def test_a_run_that_does_not_fail(self):
        self.check("verified", two_threads("int x;", "x = 5;", "", "return x;"),
                   "--export-schedules")
        text, values = self.debug("plait-out/schedules/schedule-001.json", "break a.c:4", "run",
                                  "backtrace", "delete", "watch x", "continue", "print x", status=0)
        self.assertEqual(values, ["5"])
        self.assertNotIn(" start ", text)
        self.assertRegex(text, r"worker_f\d+ .* at .*a\.c:3\n")

    def test_bad_usage(self):
        schedule = self.violation("assertion", TYPES)["schedule"]
        status, _, errors = self.plait("replay", schedule, "--gdb", "--program", "a.out")
        self.assertEqual(status, 2)
        self.assertIn("excludes", errors)
        status, _, errors = self.plait("replay", ".", "--gdb")
        self.assertEqual(status, 2)
        self.assertIn("one schedule", errors)


if __name__ == "__main__":
    unittest.main()
