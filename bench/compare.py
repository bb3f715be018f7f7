#!/usr/bin/env python3
"""Runs the micro-benchmarks with Falx and with each peer that is installed, and prints ratios.

Peers are found on PATH: clang++-22 (OpenMP), nvcc (CUDA), icpx (DPC++), acpp (AdaptiveCpp).
"""

import argparse
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "bench" / "micro"
SMALL_PROGRAM = ROOT / "examples" / "vector_add.cpp"
GROUPS = ["stream", "matmul", "nbody", "blackscholes", "mandelbrot", "tree_reduce", "histogram",
          "launches", "start"]
PATTERNS = ROOT / "bench" / "patterns" / "sycl.cpp"
PATTERN_GROUPS = ["butterflies", "pairs", "scan", "walks", "records", "clamped", "uneven",
                  "transpose"]
TIME_UNITS = {"s", "ms", "us"}


@dataclass(frozen=True)
class Model:
    """One way to build and run the benchmarks."""

    name: str
    compiler: tuple[str, ...]
    source: str
    devices: tuple[str, ...]
    precise: tuple[str, ...] = ()
    fast: tuple[str, ...] = ("-ffast-math",)
    cache_variable: str = ""


MODELS = [
    Model("Falx", ("falx++",), "sycl.cpp", ("cpu", "gpu"), cache_variable="FALX_CACHE_DIR"),
    Model("OpenMP", ("clang++-22", "-fopenmp", "-march=native", "-fno-math-errno", "-w",
                     "-fveclib=libmvec"), "openmp.cpp", ("cpu",)),
    Model("CUDA", ("nvcc", "-arch=native"), "cuda.cu", ("gpu",), fast=("--use_fast_math",)),
    Model("DPC++", ("icpx", "-fsycl"), "sycl.cpp", ("cpu",), precise=("-fp-model=precise",),
          fast=("-fp-model=fast",), cache_variable="SYCL_CACHE_DIR"),
    Model("AdaptiveCpp", ("acpp",), "sycl.cpp", ("cpu", "gpu"), cache_variable="ACPP_APPDB_DIR"),
]

# The figures of each (row, unit), by model, one for each round.
Results = dict[tuple[str, str], dict[str, list[float]]]


def record(results: Results, model: Model, row: str, value: float, unit: str) -> None:
    results.setdefault((row, unit), {}).setdefault(model.name, []).append(value)


def build(model: Model, folder: Path, fast_math: bool, patterns: bool) -> Path | None:
    """Without the compiler, a program that was built elsewhere and put in the folder serves."""
    if patterns and model.source != "sycl.cpp":
        return None
    name = f"{model.name}-{'fast' if fast_math else 'precise'}{'-patterns' * patterns}"
    program = folder / name
    if shutil.which(model.compiler[0]):
        sources = [PATTERNS] if patterns else [SOURCES / model.source, SOURCES / "rows.cpp"]
        sources.append(SOURCES / "harness.cpp")
        flags = model.fast if fast_math else model.precise
        print(f"building {program.name}", file=sys.stderr)
        subprocess.run([*model.compiler, "-std=c++17", "-O3", *flags, *sources, "-o", program],
                       check=True)
    return program if program.exists() else None


def run_group(model: Model, program: Path, device: str, group: str, results: Results) -> None:
    """Each run starts with an empty kernel cache."""
    with tempfile.TemporaryDirectory() as cache:
        environment = {**os.environ, "SYCL_CACHE_PERSISTENT": "1"}
        if model.cache_variable:
            environment[model.cache_variable] = cache
        if model.name == "Falx" and device == "cpu":
            environment["ONEAPI_DEVICE_SELECTOR"] = "native_cpu:*"
        run = subprocess.run([program, device, group], env=environment, stdout=subprocess.PIPE,
                             text=True, check=False)
    if run.returncode != 0:
        sys.exit(f"{model.name} failed in {group}:\n{run.stdout}")
    for line in run.stdout.splitlines():
        if not line.startswith("#"):
            row, value, unit = line.split()
            record(results, model, row, float(value), unit)


def time_compiler(model: Model, folder: Path, results: Results) -> None:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    subprocess.run([*model.compiler, "-O2", SMALL_PROGRAM, "-o", folder / "small"], check=True)
    record(results, model, "compile", used() - before, "s")


def print_table(results: Results, names: list[str]) -> None:
    falx, *peers = names
    print(f"{'row':20}{'unit':9}{falx:>10}" + "".join(f"{peer:>12}{'ratio':>7}" for peer in peers))
    compute: dict[str, list[float]] = {peer: [] for peer in peers}
    for (row, unit), rounds in sorted(results.items(), key=lambda item: item[0][1] in TIME_UNITS):
        figure = {name: statistics.median(values) for name, values in rounds.items()}
        line = f"{row:20}{unit:9}{figure[falx]:10.5g}"
        for peer in peers:
            if peer not in figure:
                line += " " * 19
                continue
            ratio = figure[falx] / figure[peer]
            line += f"{figure[peer]:12.5g}{ratio:7.2f}"
            if unit not in TIME_UNITS:
                compute[peer].append(ratio)
        print(line.rstrip())
    if any(compute.values()):
        means = (f"{statistics.geometric_mean(compute[peer]):19.2f}" for peer in peers)
        print(f"{'geometric mean of the rates':39}" + "".join(means))
    print("A ratio is Falx's figure over the peer's: more is better for rates, less for times.")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cpu", "gpu"], type=str.lower)
    parser.add_argument("--groups", nargs="+", choices=[*GROUPS, "compile"], type=str.lower,
                        default=[*GROUPS, "compile"])
    parser.add_argument("--rounds", type=int, choices=range(1, 100), metavar="N", default=3,
                        help="runs of each group, taken in turn; the median counts (default 3)")
    parser.add_argument("--patterns", action="store_true",
                        help="in place of the groups, patterns that suit a GPU, in SYCL only")
    parser.add_argument("--fast-math", action="store_true", help="on every side; default precise")
    parser.add_argument("--programs", type=Path, default=ROOT / "build" / "compare",
                        help="the folder for the built programs")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    folder = arguments.programs.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    programs = {model: built for model in MODELS if arguments.device in model.devices
                if (built := build(model, folder, arguments.fast_math, arguments.patterns))}
    if MODELS[0] not in programs:
        sys.exit("falx++ is not on PATH")

    results: Results = {}
    for group in PATTERN_GROUPS if arguments.patterns else arguments.groups:
        print(f"running {group}", file=sys.stderr)
        for model, program in list(programs.items()) * arguments.rounds:
            if group != "compile":
                run_group(model, program, arguments.device, group, results)
            elif model.source == "sycl.cpp" and shutil.which(model.compiler[0]):
                time_compiler(model, folder, results)
    print_table(results, [model.name for model in programs])


if __name__ == "__main__":
    main()
