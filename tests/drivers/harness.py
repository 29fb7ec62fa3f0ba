"""What the tests of the command line share. PLAIT names the executable."""

import json
import os
import pty
import select
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PLAIT = os.environ["PLAIT"]
PROJECT = Path(__file__).resolve().parents[2]
VERDICTS = ["verified", "violation", "refused", "incomplete", "error"]
# How long a test waits for something that takes a second or two.
PATIENCE_SECONDS = 30

SAFE = (PROJECT / "examples/spinlock.c").read_text()
RACY = (PROJECT / "examples/spinlock_broken.c").read_text()
# Any prover needs far longer for this than a test waits.
HARD = """#include "prelude.h"
atomic_ulong x;
void *worker(void *id) {
    for (int i = 0; i < 12; i++) x = (x * 6364136223846793005 + (long)id) ^ x >> 29;
    return id;
}
int main(void) {
    pthread_t t[8];
    for (long i = 0; i < 8; i++) pthread_create(t + i, NULL, worker, (void *)(i + 1));
    for (int i = 0; i < 8; i++) pthread_join(t[i], NULL);
    assert(x != 0x0123456789abcdef);
}
"""


def two_threads(declarations, worker, main, after=""):
    """A program whose declarations are on line 2, and the three bodies on lines 3, 5 and 7."""
    return f"""#include "prelude.h"
{declarations}
void *worker(void *unused) {{ {worker} return unused; }}
int main(void) {{ pthread_t t; pthread_create(&t, NULL, worker, NULL);
{main}
pthread_join(t, NULL);
{after} }}
"""


class PlaitTest(unittest.TestCase):
    """Each test gets an empty working folder, and must leave no temporary file."""

    def setUp(self):
        root = tempfile.TemporaryDirectory()
        self.addCleanup(root.cleanup)
        self.folder = Path(root.name).resolve() / "work"
        self.temporary = Path(root.name) / "tmp"
        self.folder.mkdir()
        self.temporary.mkdir()
        self.environment = {**os.environ, "TMPDIR": str(self.temporary)}
        headers = ["assert", "pthread", "stdatomic", "stdio", "stdlib", "string"]
        self.write("prelude.h", "".join(f"#include <{name}.h>\n" for name in headers))

    def tearDown(self):
        self.assertEqual(list(self.temporary.iterdir()), [])
        self.assertEqual(list(self.folder.rglob(".plait-*")), [])

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    def start(self, *words, **options):
        defaults = {"cwd": self.folder, "env": self.environment, "stdin": subprocess.DEVNULL,
                    "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([PLAIT, *words], **{**defaults, **options})

    def wait_until(self, has_happened, describe, process=None):
        """Fails with `describe()` if patience runs out, or if `process` ends first."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            has_ended = process is not None and process.poll() is not None
            if has_happened():
                return
            if has_ended:
                self.fail(f"plait ended too soon: {describe()}\n{process.communicate()}")
            if time.monotonic() > deadline:
                self.fail(f"waited {PATIENCE_SECONDS} s in vain: {describe()}")
            time.sleep(0.01)

    def start_on_terminal(self, *words):
        """Returns plait, and a function that gives all that its standard error has shown."""
        reader, terminal = pty.openpty()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, terminal)
        process = self.start(*words, stderr=terminal, env={**self.environment, "TERM": "xterm"})
        self.addCleanup(process.kill)
        text = bytearray()

        def shown():
            while select.select([reader], [], [], 0)[0]:
                text.extend(os.read(reader, 4096))
            return bytes(text)

        return process, shown

    def plait(self, *words, **options):
        """The exit status, standard output and standard error."""
        process = self.start(*words, **options)
        output, errors = process.communicate()
        return process.returncode, output.decode(), errors.decode()

    def finish(self, verdict, process):
        """The JSON report of a started command, with its text for people under "text"."""
        output, errors = process.communicate()
        report = {**json.loads(output), "text": errors.decode()}
        self.assertEqual(report["verdict"], verdict, report["text"])
        self.assertEqual(VERDICTS[process.returncode], verdict)
        return report

    def expect(self, verdict, command, *words, **options):
        return self.finish(verdict, self.start(command, "--json", "-", *words, **options))

    def check(self, verdict, source, *words):
        return self.expect(verdict, "check", self.write("a.c", source), *words)

    def violation(self, kind, source, *words):
        report = self.check("violation", source, *words)
        violation = {**report["violations"][0], "text": report["text"]}
        self.assertEqual(violation["kind"], kind, report["text"])
        return violation
