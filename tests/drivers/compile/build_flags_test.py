"""Flags and static libraries, as a build gives them."""

import json
import os
import subprocess
import unittest

from harness import PROJECT as SOURCE, PlaitTest

BUGGY = "#include <assert.h>\nint main(void) {\n#ifdef BUG\nassert(0);\n#endif\n}\n"

PROJECT = """cmake_minimum_required(VERSION 3.20)
project(mocks C)
add_library(library STATIC used.c mocked.c unused.c hook.c)
add_executable(program a.c)
target_link_libraries(program library)
"""
LINK_OPTIONS = """cmake_minimum_required(VERSION 3.20)
project(wrapped C)
include(plait-config.cmake)
add_executable(program a.c)
target_link_options(program PRIVATE LINKER:--wrap=atoi,-z,now,--version-script=v "SHELL:-T a.ld")
target_link_libraries(program -Wl,-export-dynamic,-e,start)
_plait_program_of(program words)
message(STATUS "${words}")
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

    def test_fatal_overflow_replays_from_the_schedule_alone(self):
        program = "int main(void) { int x = 2147483647; x++; }"
        for flags in (["-ftrapv"], ["-fsanitize=undefined", "-fsanitize-trap=undefined"],
                      ["-fsanitize=null,signed-integer-overflow", "-fno-sanitize-recover=all"]):
            report = self.check("violation", program, "--", *flags)
            self.expect("violation", "replay", report["violations"][0]["schedule"])
        self.check("verified", program, "--", "-fsanitize=undefined")
        self.check("verified", '__attribute__((no_sanitize("undefined")))' + program, "--", *flags)

    def test_link_flags_that_change_what_runs_are_refused(self):
        for flags in ("-Wl,-O1,--wrap=atoi", "-Xlinker --defsym -Xlinker a=b", "-e start",
                      "-Wl,-estart", "-Wl,--entry,start", "-Wl,-init=f", "-Wl,-fini,f", "-T a.ld",
                      "-Wl,-Ta.ld", "-Xlinker --script=a.ld", "-Wl,@options"):
            reason = self.check("refused", BUGGY, "--", *flags.split())["reason"]
            self.assertIn("the link flag " + flags.split()[0], reason.replace("'", ""))
        self.built_with("verified", "", "-Wl,--wrap", "--drop-flag", "-Wl,--wrap")
        self.write("versions", "{ global: *; };")
        self.check("verified", BUGGY, "--", "-Wl,-z,relro,-z,now,--as-needed,-export-dynamic",
                   f"-Wl,--version-script={self.folder}/versions,--enable-new-dtags")

    def test_the_cmake_functions_pass_such_link_flags_on(self):
        self.write("a.c", BUGGY)
        self.write("plait-targets.cmake", "")
        self.write("plait-config.cmake", (SOURCE / "cmake/plait-config.cmake").read_text())
        self.write("CMakeLists.txt", LINK_OPTIONS)
        output = subprocess.check_output(
            ["cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_C_COMPILER_WORKS=ON"],
            cwd=self.folder, text=True)
        self.assertIn("program:whole;-Wl,--wrap;-Wl,-T;-Wl,-e\n", output)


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
