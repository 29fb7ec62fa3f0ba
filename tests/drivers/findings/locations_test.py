"""A violation has a line of the user's even if no call of theirs is on the stack."""

import json
import unittest

from harness import PlaitTest

PROGRAM = """#include "prelude.h"
pthread_key_t key; pthread_t t;
void *run(void *p) { pthread_setspecific(key, (void *)1); return p; }
int main(void) {
%s
}"""


class Locations(PlaitTest):
    def test_failures_in_what_the_library_calls(self):
        for main, lines in (
                ("pthread_key_create(&key, free); pthread_create(&t, 0, run, 0);", [3]),
                ("pthread_create(&t, 0, (void *(*)(void *))free, (void *)1);", [5]),
                ("on_exit((void (*)(int, void *))free, 0); return 1;", [4, 5])):
            with self.subTest(main):
                report = self.check("violation", PROGRAM % main, "--sarif", "a.sarif")
                culprit = report["violations"][0]["locations"][0]
                self.assertEqual(culprit["file"], "a.c")
                self.assertIn(culprit["line"], lines)
                self.assertIn("after this line", culprit["text"])
                [result] = json.loads((self.folder / "a.sarif").read_text())["runs"][0]["results"]
                self.assertEqual(result["locations"][0]["physicalLocation"]["region"],
                                 {"startLine": culprit["line"]})


if __name__ == "__main__":
    unittest.main()
