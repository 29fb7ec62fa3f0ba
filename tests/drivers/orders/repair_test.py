"""A violation that stronger orders would prevent comes with a repair, which really is one."""

import json
import subprocess
import unittest

from harness import PlaitTest, two_threads

STORE = "atomic_store_explicit(&%s, 1, memory_order_%s);"
AWAIT = "while (!atomic_load_explicit(&%s, memory_order_%s)) {}"


def message(store, load, after=""):
    return two_threads("atomic_int flag; int data;", "data = 1; " + STORE % ("flag", store),
                       AWAIT % ("flag", load) + " assert(data);", after)


class Repairs(PlaitTest):
    def changes(self, source, *words):
        """Also applies the repair, and checks the program again."""
        self.report = self.check("violation", source, *words)
        repair = self.report["repair"]
        self.assertEqual(repair["status"], "proved", self.report["text"])
        self.assertEqual((self.folder / "a.c").read_text(), source)
        subprocess.run(["patch", "-s", "-p1", "-i", repair["patch_file"]], cwd=self.folder,
                       check=True)
        self.assertNotIn("repair", self.expect("verified", "check", "a.c", *words))
        return [(change["line"], change["action"], change["new_order"])
                for change in repair["changes"]]

    def test_both_sides_of_a_message(self):
        self.assertEqual(self.changes(message("relaxed", "relaxed")),
                         [(3, "strengthen", "release"), (5, "strengthen", "acquire")])
        self.assertIn("a.c:3: make the store to flag release instead of relaxed\n",
                      self.report["text"])
        self.assertIn("To apply it: patch -p1 -i plait-out/violation-1.patch", self.report["text"])

    def test_a_second_race_that_the_first_run_does_not_have(self):
        source = two_threads(
            "atomic_int one, two; int a, b;",
            "a = 1; " + STORE % ("one", "release") + " b = 1; " + STORE % ("two", "relaxed"),
            AWAIT % ("one", "relaxed") + " assert(a); " + AWAIT % ("two", "acquire") + "assert(b);")
        self.assertEqual(self.changes(source),
                         [(3, "strengthen", "release"), (5, "strengthen", "acquire")])

    def test_a_failure_order_takes_the_success_along(self):
        source = two_threads(
            "atomic_int flag; int data;", "data = 1; flag = 1;",
            "int old = 0; while (atomic_compare_exchange_strong_explicit(&flag, &old, 0, "
            "memory_order_relaxed, memory_order_relaxed)) {} assert(data);")
        self.assertEqual(self.changes(source), [(5, "strengthen", "acquire")] * 2)

    def test_fences_where_no_order_can_be_written(self):
        source = two_threads("volatile int flag; int data;", "data = 1; flag = 1;",
                             "while (!flag) {} assert(data);")
        self.assertEqual(self.changes(source, "--volatile", "relaxed"),
                         [(3, "add-fence", "release"), (5, "add-fence", "acquire")])

    def test_the_lock_is_mended_and_not_its_test(self):
        take = "while (atomic_exchange_explicit(&held, 1, memory_order_relaxed)) {}"
        give = "atomic_store_explicit(&held, 0, memory_order_relaxed);"
        twins = "".join(f"void lock{n}(void) {{ {take} }} void unlock{n}(void) {{ {give} }} "
                        for n in (0, 1))
        source = two_threads(
            f"atomic_int held; int data; {twins} void count(void) {{ data++; return; }}",
            "lock0(); count(); unlock0();", "lock1(); count(); unlock1();")
        self.assertEqual(self.changes(source),
                         [(2, "strengthen", "acquire"), (2, "strengthen", "release")] * 2)

    def test_store_buffering(self):
        source = two_threads("volatile int x, y; int a, b;", "x = 1; a = y;", "y = 1; b = x;",
                             "assert(a || b);")
        self.assertEqual(self.changes(source, "--model", "tso", "--no-races"),
                         [(3, "add-fence", "seq_cst"), (5, "add-fence", "seq_cst")])

    def test_another_bug_leaves_no_repair(self):
        report = self.check("violation", message("relaxed", "acquire", "assert(!data);"))
        self.assertEqual((report["repair"]["status"], report["repair"]["changes"]), ("none", []))
        self.assertRegex(report["text"], "No repair was found: .* assertion at a.c:7")

    def test_a_bound_leaves_it_unproved(self):
        source = two_threads(
            "atomic_int flag, laps; int data;", "data = 1; " + STORE % ("flag", "relaxed"),
            "while (!flag) assert(++laps != -1); assert(data);")
        report = self.check("violation", source, "--unroll", "2", "--engine", "sat")
        self.assertEqual(report["repair"]["status"], "unproved")
        self.assertRegex(report["text"], "Not proved: .* is incomplete")

    def test_it_is_not_sought_in_vain_or_unasked(self):
        self.assertNotIn("repair", self.check("violation", two_threads("int x;", "x++;", "x++;")))
        self.assertNotIn("repair",
                         self.check("violation", message("relaxed", "acquire"), "--no-repair"))

    def test_sarif_and_html(self):
        source = message("relaxed", "acquire")
        self.check("violation", source, "--sarif", "a.sarif", "--coverage")
        result = json.loads((self.folder / "a.sarif").read_text())["runs"][0]["results"][0]
        (change,) = result["fixes"][0]["artifactChanges"]
        self.assertEqual(change["artifactLocation"]["uri"], "a.c")
        self.assertEqual(change["replacements"], [{
            "deletedRegion": {"startLine": 3, "startColumn": 1, "endLine": 4, "endColumn": 1},
            "insertedContent": {"text": message("release", "acquire").splitlines(True)[2]}}])
        self.assertRegex((self.folder / "plait-out/report.html").read_text(),
                         r"(?s)To fix it.*<ins>[^<]*&amp;flag, 1, memory_order_release")


if __name__ == "__main__":
    unittest.main()
