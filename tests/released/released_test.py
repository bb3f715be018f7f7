"""What each release compiled must link and run with the library in FALX_TEST_PREFIX."""

import fnmatch
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
PREFIX = Path(os.environ["FALX_TEST_PREFIX"])
RELEASES = sorted(path.parent for path in HERE.glob("*/exports.txt"))
PARTS = sorted(path.stem for path in HERE.glob("program/*.cpp"))
PRINTED = "stream ff 1.5\nprintf 7 text 2.5\nall parts passed\n"


def symbols(*arguments):
    listing = subprocess.check_output(["nm", "--just-symbols", *arguments], text=True)
    return set(listing.split())


def listed(path):
    return {line for line in path.read_text().splitlines() if line and not line.startswith("#")}


class InFolder(unittest.TestCase):
    def setUp(self):
        self.assertTrue(RELEASES)
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def must(self, *command, **settings):
        result = subprocess.run(command, cwd=self.folder, env=os.environ | settings, text=True,
                                capture_output=True, timeout=600)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result

    def link_and_run(self, *arguments):
        self.must(PREFIX / "bin/falx++", *arguments, "-o", "program")
        result = self.must("./program", ONEAPI_DEVICE_SELECTOR="native_cpu:*")
        self.assertEqual((result.stdout, result.stderr), (PRINTED, ""))

    def compile_today(self, name, parts, *flags):
        """The parts as one object, built with today's headers."""
        source = self.folder / f"{name}.cpp"
        source.write_text("".join(f'#include "{HERE}/program/{part}.cpp"\n' for part in parts))
        self.must(PREFIX / "bin/falx++", "-std=c++17", *flags, "-c", source)
        return source.with_suffix(".o")


class Exports(InFolder):
    def setUp(self):
        super().setUp()
        self.exported = symbols("--dynamic", "--defined-only", PREFIX / "lib/libfalx.so")
        self.released = set().union(*(listed(each / "exports.txt") for each in RELEASES))

    def test_no_released_symbol_has_gone(self):
        self.assertEqual(self.released - self.exported, set())

    def test_every_other_symbol_is_listed(self):
        unlisted = self.exported - self.released
        for pattern in listed(HERE / "unreleased_exports.txt"):
            self.assertTrue(fnmatch.filter(self.exported, pattern), f"{pattern} is not exported")
            unlisted -= set(fnmatch.filter(unlisted, pattern))
        self.assertEqual(unlisted, set(), "if these are meant, add them to unreleased_exports.txt")

    def test_no_new_symbol_for_programs_names_the_standard_library(self):
        new = [name for name in self.exported - self.released if "4sycl" in name]
        names = self.must("c++filt", *new).stdout.splitlines()
        self.assertEqual([name for name in names if re.search(r"std::|\[abi:", name)], [])

    def test_the_objects_use_nine_in_ten_of_each_releases_symbols(self):
        used = symbols("--undefined-only", *HERE.glob("*/*.o"))
        for release in RELEASES:
            exports = listed(release / "exports.txt")
            self.assertLessEqual(len(exports - used), len(exports) / 10, exports - used)


class Objects(InFolder):
    def setUp(self):
        super().setUp()
        macros = self.must(PREFIX / "bin/falx++", "-E", "-dM", "-xc++", "-include", "features.h",
                           os.devnull).stdout
        if int(re.search(r"__GLIBC_MINOR__ (\d+)", macros)[1]) < 36:
            self.skipTest("the objects were compiled for a newer C library than this toolchain's")

    def test_link_and_run(self):
        for release in RELEASES:
            with self.subTest(release.name):
                self.link_and_run(*sorted(release.glob("*.o")))

    def test_link_with_todays_objects(self):
        forwards = symbols("--defined-only", "--extern-only", os.environ["FALX_TEST_FORWARDS"])
        forwards &= symbols("--dynamic", "--defined-only", PREFIX / "lib/libfalx.so")
        for release in RELEASES:
            parts = sorted(path.stem for path in release.glob("*.o"))
            for half in (parts[0::2], parts[1::2]):
                new = self.compile_today("today", half)
                self.assertEqual(symbols("--undefined-only", new) & forwards, set())
                old = [release / f"{part}.o" for part in parts if part not in half]
                # Of two inline functions with one name, the linker keeps the first.
                with self.subTest(release.name, today=half):
                    self.link_and_run(new, *old)
                    self.link_and_run(*old, new)


class StandardLibraries(InFolder):
    def run_with(self, flag):
        self.link_and_run(flag, self.compile_today("whole", PARTS, flag))

    def test_old_strings(self):
        self.run_with("-D_GLIBCXX_USE_CXX11_ABI=0")

    def test_debug_containers(self):
        self.run_with("-D_GLIBCXX_DEBUG")

    def test_libcxx(self):
        self.run_with("-stdlib=libc++")

    def test_falx_itself_keeps_no_exception_ptr(self):
        """It would crash in a program on libc++. Only the forwards for old programs may."""
        holders = re.compile(
            r"std::(exception_ptr|current_exception|promise|async|packaged_task)\b")
        sources = (HERE.parents[1] / "src").rglob("*.[ch]pp")
        self.assertEqual([str(path) for path in sources if path.parent.name != "released"
                          and holders.search(path.read_text())], [])


class ShippedKernels(InFolder):
    def run_without_the_jit(self, device, printed):
        library = self.folder / "lib"
        shutil.copytree(PREFIX / "lib", library, symlinks=True,
                        ignore=shutil.ignore_patterns("libfalx_*"))
        # The toolchain's C++ library may be newer than the system's.
        standard = re.search(r"libstdc\+\+\S* => (\S+)",
                             self.must("ldd", PREFIX / "lib/libfalx.so").stdout)[1]
        (library / "libstdc++.so.6").symlink_to(standard)
        for release in RELEASES:
            with self.subTest(release.name):
                copy = shutil.copytree(release, self.folder / release.name)
                (copy / "shipped.falx").chmod(0o755)
                result = self.must(copy / "shipped", ONEAPI_DEVICE_SELECTOR=device, FALX_CACHE="0",
                                   LD_LIBRARY_PATH=f"{library}:{PREFIX}/tests/fake-cuda")
                self.assertEqual(result.stdout, printed)

    def test_run_on_the_cpu(self):
        self.run_without_the_jit("native_cpu:*", "added 3 1\nfirst 14, sum 46351, power 733\n")

    def test_load_on_the_fake_cuda_driver(self):
        self.run_without_the_jit("cuda:0", "added 3 1\n")


if __name__ == "__main__":
    outcome = unittest.main(exit=False).result
    all_skipped = outcome.skipped and len(outcome.skipped) >= outcome.testsRun
    sys.exit(1 if not outcome.wasSuccessful() else 77 if all_skipped else 0)
