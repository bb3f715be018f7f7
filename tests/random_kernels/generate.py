"""Writes a C++ file of random kernels."""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

from kernel import Kernel
from memory_kernel import MemoryKernel
from pattern_kernel import PatternKernel
from regular_kernel import RegularKernel

KINDS = {each.kind: each for each in (Kernel, MemoryKernel, PatternKernel, RegularKernel)}


def kernels_of(names: Iterable[str]) -> Iterator[Kernel]:
    for name in names:
        kind, seeds = name.split(":")
        first, _, last = seeds.partition("-")
        yield from map(KINDS[kind], range(int(first), int(last or first) + 1))


def write(path: Path, names: Iterable[str]) -> None:
    kernels = "\n".join(kernel.text() for kernel in kernels_of(names))
    path.write_text('#include "random_kernels/device.hpp"\n\n'
                    f"namespace falx::test::random_kernels {{\n\n{kernels}\n}}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("names", nargs="+", metavar="KIND:SEED[-LAST]",
                        help=f"a kind is one of {', '.join(KINDS)}")
    options = parser.parse_args()
    write(options.output, options.names)


if __name__ == "__main__":
    main()
