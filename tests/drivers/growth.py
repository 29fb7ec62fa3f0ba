"""Prints the table of docs/limits.md: how a check's cost grows with the program.

Usage: growth.py PLAIT
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path


def each(count, text):
    return "\n".join(text.replace("@", str(index)) for index in range(count))


def in_main(body, before=""):
    return f"#include <pthread.h>\nint g;\n{before}\nint main(void) {{\n{body}\n}}\n"


def in_threads(count, body, before=""):
    return in_main(f"""pthread_t t[{count}];
for (long i = 0; i < {count}; i++) pthread_create(t + i, 0, work, (void *)i);
for (long i = 0; i < {count}; i++) pthread_join(t[i], 0);""",
                   f"{before}\nvoid *work(void *id) {{ {body} return id; }}")


SHAPES = [
    ("statements in a row", 1000, lambda n: in_main(each(n, "g = g * 3 + @;"))),
    ("`if` statements in one function", 500,
     lambda n: in_main("int x = 0;" + each(n, "if (g > @) x += g; else g ^= x + @;"))),
    ("functions", 500,
     lambda n: in_main(each(n, "f@(1);"), each(n, "int v@; int f@(int x) { return v@ += x; }"))),
    ("arms of an else-if chain", 300,
     lambda n: in_main(each(n, "if (g == @) g = 1; else") + " g = 2;")),
    ("operands of a sum", 1000, lambda n: in_main("g = " + each(n, "g +") + " 1;")),
    ("nested loops", 12,
     lambda n: in_main(each(n, "for (int i@ = 0; i@ < 1; i@++) {") + "g++;" + "}" * n)),
    ("locals that are all live across as many branches", 100,
     lambda n: in_main(each(n, "int v@ = g; if (g) v@++;") + each(n, "g += v@;"))),
    ("elements of an initialiser", 20_000,
     lambda n: in_main("return t[g];", "int t[] = {" + each(n, "@,") + "};")),
    ("threads", 40, lambda n: in_threads(n, "v[(long)id] = 1;", f"int v[{n}];")),
    ("iterations before the first thread", 500_000,
     lambda n: in_main(f"for (int i = 0; i < {n}; i++) g += i;")),
    ("iterations in a thread", 10_000,
     lambda n: in_threads(1, f"for (int i = 0; i < {n}; i++) g += i;")),
]


def cost(plait, source):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.c").write_text(source)
        check = subprocess.Popen([plait, "check", f"{folder}/a.c", "--timeout", "300"],
                                 stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(check.pid, 0)
    if status != 0:
        sys.exit("the program was not verified")
    return f"{usage.ru_utime + usage.ru_stime:.1f} s, {usage.ru_maxrss >> 10} MB"


if __name__ == "__main__":
    print("| N is the number of | N | At N | At 10 N |\n|---|---|---|---|")
    for name, size, make in SHAPES:
        costs = [cost(sys.argv[1], make(count)) for count in (size, 10 * size)]
        print(f"| {name} | {size:,} | {' | '.join(costs)} |", flush=True)
