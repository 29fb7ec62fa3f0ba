"""Replays schedules that an earlier release saved, and checks that they give the same answers.

Usage: replay_fixture.py PLAIT FIXTURE

A fixture is a folder, inside one that is named after the release. It holds a program, the folder
`schedules`, and the file `answer`: `verified`, or the kind of the first schedule's violation.
Fixtures are never edited or saved again, since users' files are not.
"""

import json
import subprocess
import sys
from pathlib import Path


def require_equal(what, found, expected):
    if found != expected:
        sys.exit(f"FAILED: {what}: {found}, not {expected}")


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    plait, fixture = sys.argv[1], Path(sys.argv[2])
    result = subprocess.run([plait, "replay", "--json", "-", fixture / "schedules"],
                            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False)
    report = json.loads(result.stdout)
    violations = report.get("violations", [])
    require_equal("the answer", violations[0]["kind"] if violations else report["verdict"],
                  (fixture / "answer").read_text().strip())

    schedules = {path.name: json.loads(path.read_text())
                 for path in (fixture / "schedules").iterdir()}
    saved = {name: (schedule["violation"]["kind"], schedule["violation"]["line"])
             for name, schedule in schedules.items() if "violation" in schedule}
    found = {Path(violation["schedule"]).name: (violation["kind"],
                                                violation["locations"][0]["line"])
             for violation in violations}
    require_equal("the violations", found, saved)
    require_equal("the runs", report["stats"]["executions"], len(schedules))


if __name__ == "__main__":
    main()
