"""Exported schedules, and folders of schedules as regression suites."""

import json
import shutil
import unittest

import jsonschema

from harness import PROJECT, RACY, SAFE, PlaitTest, two_threads

FOLDER = "plait-out/schedules"
THREE_WAYS = two_threads("atomic_int x, y;", "x = 1; x = 2;", """int seen = x;
if (seen == 0) { puts("before"); y = 1; }
if (seen == 1) { puts("between"); y = 2; }
if (seen == 2) { puts("after"); y = 3; }""", "assert(y != 0);")


class Suites(PlaitTest):
    def export(self, source, *words, verdict="verified"):
        self.check(verdict, source, "--export-schedules", *words)
        return sorted((self.folder / FOLDER).iterdir())

    def replay_edited(self, verdict, before, after):
        self.assertIn(before, THREE_WAYS)
        self.write("a.c", THREE_WAYS.replace(before, after))
        return self.expect(verdict, "replay", FOLDER)

    def test_one_schedule_for_each_behaviour(self):
        for words in ([], ["--no-warmup"]):
            outputs = [self.expect("verified", "replay", path)["output"]
                       for path in self.export(THREE_WAYS, *words)]
            self.assertCountEqual(outputs, ["before\n", "between\n", "after\n"])
        stats = self.expect("verified", "replay", FOLDER)["stats"]
        self.assertEqual((stats["executions"], stats["solver_calls"]), (3, 0))

    def test_harmless_edits(self):
        self.export(THREE_WAYS)
        self.replay_edited("verified", "atomic_int", "/* Moves\nevery line. */ atomic_int")
        self.replay_edited("verified", "seen", "value")
        self.replay_edited("verified", "x", "renamed")
        self.replay_edited("verified", "pthread_t t;", 'puts("new sites"); pthread_t t;')

    def test_an_edit_that_changes_only_the_steps_inside_library_calls(self):
        source = two_threads('atomic_int x; char text[] = "abc"; int n;',
                             "n = strlen(text); x = 1;", 'if (x) puts("after");')
        self.export(source)
        for text in ('"a"', '"abcdefgh"'):
            self.write("a.c", source.replace('"abc"', text))
            self.expect("verified", "replay", FOLDER)

    def test_a_new_lock_is_a_difference(self):
        self.export(THREE_WAYS)
        reason = self.replay_edited(
            "refused", "y = 2", "static pthread_mutex_t m; pthread_mutex_lock(&m); y = 2")["reason"]
        self.assertIn("main calls pthread_mutex_lock in main, but in the saved run", reason)

    def test_a_new_bug(self):
        self.export(THREE_WAYS)
        report = self.replay_edited("violation", "y = 2", "y = 0")
        self.assertEqual(report["output"], "between\n")
        self.assertIn("1 of 3 schedules failed: " + report["violations"][0]["schedule"],
                      report["notes"])

    def test_the_first_difference_is_named(self):
        self.export(THREE_WAYS)
        reason = self.replay_edited("refused", "y = 2", "y += 2")["reason"]
        self.assertRegex(reason, r"^1 of 3 schedules .*\n.*json: a\.c:7: .* at step \d+, "
                         "main updates y in main, but in the saved run main writes y in main")
        reason = self.replay_edited("refused", "int seen = x", "int seen = y")["reason"]
        self.assertIn("main reads y in main, but in the saved run main reads x", reason)

    def test_a_copy_of_the_project_uses_its_own_sources(self):
        self.export(THREE_WAYS)
        copy = shutil.copytree(self.folder, self.folder.with_name("copy"))
        (copy / "a.c").write_text(THREE_WAYS.replace("y = 2", "y = 0"))
        self.expect("violation", "replay", copy / FOLDER)

    def test_an_export_replaces_only_an_export(self):
        self.export(THREE_WAYS)
        notes = self.write(FOLDER + "/schedule-001.json", "mine")
        shutil.copy(self.folder / FOLDER / "schedule-002.json", self.folder / FOLDER / "kept.json")
        names = [path.name for path in self.export(two_threads("", "", ""))]
        self.assertEqual(names, ["kept.json", "schedule-001.json", "schedule-002.json"])
        reason = self.expect("refused", "replay", FOLDER)["reason"]
        self.assertIn(notes + ": it is not JSON", reason)

    def test_runs_that_an_assumption_stops(self):
        paths = self.export(two_threads("atomic_int x; void __VERIFIER_assume(int);", "x = 1;",
                                        "if (x) __VERIFIER_assume(0);"))
        self.assertIn(True, [json.loads(path.read_text()).get("stops") for path in paths])
        self.expect("verified", "replay", FOLDER)

    def test_bad_folders(self):
        self.assertIn("holds no schedule", self.expect("refused", "replay", ".")["reason"])
        self.write("plait-out", "a file")
        self.assertIn("no schedules were exported",
                      self.check("refused", SAFE, "--export-schedules")["reason"])

    def test_the_schema(self):
        schema = json.loads((PROJECT / "docs/schedule.schema.json").read_text())
        jsonschema.Draft202012Validator.check_schema(schema)
        validator = jsonschema.Draft202012Validator(schema)
        paths = self.export(RACY, "--model", "tso", "--arg", b"caf\xe9", verdict="violation")
        for path in [*paths, self.folder / "plait-out/violation-1.json"]:
            document = json.loads(path.read_text())
            validator.validate(document)
        self.assertFalse(validator.is_valid({**document, "plait_schedule": 1}))
        released = list((PROJECT / "tests/released").glob("*/*/schedules/*.json"))
        self.assertGreater(len(released), 10)
        for path in released:
            validator.validate(json.loads(path.read_text()))
        document["turns"][0]["steps"] = 0
        self.assertFalse(validator.is_valid(document))

    def test_violations_replay_identically_twenty_times(self):
        for case, model in (("locks/lost_wakeup", "sc"), ("memory/refcount_double_free", "sc"),
                            ("races/hidden_by_lock_order", "sc"), ("tso/dekker_unfenced", "tso")):
            found = self.expect("violation", "check", PROJECT / f"tests/cases/{case}.c",
                                "--model", model, "--out", case)["violations"][0]
            # Only a check goes on to search under SC.
            found.pop("sc_comparison", None)
            for copy in range(19):
                shutil.copy(self.folder / found["schedule"], self.folder / case / f"{copy}.json")
            replayed = self.expect("violation", "replay", case)["violations"]
            self.assertEqual([{**each, "schedule": found["schedule"]} for each in replayed],
                             [found] * 20)


if __name__ == "__main__":
    unittest.main()
