"""--suppressions, --ignore and --volatile, from the command line to the report and the replay."""

import unittest

from harness import PlaitTest, two_threads

LIBRARY = """int hits;
static void bump(int *counter) { ++*counter; }
void count_hit(void) { bump(&hits); }
"""
RACY = two_threads("void count_hit(void); extern int hits; int other;", "count_hit();", "hits = 5;")


class Suppressions(PlaitTest):
    def suppress(self, verdict, text, source=RACY, *words):
        return self.check(verdict, source, self.write("lib/stats.c", LIBRARY), "--suppressions",
                          self.write("my races.txt", text), *words)

    def test_what_matches(self):
        for line in ("race:bump", "race:count_hit", "race:worker", "race:main", "race:^hits$",
                     "race:stats.c", "race:lib/", "race:*/work/lib/st*.c$", "race:^co*hit$",
                     "race_top:bump", "race_top:stats.c", "  race: unt_h  "):
            with self.subTest(line):
                report = self.suppress("verified", line)
                [entry] = report["left_out"]
                self.assertEqual(entry["cause"], "suppressed-races")
                self.assertTrue(entry["locations"])
                self.assertIn(line.replace(" ", ""), report["text"])
                self.assertNotIn("Covers assertions, data races", report["text"])

    def test_what_does_not(self):
        for line, is_unused in (("race_top:count_hit", False), ("race_top:hits", True),
                                ("race:^ump", True), ("race:bum$", True), ("race:b.mp", True),
                                ("race:work$", True), ("race:lib", True), ("race:(*[", True)):
            with self.subTest(line):
                report = self.suppress("violation", line)
                self.assertEqual(f"{line} matches no function" in report["text"], is_unused)

    def test_a_function_of_the_c_library(self):
        source = two_threads("char text[8];", 'strcpy(text, "a");', "memset(text, 0, 8);")
        for line in ("race:strcpy", "race_top:memset"):
            self.suppress("verified", line, source)
        self.suppress("violation", "race:strlen", source)

    def test_other_violations_are_found_and_replay_without_the_file(self):
        declarations = "void count_hit(void); extern int hits; int other;"
        for kind, source in (
                ("assertion", two_threads(declarations, "count_hit();", "count_hit();",
                                          "assert(hits == 2);")),
                ("data-race", two_threads(declarations, "count_hit(); hits = 1;",
                                          "count_hit(); other = hits;"))):
            for engine in ("sat", "search"):
                report = self.suppress("violation", "race:count_hit", source, "--engine", engine,
                                       "--no-warmup")
                [violation] = report["violations"]
                (self.folder / "my races.txt").unlink()
                for files in ([], ["a.c", "lib/stats.c"]):
                    replayed = self.expect("violation", "replay", violation["schedule"], *files)
                    self.assertEqual(replayed["violations"][0]["kind"], kind)
                    self.assertNotIn("has changed", replayed["text"])

    def test_the_format(self):
        report = self.suppress("verified", "\ufeff# größe\r\n\r\ndeadlock:f\r\nrace:bump\r\n")
        self.assertRegex(report["notes"][0], "my races.txt:3: `deadlock:f` does not apply")
        self.suppress("verified", "# Known\rrace:bump\r")
        for text in ("\nbump", "\nrace:", "\nraces:bump", "\nRace:bump"):
            self.assertRegex(self.suppress("refused", text)["reason"], "txt:2: .* no suppression")
        self.assertIn("UTF-8", self.suppress("refused", "race:a".encode("utf-16"))["reason"])
        for path in ("missing.txt", "lib"):
            self.assertIn(path, self.check("refused", RACY, "--suppressions", path)["reason"])
        self.assertIn("is an input",
                      self.suppress("refused", "race:a", RACY, "--sarif", "my races.txt")["reason"])


class Annotations(PlaitTest):
    def test_the_verdict_names_them(self):
        source = two_threads(
            "#include <sanitizer/tsan_interface.h>\nint x;\n"
            '__attribute__((no_sanitize("thread"))) int peek(void) { return x; }',
            "x = 1; __tsan_release(&x);", "peek();")
        report = self.check("verified", source)
        causes = {entry["cause"]: entry["text"] for entry in report["left_out"]}
        self.assertIn("peek", causes["unsanitized-functions"])
        self.assertIn("__tsan_release", causes["annotations"])

    def test_a_flag_switches_them_on(self):
        source = two_threads(
            "#if __has_feature(thread_sanitizer)\n__attribute__((no_sanitize_thread))\n#endif\n"
            "void set(void) { static int x; x = 1; }", "set();", "set();")
        self.violation("data-race", source)
        self.check("verified", source, "--", "-fsanitize=thread")

    def test_ignoring_must_pair_up(self):
        declarations = ("void __tsan_ignore_thread_begin(void), __tsan_ignore_thread_end(void);"
                        "atomic_int flag; int x;")
        for main in ("if (flag) __tsan_ignore_thread_begin(); x = 1;",
                     "__tsan_ignore_thread_end();"):
            report = self.check("refused", two_threads(declarations, "flag = 1;", main))
            self.assertRegex(report["reason"], "a.c:5: .*annotations")


class IgnoredKinds(PlaitTest):
    LOCKS = "pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER; atomic_int flag, never;"
    BLOCKS = "pthread_mutex_lock(&m); pthread_mutex_lock(&m);"
    SPINS = "while (!never);"

    def test_each_kind_is_named_and_saved(self):
        source = two_threads(
            self.LOCKS + " int x;", "x = 1; flag = 1;",
            "int unset, *block = malloc(4); x = unset + *block; pthread_mutex_unlock(&m);"
            f"if (flag) {{ if (flag == x) {{ {self.BLOCKS} }} {self.SPINS} }}")
        kinds = ["data-race", "uninitialized-read", "deadlock", "livelock", "lock-misuse"]
        words = [word for kind in kinds for word in ("--ignore", kind)]
        report = self.check("verified", source, *words, "--export-schedules")
        replayed = self.expect("verified", "replay", "plait-out/schedules")
        for each in (report, replayed):
            self.assertEqual([entry["kinds"] for entry in each["left_out"]], [[k] for k in kinds])
        self.assertIn("each gave 0", report["text"])
        for kind in kinds:
            self.violation(kind, source, *[f"--ignore={k}" for k in kinds if k != kind])

    def test_deadlock_and_livelock_do_not_hide_each_other(self):
        polls = "for (int seen = 0; !seen; flag++, flag--) seen = never;"
        for waits, engines in ((self.SPINS, ("sat", "search")), (polls, ("search",))):
            for first, second in ((self.BLOCKS, waits), (waits, self.BLOCKS)):
                source = two_threads(self.LOCKS, "flag = 1; flag = 2;",
                                     f"int f = flag; if (f == 0) {{ {first} }}"
                                     f"if (f == 1) {{ {second} }}")
                for engine in engines:
                    words = ("--engine", engine, "--no-warmup", "--ignore")
                    with self.subTest(source=source, engine=engine):
                        self.violation("livelock", source, *words, "deadlock")
                        self.violation("deadlock", source, *words, "livelock")
                        self.check("verified", source, *words, "deadlock", "--ignore", "livelock")

    def test_a_call_that_can_be_cancelled_blocks_and_does_not_spin(self):
        declarations = "#include <semaphore.h>\nsem_t s; _Atomic int flag, never;"
        polls = "while (!flag) { never++; never--; }"
        for before, engines in (("", ("sat", "search")), (polls, ("search",))):
            source = two_threads(declarations, "flag = 1; flag = 2;",
                                 f"sem_init(&s, 0, 0); {before} if (flag == 1) sem_wait(&s);",
                                 "if (never) pthread_cancel(pthread_self());")
            for engine in engines:
                words = ("--engine", engine, "--no-warmup", "--ignore")
                with self.subTest(source=source, engine=engine):
                    self.violation("deadlock", source, *words, "livelock")
                    self.check("verified", source, *words, "deadlock")

    def test_ignoring_misuse_makes_no_fence_of_a_spinlock(self):
        source = two_threads("pthread_spinlock_t s;", "", "pthread_spin_init(&s, 0);"
                             "pthread_spin_lock(&s); pthread_spin_unlock(&s);")
        self.check("verified", source, "--ignore", "lock-misuse")
        report = self.check("refused", source, "--ignore", "lock-misuse", "--model", "tso")
        self.assertIn("spinlock", report["reason"])

    def test_a_program_that_never_ends_is_not_verified(self):
        for kind, main in (("deadlock", self.BLOCKS), ("livelock", self.SPINS)):
            report = self.check("incomplete", two_threads(self.LOCKS, "", main), "--ignore", kind)
            self.assertIn("no run gets to the end", report["reason"])

    def test_other_kinds_are_refused(self):
        self.assertIn("lock-misuse", self.check("refused", RACY, "--ignore", "crash")["reason"])


class Volatile(PlaitTest):
    def test_what_becomes_atomic(self):
        for declaration, access, is_atomic in (
                ("volatile char x;", "x = 1;", True),
                ("struct { long a; void *volatile p; } x;", "x.p = 0;", True),
                ("int x;", "*(volatile int *)&x = 1;", True),
                ("int x;", "x = 1;", False),
                ("volatile struct { int a : 3; } x;", "x.a = 1;", False),
                ("volatile struct s { int a; } x; struct s y;", "x = y;", False),
                ("volatile __int128 x;", "x = 1;", False),
                ("volatile struct __attribute__((packed)) { char c; int a; } x;", "x.a = 1;",
                 False)):
            with self.subTest(declaration):
                source = two_threads(declaration, access, access)
                self.assertEqual("--volatile" in self.violation("data-race", source)["text"],
                                 is_atomic)
                report = self.check("verified" if is_atomic else "violation", source,
                                    "--volatile", "relaxed")
                self.assertEqual([entry["cause"] for entry in report["left_out"]],
                                 ["volatile-as-atomic", "weak-orders"] * is_atomic)

    def test_only_acquire_release_orders(self):
        source = two_threads("volatile int flag; int x;", "x = 1; flag = 1;", "if (flag) x = 2;")
        self.violation("data-race", source, "--volatile", "relaxed")
        self.check("verified", source, "--volatile", "acquire-release")


if __name__ == "__main__":
    unittest.main()
