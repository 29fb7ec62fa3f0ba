"""A race's report points at the orders that were too weak, and only at those."""

import unittest

from harness import PlaitTest

PROGRAM = """#include "prelude.h"
#define STORE(x, v, order) atomic_store_explicit(&x, v, memory_order_##order)
#define ADD(x, order) atomic_fetch_add_explicit(&x, 1, memory_order_##order)
#define AWAIT(x, v, order) while (atomic_load_explicit(&x, memory_order_##order) != v) {}
#define FENCE(order) atomic_thread_fence(memory_order_##order)
atomic_int flag, other; int data, seen; pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
void *writer(void *p) { data = 1; %s; return p; }
void *relay(void *p) { %s; return p; }
void *reader(void *p) { %s; seen = data; return p; }
int main(void) { pthread_t t[3]; pthread_create(t, 0, writer, 0);
    pthread_create(t + 1, 0, relay, 0); pthread_create(t + 2, 0, reader, 0);
    for (int i = 0; i < 3; i++) pthread_join(t[i], 0); }
"""


class WeakOrders(PlaitTest):
    def blamed(self, writer, relay, reader, *words):
        self.race = self.violation("data-race", PROGRAM % (writer, relay, reader), *words)
        return [(access["function"], access["order"], access["needed_order"])
                for access in self.race.get("too_weak", [])]

    def test_a_relaxed_store(self):
        for model in ("sc", "tso"):
            self.assertEqual(self.blamed("STORE(flag, 1, relaxed)", "", "AWAIT(flag, 1, acquire)",
                                         "--model", model), [("writer", "relaxed", "release")])
            self.assertIn("a.c:7: thread 1 (writer) writes flag with relaxed order; it needs "
                          "release, or a release fence before it\n", self.race["text"])
            self.assertRegex(self.race["text"], r"\n! .*writes flag = 1 \(too weak: needs release")

    def test_both_sides(self):
        self.assertEqual(self.blamed("STORE(flag, 1, relaxed)", "", "AWAIT(flag, 1, relaxed)"),
                         [("writer", "relaxed", "release"), ("reader", "relaxed", "acquire")])

    def test_a_fence_counts_only_on_the_right_side_of_its_access(self):
        self.assertEqual(
            self.blamed("FENCE(release); STORE(flag, 1, relaxed)", "",
                        "FENCE(acquire); AWAIT(flag, 1, relaxed)"),
            [("reader", "relaxed", "acquire")])
        self.assertEqual(
            self.blamed("STORE(flag, 1, relaxed); FENCE(release)", "",
                        "AWAIT(flag, 1, relaxed); FENCE(acquire)"),
            [("writer", "relaxed", "release")])

    def test_an_update_continues_a_release_sequence(self):
        self.assertEqual(
            self.blamed("STORE(flag, 1, release)", "AWAIT(flag, 1, relaxed); ADD(flag, relaxed)",
                        "AWAIT(flag, 2, relaxed)"), [("reader", "relaxed", "acquire")])

    def test_a_store_ends_a_release_sequence(self):
        self.assertEqual(
            self.blamed("STORE(flag, 1, release)",
                        "AWAIT(flag, 1, acquire); STORE(flag, 2, relaxed)",
                        "AWAIT(flag, 2, acquire)"), [("relay", "relaxed", "release")])

    def test_a_chain_through_a_mutex(self):
        locked = "pthread_mutex_lock(&m); %s; pthread_mutex_unlock(&m)"
        self.assertEqual(
            self.blamed("STORE(flag, 1, release)",
                        "AWAIT(flag, 1, relaxed);" + locked % "seen = 1",
                        "for (int go = 0; !go;) {" + locked % "go = seen" + "; }"),
            [("relay", "relaxed", "acquire")])

    def test_an_update_that_needs_its_other_half(self):
        self.assertEqual(self.blamed("ADD(flag, acquire)", "", "AWAIT(flag, 1, acquire)"),
                         [("writer", "acquire", "acq_rel")])
        self.assertNotIn("fence", self.race["text"])

    def test_the_order_of_a_failure(self):
        self.assertEqual(
            self.blamed("STORE(flag, 1, release)", "",
                        "int old = 0; while (atomic_compare_exchange_strong_explicit(&flag, &old, "
                        "0, memory_order_acquire, memory_order_relaxed)) {}"),
            [("reader", "relaxed", "acquire")])
        self.assertIn("it needs acquire on failure", self.race["text"])

    def test_nothing_is_blamed_if_no_order_would_help(self):
        self.assertEqual(self.blamed("", "STORE(flag, 1, relaxed)", "AWAIT(flag, 1, relaxed)"), [])
        self.assertNotIn("weak", self.race["text"])

    def test_a_count_that_nobody_reads_is_not_blamed(self):
        self.assertEqual(
            self.blamed("ADD(other, relaxed); STORE(flag, 1, release)", "",
                        "AWAIT(flag, 1, relaxed); ADD(other, relaxed)"),
            [("reader", "relaxed", "acquire")])
        self.assertEqual(self.blamed("ADD(other, relaxed)", "", "ADD(other, relaxed)"), [])


if __name__ == "__main__":
    unittest.main()
