"""SARIF, Graphviz, DIMACS, certificates and the line of progress."""

import json
import signal
import subprocess
import unittest
from urllib.parse import unquote
from xml.etree import ElementTree

from drat import refutes
from harness import RACY, SAFE, PlaitTest, two_threads

ODD_NAME = 'a "b" \\N &amp; é#.c'


class Exports(PlaitTest):
    def sarif(self, status, *words):
        result = self.plait(*words, "--sarif", "-")
        self.assertEqual(result[0], status, result[2])
        log = json.loads(result[1])
        self.assertEqual(log["version"], "2.1.0")
        return log["runs"][0]

    def test_sarif_has_the_trace_as_thread_flows(self):
        run = self.sarif(1, "check", self.write(ODD_NAME, RACY), "--json", "report.json")
        [violation] = json.loads((self.folder / "report.json").read_text())["violations"]
        [result] = run["results"]
        self.assertEqual(result["ruleId"], run["tool"]["driver"]["rules"][0]["id"])
        place = result["locations"][0]["physicalLocation"]
        self.assertRegex(place["artifactLocation"]["uri"], r"^[A-Za-z0-9%.]+$")
        self.assertEqual(unquote(place["artifactLocation"]["uri"]), ODD_NAME)
        self.assertEqual(place["region"]["startLine"], violation["locations"][0]["line"])
        steps = sorted((step["executionOrder"], flow["id"], step["location"]["message"]["text"])
                       for flow in result["codeFlows"][0]["threadFlows"]
                       for step in flow["locations"])
        self.assertEqual([step[1:] for step in steps],
                         [(violation["threads"][step["thread"]], step["text"])
                          for step in violation["trace"]])
        self.assertEqual(self.sarif(1, "replay", violation["schedule"])["results"], [result])

    def test_sarif_tells_a_proof_from_no_answer(self):
        for status, source in [(0, SAFE), (2, "int main(void) { return }")]:
            run = self.sarif(status, "check", self.write("a.c", source))
            self.assertEqual(run["results"], [])
            self.assertEqual(run["invocations"][0]["executionSuccessful"], status == 0)

    def test_no_export_replaces_a_source(self):
        for option in ("--sarif", "--graphviz", "--dimacs"):
            self.check("refused", SAFE, option, "a.c")
            self.assertEqual((self.folder / "a.c").read_text(), SAFE)
            self.assertIn("standard output", self.check("refused", SAFE, option, "-")["reason"])

    def test_dot_draws_the_event_graph(self):
        report = self.expect("verified", "check", self.write(ODD_NAME, two_threads(
            "atomic_int x, y;", "x = 1;", "if (x) y = 1;")), "--graphviz", "graph.dot")
        picture = ElementTree.fromstring(subprocess.run(
            ["dot", "-Tsvg", "graph.dot"], cwd=self.folder, check=True, capture_output=True).stdout)
        self.assertEqual(len(picture.findall(".//*[@class='node']")), report["stats"]["events"])
        self.assertLessEqual({"thread 1", "store x", "branch x", "true", "false", f"{ODD_NAME}:3"},
                             set(picture.itertext()))

    def test_the_closing_formula_is_unsatisfiable(self):
        self.check("verified", SAFE, "--dimacs", "formula.cnf")
        header = (self.folder / "formula.cnf").read_text().split("\n", 1)[0]
        self.assertRegex(header, r"^p cnf \d\d+ \d\d+$")
        solver = subprocess.run(["cadical", "-q", "formula.cnf"], cwd=self.folder, check=False,
                                capture_output=True, text=True)
        self.assertEqual(solver.stdout, "s UNSATISFIABLE\n")

    def test_a_violation_has_no_closing_formula(self):
        report = self.check("violation", RACY, "--dimacs", "formula.cnf")
        self.assertIn("formula.cnf was not written", report["notes"][0])
        self.assertFalse((self.folder / "formula.cnf").exists())

    def certificate(self, source):
        report = self.check("verified", source, "--certify", "new folder/proof")["certificate"]
        self.assertEqual(len(list((self.folder / "new folder/proof").iterdir())), 2)
        return report["trivial"], *((self.folder / report[name]).read_text()
                                    for name in ("formula", "proof"))

    def test_a_checker_accepts_a_certificate_and_no_damaged_one(self):
        trivial, formula, proof = self.certificate(SAFE)
        self.assertFalse(trivial)
        self.assertTrue(refutes(formula, proof))
        steps = proof.splitlines(keepends=True)
        self.assertFalse(refutes(formula, "".join(steps[:len(steps) // 10])))
        self.assertFalse(refutes(formula, "-1 0\n" + proof))
        self.assertFalse(refutes(formula[:formula.index("\n", len(formula) // 2)], proof))

    def test_a_proof_without_the_solver_has_a_trivial_certificate(self):
        self.certificate(SAFE)
        trivial, formula, proof = self.certificate(two_threads("int x;", "x = 1;", ""))
        self.assertTrue(trivial)
        self.assertTrue(refutes(formula, proof))

    def test_only_a_proof_has_a_certificate(self):
        report = self.check("violation", RACY, "--certify", "proof")
        self.assertIn("no certificate", report["notes"][0])
        self.check("refused", SAFE, "--certify", "proof", "--engine", "search")
        self.assertFalse((self.folder / "proof").exists())
        self.assertIn("a.c", self.check("refused", SAFE, "--certify", "a.c")["reason"])
        self.assertEqual((self.folder / "a.c").read_text(), SAFE)

    def test_a_terminal_shows_progress_and_loses_it_again(self):
        # The solver would have to factor a prime that no run can show it.
        source = two_threads(
            "atomic_int bit; unsigned long a, b;", "bit = 1; bit = 0;" * 64,
            "for (int i = 0; i < 31; i++) { a = 2 * a + bit; b = 2 * b + bit; }",
            "assert(a * b != 2305843009213693951);")
        process, shown = self.start_on_terminal("check", self.write("a.c", source))
        self.wait_until(lambda: b"open goal" in shown(), shown, process)
        process.send_signal(signal.SIGINT)
        output = process.communicate()[0].decode()
        self.wait_until(lambda: shown().endswith(b"\r\x1b[K"), shown)
        self.assertRegex(shown(), rb"searching: \d+ s, \d+ runs?, \d+ events")
        self.assertRegex(output, r"SIGINT\n  a\.c:7: still open: whether a branch")


if __name__ == "__main__":
    unittest.main()
