"""Generates every source file that follows from the API table."""

import argparse
from collections.abc import Iterable
from pathlib import Path

from descriptions import descriptions_source
from entry_points import entry_points_source
from headers import api_header, ddi_header, falx_header
from lists import lists_header, queries_header
from reader import read_api

BANNER = "// Generated from Falx's table of the Unified Runtime API. Do not edit."


def write_if_changed(path: Path, lines: Iterable[str]) -> None:
    """An unchanged file keeps its time, so that nothing is rebuilt for it."""
    text = "\n".join([BANNER, *lines]) + "\n"
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="the folder of the API table")
    parser.add_argument("public", type=Path, help="where the installed headers go")
    parser.add_argument("private", type=Path, help="where the other files go")
    folders = parser.parse_args()

    additions_file = folders.table / "falx.toml"
    pinned_files = sorted(set(folders.table.glob("*.toml")) - {additions_file})
    api = read_api(pinned_files)
    additions = read_api([additions_file])
    whole = read_api([*pinned_files, additions_file])

    write_if_changed(folders.public / "ur_api.h", api_header(api))
    write_if_changed(folders.public / "ur_ddi.h", ddi_header(api))
    write_if_changed(folders.public / "ur_falx.h", falx_header(additions))
    write_if_changed(folders.private / "ur_lists.hpp", lists_header(api, additions))
    write_if_changed(folders.private / "ur_queries.hpp", queries_header(api))
    write_if_changed(folders.private / "ur_descriptions.inc", descriptions_source(whole))
    write_if_changed(folders.private / "ur_entry_points.cpp", entry_points_source(whole))


if __name__ == "__main__":
    main()
