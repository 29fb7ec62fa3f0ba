"""The search for other memory orders keeps to --timeout, and says what it has left undone."""

import unittest

from harness import PlaitTest

SECONDS = 10
# No check of `churn` ends.
PROGRAM = """#include "prelude.h"
atomic_ulong x; atomic_int data, flag;
void *mix(void *id) {
    for (int i = 0; i < 12; i++) x = (x * 6364136223846793005 + (long)id) ^ x >> 29;
    return id;
}
void churn(void) {
    pthread_t t[8];
    for (long i = 0; i < 8; i++) pthread_create(t + i, NULL, mix, (void *)(i + 1));
    for (int i = 0; i < 8; i++) pthread_join(t[i], NULL);
    assert(x != 0x0123456789abcdef);
}
int plain;
void *worker(void *p) { %s return p; }
int main(void) { pthread_t t; pthread_create(&t, NULL, worker, NULL); %s pthread_join(t, NULL); }
"""


class TimeLimit(PlaitTest):
    def timed(self, verdict, command, worker, main):
        report = self.expect(verdict, command, self.write("a.c", PROGRAM % (worker, main)),
                             "--timeout", str(SECONDS))
        self.assertLess(report["stats"]["seconds"], SECONDS + 4)
        return report

    def test_a_repair_stays_unproved(self):
        repair = self.timed("violation", "check",
                            "plain = 1; atomic_store_explicit(&flag, 1, memory_order_relaxed);",
                            "while (!flag) {} assert(plain); churn();")["repair"]
        self.assertEqual((repair["status"], len(repair["changes"])), ("unproved", 1))
        self.assertIn("--timeout", repair["reason"])

    def test_relax_keeps_what_it_has_proved(self):
        report = self.timed("incomplete", "relax", "data = 1; flag = 1;",
                            "if (flag && !data) churn();")
        self.assertIn("before every order had been tried", report["reason"])
        self.assertEqual({change["new_order"] for change in report["relax"]["changes"]},
                         {"release", "acquire"})
        self.assertEqual(len(report["relax"]["undecided"]), 4)


if __name__ == "__main__":
    unittest.main()
