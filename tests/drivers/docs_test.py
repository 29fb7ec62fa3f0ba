"""The docs say what plait does."""

import re
import shutil
import unittest

from harness import PROJECT, PlaitTest


class Docs(PlaitTest):
    def test_the_reference_names_every_option(self):
        reference = (PROJECT / "docs/usage.md").read_text()
        for command in ("check", "relax", "replay", "instrument"):
            text = self.plait(command, "--help")[1].split("Reductions")[0]
            options = re.findall(r"^  (-[a-z-]+)", text, re.MULTILINE)
            self.assertGreater(len(options), 3)
            for option in options:
                self.assertIn(f"`{option}", reference)

    def test_the_readme_shows_real_output(self):
        def headlines(text):
            """Which failing schedule is found first, and how soon, may change."""
            return [re.sub(r"\(.*\)$|thread \d|reads|writes", "", line)
                    for line in text.splitlines()[:2]]

        shutil.copytree(PROJECT / "examples", self.folder / "examples")
        sessions = re.findall(r"^\$ build/bin/plait (check .*)\n([^$`]*)",
                              (PROJECT / "README.md").read_text(), re.MULTILINE)
        self.assertEqual(len(sessions), 4)
        for command, shown in sessions:
            self.assertEqual(headlines(self.plait(*command.split())[1]), headlines(shown))

    def test_the_example_shows_the_real_problem(self):
        page = (PROJECT / "docs/example.md").read_text()
        shutil.copytree(PROJECT / "examples", self.folder / "examples")
        self.expect("violation", *re.search(r"^    plait (check .*)", page, re.M)[1].split())
        self.assertEqual((self.folder / "problem.txt").read_text(),
                         re.search(r"```text\n(.*?)```", page, re.DOTALL)[1])


if __name__ == "__main__":
    unittest.main()
