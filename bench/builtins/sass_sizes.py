#!/usr/bin/env python3
"""Compiles each SYCL built-in and its CUDA counterpart to SASS, and lists where Falx's is worse.

It needs no GPU. falx++, falx-compile, nvcc, ptxas and nvdisasm must be on PATH.
"""

import argparse
import os
import re
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from table import Row, all_rows

SYCL_HEAD = """#include <sycl/sycl.hpp>
using sycl::half, sycl::half2, sycl::ext::oneapi::bfloat16;
using bfloat162 = sycl::vec<bfloat16, 2>;
template <class T>
using atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;
int main() {}
"""
SYCL_KERNEL = """void run_{number}(sycl::queue& queue, {type}* data, int* numbers) {{
  using T = {type};
  queue.parallel_for<class row_{number}_>(sycl::nd_range<1>(32, 32),
      [=](sycl::nd_item<1> item) [[sycl::reqd_work_group_size(32)]] {{
    const auto g = item.get_sub_group();
    const unsigned i = item.get_local_id(0);
    T a = data[i], b = data[i + 32], c = data[i + 64];
    int n = numbers[i];
    data[i + 96] = {expression};
  }});
}}
"""
CUDA_HEAD = """#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;
"""
CUDA_KERNEL = """extern "C" __global__ void row_{number}_({type}* data, int* numbers) {{
  using T = {type};
  const auto g = cg::tiled_partition<32>(cg::this_thread_block());
  const unsigned i = threadIdx.x;
  T a = data[i], b = data[i + 32], c = data[i + 64];
  int n = numbers[i];
  data[i + 96] = {expression};
}}
"""
# Every kernel has these, whatever its row.
OVERHEAD = {"NOP", "EXIT", "S2R", "LDC", "ULDC", "LDG", "STG"}


@dataclass(frozen=True)
class Cost:
    instructions: int
    doubles: int
    private_accesses: int

    def exceeds(self, other: "Cost") -> bool:
        return any(mine > 1.25 * theirs + slack for mine, theirs, slack in (
            (self.instructions, other.instructions, 1), (self.doubles, other.doubles, 0),
            (self.private_accesses, other.private_accesses, 0)))

    def __str__(self) -> str:
        return f"{self.instructions:6}{self.doubles:5}{self.private_accesses:6}"


def run(*command: str | Path, **settings: str) -> str:
    return subprocess.run(command, env=os.environ | settings, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def costs_in(cubin: Path) -> dict[int, Cost]:
    costs = {}
    for section in re.split(r"\n\s*\.section\s+\.text\.", run("nvdisasm", "-c", cubin))[1:]:
        if number := re.match(r"\w*row_(\d+)", section):
            opcode = r"/\*[0-9a-f]{4,}\*/\s+(?:@\S+\s+)?([A-Z][A-Z0-9]*)"
            counts = Counter(re.findall(opcode, section))
            costs[int(number[1])] = Cost(
                sum(count for name, count in counts.items() if name not in OVERHEAD),
                counts["DADD"] + counts["DMUL"] + counts["DFMA"], counts["LDL"] + counts["STL"])
    # Row 0 only copies.
    return {number: replace(cost, instructions=cost.instructions - costs[0].instructions)
            for number, cost in costs.items()}


def cuda_costs(rows: list[Row], folder: Path, arch: str, fast_math: bool) -> dict[int, Cost]:
    source = folder / "rows.cu"
    source.write_text(CUDA_HEAD + "".join(
        CUDA_KERNEL.format(number=number, type=row.cuda_type, expression=row.cuda)
        for number, row in enumerate(rows)))
    run("nvcc", "-w", "-cubin", f"-arch={arch}", *["--use_fast_math"] * fast_math, source,
        "-o", folder / "cuda.cubin")
    return costs_in(folder / "cuda.cubin")


def falx_costs(rows: list[Row], folder: Path, arch: str, fast_math: bool) -> dict[int, Cost]:
    source = folder / "rows.cpp"
    source.write_text(SYCL_HEAD + "".join(
        SYCL_KERNEL.format(number=number, type=row.sycl_type, expression=row.sycl)
        for number, row in enumerate(rows)))
    run("falx++", "-w", "-O2", *["-ffast-math"] * fast_math, source, "-o", folder / "rows")
    run("falx-compile", f"--target=cuda:{arch}", folder / "rows", FALX_DUMP=str(folder / "dump"))
    # Each kernel also has a form for folded grids, which is longer.
    plain = {ptx.name.split("-")[0]: ptx for ptx in
             sorted(folder.glob("dump/*.ptx"), key=lambda path: -path.stat().st_size)}
    # One module is far quicker to disassemble than many.
    module = []
    for name, ptx in plain.items():
        head, body = ptx.read_text().split(".address_size 64", 1)
        module.append(re.sub(r"\b(__cudart_|__internal_|__nv_|constant_)", rf"{name}\1", body))
    (folder / "falx.ptx").write_text(head + ".address_size 64" + "".join(module))
    run("ptxas", f"-arch={arch}", folder / "falx.ptx", "-o", folder / "falx.cubin")
    return costs_in(folder / "falx.cubin")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--arch", default="sm_90")
    parser.add_argument("--fast-math", action="store_true", help="on both sides")
    parser.add_argument("--all", action="store_true", help="list every row")
    parser.add_argument("--only", default="", metavar="REGEX", help="of a row's type and name")
    arguments = parser.parse_args()
    rows = [Row("a", "float", "float", "a", "a")]
    rows += [row for row in all_rows() if re.search(arguments.only, f"{row.sycl_type} {row.name}")]
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        jobs = [pool.submit(measure, rows, Path(folder), arguments.arch, arguments.fast_math)
                for measure in (falx_costs, cuda_costs)]
        falx, cuda = (job.result() for job in jobs)
    print(f"{'':60}{'Falx':>6}{'f64':>5}{'local':>6}{'CUDA':>6}{'f64':>5}{'local':>6}")
    worse = {number for number in range(len(rows)) if falx[number].exceeds(cuda[number])}
    for number, row in enumerate(rows):
        if arguments.all or number in worse:
            print(f"{row.sycl_type:19}{row.name[:40]:41}{falx[number]}{cuda[number]}")
    print(f"Falx is worse in {len(worse)} of {len(rows) - 1} rows.")


if __name__ == "__main__":
    main()
