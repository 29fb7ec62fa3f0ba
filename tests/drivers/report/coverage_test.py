"""The lcov file, and the HTML report as a browser shows it."""

import html
import json
import re
import subprocess
import unittest

from browser import Browser
from harness import PROJECT, RACY, PlaitTest, two_threads

# A line that ends in "// dead" is one that no schedule reaches.
PROGRAM = """#include "prelude.h"
atomic_int x, turn; int cells[3];
static int unused(int n) { // dead
    return n + 1; // dead
}
static int sign(int n) {
    if (n < 0)
        return -1; // dead
    return n > 0;
}
void *worker(void *argument) {
    x = 1;
    x = 2;
    x = 3;
    return argument;
}
int main(void) {
    for (int i = 0; i < 3; i++)
        cells[i] = i;
    pthread_t t;
    pthread_create(&t, NULL, worker, NULL);
    for (;;) {
        int seen = x;
        if (seen == 2 && x == 3)
            break;
        if (seen > x)
            continue; // dead
        if (seen == 7) {
        }
        if (sizeof seen == 1)
            puts("small"); // dead
        switch (sign(seen)) {
        case -1:
            turn = 1; // dead
            break; // dead
        default:
            turn = 2;
        }
        break;
    }
    pthread_join(t, NULL);
    exit(0);
    return 1; // dead
}
"""
HOSTILE = '</td></text><script>document.title="run"</script><img src=x> &amp; \\N "'


def line_of(text):
    return PROGRAM[:PROGRAM.index(text)].count("\n") + 1


class Coverage(PlaitTest):
    def records(self, tag):
        text = (self.folder / "plait-out/coverage.info").read_text()
        return [entry.split(",") for entry in re.findall(rf"^{tag}:(.*)$", text, re.MULTILINE)]

    def counts(self):
        return {int(line): int(count) for line, count in self.records("DA")}

    def page(self):
        return (self.folder / "plait-out/report.html").read_text()

    def test_exactly_the_dead_lines_are_unreachable(self):
        dead = {number for number, line in enumerate(PROGRAM.splitlines(), 1) if "// dead" in line}
        for words in ([], ["--no-warmup"], ["--model", "tso"]):
            report = self.check("verified", PROGRAM, "--coverage", *words)
            counts = self.counts()
            self.assertEqual({line for line, count in counts.items() if count == 0}, dead)
            self.assertGreater(counts[line_of("break;")], 0)
            self.assertTrue(report["coverage"]["rest_unreachable"])
            shown = re.findall(r'id="f0-(\d+)" class="unreachable"', self.page())
            self.assertEqual(set(map(int, shown)), dead)
            # The set-up runs once, and the worker in every run.
            self.assertEqual(counts[line_of("cells[i] = i")], 3)
            self.assertEqual(counts[line_of("x = 1")], report["stats"]["executions"])

    def test_exported_schedules_reproduce_the_coverage(self):
        def reached():
            return ({line for line, count in self.counts().items() if count},
                    [entry[:3] for entry in self.records("BRDA") if entry[3] not in ("0", "-")])

        self.check("verified", PROGRAM, "--coverage", "--export-schedules")
        checked = reached()
        report = self.expect("verified", "replay", "plait-out/schedules", "--coverage")
        self.assertFalse(report["coverage"]["rest_unreachable"])
        self.assertNotIn("proved", self.page())
        self.assertEqual(reached(), checked)

    def test_functions_branches_and_genhtml(self):
        self.check("verified", PROGRAM, "--coverage")
        self.assertEqual({name: count != "0" for count, name in self.records("FNDA")},
                         {"main": True, "sign": True, "unused": False, "worker": True})

        def taken(text):
            return [count != "0" for line, _, _, count in self.records("BRDA")
                    if int(line) == line_of(text)]

        self.assertEqual(taken("n < 0"), [False, True])
        self.assertEqual(taken("seen == 2"), [True] * 4)
        self.assertEqual(taken("seen == 7"), [])
        result = subprocess.run(
            ["genhtml", "--branch-coverage", "-o", "pages", "plait-out/coverage.info"],
            cwd=self.folder, check=True, capture_output=True, text=True)
        self.assertEqual(result.stderr, "")
        self.assertIn("3 of 4 functions", result.stdout)

    def test_a_line_that_ran_has_a_branch_that_ran_or_none(self):
        """lcov 2 rejects anything else."""
        self.check("verified", "int x, y;\nint main(void) {\nif (0 && x) y = 1;\n"
                   "if (x && y) y = 2;\n}", "--coverage")
        self.assertTrue(self.counts()[3])
        self.assertEqual([(line, count) for line, _, _, count in self.records("BRDA")],
                         [("4", "0"), ("4", "1"), ("4", "-"), ("4", "-")])
        self.assertEqual(self.records("BRF"), [["4"]])

    def test_code_that_only_some_schedules_unblock_is_reached(self):
        self.check("verified", two_threads(
            "pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER; int n;",
            "pthread_mutex_lock(&m);\nn = 1; pthread_mutex_unlock(&m);",
            "pthread_mutex_lock(&m); exit(0);"), "--coverage", "--no-warmup")
        self.assertGreater(self.counts()[4], 0)

    def test_what_an_idle_count_decides_is_not_called_unreachable(self):
        source = two_threads("atomic_int go; static void rest(void) {\nsched_yield(); }",
                             "for (int n = 0; !go; n++)\nif (n > 99)\nrest();\n", "go = 1;")
        report = self.check("verified", "#include <sched.h>\n" + source, "--coverage")
        self.assertTrue(report["coverage"]["rest_unreachable"])
        self.assertNotIn(0, self.counts().values())

    def test_an_incomplete_search_proves_nothing(self):
        source = two_threads("atomic_int go, n;", "while (!go) if (++n == 9)\nn = 0;\n", "go = 1;")
        report = self.check("incomplete", source, "--coverage", "--unroll", "3", "--no-cycles")
        self.assertFalse(report["coverage"]["rest_unreachable"])
        self.assertIn('id="f0-4" class="unreached"', self.page())
        self.assertNotIn("proved", self.page())

    def test_a_load_lists_its_stores(self):
        self.check("verified", two_threads(
            "atomic_int x; int mine;", "x = 1;", "if (x) mine++;"), "--coverage")
        row = re.search(r'id="f0-5".*', self.page())[0]
        self.assertIn('<code>x</code> read from the initial state or <a href="#f0-3">line 3</a>',
                      row)
        self.assertNotIn("<code>mine", row)

    def test_probes_change_no_schedule(self):
        for example in sorted(PROJECT.glob("examples/*_broken.c")):
            saved = []
            for words in ([], ["--coverage"]):
                report = self.expect("violation", "check", str(example), *words)
                path = self.folder / report["violations"][0]["schedule"]
                saved.append(json.loads(path.read_text()))
            self.assertEqual(*saved)

    def test_line_endings_and_encodings(self):
        self.check("verified", PROGRAM, "--coverage")
        clean = self.counts()
        for ending in (b"\r\n", b"\r"):
            source = PROGRAM.encode().replace(b"// dead", b"// \xe9").replace(b"\n", ending)
            self.check("verified", b"\xef\xbb\xbf" + source, "--coverage")
            self.assertEqual(self.counts(), clean)
            self.assertRegex(self.page(),
                             rf'id="f0-{line_of("x = 2")}".*<td[^>]*>    x = 2;(<td>|\n)')

    def test_a_folder_that_cannot_be_made(self):
        self.write("plait-out", "")
        status, output, errors = self.plait("check", self.write("a.c", PROGRAM), "--coverage")
        self.assertEqual(status, 2)
        self.assertIn("verified", output)
        self.assertIn("cannot make the folder plait-out", errors)

    def test_in_a_browser_a_step_leads_to_its_line(self):
        name = self.write('<b>"&.c', RACY.replace("counter++", f"counter/*{HOSTILE}*/++", 1)
                          + f"// {HOSTILE}\n")
        report = self.expect("violation", "check", name, "--coverage")
        line = report["violations"][0]["locations"][0]["line"]
        self.assertIn(html.escape(HOSTILE), self.page())
        with Browser(self.folder / "profile") as browser:
            browser.open(self.folder / "plait-out/report.html")
            self.assertEqual(browser.evaluate("document.querySelectorAll('.lane').length"), 3)
            self.assertEqual(browser.evaluate("document.querySelector('script, img')"), None)
            self.assertIn(name, browser.evaluate("document.body.innerText"))
            browser.click(".step.marked")
            cells = browser.await_value(
                "[...document.querySelector(':target')?.cells ?? []].map(c => c.textContent)")
        self.assertEqual(cells[0], str(line))
        self.assertEqual(cells[2], (self.folder / name).read_text().splitlines()[line - 1])


if __name__ == "__main__":
    unittest.main()
