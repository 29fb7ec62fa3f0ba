"""--keep-going: each distinct violation once, with a schedule that replays to it."""

import json
import re
import signal
import unittest

from harness import SAFE, PlaitTest

ENGINES = [[], ["--engine", "sat", "--no-warmup"], ["--engine", "search", "--no-warmup"]]


def program(declarations, *bodies, after=""):
    """The declarations are on line 2, and the threads' bodies on lines 3, 4 and so on."""
    threads = range(len(bodies))
    return "\n".join([
        '#include "prelude.h"',
        f"pthread_mutex_t a, b, c, d; atomic_int f, g; {declarations}",
        *(f"void *t{i}(void *unused) {{ {bodies[i]} return unused; }}" for i in threads),
        f"int main(void) {{ pthread_t t[{len(bodies)}];",
        *(f"pthread_create(&t[{i}], NULL, t{i}, NULL);" for i in threads),
        *(f"pthread_join(t[{i}], NULL);" for i in threads),
        f"{after} }}\n"])


def locked(mutex, code=""):
    return f"pthread_mutex_lock(&{mutex}); {code} pthread_mutex_unlock(&{mutex});"


def summary(violation):
    places = violation["locations"]
    places = [place for place in places if not place["text"].startswith("from this call")]
    if violation["kind"] in ("deadlock", "livelock"):
        places = [place for place in places
                  if re.search("waits in pthread_mutex|spins", place["text"])]
    elif violation["kind"] != "data-race":
        places = places[:1]
    return (violation["kind"], *sorted({place["line"] for place in places}))


class KeepGoing(PlaitTest):
    def lists(self, source, *expected, words=()):
        for engine in ENGINES:
            with self.subTest(engine=engine):
                report = self.check("violation", source, "--keep-going", "--timeout", "20",
                                    *engine, *words)
                self.assertCountEqual(map(summary, report["violations"]), expected, report["text"])
                self.assertEqual(report["keep_going"], {"finished": True})
        replay = self.expect("violation", "replay", "plait-out")
        self.assertCountEqual(map(summary, replay["violations"]), expected * len(ENGINES))
        return report

    def test_violations_behind_a_race_that_every_run_has(self):
        source = program("int x, y;", 'x = 1; puts("one"); if (f) y = 1;', "x = 2; f = 1; y = 2;\n"
                         "assert(!g);", "g = 1;")
        report = self.lists(source.replace("y = 2;", "\ny = 2;"), ("data-race", 3, 4),
                            ("data-race", 3, 5), ("assertion", 6))
        second = next(v for v in report["violations"] if summary(v) == ("data-race", 3, 5))
        self.assertEqual([passed["kind"] for passed in second["goes_past"]], ["data-race"])
        self.assertEqual(second["output"], "one\n")
        # After an edit, a replay goes past nothing.
        self.write("a.c", source.replace("y = 2;", "\ny = 3;"))
        replay = self.expect("violation", "replay", second["schedule"])
        self.assertEqual(summary(replay["violations"][0]), ("data-race", 3, 4))

    def test_two_races_on_one_variable(self):
        self.lists(program("int x;", "x = 1;" + locked("a"), locked("a") + "x = 2;" + locked("b"),
                           "if (f) {" + locked("b") + "g = x; }", "f = 1;"),
                   ("data-race", 3, 4), ("data-race", 3, 5), ("data-race", 4, 5))

    def test_an_assertion_between_two_racing_stores(self):
        self.lists(program("volatile int x;", "x = 1; x = 2;", "assert(x != 1);"),
                   ("data-race", 3, 4), ("assertion", 4))

    def test_an_assertion_that_sees_two_attempts_of_a_loop(self):
        source = program("volatile int x;", "do x = f + 1; while (!g);",
                         "int seen = x; f = 1; int fails = seen == 1 && x == 2; g = 1;\n"
                         "assert(!fails);")
        self.lists(source, ("data-race", 3, 4), ("assertion", 5))

    def test_no_livelock_when_a_racing_store_undoes_an_attempt(self):
        source = program("volatile int x;", "do x = 1; while (!g);",
                         "x = 0; while (!x) {} g = 1;")
        self.lists(source, ("data-race", 3, 4))

    def test_loops_that_overwrite_each_others_attempts_are_a_livelock_behind_the_race(self):
        source = program("volatile int x;", "do x = 1; while (!g);", "do x = 2; while (!g);")
        report = self.check("violation", source, "--keep-going")
        self.assertEqual([each["kind"] for each in report["violations"]], ["data-race", "livelock"])
        report = self.check("violation", source, "--keep-going", "--unroll", "3", "--no-cycles")
        self.assertIn("this loop can go past", report["keep_going"]["reason"])

    def test_two_cycles_without_a_way_out(self):
        source = program("atomic_int x;", "if (f) while (!g) x ^= 1;\nelse while (!g) x ^= 2;",
                         "f = 1;")
        report = self.check("violation", source, "--keep-going")
        self.assertCountEqual(map(summary, report["violations"]),
                              [("livelock", 3), ("livelock", 4)])

    def test_two_deadlocks(self):
        self.lists(program("", locked("a", locked("b")) + "f = 1;", locked("b", locked("a")),
                           "if (f) {" + locked("c", locked("d")) + "}", locked("d", locked("c"))),
                   ("deadlock", 3, 4), ("deadlock", 5, 6))

    def test_a_livelock_and_a_deadlock(self):
        self.lists(program("", locked("a", locked("b")) + "if (f) g = 1;", locked("b", locked("a")),
                           "f = 1; if (g) while (f) {}"), ("deadlock", 3, 4), ("livelock", 5))

    def test_a_deadlock_beyond_a_use_after_free(self):
        source = program("int *_Atomic p;", "p = calloc(1, 4); f = 1; while (!g) {} free(p);",
                         "while (!f) {} g = 1;",
                         "while (!g) {} *p = 1;\n" + locked("a", locked("b")),
                         locked("b", locked("a")))
        for model in ("sc", "tso"):
            self.lists(source, ("use-after-free", 5), ("deadlock", 6, 7), words=["--model", model])
            for schedule in self.folder.glob("plait-out/*"):
                schedule.unlink()

    def test_an_assertion_beyond_an_invalid_access(self):
        self.lists(program("int x = 1, *_Atomic p;", "int v = *p;\nassert(v != 1);", "p = &x;"),
                   ("invalid-access", 3), ("assertion", 4))

    def test_what_lies_beyond_other_failing_steps(self):
        self.lists(program("atomic_int *_Atomic p; void *_Atomic q;",
                           "p = malloc(4); q = malloc(1); f = 1; while (!g) {} *p = 1;",
                           "while (!f) {} g = 1; int v = *p;\nfree(q);\npthread_mutex_unlock(&a);",
                           "while (!f) {} if (!g) free(q);"),
                   ("uninitialized-read", 4), ("double-free", 5), ("lock-misuse", 6),
                   ("double-free", 7))

    def test_one_line_counts_once(self):
        source = program("int x[4]; void add(void) { for (int i = 0; i < 4; i++) x[i]++; }",
                         *["add();"] * 3)
        self.lists(source, ("data-race", 2))

    def test_no_violation_and_one_before_any_thread(self):
        self.assertNotIn("keep_going", self.check("verified", SAFE, "--keep-going"))
        self.lists('#include "prelude.h"\nint main(void) { assert(0); }', ("assertion", 2))

    def test_every_report_has_the_list_and_says_what_cut_it_short(self):
        source = program("int x;", "x = 1; assert(!f);", "x = 2; f = 1;", "while (g < 100) g++;",
                         "g = 0;")
        report = self.check("violation", source, "--keep-going", "--unroll", "2", "--coverage",
                            "--sarif", "a.sarif", "--no-cycles")
        self.assertEqual(len(report["violations"]), 2)
        self.assertFalse(report["keep_going"]["finished"])
        self.assertIn("a.c:5: this loop can go past", report["keep_going"]["reason"])
        sarif = json.loads((self.folder / "a.sarif").read_text())["runs"][0]
        html = (self.folder / "plait-out/report.html").read_text()
        self.assertEqual(len(sarif["results"]), 2)
        self.assertEqual(html.count("<svg"), 2)
        for text in (report["text"], html, json.dumps(sarif["invocations"])):
            self.assertIn("2 distinct violations; the search for more was cut short", text)

    def test_a_signal_loses_nothing_that_was_found(self):
        # The solver would have to factor a prime.
        source = program(
            "unsigned long x, y;", "x = 0;" + "f = 1; f = 0;" * 64,
            "for (int i = 0; i < 31; i++) { x = 2 * x + f; y = 2 * y + f; }",
            after="assert(x * y != 2305843009213693951);")
        process, shown = self.start_on_terminal("check", self.write("a.c", source), "--keep-going")
        self.wait_until(lambda: b"open goal" in shown(), shown, process)
        process.send_signal(signal.SIGINT)
        self.assertIn("cut short: interrupted by SIGINT", process.communicate()[0].decode())
        self.expect("violation", "replay", "plait-out/violation-1.json")

    def test_a_refusal_cuts_it_short(self):
        source = program("int x; void unknown(void);", "x = 1;", "x = 2;", after="unknown();")
        report = self.check("violation", source, "--keep-going")
        self.assertIn("unknown", report["keep_going"]["reason"])


if __name__ == "__main__":
    unittest.main()
