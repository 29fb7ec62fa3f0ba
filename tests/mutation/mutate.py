"""Puts each fault of mutants.toml into a copy of plait, and looks for a test that then fails.

What caught each mutant is kept in catches.json, and tried first the next time.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
CATCHES = HERE / "catches.json"
CASE_SKIPPED = 77
# A source file in these is compiled by itself and linked ahead of its library, which is quicker
# than building the library again; see link_mutant.cmake. Any other file is changed where it lies.
LINKED_AHEAD = ("encoder/", "search/", "solver/")


def pattern_of(mutant):
    """Layout does not count, so that formatting a file breaks no mutant."""
    return re.compile(r"\s*".join(map(re.escape, mutant["old"].split())))


def is_stale(name, mutant):
    file = ROOT / mutant["file"]
    count = len(pattern_of(mutant).findall(file.read_text())) if file.exists() else 0
    if count != 1:
        print(f"{name}: {mutant['file']} has `{mutant['old']}` {count} times; edit mutants.toml")
    return count != 1


class Copy:
    """The project's files in another folder, and their build."""

    def __init__(self, folder, definitions):
        self.folder = folder
        self.originals = {}
        listing = subprocess.check_output(
            ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=ROOT)
        for name in listing.decode().rstrip("\0").split("\0"):
            source, target = ROOT / name, folder / name
            if source.is_file() and not (
                    target.exists() and target.read_bytes() == source.read_bytes()):
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(source.read_bytes())
        self.mutate(None)
        self.require("cmake", "--preset", "release", *(f"-D{each}" for each in definitions),
                     f"-DCMAKE_PROJECT_INCLUDE={folder}/tests/mutation/link_mutant.cmake")

    def run(self, *words):
        return subprocess.run(words, cwd=self.folder, stdout=subprocess.PIPE, text=True,
                              stderr=subprocess.STDOUT, errors="replace", check=False)

    def require(self, *words):
        if (result := self.run(*words)).returncode != 0:
            sys.exit(f"{shlex.join(words)} failed:\n{result.stdout}")

    def build(self, program):
        self.require("ninja", "-C", "build", "-j1", program)

    def mutate(self, mutant):
        """Takes out the last mutant too."""
        texts = {self.folder / "mutant.cpp": "", **self.originals}
        if mutant:
            file = self.folder / mutant["file"]
            original = self.originals.setdefault(file, file.read_text())
            if mutant["file"].startswith(LINKED_AHEAD) and file.suffix == ".cpp":
                file = self.folder / "mutant.cpp"
            texts[file] = pattern_of(mutant).sub(lambda _: mutant["new"], original)
        for file, text in texts.items():
            if not file.exists() or file.read_text() != text:
                file.write_text(text)

    def try_seeds(self, mutant, seeds):
        self.build("plait_differential")
        result = self.run("build/bin/plait_differential", "--seeds", seeds, "--stop",
                          "--batch", "10", "--shrink", "0", "--engines", mutant["engine"],
                          *shlex.split(mutant.get("draw", "")),
                          "--", "--no-warmup", *shlex.split(mutant.get("flags", "")))
        if found := re.search(r"^seed (\d+) under (\w+) disagrees: (.*?) \(", result.stdout, re.M):
            return {"seed": int(found[1]), "model": found[2], "sign": found[3]}
        if result.returncode != 0:
            sys.exit(f"the differential test did not run:\n{result.stdout}")
        return None

    def try_cases(self, mutant, cases):
        self.build("plait")
        for case in cases:
            for model in ("sc", "tso", "rc11"):
                result = self.run(sys.executable, "tests/cases/run_case.py", "build/bin/plait",
                                  f"tests/cases/{case}", model, "--timeout=60", "--no-warmup",
                                  f"--engine={mutant['engine']}",
                                  *shlex.split(mutant.get("flags", "")))
                if result.returncode not in (0, CASE_SKIPPED):
                    sign = result.stdout.splitlines()[-1].removeprefix("FAILED: ")
                    return {"case": case, "model": model, "sign": sign}
        return None

    def try_again(self, mutant, catch):
        if "seed" in catch:
            return self.try_seeds(mutant, str(catch["seed"]))
        return self.try_cases(mutant, [catch["case"]])

    def hunt(self, mutant, earlier_catch, seed_count):
        self.mutate(mutant)
        return (earlier_catch and self.try_again(mutant, earlier_catch)
                or "cases" in mutant and self.try_cases(mutant, mutant["cases"])
                or self.try_seeds(mutant, f"1..{seed_count}"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the mutants to hunt; all by default")
    parser.add_argument("--seeds", type=int, default=200, help="most programs for each mutant")
    parser.add_argument("--folder", type=Path, default=ROOT / "build-mutation", help="of the copy")
    parser.add_argument("-D", dest="definitions", action="append", default=[],
                        metavar="NAME=VALUE", help="for CMake, when it configures the copy")
    parser.add_argument("--check-table", action="store_true",
                        help="only check that each substitution matches its file once")
    arguments = parser.parse_args()
    table = tomllib.loads((HERE / "mutants.toml").read_text())
    if unknown := set(arguments.names) - table.keys():
        parser.error(f"no such mutant: {', '.join(sorted(unknown))}")
    mutants = {name: table[name] for name in arguments.names or table}
    if [name for name, mutant in mutants.items() if is_stale(name, mutant)]:
        sys.exit(1)
    if arguments.check_table:
        return

    copy = Copy(arguments.folder.resolve(), arguments.definitions)
    catches = json.loads(CATCHES.read_text())
    for name, mutant in mutants.items():
        catches[name] = copy.hunt(mutant, catches.get(name), arguments.seeds)
        print(f"{name}: {catches[name] or 'SURVIVES'}", flush=True)
        lines = [f'  "{each}": {json.dumps(catches[each])}' for each in table if catches.get(each)]
        CATCHES.write_text("{\n" + ",\n".join(lines) + "\n}\n")

    copy.mutate(None)
    caught = 0
    for name, mutant in mutants.items():
        if catches[name] and copy.try_again(mutant, catches[name]):
            print(f"{name}: its test fails without the mutant too")
        elif catches[name]:
            caught += 1
    print(f"{caught} of {len(mutants)} mutants caught")
    sys.exit(caught != len(mutants))


if __name__ == "__main__":
    main()
