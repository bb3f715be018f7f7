import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CI = Path(__file__).resolve().parents[2] / ".ci"
BUILD = Path(os.environ["FALX_TEST_BUILD"])


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="falx test "))
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name, text=""):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def must(self, status, *command):
        result = subprocess.run(command, cwd=self.folder, text=True, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT)
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout


class Includes(InFolder):
    def setUp(self):
        super().setUp()
        self.write("src/jit/request.hpp", "#include <vector>")
        self.write("src/jit/core/a.hpp", '#include "jit/request.hpp"')
        self.write("src/jit/entry.cpp", '#include "jit/core/a.hpp"')
        self.write("src/runtime/low/b.hpp", '#include "jit/request.hpp"')
        self.write("src/runtime/middle/c.hpp", '#include "runtime/low/b.hpp"')
        self.write("src/runtime/high/d.hpp", '#include "runtime/middle/c.hpp"')
        self.write("src/runtime/high/d.cpp", '#include "d.hpp"\n#include "runtime/middle/c.hpp"')
        self.write("src/runtime/middle/c.cpp", '#include "runtime/low/b.hpp"')

    def check(self, status):
        return self.must(status, sys.executable, CI / "check_includes.py")

    def test_one_way_passes(self):
        self.assertEqual(self.check(0), "")

    def test_a_long_cycle_among_folders_is_named_by_its_thinnest_link(self):
        self.write("src/runtime/low/deep/b.cpp", '\n# include "../../high/d.hpp"')
        self.assertEqual(self.check(1).splitlines()[1:],
                         ["  src/runtime/low/deep/b.cpp:2: includes src/runtime/high/d.hpp"])

    def test_a_cycle_among_rooms_fails(self):
        self.write("src/jit/core/a.cpp", "#include <runtime/low/b.hpp>")
        self.assertRegex(self.check(1), "^src: .*jit/ -> runtime/")

    def test_a_loose_file_is_a_part(self):
        self.write("src/jit/request.cpp", '#include "jit/core/a.hpp"')
        self.assertRegex(self.check(1), "^src/jit: .*request -> core/")


class CompileAlone(InFolder):
    def check(self, status, source, header):
        files = [self.write("a.cpp", "struct shape {};"), self.write("b.cpp", source)]
        unit = self.write("build/Unity/unity_0_cxx.cxx",
                          "".join(f'#include "{file}"\n' for file in files))
        self.write("build/compile_commands.json", json.dumps([{
            "directory": str(self.folder), "file": str(unit),
            "command": f"'{BUILD}/bin/falx++' -DSIZE=1 -o unit.o -c '{unit}'"}]))
        (self.folder / "build/bin").symlink_to(BUILD / "bin")
        self.write("include/c.hpp", header)
        return self.must(status, sys.executable, CI / "compile_alone.py", "build")

    def test_whole_files_pass(self):
        self.assertIn("2 of 2 files", self.check(0, "int one = SIZE;", "struct other;"))

    def test_files_that_lean_on_others_are_named(self):
        said = self.check(1, "shape one;", "std::size_t size();")
        self.assertIn("b.cpp does not compile alone", said)
        self.assertIn("c.hpp does not compile alone", said)


class Skips(InFolder):
    def ctest(self, status, tests):
        """Runs one entry, registered as the build registers its own."""
        records = self.folder / "skips"
        self.write("CTestCustom.cmake", (BUILD / "CTestCustom.cmake").read_text().replace(
            str(BUILD / "test-skips"), str(records)))
        self.write("CTestTestfile.cmake", f"""
            add_test(entry "{os.environ['FALX_TEST_SKIPPING_PROGRAM']}" --gtest_filter={tests})
            set_tests_properties(entry PROPERTIES SKIP_RETURN_CODE 77
                                 ENVIRONMENT "FALX_TEST_SKIPS={records}/entry")""")
        return self.must(status, "ctest")

    def test_a_program_that_partly_skips_passes_and_says_which(self):
        said = self.ctest(0, "*.passes:*.skips")
        self.assertIn("Passed", said)
        self.assertIn("  entry\n    sample.skips: no such card", said)
        self.assertNotIn("skipped", self.ctest(0, "*.passes"))

    def test_a_program_that_runs_nothing_is_skipped(self):
        for tests in ("*.skips", "no_such_test"):
            self.assertIn("entry (Skipped)", self.ctest(0, tests))

    def test_a_skip_hides_no_failure(self):
        self.assertIn("entry (Failed)", self.ctest(8, "*.skips:*.fails"))


if __name__ == "__main__":
    unittest.main()
