"""What a `verified` says that it left out."""

import unittest

from harness import SAFE, PlaitTest

THREADS = """#include "prelude.h"
atomic_int flag; pthread_t a, b; pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
void *idle(void *p) { flag = 1; return p; }
void *stuck(void *p) { pthread_mutex_lock(&m); pthread_mutex_lock(&m); return p; }
void *starts(void *p) { pthread_create(&b, 0, idle, 0); return p; }
void *joins(void *p) { pthread_join(a, 0); return p; }
void *quits(void *p) { exit(0); }
#define START(thread, function) pthread_create(&thread, 0, function, 0)
#define JOIN(thread) pthread_join(thread, 0)
int main(void) { %s }
"""


class Omissions(PlaitTest):
    def left_out(self, report):
        return {entry["cause"]: [location["line"] for location in entry["locations"]]
                for entry in report["left_out"]}

    def test_ignored_races(self):
        [entry] = self.check("verified", SAFE, "--no-races", "--model", "rc11")["left_out"]
        self.assertEqual((entry["cause"], entry["kinds"]), ("ignored-kind", ["data-race"]))

    def test_removed_assertions(self):
        source = '#include "prelude.h"\nint main(void) {\nassert(0);\n}'
        report = self.check("verified", source, "-DNDEBUG", "--export-schedules", "--coverage",
                            "--sarif", "a.sarif")
        self.assertEqual(self.left_out(report), {"removed-assertions": [3]})
        self.assertNotIn("Covers assertions", report["text"])
        replayed = self.expect("verified", "replay", "plait-out/schedules")
        for text in (report["text"], replayed["text"], (self.folder / "a.sarif").read_text(),
                     (self.folder / "plait-out/report.html").read_text()):
            self.assertRegex(text, "1 assertion that NDEBUG removed.* a.c:3")

    def test_threads_that_may_outlive_the_program(self):
        for main, lines in (("START(a, stuck);", [10]),
                            ("START(a, idle); if (flag) JOIN(a);", [10]),
                            ("START(a, idle); if (!flag)\nexit(0); JOIN(a);", [11, 10]),
                            ("START(a, starts); JOIN(a);", [5]),
                            ("START(a, quits); JOIN(a);", [7])):
            with self.subTest(main):
                report = self.check("verified", THREADS % main, "--no-warmup")
                self.assertEqual(self.left_out(report), {"unjoined-threads": lines})
                self.assertIn("Covers assertions, data races and memory errors", report["text"])
                self.assertIn("may exit before all its threads are joined", report["text"])

    def test_threads_that_all_end_first(self):
        for main in ("",
                     "START(a, starts); JOIN(a); JOIN(b);",
                     "START(a, idle); START(b, joins); JOIN(b);",
                     "START(a, idle); if (flag) { START(b, idle); JOIN(b); } JOIN(a);",
                     "START(a, starts); pthread_exit(0);"):
            with self.subTest(main):
                report = self.check("verified", THREADS % main)
                self.assertEqual(report["left_out"], [])
                self.assertIn("deadlocks, livelocks", report["text"])


if __name__ == "__main__":
    unittest.main()
