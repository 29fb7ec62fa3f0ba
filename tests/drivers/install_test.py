"""An installed plait, after its tree has moved: the tutorial, CMake projects and the man page."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import PLAIT, PROJECT, PlaitTest, two_threads

VARIANTS = """cmake_minimum_required(VERSION 3.20)
project(variants C)
enable_testing()
find_package(plait 0.1 REQUIRED)
add_subdirectory(library)
foreach(limit IN ITEMS 2 1)
  add_executable(limit_${limit} a.c)
  target_compile_definitions(limit_${limit} PRIVATE LIMIT=${limit} "LABEL=\\"two words\\"")
  target_link_libraries(limit_${limit} PRIVATE project::counter m)
  plait_add_test(NAME limit_${limit} TARGET limit_${limit} OPTIONS --unroll 4)
endforeach()
"""
LIBRARY = """add_library(counter STATIC counter.c)
add_library(project::counter ALIAS counter)
target_compile_definitions(counter PRIVATE STEP=1)
"""
# Each program asserts whether the constructor of an otherwise unused member has run.
MEMBERS = """cmake_minimum_required(VERSION 3.24)
project(members C)
enable_testing()
find_package(plait REQUIRED)
add_library(objects OBJECT member.c)
add_library(direct STATIC member.c)
add_library(folded STATIC $<TARGET_OBJECTS:objects>)
function(program name ran)
  add_executable(${name} a.c)
  target_compile_definitions(${name} PRIVATE RAN=${ran})
  target_link_libraries(${name} PRIVATE ${ARGN})
  if(name STREQUAL option)
    target_link_options(${name} PRIVATE LINKER:--undefined=unused)
  endif()
  add_test(NAME native_${name} COMMAND ${name})
  plait_add_test(NAME ${name} TARGET ${name})
endfunction()
program(plain 0 direct)
program(archived 0 folded)
program(object 1 objects)
program(flags 1 -Wl,--whole-archive folded -Wl,--no-whole-archive)
program(feature 1 "$<LINK_LIBRARY:WHOLE_ARCHIVE,direct>")
program(required 1 -Wl,-u,unused direct)
program(option 1 direct)
"""


class Installed(PlaitTest):
    @classmethod
    def setUpClass(cls):
        root = tempfile.TemporaryDirectory()
        cls.addClassCleanup(root.cleanup)
        first = Path(root.name) / "first"
        subprocess.run(["cmake", "--install", Path(PLAIT).parents[1], "--prefix", first],
                       check=True, stdout=subprocess.DEVNULL)
        cls.prefix = first.rename(Path(root.name) / "moved here")

    def shell(self, command, typed=""):
        environment = {**self.environment, "PATH": f"{self.prefix}/bin:{os.environ['PATH']}"}
        return subprocess.run(command, shell=True, cwd=self.folder, env=environment, input=typed,
                              text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout

    def follow(self, session):
        """Runs each command, and finds the lines that are shown in its output; ... is any text."""
        for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
            typed = "".join(re.findall(r"^\(gdb\) (.*\n)", shown, re.MULTILINE))
            output = self.shell(command, typed)
            position = 0
            for part in re.split(r"\.\.\.|\(gdb\) .*|\n", shown):
                position = output.find(part, position)
                self.assertGreaterEqual(position, 0, f"no {part!r} in:\n$ {command}\n{output}")

    def test_the_tutorial(self):
        blocks = re.findall(r"^```(\w+)\n(.*?)^```", (PROJECT / "docs/tutorial.md").read_text(),
                            re.MULTILINE | re.DOTALL)
        self.assertIn("console", dict(blocks))
        for language, text in blocks:
            if language == "console":
                self.follow(text)
            else:
                self.write(text.split()[1], text)

    def test_each_target_is_checked_with_its_own_flags(self):
        self.write("CMakeLists.txt", VARIANTS)
        self.write("library/CMakeLists.txt", LIBRARY)
        self.write("library/counter.c", "_Atomic int count; void add(void) { count += STEP; }")
        self.write("a.c", two_threads("extern atomic_int count; void add(void);", "add();",
                                      "add(); puts(LABEL); assert(count <= LIMIT);"))
        output = self.shell("cmake -S . -B build -G Ninja -DCMAKE_BUILD_TYPE=Release && "
                            "ctest --test-dir build --output-on-failure")
        self.assertRegex(output, r"limit_2 \.+ +Passed")
        self.assertRegex(output, r"limit_1 \.+\*+Failed.*\nviolation \(assertion\)")
        self.assertIn("two words", output)
        self.assertIn("no C or C++ file of a CMake target limit_3",
                      self.shell("plait check -p build --target limit_3"))

    def test_a_cxx_project_with_a_c_library(self):
        self.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.20)
            project(bank C CXX)
            set(CMAKE_CXX_STANDARD 20)
            enable_testing()
            find_package(plait REQUIRED)
            add_library(parts STATIC fee.cc rate.c unused.cpp)
            foreach(name IN ITEMS bank bank_broken)
              add_executable(${name} ${EXAMPLES}/${name}.cpp audit.cpp)
              target_link_libraries(${name} PRIVATE parts)
              plait_add_test(NAME ${name} TARGET ${name})
            endforeach()""")
        self.write("rate.c", "int rate(void) { return 2; }")
        self.write("fee.cc", 'extern "C" int rate(); int fee(int n) { return n * rate(); }')
        self.write("unused.cpp", "static int never = (__builtin_trap(), 0);")
        self.write("audit.cpp", "int fee(int); static int share = 1 / (fee(2) == 4);")
        output = self.shell(f"cmake -B build -G Ninja '-DEXAMPLES={self.prefix}/share/doc/plait/"
                            "examples' && ctest --test-dir build --output-on-failure")
        self.assertRegex(output, r"bank \.+ +Passed")
        self.assertRegex(output, r"bank_broken \.+\*+Failed.*\nviolation \(deadlock\)")

    def test_suppressions_are_found_among_the_sources(self):
        self.write("CMakeLists.txt", """cmake_minimum_required(VERSION 3.20)
            project(racy C)
            enable_testing()
            find_package(plait REQUIRED)
            add_executable(a a.c)
            plait_add_test(NAME a TARGET a
              OPTIONS --volatile relaxed --suppressions races.txt --ignore uninitialized-read)""")
        self.write("races.txt", "race:hits")
        self.write("a.c", two_threads("int hits; volatile int x;", "x = hits++;",
                                      "int unset; hits = x + unset;"))
        self.assertIn("0 tests failed out of 1",
                      self.shell("cmake -B build -G Ninja && ctest --test-dir build -V"))

    def test_static_libraries_are_linked_as_the_build_links_them(self):
        self.write("CMakeLists.txt", MEMBERS)
        self.write("member.c", "extern int ran; void unused(void) {}\n"
                               "__attribute__((constructor)) static void start(void) { ran = 1; }")
        self.write("a.c", "#include <assert.h>\nint ran; int main(void) { assert(ran == RAN); }")
        output = self.shell("cmake -B build -G Ninja && ninja -C build && "
                            "ctest --test-dir build --output-on-failure")
        self.assertIn("0 tests failed out of 14", output)

    def test_the_debian_package(self):
        output = self.shell(f"cpack --config '{Path(PLAIT).parents[1]}/CPackConfig.cmake' -B . && "
                            "dpkg-deb --raw-extract plait_*.deb tree && cat tree/DEBIAN/control && "
                            "gzip --test tree/usr/share/man/man1/plait.1.gz && "
                            "zcat tree/usr/share/doc/plait/changelog.gz | dpkg-parsechangelog -l-")
        for field in (r"Maintainer: .+ <\S+@\S+>", r"Version: .+"):
            control, changelog = re.findall(f"^{field}$", output, re.MULTILINE)
            self.assertEqual(control, changelog)
        self.assertNotIn("dpkg-parsechangelog: warning", output)
        self.assertNotIn("mpi", re.search(r"^Depends: .*", output, re.MULTILINE)[0])
        self.assertFalse((self.folder / "tree/usr/bin/plait-mpi").exists())
        output = self.shell("dpkg-deb --field plait-mpi_*.deb Depends && dpkg-deb -c plait-mpi_*")
        for part in ("plait (= ", "libopenmpi", "bin/plait-mpi", "man1/plait-mpi.1.gz"):
            self.assertIn(part, output)

    def test_the_man_page_names_real_options(self):
        page = (self.prefix / "share/man/man1/plait.1").read_text().replace("\\-", "-")
        options = set(re.findall(r"--[a-z-]+", page))
        self.assertGreater(len(options), 10)
        known = self.shell("plait check --help; plait relax --help; plait replay --help")
        self.assertLessEqual(options, set(re.findall(r"--[a-z-]+", known)))


if __name__ == "__main__":
    unittest.main()
