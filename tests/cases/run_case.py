"""Checks plait's answer on one C case against the comments in that case.

Usage: run_case.py PLAIT CASE MODEL [CHECK_OPTION...]

    // expect: sc=verified tso=verified rc11=assertion|data-race
        For each model, the answers that pass: a verdict, or a kind of violation.
        The case is skipped under a model that it does not name.
    // flags: --unroll 4
        More options for `plait check`.
    // max-executions: 3
        The most executions that the check may take.
    // says: is freed twice
        A part of the violation's message.
    // BUG
        Ends the lines at which a violation may be reported.

A violation must also replay from its saved schedule.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

VERDICT_OF_STATUS = {0: "verified", 1: "violation", 2: "refused", 3: "incomplete"}
MODELS = {"sc", "tso", "rc11"}
SKIPPED = 77


class Case:
    def __init__(self, path):
        self.path = Path(path).resolve()
        lines = [line.decode("utf-8-sig", "replace").rstrip()
                 for line in self.path.read_bytes().splitlines()]
        settings = dict(re.findall(r"^// ([a-z-]+):(.*)", "\n".join(lines), re.MULTILINE))
        self.answers = dict(pair.split("=") for pair in settings.get("expect", "").split())
        self.flags = shlex.split(settings.get("flags", ""))
        self.max_executions = float(settings.get("max-executions", "inf"))
        self.says = settings.get("says", "").strip()
        self.bug_lines = {i + 1 for i, line in enumerate(lines) if line.endswith("// BUG")}


def require(condition, complaint):
    if not condition:
        sys.exit(f"FAILED: {complaint}")


def run(plait, subcommand, arguments, directory):
    """Returns the report of one command, and its answer."""
    command = [plait, subcommand, "--json", "-", *arguments]
    print("$", shlex.join(command), flush=True)
    result = subprocess.run(command, cwd=directory, stdin=subprocess.DEVNULL,
                            env=os.environ | {"PLAIT_VALIDATE": "1"},
                            stdout=subprocess.PIPE, check=False)
    print(result.stdout.decode(errors="replace"), flush=True)
    require(result.returncode in VERDICT_OF_STATUS, f"exit status {result.returncode}")
    report = json.loads(result.stdout)
    verdict = report["verdict"]
    require(verdict == VERDICT_OF_STATUS[result.returncode],
            f"verdict {verdict} with exit status {result.returncode}")
    return report, report["violations"][0]["kind"] if verdict == "violation" else verdict


def check(plait, case, model, options, directory):
    arguments = [str(case.path), "--model", model, *options, *case.flags]
    report, answer = run(plait, "check", arguments, directory)
    expected = case.answers[model]
    require(answer in expected.split("|"), f"the answer is {answer}, not {expected}")
    executions = report["stats"]["executions"]
    require(executions <= case.max_executions,
            f"{executions} executions, more than {case.max_executions:g}")
    if report["verdict"] != "violation":
        return

    violation = report["violations"][0]
    require(case.says in violation["message"], f"the message does not say: {case.says}")
    lines = {location["line"] for location in violation["locations"]
             if Path(location["file"]).name == case.path.name}
    require(not case.bug_lines or lines & case.bug_lines,
            f"the violation is at lines {sorted(lines)}, not at {sorted(case.bug_lines)}")
    pure = [f"--pure={name}" for flag, name in zip(case.flags, case.flags[1:]) if flag == "--pure"]
    _, replayed = run(plait, "replay", [violation["schedule"], *pure], directory)
    require(replayed == answer, f"the schedule replays as {replayed}, not {answer}")


def main():
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    plait, path, model, *options = sys.argv[1:]
    case = Case(path)
    require(case.answers, "the case has no `// expect:` line")
    require(case.answers.keys() <= MODELS, "the `// expect:` line names an unknown model")
    if model not in case.answers:
        sys.exit(SKIPPED)
    with tempfile.TemporaryDirectory() as directory:
        check(str(Path(plait).resolve()), case, model, options, directory)


if __name__ == "__main__":
    main()
