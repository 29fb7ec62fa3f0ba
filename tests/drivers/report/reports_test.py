"""What each kind of result tells the user."""

import unittest

from harness import PlaitTest, two_threads

MUTEXES = "pthread_mutex_t a = PTHREAD_MUTEX_INITIALIZER, b = PTHREAD_MUTEX_INITIALIZER;"


def locked(mutex, body):
    return f"pthread_mutex_lock(&{mutex}); {body} pthread_mutex_unlock(&{mutex});"


def lines(violation):
    return [location["line"] for location in violation["locations"]]


class Reports(PlaitTest):
    def assert_says(self, report, *parts):
        for part in parts:
            self.assertIn(part, report["text"])

    def test_assertion(self):
        violation = self.violation("assertion", two_threads(
            "atomic_int x; int cells[4]; int *_Atomic p;", "p = &cells[2]; x = -5;",
            "assert(x == 0);"))
        self.assertEqual(lines(violation)[0], 5)
        self.assert_says(violation, "x == 0", "starts thread 1 (worker)", "writes p = &cells[2]",
                         "writes x = -5", "reads x: -5", "replay plait-out/violation-1.json")

    def test_race(self):
        violation = self.violation("data-race", two_threads(
            MUTEXES + "int n;", locked("a", "n = 1;"), "n = 2;"))
        self.assertEqual(sorted(lines(violation)), [3, 5])
        self.assert_says(violation, "a.c:3: thread 1 (worker) writes n, holding a",
                         "a.c:5: main writes n, holding no mutex")

    def test_a_race_names_rwlocks(self):
        violation = self.violation("data-race", two_threads(
            "pthread_rwlock_t r, w; int n;", "pthread_rwlock_rdlock(&r); n = 1;",
            "pthread_rwlock_rdlock(&r); pthread_rwlock_unlock(&r); pthread_rwlock_trywrlock(&w); "
            "n = 2;"))
        self.assert_says(violation, "writes n, holding r for reading\n",
                         "main writes n, holding w for writing\n")

    def test_the_diagram_joins_each_wait_to_its_holder(self):
        self.violation("deadlock", two_threads(
            MUTEXES, locked("a", locked("b", "")), locked("b", locked("a", ""))), "--coverage")
        page = (self.folder / "plait-out/report.html").read_text()
        self.assertEqual(page.count('<path class="waits"'), 2)

    def test_deadlock(self):
        violation = self.violation("deadlock", two_threads(
            MUTEXES, locked("a", locked("b", "")), locked("b", locked("a", ""))))
        self.assert_says(violation, "for a, which thread 1 (worker) holds",
                         "for b, which main holds", "a.c:5: main locked b here")
        self.assertEqual({step["text"] for step in violation["trace"] if "marked" in step},
                         {"waits for a", "waits for b"})

    def test_livelock(self):
        violation = self.violation("livelock", two_threads("atomic_int go;", "while (!go) {}", ""))
        self.assertEqual(lines(violation), [3, 6])
        self.assert_says(violation, "thread 1 (worker) spins", "for thread 1 (worker) to end")

    def test_use_after_free(self):
        violation = self.violation("use-after-free", two_threads(
            "int *_Atomic p;", "p = malloc(8);", "", "free(p);\np[1] = 0;"))
        self.assertEqual(lines(violation), [8, 7, 3])
        self.assert_says(violation, "is freed here", "(8 bytes) is allocated here", "at byte 4",
                         "p = heap block from a.c:3")

    def test_a_fault_in_the_library_is_at_the_users_call(self):
        violation = self.violation("invalid-access", two_threads(
            "char small[2];", 'strcpy(small, "long");', ""))
        self.assertEqual(lines(violation), [3, 2])
        self.assertEqual({step["file"] for step in violation["trace"]}, {"a.c"})

    def test_a_bit_field_shows_no_neighbours(self):
        violation = self.violation("assertion", two_threads(
            "struct { unsigned low : 4, high : 4; } s = {1, 2};", "", "", "assert(s.high == 0);"))
        self.assertRegex(violation["text"], r"reads s\.high(: 2)?\n")

    def test_members_and_functions_have_their_names(self):
        violation = self.violation("assertion", two_threads(
            "struct { int n; struct { long a; pthread_mutex_t lock; } rows[2]; } table;"
            "void *_Atomic p; void job(void) {}",
            locked("table.rows[1].lock", "p = &table.rows[1]; p = job;"), "", "assert(!p);"))
        self.assert_says(violation, "locks table.rows[1].lock\n", "p = &table.rows[1]\n",
                         "p = job\n")

    def test_a_copy_names_its_source(self):
        violation = self.violation("data-race", two_threads(
            "struct { long a, b; } source, target;", "target = source;", "source.b = 1;"))
        self.assert_says(violation, "thread 1 (worker) reads source.b")

    def test_an_uninitialised_read_is_one_step(self):
        violation = self.violation("uninitialized-read", two_threads(
            "int x;", "int *p = malloc(4); x = *p;", ""))
        self.assertEqual([step["text"] for step in violation["trace"] if step["thread"] == 1],
                         ["reads *p"])
        self.assertIn("--ignore uninitialized-read", violation["text"])

    def test_a_member_array_is_not_taken_for_its_whole_block(self):
        for length in ("", "2"):
            violation = self.violation("assertion", two_threads(
                "struct slot { long count, pad; };"
                f"struct pool {{ long busy, size; struct slot slots[{length}]; }};", "",
                "struct pool *pool = calloc(3, sizeof(struct slot)); pool->busy = 1;"
                "for (int i = 0; i < 2; i++) { struct slot *s = &pool->slots[i]; s->count = 7; }",
                "assert(0);"))
            self.assertIn("writes pool->slots[1].count = 7", violation["text"])

    def test_a_refusal_has_its_line(self):
        report = self.check("refused", two_threads("int mystery(int);", "mystery(1);", ""))
        self.assertRegex(report["reason"], r"^a\.c:3: .*mystery")
        self.assertEqual(lines(report), [3])

    def test_a_bound_names_its_loop(self):
        report = self.check("incomplete", two_threads(
            "atomic_int go, n;", "while (!go) n++;", "go = 1;"), "--unroll", "3", "--no-cycles")
        self.assertRegex(report["reason"], r"^a\.c:3: .*3 iterations.*--unroll")

    def test_a_count_without_end_names_its_loop_and_not_the_wait_beside_it(self):
        report = self.check("incomplete", two_threads(
            "atomic_int go, n, beat;", "while (!go) n += 2;",
            "while (!n) beat ^= 1;\nassert(n % 2 == 0); go = 1;"), "--unroll", "3")
        self.assertRegex(report["reason"], r"^a\.c:3: this loop keeps changing .*--unroll$")

    def test_a_timeout_names_the_loop_that_takes_the_time(self):
        source = two_threads("atomic_long go, n;", "assert(n != 1); go = 1;",
                             "while (!go) n += 2;")
        report = self.check("incomplete", source, "--unroll", "10000", "--timeout", "4")
        self.assertIn("a.c:5: the schedule decides how often this loop", report["reason"])

    def test_assumptions_that_block_every_run(self):
        report = self.check("incomplete", two_threads(
            "void __VERIFIER_assume(int);", "__VERIFIER_assume(0);", ""))
        self.assertIn("assumptions", report["reason"])

    def test_output_is_of_the_failing_run_only(self):
        source = 'int main(void) { puts("one\\033[2J"); assert(PASS); }'
        source = '#include "prelude.h"\n' + source
        self.assertNotIn("one", self.check("verified", source, "-DPASS=1")["text"])
        self.assert_says(self.violation("assertion", source, "-DPASS=0"), "  one\\x1b[2J\n")
        report = self.check("verified", source, "-DPASS=1", "--show-output", "--save-output", "o")
        self.assertTrue(report["text"].startswith("one\x1b[2J\n"))
        self.assertEqual((self.folder / "o").read_text(), "one\x1b[2J\n")


if __name__ == "__main__":
    unittest.main()
