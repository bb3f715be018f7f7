#!/usr/bin/env python3
"""Checks the syntax of each source file, and of each public header, alone.

A unity build lets a file lean on what an earlier one included. This finds the missing includes.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

UNITY_MEMBER = re.compile(r'^#include "(.+)"$', re.MULTILINE)
# Most of the time would go on the bodies of templates that the file never uses.
SYNTAX_ONLY = ["-fsyntax-only", "-w", "-fdelayed-template-parsing"]


@dataclass(frozen=True)
class Job:
    file: Path
    command: list[str]
    folder: Path


def source_jobs(build: Path) -> Iterator[Job]:
    """The files that the build compiles only as a part of a unit. The first of one stands alone."""
    units = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        unit = Path(entry["file"])
        if unit.parent.name == "Unity":
            units[unit] = entry
    members = {unit: UNITY_MEMBER.findall(unit.read_text()) for unit in units}
    seen = {files[0] for files in members.values()}
    for unit, entry in units.items():
        words = shlex.split(entry["command"])
        for file in members[unit]:
            if file not in seen:
                seen.add(file)
                command = [*words[:words.index("-o")], *SYNTAX_ONLY, file]
                yield Job(Path(os.path.normpath(file)), command, Path(entry["directory"]))


def header_jobs(build: Path, headers: Path) -> Iterator[Job]:
    for header in sorted(headers.rglob("*.hpp")):
        command = [str(build / "bin/falx++"), "-std=c++17", *SYNTAX_ONLY, "-xc++", str(header)]
        yield Job(header, command, build)


def passes(job: Job) -> bool:
    result = subprocess.run([*job.command, "-ferror-limit=3"], cwd=job.folder,
                            capture_output=True, text=True, errors="replace")
    if result.returncode != 0:
        print(f"{job.file} does not compile alone:\n{result.stderr}", flush=True)
    return result.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a unity build's folder, already built")
    parser.add_argument("pattern", nargs="?", default="", help="only the paths that match this")
    parser.add_argument("--headers", type=Path, default=Path("include"), help="the public ones")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    build = options.build.resolve()
    jobs = [job for job in [*source_jobs(build), *header_jobs(build, options.headers.resolve())]
            if re.search(options.pattern, str(job.file))]
    if not jobs:
        parser.error("there is no file to check")
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = sum(pool.map(passes, jobs))
    times = os.times()
    print(f"{passed} of {len(jobs)} files compile alone "
          f"({times.children_user + times.children_system:.0f} s of CPU time)")
    return 0 if passed == len(jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
