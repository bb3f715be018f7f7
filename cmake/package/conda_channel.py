#!/usr/bin/env python3
"""conda_channel.py BUILD TOOLCHAIN OUT: writes a conda channel with falx and falx-nvidia.

BUILD is a build folder that the conda environment TOOLCHAIN has compiled.
"""
import hashlib
import json
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path
from typing import Any

# The plugin is part of Clang's process, so it needs the very release that it was built for.
EXACT = ["clangxx", "libclang-cpp22.1", "libllvm22"]
SAME_MINOR = ["libhwloc", "zstd"]
AT_LEAST = ["libgcc", "libstdcxx", "libzlib", "libxml2", "ocl-icd", "libopenblas"]
# cuda-nvvm-tools holds libdevice.
NVIDIA = ["cuda-nvvm-tools", "libcublas", "libcufft"]


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def dependencies(toolchain: Path) -> list[str]:
    records = [json.loads(path.read_text()) for path in toolchain.glob("conda-meta/*.json")]
    version = {record["name"]: record["version"] for record in records}
    return ([f"__glibc >={version['sysroot_linux-64']}"]
            + [f"{name} =={version[name]}" for name in EXACT]
            + [f"{name} ~={version[name]}" for name in SAME_MINOR]
            + [f"{name} >={version[name]}" for name in AT_LEAST])


def contents_of(root: Path) -> list[Path]:
    return sorted(path for path in root.rglob("*") if path.is_symlink() or path.is_file())


def forget_toolchain(program: Path) -> None:
    """conda's compiler adds its own environment to each search path."""
    folders = output_of("patchelf", "--print-rpath", program).split(":")
    relative = ":".join(folder for folder in folders if folder.startswith("$ORIGIN"))
    output_of("patchelf", "--force-rpath", "--set-rpath", relative, program)


def stage(build: Path, root: Path) -> None:
    output_of("cmake", "--install", build, "--prefix", root, "--strip")
    for path in contents_of(root):
        if not path.is_symlink() and path.read_bytes().startswith(b"\x7fELF"):
            forget_toolchain(path)
    (root / "share/falx").mkdir()
    (root / "share/falx/uses-own-clang").write_text("falx++ runs the clang++ beside it.\n")


def pack(root: Path, name: str, version: str, depends: list[str],
         folder: Path) -> tuple[str, dict[str, Any]]:
    """Returns the archive's name, and its entry in the channel's index."""
    index = {"name": name, "version": version, "build": "0", "build_number": 0,
             "subdir": "linux-64", "depends": depends, "timestamp": int(time.time() * 1000),
             "license": "Apache-2.0 WITH LLVM-exception"}
    files = contents_of(root)
    paths = [{"_path": str(path.relative_to(root)),
              "path_type": "softlink" if path.is_symlink() else "hardlink",
              "size_in_bytes": path.lstat().st_size} for path in files]
    (root / "info").mkdir(parents=True)
    (root / "info/index.json").write_text(json.dumps(index))
    (root / "info/paths.json").write_text(json.dumps({"paths": paths, "paths_version": 1}))
    (root / "info/files").write_text("".join(f"{entry['_path']}\n" for entry in paths))

    archive = folder / f"{name}-{version}-0.tar.bz2"
    with tarfile.open(archive, "w:bz2") as packed:
        for path in contents_of(root):
            packed.add(path, str(path.relative_to(root)))
    data = archive.read_bytes()
    return archive.name, index | {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()}


def main(build: Path, toolchain: Path, out: Path) -> None:
    version = output_of(build / "bin/falx-ls", "--version").split()[-1]
    for platform in ("linux-64", "noarch"):
        (out / platform).mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        stage(build, Path(scratch, "falx"))
        packages = dict(
            pack(Path(scratch, name), name, version, depends, out / "linux-64")
            for name, depends in [("falx", dependencies(toolchain)),
                                  ("falx-nvidia", [f"falx =={version}", *NVIDIA])])
    for platform, entries in [("linux-64", packages), ("noarch", {})]:
        (out / platform / "repodata.json").write_text(
            json.dumps({"info": {"subdir": platform}, "packages": entries, "packages.conda": {}}))
    print(f"Wrote {out}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
