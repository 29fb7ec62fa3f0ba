"""Checks that the C cases get their answers under SC from the lowering of C++ too.

Those in cases_that_differ.txt must not, so that the list stays true.
"""

import argparse
import os
import subprocess
import sys
import zlib
from pathlib import Path

HERE = Path(__file__).resolve().parent
CASES = HERE.parent / "cases"
LIST = HERE / "cases_that_differ.txt"
SKIPPED = 77


def listed_cases():
    lines = LIST.read_text(encoding="utf-8").splitlines()
    return {CASES / line.strip() for line in lines if line.strip() and not line.startswith("#")}


def is_sampled(case, one_in):
    """Goes by the name, so that a new case does not change which others are run."""
    return zlib.crc32(case.relative_to(CASES).as_posix().encode()) % one_in == 0


def complaint_about(plait, case, is_listed):
    result = subprocess.run(
        [sys.executable, "-B", CASES / "run_case.py", plait, case, "sc", "--no-repair"],
        env=os.environ | {"PLAIT_LOWER_C_AS_CXX": "1"}, stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT, text=True, errors="replace", check=False)
    agrees = result.returncode in (0, SKIPPED)
    if agrees and is_listed:
        return f"{case} agrees: take it out of {LIST.name}"
    if not agrees and not is_listed:
        return f"{result.stdout}{case} differs, and is not in {LIST.name}"
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("plait")
    parser.add_argument("cases", nargs="*", type=Path, help="by default, all the C cases")
    parser.add_argument("--one-in", type=int, default=1, metavar="N", help="run only a sample")
    arguments = parser.parse_args()

    listed = listed_cases()
    cases = [case.resolve() for case in arguments.cases] or [
        case for case in sorted(CASES.glob("*/*.c")) if is_sampled(case, arguments.one_in)]
    if missing := [str(case) for case in sorted(listed.union(cases)) if not case.is_file()]:
        sys.exit(f"no such case: {', '.join(missing)}")

    failures = 0
    for case in cases:
        if complaint := complaint_about(arguments.plait, case, case in listed):
            print(complaint, flush=True)
            failures += 1
    print(f"{len(cases)} cases, {len(listed.intersection(cases))} listed, {failures} unexpected")
    sys.exit(1 if failures or not cases else 0)


if __name__ == "__main__":
    main()
