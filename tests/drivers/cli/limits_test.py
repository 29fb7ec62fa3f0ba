"""Each limit of docs/limits.md ends in a refusal or `incomplete`, and leaves room below it."""

import os
import unittest

from harness import SAFE, PlaitTest, two_threads


def with_threads(count):
    return f"""#include "prelude.h"
void *worker(void *unused) {{ return unused; }}
int main(void) {{ pthread_t t; for (int i = 0; i < {count}; i++) {{
pthread_create(&t, NULL, worker, NULL); }} }}
"""


class Limits(PlaitTest):
    def test_the_size_of_a_file(self):
        os.truncate(self.folder / self.write("a.c", SAFE), (64 << 20) + 1)
        self.assertIn("larger than 64 MiB", self.expect("refused", "check", "a.c")["diagnostics"])

    def test_the_size_of_the_code(self):
        source = "int main(void) {\nchar table[] = {[0 ... 1000000] = 1};\nreturn table[0]; }"
        self.assertRegex(self.check("refused", source)["diagnostics"],
                         "a.c:2: .* exceeds 1000000 operations")

    def test_nested_brackets(self):
        source = f"int main(void) {{ return {'(' * 300}0{')' * 300}; }}"
        self.assertIn("-fbracket-depth", self.check("refused", source)["diagnostics"])
        self.check("verified", source, "--", "-fbracket-depth=400")

    def test_long_chains(self):
        self.check("verified", f"int main(void) {{ return {'!' * 10_000}0; }}")
        report = self.check("refused", f"int main(void) {{ return {'!' * 2_000_000}0; }}")
        self.assertIn("nested too deeply", report["reason"])

    def test_threads(self):
        self.check("verified", with_threads(200))
        self.assertRegex(self.check("incomplete", with_threads(4096))["reason"],
                         "a.c:4: .* too many threads")

    def test_the_steps_of_a_thread(self):
        loop = "for (long i = 0; i != -1; i++) atomic_thread_fence(memory_order_seq_cst);"
        source = two_threads("", loop, "")
        self.assertRegex(self.check("incomplete", source)["reason"], "a.c:3: .* length of one run")

    def test_the_size_of_an_object(self):
        self.check("verified", two_threads("", "assert(!malloc((1L << 32) + 1));", ""))
        report = self.check("refused", "char big[(1L << 32) + 1];\nint main(void) { return *big; }")
        self.assertRegex(report["reason"], "a.c:1: .*4 GiB")

    def test_the_memory_of_plait(self):
        report = self.check("incomplete", SAFE, "--memory-limit", "1")
        self.assertIn("--memory-limit", report["reason"])

    def test_the_memory_of_the_program(self):
        source = """#include "prelude.h"
int main(void) { for (;;) {
    for (char *p = malloc(1 << 24), *end = p + (1 << 24); p < end; p += 4096) *p = 1; } }"""
        report = self.check("incomplete", source, "--memory-limit", "400", "--unroll", "1000")
        self.assertIn("400 MB (--memory-limit)", report["reason"])


if __name__ == "__main__":
    unittest.main()
