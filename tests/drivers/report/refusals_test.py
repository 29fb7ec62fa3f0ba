"""Refusals come together, and their advice works."""

import os
import subprocess
import unittest

from harness import PlaitTest

MANY = """#include <sys/ptrace.h>
#include <unistd.h>
int score(int); void log_to(const char *); void unused(void); void disabled(void);
extern int level;
void never_called(void) { unused(); }
void finish(void) { log_to("end"); }
int main(void) {
    ptrace(PTRACE_TRACEME);
    if (0) disabled();
    if (score(1)) fork();
    log_to("again");
    finish();
    return level;
}
"""


class Refusals(PlaitTest):
    def test_all_that_a_run_may_reach_are_listed(self):
        report = self.check("refused", MANY)
        self.assertEqual([place["line"] for place in report["locations"]], [8, 6, 10, 10, 13])
        for text in (report["reason"], report["text"]):
            self.assertRegex(text, r"a.c:8: .*'ptrace'")
            self.assertRegex(text, r"a.c:6 and 1 more line: .*'log_to'")
            self.assertRegex(text, r"a.c:10: fork is not modelled")
            self.assertRegex(text, r"a.c:13: .*'level'")
            self.assertNotRegex(text, "unused|disabled")

    def test_one_refusal_lists_no_others(self):
        source = """void lone(void); int x;
            int get(int order) { return __atomic_load_n(&x, order); }
            int main(void) { lone(); lone(); return get(0); }"""
        self.assertNotIn("\n", self.check("refused", source)["reason"])

    def test_pure_is_suggested_only_where_it_makes_sense(self):
        for declaration, call in (("int f(char *);", 'f("")'), ("void f(int);", "f(1)"),
                                  ("int f(int, ...);", "f(1)"), ("int f(void);", "f()"),
                                  ("int setfsuid(int);", "setfsuid(0)"), ("", "f(1)")):
            with self.subTest(declaration):
                report = self.check("refused", f"{declaration}\nint main(void) {{ {call}; }}")
                self.assertNotIn("--pure", report["reason"])

    def test_following_the_advice_gives_a_verdict(self):
        source = "#include <assert.h>\nint score(int);\nint main(void) { assert(score(2) == 4); }"
        self.assertRegex(self.check("refused", source)["reason"], "with -l and give `--pure score`")
        self.write("score.c", "int score(int n) { return n * n; }")
        self.check("verified", source, "score.c")
        subprocess.run([os.environ["CC"], "-shared", "-fPIC", "score.c", "-o", "libscore.so"],
                       cwd=self.folder, check=True)
        self.check("verified", source, "--pure", "score", "-L.", "-lscore")

        source = "#include <sys/sysmacros.h>\nint main(void) { return gnu_dev_major(5); }"
        self.assertIn("`--pure gnu_dev_major`", self.check("refused", source)["reason"])
        self.check("verified", source, "--pure", "gnu_dev_major")

        source = "#include <sys/fsuid.h>\nint main(void) { return setfsuid(0); }\n"
        self.assertIn("define it in the test", self.check("refused", source)["reason"])
        self.check("verified", source + "int setfsuid(uid_t id) { return id; }")


if __name__ == "__main__":
    unittest.main()
