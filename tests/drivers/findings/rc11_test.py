"""A bug under RC11 is explained, repaired, saved and replayed."""

import json
import subprocess
import unittest

import jsonschema
from harness import PROJECT, PlaitTest, two_threads

RC11 = ("--model", "rc11")
SEQLOCK = (PROJECT / "examples/seqlock_unfenced.c").read_text()


def put(name, value, order="relaxed"):
    return f"atomic_store_explicit(&{name}, {value}, memory_order_{order}); "


def get(name, order="relaxed"):
    return f"atomic_load_explicit(&{name}, memory_order_{order})"


def message(store="relaxed", load="relaxed"):
    return two_threads("atomic_int data, flag;",
                       put("data", 1) + put("data", 2) + put("flag", 1, store),
                       f"if ({get('flag', load)}) assert({get('data')} != 1);")


def answers(bug):
    return bug["sc_comparison"]["answer"], bug["tso_comparison"]["answer"]


class Explanations(PlaitTest):
    def test_an_old_value(self):
        bug = self.violation("assertion", message(), *RC11, "--coverage")
        [lag] = bug["lags"]
        self.assertEqual([(lag[part]["thread"], lag[part]["text"])
                          for part in ("load", "source", "missed")],
                         [(0, "reads data: 1"), (1, "writes data = 1"), (1, "writes data = 2")])
        self.assertEqual(answers(bug), ("not-under-sc", "not-under-tso"))
        for part in ("reads data: 1 (old: misses the store at line 3)", "This bug needs RC11",
                     "a.c:5: main reads data: 1, an old value from a.c:3; it misses the store at "
                     "a.c:3, where thread 1 (worker) writes data = 2"):
            self.assertIn(part, bug["text"])
        page = (self.folder / "plait-out/report.html").read_text()
        self.assertEqual(page.count('<path class="misses"'), 1)

    def test_a_store_that_goes_before_an_earlier_one(self):
        bug = self.violation("assertion", two_threads(
            "atomic_int x, y;", put("x", 1) + put("y", 2), put("y", 1) + put("x", 2),
            "assert(x != 1 || y != 1);"), *RC11, "--no-repair")
        [lag] = bug["lags"]
        self.assertRegex(lag["store"]["text"], "writes [xy] = 2")
        self.assertRegex(lag["missed"]["text"], "writes [xy] = 1")
        self.assertRegex(bug["text"], r"= 2 \(goes before the store at line [35]\)")

    def test_the_models_that_have_it_too(self):
        buffering = two_threads("atomic_int x, y; int a, b;", put("x", 1) + f"a = {get('y')};",
                                put("y", 1) + f"b = {get('x')};", "assert(a || b);")
        bug = self.violation("assertion", buffering, *RC11, "--no-repair")
        self.assertEqual(answers(bug), ("not-under-sc", "also-under-tso"))
        self.assertIn("and so on x86", bug["text"])
        report = self.check("violation", buffering.replace("a || b", "a && b"), *RC11)
        self.assertEqual(answers(report["violations"][0]), ("also-under-sc", "also-under-tso"))
        self.assertNotIn("repair", report)

    def test_a_race_behind_an_old_store_blames_that_store(self):
        """The second store releases, but the reader has only the first."""
        bug = self.violation("data-race", two_threads(
            "atomic_int flag, done; int data;",
            "data = 1; " + put("flag", 1) + put("flag", 2, "release") + put("done", 1),
            f"if ({get('done')} && {get('flag', 'acquire')} == 1) data = 2;"), *RC11)
        [weak] = bug["too_weak"]
        self.assertIn("writes flag with relaxed order; it needs release", weak["text"])

    def test_a_weaker_model_is_offered_for_weaker_orders(self):
        for model in ("sc", "tso"):
            report = self.check("verified", message(), "--model", model)
            [entry] = report["left_out"]
            self.assertEqual((entry["cause"], [each["line"] for each in entry["locations"]]),
                             ("weak-orders", [3, 5]))
            self.assertIn("use --model rc11. See a.c:3, a.c:5.", report["text"])
        strong = two_threads("atomic_int x; pthread_mutex_t m;", "x++; pthread_mutex_lock(&m);",
                             "int old = 0; atomic_compare_exchange_strong(&x, &old, 2);")
        self.assertEqual(self.check("verified", strong)["left_out"], [])
        self.assertEqual(self.check("verified", message("release", "acquire"), *RC11)["left_out"],
                         [])


class Schedules(PlaitTest):
    def test_a_replay_shows_the_same_until_the_fix(self):
        bug = self.violation("assertion", message(), *RC11, "--no-repair")
        saved = json.loads((self.folder / bug["schedule"]).read_text())
        self.assertEqual(saved["lags"], [{"thread": 0, "access": 1, "stores": 1}])
        jsonschema.validate(saved, json.loads((PROJECT / "docs/schedule.schema.json").read_text()))
        [again] = self.expect("violation", "replay", bug["schedule"])["violations"]
        self.assertEqual((again["trace"], again["lags"]), (bug["trace"], bug["lags"]))
        self.write("a.c", message("release", "relaxed"))
        self.expect("violation", "replay", bug["schedule"])
        self.write("a.c", message("release", "acquire"))
        self.assertIn("cannot read the old stores",
                      self.expect("verified", "replay", bug["schedule"])["text"])

    def test_gdb_has_the_old_value(self):
        source = message().replace(f"assert({get('data')} != 1);",
                                   f"{{ int seen = {get('data')}; assert(seen != 1); }}")
        bug = self.violation("assertion", source, *RC11, "--no-repair")
        words = [f"--gdb-arg={word}" for word in ("-batch", "-ex", "print seen * 10 + data")]
        self.assertIn("$1 = 12", self.plait("replay", bug["schedule"], "--gdb", *words)[1])

    def test_an_export_covers_a_branch_that_needs_an_old_store(self):
        source = message().replace(f"assert({get('data')} != 1);",
                                   f"if ({get('data')} == 1)\nputs(\"old\");")
        coverage = self.check("verified", source, *RC11, "--export-schedules",
                              "--coverage")["coverage"]
        self.assertEqual(coverage["lines"]["reached"], coverage["lines"]["total"])
        replayed = self.expect("verified", "replay", "plait-out/schedules", "--coverage")
        self.assertEqual(replayed["coverage"]["lines"], coverage["lines"])


class Orders(PlaitTest):
    def test_one_fence_is_preferred_to_two_orders(self):
        repair = self.check("violation", SEQLOCK, *RC11)["repair"]
        self.assertEqual((repair["status"], len(repair["changes"])), ("proved", 1))
        subprocess.run(["patch", "-s", "-p1", "-i", repair["patch_file"]], cwd=self.folder,
                       check=True)
        self.assertIn("    atomic_thread_fence(memory_order_acquire);\n    unsigned after",
                      (self.folder / "a.c").read_text())
        self.expect("verified", "check", "a.c", *RC11)

    def test_a_repair_of_cxx(self):
        source = """#include <atomic>
            #include <cassert>
            #include <thread>
            constexpr auto loose = std::memory_order_relaxed;
            std::atomic<int> x, y;
            int main() {
                int seen = 0;
                std::thread other([&] {
                    x.store(1, loose);
                    seen = y.load(loose);
                });
                y.store(1, loose);
                int mine = x.load();
                other.join();
                assert(mine || seen);
            }"""
        repair = self.expect("violation", "check", self.write("a.cpp", source), *RC11, "--timeout",
                             "300")["repair"]
        self.assertEqual(repair["status"], "proved")
        subprocess.run(["patch", "-s", "-p1", "-i", repair["patch_file"]], cwd=self.folder,
                       check=True)
        self.expect("verified", "check", "a.cpp", *RC11)

    def test_relax_keeps_what_only_rc11_needs(self):
        self.write("a.c", message("seq_cst", "seq_cst"))
        for words, orders in (((), ["release", "acquire"]), (("--model", "sc"), ["relaxed"] * 2)):
            report = self.expect("verified", "relax", "a.c", *words)
            self.assertEqual([each["new_order"] for each in report["relax"]["changes"]], orders)
        self.assertIn("check with --model rc11", report["relax"]["patch"])


if __name__ == "__main__":
    unittest.main()
