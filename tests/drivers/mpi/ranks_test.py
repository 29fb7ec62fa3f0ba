"""plait-mpi under mpirun: reports, memory that adds up, a network between the ranks, and faults."""

import json
import os
import shutil
import signal
import subprocess
import unittest
from pathlib import Path

from harness import HARD, PLAIT, PROJECT, RACY, SAFE, PlaitTest
from processes import cpu_seconds_of, descendants, name_of, status_of

PLAIT_MPI = f"{PLAIT}-mpi"
FIBONACCI = str(PROJECT / "benchmarks/programs/fib_bench.c")
IN_LAYERS = ["--engine", "search", "--no-state-sets"]


def rank_of(process):
    for variable in Path(f"/proc/{process}/environ").read_bytes().split(b"\0"):
        if variable.startswith(b"OMPI_COMM_WORLD_RANK="):
            return int(variable.partition(b"=")[2])
    return None


class RanksTest(PlaitTest):
    def launch(self, *command):
        # Open MPI leaves its own folder behind when a rank fails.
        environment = {**self.environment, "OMPI_MCA_orte_tmpdir_base": self.temporary.parent}
        process = subprocess.Popen(command, cwd=self.folder, env=environment,
                                   stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE)
        self.addCleanup(process.terminate)
        return process

    def start_ranks(self, count, *words):
        return self.launch("mpirun", "-n", str(count), PLAIT_MPI, "check", "--json", "-", *words)

    def on_ranks(self, verdict, count, *words):
        return self.finish(verdict, self.start_ranks(count, *words))


class Results(RanksTest):
    def test_ranks_share_the_states(self):
        report = self.on_ranks("verified", 3, FIBONACCI, "-DN=8", "--stats", *IN_LAYERS)
        states = [rank["states"] for rank in report["stats"]["ranks"]]
        self.assertEqual(len(states), 3)
        self.assertEqual(sum(states), report["stats"]["states"])
        # Timing decides how far a search gets that is dropped, and which states are taken again.
        self.assertGreater(min(states), max(states) / 3)
        for number, rank in enumerate(report["stats"]["ranks"]):
            self.assertGreater(rank["bytes_sent"], rank["states"])
            self.assertRegex(report["text"], rf"\n  {number} +{rank['states']} +\d+\n")

    def test_plain_plait_replays_a_violation(self):
        for engine in ("search", "sat"):
            report = self.on_ranks("violation", 2, self.write("a.c", RACY), "--no-warmup",
                                   "--engine", engine)
            schedule = report["violations"][0]["schedule"]
            self.assertIn(f"{PLAIT} replay {schedule}", report["text"])
            replayed = self.expect("violation", "replay", schedule)
            self.assertEqual(replayed["violations"][0]["trace"], report["violations"][0]["trace"])

    def test_only_one_rank_refuses(self):
        for words in (["missing.c"], [self.write("a.c", SAFE), "--no-such-option"]):
            self.assertEqual(self.on_ranks("refused", 2, *words)["text"].count("refused:"), 1)

    def test_memory_adds_up(self):
        words = [FIBONACCI, "-DN=11", "--memory-limit", "250", *IN_LAYERS]
        self.assertIn("--memory-limit", self.on_ranks("incomplete", 1, *words)["reason"])
        self.on_ranks("verified", 4, *words)

    def test_over_tcp_without_shared_files(self):
        isolated = ["unshare", "--map-root-user", "--net", "--mount"]
        if subprocess.run([*isolated, "true"], check=False).returncode != 0:
            self.skipTest("this system allows no user namespaces")
        shutil.copy(FIBONACCI, self.folder / "a.c")
        report = self.finish("verified", self.launch(
            *isolated, Path(__file__).with_name("two-machines"), PLAIT_MPI, "check", "a.c", "-DN=8",
            "--json", "-", *IN_LAYERS))
        far = report["stats"]["ranks"][1]
        cable = json.loads((self.folder / "cable.json").read_text())[0]["stats64"]
        self.assertGreater(far["states"], 10_000)
        self.assertGreater(cable["rx"]["bytes"], far["bytes_sent"])

    def test_plait_itself_needs_no_mpi(self):
        self.assertIn(b"libmpi", subprocess.check_output(["ldd", PLAIT_MPI]))
        self.assertNotIn(b"libmpi", subprocess.check_output(["ldd", PLAIT]))


class Faults(RanksTest):
    def searching(self, *words):
        """Returns mpirun, its descendants, and the worker of each of three ranks."""
        mpirun = self.start_ranks(3, self.write("a.c", HARD), "--no-warmup", *IN_LAYERS, *words)
        others = []

        def busy():
            others[:] = descendants(mpirun.pid)
            return [each for each in others
                    if name_of(each) == PLAIT_MPI and cpu_seconds_of(each) > 0.7]

        self.wait_until(lambda: len(busy()) == 3, lambda: list(map(name_of, others)), mpirun)
        return mpirun, others, sorted(busy(), key=rank_of)

    def last_words(self, mpirun, others):
        self.wait_until(
            lambda: mpirun.poll() is not None and all(status_of(each)[0] == "Z" for each in others),
            lambda: list(map(name_of, others)))
        text = b"".join(mpirun.communicate()).decode()
        self.assertNotEqual(mpirun.returncode, 0)
        self.assertNotIn("verified", text)
        return text

    def test_a_killed_rank(self):
        for rank in (0, 2):
            mpirun, others, workers = self.searching()
            os.kill(workers[rank], signal.SIGKILL)
            self.assertRegex(self.last_words(mpirun, others), "incomplete: .*SIGKILL")
            self.assertEqual(mpirun.returncode, 3)

    def test_a_rank_that_does_not_answer(self):
        mpirun, others, workers = self.searching("--timeout", "15")
        os.kill(workers[1], signal.SIGSTOP)
        self.assertIn("another rank did not answer", self.last_words(mpirun, others))

    def test_interrupting_mpirun(self):
        mpirun, others, _ = self.searching()
        mpirun.send_signal(signal.SIGINT)
        self.last_words(mpirun, others)

    def test_ranks_that_run_out_of_memory(self):
        report = self.on_ranks("incomplete", 2, self.write("a.c", HARD), "--no-warmup",
                               "--memory-limit", "300", *IN_LAYERS)
        self.assertIn("--memory-limit", report["reason"])

    def test_another_build(self):
        other = self.folder / self.write("other", Path(PLAIT_MPI).read_bytes() + b"\0")
        other.chmod(0o755)
        words = ["check", self.write("a.c", SAFE), "--json", "-"]
        report = self.finish("refused", self.launch(
            "mpirun", "-n", "1", PLAIT_MPI, *words, ":", "-n", "1", other, *words))
        self.assertIn("rank 1 runs another build", report["reason"])


if __name__ == "__main__":
    unittest.main()
