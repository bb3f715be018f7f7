"""Compares many random kernels with the host, in batches. Build the target random_kernels first."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import generate

TESTS = Path(__file__).resolve().parent.parent


def build(prefix: Path, folder: Path, kind: str, first: int, count: int) -> Path:
    source = folder / "kernels.cpp"
    program = folder / "kernels"
    generate.write(source, [f"{kind}:{first}-{first + count - 1}"])
    # Only optimised code says that accesses of different types do not alias.
    level = "-O1" if kind == "memory" else "-O0"
    subprocess.run([prefix / "bin/falx++", "-std=c++20", "-w", "-ffp-contract=off", level,
                    f"-I{TESTS}", source, prefix / "tests/lib/librandom_kernels_harness.a",
                    "-lgtest_main", "-lgtest", "-o", program], check=True)
    return program


def passes(program: Path, way: str) -> bool:
    settings = {"FALX_CACHE": "0", "FALX_LOG": "jit", "ONEAPI_DEVICE_SELECTOR": "native_cpu:*",
                "FALX_CPU_LANES": way if way.isdigit() else "",
                "FALX_CPU_ARCH": "" if way.isdigit() or way in ("host", "plans") else way}
    if way == "plans":
        settings |= {"FALX_TEST_PLANS": "1", "FALX_COMPILE_THREADS": "0"}
    result = subprocess.run([program], env=os.environ | settings, text=True, check=False,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode != 0:
        # After a crash, the last line of the log names the kernel.
        *earlier, last = result.stdout.splitlines()
        print(*(line for line in earlier if not line.startswith("falx: jit:")), last, sep="\n")
        print(f"exit status {result.returncode} for {way}")
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the build folder")
    parser.add_argument("--kind", choices=generate.KINDS, default="general")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--batch", type=int, default=250, help="kernels in one program")
    parser.add_argument("--ways", nargs="+", default=["host", "x86-64-v3", "1"],
                        help="run once for each: host, a CPU's name, a number of lanes, or "
                             "plans, which gives each kernel a random one")
    options = parser.parse_args()

    failures = 0
    end = options.first + options.count
    for first in range(options.first, end, options.batch):
        count = min(options.batch, end - first)
        with tempfile.TemporaryDirectory() as folder:
            program = build(options.build, Path(folder), options.kind, first, count)
            failed = sum(not passes(program, way) for way in options.ways)
        print(f"seeds {first} to {first + count - 1}: {'FAILED' if failed else 'ok'}", flush=True)
        failures += failed
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
