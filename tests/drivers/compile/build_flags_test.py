"""Flags and static libraries, as a build gives them."""

import json
import os
import subprocess
import unittest

from harness import PlaitTest

BUGGY = "#include <assert.h>\nint main(void) {\n#ifdef BUG\nassert(0);\n#endif\n}\n"

PROJECT = """cmake_minimum_required(VERSION 3.20)
project(mocks C)
add_library(library STATIC used.c mocked.c unused.c hook.c)
add_executable(program a.c)
target_link_libraries(program library)
"""
FILES = {
    "used.c": "int mocked(void); int used(void) { return mocked(); }",
    "mocked.c": "int mocked(void) { return 1; }",
    "unused.c": "extern int ran; int unused(void) { return 0; }\n"
                "__attribute__((constructor)) static void start(void) { ran = 1; }",
    "hook.c": "void hook(void) {}",
    "a.c": """#include <assert.h>
        int ran, used(void), unused(void); __attribute__((weak)) void hook(void);
        static inline int never_called(void) { return unused(); }
        int mocked(void) { return 2; }
        int main(void) {
            if (0) unused();
            assert(!ran && !hook && used() == 2);
        #ifdef BUG
            assert(0);
        #endif
        }""",
}


class BuildFlags(PlaitTest):
    def built_with(self, verdict, flags, *words):
        self.write("build/compile_commands.json", json.dumps([{
            "directory": str(self.folder / "build"), "file": "../a.c",
            "command": f"gcc {flags} -c ../a.c"}]))
        return self.check(verdict, BUGGY, "-p", "build", *words)

    def test_no_define_is_lost(self):
        for flags in ("-z noexecstack -DBUG", "-u main -DBUG", "-fconserve-stack -DBUG -fipa-pta"):
            report = self.built_with("violation", flags)
            self.assertNotIn("diagnostics", report)
            self.expect("violation", "replay", report["violations"][0]["schedule"])
        self.check("violation", BUGGY, "--", "-z", "noexecstack", "-fipa-pta", "-DBUG")

    def test_files_of_flags(self):
        self.write("build/outer", "-O2 @inner")
        self.assertIn("build/inner", self.built_with("refused", "@outer")["reason"])
        self.assertIn("inner", self.check("refused", BUGGY, "--", "@inner")["reason"])
        self.write("build/inner", "-DBUG")
        self.built_with("violation", "@outer")
        report = self.check("violation", BUGGY, "--", "@build/inner")
        self.expect("violation", "replay", report["violations"][0]["schedule"])

    def test_a_flag_that_may_matter_is_not_dropped_in_silence(self):
        flag = "-fplan9-extensions"
        self.assertIn(f"--drop-flag {flag}", self.built_with("refused", flag)["reason"])
        report = self.built_with("verified", f"{flag} -specs=hardened", "--drop-flag", flag)
        self.assertIn("-specs=hardened is ignored", report["diagnostics"])


class StaticLibraries(PlaitTest):
    def configure(self, generator):
        for name, text in {"CMakeLists.txt": PROJECT, **FILES}.items():
            self.write(name, text)
        subprocess.run(["cmake", "-B", "build", "-G", generator, "-DCMAKE_C_COMPILER_WORKS=ON",
                        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"],
                       cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def linked(self, verdict, library, *words):
        return self.expect(verdict, "check", "-p", "build", "--target", "program",
                           "--target", library, *words)

    def test_members_are_those_that_a_linker_takes(self):
        self.configure("Ninja")
        subprocess.run("ninja -C build && build/program", shell=True, cwd=self.folder, check=True,
                       stdout=subprocess.DEVNULL)
        self.linked("verified", "library")
        self.linked("violation", "library", "-u", "unused")
        self.assertIn("multiple definitions", self.linked("refused", "library:whole")["text"])

        schedule = self.linked("violation", "library", "-DBUG")["violations"][0]["schedule"]
        files = json.loads((self.folder / schedule).read_text())["program"]["files"]
        self.assertEqual([os.path.basename(file["path"]) for file in files], ["a.c", "used.c"])
        for words in ([], ["-p", "build", "--target", "program", "--target", "library", "-DBUG"]):
            self.assertNotIn("notes", self.expect("violation", "replay", schedule, *words))

    def test_makefiles_tell_a_static_library_too(self):
        self.configure("Unix Makefiles")
        self.linked("verified", "library")


if __name__ == "__main__":
    unittest.main()
