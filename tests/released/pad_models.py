"""Copies plait, and makes its library models take more steps, as those of a later release may.

Usage: pad_models.py PREFIX COPY
"""

import itertools
import re
import shutil
import sys
from pathlib import Path

DEFINITION = re.compile(r"^(?:int|long|void\*?) (?:pthread_|sem_|mtx_|cnd_|syscall|malloc|free)"
                        r"\w*\([^{;]*\) \{", re.MULTILINE)
PAD = """static int padding;
static void pad(int* unused) { (void)unused; (void)__atomic_load_n(&padding, __ATOMIC_RELAXED); }
"""
BEFORE = " pad(0);"
# A store, which TSO buffers, and then a load and the end of a local when the call returns.
AROUND = " int padded __attribute__((cleanup(pad))) = 0;"


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    prefix, copy = map(Path, sys.argv[1:])
    shutil.rmtree(copy, ignore_errors=True)
    for folder in ("include", "lib", "share"):
        shutil.copytree(prefix / folder, copy / folder)
    (copy / "bin").mkdir()
    shutil.copy(prefix / "bin/plait", copy / "bin")

    paddings = itertools.cycle([BEFORE, AROUND, BEFORE * 2 + AROUND])
    padded = 0
    for model in sorted((copy / "share/plait/library").glob("*.c")):
        text, count = DEFINITION.subn(lambda match: match[0] + next(paddings), model.read_text())
        if count > 0:
            model.write_text(PAD + text)
        padded += count
    if padded < 50:
        sys.exit(f"FAILED: only {padded} models were found")


if __name__ == "__main__":
    main()
