"""A report names the caller of a wrapper, and memory by its own name."""

import json
import unittest

from harness import PlaitTest, two_threads

WRAPPERS = """struct counter { long pad; atomic_int value; };
#define STORE(p, v) ({ __auto_type at = (p); atomic_store_explicit(at, v, memory_order_relaxed); })
static inline void put(atomic_int *p, int v) { atomic_thread_fence(memory_order_release);
    STORE(p, v); }
static inline void set(struct counter *c, int v) { put(&c->value, v); }
static inline void acquire(pthread_mutex_t *m) { if (pthread_mutex_lock(m)) abort(); }
static inline void bump(struct counter *c) { if (c->value) c->value = 0; }
static inline void add(int *p) { *p += 1; }
static inline void *allocate(size_t size) { void *block = calloc(1, size); return block; }
"""


class Naming(PlaitTest):
    def failure(self, declarations, worker, main="", after="assert(0);", kind="assertion",
                words=()):
        self.write("wrappers.h", WRAPPERS)
        source = two_threads(declarations, worker, main, after)
        return self.violation(kind, source, "-include", "prelude.h", "-include", "wrappers.h",
                              *words)

    def assert_steps(self, violation, *texts):
        for text in texts:
            self.assertIn(text, [step["text"] for step in violation["trace"]], violation["text"])

    def test_layers_of_wrappers_are_shown_at_their_caller(self):
        violation = self.failure(
            "struct { struct counter rows[3]; pthread_mutex_t guard; } table;",
            "for (int i = 2; i < 3; i++) set(&table.rows[i], 7); acquire(&table.guard);",
            words=["--sarif", "a.sarif", "--coverage"])
        steps = [step for step in violation["trace"] if step["thread"] == 1]
        self.assertEqual(
            [(step["function"], step["caller"]["line"], step.get("order"), step["text"])
             for step in steps],
            [("put", 3, "release", "passes a fence"),
             ("put", 3, "relaxed", "writes table.rows[2].value = 7"),
             ("acquire", 3, None, "locks table.guard")])
        self.assertRegex(violation["text"], r"a\.c:3 +relaxed +writes table\.rows\[2\]\.value = 7")
        [result] = json.loads((self.folder / "a.sarif").read_text())["runs"][0]["results"]
        store = result["codeFlows"][0]["threadFlows"][1]["locations"][1]
        self.assertEqual(store["location"]["physicalLocation"]["artifactLocation"]["uri"], "a.c")
        self.assertEqual(store["state"], {"memory order": {"text": "relaxed"}})
        self.assertRegex((self.folder / "plait-out/report.html").read_text(),
                         r"value = 7<tspan[^>]*> +relaxed</tspan></text><text[^>]*>a\.c:3<")

    def test_a_function_with_logic_of_its_own_is_no_wrapper(self):
        violation = self.failure(
            "struct counter c; int n; void (*job)(int *) = add;", "bump(&c); job(&n);")
        steps = [step for step in violation["trace"] if step["function"] in ("bump", "add")]
        self.assertEqual([step["text"] for step in steps],
                         ["reads c.value: 0", "reads n: 0", "writes n = 1"])
        self.assertFalse(any("caller" in step for step in steps))

    def test_a_system_header_is_shown_at_the_users_line(self):
        self.write("system/pair.h", "int x, y; static inline void both(void) { x = 1; y = 2; }")
        violation = self.failure("#include <pair.h>", "both();", words=["-isystem", "system"])
        self.assertEqual([step["caller"]["line"] for step in violation["trace"]
                          if step["thread"] == 1], [3, 3])

    def test_a_race_has_both_stacks_and_keeps_its_location(self):
        violation = self.failure(
            "int n; void count(void) { add(&n); }", "count();", "add(&n);", "", "data-race",
            ["--keep-going", "--sarif", "a.sarif"])
        accesses = [place for place in violation["locations"] if "stack" in place]
        self.assertEqual([place["function"] for place in accesses], ["add", "add"])
        self.assertCountEqual([[frame["function"] for frame in place["stack"]]
                               for place in accesses],
                              [["add", "count", "worker"], ["add", "main"]])
        self.assertIn("      from count at a.c:2\n      from worker at a.c:3\n", violation["text"])
        self.assertRegex(violation["text"], r"data-race +a\.c:(2 and a\.c:5|5 and a\.c:2) ")
        result = json.loads((self.folder / "a.sarif").read_text())["runs"][0]["results"][0]
        self.assertCountEqual([len(stack["frames"]) for stack in result["stacks"]], [2, 3])

    def test_a_race_that_a_run_goes_past_has_both_lines(self):
        report = self.check("violation", two_threads("int n;", "n = 1;", "n = 2;", "assert(0);"),
                            "--keep-going")
        [passed] = report["violations"][1]["goes_past"]
        self.assertCountEqual([passed["line"], passed["rival"]["line"]], [3, 5])
        self.assertRegex(report["text"], r"a\.c:[35]: data-race with a\.c:[35]\n")

    def test_a_pointer_that_is_fetched_again_is_no_step(self):
        violation = self.failure("struct pair { int a, b; } one, *p;",
                                 "p = &one; p->a = 1; p->b = 2;")
        self.assertEqual([step["text"] for step in violation["trace"] if step["thread"] == 1],
                         ["writes p = &one", "writes one.a = 1", "writes one.b = 2"])

    def test_the_librarys_own_locks_are_no_steps(self):
        violation = self.failure("#include <signal.h>", "signal(SIGUSR1, SIG_IGN);")
        self.assertEqual([step for step in violation["trace"] if step["thread"] == 1], [])

    def test_heap_members(self):
        violation = self.failure(
            "struct slot { int key; struct slot *next; union { int i; float f; }; };"
            "struct queue { long n; unsigned low : 3, high : 4; struct slot slots[4];"
            "pthread_mutex_t guard; struct counter uses; int *data; };",
            "", after="struct queue *queue = allocate(sizeof *queue); int i = 2;"
            "struct slot *s = &queue->slots[i]; s->next = s + 1; s->f = 1.5; queue->high = 1;"
            "acquire(&queue->guard); set(&queue->uses, 1); int *data = allocate(16);"
            "queue->data = data; queue->data[i] = 4; assert(0);")
        self.assert_steps(
            violation, "writes queue->slots[2].next = &queue->slots[3]", "locks queue->guard",
            "writes queue->slots[2].f = 1.5", "writes queue->uses.value = 1",
            "writes queue->data = data", "writes data[2] = 4")
        self.assertRegex(violation["text"], r"(writes|updates) queue->high\b")
        self.assertEqual([(name["name"], name["caller"]["line"]) for name in violation["names"]],
                         [("queue", 7), ("data", 7)])

    def test_a_wait_names_its_condition(self):
        violation = self.failure(
            "struct box { int full; pthread_mutex_t guard; pthread_cond_t emptied, filled; };"
            "void take(struct box *box) { pthread_mutex_lock(&box->guard);"
            "pthread_cond_wait(&box->filled, &box->guard); }",
            "take(calloc(1, 256));", after="", kind="deadlock")
        self.assert_steps(violation, "unlocks box->guard in pthread_cond_wait",
                          "waits in pthread_cond_wait on box->filled")

    def test_blocks_of_one_type_are_numbered_wherever_they_lie(self):
        for memory in ("malloc(16)", "(void *)(arena + (used += 16))",
                       "(void *)((pages = pages ?: mmap(0, 4096, 3, 34, -1, 0)) + (used += 16))"):
            with self.subTest(memory):
                violation = self.failure(
                    "struct node { long key; struct node *next; } *top; _Alignas(8) char arena[64];"
                    "void *mmap(void *, size_t, int, int, int, long); char *pages; int used;"
                    f"void push(void) {{ struct node *n = {memory}; n->next = top; top = n; }}",
                    "push(); push();")
                self.assert_steps(violation, "writes node#1->next = NULL", "writes top = node#2",
                                  "writes node#2->next = node#1")

    def test_a_pointer_that_never_changes_names_its_block(self):
        violation = self.violation("assertion", """#include "prelude.h"
            struct list { int size; int *items; } *full, *empty;
            void *worker(void *p) { full->items[1] = 5; empty->size = 2; return p; }
            int main(void) { pthread_t t; full = malloc(16); empty = malloc(16);
                full->items = malloc(8); pthread_create(&t, 0, worker, 0); pthread_join(t, 0);
                assert(0); }""")
        self.assertEqual([step["text"] for step in violation["trace"] if step["thread"] == 1],
                         ["writes full->items[1] = 5", "writes empty->size = 2"])

    def test_the_inside_of_an_opaque_struct(self):
        violation = self.failure(
            "struct opaque { void *space[4]; } fixed; struct inside { int n; };"
            "struct waiter { long id; struct opaque sem; };"
            "void post(struct opaque *o) { struct inside *i = (void *)o; i->n = 1; }",
            "struct waiter *w = malloc(sizeof *w); post(&w->sem); post(&fixed);")
        self.assert_steps(violation, "writes w->sem.n = 1", "writes fixed.n = 1")

    def test_the_locks_and_cells_behind_a_pipe_have_no_names(self):
        violation = self.violation("deadlock", """#include <pthread.h>
            #include <unistd.h>
            int ends[2];
            void *worker(void *p) { write(ends[1], "x", 1); return p; }
            int main(void) { pthread_t t; char c; pipe(ends); pthread_create(&t, 0, worker, 0);
                read(ends[0], &c, 1); read(ends[0], &c, 1); }""")
        self.assert_steps(violation, "calls write", "calls read", "waits in read")
        self.assertNotIn("__plait", violation["text"])

    def test_a_mapping_is_no_heap_block(self):
        violation = self.violation("use-after-free", """#include <sys/mman.h>
            int main(void) { char *p = mmap(0, 4096, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0);
                munmap(p, 4096); return *p; }""")
        self.assertIn("read of a mapping that has been unmapped", violation["text"])
        self.assertIn("is unmapped here", violation["text"])
        self.assertNotIn("heap block", violation["text"])

    def test_a_deep_stack_is_cut(self):
        violation = self.failure("int n; int down(int i) { n++; assert(i); return down(i - 1); }",
                                 "down(900);", words=["--unroll", "1000"])
        self.assertEqual(len(violation["locations"][0]["stack"]), 64)
        self.assertIn("... 56 more calls", violation["text"])

    def test_locals_of_one_name_are_numbered(self):
        violation = self.failure(
            "void *_Atomic tail; void enqueue(void) { int node; tail = &node; }", "enqueue();",
            after="enqueue(); assert(0);")
        self.assert_steps(violation, "writes tail = &node#1", "writes tail = &node#2")
        self.assertIn("a.c:2: node#2: declared here, in ", violation["text"])


if __name__ == "__main__":
    unittest.main()
