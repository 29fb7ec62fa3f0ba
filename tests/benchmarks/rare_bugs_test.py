"""At the sizes that plait proves, it finds an assertion that only an extreme schedule breaks."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parents[2] / "benchmarks"

# Fails only if the threads come in the reverse order of their ids.
DESCENDING = ("static int last, steps; steps += last == {id} + 1; last = {id};"
              "assert(steps < N - 1);")

# A program, its size, one of its lines, and what is put before that line.
SEEDS = [
    ("programs/pool.c", 6, "busy++;", "assert(busy < N - 1);"),
    ("programs/hazard_stack.c", 4, "assert(sum ==",
     "int same = 0; for (int i = 0; i < N; i++) same += popped[i] == N - i; assert(same < N);"),
    ("programs/mpmc.c", 8, "assert(sum ==",
     "int same = 0; for (int i = 1; i < N; i += 2) same += received[i] == 1u << (N - 1 - i);"
     "assert(same < N / 2);"),
    ("programs/deque.c", 8, "runs[task]++;", "assert(task < N - 1),"),
    ("variants/set_remove.c", 12, "while (at->next && at->next->key < key)",
     "static int last, steps; if (key % STEP != 0) { steps += last == key % STEP + 3;"
     "last = key % STEP; assert(steps < N / 3 - 1); }"),
    ("variants/msqueue_producers.c", 6, "received[n->producer]++;",
     "static int turns; turns += attempts == N && n->producer == i % 2; assert(turns < N);"),
    ("variants/spinlock_owner.c", 32, "assert((N + 3) / 4 <=", "assert(entries > (N + 3) / 4);"),
    ("programs/futex_lock.c", 5, "visits++;", DESCENDING.format(id="(intptr_t)arg")),
    ("programs/cohort_lock.c", 10, "visits++;", DESCENDING.format(id="me")),
    ("variants/treiber_swap.c", 7, "if (id % 3 != 2) {",
     "static atomic_int last, steps; if (atomic_exchange(&last, id) == id + 1)"
     " assert(++steps < N - 1);"),
    ("variants/ticketlock_uneven.c", 16, "payments++;", DESCENDING.format(id="id")),
]


class RareBugs(unittest.TestCase):
    def test_each_is_found(self):
        for program, size, line, seed in SEEDS:
            with self.subTest(program), tempfile.TemporaryDirectory() as folder:
                text = (BENCHMARKS / program).read_text()
                self.assertEqual(text.count(line), 1)
                (Path(folder) / "a.c").write_text(text.replace(line, f"{seed} {line}"))
                result = subprocess.run(
                    [os.environ["PLAIT"], "check", "a.c", f"-DN={size}", "--timeout", "30"],
                    cwd=folder, capture_output=True, text=True)
                self.assertRegex(result.stdout, r"^violation \(assertion\)", result.stderr)


if __name__ == "__main__":
    unittest.main()
