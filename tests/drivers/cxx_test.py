"""C++ as a user meets it: reports, what is found and refused, mixed programs, coverage and gdb."""

import json
import re
import unittest

from harness import PROJECT, PlaitTest

# Each argument picks one mistake, so that a single program of few headers serves for all.
MISTAKES = """#include <pthread.h>
#include <utility>
struct Pair { int set, unset; };
struct Flags { unsigned set : 3, unset : 4; };
struct Row { int cells[2]; int after; };
int missing(int); static int *address(int &&number) { return &number; }
static int through(const Pair *pair) { return pair->unset; }
static void *throwing(void *) { throw 1; }
int main(int, char **words) {
    int one = words[1][1] == 0, *escaped = nullptr, a, b = 1;
    Pair pair; pair.set = 1; Flags flags; flags.set = 1; Row row{}; pthread_t thread;
    switch (words[1][0]) {
        case 'a': std::swap(a, b); return b;
        case 'b': { Pair copy = pair; return copy.unset; }
        case 'c': { Pair *copy = new Pair(pair); return through(copy); }
        case 'd': return flags.set + flags.unset;
        case 'e': { int inner = 1; escaped = &inner; } return *escaped;
        case 'f': return b / (one - 1);
        case 'g': return row.cells[one + 1];
        case 'p': escaped = one ? address(b + 1) : nullptr; return *escaped;
        case 'q': { int &cell = row.cells[one + 1]; return cell; }
        case 'h': return missing(one);
        case 'o': return __atomic_load_n(&b, one ? __ATOMIC_RELEASE : __ATOMIC_RELAXED);
        case 'i': pthread_create(&thread, nullptr, throwing, nullptr); pthread_join(thread, 0);
    }
    for (int lap = 0; lap < 2; lap++) {
        int inner = lap;
        if (escaped) return *escaped;
        escaped = &inner;
    }
}
"""
QUEUE = """#include <atomic>
#include <cassert>
#include <memory>
#include <thread>
namespace shop { template <class T> struct Shelf {
    struct Item { T price = 0; std::atomic<int> sold{0}; };
    std::unique_ptr<Item> item = std::make_unique<Item>();
    void sell(int count) {
        int before = item->sold.load(std::memory_order_acquire);
        item->sold.store(before + count);
        if (count > 5)
            item->price = 2;
    }
}; }
void unused() { assert(false); }
int main() {
    shop::Shelf<long> shelf;
    std::thread other([&] { shelf.sell(1); });
    shelf.sell(2);
    other.join();
    int total = shelf.item->sold;
    assert(total == 3);
}
"""
IN_C = """#include <stdio.h>
struct point { int x, y; double weight; };
extern int from_cxx;
int twice(int);
int counter = 5;
struct point moved(struct point p, int (*by)(int)) {
    p.x += by(twice(from_cxx));
    return p;
}
struct point (*in_c)(struct point, int (*)(int)) = moved;
int in_cxx(int (*weigh)(struct point)) { return weigh((struct point){0}); }
__attribute__((constructor(101))) static void first(void) { counter++; }
"""
IN_CXX = """#include <cassert>
extern "C" {
struct point { int x, y; double weight; };
point moved(point, int (*)(int));
extern point (*in_c)(point, int (*)(int));
int in_cxx(int (*)(point));
extern int counter;
int from_cxx = counter + 1;
int twice(int n) { return 2 * n; }
}
inline int &shared() { static int value = 1; return value; }
void bump();
namespace tests { void both() {
    bump();
    point p = moved({1, 2, 0.5}, [](int n) { return n + shared(); });
    assert(p.x == 17 && p.y == 2 && p.weight == 0.5);
} }
void calls_c() { assert(in_c({1, 2, 0.5}, twice).x == 29); }
void is_called() { in_cxx([](point p) { return p.x; }); }
struct zeroed { int x = 0, y = 0; double weight = 0; };
void calls_c_with_words() { ((zeroed (*)(zeroed, int (*)(int)))in_c)({}, twice); }
"""


class Cxx(PlaitTest):
    def test_mistakes_are_found_or_refused_at_the_users_line(self):
        self.write("a.cc", MISTAKES)
        for argument, line, kind in [
                ("a", 13, "uninitialized-read"), ("b", 14, "uninitialized-read"),
                ("c", 15, "uninitialized-read"), ("d", 16, "uninitialized-read"),
                ("e", 17, "use-after-free"), ("f", 18, "crash"), ("g", 19, "invalid-access"),
                ("p", 20, "use-after-free"), ("q", 21, "invalid-access"),
                ("z", 28, "use-after-free")]:
            with self.subTest(argument):
                report = self.expect("violation", "check", "a.cc", "--arg", argument)
                self.assertRegex(report["text"], rf"violation \({kind}\).*\n  a.cc:{line}: ")
        self.assertIn("a.cc:22: the function 'missing(int)' is not defined",
                      self.expect("refused", "check", "a.cc", "--arg", "h")["text"])
        self.assertIn("a.cc:23: this operation does not allow this memory order",
                      self.expect("refused", "check", "a.cc", "--arg", "o")["text"])
        self.assertIn("passes through a C function",
                      self.expect("refused", "check", "a.cc", "--arg", "i")["text"])

    def test_a_lock_is_shown_at_the_users_line_by_its_name(self):
        report = self.expect("violation", "check", PROJECT / "examples/bank_broken.cpp")
        self.assertRegex(report["text"], r"bank_broken.cpp:13 +locks checking.mutex\n")
        self.assertIn("thread 1 (main::lambda) waits in std::lock_guard for savings.mutex",
                      report["text"])
        self.assertNotRegex(json.dumps(report), r"_Z[A-Z]|/c\+\+/|__gthread|_M_")

    def test_names_orders_coverage_and_gdb(self):
        report = self.expect("violation", "check", self.write("a.cpp", QUEUE), "-std=c++14",
                             "--coverage")
        self.assertRegex(report["text"], r"a.cpp:9 +acquire +reads \w+->sold: 0\n")
        self.assertRegex(report["text"], r"a.cpp:10 +seq_cst +writes \w+->sold = 2\n")
        counts = dict(re.findall(r"^DA:(\d+),(\d+)",
                                 next(self.folder.rglob("*.info")).read_text(), re.MULTILINE))
        self.assertEqual([counts[line] != "0" for line in ("9", "11", "12", "15", "22")],
                         [True, True, False, False, True])
        commands = ["backtrace", "print total < 3", "print shelf", "break a.cpp:10", "run",
                    "backtrace", "print before"]
        words = ["-nx", "-batch", *(word for command in commands for word in ("-ex", command))]
        text = self.plait("replay", report["violations"][0]["schedule"], "--gdb",
                          *(f"--gdb-arg={word}" for word in words))[1]
        self.assertRegex(text, r" main \(\) at .*a\.cpp:22\n\$1 = true\n\$2 = {item = ")
        self.assertRegex(text, r" shop::Shelf::sell \(\) at .*a\.cpp:10\n.* main.*a\.cpp:1[89]\n"
                               r"\$3 = 0")

    def test_c_and_cxx_link_into_one_program(self):
        files = [self.write("a.c", IN_C), self.write("b.cpp", IN_CXX),
                 self.write("c.cxx", "inline int &shared() { static int value = 1; return value; }"
                                     "void bump() { ++shared(); }")]
        self.expect("verified", "check", *files, "-std=c++11", "--entry", "tests::both")
        self.expect("verified", "check", *files, "--entry", "calls_c")
        for entry, place in [("calls_c_with_words", "b.cpp:21"), ("is_called", "a.c:11")]:
            self.assertIn(f"{place}: this call passes a small struct",
                          self.expect("refused", "check", *files, "--entry", entry)["text"])
        self.write("d.cpp", "void bump() {}")
        self.assertIn("d.cpp:1: error: multiple definitions of 'bump()'",
                      self.expect("refused", "check", *files, "d.cpp")["text"])

    def test_locals_end_before_static_destructors_and_within_coroutines(self):
        self.write("a.cpp", """struct Late { int *at; ~Late() { *at = 1; } } late;
            int main() { int local; late.at = &local; }""")
        self.assertIn("(use-after-free)", self.expect("violation", "check", "a.cpp")["text"])
        self.write("b.cpp", """#include <coroutine>
            struct Task { struct promise_type {
                Task get_return_object() { return {}; }
                std::suspend_never initial_suspend() { return {}; }
                std::suspend_always final_suspend() noexcept { return {}; }
                void return_void() {} void unhandled_exception() {} }; };
            Task lend(int **to) { int local = 1; *to = &local; co_await std::suspend_never(); }
            int main() { int *lent; lend(&lent); return *lent; }""")
        self.assertIn("b.cpp:8: ", self.expect("violation", "check", "b.cpp", "-std=c++20")["text"])

    def test_volatile_follows_the_option(self):
        self.write("a.cpp", """#include <pthread.h>
            volatile bool ready; int data;
            int main() { pthread_t t;
                pthread_create(&t, 0, [](void *p) { data = 1; ready = true; return p; }, 0);
                while (!ready) {}
                return data; }""")
        self.expect("violation", "check", "a.cpp")
        self.expect("verified", "check", "a.cpp", "--volatile", "acquire-release")


if __name__ == "__main__":
    unittest.main()
