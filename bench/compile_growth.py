#!/usr/bin/env python3
"""Shows how much longer a kernel takes to compile when it has ten times as much of one thing.

It needs no GPU. falx++ and falx-compile must be on PATH. The goal is a ratio of at most 15.
"""

import argparse
import os
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

TARGETS = ["launch", "cpu:x86-64-v3", "cuda:sm_90", "hip:gfx90a"]

PROGRAM = """#include <sycl/sycl.hpp>
int main(int count, char**) {
  sycl::queue queue{sycl::cpu_selector_v};
  int* in = sycl::malloc_host<int>(1 << 20, queue);
  int* out = sycl::malloc_host<int>(1 << 20, queue);
  queue.fill(in, 0, 1 << 20).wait();
  queue.submit([&](sycl::handler& group) {
    sycl::local_accessor<int> tile(64, group);
    group.parallel_for(sycl::nd_range<1>(256, 64), [=](sycl::nd_item<1> item) {
      const int i = item.get_global_id(0), own = item.get_local_id(0);
      unsigned v = in[i];
      BODY
      out[i] = v;
    });
  }).wait();
}
"""


def exchange(step: int) -> str:
    return (f"tile[own] = v; item.barrier(); v = v * {2 * step + 3} + tile[(own + {step}) % 64];"
            " item.barrier();")


def barriers(size: int) -> str:
    return "\n".join(exchange(step) for step in range(size))


def guarded_barriers(size: int) -> str:
    return "\n".join(f"if (in[{step}] != count) {{ {exchange(step)} }}" for step in range(size))


def cases(size: int) -> str:
    rows = (f"case {case}: v = v * {2 * case + 3} + in[i + {case}]; break;" for case in range(size))
    return "switch (v) {\n" + "\n".join(rows) + "\n}"


def accesses(size: int) -> str:
    return "\n".join(f"out[i + {256 * step + 256}] = v = v * 3 + in[i + {257 * step}];"
                     for step in range(size))


def scattered_accesses(size: int) -> str:
    return "\n".join(f"out[(v + {step}) % 1024] += v = v * 3 + in[v % 512];"
                     for step in range(size))


# Each with its smaller size.
KINDS: dict[str, tuple[Callable[[int], str], int]] = {
    "barriers": (barriers, 25), "guarded-barriers": (guarded_barriers, 25), "cases": (cases, 100),
    "accesses": (accesses, 100), "scattered-accesses": (scattered_accesses, 100)}


def build(folder: Path, kind: str, size: int) -> Path:
    program = folder / f"{kind}-{size}"
    source = program.with_suffix(".cpp")
    source.write_text(PROGRAM.replace("BODY", KINDS[kind][0](size)))
    subprocess.run(["falx++", "-O1", "-w", source, "-o", program], check=True)
    return program


def seconds_to_compile(program: Path, target: str) -> float:
    """`launch` is the code that a launch on this machine's CPU gets."""
    command = [str(program)] if target == "launch" else ["falx-compile", "-t", target, str(program)]
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL,
                   env=os.environ | {"FALX_CACHE": "0", "FALX_COMPILE_THREADS": "0"})
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--targets", nargs="+", default=TARGETS)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="where to leave the programs")
    arguments = parser.parse_args()
    print(f"{'kind':20}{'target':15}{'size':>6}{'s':>7}{'size':>6}{'s':>7}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as scratch:
        for kind in arguments.kinds:
            small, large = KINDS[kind][1], 10 * KINDS[kind][1]
            programs = [build(arguments.keep or Path(scratch), kind, size)
                        for size in (small, large)]
            for target in arguments.targets:
                first, second = (seconds_to_compile(program, target) for program in programs)
                print(f"{kind:20}{target:15}{small:6}{first:7.2f}{large:6}{second:7.2f}"
                      f"{second / first:7.1f}", flush=True)


if __name__ == "__main__":
    main()
