"""What a report under TSO says about store buffers."""

import unittest

from harness import PlaitTest, two_threads

FENCE = "atomic_thread_fence(memory_order_seq_cst);"


def store(name):
    return f"atomic_store_explicit(&{name}, 1, memory_order_release);"


def store_buffering(worker_fence="", main_fence="", after=""):
    """Each thread also overtakes a store to a variable of its own, which is harmless."""
    return two_threads(
        "atomic_int x, y, own[2]; int a, b;",
        f"{store('x')} {store('own[0]')} {worker_fence} a = y;",
        f"{store('y')} {store('own[1]')} {main_fence} b = x;", f"assert(a || b); {after}")


class StoreBuffers(PlaitTest):
    def bug(self, source, *words):
        return self.violation("assertion", source, "--model", "tso", *words)

    def test_the_overtaking_is_named_and_its_fence_works(self):
        halves = [((FENCE, ""), 5, "y", "x"), (("", FENCE), 3, "x", "y")]
        for fences, line, stored, loaded in halves:
            bug = self.bug(store_buffering(*fences))
            [overtaking] = bug["overtakings"]
            self.assertEqual(overtaking["store"]["text"], stored)
            self.assertEqual(overtaking["load"]["text"], loaded)
            self.assertEqual(overtaking["fence_before"]["line"], line)
            self.assertEqual(bug["sc_comparison"]["answer"], "needs-tso")
            for part in (f"writes {stored} = 1 (stays in the store buffer)", "needs TSO",
                         f"reads {loaded}: 0 (overtakes the store to {stored})",
                         f"commits its store to {stored}", f"a.c:{line}: atomic_thread_fence"):
                self.assertIn(part, bug["text"])
            self.assertNotIn("store to own", bug["text"].split("To fix it")[0])
        self.check("verified", store_buffering(FENCE, FENCE), "--model", "tso")

    def test_a_replay_shows_the_same_overtakings(self):
        bug = self.bug(store_buffering())
        [again] = self.expect("violation", "replay", bug["schedule"])["violations"]
        self.assertEqual(again["overtakings"], bug["overtakings"])
        self.assertNotIn("sc_comparison", again)

    def test_a_bug_that_sc_has_too_gets_no_fence(self):
        bug = self.bug(two_threads("atomic_int x;", store("x"), "assert(x == 0);"))
        self.assertEqual(bug["sc_comparison"]["answer"], "also-under-sc")
        self.assertNotIn("overtakings", bug)
        self.assertNotIn("atomic_thread_fence", bug["text"])

    def test_a_bound_under_sc_decides_nothing(self):
        bug = self.bug(store_buffering(after="for (;;) x++;"), "--unroll", "2")
        self.assertEqual(bug["sc_comparison"]["answer"], "undecided")
        self.assertIn("reached a bound", bug["text"])

    def test_sc_says_nothing_of_buffers(self):
        bug = self.violation("assertion", two_threads("atomic_int x;", store("x"), "assert(!x);"))
        self.assertNotIn("sc_comparison", bug)
        self.assertNotIn("buffer", bug["text"])


if __name__ == "__main__":
    unittest.main()
