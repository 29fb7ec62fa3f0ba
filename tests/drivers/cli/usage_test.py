"""Options, inputs and output files."""

import json
import os
import pty
import unittest

from harness import RACY, SAFE, PlaitTest


class Usage(PlaitTest):
    def test_help_and_version(self):
        self.assertIn("plait replay", self.plait("--help")[1])
        status, output, _ = self.plait("--version")
        self.assertEqual(status, 0)
        self.assertRegex(output, r"^plait \d+\.\d+\.\d+\n$")

    def test_a_proof_writes_nothing(self):
        status, output, errors = self.plait("check", self.write("a.c", SAFE))
        self.assertEqual((status, errors), (0, ""))
        self.assertRegex(output, "(?s)^verified: .*data races")
        self.assertEqual(sorted(os.listdir(self.folder)), ["a.c", "prelude.h"])

    def test_a_proof_says_what_it_leaves_out(self):
        report = self.check("verified", SAFE, "--no-races", "--stats")
        self.assertFalse(report["races_checked"])
        self.assertIn("Data races were not checked", report["text"])
        self.assertIn("solving_seconds", report["text"])

    def test_bad_usage_gets_a_report(self):
        self.assertIn("--what", self.expect("refused", "check", "--what")["reason"])
        self.assertIn("No such file", self.expect("refused", "check", "none.c")["reason"])
        self.assertIn("a folder", self.expect("refused", "check", ".")["reason"])
        self.assertEqual(self.plait("chekc", "--json", "report.json")[0], 2)
        self.assertEqual(json.loads((self.folder / "report.json").read_text())["format"], 1)

    def test_compile_errors_are_clangs(self):
        report = self.check("refused", "int main(void) { return missing; }")
        self.assertIn("a.c:1:25: error: use of undeclared identifier", report["text"])
        self.assertIn("a.c:1:25", report["diagnostics"])

    def test_flags_entry_and_arguments(self):
        self.write("inc/n.h", "enum { N = 2 };")
        self.check("verified", """
            #include "prelude.h"
            #include <n.h>
            int test(int argc, char **argv) {
                assert(argc == N && BEFORE + AFTER == 3 && strcmp(argv[1], "\\"-x\\\\") == 0);
                return 0;
            }""", "-Iinc", "-DBEFORE=1", "--entry", "test", "--arg", '"-x\\', "-pthread",
                   "--", "-DAFTER=2")

    def test_compile_commands(self):
        self.write("src/inc/n.h", "#define N 2")
        self.write("src/a.c", "#include <assert.h>\n#include <n.h>\nint main() { assert(N != M); }")
        self.write("src/other.c", "")
        self.write("build/compile_commands.json", json.dumps([{
            "directory": str(self.folder / "build"), "file": "../src/a.c",
            "command": "ccache gcc -I../src/inc '-DM=(1 + 1)' -Werror -Wlogical-op -MD -MF a.d "
                       "-o a.o -c ../src/a.c"}]))
        self.assertIn("src/a.c", self.expect("refused", "check", "-p", "build")["reason"])
        report = self.expect("refused", "check", "-p", "build", "src/other.c")
        self.assertIn("no entry", report["reason"])
        self.assertIn("does not exist", self.expect("refused", "check", "-p", "src")["reason"])
        report = self.expect("violation", "check", "-p", "build", "src/a.c")
        self.assertEqual(report["violations"][0]["locations"][0]["file"], "src/a.c")
        self.expect("violation", "replay", report["violations"][0]["schedule"])
        self.assertEqual(os.listdir(self.folder / "build"), ["compile_commands.json"])

    def test_a_file_outside_the_build_takes_the_flags_of_the_library(self):
        self.write("src/inc/size.h", "enum { size = SIZE }; int library_size(void);")
        self.write("src/lib.c", "#include <size.h>\nint library_size(void) { return size; }")
        self.write("my test.c", "#include <assert.h>\n#include <size.h>\n"
                                "int main(void) { assert(library_size() != size); }")
        self.write("build/compile_commands.json", json.dumps([{
            "directory": str(self.folder / "build"), "file": "../src/lib.c",
            "command": "cc -I../src/inc -DSIZE=3 -o CMakeFiles/lib.dir/lib.o -c ../src/lib.c"}]))
        for library in (["src/lib.c"], ["--target", "lib:archive"]):
            report = self.expect("violation", "check", "-p", "build", "my test.c", *library)
            self.assertEqual(report["violations"][0]["locations"][0]["file"], "my test.c")
            self.assertIn("the build does not compile my test.c, so it has the flags of lib.c",
                          report["notes"])
            self.expect("violation", "replay", report["violations"][0]["schedule"])

    def test_meson_targets_are_named_by_their_files(self):
        self.write("t.c", "int zero(void); int main(void) { return zero(); }")
        self.write("used.c", "int zero(void) { return 0; }")
        self.write("unused.c", "__attribute__((constructor)) void fail(void) { __builtin_trap(); }")
        objects = [("t.p", "t.c")] + [(folder, file) for file in ("used.c", "unused.c")
                                      for folder in ("lib/libz.a.p", "lib/libz.so.1.2.p")]
        self.write("build/compile_commands.json", json.dumps([
            {"directory": str(self.folder / "build"), "file": f"../{file}",
             "command": f"cc -o {folder}/{file}.o -c ../{file}"} for folder, file in objects]))
        for verdict, library in [("verified", "libz.a"), ("violation", "libz.so"),
                                 ("verified", "libz.so.1.2:archive"), ("refused", "libz")]:
            self.expect(verdict, "check", "-p", "build", "--target", "t", "--target", library)

    def test_instrument(self):
        status, output, _ = self.plait("instrument", self.write("a.c", SAFE))
        self.assertEqual(status, 0)
        self.assertIn("__plait_program", output)
        self.assertEqual(self.plait("instrument", "a.c", "-o", "b.c")[:2], (0, ""))
        self.assertEqual((self.folder / "b.c").read_text(), output)

    def test_inputs_are_never_overwritten(self):
        schedule = self.violation("data-race", RACY)["schedule"]
        saved = (self.folder / schedule).read_text()
        for words in (["instrument", "a.c", "-o", "./a.c"], ["check", "--json", "a.c"],
                      ["check", "a.c", "--save-output", "a.c"], ["replay", "--json", schedule]):
            self.assertEqual(self.plait(*words)[0], 2)
        self.assertEqual((self.folder / "a.c").read_text(), RACY)
        self.assertEqual((self.folder / schedule).read_text(), saved)

    def test_files_as_people_save_them(self):
        text = b"\xef\xbb\xbf/* caf\xe9 */" + RACY.replace("\n", "\r\n").encode()
        name = self.write(os.fsdecode(b"my d\xe9j\xe0 'vu'/\x1b[1m\"$x\".c"), text)
        report = self.expect("violation", "check", name)
        self.assertNotIn("\x1b", report["text"])
        violation = report["violations"][0]
        clean = self.violation("data-race", RACY)
        self.assertEqual(violation["locations"][0]["line"], clean["locations"][0]["line"])
        self.expect("violation", "replay", violation["schedule"])

    def test_colour_only_on_a_terminal(self):
        def coloured(no_color, *words, text=b"\x1b["):
            reader, terminal = pty.openpty()
            environment = {**self.environment, "TERM": "xterm", "NO_COLOR": no_color}
            self.start("check", *words, stderr=terminal, env=environment).communicate()
            os.close(terminal)
            with os.fdopen(reader, "rb", buffering=0) as screen:
                return text in screen.read(4096)

        self.assertTrue(coloured(""))
        self.assertFalse(coloured("1"))
        broken = self.write("a.c", "int x = ;")
        self.assertTrue(coloured("", broken, text=b"\x1b[31merror: "))
        self.assertFalse(coloured("1", broken))
        self.assertNotIn("\x1b", self.plait("check")[2])


if __name__ == "__main__":
    unittest.main()
