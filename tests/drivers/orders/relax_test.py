"""`plait relax` gives a patch that applies, verifies, and keeps what the test needs."""

import os
import subprocess
import unittest

from harness import RACY, PlaitTest, two_threads

DECLARATIONS = """#include "prelude.h"
#define STORE(x, v, order) atomic_store_explicit(&x, v, memory_order_##order)
#define PUT(x, v, order) STORE(x, v, order)
#define GET(x, ORDER) __atomic_load_n(&x, __ATOMIC_##ORDER)
#define PASS(x, order) atomic_load_explicit(&(x), (order))
#define ACQ memory_order_acquire
#define BUMP(x) x = x + 1
enum { mo_relaxed, mo_acquire = 2, mo_release, mo_acq_rel, mo_seq_cst };
struct node { struct node *_Atomic next; atomic_int n; } one, *_Atomic head = &one;
struct pair { char c; int i; }; _Atomic struct pair padded;
atomic_int a, b; int g, x; atomic_flag busy;
static int get(atomic_int *p, memory_order o) { return atomic_load_explicit(p, o); }
static int fetch(atomic_int *p, memory_order o) { return get(p, o); }
static memory_order pick(void) { return memory_order_seq_cst; }
int main(void) {
"""
R = "memory_order_relaxed"
REWRITTEN = [
    ("STORE(a, 1, release);", "STORE(a, 1, relaxed);"),
    ("PUT(a, 2, seq_cst);", "PUT(a, 2, relaxed);"),
    ("GET(g, ACQUIRE);", "GET(g, RELAXED);"),
    ("PASS(a, memory_order_consume);", f"PASS(a, {R});"),
    ("atomic_load_explicit(&a, ACQ);", f"atomic_load_explicit(&a, {R});"),
    ("__atomic_load_n(&g, mo_acquire);", "__atomic_load_n(&g, mo_relaxed);"),
    ("__atomic_fetch_add(&g, 1, __ATOMIC_SEQ_CST);",
     "__atomic_fetch_add(&g, 1, __ATOMIC_RELAXED);"),
    ("fetch(&a, memory_order_seq_cst);", f"fetch(&a, {R});"),
    ("a = b;", f"atomic_store_explicit(&a, atomic_load_explicit(&b, {R}), {R});"),
    ("head->n++;", f"atomic_fetch_add_explicit(&atomic_load_explicit(&head, {R})->n, 1, {R});"),
    ("b |= 2;", f"atomic_fetch_or_explicit(&b, 2, {R});"),
    ("assert(--b == 1);", f"assert((atomic_fetch_sub_explicit(&b, 1, {R}) - 1) == 1);"),
    ("atomic_compare_exchange_weak(&a, &x, b);",
     f"atomic_compare_exchange_weak_explicit(&a, &x, atomic_load_explicit(&b, {R}), {R}, {R});"),
    ("padded = (struct pair){1, 2};",
     f"atomic_store_explicit(&padded, ((struct pair){{1, 2}}), {R});"),
    ("atomic_flag_clear(&busy);", f"atomic_flag_clear_explicit(&busy, {R});"),
    ("atomic_thread_fence(memory_order_seq_cst);", None),
    ("if (g) atomic_thread_fence(memory_order_acquire);", f"if (g) atomic_thread_fence({R});"),
]
UNPATCHABLE = ["atomic_load_explicit(&a, pick());", "b *= 3;", "BUMP(b);", "x = a = 3;",
               "__sync_synchronize();"]

CXX = """#include <atomic>
std::atomic<int> a, b, *q = &b; std::atomic_flag busy; int x;
template <class T> T peek(std::atomic<T> *p) { return p->load(); }
struct Counter { void add(std::memory_order order) { a.fetch_add(1, order); } } counter;
int main() {
"""
S = "std::" + R
REWRITTEN_CXX = [
    ("a.store(1, std::memory_order_release);", f"a.store(1, {S});"),
    ("a.load(std::memory_order::acquire);", "a.load(std::memory_order::relaxed);"),
    ("a.exchange(peek(&b));", f"a.exchange(peek(&b), {S});"),
    ("a = b + 1;", f"a.store(b.load({S}) + 1, {S});"),
    ("*q += 2;", f"(*q).fetch_add(2, {S});"),
    ("x = --a + b++;", f"x = (a.fetch_sub(1, {S}) - 1) + b.fetch_add(1, {S});"),
    ("a.compare_exchange_strong(x, 2);", f"a.compare_exchange_strong(x, 2, {S});"),
    ("std::atomic_compare_exchange_weak(&a, &x, 2);",
     f"std::atomic_compare_exchange_weak_explicit(&a, &x, 2, {S}, {S});"),
    ("[] { busy.clear(); }();", f"[] {{ busy.clear({S}); }}();"),
    ("counter.add(std::memory_order_acq_rel);", f"counter.add({S});"),
    ("std::atomic_thread_fence(std::memory_order_seq_cst);", None),
]

MESSAGE = two_threads("atomic_int flag; int data;", "data = 1; flag = 1;",
                      "while (!flag) {} assert(data);")
WEAKEST = two_threads(
    "atomic_int flag; int data;",
    "data = 1; atomic_store_explicit(&flag, 1, memory_order_release);",
    "while (!atomic_load_explicit(&flag, memory_order_acquire)) {} assert(data);")


class Relax(PlaitTest):
    def relax(self, source, *words):
        self.report = self.expect("verified", "relax", self.write("a.c", source), *words)
        self.assertEqual((self.folder / "a.c").read_text(), source)
        return self.report["relax"]

    def run_tool(self, *words, text="", folder="."):
        subprocess.run(words, cwd=self.folder / folder, input=text.encode(), check=True,
                       env={**os.environ, "GIT_CEILING_DIRECTORIES": str(self.folder.parent)})

    def test_each_way_to_write_an_order(self):
        def program(lines):
            return DECLARATIONS + "".join(f"    {line}\n" for line in lines if line) + "}\n"

        source = program(UNPATCHABLE + ["b = 0;"] + [old for old, _ in REWRITTEN])
        found = self.relax(source, "--", "-w")
        self.run_tool("patch", "-s", "-p1", text=found["patch"])
        self.assertEqual(
            (self.folder / "a.c").read_text(),
            program(UNPATCHABLE + [f"atomic_store_explicit(&b, 0, {R});"]
                    + [new for _, new in REWRITTEN]))
        self.run_tool(os.environ["CC"], "-w", "-fsyntax-only", "a.c")
        self.assertEqual({source.splitlines()[note["line"] - 1].strip()
                          for note in found["unpatchable"]}, set(UNPATCHABLE))
        self.assertEqual(found["unreached"], [])

    def test_each_way_to_write_an_order_in_cxx(self):
        def program(lines):
            return CXX + "".join(f"    {line}\n" for line in lines if line) + "}\n"

        self.write("a.cpp", program(old for old, _ in REWRITTEN_CXX))
        found = self.expect("verified", "relax", "a.cpp", "-std=c++20")["relax"]
        self.run_tool("patch", "-s", "-p1", text=found["patch"])
        self.assertEqual((self.folder / "a.cpp").read_text(),
                         program(new for _, new in REWRITTEN_CXX).replace("p->load()",
                                                                          f"p->load({S})"))
        self.assertEqual((found["unreached"], found["unpatchable"]), ([], []))

    def test_what_is_needed_stays_and_says_why(self):
        found = self.relax(MESSAGE)
        self.assertEqual([(change["order"], change["new_order"]) for change in found["changes"]],
                         [("seq_cst", "release"), ("seq_cst", "acquire")])
        self.assertEqual(found["needed"][0]["text"],
                         "the store to flag is release; if relaxed: data-race at a.c:3 and a.c:5")
        for text in (self.report["text"], found["patch"]):
            self.assertIn("holds for this test alone", text)
        self.assertEqual(self.relax(WEAKEST)["patch"], "")

    def test_the_order_that_a_wrapper_is_given(self):
        found = self.relax(two_threads(
            "atomic_int flag, note; int data; "
            "void put(atomic_int *p, int o) { atomic_store_explicit(p, 1, o); }",
            "put(&note, memory_order_seq_cst); data = 1; put(&flag, memory_order_seq_cst);",
            "while (!atomic_load_explicit(&flag, memory_order_acquire)) {} assert(data);"))
        self.assertEqual([change["new_order"] for change in found["changes"]],
                         ["relaxed", "release"])

    def test_only_the_rewritten_text_is_trusted(self):
        """The macro also tests its argument, which no trial without a compiler can know."""
        found = self.relax(two_threads(
            "atomic_int x;\n#define GET(o) (assert(o != 0), atomic_load_explicit(&x, o))",
            "x = 1;", "GET(memory_order_seq_cst);"))
        self.assertEqual([change["new_order"] for change in found["changes"]],
                         ["relaxed", "acquire"])

    def test_code_that_no_run_reaches(self):
        found = self.relax(two_threads(
            "atomic_int x;\n#define GET() atomic_load_explicit(&x, memory_order_acquire)",
            "GET();", "if (GET())\n{ x = 2; GET(); }"))
        self.assertEqual([note["line"] for note in found["unreached"]], [7])
        (change,) = found["changes"]
        self.assertEqual((change["line"], [use["line"] for use in change["unreached"]]), (3, [7]))
        self.assertIn("this also changes a.c:7, which no run reaches", self.report["text"])

    def test_crlf_a_byte_order_mark_spaces_and_no_last_newline(self):
        def dressed(source):
            return ("\ufeff" + source.strip().replace("\n", "\r\n")).encode()

        last = "\nint late(void) { return %s; }"
        source = MESSAGE.replace("assert(data);", "int late(void); assert(data && late());")
        weakest = WEAKEST.replace("assert(data);", "int late(void); assert(data && late());")
        for tool in (["patch", "-s", "-p1"], ["git", "apply", "--whitespace=nowarn"]):
            name = self.write("my dir/ä b.c", dressed(source + last % "flag"))
            status, patch, errors = self.plait("relax", name, "-I.")
            self.assertEqual(status, 0, errors)
            self.run_tool(*tool, text=patch)
            self.assertEqual((self.folder / name).read_bytes(),
                             dressed(weakest + last % f"atomic_load_explicit(&flag, {R})"))

    def test_a_header_outside_the_directory_that_two_files_include(self):
        self.write("lib/count.h", '#include "../prelude.h"\nextern atomic_int n;\n'
                   "static inline void count(void) { atomic_fetch_add(&n, 1); }\n")
        self.write("test/a.c", '#include "../lib/count.h"\nint main(void) { count(); }\n')
        self.write("test/b.c", '#include "../lib/count.h"\natomic_int n;\n')
        found = self.expect("verified", "relax", "a.c", "b.c", "--patch", "p",
                            cwd=self.folder / "test")["relax"]
        self.assertEqual(found["directory"], str(self.folder))
        self.assertNotIn("unreached", found["changes"][0])
        self.run_tool("patch", "-s", "-p1", "-i", "test/p")
        self.assertIn(f"_explicit(&n, 1, {R})", (self.folder / "lib/count.h").read_text())

    def test_a_program_that_is_not_verified_gets_no_patch(self):
        status, patch, errors = self.plait("relax", self.write("a.c", RACY))
        self.assertEqual((status, patch), (1, ""))
        self.assertIn("violation", errors)

    def test_the_patch_cannot_replace_a_source(self):
        self.expect("refused", "relax", self.write("a.c", MESSAGE), "--patch", "a.c")
        self.assertEqual((self.folder / "a.c").read_text(), MESSAGE)


if __name__ == "__main__":
    unittest.main()
