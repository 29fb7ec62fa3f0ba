"""Checks that sequential C and C++ programs print the same instrumented as compiled plainly.

    differential.py --build build program.c...
    differential.py --build build --seeds 1 1000     # programs from csmith

With PLAIT_LOWER_C_AS_CXX=1 in the environment, C takes the way of C++ through LLVM's IR.

A program whose plain build runs too long is skipped, since csmith makes some that never end.
"""

import argparse
import difflib
import subprocess
import sys
import tempfile
from pathlib import Path

FLAGS = ["-w", "-fwrapv", "-I/usr/include/csmith"]
STANDARDS = {".c": "-std=gnu2x", ".cpp": "-std=gnu++20"}
PLAIN_SECONDS = 0.5


def run(*words, **options):
    return subprocess.run([str(word) for word in words], capture_output=True, text=True,
                          errors="replace", **options)


def build(*words, **options):
    result = run(*words, **options)
    if result.returncode != 0:
        sys.exit(f"{' '.join(result.args)} failed:\n{result.stderr}")


def compare(source, folder, options, may_skip):
    """Returns "same", "skipped", or what differs."""
    flags = [*FLAGS, STANDARDS[source.suffix]]
    build(options.cc, *flags, "-mcx16", source, "-o", folder / "plain", "-lm", "-latomic",
          "-lstdc++")
    try:
        plain = run(folder / "plain", timeout=PLAIN_SECONDS if may_skip else None)
    except subprocess.TimeoutExpired:
        return "skipped"
    tool = options.build / "tests/frontend/run_once"
    libraries = options.build / "lib"
    build(tool, "print", folder / "instrumented.c", source, *flags)
    build(options.instrumented_cc or options.cc, "-O0", "-w", "-I", options.build / "include",
          folder / "instrumented.c", "-o", folder / "instrumented", "-L", libraries,
          "-lplait-runtime", f"-Wl,-rpath,{libraries}", "-lm")
    checked = run(tool, "run", folder / "instrumented")
    if plain.stdout and (plain.stdout, plain.returncode) == (checked.stdout, checked.returncode):
        return "same"
    lines = [result.stdout.splitlines(True) for result in (plain, checked)]
    difference = "".join(difflib.unified_diff(*lines, "plain", "instrumented", n=1))
    return f"status {plain.returncode} and {checked.returncode}\n{checked.stderr}{difference}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="*", type=Path)
    parser.add_argument("--build", required=True, type=lambda path: Path(path).resolve())
    parser.add_argument("--cc", default="clang-19")
    parser.add_argument("--instrumented-cc", help="another compiler for the instrumented C")
    parser.add_argument("--seeds", nargs=2, type=int, default=(1, 0), metavar=("FIRST", "LAST"))
    parser.add_argument("--functions", type=int, default=10, help="most functions in a program")
    options = parser.parse_args()

    results = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for case in [*options.programs, *range(options.seeds[0], options.seeds[1] + 1)]:
            generated = isinstance(case, int)
            if generated:
                build("csmith", "--seed", case, "--max-funcs", options.functions, "--no-argc",
                      "--output", "random.c", cwd=folder)
            source = folder / "random.c" if generated else case
            results.append(compare(source, folder, options, generated))
            print(f"{case}: {results[-1]}", flush=True)
    same, skipped = results.count("same"), results.count("skipped")
    print(f"{same} the same, {skipped} skipped, {len(results) - same - skipped} different")
    return 0 if same > 0 and same + skipped == len(results) else 1


if __name__ == "__main__":
    sys.exit(main())
