#!/usr/bin/env bash
# add_release.sh PREFIX: keeps what the Falx in PREFIX makes of the programs here, in a folder named
# after its version. Every later Falx must run that.
set -euo pipefail
(($# == 1)) || { echo "usage: $0 PREFIX" >&2 && exit 2; }
prefix=$(realpath "$1")
cd "$(dirname "$0")"
version=$("$prefix/bin/falx-compile" --version)
version=${version##* }
if [[ -e $version ]]; then
  echo "$PWD/$version exists, and a release's set never changes. Raise the version first." >&2
  exit 1
fi

made=$(mktemp -d)
trap 'rm -rf "$made"' EXIT
compile() {
  "$prefix/bin/falx++" -std=c++17 -Os "-ffile-prefix-map=$PWD=." "-ffile-prefix-map=$prefix=falx" \
    -c "$1" -o "$2"
}
for source in program/*.cpp; do
  compile "$source" "$made/$(basename "$source" .cpp).o"
done

# Linked without falx++, which would record where the library lies.
compile shipped.cpp "$made/shipped.o"
clang++-22 -s "$made/shipped.o" "$prefix/lib/libfalx.so" -o "$made/shipped"
rm "$made/shipped.o"
"$prefix/bin/falx-compile" --target cpu:x86-64,cuda:sm_70 "$made/shipped"

nm --dynamic --defined-only --just-symbols "$prefix/lib/libfalx.so" |
  grep -E '^(_Z(NK?|T[VTIS]N|Tv0_n[0-9]+_NK?)4sycl|__falx_(un)?register_images)' |
  LC_ALL=C sort >"$made/exports.txt"

if grep -rlF -e "$PWD" -e "$prefix" -e "$made" "$made"; then
  echo "Those files hold a path of this machine." >&2
  exit 1
fi
cp -r --no-preserve=mode "$made" "$version"
chmod +x "$version/shipped"
sed -i '/since the last release/q' unreleased_exports.txt
echo "Added $PWD/$version"
