#!/usr/bin/env python3
"""Checks that includes run one way among the parts of each FOLDER.

A part is a folder with all that lies under it, or a file that lies in FOLDER itself; a header and
the source of the same name are one part.
"""

import argparse
import graphlib
import itertools
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
SOURCE_SUFFIXES = {".c", ".cpp", ".h", ".hpp", ".inc", ".def"}

# For each part, the parts that it uses, each with the lines that make it so.
Uses = dict[str, dict[str, list[str]]]


def includes_of(file: Path, root: Path) -> Iterator[tuple[int, Path]]:
    for number, line in enumerate(file.read_text(errors="replace").splitlines(), 1):
        if found := INCLUDE.match(line):
            places = (Path(os.path.normpath(base / found[1])) for base in (file.parent, root))
            if header := next(filter(Path.is_file, places), None):
                yield number, header


def part_of(file: Path, folder: Path) -> str:
    first, *rest = file.relative_to(folder).parts
    return first + "/" if rest else file.stem


def uses_within(folder: Path, root: Path) -> Uses:
    uses: Uses = {}
    for file in sorted(folder.rglob("*")):
        if file.suffix not in SOURCE_SUFFIXES:
            continue
        user = part_of(file, folder)
        for number, header in includes_of(file, root):
            if header.is_relative_to(folder) and (used := part_of(header, folder)) != user:
                line = f"{file}:{number}: includes {header}"
                uses.setdefault(user, {}).setdefault(used, []).append(line)
    return uses


def cycles_in(uses: Uses) -> Iterator[str]:
    """Describes a cycle by its thinnest link, cuts that link, and goes on until none is left."""
    while True:
        try:
            graphlib.TopologicalSorter(uses).prepare()
            return
        except graphlib.CycleError as failure:
            cycle: list[str] = failure.args[1][::-1]
        user, used = min(itertools.pairwise(cycle), key=lambda link: len(uses[link[0]][link[1]]))
        yield "\n  ".join([" -> ".join(cycle), *uses[user].pop(used)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--root", type=Path, default=Path("src"), help="where includes start")
    parser.add_argument("folders", metavar="FOLDER", type=Path, nargs="*",
                        help="by default, the root and its runtime and jit folders")
    options = parser.parse_args()
    root: Path = options.root
    status = 0
    for folder in options.folders or [root, root / "runtime", root / "jit"]:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
        for cycle in cycles_in(uses_within(folder, root)):
            print(f"{folder}: includes run in a cycle: {cycle}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
