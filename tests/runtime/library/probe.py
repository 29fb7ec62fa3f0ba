"""Compares the library models with glibc, libstdc++ and Linux.

A probe is a C or C++ program that prints what library calls return. It has no expectations of its
own: it must print the same under plait as natively. With a line `// runs: a b`, it is run once for
each of those arguments.
"""

import argparse
import difflib
import re
import subprocess
import sys
import tempfile
from fnmatch import fnmatchcase
from pathlib import Path

# Every call must reach the library, and many are wrong on purpose.
FLAGS = ["-O0", "-fno-builtin", "-w"]
CXX_FLAGS = ["-O0", "-std=c++20", "-w"]
# The output is that of the first run, which must not stop at a bound in the middle of a string.
CHECK_OPTIONS = ["--save-output", "output", "--unroll", "1000"]
PROGRAM = "probe"
LAST_LINE = "end of probe\n"


def run(*words, **options):
    return subprocess.run([str(word) for word in words], input="", stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT, encoding="latin-1", **options)


def succeed(*words, **options):
    result = run(*words, **options)
    if result.returncode != 0:
        sys.exit(f"{' '.join(result.args)} failed:\n{result.stdout}")
    return result.stdout


def compare(options, folder):
    """Yields a complaint for each run in which the two outputs differ."""
    flags = CXX_FLAGS if options.probe.suffix == ".cpp" else FLAGS
    succeed(options.cc, *flags, options.probe, "-o", folder / PROGRAM, "-pthread", "-lm")
    runs = re.search(r"^// runs:(.*)", options.probe.read_text(), re.MULTILINE)
    for arguments in [[word] for word in runs[1].split()] if runs else [[]]:
        native = run(folder / PROGRAM, *arguments, env={}, timeout=60).stdout
        # The models of <err.h> and <error.h> leave out the program's name.
        native = re.sub(rf"^(\S*/)?{PROGRAM}: ", "", native, flags=re.MULTILINE)
        if not native.endswith(LAST_LINE):
            yield f"the native run {arguments} ended early:\n{native}"
        succeed(options.plait, "check", options.probe, *(f"--arg={word}" for word in arguments),
                *CHECK_OPTIONS, "--", *flags, cwd=folder)
        modelled = (folder / "output").read_text("latin-1")
        if modelled != native:
            yield "".join(difflib.unified_diff(native.splitlines(True), modelled.splitlines(True),
                                               f"native {arguments}", "plait", n=0))


def coverage(options, folder):
    """Yields a complaint for each model with neither a probe nor a reason, and each idle reason."""
    succeed(options.cc, *FLAGS, "-c", *options.probes, cwd=folder)
    probed = succeed("nm", "--undefined-only", "--format=just-symbols", *folder.glob("*.o")).split()
    homes = dict(line.split() for line in options.index.read_text().splitlines())
    unprobed = {name for name, home in homes.items() if home.endswith(".c")} - set(probed)
    excused = set()
    for line in options.unprobed.read_text().splitlines():
        if line.startswith("#"):
            continue
        pattern, _, reason = line.partition(" ")
        names = {name for name in unprobed if fnmatchcase(name, pattern) or homes[name] == pattern}
        if not reason.strip():
            yield f"{options.unprobed.name} gives no reason for {pattern}"
        if not names:
            yield f"{options.unprobed.name} lists {pattern}, but no such model lacks a probe"
        excused |= names
    for name in sorted(unprobed - excused):
        yield f"{name} ({homes[name]}) has no probe, and no reason in {options.unprobed.name}"


def absolute(path):
    return Path(path).resolve()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cc", default="cc")
    commands = parser.add_subparsers(required=True)
    command = commands.add_parser("compare", help="run one probe natively and under plait")
    command.set_defaults(check=compare)
    command.add_argument("plait", type=absolute)
    command.add_argument("probe", type=absolute)
    command = commands.add_parser("coverage", help="check that the probes use every model")
    command.set_defaults(check=coverage)
    command.add_argument("index", type=absolute)
    command.add_argument("unprobed", type=absolute)
    command.add_argument("probes", type=absolute, nargs="+")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        complaints = list(options.check(options, Path(folder)))
    if complaints:
        sys.exit("\n".join(complaints))


if __name__ == "__main__":
    main()
